//! Input tapes: what each player holds, tick by tick.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use gamma_engine::{Game, Input};
use gamma_files::{VERSION, too_new};

use crate::actions::{self, Actions};
use crate::{Diagnostic, Diagnostics, Files, Node, Place, TextFile};

/// How a written tape begins. Being a comment, it does not trouble other programs that read tapes.
const HEADER: &str = "# gamma tape version ";

/// The inputs of a run, as stretches of ticks during which nothing changes.
///
/// ```
/// # use gamma_engine::{Game, Input, Level};
/// # use gamma_levels::{Tape, TextFile};
/// let game = Game::new([Level::new("Empty")])?;
/// let tape = Tape::parse(&TextFile::new("run.tape", "30 right\n12 right jump\n20"), &game)?;
/// assert_eq!(tape.ticks(), 62);
/// assert_eq!(tape.iter().nth(30), Some(&[Input::RIGHT | Input::JUMP][..]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tape {
    /// Neighbours differ, and none is empty.
    stretches: Vec<Stretch>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Stretch {
    /// The ticks in it and in all before it.
    end: u64,
    /// By player, up to the last who holds anything, but at least one.
    inputs: Box<[Input]>,
}

impl Tape {
    /// Reads a tape file, whose actions are those of `game`.
    pub fn open(files: &mut Files, path: &Path, game: &Game) -> Result<Self, Diagnostics> {
        Self::parse(&files.text(path)?, game)
    }

    /// Reads a whole text as a tape.
    pub fn parse(file: &Arc<TextFile>, game: &Game) -> Result<Self, Diagnostics> {
        Self::parse_text(file.text(), game, |bytes| Place::new(file, bytes))
    }

    /// Reads a string in a document, such as a scenario's `inputs`.
    pub fn from_node(node: Node, game: &Game) -> Result<Self, Diagnostics> {
        let text =
            node.text().ok_or_else(|| node.is_not("the text of a tape, such as \"30 right\""))?;
        Self::parse_text(text, game, |bytes| node.place_in_text(bytes))
    }

    fn parse_text(
        text: &str,
        game: &Game,
        place: impl Fn(Range<usize>) -> Place,
    ) -> Result<Self, Diagnostics> {
        let actions = Actions::of(game);
        let place_of = |word: &str| {
            let start = word.as_ptr().addr() - text.as_ptr().addr();
            place(start..start + word.len())
        };
        let (mut tape, mut diagnostics) = (Self::default(), Diagnostics::default());
        for line in text.split(['\n', '\r']).map(str::trim) {
            let version = line.strip_prefix(HEADER).or(line.strip_prefix("version "));
            match version.and_then(|version| version.trim().parse::<u64>().ok()) {
                Some(version) if version > VERSION.into() => {
                    return Err(too_new(place_of(line), version).into());
                }
                None if !diagnostics.is_full() => {
                    tape.read_line(line, &actions, place_of, &mut diagnostics)
                }
                _ => {}
            }
        }
        diagnostics.into_result(tape)
    }

    fn read_line(
        &mut self,
        line: &str,
        actions: &Actions,
        place_of: impl Fn(&str) -> Place,
        diagnostics: &mut Diagnostics,
    ) {
        let line = line.split('#').next().unwrap_or_default();
        let mut words = line.split(char::is_whitespace).filter(|word| !word.is_empty());
        let Some(count) = words.next() else { return };
        let fits = |ticks: &u64| ticks.checked_add(self.ticks()).is_some();
        let Some(ticks) = count.parse().ok().filter(fits) else {
            let message = match count.bytes().all(|byte| byte.is_ascii_digit()) {
                true => format!("{count} ticks make the tape too long to count"),
                false => format!("expected a whole number of ticks, found `{count}`"),
            };
            let help = "a line reads like `30 right jump`";
            return diagnostics.push(Diagnostic::new(place_of(count), message).help(help));
        };
        let mut inputs = Vec::new();
        for word in words.flat_map(split_actions).filter(|word| !word.is_empty()) {
            match actions.parse(word, || place_of(word)) {
                Ok((player, action)) => {
                    inputs.resize(inputs.len().max(player + 1), Input::NONE);
                    inputs[player] |= action;
                }
                Err(_) if diagnostics.is_full() => return,
                Err(diagnostic) => diagnostics.push(diagnostic),
            }
        }
        self.hold(ticks, &inputs);
    }

