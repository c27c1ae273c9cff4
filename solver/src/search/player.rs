//! A player who knows the moves but not the level: a wait, a run-up and a leap, each left to chance.

use fastrand::Rng;
use gamma_engine::{Aabb, EntityRef, Heading, Input, Layers, Side, Vector};

use super::attempt::Attempt;
use super::repertoire::Repertoire;

/// A flight is cut short after so many ticks; a later attempt can take it up again.
const LONGEST_FLIGHT: u32 = 150;

pub(super) struct Player<'a, 'b> {
    pub(super) attempt: &'a mut Attempt<'b>,
    pub(super) repertoire: &'a Repertoire,
    pub(super) random: Rng,
    /// In percent: how often it ignores the guide, waits, or does anything else that is not plain.
    pub(super) whimsy: u32,
    /// The most ticks that it waits for something to come by.
    pub(super) patience: u32,
}

impl Player<'_, '_> {
    pub(super) fn play(&mut self) {
        if self.attempt.world().is_frozen() {
            return self.get_past_screen();
        }
        if self.is_whimsical(if self.repertoire.is_strange { 50 } else { 12 }) {
            return self.fumble();
        }
        let mut heading = self.heading();
        if !self.attempt.has_footing() {
            let keeps_rising = self.attempt.character().held().has(Input::JUMP) && self.chance(70);
            return self.fly(heading, keeps_rising);
        }
        if self.repertoire.can_wait && self.is_whimsical(45) {
            self.wait();
            heading = self.heading();
        }
        let jumps = self.approach(heading);
        if self.is_whimsical(25) {
            heading = self.heading();
        }
        if jumps {
            self.release_jump(heading);
        }
        if jumps || !self.attempt.has_footing() {
            self.fly(heading, jumps);
        }
    }

    /// Stands for a while, or until a lift or an enemy comes near.
    fn wait(&mut self) {
        let input = self.button();
        if self.chance(30) {
            let reach = self.random.i32(1..6);
            let has_company = |it: &Attempt| {
                is_near(it, it.character().bounds().grown(reach), |other| {
                    other.moved() != Vector::ZERO
                })
            };
            let ticks = self.random.u32(..=self.patience);
            self.attempt.hold(input, ticks, |it| {
                !it.has_footing() || (it.ticks().is_multiple_of(4) && has_company(it))
            });
        }
        let ticks =
            if self.attempt.ticks() > 0 { self.any_length(1, 6) } else { self.any_length(4, 7) };
        self.attempt.hold(input, ticks, |it| !it.has_footing());
    }

    /// Runs or climbs for a while. Returns whether to jump now.
    fn approach(&mut self, heading: Heading) -> bool {
        let (run, advised) = (towards(heading) | self.button(), self.advice().1);
        let vertical = self.vertical(advised);
        let is_stopped = move |it: &Attempt| !it.has_footing() || is_at_wall(it, heading, 0.0);
        if vertical != Input::NONE {
            let (sideways, ticks) = (self.chance(40), self.random.u32(4..60));
            let input = if sideways { run | vertical } else { vertical };
            let drops = vertical == Input::DOWN && self.chance(50);
            let is_idle = |it: &Attempt| it.character().velocity() == Vector::ZERO;
            self.attempt.hold(input, if drops { 1 } else { ticks }, is_idle);
            self.attempt.hold(input | Input::JUMP, drops.into(), |_| false);
            return !drops && self.chance(30);
        }
        if self.is_at_crate(heading) && self.chance(50) {
            let (ticks, is_stuck) =
                (self.any_length(8, 7), |it: &Attempt| it.character().moved().x == 0);
            self.attempt.hold(run, 4, |_| false);
            self.attempt.hold(run, ticks, is_stuck);
            return self.chance(50);
        }
        if self.chance(45) && heading != Heading::Still {
            // To the edge, and perhaps a little beyond it, as coyote time allows.
            let (ticks, late) = (self.random.u32(20..60), self.random.u32(..7));
            self.attempt.hold(run, ticks, is_stopped);
            if self.attempt.has_footing() {
                return is_stopped(self.attempt);
            }
            self.attempt.hold(run, late, Attempt::has_footing);
            return self.chance(80);
        }
        let ticks = self.any_length(1, 5) - 1;
        self.attempt.hold(run, ticks, is_stopped);
        self.chance(85) || ticks == 0
    }

    /// Steers through the air until it lands, in stretches between which it may change its mind.
    fn fly(&mut self, mut heading: Heading, holds_jump: bool) {
        let mut held = if holds_jump { Input::JUMP } else { Input::NONE };
        let until = self.attempt.ticks() + LONGEST_FLIGHT;
        let changes = if self.repertoire.is_acrobatic() { 100 } else { 20 + self.whimsy / 2 };
        let kicks = self.repertoire.jumps_off_walls;
        while !self.attempt.is_over() && self.attempt.ticks() < until {
            let ticks = if self.chance(changes) { self.random.u32(1..28) } else { 45 };
            let was_at_wall = is_at_wall(self.attempt, heading, 0.1);
            self.attempt.hold(towards(heading) | held, ticks, |it| {
                let meets_wall = kicks && !was_at_wall && is_at_wall(it, heading, 0.1);
                it.has_footing() || meets_wall
            });
            if self.attempt.has_footing() {
                return;
            }
            (heading, held) = self.change_course(heading, held);
        }
    }

