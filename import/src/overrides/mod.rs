//! The `[editors]` table of `game.toml`, and what its keys match.
//!
//! A key is a name, with perhaps a scope before it: `Door`, `Entities/Door` or `Cave/Entities/Door`.
//! Of the keys that match something, the one with the narrowest scope wins. The lists in `roles` hold
//! keys too, which match layers, tiles and objects alike.

mod ids;
mod write;

use std::cell::Cell;
use std::collections::{BTreeMap, HashMap};
use std::iter::repeat;

use gamma_engine::{Name, folded};
use gamma_files::{Diagnostics, Node, Place};
use schemars::JsonSchema;
use serde::Deserialize;

use self::ids::{Ids, MOST_IDS};
pub use self::write::Guesses;
use crate::Types;
use crate::map::{LayerKind, Map};
use crate::metadata::Metadata;
use crate::roles::words::properties_called;
use crate::roles::{Basis, Guess, Item, ROLES, Role, typed};

/// The `[editors]` table of `game.toml`: the roles of layers, tiles and objects in maps.
///
/// Each value is a type, or one of `solid`, `one_way`, `deadly`, `ladder`, `start`, `coin`, `exit`,
/// `enemy`, `moving_platform`, `crate`, `checkpoint`, `spring`, `crumbling`, `breakable` and
/// `decoration`. A key may begin with a level's or a layer's name and a slash.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Overrides {
    /// By a layer's name or class, or the name of its group.
    pub layers: BTreeMap<String, String>,
    /// By a tile's class, tag or property, an IntGrid value's name, or `"tileset:id"` or `"layer:value"`.
    /// One key may hold several numbers, as in `"terrain:1-8, 12"`.
    pub tiles: BTreeMap<String, String>,
    /// By an object's class, name, tag or property, or `"#id"`.
    pub objects: BTreeMap<String, String>,
    /// Under a role or a type, a list of keys of any of the other three tables. It wins over those.
    pub roles: BTreeMap<String, Vec<String>>,
    /// Whether walls close the sides of a map where it has no neighbour. Default: true.
    pub walls: Option<bool>,
    /// Whether an exit that names no destination leads to the next Tiled map of `levels`. Default: false.
    pub next_map: Option<bool>,
}

/// What a role can be given to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Subject {
    Layer,
    Tile,
    Object,
}

const SUBJECTS: [Subject; 3] = [Subject::Layer, Subject::Tile, Subject::Object];

impl Subject {
    /// The key of its table under `[editors]`.
    fn table(self) -> &'static str {
        ["layers", "tiles", "objects"][self as usize]
    }
}

/// A layer of a map. With the index of an [`Item`], it stands for a tile or an object there.
#[derive(Clone, Copy)]
pub(crate) struct Address<'m> {
    pub map: &'m Map,
    pub number: usize,
}

