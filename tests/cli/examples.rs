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
fn forbidding_a_misspelt_part_of_a_typed_value_fails() {
    use gamma::chips::{Run, json};

    let folder = Folder::new();
    for (bag, status) in [
        ("{ stones = 4 }", 0),
        ("{ pets.0.name = 'Tom' }", 0),
        ("{ pets.1.name = 'Tom' }", 0),
        ("{ poison = 1 }", 0),
        ("{ stnes = 4 }", 1),
        ("{ pets.0.nmae = 'Tom' }", 1),
        ("{ pets.lenght = 2 }", 1),
    ] {
        let fill = Run::new(|cx| {
            cx.world.set_value("bag", json!({ "stones": 3, "pets": [{ "name": "Rex" }] }));
        });
        folder.write("a.test.toml", format!("ticks = 4\nnever.values.bag = {bag}"));
        let app = custom_block::game().chip(fill);
        let found = gamma::main_with(app, ["test".into(), folder.path("")]);
        assert_eq!(found, ExitCode::from(status), "{bag}");
    }
}

#[test]
fn a_game_that_is_made_in_rust_may_grant_only_what_it_knows() {
    let app = |name: &str| {
        let mut level = Level::new("Shrine");
        level.define("boots", Spec::new().speed(12));
        level.add(Spec::at(3, 0).size(1, 1).set("grants", name).collectable());
        App::from(level)
    };
    let mistake = |app: App| app.open(None).err().map(|it| it.to_string());
    assert_eq!([mistake(app("air_jump")), mistake(app("boots"))], [None, None]);
    let found = mistake(app("air_jmup")).unwrap();
    assert!(found.ends_with("unknown type, `air_jmup`; did you mean `air_jump`?"), "{found}");
    assert!(mistake(app("glow")).is_some());
    let blocks = Blocks::new().define("glow", "", |spec| spec.color("#ffff00"));
    assert_eq!(mistake(app("glow").blocks(blocks)), None);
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
