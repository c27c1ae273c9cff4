//! What a layer, a tile or an object says that it is, and what `game.toml` says instead.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::LazyLock;

use gamma_engine::{Blocks, Name, Spec, folded, same_name};
use schemars::JsonSchema;
use serde::Deserialize;

use super::words::{FOREGROUND, Words};
use crate::editors::marks::{Marks, Value};
use crate::load::Types;
use crate::{Diagnostics, Node, Place};

/// The `[editors]` table of `game.toml`: what things in Tiled and LDtk files are to be taken for.
///
/// Each value is a type, or one of `solid`, `one_way`, `deadly`, `ladder`, `start`, `coin`, `exit`,
/// `enemy`, `moving_platform`, `crate` and `decoration`.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Overrides {
    /// By a layer's name or class, or the name of its group.
    pub layers: BTreeMap<String, String>,
    /// By a tile's class, tag or property, an IntGrid value's name, or `"tileset:id"` or `"layer:value"`.
    pub tiles: BTreeMap<String, String>,
    /// By an object's class, name, tag or property.
    pub objects: BTreeMap<String, String>,
    /// Whether walls close the sides of a map where it has no neighbour. Default: true.
    pub walls: Option<bool>,
}

/// What something is taken for.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Role {
    Solid,
    OneWay,
    Deadly,
    Ladder,
    Start,
    Coin,
    Exit,
    Enemy,
    MovingPlatform,
    Crate,
    Decoration,
    /// A block, or one of the game's types.
    Type(Name),
}

/// Each role, its name in `game.toml` and in notes, and its block.
const ROLES: [(Role, &str, &str); 11] = [
    (Role::Solid, "solid", "platform"),
    (Role::OneWay, "one_way", "one_way"),
    (Role::Deadly, "deadly", "death_platform"),
    (Role::Ladder, "ladder", "ladder"),
    (Role::Start, "start", "character"),
    (Role::Coin, "coin", "score_collectable"),
    (Role::Exit, "exit", "door"),
    (Role::Enemy, "enemy", "platform_enemy"),
    (Role::MovingPlatform, "moving_platform", "platform"),
    (Role::Crate, "crate", "pushable"),
    (Role::Decoration, "decoration", "rectangle"),
];

impl Role {
    pub(super) fn name(&self) -> &str {
        self.names().0
    }

    /// The `type` that it has in a level file.
    pub(super) fn block(&self) -> &str {
        self.names().1
    }

    /// Whether it can be stood on.
    pub(super) fn is_ground(&self) -> bool {
        matches!(self, Self::Solid | Self::OneWay)
    }

    fn names(&self) -> (&str, &str) {
        match (self, ROLES.iter().find(|(role, ..)| role == self)) {
            (Self::Type(name), _) => (name, name),
            (_, found) => found.map_or(("", ""), |&(_, name, block)| (name, block)),
        }
    }
}

