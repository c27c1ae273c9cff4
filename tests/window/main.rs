//! The real program in a real window: under Xvfb, with keys pressed by xdotool, and under sway.
#![cfg(all(target_os = "linux", feature = "window"))]

mod desk;
#[cfg(feature = "net")]
mod network;
mod wayland;
mod wine;

use std::fs;

use self::desk::{Desk, Window, gamma, wait_for};

const HERO: u32 = 0xff00ff;
const POST: u32 = 0x00ff00;
const YARD: &str = "
name = 'Yard'
spawn.main = [1, 1]
character.color = '#ff00ff'
entities = [
    { left = 0, right = 12, top = 1, height = 1 },
    { left = 0, bottom = 1, width = 1, height = 4, color = '#00ff00' },
    { left = 11, bottom = 1, width = 1, height = 4 },
    { type = 'score_collectable', left = 3, bottom = 1, width = 1, height = 1 },
]";

fn yard() -> Option<Desk> {
    let desk = Desk::new()?;
    fs::write(desk.path("yard.toml"), YARD).unwrap();
    Some(desk)
}

/// Holds a key until the character is seen far enough from the post, or near enough, in pixels.
fn walk(desk: &Desk, window: &Window, key: &str, is_there: fn(i32) -> bool) {
    desk.xdotool(&format!("keydown {key}"));
    wait_for("the character to walk", || {
        let [hero, post] = window.columns_of([HERO, POST]);
        is_there(hero? - post?).then_some(())
    });
    desk.xdotool(&format!("keyup {key}"));
}

fn walk_there_and_back(desk: &Desk, window: &Window) {
    walk(desk, window, "Right", |distance| distance > 250);
    walk(desk, window, "a", |distance| distance < 100);
}

fn wait_for_title(window: &Window, title: &str) {
    wait_for(title, || (window.title() == title).then_some(()));
}

