//! Notes on respawn points that kill.
//!
//! The character is put down at each point in a copy of its level as that starts, and the game is
//! played with no input until the character dies, stands unharmed, or leaves. Playing, unlike a look
//! at the map, allows for lifts, springs, health, open edges and a game's own blocks.

use std::collections::HashSet;

use gamma_engine::rules::{Action, Rule};
use gamma_engine::{EventKind, Vector, World, folded};

use crate::{Loaded, Note, Place};

/// Ticks after which a character that lives, and is not falling to a new depth, counts as safe.
const PATIENCE: u32 = 600;
/// The most that is played in one game, in ticks times moving bodies: about a second's work.
const BUDGET: usize = 50_000_000;

impl Loaded {
    /// A note for each spawn and checkpoint at which a character that does nothing dies at once.
    ///
    /// This plays the game a little, so loading does not do it.
    pub fn respawn_notes(&self) -> Vec<Note> {
        let worlds = || {
            let games = (0..).map_while(|level| self.game.clone().starting_at(level).ok());
            games.take(self.game.level_names().len()).map(|game| World::new(&game))
        };
        let mut arrivals = HashSet::new();
        for world in worlds() {
            let doors = world.entities().filter_map(|entity| entity.destination());
            arrivals.extend(doors.filter(|to| to.offset.is_none()).map(|to| (to.level, to.spawn)));
        }
        let (mut notes, mut budget) = (Vec::new(), BUDGET);
        for (level, mut start) in worlds().enumerate() {
            start.skip_title();
            let places = self.settings.places.get(level);
            let file = places.map_or_else(|| Place::file(start.level_name()), |it| it.file.clone());
            let mut points = Vec::new();
            for (name, position) in start.spawns() {
                let written = places.and_then(|it| it.spawns.get(&folded(name))?.clone());
                // An editor's named points, and a `main` that nobody chose, may never be used.
                let place = written.filter(|place| place.bytes().is_some());
                let is_first = name == "main" && level == self.game.first_level();
                if place.is_some() || is_first || arrivals.contains(&(level, position)) {
                    points.push((Some(name), position, place.unwrap_or(file.clone())));
                }
            }
            let width = start.character().bounds().size().x;
            for checkpoint in start.entities().filter(|it| it.has_tag("checkpoint")) {
                let bounds = checkpoint.bounds();
                let position = bounds.position() + Vector::new((bounds.size().x - width) / 2, 0);
                points.push((None, position, file.clone()));
            }

            let cost = start.entities().filter(|entity| entity.is_body()).count();
            let mut world = start.clone();
            for (spawn, position, place) in points {
                let what = spawn.map_or("the checkpoint".into(), |it| format!("the spawn `{it}`"));
                let what = format!("{what} at [{}, {}]", position.x, position.y);
                let note = |message: String| Note::new(place, message);
                if budget == 0 {
                    notes.push(note(format!(
                        "the game is too large to try every respawn point, so those from {what} on are not"
                    )));
                    return notes;
                }
                world.restore(&start);
                if spawn.is_none_or(|name| world.respawn(name).is_err()) {
                    world.character_mut().set_position(position);
                }
                if let Some(how) = idle_death(&mut world, cost, &mut budget) {
                    let level = start.level_name();
                    notes.push(note(format!(
                        "{what} in `{level}` kills: a character that does nothing there {how}"
                    )));
                }
            }
        }
        notes
    }
}

/// Plays with no input, and says how the character dies, if it does. Each tick spends `cost`.
fn idle_death(world: &mut World, cost: usize, budget: &mut usize) -> Option<String> {
    let (character, mut lowest) = (world.character().handle(), world.character().bounds().bottom);
    let (mut ticks, mut is_hurt, mut stood) = (0, false, false);
    while ticks < PATIENCE && *budget > 0 {
        world.step(&[]);
        *budget = budget.saturating_sub(cost);
        for event in world.events().iter().filter(|event| event.entity == character) {
            match (event.kind, event.other.and_then(|cause| world.identity(cause))) {
                (EventKind::Died, Some(_)) => return Some("dies of what it touches".into()),
                (EventKind::Died, None) => return Some(death_without_killer(world)),
                (EventKind::Door | EventKind::Arrived | EventKind::Finished, _) => return None,
                (kind, _) => is_hurt |= kind == EventKind::Hurt,
            }
        }
        let character = world.character();
        // The second tick on the ground shows what standing there does.
        if std::mem::replace(&mut stood, character.is_grounded()) && stood && !is_hurt {
            return None;
        }
        ticks += u32::from(character.bounds().bottom >= lowest);
        lowest = lowest.min(character.bounds().bottom);
    }
    None
}

/// Says how the character has just died, when no entity killed it.
fn death_without_killer(world: &World) -> String {
    let hurts = |rule: &&Rule| rule.all_steps().any(|step| matches!(step.action, Action::Hurt(_)));
    match world.fired_rules().map(|(_, rule)| rule).rfind(hurts) {
        _ if world.character().bounds().top <= world.level_bounds().bottom => {
            "falls to its death".into()
        }
        Some(rule) => format!("is killed by the rule `{}`", rule.name),
        None => "dies".into(),
    }
}