impl Address<'_> {
    fn subject(self, item: Option<usize>) -> Subject {
        let has_objects = self.map.layers[self.number].kind == LayerKind::Objects;
        item.map_or(Subject::Layer, |_| if has_objects { Subject::Object } else { Subject::Tile })
    }

    /// What a key may begin with, from the narrowest.
    fn scopes(self, item: Option<usize>) -> [String; 5] {
        let (level, layer) =
            (format!("{}/", self.map.name), &self.map.layers[self.number].metadata.name);
        let [number, layer] = [format!("#{}/", self.number + 1), format!("{layer}/")];
        let [number, layer] = item.map(|_| [number, layer]).unwrap_or_default();
        [level.clone() + &number, level.clone() + &layer, level, layer, String::new()]
    }

    /// The name that nothing else in the narrowest scope has.
    fn unique(self, item: Option<usize>) -> String {
        match item.map(|index| (index, self.map.layers[self.number].objects.get(index))) {
            None => format!("#{}", self.number + 1),
            Some((_, Some(object))) => format!("#{}", object.key),
            Some((index, None)) => self.map.palette.tiles[index].key.clone(),
        }
    }

    /// The name by which a person would know it.
    fn label(self, item: Option<&Item>) -> String {
        let layer = &self.map.layers[self.number];
        let Some(item) = item else { return layer.metadata.name.clone() };
        let (metadata, why) = (item.metadata, &item.own.why);
        let is_reason = |name: &&str| why.ends_with(&format!("`{name}`"));
        let written = [&metadata.class, &metadata.name].into_iter().chain(&metadata.tags);
        let name = names(metadata)
            .find(is_reason)
            .or(written.map(String::as_str).find(|it| !it.is_empty()));
        let is_numbered = |name: &&str| {
            self.subject(Some(item.index)) == Subject::Object && *name == metadata.name
        };
        let name = name.filter(is_numbered).map(without_number).or(name);
        name.filter(|it| !it.is_empty())
            .map_or_else(|| self.unique(Some(item.index)), str::to_owned)
    }

    /// The folded keys that match it, with the one that wins first.
    fn keys(self, item: Option<usize>, with_scopes: bool) -> Vec<(Subject, Name)> {
        let (layer, tiles) = (&self.map.layers[self.number], &self.map.palette.tiles);
        let (object, unique) = (item.and_then(|index| layer.objects.get(index)), self.unique(item));
        // An object that shows a tile is matched by what matches the tile, too.
        let tile = object.map_or(item, |object| object.sprite?.cell.tile()).map(|it| &tiles[it]);
        let own = object.map(|it| &it.metadata).or(item.is_none().then_some(&layer.metadata));
        let own = own.into_iter().flat_map(|it| [&*unique].into_iter().chain(names(it)));
        let own = own.chain(object.map(|it| without_number(&it.metadata.name)));
        let of_tile =
            tile.into_iter().flat_map(|it| [&*it.key].into_iter().chain(names(&it.metadata)));
        let all = own
            .map(|name| (self.subject(item), name))
            .chain(of_tile.map(|name| (Subject::Tile, name)));
        let all: Vec<_> = all.filter(|(_, name)| !name.is_empty()).collect();
        let scopes = if with_scopes { self.scopes(item).into() } else { vec![String::new()] };
        let scoped =
            |scope| all.iter().map(move |(of, name)| (*of, folded(&format!("{scope}{name}"))));
        scopes.iter().flat_map(scoped).collect()
    }
}

/// Its name, class and tags, the names of its properties that are on, and the value of its `type`.
fn names(metadata: &Metadata) -> impl Iterator<Item = &str> {
    let properties = metadata.properties.iter().filter(|(_, value)| value.is_on());
    let kinds = properties_called(metadata, "kind").filter_map(|value| value.text());
    metadata.names().chain(properties.map(|(name, _)| name)).map(String::as_str).chain(kinds)
}

fn without_number(name: &str) -> &str {
    name.trim_end_matches(|letter: char| letter.is_ascii_digit() || " _-".contains(letter))
}

/// The entries of `[editors]`, ready to be looked up.
#[derive(Default)]
pub(crate) struct Entries {
    all: Vec<Entry>,
    /// Indices into `all`.
    by_key: HashMap<(Subject, Name), usize>,
    has_scopes: bool,
}

struct Entry {
    /// Its table. One in a list of `roles` has none.
    subject: Option<Subject>,
    key: String,
    /// The role as it is written, and what that means.
    written: String,
    role: Option<Role>,
    is_used: Cell<bool>,
    /// It names more tiles than there was room for, and so matches none.
    is_too_wide: bool,
}

