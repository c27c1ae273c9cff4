//! A game's name, in the font's own letters made bold and round.

use super::canvas::Canvas;
use super::font::glyphs;
use super::grids::Grids;
use super::palette::{CLEAR, Color, Ramp, color};

/// `ramp` colours the letters from top to bottom.
pub(super) fn draw(name: &str, ramp: &Ramp, shadow: Color, letters: &Grids) -> Canvas {
    let mut word = Canvas::new(512, 80);
    let mut pen = 0;
    for letter in name.chars() {
        let (_, glyph) = glyphs(letters).find(|glyph| glyph.0 == letter).expect("a letter");
        let large = doubled(&doubled(&doubled(glyph)));
        for step in 0..7 * 5 {
            word.paste(&large, pen + step % 7, step / 7);
        }
        pen += large.width + 12;
    }
    let face = Canvas::from_fn(pen - 6, 65, |x, y| match word.is_inked(x, y) {
        true if !word.is_inked(x, y - 2) => color('w'),
        true => ramp.at((y + (x + y) % 2 * 3) / 10),
        false if (1..=5).any(|up| word.is_inked(x, y - up)) => shadow,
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
