//! Blocks and closures as a spec holds them. Their code is opaque here: only a world can run it.

use std::any::{Any, TypeId};
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::{Field, Fields, Spec};
use crate::Name;
use crate::storage::Column;

/// An entity's blocks run in this order, and within a phase in the order in which they were applied.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Phase {
    /// Ordinary steering: running, jumping, following a path. A [movement rule](crate::Spec::moves_by) replaces it.
    Control,
    /// Has the first claim on what steering left unused.
    Early,
    /// Most blocks.
    Normal,
    /// Sees the velocity that will really be used.
    Late,
    /// Updates once everything has moved, rather than before.
    AfterMove,
}

/// A block with its settings read, or a closure.
#[derive(Clone)]
pub(crate) struct Behaviour {
    /// What doors and saves know it by; `None` for a closure.
    pub(crate) name: Option<Name>,
    /// A `Box<dyn Script>`.
    pub(crate) script: Arc<dyn Any + Send + Sync>,
    pub(crate) script_type: TypeId,
    /// Makes an empty store for its state.
    pub(crate) new_column: fn() -> Box<dyn Column>,
    pub(crate) phase: Phase,
    pub(crate) feels_contacts: bool,
}

/// As a message names it.
impl fmt::Display for Behaviour {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "the block `{}`", self.name.as_deref().unwrap_or_default())
    }
}

/// A [`Behaviour`] before its spec's fields are final.
#[derive(Clone)]
pub(crate) struct Attachment {
    /// `None` for a closure.
    pub(crate) name: Option<&'static str>,
    pub(crate) events: &'static [&'static str],
    /// The type of a block, or of a closure that captures nothing and so is the same wherever it was made.
    pub(crate) code: Option<TypeId>,
    /// For a block, [`Spec::with`].
    pub(crate) apply: Option<fn(Spec) -> Spec>,
    pub(crate) read: Arc<dyn Fn(&mut Fields) -> Behaviour + Send + Sync>,
}

impl Attachment {
    /// The fields that some blocks read.
    pub(crate) fn fields_of(blocks: &[Self]) -> Vec<Field> {
        Fields::declared_by(|fields| blocks.iter().for_each(|block| _ = (block.read)(fields)))
    }

    fn identity(&self) -> Result<TypeId, *const ()> {
        self.code.ok_or(Arc::as_ptr(&self.read).cast())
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
        f.write_str(self.name.unwrap_or("a closure"))
    }
}
