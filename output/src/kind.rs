//! The kinds of file that commands write, and how each is recognised.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::Arc;

use gamma_engine::Game;
use gamma_engine::render::Image;
use gamma_levels::{Disk, Document, Files, Kind as NodeKind, Tape, TextFile};
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{ExtendedColorType, ImageEncoder, ImageFormat, ImageReader};
use regex_lite::Regex;

/// The last bytes of a packed program.
pub const PROGRAM_MAGIC: [u8; 8] = *b"GammaPak";
/// A GIF's bytes from offset 13, if it has no palette of its own and repeats, as Gamma's do.
const ANIMATION_START: &[u8] = b"\0\0\0\0\0\0\x21\xff\x0bNETSCAPE";
/// The keys of a recording in order, with each table's keys in brackets.
const RECORDING_KEYS: &str = r"^version (level )?(start )?inputs (expect\(level finished (screen )?\) (expect\(entity alive score \) (never\(entity event \) )?trajectory\(entity every path \) )*)?$";

/// What an [`Output`](crate::Output) writes, and so what it may replace.
#[derive(Clone)]
pub enum Kind {
    /// A tape of this game's actions.
    Tape(Game),
    /// A recorded scenario that has no claims or comments but the recorder's own.
    Recording {
        /// The claims that the recorder is given in place of its usual ones, if any.
        expectations: Option<String>,
    },
    /// A scenario that is being blessed, which must still have this text.
    Scenario(Arc<TextFile>),
    /// A PNG from [`encode_png`]. Art from anywhere else is not of this kind.
    Picture,
    /// A [`Picture`](Self::Picture), or any PNG of this width and height: a golden picture may have
    /// been through an optimiser.
    Golden(u32, u32),
    /// A GIF from `gamma render`.
    Animation,
    /// A report from `gamma test --html`.
    Html,
    /// A report from `gamma test --junit`.
    Junit,
    /// The JSON Schema from `gamma schema`.
    Schema,
    /// A program from `gamma pack`. It is made executable.
    Program,
}

impl Kind {
    pub(crate) fn name(&self) -> &'static str {
        match self {
            Self::Tape(_) => "a tape of this game",
            Self::Recording { .. } => "a recording, or has been added to since it was recorded",
            Self::Scenario(_) => "as it was when its scenario began to run",
            Self::Picture | Self::Golden(..) => "a picture that Gamma drew",
            Self::Animation => "an animation that Gamma drew",
            Self::Html => "an HTML report of Gamma's",
            Self::Junit => "a JUnit report of Gamma's",
            Self::Schema => "Gamma's schema",
            Self::Program => "a packed game",
        }
    }

    /// Whether the regular file at `path` is of this kind.
    pub(crate) fn matches(&self, path: &Path) -> io::Result<bool> {
        let (mut file, mut head) = (File::open(path)?, Vec::new());
        file.by_ref().take(4096).read_to_end(&mut head)?;
        let name = path.to_string_lossy().to_lowercase();
        if head.trim_ascii().is_empty() && file.metadata()?.len() == head.len() as u64 {
            // Scripts make empty files for outputs. But an empty level, game or tape is a valid one.
            let is_source = name.ends_with(".toml") || name.ends_with(".tape");
            return Ok(!is_source || matches!(self, Self::Tape(_) | Self::Recording { .. }));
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
            Self::Recording { expectations } => {
                text().is_some_and(|it| is_recording(it.text(), expectations.as_deref()))
            }
            Self::Scenario(old) => text().is_some_and(|it| it.text() == old.text()),
            Self::Picture => is_picture(path),
            Self::Golden(width, height) => {
                png_reader(path)?.into_dimensions().ok() == Some((*width, *height))
                    || is_picture(path)
            }
            Self::Animation => head.get(13..).is_some_and(|it| it.starts_with(ANIMATION_START)),
            Self::Html => head_has("<title>Scenarios: "),
            Self::Junit => head_has("<testsuites name=\"gamma\""),
            Self::Schema => {
                head_has("json-schema.org")
                    && text().is_some_and(|it| it.text().contains("\"title\": \"A Gamma level"))
            }
            Self::Program => {
                let mut tail = [0; PROGRAM_MAGIC.len()];
                let end = file.seek(SeekFrom::End(-(tail.len() as i64)));
                end.and_then(|_| file.read_exact(&mut tail)).is_ok() && tail == PROGRAM_MAGIC
            }
        })
    }
}

/// The bytes of a PNG file, for a picture that is not empty.
pub fn encode_png(image: &Image) -> Vec<u8> {
    encode_rgba(bytemuck::cast_slice(image.pixels()), image.width(), image.height())
}

fn encode_rgba(pixels: &[u8], width: u32, height: u32) -> Vec<u8> {
    let mut bytes = Vec::new();
    PngEncoder::new_with_quality(&mut bytes, CompressionType::Level(2), FilterType::Up)
        .write_image(pixels, width, height, ExtendedColorType::Rgba8)
        .expect("any picture with an area can be encoded into memory");
    bytes
}

fn png_reader(path: &Path) -> io::Result<ImageReader<BufReader<File>>> {
    let mut reader = ImageReader::with_format(BufReader::new(File::open(path)?), ImageFormat::Png);
    let mut limits = image::Limits::default();
    limits.max_alloc = Some(5 * u64::from(Image::MAX_SIDE).pow(2));
    reader.limits(limits);
    Ok(reader)
}

/// A picture is Gamma's own if encoding its pixels again gives the very same bytes.
fn is_picture(path: &Path) -> bool {
    let decoded = png_reader(path).ok().and_then(|reader| reader.decode().ok());
    decoded.as_ref().and_then(|image| image.as_rgba8()).is_some_and(|image| {
        std::fs::read(path).ok() == Some(encode_rgba(image, image.width(), image.height()))
    })
}

/// Whether a scenario has just the keys that the recorder writes, in its order, with no comments
/// and no ranges. The values may differ, since blessing rewrites them.
fn is_recording(text: &str, expectations: Option<&str>) -> bool {
    let text = text.replace('\r', "");
    let text = text.trim_end();
    let text = expectations.and_then(|given| text.strip_suffix(given.trim())).unwrap_or(text);
    let has_comment = |line: &str| line.rsplit('"').next().is_some_and(|end| end.contains('#'));
    let Ok(document) = Document::parse(TextFile::new("recording.toml", text)) else { return false };
    let mut parts = Vec::new();
    for entry in document.root().entries() {
        for table in entry.value().one_or_many() {
            let plain = table.entries().filter(|it| it.value().kind() != NodeKind::Table);
            let mut keys: String = plain.map(|it| format!("{} ", it.key())).collect();
            if table.kind() == NodeKind::Table {
                keys = format!("({keys})");
            }
            let start = table.place().bytes().map(|bytes| bytes.start);
            parts.push((start, format!("{}{keys} ", entry.key())));
        }
    }
    parts.sort();
    let keys: String = parts.into_iter().map(|(_, part)| part).collect();
    let is_plain = |line: &str| !has_comment(line) && !line.trim_start().starts_with('#');
    text.lines().all(is_plain) && Regex::new(RECORDING_KEYS).is_ok_and(|it| it.is_match(&keys))
}
