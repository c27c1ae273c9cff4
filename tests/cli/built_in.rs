//! The built-in game.

use std::fs;
use std::path::{Path, PathBuf};

use gamma::prelude::*;

use crate::folder::Folder;

fn game(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("levels/game").join(name)
}

#[test]
fn it_has_no_mistakes_and_passes_its_own_scenarios() {
    for command in ["check", "test"] {
        let output = Folder::new().command(command).arg(game("")).output().unwrap();
        let errors = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success(), "{}{errors}", String::from_utf8_lossy(&output.stdout));
        assert!(!errors.contains("note"), "{errors}");
    }
}

#[test]
fn the_program_plays_it_to_the_end_with_no_files() {
    let folder = Folder::new();
    folder.write("all.tape", fs::read(game("tests/playthrough.tape")).unwrap());
    let end = &folder.gamma("run --inputs all.tape --json").json()[0];
    assert_eq!((&end["finished"], &end["level"]), (&true.into(), &"Starlight Peak".into()));
}

#[test]
fn the_ending_counts_all_the_gold() {
    let loaded = App::new().open(Some(&game(""))).unwrap();
    let gold_in = |level| {
        let world = World::new(&loaded.game.clone().starting_at(level).unwrap());
        world
            .entities()
            .filter(|it| it.has_tag("score_collectable"))
            .map(|it| {
                it.spec().get("score").and_then(gamma::engine::Value::as_number).unwrap_or(1.0)
            })
            .sum::<f64>()
    };
    let gold: f64 = (0..loaded.looks.levels.len()).map(gold_in).sum();
    let words = format!("of {gold} gold");
    assert!(fs::read_to_string(game("game.toml")).unwrap().contains(&words), "{words}");
}
