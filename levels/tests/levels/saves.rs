//! Saves: Continue equals a respawn, and a frozen sample of the format keeps opening.

use std::path::Path;

use gamma_engine::blocks::{Climb, Health};
use gamma_engine::chips::Data;
use gamma_engine::prelude::*;
use gamma_levels::{Disk, Files, Save, SaveError, load};
use gamma_random_games::{Player, alter, endless_game, game};

fn continued(text: &str, game: &Game) -> World {
    let mut world = World::new(game);
    world.resume(&Save::from_text(text, game).unwrap().progress);
    world
}

fn each_level(world: &World) -> impl Iterator<Item = World> {
    (0..world.game().level_names().len()).map(|level| {
        let mut world = world.clone();
        if level != world.level() {
            world.load_level(level, "main").unwrap();
        }
        world
    })
}

/// What lasts, as the world's own accessors show it in every level. It owes nothing to `Progress`.
fn lasting(world: &World) -> Vec<String> {
    let character = world.character();
    let keys: Vec<_> = character.tags().filter(|tag| tag.starts_with("key:")).collect();
    let (score, health) = (character.score(), Health::of(&character));
    let mut facts =
        vec![format!("{} {} {score} {health:?} {keys:?}", world.level(), world.ticks_in_play())];
    facts.push(format!("{:?} {:?}", character.spec(), character.bounds().size()));
    facts.push(format!("returns to {:?}", character.respawn_point()));
    for (level, world) in each_level(world).enumerate() {
        facts.push(format!("level {level}: {:?}", world.character().respawn_point()));
        facts.push(format!("seed {:?}", world.seed::<u8>()));
        facts.extend(world.terrain().map(|(it, cell)| format!("{cell:?} {:?}", it.spec())));
        for it in world.entities().skip(1).filter(|it| it.home().is_some()) {
            let place = it.is_alive().then(|| (it.bounds(), it.velocity(), it.heading()));
            let state = (it.is_alive(), it.is_present(), it.has_tag("active"), it.is_triggered());
            facts.push(format!("{level} {}: {:?}", it.id(), it.spec()));
            facts.push(format!("{level} {}: {state:?} {:?} {place:?}", it.id(), Health::of(&it)));
        }
    }
    facts
}

#[test]
fn quitting_and_continuing_equals_dying_at_that_tick() {
    compare_quitting_with_dying(80, game, |_, _| ());
}

#[test]
fn it_does_so_too_after_entities_tiles_and_levels_have_changed() {
    compare_quitting_with_dying(40, endless_game, |world, random| {
        if random.u8(..12) == 0 {
            alter(world, random);
        }
    });
}

fn compare_quitting_with_dying(
    seeds: u64,
    game: fn(u64) -> Game,
    meddle: fn(&mut World, &mut fastrand::Rng),
) {
    let seeds = std::env::var("GAMMA_SEEDS").map_or(seeds, |seeds| seeds.parse().unwrap());
    let (mut travelled, mut changed) = (0, 0);
    for seed in 0..seeds {
        let (game, mut random) = (game(seed), fastrand::Rng::with_seed(seed));
        let (mut world, mut player) = (World::new(&game), Player::new(seed));
        for _ in 0..4 {
            for _ in 0..random.u32(1..500) {
                meddle(&mut world, &mut random);
                world.step(&[player.input(&world)]);
            }
            if world.is_finished() {
                break;
            }
            let quit = continued(&Save::of(&world).to_text(), &game);
            let mut died = world.clone();
            died.character_mut().die();
            died.character_mut().revive();

            let context = format!("seed {seed}, tick {}", world.tick());
            let [one, other] = [&quit, &died].map(lasting);
            let difference = one.iter().zip(&other).find(|(one, other)| one != other);
            assert_eq!(difference, None, "{context}");
            let [one, other] = [&quit, &died].map(|it| Save::of(it).to_text());
            let difference = one.lines().zip(other.lines()).find(|(one, other)| one != other);
            assert!(one == other, "{context}: {difference:?}");
            // Only play that has filled every place to come back to can leave it in a wall.
            let has_built = world.progress().levels.iter().any(|level| !level.tiles.is_empty());
            let is_embedded = [&quit, &died].map(|it| it.character().is_embedded());
            assert_eq!(is_embedded, [has_built && is_embedded[1]; 2], "{context}");
            travelled += u64::from(world.progress().levels.len() > 1);
            changed += u64::from(!world.changes().is_empty());
        }
    }
    assert!(travelled > seeds / 2 && changed > seeds, "{travelled} and {changed}");
}

