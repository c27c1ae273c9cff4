//! The random policy of a rollout: a wait, a run-up and a jump, each of a random length.
//!
//! It takes over where [`aiming`](super::aiming) fails. It knows the character's moves,
//! and of the level only which way the heuristic points.

use gamma_engine::{Aabb, EntityRef, Heading, Input, Layers, Vector};

use super::Rollout;
use crate::stock::{self, towards};

/// A flight is cut short after so many ticks. A later rollout can go on with it.
const LONGEST_FLIGHT: usize = 150;

/// A random heading is half as likely to be still as to be either way.
const HEADINGS: [Heading; 5] =
    [Heading::Left, Heading::Left, Heading::Right, Heading::Right, Heading::Still];

impl Rollout<'_> {
    pub(super) fn play(&mut self) {
        match self.world.dialogue().map(|shown| shown.choices().is_empty()) {
            Some(true) => return self.read(),
            Some(false) => return self.answer(),
            None if self.world.is_frozen() => return self.get_past_screen(),
            None => {}
        }
        self.reflexes.attacks = self.moves.weapon.is_some() && !self.deviates(25);
        if self.moves.weapon.is_some() && self.foe().is_some() && self.chance(60) {
            return self.fight();
        }
        // A state's first try is aimed, and later ones less and less often.
        let aims = self.job.tries == 0 || self.chance(200 / (self.job.tries + 2));
        if aims && self.is_supported() && !stock::is_swimming(self.character()) {
            if self.moves.can_wait && self.deviates(50) {
                self.wait();
            }
            if self.aim() {
                return;
            }
        }
        // Few such presses have any window, and there are many to test.
        let share = if self.search.window > 1 { 2 } else { 12 };
        if self.deviates(if self.moves.has_own_code { 50 } else { share }) {
            return self.press_at_random();
        }
        let mut heading = self.heading();
        if stock::is_swimming(self.character()) {
            return self.swim();
        } else if stock::is_hanging(self.character()) && self.chance(60) {
            return self.hold(towards(self.character().facing()) | Input::UP, 40, |it| {
                it.character().is_grounded()
            });
        } else if !self.is_supported() {
            let keeps_rising = self.character().held().has(Input::JUMP) && self.chance(70);
            return self.fly(heading, keeps_rising);
        }
        if self.moves.can_wait && self.deviates(45) {
            self.wait();
            heading = self.heading();
        }
        let jumps = self.approach(heading);
        if self.deviates(25) {
            heading = self.heading();
        }
        if jumps {
            self.release_jump(heading);
        }
        if jumps || !self.is_supported() {
            self.fly(heading, jumps);
        }
    }

    /// Swims in a few straight stretches, and then perhaps jumps out.
    fn swim(&mut self) {
        let is_out = |it: &Self| !stock::is_swimming(it.character());
        for _ in 0..self.random.u32(1..6) {
            let sink = if self.deviates(40) { self.random.i32(-1..2) } else { self.direction().1 };
            let vertical = [Input::DOWN, Input::NONE, Input::UP][(sink + 1) as usize];
            let (input, ticks) = (towards(self.heading()) | vertical, self.any_length(3, 3));
            self.hold(input, ticks, is_out);
        }
        let (heading, jumps) = (self.heading(), self.chance(50));
        if jumps {
            self.release_jump(heading);
            self.hold(towards(heading) | Input::JUMP, 12, is_out);
        }
        self.fly(heading, jumps);
    }

    /// Stands for a while, or until a lift or an enemy comes near.
    fn wait(&mut self) {
        // Waits would take most of the time of a search that has nowhere in particular to go.
        if self.search.is_roaming && self.chance(85) {
            return;
        }
        let input = self.button();
        if self.chance(30) {
            let reach = self.random.i32(1..6);
            let is_approached = |it: &Self| {
                it.is_near(it.character().bounds().grown(reach), |other| {
                    other.moved() != Vector::ZERO
                })
            };
            let ticks = self.random.u32(..=self.job.tries.min(150) * 16);
            self.hold(input, ticks, |it| {
                !it.is_supported() || (it.ticks().is_multiple_of(4) && is_approached(it))
            });
        }
        let ticks = if self.ticks() > 0 { self.any_length(1, 6) } else { self.any_length(4, 7) };
        self.hold(input, ticks, |it| !it.is_supported());
    }

    /// Runs or climbs for a while. Returns whether to jump now.
    fn approach(&mut self, heading: Heading) -> bool {
        let (run, suggested) = (towards(heading) | self.button(), self.direction().1);
        let vertical = self.vertical(suggested);
        let is_stopped = move |it: &Self| !it.is_supported() || it.is_at_wall(heading, 0.0);
        if vertical != Input::NONE {
            let (sideways, ticks) = (self.chance(40), self.random.u32(4..60));
            let input = if sideways { run | vertical } else { vertical };
            let drops = vertical == Input::DOWN && self.chance(50);
            let is_idle = |it: &Self| it.character().velocity() == Vector::ZERO;
            self.hold(input, if drops { 1 } else { ticks }, is_idle);
            self.hold(input | Input::JUMP, drops.into(), |_| false);
            return !drops && self.chance(30);
        }
        if self.is_at_crate(heading) && self.chance(50) {
            let (ticks, is_stuck) =
                (self.any_length(8, 7), |it: &Self| it.character().moved().x == 0);
            self.hold(run, 4, |_| false);
            self.hold(run, ticks, is_stuck);
            return self.chance(50);
        }
        if self.chance(45) && heading != Heading::Still {
            // To the edge, and perhaps a little beyond it, as coyote time allows.
            let (ticks, late) = (self.random.u32(20..60), self.random.u32(..7));
            self.hold(run, ticks, is_stopped);
            if self.is_supported() {
                return is_stopped(self);
            }
            self.hold(run, late, Self::is_supported);
            return self.chance(80);
        }
        let ticks = self.any_length(1, 5) - 1;
        self.hold(run, ticks, is_stopped);
        self.chance(85) || ticks == 0
    }

    /// Steers through the air until it lands, in stretches between which it may change its mind.
    fn fly(&mut self, mut heading: Heading, holds_jump: bool) {
        let mut held = if holds_jump { Input::JUMP } else { Input::NONE };
        let until = self.ticks() + LONGEST_FLIGHT;
        let changes = if self.moves.has_air_moves() { 100 } else { 20 + self.job.randomness / 2 };
        let kicks = self.moves.jumps_off_walls;
        while !self.is_over && self.ticks() < until {
            let ticks = if self.chance(changes) { self.random.u32(1..28) } else { 45 };
            let was_at_wall = self.is_at_wall(heading, 0.1);
            self.hold(towards(heading) | held, ticks, |it| {
                let meets_wall = kicks && !was_at_wall && it.is_at_wall(heading, 0.1);
                it.is_supported() || meets_wall
            });
            if self.is_supported() {
                return;
            }
            (heading, held) = self.change_course(heading, held);
        }
    }

    /// Uses an ability, or else lets go of jump, steers or reaches for a ladder.
    fn change_course(&mut self, heading: Heading, held: Input) -> (Heading, Input) {
        let moves = self.moves;
        let by_wall = [Heading::Left, Heading::Right].map(|way| self.is_at_wall(way, 0.25));
        if moves.jumps_off_walls && by_wall.contains(&true) && self.chance(75) {
            let away = if by_wall[0] { Heading::Right } else { Heading::Left };
            self.release_jump(away.reversed());
            return (if self.chance(60) { away } else { away.reversed() }, Input::JUMP);
        }
        let heading = if self.chance(50) { heading } else { self.heading() };
        if (moves.jumps_in_air || moves.has_own_code) && self.chance(45) {
            self.release_jump(heading);
            return (heading, Input::JUMP | self.button());
        }
        if moves.dashes && self.chance(45) {
            let slant = self.pick(&[Input::NONE, Input::NONE, Input::UP, Input::UP, Input::DOWN]);
            let way = if self.chance(75) { towards(heading) } else { Input::NONE };
            self.hold(way | slant | Input::DASH, 1, |_| false);
            return (heading, Input::NONE);
        }
        let jump = if held.has(Input::JUMP) == self.chance(65) { Input::JUMP } else { Input::NONE };
        let reach = self.vertical(1).without(Input::DOWN);
        (heading, jump | reach | self.button())
    }

    /// Presses keys with no plan at all, for whatever the plans leave out.
    fn press_at_random(&mut self) {
        for _ in 0..self.random.u32(1..8) {
            let mut input = towards(self.heading()) | self.button() | self.vertical(0);
            for (action, percent) in
                [(Input::JUMP, 45), (Input::DASH, 15 * u32::from(self.moves.dashes))]
            {
                input |= if self.chance(percent) { action } else { Input::NONE };
            }
            let ticks = self.any_length(1, 5);
            self.hold(input, ticks, |_| false);
        }
    }

    /// Presses something, and waits to see whether play begins.
    fn get_past_screen(&mut self) {
        let input = if self.deviates(60) { self.button() | self.vertical(0) } else { Input::JUMP };
        self.hold(input, 1, |_| false);
        self.hold(Input::NONE, 300, |it| !it.world.is_frozen());
    }

    /// Lets go of jump for a tick, because a jump needs a fresh press.
    pub(super) fn release_jump(&mut self, heading: Heading) {
        let is_held = self.character().held().has(Input::JUMP);
        self.hold(towards(heading), is_held.into(), |_| false);
    }

    fn direction(&self) -> (Heading, i32) {
        let own = self.character().bounds();
        match self.foe() {
            Some(foe) => (Heading::of(foe.bounds().center().x - own.center().x), 0),
            None => self.heuristic.direction(own.position()),
        }
    }

    fn heading(&mut self) -> Heading {
        let suggested = self.direction().0;
        if self.deviates(50) || (suggested == Heading::Still && self.chance(60)) {
            self.pick(&HEADINGS)
        } else {
            suggested
        }
    }

    /// Up, down or neither at random, favouring the `suggested` direction.
    fn vertical(&mut self, suggested: i32) -> Input {
        match (self.moves.uses_vertical, suggested) {
            (false, _) => Input::NONE,
            _ if self.deviates(20) => self.pick(&[Input::UP, Input::DOWN]),
            (_, 1) if self.is_by_ladder() && self.chance(70) => Input::UP,
            (_, -1) if self.chance(60) => Input::DOWN,
            _ => Input::NONE,
        }
    }

    /// Whether something other than the character, which `is_it` accepts, is in `area`.
    pub(super) fn is_near(&self, area: Aabb, is_it: impl Fn(EntityRef) -> bool) -> bool {
        let (own, mut found) = (self.character().handle(), false);
        self.world.each_overlapping(area, Layers::ALL, |other, _| {
            found |= other.handle() != own && is_it(other)
        });
        found
    }

    /// Whether a solid is within `reach` of the character, that way.
    fn is_at_wall(&self, heading: Heading, reach: f64) -> bool {
        let (me, limit) = (self.character(), reach + 0.01);
        heading
            .side()
            .is_some_and(|side| me.room(side, limit) <= reach && me.slope_ahead(side, limit) == 0)
    }

    fn is_at_crate(&self, heading: Heading) -> bool {
        let ahead = heading.side().map(|side| self.character().bounds().beyond(side, 0.5));
        ahead.is_some_and(|area| self.is_near(area, |other| other.has_tag("pushable")))
    }

    fn is_by_ladder(&self) -> bool {
        let character = self.character();
        character.ladders_in(character.bounds().grown(0.5)).is_some()
    }

    /// One of the other actions at random, or more often none.
    fn button(&mut self) -> Input {
        let buttons = &self.moves.buttons;
        if !buttons.is_empty() && self.deviates(60) { self.pick(buttons) } else { Input::NONE }
    }

    /// A number of ticks from `least` up to `least` doubled so many times, with each doubling as likely.
    fn any_length(&mut self, least: u32, doublings: u32) -> u32 {
        let from = least << self.random.u32(..doublings);
        self.random.u32(from..2 * from)
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.random.u32(..choices.len() as u32) as usize]
    }

    pub(super) fn chance(&mut self, percent: u32) -> bool {
        self.random.u32(..100) < percent
    }

    /// A chance that shrinks with the job's randomness.
    fn deviates(&mut self, percent: u32) -> bool {
        self.chance(percent * self.job.randomness / 100)
    }
}
