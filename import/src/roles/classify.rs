//! The role that one layer, tile or object claims for itself, whatever else is in its map.
//!
//! An entry of `[editors]` settles it. Otherwise the class, the name, each tag and each property may
//! give a [`Guess`], and the most specific of those wins.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::LazyLock;

use gamma_engine::{Blocks, Name, Spec, folded, same_name};
use gamma_files::{Diagnostics, Node, Place};

use super::words::{FOREGROUND, Words};
use super::{Basis, Guess, ROLES, Role};
use crate::Types;
use crate::metadata::{Metadata, Value};
use crate::overrides::{Overrides, Subject};

/// Guesses roles from metadata, knowing the game's types and overrides.
pub(crate) struct Classifier<'a> {
    pub types: &'a dyn Types,
    overrides: &'a Overrides,
    /// The entries of the overrides, by their folded keys.
    forced: BTreeMap<(Subject, Name), (&'a str, &'a str)>,
    used: RefCell<BTreeSet<(Subject, &'a str)>>,
    /// A map may have thousands of objects with one name, give or take a number.
    known_names: Memo<Option<(Role, Basis)>>,
    known_properties: Memo<Option<Role>>,
}

impl<'a> Classifier<'a> {
    pub(crate) fn new(types: &'a dyn Types, overrides: &'a Overrides) -> Self {
        let (used, known_names, known_properties) = Default::default();
        let last_first = overrides.entries().rev();
        let entries =
            last_first.map(|(subject, _, name, role)| ((subject, folded(name)), (name, role)));
        Self { types, overrides, forced: entries.collect(), used, known_names, known_properties }
    }

