use glam::DVec2;

/// An upright box of floats, in whichever space its user works.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Rect {
    pub min: DVec2,
    pub max: DVec2,
}

impl Rect {
    #[inline]
    pub(crate) fn at(min: DVec2, size: DVec2) -> Self {
        Self { min, max: min + size }
    }

    #[inline]
    pub(crate) fn around(centre: DVec2, size: DVec2) -> Self {
        Self::at(centre - size / 2.0, size)
    }

    #[inline]
    pub(crate) fn size(self) -> DVec2 {
        self.max - self.min
    }

    #[inline]
    pub(crate) fn centre(self) -> DVec2 {
        (self.min + self.max) / 2.0
    }

    #[inline]
    pub(crate) fn moved(self, by: DVec2) -> Self {
        Self { min: self.min + by, max: self.max + by }
    }

    #[inline]
    pub(crate) fn grown(self, margin: f64) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    #[inline]
    pub(crate) fn scaled(self, scale: DVec2) -> Self {
        Self { min: self.min * scale, max: self.max * scale }
    }

    /// The same box where y points the other way.
    #[inline]
    pub(crate) fn inverted(self) -> Self {
        Self { min: DVec2::new(self.min.x, -self.max.y), max: DVec2::new(self.max.x, -self.min.y) }
    }

    pub(crate) fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    #[inline]
    pub(crate) fn overlaps(self, other: Self) -> bool {
        (self.min.cmplt(other.max) & other.min.cmplt(self.max)).all()
    }
}
