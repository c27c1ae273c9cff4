use serde::{Deserialize, Serialize};

use super::{Fixed, Side, Vector, WORLD_REACH};

/// An axis-aligned box: the only shape there is. Boxes that merely touch do not overlap.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[expect(missing_docs, reason = "the names say it all")]
pub struct Aabb {
    pub left: Fixed,
    pub bottom: Fixed,
    pub right: Fixed,
    pub top: Fixed,
}

impl Aabb {
    /// The square in which everything happens.
    pub const WORLD: Self = {
        let reach = WORLD_REACH as i64 * Fixed::STEPS_PER_UNIT;
        Self { left: Fixed(-reach), bottom: Fixed(-reach), right: Fixed(reach), top: Fixed(reach) }
    };

    /// Inside out, so that it overlaps nothing, and its union with any box is that box.
    pub(crate) const NOWHERE: Self = {
        let (low, high) = (Fixed(i64::MIN / 4), Fixed(i64::MAX / 4));
        Self { left: high, bottom: high, right: low, top: low }
    };

    /// A box from its four edges.
    #[inline]
    pub fn new(
        left: impl Into<Fixed>,
        bottom: impl Into<Fixed>,
        right: impl Into<Fixed>,
        top: impl Into<Fixed>,
    ) -> Self {
        Self { left: left.into(), bottom: bottom.into(), right: right.into(), top: top.into() }
    }

    /// A box from its bottom-left corner and its size.
    #[inline]
    pub fn at(position: impl Into<Vector>, size: impl Into<Vector>) -> Self {
        let (position, size) = (position.into(), size.into());
        Self::new(position.x, position.y, position.x + size.x, position.y + size.y)
    }

    /// The bottom-left corner.
    #[inline]
    pub fn position(&self) -> Vector {
        Vector::new(self.left, self.bottom)
    }

    /// Width and height.
    #[inline]
    pub fn size(&self) -> Vector {
        Vector::new(self.right - self.left, self.top - self.bottom)
    }

    /// The middle, to within a step.
    #[inline]
    pub fn center(&self) -> Vector {
        let size = self.size();
        self.position() + Vector::new(Fixed(size.x.0 / 2), Fixed(size.y.0 / 2))
    }

    /// The same box somewhere else.
    #[inline]
    pub fn moved(&self, movement: impl Into<Vector>) -> Self {
        let Vector { x, y } = movement.into();
        Self::new(self.left + x, self.bottom + y, self.right + x, self.top + y)
    }

    /// The box with each face pushed out by `margin`.
    #[inline]
    pub fn grown(&self, margin: impl Into<Fixed>) -> Self {
        let margin = margin.into();
        Self::new(self.left - margin, self.bottom - margin, self.right + margin, self.top + margin)
    }

    /// A box of another size, with the middle of its bottom edge in the same place.
    pub(crate) fn resized(&self, size: Vector) -> Self {
        Self::at((self.left + (self.size().x - size.x) / 2, self.bottom), size)
    }

    /// The smallest box that holds both.
    #[inline]
    pub fn union(&self, other: &Self) -> Self {
        Self::new(
            self.left.min(other.left),
            self.bottom.min(other.bottom),
            self.right.max(other.right),
            self.top.max(other.top),
        )
    }

    /// What lies in both; inside out, if nothing does.
    #[inline]
    pub fn intersection(&self, other: &Self) -> Self {
        Self::new(
            self.left.max(other.left),
            self.bottom.max(other.bottom),
            self.right.min(other.right),
            self.top.min(other.top),
        )
    }

    /// The smallest box that holds them all, if there are any.
    pub fn around(boxes: impl IntoIterator<Item = Self>) -> Option<Self> {
        boxes.into_iter().reduce(|all, next| all.union(&next))
    }

    /// The box that encloses the start and the end of a move.
    #[inline]
    pub fn swept(&self, movement: impl Into<Vector>) -> Self {
        let Vector { x, y } = movement.into();
        let (back, on) = (|it: Fixed| it.min(Fixed::ZERO), |it: Fixed| it.max(Fixed::ZERO));
        Self::new(self.left + back(x), self.bottom + back(y), self.right + on(x), self.top + on(y))
    }

    /// The strip, `depth` deep, that lies just outside one face.
    #[inline]
    pub fn beyond(&self, side: Side, depth: impl Into<Fixed>) -> Self {
        let depth = depth.into();
        match side {
            Side::Top => Self { bottom: self.top, top: self.top + depth, ..*self },
            Side::Bottom => Self { bottom: self.bottom - depth, top: self.bottom, ..*self },
            Side::Left => Self { left: self.left - depth, right: self.left, ..*self },
            Side::Right => Self { left: self.right, right: self.right + depth, ..*self },
        }
    }

    /// Whether the two share some area.
    #[inline]
    pub fn overlaps(&self, other: &Self) -> bool {
        // By sign bits: comparisons become four branches, which no processor could guess.
        let across = excess(self.left, other.right) & excess(other.left, self.right);
        across & excess(self.bottom, other.top) & excess(other.bottom, self.top) < 0
    }

    /// Whether all of `other` lies within this box.
    #[inline]
    pub fn contains(&self, other: &Self) -> bool {
        (self.left <= other.left)
            & (self.bottom <= other.bottom)
            & (other.right <= self.right)
            & (other.top <= self.top)
    }

    /// The coordinate of one face.
    #[inline]
    pub fn edge(&self, side: Side) -> Fixed {
        [self.top, self.bottom, self.left, self.right][side as usize]
    }

    /// How far this box's `side` must travel to meet `other`; negative once it is past that face.
    #[inline]
    pub fn gap(&self, side: Side, other: &Self) -> Fixed {
        side.outward(other.edge(side.opposite()) - self.edge(side))
    }

    /// Whether this box's `side` lies flat against `other`, along more than a corner.
    #[inline]
    pub fn abuts(&self, side: Side, other: &Self) -> bool {
        self.gap(side, other) == 0 && self.beyond(side, Fixed::STEP).overlaps(other)
    }
}

/// Negative just when `one` is less than `other`.
#[inline(always)]
fn excess(one: Fixed, other: Fixed) -> i64 {
    one.0.wrapping_sub(other.0)
}
