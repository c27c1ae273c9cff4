//! Characters of many sizes, numbers and abilities.

use gamma_engine::Spec;

use super::Builder;

/// The widest and the tallest that a character is, in units.
pub(super) const LARGEST: (f64, f64) = (1.5, 4.0);

const ABILITIES: [&str; 8] =
    ["wall_slide", "wall_jump", "air_jump", "dash", "crouch", "step_up", "snap_down", "shooter"];

/// Fields, each with the least and the most that it is set to.
const NUMBERS: [(&str, f64, f64); 15] = [
    ("speed", 4.0, 16.0),
    ("gravity", 20.0, 120.0),
    ("max_fall", 4.0, 40.0),
    ("jump_height", 1.0, 5.0),
    ("jump_cut", 0.0, 1.0),
    ("coyote_time", 0.0, 1.0),
    ("fall_gravity", 0.25, 2.5),
    ("hang_speed", 0.0, 8.0),
    ("air_control", 0.25, 1.5),
    ("deceleration", 20.0, 200.0),
    ("stomp_height", 0.0, 5.0),
    ("corner_correction", 0.0, 1.0),
    ("climb_speed", 0.0, 15.0),
    ("dash_time", 0.0, 0.75),
    ("respawn_delay", 0.0, 1.0),
];

impl Builder {
    /// A character of this height.
    pub(super) fn character(&mut self, height: f64) -> Spec {
        let mut spec = Spec::new().size(self.between(0.5, LARGEST.0), height);
        for (field, least, most) in NUMBERS {
            if self.chance(15) {
                spec = spec.set(field, self.between(least, most));
            }
        }
        if self.chance(40) {
            spec = spec.set("health", self.random.u32(2..5));
            spec = spec.set("invulnerability", self.between(0.5, 3.0));
        }
        for ability in ABILITIES {
            if self.chance(15) {
                spec = self.block(ability, spec);
            }
        }
        if self.is_adventure {
            spec = self.equip(spec);
        }
        let preset =
            if self.chance(20) { self.pick(&["celeste", "mario", "gamma"]) } else { "character" };
        self.block(preset, spec)
    }
}
