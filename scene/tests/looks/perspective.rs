//! Boxes, cards, the camera and light in perspective.

use gamma_engine::prelude::*;
use gamma_engine::render::{
    Color, Flip, Frame, Image, Instance, Lamp, RenderError, RenderHelper, TextureId,
};
use gamma_scene::art::{Cell, Content, Grid, Paint};
use gamma_scene::{Framing, Look, View};
use glam::{DVec2, UVec2, Vec3};

use crate::golden::assert_golden;
use crate::play::{Play, level, look, meadow, view};

/// With a picture of this size, a unit of the plane z = 0 is 12 pixels and the origin is at (96, 60).
pub(crate) const CAMERA: &str = "camera.position = [0, 0]\ncamera.height = 10\nsky.color = '#000'";
pub(crate) const SIZE: [u32; 2] = [192, 120];
/// It leaves everything in its own colours.
pub(crate) const NO_SUN: &str =
    "ambient = '#fff'\nlight.sun = { direction = [0, 0, -1], color = '#000' }";
const RED: Color = Color::rgb(255, 0, 0);

pub(crate) fn deep(text: &str) -> Look {
    look(&format!("camera.projection = 'perspective'\n{text}"))
}

/// A level of these things alone.
pub(crate) fn scene(specs: impl IntoIterator<Item = Spec>) -> Level {
    let mut level = Level::new("Test");
    level.players(0);
    specs.into_iter().for_each(|spec| _ = level.add(spec));
    level
}

fn picture(settings: &str, specs: impl IntoIterator<Item = Spec>) -> Image {
    Play::new(deep(&format!("{CAMERA}\n{settings}")), scene(specs)).picture(&view(SIZE[0], SIZE[1]))
}

/// The left, top, right and bottom of the pixels that `is_wanted`.
pub(crate) fn outline(image: &Image, is_wanted: impl Fn(Color) -> bool) -> [u32; 4] {
    let places = (0..).zip(image.pixels()).filter(|it| is_wanted(*it.1));
    let places = places.map(|(at, _)| UVec2::new(at % image.width(), at / image.width()));
    let (min, max) =
        places.fold((UVec2::MAX, UVec2::ZERO), |(min, max), it| (min.min(it), max.max(it + 1)));
    [min.x, min.y, max.x, max.y]
}

pub(crate) fn instances(play: &mut Play) -> Vec<Instance> {
    play.presenter
        .frame(&play.world, &view(SIZE[0], SIZE[1]))
        .perspective
        .clone()
        .unwrap()
        .instances
}

fn red(left: i32, bottom: i32, side: i32) -> Spec {
    Spec::at(left, bottom).size(side, side).color("#f00").platform()
}

#[test]
fn the_plane_of_play_is_seen_as_in_a_flat_level_at_any_angle() {
    for camera in ["", "camera.fov = 90", "camera.tilt = 50", "camera.fov = 5\ncamera.tilt = -30"] {
        let look = deep(&format!("{CAMERA}\n{NO_SUN}\n{camera}"));
        let mut play = Play::new(look, scene([red(3, 1, 2).set("depth", 0)]));
        let image = play.picture(&view(SIZE[0], SIZE[1]));
        assert_eq!(outline(&image, |it| it == RED), [132, 24, 156, 48], "{camera}");
        let point = play.presenter.point_at(DVec2::new(132.0, 48.0)).unwrap();
        assert!(point.abs_diff_eq(DVec2::new(3.0, 1.0), 1e-9));
    }
}

#[test]
fn a_box_is_depth_thick_about_its_z() {
    // The eye is 5 units off, so the front is seen at 5/6 of its size, and the back at a half.
    let settings = format!("{NO_SUN}\ncamera.fov = 90\ncamera.tilt = 0");
    let image = picture(&settings, [red(3, 1, 2).set("z", -3).set("depth", 4)]);
    assert_eq!(outline(&image, |it| it == RED), [114, 30, 146, 54]);
}

