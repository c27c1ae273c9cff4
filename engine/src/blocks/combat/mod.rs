//! Attacking, chasing, and what follows from being hit.

mod chaser;
mod drops;
mod knockback;
mod melee;

pub use chaser::Chaser;
pub use drops::Drops;
pub use knockback::Knockback;
pub use melee::{Melee, MeleeState, Swing};

use crate::prelude::*;

/// The nearest living character, if its centre is within `range` and no wall hides it.
pub(super) fn character_in_sight<'a>(me: &'a EntityMut, range: Fixed) -> Option<EntityRef<'a>> {
    let is_near = |it: &EntityRef| (it.bounds().center() - me.bounds().center()).length() <= range;
    me.nearest_character().filter(|it| is_near(it) && me.sees(*it))
}

/// Whether its tags or its spec make it walk when nothing else does.
fn walks_by_itself(me: &EntityMut) -> bool {
    let heading = me.spec().get("heading").and_then(Value::as_text);
    me.has_tag("patrolling")
        || me.has_tag("platformer")
        || heading.is_some_and(|it| !crate::same_name(it, "still"))
}
