//! For tests that need a process to themselves. The player's tests include this too.

use std::process::Command;

const IS_ALONE: &str = "GAMMA_TEST_IS_ALONE";

/// Runs the calling test again in a process of its own, where alone `test` is called. What that
/// prints is shown only if it fails, or with `--nocapture`.
pub(crate) fn alone(test: impl FnOnce()) {
    if std::env::var_os(IS_ALONE).is_some() {
        return test();
    }
    let name = std::thread::current().name().expect("a test's thread has its name").to_owned();
    let mut command = Command::new(std::env::current_exe().unwrap());
    let output =
        command.args(["--exact", "--show-output", &name]).env(IS_ALONE, "1").output().unwrap();
    let printed = [output.stderr, output.stdout].concat();
    let printed = String::from_utf8_lossy(&printed);
    println!("{printed}");
    assert!(output.status.success() && printed.contains(&format!("successes:\n    {name}\n")));
}
