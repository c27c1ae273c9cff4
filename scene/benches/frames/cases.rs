//! What is timed: the usual screen of discs, and the ways in which games depart from it.

use std::io::Cursor;

use gamma_engine::prelude::*;
use gamma_engine::render::{Color, Flip};
use gamma_scene::art::{Cell, Content, Paint, PlacedTile};
use gamma_scene::look::FileKind;
use gamma_scene::{Looks, Menu};
use glam::DVec2;

use crate::workload::{animated, discs, level, looks};

pub(crate) struct Case {
    pub(crate) level: Level,
    pub(crate) looks: Looks,
    pub(crate) menu: Option<Menu>,
}

const ON_SCREEN: &[usize] = &[1_000, 10_000, 100_000];
const OFF_SCREEN: &[usize] = &[0, 1_000_000];
const ANIMATED: &str = "frame_size = [16, 16], animations.run.frames = [0, 0]";

type Build = fn(usize) -> Case;

pub(crate) const ALL: [(&str, &[usize], Build); 15] = [
    ("still", ON_SCREEN, |count| case(level(&discs(count, false)), looks("", ""))),
    ("moving", ON_SCREEN, |count| dressed(count, "")),
    ("natural", ON_SCREEN, |count| dressed(count, "fit = 'natural', offset = [0.125, 0]")),
    ("scaled", ON_SCREEN, |count| dressed(count, "scale = 2.1")),
    ("shrunk", ON_SCREEN, |count| dressed(count, "scale = 0.7")),
    ("rotated", ON_SCREEN, |count| dressed(count, "rotation = 30")),
    ("tinted", ON_SCREEN, |count| dressed(count, "tint = '#ff805ac8'")),
    ("animated", ON_SCREEN, |count| {
        let (level, looks) = animated(&discs(count, true));
        case(level, looks)
    }),
    ("tagged", ON_SCREEN, with_tag_animations),
    ("undecoded", ON_SCREEN, with_undecoded_image),
    ("lit", ON_SCREEN, lit),
    ("coins", OFF_SCREEN, |count| with_coins(count, looks(ANIMATED, ""))),
    ("followed", OFF_SCREEN, followed),
    ("loose", OFF_SCREEN, with_loose_tiles),
    ("text", &[100, 1_000, 100_000], with_text),
];

fn case(level: Level, looks: Looks) -> Case {
    Case { level, looks, menu: None }
}

fn dressed(count: usize, fields: &str) -> Case {
    case(level(&discs(count, true)), looks(fields, ""))
}

/// Each sprite also has animations for three tags, which no entity has.
fn with_tag_animations(count: usize) -> Case {
    let (level, mut looks) = animated(&discs(count, true));
    for template in looks.levels[0].templates.values_mut() {
        let Some(run) = template.animations.get("run").cloned() else { continue };
        let tags = ["attacking", "chasing", "invulnerable"];
        template.animations.extend(tags.map(|tag| (tag.into(), run.clone())));
    }
    case(level, looks)
}

/// As in most games, one image has not been drawn yet, so each frame is searched for it.
fn with_undecoded_image(count: usize) -> Case {
    let (mut looks, mut png) =
        (looks("", "templates.boss.image = 'boss'"), Cursor::new(Vec::new()));
    image::RgbImage::new(8, 8)
        .write_to(&mut png, image::ImageFormat::Png)
        .expect("memory has room");
    looks.assets.add(FileKind::Image, "boss", png.get_ref()).expect("the image is sound");
    case(level(&discs(count, true)), looks)
}

/// Sixteen torches, each with a light 400 pixels across. Four of those are spots.
fn lit(count: usize) -> Case {
    let mut level = level(&discs(count, true));
    for torch in 0..16 {
        let spec =
            Spec::at(4 + torch * 31 % 72, 4 + torch * 13 % 37).size(1, 1).set("solid", false);
        level.add(spec.tagged([if torch < 4 { "spot" } else { "torch" }]));
    }
    let lights = "light.torch = { attached = 'torch', radius = 12.5, color = '#ffdca0c8' }
                  light.spot = { attached = 'spot', radius = 12.5, direction = -90, angle = 90 }";
    case(level, looks("", lights))
}

/// Places in rows of a thousand, far from the screen.
fn far_away(count: usize) -> impl Iterator<Item = DVec2> {
    (0..count).map(|at| DVec2::new((at % 1000) as f64, (at / 1000) as f64) + 400.0)
}

fn with_coins(count: usize, looks: Looks) -> Case {
    let mut level = level(&discs(1000, true));
    level.add(Spec::at(40, 22).size(1, 1).set("solid", false).tagged(["star"]));
    for place in far_away(count) {
        level.add(Spec::at(place.x, place.y).size(0.5, 0.5).score_collectable());
    }
    case(level, looks)
}

/// The camera follows a tag.
fn followed(count: usize) -> Case {
    let mut looks = looks("", "");
    let camera = &mut looks.levels[0].camera;
    (camera.position, camera.attached, camera.bounded) = (None, Some("star".into()), Some(false));
    with_coins(count, looks)
}

fn with_loose_tiles(count: usize) -> Case {
    let mut case = dressed(1000, "");
    let art = &mut case.looks.levels[0].art;
    let tiles = far_away(count).map(|place| PlacedTile::new(Cell::new(0, Flip::NONE), place));
    art.palette.push(Paint::Color(Color::WHITE).into());
    art.layers.push(Content::Loose(tiles.collect()).into());
    case
}

/// A menu under a paragraph of about so many letters.
fn with_text(letters: usize) -> Case {
    let title = format!("Paused\n{}", "A fox ran. ".repeat(letters / 11));
    let items = (0..10).map(|item| format!("The menu's item number {item}")).collect();
    Case { menu: Some(Menu { title, items, selected: 0 }), ..dressed(0, "") }
}