/// A box and a card, each of one colour and in play, from (2, 1) to (4, 3).
fn box_and_card(colors: [&str; 2]) -> [Spec; 2] {
    let at = |color| Spec::at(2, 1).size(2, 2).color(color);
    [at(colors[0]).platform(), at(colors[1]).set("template", "card").collectable()]
}

const CARD: &str = "templates.card = { color = '#fff', shape = 'card' }";

#[test]
fn a_z_with_no_depth_leaves_what_is_in_play_where_it_is_in_a_flat_level() {
    for z in [-49_000, -100, -10, 2, 10, 100, 49_000] {
        for spec in box_and_card(["#f00"; 2]) {
            let image = picture(&format!("{NO_SUN}\n{CARD}"), [spec.set("z", z)]);
            let found = outline(&image, |it| it == RED);
            let is_near =
                found.iter().zip([120, 24, 144, 48]).all(|(it, flat)| it.abs_diff(flat) <= 4);
            assert!(is_near, "{z}: {found:?}");
        }
    }
}

#[test]
fn a_z_with_no_depth_keeps_its_order() {
    for (behind, in_front) in [(-100, -10), (-1, 0), (-1, 1), (0, 1), (1, 2), (10, 100)] {
        for [one, other] in [[0, 0], [1, 1], [1, 0], [0, 1]] {
            // A card on the plane of play is within any solid that is there.
            if [one, other] == [0, 1] && in_front <= 0 {
                continue;
            }
            let near = box_and_card(["#f00"; 2])[other].clone().set("z", in_front);
            let far = box_and_card(["#00f"; 2])[one].clone().set("z", behind);
            let image = picture(&format!("{NO_SUN}\n{CARD}"), [near, far]);
            assert_eq!(image.pixel(132, 36), RED, "{behind} {in_front} {one} {other}");
        }
    }
}

#[test]
fn ground_of_any_z_is_under_the_character_and_the_scenery() {
    for z in [-100, 2, 100] {
        let ground = Spec::new().color("#f00").set("z", z).platform();
        let mut level = level((0.0, 0.0), &["####"], &[('#', ground)]);
        level.players(0);
        level.add(Spec::at(1, 1).size(1, 1).set("solid", false).set("z", -100));
        let all = instances(&mut Play::new(deep(CAMERA), level));
        let top = all.iter().find(|it| it.tint == RED && it.transform.matrix3.z_axis.y > 0.9);
        let tree = all.iter().find(|it| it.tint != RED).unwrap().transform.translation.z;
        let [back, front] =
            [0.5, -0.5].map(|y| top.unwrap().transform.transform_point3(Vec3::Y * y).z);
        assert!(-5.0 < back && back < tree && (0.2..0.8).contains(&front), "{back} {tree} {front}");
    }
}

#[test]
fn a_light_stays_with_a_carrier_of_any_z() {
    let carrier = Spec::at(4, 0).size(0.1, 0.1).set("z", 100).collectable();
    let lights = "light.sun = { direction = [0, 0, -1], color = '#000' }
        light.a = { attached = 'collectable', offset = [0, 0, -1.5], radius = 3 }";
    assert_eq!(wall_under(lights, &[carrier]).map(|it| it > 60), [false, false, true]);
}

#[test]
fn with_no_lights_a_card_is_as_bright_as_the_backdrop() {
    let pixel = |z: &str| {
        let keys = format!("color = '#c08040', left = -2, bottom = -2, width = 4, height = 4, {z}");
        picture(&format!("background = [{{ {keys} }}]"), []).pixel(96, 60)
    };
    assert_eq!(pixel("z = 0"), pixel(""));
}

