//! Any bytes are a list of mistakes, or a scenario that plays, explains its failure and is blessed.

#![no_main]

use std::fs;
use std::path::PathBuf;
use std::sync::LazyLock;

use gamma::App;
use gamma::testing::scenario::{Runner, try_scenario};
use gamma_fuzz::{files, in_repository, sow};

/// The scenario's file, in a folder with a level and a tape.
static FILE: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = in_repository("tools/fuzz/artifacts/scenario/scratch");
    fs::create_dir_all(&folder).unwrap();
    fs::copy(in_repository("levels/playground/playground.toml"), folder.join("playground.toml"))
        .unwrap();
    fs::write(folder.join("across.tape"), "30 right\n12 right jump").unwrap();
    folder.join("a.test.toml")
});

fn seeds() -> impl Iterator<Item = Vec<u8>> {
    files(|name| name.ends_with(".test.toml") || name == "version-1.toml")
}

libfuzzer_sys::fuzz_target!(init: sow("scenario", seeds()), |bytes: &[u8]| {
    // With no separator, and no escape to write one, a path leads no further than the next folder up.
    let confined = bytes.iter().map(|byte| if b"/\\".contains(byte) { b'_' } else { *byte });
    fs::write(&*FILE, confined.collect::<Vec<_>>()).unwrap();
    let app = App::folder(FILE.with_file_name("playground.toml"));
    if let Err(failure) = try_scenario(&Runner::new(app, true), &FILE) {
        assert!(!format!("{failure:#}").is_empty());
    }
});
