//! The kinds of file that commands write, and how each is recognised.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::Arc;

use gamma_engine::Game;
use gamma_engine::render::Image;
use gamma_levels::{Disk, Document, Files, Kind as NodeKind, Node, Tape, TextFile};
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{ExtendedColorType, ImageEncoder};

/// The last bytes of a packed program.
pub const PROGRAM_MAGIC: [u8; 8] = *b"GammaPak";
/// What each file of a game for the web has among its last bytes, as a comment or the like.
pub const WEB_MARK: &str = "Packed by Gamma";
/// A GIF's bytes from offset 13, if it has no palette of its own and repeats, as Gamma's do.
const ANIMATION_START: &[u8] = b"\0\0\0\0\0\0\x21\xff\x0bNETSCAPE";
/// An empty PNG chunk, with its checksum, that marks Gamma's pictures. Its name declares it private
/// and unsafe to copy, so an editor that changes the picture drops it.
const PICTURE_MARK: &[u8] = b"\0\0\0\0gmMA\x83\xb6\x08\x9b";
/// Where the mark is: after a PNG's signature and header.
const PICTURE_MARK_AT: usize = 33;

/// What an [`Output`](crate::Output) writes, and so what it may replace.
#[derive(Clone)]
pub enum Kind {
    /// A tape of this game's actions.
    Tape(Game),
    /// A recorded scenario that has no claims or comments but the recorder's own. It holds the claims
    /// that the recorder is given in place of its usual ones, if any.
    Recording(Option<String>),
    /// A scenario that is being blessed, which must still have this text.
    Scenario(Arc<TextFile>),
    /// A PNG from [`encode_png`]. Art from anywhere else is not of this kind.
    Picture,
    /// A [`Picture`](Self::Picture), or any PNG of this width and height: a golden picture may have
    /// been through an optimiser.
    Golden(u32, u32),
    /// A GIF from `gamma render`.
    Animation,
    /// A page from `gamma test --html` or `gamma solve --html`.
    Html,
    /// A report from `gamma test --junit`.
    Junit,
    /// The JSON Schema from `gamma schema`.
    Schema,
    /// A program from `gamma pack`. It is made executable.
    Program,
    /// A file or the ZIP from `gamma pack --web`.
    Web,
    /// A source file that is written once, such as the `game.toml` of `gamma import`. It replaces nothing.
    New,
}

impl Kind {
    pub(crate) fn name(&self) -> &'static str {
        match self {
            Self::Tape(_) => "a tape of this game",
            Self::Recording(_) => "a recording, or has been added to since it was recorded",
            Self::Scenario(_) => "as it was when its scenario began to run",
            Self::Picture | Self::Golden(..) => "a picture that Gamma drew",
            Self::Animation => "an animation that Gamma drew",
            Self::Html => "an HTML report of Gamma's",
            Self::Junit => "a JUnit report of Gamma's",
            Self::Schema => "Gamma's schema",
            Self::Program => "a packed game",
            Self::Web => "part of a game that was packed for the web",
            Self::New => "to be replaced",
        }
    }

    /// Whether the regular file at `path` is of this kind.
    pub(crate) fn matches(&self, path: &Path) -> io::Result<bool> {
        let (mut file, mut head) = (File::open(path)?, Vec::new());
        file.by_ref().take(4096).read_to_end(&mut head)?;
        let name = path.to_string_lossy().to_lowercase();
        if head.trim_ascii().is_empty() && file.metadata()?.len() == head.len() as u64 {
            // Scripts make empty files for outputs. But an empty level, game or tape is a valid one.
            return Ok(match self {
                Self::New => false,
                Self::Tape(_) if name.ends_with(".tape") => true,
                Self::Recording(_) if name.ends_with(".test.toml") => true,
                _ => !name.ends_with(".toml") && !name.ends_with(".tape"),
            });
        }
        let head_has = |mark| String::from_utf8_lossy(&head).contains::<&str>(mark);
        let text = || Files::new(&Disk).text(path).ok();
        Ok(match self {
            Self::Tape(game) => {
                // Any file of nothing but `#` lines parses as a tape, such as a page of headings.
                let is_tape = |tape: Tape| tape.ticks() > 0 || name.ends_with(".tape");
                head.starts_with(b"# gamma tape version")
                    || text().is_some_and(|text| Tape::parse(&text, game).is_ok_and(is_tape))
            }
            Self::Recording(claims) => {
                text().is_some_and(|it| is_recording(&it, claims.as_deref()))
            }
            Self::Scenario(old) => text().is_some_and(|it| it.text() == old.text()),
            Self::Golden(width, height) if png_size(&head) == Some((*width, *height)) => true,
            Self::Picture | Self::Golden(..) => {
                let is_marked =
                    head.get(PICTURE_MARK_AT..).is_some_and(|it| it.starts_with(PICTURE_MARK));
                is_marked || (png_size(&head).is_some() && is_unmarked_picture(&fs::read(path)?))
            }
            Self::Animation => head.get(13..).is_some_and(|it| it.starts_with(ANIMATION_START)),
            Self::New => false,
            Self::Html => {
                head_has("<title>Scenarios: ")
                    || head_has("name=\"generator\" content=\"gamma solve\"")
            }
            Self::Junit => head_has("<testsuites name=\"gamma\""),
            Self::Schema => {
                head_has("json-schema.org")
                    && text().is_some_and(|it| it.text().contains("\"title\": \"A Gamma level"))
            }
            Self::Program => tail(&mut file)?.ends_with(&PROGRAM_MAGIC),
            Self::Web => String::from_utf8_lossy(&tail(&mut file)?).contains(WEB_MARK),
        })
    }
}

