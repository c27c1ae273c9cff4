//! The blocks for things in a level other than characters and enemies.

mod checkpoint;
mod fragile;
mod gates;
mod health;
mod offer;
mod projectile;
mod route;
mod spring;
mod switch;
mod zone;

pub use checkpoint::Checkpoint;
pub use fragile::{Breakable, Crumbling};
pub use gates::{Gate, GateState, Key};
pub use health::Health;
pub use offer::Offer;
pub use projectile::{Projectile, Shooter};
pub use route::{Route, RouteState};
pub use spring::Spring;
pub use switch::{Switch, SwitchState};
pub use zone::Zone;

use crate::prelude::*;

/// Takes an entity out of the way, or puts it back once no body is where it was.
/// Returns whether it is as asked.
fn set_present(me: &mut EntityMut, present: bool) -> bool {
    let (bounds, mut occupied) = (me.bounds(), false);
    if present {
        me.world().each_overlapping(bounds, Layers::ALL, |other, _| occupied |= other.is_body());
    }
    if !occupied {
        me.set_present(present);
    }
    !occupied
}
