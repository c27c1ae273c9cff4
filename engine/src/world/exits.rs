//! Where doors lead, for those who plan a route.

use std::borrow::Borrow;

use super::{EntityView, World};
use crate::Vector;

/// Where a door leads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Destination {
    /// The index of the level.
    pub level: usize,
    /// The spawn that the door names there, or else `main`.
    pub spawn: Vector,
    /// For an open edge: what is added to the character's position, in place of going to `spawn`.
    pub offset: Option<Vector>,
}

impl<W: Borrow<World>> EntityView<W> {
    /// Where it leads if it is a door; `None` for one that ends the game.
    pub fn destination(&self) -> Option<Destination> {
        let exit = &self.archetype().exit;
        let level = exit.level.as_ref()?.as_number()? as usize;
        let name = exit.spawn.as_deref().unwrap_or("main");
        let spawn = self.world.borrow().game.levels[level].spawn(name).unwrap_or_default();
        Some(Destination { level, spawn, offset: exit.offset })
    }
}
