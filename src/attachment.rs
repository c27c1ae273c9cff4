//! A game's files, carried at the end of the program that plays it.
//!
//! A packed program is the plain one, then an [`Attachment`], then a trailer: the attachment's
//! length, its checksum, and [`MAGIC`]. Only the program that wrote it ever reads it, so the format
//! needs no version.

use std::fs::File;
use std::hint::black_box;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::PathBuf;

use gamma_levels::Bundle;
use gamma_output::PROGRAM_MAGIC as MAGIC;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::AppError;

const TRAILER_BYTES: u64 = 24;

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
        let mut program = plain_program().map_err(unreadable)?;
        if STAMPS {
            let words = &black_box(&STAMP)[..STAMP.len() - 1];
            let at = program.windows(words.len()).position(|window| window == words);
            let at =
                at.ok_or("this program's file was changed or compressed after it was built")?;
            program[at + words.len()] = 1;
        }
        let bytes = postcard::to_stdvec(self).map_err(|error| error.to_string())?;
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
    let damaged = || "the game attached to this program is damaged; get a new copy of the program";
    let mut file = own_file().map_err(unreadable)?;
    let Some(extent) = Extent::find(&mut file).map_err(unreadable)? else {
        return if STAMPS { Err(damaged().into()) } else { Ok(None) };
    };
    let mut bytes = Vec::new();
    file.seek(SeekFrom::Start(extent.start)).map_err(unreadable)?;
    file.take(extent.length).read_to_end(&mut bytes).map_err(unreadable)?;
    let attachment: Attachment = (xxh3_64(&bytes) == extent.checksum)
        .then(|| postcard::from_bytes(&bytes).ok())
        .flatten()
        .ok_or_else(damaged)?;
    Ok(Some(attachment.game()))
}

/// What a trailer says of the attachment before it.
struct Extent {
    start: u64,
    length: u64,
    checksum: u64,
}

impl Extent {
    fn find(file: &mut File) -> io::Result<Option<Self>> {
        let end = file.seek(SeekFrom::End(-(TRAILER_BYTES as i64)))?;
        let mut trailer = [[0; 8]; 3];
        file.read_exact(trailer.as_flattened_mut())?;
        let [length, checksum, _] = trailer.map(u64::from_le_bytes);
        // A length that is too great fails the checksum.
        let start = end.saturating_sub(length);
        Ok((trailer[2] == MAGIC).then_some(Self { start, length, checksum }))
    }
}

fn plain_program() -> io::Result<Vec<u8>> {
    let (mut file, mut program) = (own_file()?, Vec::new());
    let length = Extent::find(&mut file)?.map_or(u64::MAX, |attachment| attachment.start);
    file.rewind()?;
    file.take(length).read_to_end(&mut program)?;
    Ok(program)
}

fn own_file() -> io::Result<File> {
    File::open(std::env::current_exe()?)
}

fn unreadable(error: io::Error) -> AppError {
    format!("cannot read this program's own file: {error}").into()
}
