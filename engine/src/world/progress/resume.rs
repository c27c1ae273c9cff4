//! Making a world from what lasted of another.

use super::matching::{match_entities, shift};
use super::{Change, LevelProgress, Motion, Progress, RespawnProgress};
use crate::level::Blueprint;
use crate::physics::Body;
use crate::storage::Flags;
use crate::world::World;
use crate::world::chips::Data;
use crate::world::game_state::{Location, Respawn};
use crate::world::script::Hook;
use crate::world::variants::spec_of;
use crate::{Aabb, EventKind, Form, Heading, LARGEST_NUMBER, Name, Vector, WORLD_REACH};

/// The clock is kept well short of where adding to it could overflow.
const MOST_TICKS: u64 = u64::MAX / 4;

impl World {
    /// Goes on from `progress`, in place of all that has happened here. The characters are where a
    /// death would have put them, in the game as it was left. The levels may have been edited since.
    ///
    /// Chips start afresh but for the lasting ones, past the title unless this world is still on it.
    /// The [tick](Self::tick) and what the players hold stay as they are.
    pub fn resume(&mut self, progress: &Progress) {
        let mut world = Self::starting(&self.game, Some(&progress.chips));
        if self.screen() != "title" {
            world.skip_title();
        }
        world.tick = self.tick;
        for (new, old) in world.game_state.players.iter_mut().zip(&self.game_state.players) {
            (new.held, new.held_before) = (old.held, old.held_before);
        }
        world.game_state.ticks_in_play = progress.ticks.min(MOST_TICKS);
        for (name, value) in &progress.values {
            world.set_value(name, Data::from_value(value));
        }
        for (name, json) in &progress.json_values {
            world.set_value(name, json.clone());
        }
        world.pending.is_busy = true;
        world.apply(progress);
        world.pending.is_busy = false;
        world.tidy_up();
        world.game_state.finished = progress.finished;
        world.resume_chips();
        // What was done to get here did not happen in the game.
        world.scratch.events.clear();
        world.announce(EventKind::Arrived);
        *self = world;
    }

    fn apply(&mut self, progress: &Progress) {
        let (levels, found) = (self.game.levels.clone(), progress.find_levels(&self.game));
        // The characters stay out of the way of whatever is put back.
        (0..self.game.players() as u32).for_each(|index| _ = self.physics().remove(index));
        self.visit.arrival = 0;
        for (saved, level) in progress.levels.iter().zip(&found) {
            let Some(level) = *level else { continue };
            match saved.seed.as_ref().map(|seed| self.next_edition(level, seed)).transpose() {
                Ok(generated) => {
                    let level = self.switch_level(level, generated);
                    self.restore_level(saved, &level);
                }
                // The game can no longer make that level, and what happened there fits no other.
                Err(_) => _ = self.switch_level(level, None),
            }
        }
        let level = &*self.switch_level(self.level(), None);
        self.wake_triggered();
        // The retreat from an open edge applies only if play resumes in the level that was saved last.
        let is_same_level = found.last().is_some_and(Option::is_some);
        for slot in 0..level.players {
            let (saved, index) = (progress.players.get(slot), slot as u32);
            let retreat = saved.and_then(|it| it.retreat.as_ref()).and_then(|(path, position)| {
                let level =
                    levels.iter().find(|level| level.path == *path && is_same_level)?.number;
                Some(Location { level, position: position.within(WORLD_REACH) })
            });
            let here =
                Location { level: level.number, position: self.visit.respawns[slot].point() };
            let player = &mut self.game_state.players[slot];
            (player.retreat, player.firm_ground) = (retreat, retreat.unwrap_or(here));
            if let Some(saved) = saved {
                player.score = saved.score;
                self.start_in_form(index, &saved.change.form);
                self.restore_blocks_and_tags(level, index, &saved.change);
            }
            self.revive(level, index);
        }
    }

    fn restore_level(&mut self, saved: &LevelProgress, level: &Blueprint) {
        let (mut found, shift) = (match_entities(saved, level), shift(saved, level));
        self.restore_tiles(&saved.tiles, shift);
        self.respawn_spawned(saved, &mut found, shift);
        let shifted = |place: Vector| (place.within(WORLD_REACH) + shift).within(WORLD_REACH);
        // What was measured from an entity's home moves with that home.
        let moved = |at: usize, place: Vector| {
            let homes = level.placed.get((*found.get(at)?)? as usize).zip(saved.entities[at].home);
            let shift = homes.map(|(now, was)| now.bounds().position() - was.within(WORLD_REACH));
            Some((place.within(WORLD_REACH) + shift?).within(WORLD_REACH))
        };
        let changes = saved.entities.iter().zip(&found).enumerate();
        let changes =
            changes.filter_map(|(at, (entity, index))| Some((at, (*index)?, &entity.change)));
        let mut slots: Vec<_> = changes
            .clone()
            .filter_map(|(_, index, it)| self.start_in_form(index, &it.form))
            .collect();
        for (_, index, change) in changes.clone() {
            match change.alive {
                Some(true) => self.revive(level, index),
                Some(false) => _ = self.physics().remove(index),
                None => {}
            }
            self.restore_blocks_and_tags(level, index, change);
            change.velocity.into_iter().for_each(|it| self.view_mut(index).launch(it));
        }
        // Bodies go back once the gates are open, and platforms before whatever may lie on them.
        let is_unedited = saved.layout == Some(level.layout());
        for (at, index, _) in changes.clone().filter(|_| is_unedited) {
            let motion = saved.entities[at].motion.as_ref();
            slots.extend(motion.and_then(|motion| self.restore_motion(level, index, motion)));
        }
        // Play itself can put a wall on a body, by setting a tile or by changing an entity.
        let may_be_buried = is_unedited && self.blueprint.is_extended();
        for (at, index, change) in changes {
            let place = change.at.map(|place| moved(at, place).unwrap_or(shifted(place)));
            slots.extend(place.and_then(|place| self.lay(index, place, may_be_buried)));
        }
        slots.into_iter().for_each(|slot| self.physics().depenetrate(slot));

        let saved_entities = &saved.entities;
        for (respawn, saved) in self.visit.respawns.iter_mut().zip(&saved.respawns) {
            let RespawnProgress { spawn, entrance, checkpoint, set_by } = saved;
            let spawn = spawn.as_ref().and_then(|name| level.spawn(name));
            let checkpoint = checkpoint.and_then(|place| match *set_by {
                Some(at) if saved_entities.get(at)?.home.is_some() => moved(at, place),
                _ => Some(shifted(place)),
            });
            *respawn = Respawn {
                entrance: spawn.or(entrance.map(shifted)).unwrap_or(respawn.entrance),
                checkpoint,
                set_by: checkpoint.and(*set_by).and_then(|at| found[at]),
            };
        }
        self.finish_pending(level);
        self.state.random.0 = saved.random.cast_unsigned();
    }

