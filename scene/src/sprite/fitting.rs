//! Where a sprite lies on its entity's box.

use glam::DVec2;

use crate::rect::Rect;

/// Each corner of a sprite is the box's bottom left, plus a share of the box's size, plus an offset.
/// Both count with y down.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Fitting {
    pub shares: Rect,
    /// In units.
    pub offsets: Rect,
}

impl Fitting {
    /// The arguments are a template's, with y up. Without a `size`, the box's is taken.
    pub(super) fn new(size: Option<DVec2>, scale: DVec2, anchor: DVec2, offset: DVec2) -> Self {
        let about = |point: DVec2, size: DVec2| Rect::at(point - size * anchor, size).inverted();
        Self {
            shares: about(anchor, size.map_or(scale, |_| DVec2::ZERO)),
            offsets: about(offset, size.unwrap_or_default() * scale),
        }
    }

    /// The same, mirrored about the middle of the box.
    pub(super) fn mirrored(self) -> Self {
        let mirrored = |Rect { min, max }, width: f64| Rect {
            min: min.with_x(width - max.x),
            max: max.with_x(width - min.x),
        };
        Self { shares: mirrored(self.shares, 1.0), offsets: mirrored(self.offsets, 0.0) }
    }

    /// Where the sprite lies before it is rotated, on a box that takes up `area` of a canvas with
    /// so many pixels to a `unit`.
    #[inline(always)]
    pub(crate) fn on(self, area: Rect, unit: DVec2) -> Rect {
        let corner = area.min.with_y(area.max.y);
        let place = |share, offset| corner + area.size() * share + unit * offset;
        let Self { shares, offsets } = self;
        Rect { min: place(shares.min, offsets.min), max: place(shares.max, offsets.max) }
    }
}
