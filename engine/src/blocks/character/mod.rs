//! What a character can do. Velocities are set here; the world does the moving.

mod assists;
mod climb;
mod crouch;
mod dash;
mod jump;
mod presets;
mod running;
mod walls;

pub use assists::{CornerCorrection, SnapDown, StepUp};
pub use climb::{Climb, DropThrough};
pub use crouch::Crouch;
pub use dash::{Dash, DashState};
pub use jump::{AirJump, Jump, JumpState};
pub use presets::{celeste, gamma, mario};
pub use running::{Running, RunningState};
pub use walls::{WallJump, WallSlide};
