//! Binds a web player to JavaScript: `binder PROGRAM.wasm FOLDER [--small]` writes `player.js` and
//! `player_bg.wasm`.
//!
//! It is no part of `gamma`, since its libraries are slow to build, and one must be of the very
//! version of `wasm-bindgen` that the player has.

use std::path::PathBuf;

use walrus::{FunctionInfo, Module, ModuleConfig};
use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments = Vec::from_iter(std::env::args_os().skip(1).map(PathBuf::from));
    let [program, folder, small @ ..] = &arguments[..] else {
        return Err("usage: binder PROGRAM.wasm FOLDER [--small]".into());
    };
    Bindgen::new().input_path(program).out_name("player").web(true)?.generate(folder)?;
    if !small.is_empty() {
        let (path, mut config) = (folder.join("player_bg.wasm"), ModuleConfig::new());
        config.generate_name_section(false).generate_producers_section(false);
        config.function_order(order).parse_file(&path)?.emit_wasm_file(&path)?;
    }
    Ok(())
}

/// Puts functions that are alike side by side, which makes the compressed module a tenth smaller.
fn order(module: &Module, functions: &mut [FunctionInfo]) {
    functions.sort_by_cached_key(|function| {
        let name = module.funcs.get(function.id()).name.as_deref().unwrap_or_default();
        // The copies of a generic function differ in a hash at the end.
        (name.rsplit_once("::h").map_or(name, |(path, _)| path), function.size())
    });
}
