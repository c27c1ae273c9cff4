//! Any Tiled file is a game that can be played, or a list of mistakes.

#![no_main]

use gamma_fuzz::files;
use gamma_fuzz::games::joined;

const GARDEN: [(&str, &[u8]); 2] = [
    ("a.tmx", include_bytes!("../../../levels/editors/garden.tmx")),
    ("tiles.tsx", include_bytes!("../../../levels/editors/tiles.tsx")),
];

gamma_fuzz::fuzz_games!("tiled", files(|it| it.ends_with(".tiled.txt")).chain([joined(&GARDEN)]));