fn frozen_game() -> Game {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/levels/save_version_2");
    load(&mut Files::new(&Disk), &folder, &Blocks::new()).unwrap().game
}

const FROZEN: &str = include_str!("save_version_2/progress.txt");

#[test]
fn the_frozen_save_of_version_2_opens_whole() {
    let game = frozen_game();
    for text in [FROZEN.to_owned(), format!("\u{feff}{}", FROZEN.replace('\n', "\r\n"))] {
        let mut world = continued(&text, &game);
        let save = Save::from_text(&text, &game).unwrap();
        assert_eq!(world.progress(), save.progress);
        assert!(save.restart.unwrap().ticks < save.progress.ticks);
        let values =
            ["met_elder", "arrows", "name", "aim"].map(|it| world.value(it).unwrap().to_string());
        assert_eq!(values, ["true", "2.5", "Fox", "1, -2"]);
        assert_eq!(world.value("bag").and_then(Data::unpack), Some((7_u8, 300_u32)));
        let character = world.character();
        assert_eq!((world.level_name(), character.score()), ("yard", 1));
        assert!(character.has_tag("key:vault") && character.bounds().left < 0);
        assert!(
            world.find("crate").unwrap().bounds().left > 5
                && !world.find("bars").unwrap().is_present()
        );
        assert_eq!(world.entities().filter(|it| it.home().is_none()).count(), 1);
        world.step(&[]);
        assert_eq!(world.find("lift").unwrap().bounds().left, 4.55);
        world.load_level(0, "main").unwrap();
        assert!(
            !world.find("lock").unwrap().is_present()
                && world.find("flag").unwrap().has_tag("active")
        );
        assert_eq!(Health::of(&world.find("wall").unwrap()), Some(2));
    }
}

#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
struct Bag {
    charm: Option<u64>,
    items: Vec<String>,
}

struct Inventory;

impl Block for Inventory {
    const NAME: &str = "inventory";
    const LASTS: bool = true;
    type State = Bag;

    fn read(_: &mut Fields) -> Self {
        Self
    }
}

/// The same files, with the Rust that the save of version 3 was played with.
fn frozen_game_3() -> Game {
    let yard = |(width, _): (usize, Option<u8>)| {
        let mut tiles = Tiles::new((0, 0), width.min(99), 3).unwrap();
        let ground = tiles.define(Spec::new().platform());
        tiles.set_row(0, std::iter::repeat(ground));
        let mut level = Level::new("");
        level.spawn("main", (0, 1)).tiles(tiles);
        level
    };
    let blocks = Blocks::new().with::<Inventory>();
    frozen_game().with_blocks(blocks).with_generator("yard", yard).unwrap()
}

const FROZEN_3: &str = include_str!("save_version_3.txt");

#[test]
fn the_frozen_save_of_version_3_opens_whole() {
    let game = frozen_game_3();
    for text in [FROZEN_3.to_owned(), format!("\u{feff}{}", FROZEN_3.replace('\n', "\r\n"))] {
        let mut world = continued(&text, &game);
        assert_eq!(world.progress(), Save::from_text(&text, &game).unwrap().progress);
        assert_eq!(world.value("bag").and_then(Data::read::<Bag>).unwrap().items, ["rope"]);
        let character = world.character();
        assert!(character.has_tag("air_jump") && character.block::<Climb>().is_none());
        assert_eq!(character.health(), Some(5));
        assert_eq!(character.state::<Inventory>().unwrap().charm, Some(u64::MAX));
        assert_eq!((world.seed(), world.tile_grid().1), (Some((30, None::<u8>)), 30));
        assert_eq!(world.terrain().count(), 30 - 3 + 1);
        assert!(world.tile_at((2, 2)).unwrap().has_tag("ladder"));
        assert_eq!(world.find("beetle").unwrap().bounds(), Aabb::new(19, 1, 20, 1.5));
        world.load_level(0, "main").unwrap();
        assert!(
            world.find("wall").unwrap().has_tag("collectable") && world.tile_at((10, 0)).is_none()
        );
        assert_eq!(world.find("flag").unwrap().bounds().position(), (9, 4).into());
    }
}

