//! How chips end and begin.

use super::Data;
use crate::Name;

/// How a chip ended, which is also how the next one begins. A name converts to one, and so does `()`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Signal {
    /// What a [`StateMachine`](crate::chips::StateMachine) goes by.
    pub name: Name,
    /// What is passed on.
    pub data: Data,
}

impl Signal {
    /// It ended in the ordinary way.
    pub const DONE: Self = Self::stock("done");
    /// Its [`Sequence`](crate::chips::Sequence) moved on early.
    pub const SKIPPED: Self = Self::stock("skipped");
    /// It was [removed](super::Context::remove), or its parent no longer wanted it.
    pub const REMOVED: Self = Self::stock("removed");

    /// A signal that carries data.
    pub fn new(name: &str, data: impl Into<Data>) -> Self {
        Self { name: name.into(), data: data.into() }
    }

    const fn stock(name: &'static str) -> Self {
        Self { name: Name::new_static(name), data: Data::None }
    }
}

impl From<()> for Signal {
    fn from((): ()) -> Self {
        Self::DONE
    }
}

impl From<&str> for Signal {
    fn from(name: &str) -> Self {
        Self::new(name, Data::None)
    }
}

impl From<&Signal> for Signal {
    fn from(signal: &Signal) -> Self {
        signal.clone()
    }
}
