//! Milliseconds of CPU time from a world to a 1280x720 `Frame`, and on to pixels on the CPU renderer.
//!
//! `cargo bench -p gamma-scene --bench frames [-- WORD...]` runs the rows that hold every word.

use std::hint::black_box;

use cpu_time::ThreadTime;
use fastrand::Rng;
use gamma_engine::prelude::*;
use gamma_engine::render::{Color, Image};
use gamma_render_headless::HeadlessRenderer;
use gamma_scene::{Assets, Look, Looks, Menu, Presenter, View};
use glam::UVec2;

const SCREEN: UVec2 = UVec2::new(1280, 720);
const DISCS: u8 = 16;

fn main() {
    let words: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let wanted = |name: &str| words.iter().all(|word| name.split(' ').any(|part| part == word));
    println!("{:24}{:>8}{:>10}{:>10}{:>10}", "ms", "quads", "observe", "to frame", "to pixels");
    let variants = [
        ("sprites", false, ""),
        ("moving", true, ""),
        ("natural", false, "fit = 'natural', offset = [0.1, 0]"),
        ("rotated", false, "rotation = 30"),
        ("animated", true, "frame_size = [16, 16], animations.run.frames = [0, 0]"),
    ];
    for (variant, moving, template) in variants {
        for count in [1_000, 10_000, 100_000] {
            let name = format!("{variant} {count}");
            if wanted(&name) {
                time(&name, sprites(count, moving, 1), sprite_look(template), &View::new(SCREEN));
            }
        }
    }
    if wanted("scattered") {
        time(
            "scattered 1000000",
            sprites(1_000_000, false, 30),
            sprite_look(""),
            &View::new(SCREEN),
        );
    }
    if wanted("text") {
        let items = (0..10).map(|item| format!("The menu's item number {item}")).collect();
        let menu = Menu { title: "Paused".into(), items, selected: 0 };
        time(
            "text",
            sprites(0, false, 1),
            sprite_look(""),
            &View { menu: Some(&menu), ..View::new(SCREEN) },
        );
    }
}

/// 3,600 tiles that fill the screen, and discs at whole pixels over `screens` by `screens` of it.
fn sprites(count: usize, moving: bool, screens: i32) -> Level {
    let mut tiles = Tiles::new((0, 0), 80, 45).expect("a small map");
    let tile =
        tiles.define(Spec::new().set("solid", false).set("template", "tile")).expect("one tile");
    (0..80 * 45).for_each(|cell| tiles.set(cell % 80, cell / 80, tile));
    let (mut level, mut random) = (Level::new("Sprites"), Rng::with_seed(1));
    level.spawn("main", (-500, 0)).tiles(tiles);
    for _ in 0..count {
        let [x, y] = [1280, 720].map(|side| f64::from(random.i32(0..side * screens - 16)) / 16.0);
        let disc = Spec::at(x, y)
            .size(1, 1)
            .set("solid", false)
            .set("template", format!("disc{}", random.u8(..DISCS)).as_str());
        level.add(if moving { disc.velocity(0.01, 0).set("gravity", 0).moveable() } else { disc });
    }
    level
}

fn sprite_look(fields: &str) -> Looks {
    let mut assets = Assets::default();
    let mut text =
        "camera = { position = [40, 22.5], height = 45 }\ntemplates.tile.image = 'tile'\n"
            .to_owned();
    assets.add_image(
        "tile",
        Image::from_fn(16, 16, |x, y| Color::rgb(60 + x as u8, 50 + y as u8, 70)),
    );
    for disc in 0..DISCS {
        let image = Image::from_fn(16, 16, |x, y| {
            let depth = 8.0 - (UVec2::new(x, y).as_vec2() - 7.5).length();
            Color([disc * 15, 200, 90, (depth * 128.0) as u8])
        });
        assets.add_image(&format!("disc{disc}"), image);
        text += &format!("templates.disc{disc} = {{ image = 'disc{disc}', {fields} }}\n");
    }
    Looks { levels: vec![toml::from_str::<Look>(&text).expect("a look")], assets }
}

fn time(name: &str, level: Level, looks: Looks, view: &View) {
    let mut world = World::new(&Game::new([level]).expect("a level"));
    let (mut presenter, mut renderer) = (Presenter::new(&looks), HeadlessRenderer::new());
    let (mut best, mut quads) = ([f64::MAX; 3], 0);
    for _ in 0..20 {
        world.step(&[]);
        let times = [
            milliseconds(|| presenter.observe(&world)),
            milliseconds(|| quads = black_box(presenter.frame(&world, view)).quads.len()),
            milliseconds(|| presenter.draw(&mut renderer, &world, view).expect("a picture")),
        ];
        best = [0, 1, 2].map(|column| best[column].min(times[column]));
    }
    println!("{name:24}{quads:8}{:10.3}{:10.3}{:10.3}", best[0], best[1], best[2]);
}

fn milliseconds(work: impl FnOnce()) -> f64 {
    let start = ThreadTime::now();
    work();
    start.elapsed().as_secs_f64() * 1e3
}
