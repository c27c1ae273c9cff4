//! The ways in which the discs are drawn: as Gamma's looks, and as a list of sprites for its peers.

use gamma_engine::Level;
use gamma_scene::Looks;
use glam::{IVec2, UVec2};

use super::workload::{self, Disc, FRAMES, GRID, SIDE, TICKS_A_FRAME, TILE};

const ZOOM: u32 = 2;
const DEGREES: f32 = 30.0;

/// In all but the first, every disc moves.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Style {
    Still,
    Moving,
    Animated,
    Magnified,
    Rotated,
}

/// An image on the screen.
#[derive(Clone, Copy)]
pub(super) struct Sprite {
    pub(super) image: usize,
    /// The top-left corner and the side of its square, before it is rotated.
    pub(super) corner: IVec2,
    pub(super) side: u32,
    /// Clockwise, about its centre.
    pub(super) degrees: f32,
}

impl Style {
    pub(super) fn discs(self, count: usize) -> Vec<Disc> {
        workload::discs(count, self != Self::Still)
    }

    pub(super) fn level_and_looks(self, discs: &[Disc]) -> (Level, Looks) {
        let fields = match self {
            Self::Still | Self::Moving => String::new(),
            Self::Animated => return workload::animated(discs),
            Self::Magnified => format!("scale = {ZOOM}, anchor = [0.5, 0.5]"),
            Self::Rotated => format!("rotation = {}", -DEGREES),
        };
        (workload::level(discs), workload::looks(&fields, ""))
    }

    /// The tiles and then the discs, from back to front.
    pub(super) fn sprites_at(self, discs: &[Disc], tick: i32) -> Vec<Sprite> {
        let plain = |image, corner| Sprite { image, corner, side: SIDE, degrees: 0.0 };
        let cells = (0..GRID.element_product()).map(|it| UVec2::new(it % GRID.x, it / GRID.x));
        let discs = discs.iter().map(|disc| {
            let sprite = plain(disc.image, disc.corner + disc.drift * tick);
            match self {
                Self::Still | Self::Moving => sprite,
                Self::Animated => {
                    let step = (tick / TICKS_A_FRAME) as usize % FRAMES;
                    Sprite { image: (disc.image + step) % TILE, ..sprite }
                }
                Self::Magnified => {
                    let corner = sprite.corner - ((ZOOM - 1) * SIDE / 2) as i32;
                    Sprite { corner, side: ZOOM * SIDE, ..sprite }
                }
                Self::Rotated => Sprite { degrees: DEGREES, ..sprite },
            }
        });
        cells.map(|cell| plain(TILE, (cell * SIDE).as_ivec2())).chain(discs).collect()
    }
}
