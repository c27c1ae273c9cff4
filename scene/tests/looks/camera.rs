//! Where the camera looks, and that nothing shimmers or parts as it moves.

use gamma_engine::prelude::*;
use gamma_engine::render::Flip;
use gamma_scene::art::{ArtImage, Cell, Content, Grid, Paint, Tile, TileArt};
use gamma_scene::{Framing, Look, View};
use glam::DVec2;

use crate::art::{BLUE, GOLD, GREEN, RED};
use crate::play::{Play, look, meadow, view};

const RIGID: &str = "camera = { dead_zone = 0, look_ahead = 0, smoothing = 0, bounded = false, attached = 'actor' }";

fn red_hero(width: usize, left: f64) -> Level {
    let mut level = meadow(width, left);
    level.character(Spec::new().size(1, 1).color("#dc3c3c").character());
    level
}

fn actor(speed: f64) -> Spec {
    Spec::at(10.1, 3)
        .size(0.8, 1.5)
        .id("actor")
        .color("#fac832")
        .velocity(speed, 0)
        .set("gravity", 0)
        .moveable()
}

fn frames_at_144_hz(
    play: &mut Play,
    frames: u32,
    size: [u32; 2],
    mut each: impl FnMut(&mut Play, &View),
) {
    let mut ticks = 0;
    for frame in 1..=frames {
        let time = frame as f32 * 60.0 / 144.0;
        let due = time.ceil() as u32;
        play.hold(Input::NONE, due - ticks);
        ticks = due;
        each(play, &View { alpha: time - (due - 1) as f32, ..view(size[0], size[1]) });
    }
}

#[test]
fn no_line_shows_between_tiles() {
    let source = gamma_engine::render::TexelRect { x: 16, y: 16, width: 16, height: 16 };
    let grid = Grid {
        cell_size: DVec2::splat(16.0),
        columns: 20,
        cells: vec![Cell::new(0, Flip::NONE); 400],
        ..Grid::default()
    };
    let art = TileArt {
        origin: DVec2::new(90.0, 110.0),
        pixels_per_unit: Some(DVec2::splat(16.0)),
        images: vec![ArtImage { path: "moat.png".into(), color_key: None }],
        palette: vec![Tile::from(Paint::Image { image: 0, source: Some(source) })],
        layers: vec![Content::Grid(grid).into()],
        ..TileArt::default()
    };
    for zoom in [1.0, 1.27, 1.5, 1.94, 3.0] {
        for sixteenth in 0..=16 {
            let centre = 100.0 + f64::from(sixteenth) / 256.0;
            let camera = look(&format!(
                "camera = {{ position = [{centre}, {centre}], height = 6, zoom = {zoom} }}"
            ));
            let mut play = Play::new(Look { art: art.clone(), ..camera }, meadow(4, 1.0));
            assert_eq!(
                play.count(&view(131, 96), GREEN),
                131 * 96,
                "zoom {zoom}, offset {sixteenth}/16"
            );
        }
    }
}

#[test]
fn still_things_keep_their_spacing() {
    let mut level = meadow(40, 1.0);
    level.add(actor(2.25));
    level.add(Spec::at(12.5, 6).size(1, 1).platform().color("#3cb45a"));
    level.add(Spec::at(13.8125, 6).size(1, 1).platform().color("#3c64dc"));
    let mut places = Vec::new();
    frames_at_144_hz(&mut Play::new(look(RIGID), level), 240, [320, 120], |play, view| {
        let [one, other] = [GREEN, BLUE].map(|tint| play.quad(view, tint).unwrap());
        places.push((one.position.x, (other.position - one.position, one.size, other.size)));
    });
    assert!(places.iter().all(|place| place.1 == places[0].1));
    assert!(places.is_sorted_by(|earlier, later| earlier.0 >= later.0));
    assert!(places[0].0 - places[239].0 >= 29.0);
}

#[test]
fn a_followed_actor_stays_in_one_column() {
    for size in [[320, 120], [333, 187], [1280, 720]] {
        let mut level = meadow(60, 1.0);
        level.add(actor(11.25));
        let mut seen = Vec::new();
        frames_at_144_hz(&mut Play::new(look(RIGID), level), 240, size, |play, view| {
            seen.push(play.quad(view, GOLD).unwrap())
        });
        assert!(seen.iter().all(|quad| *quad == seen[0]), "at {size:?}");
    }
}

#[test]
fn a_rider_is_drawn_on_its_lift() {
    let mut level = red_hero(20, 5.0);
    level.spawn("main", (5, 9.3)).add(
        Spec::at(4, 9).size(4, 0.3).platform().color("#fac832").path([(4, 9), (4, 2)]).speed(2.25),
    );
    frames_at_144_hz(&mut Play::new(look(""), level), 200, [333, 187], |play, view| {
        let [rider, lift] = [RED, GOLD].map(|tint| play.quad(view, tint).unwrap());
        assert_eq!(rider.position.y + rider.size.y, lift.position.y);
    });
}

#[test]
fn it_waits_in_the_dead_zone_and_then_looks_ahead() {
    let mut level = red_hero(200, 100.0);
    level.add(Spec::at(100, 5).size(1, 1).platform().color("#3cb45a"));
    let (mut play, view) =
        (Play::new(look("camera = { dead_zone = 4, look_ahead = 4 }"), level), view(320, 150));
    let mark = play.quad(&view, GREEN);
    assert_eq!(play.hold(Input::RIGHT, 10).quad(&view, GREEN), mark);
    assert!(play.quad(&view, RED).unwrap().position.x > 155.0);
    // Two units behind the dead zone's centre, less four of look-ahead, at ten pixels each.
    assert_eq!(
        play.hold(Input::RIGHT, 60).hold(Input::NONE, 300).quad(&view, RED).unwrap().position.x,
        135.0
    );
}

