//! Slopes of every gradient, with things to walk, be pushed and be thrown up them.

use gamma_engine::{Spec, Tagged};

use super::Builder;

impl Builder {
    /// A ramp up or down to new ground, or else a one-way ramp over level ground.
    pub(super) fn hill(&mut self) {
        if self.chance(60) {
            let prop = self.pick(&["pushable", "platform_enemy", "enemy", "spring", "platform"]);
            self.prop(prop, self.x + 0.5);
        }
        self.floor(2.0);
        let (width, rise) = (f64::from(self.random.i32(1..=6)), f64::from(self.random.i32(1..=4)));
        let descends = self.ground > rise && self.chance(40);
        if descends {
            self.ground -= rise;
        }
        let ramp = Spec::at(self.x, self.ground).size(width, rise);
        let ramp = ramp.set("rises", if descends { "left" } else { "right" });
        let is_one_way = self.chance(25);
        self.add("slope", if is_one_way { ramp.tagged(["one_way"]) } else { ramp });
        self.floor(width);
        // Some ramps end in the air, and some at the foot of a cliff.
        if !descends && !is_one_way {
            self.ground += rise + self.pick(&[0.0, 0.0, 0.0, 4.0, -rise]);
        }
    }
}
