//! Any rules are a list of mistakes, or else a game that plays alike from a snapshot, and can be
//! saved and continued at any tick.

#![no_main]

use std::fs;

use gamma_engine::{Input, World};
use gamma_fuzz::games::{joined, load_input};
use gamma_fuzz::in_repository;
use gamma_levels::Save;

gamma_fuzz::fuzz_games!("rules", seeds(), try_rules);

/// The level of each scenario for an action, the game beside those, and the manual's examples.
fn seeds() -> Vec<Vec<u8>> {
    let read = |path| fs::read_to_string(path).ok();
    let folder = in_repository("tests/scenarios/rules");
    let scenarios = fs::read_dir(&folder).unwrap().filter_map(|file| read(file.unwrap().path()));
    let levels = scenarios.filter_map(|text| {
        let level =
            text.split_once("[level]")?.1.split("[[expect]]").next()?.split("[[always]]").next()?;
        Some(level.replace("[level.", "["))
    });
    let manual = read(in_repository("docs/rules.md")).unwrap();
    let examples = manual.split("```toml").skip(1).filter_map(|rest| rest.split("```").next());
    let alone =
        levels.chain(examples.map(String::from)).map(|it| joined(&[("a.toml", it.as_bytes())]));
    let rooms = ["game.toml", "hall.toml", "cave.toml"];
    let rooms =
        rooms.map(|name| joined(&[(name, &fs::read(folder.join("rooms").join(name)).unwrap())]));
    alone.chain([rooms.concat()]).collect()
}

fn try_rules(input: &[u8]) {
    let Some(game) = load_input(input) else { return };
    let (mut world, mut twin) = (World::new(&game), World::new(&game));
    let quits = input.len() % 3;
    let inputs = [Input::NONE, Input::UP, Input::JUMP, Input::DOWN, Input::JUMP, Input::DASH];
    for (turn, input) in inputs.into_iter().chain([Input::RIGHT; 4]).enumerate() {
        if turn % 3 == quits {
            let text = Save::of(&world).to_text();
            world.resume(
                &Save::from_text(&text, &game).expect("what is written can be read").progress,
            );
        }
        twin.load(&world.save()).expect("a snapshot loads");
        for _ in 0..7 {
            world.step(&[input]);
            twin.step(&[input]);
        }
        assert_eq!(world.hash(), twin.hash());
    }
}
