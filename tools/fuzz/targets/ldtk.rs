//! Any LDtk project is a game that can be played, or a list of mistakes.

#![no_main]

use gamma_fuzz::files;
use gamma_fuzz::games::joined;

const CELLAR: [(&str, &[u8]); 1] =
    [("a.ldtk", include_bytes!("../../../levels/editors/cellar.ldtk"))];

gamma_fuzz::fuzz_games!("ldtk", files(|it| it.ends_with(".ldtk.txt")).chain([joined(&CELLAR)]));
