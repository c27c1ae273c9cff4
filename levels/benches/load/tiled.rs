//! Tiled's maps.

use gamma_levels::limits::ENTITIES;

use crate::common::{csv, data};
use crate::{Case, Game, list, many, noise, one, place};

pub(crate) const GROWTH: &[Case] = &[
    ("tmx usual level", 4000, |n| {
        let things = objects("Coins", n / 40, |_| String::new());
        map(n.isqrt(), &(layers(n, &[("Background", 90), ("Ground", 30), ("Front", 5)]) + &things))
    }),
    ("tmx cells of four roles", 100_000, |n| {
        map(
            n.isqrt(),
            &layers(n, &[("Ground", 40), ("Spikes", 5), ("Ladders", 5), ("One way", 20)]),
        )
    }),
    ("tmx walls", 5000, |n| map(10, &objects("Walls", n, |_| String::new()))),
    ("tmx enemies", 5000, |n| {
        map(10, &objects("Things", n, |at| format!(r#"name="guard {at}" type="patrol_enemy""#)))
    }),
    ("tmx abilities", 2000, |n| map(10, &objects("Things", n, |_| r#"type="dash""#.into()))),
    ("tmx starts among coins", 999, |n| {
        let starts = objects("Starts", n, |at| format!(r#"name="start {at}""#));
        map(10, &(starts + &objects("Coins", 5 * n, |_| String::new())))
    }),
    ("tmx layers and tilesets", 1000, |n| {
        let set = |at| TILESET.replace("\"1\"", &format!("\"{}\"", 100 + at));
        let layer =
            |at| format!(r#"<layer name="Ground">{}</layer>"#, data("csv", &[100 + at as u32]));
        map(1, &(many(n, set) + &many(n, layer)))
    }),
    ("tmx images", 1000, |n| {
        let image = |at| {
            format!(r#"<imagelayer><image source="tiles.png" trans="{at:06x}"/></imagelayer>"#)
        };
        map(1, &many(n, image))
    }),
    ("tmx missing templates", 2000, |n| {
        map(1, &objects("A", n, |at| format!(r#"template="{at}.tx""#)))
    }),
    ("tmx maps in a world", 200, |n| {
        let tiles = many(1000, |id| format!(r#"<tile id="{id}" type="stone"/>"#));
        let tileset = TILESET.replace("</tileset>", &format!("{tiles}</tileset>"));
        let map = map(10, &layers(100, &[("Ground", 20)])).remove(0).1;
        let map = map.replace(TILESET, r#"<tileset firstgid="1" source="a.tsx"/>"#);
        let site = |at| format!(r#"{{"fileName": "{at}.tmx", "x": {}}}"#, at * 160);
        let world = one("a.world", format!(r#"{{"maps": [{}]}}"#, list(n, site)));
        let maps = (0..n).map(|at| (format!("{at}.tmx"), map.clone())).collect();
        [world, one("a.tsx", tileset), maps].concat()
    }),
];

pub(crate) const LIMITS: &[Case] = &[
    ("tmx objects", ENTITIES + 1, |n| map(10, &objects("Coins", n, |_| String::new()))),
    ("tmj objects", ENTITIES + 1, |n| {
        let object = |id| {
            format!(
                r#"{{"height":8,"id":{id},"name":"","rotation":0,"type":"","visible":true,"width":8,"x":0,"y":0}}"#
            )
        };
        json(&format!(r#"{{"type":"objectgroup","objects":[{}]}}"#, list(n, object)))
    }),
    ("tmx csv cells", 65, |n| stack(n, "csv")),
    ("tmx zlib cells", 65, |n| stack(n, "zlib")),
    ("tmx gzip cells", 65, |n| stack(n, "gzip")),
    ("tmx zstd cells", 65, |n| stack(n, "zstd")),
    ("tmj csv cells", 65, |n| {
        let layer =
            format!(r#"{{"type":"tilelayer","data":[{}]}}"#, csv(&noise(1_000_000, 40, 24, 1)));
        json(&list(n, |_| layer.clone()))
    }),
    ("tmx cells in many maps", 65, |n| {
        let game = one("game.toml", format!("levels = [{}]", "'a.tmx',".repeat(n)));
        [game, stack(1, "zstd")].concat()
    }),
    ("tmx coins in a layer", 4_000_000, |n| map(n.isqrt(), &layers(n, &[("Coins", 60)]))),
    ("tmx slopes", 1000, |n| {
        let slope =
            |at| format!(r#"<object y="{at}"><polygon points="0,0 9000,9000 0,9000"/></object>"#);
        map(10, &format!(r#"<objectgroup name="Walls">{}</objectgroup>"#, many(n, slope)))
    }),
    ("tmx nested groups", 1_000_000, |n| map(1, &"<group>".repeat(n))),
    ("tmj nested groups", 1_000_000, |n| json(&r#"{"type":"group","layers":["#.repeat(n))),
    ("tmx inherited properties", 20_000, |n| {
        let properties = many(n, |at| format!(r#"<property name="p{at}" value="1"/>"#));
        let template =
            format!("<template><object><properties>{properties}</properties></object></template>");
        [map(1, &objects("A", n, |_| r#"template="a.tx""#.into())), one("a.tx", template)].concat()
    }),
];

const TILESET: &str =
    r#"<tileset firstgid="1" tilewidth="16" tileheight="16"><image source="tiles.png"/></tileset>"#;

fn map(side: usize, layers: &str) -> Game {
    let size = format!(r#"width="{side}" height="{side}" tilewidth="16" tileheight="16""#);
    one("a.tmx", format!("<map {size}>{TILESET}{layers}</map>"))
}

fn json(layers: &str) -> Game {
    let size = r#""width":1000,"height":1000,"tilewidth":16,"tileheight":16"#;
    one("a.tmj", format!(r#"{{"layers":[{layers}],{size}}}"#))
}

/// Square ones, each with its name and how many of its cells in a hundred have a tile.
fn layers(cells: usize, layers: &[(&str, u8)]) -> String {
    many(layers.len(), |at| {
        let (name, filled) = layers[at];
        let gids = noise(cells.isqrt().pow(2), filled, 24, at as u64);
        format!(r#"<layer name="{name}">{}</layer>"#, data("csv", &gids))
    })
}

/// So many layers of a million cells.
fn stack(layers: usize, format: &str) -> Game {
    let data = data(format, &noise(1_000_000, 40, 24, 1));
    map(1000, &format!(r#"<layer name="Ground">{data}</layer>"#).repeat(layers))
}

/// A layer of them. `more` gives further attributes for each.
fn objects(layer: &str, count: usize, more: impl Fn(usize) -> String) -> String {
    let object = |at| {
        let ((x, y), more) = (place(at), more(at));
        format!(r#"<object {more} x="{}" y="{}" width="16" height="16"/>"#, x * 16, y * 16)
    };
    format!(r#"<objectgroup name="{layer}">{}</objectgroup>"#, many(count, object))
}
