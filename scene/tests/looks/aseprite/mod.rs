//! Aseprite's files, against what their specification says.

pub(crate) mod writer;

use gamma_engine::render::Color;
use gamma_scene::look::{Animation, FileKind, Frames, Template};
use gamma_scene::{AssetError, Assets};

use self::writer::*;

const RED: Color = Color::rgb(255, 0, 0);
const GREEN: Color = Color::rgb(0, 255, 0);
const BLUE: Color = Color::rgb(0, 0, 255);
const WHITE: Color = Color::WHITE;
const CLEAR: Color = Color::TRANSPARENT;

/// All the pixels, with the frames side by side.
fn pixels(bytes: &[u8]) -> Result<Vec<Color>, AssetError> {
    let mut assets = Assets::default();
    assets.add(FileKind::Image, "", bytes)?;
    Ok(assets.image_file("").unwrap().pixels()?.pixels().to_vec())
}

fn plain() -> Chunk {
    layer(VISIBLE, 0, 0, 0, 255)
}

/// The colour of a file of one pixel, with these flags in its header.
fn pixel(flags: u16, chunks: &[Chunk]) -> Color {
    pixels(&file([1, 1], 32, flags, &[(1, chunks.into())])).unwrap()[0]
}

#[test]
fn small_files_of_another_writer_have_their_colours() {
    let first = |bytes: &[u8]| pixels(bytes).map(|pixels| pixels[0]);
    assert_eq!(first(include_bytes!("cel_opacity.aseprite")), Ok(Color([255, 0, 0, 64])));
    assert_eq!(first(include_bytes!("empty_tilemap.aseprite")), Ok(RED));
    assert_eq!(first(include_bytes!("indexed_background.aseprite")), Ok(BLUE));
    assert_eq!(first(include_bytes!("palette_300.aseprite")), Ok(RED));
    assert_eq!(first(include_bytes!("reference_layer.aseprite")), Ok(RED));
    let refusal = first(include_bytes!("cel_layer_past_end.aseprite")).unwrap_err();
    assert!(refusal.to_string().ends_with("a layer that is not there"));
}

#[test]
fn grey_has_its_alpha_and_indices_follow_the_palette_of_each_frame() {
    let grey = file([1, 1], 16, 1, &[(1, vec![plain(), on(0).raw([1, 1], &[90, 200])])]);
    assert_eq!(pixels(&grey).unwrap(), [Color([90, 90, 90, 200])]);

    let first = vec![palette(0, &[WHITE, RED, GREEN]), plain(), on(0).raw([3, 1], &[0, 1, 2])];
    let mut indexed =
        file([3, 1], 8, 1, &[(1, first), (1, vec![palette(2, &[BLUE]), on(0).link(0)])]);
    assert_eq!(pixels(&indexed).unwrap(), [CLEAR, RED, GREEN, CLEAR, RED, BLUE]);
    indexed[28] = 1;
    assert_eq!(pixels(&indexed).unwrap()[..3], [WHITE, CLEAR, GREEN]);
}

#[test]
fn an_old_palette_counts_only_where_there_is_no_new_one() {
    let old = |kind, full| sized(&[words(&[kind, 2]), vec![1, 1, full, 0, 0, 1, 1, 0, full, 0]]);
    let with = |palettes: &[Chunk]| {
        let chunks = [palettes, &[plain(), on(0).raw([2, 1], &[1, 3])]].concat();
        pixels(&file([2, 1], 8, 1, &[(1, chunks)])).unwrap()
    };
    assert_eq!([with(&[old(0x04, 255)]), with(&[old(0x11, 63)])], [[RED, GREEN]; 2]);
    assert_eq!(with(&[palette(0, &[BLUE; 4]), old(0x04, 255)]), [BLUE; 2]);
}

#[test]
fn cels_are_cut_to_the_canvas_and_links_have_their_own_place_and_opacity() {
    let first = vec![plain(), Cel { at: [-1, 0], ..on(0) }.row(&[RED, GREEN, BLUE, WHITE])];
    let moved = Cel { at: [1, 0], opacity: 51, ..on(0) }.link(0);
    let frames = [(1, first), (1, vec![moved]), (1, vec![on(0).link(7)])];
    let expected = [GREEN, BLUE, CLEAR, Color([255, 0, 0, 51]), CLEAR, CLEAR];
    assert_eq!(pixels(&file([2, 1], 32, 1, &frames)).unwrap(), expected);
}

#[test]
fn opacity_counts_as_the_header_says_and_never_on_the_background() {
    let half = |flags| [layer(flags, 0, 0, 0, 128), Cel { opacity: 128, ..on(0) }.row(&[RED])];
    assert_eq!([1, 0].map(|flags| pixel(flags, &half(VISIBLE)).0[3]), [64, 128]);
    assert_eq!(pixel(1, &half(VISIBLE | 8)).0[3], 128);
    // Being editable, locked, continuous or collapsed hides nothing.
    assert_eq!(pixel(1, &half(VISIBLE | 2 | 4 | 16 | 32)).0[3], 64);
}

