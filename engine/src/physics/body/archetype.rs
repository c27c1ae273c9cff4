//! What a body keeps when it is given another archetype.

use super::Body;
use crate::level::Archetype;
use crate::storage::Flags;
use crate::{Fixed, Heading};

/// The flags that come from a spec, or that stand for changes to those.
const OF_SPEC: Flags = Flags::ANY_TAG.union(Flags::SOLID).union(Flags::ABSENT);

impl Body {
    /// Goes from the archetype `old` to `new`, keeping its place and, where it can, its motion. What
    /// play has done to its tags and its heading stays too, unless it is to `forget` that.
    pub(crate) fn adopt(&mut self, old: &Archetype, new: &Archetype, forget: bool) {
        let fresh = Self::new(self.index, self.bounds(), self.archetype, new);
        let was_carried_along = self.flags.is_dynamic() || self.flags.contains(Flags::ON_PATH);
        let replaced = ((old.flags ^ new.flags) | OF_SPEC.only_if(forget)) - Flags::ALIVE;
        self.flags = (self.flags - replaced) | (new.flags & replaced) | Flags::MAY_OVERLAP;
        if self.flags.contains(Flags::ABSENT) {
            self.flags = (self.flags - Flags::SOLID - Flags::LADDER) | Flags::HIDDEN;
        }
        if old.motion.gravity != new.motion.gravity {
            self.set_gravity(new.motion.gravity);
        }
        if !self.flags.is_dynamic() {
            // Nothing stops a platform, so one that kept the speed of a fall would leave the world.
            if was_carried_along || old.motion.velocity != new.motion.velocity {
                self.come_to_rest();
                self.velocity = fresh.velocity;
            }
            self.heading = None;
        } else if walks(new) {
            let goes_on = fresh.heading != Some(Heading::Still);
            let heading = self.heading.filter(|&it| goes_on && it != Heading::Still);
            self.heading = None;
            heading.or(fresh.heading).into_iter().for_each(|heading| self.head(heading));
        } else if walks(old) || forget {
            self.heading = None;
        }
    }

    /// Ends the walk of a body that has nothing left to steer it.
    pub(crate) fn stop_walking(&mut self, old: &Archetype, new: &Archetype) {
        if walks(old) && !walks(new) && !self.flags.contains(Flags::THROWN) {
            self.velocity.x = Fixed::ZERO;
        }
    }
}

fn walks(Archetype { flags, motion, .. }: &Archetype) -> bool {
    let steers =
        motion.heading.is_some() || flags.intersects(Flags::PATROLLING | Flags::PLATFORMER);
    steers && flags.is_dynamic() && !flags.contains(Flags::CHARACTER)
}
