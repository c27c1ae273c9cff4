//! `gamma new`. The files that it writes are in `starter/`, which is itself a game, and in
//! `starter/adventure/`, which borrows some of its pictures and sounds.

mod origin;

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use gamma_engine::Blocks;
use gamma_output::real_path;

pub(super) use self::origin::Origin;
use super::Status;
use crate::AppError;
use crate::output::outln;

/// Starts a game, with a few levels and their tests
#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A new or empty folder, whose name the game takes
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The kind of game
    #[arg(long, value_enum, default_value_t)]
    template: Template,
    /// Makes it a Cargo project, with a block of its own
    #[arg(long)]
    rust: bool,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Template {
    /// Two levels of running and jumping
    #[default]
    Platformer,
    /// Three rooms with a villager, a sword, a second jump and a boss
    Adventure,
}

/// Contents by path.
type Project = BTreeMap<&'static str, Vec<u8>>;

/// The text of a file in `starter/`.
macro_rules! text {
    ($path:literal) => {
        include_str!(concat!("../../../starter/", $path))
    };
}

/// Files that are copied as they are, from a folder in `starter/`.
macro_rules! copies {
    ($folder:literal: $($path:literal),+) => {
        [$(($path, include_bytes!(concat!("../../../starter/", $folder, $path)).to_vec())),+]
    };
}

impl Template {
    /// With a new id.
    fn game_file(self, name: &str) -> String {
        let text = match self {
            Self::Platformer => text!("game.toml"),
            Self::Adventure => text!("adventure/game.toml"),
        };
        // The standard library seeds this hasher from the system's randomness.
        let id = format!("\"{:016x}\"", RandomState::new().hash_one(name));
        text.replace("\"starter\"         ", &id).replace("\"My game\"", &quoted(name))
    }

    /// Its levels and tests, and what they use.
    fn files(self) -> Project {
        let mut files = Project::from(copies!("":
            "art/hills.png", "art/mountains.png", "sounds/coin.wav", "sounds/jump.wav",
            "tests/finishable.test.toml"
        ));
        match self {
            Self::Platformer => files.extend(copies!("":
                "art/clouds.png", "levels/cave.toml", "levels/meadow.toml", "tests/coins.test.toml"
            )),
            Self::Adventure => files.extend(copies!("adventure/":
                "art/boar.png", "art/bramble.png", "art/feather.png", "art/heart.png",
                "art/king.png", "art/mole.png", "art/owl.png", "art/sword.png",
                "levels/cave.toml", "levels/lair.toml", "levels/village.toml", "tests/owl.test.toml"
            )),
        }
        files
    }
}

impl Arguments {
    pub(super) fn execute(self) -> Result<Status, AppError> {
        let (folder, full_path) = (&self.folder, real_path(&self.folder));
        refuse_if_used(folder)?;
        let name = full_path.file_name().unwrap_or("game".as_ref()).to_string_lossy();
        let origin = Origin::of_this_program();
        let (mut project, mut program) = (data_project(self.template, &name, &origin), "gamma");
        let mut summary = format!("made a game in `{}`", folder.display());
        if self.rust {
            add_rust(&mut project, &name, &origin);
            summary += &format!("\nit depends on {origin}");
            program = "cargo run --";
        }
        write_all(folder, &project)?;
        outln!(
            "{summary}\n\nIn that folder:\n  \
             {program} play    plays it, and shows each file as you save it\n  \
             {program} test    runs its tests\n  \
             {program} pack    makes one program to give to players, or with --web a page"
        )?;
        Ok(Status::Success)
    }
}

/// A fresh repository counts as empty.
fn refuse_if_used(folder: &Path) -> Result<(), AppError> {
    let is_used = match fs::read_dir(real_path(folder)) {
        Ok(mut entries) => entries.any(|entry| !entry.is_ok_and(|it| it.file_name() == ".git")),
        Err(_) => real_path(folder).symlink_metadata().is_ok(),
    };
    if is_used {
        let folder = folder.display();
        return Err(format!("`{folder}` already exists, and is not an empty folder").into());
    }
    Ok(())
}

