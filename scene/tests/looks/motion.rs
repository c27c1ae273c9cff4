//! What changes with time: animations and effects, and their independence from the game.

use gamma_engine::prelude::*;
use gamma_engine::render::{Color, Flip};
use gamma_render_headless::HeadlessRenderer;
use gamma_scene::art::{Cell, Paint, TileFrame};
use gamma_scene::{Looks, Menu, View};

use crate::art::{self, FRAMES, GOLD, GREEN, MAGENTA, RED};
use crate::play::{Play, look, meadow, view};

const ACTED: &str = r##"
    [templates.hero]
    image = "hero.png"
    frame_size = [8, 8]
    tint = "#fffffffe"
    animations.idle.frames = [0]
    animations.run = { frames = [1, 2], fps = 10 }
    animations.jump.frames = [3]
    animations.fall.frames = [4]
    animations.climb.frames = [5]
    animations.die = { frames = [6], fps = 4 }
    animations.angry.frames = [7]
"##;
/// Marks the hero's quad.
const HERO: Color = Color([255, 255, 255, 254]);

const BUSY: &str = r##"
    hud.top_left = [{ icon = "hero", label = "Coins at {time}", value = "score" }]
    light.lamp = { attached = "character", flicker = 0.3 }
    background = [{ image = "hills.png", repeat_x = true, parallax = 0.5 }]
    sky.horizon = "#ffffff"
    effects.jumped = { particles = {}, shake = {}, fade = {}, message.text = "Up {score}" }
"##;

fn arena() -> Level {
    let mut level = meadow(40, 5.0);
    level.character(Spec::new().set("template", "hero").character());
    level
}

/// The hero's frame and its mirroring.
fn shown(play: &mut Play, first_texel: u16) -> Option<(u16, Flip)> {
    play.quad(&view(320, 180), HERO).map(|quad| ((quad.source.x - first_texel) / 8, quad.flip))
}

#[test]
fn the_animation_follows_the_state() {
    let mut level = arena();
    level.add(Spec::at(20, 1).size(1, 8).platform().tagged(["ladder"]));
    let mut play = Play::new(look(ACTED), level);
    let first = play.hold(Input::NONE, 3).quad(&view(320, 180), HERO).unwrap().source.x;
    let mut after = |input, ticks| shown(play.hold(input, ticks), first).unwrap();
    assert_eq!(
        after(Input::LEFT, 1),
        (1, Flip::HORIZONTAL),
        "an animation starts on its first frame"
    );
    assert_eq!(after(Input::LEFT, 5).0, 1);
    assert_eq!(after(Input::LEFT, 1).0, 2);
    assert_eq!(after(Input::NONE, 30), (0, Flip::HORIZONTAL));
    assert_eq!(after(Input::JUMP, 5).0, 3);
    assert_eq!(after(Input::JUMP, 25).0, 4);
    assert_eq!(after(Input::RIGHT, 60).1, Flip::NONE);
    assert!((0..200).any(|_| after(Input::RIGHT | Input::UP, 1).0 == 5));
}

#[test]
fn a_tag_chooses_an_animation_and_a_death_plays_out() {
    let mut level = arena();
    level.add(Spec::at(8, 1).size(1, 1).death_platform());
    let mut play = Play::new(look(ACTED), level);
    let first = play.hold(Input::NONE, 3).quad(&view(320, 180), HERO).unwrap().source.x;
    play.world.character_mut().set_tag("angry", true);
    assert_eq!(shown(play.hold(Input::NONE, 1), first).unwrap().0, 7);
    let frames: Vec<_> =
        (0..60).map(|_| shown(play.hold(Input::RIGHT, 1), first).map(|shown| shown.0)).collect();
    assert_eq!(frames.iter().filter(|&&frame| frame == Some(6)).count(), 15);
    assert_eq!(frames.last(), Some(&None));
}

#[test]
fn an_aseprite_file_brings_its_animations() {
    let mut play =
        Play::new(look("templates.hero.image = 'film.aseprite'\ncamera.height = 10"), arena());
    let mut frame_after = |input, ticks| {
        let picture = play.hold(input, ticks).picture(&view(160, 80));
        assert!(!picture.pixels().contains(&MAGENTA));
        FRAMES[..4].iter().position(|color| picture.pixels().contains(color)).unwrap()
    };
    assert_eq!([1, 3, 3, 3, 3].map(|ticks| frame_after(Input::NONE, ticks)), [0, 1, 2, 1, 0]);
    assert_eq!(frame_after(Input::RIGHT, 2), 3);
}

