//! Each scenario file in this folder is a test of its own.

fn main() -> std::process::ExitCode {
    gamma::scenario::harness(game::app(), "tests")
}
