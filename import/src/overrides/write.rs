//! Writes every guess as a line of `[editors]`.
//!
//! Each layer, tile and object has a list of keys that would match it, from its bare name to one that
//! matches nothing else. Keys are tried in that order, and one is written if it puts right something
//! that the lines so far get wrong, with the role of most that it matches. The last key is unique, so
//! in the end the lines alone give everything the role that was guessed.

use std::collections::HashMap;
use std::fmt::Write;

use gamma_engine::{Name, Spec, folded};
use indexmap::IndexMap;
use itertools::Itertools;

use super::{Address, SUBJECTS, Subject};
use crate::map::{LayerKind, Map};
use crate::roles::{Guess, Item, ROLES, Role};

/// The roles that have been guessed in the maps of one game.
#[derive(Default)]
pub struct Guesses {
    decisions: Vec<Decision>,
    /// The fields of the character that were fitted to the first map.
    pub(crate) character: Spec,
}

/// The role of one layer, tile or object.
struct Decision {
    subject: Subject,
    /// Every key that matches it, folded, with the one that wins first.
    matches: Vec<(Subject, Name)>,
    /// The keys that may be written for it, from the loosest.
    keys: [String; 5],
    guess: Guess,
    count: usize,
    default: Fallback,
}

/// What gives something its role if no line matches it.
#[derive(Clone, Copy, PartialEq)]
enum Fallback {
    /// Nothing, so it must have a line.
    None,
    /// The line for this decision, which is its layer's.
    Layer(usize),
    /// It is a layer whose items all have lines, so it needs no role.
    Unneeded,
}

type Lines<'a> = IndexMap<(Subject, Name), (&'a str, &'a Guess)>;

impl Guesses {
    /// Records the roles of a map, given its items layer by layer.
    pub(crate) fn add(&mut self, map: &Map, items: &[Item]) {
        for items in items.chunk_by(|a, b| a.number == b.number) {
            let Item { number, layer, .. } = items[0];
            let (address, own_line) = (Address { map, number }, self.decisions.len());
            let follows = |item: &&Item| {
                let label = address.label(Some(item));
                let is_named = label != address.unique(Some(item.index)) && item.guess.is_blank();
                // Solid tiles may be many, but a solid object is best known by its own name.
                let is_object = layer.kind == LayerKind::Objects;
                let (own, is_kept) = (&item.own, is_object && item.own.why == item.guess.why);
                let has_role = !own.is_blank() && (!own.is_weak() || is_kept);
                !(has_role || is_named || layer.kind == LayerKind::Values)
            };
            // Tiles that rules placed have no role from their layer.
            let has_line = layer.kind != LayerKind::AutoTiles;
            let followers = items.iter().filter(follows).filter(|_| has_line);
            let guess = commonest(followers.map(|item| (&item.guess, item.count)));
            let default = if guess.is_some() { Fallback::None } else { Fallback::Unneeded };
            let guess = guess.cloned().unwrap_or_default();
            self.decisions.push(Decision::new(address, None, guess, default));
            for item in items.iter().filter(|item| has_line || !item.own.is_blank()) {
                let follows = has_line && follows(&item);
                let default = if follows { Fallback::Layer(own_line) } else { Fallback::None };
                let decision = Decision::new(address, Some(item), item.guess.clone(), default);
                self.decisions.push(decision);
            }
        }
    }

    /// The tables `[character]` and `[editors]`, with which the maps play just as they do without.
    pub fn to_toml(&self) -> String {
        let mut text = String::from("[character]\n");
        text += "# type = [\"character\", \"air_jump\", \"wall_jump\", \"dash\"]\n";
        // These are the fields that people most often want to change.
        for field in ["width", "height", "speed", "jump_height", "gravity"] {
            if let Some(value) = self.character.get(field).and_then(|it| it.as_number()) {
                _ = writeln!(text, "{field} = {value}");
            }
        }
        let roles = ROLES.iter().map(|(_, name, _)| name).chunks(8);
        let roles = roles.into_iter().map(|mut names| names.join(", ")).join(",\n#   ");
        _ = write!(
            text,
            "\n# Each value is a type, a block, or one of these roles:\n#   {roles}\n\
             # A line for a tile or an object wins over the line for its layer.\n\
             [editors]\nwalls = true\nnext_map = true\n"
        );
        let lines = self.lines();
        for subject in SUBJECTS {
            _ = writeln!(text, "\n[editors.{}]", subject.table());
            let of_subject = lines.iter().filter(|((of, _), _)| *of == subject);
            for (_, (key, Guess { role, why, .. })) in of_subject {
                let line = format!("{} = \"{}\"", quoted(key), role.name());
                let why = if why.is_empty() { "nothing says what it is" } else { why };
                _ = writeln!(text, "{line:39} # {}", why.replace(char::is_control, " "));
            }
        }
        text
    }

