//! Legal values at the ends of their ranges.

use gamma_engine::prelude::*;
use gamma_engine::render::RenderError;
use gamma_render_headless::HeadlessRenderer;
use gamma_scene::{Framing, Menu, View};

use crate::play::{Play, level, look, meadow, view};

/// Each `?` becomes a number.
const LOOK: &str = r#"
    camera = { zoom = ?, pixels_per_unit = ?, offset = [?, -?], look_ahead = ?, dead_zone = ?, smoothing = ? }
    font.size = ?
    hud.top_left = [{ icon = "odd", value = "score" }]
    light.lamp = { attached = "character", radius = ?, offset = [?, ?], direction = ?, angle = ?, flicker = ? }
    background = [{ template = "odd", width = ?, left = -?, parallax = ?, velocity = [?, ?], repeat_x = true }]
    [templates.odd]
    image = "hero.png"
    frame_size = [8, 8]
    animations.idle = { frames = [0, 1], fps = ? }
    border = ?
    scale = ?
    rotation = ?
    anchor = [?, -?]
    pixels_per_unit = ?
    [effects.arrived]
    particles = { size = ?, speed = ?, gravity = ?, seconds = ?, area = ? }
    shake = { strength = ?, seconds = ? }
    fade.seconds = ?
    message = { text = "I", seconds = ? }
"#;

#[test]
fn no_number_in_a_look_overflows_anything() {
    let mut random = fastrand::Rng::with_seed(1);
    let odd = || Spec::new().set("template", "odd");
    for round in 0..150 {
        let mut number = || match random.usize(..12) {
            pick @ ..7 => ["1e-300", "1e-9", "0.001", "70000", "5e9", "1e19", "1.7e308"][pick],
            _ => "1",
        };
        let text: String = LOOK.split_inclusive('?').map(|it| it.replace('?', number())).collect();
        let mut level = level((1.0, 1.0), &["###"], &[('#', odd().platform())]);
        level.add(Spec::at(-50_000, -50_000).size(100_000, 50_000).set("template", "odd"));
        let mut play = Play::new(look(&text), level);
        let framing = [Framing::Follow, Framing::Whole][round % 2];
        let picture =
            play.hold(Input::RIGHT, 3).picture(&View { framing, debug: true, ..view(32, 18) });
        assert_eq!(picture.width(), 32);
    }
}

#[test]
fn repeats_stop_before_they_fill_the_memory() {
    let mut level = meadow(20, 5.0);
    for _ in 0..200 {
        level.add(Spec::at(-99, -99).size(200, 200).set("template", "fine").set("solid", false));
    }
    let look =
        look("templates.fine = { image = 'hero.png', fit = 'repeat', pixels_per_unit = 1e6 }");
    let mut play = Play::new(look, level);
    let quads = play.presenter.frame(&play.world, &view(1280, 720)).quads.len();
    assert!((4_000_000..4_300_000).contains(&quads), "{quads}");

    let too_wide =
        play.presenter.draw(&mut HeadlessRenderer::new(), &play.world, &view(1 << 30, 9));
    assert!(matches!(too_wide, Err(RenderError::TooLarge { .. })));
}

#[test]
fn a_long_paragraph_is_wrapped_and_stops_at_a_screenful() {
    let mut play = Play::new(look(""), meadow(20, 5.0));
    for words in ["A fox ran. ", "Ähnlichkeit"] {
        let [long, longer] = [1_000, 100_000].map(|times| {
            let menu = Menu { title: format!("Tale\n{}", words.repeat(times)), ..Menu::default() };
            play.picture(&View { menu: Some(&menu), ..view(320, 180) })
        });
        assert!(long == longer);
        let plain = play.picture(&View { menu: Some(&Menu::default()), ..view(320, 180) });
        let is_lettered = |x| (0..180).any(|y| long.pixel(x, y) != plain.pixel(x, y));
        assert!(is_lettered(160) && !is_lettered(20) && !is_lettered(300));
    }
}

#[test]
fn more_glyphs_than_their_texture_holds_still_leave_a_menu() {
    let mut play = Play::new(look("font.size = 30"), meadow(20, 5.0));
    let letters = ('A'..='Z').chain('a'..='z').chain('А'..='я').chain('À'..='ÿ');
    let menu = Menu { title: letters.collect(), ..Menu::default() };
    let quads = play.quads(&View { menu: Some(&menu), ..view(8000, 8000) });
    let glyphs = quads.iter().filter(|quad| quad.texture.0 == 1).count();
    // Each letter that is drawn has a shadow.
    assert!((40..2 * menu.title.chars().count()).contains(&glyphs), "{glyphs}");
}
