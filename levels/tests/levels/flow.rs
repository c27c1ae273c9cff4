use gamma_engine::Input;

use super::*;

fn start(flow: &str, path: &str) -> World {
    let files = [("game.toml", flow), ("one.toml", "")];
    World::new(&open(&files, path).unwrap().game)
}

#[test]
fn a_game_has_its_title_but_one_level_of_it_has_none() {
    let flow = "[flow]\ntitle = \"Hop\"";
    let game = start(flow, "game.toml");
    assert_eq!((game.screen(), game.screen_words()), ("title", Some("Hop")));
    assert_eq!(start(flow, "one.toml").screen(), "play");
}

#[test]
fn only_a_game_with_a_flow_pauses() {
    for (flow, screen) in [("[flow]", "pause"), ("", "play")] {
        let mut world = start(flow, "game.toml");
        world.step(&[Input::PAUSE]);
        assert_eq!(world.screen(), screen);
    }
}
