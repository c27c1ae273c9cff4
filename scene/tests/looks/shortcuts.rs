//! Random scenes, drawn with the presenter's shortcuts and without.

use fastrand::Rng;
use gamma_engine::prelude::*;
use gamma_engine::render::{Color, Flip, Frame};
use gamma_scene::art::{Cell, Content, Layer, Paint, PlacedTile};
use gamma_scene::{Framing, Look, Looks, Menu, Presenter, View};
use glam::DVec2;

use crate::art;
use crate::play::{look, view};

const TEMPLATES: &str = "
    still.image = 'letter.png'
    left = { image = 'letter.png', faces = 'left', z = 1 }
    wide = { image = 'panel.png', fit = 'natural', offset = [2, 0] }
    turned = { image = 'letter.png', rotation = 30 }
    blinking = { image = 'film.aseprite', fit = 'stretch' }
    edged = { image = 'ground.png', frame_size = 8, edges = {} }

    [templates.animated]
    image = 'hero.png'
    frame_size = 8
    fit = 'stretch'
    animations.idle = { frames = [0, 1], fps = 60 }
    animations.run = { frames = [1, 2, 3], fps = 60 }
    animations.jump = { frames = [3, 4, 5], fps = 30 }
    animations.fall = { frames = [5, 6, 7], fps = 60 }
    animations.invulnerable = { frames = [6, 2], fps = 60 }
    animations.lamp = { frames = [7, 0, 2, 4, 6], fps = 60 }

    [templates.mirrored]
    image = 'hero.png'
    frame_size = 8
    fit = 'natural'
    faces = 'left'
    anchor = [0.2, 0.7]
    offset = [0.3, -0.4]
    scale = [1.5, 0.75]
    animations.run = { frames = [1, 2, 3], fps = 60 }";
const NAMES: [&str; 10] = [
    "still",
    "left",
    "wide",
    "turned",
    "blinking",
    "edged",
    "animated",
    "mirrored",
    "cube",
    "invisible",
];

fn any_look(random: &mut Rng) -> Spec {
    let spec = Spec::new().set("solid", false).set("template", random.choice(NAMES).unwrap());
    let spec = spec.set("z", [0, 0, 0, -1, 2][random.usize(..5)]);
    let spec = if random.bool() { spec.color("#ff8040c0") } else { spec };
    spec.tagged([*["hidden", "lamp"].get(random.usize(..12)).unwrap_or(&"other")])
}

/// Terrain, static entities and bodies, near a corner that may be far from the origin.
fn any_level(random: &mut Rng, corner: DVec2) -> Level {
    let mut tiles = Tiles::new((corner.x, corner.y), 30, 20).unwrap();
    let kinds = [(); 4].map(|()| tiles.define(any_look(random)).unwrap());
    for _ in 0..30 {
        let (kind, row, first) = (kinds[random.usize(..4)], random.usize(..20), random.usize(..30));
        (first..=random.usize(first..30)).for_each(|column| tiles.set(column, row, kind));
    }
    let mut level = Level::new("");
    level.players(0).tiles(tiles).prefab("spark", any_look(random).size(1, 1).moveable());
    level.define("moss", any_look(random));
    for _ in 0..random.usize(1..120) {
        let [x, y, across, up] = [(); 4].map(|()| f64::from(random.i32(-160..320)) / 16.0);
        let [width, height] = [(); 2].map(|()| f64::from(random.i32(1..3000)) / 1000.0);
        let spec = any_look(random).set("left", corner.x + x).set("bottom", corner.y + y);
        let spec = spec.size(width, height);
        level.add(if random.bool() { spec.velocity(across, up).moveable() } else { spec });
    }
    level
}

/// A camera near `corner`, a sky, lights, a clock and a layer of loose tiles.
fn any_scenery(random: &mut Rng, corner: DVec2) -> Look {
    let (DVec2 { x, y }, height) = (corner + 20.0 * random.f64(), 3.0 + 30.0 * random.f64());
    let mut look = look(&format!(
        "camera = {{ position = [{x}, {y}], height = {height} }}
         sky.horizon = '#a8d8f4'
         light.lamp.attached = 'lamp'
         hud.top_left = [{{ value = 'count' }}]
         [templates]{TEMPLATES}"
    ));
    let tiles = (0..40).map(|_| PlacedTile {
        size: Some(DVec2::new(random.u8(1..9).into(), 1.0)),
        rotation: f32::from(random.u8(..8)) * 45.0,
        ..PlacedTile::new(Cell::new(0, Flip::NONE), DVec2::new(random.f64(), -random.f64()) * 30.0)
    });
    look.art.layers.push(Layer { z: 0.5, ..Content::Loose(tiles.collect()).into() });
    look.art.palette.push(Paint::Color(Color::WHITE).into());
    look.art.origin = corner;
    look
}

