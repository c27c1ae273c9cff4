//! What is drawn of the things that an editor places.

use gamma_engine::render::{Quad, TexelRect};
use gamma_scene::{Framing, Presenter, View};
use serde_json::{Value as Json, json};

use super::ldtk::{FLOOR, entity, level, opened, player, project};
use super::*;

/// The quads of a view of the whole map, after so many ticks. A pixel of art is one of the view.
fn quads(loaded: &Loaded, framing: Framing, ticks: u32) -> Vec<Quad> {
    let (mut world, mut presenter) = (World::new(&loaded.game), Presenter::new(&loaded.looks));
    for _ in 0..ticks {
        world.step(&[]);
        presenter.observe(&world);
    }
    let view = View { framing, ..View::new([192, 96].into()) };
    presenter.frame(&world, &view).quads.clone()
}

/// Each tile's left, top and width, its distance from the first in its image, and its alpha.
fn tiles(loaded: &Loaded) -> Vec<[i32; 5]> {
    let quads = quads(loaded, Framing::TilesOnly, 0);
    let quads = Vec::from_iter(quads.iter().filter(|it| it.source.width > 1));
    let describe = |it: &&Quad| {
        let across = f32::from(it.source.x) - f32::from(quads[0].source.x);
        [it.position.x, it.position.y, it.size.x, across, it.tint.0[3].into()].map(|it| it as i32)
    };
    quads.iter().map(describe).collect()
}

