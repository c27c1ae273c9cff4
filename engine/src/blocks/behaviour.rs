//! Blocks and closures with their types erased, as a world runs them.

use std::any::{Any, TypeId};
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::{Block, Phase};
use crate::world::{Column, StateCell};
use crate::{Contact, Entity, EntityMut, Fields, Name, Value, Vector};

/// An occasion on which an entity's behaviours run.
pub(crate) enum Hook<'a> {
    Update,
    Collided(&'a Contact),
    Parted(Entity),
    Hurt(&'a mut u32),
    Revived,
    Restore(&'a Value),
}

pub(crate) trait Script: Any + Send + Sync {
    fn run(&self, hook: &mut Hook, me: &mut EntityMut, cell: StateCell);

    /// An empty store for its state.
    fn column(&self) -> Box<dyn Column>;

    /// What lasts of the state in one row of its column.
    fn save(&self, _column: &dyn Column, _row: usize) -> Option<Value> {
        None
    }

    fn smallest_size(&self, size: Vector) -> Vector {
        size
    }
}

impl<B: Block> Script for B {
    fn run(&self, hook: &mut Hook, me: &mut EntityMut, cell: StateCell) {
        // The state leaves the world for the call, so that the hook can have both.
        let has_state = size_of::<B::State>() > 0;
        let mut state = B::State::default();
        if has_state {
            let Some(home) = me.world().state_in(cell) else { return };
            std::mem::swap(&mut state, home);
        }
        match hook {
            Hook::Update => self.update(&mut state, me),
            Hook::Collided(contact) => self.collided(&mut state, me, contact),
            Hook::Parted(other) => self.parted(&mut state, me, *other),
            Hook::Hurt(damage) => self.hurt(&mut state, me, damage),
            Hook::Revived => self.revived(&mut state, me),
            Hook::Restore(saved) => self.restore(&mut state, me, saved),
        }
        if has_state && let Some(home) = me.world().state_in(cell) {
            *home = state;
        }
    }

    fn column(&self) -> Box<dyn Column> {
        Box::new(Vec::<B::State>::new())
    }

    fn save(&self, column: &dyn Column, row: usize) -> Option<Value> {
        Block::save(self, (column as &dyn Any).downcast_ref::<Vec<B::State>>()?.get(row)?)
    }

    fn smallest_size(&self, size: Vector) -> Vector {
        Block::smallest_size(self, size)
    }
}

type Action = dyn Fn(&mut EntityMut) + Send + Sync;
type Reaction = dyn Fn(&mut EntityMut, &Contact) + Send + Sync;

/// A closure on a spec.
pub(crate) enum Rule {
    Movement(Box<Action>),
    Death(Box<Action>),
    Collided(Box<Reaction>),
}

impl Script for Rule {
    fn run(&self, hook: &mut Hook, me: &mut EntityMut, _: StateCell) {
        match (self, hook) {
            (Self::Movement(rule), Hook::Update) => rule(me),
            (_, Hook::Update) => me.rest(),
            (Self::Collided(rule), Hook::Collided(contact)) => rule(me, contact),
            (Self::Death(rule), Hook::Hurt(damage)) if **damage > 0 => {
                **damage = 0;
                rule(me);
            }
            _ => {}
        }
    }

    fn column(&self) -> Box<dyn Column> {
        Box::new(Vec::<()>::new())
    }
}

/// A block with its settings read, or a rule.
#[derive(Clone)]
pub(crate) struct Behaviour {
    /// `None` for a rule.
    pub(crate) name: Option<Name>,
    pub(crate) script: Arc<dyn Script>,
    pub(crate) script_type: TypeId,
    pub(crate) phase: Phase,
    pub(crate) feels_contacts: bool,
}

/// As a message names it.
impl fmt::Display for Behaviour {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "the block `{}`", self.name.as_deref().unwrap_or_default())
    }
}

/// A [`Behaviour`] as a spec holds it, before its fields are final.
#[derive(Clone)]
pub(crate) enum Attachment {
    Block {
        name: &'static str,
        events: &'static [&'static str],
        block: TypeId,
        read: fn(&mut Fields) -> Behaviour,
    },
    /// `closure` is known if it captures nothing, and so is the same wherever it was made.
    Rule { closure: Option<TypeId>, rule: Arc<Rule> },
}

impl Attachment {
    pub(crate) fn block<B: Block>() -> Self {
        let read = |fields: &mut Fields| Behaviour {
            name: Some(Name::new_static(B::NAME)),
            script: Arc::new(B::read(fields)),
            script_type: TypeId::of::<B>(),
            phase: B::PHASE,
            feels_contacts: B::FEELS_CONTACTS,
        };
        Self::Block { name: B::NAME, events: B::EVENTS, block: TypeId::of::<B>(), read }
    }

    pub(crate) fn rule<F: 'static>(closure: F, wrap: impl FnOnce(F) -> Rule) -> Self {
        Self::Rule {
            closure: (size_of::<F>() == 0).then(TypeId::of::<F>),
            rule: Arc::new(wrap(closure)),
        }
    }

    pub(crate) fn name(&self) -> Option<&'static str> {
        if let Self::Block { name, .. } = self { Some(name) } else { None }
    }

    pub(crate) fn events(&self) -> &'static [&'static str] {
        if let Self::Block { events, .. } = self { events } else { &[] }
    }

    pub(crate) fn read(&self, fields: &mut Fields) -> Behaviour {
        match self {
            Self::Block { read, .. } => read(fields),
            Self::Rule { rule, .. } => Behaviour {
                name: None,
                script: rule.clone(),
                script_type: TypeId::of::<Rule>(),
                phase: if matches!(**rule, Rule::Movement(_)) {
                    Phase::Control
                } else {
                    Phase::Normal
                },
                feels_contacts: matches!(**rule, Rule::Collided(_)),
            },
        }
    }

    fn identity(&self) -> Result<TypeId, *const Rule> {
        match self {
            Self::Block { block, .. } => Ok(*block),
            Self::Rule { closure, rule } => closure.ok_or(Arc::as_ptr(rule)),
        }
    }
}

impl PartialEq for Attachment {
    fn eq(&self, other: &Self) -> bool {
        self.identity() == other.identity()
    }
}

impl Eq for Attachment {}

impl Hash for Attachment {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.identity().hash(hasher);
    }
}

impl fmt::Debug for Attachment {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name().unwrap_or("a closure"))
    }
}
