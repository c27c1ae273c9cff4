//! The game's name, in the font's own letters made bold, round and fiery.

use super::canvas::Canvas;
use super::font::glyphs;
use super::grids::Grids;
use super::palette::{CLEAR, Ramp, color};

const NAME: &str = "Foxfire";

pub(super) fn draw(letters: &Grids) -> Canvas {
    let mut word = Canvas::new(512, 80);
    let mut pen = 0;
    for letter in NAME.chars() {
        let (_, glyph) = glyphs(letters).find(|glyph| glyph.0 == letter).expect("a letter");
        let large = doubled(&doubled(&doubled(glyph)));
        for step in 0..7 * 5 {
            word.paste(&large, pen + step % 7, step / 7);
        }
        pen += large.width + 12;
    }
    let fire = Ramp::new("wy y yY Y Yo o");
    let face = Canvas::from_fn(pen - 6, 65, |x, y| match word.is_inked(x, y) {
        true if !word.is_inked(x, y - 2) => color('w'),
        true => fire.at((y + (x + y) % 2 * 3) / 10),
        false if (1..=5).any(|up| word.is_inked(x, y - up)) => color('R'),
        false => CLEAR,
    });
    face.outlined().outlined().outlined()
}

/// Twice the size, with its diagonals smoothed (the EPX rule).
fn doubled(small: &Canvas) -> Canvas {
    Canvas::from_fn(2 * small.width, 2 * small.height, |x, y| {
        let (right, down, x, y) = (x % 2 * 2 - 1, y % 2 * 2 - 1, x / 2, y / 2);
        let (beside, over) = (small.get(x + right, y), small.get(x, y + down));
        let is_corner =
            beside == over && small.get(x - right, y) != over && small.get(x, y - down) != over;
        if is_corner { beside } else { small.get(x, y) }
    })
}
