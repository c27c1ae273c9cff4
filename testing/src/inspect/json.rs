//! The state that `gamma run` prints: one line of JSON, each number the shortest that reads back exactly.

use std::io::{self, Write};

use gamma_engine::chips::Data;
use gamma_engine::{EntityRef, Fixed, Name, Vector, World};
use serde::{Serialize, Serializer};

use super::field::hash_text;

#[derive(Serialize)]
struct Object<'a> {
    id: Name,
    #[serde(flatten)]
    state: State,
    tags: Vec<&'a str>,
}

#[derive(PartialEq, Serialize)]
struct State {
    left: Fixed,
    bottom: Fixed,
    right: Fixed,
    top: Fixed,
    velocity: Vector,
    alive: bool,
    grounded: bool,
    score: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    health: Option<u32>,
}

fn state(it: EntityRef) -> State {
    let gamma_engine::Aabb { left, bottom, right, top } = it.bounds();
    let (velocity, alive, grounded) = (it.velocity(), it.is_alive(), it.is_grounded());
    State {
        left,
        bottom,
        right,
        top,
        velocity,
        alive,
        grounded,
        score: it.score(),
        health: it.health(),
    }
}

fn write_entity(entity: EntityRef, out: impl Write) -> io::Result<()> {
    let object = Object { id: entity.id(), state: state(entity), tags: entity.tags().collect() };
    Ok(serde_json::to_writer(out, &object)?)
}

/// A value as it is written: a handle by its entity's id, or as null once it is stale.
fn plain(world: &World, data: &Data) -> Data {
    match data {
        Data::Entity(entity) => world.get(*entity).map_or(Data::None, |it| it.id().into()),
        _ => data.clone(),
    }
}

fn write_world<W: Write>(
    world: &World,
    out: &mut W,
    mut write_entity: impl FnMut(usize, EntityRef, &mut W) -> io::Result<()>,
) -> io::Result<()> {
    let (tick, level) = (world.tick(), serde_json::Value::from(world.level_name()));
    write!(out, r#"{{"tick":{tick},"level":{level},"hash":"{}","#, hash_text(world))?;
    write!(out, r#""finished":{},"screen":"#, world.is_finished())?;
    serde_json::to_writer(&mut *out, world.screen())?;
    out.write_all(br#","values":"#)?;
    let values = world.values().map(|(name, data)| (name, plain(world, data)));
    serde_json::Serializer::new(&mut *out).collect_map(values)?;
    if !world.game().rules().is_empty() {
        let fired = world.fired_rules().filter(|it| it.0 == tick).map(|(_, rule)| &rule.name);
        out.write_all(br#","rules":"#)?;
        serde_json::Serializer::new(&mut *out).collect_seq(fired)?;
    }
    out.write_all(br#","entities":["#)?;
    for (number, entity) in world.entities().enumerate() {
        out.write_all(if number > 0 { b"," } else { b"" })?;
        write_entity(number, entity, out)?;
    }
    out.write_all(b"]}\n")
}

/// Writes a world's state as one line of JSON.
pub fn write_json(world: &World, out: &mut impl Write) -> io::Result<()> {
    write_world(world, out, |_, entity, out| write_entity(entity, out))
}

/// Writes one state after another, as [`write_json`] does. Most entities do not change in a tick, so
/// it keeps each one's text until it does.
#[derive(Default)]
pub struct Tracer {
    before: Option<World>,
    /// The text of each entity of `before`.
    objects: Vec<Vec<u8>>,
}

impl Tracer {
    /// Writes the next state.
    pub fn write(&mut self, world: &World, out: &mut impl Write) -> io::Result<()> {
        let mut earlier = self.before.iter().flat_map(World::entities);
        write_world(world, out, |number, now, out| {
            let is_same =
                |old: EntityRef| old.identity() == now.identity() && state(old) == state(now);
            self.objects.resize_with(self.objects.len().max(number + 1), Vec::new);
            if !earlier.next().is_some_and(is_same) {
                self.objects[number].clear();
                write_entity(now, &mut self.objects[number])?;
            }
            out.write_all(&self.objects[number])
        })?;
        drop(earlier);
        self.before.get_or_insert_with(|| world.clone()).restore(world);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use gamma_levels::{Files, built_in_game, load};

    use super::*;

    #[test]
    fn a_trace_is_the_state_at_each_tick() {
        let built_in =
            load(&mut Files::new(&built_in_game()), "".as_ref(), &Default::default()).unwrap().game;
        let mut player = crate::RandomInput::new(&built_in, 1);
        let (mut world, mut lines) = (World::new(&built_in), [Vec::new(), Vec::new()]);
        let mut tracer = Tracer::default();
        for tick in 0..250 {
            match tick % 50 {
                10 => world.load_level(tick / 50, "main").unwrap(),
                20 | 25 => world.character_mut().set_tag("mar\"ked", tick % 10 == 0),
                30 => _ = world.spawn("coin", (3, 9)).unwrap(),
                _ => world.step(player.next_tick()),
            }
            tracer.write(&world, &mut lines[0]).unwrap();
            write_json(&world, &mut lines[1]).unwrap();
        }
        assert!(lines[0] == lines[1]);
    }
}
