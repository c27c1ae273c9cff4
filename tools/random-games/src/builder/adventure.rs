//! Offers, combat and zones. Only some games have them, since the solver's bound abstains from those.

use gamma_engine::{Collectable, Moveable, Spec, Tagged};

use super::Builder;

const ABILITIES: [&str; 3] = ["melee", "swim", "ledge_grab"];
const GRANTED: [&str; 6] = ["melee", "swim", "ledge_grab", "air_jump", "dash", "wall_jump"];

impl Builder {
    /// Gives a character some of the abilities of an adventure, and something to spend.
    pub(super) fn equip(&mut self, mut spec: Spec) -> Spec {
        for ability in ABILITIES {
            if self.chance(50) {
                spec = self.block(ability, spec);
            }
        }
        if self.chance(50) {
            spec = spec.set("knockback", [self.between(0.0, 12.0), self.between(0.0, 12.0)]);
        }
        spec.set("aims", self.chance(50)).set("score", self.random.u32(..4))
    }

    /// A stretch of ground with an offer, an enemy or a zone on it.
    pub(super) fn encounter(&mut self) {
        self.level.prefab("coin", Spec::new().size(0.5, 0.5).score_collectable());
        self.level
            .prefab("heart", Spec::new().size(0.5, 0.5).set("heals", 1).collectable().moveable());
        let spec = Spec::at(self.x + 2.0, self.ground).size(1, 1);
        match self.random.u32(..9) {
            0 => {
                let pickup = self.offer(spec);
                self.add("collectable", pickup);
            }
            1 => {
                let gate = self.offer(spec.size(1, 2.5));
                self.add("gate", gate);
            }
            2 => {
                let door = self.offer(spec.set("spawn", "back").set("prompt", ""));
                self.add("door", door);
            }
            3 => self.add("shooter", spec.set("aims", true).set("shot_interval", 2)),
            4 => self.add("breakable", spec.set("drops", ["coin", "heart"])),
            5 | 6 => self.foe(spec),
            _ => self.zone(),
        }
        self.floor(5.0);
    }

    fn offer(&mut self, spec: Spec) -> Spec {
        let spec = spec.set("costs", [("score", self.random.u32(..3))]).set("heals", 1);
        let spec = spec.set("grants", self.pick(&GRANTED)).set("adds", [("gems", 1)]);
        if self.chance(30) { spec.set("prompt", "Take") } else { spec }
    }

    fn foe(&mut self, spec: Spec) {
        let mut spec = spec.set("health", self.random.u32(1..4)).set("drops", ["coin", "heart"]);
        if self.chance(30) {
            spec = self.block("melee", spec);
        }
        if self.chance(30) {
            spec = spec.tagged(["platformer", "rebound", "weakhead"]);
        }
        let block = self.pick(&["chaser", "flying_chaser"]);
        let sight = self.between(2.0, 8.0);
        self.add(block, spec.set("sight", sight));
    }

    fn zone(&mut self) {
        let area = Spec::at(self.x, self.ground).size(5, self.between(1.0, 5.0));
        if self.chance(50) {
            return self.add("water", area);
        }
        let wind = [self.between(-4.0, 4.0), self.pick(&[0.0, 0.0, 8.0, -8.0])];
        let area = area.set("wind", wind).set("drag", self.between(0.0, 4.0));
        let scale = self.between(0.25, 2.0);
        self.add("zone", area.set("gravity_scale", scale));
    }
}
