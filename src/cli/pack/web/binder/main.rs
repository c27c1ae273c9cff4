//! Binds a web player to JavaScript, and compresses it: `binder PROGRAM.wasm FOLDER [--small]` writes
//! `player.js`, and `player.lzma` for the extractor.
//!
//! It is no part of `gamma`, since its libraries are slow to build, and one must be of the very
//! version of `wasm-bindgen` that the player has.

mod streams;

use std::error::Error;
use std::fs;
use std::io::Write;
use std::path::PathBuf;

use lzma_rust2::{LzmaOptions, LzmaWriter};
use walrus::{FunctionInfo, Module, ModuleConfig};
use wasm_bindgen_cli_support::Bindgen;
use wasmparser::{Parser, Payload};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments = Vec::from_iter(std::env::args_os().skip(1).map(PathBuf::from));
    let [program, folder, small @ ..] = &arguments[..] else {
        return Err("usage: binder PROGRAM.wasm FOLDER [--small]".into());
    };
    let is_small = !small.is_empty();
    Bindgen::new().input_path(program).out_name("player").web(true)?.generate(folder)?;
    let mut bytes = fs::read(folder.join("player_bg.wasm"))?;
    if is_small {
        let (script, mut config) = (folder.join("player.js"), ModuleConfig::new());
        config.generate_name_section(false).generate_producers_section(false);
        let mut module = config.function_order(order).parse(&bytes)?;
        fs::write(&script, number_imports(&mut module, fs::read_to_string(&script)?))?;
        bytes = module.emit_wasm();
    }
    Ok(fs::write(folder.join("player.lzma"), compress(&bytes, is_small)?)?)
}

/// Puts functions that are alike side by side, where they compress better.
fn order(module: &Module, functions: &mut [FunctionInfo]) {
    functions.sort_by_cached_key(|function| {
        let name = module.funcs.get(function.id()).name.as_deref().unwrap_or_default();
        // The copies of a generic function differ in a hash at the end.
        (name.rsplit_once("::h").map_or(name, |(path, _)| path), function.size())
    });
}

/// Renames the imports in a module and its script, since each name has a hash that cannot be compressed.
fn number_imports(module: &mut Module, mut script: String) -> String {
    for (index, import) in module.imports.iter_mut().enumerate() {
        let key = format!(" {}: ", import.name);
        if import.name.starts_with("__wbg_") && script.contains(&key) {
            import.name = index.to_string();
            script = script.replace(&key, &format!(" {index}: "));
        }
    }
    script
}

fn compress(module: &[u8], is_small: bool) -> Result<Vec<u8>, Box<dyn Error>> {
    let code = Parser::new(0).parse_all(module).find_map(|payload| match payload {
        Ok(Payload::CodeSectionStart { range, .. }) => Some(range),
        _ => None,
    });
    let streams = streams::split(module, code.ok_or("the player has no code")?);
    let options = match is_small {
        // Nothing in the streams is aligned, so a byte's position is no use as its context.
        true => LzmaOptions { lc: 1, pb: 0, nice_len: 273, ..LzmaOptions::with_preset(6) },
        false => LzmaOptions::with_preset(0),
    };
    let mut writer = LzmaWriter::new_use_header(Vec::new(), &options, Some(streams.len() as u64))?;
    writer.write_all(&streams)?;
    Ok(writer.finish()?)
}
