//! `gamma solve`.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use gamma::levels::{Tape, TextFile};
use gamma::prelude::*;

use crate::folder::{Folder, Ran};

fn shipped(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Solves a game from anywhere, and plays the tape. Gives the last world, and the levels visited.
#[track_caller]
fn solve_and_play(game: &Path, options: &str) -> (World, Vec<String>) {
    let folder = Folder::new();
    // The time is only there to end a test that fails.
    let ran = Ran::from(folder.command(&format!("solve --seconds 300 {options}")).arg(game));
    assert!(!ran.exits(0).err.contains("dying"), "{}: {}", game.display(), ran.err);
    let game = App::new().open(Some(game)).unwrap().game;
    let (mut world, mut levels) = (World::new(&game), Vec::new());
    for inputs in Tape::parse(&TextFile::new("", ran.out), &game).unwrap().iter() {
        world.step(inputs);
        levels.push(world.level_name().to_owned());
    }
    levels.dedup();
    (world, levels)
}

#[test]
fn the_tape_goes_to_a_file_or_alone_to_standard_output() {
    let folder = Folder::meadow();
    let ran = folder.gamma("solve meadow.toml");
    ran.exits(0).complains("solved: ");
    assert_eq!(ran.err.lines().count(), 1, "progress is only for a terminal");
    folder.gamma("solve meadow.toml -o way.tape").exits(0).prints("the tape is `way.tape`");
    assert_eq!(folder.read("way.tape"), ran.out);
    assert_eq!(
        folder.gamma("run meadow.toml --inputs way.tape --json").json()[0]["finished"],
        true
    );
}

/// A level with a gap that ends at `far_side`, after a floor that ends at 8.
fn with_gap(far_side: f64) -> Folder {
    let folder = Folder::new();
    let level = format!(
        "spawn.main = [1, 1]
        entities = [{{ left = 0, right = 8, bottom = 0, top = 1 }}, {{ left = {far_side}, right = 21, bottom = 0, top = 1 }},
          {{ type = 'door', left = 20, right = 21, bottom = 1, top = 3 }}]"
    );
    folder.write("gap.toml", level);
    folder
}

#[test]
fn the_tightest_moment_is_reported_and_a_window_can_be_demanded() {
    let folder = with_gap(15.0);
    folder
        .gamma("solve gap.toml")
        .exits(0)
        .complains("tightest moment: 1 tick to press `jump`, at [8.");
    let solved = folder.gamma("solve gap.toml --json -o way.tape").exits(0).json().remove(0);
    let tightest = &solved["tightest"];
    assert_eq!((&tightest["window"], &tightest["action"]), (&1.into(), &"jump".into()));
    assert_eq!(solved["tape"], folder.read("way.tape"));
    let unfair = folder.gamma("solve gap.toml --window 5 --seconds 0.3 --json");
    unfair.exits(3).prints(r#""answer":"undecided""#);
    folder.write("fair.test.toml", "level = 'gap.toml'\nsolvable = { window = 5, seconds = 0.3 }");
    folder.gamma("test fair.test.toml").exits(3);

    let easier = with_gap(13.0);
    let fair = easier.gamma("solve gap.toml --window 12 --json").exits(0).json().remove(0);
    assert!(fair["tightest"]["window"].as_u64() >= Some(12), "{fair}");
    easier.gamma("solve gap.toml --window 0").exits(2).complains("1..=60");
    easier.write("fair.test.toml", "level = 'gap.toml'\nsolvable.window = 61");
    easier.gamma("test fair.test.toml").exits(2).complains("from 1 to 60");
}

#[test]
fn the_fastest_route_beats_the_tape_of_the_built_in_game() {
    use gamma::solver::{Answer, Goal, Solver};
    let game = App::new().open(Some(&shipped("levels/game"))).unwrap().game;
    let text = fs::read_to_string(shipped("levels/game/tests/playthrough.tape")).unwrap();
    let to_beat = Tape::parse(&TextFile::new("", text), &game).unwrap().ticks();
    let solver =
        Solver::new(&game).time(std::time::Duration::MAX).search_only(2_000_000).fastest(true);
    let Ok(Answer::Solved(way)) = solver.solve(&Goal::End) else { panic!("not solved") };
    assert!((way.inputs.len() as u64) < to_beat, "{} ticks for {to_beat}", way.inputs.len());
}

#[test]
fn a_goal_is_an_id_or_a_tag_in_any_spelling() {
    for goal in ["coin", "ScoreCollectable"] {
        let folder = Folder::meadow();
        let (last, _) = solve_and_play(&folder.path("meadow.toml"), &format!("--to {goal}"));
        assert_eq!((last.character().score(), last.is_finished()), (1, false));
    }
}

#[test]
fn an_unreachable_goal_leaves_a_picture_and_the_old_tape() {
    let folder = Folder::meadow();
    folder.edit("meadow.toml", "jump_height = 3.25", "jump_height = 1.25");
    let ran = folder.gamma("solve meadow.toml -o door.tape");
    ran.exits(1)
        .prints("unreachable")
        .prints("nearest approach: [7.25, ")
        .prints("door.unsolved.png");
    assert_eq!(folder.read("door.tape"), crate::folder::TO_THE_DOOR);
    let picture = image::open(folder.path("door.unsolved.png")).unwrap().into_rgb8();
    let reached = |(_, _, pixel): &(u32, u32, &image::Rgb<u8>)| pixel.0 == [70, 170, 110];
    let furthest = picture.enumerate_pixels().filter(reached).map(|(x, ..)| x).max().unwrap();
    assert!(furthest > picture.width() / 5 && furthest < picture.width() * 3 / 4);
}

#[test]
fn a_whole_game_is_blamed_on_the_room_where_it_broke() {
    let folder = Folder::meadow();
    let room = |name: &str, door: &str, rows: &str| {
        let legend =
            format!("{{ '#' = 'platform', '@' = 'spawn', D = {{ type = 'door'{door} }} }}");
        folder.write(
            &format!("{name}.toml"),
            format!("tiles = {{ legend = {legend}, rows = {rows} }}"),
        );
    };
    room("hub", ", level = 'shrine.toml'", "['#@.D#', '#####']");
    room("shrine", ", level = 'end.toml'", "['#@#D#', '#####']");
    room("end", "", "['#@.D#', '#####']");
    folder.edit("shrine.toml", "['#@", "['#####', '#@");
    let ran = folder.gamma("solve hub.toml --whole");
    ran.exits(1)
        .prints("rooms reached: `hub`, `shrine`\nrooms not reached: `end`\n")
        .prints("obstacle: the way to `end` at [3, 1] in `shrine` was not reached");
}

#[test]
fn an_undecided_answer_says_what_stopped_the_proof() {
    let folder = Folder::meadow();
    folder.edit("meadow.toml", "jump_height = 3.25", "jump_height = 2.7\nknockback = [1, 1]");
    let ran = folder.gamma("solve meadow.toml --seconds 0.2 --picture near.png");
    ran.exits(3).prints("undecided: no way was found in the time allowed").prints("`knockback`");
    assert!(folder.path("near.png").exists());
}

#[test]
fn collectables_out_of_reach_are_listed() {
    let folder = Folder::meadow();
    folder.gamma("solve meadow.toml --collectables").exits(0).prints("reached 1 of 1");
    folder.edit("meadow.toml", "left = 3\nbottom = 1", "left = 3\nbottom = 12");
    let ran = folder.gamma("solve meadow.toml --collectables");
    ran.exits(1).prints("unreachable: `coin` at [3, 12] in `Meadow`").prints("reached 0 of 1");
}

#[test]
fn a_goal_that_is_not_there_is_bad_input() {
    let folder = Folder::meadow();
    folder.gamma("solve meadow.toml --to exot").exits(2).complains("did you mean `exit`?");
    folder.gamma("solve meadow.toml --level medow").exits(2).complains("did you mean `Meadow`?");
    folder.gamma("solve meadow.toml --seconds nan").exits(2).complains("a number of seconds");
    folder.edit("meadow.toml", "type = \"door\"", "type = \"region\"");
    folder.gamma("solve meadow.toml").exits(2).complains("has no door").complains("--to");
    folder.gamma("solve meadow.toml --whole").exits(2).complains("has no end");
}

#[test]
fn every_shipped_level_is_solved() {
    let files = ["levels/game", "levels/editors", "levels/playground"]
        .iter()
        .flat_map(|it| fs::read_dir(shipped(it)).unwrap());
    let is_level = |path: &PathBuf| {
        let kind = path.extension().unwrap_or_default();
        ["toml", "ldtk", "tmx"].iter().any(|it| kind == *it)
            && !path.ends_with("game.toml")
            && !gamma::scenario::is_scenario(path)
    };
    let levels: Vec<_> = files.map(|file| file.unwrap().path()).filter(is_level).collect();
    assert!(levels.len() >= 7, "{levels:?}");
    for level in levels {
        let (last, visited) = solve_and_play(&level, "");
        assert!(last.is_finished() || visited.len() > 1, "{}", level.display());
    }
}

#[test]
fn the_built_in_game_is_played_from_its_title_to_its_end() {
    let (last, visited) = solve_and_play(&shipped("levels/game"), "--whole");
    assert!(last.is_finished() && visited.len() >= 5, "{visited:?}");
}

#[test]
fn the_ldtk_platformer_sample_is_crossed() {
    let map = shipped("../shared/maps/ldtk/ldtk-samples/Typical_2D_platformer_example.ldtk");
    if !map.exists() {
        let is_set = |name| std::env::var_os(name).is_some();
        assert!(!is_set("CI") || is_set("GAMMA_NO_SHARED"), "CI needs ../shared/maps");
        return writeln!(std::io::stderr(), "skipped: there is no ../shared/maps").unwrap();
    }
    for neighbour in ["World_Level_3", "Top", "Bottom"] {
        let (last, _) = solve_and_play(&map, &format!("--to {neighbour}"));
        assert_eq!(last.level_name(), neighbour);
    }
}
