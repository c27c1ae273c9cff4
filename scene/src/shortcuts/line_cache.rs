//! Skips shaping a line of text that the last frame shaped too.
//!
//! It assumes that a line's shape depends only on its text, font, size and weight. Lines are kept
//! in the order in which a frame asked for them, since the next frame mostly asks in the same order.
//! A line that has changed, such as a clock, is shaped into the memory that it had.

use swash::shape::ShapeContext;

use crate::font::{Font, FontKey, Line};

/// A frame's lines after this many are shaped every time.
const MAX_LINES: usize = 1024;

#[derive(Default)]
pub(crate) struct LineCache {
    shaping: ShapeContext,
    /// Each with its text and its font.
    lines: Vec<(Line, String, Option<FontKey>)>,
    /// How many of them this frame has asked for.
    asked: usize,
}

impl LineCache {
    /// Starts a frame, which uses the last one's lines if `keeps` is set.
    pub(crate) fn begin(&mut self, keeps: bool) {
        self.lines.retain(|_| keeps);
        self.asked = 0;
    }

    /// The frame's next line.
    pub(crate) fn shape(&mut self, font: Font, text: &str) -> &Line {
        self.asked = MAX_LINES.min(self.asked + 1);
        self.lines.resize_with(self.lines.len().max(self.asked), Default::default);
        let (line, known_text, known_font) = &mut self.lines[self.asked - 1];
        if known_font.replace(font.key()) != Some(font.key()) || known_text != text {
            text.clone_into(known_text);
            line.shape(&mut self.shaping, font, text);
        }
        line
    }

    /// What [`shape`](Self::shape) gave last.
    pub(crate) fn latest(&self) -> &Line {
        &self.lines[self.asked - 1].0
    }
}
