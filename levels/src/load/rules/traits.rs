//! What the entities that a rule names can be, and checking that against what the rule needs.

use std::collections::HashMap;

use gamma_engine::blocks::{Gate, Route};
use gamma_engine::{EntityRef, Game, Name, Selector, Spec, World, folded, same_name};

use super::RuleReader;
use crate::Node;
use crate::load::gifts::Gifts;

/// What a rule may need of an entity that it names.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Trait {
    Gate,
    Health,
    Region,
    Moves,
}

impl Trait {
    fn is_of(self, entity: EntityRef) -> bool {
        match self {
            Self::Gate => entity.block::<Gate>().is_some(),
            Self::Health => entity.health().is_some(),
            _ => self.is_in(entity.spec()),
        }
    }

    fn is_in(self, spec: &Spec) -> bool {
        match self {
            Self::Gate => spec.has_tag("gate"),
            Self::Health => spec.get("health").is_some(),
            Self::Region => spec.has_tag("region"),
            Self::Moves => spec.is_body() || Route::is_in(spec) || spec.get("velocity").is_some(),
        }
    }

    fn is_given(self, gifts: &Gifts) -> bool {
        self.is_in(&gifts.spec) || self == Self::Moves && gifts.moves
    }
}

/// What is known so far of a game's entities.
pub(super) struct Traits {
    /// Whether a folded name can be that of something with a trait.
    found: HashMap<(Name, Trait), Option<bool>>,
    /// Whether anything is a region, or can become one.
    has_region: bool,
}

impl Traits {
    pub(super) fn new(game: &Game, gifts: &Gifts) -> Self {
        let has_region = Trait::Region.is_given(gifts)
            || game.tags_and_ids().any(|name| same_name(name, "region"));
        Self { found: HashMap::new(), has_region }
    }
}

/// A level's types, with a size or without, each by its name.
pub(super) fn types_in(world: &World) -> impl Iterator<Item = (&str, &Spec)> {
    world.prefabs().map(|(name, spec, _)| (name, spec)).chain(world.types())
}

impl RuleReader<'_> {
    /// Whether something with this name can have a trait. That is taken to be so if no level places one.
    fn may_be(&mut self, name: &Selector, wanted: Trait) -> bool {
        self.finds(name, wanted).unwrap_or(true)
    }

    /// As [`may_be`](Self::may_be), but `None` if no level places one and no type has the trait.
    fn finds(&mut self, name: &Selector, wanted: Trait) -> Option<bool> {
        let key = (folded(name.name()), wanted);
        if wanted.is_given(self.around.gifts) {
            return Some(true);
        } else if let Some(&known) = self.traits.found.get(&key) {
            return known;
        }
        let mut is_placed = false;
        let has_one = |level| {
            let (world, mut passes) = (self.start(level), false);
            name.each(world, |it| (is_placed, passes) = (true, passes || wanted.is_of(it)));
            passes || types_in(world).any(|it| it.1.has_tag(name.name()) && wanted.is_in(it.1))
        };
        let found = (0..self.starts.len()).any(has_one);
        let found = (found || is_placed).then_some(found);
        self.traits.found.insert(key, found);
        found
    }

    /// Notes a rule that depends on the health of a `who` which has none.
    pub(super) fn check_has_health(&mut self, name: &Selector, node: Node) {
        if !self.may_be(name, Trait::Health) {
            let message = format!("this rule depends on `health`, and `{name}` starts with none");
            self.diagnostics.note_of_stock(node.place(), message);
        }
    }

    /// Notes a rule on `entered` or `exited` in which no region can take part. `node` is its `on`.
    pub(super) fn check_has_region(&mut self, node: Node) {
        let (who, other) = (self.rule.who.clone(), self.rule.other.clone());
        let has_region = self.traits.has_region;
        let is_region = who.iter().chain(&other).any(|name| self.may_be(name, Trait::Region));
        // A `who` alone may also be what goes in, if either it or the region moves.
        let goes_in = who.as_ref().filter(|_| other.is_none()).is_some_and(|who| {
            self.may_be(who, Trait::Moves)
                || self.finds(&"region".into(), Trait::Moves) == Some(true)
        });
        let reason = match other.as_ref().or(who.as_ref()) {
            Some(name) if !(is_region || goes_in && has_region) => {
                format!(
                    "`{name}` does not start as one; write `type = \"region\"`, or `on = \"touched\"`"
                )
            }
            _ if !has_region => "this game has none".into(),
            _ => return,
        };
        let message = format!("this rule needs a region to fire, and {reason}");
        self.diagnostics.note_of_stock(node.place(), message);
    }

    /// Notes a `who` of `used` that only terrain has, since only entities can be used.
    pub(super) fn check_is_usable(&mut self, name: &Selector, node: Node) {
        let is_given = |name: &str| self.around.given_tags.iter().any(|it| same_name(it, name));
        let has_entity = |world: &World| {
            let mut is_placed = false;
            name.each(world, |_| is_placed = true);
            let spawned = world.prefabs().map(|(_, spec, _)| spec);
            let given = world.types().filter(|it| is_given(it.0)).map(|it| it.1);
            is_placed || spawned.chain(given).any(|spec| spec.has_tag(name.name()))
        };
        let worlds = || self.levels().map(|level| self.start(level));
        if worlds().any(|world| world.terrains().any(|it| name.names(it)))
            && !is_given(name.name())
            && !worlds().any(has_entity)
        {
            let message = format!(
                "`{name}` is only terrain of the tile map, which cannot be used; \
                 put a `type = \"region\"` with an `id` there, and name that"
            );
            self.diagnostics.note_of_stock(node.place(), message);
        }
    }

    /// Reports a name that only things other than gates have.
    pub(super) fn check_is_gate(&mut self, name: &Selector, node: Node) {
        if !self.may_be(name, Trait::Gate) {
            let help = "give it `type = \"gate\"`; or, to take it away for good, write `remove`";
            self.refuse(node.place(), format!("`{name}` is not a gate"), help);
        }
    }
}
