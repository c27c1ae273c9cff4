//! The examples of chips and of networked play.

#![expect(dead_code, reason = "each example has a `main`")]

#[cfg(feature = "net")]
#[path = "../../examples/client_server.rs"]
mod client_server;
#[path = "../../examples/cutscene.rs"]
mod cutscene;
#[cfg(feature = "net")]
mod processes;
#[cfg(feature = "net")]
#[path = "../../examples/rollback.rs"]
mod rollback;
#[path = "../../examples/summoner.rs"]
mod summoner;
#[path = "../../examples/systems.rs"]
mod systems;

use gamma::prelude::*;

/// Holds `input` until `is_done`, for ten seconds at most.
#[track_caller]
fn hold_until(world: &mut World, input: Input, is_done: impl Fn(&World) -> bool) {
    for _ in 0..600 {
        world.step(&[input]);
        if is_done(world) {
            return assert_eq!(world.chip_errors(), []);
        }
    }
    panic!("it never happened");
}

#[test]
fn the_examples_are_in_sync_under_random_input() {
    for game in [cutscene::game(), summoner::game(), systems::game().into()] {
        for seed in ["1", "2", "3"] {
            let arguments = ["run", "--sync-test", "--ticks=600", "--random", seed];
            assert_eq!(gamma::main_with(game.clone(), arguments), ExitCode::SUCCESS);
        }
    }
}

#[test]
fn the_gate_shuts_on_the_slow_and_lets_the_quick_through() {
    let mut world = World::new(&cutscene::game().open(None).unwrap().game);
    hold_until(&mut world, Input::JUMP, |world| world.screen() == "play");
    hold_until(&mut world, Input::RIGHT, World::is_frozen);
    hold_until(&mut world, Input::NONE, |world| world.is_running("open"));
    hold_until(&mut world, Input::LEFT, |world| world.is_running("locked"));
    assert_eq!(world.find("gate").unwrap().bounds().bottom, 1);
    hold_until(&mut world, Input::RIGHT, |world| world.screen_words() == Some("Just in time"));
}

#[test]
fn a_streak_of_coins_lowers_gravity_for_a_while() {
    let mut world = World::new(&systems::game().unwrap());
    hold_until(&mut world, Input::RIGHT, |world| world.is_running("moon"));
    assert_eq!(world.caption(), Some("3 in a row!"));
    hold_until(&mut world, Input::JUMP, |world| world.character().bounds().bottom > 6);
    hold_until(&mut world, Input::NONE, |world| !world.is_running("moon"));
}

/// Four wisps are called, the oldest is dismissed, and the rest fell the ogre.
#[test]
fn the_summoners_wisps_and_mana_last_through_quitting() {
    let folder = tempfile::tempdir().unwrap();
    let status = |quits: &str, wisps: u32| {
        let scenario = format!(
            r#"
            inputs = "{}40\n1 down\n50\n130 right\n500"
            sync_test = true
            quit_at = [{quits}]
            expect = [
                {{ tick = 30, tagged = "wisp", count = 4 }},
                {{ tick = 70, tagged = "wisp", count = {wisps} }},
                {{ entity = "ogre", alive = false }},
            ]
            "#,
            r"1 fire\n1\n".repeat(6)
        );
        std::fs::write(folder.path().join("a.test.toml"), scenario).unwrap();
        gamma::main_with(summoner::game(), ["test".as_ref(), folder.path().as_os_str()])
    };
    assert_eq!(status("", 3), ExitCode::SUCCESS);
    assert_eq!(status("3, 8, 9, 40, 60, 400", 3), ExitCode::SUCCESS);
    assert_eq!(status("3, 8, 9, 40, 60, 400", 4), ExitCode::from(1));
}

#[cfg(feature = "net")]
#[test]
fn the_rollback_peers_agree() {
    rollback::run(&[]).unwrap();
}
