//! The `gamma` command: [`gamma::main`] with the stock blocks.

use gamma::prelude::*;

fn main() -> ExitCode {
    gamma::main(App::new())
}
