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
mod meshes;
mod random;
mod reference;
#[cfg(test)]
mod tests;

use std::fmt;

use glam::Vec2;

#[doc(hidden)]
pub use self::meshes::cases as mesh_cases;
pub use self::random::{Features, agree};
pub use self::reference::Reference;
use crate::{Color, Difference, Frame, Image, Quad, TexelRect, TextureId, Tolerance};
use crate::{RenderError, RenderHelper};

type Backend<'a> = &'a mut dyn RenderHelper;
type Outcome = Result<(), ConformanceError>;
type Case = (&'static str, fn(Backend) -> Outcome);

/// Runs every case for quads, and reports all that fail. The backend's textures are overwritten.
pub fn run(backend: &mut dyn RenderHelper) -> Result<(), ConformanceError> {
    run_each(backend, cases())
}

/// The same for a backend that also draws meshes. Its meshes are overwritten too.
pub fn run_meshes(backend: &mut dyn RenderHelper) -> Result<(), ConformanceError> {
    run_each(backend, mesh_cases())
}

fn run_each(backend: Backend, cases: impl Iterator<Item = Case>) -> Outcome {
    let errors = cases.filter_map(|(name, case)| Some(case(backend).err()?.during(name)));
    let failures: Vec<_> = errors.flat_map(|error| error.failures).collect();
    if failures.is_empty() { Ok(()) } else { Err(ConformanceError { failures }) }
}

fn cases() -> impl Iterator<Item = Case> {
    [geometry::CASES, colors::CASES, lifecycle::CASES, random::CASES].concat().into_iter()
}

/// What a backend did wrong.
#[derive(thiserror::Error)]
#[error("{}", failures.iter().map(|it| it.0.as_str()).collect::<Vec<_>>().join("\n"))]
pub struct ConformanceError {
    /// For each case that failed, a message that begins with the case's name. The [`Difference`]
    /// is there if the backend drew a wrong picture of the right size.
    pub failures: Vec<(String, Option<Difference>)>,
}

impl ConformanceError {
    fn new(message: impl fmt::Display, difference: Option<Difference>) -> Self {
        Self { failures: vec![(message.to_string(), difference)] }
    }

    /// Puts `what` before each message.
    fn during(mut self, what: impl fmt::Display) -> Self {
        self.failures.iter_mut().for_each(|it| it.0 = format!("{what}: {}", it.0));
        self
    }
}

/// `unwrap` shows this, so it gives the messages and not every pixel.
impl fmt::Debug for ConformanceError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "\n{self}")
    }
}

impl From<RenderError> for ConformanceError {
    fn from(error: RenderError) -> Self {
        Self::new(error, None)
    }
}

/// Draws `frame`, and compares the result with `expected`.
fn expect(backend: Backend, frame: &Frame, expected: &Image, tolerance: Tolerance) -> Outcome {
    backend.draw(frame)?;
    let actual = backend.read_pixels()?;
    let difference = Difference::between(expected, &actual);
    let message = match &difference {
        Some(difference) if difference.is_within(tolerance) => return Ok(()),
        Some(difference) => difference.to_string(),
        None => format!("the size is {}, not {}", actual.size(), expected.size()),
    };
    Err(ConformanceError::new(message, difference))
}

/// Expects `quads`, over black, to make exactly the picture that `rows` spells.
fn expect_sketch(backend: Backend, quads: &[Quad], rows: &str) -> Outcome {
    let expected = sketch(rows);
    let frame = frame(expected.size().into(), Color::BLACK, quads);
    expect(backend, &frame, &expected, Tolerance::EXACT).map_err(|error| error.during(rows))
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