#[test]
fn a_background_lies_at_its_z_unless_that_is_an_order_or_it_has_none() {
    for (z, expected) in [
        ("z = -5", [96, 48, 108, 60]),
        ("z = -100, parallax = 1", [96, 36, 120, 60]),
        ("z = 100", [96, 32, 124, 60]),
    ] {
        let background =
            format!("color = '#f00', left = 0, bottom = 0, width = 2, height = 2, {z}");
        let settings = format!(
            "{NO_SUN}\ncamera.fov = 90\ncamera.tilt = 0\nbackground = [{{ {background} }}]"
        );
        assert_eq!(outline(&picture(&settings, []), |it| it == RED), expected);
    }
    let settings = "background = [{ color = '#f00', left = 0, bottom = 0, width = 2, height = 2 }]";
    assert_eq!(outline(&picture(settings, []), |it| it == RED), [96, 36, 120, 60]);
}

#[test]
fn pictures_on_the_plane_match_a_flat_level_however_they_are_mirrored_or_repeated() {
    let templates = "camera.position = [0, 0]\ncamera.height = 10
        templates.a = { image = 'letter.png', fit = 'repeat' }
        templates.b = { image = 'letter.png', faces = 'left' }
        templates.c = { image = 'panel.png', border = 4 }";
    let wearing =
        |name, left| Spec::at(left, -3).size(3.5, 2).set("template", name).set("depth", 0);
    let pictures = [look(templates), deep(&format!("{templates}\n{NO_SUN}"))].map(|mut look| {
        let cells = (0..8).map(|flip| Cell::new(0, Flip(flip))).collect();
        look.art.images =
            vec![gamma_scene::art::ArtImage { path: "letter.png".into(), color_key: None }];
        look.art.palette = vec![Paint::Image { image: 0, source: None }.into()];
        look.art.layers = vec![
            Content::Grid(Grid {
                cell_size: DVec2::splat(8.0),
                columns: 4,
                cells,
                ..Grid::default()
            })
            .into(),
        ];
        (look.art.origin, look.art.pixels_per_unit) =
            (DVec2::new(-2.0, 4.0), Some(DVec2::splat(8.0)));
        Play::new(look, scene([wearing("a", -6), wearing("b", -2), wearing("c", 2)]))
            .picture(&view(256, 160))
    });
    let differing = pictures[0].pixels().iter().zip(pictures[1].pixels()).filter(|it| it.0 != it.1);
    // A box's front is a hair nearer than the plane.
    assert!(differing.count() < 100);
}

#[test]
fn hidden_faces_are_dropped_and_the_rest_merged_so_that_a_level_s_size_costs_nothing() {
    let faces = |width: usize| {
        let (air, row) = (".".repeat(width), "#".repeat(width));
        let mut level = level(
            (0.0, 0.0),
            &[&air, &row, &row, &row, &air],
            &[('#', Spec::new().color("#f00").platform())],
        );
        level.players(0);
        let look = deep(&format!("camera.position = [{}, 2]", width / 2));
        instances(&mut Play::new(look, level)).len()
    };
    // Three rows in front, a top and a bottom; and for the short one, three on each side.
    assert_eq!([faces(6), faces(200), faces(20_000)], [11, 5, 5]);
}

const HILL: [&str; 7] = [
    "................",
    "..........===...",
    "....o.o.........",
    ".........H......",
    "..../####H....C.",
    "#########H~~~###",
    "################",
];

fn hill(rows: &[&str]) -> Level {
    let legend = [
        ('#', Spec::new().platform()),
        ('/', Spec::new().set("rises", "right").slope()),
        ('=', Spec::new().one_way()),
        ('H', Spec::new().ladder()),
        ('~', Spec::new().color("#3d8be898").set("solid", false)),
        ('o', Spec::new().collectable()),
        ('C', Spec::new().color("#e08030").platform()),
    ];
    let mut level = level((2.0, 2.0), rows, &legend);
    level.define("ground", Spec::new().platform());
    level
}

