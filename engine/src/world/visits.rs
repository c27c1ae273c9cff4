//! Where the characters have been.

use super::World;

impl World {
    /// Whether the characters are in this level, or have been. Saves keep this.
    pub fn has_visited(&self, level: usize) -> bool {
        let idle = u16::try_from(level).ok().and_then(|level| self.idle.get(level));
        level == self.level() || idle.is_some_and(|idle| idle.visit.arrival > 0)
    }

    /// The level that the characters were in last, other than this one.
    pub fn previous_level(&self) -> Option<usize> {
        let visited = self.idle.iter().filter(|(_, idle)| idle.visit.arrival > 0);
        visited.max_by_key(|(_, idle)| idle.visit.arrival).map(|(level, _)| level.into())
    }
}