fn data_project(template: Template, name: &str, origin: &Origin) -> Project {
    let (asking, source) = match origin.install_options() {
        Some(options) => ("", options),
        None => (text!("ask.yml"), r#"--git "$GAMMA_GIT""#.into()),
    };
    let mut project = template.files();
    project.extend([
        ("game.toml", template.game_file(name).into()),
        ("gamma.schema.json", gamma_levels::schema(&Blocks::new()).into()),
        (".gitignore", text!("gitignore").into()),
        test_workflow(asking, &text!("steps.yml").replace("{source}", &source)),
        release_workflow(asking, &text!("install.yml").replace("{source}", &source), "gamma"),
    ]);
    project
}

fn add_rust(project: &mut Project, name: &str, origin: &Origin) {
    let asking = match origin.install_options() {
        Some(_) => "",
        None => concat!(text!("ask.yml"), text!("rust/redirect.yml")),
    };
    let manifest = text!("rust/Cargo.toml.in")
        .replace("{name}", &package_name(name))
        .replace("{source}", &origin.fields());
    project.extend(copies!("rust/": "src/lib.rs", "src/main.rs", "tests/scenarios.rs"));
    let game = String::from_utf8_lossy(&project["game.toml"])
        .replace(r#""spring", height = 0.5"#, r#""updraft", height = 5"#);
    project.extend([
        ("Cargo.toml", manifest.into()),
        ("tests/updraft.test.toml", text!("rust/tests/updraft.test.toml.in").into()),
        ("game.toml", game.into()),
        test_workflow(asking, text!("rust/steps.yml")),
        release_workflow(asking, "", "cargo run --release --features gamma-platformer/gamepad --"),
    ]);
}

/// `asking` has the steps that ask where Gamma is, if GitHub cannot reach its origin.
fn test_workflow(asking: &str, steps: &str) -> (&'static str, Vec<u8>) {
    (".github/workflows/test.yml", [text!("workflow.yml"), asking, steps].concat().into())
}

/// After the steps in `asking` and `installing`, the command line is run with `gamma`.
fn release_workflow(asking: &str, installing: &str, gamma: &str) -> (&'static str, Vec<u8>) {
    let text = text!("release.yml").replace("{gamma}", gamma);
    let text = text.replace("{install}\n", &[asking, installing].concat());
    (".github/workflows/release.yml", text.into())
}

/// The nearest name that Cargo takes for a package and its program.
fn package_name(name: &str) -> String {
    const TAKEN: [&str; 5] = ["build", "deps", "examples", "incremental", "gamma-platformer"];
    let words = name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let name = words.collect::<Vec<_>>().join("-").to_lowercase();
    if name.starts_with(char::is_alphabetic) && !TAKEN.contains(&&*name) {
        return name;
    }
    format!("game-{name}").trim_end_matches('-').into()
}

fn quoted(text: &str) -> String {
    toml::Value::from(text).to_string()
}

/// Writes every file, or else takes away all that it made.
fn write_all(folder: &Path, project: &Project) -> Result<(), AppError> {
    let mut made = Vec::new();
    let written = project.iter().try_for_each(|(name, bytes)| {
        let path = folder.join(name);
        create(&path, bytes, &mut made).map_err(|error| AppError::Write(path, error))
    });
    if written.is_err() {
        for path in made.iter().rev() {
            // The first failure is the one to report.
            let _ = fs::remove_file(path).or_else(|_| fs::remove_dir(path));
        }
    }
    written
}

/// Writes a file where there is none, and adds it and any new folders above it to `made`.
fn create(path: &Path, bytes: &[u8], made: &mut Vec<PathBuf>) -> io::Result<()> {
    let folders: Vec<_> = path.ancestors().skip(1).collect();
    for folder in folders.into_iter().rev().filter(|it| *it != "" && !it.is_dir()) {
        fs::create_dir(folder)?;
        made.push(folder.into());
    }
    let mut file = File::create_new(path)?;
    made.push(path.into());
    file.write_all(bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_name_makes_a_package_name() {
        let names = ["Zoë's Big Day", "2048", "build", "日本"].map(package_name);
        assert_eq!(names, ["zo-s-big-day", "game-2048", "game-build", "game"]);
    }

    #[test]
    fn a_workflow_asks_for_gamma_only_if_it_cannot_reach_it() {
        let asks = |project: &Project| {
            [".github/workflows/test.yml", ".github/workflows/release.yml"]
                .map(|path| str::from_utf8(&project[path]).unwrap().contains("GAMMA_GIT"))
        };
        for (origin, must_ask) in [(Origin::Folder("gamma"), true), (Origin::Published, false)] {
            let mut project = data_project(Template::Platformer, "game", &origin);
            assert_eq!(asks(&project), [must_ask; 2]);
            add_rust(&mut project, "game", &origin);
            assert_eq!(asks(&project), [must_ask; 2]);
        }
    }
}
