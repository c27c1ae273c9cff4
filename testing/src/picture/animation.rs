//! Animated GIFs.
//!
//! A frame holds only the rows that changed, and is transparent where the frame before is still right.
//! Each has its own palette, which is exact if the colours fit and otherwise comes from NeuQuant.

use color_quant::NeuQuant;
use gamma_engine::TICKS_PER_SECOND;
use gamma_engine::render::{Color, Image};
use gif::{DisposalMethod, Encoder, Frame, Repeat};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

/// Pixels that wait to be compressed on all cores at once.
const BATCH_PIXELS: usize = 1 << 23;
/// A palette's size, less the entry that lets the frame before show through.
const COLORS: usize = 255;

/// Makes an animated GIF, a picture at a time.
#[derive(Default)]
pub struct GifEncoder {
    /// Compressed, each with the tick at which it appears.
    frames: Vec<(u64, Frame<'static>)>,
    waiting: Vec<(u64, Image)>,
    /// What is on screen after the last of `frames`.
    shown: Option<Image>,
}

impl GifEncoder {
    /// Adds a picture, of the same size as the others.
    pub fn add(&mut self, tick: u64, picture: Image) {
        let pixels = picture.pixels().len();
        self.waiting.push((tick, picture));
        if self.waiting.len() * pixels >= BATCH_PIXELS {
            self.compress();
        }
    }

    /// The bytes of a file that plays at the game's own speed, and starts again at the tick `end`.
    pub fn finish(mut self, end: u64) -> Result<Vec<u8>, gif::EncodingError> {
        self.compress();
        let size = self.shown.unwrap_or_default().size();
        let mut encoder = Encoder::new(Vec::new(), size.x as u16, size.y as u16, &[])?;
        encoder.set_repeat(Repeat::Infinite)?;
        let centiseconds = |tick: u64| tick * 100 / u64::from(TICKS_PER_SECOND);
        let mut frames = self.frames.into_iter().peekable();
        while let Some((tick, frame)) = frames.next() {
            let next = frames.peek().map_or(end, |(next, _)| *next);
            let delay = (centiseconds(next) - centiseconds(tick)).try_into().unwrap_or(u16::MAX);
            encoder.write_lzw_pre_encoded_frame(&Frame { delay, ..frame })?;
        }
        encoder.into_inner()
    }

    fn compress(&mut self) {
        let frames = self.waiting.par_iter().enumerate().filter_map(|(index, (tick, picture))| {
            let before = index.checked_sub(1).map(|index| &self.waiting[index].1);
            Some((*tick, changes(before.or(self.shown.as_ref()), picture)?))
        });
        self.frames.par_extend(frames);
        self.shown = self.waiting.pop().map(|(_, picture)| picture).or(self.shown.take());
        self.waiting.clear();
    }
}

/// A frame that turns one picture into the next; `None` if they are the same.
fn changes(before: Option<&Image>, picture: &Image) -> Option<Frame<'static>> {
    let (width, new) = (picture.width() as usize, picture.pixels());
    let old_row = |y: usize| before.map(|before| &before.pixels()[y * width..][..width]);
    let new_row = |y: usize| &new[y * width..][..width];
    let is_changed = |&y: &usize| old_row(y) != Some(new_row(y));
    let rows = 0..picture.height() as usize;
    let rows = rows.clone().find(is_changed)?..rows.rev().find(is_changed)? + 1;

    let mut palette = Palette::default();
    let mut runs = Vec::new();
    for y in rows.clone() {
        let (old, mut x) = (old_row(y), 0);
        for run in new_row(y).chunk_by(PartialEq::eq) {
            // Keeping a run of one colour whole compresses better than cutting holes in it.
            let is_kept = run[0].0[3] < 128 || old.is_some_and(|old| old[x..][..run.len()] == *run);
            runs.push((if is_kept { 0 } else { palette.note(run[0], run.len()) }, run.len()));
            x += run.len();
        }
    }
    let (colors, indices) = palette.reduce();
    let mut buffer = Vec::with_capacity(rows.len() * width);
    for (number, length) in runs {
        buffer.resize(buffer.len() + length, indices[number]);
    }
    let mut frame = Frame {
        top: rows.start as u16,
        width: width as u16,
        height: rows.len() as u16,
        dispose: DisposalMethod::Keep,
        transparent: Some(0),
        palette: Some(colors),
        buffer: buffer.into(),
        ..Frame::default()
    };
    frame.make_lzw_pre_encoded();
    // It has room for half a byte a pixel, and an animation keeps thousands of these.
    frame.buffer.to_mut().shrink_to_fit();
    Some(frame)
}

/// The colours of a frame, numbered from 1, each with its count of pixels.
#[derive(Default)]
struct Palette {
    numbers: FxHashMap<u32, usize>,
    colors: Vec<([u8; 4], usize)>,
}

impl Palette {
    fn note(&mut self, Color([red, green, blue, _]): Color, pixels: usize) -> usize {
        let color = [red, green, blue, 255];
        let number = *self.numbers.entry(u32::from_ne_bytes(color)).or_insert_with(|| {
            self.colors.push((color, 0));
            self.colors.len()
        });
        self.colors[number - 1].1 += pixels;
        number
    }

    /// A GIF's palette, and the index in it for each number. It is exact if the colours fit.
    fn reduce(&self) -> (Vec<u8>, Vec<u8>) {
        let (mut rgb, mut indices) = (vec![0; 3], vec![0]);
        if self.colors.len() <= COLORS {
            rgb.extend(self.colors.iter().flat_map(|(color, _)| &color[..3]));
            indices.extend(1..=self.colors.len() as u8);
        } else {
            let quantiser = self.quantiser();
            rgb.extend(quantiser.color_map_rgb());
            indices
                .extend(self.colors.iter().map(|(color, _)| quantiser.index_of(color) as u8 + 1));
        }
        (rgb, indices)
    }

    /// Weighs colours by the root of their area, so that a small hero keeps theirs beside a wide sky.
    fn quantiser(&self) -> NeuQuant {
        const SAMPLES: f64 = 12_000.0;
        let weight = |pixels: usize| (pixels as f64).sqrt();
        let total: f64 = self.colors.iter().map(|(_, pixels)| weight(*pixels)).sum();
        let (mut samples, mut due) = (Vec::new(), 0.0);
        for (color, pixels) in &self.colors {
            due += weight(*pixels) * SAMPLES / total;
            samples.resize(due as usize, *color);
        }
        NeuQuant::new(1, COLORS, samples.as_flattened())
    }
}
