//! What the program around a game needs: its name, keys, sounds and screens.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;
use std::sync::Arc;

use gamma_engine::{Aabb, Analog, Input, Name, same_name};
use gamma_look::Language;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::MenuOptions;
use crate::actions::{Actions, analog_named, player_number};
use crate::{Diagnostics, Entry, Files, Flow, Key, Kind, Node, Place, resolve};

/// What a game's files say that neither the simulation nor the picture needs.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// The game's `name`; else that of its one level, or of its folder.
    pub name: String,
    /// The game's `id`, which names its saves. It is never blank.
    pub id: Option<String>,
    /// The actions whose keys the game chooses.
    pub keys: Vec<Binding>,
    /// By the name of the event, as it was written.
    pub sounds: BTreeMap<String, Sound>,
    /// The events that the game's own blocks declare, beside the stock ones.
    pub own_events: Vec<&'static str>,
    /// For each level: its own music, or else the game's.
    pub music: Vec<Option<Sound>>,
    /// The screens around the levels.
    pub flow: Option<Flow>,
    /// For each level, where it is written, so that a later note can point there.
    pub places: Vec<LevelPlaces>,
    /// What the player's menus offer.
    pub menu: MenuOptions,
    /// The game's own language, and then the others; none if it has no translations.
    pub translations: Vec<Translation>,
    /// The texts of the entities and the rules and, in a game with translations, all others that its files show.
    pub texts: Vec<(String, Place)>,
}

impl Settings {
    /// The effects and then the music, each as often as it is named.
    pub fn every_sound(&self) -> impl Iterator<Item = &Sound> {
        self.sounds.values().chain(self.music.iter().flatten())
    }
}

/// Where a level and its spawns are written.
#[derive(Clone, Debug, Default)]
pub struct LevelPlaces {
    pub(crate) file: Place,
    /// By folded name. A spawn whose position could not be read has no place.
    pub(crate) spawns: HashMap<Name, Option<Place>>,
    /// It is a Tiled or LDtk map.
    pub is_map: bool,
    /// The first few things in such a map that have a name which nothing is known of, and where each is.
    pub unknown: Vec<(Name, Aabb)>,
}

/// The keys for one action of one player.
#[derive(Clone, Debug)]
pub struct Binding {
    /// Counting from zero.
    pub player: usize,
    /// One action.
    pub action: Input,
    /// Any of them does it.
    pub keys: Vec<Key>,
}

/// A sound file, read but not decoded.
#[derive(Clone, Debug)]
pub struct Sound {
    /// Where it was read from.
    pub path: PathBuf,
    /// All of it.
    pub bytes: Arc<[u8]>,
    /// Multiplies its amplitude.
    pub volume: f32,
    /// Where the game names it.
    pub place: Place,
}

/// A language's file, and the font that it needs.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct WrittenTranslation {
    /// A table of translations, each under the text that it replaces.
    pub(crate) file: String,
    /// A TrueType or OpenType file, in place of the game's font.
    pub(crate) font: Option<String>,
}

/// A language, and where it is written.
#[derive(Clone, Debug, Default)]
pub struct Translation {
    /// What a presenter needs of it.
    pub language: Language,
    /// Its file or, for a game's own language that has none, the table that would name one.
    pub(crate) place: Place,
    /// By the text that each translates.
    pub(crate) entries: BTreeMap<String, Place>,
}

/// A sound file and how loud to play it.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct WrittenSound {
    /// Its path, relative to this file.
    file: String,
    /// Multiplies its amplitude. Default: 1.
    #[schemars(range(min = 0, max = 4))]
    volume: Option<f32>,
}

impl Settings {
    /// Also gives all the game's actions. `players` is `None` if it is not known.
    pub(crate) fn read<'a>(
        name: String,
        tables: GameTables<'a>,
        players: Option<usize>,
        files: &mut Files,
        diagnostics: &mut Diagnostics,
    ) -> (Self, Actions<'a>) {
        let names = read_actions(tables.get("actions"), diagnostics);
        let analog = tables.get("analog").into_iter().flat_map(Node::one_or_many);
        let analog = analog.filter_map(|name| read_analog(name, diagnostics)).collect();
        let actions = Actions { names, analog, players: players.unwrap_or(usize::MAX) };
        let keys = tables.get("keys").map(|table| read_keys(table, "", &actions, diagnostics));
        let keys = keys.unwrap_or_default();
        let id = tables.get("id").and_then(|id| read_id(id, diagnostics));
        let flow = tables.get("flow").and_then(|flow| flow.read(diagnostics));
        let menu = tables.get("menu").and_then(|menu| menu.read(diagnostics)).unwrap_or_default();

        let events = tables.get("sounds").map(|table| table.table(diagnostics));
        let mut reader = SoundReader { files, diagnostics, read: HashMap::new() };
        let sound = |event: Entry| Some((event.key().to_owned(), reader.read(event.value())?));
        let sounds = events.into_iter().flatten().filter_map(sound).collect();
        let of_game = tables.game.and_then(|game| reader.read(game.get("music")?));
        let own = tables.levels.iter().map(|&level| level?.get("music"));
        let music = own.map(|own| own.map_or(of_game.clone(), |own| reader.read(own))).collect();
        (Self { name, id, keys, sounds, music, flow, menu, ..Self::default() }, actions)
    }
}