#[test]
fn a_plain_level_shows_no_effects() {
    let mut play = Play::new(look(""), meadow(20, 5.0));
    let at_rest = play.hold(Input::NONE, 2).quads(&view(320, 180)).len();
    for _ in 0..60 {
        assert_eq!(play.hold(Input::JUMP, 1).quads(&view(320, 180)).len(), at_rest);
    }
    assert!(!play.presenter.frame(&play.world, &view(320, 180)).lighting.is_visible());
}

#[test]
fn a_shake_moves_the_view_and_ends() {
    let mut level = meadow(20, 5.0);
    level.add(Spec::at(9, 5).size(1, 1).platform().color("#3cb45a"));
    let (mut play, view) = (
        Play::new(look("effects.jumped.shake = { strength = 1, seconds = 0.2 }"), level),
        view(320, 180),
    );
    let still = play.hold(Input::NONE, 2).quad(&view, GREEN);
    let moved: Vec<_> =
        (0..20).map(|_| play.hold(Input::JUMP, 1).quad(&view, GREEN) != still).collect();
    assert!(moved[..8].contains(&true) && !moved[12..].contains(&true));
}

#[test]
fn an_effect_waits_for_the_one_it_names() {
    let mut level = meadow(40, 5.0);
    level.add(Spec::at(7, 1).size(1, 1).collectable());
    level.add(Spec::at(16, 1).size(1, 1).collectable().id("gem"));
    level.add(Spec::at(2, 1).size(1, 1).enemy().id("victim"));
    let text = r##"
        effects.died.particles.color = "#dc3c3c"
        effects.squash = { on = "died", who = "enemy", particles.color = "#3cb45a" }
        effects.shine = { on = "collected", who = "gem", particles.color = "#fac832" }
    "##;
    let (mut play, view) = (Play::new(look(text), level), view(320, 180));
    let sees = |play: &mut Play| [RED, GREEN, GOLD].map(|tint| play.quad(&view, tint).is_some());
    play.hold(Input::NONE, 2).world.find_mut("victim").unwrap().die();
    assert_eq!(sees(&mut play), [false, true, false]);
    assert_eq!(sees(play.hold(Input::RIGHT, 35)), [false; 3]);
    assert_eq!(sees(play.hold(Input::RIGHT, 55)), [false, false, true]);
    play.hold(Input::NONE, 40).world.character_mut().die();
    assert_eq!(sees(&mut play), [true, false, false]);
}

#[test]
fn an_old_message_s_timer_spares_its_successor() {
    let (mut play, view) =
        (Play::new(look("font.color = '#dc3c3c'"), meadow(20, 5.0)), view(320, 180));
    play.presenter.show_message("first", 0.5);
    play.hold(Input::NONE, 20).presenter.show_message("second", 0.5);
    assert!(play.hold(Input::NONE, 29).quad(&view, RED).is_some());
    assert!(play.hold(Input::NONE, 1).quad(&view, RED).is_none());
}

#[test]
fn a_paused_world_holds_still_between_ticks() {
    let game = Game::new([arena()]).unwrap().with_flow(gamma_engine::chips::Flow::default());
    let mut play = Play::of_game(vec![look(ACTED)], game);
    let moves = |play: &mut Play| {
        let [early, late] =
            [0.0, 1.0].map(|alpha| play.quad(&View { alpha, ..view(1280, 720) }, HERO).unwrap());
        early.position != late.position
    };
    assert!(moves(play.hold(Input::RIGHT, 20)));
    assert!(!moves(play.hold(Input::PAUSE, 3)));
}

fn tape(tick: u32) -> Input {
    [Input::RIGHT, Input::JUMP | Input::RIGHT, Input::LEFT, Input::NONE, Input::JUMP]
        [(tick / 17 % 5) as usize]
}

#[test]
fn how_often_it_is_drawn_changes_neither_the_game_nor_the_picture() {
    let ends = [(1, 0), (1, 1), (10, 1), (1, 3)].map(|(period, draws)| {
        let mut play = Play::new(look(&format!("{BUSY}{ACTED}")), arena());
        for tick in 0..600 {
            play.hold(tape(tick), 1);
            for draw in (0..draws).filter(|_| tick % period == 0) {
                play.quads(&View {
                    alpha: draw as f32 / 3.0,
                    debug: draw == 1,
                    ..view(200 + draw, 100)
                });
            }
        }
        (play.world.hash(), play.picture(&view(320, 180)))
    });
    assert!(ends.iter().all(|end| *end == ends[0]));
}

