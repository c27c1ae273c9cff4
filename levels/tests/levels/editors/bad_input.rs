//! Damaged and absurd files get a message, and quickly.

use super::tiled::packed;
use super::*;
use crate::{assert_start, lines};

const GARDEN: &str = include_str!("../../../editors/garden.tmx");
const TILESET: &str = include_str!("../../../editors/tiles.tsx");
const CELLAR: &str = include_str!("../../../editors/cellar.ldtk");

#[track_caller]
fn assert_refused(files: &[(&str, &str)], expected: &[&str]) {
    assert_start(&lines(&open(files).map(drop).unwrap_err()), expected);
}

#[test]
fn each_missing_file_is_named_with_the_line_that_wants_it() {
    let more = "<tileset firstgid='30' source='../sets/gone.tsx'/>\n<tileset firstgid='60' source='set.tsx'/>";
    assert_refused(
        &[("a.tmx", &tmx("", more)), ("set.tsx", &TILESET.replace("tiles.png", r"art\lost.png"))],
        &["a.tmx:3:1: cannot find `../sets/gone.tsx`", "set.tsx:3:2: cannot find `art/lost.png`"],
    );
    assert_refused(
        &[("a.ldtk", &CELLAR.replace("tiles.png", "lost.png"))],
        &["a.ldtk: cannot find `lost.png`"],
    );
    assert_refused(
        &[("a.world", r#"{"maps": [{"fileName": "b.tmx"}]}"#)],
        &["a.world: cannot find `b.tmx`"],
    );
}

#[test]
fn mistakes_in_a_map_have_their_line() {
    let data =
        |format: &str, text: &str| tmx("", &format!("<layer><data {format}>{text}</data></layer>"));
    let bomb = packed(&vec![0; 1 << 20], "zlib");
    for (text, expected) in [
        (
            tmx("", "").replace("orthogonal", "staggered"),
            "1:1: this map is staggered: only orthogonal maps are supported",
        ),
        (tmx("", "").replace("\"16\"", "\"0\""), "1:1: a tile must be at least one pixel"),
        (tmx("", "<layer>"), "4:1: ill-formed document"),
        (TILESET.into(), "2:1: expected a Tiled map, found `tileset`"),
        (data("encoding='csv'", "1,2,3"), "3:8: there are 3 tiles, but its size needs 72"),
        (data("encoding='csv'", "1,-2"), "3:8: `-2` is not a tile number"),
        (data("encoding='base64'", "!"), "3:8: this is not base64"),
        (data("encoding='base64' compression='gzip'", "AAAA"), "3:8: the tiles cannot be unpacked"),
        (
            data("encoding='base64' compression='zlib'", &bomb),
            "3:8: there are more tiles than the 72",
        ),
        (
            tmx("", "<layer width='9000' height='9000'/>"),
            "3:1: 81000000 tile cells in layers are over the limit",
        ),
        (
            tmx("", "<objectgroup>\n<object x='NaN'/></objectgroup>"),
            "4:1: `x` should be a finite number",
        ),
        (
            tmx(
                "",
                &objects(
                    "Walls",
                    "\n<object><polygon points='0,0 7e5,7e5 7e5,0 0,7e5 7e5,5'/></object>",
                ),
            ),
            "4:1: this needs more boxes than the limit",
        ),
        (tmx("", &"<group>".repeat(100_000)), "3:281: this is nested deeper than the limit of 32"),
    ] {
        assert_refused(&[("a.tmx", &text)], &[&format!("a.tmx:{expected}")]);
    }
    let json = "{\"tilewidth\": 8, \"tileheight\": 8, \"width\": 1, \"height\": 1, \"layers\": [\n{\"type\": \"tilelayer\", \"data\": [7]}]}";
    assert_refused(&[("a.json", json)], &["a.json:2:2: no tileset has tile 7"]);
    assert_refused(
        &[("a.ldtk", "{\"defs\": {},\n\"levels\": [{}]}")],
        &["a.ldtk:2:13: missing field `identifier`"],
    );
}

#[test]
fn chunks_that_lie_absurdly_far_apart_are_refused() {
    let chunk = |at| format!("<chunk x='{at}' y='{at}' width='1' height='1'>1</chunk>");
    let layer = format!(
        "<layer><data encoding='csv'>{}{}</data></layer>",
        chunk(i32::MIN),
        chunk(i32::MAX)
    );
    assert_refused(
        &[("a.tmx", &tmx("", &layer))],
        &["a.tmx:3:8: 18446744065119617025 tile cells in layers are over"],
    );
}

#[test]
fn files_that_name_themselves_are_refused() {
    let instance = "<object template='t.tx'/>";
    let (text, template) =
        (tmx("", &objects("a", instance)), format!("<template>{instance}</template>"));
    assert_refused(
        &[("a.tmx", &text), ("t.tx", &template)],
        &["t.tx:1:11: a template cannot be made from a template"],
    );
    let world = r#"{"type": "world", "maps": [{"fileName": "a.world"}]}"#;
    assert_refused(&[("a.world", world)], &["a.world:1:2: expected a Tiled map, found `world`"]);
}

#[test]
fn cells_are_counted_before_any_layer_is_unpacked() {
    let layer = "<layer width='6000' height='6000'><data encoding='base64'>!</data></layer>";
    let chunk = "<chunk x='0' y='0' width='6000' height='6000'>!</chunk>";
    let over = "72000000 tile cells in layers are over the limit of 64000000";
    for layers in [
        format!("{layer}\n{layer}"),
        format!("<group>{layer}</group>\n{layer}"),
        format!("<layer><data>{chunk}\n{chunk}</data></layer>"),
    ] {
        assert_refused(&[("a.tmx", &tmx("", &layers))], &[&format!("a.tmx:4:1: {over}")]);
    }
    let grid = r#"{"__cWid": 9000, "__cHei": 8000, "__gridSize": 8, "intGridCsv": [1]}"#;
    let level =
        format!(r#"{{"identifier": "a", "pxWid": 1, "pxHei": 1, "layerInstances": [{grid}]}}"#);
    let project = format!(r#"{{"defs": {{}}, "levels": [{level}]}}"#);
    assert_refused(&[("a.ldtk", &project)], &[&format!("a.ldtk: {over}")]);
}

#[test]
fn the_cells_of_all_a_game_s_maps_count_together() {
    let large = tmx("", "<layer width='8000' height='8000'/>");
    let first = tmx("", &floor());
    assert_refused(
        &[("game.toml", "levels = ['a.tmx', 'b.tmx']"), ("a.tmx", &first), ("b.tmx", &large)],
        &["b.tmx:3:1: 64000072 tile cells in layers are over the limit"],
    );
}

#[test]
fn too_many_objects_are_refused_before_they_are_parsed() {
    let count = gamma_levels::limits::ENTITIES + 1;
    let xml = format!("<map><objectgroup>{}", "<object />".repeat(count));
    assert_refused(&[("a.tmx", &xml)], &["a.tmx: 2000001 objects are over the limit"]);
    let json = "{".repeat(gamma_levels::limits::JSON_OBJECTS + 1);
    for file in ["a.tmj", "a.ldtk"] {
        assert_refused(&[(file, &json)], &[&format!("{file}: 5000001 JSON objects are over")]);
    }
}

#[test]
fn what_objects_inherit_counts_as_if_it_were_written_out() {
    let tile =
        format!("<tile id='0'>{}</tile>", property("story", "string", &"a".repeat(1_000_000)));
    // The first object's mistake would show if it were made.
    let text = tmx(
        &tile,
        &(objects("a", "<object x='?'/>") + &objects("b", &"\n<object gid='1'/>".repeat(1001))),
    );
    let found = lines(&open(&[("a.tmx", &text)]).map(drop).unwrap_err());
    assert!(found.len() == 1 && found[0].ends_with("over the limit of 1000000000"), "{found:?}");
}

#[test]
fn what_lies_absurdly_far_away_is_refused() {
    for layers in [
        objects("Walls", "<object><polygon points='0,0 49999,-8 999999,999999'/></object>"),
        layer("Ground", &["1"]).replace("<layer", "<layer offsetx='34359738336'"),
        "<objectgroup name='Walls'><object x='1e308' width='1e308' height='1'/></objectgroup>"
            .into(),
    ] {
        let found = lines(&open(&[("a.tmx", &tmx("", &layers))]).map(drop).unwrap_err());
        assert!(
            found[0].starts_with("a.tmx:3:") && found[0].contains("this reaches outside the world")
        );
    }
}

#[test]
fn an_image_over_the_limit_is_refused_once_by_its_header() {
    // A PNG's signature, a header that says 16,385 by 1, and the start of its data.
    let header = b"\x89PNG\r\n\x1a\n\0\0\0\x0dIHDR\0\0\x40\x01\0\0\0\x01\x08\x06\0\0\0\xc9\x5d\xdd\x66\0\0\0\x01IDAT";
    let level = "sky.image = 'tiles.png'\ntemplates.a.image = 'tiles.png'";
    let files = [("a.toml", level), ("a.tmx", GARDEN), ("tiles.tsx", TILESET), ("a.ldtk", CELLAR)];
    let source = crate::bundle(&files).with("tiles.png", header);
    for path in ["a.toml", "a.tmx", "a.ldtk"] {
        let found =
            lines(&load(&mut Files::new(&source), path.as_ref(), &Blocks::new()).unwrap_err());
        assert!(found.len() == 1 && found[0].contains("is 16385x1 pixels"), "{found:?}");
    }
}

/// Swaps one number for an awkward one, or cuts a stretch out.
fn damage(text: &str, random: &mut fastrand::Rng) -> String {
    let at = random.usize(..text.len());
    let (before, after) = text.split_at(at);
    if random.u8(..4) == 0 {
        return format!("{before}{}", &after[random.usize(..=after.len().min(40))..]);
    }
    // Most digits are tiles, so one after a quote or a colon is the more telling.
    let number = after
        .as_bytes()
        .windows(2)
        .position(|pair| b"\": [".contains(&pair[0]) && pair[1].is_ascii_digit());
    let (before, after) = text.split_at(number.map_or(at, |number| at + number + 1));
    let awkward =
        ["0", "-1", "1", "0.001", "65535", "2147483647", "4294967295", "1e300", "-1e9", "70000"];
    format!(
        "{before}{}{}",
        random.choice(awkward).unwrap(),
        after.trim_start_matches(|c: char| c.is_ascii_digit())
    )
}

/// Damages the files in turn, and plays the first if it still opens.
pub(super) fn damage_each(files: &[(&str, &str)], rounds: usize) {
    let (mut random, mut refused) = (fastrand::Rng::with_seed(6), 0);
    for at in (0..files.len()).cycle().take(rounds) {
        let (text, mut files) = (damage(files[at].1, &mut random), files.to_vec());
        files[at].1 = &text;
        refused += usize::from(open(&files).map(|game| play(&game, "5 right jump")).is_err());
    }
    assert!((rounds / 20..rounds * 9 / 10).contains(&refused), "{refused} were refused");
}

#[test]
fn no_damage_to_a_file_causes_a_panic() {
    damage_each(&[("a.tmx", GARDEN), ("tiles.tsx", TILESET)], 300);
    damage_each(&[("a.ldtk", CELLAR)], 200);
}

#[test]
fn a_mistake_after_a_list_of_cells_has_its_line() {
    let json = "{\"layers\": [{\"data\": [0,\n0]}, {\"data\": [\n0, 0, 0]}], oops}";
    assert_refused(&[("a.tmj", json)], &["a.tmj:3:13: "]);
    let json = json.replace("oops", r#""width": 2, "height": 1, "tilewidth": 8, "tileheight": 8"#);
    assert_refused(&[("a.tmj", &json)], &["a.tmj:2:7: there are more tiles than the 2"]);
}
