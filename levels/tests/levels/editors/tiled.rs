//! The format, in each of the ways that Tiled has saved it.

use std::io::Write;

use base64::prelude::*;
use flate2::Compression;
use flate2::write::{GzEncoder, ZlibEncoder};
use gamma_engine::render::{Color, Flip, TexelRect};
use gamma_scene::art::{Content, Paint};
use ruzstd::encoding::{CompressionLevel, compress_to_vec};

use super::*;
use crate::bounds;

const HILL: [&str; 3] = ["....3", "...222", "111111111111"];

pub(super) fn packed(gids: &[u32], compression: &str) -> String {
    let bytes: Vec<u8> = gids.iter().flat_map(|gid| gid.to_le_bytes()).collect();
    let mut packed = Vec::new();
    match compression {
        "zlib" => ZlibEncoder::new(&mut packed, Compression::fast()).write_all(&bytes).unwrap(),
        "gzip" => GzEncoder::new(&mut packed, Compression::fast()).write_all(&bytes).unwrap(),
        "zstd" => packed = compress_to_vec(&*bytes, CompressionLevel::Fastest),
        _ => packed = bytes,
    }
    BASE64_STANDARD.encode(packed)
}

fn tmj(tileset: &str, layers: &str) -> String {
    format!(
        r#"{{"width": 12, "height": 6, "tilewidth": 16, "tileheight": 16, "layers": [{layers}],
        "tilesets": [{{"firstgid": 1, "name": "set", "tilewidth": 16, "tileheight": 16,
                       "image": "tiles.png" {tileset}}}]}}"#
    )
}