    /// Adds one tick, with an input for each player.
    pub fn push(&mut self, inputs: &[Input]) {
        self.hold(1, inputs);
    }

    /// Adds ticks during which the same actions are held.
    pub fn hold(&mut self, ticks: u64, inputs: &[Input]) {
        let busy = inputs.iter().rposition(|&input| input != Input::NONE);
        let inputs = busy.map_or(&[Input::NONE][..], |last| &inputs[..=last]);
        let end = self.ticks().saturating_add(ticks);
        match self.stretches.last_mut() {
            Some(last) if *last.inputs == *inputs => last.end = end,
            _ if ticks > 0 => self.stretches.push(Stretch { end, inputs: inputs.into() }),
            _ => {}
        }
    }

    /// Keeps only the first `ticks`, as after a rewind.
    pub fn truncate(&mut self, ticks: u64) {
        let kept =
            if ticks == 0 { 0 } else { self.stretches.partition_point(|it| it.end < ticks) + 1 };
        self.stretches.truncate(kept);
        self.stretches.last_mut().into_iter().for_each(|last| last.end = last.end.min(ticks));
    }

    /// How long it is.
    pub fn ticks(&self) -> u64 {
        self.stretches.last().map_or(0, |last| last.end)
    }

    /// The inputs for the step after `ticks` others; past the end, idle.
    pub fn after(&self, ticks: u64) -> &[Input] {
        let stretch =
            self.stretches.get(self.stretches.partition_point(|stretch| stretch.end <= ticks));
        stretch.map_or(&[Input::NONE], |stretch| &stretch.inputs)
    }

    /// Each tick's inputs, by player. Idle players after the first may be left off the end.
    pub fn iter(&self) -> impl Iterator<Item = &[Input]> {
        self.stretches().flat_map(|(ticks, inputs)| (0..ticks).map(move |_| inputs))
    }

    /// Each stretch's length in ticks, and its inputs.
    pub fn stretches(&self) -> impl Iterator<Item = (u64, &[Input])> {
        let starts = [0].into_iter().chain(self.stretches.iter().map(|stretch| stretch.end));
        self.stretches.iter().zip(starts).map(|(it, start)| (it.end - start, &*it.inputs))
    }

    /// The text of a tape file, with the names of `game`'s actions.
    pub fn to_text(&self, game: &Game) -> String {
        let mut text = format!("{HEADER}{VERSION}\n");
        for (ticks, inputs) in self.stretches() {
            text += &ticks.to_string();
            for (player, input) in inputs.iter().enumerate() {
                for (name, _) in game.actions().filter(|&(_, action)| input.has(action)) {
                    text += &format!(" {}", actions::written(player, name));
                }
                for (which, [x, y]) in game.analog().filter_map(|it| Some((it, input.analog(it)?)))
                {
                    text += &format!(" {}={x},{y}", actions::written(player, which.name()));
                }
            }
            text.push('\n');
        }
        text
    }
}

/// People also join actions with commas and plus signs. The comma after an `=` parts x from y.
fn split_actions(word: &str) -> impl Iterator<Item = &str> {
    let mut is_in_position = false;
    word.split(move |letter| match letter {
        '=' => {
            is_in_position = true;
            false
        }
        ',' => !std::mem::take(&mut is_in_position),
        _ => letter == '+' && !is_in_position,
    })
}

/// One player's inputs, tick by tick.
impl FromIterator<Input> for Tape {
    fn from_iter<I: IntoIterator<Item = Input>>(inputs: I) -> Self {
        let mut tape = Self::default();
        inputs.into_iter().for_each(|input| tape.push(&[input]));
        tape
    }
}