#[test]
fn a_group_hides_its_layers_and_is_blended_as_one_if_the_header_says_so() {
    let grouped = |flags, mode, opacity| {
        let inner = layer(VISIBLE, 0, 1, 0, 255);
        let layers = [plain(), layer(flags, GROUP, 0, mode, opacity), inner.clone(), inner];
        [layers.into(), vec![on(0).row(&[BLUE]), on(2).row(&[GREEN]), on(3).row(&[RED])]].concat()
    };
    assert_eq!([1, 3].map(|flags| pixel(flags, &grouped(0, 0, 255))), [BLUE; 2]);
    assert_eq!(pixel(1, &grouped(VISIBLE, 1, 0)), RED);
    assert_eq!(pixel(3, &grouped(VISIBLE, 0, 51)), Color::rgb(51, 0, 204));
    assert_eq!(pixel(3, &grouped(VISIBLE, 16, 255)), Color::rgb(255, 0, 255));
}

#[test]
fn a_z_index_moves_a_cel_by_so_many_layers_but_not_behind_the_background() {
    let top = |flags, z: [i16; 3]| {
        let cels =
            (0..3).map(|at| Cel { z_index: z[at], ..on(at as u16) }.row(&[[RED, GREEN, BLUE][at]]));
        pixel(
            1,
            &Vec::from_iter([layer(flags, 0, 0, 0, 255), plain(), plain()].into_iter().chain(cels)),
        )
    };
    let tops = [[1, 0, 0], [2, 0, 0], [0, 0, -1], [0, -9, -9]].map(|z| top(VISIBLE, z));
    assert_eq!(tops, [BLUE, RED, GREEN, RED]);
    assert_eq!(top(VISIBLE | 8, [0, -9, -9]), BLUE);
}

#[test]
fn each_blend_mode_follows_its_formula_and_is_normal_over_nothing() {
    // The W3C's formulas, and then addition, subtraction and division, in floating point.
    let expected: [u32; 19] = [
        0x3c96dc, 0x2f3b23, 0xd5bfe1, 0xab7645, 0x3c6428, 0xc896dc, 0xfff3ff, 0x150006, 0x5e7fc4,
        0xb16f54, 0x8c32b4, 0xa684bf, 0x358fd5, 0xc86428, 0x358fd5, 0xcf6b2f, 0xfffaff, 0x8c0000,
        0xffaa2e,
    ];
    let (under, over) = (Color::rgb(200, 100, 40), Color::rgb(60, 150, 220));
    for (expected, mode) in expected.into_iter().zip(0..) {
        let onto = |under| {
            pixel(
                1,
                &[
                    plain(),
                    layer(VISIBLE, 0, 0, mode, 255),
                    on(0).row(&[under]),
                    on(1).row(&[over]),
                ],
            )
        };
        let (found, expected) = (onto(under), (expected << 8 | 255).to_be_bytes());
        assert!((0..4).all(|at| found.0[at].abs_diff(expected[at]) <= 1), "{mode}: {found:?}");
        assert_eq!(onto(CLEAR), over);
    }
}

fn tilemap(tiles: &[u32]) -> Vec<u8> {
    let set = tileset(&[[CLEAR; 4], [RED, GREEN, BLUE, WHITE]]);
    let chunks = vec![set, layer(VISIBLE, 2, 0, 0, 255), Cel { at: [-2, 0], ..on(0) }.tiles(tiles)];
    file([2, 2], 32, 1, &[(1, chunks)])
}

#[test]
fn a_tilemap_mirrors_and_turns_its_tiles() {
    let (across, down, diagonal) = (1 << 31, 1 << 30, 1 << 29);
    for (tile, expected) in [
        (1, [RED, GREEN, BLUE, WHITE]),
        (1 | across, [GREEN, RED, WHITE, BLUE]),
        (1 | down, [BLUE, WHITE, RED, GREEN]),
        (1 | diagonal, [RED, BLUE, GREEN, WHITE]),
        (1 | diagonal | across, [BLUE, RED, WHITE, GREEN]),
        (0, [CLEAR; 4]),
        (u32::MAX, [CLEAR; 4]),
    ] {
        assert_eq!(pixels(&tilemap(&[1, tile])).unwrap(), expected, "{tile:#x}");
    }
}