#[test]
fn every_encoding_in_either_format_is_the_same_level() {
    let (gids, expected) = (gids(&HILL), map(&tmx("", &layer("Ground", &HILL))));
    let xml = |data: String| ("a.tmx", tmx("", &format!(r#"<layer name="Ground">{data}</layer>"#)));
    let json = |data| {
        ("a.json", tmj("", &format!(r#"{{"type": "tilelayer", "name": "Ground", {data}}}"#)))
    };
    let elements = gids
        .iter()
        .map(|gid| if *gid == 0 { "<tile/>".into() } else { format!("<tile gid='{gid}'/>") });
    let mut files = vec![
        xml(format!("<data>{}</data>", elements.collect::<String>())),
        json(format!(r#""data": [{}]"#, csv(&gids).replace(',', ",\r\n "))),
        ("a.TMX", format!("\u{feff}{}", tmx("", &layer("GROUND", &HILL)).replace('\n', "\r\n"))),
    ];
    for compression in ["", "zlib", "gzip", "zstd"] {
        let text = packed(&gids, compression);
        let wrapped = format!("\n  {}\n  {}\n", &text[..8], &text[8..]);
        files.push(xml(format!(
            r#"<data encoding="base64" compression="{compression}">{wrapped}</data>"#
        )));
        let text = text.replace('/', r"\/");
        files.push(json(format!(
            r#""encoding": "base64", "compression": "{compression}", "data": "{text}""#
        )));
    }
    for (name, text) in files {
        let loaded = open(&[(name, &text)]).unwrap();
        assert_eq!(loaded.looks.levels, expected.looks.levels, "{text}");
        assert_eq!(play(&loaded, "60 right").hash(), play(&expected, "60 right").hash());
    }
}

#[test]
fn json_from_before_1_2_has_its_tiles_and_properties_by_name() {
    let tileset = r#", "tileproperties": {"0": {"collides": "true"}, "1": {"collides": "false"}},
        "tiles": {"0": {"animation": [{"tileid": 2, "duration": 50}]}}"#;
    let layer = format!(r#"{{"type": "tilelayer", "name": "a", "data": [{}]}}"#, csv(&gids(&HILL)));
    let loaded = open(&[("a.json", &tmj(tileset, &layer))]).unwrap();
    assert_eq!(solids(&loaded, Aabb::new(3, 0, 4, 5)).unwrap().top, 1);
    assert!(loaded.looks.levels[0].art.palette.iter().any(|tile| tile.animation.len() == 1));
}

#[test]
fn chunks_of_any_size_may_lie_anywhere() {
    let chunks = r#"<layer name="Ground"><data encoding="csv">
        <chunk x="-3" y="-1" width="3" height="1">1,1,1</chunk>
        <chunk x="40" y="2" width="1" height="2">0,1</chunk>
        <chunk x="900" y="0" width="1" height="1">0</chunk></data></layer>"#;
    let loaded = map(&tmx("", chunks).replace("<map ", r#"<map infinite="1" "#));
    let extent = loaded.looks.levels[0].art.extent.unwrap();
    assert_eq!((extent.0.to_array(), extent.1.to_array()), ([-256.0, -256.0], [1024, 512]));
    assert_eq!(solids(&loaded, Aabb::new(-9, 0, 0, 30)), Some(Aabb::new(-3, 16, 0, 17)));
    assert_eq!(solids(&loaded, Aabb::new(1, 0, 47, 30)), Some(Aabb::new(40, 12, 41, 13)));
}

#[test]
fn a_collision_shape_is_flipped_with_its_tile() {
    let corner = r#"<tile id="0"><objectgroup><object x="0" y="0" width="4" height="8"/></objectgroup></tile>"#;
    let (across, down, diagonal, hexagonal) = (1 << 31, 1 << 30, 1 << 29, 1 << 28);
    for (flags, expected) in [
        (hexagonal, Aabb::new(5, 0.5, 5.25, 1)),
        (across, Aabb::new(5.75, 0.5, 6, 1)),
        (down, Aabb::new(5, 0, 5.25, 0.5)),
        (diagonal, Aabb::new(5, 0.75, 5.5, 1)),
        (diagonal | across, Aabb::new(5.5, 0.75, 6, 1)),
    ] {
        let layer = layer("a", &[".....1"]).replace(",1,", &format!(",{},", 1_u32 | flags));
        assert_eq!(solids(&map(&tmx(corner, &layer)), Aabb::new(1, 0, 11, 5)), Some(expected));
    }
}

#[test]
fn cells_that_are_not_square_become_one_box_for_each_run() {
    let text = tmx("", &layer("Ground", &["..1111", "..1111"])).replacen(
        r#"tilewidth="16""#,
        r#"tilewidth="24""#,
        1,
    );
    let world = World::new(&map(&text).game);
    let ground: Vec<_> =
        world.entities().filter(|it| it.has_tag("platform")).map(|it| it.bounds()).collect();
    assert_eq!(ground, [Aabb::new(3, 0, 9, 2)]);
}

#[test]
fn objects_hang_from_their_anchor_and_turn_about_it() {
    let placed = |alignment: &str, object: &str| {
        let object = format!(
            r#"<object id="1" name="it" class="platform" x="64" y="48" width="32" height="16" {object}/>"#
        );
        let text = tmx("", &objects("a", &object))
            .replace("<tileset ", &format!(r#"<tileset objectalignment="{alignment}" "#));
        bounds(&World::new(&map(&text).game), "it")
    };
    assert_eq!(placed("", ""), Aabb::new(4, 2, 6, 3));
    assert_eq!(placed("", r#"rotation="90""#), Aabb::new(3, 1, 4, 3));
    assert_eq!(placed("unspecified", r#"gid="1""#), Aabb::new(4, 3, 6, 4));
    assert_eq!(placed("", r#"gid="2147483649" rotation="90""#), Aabb::new(4, 1, 5, 3));
    assert_eq!(placed("center", r#"gid="1""#), Aabb::new(3, 2.5, 5, 3.5));
    assert_eq!(placed("topright", r#"gid="1""#), Aabb::new(2, 2, 4, 3));
}

#[test]
fn properties_come_from_the_object_its_template_its_tile_and_then_its_class() {
    let numbers = |names: &str, value: u32| {
        let each = names
            .chars()
            .map(|name| format!(r#"{{"name": "{name}", "type": "int", "value": {value}}}"#));
        each.collect::<Vec<_>>().join(",")
    };
    let instance = format!(
        r#"<object id="1" name="it" template="more/t.tj" x="64" y="48">{}</object>"#,
        property("a", "int", "1")
    );
    let template = format!(
        r#"{{"type": "template", "tileset": {{"firstgid": 50, "source": "../set.tsj"}},
             "object": {{"gid": 53, "width": 32, "height": 16, "properties": [{}]}}}}"#,
        numbers("ab", 2)
    );
    let tileset = format!(
        r#"{{"tilewidth": 16, "tileheight": 16, "image": "tiles.png",
             "tiles": [{{"id": 3, "class": "Coin", "properties": [{}]}}]}}"#,
        numbers("abc", 3)
    );
    let project = format!(
        r#"{{"propertyTypes": [{{"name": "Coin", "members": [{}]}}]}}"#,
        numbers("abcd", 4)
    );
    let text = tmx("", &(floor() + &objects("a", &instance)));
    let files = [
        ("a.tmx", &*text),
        ("more/t.tj", &template),
        ("set.tsj", &tileset),
        ("my.tiled-project", &project),
    ];
    let world = World::new(&open(&files).unwrap().game);
    let coin = world.find("it").unwrap();
    assert_eq!(
        ["a", "b", "c", "d"].map(|name| coin.spec().get(name).cloned()),
        [1, 2, 3, 4].map(|n| Some(n.into()))
    );
    assert!(coin.has_tag("score_collectable"));
    assert_eq!(coin.bounds(), Aabb::new(4, 3, 6, 4));
}

#[test]
fn groups_hand_down_their_offset_tint_and_name() {
    let inner = layer("a", &["1"])
        .replace("<layer ", r##"<layer opacity="0.5" offsetx="16" tintcolor="#ff8000" "##);
    let group = format!(
        r##"<group name="Walls" offsetx="32" offsety="-16" opacity="0.5" tintcolor="#8080ffff" visible="0">{inner}</group>"##
    );
    let loaded = map(&tmx("", &group));
    let drawn = &loaded.looks.levels[0].art.layers[0];
    assert_eq!(
        (drawn.opacity, drawn.tint, drawn.visible),
        (0.25, Color([128, 128, 0, 128]), false)
    );
    assert_eq!(solids(&loaded, Aabb::new(1, 0, 11, 5)), Some(Aabb::new(3, 1, 4, 2)));
    assert_notes(&loaded, "1 tile taken for `solid` (`Walls` on the layer)");
}

#[test]
fn a_collection_has_gaps_parts_of_images_and_embedded_ones() {
    let png = BASE64_STANDARD.encode(TILES);
    let collection = format!(
        r#"<tileset firstgid="3" name="loose" tilewidth="128" tileheight="48" tilerendersize="grid" fillmode="preserve-aspect-fit">
        <tile id="1"><image source="unused and missing.png"/></tile>
        <tile id="4" x="16" y="8" width="64" height="32"><image format="png"><data encoding="base64">{png}</data></image></tile>
        </tileset>"#
    );
    let loaded = map(&tmx("", &(collection + &layer("a", &["7"]))));
    let art = &loaded.looks.levels[0].art;
    let Content::Grid(grid) = &art.layers[0].content else { panic!("not a grid") };
    let tile = &art.palette[grid.cells[60].tile().unwrap()];
    let source = Some(TexelRect { x: 16, y: 8, width: 64, height: 32 });
    assert_eq!(
        (&tile.paint, grid.cells[60].flip()),
        (&Paint::Image { image: 1, source }, Flip::NONE)
    );
    assert_eq!((tile.size.unwrap().to_array(), tile.offset.to_array()), ([16.0, 8.0], [0.0, -4.0]));
}

#[test]
fn a_world_joins_the_maps_that_its_pattern_finds() {
    let world = r#"{"patterns": [{"regexp": "room_(-?\\d+)_(\\d+)\\.tmx", "multiplierX": 192, "multiplierY": 96}]}"#;
    let (first, second) = (tmx("", &floor()), tmx("", &layer("Ground", &["111111111111"])));
    let loaded = open(&[
        ("a.world", world),
        ("room_0_0.tmx", &first),
        ("room_-1_0.tmx", &second),
        ("other.tmx", ""),
    ])
    .unwrap();
    assert_eq!(play(&loaded, "1").level_name(), "room_0_0");
    assert_eq!(play(&loaded, "40 left").level_name(), "room_-1_0");
}
