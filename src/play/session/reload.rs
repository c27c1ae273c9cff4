//! Playing on in a game whose files have changed.

use gamma_engine::{Aabb, Input, Vector, World};

use super::Session;
use crate::AppError;
use crate::play::timeline::{Timeline, each_character, is_on_title};
use crate::play::watcher::Edition;

/// A game's first tick starts its opening effects, such as a fade that would hide the change.
const OPENING_TICKS: usize = 2;
/// How many solids in a pile a character is lifted over.
const MOST_LIFTS: usize = 64;

impl Session {
    /// Takes the outcome of loading the game again. A failure is shown, and changes nothing else.
    pub(in crate::play) fn reload(&mut self, edition: Result<Edition, AppError>) {
        let edition = match edition {
            Ok(edition) => edition,
            Err(failure) => return self.show_failure(&failure),
        };
        self.mistakes = None;
        if std::mem::replace(&mut self.edition, edition).rules != self.edition.rules {
            self.change_rules();
        }
        self.presenter.set_looks(&self.edition.loaded.looks);
        self.speakers.set_settings(&self.edition.loaded.settings);
        self.apply_preferences();
    }

    fn change_rules(&mut self) {
        let fresh = Timeline::new(&self.edition.loaded.game);
        let old = std::mem::replace(&mut self.timeline, fresh);
        self.storage.is_saving &= !old.world().is_finished();
        if self.needs_whole_tape() {
            // A tape stays true only if the world is where the tape leads.
            old.tape().iter().for_each(|inputs| self.timeline.step(inputs));
        } else if old.world().tick() > 0 && !is_on_title(old.world()) && !old.world().is_finished()
        {
            let save = self.save_of(&old);
            self.resume(&save.progress, save.restart.as_ref());
            (0..OPENING_TICKS).for_each(|_| self.timeline.step(&[Input::NONE]));
            if save.progress.find_levels(self.world().game()).last()
                == Some(&Some(self.world().level()))
            {
                self.timeline.amend(|world| carry_characters(old.world(), world));
            }
        }
    }
}

/// Puts the living characters where they were, or on top of whatever has been built there.
fn carry_characters(old: &World, new: &mut World) {
    each_character(new, |player, character| {
        let Some(before) = old.characters().nth(player).filter(|it| it.is_alive()) else { return };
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
    });
}
