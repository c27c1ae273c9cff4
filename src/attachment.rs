//! A game's files, carried at the end of the program that plays it.
//!
//! A packed program is the plain one, then an [`Attachment`], then a trailer: the attachment's
//! length, its checksum, and [`MAGIC`]. Only the program that wrote it ever reads it, so the format
//! needs no version.

use std::hint::black_box;
use std::path::PathBuf;

use gamma_levels::Bundle;
use gamma_output::PROGRAM_MAGIC as MAGIC;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::AppError;

/// Packing changes the last byte of this in the copy. A program that was then cut short, or
/// stripped, knows that it has lost its game, and a plain one need not open itself to find out.
static STAMP: [u8; 32] = *b"A game is attached to this file\0";
/// macOS will not start a program that has changed within its signed part.
const STAMPS: bool = !cfg!(target_os = "macos");

/// A game's files, and the path to open among them.
pub(crate) type AttachedGame = (Bundle, PathBuf);

/// A game's files. Paths have `/` between their parts.
#[derive(Serialize, Deserialize)]
pub(crate) struct Attachment<'a> {
    /// The folder or level to open.
    pub(crate) start: &'a str,
    #[serde(borrow)]
    pub(crate) files: Vec<(&'a str, &'a [u8])>,
}

impl Attachment<'_> {
    /// `None` if it was made in Rust, and so is in the program already.
    pub(crate) fn game(&self) -> Option<AttachedGame> {
        let files = self.files.iter().map(|&(path, bytes)| (path, bytes.to_vec()));
        (!self.files.is_empty()).then(|| (files.collect(), self.start.into()))
    }

    /// The running program, with this in place of any attachment that it has.
    pub(crate) fn program(&self) -> Result<Vec<u8>, AppError> {
        let mut program = own_bytes()?;
        program.truncate(split(&program).map_or(program.len(), |(plain, ..)| plain.len()));
        if STAMPS {
            let words = &black_box(&STAMP)[..STAMP.len() - 1];
            let at = program.windows(words.len()).position(|window| window == words);
            let changed = "this program's file was changed or compressed after it was built";
            program[at.ok_or(AppError::other(changed))? + words.len()] = 1;
        }
        let bytes = postcard::to_stdvec(self).map_err(AppError::other)?;
        let trailer = [(bytes.len() as u64).to_le_bytes(), xxh3_64(&bytes).to_le_bytes(), MAGIC];
        program.extend(bytes);
        program.extend(trailer.as_flattened());
        Ok(program)
    }
}

/// The [game](Attachment::game) of the running program's attachment, if it has an attachment.
pub(crate) fn read() -> Result<Option<Option<AttachedGame>>, AppError> {
    // Without `black_box`, the compiler would answer from the source.
    if STAMPS && black_box(&STAMP).ends_with(&[0]) {
        return Ok(None);
    }
    let damaged = "the game attached to this program is damaged; get a new copy of the program";
    let program = own_bytes()?;
    let attachment = match split(&program) {
        None if !STAMPS => return Ok(None),
        Some((_, bytes, checksum)) if xxh3_64(bytes) == checksum => {
            postcard::from_bytes(bytes).ok()
        }
        _ => None,
    };
    attachment.map(|it: Attachment| Some(it.game())).ok_or(AppError::other(damaged))
}

/// Parts a packed program into the plain one, the attachment, and the checksum that it should have.
fn split(program: &[u8]) -> Option<(&[u8], &[u8], u64)> {
    let (rest, checksum) = program.strip_suffix(&MAGIC)?.split_last_chunk()?;
    let (rest, length) = rest.split_last_chunk()?;
    // A length that is too great fails the checksum.
    let (plain, bytes) =
        rest.split_at(rest.len().saturating_sub(u64::from_le_bytes(*length) as usize));
    Some((plain, bytes, u64::from_le_bytes(*checksum)))
}

fn own_bytes() -> Result<Vec<u8>, String> {
    let bytes = std::env::current_exe().and_then(std::fs::read);
    bytes.map_err(|error| format!("cannot read this program's own file: {error}"))
}
