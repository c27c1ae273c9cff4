//! The module that a page fetches. It holds the player compressed, and hands it to the page.
//!
//! Many hosts have only gzip, with which a player is over a third larger, or do not compress at all.

mod streams;

use std::io::Read;

use lzma_rust2::LzmaReader;

#[link(wasm_import_module = "page")]
unsafe extern "C" {
    /// Tells `page.js` where in memory the player is.
    safe fn receive(start: *const u8, length: usize);
}

fn main() {
    if let Some(module) = extract(include_bytes!("player.lzma")) {
        // The page reads it after `main` has returned.
        let module = module.leak();
        receive(module.as_ptr(), module.len());
    }
}

fn extract(compressed: &[u8]) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    LzmaReader::new_mem_limit(compressed, u32::MAX, None).ok()?.read_to_end(&mut bytes).ok()?;
    streams::join(&bytes)
}
