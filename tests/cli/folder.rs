//! A scratch folder in which to run `gamma`.

use std::collections::BTreeMap;
use std::fs;
use std::path::{MAIN_SEPARATOR, PathBuf};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

/// A floor with a coin on it, a ledge, and a door that [`TO_THE_DOOR`] reaches.
pub(crate) const LEVEL: &str = r#"
name = "Meadow"
spawn.main = [1, 1]

[character]
jump_height = 3.25

[[entities]]
id = "floor"
left = 0
right = 24
bottom = 0
top = 1

[[entities]]
id = "coin"
type = "score_collectable"
left = 3
bottom = 1
width = 1
height = 1

[[entities]]
id = "ledge"
left = 8
right = 24
bottom = 1
top = 3.75

[[entities]]
id = "exit"
type = "door"
left = 14
bottom = 3.75
width = 1
height = 2
"#;

pub(crate) const TO_THE_DOOR: &str = "30 right\n30 right jump\n60 right\n";

pub(crate) struct Folder(TempDir);

/// What a command did.
#[derive(Debug)]
pub(crate) struct Ran {
    pub(crate) status: i32,
    pub(crate) out: String,
    pub(crate) err: String,
}

impl Folder {
    pub(crate) fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// With `meadow.toml` and `door.tape`.
    pub(crate) fn meadow() -> Self {
        let folder = Self::new();
        folder.write("meadow.toml", LEVEL).write("door.tape", TO_THE_DOOR);
        folder
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
        self
    }

    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Every file in and below it.
    pub(crate) fn contents(&self) -> BTreeMap<PathBuf, Vec<u8>> {
        let paths = walkdir::WalkDir::new(&self.0).into_iter().map(|it| it.unwrap().into_path());
        paths.map(|path| (path.clone(), fs::read(path).unwrap_or_default())).collect()
    }

    /// Changes the first `from` in a file, which must have it.
    pub(crate) fn edit(&self, name: &str, from: &str, to: &str) -> &Self {
        let text = self.read(name);
        assert!(text.contains(from), "{name} lacks {from}");
        self.write(name, text.replacen(from, to, 1))
    }

    /// `gamma`, with arguments that are parted by spaces.
    pub(crate) fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_gamma"));
        command.args(arguments.split_whitespace()).current_dir(self.0.path());
        command
    }

    pub(crate) fn gamma(&self, arguments: &str) -> Ran {
        Ran::from(&mut self.command(arguments))
    }

    /// Runs `a.test.toml`, which plays `door.tape` in the meadow and then says `body`.
    pub(crate) fn scenario(&self, body: &str) -> Ran {
        self.write("a.test.toml", format!("level = 'meadow.toml'\ntape = 'door.tape'\n{body}"));
        self.gamma("test a.test.toml")
    }
}

impl From<&mut Command> for Ran {
    fn from(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let [out, err] =
            [output.stdout, output.stderr].map(|it| String::from_utf8_lossy(&it).into_owned());
        Self { status: output.status.code().unwrap(), out, err }
    }
}

/// Paths in `text` have `/` between their parts, on any system.
fn has(said: &str, text: &str) -> bool {
    said.contains(text) || said.replace(MAIN_SEPARATOR, "/").contains(text)
}

impl Ran {
    #[track_caller]
    pub(crate) fn exits(&self, status: i32) -> &Self {
        assert_eq!(self.status, status, "\n{}{}", self.out, self.err);
        self
    }

    #[track_caller]
    pub(crate) fn prints(&self, text: &str) -> &Self {
        assert!(has(&self.out, text), "no {text:?} in the output:\n{}{}", self.out, self.err);
        self
    }

    #[track_caller]
    pub(crate) fn complains(&self, text: &str) -> &Self {
        assert!(has(&self.err, text), "no {text:?} in the errors:\n{}{}", self.out, self.err);
        self
    }

    /// Each line of a successful command's output.
    #[track_caller]
    pub(crate) fn json(&self) -> Vec<Value> {
        self.exits(0).out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}
