//! How chips refer to each other: by name, or by handle.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::Name;
use crate::names::name_from;

/// A handle on one chip, which can be kept in a state or sent as data. That of a chip which was
/// [made](super::Context::make) goes stale, safely, when the chip ends. It shows as `#12`, which
/// also serves as that chip's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ChipId(pub(super) u64);

impl fmt::Display for ChipId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "#{}", self.0)
    }
}

/// Which chips are meant. A handle converts to one, and so does any kind of text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target<'a> {
    /// Every chip of this name. Within a chip that was made, a name that one of its own descendants
    /// has means only those.
    Name(&'a str),
    /// This one.
    Id(ChipId),
}

impl Target<'_> {
    #[inline]
    pub(super) fn to_name(self) -> Name {
        match self {
            Self::Name(name) => name_from(name),
            Self::Id(id) => smol_str::format_smolstr!("{id}"),
        }
    }

    pub(super) fn id(self) -> Option<ChipId> {
        match self {
            Self::Name(name) => name.strip_prefix('#')?.parse().ok().map(ChipId),
            Self::Id(id) => Some(id),
        }
    }
}

impl From<ChipId> for Target<'_> {
    fn from(id: ChipId) -> Self {
        Self::Id(id)
    }
}

impl<'a, T: AsRef<str> + ?Sized> From<&'a T> for Target<'a> {
    #[inline]
    fn from(name: &'a T) -> Self {
        Self::Name(name.as_ref())
    }
}
