//! The tests that every backend must pass.
//!
//! ```
//! use gamma_render::conformance;
//!
//! let mut backend = conformance::Reference::default(); // or your own
//! conformance::run(&mut backend).unwrap();
//! ```

mod colors;
mod geometry;
mod lifecycle;
mod random;
mod reference;
#[cfg(test)]
mod tests;

use std::fmt;

use glam::Vec2;

pub use self::random::{Features, agree};
pub use self::reference::Reference;
use super::{
    Color, Difference, Frame, Image, Quad, RenderError, RenderHelper, TexelRect, TextureId,
    Tolerance,
};

type Backend<'a> = &'a mut dyn RenderHelper;
type Outcome = Result<(), Fault>;
type Case = (&'static str, fn(Backend) -> Outcome);

/// Runs every case, and reports all that fail. The backend's textures are overwritten.
pub fn run(backend: &mut dyn RenderHelper) -> Result<(), Failures> {
    let failed = cases().filter_map(|(name, case)| Some((name, case(backend).err()?)));
    let failed: Vec<_> = failed.collect();
    if failed.is_empty() { Ok(()) } else { Err(Failures(failed)) }
}

fn cases() -> impl Iterator<Item = Case> {
    [geometry::CASES, colors::CASES, lifecycle::CASES, random::CASES].concat().into_iter()
}

/// The name of each case that failed, and what went wrong in it.
pub struct Failures(pub Vec<(&'static str, Fault)>);

impl fmt::Display for Failures {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().try_for_each(|(name, fault)| writeln!(out, "{name}: {fault}"))
    }
}

/// The same as `Display`, since this is what `unwrap` shows.
impl fmt::Debug for Failures {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "\n{self}")
    }
}

impl std::error::Error for Failures {}

/// What a backend did wrong.
#[derive(thiserror::Error)]
#[error("{message}")]
pub struct Fault {
    /// In words.
    pub message: String,
    /// Where its picture was wrong, if it gave one of the right size.
    pub difference: Option<Difference>,
}

impl Fault {
    fn new(message: String) -> Self {
        Self { message, difference: None }
    }

    fn during(self, what: impl fmt::Display) -> Self {
        Self { message: format!("{what}: {self}"), ..self }
    }
}

impl fmt::Debug for Fault {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.message)
    }
}

impl From<RenderError> for Fault {
    fn from(error: RenderError) -> Self {
        Self::new(error.to_string())
    }
}

/// Draws `frame`, and holds the result against `expected`.
fn expect(backend: Backend, frame: &Frame, expected: &Image, tolerance: Tolerance) -> Outcome {
    backend.draw(frame)?;
    let actual = backend.read_pixels()?;
    match Difference::between(expected, &actual) {
        None => Err(Fault::new(format!("the size is {}, not {}", actual.size(), expected.size()))),
        Some(difference) if difference.is_within(tolerance) => Ok(()),
        Some(wrong) => Err(Fault { message: wrong.to_string(), difference: Some(wrong) }),
    }
}

/// Expects `quads`, over black, to make exactly the picture that `rows` spells.
fn expect_sketch(backend: Backend, quads: &[Quad], rows: &str) -> Outcome {
    let expected = sketch(rows);
    let frame = frame(expected.size().into(), Color::BLACK, quads);
    expect(backend, &frame, &expected, Tolerance::EXACT).map_err(|fault| fault.during(rows))
}

/// A picture with a letter for each pixel, and a space between rows.
fn sketch(rows: &str) -> Image {
    let rows: Vec<_> = rows.split(' ').map(str::as_bytes).collect();
    Image::from_fn(rows[0].len() as u32, rows.len() as u32, |x, y| {
        let letter = rows[y as usize][x as usize];
        let channel = |letters: &[u8]| if letters.contains(&letter) { 255 } else { 0 };
        Color::rgb(channel(b"RYMW"), channel(b"GYCW"), channel(b"BMCW"))
    })
}

fn frame(size: [u32; 2], clear: Color, quads: &[Quad]) -> Frame {
    Frame { size: size.into(), clear, quads: quads.to_vec(), ..Frame::default() }
}

fn plain([width, height]: [u32; 2], color: Color) -> Image {
    Image::from_fn(width, height, |_, _| color)
}

fn block([x, y, width, height]: [f32; 4], color: Color) -> Quad {
    Quad::colored(Vec2::new(x, y), Vec2::new(width, height), color)
}

/// The texture that [`sprite`] shows.
const ART: TextureId = TextureId(1);

fn sprite(place: [f32; 4], [x, y, width, height]: [u16; 4]) -> Quad {
    Quad { texture: ART, source: TexelRect { x, y, width, height }, ..block(place, Color::WHITE) }
}