    fn lines(&self) -> Lines<'_> {
        let mut lines = Lines::new();
        // Layers go first, since the lines that their items need depend on them.
        for (of_layers, step) in [true, false].into_iter().cartesian_product(0..5) {
            let mut groups = IndexMap::<_, Vec<&Decision>>::new();
            let wanted = |it: &&Decision| (it.subject == Subject::Layer) == of_layers;
            for decision in self.decisions.iter().filter(wanted) {
                let key = folded(&decision.keys[step]);
                if !key.is_empty() && decision.default != Fallback::Unneeded {
                    groups.entry((decision.subject, key)).or_default().push(decision);
                }
            }
            let mut added = Lines::new();
            for (key, group) in groups {
                let Some(guess) = commonest(group.iter().map(|it| (&it.guess, it.count))) else {
                    continue;
                };
                let is_mended = |it: &&&Decision| {
                    it.guess.role == guess.role && self.role_by(it, &lines) != Some(&guess.role)
                };
                if let Some(mended) =
                    group.iter().find(is_mended).filter(|_| !lines.contains_key(&key))
                {
                    added.insert(key, (&mended.keys[step], &mended.guess));
                }
            }
            lines.extend(added);
        }
        lines
    }

    /// The role that some lines give.
    fn role_by<'a>(&self, decision: &Decision, lines: &Lines<'a>) -> Option<&'a Role> {
        match (decision.matches.iter().find_map(|key| lines.get(key)), decision.default) {
            (Some((_, guess)), _) => Some(&guess.role),
            (None, Fallback::Layer(layer)) => self.role_by(&self.decisions[layer], lines),
            _ => None,
        }
    }
}

impl Decision {
    fn new(address: Address, item: Option<&Item>, guess: Guess, default: Fallback) -> Self {
        let index = item.map(|item| item.index);
        let (label, unique) = (address.label(item), address.unique(index));
        let [exact, in_both, _, in_layer, _] = address.scopes(index);
        // A layer may have no name, and then only its number matches it.
        let scoped = |scope| {
            if folded(&label).is_empty() { String::new() } else { format!("{scope}{label}") }
        };
        let keys = [
            scoped(""),
            scoped(&in_layer),
            scoped(&in_both),
            in_both.clone() + &unique,
            exact + &unique,
        ];
        let (subject, matches) = (address.subject(index), address.keys(index, true));
        Self { subject, matches, keys, guess, count: item.map_or(1, |item| item.count), default }
    }
}

/// The first guess of the role that has the greatest count.
fn commonest<'a>(guesses: impl Iterator<Item = (&'a Guess, usize)>) -> Option<&'a Guess> {
    let mut totals = HashMap::new();
    for (at, (guess, count)) in guesses.enumerate() {
        totals.entry(&guess.role).or_insert((0, std::cmp::Reverse(at), guess)).0 += count;
    }
    totals.into_values().max_by_key(|&(total, first, _)| (total, first)).map(|(.., guess)| guess)
}

/// A key as TOML wants it.
fn quoted(key: &str) -> String {
    let is_bare = key.chars().all(|it| it.is_ascii_alphanumeric() || "_-".contains(it));
    // JSON's escapes are all TOML's too, and TOML wants one more.
    if is_bare {
        key.into()
    } else {
        serde_json::Value::from(key).to_string().replace('\x7f', "\\u007f")
    }
}
