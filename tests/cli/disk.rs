//! A disk that fills, a process that is killed as it writes, and a reader that goes away.

use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Output};

use crate::folder::Folder;

/// Each replaces a file with one of over a kilobyte. Blessing has a small one to write first.
const WRITERS: [&str; 7] = [
    "test a.test.toml --bless",
    "test b.test.toml --bless",
    "test c.test.toml --html old.html",
    "render meadow.toml --size 320x180 -o old.png",
    "render meadow.toml --size 320x180 -o old.gif",
    "schema -o old.json",
    "pack meadow.toml -o old",
];

fn with_old_files() -> Folder {
    let folder = Folder::meadow();
    let start = "level = 'meadow.toml'\ntape = 'door.tape'\n";
    folder.write("a.test.toml", format!("{start}trajectory.path = []\npicture.size = '2x2'"));
    folder.write("b.test.toml", format!("{start}expect.left = 9\npicture.size = '320x180'"));
    folder.write("c.test.toml", format!("{start}expect.score = 1"));
    for name in ["a.png", "b.png", "old.png", "old.gif"] {
        folder.gamma(&format!("render meadow.toml --size 1x1 -o {name}")).exits(0);
    }
    folder.write("old.html", "<title>Scenarios: 1 passed").write("old", "a program GammaPak");
    folder.write("old.json", r#"{"$schema": "json-schema.org", "title": "A Gamma level"}"#);
    folder
}

impl Folder {
    /// Runs `gamma` so that it is sent SIGXFSZ in the middle of writing any large file.
    fn with_little_room(&self, on_signal: &str, arguments: &str) -> Output {
        let script =
            format!("trap {on_signal} XFSZ; ulimit -c 0; ulimit -f 1; exec \"$0\" {arguments}");
        let mut shell = Command::new("sh");
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_gamma")]);
        shell.current_dir(self.path("")).output().unwrap()
    }
}

#[test]
fn a_write_that_fails_is_reported_and_changes_nothing() {
    let folder = with_old_files();
    let before = folder.contents();
    for command in WRITERS {
        let output = folder.with_little_room("''", command);
        assert_eq!(output.status.code(), Some(2), "{command}");
        assert!(String::from_utf8_lossy(&output.stderr).contains("cannot write"), "{command}");
        assert!(folder.contents() == before, "{command}");
    }
}

#[test]
fn a_kill_in_the_middle_of_a_write_loses_nothing() {
    let folder = with_old_files();
    let before = folder.contents();
    for command in WRITERS {
        assert!(folder.with_little_room("-", command).status.signal().is_some(), "{command}");
        let after = folder.contents();
        assert!(before.iter().all(|(path, old)| after[path] == *old), "{command}");
    }
    folder.gamma("test --bless").exits(0).prints("2 blessed");
}

#[test]
fn no_command_minds_a_closed_pipe() {
    let folder = with_old_files();
    for (command, status) in [
        ("--help", 0),
        ("check meadow.toml", 0),
        ("check gone.toml", 2),
        ("fuzz meadow.toml --runs 1 --ticks 9", 0),
        ("new fresh", 0),
        ("pack meadow.toml -o /dev/null", 0),
        ("run meadow.toml --json", 0),
        ("schema", 0),
        ("schema -o /dev/stdout", 0),
        ("solve meadow.toml", 0),
        ("test --list", 0),
        ("test a.test.toml", 1),
    ] {
        let (_, writer) = std::io::pipe().unwrap();
        let mut gamma = folder.command(command);
        gamma.stdout(writer.try_clone().unwrap()).stderr(writer);
        assert_eq!(gamma.status().unwrap().code(), Some(status), "{command}");
    }
}
