#![expect(dead_code, reason = "each example has a `main`")]

use gamma::engine::render::{Color, Frame, RenderHelper, conformance};
use gamma::prelude::*;
use gamma::render_headless::HeadlessRenderer;

use crate::alone::alone;
use crate::folder::Folder;

#[path = "../../examples/custom_block.rs"]
mod custom_block;
#[path = "../../examples/digging.rs"]
mod digging;
#[path = "../../examples/enemy_and_ability.rs"]
mod enemy_and_ability;
#[path = "../../examples/terminal_backend.rs"]
mod terminal_backend;

#[test]
fn the_custom_block_is_in_sync_and_leads_to_the_door() {
    assert_eq!(
        gamma::main_with(custom_block::game(), ["run", "--random=1", "--sync-test"]),
        ExitCode::SUCCESS
    );
    let folder = Folder::new();
    folder.write("a.test.toml", "inputs = '400 right'\nsync_test = true\nexpect.finished = true");
    assert_eq!(
        gamma::main_with(custom_block::game(), ["test".into(), folder.path("")]),
        ExitCode::SUCCESS
    );
}

#[test]
fn scenarios_know_the_events_of_the_new_enemy_and_ability() {
    alone(play_scenarios_of_the_new_enemy_and_ability);
}

fn play_scenarios_of_the_new_enemy_and_ability() {
    let folder = Folder::new();
    let status = |inputs: &str, event: &str| {
        let claims = format!("expect = [{{ event = '{event}' }}, {{ event = 'died' }}]");
        folder.write("a.test.toml", format!("inputs = \"{inputs}\"\nsync_test = true\n{claims}"));
        gamma::main_with(enemy_and_ability::game(), ["test".into(), folder.path("")])
    };
    assert_eq!(status(r"40 right\n1 blink\n200", "spotted"), ExitCode::SUCCESS);
    assert_eq!(status(r"40 right\n200", "spotted"), ExitCode::from(1));
    assert_eq!(status(r"40 right\n1 blink\n200", "spoted"), ExitCode::from(2));
    let fuzz = ["fuzz".into(), "--runs=4".into(), "-o".into(), folder.path("faults")];
    assert_eq!(gamma::main_with(enemy_and_ability::game(), fuzz), ExitCode::SUCCESS);
}

#[test]
fn the_mine_is_in_sync_and_is_continued_as_it_was_dug() {
    let random = ["run", "--random=1", "--sync-test"];
    assert_eq!(gamma::main_with(digging::game(), random), ExitCode::SUCCESS);
    let folder = Folder::new();
    let status = |inputs: &str, rest: &str| {
        folder.write("a.test.toml", format!("inputs = \"{inputs}\"\nsync_test = true\n{rest}"));
        gamma::main_with(digging::game(), ["test".into(), folder.path("")])
    };
    // With no more digging after the quit, only a shaft that is still dug leads down to where it was.
    let in_the_shaft = "expect = { values = { depth = 2, earth = 9 }, bottom = 6 }";
    let quitting = format!("quit_at = [100]\n{in_the_shaft}");
    assert_eq!(status(r"80 down dig\n90", &quitting), ExitCode::SUCCESS);
    assert_eq!(status(r"170", &quitting), ExitCode::from(1));
    let deep = "quit_at = [150, 300]\nexpect.values.depth = { min = 4 }";
    assert_eq!(status(r"600 down dig", deep), ExitCode::SUCCESS);
}

#[test]
fn a_scenario_can_claim_the_parts_of_a_typed_value() {
    use gamma::chips::{Run, json};

    let folder = Folder::new();
    let status = |bag: &str| {
        let fill = Run::new(|cx| {
            let pets = json!([{ "name": "Rex", "is_fed": true }]);
            cx.world.set_value("bag", json!({ "stones": 3, "at": [1, 2.5], "pets": pets }));
        });
        folder.write("a.test.toml", format!("quit_at = 2\nticks = 4\nexpect.values.bag = {bag}"));
        gamma::main_with(custom_block::game().chip(fill), ["test".into(), folder.path("")])
    };
    for right in [
        "{ stones = 3, at = [1, { above = 2 }], pets = [{ name = 'Rex', isFed = true }] }",
        "{ stones = { min = 1 }, at.length = 2, pets.0.name = 'Rex' }",
    ] {
        assert_eq!(status(right), ExitCode::SUCCESS, "{right}");
    }
    for wrong in ["{ stones = 2 }", "{ stnes = 3 }", "{ at = [1] }", "{ pets = [] }", "[3]"] {
        assert_eq!(status(wrong), ExitCode::from(1), "{wrong}");
    }
}

#[test]
fn names_that_only_rust_can_give_are_noted_only_without_it() {
    let notes = |app: App| {
        let folder = Folder::new();
        folder.write("a.toml", "hud.top_left = [{ value = 'blink' }]");
        app.open(Some(&folder.path("a.toml"))).unwrap().notes.len()
    };
    assert_eq!(notes(App::new()), 1);
    assert_eq!(notes(enemy_and_ability::game()), 0);
    assert_eq!(notes(App::new().chip(gamma::chips::Forever)), 0);
}

#[test]
fn the_terminal_backend_conforms_and_shows_its_pixels() {
    let mut terminal =
        terminal_backend::Terminal { screen: std::io::sink(), rasteriser: HeadlessRenderer::new() };
    conformance::run(&mut terminal).unwrap();
    let mut terminal =
        terminal_backend::Terminal { screen: Vec::new(), rasteriser: terminal.rasteriser };
    terminal
        .draw(&Frame { size: [3, 4].into(), clear: Color::rgb(1, 2, 3), ..Frame::default() })
        .unwrap();
    assert_eq!(
        String::from_utf8(terminal.screen).unwrap().matches("38;2;1;2;3m\x1b[48;2;1;2;3m▀").count(),
        6
    );
}
