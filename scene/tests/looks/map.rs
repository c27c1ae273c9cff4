//! The map of the levels visited, and the open edges that join them.

use gamma_engine::chips::Screen;
use gamma_engine::prelude::*;
use gamma_engine::render::Quad;
use gamma_scene::{Color, View};

use crate::golden::assert_golden;
use crate::play::{Play, look, meadow, view};

/// A closed room with a ledge, its `main` at `spawn`, and a door at each place to each level.
fn room(
    name: &str,
    [width, height]: [i32; 2],
    spawn: (i32, i32),
    doors: &[(i32, i32, i32)],
) -> Level {
    let mut level = Level::new(name);
    level.spawn("main", spawn);
    for (left, bottom, wide, high) in
        [(0, 0, width, 1), (0, height - 1, width, 1), (width / 3, height / 2, width / 3, 1)]
    {
        level.add(Spec::at(left, bottom).size(wide, high).platform());
    }
    for &(left, bottom, to) in doors {
        level.add(Spec::at(left, bottom).size(1, 2).set("level", to).door());
    }
    level
}

/// A hall with two doors to the right and one in its ceiling, and a room that no door leads to.
fn castle() -> Play {
    let levels = [
        room("Hall", [30, 16], (14, 1), &[(29, 1, 1), (29, 6, 2), (15, 13, 3)]),
        room("Kitchen", [20, 10], (2, 1), &[(0, 1, 0)]),
        room("Larder", [12, 8], (2, 1), &[]),
        room("Tower", [10, 24], (4, 1), &[(9, 20, 5)]),
        room("Dream", [8, 8], (2, 1), &[]),
        room("Roof", [20, 6], (2, 1), &[]),
    ];
    let looks = (0..6).map(|level| look(&format!("on_map.color = '#{level}0a0e0'")));
    Play::of_game(looks.collect(), Game::new(levels).unwrap())
}

fn map() -> View<'static> {
    View { map: true, ..view(640, 360) }
}

/// The ground of each room that is shown, by level.
fn rooms(play: &mut Play) -> Vec<(u8, Quad)> {
    let is_ground = |it: &Quad| matches!(it.tint, Color([_, 0xa0, 0xe0, ..100]));
    play.quads(&map()).into_iter().filter(is_ground).map(|it| (it.tint.0[0] >> 4, it)).collect()
}

#[test]
fn rooms_appear_when_visited_beside_their_doors_and_never_overlap() {
    let mut play = castle();
    assert_eq!(rooms(&mut play).len(), 1);
    for level in [4, 2, 3, 1] {
        play.world.load_level(level, "main").unwrap();
    }
    let shown = rooms(&mut play);
    assert_eq!(Vec::from_iter(shown.iter().map(|it| it.0)), [0, 1, 2, 3, 4]);
    let [hall, kitchen, larder, tower, dream] = [0, 1, 2, 3, 4].map(|level| {
        let quad = shown[level].1;
        (quad.position, quad.position + quad.size)
    });
    assert_eq!((kitchen.0.x, kitchen.1.y), (hall.1.x, hall.1.y));
    assert_eq!((larder.0.x, tower.1.y), (kitchen.1.x, hall.0.y));
    assert!(dream.0.x > larder.1.x);
    assert_golden("map", &mut play, &map());
}

#[test]
fn an_open_edge_is_neither_drawn_nor_framed_and_puts_its_neighbour_exactly_in_place() {
    let edge = Spec::at(13, 1).size(1, 30).set("level", 1).set("offset", [-12, 2]).door();
    let game = |door: Option<Spec>| {
        let mut west = meadow(13, 5.0);
        door.into_iter().for_each(|door| _ = west.add(door));
        Game::new([west, meadow(20, 5.0)]).unwrap()
    };
    let looks = || vec![look("on_map.color = '#00a0e0'"), look("on_map.color = '#10a0e0'")];
    let (mut play, plain) = (Play::of_game(looks(), game(Some(edge))), view(320, 180));
    assert!(play.picture(&plain) == Play::of_game(looks(), game(None)).picture(&plain));

    play.world.load_level(1, "main").unwrap();
    let [(_, west), (_, east)] = rooms(&mut play)[..] else { panic!("there are two rooms") };
    let shift = (east.position - west.position) / (west.size.x / 13.0);
    assert_eq!(shift.round().to_array(), [12.0, 2.0]);
}

#[test]
fn a_level_can_say_where_it_is_and_a_chip_can_show_the_map() {
    let game = Game::new([meadow(10, 5.0), meadow(10, 5.0)]).unwrap();
    let looks = [
        "on_map.color = '#00a0e0'\non_map.position = [0, 0]",
        "on_map = { color = '#10a0e0', position = [-20, 0] }",
    ];
    let mut play = Play::of_game(looks.map(look).into(), game.with_chip(Screen::new("map", "")));
    play.world.load_level(1, "main").unwrap();
    let [(_, first), (_, second)] = rooms(&mut play)[..] else { panic!("there are two rooms") };
    assert_eq!(((first.position.x - second.position.x) / first.size.x).round(), 2.0);
    assert_eq!(play.quads(&view(640, 360)), play.quads(&map()));
}
