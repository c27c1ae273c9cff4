//! Checking what rules need of the entities that they name, against what those can be in play.

use std::collections::HashMap;
use std::ops::Range;

use gamma_engine::blocks::{Gate, Route};
use gamma_engine::rules::Gifts;
use gamma_engine::{Block, EntityRef, Name, Selector, Spec, World, folded, same_name};

use super::RuleReader;
use super::names::Spellings;
use crate::Place;

/// What a rule takes for granted.
pub(super) enum Need {
    /// Play gives this tag, which nothing starts with.
    Given(Name),
    Gate(Selector),
    Health(Selector),
    /// A region can take part in an event that has this `who` and this `other`.
    Region(Option<Selector>, Option<Selector>),
    /// In one of these levels, it is more than terrain.
    Usable(Selector, Range<usize>),
}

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
            Self::Gate => spec.behaviours().any(|block| block == Some(Gate::NAME)),
            Self::Health => spec.get("health").is_some(),
            Self::Region => spec.has_tag("region"),
            Self::Moves => spec.is_body() || Route::is_in(spec) || spec.get("velocity").is_some(),
        }
    }
}

/// A level's types, with a size or without, each by its name.
pub(super) fn types_in(world: &World) -> impl Iterator<Item = (&str, &Spec)> {
    world.prefabs().map(|(name, spec, _)| (name, spec)).chain(world.types())
}

/// What is known so far of a game's entities.
struct Traits<'a> {
    gifts: &'a Gifts,
    /// The tags that play gives.
    given: Spellings<'a>,
    /// Whether a folded name can be that of something with a trait.
    found: HashMap<(Name, Trait), Option<bool>>,
    /// Whether anything is a region, or can become one.
    has_region: bool,
}

impl RuleReader<'_> {
    pub(super) fn check_needs(mut self, gifts: &Gifts) {
        let given = gifts.tags().map(|tag| (folded(tag), tag)).collect();
        let has_region =
            gifts.tags().chain(self.game.tags_and_ids()).any(|name| same_name(name, "region"));
        let traits = &mut Traits { gifts, given, found: HashMap::new(), has_region };
        for (need, place) in std::mem::take(&mut self.needs) {
            match need {
                Need::Given(name) => {
                    let key = folded(&name);
                    if !traits.given.contains_key(&key) && !self.names.excused.contains(&key) {
                        self.report_unknown(&name, &traits.given, place);
                    }
                }
                Need::Gate(name) if !traits.may_be(&self, &name, Trait::Gate) => {
                    let help =
                        "give it `type = \"gate\"`; or, to take it away for good, write `remove`";
                    self.refuse(place, format!("`{name}` is not a gate"), help);
                }
                Need::Health(name) if !traits.may_be(&self, &name, Trait::Health) => {
                    let message =
                        format!("this rule depends on `health`, and `{name}` starts with none");
                    self.diagnostics.note_of_stock(place, message);
                }
                Need::Region(who, other) => self.check_has_region(who, other, traits, place),
                Need::Usable(name, levels)
                    if traits.is_only_terrain(&self, &name, levels.clone()) =>
                {
                    let message = format!(
                        "`{name}` is only terrain of the tile map, which cannot be used; \
                         put a `type = \"region\"` with an `id` there, and name that"
                    );
                    self.diagnostics.note_of_stock(place, message);
                }
                _ => {}
            }
        }
    }

    /// Notes a rule on `entered` or `exited` in which no region can take part.
    fn check_has_region(
        &mut self,
        who: Option<Selector>,
        other: Option<Selector>,
        traits: &mut Traits,
        place: Place,
    ) {
        let has_region = traits.has_region;
        let is_region =
            who.iter().chain(&other).any(|name| traits.may_be(self, name, Trait::Region));
        // A `who` alone may also be what goes in, if either it or the region moves.
        let goes_in = who.as_ref().filter(|_| other.is_none()).is_some_and(|who| {
            traits.may_be(self, who, Trait::Moves)
                || traits.finds(self, &"region".into(), Trait::Moves) == Some(true)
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
        self.diagnostics.note_of_stock(place, message);
    }
}

impl Traits<'_> {
    /// Whether something with this name can have a trait. That is taken to be so if no level places one.
    fn may_be(&mut self, reader: &RuleReader, name: &Selector, wanted: Trait) -> bool {
        self.finds(reader, name, wanted).unwrap_or(true)
    }

    /// As [`may_be`](Self::may_be), but `None` if no level places one and no type can have the trait.
    fn finds(&mut self, reader: &RuleReader, name: &Selector, wanted: Trait) -> Option<bool> {
        let key = (folded(name.name()), wanted);
        if let Some(&known) = self.found.get(&key) {
            return known;
        }
        let gains = |spec: &Spec, id: &str| {
            let gift = self.gifts.to(spec, id);
            wanted == Trait::Moves && gift.moves || gift.specs.iter().any(|it| wanted.is_in(it))
        };
        let mut is_placed = false;
        let has_one = |level| {
            let (world, mut passes) = (reader.start(level), false);
            name.each(world, |it| {
                is_placed = true;
                passes = passes || wanted.is_of(it) || gains(it.spec(), &it.id());
            });
            let mut types = types_in(world).filter(|it| it.1.has_tag(name.name()));
            passes || types.any(|(_, spec)| wanted.is_in(spec) || gains(spec, ""))
        };
        // Whatever is given the name may have the trait. A game's own blocks may give any name.
        let found = self.gifts.is_given_to_an_entity(name.name())
            || !reader.around.blocks.is_stock() && self.gifts.specs().any(|it| wanted.is_in(it))
            || (0..reader.starts.len()).any(has_one);
        let found = (found || is_placed).then_some(found);
        self.found.insert(key, found);
        found
    }

    /// Whether only terrain has a name, in some levels.
    fn is_only_terrain(&self, reader: &RuleReader, name: &Selector, levels: Range<usize>) -> bool {
        let has_entity = |world: &World| {
            let mut is_placed = false;
            name.each(world, |_| is_placed = true);
            is_placed || world.prefabs().any(|(_, spec, _)| spec.has_tag(name.name()))
        };
        let worlds = || levels.clone().map(|level| reader.start(level));
        worlds().any(|world| world.terrains().any(|it| name.names(it)))
            && !self.gifts.is_given_to_an_entity(name.name())
            && !worlds().any(has_entity)
    }
}