/// A frame, less the quads that cover no pixel, which the two ways cull differently.
fn visible(frame: &Frame) -> Frame {
    let is_shown = |quad: &&_| {
        gamma_engine::render::Placement::new(quad, [4096; 2].into(), frame.size).is_some()
    };
    let shown = |quads: &[gamma_engine::render::Quad]| {
        Vec::from_iter(quads.iter().filter(is_shown).copied())
    };
    let mut kept = Frame { quads: shown(&frame.quads), ..frame.clone() };
    kept.lighting.lit_quads = shown(frame.lit_and_unlit().0).len();
    kept
}

#[test]
fn shortcuts_change_no_frame() {
    let (assets, mut quads) = (art::assets(), 0);
    for seed in 0..40 {
        let random = &mut Rng::with_seed(seed);
        let corner = DVec2::from([(); 2].map(|()| f64::from(random.i32(-49..49) * 1000)));
        let looks = Looks { levels: vec![any_scenery(random, corner)], assets: assets.clone() };
        let mut world = World::new(&Game::new([any_level(random, corner)]).unwrap());
        let (mut quick, mut plain) = (Presenter::new(&looks), Presenter::without_shortcuts(&looks));
        for tick in 0..8 {
            let all: Vec<_> = world.entities().map(|entity| entity.handle()).collect();
            let mut entity = world.get_mut(all[random.usize(..all.len())]).unwrap();
            match random.u8(..8) {
                0 => entity.remove(),
                1 => entity.set_tag("hidden", random.bool()),
                2 => entity.face(Heading::Left),
                3 => entity.apply_spec(any_look(random)).unwrap(),
                4 | 5 => {
                    let tile = [None, Some("moss"), Some("ladder")][random.usize(..3)];
                    for _ in 0..40 {
                        let cell = corner + DVec2::new(random.f64() * 29.0, random.f64() * 19.0);
                        entity.world().set_tile((cell.x, cell.y), tile).unwrap();
                    }
                }
                _ => _ = entity.world().spawn("spark", (corner.x + 9.0, corner.y + 9.0)),
            }
            // This changes the state of animated sprites, whose animations then begin anew.
            for &handle in all.iter().filter(|_| random.u8(..6) == 0) {
                if let Some(mut entity) = world.get_mut(handle) {
                    entity.set_tag(["lamp", "invulnerable"][seed as usize % 2], tick % 2 == 0);
                }
            }
            world.set_value("count", tick / 3);
            world.step(&[]);
            let menu = Menu { title: "Menu".into(), ..Menu::default() };
            let view = View {
                alpha: [1.0, random.f32()][random.usize(..2)],
                framing: if random.u8(..6) == 0 { Framing::Whole } else { Framing::Follow },
                menu: (random.u8(..6) == 0).then_some(&menu),
                ..view(random.u32(1..400), [240, 480, random.u32(1..300)][random.usize(..3)])
            };
            let frame = visible(quick.frame(&world, &view));
            assert!(frame == visible(plain.frame(&world, &view)), "seed {seed}, tick {tick}");
            quads += frame.quads.len();
        }
    }
    assert!(quads > 20_000, "only {quads} quads were compared");
}

#[test]
fn sprites_are_sorted_by_z_then_by_rank_then_by_their_order_in_the_level() {
    let (mut level, mut expected) = (Level::new(""), Vec::new());
    let random = &mut Rng::with_seed(1);
    for number in 0..60 {
        let (z, moves) = (random.i32(-1..=1), random.bool());
        let spec = Spec::at(0, 0).size(1, 1).set("solid", false).set("z", z);
        let spec = spec.color(&format!("#0000{number:02x}"));
        level.players(0).add(if moves { spec.moveable() } else { spec });
        expected.push((z, moves, number));
    }
    expected.sort();
    let (world, looks) = (World::new(&Game::new([level]).unwrap()), Looks::default());
    let quads = Presenter::without_shortcuts(&looks).frame(&world, &view(64, 36)).quads.clone();
    assert!(quads.iter().map(|quad| quad.tint.0[2]).eq(expected.iter().map(|it| it.2)));
}
