//! How wide the band is, for each kind of near miss, between what play can do and what is proven impossible.
//!
//! With `GAMMA_SOAK` set, this tries other speeds, gravities and sizes too. `--nocapture` shows the widths.

use fastrand::Rng;
use gamma_engine::blocks::*;
use gamma_engine::prelude::*;
use gamma_solver::Goal;

use crate::bound::is_proven;
use crate::drawing::game;
use crate::honesty::seeds;
use crate::limits::{OPENINGS, Script, mutated, perform};
use crate::seams::played;

type Furnish = fn(&mut Level) -> &mut Level;

/// A kind of level, which gets harder with one length.
struct Family {
    name: &'static str,
    character: fn(Spec) -> Spec,
    /// Adds to a ledge that ends at the origin.
    furnish: Furnish,
    is_cliff: bool,
    /// The widest that the band may be for the stock character, in units.
    widest: f64,
}

fn families() -> Vec<Family> {
    let gap = |name, character, furnish, widest| Family {
        name,
        character,
        furnish,
        is_cliff: false,
        widest,
    };
    let cliff = |name, character, furnish, widest| Family {
        is_cliff: true,
        ..gap(name, character, furnish, widest)
    };
    let (plain, bare): (fn(Spec) -> Spec, Furnish) = (|it| it, |it| it);
    let spring: Furnish = |it| it.add(Spec::at(-1.5, 0).size(1, 0.5).with::<Spring>());
    vec![
        gap("gap", plain, bare, 0.5),
        cliff("cliff", plain, bare, 0.1),
        gap("low roof", plain, |it| it.add(Spec::at(-3, 2.25).size(40, 30)), 1.0),
        gap("air jump, gap", Spec::with::<AirJump>, bare, 0.9),
        cliff("air jump, cliff", Spec::with::<AirJump>, bare, 0.1),
        gap("dash, gap", Spec::with::<Dash>, bare, 3.0),
        cliff("dash, cliff", Spec::with::<Dash>, bare, 0.4),
        gap("crate, gap", plain, |it| it.add(Spec::at(-2, 0).size(1, 1).pushable()), 6.0),
        gap("spring, gap", plain, spring, 0.9),
        cliff("spring, cliff", plain, spring, 0.5),
    ]
}

impl Family {
    fn level(&self, tuning: &Spec) -> Level {
        let mut level = Level::new(self.name);
        level.character((self.character)(tuning.clone())).spawn("main", (-3.5, 0));
        (self.furnish)(level.add(Spec::at(-6, -1).size(6, 1)));
        level
    }

    /// A game whose door is on top of a cliff of this height, or beyond a gap of this width.
    fn game(&self, tuning: &Spec, length: f64) -> Game {
        let (x, y) = if self.is_cliff { (0.0, length) } else { (length, 0.0) };
        let mut level = self.level(tuning);
        level.add(Spec::at(x, -1).size(30, y + 1.0));
        level.add(Spec::at(x + 6.0, y).size(1, 0.5).door());
        game(level)
    }

    /// The greatest length that scripts, improved one change at a time, would get the character over.
    fn played(&self, tuning: &Spec, runs: u32) -> f64 {
        let (start, random) = (World::new(&game(self.level(tuning))), &mut Rng::with_seed(0));
        let length = |script: &Script| {
            let mut most = Fixed::ZERO;
            perform(start.clone(), script, |world| {
                let (now, moved) = (world.character().bounds(), world.character().moved());
                // A tick's move is straight, and may come down through the height of the far side.
                let crossing = (now.bottom < 0 && now.bottom >= moved.y)
                    .then(|| now.right - moved.x * now.bottom / moved.y);
                most = most.max(if self.is_cliff { now.bottom } else { crossing.unwrap_or(most) });
                now.top > -4
            });
            most
        };
        let mut climb = |opening| {
            let better = |best: (Fixed, Script), _| {
                let script = (0..random.u32(1..4)).fold(best.1, |it, _| mutated(it, random));
                Some((length(&script), script)).filter(|it| it.0 >= best.0).unwrap_or(best)
            };
            (0..runs).fold((length(&opening), opening), better).0
        };
        OPENINGS.map(|it| climb(it).to_f64()).into_iter().fold(0.0, f64::max)
    }
}