#[test]
fn a_rewind_forgets_what_has_not_happened() {
    let mut play = Play::new(look(&format!("{BUSY}{ACTED}")), arena());
    let before = play.hold(Input::NONE, 10).picture(&view(320, 180));
    let snapshot = play.world.clone();
    assert_ne!(play.hold(Input::JUMP, 5).picture(&view(320, 180)), before);
    play.world = snapshot;
    assert!(play.picture(&view(320, 180)) == before);
}

#[test]
fn each_level_has_its_own_look_and_a_reload_shows_at_once() {
    let (mut first, mut second) = (meadow(20, 5.0), Level::new("Second"));
    first.add(Spec::at(7, 1).size(1, 2).door().set("level", "Second"));
    second.spawn("main", (500, 501)).add(Spec::at(490, 500).size(20, 1).platform());
    second.character(Spec::new().color("#fac832").character());
    let skies =
        |colors: [&str; 2]| colors.map(|color| look(&format!("sky.color = '{color}'"))).to_vec();
    let (mut play, view) = (
        Play::of_game(skies(["#dc3c3c", "#3cb45a"]), Game::new([first, second]).unwrap()),
        view(320, 180),
    );
    assert_eq!(play.picture(&view).pixel(0, 0), RED);
    assert!((0..60).any(|_| play.hold(Input::RIGHT, 1).picture(&view).pixel(0, 0) == GREEN));
    let hero = play.quad(&view, GOLD).unwrap();

    play.presenter.set_looks(&Looks { levels: skies(["#000", "#ff00ff"]), assets: art::assets() });
    assert_eq!((play.picture(&view).pixel(0, 0), play.quad(&view, GOLD)), (MAGENTA, Some(hero)));
}

#[test]
fn a_warm_frame_allocates_nothing() {
    let mut play = Play::new(look(&format!("{BUSY}{ACTED}")), arena());
    let mut renderer = HeadlessRenderer::new();
    let menu =
        Menu { title: "Paused".into(), items: vec!["Resume".into(), "Quit".into()], selected: 0 };
    let view = View { menu: Some(&menu), error: Some("a\nmistake"), ..view(160, 90) };
    let start = play.world.clone();
    let allocations = [0, 1].map(|_| {
        play.world = start.clone();
        let counts = (0..200).map(|tick| {
            play.world.step(&[tape(tick)]);
            let draw = || play.presenter.draw(&mut renderer, &play.world, &view).unwrap();
            allocation_counter::measure(draw).count_total
        });
        counts.sum::<u64>()
    });
    assert!(allocations[0] > 0);
    assert_eq!(allocations[1], 0);
}

#[test]
fn an_effect_fires_for_what_was_collected_on_the_tick_of_a_door() {
    let (mut first, mut second) = (meadow(20, 5.0), Level::new("Second"));
    second.spawn("main", (0, 0));
    first.add(Spec::at(7, 1).size(1, 1).tagged(["gem"]).score_collectable());
    first.add(Spec::at(7, 1).size(1, 1).door().set("level", "Second"));
    let look =
        look("effects.collected = { who = 'gem', fade = { color = '#3cb45a', seconds = 9 } }");
    let mut play = Play::of_game(vec![look.clone(), look], Game::new([first, second]).unwrap());
    while play.world.level() == 0 {
        play.hold(Input::RIGHT, 1);
    }
    assert!(play.world.events().iter().any(|event| event.kind == EventKind::Collected));
    assert!(play.quad(&view(64, 36), crate::art::GREEN).is_some());
}

#[test]
fn each_frame_of_an_uneven_animation_lasts_its_own_time() {
    let random = &mut fastrand::Rng::with_seed(1);
    for _ in 0..20 {
        let lengths = [(); 6].map(|()| [1, 17, 50, 333][random.usize(..4)]);
        let mut look = look("");
        let shade = |number: usize| Color([number as u8, 1, 2, 255]);
        look.art.palette.extend((0..6).map(|number| Paint::Color(shade(number)).into()));
        let frames =
            (0..).zip(lengths).map(|(tile, milliseconds)| TileFrame { tile, milliseconds });
        look.art.palette[0].animation = frames.collect();
        look.templates.entry("hero".into()).or_default().tile = Some(Cell::new(0, Flip::NONE));
        let shown = (0..6).flat_map(|number| vec![shade(number); lengths[number] as usize]);
        let (by_millisecond, mut play) = (Vec::from_iter(shown), Play::new(look, arena()));
        for tick in 1..100 {
            let expected = by_millisecond[tick * 1000 / 60 % by_millisecond.len()];
            let quad = play.hold(Input::NONE, 1).quad(&view(320, 180), expected);
            assert!(quad.is_some(), "{lengths:?} at tick {tick}");
        }
    }
}
