//! The trait for behaviour with fields and state.

use crate::{Contact, Entity, EntityMut, Fields, Phase, Spec, State, Value, Vector};

/// Behaviour that any entity can be given, with its own fields and its own state.
///
/// The implementing type holds the settings, which never change. What does change goes in
/// [`State`](Self::State), which the world keeps for each entity, so that snapshots hold it. Apply a
/// block with [`Spec::with`]; add it to [`Blocks`](crate::Blocks) to name it in level files.
///
/// ```
/// use gamma_engine::prelude::*;
///
/// /// Gives way after so many landings.
/// struct Brittle {
///     landings: u32,
/// }
///
/// impl Block for Brittle {
///     const NAME: &str = "brittle";
///     type State = u32;
///
///     fn read(fields: &mut Fields) -> Self {
///         Self { landings: fields.count("landings", 3, "How many landings it bears.") }
///     }
///
///     fn collided(&self, landed: &mut u32, me: &mut EntityMut, contact: &Contact) {
///         *landed += u32::from(contact.began && contact.side == Side::Top);
///         if *landed >= self.landings {
///             me.die();
///         }
///     }
/// }
///
/// let ledge = Spec::at(0, 0).size(4, 1).set("landings", 2).with::<Brittle>();
/// ```
#[expect(unused_variables, reason = "the names document the hooks")]
pub trait Block: Sized + Send + Sync + 'static {
    /// Its `type` in level files, and the tag that it adds. In snake_case.
    const NAME: &'static str;

    /// What it does, in a sentence, for editors and the manual.
    const DOC: &'static str = "";

    /// The events of its own that it [emits](EntityMut::emit). Effects, sounds and scenarios can then
    /// name them as they do the stock ones.
    const EVENTS: &'static [&'static str] = &[];

    /// When its hooks run, among those of the entity's other blocks.
    const PHASE: Phase = Phase::Normal;

    /// Set this to `false` if none of `collided`, `parted` and `offered` is written: contacts are then not
    /// gathered for this block's sake, which matters in a crowd.
    const FEELS_CONTACTS: bool = true;

    /// Set this to make all of its state last: a respawn leaves it as it is, and saves keep it. They
    /// hold its fields by name, so a save still opens when a field is added, removed or given another
    /// type; that field then has its default. To keep only a part, write [`save`](Self::save) instead.
    const LASTS: bool = false;

    /// What it remembers for each entity; `()` for nothing.
    type State: State;

    /// Applies the blocks that this one builds on, and gives defaults with [`Spec::or`].
    fn fill(spec: Spec) -> Spec {
        spec
    }

    /// Reads, and so declares, its fields.
    fn read(fields: &mut Fields) -> Self;

    /// Runs every tick while the entity is alive and not [resting](EntityMut::rest).
    fn update(&self, state: &mut Self::State, me: &mut EntityMut) {
        me.rest();
    }

    /// Runs, after everything has moved, for each contact of the tick. Standing on something, or
    /// overlapping something that is not solid, is a contact on every tick.
    fn collided(&self, state: &mut Self::State, me: &mut EntityMut, contact: &Contact) {}

    /// Runs when a contact with `other` ends.
    fn parted(&self, state: &mut Self::State, me: &mut EntityMut, other: Entity) {}

    /// Runs on each tick in which a character touches the entity, if that is a collectable or a door
    /// other than an open edge. `takes` says whether the character now collects it or goes through.
    /// A block that does not [feel contacts](Self::FEELS_CONTACTS) is not asked.
    fn offered(
        &self,
        state: &mut Self::State,
        me: &mut EntityMut,
        character: Entity,
        takes: &mut bool,
    ) {
    }

    /// Runs when the entity is harmed. It dies unless some block lowers `damage` to zero.
    fn hurt(&self, state: &mut Self::State, me: &mut EntityMut, damage: &mut u32) {}

    /// Runs when the entity respawns or reincarnates. By default, the state starts afresh unless
    /// it [lasts](Self::LASTS).
    fn revived(&self, state: &mut Self::State, me: &mut EntityMut) {
        if !Self::LASTS {
            *state = Self::State::default();
        }
    }

    /// Runs when the entity has [changed form](EntityMut::apply) and kept this block, whose settings
    /// were `before`. It should set the block's tags again, which may have ended with another block.
    fn changed(&self, state: &mut Self::State, me: &mut EntityMut, before: &Self) {}

    /// What lasts of its state, for saves to keep; by default, nothing. Give `None` while the state
    /// is as it started.
    fn save(&self, state: &Self::State) -> Option<Value> {
        None
    }

    /// Runs when a game is [resumed](crate::World::resume), with a fresh state and what
    /// [`save`](Self::save) gave, perhaps in an older release. It should set the block's tags again.
    fn restore(&self, state: &mut Self::State, me: &mut EntityMut, saved: &Value) {}

    /// The smallest that it can make an entity of this size. A character is put down so small where
    /// nothing larger fits.
    fn smallest_size(&self, size: Vector) -> Vector {
        size
    }
}
