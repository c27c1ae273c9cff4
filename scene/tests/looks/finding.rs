//! The quick ways of finding what to draw, against the plain ones.

use fastrand::Rng;
use gamma_engine::prelude::*;
use gamma_engine::render::{Color, Flip};
use gamma_engine::{AreaQuery, EntityInfo, NameQuery};
use gamma_scene::art::{Cell, Content, Paint, PlacedTile};
use glam::DVec2;

use crate::play::{Play, look, meadow, view};

const NAMES: [&str; 3] = ["lamp", "hidden", "first"];

/// Static entities and bodies over a floor, some of them lamps.
fn jumble(random: &mut Rng) -> World {
    let mut level = meadow(100, 5.0);
    level.prefab("spark", Spec::new().size(1, 1).tagged(["lamp"]).moveable());
    for number in 0..300 {
        let spec = Spec::at(random.i32(0..99), random.i32(1..9)).size(1, 1).set("solid", false);
        let spec = if number == 0 { spec.set("id", "first") } else { spec };
        let spec = if random.bool() { spec.tagged(["lamp"]) } else { spec };
        level.add(if random.bool() { spec.velocity(-1, 0).moveable() } else { spec });
    }
    World::new(&Game::new([level]).unwrap())
}

fn meddle(world: &mut World, random: &mut Rng) {
    let all: Vec<_> = world.entities().map(|entity| entity.handle()).collect();
    let place = (random.i32(0..99), 5);
    let mut entity = world.get_mut(all[random.usize(1..all.len())]).unwrap();
    match random.u8(..6) {
        0 => entity.remove(),
        1 => entity.revive(),
        2 => entity.set_position(place),
        3 => _ = entity.world().spawn("spark", place),
        _ => entity.set_tag(NAMES[random.usize(..2)], random.bool()),
    }
    world.step(&[]);
}

fn handle_of(seen: EntityInfo) -> Entity {
    let it = seen.entity();
    assert_eq!(
        (seen.bounds(), seen.moved(), seen.velocity()),
        (it.bounds(), it.moved(), it.velocity())
    );
    assert_eq!(seen.faces_left(), it.facing() == Heading::Left);
    assert_eq!((seen.spec_number(), seen.is_body()), (it.spec_number(), it.is_body()));
    assert_eq!(seen.is_hidden(), it.has_tag("hidden"));
    it.handle()
}

#[test]
fn area_and_name_queries_agree_with_a_walk_of_the_level() {
    let mut random = Rng::with_seed(1);
    let mut world = jumble(&mut random);
    let (mut area_query, mut name_query) =
        (AreaQuery::default(), NAMES.map(|it| NameQuery::new(&world, it)));
    for _ in 0..400 {
        meddle(&mut world, &mut random);
        // After a narrow area it searches, and after a wide one it walks.
        let area = Aabb::at((random.i32(0..50), 0), ([1, 60][random.usize(..2)], 9));
        let walk = |wanted: &dyn Fn(&EntityRef) -> bool| -> Vec<_> {
            world
                .entities()
                .filter(|it| it.is_alive() && wanted(it))
                .map(|it| it.handle())
                .collect()
        };
        let mut found = Vec::new();
        area_query.each_in(&world, area, |seen| found.push(handle_of(seen)));
        assert_eq!(found, walk(&|it| it.bounds().overlaps(&area)));
        for (name, name_query) in NAMES.into_iter().zip(&mut name_query) {
            let is_named = |it: &EntityRef| it.has_tag(name) || it.id() == name;
            let (mut near, mut all) = (Vec::new(), Vec::new());
            name_query.each_in(&world, area, |seen| near.push(handle_of(seen)));
            name_query.each(&world, |seen| all.push(handle_of(seen)));
            all.sort();
            assert_eq!(near, walk(&|it| is_named(it) && it.bounds().overlaps(&area)), "{name}");
            assert_eq!(all, walk(&is_named), "{name}");
        }
    }
}

#[test]
fn a_window_on_loose_tiles_shows_that_part_of_them_all() {
    let mut random = Rng::with_seed(2);
    let sprites: Vec<_> = (0..2000)
        .map(|_| {
            let [x, y] = [(); 2].map(|()| f64::from(random.i32(-50..50)));
            PlacedTile {
                size: Some(DVec2::new(random.u8(1..20).into(), 1.0)),
                rotation: f32::from(random.u8(..4)) * 90.0,
                tint: Color::rgb(random.u8(..), random.u8(..), 0),
                ..PlacedTile::new(Cell::new(0, Flip::NONE), DVec2::new(x, y))
            }
        })
        .collect();
    let [all, window] = [200, 20].map(|units| {
        let mut look = look(&format!("camera = {{ position = [0, 0], height = {units} }}"));
        look.art.palette.push(Paint::Color(Color::WHITE).into());
        look.art.layers.push(Content::Loose(sprites.clone()).into());
        let mut level = Level::new("");
        level.players(0);
        Play::new(look, level).picture(&view(2 * units, 2 * units))
    });
    for (x, y) in (0..40 * 40).map(|pixel| (pixel % 40, pixel / 40)) {
        assert_eq!(window.pixel(x, y), all.pixel(180 + x, 180 + y), "{x}, {y}");
    }
}

#[test]
fn values_screens_and_animations_are_found_in_any_spelling() {
    let quads = |[score, play, idle]: [&str; 3]| {
        let text = format!(
            "screens.{play} = {{ text = '{{{score}}}', prompt = '{{{score}}}' }}
             templates.hero = {{ image = 'hero.png', frame_size = [8, 8], animations.{idle}.frames = [3] }}"
        );
        let mut level = meadow(20, 5.0);
        level.character(Spec::new().set("template", "hero").character());
        Play::new(look(&text), level).quads(&view(320, 180))
    };
    let usual = quads(["score", "play", "idle"]);
    assert_eq!(quads(["Score", "PLAY", "Idle"]), usual);
    // Unfilled, the name shows in the text and in the prompt, and each letter has a shadow.
    assert_eq!(quads(["scare", "play", "idle"]).len(), usual.len() + 4 * ("{scare}".len() - 1));
}