    /// The role that the metadata claims. Of several, the most specific wins, and then the first. The
    /// ranks below run from 0 for a role with an effect, such as deadly, to 4 for a mere denial.
    pub(crate) fn own(&self, subject: Subject, metadata: &Metadata, key: &str) -> Option<Guess> {
        if let Some(forced) = self.overridden(subject, metadata, key) {
            return Some(forced);
        }
        let names = [&metadata.class, &metadata.name].into_iter().chain(&metadata.tags).enumerate();
        let names = names.filter_map(|(at, name)| self.by_name(name, at == 0));
        let properties =
            metadata.properties.iter().filter_map(|(name, value)| self.by_property(name, value));
        let guesses: Vec<Guess> = names.chain(properties).collect();
        guesses.into_iter().min_by_key(|guess| match (&guess.role, guess.basis) {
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
    fn by_name(&self, name: &str, is_class: bool) -> Option<Guess> {
        let conventional = || {
            ROLES.iter().any(|(_, role, block)| {
                same_name(name, role) || same_name(name, block) && Words::of(name).role().is_some()
            })
        };
        let is_type =
            self.types.defines(name) || is_class && self.types.knows(name) && !conventional();
        let (role, basis) = match is_type.then(|| self.typed(name)).flatten() {
            Some(role) => (role, Basis::Name),
            None => remembered(&self.known_names, name, by_words)?,
        };
        Some(Guess { role, basis, why: format!("`{name}`") })
    }

    /// The role for a type's name. An ability has none: an object of the class `Dash` is a power-up.
    fn typed(&self, name: &str) -> Option<Role> {
        static STOCK: LazyLock<Blocks> = LazyLock::new(Blocks::new);
        let example = self.types.complete(name, Spec::new());
        let role = if example.has_tag("character") { Role::Start } else { Role::Type(name.into()) };
        let is_ability =
            !example.has_tag("shape") && !self.types.defines(name) && STOCK.get(name).is_some();
        (self.types.knows(name) && !is_ability).then_some(role)
    }

    fn by_property(&self, name: &str, value: &Value) -> Option<Guess> {
        let words = Words::of(name);
        if let Value::Text(text) = value
            && words.is(KIND_PROPERTIES)
        {
            let role = match text.to_lowercase().as_str() {
                "static" => Some(Role::Solid),
                "dynamic" => Some(Role::Crate),
                _ => self.by_name(text, true).map(|guess| guess.role),
            };
            if let Some(role) = role {
                let why = format!("the property `{name}` = `{text}`");
                return Some(Guess { role, basis: Basis::Property, why });
            }
        }
        let exact =
            |words: &Words| words.exact_role().or(words.is("floating").then_some(Role::OneWay));
        let role = remembered(&self.known_properties, name, exact)?;
        // Some values name something else, or list it: `spawn = "cave"`, `items = ["key"]`.
        let is_about_another = match value {
            Value::Flag(_) | Value::Number(_) | Value::Table(_) => false,
            Value::Text(text) if text.is_empty() => words.is("floating") && role == Role::OneWay,
            Value::Text(text) => {
                matches!(role, Role::Start | Role::Coin | Role::Exit | Role::Enemy)
                    && !text.eq_ignore_ascii_case("true")
            }
            _ => true,
        };
        let (role, basis, state) = match role {
            Role::Solid if !value.is_on() => (Role::Decoration, Basis::Denial, " is off"),
            _ if !value.is_on() || is_about_another || role == Role::Decoration => return None,
            Role::Solid if words.is("platform") => (role, Basis::Platform, ""),
            _ => (role, Basis::Property, ""),
        };
        Some(Guess { role, basis, why: format!("the property `{name}`{state}") })
    }

    fn overridden(&self, subject: Subject, metadata: &Metadata, key: &str) -> Option<Guess> {
        self.forced.first_key_value()?;
        let properties =
            metadata.properties.iter().filter(|(_, value)| value.is_on()).map(|(name, _)| name);
        let names = metadata.names().chain(properties).map(String::as_str);
        let mut names = [key].into_iter().chain(names).filter(|name| !name.is_empty());
        let &(name, role) = names.find_map(|name| self.forced.get(&(subject, folded(name))))?;
        self.used.borrow_mut().insert((subject, name));
        let why = format!("`{name}` in game.toml");
        Some(Guess { role: self.role_named(role)?, basis: Basis::Override, why })
    }

    fn role_named(&self, name: &str) -> Option<Role> {
        let stock = ROLES.into_iter().find(|(_, known, _)| same_name(known, name));
        match stock.filter(|_| !self.types.defines(name)) {
            Some((role, ..)) => Some(role),
            None => self.typed(name),
        }
    }

    /// Reports the overrides that name no role, and notes those that matched nothing in `map`.
    pub(crate) fn check_overrides(&self, table: Node, map: &Place, diagnostics: &mut Diagnostics) {
        for (subject, key, name, role) in self.overrides.entries() {
            if diagnostics.is_full() {
                return;
            } else if self.role_named(role).is_none() {
                let known = ROLES.iter().map(|&(_, name, _)| name).chain(self.types.names());
                let at = table.get(key).and_then(|table| table.get(name)).unwrap_or(table);
                diagnostics.unknown(at.place(), "role or type", role, known);
            } else if !self.used.borrow().contains(&(subject, name)) {
                diagnostics.note(map.clone(), format!("nothing here is the `{name}` of game.toml"));
            }
        }
    }
}

type Memo<T> = RefCell<HashMap<Words, T>>;

/// What `work_out` makes of a name's words. It is called only for words that are new.
fn remembered<T: Clone>(memo: &Memo<T>, name: &str, work_out: impl FnOnce(&Words) -> T) -> T {
    memo.borrow_mut().entry(Words::of(name)).or_insert_with_key(work_out).clone()
}

fn by_words(words: &Words) -> Option<(Role, Basis)> {
    match words.role() {
        Some(Role::Solid) if words.is("platform") => Some((Role::Solid, Basis::Platform)),
        Some(role) => Some((role, Basis::Name)),
        None => words.has(FOREGROUND).then_some((Role::Decoration, Basis::Foreground)),
    }
}

/// Properties whose value says what an object or a tile is.
const KIND_PROPERTIES: &str =
    "type kind class collision collider collisiontype body bodytype behavior behaviour";
