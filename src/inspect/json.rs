//! The state that `gamma run` prints.

use std::io::{self, Write};

use gamma_engine::{Aabb, EntityRef, Fixed, Name, Vector, World};
use serde::{Serialize, Serializer};

use super::field::hash_text;

#[derive(Serialize)]
struct State<'a> {
    tick: u64,
    level: &'a str,
    hash: String,
    finished: bool,
    #[serde(serialize_with = "entities")]
    entities: &'a World,
}

#[derive(Serialize)]
struct Listed<'a> {
    id: Name,
    left: Fixed,
    bottom: Fixed,
    right: Fixed,
    top: Fixed,
    velocity: Vector,
    alive: bool,
    grounded: bool,
    score: u32,
    #[serde(serialize_with = "tags")]
    tags: EntityRef<'a>,
}

/// Writes the world as one line of JSON. Each number is the shortest that reads back exactly.
pub(crate) fn write_json(world: &World, out: &mut impl Write) -> io::Result<()> {
    let state = State {
        tick: world.tick(),
        level: world.level_name(),
        hash: hash_text(world),
        finished: world.is_finished(),
        entities: world,
    };
    serde_json::to_writer(&mut *out, &state)?;
    out.write_all(b"\n")
}

fn entities<S: Serializer>(world: &World, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(world.entities().map(|entity| {
        let Aabb { left, bottom, right, top } = entity.bounds();
        Listed {
            id: entity.id(),
            left,
            bottom,
            right,
            top,
            velocity: entity.velocity(),
            alive: entity.is_alive(),
            grounded: entity.is_grounded(),
            score: entity.score(),
            tags: entity,
        }
    }))
}

fn tags<S: Serializer>(entity: &EntityRef, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(entity.tags())
}
