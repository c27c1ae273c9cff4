//! Inputs as tapes and `[keys]` write them: `jump`, `p2.jump` for the second player, and
//! `pointer=1250,300` for a stick or the pointer.

use gamma_engine::{Analog, Game, Input, same_name};

use crate::{Diagnostic, Place};

/// The actions of one game.
pub(crate) struct Actions<'a> {
    /// From the lowest bit of an [`Input`](struct@Input) up.
    pub(crate) names: Vec<&'a str>,
    /// The sticks and the pointer that it reads.
    pub(crate) analog: Vec<Analog>,
    pub(crate) players: usize,
}

impl<'a> Actions<'a> {
    pub(crate) fn of(game: &'a Game) -> Self {
        let names = game.actions().map(|(name, _)| name).collect();
        Self { names, analog: game.analog().collect(), players: game.players() }
    }

    /// The player, counting from zero, and what they do.
    pub(crate) fn parse(
        &self,
        word: &str,
        place: impl Fn() -> Place,
    ) -> Result<(usize, Input), Diagnostic> {
        let prefixed =
            word.split_once('.').and_then(|(prefix, name)| Some((player_number(prefix)?, name)));
        let (player, word) = prefixed.unwrap_or((1, word));
        let input = match self.names.iter().position(|known| same_name(known, word)) {
            Some(bit) => Input(1 << bit),
            None => self.parse_analog(word, &place)?,
        };
        if !(1..=self.players.max(1)).contains(&player) {
            let message =
                format!("there is no player {player}: this game has `players = {}`", self.players);
            let help = "a tape of a network game is played with `--players`";
            return Err(Diagnostic::new(place(), message).help(help));
        }
        Ok((player - 1, input))
    }

    fn parse_analog(&self, word: &str, place: impl Fn() -> Place) -> Result<Input, Diagnostic> {
        let (name, numbers) = word.split_once('=').unwrap_or((word, ""));
        let Some(which) = analog_named(name) else {
            let known = self.names.iter().copied().chain(self.analog.iter().map(|it| it.name()));
            let diagnostic = Diagnostic::new(place(), format!("unknown action `{name}`"));
            return Err(diagnostic.choose_from(name, known));
        };
        let (name, limit) = (which.name(), which.limit());
        if !self.analog.contains(&which) {
            let diagnostic = Diagnostic::new(place(), format!("this game does not read `{name}`"));
            return Err(diagnostic.help(format!("add `analog = [\"{name}\"]` to its `game.toml`")));
        }
        let number = |text: &str| text.parse().ok().filter(|it| (-limit..=limit).contains(it));
        let position = numbers.split_once(',').and_then(|(x, y)| Some([number(x)?, number(y)?]));
        position.map(|position| Input::NONE.with_analog(which, position)).ok_or_else(|| {
            let message = format!("`{name}` takes two whole numbers from -{limit} to {limit}");
            let help = format!("they are hundredths, written with no spaces: `{name}=50,-100`");
            Diagnostic::new(place(), message).help(help)
        })
    }
}

/// The stick or the pointer of this name, in any spelling.
pub(crate) fn analog_named(name: &str) -> Option<Analog> {
    Analog::ALL.into_iter().find(|which| same_name(which.name(), name))
}

/// An action of a player, who counts from zero, as it is written.
pub(crate) fn written(player: usize, action: &str) -> String {
    if player == 0 { action.into() } else { format!("p{}.{action}", player + 1) }
}

/// The 2 of `p2`.
pub(crate) fn player_number(prefix: &str) -> Option<usize> {
    prefix.strip_prefix(['p', 'P'])?.parse().ok()
}
