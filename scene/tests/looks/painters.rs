//! A game's own drawing, sounds and camera moves, and the health bars that are drawn the same way.

use gamma_engine::prelude::*;
use gamma_render_headless::HeadlessRenderer;
use gamma_scene::{Color, Drawing, Feedback, Framing, Painter, Painters, Presenter, View};
use glam::DVec2;

use crate::art::{BLUE, GOLD, GREEN, RED};
use crate::golden::assert_golden;
use crate::play::{Play, look, meadow, view};

const ART: &str = "templates.letter.image = 'letter.png'\ncamera.height = 10\n";

/// A red character, and a white post with 4 health.
fn yard() -> Level {
    let mut level = meadow(60, 8.0);
    level.character(Spec::new().size(1, 1).color("#dc3c3c").set("health", 5).character());
    level.add(Spec::at(12, 1).size(1, 2).id("post").color("#ffffff").set("health", 4).rectangle());
    level
}

fn painted<P: Painter>(more: &str, make: impl Fn() -> P + Send + Sync + 'static) -> Play {
    let mut painters = Painters::default();
    painters.add(make);
    let Play { world, presenter } = Play::new(look(&format!("{ART}{more}")), yard());
    Play { world, presenter: Presenter::with_painters(presenter, &painters) }
}

fn everything(world: &World, drawing: &mut Drawing) {
    let hero = drawing.bounds(world.character());
    drawing.line(hero.center(), (13, 8)).color(GOLD).z(0);
    drawing.sprite("letter", Aabb::at((3, 5), (2, 2))).rotation(30);
    drawing.sprite("letter", Aabb::at((6, 5), (1, 1))).facing_left(true).color(GREEN);
    drawing.health_bar(world.character(), 2, 3);
    drawing.text(format_args!("Tick {}\n{{score}} coins", world.tick()), (13, 5)).size(0.6);
    drawing.tint(world.find("post").unwrap().handle(), BLUE);
    let right = drawing.screen().right;
    drawing.bar(Aabb::at((right - 260, 660), (240, 36)), 1, 4).color(GREEN).on_screen();
    drawing.text("Mana", (right - 280, 678)).align(1.0).size(40).on_screen();
}

#[test]
fn every_shape_in_both_spaces() {
    let mut play = painted("", || everything);
    assert_golden("painter", play.hold(Input::NONE, 3), &view(384, 216));
    let mut has = |framing, tint| play.quad(&View { framing, ..view(384, 216) }, tint).is_some();
    assert!(has(Framing::Whole, GOLD) && !has(Framing::TilesOnly, GOLD));
}

#[test]
fn a_shape_stays_on_its_entity_between_ticks() {
    let mut play = painted("", || {
        |world: &World, drawing: &mut Drawing| {
            drawing.rect(drawing.bounds(world.character())).color(GREEN);
        }
    });
    for tick in 0..40 {
        let view = View { alpha: (tick % 4) as f32 / 4.0, ..view(640, 360) };
        let [hero, shape] = [RED, GREEN].map(|it| play.quad(&view, it).unwrap().position);
        assert!(hero.distance(shape) <= 1.0, "{hero} and {shape}");
        play.hold(Input::RIGHT | Input::JUMP, 1);
    }
}

#[test]
fn a_shape_with_a_depth_is_lit_and_behind_the_character() {
    let mut play = painted("ambient = '#808080'", || {
        |_: &World, drawing: &mut Drawing| {
            drawing.rect(Aabb::new(0, 0, 20, 9)).color(GREEN);
            drawing.rect(Aabb::new(0, 0, 20, 9)).color(BLUE).z(0);
        }
    });
    let frame = play.presenter.frame(&play.world, &view(320, 180));
    let [blue, red, green] =
        [BLUE, RED, GREEN].map(|tint| frame.quads.iter().position(|it| it.tint == tint).unwrap());
    assert!(blue < red && red < frame.lighting.lit_quads && frame.lighting.lit_quads <= green);
}

#[test]
fn numbers_that_make_no_sense_draw_nothing_harmful() {
    let mut play = painted("", || {
        |_: &World, drawing: &mut Drawing| {
            for odd in [f64::NAN, f64::INFINITY, -1.0, 0.0, 1e30] {
                drawing.line((5, 5), (5, 5)).size(odd).z(odd);
                drawing.line((-1e6, 5), (1e6, 6)).size(odd);
                drawing.bar(Aabb::new(9, 9, 1, 1), odd, 0).rotation(odd);
                drawing.bar(Aabb::new(1, 1, 9, 9), 1, odd).on_screen();
                drawing.text("Odd", (5, 5)).size(odd).align(odd);
                drawing.sprite("nothing", Aabb::new(1, 1, 2, 2)).rotation(odd);
            }
        }
    });
    assert!(play.count(&view(64, 36), crate::art::MAGENTA) > 0);
}

