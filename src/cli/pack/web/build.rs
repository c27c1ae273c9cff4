//! Building a web player with Cargo.

use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use gamma_levels::{Disk, Files};
use gamma_output::write_atomically;
use serde_json::Value;

use super::program::Program;
use crate::AppError;
use crate::cli::new::Origin;
use crate::output::remark;

const TARGET: &str = "wasm32-unknown-unknown";

/// Builds `program` in the folder `cache`, and gives its script and its module. `running` is the path
/// of the running program.
///
/// `cargo install` does it, since that takes a folder, a repository or a published package alike.
pub(super) fn build(
    program: Program,
    running: &Path,
    is_debug: bool,
    cache: &Path,
) -> Result<[Vec<u8>; 2], AppError> {
    require_target()?;
    let (config, mut cargo) = (cache.join("config.toml"), cargo_for_web("install"));
    cargo.args(["--locked", "--force", "--no-track"]);
    cargo.args(["--profile", if is_debug { "dev" } else { "web" }]).arg("--config").arg(&config);
    cargo.arg("--root").arg(cache).arg("--target-dir").arg(cache.join("target"));
    if program.is_own {
        let is_example = running.parent().is_some_and(|folder| folder.ends_with("examples"));
        cargo.arg("--path").arg(own_package()?);
        cargo.arg(if is_example { "--example" } else { "--bin" }).args(running.file_stem());
    } else {
        cargo.args(Origin::of_this_program().install_arguments()?);
        cargo.args(["--bin=gamma", "--no-default-features", "--features=sound,wgpu,window"]);
    }
    let package = if program.is_own { concat!(env!("CARGO_PKG_NAME"), "/") } else { "" };
    cargo.args(program.edition.features().map(|it| format!("--features={package}{it}")));
    // Otherwise Cargo would advise adding that folder.
    let path = env::var_os("PATH").unwrap_or_default();
    let path = env::join_paths(env::split_paths(&path).chain([cache.join("bin")]));
    cargo.envs(path.map(|path| ("PATH", path)));

    remark("Building the web player. The first time, this takes some minutes.");
    write_atomically(&config, include_str!("config.toml"))?;
    let artifacts = compile(&mut cargo)?;
    let version =
        artifacts.iter().find_map(|it| it["package_id"].as_str()?.split_once("#wasm-bindgen@"));
    let (_, version) =
        version.ok_or(AppError::other("the web player does not use wasm-bindgen"))?;
    let folder = cache.join("binder");
    let mut binder = Command::new(build_binder(version, &folder)?);
    run(binder.arg(executable(&artifacts)?).arg(&folder).args((!is_debug).then_some("--small")))?;
    let extractor = build_in(&folder, "extractor", cargo_for_web("build").arg("--release"))?;
    let read = |path: &Path| Files::new(&Disk).bytes(path).map(Vec::from);
    Ok([read(&folder.join("player.js"))?, read(&extractor)?])
}

fn cargo_for_web(command: &str) -> Command {
    let mut cargo = Command::new("cargo");
    // That variable would replace the flags for the target, and is meant for this machine.
    cargo.args([command, "--target", TARGET]).env_remove("RUSTFLAGS").args(hiding_home());
    cargo
}

/// Cargo's option that keeps the user's name out of the paths in a player's panic messages.
fn hiding_home() -> Option<String> {
    let flag = format!("--remap-path-prefix={}=~", dirs::home_dir()?.to_str()?);
    Some(format!("--config=target.{TARGET}.rustflags=[{}]", toml::Value::from(flag)))
}

fn require_target() -> Result<(), String> {
    let asked =
        Command::new("rustc").args(["--print", "target-libdir", "--target", TARGET]).output();
    let help = format!("`rustup target add {TARGET}`");
    match asked {
        Ok(answer) if Path::new(String::from_utf8_lossy(&answer.stdout).trim()).is_dir() => Ok(()),
        Ok(_) => Err(format!("Rust cannot yet build for the web\nhelp: run {help}")),
        Err(error) => Err(format!(
            "building a web player needs Rust, and `rustc` cannot be run: {error}\n\
             help: install Rust and run {help}, or use a release of Gamma, which has its players"
        )),
    }
}

/// The folder of the running program's package, which `cargo run` tells it.
fn own_package() -> Result<PathBuf, String> {
    let folder = PathBuf::from(env::var_os("CARGO_MANIFEST_DIR").unwrap_or(".".into()));
    let help = "help: in the folder of its Cargo.toml, run `cargo run -- pack --web`";
    let is_package = folder.join("Cargo.toml").is_file();
    is_package
        .then_some(folder)
        .ok_or(format!("this game's Rust must be built for the web\n{help}"))
}

/// Builds the binder in `folder` for this `version` of wasm-bindgen, and gives its path.
fn build_binder(version: &str, folder: &Path) -> Result<PathBuf, AppError> {
    let manifest = include_str!("binder/Cargo.toml.in").replace("{version}", version);
    write_atomically(&folder.join("Cargo.toml"), manifest)?;
    write_atomically(&folder.join("main.rs"), include_str!("binder/main.rs"))?;
    write_atomically(&folder.join("extractor.rs"), include_str!("binder/extractor.rs"))?;
    write_atomically(&folder.join("streams.rs"), include_str!("binder/streams.rs"))?;
    Ok(build_in(folder, "binder", Command::new("cargo").arg("build"))?)
}

/// Has `cargo` build a program of the package in `folder`, and gives its path.
fn build_in(folder: &Path, program: &str, cargo: &mut Command) -> Result<PathBuf, String> {
    cargo.args(["--bin", program, "--manifest-path"]).arg(folder.join("Cargo.toml"));
    executable(&compile(cargo.arg("--target-dir").arg(folder.join("target")))?)
}

/// Runs Cargo, and gives its messages about what it built.
fn compile(cargo: &mut Command) -> Result<Vec<Value>, String> {
    let messages = run(cargo.arg("--message-format=json-render-diagnostics"))?;
    Ok(serde_json::Deserializer::from_slice(&messages).into_iter().map_while(Result::ok).collect())
}

fn executable(artifacts: &[Value]) -> Result<PathBuf, String> {
    let path = artifacts.iter().rev().find_map(|artifact| artifact["executable"].as_str());
    Ok(path.ok_or("Cargo built no program")?.into())
}

/// Gives what a command prints. Its progress and its errors go straight to the user.
fn run(command: &mut Command) -> Result<Vec<u8>, String> {
    let outcome = command.stderr(Stdio::inherit()).output();
    let name = command.get_program().display();
    match outcome {
        Ok(outcome) if outcome.status.success() => Ok(outcome.stdout),
        Ok(_) => Err(format!("the web player was not built, as `{name}` failed")),
        Err(error) => Err(format!("cannot run `{name}`: {error}")),
    }
}
