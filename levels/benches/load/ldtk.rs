//! LDtk's projects.

use gamma_levels::limits::ENTITIES;

use crate::common::csv;
use crate::{Case, Game, list, noise, one, place};

pub(crate) const GROWTH: &[Case] = &[
    ("ldtk usual level", 4000, |n| {
        let layers =
            [values(n.isqrt()), tiles(n.isqrt()), entities(n / 40, "Coin", |_| String::new())];
        project(&level(0, n.isqrt(), &layers.join(",")))
    }),
    ("ldtk values", 400_000, |n| project(&level(0, n.isqrt(), &values(n.isqrt())))),
    ("ldtk tiles", 25_000, |n| project(&level(0, n.isqrt(), &tiles(n.isqrt())))),
    ("ldtk entities", 5000, |n| project(&level(0, 10, &entities(n, "Coin", |_| String::new())))),
    ("ldtk levels and doors", 300, |n| {
        let link = |to| format!(r#"{{"__identifier":"to","__value":{{"entityIid":"{to}-0"}}}}"#);
        let door =
            |at| entities(1, "Door", |_| link(at / 2 + n / 2)).replace("Door-", &format!("{at}-"));
        project(&list(n, |at| level(at, 10, &[values(10), door(at)].join(","))))
    }),
];

pub(crate) const LIMITS: &[Case] = &[
    ("ldtk entities", ENTITIES + 1, |n| {
        project(&level(0, 10, &entities(n, "Coin", |_| String::new())))
    }),
    ("ldtk values", 65, |n| {
        let layer = values(1000);
        project(&list(n, |at| level(at, 1000, &layer)))
    }),
    ("ldtk nested fields", 1_000_000, |n| {
        let field = format!(r#"{{"__value":{}"#, "[".repeat(n));
        project(&level(0, 10, &entities(1, "Coin", |_| field.clone())))
    }),
];

fn project(levels: &str) -> Game {
    let tileset = r#"{"uid":1,"relPath":"tiles.png","tileGridSize":16}"#;
    one("a.ldtk", format!(r#"{{"defs":{{"tilesets":[{tileset}]}},"levels":[{levels}]}}"#))
}

/// A square one, in a row with the others.
fn level(number: usize, side: usize, layers: &str) -> String {
    let size = format!(r#""pxWid":{0},"pxHei":{0},"worldX":{1}"#, side * 16, number * side * 16);
    format!(r#"{{"identifier":"L{number}",{size},"layerInstances":[{layers}]}}"#)
}

fn layer(name: &str, side: usize, content: &str) -> String {
    let grid = format!(r#""__cWid":{side},"__cHei":{side},"__gridSize":16,"__tilesetDefUid":1"#);
    format!(r#"{{"__identifier":"{name}",{grid},{content}}}"#)
}

fn values(side: usize) -> String {
    layer("Walls", side, &format!(r#""intGridCsv":[{}]"#, csv(&noise(side * side, 30, 2, 1))))
}

fn tiles(side: usize) -> String {
    let tile = |at| {
        let (x, y, id) = (at % side * 16, at / side * 16, at % 8);
        format!(r#"{{"px":[{x},{y}],"src":[{},0],"f":0,"t":{id},"d":[{at}],"a":1}}"#, id * 16)
    };
    layer("Art", side, &format!(r#""gridTiles":[{}]"#, list(side * side, tile)))
}

/// `fields` gives those of each.
fn entities(count: usize, name: &str, fields: impl Fn(usize) -> String) -> String {
    let entity = |at| {
        let ((x, y), fields) = (place(at), fields(at));
        let area = format!(r#""px":[{},{}],"width":8,"height":8"#, x * 16, y * 16);
        format!(
            r#"{{"__identifier":"{name}","iid":"{name}-{at}",{area},"fieldInstances":[{fields}]}}"#
        )
    };
    layer("Things", 1, &format!(r#""entityInstances":[{}]"#, list(count, entity)))
}
