//! Doors, open edges, and moving the characters from one level to another.
//!
//! A character takes along what lasts, its form, and the state and tags of each block that it has in both
//! levels. Any other block ends at the door, and its tags with it.

use std::borrow::Borrow;
use std::sync::Arc;

use super::game_state::{IdleLevel, Location};
use super::script::Hook;
use super::variants::form_of;
use super::{EntityView, World, respawn};
use crate::level::Blueprint;
use crate::physics::Space;
use crate::storage::{Flags, class};
use crate::{Aabb, Contact, EventKind, Fixed, GameError, Side, Vector, WORLD_REACH};

/// Where a door leads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Destination {
    /// The index of the level.
    pub level: usize,
    /// The spawn that the door names there, or else `main`.
    pub spawn: Vector,
    /// For an open edge: what is added to the character's position, in place of going to `spawn`.
    pub offset: Option<Vector>,
}

/// A move to another level, or to another place in this one, at the end of the tick.
#[derive(Default)]
pub(super) struct Transition {
    /// The entity index of the character that went through a door.
    pub(super) traveller: Option<u32>,
    /// `None` ends the game.
    to: Option<Arrival>,
    /// What takes the place of the level that it leads to.
    generated: Option<Arc<Blueprint>>,
}

#[derive(Clone, Copy)]
struct Arrival {
    level: usize,
    position: Vector,
    /// The spawn that the characters were sent to. With `None`, they return to where they came in.
    spawn: Option<Vector>,
    /// At an open edge on a slope, how far the character has yet to step down in the level that it leaves.
    descent: Fixed,
}

impl<W: Borrow<World>> EntityView<W> {
    /// Where it leads if it is a door; `None` for one that ends the game.
    pub fn destination(&self) -> Option<Destination> {
        let exit = &self.archetype().exit;
        let level = exit.level.as_ref()?.as_number()? as usize;
        let name = exit.spawn.as_deref().unwrap_or("main");
        let to = self.world_ref().blueprint_of(level);
        // A generated level may lack a spawn that the one before it had.
        let spawn = to.spawn(name).or_else(|| to.spawn("main")).unwrap_or_default();
        Some(Destination { level, spawn, offset: exit.offset })
    }
}

impl World {
    /// Takes every character to a spawn of a level, which is as it was left, but for whatever
    /// reincarnates. Called by a block, it takes effect at the end of the tick.
    pub fn load_level(&mut self, level: usize, spawn: &str) -> Result<(), GameError> {
        self.game.levels.get(level).ok_or(GameError::UnknownLevel(level))?;
        let blueprint = self.blueprint_of(level);
        let position =
            blueprint.spawn(spawn).ok_or_else(|| GameError::UnknownSpawn(spawn.into()))?;
        let location = Location { level: blueprint.number, position };
        self.with_level(|world, _| world.send_characters(location));
        Ok(())
    }

    /// Ends the game. Called by a block, it takes effect at the end of the tick.
    pub fn finish(&mut self) {
        self.with_level(|world, _| world.pending.transition = Some(Transition::default()));
    }

    pub(super) fn send_characters(&mut self, Location { level, position }: Location) {
        let to = Some(Arrival {
            level: level.into(),
            position,
            spawn: Some(position),
            descent: Fixed::ZERO,
        });
        self.pending.transition = Some(Transition { to, ..Transition::default() });
    }

    pub(super) fn send_characters_to_new(&mut self, level: Arc<Blueprint>, position: Vector) {
        self.send_characters(Location { level: level.number, position });
        self.pending.transition.iter_mut().for_each(|it| it.generated = Some(level.clone()));
    }

    /// Sends a character through the door that it touches, if it is the first to go in this tick.
    pub(super) fn try_door(&mut self, level: &Blueprint, contact: &Contact) {
        let is_open_edge = self.space().archetype(contact.other.index).exit.offset.is_some();
        if self.pending.transition.is_some()
            || !is_open_edge && !self.offer(level, contact, contact.began)
        {
            return;
        }
        let (character, door) = (self.view(contact.entity.index), self.view(contact.other.index));
        let (index, bounds, exit) =
            (contact.entity.index, character.bounds(), &door.archetype().exit);
        let center_is_in = Aabb::at(bounds.center(), Vector::ZERO).overlaps(&contact.other_bounds);
        if is_open_edge && !center_is_in {
            return;
        }
        // Its back half is still on the slope, which the next level lacks.
        let walk = character.facing().side().filter(|_| is_open_edge && character.is_grounded());
        let walk = walk.and_then(|side| self.space().walk(index as usize, side, bounds.size().x));
        let to = door.destination().map(|it| Arrival {
            level: it.level,
            position: it.offset.map_or(it.spawn, |offset| bounds.position() + offset),
            spawn: (!is_open_edge || exit.spawn.is_some()).then_some(it.spawn),
            descent: walk.as_ref().map_or(Fixed::ZERO, |walk| walk.deepest),
        });
        let before = bounds.position() - character.moved();
        let beyond = to.map(|to| Location { level: to.level as u16, position: to.position });
        if is_open_edge && beyond.is_some_and(|beyond| !self.has_room_at(beyond)) {
            return self.hold_back(index, before, &contact.other_bounds);
        }
        self.pending.transition = Some(Transition { traveller: Some(index), to, generated: None });
        self.physics().emit(EventKind::Door, index, Some(contact.other.index));
    }