#[test]
fn a_warm_frame_with_a_painter_allocates_nothing() {
    let mut play = painted("health_bars.post = { place = 'top', label = 'Post' }", || everything);
    let (mut renderer, start) = (HeadlessRenderer::new(), play.world.clone());
    let allocations = [0, 1].map(|_| {
        play.world.restore(&start);
        let counts = (0..30).map(|_| {
            play.world.step(&[Input::RIGHT]);
            let draw = || play.presenter.draw(&mut renderer, &play.world, &view(160, 90)).unwrap();
            allocation_counter::measure(draw).count_total
        });
        counts.sum::<u64>()
    });
    assert!(allocations[0] > 0 && allocations[1] == 0, "{allocations:?}");
}

/// Looks at a far point, from close up, during the second second.
#[derive(Default)]
struct Tour {
    ticks_seen: u32,
}

impl Painter for Tour {
    fn observe(&mut self, world: &World, feedback: &mut Feedback) {
        self.ticks_seen += 1;
        assert_eq!(u64::from(self.ticks_seen), world.tick(), "each tick is seen once");
        if (60..120).contains(&world.tick()) {
            feedback.look_at((40, 5));
            feedback.zoom(2.0);
        }
        if world.tick() == 60 {
            feedback.play("whoosh");
        }
    }
}

/// The corners of what a frame of 320 by 180 pixels shows, in units: the top-left and the bottom-right.
pub(crate) fn seen(play: &mut Play) -> [DVec2; 2] {
    play.quads(&view(320, 180));
    [DVec2::ZERO, DVec2::new(320.0, 180.0)].map(|it| play.presenter.point_at(it).unwrap())
}

#[test]
fn a_painter_plays_a_sound_once_and_the_camera_glides_there_and_back() {
    let mut play = painted("", Tour::default);
    let home = seen(play.hold(Input::NONE, 1));
    let (mut before, mut sounds) = (home, Vec::new());
    for tick in 2..=180 {
        let now = seen(play.hold(Input::NONE, 1));
        sounds.extend(play.presenter.sounds().iter().map(|name| format!("{name} at {tick}")));
        assert!(now[0].distance(before[0]) < 2.5, "it leapt on tick {tick}");
        if tick == 119 {
            assert!(((now[0] + now[1]) / 2.0).distance(DVec2::new(40.0, 5.0)) < 0.1);
            assert!((now[0].y - now[1].y - 5.0).abs() < 0.01);
        }
        before = now;
    }
    assert_eq!((before, sounds), (home, vec!["whoosh at 60".to_owned()]));
}

#[test]
fn the_world_s_focus_moves_even_a_camera_that_is_fixed() {
    let mut play = Play::new(look("camera = { position = [10, 5], height = 4 }"), yard());
    let middle =
        |play: &mut Play| (seen(play).into_iter().sum::<DVec2>() / 2.0 * 2.0).round() / 2.0;
    let post = play.world.find("post").unwrap().handle();
    play.world.look_at(post, 1);
    assert_eq!(middle(play.hold(Input::NONE, 50)), DVec2::new(12.5, 2.0));
    assert_eq!(middle(play.hold(Input::NONE, 50)), DVec2::new(10.0, 5.0));
}

#[test]
fn health_bars_show_once_hurt_or_while_in_view() {
    let bars = "health_bars.post.color = '#3cb45a'
        health_bars.boss = { who = 'post', place = 'bottom', label = 'The Post', color = '#3c64dc' }
        hud.top_left = [{ label = 'Life', value = 'health', bar = true, color = '#fac832' }]";
    let (mut play, view) = (Play::new(look(&format!("{ART}{bars}")), yard()), view(640, 360));
    let widths = |play: &mut Play| {
        [GREEN, BLUE, GOLD].map(|tint: Color| play.quad(&view, tint).map_or(0.0, |it| it.size.x))
    };
    let [over, boss, life] = widths(&mut play);
    assert_eq!(over, 0.0);
    play.world.find_mut("post").unwrap().hurt(1, None);
    play.world.character_mut().hurt(3, None);
    let hurt = widths(play.hold(Input::NONE, 1));
    assert!(hurt[0] > 0.0 && (hurt[1] - boss * 0.75).abs() <= 1.0, "{hurt:?}");
    assert!((hurt[2] - life * 0.4).abs() <= 1.0, "{hurt:?}");
    assert_golden("health_bars", &mut play, &view);
    play.world.character_mut().set_position((50, 1));
    assert_eq!(widths(play.hold(Input::NONE, 1))[..2], [0.0; 2]);
}
