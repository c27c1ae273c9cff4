//! Tiles that change, and levels that are generated.

use std::collections::BTreeMap;

use fastrand::Rng;
use gamma_engine::GameError;
use gamma_random_games::{Player, alter, endless_game};

use super::*;

/// Ground of so many columns and rows, whose top is at zero.
fn ground(columns: usize, rows: usize) -> Level {
    let mut tiles = Tiles::new((-4, -(rows as i32)), columns, rows + 4).unwrap();
    let earth = Spec::new().color("#806040").platform();
    let tile = tiles.define(earth.clone());
    (0..rows).for_each(|row| tiles.set_row(row, std::iter::repeat(tile)));
    let mut level = Level::new("Mine");
    level.spawn("main", (0, 0)).tiles(tiles).define("earth", earth);
    level.define("lava", Spec::new().death_platform());
    level
}

#[test]
fn the_character_falls_into_a_hole_and_is_stopped_and_killed_by_new_terrain() {
    let mut world = world_of(ground(20, 5));
    world.set_tile((0, -1), None).unwrap();
    play(&mut world, 30, Input::NONE);
    assert_eq!(world.character().bounds().bottom, -1);
    world.set_tile((0, -1), Some("lava")).unwrap();
    assert_eq!(world.character().bounds().bottom, -1, "it is too deep inside to be moved out");
    world.set_tile((0, -1), Some("earth")).unwrap();
    assert!(world.progress().levels[0].tiles.is_empty(), "the cell is as it began");
    world.respawn("main").unwrap();
    world.set_tile((0, -1), Some("conveyor")).unwrap();
    play(&mut world, 1, Input::NONE);
    assert!(world.character().ground().unwrap().has_tag("conveyor"));
    world.set_tile((3, 0), Some("earth")).unwrap();
    play(&mut world, 60, Input::RIGHT);
    assert_eq!(world.character().bounds().right, 3);
    world.set_tile((3, 0), Some("lava")).unwrap();
    let events = play(&mut world, 2, Input::RIGHT);
    let killer = events.iter().find(|it| it.kind == EventKind::Died).unwrap().other.unwrap();
    assert!(world.get(killer).is_some_and(|it| it.is_terrain() && it.has_tag("deathtouch")));
}

#[test]
fn a_sleeping_crate_and_a_walker_notice_a_change() {
    let mut level = ground(40, 3);
    level.add(Spec::at(5, 0).size(1, 1).id("crate").pushable());
    level.add(Spec::at(10, 0).size(1, 1).id("walker").set("heading", "right").enemy());
    let mut world = world_of(level);
    play(&mut world, 20, Input::NONE);
    world.set_tile((5, -1), None).unwrap();
    world.set_tile((14, 0), Some("earth")).unwrap();
    play(&mut world, 90, Input::NONE);
    assert_eq!(world.find("crate").unwrap().bounds().bottom, -1);
    assert_eq!(world.find("walker").unwrap().bounds().right, 14);
}

#[test]
fn every_query_agrees_with_a_plain_map_of_random_edits() {
    let (mut world, random) = (world_of(ground(70, 30)), &mut Rng::with_seed(1));
    let mut map: BTreeMap<_, _> =
        (-4..66).flat_map(|x| (-30..0).map(move |y| ((y, x), false))).collect();
    for _ in 0..30 {
        for _ in 0..20 {
            let (x, y) = (random.i32(-4..66), random.i32(-30..4));
            let tile = [None, Some("earth"), Some("lava")][random.usize(..3)];
            world.set_tile((x, y), tile).unwrap();
            map.remove(&(y, x));
            map.extend(tile.map(|name| ((y, x), name == "lava")));
        }
        let area = Aabb::at((random.i32(-9..60), random.i32(-35..0)), (random.i32(1..50), 20));
        let cell = |&(y, x): &(i32, i32)| Aabb::at((x, y), (1, 1));
        let expected: Vec<_> = map.iter().map(|(at, &is_lava)| (cell(at), is_lava)).collect();
        let mut found = Vec::new();
        world.each_overlapping(area, Layers::ALL, |it, bounds| {
            found.extend(it.is_terrain().then(|| (bounds, it.has_tag("deathtouch"))))
        });
        assert!(found.iter().eq(expected.iter().filter(|it| it.0.overlaps(&area))));
        let (mut loaded, mut resumed) = (World::new(world.game()), World::new(world.game()));
        loaded.load(&world.save()).unwrap();
        resumed.resume(&world.progress());
        for world in [&world, &loaded, &resumed] {
            let cells = world.terrain().map(|(it, bounds)| (bounds, it.has_tag("deathtouch")));
            assert!(cells.eq(expected.iter().copied()));
        }
    }
}

