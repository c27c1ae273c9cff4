//! A game's files, carried at the end of the program that plays it.
//!
//! A packed program is the plain one, then an [`Attachment`], then a trailer: the attachment's
//! length, its checksum, and [`MAGIC`]. Only the version of Gamma that wrote it ever reads it, so
//! the format needs no version of its own.

use std::hint::black_box;
use std::path::Path;

use gamma_levels::{Disk, Files};
use gamma_output::PROGRAM_MAGIC as MAGIC;
use xxhash_rust::xxh3::xxh3_64;

use crate::executable::Format;
use crate::packed::{AttachedGame, Attachment};
use crate::{App, AppError};

/// Some words, a flag, and the version.
const STAMP_TEXT: &[u8] =
    concat!("A game is attached to this file\0", env!("CARGO_PKG_VERSION"), "\0").as_bytes();
const FLAG_AT: usize = 31;
/// Packing sets the flag in the copy. A program that was then cut short, or stripped, knows that it
/// has lost its game, and a plain one need not open itself to find out.
///
/// macOS will not start a program that has changed within its signed part, so there it is never set.
static STAMP: [u8; STAMP_TEXT.len()] = *STAMP_TEXT.first_chunk().unwrap();
/// `gamma`'s own `main.rs` has this in capitals, and so no other program does.
const STOCK_MARK: &str = "this is the stock gamma";

impl Attachment<'_> {
    /// A copy of `player`, with this in place of any attachment that it has.
    pub(crate) fn program(&self, player: Player) -> Result<Vec<u8>, AppError> {
        let Player { mut program, format, flag_at } = player;
        if format != Format::MachO {
            program[flag_at] = 1;
        }
        format.remove_console(&mut program);
        let bytes = postcard::to_stdvec(self).map_err(AppError::other)?;
        let trailer = [(bytes.len() as u64).to_le_bytes(), xxh3_64(&bytes).to_le_bytes(), MAGIC];
        program.extend(bytes);
        program.extend(trailer.as_flattened());
        Ok(program)
    }
}

/// A program that will read an [`Attachment`] of this version's.
pub(crate) struct Player {
    /// Without any attachment.
    program: Vec<u8>,
    pub(crate) format: Format,
    /// Where the flag of its [`STAMP`] is.
    flag_at: usize,
}

impl Player {
    /// The running program.
    pub(crate) fn own() -> Result<Self, AppError> {
        let changed = "this program's file was changed or compressed after it was built";
        Self::new(own_bytes()?).map_err(|_| AppError::other(changed))
    }

    /// A program for another system. For a game that `has_own_code`, it must not be plain `gamma`.
    pub(crate) fn open(path: &Path, has_own_code: bool) -> Result<Self, AppError> {
        let refusal = |reason| format!("cannot pack with `{}`, which {reason}", path.display());
        let player = Self::new(Files::new(&Disk).bytes(path)?.into_owned()).map_err(refusal)?;
        if has_own_code && find(&player.program, STOCK_MARK.to_uppercase().as_bytes()).is_some() {
            let reason = "is plain `gamma`, and lacks this game's Rust code\n\
                          help: build this program for the other system, and give that as the player";
            return Err(refusal(reason.into()).into());
        }
        Ok(player)
    }

    /// The error says what the program is instead.
    fn new(mut program: Vec<u8>) -> Result<Self, String> {
        program.truncate(split(&program).map_or(program.len(), |(plain, ..)| plain.len()));
        let format = Format::of(&program).ok_or("is not a program for Linux, Windows or macOS")?;
        let stamp = black_box(&STAMP);
        let at = find(&program, &stamp[..FLAG_AT]);
        let flag_at = at.ok_or("is not `gamma`, nor a game that was built with it")? + FLAG_AT;
        if !program.get(flag_at + 1..).is_some_and(|it| it.starts_with(&stamp[FLAG_AT + 1..])) {
            let version = env!("CARGO_PKG_VERSION");
            return Err(format!(
                "is of another version of Gamma\nhelp: use a player of the same release as this, {version}"
            ));
        }
        Ok(Self { program, format, flag_at })
    }
}

fn find(program: &[u8], bytes: &[u8]) -> Option<usize> {
    program.windows(bytes.len()).position(|window| window[0] == bytes[0] && window == bytes)
}

/// Whether packing has set the flag of the running program.
pub(crate) fn is_stamped() -> bool {
    // Without `black_box`, the compiler would answer from the source.
    black_box(&STAMP)[FLAG_AT] != 0
}

impl App {
    /// If this program was made by `gamma pack`, the game attached to it becomes its own.
    pub(crate) fn unpacked(self) -> Result<Self, AppError> {
        Ok(read()?.into_iter().fold(self, Self::packed_with))
    }
}

/// The [game](Attachment::game) of the running program's attachment, if it has an attachment.
fn read() -> Result<Option<Option<AttachedGame>>, AppError> {
    if !is_stamped() && !cfg!(target_os = "macos") {
        return Ok(None);
    }
    let damaged = "the game attached to this program is damaged; get a new copy of the program";
    let program = own_bytes()?;
    let attachment = match split(&program) {
        None if !is_stamped() => return Ok(None),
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