/// The last few bytes.
fn tail(file: &mut File) -> io::Result<Vec<u8>> {
    let (length, mut tail) = (file.metadata()?.len(), Vec::new());
    file.seek(SeekFrom::Start(length.saturating_sub(32)))?;
    file.read_to_end(&mut tail).map(|_| tail)
}

/// The bytes of a PNG file, for a picture that is not empty.
pub fn encode_png(image: &Image) -> Vec<u8> {
    let mut png = encode_rgba(bytemuck::cast_slice(image.pixels()), image.width(), image.height());
    png.splice(PICTURE_MARK_AT..PICTURE_MARK_AT, PICTURE_MARK.iter().copied());
    png
}

fn encode_rgba(pixels: &[u8], width: u32, height: u32) -> Vec<u8> {
    let mut bytes = Vec::new();
    PngEncoder::new_with_quality(&mut bytes, CompressionType::Level(2), FilterType::Up)
        .write_image(pixels, width, height, ExtendedColorType::Rgba8)
        .expect("any picture with an area can be encoded into memory");
    bytes
}

/// The width and the height in a PNG's header.
fn png_size(head: &[u8]) -> Option<(u32, u32)> {
    let (sides, _) = head.strip_prefix(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR")?.as_chunks();
    Some((u32::from_be_bytes(*sides.first()?), u32::from_be_bytes(*sides.get(1)?)))
}

/// Gamma 0.1 wrote no mark. A picture is from it if encoding its pixels again gives the same bytes.
fn is_unmarked_picture(png: &[u8]) -> bool {
    let image = image::load_from_memory(png).ok();
    let pixels = image.as_ref().and_then(|image| image.as_rgba8());
    pixels.is_some_and(|it| png == encode_rgba(it, it.width(), it.height()))
}

/// Whether a scenario has just the keys and the claims that the recorder writes, with no comments
/// and no ranges. The values may differ, since blessing rewrites them.
fn is_recording(file: &TextFile, given_claims: Option<&str>) -> bool {
    let text = file.text().replace('\r', "");
    let text = given_claims.and_then(|it| text.trim_end().strip_suffix(it.trim())).unwrap_or(&text);
    let Ok(document) = Document::parse(TextFile::new(file.path(), text)) else { return false };
    let tables = |key| Vec::from_iter(document.root().get(key).into_iter().flat_map(Node::items));
    let [expects, nevers, paths] = ["expect", "never", "trajectory"].map(tables);
    let is_death = |it: &Node| it.get("event").and_then(Node::text) == Some("died");
    let has_comment = |line: &str| {
        line.trim_start().starts_with('#')
            || line.rsplit('"').next().is_some_and(|it| it.contains('#'))
    };
    has_keys(document.root(), "version inputs", "level start expect never trajectory")
        && (expects.len() == paths.len() + 1 || expects.len() + paths.len() == 0)
        && nevers.len() <= paths.len()
        && expects.iter().take(1).all(|&it| has_keys(it, "level finished", "screen"))
        && expects.iter().skip(1).all(|&it| has_keys(it, "entity alive score", ""))
        && nevers.iter().all(|it| has_keys(*it, "entity event", "") && is_death(it))
        && paths.iter().all(|&it| has_keys(it, "entity every path", ""))
        && !text.lines().any(has_comment)
}

/// Whether a table has all the `required` keys, none but those and the `optional` ones, and no table
/// as a value. Keys are parted by spaces.
fn has_keys(table: Node, required: &str, optional: &str) -> bool {
    let is_known = |key| required.split(' ').chain(optional.split(' ')).any(|known| known == key);
    required.split(' ').all(|key| table.get(key).is_some())
        && table.entries().all(|it| is_known(it.key()) && it.value().kind() != NodeKind::Table)
}
