//! `cargo run` plays. Every `gamma` command works too, as in `cargo run -- solve --whole`.

fn main() -> std::process::ExitCode {
    gamma::main(game::app())
}
