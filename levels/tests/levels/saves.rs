//! Saves: Continue equals a respawn, and a frozen sample of the format keeps opening.

use std::path::Path;

use gamma_engine::blocks::Health;
use gamma_engine::chips::Data;
use gamma_engine::prelude::*;
use gamma_levels::{Disk, Files, Save, SaveError, load};
use gamma_random_games::{Player, game};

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
    facts.push(format!("returns to {:?}", character.respawn_point()));
    for (level, world) in each_level(world).enumerate() {
        facts.push(format!("level {level}: {:?}", world.character().respawn_point()));
        for it in world.entities().skip(1).filter(|it| it.home().is_some()) {
            let place = it.is_alive().then(|| (it.bounds(), it.velocity(), it.heading()));
            let state = (it.is_alive(), it.is_present(), it.has_tag("active"), it.is_triggered());
            facts.push(format!("{level} {}: {state:?} {:?} {place:?}", it.id(), Health::of(&it)));
        }
    }
    facts
}

#[test]
fn quitting_and_continuing_equals_dying_at_that_tick() {
    let seeds = std::env::var("GAMMA_SEEDS").map_or(80, |seeds| seeds.parse().unwrap());
    let (mut travelled, mut changed) = (0, 0);
    for seed in 0..seeds {
        let (game, mut random) = (game(seed), fastrand::Rng::with_seed(seed));
        let (mut world, mut player) = (World::new(&game), Player::new(seed));
        for _ in 0..4 {
            (0..random.u32(1..500)).for_each(|_| world.step(&[player.input(&world)]));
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
            assert!(
                !quit.character().is_embedded() && !died.character().is_embedded(),
                "{context}"
            );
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

#[test]
fn a_save_with_any_number_changed_is_refused_or_plays() {
    let game = frozen_game();
    let starts = FROZEN.match_indices(|it: char| it.is_ascii_digit()).map(|(at, _)| at);
    for at in starts.filter(|&at| FROZEN[..at].ends_with([' ', '['])) {
        let end = at + FROZEN[at..].find([',', ']', '\n']).unwrap();
        for number in ["-1", "4294967295", "9223372036854775807", "-1e300"] {
            let text = format!("{}{number}{}", &FROZEN[..at], &FROZEN[end..]);
            let Ok(save) = Save::from_text(&text, &game) else { continue };
            let mut world = World::new(&game);
            world.resume(&save.progress);
            (0..3).for_each(|_| world.step(&[Input::RIGHT]));
            save.is_further_than(&Save::of(&world));
            assert!(!world.character().is_embedded(), "{text}");
        }
    }
    assert_eq!(Save::from_text("version = 4", &game), Err(SaveError::Newer));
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