fn read_id(node: Node, diagnostics: &mut Diagnostics) -> Option<String> {
    let id = node.read::<&str>(diagnostics)?.trim();
    if id.is_empty() {
        diagnostics.push(node.is_not("a name for the game's saves, such as \"foxfire\""));
    }
    Some(id.to_owned())
}

/// The stock actions, then the game's own.
fn read_actions<'a>(list: Option<Node<'a>>, diagnostics: &mut Diagnostics) -> Vec<&'a str> {
    let mut names = Input::NAMES.to_vec();
    for item in list.into_iter().flat_map(Node::one_or_many) {
        let Some(name) = item.read::<&str>(diagnostics) else { continue };
        let is_word = name.chars().all(|c| c.is_alphanumeric() || "_-".contains(c));
        if !is_word || !name.starts_with(char::is_alphabetic) {
            let expected = "the name of an action: one word, such as \"throw_bomb\"";
            diagnostics.push(item.is_not(expected));
        } else if names.iter().any(|known| same_name(known, name)) {
            continue;
        } else if names.len() == u32::BITS as usize {
            let message = format!("a game has at most {} actions, with the stock ones", u32::BITS);
            diagnostics.report(item.place(), message);
        } else {
            names.push(name);
        }
    }
    names
}

fn read_analog(node: Node, diagnostics: &mut Diagnostics) -> Option<Analog> {
    let name = node.read::<&str>(diagnostics)?;
    analog_named(name).or_else(|| {
        diagnostics.unknown(node.place(), "analog input", name, Analog::ALL.map(Analog::name));
        None
    })
}

/// Reads `[keys]`, or with the `prefix` "p2." the table `[keys.p2]`.
fn read_keys(
    table: Node,
    prefix: &str,
    actions: &Actions,
    diagnostics: &mut Diagnostics,
) -> Vec<Binding> {
    let mut bindings = Vec::new();
    for entry in table.table(diagnostics) {
        let word = format!("{prefix}{}", entry.key());
        if player_number(&word).is_some() {
            bindings.extend(read_keys(entry.value(), &format!("{word}."), actions, diagnostics));
            continue;
        }
        let keys = entry.value().one_or_many().flat_map(|key| read_key(key, diagnostics)).collect();
        let parsed = diagnostics.ok(actions.parse(&word, || entry.place()));
        bindings.extend(parsed.map(|(player, action)| Binding { player, action, keys }));
    }
    bindings
}

fn read_key(node: Node, diagnostics: &mut Diagnostics) -> Vec<Key> {
    let Some(name) = node.read::<&str>(diagnostics) else { return Vec::new() };
    let keys: Vec<_> = Key::named(name).collect();
    if keys.is_empty() {
        diagnostics.unknown(node.place(), "key or button", name, Key::all().map(Key::name));
    }
    keys
}

struct SoundReader<'a, 'source> {
    files: &'a mut Files<'source>,
    diagnostics: &'a mut Diagnostics,
    read: HashMap<PathBuf, Arc<[u8]>>,
}

impl SoundReader<'_, '_> {
    /// A path, a [`WrittenSound`], or `false` for silence.
    fn read(&mut self, node: Node) -> Option<Sound> {
        let written = match node.kind() {
            Kind::Bool(false) => return None,
            Kind::Text(file) => WrittenSound { file: file.into(), volume: None },
            _ => node.read(self.diagnostics)?,
        };
        let volume = written.volume.unwrap_or(1.0);
        if let Some(node) = node.get("volume").filter(|_| !(0.0..=4.0).contains(&volume)) {
            self.diagnostics.push(node.is_not("a volume from 0 to 4, where 1 is the file's own"));
        }
        let (path, place) =
            (resolve(node.file().path(), &written.file), node.get("file").unwrap_or(node).place());
        if !self.read.contains_key(&path) {
            let bytes = self.files.bytes(&path).map_err(|error| error.wanted_at(place.clone()));
            self.read.insert(path.clone(), self.diagnostics.ok(bytes)?.into());
        }
        Some(Sound { bytes: self.read[&path].clone(), path, volume, place })
    }
}

/// The tables in which the keys that concern a whole game may be.
#[derive(Clone, Copy)]
pub(crate) struct GameTables<'a> {
    pub(crate) game: Option<Node<'a>>,
    /// One for each level, unless it is not in our own format.
    pub(crate) levels: &'a [Option<Node<'a>>],
}

impl<'a> GameTables<'a> {
    /// That of `game.toml`, and then those of the levels.
    pub(crate) fn all(self) -> impl Iterator<Item = Node<'a>> {
        self.game.into_iter().chain(self.levels.iter().flatten().copied())
    }

    /// From `game.toml` or, if there is none, from the first level that has the key.
    pub(crate) fn get(self, key: &str) -> Option<Node<'a>> {
        match self.game {
            Some(game) => game.get(key),
            None => self.levels.iter().flatten().find_map(|level| level.get(key)),
        }
    }
}
