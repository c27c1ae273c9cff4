//! On random hills, no body is inside a solid, leaves the ground while it walks, or loses speed.

use std::ops::Range;

use fastrand::Rng;
use gamma_engine::blocks::{Crouch, Dash, SnapDown, StepUp, Zone};
use gamma_engine::prelude::*;

use crate::rooms::sixteenths;
use crate::warrens::pick;

/// Level ground stretches this far on either side of the hills, in units.
const PLAIN: f64 = 12.0;

/// What the hills are made of.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Make {
    Ramps,
    OneWayRamps,
    Tiles,
    /// Flat boxes of a slope, with half a step at each join, as an editor's polygons are cut.
    Stairs,
    /// The same boxes, but plain ones. These must fail.
    PlainStairs,
}

const MAKES: [Make; 4] = [Make::Ramps, Make::OneWayRamps, Make::Tiles, Make::Stairs];

/// A level of hills from zero to the width that it gives, between two plains whose top is at zero.
fn hills(random: &mut Rng, make: Make) -> (Level, f64) {
    let (mut level, mut x, mut y) = (Level::new("hills"), 0.0, 0.0);
    let mut tiles = Tiles::new((0, 0), 40, 8).unwrap();
    let [rock, up, down] =
        [Spec::new().platform(), Spec::new().slope(), Spec::new().set("rises", "left").slope()]
            .map(|it| tiles.define(it).unwrap());
    while x < 8.0 || y > 0.0 {
        let (width, rise) = match make {
            Make::Tiles => (1.0, 1.0),
            _ => {
                let width = sixteenths(random, 0.5, 4.0);
                (width, sixteenths(random, 0.125, 2.0 * width))
            }
        };
        let way = if x >= 8.0 || y > 5.0 { -1.0 } else { pick(random, &[1.0, 1.0, 0.0, -1.0]) };
        let end = f64::max(y + way * rise, 0.0);
        let (base, rise) = (y.min(end), (end - y).abs());
        let ramp = Spec::at(x, base)
            .size(width, rise)
            .set("rises", if end > y { "right" } else { "left" });
        match make {
            Make::Tiles => {
                (0..base as usize).for_each(|row| tiles.set(x as usize, row, rock));
                if rise > 0.0 {
                    tiles.set(x as usize, base as usize, if end > y { up } else { down });
                }
            }
            _ if rise == 0.0 => _ = level.add(Spec::at(x, y - 0.5).size(width, 0.5).platform()),
            Make::Ramps => _ = level.add(ramp.slope()),
            Make::OneWayRamps => _ = level.add(ramp.slope().one_way()),
            Make::Stairs | Make::PlainStairs => {
                let count = (width.min(rise) * 16.0).ceil();
                for number in (0..count as u32).map(f64::from) {
                    let edge = |number: f64| x + width * number / count;
                    let top = y + (end - y) * (number + 0.5) / count;
                    let stair = Spec::from(Aabb::new(edge(number), 0, edge(number + 1.0), top));
                    level.add(
                        if make == Make::Stairs { stair.set("rises", "flat") } else { stair }
                            .platform(),
                    );
                }
            }
        }
        (x, y) = (x + width, end);
    }
    level.tiles(tiles).add(Spec::at(-PLAIN, -1).size(x + 2.0 * PLAIN, 1).platform());
    (level, x)
}

/// A kind of body, and how it is made to cross the hills.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    Runner,
    /// It has `step_up` and `snap_down`, as the character of an editor's map does.
    Assisted,
    Crawler,
    Dasher,
    Walker,
    Platformer,
    Patroller,
    /// It has a velocity and no heading.
    Slider,
    /// A walker with another body on its head.
    Porter,
    /// A row of crates that the character pushes.
    Crates,
    /// A crate that a moving wall pushes.
    Bulldozed,
    /// A body that wind carries, as any block may with `move_by`.
    Blown,
}

const KINDS: [Kind; 12] = {
    use Kind::*;
    [
        Runner, Assisted, Crawler, Dasher, Walker, Platformer, Patroller, Slider, Porter, Crates,
        Bulldozed, Blown,
    ]
};

