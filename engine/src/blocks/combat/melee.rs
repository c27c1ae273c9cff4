//! A swing is a box beside its owner, and no entity. It is tested once everything has moved and before
//! contacts take effect, so it is never a tick behind, and what it kills does no harm by touch.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::Knockback;
use crate::blocks::Breakable;
use crate::prelude::*;

/// A swing at what is beside, above or below: a character's on a press, and anything else's when a
/// character is in reach.
#[derive(Clone, Debug)]
pub struct Melee {
    action: Name,
    damage: u32,
    reach: Fixed,
    breadth: Fixed,
    ticks: u32,
    interval: u32,
    windup: u32,
    bounce: Fixed,
    recoil: Fixed,
}

/// What [`Melee`] remembers.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct MeleeState {
    /// Where the swing goes, from the start of its wind-up to its end.
    side: Option<Side>,
    /// The ticks of wind-up that are left.
    windup: u32,
    /// The ticks since the swing itself began.
    age: u32,
    /// The ticks until another may begin.
    cooldown: u32,
    /// For how many more ticks a press that came too soon is good.
    wanted: u32,
    /// What this swing has met.
    met: SmallVec<[Entity; 4]>,
}

/// A swing, as [`Melee::swing`] gives it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Swing {
    /// Which way it goes.
    pub side: Side,
    /// What it covers beyond its owner.
    pub area: Aabb,
    /// How far through it is, from 0 to below 1; `None` during the wind-up.
    pub progress: Option<Fixed>,
}

/// How many ticks an early press is remembered for.
const BUFFER_TICKS: u32 = 8;

impl MeleeState {
    fn swing(&self) -> Option<Side> {
        self.side.filter(|_| self.windup == 0)
    }

    fn set_tags(&self, me: &mut EntityMut) {
        me.set_tag("winding_up", self.windup > 0);
        me.set_tag("attacking", self.swing().is_some());
        me.set_tag("attacking_up", self.swing() == Some(Side::Top));
        me.set_tag("attacking_down", self.swing() == Some(Side::Bottom));
    }
}

impl Melee {
    /// The swing that an entity is making, or winding up for.
    pub fn swing(owner: EntityRef) -> Option<Swing> {
        let (melee, state) = owner.block::<Self>().zip(owner.state::<Self>())?;
        let side = state.side.filter(|_| owner.is_alive())?;
        let progress = Fixed::from(state.age.min(melee.ticks - 1) as i32) / melee.ticks as i32;
        let area = melee.area(owner.bounds(), side);
        Some(Swing { side, area, progress: (state.windup == 0).then_some(progress) })
    }

    /// Whether it is winding up or swinging.
    pub fn is_busy(me: &EntityMut) -> bool {
        me.state::<Self>().is_some_and(|state| state.side.is_some())
    }

    /// A swing to the side starts at the feet, so that it spares the floor.
    fn area(&self, owner: Aabb, side: Side) -> Aabb {
        let (beyond, size) = (owner.beyond(side, self.reach), owner.size());
        if side.heading() != Heading::Still {
            return Aabb { top: owner.bottom + size.y.max(self.breadth), ..beyond };
        }
        let margin = (self.breadth - size.x).max(Fixed::ZERO) / 2;
        Aabb { left: owner.left - margin, right: owner.right + margin, ..beyond }
    }

    fn player_choice(&self, state: &mut MeleeState, me: &EntityMut) -> Option<Side> {
        let is_pressed = me.pressed() != Input::NONE && me.pressed().has(me.action(&self.action));
        state.wanted = if is_pressed { BUFFER_TICKS } else { state.wanted.saturating_sub(1) };
        let side = match me.held().vertical() {
            1 => Some(Side::Top),
            -1 if !me.is_grounded() => Some(Side::Bottom),
            _ => me.facing().side(),
        };
        side.filter(|_| state.wanted > 0)
    }

    fn own_choice(&self, me: &EntityMut) -> Option<Side> {
        let target = me.nearest_character()?;
        let sides = [me.facing(), me.facing().reversed()].into_iter().filter_map(Heading::side);
        let mut sides = sides.filter(|&it| self.area(me.bounds(), it).overlaps(&target.bounds()));
        sides.next().filter(|_| me.is_present() && me.sees(target))
    }

    /// Whether a swing harms `other`. A wall shelters a body.
    fn harms(me: &EntityMut, other: EntityRef) -> bool {
        let is_foe = match (me.has_tag("character"), other.block::<Breakable>()) {
            (false, _) => other.has_tag("character"),
            (true, Some(breakable)) => return breakable.by_melee,
            (true, None) if other.has_tag("character") => false,
            _ => other.has_tag("enemy") || other.has_tag("weakhead") || other.health().is_some(),
        };
        is_foe && !other.is_terrain() && me.sees(other)
    }

