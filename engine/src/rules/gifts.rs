//! What rules and pickups can do to entities in play, so that no check goes only by how one starts.
//!
//! An action is taken to reach all that has, or can be given, the name that it is done to, in any level.
//! So this errs only towards saying that something can happen.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::{Action, Rule, Subject, Trigger};
use crate::level::{Form, Origin, Step, VariantKey};
use crate::spec::Target;
use crate::{Blocks, EventKind, Game, Name, Selector, Spec, Tagged, Value, folded, same_name};

/// What a game's rules and `grants` can give, and to whom. See [`Game::gifts`].
#[derive(Debug, Default)]
pub struct Gifts {
    /// By the folded id or tag of whoever gets it.
    by_receiver: BTreeMap<Name, Gift>,
    /// By the name of each type or block that is given: what the levels make of it.
    types: BTreeMap<Name, Gift>,
    /// The folded ids of the players' characters.
    characters: Vec<Name>,
}

/// What play can do to one entity.
#[derive(Clone, Debug, Default)]
pub struct Gift {
    /// Each type, block or tag that it can be given.
    pub specs: Vec<Arc<Spec>>,
    /// Whether a rule can `launch` it or move it.
    pub moves: bool,
    /// Whether a rule can `hurt` it, which harms what nothing else can.
    pub hurts: bool,
    /// Whether a rule can `revoke` something of it.
    pub revokes: bool,
}

/// The receiver that every entity is.
const ANYTHING: &str = "";
const CHARACTER: &str = "character";

impl Game {
    /// Works out what its rules and `grants` can give to its entities.
    pub fn gifts(&self) -> Gifts {
        let mut gifts = Gifts::default();
        for level in &*self.levels {
            gifts.characters.extend(level.ids.range(..level.players as u32).map(|it| folded(it.1)));
            for spec in level.archetypes.iter().map(|it| &it.spec).chain(level.types.values()) {
                let granted = spec.get("grants").map_or(&[][..], Value::items);
                for name in granted.iter().filter_map(Value::as_text) {
                    gifts.give(self, CHARACTER, name);
                }
            }
            // A game's own block may give what it names to anything.
            for it in level.archetypes.iter().flat_map(|it| &it.references) {
                if it.target == Target::Type && it.field != "grants" {
                    gifts.give(self, ANYTHING, &it.name);
                }
            }
        }
        for rule in self.rules() {
            for step in rule.all_steps() {
                gifts.add(self, receiver(&step.entity, rule, self), &step.action);
            }
        }
        gifts
    }
}

impl Gifts {
    /// All that can be done to an entity with this spec and this id, which may be empty.
    pub fn to(&self, spec: &Spec, id: &str) -> Gift {
        let (mut all, mut seen) = (Gift::default(), BTreeSet::new());
        let mut names = vec![ANYTHING, id];
        names.extend(spec.tags.iter().map(Name::as_str));
        if spec.has_tag(CHARACTER) {
            names.extend(self.characters.iter().map(Name::as_str));
        }
        while let Some(name) = names.pop() {
            let name = folded(name);
            let Some(gift) = self.by_receiver.get(&name).filter(|_| seen.insert(name)) else {
                continue;
            };
            names.extend(gift.specs.iter().flat_map(|it| &it.tags).map(Name::as_str));
            all.specs.extend_from_slice(&gift.specs);
            all.moves |= gift.moves;
            all.hurts |= gift.hurts;
            all.revokes |= gift.revokes;
        }
        all
    }

    /// Each type, block or tag that is given to something or put in a cell, some more than once.
    pub fn specs(&self) -> impl Iterator<Item = &Arc<Spec>> {
        self.by_receiver.values().chain(self.types.values()).flat_map(|it| &it.specs)
    }

    /// The tags of those, some more than once.
    pub fn tags(&self) -> impl Iterator<Item = &str> {
        self.specs().flat_map(|it| &it.tags).map(Name::as_str)
    }

    /// Whether some entity, rather than only a cell, can be given this tag.
    pub fn is_given_to_an_entity(&self, tag: &str) -> bool {
        self.by_receiver.values().flat_map(|it| &it.specs).any(|it| it.has_tag(tag))
    }

    /// The names of the types and blocks among them.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.types.keys().map(Name::as_str)
    }

    fn add(&mut self, game: &Game, to: &str, action: &Action) {
        let tag = |tag| Arc::new(Spec::new().tagged([tag]));
        match action {
            Action::Grant(name) => self.give(game, to, name),
            Action::Become(name) => {
                self.give(game, to, name);
                // A type with no block makes a platform.
                if self.named(game, name).iter().any(|it| !it.has_tag("shape")) {
                    self.of(to).specs.push(tag("platform"));
                }
            }
            Action::SetTile(Some(name), _) => _ = self.named(game, name),
            Action::Tag(name, true) => self.of(to).specs.push(tag(name)),
            Action::Launch(_) | Action::MoveTo(_) => self.of(to).moves = true,
            Action::Hurt(_) => self.of(to).hurts = true,
            Action::Revoke(_) => self.of(to).revokes = true,
            _ => {}
        }
    }

    fn of(&mut self, receiver: &str) -> &mut Gift {
        self.by_receiver.entry(folded(receiver)).or_default()
    }

    fn give(&mut self, game: &Game, to: &str, name: &str) {
        let specs = self.named(game, name).to_vec();
        let given = &mut self.of(to).specs;
        // Many pickups, one after another, grant the same.
        if !given.ends_with(&specs) {
            given.extend(specs);
        }
    }

    /// Each level may define a name in its own way.
    fn named(&mut self, game: &Game, name: &str) -> &[Arc<Spec>] {
        let make = || {
            let form = Form { steps: vec![Step::Apply(name.into())], ..Form::default() };
            let (key, mut gift) = (VariantKey { origin: Origin::Terrain, form }, Gift::default());
            for level in &*game.levels {
                let spec = game.compiler.spec(game, level, &key);
                if gift.specs.last().is_none_or(|last| **last != spec) {
                    gift.specs.push(spec.into());
                }
            }
            gift
        };
        &self.types.entry(name.into()).or_insert_with(make).specs
    }
}

/// An id or a tag that every entity has which a subject of a rule can mean.
fn receiver<'a>(subject: &'a Subject, rule: &'a Rule, game: &Game) -> &'a str {
    use EventKind::{Arrived, Door, Landed};
    let name = match (subject, &rule.who, rule.trigger) {
        (Subject::Named(name) | Subject::Tagged(name), ..) | (Subject::Who, Some(name), _) => {
            name.name()
        }
        (Subject::Other, ..) => rule.other.as_ref().map_or(ANYTHING, Selector::name),
        (Subject::Who, _, Trigger::Event(Arrived | Door | Landed)) if game.players() > 0 => {
            CHARACTER
        }
        (Subject::Ids(_) | Subject::Any, ..) | (Subject::Who, _, Trigger::Event(_)) => ANYTHING,
        (Subject::Who | Subject::Character, ..) => CHARACTER,
    };
    // No spec shows these tags.
    let is_of_play = Blocks::tags_of_play().any(|(tag, _)| same_name(tag, name));
    if is_of_play || name.starts_with("key:") { ANYTHING } else { name }
}
