use std::io::Read;
use std::process::Stdio;

use serde_json::json;

use crate::folder::Folder;

#[test]
fn the_starting_state_has_the_documented_form() {
    let state =
        &Folder::meadow().gamma("run meadow.toml --inputs door.tape --ticks 0 --json").json()[0];
    assert_eq!(
        [&state["tick"], &state["level"], &state["finished"]],
        [&json!(0), &json!("Meadow"), &json!(false)]
    );
    assert_eq!(state["hash"].as_str().unwrap().len(), 16);
    assert_eq!(state["entities"].as_array().unwrap().len(), 5);
    let mut character = state["entities"][0].as_object().unwrap().clone();
    assert!(character.remove("tags").unwrap().as_array().unwrap().contains(&json!("character")));
    assert!(character.remove("grounded").unwrap().is_boolean());
    let expected = json!({"id": "character", "left": 1, "bottom": 1, "right": 1.75, "top": 2, "velocity": [0, 0], "alive": true, "score": 0});
    assert_eq!(Some(&character), expected.as_object());
}

#[test]
fn the_state_has_the_values_the_screen_and_the_health_of_what_has_any() {
    let level = "values = { arrows = 3, name = 'Fox' }\ncharacter.health = 4\n\
        entities = [{ left = 5, bottom = 0, width = 1, height = 1 }]";
    let state =
        &Folder::new().write("a.toml", level).gamma("run a.toml --ticks 1 --json").json()[0];
    assert_eq!(state["values"], json!({ "arrows": 3, "name": "Fox" }));
    assert_eq!((&state["screen"], &state["entities"][0]["health"]), (&json!("play"), &json!(4)));
    assert_eq!(state["entities"][1].get("health"), None);
}

#[test]
fn a_trace_has_each_tick_and_ends_on_the_last_state() {
    let folder = Folder::meadow();
    let trace = folder.gamma("run meadow.toml --inputs door.tape --trace").json();
    assert!(trace.iter().map(|state| state["tick"].as_u64().unwrap()).eq(1..=120));
    assert!(trace[0]["entities"][0]["left"].as_f64().unwrap() > 1.0);
    assert_eq!(trace[119..], folder.gamma("run meadow.toml --inputs door.tape --json").json());
    assert_eq!(trace[119]["finished"], true);
    assert_eq!(
        [&trace[119]["entities"][2]["id"], &trace[119]["entities"][2]["alive"]],
        [&json!("coin"), &json!(false)]
    );
}

#[test]
fn ticks_cut_a_tape_or_pad_it() {
    let folder = Folder::meadow();
    folder.write("short.tape", "10 right").write("padded.tape", "10 right\n15");
    let state =
        |arguments: &str| folder.gamma(&format!("run meadow.toml --json {arguments}")).json();
    assert_eq!(state("--inputs door.tape --ticks 10"), state("--inputs short.tape"));
    assert_eq!(state("--inputs short.tape --ticks 25"), state("--inputs padded.tape"));
}

#[test]
fn random_input_follows_its_seed_and_stays_in_sync() {
    let folder = Folder::meadow();
    let state =
        |arguments: &str| folder.gamma(&format!("run meadow.toml --json {arguments}")).json();
    assert_eq!(state("--random 1"), state("--random 1 --sync-test"));
    assert_ne!(state("--random 1"), state("--random 2"));
    assert_eq!(state("--random 1")[0]["tick"], 600);
}

#[test]
fn the_summary_is_readable() {
    let ran = Folder::meadow().gamma("run meadow.toml --inputs door.tape");
    ran.exits(0)
        .prints("Meadow, tick 120: finished")
        .prints("standing on `ledge`")
        .prints("score 1");
}

#[test]
fn bad_input_has_status_2_and_prints_no_result() {
    let folder = Folder::meadow();
    folder.write("bad.tape", "3 right\n4 jmup").write("long.tape", "99999999999 right");
    for (arguments, complaint) in [
        ("run medow.toml", "did you mean `meadow.toml`"),
        ("run meadow.toml --inputs bad.tape", "bad.tape:2:3"),
        ("run meadow.toml --inputs long.tape", "over the limit"),
        ("run meadow.toml --ticks many", "--ticks"),
        ("walk", "Usage"),
    ] {
        assert_eq!(folder.gamma(arguments).exits(2).complains(complaint).out, "");
    }
    folder.gamma("--help").exits(0).prints("render");
}

#[test]
fn a_closed_pipe_ends_a_trace_quietly() {
    let folder = Folder::meadow();
    let mut command = folder.command("run meadow.toml --trace --ticks 1000000000");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 100]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &b""[..]));
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_reported() {
    let folder = Folder::meadow();
    let full = std::fs::File::create("/dev/full").unwrap();
    let output = folder.command("run meadow.toml --json").stdout(full).output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("cannot write"));
}

#[test]
fn inputs_that_never_leave_the_title_are_told_so() {
    let (folder, advice) = (Folder::meadow(), "the title screen is still up");
    folder.write("game.toml", "levels = ['meadow.toml']\nflow.title = 'Meadow'");
    folder.write("a.test.toml", "inputs = '30 right'\nexpect.score = 1");
    folder.gamma("test").exits(2).complains("begin them with `1 jump`");
    folder.gamma("run --ticks 30").exits(0).prints(advice);
    assert!(!folder.gamma("run --inputs door.tape").exits(0).out.contains(advice));
}

#[test]
fn a_game_can_start_in_any_level() {
    let folder = Folder::meadow();
    folder.write("zoo.toml", crate::folder::LEVEL.replace("Meadow", "Zoo"));
    folder.gamma("run . --level ZOO").exits(0).prints("Zoo, tick 0");
    folder.gamma("run . --level Zo").exits(2).complains("did you mean `Zoo`");
}

#[test]
fn levels_of_one_name_are_told_apart_by_their_paths() {
    let folder = Folder::new();
    folder.write("game.toml", "levels = ['forest/1.toml', 'cave/1.toml']");
    folder
        .write("forest/1.toml", "spawn.main = [1, 0]")
        .write("cave/1.toml", "spawn.main = [2, 0]");
    folder.gamma("run --level 1").exits(2).complains("`forest/1.toml` or `cave/1.toml`");
    folder.gamma("run --level cave/1").exits(0).prints("is at [2, 0]");
    folder.write("a.test.toml", "start = '1'\nnever.level = 'cave/1'").gamma("test").exits(0);
    folder.gamma("check a.test.toml").exits(0).complains("fits more than one level");
    folder.edit("a.test.toml", "'1'", "'cave/1.toml'").gamma("test").exits(1);
}