#[test]
fn a_save_with_any_number_changed_is_refused_or_plays() {
    change_each_number(FROZEN, &frozen_game());
    change_each_number(FROZEN_3, &frozen_game_3());
    assert_eq!(Save::from_text("version = 4", &frozen_game()), Err(SaveError::Newer));
}

fn change_each_number(frozen: &str, game: &Game) {
    let starts = frozen.match_indices(|it: char| it.is_ascii_digit()).map(|(at, _)| at);
    for at in starts.filter(|&at| frozen[..at].ends_with([' ', '['])) {
        let end = at + frozen[at..].find([',', ']', '\n']).unwrap();
        for number in ["-1", "4294967295", "9223372036854775807", "-1e300"] {
            let text = format!("{}{number}{}", &frozen[..at], &frozen[end..]);
            let Ok(save) = Save::from_text(&text, game) else { continue };
            let mut world = World::new(game);
            world.resume(&save.progress);
            (0..3).for_each(|_| world.step(&[Input::RIGHT]));
            save.is_further_than(&Save::of(&world));
            assert!(!world.character().is_embedded(), "{text}");
        }
    }
}

#[test]
fn a_save_of_version_1_tells_levels_of_one_name_apart_and_gives_used_keys_back() {
    let level = |x| {
        let mut level = Level::new("1");
        level.add(Spec::at(x, 0).size(1, 1).id("coin").score_collectable());
        level
    };
    let game = Game::new([level(3), level(5), Level::new("bonus")]).unwrap();
    let old = "version = 1\nscores = [1]\n[[levels]]\nname = '1'\ncollected = [[5, 0]]\nkeys = [['gate']]\n";
    let world = continued(old, &game);
    assert!(world.level() == 1 && !world.find("coin").unwrap().is_alive());
    let world = continued(&format!("{old}[[levels]]\nname = 'bonus'"), &game);
    assert!(world.level() == 2 && world.character().has_tag("key:gate"));
}

#[test]
fn bodies_move_after_continue_exactly_as_after_a_death() {
    let level = "spawn.main = [-15, 1]
        entities = [
          { left = -20, right = 60, top = 1, height = 1 },
          { id = 'walker', type = 'platform_enemy', speed = 1.001, health = 9, invulnerability = 0, knockback = [6, 3], knockback_time = 0.7, points = [[10, 1], [11, 2]] },
          { id = 'post', type = 'enemy', health = 9, invulnerability = 0, knockback = [3.007, 5], points = [[20, 1], [21, 2]] },
          { id = 'frog', type = 'jumping_enemy', jump_height = 1.3, jump_chance = 0.2, points = [[30, 1], [31, 2]] },
          { id = 'crate', type = 'pushable', gravity = 41.3, points = [[40, 7], [41, 8]] },
          { id = 'raft', velocity = [0.0107, 0.5], points = [[39, 2], [43, 3]] },
        ]
        rules.hit = { every = 0.5, do = [{ hurt = 1, entity = 'walker' }, { hurt = 1, entity = 'post' }] }";
    let game = crate::open(&[("a.toml", level)], "a.toml").unwrap().game;
    let bodies = |world: &World| {
        let each = world.entities().skip(1);
        Vec::from_iter(each.map(|it| (it.id(), it.bounds(), it.velocity(), it.facing())))
    };
    let (mut world, mut knocked_back) = (World::new(&game), 0);
    for _ in 0..100 {
        world.step(&[]);
        knocked_back += u32::from(world.find("walker").unwrap().is_steering_suspended());
        let (mut quit, mut died) = (continued(&Save::of(&world).to_text(), &game), world.clone());
        died.character_mut().die();
        died.character_mut().revive();
        for later in 0..60 {
            assert_eq!(bodies(&quit), bodies(&died), "{later} ticks after tick {}", world.tick());
            [&mut quit, &mut died].into_iter().for_each(|it| it.step(&[]));
        }
    }
    assert!(knocked_back > 50, "{knocked_back}");
}