    /// Makes an entity as it would be had it started in this form. Gives its slot if that changed it.
    fn start_in_form(&mut self, index: u32, form: &Form) -> Option<usize> {
        let slot = self.restore_form(index, form)?;
        let (size, level) = (self.space().full_size(index), &self.blueprint);
        self.state.change(slot, |body| {
            let (old, archetype) = (*body, level.archetype(body.archetype));
            *body = Body::new(index, old.bounds().resized(size), old.archetype, archetype);
            body.flags.set(Flags::ALIVE, old.flags.contains(Flags::ALIVE));
        });
        self.forget_tag_edits(index);
        Some(slot)
    }

    /// Fills in `found` for the entities that were spawned. Those that the chips have spawned again
    /// on starting stand in for saved ones, or else are removed.
    fn respawn_spawned(&mut self, saved: &LevelProgress, found: &mut [Option<u32>], shift: Vector) {
        let spawned = self.entities().filter(|it| it.home().is_none()).map(|it| {
            let prefab = Name::from(it.identity().prefab().unwrap_or_default());
            (prefab, spec_of(self.space(), it.entity.index).cloned(), it.entity.index)
        });
        let mut spare: Vec<_> = spawned.collect();
        for (entity, found) in saved.entities.iter().zip(found).filter(|it| it.0.home.is_none()) {
            let place = entity.change.at.unwrap_or_default().within(WORLD_REACH) + shift;
            let stand_in =
                spare.iter().position(|it| (&it.0, &it.1) == (&entity.kind, &entity.spec));
            *found = match (stand_in, &entity.spec) {
                (Some(at), _) => Some(spare.remove(at).2),
                (None, None) => self.insert(&entity.kind, place).ok().map(|it| it.index),
                (None, Some(spec)) => self.insert_spec(spec.clone(), place).ok().map(|it| it.index),
            };
        }
        spare.into_iter().for_each(|(.., index)| _ = self.physics().remove(index));
    }

    fn restore_blocks_and_tags(&mut self, level: &Blueprint, index: u32, change: &Change) {
        for (tag, &is_present) in &change.tags {
            self.view_mut(index).restore_tag(tag, is_present, change.tagged_by.get(tag).cloned());
        }
        self.run(level, index, &mut Hook::RestoreState(&change.states));
        self.run(level, index, &mut Hook::Restore(&change.blocks));
        if let Some(target) = &change.triggers {
            self.view_mut(index).trigger(target, change.trigger_ticks);
        }
    }

    /// Gives the body's slot, unless its fields have been edited.
    fn restore_motion(&mut self, level: &Blueprint, index: u32, motion: &Motion) -> Option<usize> {
        let is_unedited = self.space().archetype(index).fields_digest() == motion.fields;
        let slot = self.space().slot(index).filter(|_| is_unedited)?;
        let way = |sign: i8| Heading::of(i32::from(sign).into());
        self.state.change(slot, |body| {
            body.set_bounds(Aabb::at(motion.at.within(WORLD_REACH), body.bounds().size()));
            body.velocity = motion.velocity.within(LARGEST_NUMBER);
            body.flags.set(Flags::THROWN, motion.thrown);
            body.momentum = motion.momentum.within(LARGEST_NUMBER).per_tick().steps() as i32;
            if let Some(sign) = motion.heading {
                body.head(way(sign));
            }
            body.face(way(motion.facing.unwrap_or_default()));
            body.remainder = motion.remainder;
        });
        self.view_mut(index).suspend_steering(motion.suspended);
        self.run(level, index, &mut Hook::Restore(&motion.blocks));
        Some(slot)
    }

    /// Moves a body to `place` and gives its slot, unless an edit has put a wall there.
    fn lay(&mut self, index: u32, place: Vector, may_be_buried: bool) -> Option<usize> {
        let slot = self.state.promote(&self.blueprint, index)?;
        let (space, body) = (self.space(), &self.state.bodies[slot]);
        let mut bounds = Aabb::at(place, body.bounds().size());
        if body.flags.is_dynamic() && body.flags.contains(Flags::ALIVE) && !may_be_buried {
            bounds = space.fit(&bounds, space.filter(body))?;
        }
        self.state.change(slot, |body| {
            body.set_bounds(bounds);
            body.flags |= Flags::RELOCATED;
        });
        Some(slot)
    }
}