#[test]
fn it_stays_in_the_level_unless_its_target_climbs_out() {
    let view = view(320, 150);
    assert_eq!(
        Play::new(look(""), red_hero(200, 0.0)).quad(&view, RED).unwrap().position,
        [0.0, 130.0].into()
    );
    assert_eq!(
        Play::new(look(""), red_hero(200, 199.0)).quad(&view, RED).unwrap().position.x,
        310.0
    );

    let mut level = meadow(200, 100.0);
    level.character(Spec::new().color("#dc3c3c").set("jump_height", 40).character());
    let mut play = Play::new(look(""), level);
    play.hold(Input::NONE, 2);
    for _ in 0..150 {
        let hero = play.hold(Input::JUMP, 1).quad(&view, RED).unwrap();
        assert!(hero.position.y >= 0.0 && hero.position.y + hero.size.y <= 150.0);
    }
}

#[test]
fn pixel_perfect_scales_by_whole_numbers_where_that_shows_at_most_a_tenth_more() {
    let mut play = Play::new(look("camera.pixel_perfect = true"), red_hero(200, 100.0));
    for (height, unit) in [(720, 48.0), (790, 48.0), (130, 8.0), (180, 12.0), (60, 4.0)] {
        assert_eq!(play.quad(&view(1280, height), RED).unwrap().size.x, unit);
    }
}

#[test]
fn every_window_of_one_shape_sees_the_same_part_of_the_world() {
    let mut level = meadow(200, 100.0);
    level.add(Spec::at(95, 5).size(10, 1).set("solid", false).color("#3cb45a"));
    let mut play =
        Play::new(look("camera = { pixel_perfect = true, pixels_per_unit = 16 }"), level);
    for height in (180..=2160).step_by(9) {
        let ruler = play.quad(&view(height * 16 / 9, height), GREEN).unwrap();
        let units = height as f32 / ruler.size.x * 10.0;
        assert!((14.9..=16.6).contains(&units), "{units} units at {height} pixels");
    }
}

#[test]
fn a_backdrop_that_fills_the_view_does_so_in_every_window() {
    for backdrop in
        ["height = 15, parallax = 0, repeat_x = true", "width = 30, parallax = 0, repeat_y = true"]
    {
        let text = format!(
            "camera.pixel_perfect = true\nbackground = [{{ color = '#3cb45a', {backdrop} }}]"
        );
        let mut play = Play::new(look(&text), meadow(200, 100.0));
        for height in [60, 120, 126, 130, 180, 255] {
            let corner = play.picture(&view(2 * height, height)).pixel(2 * height - 1, 0);
            assert_eq!(corner, GREEN, "{backdrop} at {height} pixels");
        }
    }
}

#[test]
fn any_size_of_screen_can_be_drawn() {
    let look = look(
        "camera.pixel_perfect = true\nhud.top_left = [{ value = 'score' }]\nbackground = [{ image = 'hills.png', repeat_x = true }]",
    );
    let mut play = Play::new(look, red_hero(20, 5.0));
    let menu = gamma_scene::Menu { title: "Title".into(), items: vec!["One".into()], selected: 7 };
    let first = play.picture(&view(320, 180));
    for [width, height] in [[0, 0], [1280, 0], [1, 1], [2, 500]] {
        for framing in [Framing::Follow, Framing::Whole, Framing::TilesOnly] {
            play.picture(&View {
                framing,
                debug: true,
                error: Some("wrong"),
                menu: Some(&menu),
                ..view(width, height)
            });
        }
    }
    assert_eq!(play.picture(&view(320, 180)), first);
}

#[test]
fn two_characters_stay_in_view() {
    let mut level = red_hero(200, 100.0);
    level.players(2);
    let (mut play, view) = (Play::new(look(""), level), view(320, 180));
    for _ in 0..400 {
        play.world.step(&[Input::LEFT, Input::RIGHT]);
        let heroes = play.quads(&view).into_iter().filter(|quad| quad.tint == RED);
        assert_eq!(
            heroes
                .filter(|quad| quad.position.x >= 0.0 && quad.position.x + quad.size.x <= 320.0)
                .count(),
            2
        );
    }
}

#[test]
fn entities_keep_their_order_however_they_are_found() {
    let mut level = red_hero(40, 5.0);
    for number in 0..200 {
        let spec = Spec::at(f64::from(number * 7 % 20), 5).size(3, 1).set("solid", false);
        level.add(spec.color(&format!("#0000{number:02x}")));
    }
    // The first frame searches for them. Having found a crowd, the next walks the whole level.
    let mut play = Play::new(look(""), level);
    for _ in 0..2 {
        let blues =
            play.quads(&view(320, 180)).into_iter().filter(|quad| quad.tint.0[..2] == [0, 0]);
        assert!(blues.map(|quad| quad.tint.0[2]).eq(0..200));
    }
}

#[test]
fn a_frame_costs_what_is_on_screen() {
    let quads = |width, view: View| Play::new(look(""), meadow(width, 50.0)).quads(&view).len();
    assert_eq!(quads(100, view(320, 180)), quads(40_000, view(320, 180)));
    assert!(quads(40_000, View { framing: Framing::Whole, ..view(320, 180) }) < 700);
}
