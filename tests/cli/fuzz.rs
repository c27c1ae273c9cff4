//! `gamma fuzz`: each detector fires on a planted fault, and leaves a short scenario that fails.

use std::fs;
use std::sync::atomic::{AtomicU32, Ordering};

use gamma::prelude::*;

use crate::alone::alone;
use crate::folder::Folder;

/// A closed room, with `#` for walls.
fn room(rows: &str, more: &str) -> Folder {
    let folder = Folder::new();
    let tiles = format!(
        "[tiles]\nlegend = {{ '#' = 'platform' }}\nrows = '''\n{}\n'''",
        rows.replace(' ', "\n")
    );
    folder.write("room.toml", format!("name = 'Room'\nspawn.main = [2, 1]\n{tiles}\n{more}"));
    folder
}

const CLOSED: &str = "############ #..........# #..........# ############";

/// The name and text of the only scenario in a folder, which must have a short tape.
#[track_caller]
fn scenario(folder: &Folder, most_lines: usize) -> (String, String) {
    let names = fs::read_dir(folder.path(""))
        .unwrap()
        .map(|it| it.unwrap().file_name().into_string().unwrap());
    let [name] = &names.filter(|name| name.ends_with(".test.toml")).collect::<Vec<_>>()[..] else {
        panic!("there must be one scenario");
    };
    let text = folder.read(name);
    let tape = text.split("\"\"\"").nth(1).unwrap();
    assert!(tape.trim().lines().count() <= most_lines, "{text}");
    (name.clone(), text)
}

#[test]
fn sound_levels_have_no_faults() {
    let folder = Folder::meadow();
    folder.gamma("fuzz meadow.toml --runs 8").exits(0).prints("no faults in 8 runs");
    let game = concat!(env!("CARGO_MANIFEST_DIR"), "/levels/game");
    // Half of the time goes on finding a route, which the runs then follow as far as it gets.
    let output =
        folder.command("fuzz --runs 8 --ticks 300 --seconds 1").arg(game).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stdout));
}

#[test]
fn a_solid_body_may_walk_over_one_that_is_not() {
    let body = |more| {
        format!("[[entities]]\ntype = 'moveable'\nbottom = 1\nwidth = 1\nheight = 1\n{more}\n")
    };
    let bodies = body("left = 4\nsolid = false") + &body("left = 8\nvelocity = [-3, 0]");
    room(CLOSED, &bodies).gamma("fuzz room.toml --runs 8").exits(0);
}

#[test]
fn a_body_that_starts_in_a_wall_is_the_levels_fault() {
    let enemy = "[[entities]]\nid = 'mole'\ntype = 'enemy'\nleft = 5\nbottom = 0.25\nwidth = 0.5\nheight = 0.5";
    let folder = room(CLOSED, enemy);
    folder
        .gamma("fuzz room.toml --runs 4")
        .exits(1)
        .prints("tick 1: `mole`")
        .prints("the level's fault");
    scenario(&folder, 1);
    folder.gamma("test").exits(1).prints("embedded");
    folder.edit("room.toml", "bottom = 0.25", "bottom = 1").gamma("test").exits(0);
}

#[test]
fn a_hole_in_the_outer_wall_is_found() {
    let folder = room("############ #..........# #........... #..........# ############", "");
    folder.gamma("fuzz room.toml --runs 40").exits(1).prints("is outside the level");
    assert!(scenario(&folder, 3).0.starts_with("fuzz-escape-"));
    folder.gamma("test").exits(1);
    folder.edit("room.toml", "#...........", "#..........#").gamma("test").exits(0);
}

/// Fuzzes a long floor that has `trap` near its far end, where chance alone would not get.
fn fuzz_trap(trap: fn(&mut EntityMut, &Contact)) -> (String, String) {
    let level = || {
        let mut level = Level::new("Trapped");
        level.spawn("main", (1, 1)).add(Spec::at(0, 0).size(90, 1).platform());
        level.add(Spec::at(80, 1).size(1, 9).region().collided(trap));
        level.add(Spec::at(88, 1).size(1, 2).door());
        level
    };
    let folder = Folder::new();
    let status = gamma::main_with(
        level(),
        ["fuzz".into(), "--runs=40".into(), "-o".into(), folder.path("")],
    );
    assert_eq!(status, ExitCode::from(1));
    let found = scenario(&folder, 3);
    assert_eq!(gamma::main_with(level(), ["test".into(), folder.path("")]), ExitCode::from(1));
    found
}

#[test]
fn a_panic_is_found() {
    alone(|| {
        let (name, text) = fuzz_trap(|me, _| {
            assert!(!me.world().character().held().has(Input::DOWN), "planted");
        });
        assert!(name.starts_with("fuzz-panic-") && text.contains("down"), "{text}");
    });
}

#[test]
fn state_outside_the_snapshot_is_found() {
    alone(|| {
        static TOUCHES: AtomicU32 = AtomicU32::new(0);
        let (name, _) = fuzz_trap(|me, _| {
            me.world().character_mut().set_score(TOUCHES.fetch_add(1, Ordering::Relaxed));
        });
        assert!(name.starts_with("fuzz-mismatch-"));
    });
}

#[test]
fn a_character_that_flies_off_for_good_is_found() {
    alone(|| {
        let (name, _) = fuzz_trap(|me, _| {
            if me.world().character().held().has(Input::UP) {
                me.world().character_mut().set_gravity(-50);
            }
        });
        assert!(name.starts_with("fuzz-escape-"));
    });
}

#[test]
fn a_rule_that_puts_a_character_in_a_solid_is_found() {
    alone(|| {
        let (name, _) = fuzz_trap(|me, _| me.world().character_mut().set_position((70, 0)));
        assert!(name.starts_with("fuzz-in-solid-"));
    });
}