/// A role, and the evidence for it.
#[derive(Clone, Debug)]
pub(super) struct Verdict {
    pub role: Role,
    pub basis: Basis,
    /// For the report.
    pub why: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Basis {
    Override,
    Name,
    /// The bare word "platform": solid to some, and one-way to others.
    Platform,
    /// The bare word "foreground": decoration to some, and the whole level to others.
    Foreground,
    Property,
    /// A property such as `collides`, switched off.
    Denial,
    /// Something other than the thing's own marks.
    Context,
}

impl Verdict {
    pub(super) fn because(role: Role, why: impl Into<String>) -> Self {
        Self { role, basis: Basis::Context, why: why.into() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Subject {
    Layer,
    Tile,
    Object,
}

/// Each, and its key under `[editors]`.
const SUBJECTS: [(Subject, &str); 3] =
    [(Subject::Layer, "layers"), (Subject::Tile, "tiles"), (Subject::Object, "objects")];

impl Overrides {
    fn table(&self, subject: Subject) -> &BTreeMap<String, String> {
        match subject {
            Subject::Layer => &self.layers,
            Subject::Tile => &self.tiles,
            Subject::Object => &self.objects,
        }
    }
}

/// Reads marks, in the light of the game's types and overrides.
pub(super) struct Judge<'a> {
    pub types: &'a Types<'a>,
    overrides: &'a Overrides,
    /// The entries of the overrides, by their folded keys.
    forced: BTreeMap<(Subject, Name), (&'a str, &'a str)>,
    used: RefCell<BTreeSet<(Subject, &'a str)>>,
    /// A map may have thousands of objects with one name, give or take a number.
    known_names: RefCell<HashMap<Words, Option<(Role, Basis)>>>,
    known_properties: RefCell<HashMap<Words, Option<Role>>>,
}

impl<'a> Judge<'a> {
    pub(super) fn new(types: &'a Types<'a>, overrides: &'a Overrides) -> Self {
        let (used, known_names, known_properties) = Default::default();
        let entries = SUBJECTS.into_iter().flat_map(|(subject, _)| {
            let last_first = overrides.table(subject).iter().rev();
            last_first.map(move |(name, role)| ((subject, folded(name)), (&**name, &**role)))
        });
        Self { types, overrides, forced: entries.collect(), used, known_names, known_properties }
    }

    /// What the marks say. Of several answers the first wins, but "solid" yields to any other.
    pub(super) fn own(&self, subject: Subject, marks: &Marks, key: &str) -> Option<Verdict> {
        if let Some(forced) = self.overridden(subject, marks, key) {
            return Some(forced);
        }
        let names = [&marks.class, &marks.name].into_iter().chain(&marks.tags).enumerate();
        let names = names.filter_map(|(at, name)| self.by_name(name, at == 0));
        let properties =
            marks.properties.iter().filter_map(|(name, value)| self.by_property(name, value));
        let verdicts: Vec<Verdict> = names.chain(properties).collect();
        verdicts.into_iter().min_by_key(|verdict| match (&verdict.role, verdict.basis) {
            (_, Basis::Denial | Basis::Foreground) => 4,
            (Role::Solid, Basis::Platform) => 1,
            // "Stone" in a group called "Background" is not solid, but a sign that collides is.
            (Role::Solid, Basis::Property) => 1,
            (Role::Decoration, _) => 2,
            (Role::Solid, _) => 3,
            _ => 0,
        })
    }

    /// Any name may be one of the game's own types, but only a class is taken for a stock block.
    fn by_name(&self, name: &str, is_class: bool) -> Option<Verdict> {
        let conventional = || {
            ROLES.iter().any(|(_, role, block)| {
                same_name(name, role) || same_name(name, block) && Words::of(name).role().is_some()
            })
        };
        let is_type =
            self.types.defines(name) || is_class && self.types.knows(name) && !conventional();
        let (role, basis) = match is_type.then(|| self.typed(name)).flatten() {
            Some(role) => (role, Basis::Name),
            None => self
                .known_names
                .borrow_mut()
                .entry(Words::of(name))
                .or_insert_with_key(by_words)
                .clone()?,
        };
        Some(Verdict { role, basis, why: format!("`{name}`") })
    }

    /// An ability is no thing by itself: an object of the class `Dash` is some game's power-up.
    fn typed(&self, name: &str) -> Option<Role> {
        static STOCK: LazyLock<Blocks> = LazyLock::new(Blocks::new);
        let example = self.types.complete(name, Spec::new());
        let role = if example.has_tag("character") { Role::Start } else { Role::Type(name.into()) };
        let is_ability =
            !example.has_tag("shape") && !self.types.defines(name) && STOCK.get(name).is_some();
        (self.types.knows(name) && !is_ability).then_some(role)
    }

    fn by_property(&self, name: &str, value: &Value) -> Option<Verdict> {
        let words = Words::of(name);
        if let Value::Text(text) = value
            && words.is(KIND_PROPERTIES)
        {
            let role = match text.to_lowercase().as_str() {
                "static" => Some(Role::Solid),
                "dynamic" => Some(Role::Crate),
                _ => self.by_name(text, true).map(|verdict| verdict.role),
            };
            if let Some(role) = role {
                let why = format!("the property `{name}` = `{text}`");
                return Some(Verdict { role, basis: Basis::Property, why });
            }
        }
        let exact =
            |words: &Words| words.exact_role().or(words.is("floating").then_some(Role::OneWay));
        let role = self
            .known_properties
            .borrow_mut()
            .entry(Words::of(name))
            .or_insert_with_key(exact)
            .clone()?;
        let (role, basis, state) = match (role, value.is_on(), value) {
            (Role::Solid, false, _) => (Role::Decoration, Basis::Denial, " is off"),
            (_, false, _) | (Role::Decoration, ..) => return None,
            // These name something else, or count it: `spawn = "cave"`, `items = ["key"]`.
            (_, _, Value::Link(_) | Value::List(_) | Value::File(_) | Value::Point(_)) => {
                return None;
            }
            (Role::Start | Role::Coin | Role::Exit | Role::Enemy, _, Value::Text(text))
                if !text.is_empty() && !text.eq_ignore_ascii_case("true") =>
            {
                return None;
            }
            (Role::OneWay, _, Value::Text(text)) if text.is_empty() && words.is("floating") => {
                return None;
            }
            (Role::Solid, ..) if words.is("platform") => (Role::Solid, Basis::Platform, ""),
            (role, ..) => (role, Basis::Property, ""),
        };
        Some(Verdict { role, basis, why: format!("the property `{name}`{state}") })
    }

    fn overridden(&self, subject: Subject, marks: &Marks, key: &str) -> Option<Verdict> {
        self.forced.first_key_value()?;
        let properties =
            marks.properties.iter().filter(|(_, value)| value.is_on()).map(|(name, _)| name);
        let names = [&marks.name, &marks.class].into_iter().chain(&marks.tags).chain(properties);
        let mut names =
            [key].into_iter().chain(names.map(String::as_str)).filter(|name| !name.is_empty());
        let &(name, role) = names.find_map(|name| self.forced.get(&(subject, folded(name))))?;
        self.used.borrow_mut().insert((subject, name));
        let why = format!("`{name}` in game.toml");
        Some(Verdict { role: self.role_named(role)?, basis: Basis::Override, why })
    }

    fn role_named(&self, name: &str) -> Option<Role> {
        let stock = ROLES.into_iter().find(|(_, known, _)| same_name(known, name));
        match stock.filter(|_| !self.types.defines(name)) {
            Some((role, ..)) => Some(role),
            None => self.typed(name),
        }
    }

    /// Reports the overrides that name no role, and notes those that matched nothing in `map`.
    pub(super) fn check_overrides(
        &self,
        written: Node,
        map: &Place,
        diagnostics: &mut Diagnostics,
    ) {
        for (subject, key) in SUBJECTS {
            for (name, role) in self.overrides.table(subject) {
                if diagnostics.is_full() {
                    return;
                } else if self.role_named(role).is_none() {
                    let known = ROLES.iter().map(|&(_, name, _)| name).chain(self.types.names());
                    let at = written.get(key).and_then(|table| table.get(name)).unwrap_or(written);
                    diagnostics.unknown(at.place(), "role or type", role, known);
                } else if !self.used.borrow().contains(&(subject, name)) {
                    diagnostics
                        .note(map.clone(), format!("nothing here is the `{name}` of game.toml"));
                }
            }
        }
    }
}

fn by_words(words: &Words) -> Option<(Role, Basis)> {
    match words.role() {
        Some(Role::Solid) if words.is("platform") => Some((Role::Solid, Basis::Platform)),
        Some(role) => Some((role, Basis::Name)),
        None => words.has(FOREGROUND).then_some((Role::Decoration, Basis::Foreground)),
    }
}

/// Properties whose value says what a thing is.
const KIND_PROPERTIES: &str =
    "type kind class collision collider collisiontype body bodytype behavior behaviour";
