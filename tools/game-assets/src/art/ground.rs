//! Tiles: ground with automatic edges, and water.

use std::f32::consts::TAU;

use super::canvas::Canvas;
use super::grids::Grids;
use super::palette::{CLEAR, Color, Ramp, color, mix};

pub(super) const TILE: i32 = 16;
/// The centres of the stones in a tile, which repeats.
pub(super) const COBBLES: [(i32, i32); 6] = [(3, 2), (11, 3), (7, 8), (15, 9), (3, 13), (11, 13)];
pub(super) const SLABS: [(i32, i32); 4] = [(3, 2), (12, 5), (4, 10), (12, 13)];
/// A stone whose centre lies deeper than this many pixels is lost in the dark.
const LIT_DEPTH: i32 = 11;

pub(super) fn all() -> Vec<(&'static str, Canvas)> {
    vec![
        ("ground_meadow", sheet("b bB B Bt t T", &COBBLES, "turf", "k bd g G GL L")),
        ("ground_wood", sheet("kb b bB B Bt t", &COBBLES, "turf", "k kd d g G GL")),
        ("ground_cliffs", sheet("kb b bR RB Ot oT", &SLABS, "turf", "k b O Y y yc")),
        ("ground_cave", sheet("k kn n N v V", &SLABS, "turf", "k kn d ga Ag Ai")),
        ("ground_peak", sheet("k kn n Ns s S", &COBBLES, "snow", "k n v V l w")),
        ("water", water()),
    ]
}

/// `rock` and `cover_ramp` are ramps, and `cover` names a grid.
pub(super) fn sheet(rock: &str, stones: &[(i32, i32)], cover: &str, cover_ramp: &str) -> Canvas {
    let grids = Grids::parse(include_str!("../../grids/ground.txt"));
    let (rock, cover_ramp) = (Ramp::new(rock), Ramp::new(cover_ramp));
    Ground { rock, stones, cover: &grids[cover][0], cover_ramp }.sheet(&grids["buried"])
}

struct Ground<'a> {
    rock: Ramp,
    stones: &'a [(i32, i32)],
    /// What grows or lies on top.
    cover: &'a Canvas,
    cover_ramp: Ramp,
}

/// Which sides of a tile meet the air.
#[derive(Clone, Copy)]
struct Open {
    left: bool,
    right: bool,
    top: bool,
    bottom: bool,
}

impl Open {
    /// For a place in the block of 4 by 4 that automatic edges choose from.
    fn in_block(index: i32) -> Self {
        let (column, row) = (index % 4, index / 4);
        Self { left: column % 3 == 0, right: column >= 2, top: row % 3 == 0, bottom: row >= 2 }
    }

    /// Pixels to the nearest open side: across, and up or down.
    fn depths(self, x: i32, y: i32) -> (i32, i32) {
        let to = |is_open, depth| if is_open { depth } else { 99 };
        (
            to(self.left, x).min(to(self.right, TILE - 1 - x)),
            to(self.top, y - 5).min(to(self.bottom, TILE - 1 - y)),
        )
    }
}

impl Ground<'_> {
    /// The block of 16, the inside corners, and the variants of the middle.
    fn sheet(&self, buried: &[Canvas]) -> Canvas {
        let mut frames: Vec<_> = (0..16).map(|index| self.tile(Open::in_block(index))).collect();
        frames.push(Canvas::from_fn(TILE, TILE, |x, y| {
            let to_side = |at: i32| at.min(TILE - 1 - at);
            self.stone(x, y, |x, y| 2 + to_side(x).max(0) + to_side(y).max(0))
        }));
        frames.extend(buried.iter().map(|find| {
            Canvas::from_fn(TILE, TILE, |x, y| match find.get(x, y) {
                CLEAR => self.stone(x, y, |_, _| 99),
                digit => self.rock.shade(digit),
            })
        }));
        Canvas::sheet(&frames, 4)
    }

    fn tile(&self, open: Open) -> Canvas {
        Canvas::from_fn(TILE, TILE, |x, y| {
            let (across, _) = open.depths(x, y);
            let from_top = if open.top { y } else { 99 };
            let upright = from_top.min(if open.bottom { TILE - 1 - y } else { 99 });
            let cover = if open.top { self.cover.get(x, y - 1) } else { CLEAR };
            // The corners are rounded by two pixels.
            match across.min(upright).min(across + upright - 2) {
                ..0 => CLEAR,
                0 if from_top < 5 => self.cover_ramp.at(1),
                0 => color('k'),
                _ if cover != CLEAR => self.cover_ramp.shade(cover),
                _ => self.stone(x, y, |x, y| {
                    let (across, upright) = open.depths(x, y);
                    across.min(upright)
                }),
            }
        })
    }

    /// Stones are lit from the top left, and darken with the `depth` of their centres.
    fn stone(&self, x: i32, y: i32, depth: impl Fn(i32, i32) -> i32) -> Color {
        let centre = self.nearest_stone(x, y);
        let is_same = |right, down| self.nearest_stone(x + right, y + down) == centre;
        let tone = match depth(centre.0, centre.1) {
            ..5 => 4,
            5..=LIT_DEPTH => 3,
            _ if is_same(1, 0) && is_same(0, 1) => return self.rock.at(1),
            _ => return mix(self.rock.at(0), self.rock.at(1), 55),
        };
        self.rock.at(if !is_same(1, 0) || !is_same(0, 1) {
            tone - 2
        } else if !is_same(1, 1) || !is_same(0, 2) {
            tone - 1
        } else if !is_same(0, -1) && tone == 4 {
            tone + 1
        } else {
            tone
        })
    }

    fn nearest_stone(&self, x: i32, y: i32) -> (i32, i32) {
        let nearest_copy = |at: i32, of: i32| at + (of - at + TILE / 2).rem_euclid(TILE) - TILE / 2;
        let copies = self.stones.iter().map(|it| (nearest_copy(x, it.0), nearest_copy(y, it.1)));
        // Stones are wider than they are tall.
        copies.min_by_key(|it| 2 * (it.0 - x).pow(2) + 3 * (it.1 - y).pow(2)).unwrap_or_default()
    }
}

/// A block for automatic edges, each of whose rows is the same four pieces.
pub(super) fn ledge(pieces: &[Canvas]) -> Canvas {
    let tile = |index: usize| Canvas::from_fn(TILE, TILE, |x, y| pieces[index % 4].get(x, y));
    Canvas::sheet(&(0..16).map(tile).collect::<Vec<_>>(), 4)
}

/// Eight frames of a wave, two tiles deep.
fn water() -> Canvas {
    let ramp = Ramp::new("w i A Aa a aN");
    let frame = |step: i32| {
        Canvas::from_fn(TILE, 2 * TILE, |x, y| {
            let wave = |shift: i32| (TAU * (x + shift) as f32 / TILE as f32).sin();
            let swell = |shift, height: f32| (wave(shift) * height).round() as i32;
            match y - 5 - swell(2 * step, 1.2) {
                ..0 => CLEAR,
                depth @ 0..2 => ramp.at(depth),
                _ => ramp.at(2 + (y - 4 - swell(-2 * step, 1.0)) / 7),
            }
        })
    };
    Canvas::strip(&(0..8).map(frame).collect::<Vec<_>>())
}
