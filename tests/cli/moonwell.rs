//! Moonwell, the adventure in `levels/moonwell`.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use gamma::levels::{Disk, Files, Save, Tape};
use gamma::prelude::*;

use crate::folder::{Folder, Ran};

fn game(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("levels/moonwell").join(name)
}

fn gamma(folder: &Folder, command: &str) -> Ran {
    Ran::from(folder.command(command).arg(game("")))
}

#[test]
fn it_has_no_mistakes_lacks_no_translation_and_passes_its_own_scenarios() {
    let folder = Folder::new();
    assert_eq!(gamma(&folder, "check").exits(0).err, "");
    gamma(&folder, "test").exits(0);
}

#[test]
fn a_scenario_quits_in_every_room() {
    let game_data = App::new().open(Some(&game(""))).unwrap().game;
    let scenario = fs::read_to_string(game("tests/quitting.test.toml")).unwrap();
    let quit_at = scenario.parse::<toml::Table>().unwrap()["quit_at"].clone();
    let quit_at: Vec<u64> = quit_at.try_into().unwrap();
    let tape = Tape::open(&mut Files::new(&Disk), &game("tests/quitting.tape"), &game_data);
    let (mut world, mut visited, mut quit_in) =
        (World::new(&game_data), BTreeSet::new(), BTreeSet::new());
    for inputs in tape.unwrap().iter() {
        if quit_at.contains(&world.tick()) {
            quit_in.insert(world.level());
            world.resume(&Save::of(&world).progress);
        }
        world.step(inputs);
        visited.insert(world.level());
    }
    assert_eq!((quit_in.len(), visited.len()), (11, 11));
}

#[test]
fn its_rules_fit_in_200_lines() {
    let paths = fs::read_dir(game("")).unwrap().map(|file| file.unwrap().path());
    let text: String = paths
        .filter(|path| path.extension().is_some_and(|it| it == "toml"))
        .map(|path| fs::read_to_string(path).unwrap())
        .collect();
    let rules = text.split("\n[").filter(|it| it.trim_start_matches('[').starts_with("rules."));
    let lines = rules.flat_map(str::lines).filter(|it| !it.is_empty() && !it.starts_with('#'));
    let count = lines.count();
    assert!((100..=200).contains(&count), "{count}");
}

#[test]
#[ignore = "the search takes seconds in a debug build; CI runs it"]
fn the_solver_finishes_it() {
    let folder = Folder::new();
    gamma(&folder, "solve --whole --seconds 600 -o all.tape").exits(0);
    let end = &gamma(&folder, "run --inputs all.tape --json").json()[0];
    assert_eq!((&end["finished"], &end["values"]["has_feather"]), (&true.into(), &true.into()));
}
