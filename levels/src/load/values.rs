//! `[values]`: the game's own values, as they start.

use std::collections::HashMap;

use gamma_engine::chips::Data;
use gamma_engine::{Fixed, Game, Name, folded};

use crate::{Diagnostic, Diagnostics, Entry, Kind, Node, limits};

/// Gives a game the values that any of its files declare. They all belong to the whole game.
pub(super) fn declare<'a>(
    mut game: Game,
    files: impl Iterator<Item = Node<'a>>,
    diagnostics: &mut Diagnostics,
) -> Game {
    let mut declared = HashMap::<Name, Entry>::new();
    for table in files.filter_map(|file| file.get_as_meant("values")) {
        for entry in table.table(diagnostics) {
            let (name, node) = (entry.key(), entry.value());
            let mistake = |message: String| Diagnostic::new(entry.place(), message);
            if entry.is("score") {
                let message = "`score` is the character's own, and is not declared here".into();
                diagnostics.push(mistake(message).help("set it in `[character]`"));
            } else if let Some(first) = declared.get(&folded(name)) {
                // Levels that can also be opened alone may each declare what they use.
                if first.value().kind() != node.kind() {
                    let message = format!("the value `{name}` has two starting values");
                    diagnostics
                        .push(mistake(message).help(format!("the other is at {}", first.place())));
                }
            } else if declared.len() == limits::VALUES {
                let message =
                    format!("this game has more values than the limit of {}", limits::VALUES);
                diagnostics.push(mistake(message));
                return game;
            } else {
                declared.insert(folded(name), entry);
                game = game.with_value(name, read(node, diagnostics).unwrap_or_default());
            }
        }
    }
    game
}

fn read(node: Node, diagnostics: &mut Diagnostics) -> Option<Data> {
    match node.kind() {
        Kind::Bool(truth) => Some(truth.into()),
        Kind::Text(text) => Some(text.into()),
        Kind::Number(_) => node.read::<Fixed>(diagnostics).map(Data::from),
        Kind::List | Kind::Table => {
            diagnostics.ok(Err(node.is_not("true or false, a number, or text")))
        }
    }
}
