//! Each file in `tests/scenarios` is a test.

fn main() -> std::process::ExitCode {
    gamma::scenario::harness(gamma::App::new(), "tests/scenarios")
}
