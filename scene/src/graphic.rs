use gamma_engine::render::{Color, Flip, Quad, TexelRect, TextureId};
use glam::{DVec2, UVec2, Vec2};

/// Texels ready to draw: all of a [`Quad`] but its place.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Graphic {
    pub source: TexelRect,
    pub tint: Color,
    pub texture: TextureId,
    pub flip: Flip,
}

impl Graphic {
    pub(crate) const NOTHING: Self = Self::flat(Color::TRANSPARENT);

    pub(crate) const fn flat(tint: Color) -> Self {
        let source = TexelRect { x: 0, y: 0, width: 1, height: 1 };
        Self { source, tint, texture: TextureId::WHITE, flip: Flip::NONE }
    }

    pub(crate) fn new(texture: TextureId, corner: UVec2, size: UVec2) -> Self {
        let [x, y, width, height] = [corner.x, corner.y, size.x, size.y].map(|n| n as u16);
        Self { source: TexelRect { x, y, width, height }, texture, ..Self::flat(Color::WHITE) }
    }

    pub(crate) fn is_flat(self) -> bool {
        self.texture == TextureId::WHITE
    }

    pub(crate) fn texels(self) -> UVec2 {
        UVec2::new(self.source.width.into(), self.source.height.into())
    }

    /// The part at `corner` within this graphic, less whatever lies outside it.
    pub(crate) fn part(self, corner: UVec2, size: UVec2) -> Self {
        let corner = corner.min(self.texels());
        let size = size.min(self.texels() - corner);
        self.beside(corner, size)
    }

    /// Other texels of the same texture, counted from this graphic's corner.
    pub(crate) fn beside(self, corner: UVec2, size: UVec2) -> Self {
        let corner = corner + UVec2::new(self.source.x.into(), self.source.y.into());
        Self { source: Self::new(self.texture, corner, size).source, ..self }
    }

    #[inline]
    pub(crate) fn tinted(self, tint: Color) -> Self {
        if tint == Color::WHITE {
            return self;
        }
        let times =
            |i: usize| ((u16::from(self.tint.0[i]) * u16::from(tint.0[i]) + 127) / 255) as u8;
        Self { tint: Color(std::array::from_fn(times)), ..self }
    }

    /// Adds mirrorings. A graphic that is mirrored already must not be given a diagonal one.
    #[inline]
    pub(crate) fn flipped(self, flip: Flip) -> Self {
        Self { flip: Flip(self.flip.0 ^ flip.0), ..self }
    }

    /// `size` as it is once this graphic's diagonal mirroring, if any, has turned it.
    #[inline]
    pub(crate) fn turned(self, size: DVec2) -> DVec2 {
        if self.flip.has(Flip::DIAGONAL) { DVec2::new(size.y, size.x) } else { size }
    }

    #[inline]
    pub(crate) fn quad(self, position: Vec2, size: Vec2) -> Quad {
        let Self { source, tint, texture, flip } = self;
        Quad { position, size, rotation: 0.0, source, tint, texture, flip }
    }
}

/// `color` with its alpha multiplied by `opacity`.
pub(crate) fn faded(Color([red, green, blue, alpha]): Color, opacity: f64) -> Color {
    Color([red, green, blue, (f64::from(alpha) * opacity.clamp(0.0, 1.0) + 0.5) as u8])
}

/// Graphics that show in turn. A still is a clip of one.
#[derive(Clone, Debug)]
pub(crate) struct Clip {
    first: Graphic,
    /// Each graphic, with the millisecond at which it ends. Empty for a still.
    steps: Vec<(Graphic, u64)>,
    /// The steps in 2³² milliseconds, on average.
    pace: u64,
    once: bool,
    /// The number of the model's animation that it plays, and how many times as fast as its own pace.
    motion: Option<(usize, f64)>,
}

impl Clip {
    pub(crate) fn still(graphic: Graphic) -> Self {
        Self { first: graphic, steps: Vec::new(), pace: 0, once: false, motion: None }
    }

    /// Takes each graphic with its length in milliseconds. `None` if there are none.
    pub(crate) fn new(frames: impl Iterator<Item = (Graphic, f64)>, once: bool) -> Option<Self> {
        let steps = frames.scan(0.0, |end, (graphic, milliseconds)| {
            *end += milliseconds.max(1.0);
            Some((graphic, *end as u64))
        });
        let steps: Vec<_> = steps.collect();
        let (first, length) = (steps.first()?.0, steps.last()?.1);
        let pace = (((steps.len() as u64) << 32) - 1) / length;
        Some(Self { first, steps, pace, once, motion: None })
    }

    /// Shows `graphic` for as long as a model's animation takes, given its number and its seconds.
    pub(crate) fn of_model(
        graphic: Graphic,
        (number, seconds): (usize, f64),
        speed: f64,
        once: bool,
    ) -> Self {
        let steps = vec![(graphic, (seconds / speed * 1000.0).round().max(1.0) as u64)];
        Self { first: graphic, steps, pace: 0, once, motion: Some((number, speed)) }
    }

    /// The number of the model's animation, and the time within it, after so many `seconds` of play.
    pub(crate) fn motion_at(&self, seconds: f64) -> Option<(usize, f64)> {
        let (number, speed) = self.motion?;
        let length = self.milliseconds() as f64 / 1000.0;
        Some((number, speed * if self.once { seconds } else { seconds % length }))
    }

    /// The length of one run.
    pub(crate) fn milliseconds(&self) -> u64 {
        self.steps.last().map_or(0, |step| step.1)
    }

    #[inline(always)]
    pub(crate) fn at(&self, milliseconds: u64) -> Graphic {
        let Some(&(_, length)) = self.steps.last() else { return self.first };
        let time = if self.once { milliseconds.min(length - 1) } else { milliseconds % length };
        // An interpolation search. Most clips are evenly timed, and then the first guess is right.
        let mut step = (((time + 1) * self.pace) >> 32) as usize;
        while step > 0 && time < self.steps[step - 1].1 {
            step -= 1;
        }
        while time >= self.steps[step].1 {
            step += 1;
        }
        self.steps[step].0
    }

    pub(crate) fn map(mut self, change: impl Fn(Graphic) -> Graphic) -> Self {
        self.first = change(self.first);
        self.steps.iter_mut().for_each(|step| step.0 = change(step.0));
        self
    }
}