#[test]
fn a_snapshot_grows_only_with_the_cells_that_changed() {
    let mut world = world_of(ground(2000, 500));
    let untouched = world.save().len();
    (0..32 * 32).for_each(|at| world.set_tile((12 + at % 32, -100 + at / 32), None).unwrap());
    assert!(world.save().len() - untouched < 2 * 32 * 32);
    let before = world.snapshot();
    let digging = allocation_counter::measure(|| world.set_tile((13, -200), None).unwrap());
    assert!(digging.bytes_total < 1024, "{digging:?}");
    assert!(before.tile_at((13, -200)).is_some() && world.tile_at((13, -200)).is_none());
    let warm = allocation_counter::measure(|| world.set_tile((14, -200), None).unwrap());
    assert_eq!(warm.count_total, 0);
}

#[test]
fn what_was_dug_moves_with_an_edited_level() {
    let mut world = world_of(ground(20, 5));
    world.set_tile((6, -2), None).unwrap();
    let mut edited = ground(20, 5);
    edited.spawn("main", (2, 0));
    let mut edited = world_of(edited);
    edited.resume(&world.progress());
    assert!(edited.tile_at((8, -2)).is_none() && edited.tile_at((6, -2)).is_some());
}

#[test]
fn only_terrain_goes_in_a_cell_and_only_inside_the_grid() {
    let mut world = world_of(ground(20, 5));
    let hash = world.hash();
    assert_eq!(
        world.set_tile((0, 1), Some("pushable")),
        Err(GameError::NotTerrain("pushable".into()))
    );
    assert_eq!(world.set_tile((0, 1), Some("mud")), Err(GameError::UnknownType("mud".into())));
    for outside in [(16, 0), (0, 4), (-5, 0), (0, -6), (900_000, 0)] {
        assert_eq!(world.set_tile(outside, Some("earth")), Err(GameError::OutsideGrid));
        assert_eq!(world.set_tile(outside, None), Ok(()));
    }
    assert_eq!(world.hash(), hash);
}

/// A level whose stairs lead to a deeper one.
fn mine(depth: u32) -> Level {
    let mut level = ground(20, 3);
    level.add(Spec::at(2, 0).size(1, 1).id("gem").set("score", depth).score_collectable());
    level.add(Spec::at(4, 0).size(1, 2).id("stairs").region().collided(|me, _| {
        let depth = me.world_ref().seed().unwrap_or(0) + 1;
        me.world().generate_level("Mine", depth, "main").unwrap();
    }));
    level
}

fn endless_mine() -> World {
    let mut first = mine(0);
    first.character(Spec::new().size(0.5, 0.5).set("health", 4));
    first.prefab("rock", Spec::new().size(1, 1).pushable());
    World::new(&Game::new([first]).unwrap().with_generator("mine", mine).unwrap())
}

#[test]
fn an_endless_game_carries_the_character_and_keeps_one_level() {
    let mut world = endless_mine();
    world.character_mut().hurt(1, None);
    world.character_mut().apply("dash").unwrap();
    let (mut sizes, stairs) = (Vec::new(), world.find("stairs").unwrap().handle());
    while world.seed() != Some(100) {
        world.step(&[Input::RIGHT]);
        assert!(world.events().iter().all(|it| world.identity(it.entity).is_some()));
        if count(world.events(), EventKind::Arrived) > 0 {
            world.set_tile((9, -1), None).unwrap();
            sizes.push(world.save().len());
        }
    }
    assert!(sizes[99] < sizes[1] + 16 && world.progress().levels.len() == 1, "{sizes:?}");
    let character = world.character();
    assert_eq!((character.score(), character.health()), ((0..100).sum(), Some(3)));
    assert!(character.has_tag("dash") && character.bounds().size().x == 0.5);
    assert!(world.get(stairs).is_none() && world.spawn("rock", (7, 0)).is_ok());
}