impl Entries {
    pub(crate) fn new(overrides: Overrides, types: &dyn Types) -> Self {
        let Overrides { layers, tiles, objects, roles, .. } = overrides;
        let lists = roles.into_iter().flat_map(|(role, keys)| keys.into_iter().zip(repeat(role)));
        let lines = SUBJECTS.into_iter().zip([layers, tiles, objects]);
        let lines = lines.flat_map(|(subject, table)| repeat(Some(subject)).zip(table));
        let mut written: Vec<_> = repeat(None).zip(lists).chain(lines).collect();
        // The first entry for a key wins: a list's over a line's, and then one tile's over a range's.
        written.sort_by_cached_key(|(subject, (key, _))| {
            (subject.is_some(), Ids::of(key).map(|it| it.count()))
        });
        let (mut entries, mut room) = (Self::default(), MOST_IDS);
        for (subject, (key, written)) in written {
            let ids = Ids::of(&key).filter(|_| subject.is_none_or(|it| it == Subject::Tile));
            let is_too_wide = ids.as_ref().is_some_and(|ids| ids.count() > room);
            let keys: Vec<_> = match ids {
                _ if is_too_wide => Vec::new(),
                Some(ids) => {
                    room -= ids.count();
                    ids.keys().map(|key| (Subject::Tile, folded(&key))).collect()
                }
                None => {
                    let subjects = subject.as_ref().map_or(&SUBJECTS[..], std::slice::from_ref);
                    subjects.iter().map(|&subject| (subject, folded(&key))).collect()
                }
            };
            // An entry that others overrule for every key is not worth a warning.
            let is_used = keys.iter().all(|key| entries.by_key.contains_key(key)).into();
            for key in keys {
                entries.by_key.entry(key).or_insert(entries.all.len());
            }
            let stock = Role::named(&written).filter(|_| !types.defines(&written));
            let role = stock.or_else(|| typed(&written, types));
            entries.has_scopes |= key.contains('/');
            entries.all.push(Entry { subject, key, written, role, is_used, is_too_wide });
        }
        entries
    }

    /// The role that `[editors]` gives to a layer, or to an item in it.
    pub(crate) fn find(&self, address: Address, item: Option<usize>) -> Option<Guess> {
        if self.by_key.is_empty() {
            return None;
        }
        self.first_of(address.keys(item, self.has_scopes))
    }

    /// The role that it gives to one of a tile's collision shapes.
    pub(crate) fn of_shape(&self, metadata: &Metadata) -> Option<Guess> {
        self.first_of(
            names(metadata).filter(|it| !it.is_empty()).map(|name| (Subject::Tile, folded(name))),
        )
    }

    fn first_of(&self, keys: impl IntoIterator<Item = (Subject, Name)>) -> Option<Guess> {
        let found = keys.into_iter().filter_map(|key| self.by_key.get(&key));
        let found: Vec<_> = found.map(|&at| &self.all[at]).collect();
        found.iter().for_each(|entry| entry.is_used.set(true));
        let Entry { key, role, .. } = found.first()?;
        let why = format!("`{key}` in game.toml").into();
        Some(Guess { role: role.clone()?, basis: Basis::Override, why })
    }

    /// Reports the entries of `table` that name no role, and warns at `map` of those that matched nothing.
    pub(crate) fn review(
        &self,
        table: Node,
        map: &Place,
        types: &dyn Types,
        diagnostics: &mut Diagnostics,
    ) {
        for Entry { subject, key, written, role, is_used, is_too_wide } in &self.all {
            let (name, line) = subject.map_or(("roles", written), |it| (it.table(), key));
            let at = || table.get(name).and_then(|table| table.get(line)).unwrap_or(table).place();
            if diagnostics.is_full() {
                return;
            } else if role.is_none() {
                let known = ROLES.iter().map(|&(_, name, _)| name).chain(types.names());
                diagnostics.unknown(at(), "role or type", written, known);
            } else if *is_too_wide {
                let message =
                    format!("with `{key}`, ranges name more tiles than the limit of {MOST_IDS}");
                diagnostics.report(at(), message);
            } else if !is_used.get() {
                diagnostics.warn(map.clone(), format!("nothing here is the `{key}` of game.toml"));
            }
        }
    }
}
