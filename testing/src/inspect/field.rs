//! A world and its entities in words, as scenarios and messages put them.

pub use gamma_engine::rules::EntityState;
pub(crate) use gamma_engine::rules::FieldValue;
use gamma_engine::{Vector, World};

/// A world's hash, as 16 hexadecimal digits.
pub fn hash_text(world: &World) -> String {
    format!("{:016x}", world.hash())
}

/// Where an entity is and what it is doing, in a few words.
pub fn describe(EntityState { entity, bounds, velocity, .. }: EntityState) -> String {
    let doing = match entity.ground() {
        _ if !entity.is_alive() => ", dead".into(),
        Some(ground) => format!(", standing on `{}`", ground.label()),
        None if entity.is_body() => ", in the air".into(),
        None => String::new(),
    };
    let (id, position, velocity) = (entity.id(), pair_text(bounds.position()), pair_text(velocity));
    format!("`{}` is at {position}{doing}, with velocity {velocity}", id.escape_debug())
}

/// Why nothing has happened, if the inputs never left the title screen.
pub fn title_advice(world: &World) -> Option<&'static str> {
    let is_waiting = world.screen() == "title" && world.tick() > 0 && world.ticks_in_play() == 0;
    is_waiting.then_some("the title screen is still up: begin the inputs with `1 jump`")
}

/// Text in quotes, as it is written in a scenario.
pub(crate) fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// A vector as it is written in a scenario.
pub(crate) fn pair_text(Vector { x, y }: Vector) -> String {
    format!("[{}, {}]", FieldValue::Number(x), FieldValue::Number(y))
}