/// The stock character and, in a longer run, some others.
fn tunings() -> impl Iterator<Item = (u64, Spec)> {
    seeds(1).zip([
        Spec::new(),
        Spec::new().speed(5).set("gravity", 25).set("jump_height", 2),
        Spec::new().speed(13).set("gravity", 110).set("jump_height", 4.5),
        Spec::new().set("width", 0.4).set("height", 0.6).set("coyote_time", 0),
        Spec::new().set("width", 1.3).set("height", 1.9).set("fall_gravity", 2).set("max_fall", 14),
    ])
}

fn is_soak() -> bool {
    std::env::var_os("GAMMA_SOAK").is_some()
}

/// The length that was `played` is not proven impossible, and for the stock character one that is `widest` more is.
#[track_caller]
fn assert_band(name: &str, number: u64, (played, widest): (f64, f64), make: impl Fn(f64) -> Game) {
    let is_proven = |band| is_proven(&make(played + band), &Goal::End);
    assert!(!is_proven(-0.001), "{name}: a false proof at {played}");
    if is_soak() {
        let bands: Vec<_> = (1..20).map(|it| it * 5).chain((4..32).map(|it| it * 25)).collect();
        let band = bands.get(bands.partition_point(|&it| !is_proven(f64::from(it) / 100.0)));
        println!("{name}, character {number}: {played:.2} played, {band:?} hundredths more proven");
    } else {
        assert!(is_proven(widest), "{name}: no proof at {played} + {widest}");
    }
}

#[test]
fn a_gap_or_a_cliff_a_little_beyond_the_best_play_is_proven() {
    for family in families() {
        for (number, tuning) in tunings() {
            let played = family.played(&tuning, if is_soak() { 1500 } else { 400 });
            let make = |length| family.game(&tuning, length);
            assert_band(family.name, number, (played, family.widest), make);
        }
    }
}

#[test]
fn so_is_a_gate_that_closes_a_little_too_soon() {
    for ((number, tuning), seconds) in tunings().flat_map(|it| [(it.clone(), 0.0), (it, 1.6)]) {
        let make = |length: f64| {
            let mut level = Level::new("Gate");
            level
                .character(tuning.clone())
                .spawn("main", (-4, 0))
                .add(Spec::at(-6, -1).size(40, 1));
            let switch = Spec::at(-1, 0).size(1, 0.25).set("latches", false);
            level.add(switch.set("open_time", seconds).with::<Switch>());
            level.add(Spec::at(length, 0).size(1, 9).with::<Gate>());
            level.add(Spec::at(length + 2.0, 0).size(1, 1).door());
            game(level)
        };
        let is_run = |&it: &f64| played(&make(it), &[(300, Input::RIGHT)]).is_finished();
        let lengths: Vec<_> = (1..2800).map(|it| f64::from(it) / 100.0).collect();
        let longest = lengths[lengths.partition_point(is_run) - 1];
        assert_band(&format!("gate open for {seconds} s"), number, (longest, 0.75), make);
    }
}

#[test]
fn so_is_a_pit_a_little_too_deep_to_bring_a_key_out_of() {
    for (number, tuning) in tunings() {
        let make = |depth: f64| {
            let mut level = Level::new("Pit");
            level
                .character(tuning.clone())
                .spawn("main", (-4, 0))
                .add(Spec::at(-6, -21).size(6, 21));
            level.add(Spec::at(0, -21).size(2, 21.0 - depth)).add(Spec::at(2, -21).size(12, 21));
            level.add(Spec::at(0, -depth).size(1, 1).with::<Key>());
            level
                .add(Spec::at(8, 0).size(1, 9).with::<Gate>())
                .add(Spec::at(10, 0).size(1, 1).door());
            game(level)
        };
        let cliff = families().into_iter().find(|it| it.name == "cliff").unwrap();
        assert_band("key in a pit", number, (cliff.played(&tuning, 100), 0.1), make);
    }
}
