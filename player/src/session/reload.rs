//! Playing on in a game whose files have changed.

use gamma_engine::{Aabb, Input, Vector, World};
use gamma_levels::AppError;

use super::Session;
use crate::GameRevision;
use crate::timeline::{Timeline, is_on_title};

/// A game's first tick starts its opening effects, such as a fade that would hide the change.
const OPENING_TICKS: usize = 2;
/// How many solids in a pile a character is lifted over.
const MOST_LIFTS: usize = 64;

impl Session {
    /// Takes the outcome of loading the game again. An error is shown, and changes nothing else.
    pub fn reload(&mut self, revision: Result<GameRevision, AppError>) {
        let revision = match revision {
            Ok(revision) => revision,
            Err(error) => return self.show_error(&error),
        };
        self.error_text = None;
        if self.is_shared() && revision.rules != self.revision.rules {
            return self
                .notify("The files have changed, but a network game keeps those it began with");
        }
        if std::mem::replace(&mut self.revision, revision).rules != self.revision.rules {
            self.change_rules();
        }
        self.presenter.set_looks(&self.revision.loaded.looks);
        self.host.audio.set_settings(&self.revision.loaded.settings);
        self.apply_preferences();
    }

    fn change_rules(&mut self) {
        let fresh = Timeline::new(&self.revision.loaded.game);
        let old = std::mem::replace(&mut self.timeline, fresh);
        let was_in_play = old.world().tick() > 0 && !is_on_title(old.world());
        self.saves.is_saving &= !old.world().is_finished();
        if self.needs_whole_tape() {
            // A tape stays true only if the world is where the tape leads.
            old.tape().iter().for_each(|inputs| self.timeline.step(inputs));
        } else if was_in_play && !old.world().is_finished() {
            let save = self.pending_save(&old).build();
            self.resume(&save);
            (0..OPENING_TICKS).for_each(|_| self.timeline.step(&[Input::NONE]));
            let old_level = save.progress.find_levels(self.world().game()).pop().flatten();
            if old_level == Some(self.world().level()) {
                self.timeline.amend(|world| carry_characters(old.world(), world));
            }
        }
    }
}

/// Puts the living characters where they were, or on top of whatever has been built there.
fn carry_characters(old: &World, new: &mut World) {
    let handles: Vec<_> = new.characters().map(|character| character.handle()).collect();
    for (before, handle) in old.characters().zip(handles).filter(|it| it.0.is_alive()) {
        let Some(mut character) = new.get_mut(handle) else { continue };
        let size = character.bounds().size();
        let places = std::iter::successors(Some(before.bounds().position()), |&place| {
            character.solids_in(Aabb::at(place, size)).map(|wall| Vector::new(place.x, wall.top))
        });
        if let Some(bounds) = places.take(MOST_LIFTS).find_map(|place| character.fit_at(place)) {
            character.set_size(bounds.size());
            character.set_position(bounds.position());
            character.set_velocity(before.velocity());
            character.face(before.facing());
        }
    }
}