    /// Uses an ability, or else lets go of jump, steers or reaches for a ladder.
    fn change_course(&mut self, heading: Heading, held: Input) -> (Heading, Input) {
        let repertoire = self.repertoire;
        let by_wall =
            [Heading::Left, Heading::Right].map(|way| is_at_wall(self.attempt, way, 0.25));
        if repertoire.jumps_off_walls && by_wall.contains(&true) && self.chance(75) {
            let away = if by_wall[0] { Heading::Right } else { Heading::Left };
            self.release_jump(away.reversed());
            return (if self.chance(60) { away } else { away.reversed() }, Input::JUMP);
        }
        let heading = if self.chance(50) { heading } else { self.heading() };
        if (repertoire.jumps_in_air || repertoire.is_strange) && self.chance(45) {
            self.release_jump(heading);
            return (heading, Input::JUMP | self.button());
        }
        if repertoire.dashes && self.chance(45) {
            let slant = self.pick(&[Input::NONE, Input::NONE, Input::UP, Input::UP, Input::DOWN]);
            let way = if self.chance(75) { towards(heading) } else { Input::NONE };
            self.attempt.hold(way | slant | Input::DASH, 1, |_| false);
            return (heading, Input::NONE);
        }
        let jump = if held.has(Input::JUMP) == self.chance(65) { Input::JUMP } else { Input::NONE };
        let reach = self.vertical(1).without(Input::DOWN);
        (heading, jump | reach | self.button())
    }

    /// Presses keys with no plan at all, for whatever the plans leave out.
    fn fumble(&mut self) {
        for _ in 0..self.random.u32(1..8) {
            let mut input = towards(self.heading()) | self.button() | self.vertical(0);
            for (action, percent) in
                [(Input::JUMP, 45), (Input::DASH, 15 * u32::from(self.repertoire.dashes))]
            {
                input |= if self.chance(percent) { action } else { Input::NONE };
            }
            let ticks = self.any_length(1, 5);
            self.attempt.hold(input, ticks, |_| false);
        }
    }

    /// Presses something, and waits to see whether play begins.
    fn get_past_screen(&mut self) {
        let input =
            if self.is_whimsical(60) { self.button() | self.vertical(0) } else { Input::JUMP };
        self.attempt.hold(input, 1, |_| false);
        self.attempt.hold(Input::NONE, 300, |it| !it.world().is_frozen());
    }

    /// A jump needs a fresh press.
    fn release_jump(&mut self, heading: Heading) {
        let is_held = self.attempt.character().held().has(Input::JUMP);
        self.attempt.hold(towards(heading), is_held.into(), |_| false);
    }

    fn advice(&self) -> (Heading, i32) {
        self.attempt.guide.advice(self.attempt.character().bounds().position())
    }

    fn heading(&mut self) -> Heading {
        let advised = self.advice().0;
        if self.is_whimsical(50) || (advised == Heading::Still && self.chance(60)) {
            self.pick(&[
                Heading::Left,
                Heading::Left,
                Heading::Right,
                Heading::Right,
                Heading::Still,
            ])
        } else {
            advised
        }
    }

    /// Up, down or neither, with a leaning to `advised`.
    fn vertical(&mut self, advised: i32) -> Input {
        match (self.repertoire.uses_vertical, advised) {
            (false, _) => Input::NONE,
            _ if self.is_whimsical(20) => self.pick(&[Input::UP, Input::DOWN]),
            (_, 1) if self.is_by_ladder() && self.chance(70) => Input::UP,
            (_, -1) if self.chance(60) => Input::DOWN,
            _ => Input::NONE,
        }
    }

    fn is_at_crate(&self, heading: Heading) -> bool {
        let ahead = heading.side().map(|side| self.attempt.character().bounds().beyond(side, 0.5));
        ahead.is_some_and(|area| is_near(self.attempt, area, |other| other.has_tag("pushable")))
    }

    fn is_by_ladder(&self) -> bool {
        let character = self.attempt.character();
        character.ladders_in(character.bounds().grown(0.5)).is_some()
    }

    /// Now and then, one of the other actions.
    fn button(&mut self) -> Input {
        let buttons = &self.repertoire.buttons;
        if !buttons.is_empty() && self.is_whimsical(60) { self.pick(buttons) } else { Input::NONE }
    }

    /// From `least` up to `least` doubled so many times, with each doubling as likely.
    fn any_length(&mut self, least: u32, doublings: u32) -> u32 {
        let from = least << self.random.u32(..doublings);
        self.random.u32(from..2 * from)
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.random.u32(..choices.len() as u32) as usize]
    }

    fn chance(&mut self, percent: u32) -> bool {
        self.random.u32(..100) < percent
    }

    fn is_whimsical(&mut self, percent: u32) -> bool {
        self.chance(percent * self.whimsy / 100)
    }
}

fn towards(heading: Heading) -> Input {
    match heading {
        Heading::Left => Input::LEFT,
        Heading::Right => Input::RIGHT,
        Heading::Still => Input::NONE,
    }
}

/// Whether something of that sort, other than the character, is in `area`.
fn is_near(attempt: &Attempt, area: Aabb, is_it: impl Fn(EntityRef) -> bool) -> bool {
    let (own, mut found) = (attempt.character().handle(), false);
    attempt.world().each_overlapping(area, Layers::ALL, |other, _| {
        found |= other.handle() != own && is_it(other)
    });
    found
}

/// Whether a solid is within `reach` of the character, that way.
fn is_at_wall(attempt: &Attempt, heading: Heading, reach: f64) -> bool {
    let is_close = |side: Side| attempt.character().room(side, reach + 0.01) <= reach;
    heading.side().is_some_and(is_close)
}