#[test]
fn with_no_display_the_message_says_what_works_without_one() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("yard.toml"), YARD).unwrap();
    for arguments in ["", "play yard.toml --record run.tape"] {
        let output = gamma(folder.path(), arguments).output().unwrap();
        let said = String::from_utf8(output.stderr).unwrap();
        assert_eq!(output.status.code(), Some(2));
        assert!(
            ["no display", "run", "render", "test"].iter().all(|it| said.contains(it)),
            "{said}"
        );
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
#[cfg(feature = "wgpu")]
fn keys_move_the_character_on_both_renderers_and_across_swaps() {
    let Some(desk) = yard() else { return };
    if gamma::render_wgpu::WgpuRenderer::offscreen().is_err() {
        return desk::skip("a graphics adapter");
    }
    let window = desk.open(&mut desk.gamma("play yard.toml --renderer wgpu"));
    for title in ["Yard (wgpu)", "Yard (headless)", "Yard (wgpu)"] {
        wait_for_title(&window, title);
        walk_there_and_back(&desk, &window);
        desk.xdotool("key F2");
    }
    desk.xdotool("key Escape Up Return");
    assert!(window.ends_well());
}

#[test]
fn with_no_adapter_the_cpu_draws_through_resizes() {
    let Some(desk) = yard() else { return };
    // Linux has no such graphics API.
    let window = desk.open(desk.gamma("play yard.toml").env("WGPU_BACKEND", "metal"));
    desk.xdotool("key F2");
    for size in ["1 1", "333 77", "1280 720"] {
        desk.xdotool(&format!("windowsize --sync {} {size}", window.id));
    }
    walk_there_and_back(&desk, &window);
    assert_eq!(window.title(), "Yard (headless)");
    window.close();
    assert!(window.ends_well());
    assert!(!desk.path(".local").exists(), "one level has no progress");
}

#[test]
fn f4_shows_what_can_be_reached_and_follows_each_save() {
    const RIM_OF_DOTS: u32 = 0x0a3c23;
    let Some(desk) = yard() else { return };
    let walled = YARD.replace(
        "left = 11, bottom = 1, width = 1, height = 4",
        "left = 5, bottom = 1, width = 1, height = 9",
    );
    fs::write(desk.path("yard.toml"), walled.replace("[1, 1]", "[8, 1]")).unwrap();
    let window = desk.open(&mut desk.gamma("play yard.toml --renderer headless"));
    let gap_from_post = || {
        let [dot, post] = window.columns_of([RIM_OF_DOTS, POST]);
        Some(dot? - post?)
    };
    desk.xdotool("key F4");
    assert!(wait_for("dots beyond the wall", gap_from_post) > 150);
    fs::write(desk.path("yard.toml"), YARD).unwrap();
    wait_for("dots by the post", || gap_from_post().filter(|&gap| gap < 100));
    desk.xdotool("key F4");
    wait_for("the dots to go", || gap_from_post().is_none().then_some(()));
}

#[test]
fn a_recording_outlives_every_way_of_ending() {
    let Some(desk) = yard() else { return };
    let tape = || fs::read_to_string(desk.path("run.tape")).unwrap_or_default();
    for ending in ["close", "INT", "TERM", "KILL"] {
        fs::remove_file(desk.path("run.tape")).ok();
        let window =
            desk.open(&mut desk.gamma("play yard.toml --renderer headless --record run.tape"));
        walk(&desk, &window, "Right", |distance| distance > 250);
        match ending {
            "close" => window.close(),
            "KILL" => {
                wait_for("the tape", || tape().contains("right").then_some(()));
                window.signal(ending);
            }
            _ => window.signal(ending),
        }
        assert_eq!(window.ends_well(), ending != "KILL");
        let replay = desk.gamma("run yard.toml --inputs run.tape --json").output().unwrap();
        let state: serde_json::Value = serde_json::from_slice(&replay.stdout).unwrap();
        let left = state["entities"][0]["left"].as_f64().unwrap();
        assert!(left > if ending == "KILL" { 1.0 } else { 4.0 }, "{ending}: {}", tape());
    }
}

#[test]
fn a_tape_plays_to_its_end_and_becomes_a_scenario_that_passes() {
    let Some(desk) = yard() else { return };
    fs::write(desk.path("in.tape"), "20 right\n10 right jump\n5").unwrap();
    for arguments in ["play yard.toml --inputs in.tape --record t/walk.test.toml", "test t"] {
        assert!(desk.gamma(arguments).status().unwrap().success(), "{arguments}");
    }
    let scenario = fs::read_to_string(desk.path("t/walk.test.toml")).unwrap();
    assert!(scenario.contains("20 right\n10 right jump\n5\n"), "{scenario}");
}

#[test]
fn a_key_let_go_in_another_window_is_not_stuck() {
    let Some(desk) = yard() else { return };
    let window = desk.open(&mut desk.gamma("play yard.toml --renderer headless --record run.tape"));
    let last_stretch_is = |held: bool| {
        let tape = fs::read_to_string(desk.path("run.tape")).ok()?;
        (tape.ends_with("right\n") == held).then_some(())
    };
    desk.xdotool("keydown Right");
    wait_for("the press", || last_stretch_is(true));
    desk.xdotool(&format!("windowunmap --sync {0} keyup Right windowmap --sync {0}", window.id));
    wait_for("the release", || last_stretch_is(false));
}

#[test]
fn a_saved_level_appears_in_the_running_game() {
    let Some(desk) = yard() else { return };
    let window = desk.open(&mut desk.gamma("play yard.toml --renderer headless"));
    walk(&desk, &window, "Right", |distance| distance > 250);
    fs::write(desk.path("yard.new"), YARD.replace("#00ff00", "#0000ff")).unwrap();
    fs::rename(desk.path("yard.new"), desk.path("yard.toml")).unwrap();
    let distance = wait_for("the new post", || {
        let [hero, post] = window.columns_of([HERO, 0x0000ff]);
        Some(hero? - post?)
    });
    assert!(distance > 250);
}

#[test]
fn a_games_progress_goes_to_the_usual_folder() {
    let Some(desk) = yard() else { return };
    fs::write(desk.path("game.toml"), "name = 'My Game'").unwrap();
    let window = desk.open(&mut desk.gamma("play . --renderer headless"));
    walk(&desk, &window, "Right", |distance| distance > 250);
    window.close();
    assert!(window.ends_well());
    let saved = fs::read_to_string(desk.path(".local/share/gamma/my-game/progress.toml")).unwrap();
    assert!(saved.contains("score = 1\n"), "{saved}");
}