#[test]
fn a_generated_level_is_continued_and_rewound() {
    let mut world = endless_mine();
    world.generate_level("Mine", 7, "main").unwrap();
    play(&mut world, 20, Input::RIGHT);
    world.set_tile((9, -1), None).unwrap();
    let (before, mut resumed, mut loaded) = (world.clone(), endless_mine(), endless_mine());
    resumed.resume(&world.progress());
    loaded.load(&world.save()).unwrap();
    play(&mut world, 20, Input::RIGHT);
    assert!(world.seed() == Some(8) && world.tile_at((9, -1)).is_some());
    world.restore(&before);
    for world in [world, resumed, loaded] {
        assert_eq!((world.seed(), world.character().score()), (Some(7), 7));
        assert!(!world.find("gem").unwrap().is_alive() && world.tile_at((9, -1)).is_none());
    }
    let mut without_generator = world_of(mine(0));
    without_generator.resume(&before.progress());
    assert!(without_generator.find("gem").unwrap().is_alive());
}

#[test]
fn a_level_that_cannot_be_generated_is_an_error() {
    let walled_in = |depth: u32| {
        let mut level = mine(depth);
        level.spawn("main", (0, -2));
        level
    };
    let game = Game::new([mine(0), Level::new("Town")]).unwrap();
    let mut world = World::new(&game.with_generator("Mine", walled_in).unwrap());
    let mut error = |level, seed: &str| {
        let seed: serde_json::Value = seed.parse().unwrap();
        world.generate_level(level, seed, "main").unwrap_err().to_string()
    };
    assert_eq!(error("Cave", "1"), "there is no level `Cave`");
    assert_eq!(error("Town", "1"), "the level `Town` has no generator");
    assert_eq!(error("Mine", "[]"), "the level's generator cannot read the seed []");
    assert!(error("Mine", "1").contains("the spawn `main` is inside a wall"));
}

#[test]
fn altered_games_play_alike_from_a_clone_and_from_bytes() {
    for seed in 0..24 {
        let (game, random) = (endless_game(seed), &mut Rng::with_seed(seed));
        let [mut world, mut cloned, mut loaded] = [(); 3].map(|()| World::new(&game));
        let mut player = Player::new(seed);
        for round in 0..25 {
            cloned.restore(&world);
            loaded.load(&world.save()).unwrap_or_else(|it| panic!("seed {seed}, {round}: {it}"));
            for _ in 0..6 {
                let (input, meddling) = (player.input(&world), random.u64(..));
                for world in [&mut world, &mut cloned, &mut loaded] {
                    alter(world, &mut Rng::with_seed(meddling));
                    world.step(&[input]);
                }
            }
            assert_eq!([cloned.hash(), loaded.hash()], [world.hash(); 2], "seed {seed}, {round}");
        }
    }
}

#[test]
fn a_damaged_snapshot_of_an_altered_game_is_refused_or_plays() {
    let mut world = endless_mine();
    world.generate_level("Mine", 3, "main").unwrap();
    world.set_tile((0, -1), Some("conveyor")).unwrap();
    world.find_mut("gem").unwrap().apply_spec(Spec::new().tagged(["cursed"])).unwrap();
    world.character_mut().apply("dash").unwrap();
    world.spawn_spec(Spec::at(9, 2).size(1, 1).platform()).unwrap();
    world.character_mut().suspend_steering(2);
    world.spawn_spec(Spec::at(6, 0).size(1, 1).set("health", 2).platform_enemy()).unwrap();
    world.step(&[]);
    let saved = world.save();
    for (at, byte) in (0..saved.len() - 8).flat_map(|at| [0, 1, 2, 0x7f].map(|byte| (at, byte))) {
        let mut bytes = saved[..saved.len() - 8].to_vec();
        bytes[at] = byte;
        bytes.extend(xxhash_rust::xxh3::xxh3_64(&bytes).to_le_bytes());
        if world.load(&bytes).is_ok() {
            play(&mut world, 3, Input::RIGHT);
            world.progress();
        }
    }
}