#[test]
fn a_ramp_that_wears_a_picture_of_itself_is_a_wedge_as_a_coloured_one_is() {
    let ramp = Spec::at(-2, -4.5).size(4, 3).set("rises", "right").slope();
    let [pictured, colored] =
        [ramp.clone().set("template", "ramp"), ramp.color("#f00")].map(|it| {
            let image = picture("templates.ramp.image = 'ramp.png'", [it]);
            Vec::from_iter(image.pixels().iter().map(|&it| it != Color::BLACK))
        });
    let area = colored.iter().filter(|&&it| it).count();
    let strays = pictured.iter().zip(&colored).filter(|(one, other)| one != other).count();
    assert!(area > 800 && strays < area / 20, "{strays} of {area} pixels differ");
}

#[test]
fn one_line_is_enough() {
    assert_golden(
        "perspective",
        &mut Play::new(deep("camera.height = 9"), hill(&HILL)),
        &view(384, 216),
    );
}

#[test]
fn a_changed_map_looks_as_if_it_had_been_built_so() {
    let whole = View { framing: Framing::Whole, ..view(160, 70) };
    let mut play = Play::new(deep(""), hill(&HILL));
    let before = play.picture(&whole);
    play.world.set_tile((7, 2), None).unwrap();
    play.world.set_tile((15, 2), Some("ground")).unwrap();
    let mut rows = HILL;
    rows[4] = "..../##.#H....C#";
    let after = play.picture(&whole);
    assert!(after != before && after == Play::new(deep(""), hill(&rows)).picture(&whole));
}

#[test]
fn an_editor_s_ground_gets_a_top_and_sides() {
    let mut look =
        deep(&format!("{NO_SUN}\ncamera.position = [2, 0]\ncamera.height = 10\ncamera.tilt = 45"));
    let cells =
        [Cell::EMPTY, Cell::new(0, Flip::NONE), Cell::new(0, Flip::NONE), Cell::EMPTY].into();
    look.art.palette = vec![Paint::Color(RED).into()];
    look.art.layers = vec![
        Content::Grid(Grid { cell_size: DVec2::ONE, columns: 4, cells, ..Grid::default() }).into(),
    ];
    (look.art.origin, look.art.replaces_terrain) = (DVec2::Y, true);
    let mut level =
        level((0.0, 0.0), &[".##."], &[('#', Spec::new().set("template", "invisible").platform())]);
    level.players(0);
    let [_, top, _, bottom] =
        outline(&Play::new(look, level).picture(&view(SIZE[0], SIZE[1])), |it| it == RED);
    assert_eq!([top, bottom], [43, 66]);
}

/// How bright a white wall is at the pixels of its left, middle and right.
fn wall_under(settings: &str, others: &[Spec]) -> [u8; 3] {
    let wall =
        Spec::at(-9, -6).size(18, 12).color("#fff").set("z", -2.5).set("depth", 1).platform();
    let image = picture(
        &format!("camera.tilt = 0\nambient = '#202020'\n{settings}"),
        [wall].into_iter().chain(others.iter().cloned()),
    );
    [50, 96, 142].map(|x| image.pixel(x, 60).0[0])
}

#[test]
fn each_kind_of_light_shines_where_it_should() {
    let no_sun = "light.sun = { direction = [0, 0, -1], color = '#000' }";
    let lit = |light: &str, others: &[Spec]| {
        wall_under(&format!("{no_sun}\nlight.a = {{ {light} }}"), others).map(|it| it > 60)
    };
    assert_eq!(lit("direction = [0, -1, -1]", &[]), [true; 3]);
    assert_eq!(lit("direction = [0, 0, 1]", &[]), [false; 3]);
    assert_eq!(lit("position = [-4, 0, -1], radius = 3", &[]), [true, false, false]);
    assert_eq!(
        lit("position = [0, 0, 2], direction = [1, 0, -1], radius = 20, angle = 40", &[]),
        [false, false, true]
    );
    let carrier = Spec::at(4, 3).size(1, 1).set("z", -1).set("depth", 1).collectable();
    assert_eq!(
        lit("attached = 'collectable', offset = [0, -3.5, 0], radius = 3", &[carrier]),
        [false, false, true]
    );
}

