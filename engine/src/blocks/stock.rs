//! The blocks that only fill in a spec. They work on a [`Spec`] and on anything that converts to one.

use super::{Climb, CornerCorrection, DropThrough, Jump, Running};
use crate::Spec;

/// Tags, which drive behaviour on any entity.
pub trait Tagged: Into<Spec> {
    /// Adds to the tags that are there.
    fn tagged<T: AsRef<str>>(self, tags: impl IntoIterator<Item = T>) -> Spec {
        let mut spec = self.into();
        spec.add_tags(tags);
        spec
    }
}

/// A box: what every other block builds on.
pub trait Rectangle: Tagged {
    /// Alive and solid unless the spec says otherwise, and with no behaviour.
    fn rectangle(self) -> Spec {
        self.tagged(["shape"])
    }
}

/// Things to stand on.
pub trait Platform: Rectangle {
    /// Still, unless it has a `path`, a `travel` or a `velocity`.
    fn platform(self) -> Spec {
        self.rectangle().tagged(["platform"])
    }

    /// Kills a character that touches it.
    fn death_platform(self) -> Spec {
        self.platform().tagged(["deathtouch"])
    }

    /// Solid on one side only: the top, unless `solid_side` names another.
    fn one_way(self) -> Spec {
        self.platform().tagged(["one_way"])
    }

    /// A ramp that fills its box, and is high on the side that `rises` names: the right by default.
    fn slope(self) -> Spec {
        self.platform().or("rises", "right").tagged(["slope"])
    }

    /// Can be climbed, and its top can be stood on.
    fn ladder(self) -> Spec {
        self.rectangle().tagged(["ladder"])
    }

    /// Moves what stands on it, at `belt_speed`.
    fn conveyor(self) -> Spec {
        self.platform().or("belt_speed", 3).tagged(["conveyor"])
    }

    /// Ground with little `friction`.
    fn slippery(self) -> Spec {
        self.platform().or("friction", 0.1).tagged(["slippery"])
    }
}

/// Ways out, and other places to walk into.
pub trait Door: Rectangle {
    /// Leads a character that touches it to `level` and `spawn`; with neither, it ends the game.
    fn door(self) -> Spec {
        self.rectangle().tagged(["door"])
    }

    /// Reports what enters and leaves it.
    fn region(self) -> Spec {
        self.rectangle().tagged(["region"])
    }
}

/// Things to pick up.
pub trait Collectable: Rectangle {
    /// Vanishes when a character touches it.
    fn collectable(self) -> Spec {
        self.rectangle().tagged(["collectable"])
    }

    /// A collectable that adds its `score` to the character's.
    fn score_collectable(self) -> Spec {
        self.collectable().tagged(["score_collectable"])
    }
}

/// Bodies, which fall and are stopped by solids.
pub trait Moveable: Rectangle {
    /// Keeps its `velocity`, with no friction, until a solid stops that axis.
    fn moveable(self) -> Spec {
        self.rectangle().tagged(["moveable"])
    }

    /// A crate, which characters push along at up to its `speed`.
    fn pushable(self) -> Spec {
        self.moveable().tagged(["pushable"])
    }
}

/// Bodies that walk by themselves.
pub trait Enemy: Moveable {
    /// Harmless, and still unless it has a `heading`.
    fn enemy(self) -> Spec {
        self.moveable().tagged(["enemy"])
    }

    /// Walks to and fro on its ground. It kills by touch, and dies when stomped.
    fn platform_enemy(self) -> Spec {
        self.enemy().tagged(["deathtouch", "weakhead", "rebound", "platformer"])
    }

    /// Walks between `limit_left` and `limit_right`. It kills by touch, and dies when stomped.
    fn patrol_enemy(self) -> Spec {
        self.enemy().tagged(["deathtouch", "weakhead", "rebound", "patrolling"])
    }

    /// Jumps whenever it lands. It kills by touch, and dies when stomped.
    fn jumping_enemy(self) -> Spec {
        self.enemy().tagged(["deathtouch", "weakhead", "jumping"])
    }
}

/// The bodies that players control.
pub trait Character: Moveable {
    /// Runs, jumps, climbs ladders and drops through one-way platforms.
    fn character(self) -> Spec {
        let spec =
            self.moveable().tagged(["character"]).behaving_as::<Running>().behaving_as::<Climb>();
        spec.behaving_as::<DropThrough>().behaving_as::<Jump>().behaving_as::<CornerCorrection>()
    }
}

impl<T: Into<Spec>> Tagged for T {}
impl<T: Into<Spec>> Rectangle for T {}
impl<T: Into<Spec>> Platform for T {}
impl<T: Into<Spec>> Door for T {}
impl<T: Into<Spec>> Collectable for T {}
impl<T: Into<Spec>> Moveable for T {}
impl<T: Into<Spec>> Enemy for T {}
impl<T: Into<Spec>> Character for T {}
