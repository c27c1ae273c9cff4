//! Shapes lines of text, and keeps them from one frame to the next.

use glam::DVec2;
use swash::CacheKey;
use swash::shape::ShapeContext;

use super::glyphs::{Face, GlyphKey};

/// A frame's lines after this many are shaped every time.
const MOST_KEPT: usize = 1024;

/// A line of text, shaped.
#[derive(Debug, Default, PartialEq)]
pub(super) struct Line {
    /// Each glyph with its place from the start of the baseline.
    pub glyphs: Vec<(GlyphKey, DVec2)>,
    /// For each letter or ligature: the bytes and the pixels from the line's start to its end.
    pub stops: Vec<(usize, f64)>,
    /// In pixels.
    pub width: f64,
    text: String,
    /// The font, its size in pixels, and whether it is bold.
    lettering: Option<(CacheKey, u16, bool)>,
}

/// The lines that a frame asked for, in order. The next frame mostly asks for the same in the same
/// order, and a line that has changed, such as a clock, is shaped into the memory that it had.
#[derive(Default)]
pub(super) struct Lines {
    shaping: ShapeContext,
    lines: Vec<Line>,
    /// How many of them this frame has asked for.
    asked: usize,
}

impl Lines {
    /// Starts a frame.
    pub(super) fn rewind(&mut self) {
        self.asked = 0;
    }

    /// The frame's next line.
    pub(super) fn shape(&mut self, face: &Face, pixels: u16, bold: bool, text: &str) -> &Line {
        self.asked = MOST_KEPT.min(self.asked + 1);
        self.lines.resize_with(self.lines.len().max(self.asked), Line::default);
        let (line, lettering) = (&mut self.lines[self.asked - 1], Some((face.key, pixels, bold)));
        if line.lettering == lettering && line.text == text {
            return line;
        }
        text.clone_into(&mut line.text);
        (line.lettering, line.width) = (lettering, 0.0);
        line.glyphs.clear();
        line.stops.clear();
        let mut shaper = self.shaping.builder(face.font()).size(pixels.into()).build();
        shaper.add_str(text);
        shaper.shape_with(|cluster| {
            for glyph in cluster.glyphs {
                if !cluster.info.is_whitespace() {
                    let key = GlyphKey { font: face.key, glyph: glyph.id, pixels, bold };
                    let place = DVec2::new(line.width + f64::from(glyph.x), -f64::from(glyph.y));
                    line.glyphs.push((key, place));
                }
                line.width += f64::from(glyph.advance.round());
            }
            line.stops.push((cluster.source.end as usize, line.width));
        });
        line
    }

    /// What [`shape`](Self::shape) gave last.
    pub(super) fn latest(&self) -> &Line {
        &self.lines[self.asked - 1]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_kept_line_is_what_shaping_it_anew_gives() {
        let (mut random, mut kept) = (fastrand::Rng::with_seed(1), Lines::default());
        let faces = [Face::new(None), Face::new(None)];
        for count in [3; 60].into_iter().chain([MOST_KEPT + 20]) {
            kept.rewind();
            for _ in 0..count {
                let (face, pixels, bold) =
                    (&faces[random.usize(..2)], random.u16(9..11), random.bool());
                let text = ["A fox", "ran", ""][random.usize(..3)];
                kept.shape(face, pixels, bold, text);
                assert_eq!(kept.latest(), Lines::default().shape(face, pixels, bold, text));
            }
        }
        assert_eq!(kept.lines.len(), MOST_KEPT);
    }
}