#[test]
fn a_tile_s_animation_stops_on_a_frame_of_no_length() {
    let frame = |id, duration| format!(r#"<frame tileid="{id}" duration="{duration}"/>"#);
    let frames = frame(0, 100) + &frame(1, 0) + &frame(2, 100);
    let animated = format!(r#"<tile id="0"><animation>{frames}</animation></tile>"#);
    let loaded =
        map(&tmx(&animated, &layer("a", &["1"]).replace("<layer", "<layer opacity='0.2'")));
    let shown =
        |ticks| quads(&loaded, Framing::Whole, ticks).into_iter().find(|it| it.tint.0[3] == 51);
    let [first, later @ ..] = [1, 8, 14, 20].map(|ticks| shown(ticks).unwrap().source.x);
    assert_eq!(later, [first + 16; 3]);
}

#[test]
fn a_tileset_is_cut_from_the_first_frame_of_an_aseprite_file() {
    let text = tmx("", &layer("a", &["1234"])).replace("tiles.png", "set.aseprite");
    let source = crate::bundle(&[("a.tmx", &text)])
        .with("set.aseprite", include_bytes!("two_frames.aseprite"));
    let loaded = load(&mut Files::new(&source), "a.tmx".as_ref(), &Blocks::new()).unwrap();
    assert_eq!(
        Vec::from_iter(tiles(&loaded).iter().map(|it| [it[2], it[3]])),
        [[16, 0], [16, 16], [16, 0], [16, 16]]
    );
}

#[test]
fn what_tiled_hides_is_not_drawn() {
    let count = |object: &str, layer: &str| {
        let things = format!(
            r#"<object id="1" gid="2" x="64" y="48" {object}/><object id="2" type="coin" gid="3" x="96" y="48" {object}/>"#
        );
        let things =
            objects("a", &things).replace("<objectgroup", &format!("<objectgroup {layer}"));
        quads(&map(&tmx("", &(floor() + &things))), Framing::Whole, 0).len()
    };
    let hidden = r#"visible="0""#;
    assert_eq!([count(hidden, ""), count("", hidden)], [count("", "") - 2; 2]);
}

#[test]
fn a_tile_layer_may_have_no_data_or_a_position() {
    let moved = layer("a", &["1", ""]).replace("<layer", r#"<layer x="2" y="-1""#);
    assert_eq!(tiles(&map(&tmx("", &(moved + "<layer/>"))))[..], [[32, 48, 16, 0, 255]]);
}

/// A project with a layer of these tiles, and with `definition` for that layer.
fn with_tiles(kind: &str, grid: u32, mut definition: Json, tiles: Json) -> Loaded {
    let mut level = level("A", [0; 3], &FLOOR, json!([player()]));
    let mut layer = json!({"__identifier": "Things", "layerDefUid": 3, "__cWid": 192 / grid, "__cHei": 96 / grid, "__gridSize": grid, "__tilesetDefUid": 7});
    (layer[kind], definition["uid"]) = (tiles, 3.into());
    level["layerInstances"].as_array_mut().unwrap().insert(1, layer);
    let mut project = project("Free", &[level]);
    project["defs"]["layers"].as_array_mut().unwrap().push(definition);
    opened(&project)
}

fn tile(px: [i32; 2], id: i32, alpha: f64) -> Json {
    json!({"px": px, "src": [id * 16, 0], "t": id, "a": alpha})
}

fn kills(loaded: &Loaded) -> bool {
    !play(loaded, "30 right").character().is_alive()
}

#[test]
fn tiles_that_are_translucent_or_off_the_grid_keep_their_order_and_their_meaning() {
    let placed = [
        ([80, 0], 0, 1.0),
        ([70, 3], 1, 0.2),
        ([62, 66], 6, 0.2),
        ([60, 0], 2, 1.0),
        ([-8, 0], 3, 1.0),
        ([-16, 0], 4, 1.0),
    ];
    let loaded = with_tiles(
        "autoLayerTiles",
        16,
        json!({}),
        placed.map(|(px, id, alpha)| tile(px, id, alpha)).into(),
    );
    let expected = [
        [-8, 0, 16, 0, 255],
        [80, 0, 16, -48, 255],
        [70, 3, 16, -32, 51],
        [62, 66, 16, 48, 51],
        [60, 0, 16, -16, 255],
    ];
    assert_eq!(tiles(&loaded), expected);
    assert!(kills(&loaded));
}

#[test]
fn tiles_stacked_very_deep_are_all_drawn_in_order() {
    let stack = Vec::from_iter((0..100).map(|at| tile([64, 64], at % 7, 1.0)));
    let loaded = with_tiles("autoLayerTiles", 16, json!({}), stack.into());
    assert!(tiles(&loaded).iter().map(|it| it[3]).eq((0..100).map(|at| at % 7 * 16)));
    assert!(kills(&loaded));
}

#[test]
fn a_tile_of_another_size_than_its_cell_hangs_from_its_pivot() {
    for (grid, expected) in [(8, [60, 56]), (32, [72, 80])] {
        let pivot = json!({"tilePivotX": 0.5, "tilePivotY": 1});
        let loaded = with_tiles("gridTiles", grid, pivot, json!([tile([64, 64], 6, 1.0)]));
        assert_eq!(tiles(&loaded)[0][..2], expected);
        assert_notes(&loaded, "1 tile taken for `deadly`");
    }
}

#[test]
fn parallax_scales_a_layer_only_where_the_view_follows() {
    let width = |scales: bool, framing| {
        let parallax =
            json!({"parallaxFactorX": 0.5, "parallaxFactorY": 0.5, "parallaxScaling": scales});
        let loaded = with_tiles("gridTiles", 16, parallax, json!([tile([64, 32], 1, 0.2)]));
        quads(&loaded, framing, 0).iter().find(|it| it.tint.0[3] == 51).unwrap().size.x
    };
    assert_eq!(width(true, Framing::Follow), width(false, Framing::Follow) / 2.0);
    assert_eq!(width(true, Framing::TilesOnly), 16.0);
}

#[test]
fn an_entity_s_tile_is_fitted_as_its_definition_says() {
    // Each piece's size in the view, and the size of its texels.
    let pieces = |name, mode: &str, size: [u32; 2]| {
        let mut thing = entity(name, 6.0, json!([]));
        thing["__tile"] = json!({"tilesetUid": 7, "x": 16, "y": 0, "w": 16, "h": 16});
        (thing["width"], thing["height"], thing["defUid"]) =
            (size[0].into(), size[1].into(), 4.into());
        let mut project = project("Free", &[level("A", [0; 3], &FLOOR, json!([player(), thing]))]);
        project["defs"]["entities"] = json!([{"uid": 4, "tileRenderMode": mode, "tileOpacity": 0.2, "nineSliceBorders": [4, 4, 4, 4]}]);
        let piece = |Quad { size, source: TexelRect { width, height, .. }, .. }| {
            format!("{}x{} of {width}x{height}", size.x, size.y)
        };
        Vec::from_iter(
            quads(&opened(&project), Framing::Whole, 0)
                .into_iter()
                .filter(|it| it.tint.0[3] == 51)
                .map(piece),
        )
    };
    for name in ["Statue", "Coin"] {
        assert_eq!(pieces(name, "Stretch", [32, 8]), ["32x8 of 16x16"]);
        assert_eq!(pieces(name, "FitInside", [32, 8]), ["8x8 of 16x16"]);
        assert_eq!(pieces(name, "Cover", [32, 8]), ["32x8 of 16x4"]);
        assert_eq!(pieces(name, "FullSizeCropped", [32, 8]), ["16x8 of 16x8"]);
        assert_eq!(pieces(name, "FullSizeUncropped", [32, 8]), ["16x16 of 16x16"]);
        assert_eq!(pieces(name, "Repeat", [24, 16]), ["16x16 of 16x16", "8x16 of 8x16"]);
        assert_eq!(
            pieces(name, "NineSlice", [24, 16])[..4],
            ["4x4 of 4x4", "8x4 of 8x4", "8x4 of 8x4", "4x4 of 4x4"]
        );
    }
}
