//! What wall jumps, air jumps and dashes add to a flight.

use std::f64::consts::FRAC_1_SQRT_2;

use gamma_engine::EntityRef;
use gamma_engine::blocks::{AirJump, StepUp};

use super::{Abilities, whole_ticks};
use crate::bound::flight::speed_for;
use crate::bound::mover::{Move, TICK};
use crate::stock::number;

impl Abilities {
    pub(super) fn add_air_moves(&mut self, character: EntityRef) {
        if self.wall_reach.is_some() {
            self.add_wall_jump(character);
        }
        if character.block::<AirJump>().is_some() {
            self.add_air_jumps(character);
        }
        if self.has_dash {
            self.add_dashes(character);
        }
        if character.block::<StepUp>().is_some() {
            self.mover.extra.rise += number(character.spec(), "step_up", "step_height");
        }
    }

    fn add_wall_jump(&mut self, character: EntityRef) {
        let field = |name| number(character.spec(), "wall_jump", name);
        let (gravity, speed) = (self.mover.gravity, field("wall_jump_speed"));
        let rise = speed_for(field("wall_jump_height"), gravity);
        let is_carried_over = self.peak.push_time > 0.0;
        self.peak.push_time = self.peak.push_time.max(field("wall_jump_push"));
        // It does not end a higher throw, so it can be made again and again during one. It is then part
        // of that flight, as it is of one that has come through a door.
        let throw = if self.peak.rise > rise { self.peak.rise } else { 0.0 };
        let gain = self.gain(speed, self.peak.push_time + throw / gravity + 2.0 * TICK);
        self.mover.wall_jump = (rise, gain);
        if throw > 0.0 || is_carried_over {
            self.mover.head_start += gain;
        }
        (self.peak.rise, self.peak.run) = (self.peak.rise.max(rise), self.peak.run.max(speed));
    }

    fn add_air_jumps(&mut self, character: EntityRef) {
        let field = |name| number(character.spec(), "air_jump", name);
        let (gravity, uses) = (self.mover.gravity, field("air_jumps"));
        // Its first tick has the gravity of the fall, the slide or the dash that it ends.
        let least = if self.slides || self.has_dash { 0.0 } else { self.mover.fall.early.0 };
        let speed = speed_for(field("air_jump_height"), gravity) + (gravity - least) * TICK;
        self.mover.extra.rise += uses * self.height_for(speed);
        self.mover.extra.seconds += uses * speed / gravity;
        self.mover.fall.pieces += uses;
        self.hang += uses * (speed / gravity + 3.0 * TICK);
        self.peak.rise = self.peak.rise.max(speed);
    }

    fn add_dashes(&mut self, character: EntityRef) {
        let field = |name| number(character.spec(), "dash", name);
        let (gravity, speed, end) =
            (self.mover.gravity, field("dash_speed"), field("dash_end_speed"));
        self.peak.dash_time = self.peak.dash_time.max(field("dash_time"));
        // Even with no `dashes`, it goes on with one that began in another level.
        let (uses, seconds) = (field("dashes").max(1.0), whole_ticks(self.peak.dash_time));
        // One that takes no time ends in a tick that may be weightless.
        let weightless = if whole_ticks(field("dash_time")) == 0.0 { gravity * TICK } else { 0.0 };
        let has_air_jump = character.block::<AirJump>().is_some();
        // The engine rounds a diagonal's share of the speed to a step.
        let diagonal = FRAC_1_SQRT_2 + 1e-4;
        self.mover.dashes = [(0.0, 1.0), (diagonal, diagonal), (1.0, 0.0)].map(|(across, up)| {
            // A jump ends it at its full speed. One from the ground has been allowed to take off at
            // that speed already, so it can only win back what has faded in coyote time.
            let cut_short = match self.gain(across * speed, TICK) {
                all if has_air_jump => all,
                _ if up > 0.0 => 0.0,
                all => all.min((speed - self.mover.speed).max(0.0) * self.mover.coyote.0),
            };
            let (gain, rise) =
                (self.gain(across * end, TICK).max(cut_short), up * end + weightless);
            Move {
                rise: uses * (up * speed * seconds + self.height_for(rise)),
                distance: uses * (across * speed * seconds + gain),
                seconds: uses * rise / gravity,
            }
        });
        self.mover.fall.pieces += uses;
        // One that ends on the ground is given back as its last speed is set.
        self.mover.jump = self.mover.jump.map(|jump| jump.max(end));
        self.hang += uses * (seconds + end / gravity + 4.0 * TICK);
        let fastest = speed.max(end);
        (self.peak.rise, self.peak.run) = (self.peak.rise.max(fastest), self.peak.run.max(fastest));
    }
}