/// Sends one kind of body across the hills of a seed, and gives the first rule that it breaks.
fn cross(seed: u64, make: Make, kind: Kind) -> Result<(), String> {
    let random = &mut Rng::with_seed(seed);
    let (mut level, width) = hills(random, make);
    let (way, heading, input) =
        pick(random, &[(1.0, "right", Input::RIGHT), (-1.0, "left", Input::LEFT)]);
    // The left edge of something that starts so far before the hills.
    let before =
        |distance: f64, size: f64| if way > 0.0 { -distance - size } else { width + distance };
    let (size, speed) = (
        (sixteenths(random, 0.5, 1.5), sixteenths(random, 0.5, 1.5)),
        pick(random, &[3.0, 6.0, 9.0, 30.0]),
    );
    let body = Spec::at(before(3.0, size.0), 0).size(size.0, size.1).id("body").speed(speed);
    let walker = body.clone().set("heading", heading);
    let character = Spec::new().size(size.0, size.1).speed(speed).set("acceleration", 9000);
    let (character, others, input) = match kind {
        Kind::Runner => (Some(character), vec![], input),
        Kind::Assisted => (Some(character.with::<StepUp>().with::<SnapDown>()), vec![], input),
        Kind::Crawler => (
            Some(character.set("crouch_speed", speed).with::<Crouch>()),
            vec![],
            input | Input::DOWN,
        ),
        Kind::Dasher => {
            let dasher = character.set("dash_speed", speed).set("dash_time", 99).with::<Dash>();
            (Some(dasher), vec![], input | Input::DASH)
        }
        Kind::Walker => (None, vec![walker.enemy().tagged(["rebound"])], input),
        Kind::Platformer => (None, vec![walker.platform_enemy()], input),
        Kind::Patroller => {
            (None, vec![walker.set("limit_left", -99).set("limit_right", 99).patrol_enemy()], input)
        }
        Kind::Slider => (None, vec![body.velocity(way * speed, 0).moveable()], input),
        Kind::Porter => {
            let load = body.set("bottom", size.1).id("load").moveable();
            (None, vec![walker.enemy(), load], input)
        }
        Kind::Crates => {
            let second = body.clone().set("left", before(3.0 - size.0, size.0)).id("second");
            (Some(character), vec![body.pushable(), second.pushable()], input)
        }
        Kind::Bulldozed => {
            let wall =
                Spec::at(before(3.0 + size.0, 1.0), -0.5).size(1, 30).velocity(way * speed, 0);
            (None, vec![body.pushable(), wall.platform()], input)
        }
        Kind::Blown => {
            let air = Spec::at(-PLAIN, 0).size(width + 2.0 * PLAIN, 30);
            (None, vec![body.moveable(), air.set("wind", [way * speed, 0.0]).with::<Zone>()], input)
        }
    };
    let start = if kind == Kind::Crates { 3.0 + size.0 } else { 3.0 };
    level.players(character.is_some().into()).spawn("main", (before(start, size.0), 0));
    character.into_iter().for_each(|it| _ = level.character(it));
    others.into_iter().for_each(|it| _ = level.add(it));

    let mut world = crate::world_of(level);
    if kind == Kind::Blown {
        // A zone first has to notice the body.
        world.step(&[input]);
    }
    for tick in 0..((width + 6.0) / speed * 60.0) as u32 {
        let lefts = Vec::from_iter(world.entities().map(|it| it.bounds().left));
        world.step(&[input]);
        for (it, left) in world.entities().zip(lefts).filter(|(it, _)| it.is_body()) {
            let fault = match () {
                () if !it.is_alive() => "died",
                () if it.solids_in(it.bounds()).is_some() => "is inside a solid",
                () if !it.is_grounded() => "left the ground",
                () if it.bounds().left - left != way * speed / 60.0 => "lost speed",
                () => continue,
            };
            return Err(format!("{kind:?} on {make:?} {fault}: seed {seed}, tick {tick}, {it:?}"));
        }
    }
    Ok(())
}

fn faults(seeds: Range<u64>, makes: &[Make]) -> Vec<String> {
    let cases = seeds.flat_map(|seed| KINDS.into_iter().zip(seed * 16..));
    cases
        .flat_map(|(kind, seed)| {
            makes.iter().filter_map(move |&make| cross(seed, make, kind).err())
        })
        .collect()
}