#[test]
fn a_box_shades_what_is_behind_it_if_the_sun_casts_shadows() {
    let block = [red(-1, -1, 2)];
    let sun = |shadows| {
        format!("light.sun = {{ direction = [2, 0, -1], color = '#fff', shadows = {shadows} }}")
    };
    let ([left, _, right], [_, _, unshaded]) =
        (wall_under(&sun(true), &block), wall_under(&sun(false), &block));
    assert!(left == unshaded && left > 100 && right == 0x20, "{left} {right} {unshaded}");
}

#[test]
fn fog_is_measured_from_the_plane_of_play() {
    let settings =
        format!("{NO_SUN}\ncamera.tilt = 0\nfog = {{ color = '#00f', start = 2, end = 6 }}");
    let middle = |z: f64| {
        picture(&settings, [red(-1, -1, 2).set("z", z - 0.5).set("depth", 1)]).pixel(96, 60).0
    };
    assert_eq!([middle(-1.0), middle(-7.0)], [RED.0, [0, 0, 255, 255]]);
    assert!(middle(-4.0)[0].abs_diff(128) <= 2);
}

#[test]
fn of_too_many_lights_the_nearest_shine() {
    let lamps = (-40..=40).map(|x| Spec::at(f64::from(x) / 4.0, 0).size(0.1, 0.1).collectable());
    let mut play =
        Play::new(deep(&format!("{CAMERA}\nlight.a.attached = 'collectable'")), scene(lamps));
    let lamps = play.presenter.frame(&play.world, &view(64, 36)).perspective.clone().unwrap().lamps;
    let is_near = |lamp: &&Lamp| matches!(lamp, Lamp::Point { position: Vec3 { x, .. }, .. } if x.abs() < 4.0);
    assert_eq!((lamps.len(), lamps.iter().filter(is_near).count()), (32, 31));
}

#[test]
fn a_backend_that_knows_only_quads_says_so() {
    struct Quads;
    impl RenderHelper for Quads {
        fn name(&self) -> &str {
            "quads"
        }
        fn set_texture(&mut self, _: TextureId, _: &Image) -> Result<(), RenderError> {
            Ok(())
        }
        fn draw(&mut self, _: &Frame) -> Result<(), RenderError> {
            Ok(())
        }
        fn read_pixels(&mut self) -> Result<Image, RenderError> {
            Ok(Image::white())
        }
    }
    let draw = |look| {
        let mut play = Play::new(look, meadow(8, 1.0));
        play.presenter.draw(&mut Quads, &play.world, &view(32, 18))
    };
    assert_eq!(
        [draw(look("")), draw(deep(""))],
        [Ok(()), Err(RenderError::OnlyQuads("quads".into()))]
    );
}

#[test]
fn extreme_settings_and_places_still_draw() {
    let far = [
        red(49_000, 49_000, 900).set("depth", 40_000),
        red(0, 0, 1).set("z", -49_000).set("depth", 1),
        red(0, 0, 1).set("z", 49_000).set("depth", 1),
    ];
    for settings in [
        "camera.height = 1e-30",
        "camera.height = 1e30",
        "templates.a = { color = '#f00', scale = 1e30 }\ncamera.height = 3",
        "camera = { fov = 120, tilt = -60, position = [1e30, -1e30] }",
        "light.a = { position = [0, 0, 1e30], radius = 1e30 }\nfog = { start = -1e30, end = 1e30 }",
        "background = [{ color = '#f00', width = 1, height = 1, z = -1e30, repeat_x = true }]",
        "templates.cube = { color = '#f00', scale = 1e30, offset = [0, 0, -1e30] }",
    ] {
        let mut level = hill(&HILL);
        far.iter().for_each(|spec| _ = level.add(spec.clone().set("template", "cube")));
        let look = look(settings).or(&deep(""));
        assert_eq!(Play::new(look, level).picture(&view(48, 27)).width(), 48);
    }
}
