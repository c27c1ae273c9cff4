//! The things that stand about in a level.

use gamma_engine::{Spec, Tagged, Vector};

use super::Builder;

/// The blocks that are never a fixed solid, and so may stand where a character arrives.
const LOOSE: [&str; 12] = [
    "ladder",
    "region",
    "collectable",
    "score_collectable",
    "moveable",
    "pushable",
    "enemy",
    "platform_enemy",
    "patrol_enemy",
    "jumping_enemy",
    "projectile",
    "checkpoint",
];

const FIXED: [&str; 10] = [
    "rectangle",
    "platform",
    "death_platform",
    "one_way",
    "conveyor",
    "slippery",
    "spring",
    "crumbling",
    "breakable",
    "shooter",
];

impl Builder {
    /// Adds anything at all, on or above the ground at `x`.
    pub(super) fn any_prop(&mut self, x: f64) {
        let name = if self.chance(50) { self.pick(&FIXED) } else { self.pick(&LOOSE) };
        self.prop(name, x);
    }

    /// Adds something that leaves room for a character.
    pub(super) fn loose_prop(&mut self, x: f64) {
        let name = self.pick(&LOOSE);
        self.prop(name, x);
    }

    /// Adds an entity of this block, on or above the ground at `x`.
    pub(super) fn prop(&mut self, name: &'static str, x: f64) {
        let (spec, speed) = (Spec::at(x, self.ground).size(1, 1), self.between(1.0, 6.0));
        let (aloft, way) = (self.ground + self.between(1.0, 3.5), self.pick(&[-1.0, 1.0]));
        let heading = if way < 0.0 { "left" } else { "right" };
        let spec = match name {
            "ladder" => spec.size(1, self.between(2.0, 6.0)),
            "collectable" | "score_collectable" => spec.size(0.5, 0.5),
            "moveable" => spec.velocity(way * speed, 0),
            "pushable" => spec.size(self.between(0.5, 1.5), self.between(0.5, 1.5)),
            "enemy" => spec.set("heading", heading).speed(speed).tagged(["rebound"]),
            "platform_enemy" if self.chance(30) => spec.set("health", 2),
            "platform_enemy" if self.chance(30) => spec.tagged(["reincarnate"]),
            "platform_enemy" => spec.speed(speed),
            "patrol_enemy" => spec.set("limit_left", x - 1.0).set("limit_right", x + 2.0),
            "projectile" => spec.size(0.25, 0.25).velocity(way * speed, 0),
            "platform" => {
                let end = Vector::new(self.between(-1.0, 1.0), self.between(-3.0, 3.0));
                spec.size(2, 0.5).set("bottom", aloft).set("travel", vec![end]).speed(speed)
            }
            "death_platform" => spec.size(1, 0.5).set("solid", self.chance(50)),
            "one_way" => spec.size(2, 0.25).set("bottom", aloft),
            "conveyor" => spec.size(2, 0.25).set("belt_speed", way * 1.5 * speed),
            "slippery" => spec.size(2, 0.25),
            "spring" => {
                let push = if self.chance(50) { 0.0 } else { way * 4.0 * speed };
                spec.size(1, 0.5).set("spring_push", push).set("spring_height", 2.0 + speed)
            }
            "crumbling" => spec.set("regrow_time", self.pick(&[0, 1, 2])),
            "breakable" if self.chance(50) => spec.set("bottom", aloft),
            "breakable" if self.chance(30) => spec.set("health", 2),
            "shooter" => spec.set("heading", heading).set("shot_interval", 2),
            _ => spec,
        };
        self.add(name, spec);
    }
}
