//! Reads the engine's stock blocks, and tells them from a game's own.

use std::sync::LazyLock;

use gamma_engine::blocks::*;
use gamma_engine::{EntityRef, Name, Spec, Value};

pub(crate) static BLOCKS: LazyLock<Blocks> = LazyLock::new(Blocks::new);

/// A number in a spec, or else the default that the stock `block` gives it.
///
/// # Panics
/// If neither that block nor every entity has such a field, with a default.
pub(crate) fn number(spec: &Spec, block: &str, field: &str) -> f64 {
    let default = || {
        let own = BLOCKS.get(block).into_iter().flat_map(|block| &block.fields);
        own.chain(BLOCKS.common_fields()).find(|it| it.name == field)?.default.as_ref()
    };
    let value = spec.get(field).or_else(default).and_then(Value::as_number);
    value.unwrap_or_else(|| panic!("`{block}` has no default for `{field}`"))
}

/// Whether a character's touch collects it.
pub(crate) fn is_pickup(entity: EntityRef) -> bool {
    entity.has_tag("collectable") || entity.has_tag("score_collectable")
}

/// The name of the prefab that a shooter fires.
pub(crate) fn prefab_of(shooter: EntityRef) -> Name {
    let name = shooter.spec().get("shoots").and_then(Value::as_text);
    name.unwrap_or(Projectile::STOCK_PREFAB).into()
}

/// The first rule on this entity, in words, that is not on the list of blocks that the bound models.
pub(crate) fn unknown_rule(entity: EntityRef, is_player: bool) -> Option<String> {
    // A user's block may have taken the name of a stock one, so types are compared too.
    macro_rules! known {
        ($($block:ty),*) => { [$(entity.block::<$block>().map(|_| <$block>::NAME)),*].to_vec() };
    }
    let mut known = if is_player {
        known!(
            Running,
            Jump,
            Climb,
            DropThrough,
            CornerCorrection,
            AirJump,
            Dash,
            Crouch,
            WallSlide,
            WallJump,
            StepUp,
            SnapDown,
            Health,
            Shooter
        )
    } else {
        known!(
            Spring, Crumbling, Breakable, Shooter, Projectile, Checkpoint, Switch, Key, Gate,
            Health, Route
        )
    };
    entity.spec().behaviours().find_map(|name| {
        let Some(name) = name else { return Some("a closure".into()) };
        let at = known.iter().position(|&known| known == Some(name));
        at.map(|at| known.swap_remove(at)).is_none().then(|| format!("the block `{name}`"))
    })
}
