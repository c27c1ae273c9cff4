//! Blocks and closures with their types erased, as a world runs them.

use std::any::{Any, TypeId};
use std::borrow::Borrow;
use std::collections::BTreeMap;
use std::sync::Arc;

use crate::level::Archetype;
use crate::spec::{Attachment, Behaviour};
use crate::storage::{Column, StateCell, new_column};
use crate::{
    Block, Contact, Entity, EntityMut, EntityView, Fields, Json, Name, Phase, Spec, Value, Vector,
    World,
};

/// An occasion on which an entity's behaviours run.
pub(super) enum Hook<'a> {
    Update,
    Collided(&'a Contact),
    Parted(Entity),
    Offered(Entity, &'a mut bool),
    Hurt(&'a mut u32),
    Revived,
    /// With the archetype that the entity had.
    Changed(&'a Archetype),
    /// With what each block saved, by its name.
    Restore(&'a BTreeMap<Name, Value>),
    /// With each state that lasts, by the name of its block.
    RestoreState(&'a BTreeMap<Name, Json>),
}

pub(super) trait Script: Any + Send + Sync {
    fn run(&self, hook: &mut Hook, me: &mut EntityMut, cell: StateCell);

    /// What lasts of the state in one row of its column.
    fn save(&self, _column: &dyn Column, _row: usize) -> Option<Value> {
        None
    }

    /// The state in one row of its column, if all of it lasts and it is not as it started.
    fn lasting_state(&self, _column: &dyn Column, _row: usize) -> Option<Json> {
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
            let Some(home) = me.world.state.tables.get_mut(cell) else { return };
            std::mem::swap(&mut state, home);
        }
        match hook {
            Hook::Update => self.update(&mut state, me),
            Hook::Collided(contact) => self.collided(&mut state, me, contact),
            Hook::Parted(other) => self.parted(&mut state, me, *other),
            Hook::Offered(character, takes) => self.offered(&mut state, me, *character, takes),
            Hook::Hurt(damage) => self.hurt(&mut state, me, damage),
            Hook::Revived => self.revived(&mut state, me),
            Hook::Changed(old) => {
                old.block::<B>().into_iter().for_each(|before| self.changed(&mut state, me, before))
            }
            Hook::RestoreState(saved) if B::LASTS => {
                if let Some(saved) =
                    saved.get(B::NAME).and_then(|it| it.read_over(&B::State::default()))
                {
                    state = saved;
                }
            }
            Hook::RestoreState(_) => {}
            Hook::Restore(saved) => {
                saved.get(B::NAME).into_iter().for_each(|it| self.restore(&mut state, me, it))
            }
        }
        if has_state && let Some(home) = me.world.state.tables.get_mut(cell) {
            *home = state;
        }
    }

    fn save(&self, column: &dyn Column, row: usize) -> Option<Value> {
        Block::save(self, column.get(row)?)
    }

    fn lasting_state(&self, column: &dyn Column, row: usize) -> Option<Json> {
        if !B::LASTS {
            return None;
        }
        Some(Json::of(column.get::<B::State>(row)?))
            .filter(|it| *it != Json::of(&B::State::default()))
    }

    fn smallest_size(&self, size: Vector) -> Vector {
        Block::smallest_size(self, size)
    }
}

type Action = dyn Fn(&mut EntityMut) + Send + Sync;
type Reaction = dyn Fn(&mut EntityMut, &Contact) + Send + Sync;

/// A closure on a spec.
enum Rule {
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
}

impl Behaviour {
    #[inline]
    pub(super) fn script(&self) -> &dyn Script {
        &**self.script.downcast_ref::<Box<dyn Script>>().expect("only this file makes behaviours")
    }
}

impl Archetype {
    #[inline]
    fn block<B: Block>(&self) -> Option<&B> {
        (self.behaviours[self.column_of(TypeId::of::<B>())?].script() as &dyn Any).downcast_ref()
    }
}

impl Attachment {
    pub(crate) fn block<B: Block>() -> Self {
        let read = |fields: &mut Fields| Behaviour {
            name: Some(Name::new_static(B::NAME)),
            script: Arc::new(Box::new(B::read(fields)) as Box<dyn Script>),
            script_type: TypeId::of::<B>(),
            new_column: new_column::<B::State>,
            phase: B::PHASE,
            feels_contacts: B::FEELS_CONTACTS,
        };
        let (name, code) = (Some(B::NAME), Some(TypeId::of::<B>()));
        Self { name, events: B::EVENTS, code, apply: Some(Spec::with::<B>), read: Arc::new(read) }
    }

    fn rule<F: 'static>(closure: F, wrap: impl FnOnce(F) -> Rule) -> Self {
        let rule = wrap(closure);
        let behaviour = Behaviour {
            name: None,
            script_type: TypeId::of::<Rule>(),
            new_column: new_column::<()>,
            phase: if matches!(rule, Rule::Movement(_)) { Phase::Control } else { Phase::Normal },
            feels_contacts: matches!(rule, Rule::Collided(_)),
            script: Arc::new(Box::new(rule) as Box<dyn Script>),
        };
        let code = (size_of::<F>() == 0).then(TypeId::of::<F>);
        Self {
            name: None,
            events: &[],
            code,
            apply: None,
            read: Arc::new(move |_| behaviour.clone()),
        }
    }
}

impl Spec {
    /// Applies a [`Block`]: its defaults, its name as a tag, and its behaviour after what is there.
    pub fn with<B: Block>(self) -> Self {
        let mut spec = B::fill(self);
        spec.add_tags([B::NAME]);
        spec.behaving_as::<B>()
    }

    /// Adds a handler for contacts. It runs after those that the spec already has.
    pub fn collided(
        self,
        handler: impl Fn(&mut EntityMut, &Contact) + Send + Sync + 'static,
    ) -> Self {
        self.attach(Attachment::rule(handler, |handler| Rule::Collided(Box::new(handler))))
    }

    /// Steers with `rule` every tick, in place of stock walking or player control, unless the spec
    /// has a movement rule already.
    pub fn moves_by(mut self, rule: impl Fn(&mut EntityMut) + Send + Sync + 'static) -> Self {
        self.movement_rule
            .get_or_insert_with(|| Attachment::rule(rule, |rule| Rule::Movement(Box::new(rule))));
        self
    }

    /// Runs `rule` when harm would kill the entity, unless the spec has a death rule already. The
    /// entity lives on unless the rule calls [`die`](EntityMut::die). No rule stops a crush or a fall.
    pub fn dies_by(mut self, rule: impl Fn(&mut EntityMut) + Send + Sync + 'static) -> Self {
        self.death_rule
            .get_or_insert_with(|| Attachment::rule(rule, |rule| Rule::Death(Box::new(rule))));
        self
    }

    /// Adds a block's behaviour alone, without its defaults or its tag.
    pub(crate) fn behaving_as<B: Block>(self) -> Self {
        self.attach(Attachment::block::<B>())
    }
}

impl<W: Borrow<World>> EntityView<W> {
    /// The settings of one of its blocks.
    pub fn block<B: Block>(&self) -> Option<&B> {
        self.archetype().block()
    }

    /// The state of one of its blocks. While that block's hook runs, the hook has it instead.
    pub fn state<B: Block>(&self) -> Option<&B::State> {
        self.world.borrow().state.tables.get(self.cell::<B>()?)
    }

    #[inline]
    fn cell<B: Block>(&self) -> Option<StateCell> {
        let archetype = self.archetype();
        Some(archetype.cell(archetype.column_of(TypeId::of::<B>())?, self.archetype_and_row().1))
    }
}

impl EntityMut<'_> {
    /// The state of one of its blocks, to change. This wakes the entity.
    pub fn state_mut<B: Block>(&mut self) -> Option<&mut B::State> {
        let cell = self.cell::<B>()?;
        self.world.wake(self.entity.index);
        self.world.state.tables.get_mut(cell)
    }
}
