//! Binds a web player to JavaScript: `binder PROGRAM.wasm FOLDER` writes `player.js` and
//! `player_bg.wasm`.
//!
//! It is no part of `gamma`, since its library is slow to build, and must be of the very version of
//! `wasm-bindgen` that the player has.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, program, folder] = &Vec::from_iter(std::env::args_os())[..] else {
        return Err("usage: binder PROGRAM.wasm FOLDER".into());
    };
    let mut binder = wasm_bindgen_cli_support::Bindgen::new();
    binder.input_path(program).out_name("player").web(true)?;
    binder.demangle(false).remove_name_section(true).remove_producers_section(true);
    Ok(binder.generate(folder)?)
}
