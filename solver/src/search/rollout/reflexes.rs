//! What a rollout does on the way, whatever its plan: it uses things, swings at enemies and turns pages.

use gamma_engine::{Entity, EntityRef, Heading, Input, Layers};

use super::Rollout;
use crate::stock::{self, towards};

/// It gives up on dialogue that has not ended after so many presses.
const MOST_PAGES: usize = 200;
/// How long it waits for a rule's list, in ticks.
const LONGEST_LIST: u32 = 3600;
/// It looks for something to attack once in so many ticks.
const TICKS_BETWEEN_LOOKS: usize = 3;

/// What the reflexes remember during one rollout.
#[derive(Default)]
pub(super) struct Reflexes {
    /// The latest thing whose prompt it has acted on, or has chosen not to.
    prompted: Option<Entity>,
    pub(super) attacks: bool,
    /// The tick from which its weapon is ready.
    ready_at: usize,
}

impl Rollout<'_> {
    /// The `planned` input, with any press of `up` or of an attack that the moment calls for.
    pub(super) fn with_reflexes(&mut self, planned: Input) -> Input {
        let prompt = self.world.prompts().first().map(|it| it.0);
        if let Some(entity) = prompt.filter(|_| prompt != self.reflexes.prompted) {
            if self.character().held().has(Input::UP) {
                return planned.without(Input::UP);
            }
            self.reflexes.prompted = prompt;
            let subgoal = self.archive.subgoals.current();
            let is_wanted = subgoal.is_none_or(|it| it.entities.is_empty())
                || subgoal.is_some_and(|it| it.entities.contains(&entity));
            if self.chance(if is_wanted { 85 } else { 15 }) {
                return planned | Input::UP;
            }
        }
        if self.reflexes.attacks && self.ticks() >= self.reflexes.ready_at {
            let (attack, weapon) = (self.attack(), self.moves.weapon);
            let pause = attack.and(weapon).map_or(0, |it| it.interval);
            self.reflexes.ready_at = self.ticks() + pause.max(TICKS_BETWEEN_LOOKS);
            return attack.map_or(planned, |attack| planned.without(Input::UP) | attack);
        }
        planned
    }

    /// The attack that would hit something now, or bounce off it.
    fn attack(&self) -> Option<Input> {
        let (weapon, me) = (self.moves.weapon?, self.character());
        let (own, mut attack) = (me.bounds(), None);
        let around = own.grown(weapon.reach);
        self.world.each_overlapping(around, Layers::ALL, |other, area| {
            let is_foe = || stock::is_foe(other) || other.has_tag("breakable");
            if area.top <= own.bottom {
                let is_under = !me.is_grounded() && area.left < own.right && area.right > own.left;
                if weapon.is_swung && is_under && (other.has_tag("deathtouch") || is_foe()) {
                    attack = Some(Input::DOWN);
                }
            } else if other.handle() != me.handle() && attack.is_none() && is_foe() {
                let is_above = area.bottom >= own.top;
                attack = Some(if is_above { Input::UP } else { Input::NONE });
            }
        });
        attack.map(|direction| direction | weapon.action)
    }

    /// Goes up to a foe and faces it, until its plan is over. The reflexes do the rest.
    pub(super) fn fight(&mut self) {
        let Some(weapon) = self.moves.weapon else { return };
        let gap = weapon.reach * self.random.f64().max(0.4);
        self.reflexes.attacks = true;
        for _ in 0..self.random.u32(4..30) {
            let Some(foe) = self.foe().filter(|_| !self.is_over) else { return };
            let (own, its) = (self.character().bounds(), foe.bounds());
            let heading = Heading::of(its.center().x - own.center().x);
            let is_near = own.grown(gap).overlaps(&its.moved((0, own.bottom - its.bottom)));
            let stands = is_near && self.character().facing() == heading;
            let is_high = its.bottom > own.top + gap;
            let is_rising = !self.is_supported() && self.character().velocity().y > 0;
            let jumps =
                is_rising || (self.is_supported() && self.chance(if is_high { 40 } else { 4 }));
            let input = if stands { Input::NONE } else { towards(heading) };
            self.hold(if jumps { input | Input::JUMP } else { input }, 3, |_| false);
        }
    }

    /// The subgoal, if it is an enemy that is near and in sight.
    pub(super) fn foe(&self) -> Option<EntityRef<'_>> {
        let me = self.character();
        let is_near = |it: &EntityRef| it.bounds().overlaps(&me.bounds().grown(8)) && me.sees(*it);
        self.archive.subgoals.aim(&self.world).filter(|it| stock::is_foe(*it) && is_near(it))
    }

    /// Turns pages until the dialogue is over, or asks a question. Each try of a question's state
    /// gives another answer, so a rollout ends there.
    pub(super) fn read(&mut self) {
        for _ in 0..MOST_PAGES {
            match self.world.dialogue() {
                Some(shown) if !self.is_over && shown.choices().is_empty() => {
                    self.press(Input::JUMP)
                }
                Some(_) => break,
                None => return,
            }
        }
        self.is_over = true;
    }

    /// Gives the next answer in turn to the question that is showing. Closing a menu is one too.
    pub(super) fn answer(&mut self) {
        let Some(shown) = self.world.dialogue() else { return };
        let enabled = shown.choices().iter().enumerate().filter(|it| it.1.is_enabled);
        let mut answers: Vec<_> = enabled.map(|it| Some(it.0)).collect();
        answers.extend(shown.is_cancellable.then_some(None));
        let answer = answers.get(self.job.tries as usize % answers.len().max(1)).copied();
        for _ in 0..shown.choices().len() {
            let selected = self.world.dialogue().map(|it| it.selected);
            if answer.flatten().zip(selected).is_some_and(|(wanted, now)| wanted != now) {
                self.press(Input::DOWN);
            }
        }
        self.press(if answer == Some(None) { Input::DASH } else { Input::JUMP });
        self.read();
    }

    /// Stands until no list that may open a way is running.
    pub(super) fn await_lists(&mut self) {
        let is_idle = |it: &Self| it.search.relevance.awaited_lists(&it.world).next().is_none();
        if !self.is_over && !is_idle(self) && self.is_supported() && self.chance(30) {
            self.hold(Input::NONE, LONGEST_LIST, is_idle);
        }
    }

    /// Presses a key afresh, in dialogue.
    fn press(&mut self, key: Input) {
        if self.character().held().has(key) {
            self.advance(Input::NONE);
        }
        self.advance(key);
    }
}