    /// Whether every character would fit there, in this level or another.
    pub(super) fn has_room_at(&mut self, Location { level, position }: Location) -> bool {
        let (number, level) = (level, usize::from(level));
        if level != self.level() && self.idle.get(number).is_none() {
            self.idle.insert(number, IdleLevel::new(self.game.levels[level].clone()));
        }
        let there = self.idle.get(number).map_or(self.space(), IdleLevel::space);
        let characters = 0..there.level.players as u32;
        let bounds = |space: Space, index| Aabb::at(position, space.full_size(index));
        let all_fit = |space: Space| {
            characters.clone().all(|it| respawn::fit(space, it, bounds(space, it)).is_some())
        };
        // A character's form may change its size, and a gate there may open for it. Only a trial can tell.
        let is_plain = !self.blueprint.is_extended() && !there.level.is_extended();
        let meets_gate = |it: u32| !gates_in(there, it as usize, &bounds(there, it)).is_empty();
        if is_plain && all_fit(there) {
            return true;
        }
        (!is_plain || characters.clone().any(meets_gate)) && {
            let mut trial = self.clone();
            trial.pending.is_busy = true;
            let to = trial.switch_level(level, None);
            (0..to.players).for_each(|slot| trial.open_way(&to, slot, position));
            all_fit(trial.space())
        }
    }

    /// Lets the gates that are in a character's way at `position` open before it is put down: those
    /// that are due to, and those that open at its touch.
    fn open_way(&mut self, level: &Blueprint, slot: usize, position: Vector) {
        let body = &self.state.bodies[slot];
        let (bounds, impact) = (Aabb::at(position, body.bounds().size()), body.velocity);
        let side =
            Side::ALL.into_iter().min_by_key(|side| side.part_of(impact)).unwrap_or(Side::Top);
        for index in gates_in(self.space(), slot, &bounds) {
            // A block may ask where the character that touches it is.
            self.state.change(slot, |body| body.set_bounds(bounds));
            self.run(level, index, &mut Hook::Update);
            if self.view(index).is_present() {
                let (entity, other) =
                    (self.space().entity(index), self.space().entity(slot as u32));
                let touch = Contact::hit(entity, side, other, bounds, impact);
                self.run(level, index, &mut Hook::Collided(&touch));
                self.run(level, index, &mut Hook::Update);
                self.deal_harm(level);
            }
        }
    }

    /// Makes an open edge act as a wall: the character's move is undone across the edge, and kept
    /// along it.
    fn hold_back(&mut self, index: u32, before: Vector, edge: &Aabb) {
        let mut character = self.view_mut(index);
        let (bounds, velocity) = (character.bounds(), character.velocity());
        let center = bounds.moved(before - bounds.position()).center();
        let came_sideways = center.x <= edge.left || edge.right <= center.x;
        let (back, kept) = match came_sideways {
            true => (Vector::new(before.x - bounds.left, 0), Vector::new(0, velocity.y)),
            false => (Vector::new(0, before.y - bounds.bottom), Vector::new(velocity.x, 0)),
        };
        character.move_by(back);
        character.set_velocity(kept);
    }

    pub(super) fn make_transition(&mut self) {
        let Some(transition) = self.pending.transition.take() else { return };
        self.game_state.finished = transition.to.is_none();
        if let Some(arrival) = transition.to {
            let level = &*self.switch_level(arrival.level, transition.generated);
            self.reincarnate(level);
            (0..level.players).for_each(|slot| self.arrive(level, slot, arrival));
            self.finish_pending(level);
            // Nothing may wait between ticks, where a snapshot would miss it.
            self.pending.transition = None;
        }
        self.announce(if self.is_finished() { EventKind::Finished } else { EventKind::Arrived });
    }

    /// Emits an event about the whole game.
    pub(super) fn announce(&mut self, kind: EventKind) {
        if !self.blueprint().placed.is_empty() {
            self.physics().emit(kind, 0, None);
        }
    }

