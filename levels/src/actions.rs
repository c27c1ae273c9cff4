//! Actions as tapes and `[keys]` write them: `jump`, or `p2.jump` for the second player.

use gamma_engine::{Input, same_name};

use crate::{Diagnostic, Place};

/// The actions of one game.
pub(crate) struct Actions<'a> {
    /// From the lowest bit of an [`Input`] up.
    pub(crate) names: Vec<&'a str>,
    pub(crate) players: usize,
}

impl Actions<'_> {
    /// The player, counting from zero, and the action.
    pub(crate) fn parse(
        &self,
        word: &str,
        place: impl FnOnce() -> Place,
    ) -> Result<(usize, Input), Diagnostic> {
        let prefixed =
            word.split_once('.').and_then(|(prefix, name)| Some((player_number(prefix)?, name)));
        let (player, name) = prefixed.unwrap_or((1, word));
        let Some(bit) = self.names.iter().position(|known| same_name(known, name)) else {
            let diagnostic = Diagnostic::new(place(), format!("unknown action `{name}`"));
            return Err(diagnostic.choose_from(name, self.names.iter().copied()));
        };
        if !(1..=self.players.max(1)).contains(&player) {
            let message =
                format!("there is no player {player}: this game has `players = {}`", self.players);
            return Err(Diagnostic::new(place(), message));
        }
        Ok((player - 1, Input(1 << bit)))
    }
}

/// An action of a player, who counts from zero, as it is written.
pub(crate) fn written(player: usize, action: &str) -> String {
    if player == 0 { action.into() } else { format!("p{}.{action}", player + 1) }
}

/// The 2 of `p2`.
pub(crate) fn player_number(prefix: &str) -> Option<usize> {
    prefix.strip_prefix(['p', 'P'])?.parse().ok()
}
