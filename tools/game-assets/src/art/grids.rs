//! Pixel art as text.
//!
//! `[name]` begins a section, whose frames stand side by side with a space between them. Each
//! character is a colour of the palette. After the name, `mirrored` says that only the left half
//! is written, and `outlined` asks for a line of ink around the shape.

use std::ops::Index;

use super::canvas::Canvas;
use super::palette::color;

pub(super) struct Grids(Vec<(&'static str, Vec<Canvas>)>);

impl Grids {
    /// # Panics
    /// If a frame's rows differ in length.
    pub(super) fn parse(text: &'static str) -> Self {
        Self(text.split("\n[").skip(1).map(section).collect())
    }

    pub(super) fn sections(&self) -> impl Iterator<Item = (&'static str, &[Canvas])> {
        self.0.iter().map(|(name, frames)| (*name, &frames[..]))
    }
}

impl Index<&str> for Grids {
    type Output = [Canvas];

    fn index(&self, name: &str) -> &[Canvas] {
        let found = self.sections().find(|section| section.0 == name);
        found.unwrap_or_else(|| panic!("there is no grid [{name}]")).1
    }
}

fn section(text: &str) -> (&str, Vec<Canvas>) {
    let mut lines = text.lines();
    let (name, options) = lines.next().and_then(|head| head.split_once(']')).expect("a heading");
    let rows: Vec<Vec<&str>> =
        lines.take_while(|line| !line.is_empty()).map(|line| line.split(' ').collect()).collect();
    let frame = |index: usize| {
        let width = rows[0][index].len();
        assert!(rows.iter().all(|row| row[index].len() == width), "[{name}] is ragged");
        let mut frame = Canvas::from_fn(width as i32, rows.len() as i32, |x, y| {
            color(rows[y as usize][index].as_bytes()[x as usize].into())
        });
        if options.contains("mirrored") {
            frame = frame.mirrored();
        }
        if options.contains("outlined") { frame.outlined() } else { frame }
    };
    (name, (0..rows[0].len()).map(frame).collect())
}