    /// Puts the level being played aside and goes on in another, or in one that was `generated` in the
    /// place of that. The characters are yet to be put down. Gives the new level as it was built.
    pub(super) fn switch_level(
        &mut self,
        to: usize,
        generated: Option<Arc<Blueprint>>,
    ) -> Arc<Blueprint> {
        let characters = 0..self.blueprint.players as u32;
        characters.clone().for_each(|index| self.set_suspension(self.space().entity(index), 0));
        if to != self.level() || generated.is_some() {
            let tags: Vec<_> = characters.map(|index| self.edited_tags(index, false)).collect();
            let mut kept = self.idle.remove(to as u16);
            if generated.is_some() {
                self.tombstones.levels.extend(kept.take());
                self.game_state.triggers.retain(|it| usize::from(it.source.level_number()) != to);
            }
            let new = || IdleLevel::new(generated.unwrap_or_else(|| self.game.levels[to].clone()));
            let mut left = kept.unwrap_or_else(new);
            std::mem::swap(&mut self.blueprint, &mut left.blueprint);
            std::mem::swap(&mut self.state, &mut left.state);
            std::mem::swap(&mut self.visit, &mut left.visit);
            self.game_state.level = to as u16;
            self.scratch.contacts.clear();
            self.pending.drop_work();
            (0..tags.len()).for_each(|slot| self.carry_character(slot, left.space()));
            (0..)
                .zip(tags)
                .for_each(|(index, tags)| self.view_mut(index).restore_edited_tags(tags));
            match left.blueprint.number {
                number if usize::from(number) == to => self.tombstones.levels.push(left),
                number => self.idle.insert(number, left),
            }
            self.wake_triggered();
        }
        self.game_state.arrivals += 1;
        self.visit.arrival = self.game_state.arrivals;
        self.blueprint.base().clone()
    }

    /// Makes a character of this level what its spec says, with the form, the motion and the blocks'
    /// state of the one that was `left`.
    fn carry_character(&mut self, slot: usize, left: Space) {
        let (before, index) = (&left.state.bodies[slot], slot as u32);
        let gravity_before = self.space().archetype(index).motion.gravity;
        self.restore_form(index, &form_of(left, index));
        self.forget_tag_edits(index);
        let (home, (archetype, row)) =
            (self.space().home(index), self.space().archetype_and_row_in(slot));
        let (old, new) = (left.archetype(index), self.blueprint.archetype(archetype));
        self.state.change(slot, |body| {
            body.flags = (new.flags - Flags::ALIVE) | (before.flags & Flags::ALIVE);
            (body.velocity, body.facing) = (before.velocity, before.facing);
            body.set_bounds(home.unwrap_or_default());
            if new.motion.gravity != gravity_before {
                body.set_gravity(new.motion.gravity);
            }
        });
        for (column, behaviour) in new.behaviours.iter().enumerate() {
            let states = &mut self.state.tables.all[new.table].columns[column];
            states.reset(row as usize);
            if let Some(source) = old.behaviours.iter().position(|it| it.name == behaviour.name) {
                let source = &*left.state.tables.all[old.table].columns[source];
                states.copy_row(row as usize, source, left.state.records[slot].row as usize);
            }
        }
    }

    fn reincarnate(&mut self, level: &Blueprint) {
        let bodies = self.state.bodies[level.players..].iter().map(|body| body.index);
        let gone = self.state.gone.ones().map(|index| index as u32);
        let statics = gone.filter(|&index| self.space().slot(index).is_none());
        let is_due = |&index: &u32| {
            self.space().flags(index) & (Flags::REINCARNATE | Flags::ALIVE | Flags::VACANT)
                == Flags::REINCARNATE
        };
        for index in bodies.chain(statics).filter(is_due).collect::<Vec<_>>() {
            self.revive(level, index);
        }
    }

    /// Puts a character down in the level. It keeps its velocity; if it was dead, it lives again.
    fn arrive(&mut self, level: &Blueprint, slot: usize, arrival: Arrival) {
        let Arrival { position, spawn, descent, .. } = arrival;
        self.visit.respawns[slot].entrance = spawn.unwrap_or(position.within(WORLD_REACH));
        if !self.state.bodies[slot].flags.contains(Flags::ALIVE) {
            self.revive(level, slot as u32);
        }
        let player = &mut self.game_state.players[slot];
        player.retreat = spawn.is_none().then_some(player.firm_ground);
        player.unlanded_respawns = 0;
        if let Some(position) = spawn {
            player.firm_ground = Location { level: level.number, position };
        }
        let velocity = self.state.bodies[slot].velocity;
        self.open_way(level, slot, position);
        self.put_down(slot, None, position);
        if descent > 0 {
            self.physics().step_down(slot, descent);
        }
        self.state.bodies[slot].velocity = velocity;
        self.wake(slot as u32);
    }
}

/// The solids in `area`, as a character meets them, that stay in one place and have blocks which
/// could take them away.
fn gates_in(space: Space, slot: usize, area: &Aabb) -> Vec<u32> {
    let mut gates = Vec::new();
    space.each(area, class::BLOCKER, space.archetype(slot as u32).filter, |it, _| {
        let is_gate = it.flags.contains(Flags::SOLID | Flags::HAS_CONTACT_HOOK)
            && !it.flags.contains(Flags::ON_PATH)
            && !it.flags.is_dynamic();
        gates.extend(is_gate.then_some(it.index));
    });
    gates.sort_unstable();
    gates
}
