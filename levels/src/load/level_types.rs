//! The types of one level at a time.

use super::builder::Shared;
use super::types::Types;
use super::vocabulary::Vocabulary;
use crate::Diagnostics;

/// Levels with no types of their own share one reading of the game's. Any other needs its own, since
/// the game's types may build on its own. Only the latest of those is kept.
pub(super) struct LevelTypes<'a, 'b> {
    shared: &'b Shared<'a>,
    vocabulary: &'a Vocabulary<'a>,
    of_game: Option<Types<'a>>,
    /// With the number of its level.
    latest: Option<(usize, Types<'a>)>,
}

impl<'a, 'b> LevelTypes<'a, 'b> {
    pub(super) fn new(shared: &'b Shared<'a>, vocabulary: &'a Vocabulary<'a>) -> Self {
        Self { shared, vocabulary, of_game: None, latest: None }
    }

    /// Those of a level, by its number. Their mistakes are reported if they have to be read.
    pub(super) fn of(&mut self, level: usize, diagnostics: &mut Diagnostics) -> &Types<'a> {
        let (shared, vocabulary) = (self.shared, self.vocabulary);
        let files = [shared.game, shared.sources.levels[level].root()];
        let [of_game, own] = files.map(|file| file?.get_as_meant("types"));
        let mut read = || {
            let mut types = Types::read(of_game.into_iter().chain(own), vocabulary, diagnostics);
            if shared.tags_types {
                types.tag_with_names();
            }
            types
        };
        if own.is_none() {
            return self.of_game.get_or_insert_with(read);
        }
        self.latest.take_if(|latest| latest.0 != level);
        &self.latest.get_or_insert_with(|| (level, read())).1
    }
}
