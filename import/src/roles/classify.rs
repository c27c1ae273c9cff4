//! The role that one layer, tile or object claims for itself, whatever else is in its map.
//!
//! The class, the name, each tag and each property may give a [`Guess`], and the most specific wins.

use std::cell::RefCell;
use std::sync::LazyLock;

use gamma_engine::{Blocks, Name, Spec, same_name};
use gamma_look::Assets;
use glam::DVec2;
use rustc_hash::FxHashMap;
use smol_str::format_smolstr;

use super::words::{Words, has_word};
use super::{Basis, Guess, Role};
use crate::Types;
use crate::map::{Layer, LayerKind};
use crate::metadata::{Metadata, Value};
use crate::overrides::Entries;

/// Guesses roles from metadata, knowing the game's types and overrides.
pub(crate) struct Classifier<'a> {
    pub types: &'a dyn Types,
    pub assets: &'a Assets,
    pub entries: &'a Entries,
    /// A map may have thousands of objects with one name, give or take a number.
    pub known: RefCell<FxHashMap<Name, Words>>,
}

impl Classifier<'_> {
    /// What a layer says of itself.
    pub(super) fn layer(&self, layer: &Layer) -> Option<Guess> {
        if layer.art.parallax != DVec2::ONE {
            let why = "it has parallax".into();
            return Some(Guess { role: Role::Decoration, basis: Basis::Override, why });
        }
        let Guess { role, basis, why } = self.own(&layer.metadata)?;
        let is_name = why.trim_matches('`') == layer.metadata.name;
        let why = if is_name { "the layer's name".into() } else { format!("{why} on the layer") };
        Some(Guess { role, basis, why: why.into() })
    }

    /// What a tile or an object in a layer says of itself.
    pub(super) fn item(&self, metadata: &Metadata, layer: &Layer) -> Option<Guess> {
        let (own, is_value) = (self.own(metadata), layer.kind == LayerKind::Values);
        // A value is not drawn in front of anything, so `fg` says nothing against its layer.
        let is_front = |it: &Guess| it.role == Role::Decoration && it.basis == Basis::Ambiguous;
        let own = own.filter(|it| !(is_value && is_front(it)));
        let material = || Guess::because(Role::Solid, format!("`{}`", metadata.class));
        own.or_else(|| (is_value && has_word(metadata, "material")).then(material))
    }

    /// The role that the metadata claims. Of several, the most specific wins, and then the first.
    pub(crate) fn own(&self, metadata: &Metadata) -> Option<Guess> {
        let names = [&metadata.class, &metadata.name].into_iter().chain(&metadata.tags).enumerate();
        let names = names.filter_map(|(at, name)| self.by_name(name, at == 0));
        let properties = metadata.properties.iter().filter_map(|it| self.by_property(it.0, it.1));
        names.chain(properties).min_by_key(|guess| match (&guess.role, guess.basis) {
            (_, Basis::Denial) | (Role::Decoration, Basis::Ambiguous) => 4,
            // "Stone" in a group called "Background" is not solid, but a sign that collides is.
            (_, Basis::Ambiguous) | (Role::Solid, Basis::Property) => 1,
            (Role::Decoration, _) => 2,
            (Role::Solid, _) => 3,
            _ => 0,
        })
    }

    pub(crate) fn words(&self, name: &str) -> Words {
        let name = name.trim_end_matches(|letter: char| letter.is_ascii_digit());
        *self.known.borrow_mut().entry(name.into()).or_insert_with(|| Words::of(name))
    }

    /// Any name may be one of the game's own types, but only a class is taken for a stock block.
    fn by_name(&self, name: &str, is_class: bool) -> Option<Guess> {
        let words = Some(name).filter(|name| !name.is_empty()).map(|name| self.words(name))?;
        // Some blocks are named by words that other games mean in their own way, such as `slope`.
        let is_everyday = words.is("everyday") || words.role() == Some(Role::Solid);
        let is_role = |role: Role| same_name(name, role.name()) || same_name(name, role.block());
        let is_block = is_class && !is_everyday && !words.role().is_some_and(is_role);
        let is_type = self.types.defines(name) || is_block && self.types.knows(name);
        let (role, basis) = match words.role() {
            _ if is_type && let Some(role) = typed(name, self.types) => (role, Basis::Name),
            Some(role @ Role::Solid) if words.is("platform") => (role, Basis::Ambiguous),
            Some(role @ Role::Start) if !words.has("player") => (role, Basis::Ambiguous),
            Some(role) => (role, Basis::Name),
            _ => words.has("foreground").then_some((Role::Decoration, Basis::Ambiguous))?,
        };
        Some(Guess { role, basis, why: format_smolstr!("`{name}`") })
    }

    fn by_property(&self, name: &str, value: &Value) -> Option<Guess> {
        let words = self.words(name);
        let kind = |text: &str| match text.to_lowercase().as_str() {
            "static" => Some(Role::Solid),
            "dynamic" => Some(Role::Crate),
            _ => self.by_name(text, true).map(|guess| guess.role),
        };
        let guess = |role, basis, state: &str| {
            Some(Guess { role, basis, why: format_smolstr!("the property `{name}`{state}") })
        };
        if let Some(role) = value.text().filter(|_| words.is("kind")).and_then(kind) {
            return guess(role, Basis::Property, &format!(" = `{}`", value.name()));
        }
        // Physics engines mark what is touched, but does not block, as a sensor or a trigger.
        if words.is("sensor") && value.is_on() && value.text().is_none_or(|it| it == "true") {
            return guess(Role::Decoration, Basis::Denial, "");
        }
        let role = words.exact_role().or(words.is("floating").then_some(Role::OneWay))?;
        // Some values name or measure something else: `spawn = "cave"`, `bounce = 0.2`.
        let is_terrain = matches!(role, Role::Solid | Role::OneWay | Role::Deadly | Role::Ladder);
        let is_about_another = match value {
            Value::Flag(_) | Value::Table(_) => false,
            Value::Number(_) => !is_terrain && (role != Role::Coin || words.is("supply")),
            Value::Text(text) if text.is_empty() => words.is("floating"),
            Value::Text(text) => !is_terrain && !text.eq_ignore_ascii_case("true"),
            _ => true,
        };
        match role {
            Role::Solid if !value.is_on() => guess(Role::Decoration, Basis::Denial, " is off"),
            _ if !value.is_on() || is_about_another || role == Role::Decoration => None,
            Role::Solid if words.is("platform") => guess(role, Basis::Ambiguous, ""),
            _ => guess(role, Basis::Property, ""),
        }
    }
}

/// The role for a type's name. An ability has none: an object of the class `Dash` is a power-up.
pub(crate) fn typed(name: &str, types: &dyn Types) -> Option<Role> {
    static STOCK: LazyLock<Blocks> = LazyLock::new(Blocks::new);
    let example = types.complete(name, Spec::new());
    let role = if example.has_tag("character") { Role::Start } else { Role::Type(name.into()) };
    let is_ability = !example.has_tag("shape") && !types.defines(name) && STOCK.get(name).is_some();
    (types.knows(name) && !is_ability).then_some(role)
}