    fn strike(&self, state: &mut MeleeState, me: &mut EntityMut, side: Side) {
        let (own, bounds) = (me.handle(), me.bounds());
        // It takes in the near half of its owner, and so what overlaps that.
        let back = side.opposite().by(side.part_of(bounds.size()).abs() / 2);
        let (area, mut found) = (self.area(bounds, side).swept(back), SmallVec::<[_; 8]>::new());
        me.world_ref().each_overlapping(area, Layers::ALL, |other, at| {
            if other.handle() == own || state.met.contains(&other.handle()) {
                return;
            }
            let is_harmed = Self::harms(me, other);
            let is_hazard = side == Side::Bottom && other.has_tag("deathtouch");
            if is_harmed || is_hazard && bounds.gap(side, &at) <= me.room(side, self.reach) {
                found.push((other.handle(), is_harmed));
            }
        });
        found.sort_unstable();
        found.dedup();
        if state.met.is_empty() && !found.is_empty() && me.has_tag("character") {
            self.rebound(me, side);
        }
        for (entity, is_harmed) in found {
            state.met.push(entity);
            let Some(mut other) = me.other_mut(entity) else { continue };
            if !other.is_terrain() {
                other.emit(EventKind::Custom("struck"), Some(own));
            }
            if is_harmed && !other.has_tag("invulnerable") {
                other.hurt(self.damage, Some(own));
                if other.block::<Knockback>().is_none() && other.health() > Some(self.damage) {
                    Knockback::default().throw(&mut other, bounds.center());
                }
            }
        }
    }

    fn rebound(&self, me: &mut EntityMut, side: Side) {
        if side == Side::Bottom && self.bounce > 0 {
            me.launch((me.velocity().x, jump_speed(self.bounce, me.gravity())));
        } else if side.heading() != Heading::Still && self.recoil > 0 {
            me.set_velocity_x(side.heading().times(-self.recoil));
        }
    }
}

impl Block for Melee {
    const NAME: &str = "melee";
    const DOC: &str = "A swing. A character makes one on `fire`: ahead, up, or in the air down. Anything else makes one at a character in reach.";
    const EVENTS: &[&str] = &["attacked", "struck"];
    const PHASE: Phase = Phase::AfterMove;
    const FEELS_CONTACTS: bool = false;
    type State = MeleeState;

    fn read(fields: &mut Fields) -> Self {
        Self {
            action: fields.action("attack_action", "fire", "The action on which a character swings."),
            damage: fields.count("attack_damage", 1, "How much `health` a swing costs."),
            reach: fields.amount("attack_reach", 1.25, "How far a swing goes beyond its owner, in units."),
            breadth: fields.amount("attack_breadth", 1.25, "Units across a swing, or its owner's size if more."),
            ticks: fields.ticks("attack_time", 0.15, "Seconds that a swing lasts.").max(1),
            interval: fields.ticks("attack_interval", 0.35, "Seconds from the start of one swing until the next, or its wind-up, may start."),
            windup: fields.ticks("attack_windup", 0.5, "Seconds of warning that anything but a character gives. A knock-back ends it."),
            bounce: fields.amount("attack_bounce", 2.5, "Units that a character bounces off what a downward swing hits, hazards included; 0 for no bounce."),
            recoil: fields.amount("attack_recoil", 6, "Units/s at which a character is pushed back from what it hits."),
        }
    }

    fn update(&self, state: &mut MeleeState, me: &mut EntityMut) {
        let (before, is_character) = ((state.side, state.swing()), me.has_tag("character"));
        state.cooldown = state.cooldown.saturating_sub(1);
        if state.windup > 0 {
            state.windup -= 1;
            if me.is_steering_suspended() {
                (state.side, state.windup) = (None, 0);
            }
        } else if state.side.is_some() {
            state.age = state.age.saturating_add(1);
            state.side.take_if(|_| state.age >= self.ticks);
        }
        let is_ready = before.0.is_none() && state.cooldown == 0 && !me.is_steering_suspended();
        let choice = match is_character {
            true => self.player_choice(state, me),
            false => is_ready.then(|| self.own_choice(me)).flatten(),
        };
        if let Some(side) = choice.filter(|_| is_ready) {
            let windup = if is_character { 0 } else { self.windup };
            *state = MeleeState { side: Some(side), windup, ..MeleeState::default() };
            me.face(side.heading());
            if me.heading() != Heading::Still {
                me.set_heading(side.heading());
            }
        }
        if before != (state.side, state.swing()) {
            state.set_tags(me);
            state.met.clear();
            if state.swing().is_some() {
                state.cooldown = self.interval;
                me.emit(EventKind::Custom("attacked"), None);
            }
        }
        if state.side.is_some() && !is_character {
            me.walk_at(0);
        }
        if let Some(side) = state.swing() {
            self.strike(state, me, side);
        }
    }

    fn revived(&self, state: &mut MeleeState, me: &mut EntityMut) {
        *state = MeleeState::default();
        state.set_tags(me);
    }

    fn changed(&self, state: &mut MeleeState, me: &mut EntityMut, _: &Self) {
        state.set_tags(me);
    }
}
