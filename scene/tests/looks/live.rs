//! Entities, tiles and levels that change during play.

use gamma_engine::prelude::*;
use gamma_engine::render::{Color, Flip};
use gamma_scene::art::{Cell, Content, Grid, Paint};
use gamma_scene::{Framing, View};
use glam::DVec2;

use crate::golden::assert_golden;
use crate::play::{Play, level, look, view};

const LOOK: &str = "templates.ground = { image = 'ground.png', frame_size = 8, edges = {} }";

fn whole() -> View<'static> {
    View { framing: Framing::Whole, ..view(160, 96) }
}

fn quarry(rows: &[&str]) -> Level {
    let ground = Spec::new().set("template", "ground").platform();
    let gold = Spec::new().color("#e0c020").platform();
    let mut level = level((0.0, 5.0), rows, &[('#', ground.clone()), ('$', gold.clone())]);
    level.players(0).define("ground", ground).define("gold", gold);
    level
}

const BEFORE: [&str; 6] =
    ["..........", "..........", "##########", "##########", "##########", "##########"];
const AFTER: [&str; 6] =
    ["..........", ".......##.", "##.#######", "##....$###", "#####.####", "##########"];

fn dig(world: &mut World) {
    for (y, row) in AFTER.iter().rev().enumerate() {
        for (x, letter) in row.chars().enumerate() {
            let tile = [('#', "ground"), ('$', "gold")].into_iter().find(|it| it.0 == letter);
            world.set_tile((x as i32, y as i32), tile.map(|it| it.1)).unwrap();
        }
    }
}

#[test]
fn a_changed_map_looks_as_if_it_had_been_built_so_and_a_rewind_undoes_that() {
    let mut play = Play::new(look(LOOK), quarry(&BEFORE));
    let (start, untouched) = (play.world.snapshot(), play.picture(&whole()));
    dig(&mut play.world);
    assert!(play.picture(&whole()) == Play::new(look(LOOK), quarry(&AFTER)).picture(&whole()));
    assert_golden("dug", &mut play, &whole());
    play.world.restore(&start);
    assert!(play.picture(&whole()) == untouched);
}

#[test]
fn each_generated_level_is_drawn_afresh() {
    let generate = |is_dug| quarry(if is_dug { &AFTER } else { &BEFORE });
    let game = Game::new([generate(false)]).unwrap().with_generator("Test", generate).unwrap();
    let mut play = Play::of_game(vec![look(LOOK)], game);
    let start = play.world.snapshot();
    // Both are the first to be generated, as in two timelines of a rollback.
    for is_dug in [true, false] {
        play.world.restore(&start);
        play.world.generate_level("Test", is_dug, "main").unwrap();
        assert!(
            play.picture(&whole()) == Play::new(look(LOOK), generate(is_dug)).picture(&whole())
        );
    }
}

#[test]
fn specs_that_take_each_others_numbers_keep_their_own_colours() {
    let mut play = Play::new(look(LOOK), quarry(&BEFORE));
    let start = play.world.snapshot();
    for shade in 0..80 {
        if shade == 3 {
            play.world.restore(&start);
        }
        let color = |green: u8| format!("#{shade:02x}{green:02x}77");
        let spawned = play.world.spawn_spec(Spec::at(2, 4).size(1, 1).color(&color(0))).unwrap();
        assert!(play.quad(&whole(), Color::rgb(shade, 0, 0x77)).is_some());
        play.world.get_mut(spawned).unwrap().apply_spec(Spec::new().color(&color(9))).unwrap();
        assert!(play.quad(&whole(), Color::rgb(shade, 9, 0x77)).is_some());
        play.world.get_mut(spawned).unwrap().remove();
    }
}

#[test]
fn an_editors_ground_goes_with_its_cell_and_its_backdrop_stays() {
    let (brown, grey, gold) =
        (Color::rgb(99, 66, 0), Color::rgb(9, 9, 9), Color::rgb(224, 192, 32));
    let mut look = look(LOOK);
    let layer = |tile, first_row: usize| {
        let cell =
            |at| if at >= first_row * 10 { Cell::new(tile, Flip::NONE) } else { Cell::EMPTY };
        let cells = (0..60).map(cell).collect();
        Content::Grid(Grid { cell_size: DVec2::ONE, columns: 10, cells, ..Grid::default() }).into()
    };
    look.art.palette = vec![Paint::Color(grey).into(), Paint::Color(brown).into()];
    look.art.layers = vec![layer(0, 0), layer(1, 2)];
    (look.art.origin, look.art.replaces_terrain) = (DVec2::new(0.0, 6.0), true);
    let mut play = Play::new(look, quarry(&BEFORE));
    let cells =
        |play: &mut Play| [grey, brown, gold].map(|it| play.count(&whole(), it) / (16 * 16));
    assert_eq!(cells(&mut play), [20, 40, 0]);
    play.world.set_tile((3, 3), None).unwrap();
    play.world.set_tile((4, 2), Some("gold")).unwrap();
    play.world.set_tile((4, 5), Some("gold")).unwrap();
    assert_eq!(cells(&mut play), [20, 38, 2]);
}