/// `GAMMA_SEEDS=N` makes a longer run.
#[test]
fn every_kind_of_body_crosses_random_hills() {
    let seeds = std::env::var("GAMMA_SEEDS").map_or(4, |it| it.parse().unwrap_or(4));
    let faults = faults(0..seeds, &MAKES);
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

/// The hills of this seed have a valley one step narrower than its crates.
#[test]
fn a_crate_that_bridges_a_valley_is_pushed_at_full_speed() {
    assert_eq!(cross(393, Make::Tiles, Kind::Crates), Ok(()));
}

#[test]
fn every_kind_of_body_is_caught_out_by_the_same_hills_in_plain_boxes() {
    let faults = faults(0..2, &[Make::PlainStairs]);
    for kind in KINDS.into_iter().filter(|&kind| kind != Kind::Assisted) {
        assert!(faults.iter().any(|it| it.starts_with(&format!("{kind:?}"))), "{kind:?}");
    }
}

/// Hills between walls, with a character, a lift and all kinds of bodies dropped on them.
pub(crate) fn crowded(seed: u64) -> Game {
    let random = &mut Rng::with_seed(seed);
    let (mut level, width) = hills(random, MAKES[seed as usize % 4]);
    let character = Spec::new().tagged(["invulnerable"]).with::<Dash>().with::<Crouch>();
    level.spawn("main", (-1, 0)).character(character);
    for left in [-3.0, width + 2.0] {
        level.add(Spec::at(left, 0).size(1, 40).platform());
    }
    let travel = [[sixteenths(random, 0.0, width), sixteenths(random, 0.0, 4.0)]];
    level.add(Spec::at(0, 0).size(2, 0.5).set("travel", travel).platform());
    for number in 0..12 {
        let body = Spec::at(sixteenths(random, 0.0, width), 14 + 2 * number);
        let body = body.size(sixteenths(random, 0.25, 1.5), sixteenths(random, 0.25, 1.5));
        let walker = body.clone().speed(pick(random, &[1, 3, 9])).set("heading", "left");
        level.add(match random.u32(..4) {
            0 => body.pushable(),
            1 => walker.platform_enemy(),
            2 => walker.set("jump_chance", 0.05).jumping_enemy().tagged(["rebound"]),
            _ => walker.set("solid", random.bool()).enemy().tagged(["rebound"]),
        });
    }
    Game::new([level]).unwrap()
}

/// One or two walkers on hills that are strewn with small boxes, as pebbles, roofs and belts.
pub(crate) fn rough(seed: u64) -> Game {
    let random = &mut Rng::with_seed(seed);
    let (mut level, width) = hills(random, MAKES[seed as usize % 4]);
    level.players(0);
    for left in [-2.0, width + 1.0] {
        level.add(Spec::at(left, 0).size(1, 40).platform());
    }
    for _ in 0..random.u32(..60) {
        let thing = Spec::at(sixteenths(random, -1.0, width), sixteenths(random, -0.25, 4.0));
        let thing = thing.size(sixteenths(random, 0.0625, 1.0), sixteenths(random, 0.0625, 0.375));
        level.add(match random.u32(..9) {
            0 => thing.one_way(),
            1 => thing.set("belt_speed", 1).platform(),
            2 => thing.region(),
            3 => thing.slope(),
            4 => thing.set("rises", "left").slope(),
            _ => thing.platform(),
        });
    }
    for number in 0..random.u32(1..3) {
        let body = Spec::at(sixteenths(random, 0.0, width), 8 + 2 * number);
        let body = body.size(sixteenths(random, 0.125, 1.5), sixteenths(random, 0.125, 1.5));
        // At 3.75, it ends each move on the edge of a box.
        let body = body.speed(pick(random, &[1.0, 3.75, 7.5, 9.0, 30.0])).set("heading", "left");
        let body = body.set("follows_slopes", random.u32(..9) > 0).tagged(["rebound"]);
        level.add(if random.bool() { body.platform_enemy() } else { body.enemy() });
    }
    Game::new([level]).unwrap()
}

#[test]
fn no_body_in_a_crowd_on_hills_is_ever_inside_a_solid() {
    for seed in 0..24 {
        let mut world = World::new(&crowded(seed));
        for (input, tick) in crate::random_inputs(seed).take(300).zip(1..) {
            world.step(&[input]);
            let is_solid =
                |it: &EntityRef| it.solidity() == gamma_engine::collision::Solidity::Solid;
            for it in world.entities().filter(|it| it.is_body() && it.is_alive()) {
                let is_clear = !is_solid(&it) || it.solids_in(it.bounds()).is_none();
                assert!(is_clear && !it.is_embedded(), "seed {seed}, tick {tick}: {it:?}");
            }
        }
    }
}
