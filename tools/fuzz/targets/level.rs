//! Any TOML or JSON is a game that can be played, or a list of mistakes.

#![no_main]

use gamma_fuzz::games::joined;
use gamma_fuzz::{files, in_repository};

gamma_fuzz::fuzz_games!("level", seeds());

/// The parts of the frozen game, which has every key, together and alone.
fn seeds() -> impl Iterator<Item = Vec<u8>> {
    let read = |path: &str| {
        let text =
            std::fs::read_to_string(in_repository("levels/tests/levels/version_1").join(path));
        let lines = text.unwrap().replace("art/", "").replace("../blip.wav", "blip.wav");
        let lines = lines.lines().filter(|line| !line.contains("font.ttf"));
        lines.collect::<Vec<_>>().join("\n").replace("blip.wav", "tiles.png").into_bytes()
    };
    let game = ["game.toml", "levels/props.toml", "levels/abilities.json", "levels/presets.toml"];
    let texts = game.map(|path| read(&format!("game/{path}")));
    let whole = joined(&game.into_iter().zip(texts.iter().map(Vec::as_slice)).collect::<Vec<_>>());
    let alone = ["first.toml", "first.json", "game/levels/presets.toml"];
    let alone = alone.map(|path| joined(&[(path, &read(path))]));
    let playground = files(|name| name == "playground.toml").map(|it| joined(&[("a.toml", &it)]));
    alone.into_iter().chain([whole]).chain(playground).chain(files(|it| it.ends_with(".level.txt")))
}
