//! A breakable block is a wall until something may break it.

use gamma_engine::blocks::Dash;
use gamma_engine::{EntityRef, Value};

use super::arrivals::Arrivals;
use super::fill::Fill;
use crate::info::{LevelInfo, Object};

/// Finds the breakable blocks of a level that a dash or a shot may break, wherever they are.
pub(super) fn smashed<'a>(
    info: &'a LevelInfo,
    character: EntityRef,
) -> impl Fn(&Object) -> bool + use<'a> {
    let others = info.one_per_spec().map(|object| info.view(object));
    let shoots = |it: EntityRef| it.has_tag("shooter") || it.has_tag("projectile");
    let has_shots = shoots(character) || others.into_iter().any(shoots);
    let has_dash = character.block::<Dash>().is_some();
    move |object| {
        (has_dash && yields_to(info, object, "breaks_by_dash"))
            || (has_shots && yields_to(info, object, "breaks_by_projectile"))
    }
}

/// Whether the character's head may break a block. One that arrives inside it touches it on any side.
pub(super) fn is_bumped(fill: &Fill, object: &Object, arrivals: &Arrivals) -> bool {
    let mut boxes = arrivals.areas.iter().map(|(area, _)| area.swept(fill.abilities.most));
    yields_to(fill.info, object, "breaks_by_head")
        && (boxes.any(|it| it.overlaps(&object.bounds)) || fill.hits_underside(object))
}

fn yields_to(info: &LevelInfo, object: &Object, field: &str) -> bool {
    info.view(object).spec().get(field).and_then(Value::as_bool) != Some(false)
}
