//! The state that `gamma run` prints: one line of JSON, each number the shortest that reads back exactly.

use std::io::{self, Write};
use std::ops::Range;

use gamma_engine::{Aabb, EntityRef, Vector, World};
use serde::Serialize;

use super::field::hash_text;

/// The parts of an entity's object, in order.
const PARTS: [Part; 3] = [
    Part { write: write_id, is_same: |now, before| now.handle() == before.handle() },
    Part { write: write_numbers, is_same: |now, before| numbers(now) == numbers(before) },
    Part { write: write_tags, is_same: |now, before| now.surely_has_tags_of(&before) },
];
const END: &[u8] = b"]}\n";

struct Part {
    write: fn(EntityRef, &mut Vec<u8>),
    /// It may say no when unsure.
    is_same: fn(EntityRef, EntityRef) -> bool,
}

/// Writes one state, holding no more than an entity of it at a time.
pub(crate) fn write_json(world: &World, out: &mut impl Write) -> io::Result<()> {
    let mut text = Vec::new();
    write_start(world, &mut text);
    for (number, entity) in world.entities().enumerate() {
        text.extend((number > 0).then_some(b','));
        PARTS.iter().for_each(|part| (part.write)(entity, &mut text));
        out.write_all(&text)?;
        text.clear();
    }
    text.extend(END);
    out.write_all(&text)
}

/// Writes state after state, as [`write_json`] does. What has not changed, which is most of it, is
/// copied from the line before.
pub(crate) struct Tracer {
    before: World,
    line_before: Line,
    line: Line,
}

#[derive(Default)]
struct Line {
    text: Vec<u8>,
    /// Where each part of each entity is.
    places: Vec<[Range<usize>; PARTS.len()]>,
}

impl Tracer {
    pub(crate) fn new(world: &World) -> Self {
        Self { before: world.clone(), line_before: Line::default(), line: Line::default() }
    }

    pub(crate) fn write(&mut self, world: &World, out: &mut impl Write) -> io::Result<()> {
        std::mem::swap(&mut self.line, &mut self.line_before);
        let (Line { text, places }, old) = (&mut self.line, &self.line_before);
        text.clear();
        places.clear();
        write_start(world, text);
        let mut earlier = self.before.entities().zip(&old.places);
        for entity in world.entities() {
            let earlier = earlier.next();
            text.extend((!places.is_empty()).then_some(b','));
            places.push(std::array::from_fn(|part| {
                let start = text.len();
                match earlier.filter(|&(before, _)| (PARTS[part].is_same)(entity, before)) {
                    Some((_, was)) => text.extend_from_slice(&old.text[was[part].clone()]),
                    None => (PARTS[part].write)(entity, text),
                }
                start..text.len()
            }));
        }
        drop(earlier);
        text.extend(END);
        self.before.restore(world);
        out.write_all(text)
    }
}

fn write_start(world: &World, text: &mut Vec<u8>) {
    put(text, r#"{"tick":"#, world.tick());
    put(text, r#","level":"#, world.level_name());
    put(text, r#","hash":"#, hash_text(world));
    put(text, r#","finished":"#, world.is_finished());
    text.extend(br#","entities":["#);
}

fn write_id(entity: EntityRef, text: &mut Vec<u8>) {
    put(text, r#"{"id":"#, entity.id());
}

fn numbers(entity: EntityRef) -> (Aabb, Vector, bool, bool, u32) {
    (entity.bounds(), entity.velocity(), entity.is_alive(), entity.is_grounded(), entity.score())
}

fn write_numbers(entity: EntityRef, text: &mut Vec<u8>) {
    let (bounds, velocity, alive, grounded, score) = numbers(entity);
    put(text, r#","left":"#, bounds.left);
    put(text, r#","bottom":"#, bounds.bottom);
    put(text, r#","right":"#, bounds.right);
    put(text, r#","top":"#, bounds.top);
    put(text, r#","velocity":"#, velocity);
    put(text, r#","alive":"#, alive);
    put(text, r#","grounded":"#, grounded);
    put(text, r#","score":"#, score);
}

fn write_tags(entity: EntityRef, text: &mut Vec<u8>) {
    text.extend(br#","tags":["#);
    for (number, tag) in entity.tags().enumerate() {
        put(text, if number > 0 { "," } else { "" }, tag);
    }
    text.extend(b"]}");
}

/// Adds `value`, after JSON that needs no escaping.
#[inline]
fn put(text: &mut Vec<u8>, before: &str, value: impl Serialize) {
    text.extend_from_slice(before.as_bytes());
    serde_json::to_writer(text, &value).expect("these are plain values, and go to memory");
}

#[test]
fn a_trace_is_the_state_at_each_tick() {
    let built_in = crate::App::built_in(gamma_levels::built_in_game()).open(None).unwrap().game;
    let mut player = crate::random_input::RandomInput::new(&built_in, 1);
    let (mut world, mut lines) = (World::new(&built_in), [Vec::new(), Vec::new()]);
    let mut tracer = Tracer::new(&world);
    for tick in 0..250 {
        match tick % 50 {
            10 => world.load_level(tick / 50, "main").unwrap(),
            20 | 25 => world.character_mut().set_tag("mar\"ked", tick % 10 == 0),
            30 => _ = world.spawn("coin", (3, 9)).unwrap(),
            _ => world.step(player.next()),
        }
        tracer.write(&world, &mut lines[0]).unwrap();
        write_json(&world, &mut lines[1]).unwrap();
    }
    assert!(lines[0] == lines[1]);
}