#[test]
fn tags_play_in_their_direction_as_often_as_they_say() {
    let open = |frames, direction, repeat| {
        let first = (0, vec![tags(&[("it", frames, direction, repeat)])]);
        let mut assets = Assets::default();
        let bytes = file([1, 1], 32, 1, &[first, (20, vec![]), (30, vec![]), (40, vec![])]);
        assets.add(FileKind::Image, "", &bytes).map(|()| assets.image_file("").unwrap().clone())
    };
    let (template, animation) = (Template::default(), Animation::default());
    for (frames, direction, repeat, expected) in [
        ([1, 3], 0, 0, "123 for ever"),
        ([1, 9], 1, 1, "321"),
        ([1, 2], 0, 3, "121212"),
        ([1, 3], 2, 0, "1232 for ever"),
        ([1, 3], 2, 1, "123"),
        ([1, 3], 2, 2, "12321"),
        ([1, 3], 3, 3, "3212321"),
        ([1, 2], 2, 3, "1212"),
        ([1, 1], 2, 2, "11"),
        ([1, 2], 0, 65_535, "12 for ever"),
    ] {
        let file = open(frames, direction, repeat).unwrap();
        let frames = Frames::new(&template, &file);
        let order: String = frames.numbers("it", &animation).iter().map(u32::to_string).collect();
        let end = if frames.plays_once("it", &animation) { "" } else { " for ever" };
        assert_eq!(order + end, expected);
        assert_eq!([0, 1].map(|frame| frames.milliseconds(&animation, frame)), [70.0, 20.0]);
    }
}

#[test]
fn a_few_bytes_cannot_ask_for_endless_work() {
    let mut frames = vec![(1, vec![on(0).link(0)]); 2000];
    frames[0].1 = vec![plain(), on(0).raw([1000, 1000], &[])];
    let huge_cel = [(1, vec![plain(), on(0).raw([60_000, 9000], &[])])];
    let long_tags = vec![(1, vec![tags(&[("it", [0, 999], 0, 0); 5])]); 1000];
    for frames in [&*frames, &huge_cel, &long_tags] {
        let refusal = Assets::default().add(FileKind::Image, "", &file([1, 1], 32, 1, frames));
        assert!(refusal.unwrap_err().to_string().contains("the limit of"));
    }
}

#[test]
fn no_damage_causes_a_panic() {
    let old = sized(&[words(&[0x11, 1]), vec![0, 1, 63, 63, 63]]);
    let layers = [
        layer(VISIBLE | 8, 0, 0, 0, 255),
        layer(VISIBLE, GROUP, 0, 13, 99),
        layer(VISIBLE, 0, 1, 6, 200),
    ];
    let rest = [on(0).raw([2, 1], &[0, 1]), on(2).raw([1, 1], &[1]), tags(&[("it", [0, 1], 2, 2)])];
    let first = [&[old, palette(0, &[RED, Color([0, 99, 9, 128])])][..], &layers, &rest].concat();
    let samples =
        [file([2, 1], 8, 3, &[(1, first), (1, vec![on(2).link(0)])]), tilemap(&[1, 1 | 1 << 29])];
    let (mut random, mut refused) = (fastrand::Rng::with_seed(3), 0);
    for mut bytes in samples.into_iter().cycle().take(6000) {
        for _ in 0..random.u8(1..4) {
            // The canvas stays small, since a large one is slow and no more telling.
            let at = *[6, 8, 10, 12, 14, 28]
                .get(random.usize(..60))
                .unwrap_or(&random.usize(128..bytes.len()));
            bytes[at] = *random.choice(&[0, 1, 2, 3, 8, 16, 32, 127, 128, 255]).unwrap();
        }
        refused += usize::from(pixels(&bytes).is_err());
    }
    assert!((1000..5000).contains(&refused), "{refused} were refused");
}

#[test]
fn a_region_crops_every_frame_and_leaves_no_animation_blank() {
    let open = |chunks| {
        let mut assets = Assets::default();
        let bytes = file([4, 3], 32, 1, &[(10, chunks), (10, vec![]), (10, vec![])]);
        assets.add(FileKind::Image, "", &bytes).unwrap();
        assets.image_file("").unwrap().clone()
    };
    let untagged = open(vec![]);
    let tagged = open(vec![tags(&[("idle", [0, 0], 0, 0), ("run", [1, 2], 0, 0)])]);
    let cropped = Template { region: Some([1, 2, 3, 1]), ..Template::default() };
    let frames = Frames::new(&cropped, &untagged);
    assert_eq!(frames.untagged_animation().unwrap().frames, [0, 1, 2]);
    let rectangles = [0, 1, 2].map(|frame| frames.rectangle(frame).map(|it| it.to_array()));
    assert_eq!(rectangles, [[[1, 2], [3, 1]], [[5, 2], [3, 1]], [[9, 2], [3, 1]]]);
    assert_eq!(Vec::from_iter(Frames::new(&cropped, &tagged).tag_names()), ["idle", "run"]);

    let second = Template { region: Some([4, 0, 4, 3]), ..Template::default() };
    let frames = Frames::new(&second, &untagged);
    assert_eq!(frames.rectangle(0).map(|it| it.to_array()), [[4, 0], [4, 3]]);
    assert!(frames.untagged_animation().is_none());
    assert_eq!(Vec::from_iter(Frames::new(&second, &tagged).tag_names()), ["idle"]);
}
