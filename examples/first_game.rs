//! A whole game: `cargo run --example first_game`. Add `-- --help` to see what else it can do.

use gamma::prelude::*;

fn main() -> ExitCode {
    let mut level = Level::new("First game");
    level.spawn("main", (1, 1));
    level.add(Spec::at(0, 0).size(9, 1).platform());
    level.add(Spec::at(9, 0).size(3, 0.5).death_platform());
    level.add(Spec::at(12, 0).size(14, 1).platform());
    level.add(Spec::at(16, 1).size(1, 1).platform_enemy());
    level.add(Spec::at(15, 3.5).size(4, 0.5).one_way());
    for left in [15.75, 16.75, 17.75] {
        level.add(Spec::at(left, 4.5).size(0.5, 0.5).score_collectable());
    }
    level.add(Spec::at(24, 1).size(1, 2).door());
    gamma::main(level)
}
