//! Which keys do what: the defaults, under the game's `[keys]`, under the player's own choices.

use std::collections::BTreeMap;

use gamma_engine::{Game, Input};

use crate::{Binding, Key, actions};

/// In the order of [`Input::NAMES`].
type Layout = [&'static str; Input::NAMES.len()];

const ALONE: Layout = ["Left A", "Right D", "Up W", "Down S", "Space Z", "X Shift", "C", "Escape"];
const SHARED: [Layout; 2] = [
    ["A", "D", "W", "S", "Space Z", "X LeftShift", "C", "Escape"],
    ["Left", "Right", "Up", "Down", "Enter", "RightShift", "RightCtrl", ""],
];
const PAD: Layout = [
    "PadLeft StickLeft",
    "PadRight StickRight",
    "PadUp StickUp",
    "PadDown StickDown",
    "PadSouth",
    "PadWest PadR1",
    "PadEast",
    "PadStart",
];

/// A player, counting from zero, and one action.
pub type Slot = (usize, Input);

/// A player's own choices: names of keys, by the action as a tape writes it.
pub type Choices = BTreeMap<String, Vec<String>>;

/// The keys of every action of every player.
#[derive(Clone, Debug, PartialEq)]
pub struct Keymap {
    keys: BTreeMap<Slot, Vec<Key>>,
    names: BTreeMap<Slot, String>,
    players: usize,
}

impl Keymap {
    /// The game's own keymap.
    pub fn new(game: &Game, bindings: &[Binding]) -> Self {
        Self::for_players(game.players(), game, bindings)
    }

    /// The game's own keymap for its first so many players, when the rest are at other machines.
    pub fn for_players(players: usize, game: &Game, bindings: &[Binding]) -> Self {
        // A game with no character still has a pause key.
        let players = players.max(1);
        let mut map = Self { keys: BTreeMap::new(), names: BTreeMap::new(), players };
        for player in 0..players {
            let keyboard = if players == 1 { Some(&ALONE) } else { SHARED.get(player) };
            for (bit, (name, action)) in game.actions().enumerate() {
                let written = keyboard.into_iter().chain([&PAD]).filter_map(|it| it.get(bit));
                let keys = written.flat_map(|keys| keys.split(' ')).flat_map(Key::named);
                map.keys.insert((player, action), keys.collect());
                map.names.insert((player, action), actions::written(player, name));
            }
        }
        let given: Vec<_> = bindings
            .iter()
            .filter(|it| it.player < players)
            .map(|it| ((it.player, it.action), it.keys.clone()))
            .collect();
        map.assign(&given);
        map
    }

    /// Applies a player's choices. Those for actions or keys that are gone are passed over.
    pub fn with(mut self, choices: &Choices) -> Self {
        for (slot, name) in &self.names {
            if let Some(keys) = choices.get(name) {
                self.keys.insert(*slot, keys.iter().flat_map(|key| Key::named(key)).collect());
            }
        }
        self
    }

    /// The choices that would make this keymap out of `original`.
    pub fn choices(&self, original: &Self) -> Choices {
        let changed = self.slots().filter(|(slot, _)| self.keys(*slot) != original.keys(*slot));
        let names_of = |slot| self.keys(slot).iter().map(Key::to_string).collect();
        changed.map(|(slot, name)| (name.to_owned(), names_of(slot))).collect()
    }

    /// Makes `key` the action's one key on its device. An action that is left with none there gets
    /// the old ones in exchange.
    pub fn rebind(&mut self, slot: Slot, key: Key) {
        let is_alike = |other: &Key| other.is_on_pad() == key.is_on_pad();
        let old: Vec<_> = self.keys(slot).iter().copied().filter(is_alike).collect();
        for (&other, keys) in &mut self.keys {
            let loses_all = keys.iter().copied().filter(is_alike).eq([key]);
            if loses_all && clash(slot, other, key) {
                keys.extend(&old);
            }
        }
        self.assign(&[(slot, vec![key])]);
    }

    /// Gives keys to actions, in place of those they had on the same device, and takes them from
    /// the actions that are not named. An empty list leaves an action with no keys at all.
    fn assign(&mut self, given: &[(Slot, Vec<Key>)]) {
        for (slot, new) in given {
            for (other, keys) in &mut self.keys {
                if other == slot {
                    let stays = |old: &Key| new.iter().all(|it| it.is_on_pad() != old.is_on_pad());
                    keys.retain(|old| !new.is_empty() && stays(old));
                } else {
                    keys.retain(|&key| !(new.contains(&key) && clash(*slot, *other, key)));
                }
            }
        }
        for (slot, new) in given {
            self.keys.entry(*slot).or_default().extend(new);
        }
    }

    /// How many players it has keys for.
    pub fn players(&self) -> usize {
        self.players
    }

    /// The keys of one action.
    pub fn keys(&self, slot: Slot) -> &[Key] {
        self.keys.get(&slot).map_or(&[], Vec::as_slice)
    }

    /// Every action of every player, with its name as a tape writes it.
    pub fn slots(&self) -> impl Iterator<Item = (Slot, &str)> {
        self.names.iter().map(|(slot, name)| (*slot, name.as_str()))
    }

    /// The key to name for each action: its first on the keyboard or the pad, or else on the other.
    pub fn hints(&self, on_pad: bool) -> BTreeMap<String, String> {
        let hint = |slot| {
            let key = self.keys(slot).iter().min_by_key(|key| key.is_on_pad() != on_pad);
            key.map_or("(no key)", |key| key.name()).to_owned()
        };
        self.slots().map(|(slot, name)| (name.to_owned(), hint(slot))).collect()
    }

    /// What a key of the keyboard or a button of gamepad number `pad` does. Pads go to the players in turn.
    pub fn slots_of(&self, key: Key, pad: usize) -> impl Iterator<Item = Slot> {
        let is_own = move |player| !key.is_on_pad() || pad % self.players == player;
        let bound = self.keys.iter().filter(move |(_, keys)| keys.contains(&key));
        bound.map(|(slot, _)| *slot).filter(move |slot| is_own(slot.0))
    }
}

/// How a menu lists the action of one of the [slots](Keymap::slots): `p2.throw_bomb` is "P2 throw bomb".
pub fn action_label(name: &str) -> String {
    let mut label = name.replace(['.', '_'], " ");
    if let Some(initial) = label.get_mut(..1) {
        initial.make_ascii_uppercase();
    }
    label
}

/// Whether two actions would both answer to `key`. Players share a keyboard, but not a pad.
fn clash(one: Slot, other: Slot, key: Key) -> bool {
    one != other && (one.0 == other.0 || !key.is_on_pad())
}
