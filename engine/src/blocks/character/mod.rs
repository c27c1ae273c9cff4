//! What a character can do. Velocities are set here; the world does the moving.

mod assists;
mod climb;
mod crouch;
mod dash;
mod jump;
mod ledge;
mod presets;
mod running;
mod swim;
mod walls;

pub use assists::{CornerCorrection, SnapDown, StepUp};
pub use climb::{Climb, DropThrough};
pub use crouch::Crouch;
pub use dash::{Dash, DashState};
pub use jump::{AirJump, Jump, JumpState};
pub use ledge::{LedgeGrab, LedgeState};
pub use presets::{celeste, gamma, mario};
pub use running::{Running, RunningState};
pub use swim::Swim;
pub use walls::{WallJump, WallSlide};

/// Gives a character its air jumps and dashes back, as a landing does.
fn refill(me: &mut crate::EntityMut) {
    me.state_mut::<AirJump>().into_iter().for_each(|used| *used = 0);
    if !me.has_tag("dashing") {
        me.state_mut::<Dash>().into_iter().for_each(|dash| dash.used = 0);
    }
}
