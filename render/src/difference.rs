use super::{Color, Image, Premultiplied};

/// How far apart two pictures of the same thing may be.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tolerance {
    /// How much a channel may differ, out of 255.
    pub channel: u8,
    /// The share of pixels that may differ by more than that, from 0 to 1.
    pub strays: f64,
}

impl Tolerance {
    /// How closely backends must agree on opaque, unrotated quads.
    pub const EXACT: Self = Self { channel: 0, strays: 0.0 };
    /// How closely they must agree where colours are blended, tinted or lit.
    pub const BLENDED: Self = Self { channel: 2, strays: 0.0 };
    /// How closely they must agree where quads are rotated.
    pub const ROTATED: Self = Self { channel: 2, strays: 0.005 };
    /// How closely they must agree on meshes.
    pub const MESHES: Self = Self { channel: 3, strays: 0.01 };
}

/// How two pictures of one size differ.
///
/// Colours are compared premultiplied, so the colour of a pixel counts as much as it can be seen.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Difference {
    expected: Image,
    /// For each pixel, the largest difference in any channel.
    gaps: Vec<u8>,
}

impl Difference {
    /// Compares pixel by pixel. `None` if the sizes differ.
    pub fn between(expected: &Image, actual: &Image) -> Option<Self> {
        (expected.size() == actual.size()).then(|| {
            let pairs = expected.pixels().iter().zip(actual.pixels());
            Self { expected: expected.clone(), gaps: pairs.map(|(&a, &b)| gap(a, b)).collect() }
        })
    }

    /// How many pixels differ at all.
    pub fn pixels(&self) -> usize {
        self.pixels_beyond(0)
    }

    /// How many pixels differ by more than `channel` in some channel.
    pub fn pixels_beyond(&self, channel: u8) -> usize {
        self.gaps.iter().filter(|&&gap| gap > channel).count()
    }

    /// The largest difference in any channel of any pixel.
    pub fn largest(&self) -> u8 {
        self.gaps.iter().copied().max().unwrap_or(0)
    }

    /// Whether the pictures are as close as `tolerance` asks.
    pub fn is_within(&self, tolerance: Tolerance) -> bool {
        self.pixels_beyond(tolerance.channel) as f64 <= tolerance.strays * self.gaps.len() as f64
    }

    /// The expected picture in dim grey, with the pixels that differ marked on it: yellow if within
    /// [`Tolerance::BLENDED`], and red if not.
    pub fn picture(&self) -> Image {
        let mut picture = self.expected.clone();
        for (pixel, &gap) in picture.pixels_mut().iter_mut().zip(&self.gaps) {
            let Premultiplied([red, green, blue, _]) = (*pixel).into();
            let grey = red / 8 + green / 8 + blue / 8;
            *pixel = match gap {
                0 => Color::rgb(grey, grey, grey),
                _ if gap <= Tolerance::BLENDED.channel => Color::rgb(255, 220, 0),
                _ => Color::rgb(255, 0, 0),
            };
        }
        picture
    }
}

impl std::fmt::Display for Difference {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let (pixels, all, largest) = (self.pixels(), self.gaps.len(), self.largest());
        write!(out, "{pixels} of {all} pixels differ, by up to {largest} in a channel")
    }
}

fn gap(a: Color, b: Color) -> u8 {
    if a == b {
        return 0;
    }
    let (Premultiplied(a), Premultiplied(b)) = (a.into(), b.into());
    a.into_iter().zip(b).map(|(a, b)| a.abs_diff(b)).fold(0, u8::max)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn greys(grey_at: impl Fn(u32) -> u8) -> Image {
        Image::from_fn(200, 1, |x, _| Color::rgb(grey_at(x), 80, 80))
    }

    #[test]
    fn counts_measures_and_marks() {
        let changed = greys(|x| [82, 70].get(x as usize).copied().unwrap_or(80));
        let difference = Difference::between(&greys(|_| 80), &changed).unwrap();
        assert_eq!(difference.to_string(), "2 of 200 pixels differ, by up to 10 in a channel");
        let marks = [Color::rgb(255, 220, 0), Color::rgb(255, 0, 0), Color::rgb(30, 30, 30)];
        assert_eq!(difference.picture().pixels()[..3], marks);
    }

    #[test]
    fn each_tolerance_stops_where_it_says() {
        let passes = |pixels: u32, gap: u8| {
            let changed = greys(|x| if x < pixels { gap } else { 0 });
            let difference = Difference::between(&greys(|_| 0), &changed).unwrap();
            [Tolerance::EXACT, Tolerance::BLENDED, Tolerance::ROTATED]
                .map(|tolerance| difference.is_within(tolerance))
        };
        assert_eq!(passes(0, 0), [true, true, true]);
        assert_eq!(passes(200, 2), [false, true, true]);
        assert_eq!(passes(1, 3), [false, false, true]);
        assert_eq!(passes(2, 3), [false, false, false]);
    }

    #[test]
    fn invisible_colours_are_alike_but_sizes_are_not() {
        let clear = |red| Image::from_fn(1, 200, |_, _| Color([red, 0, 0, 0]));
        assert_eq!(Difference::between(&clear(0), &clear(255)).unwrap().pixels(), 0);
        assert_eq!(Difference::between(&clear(0), &greys(|_| 0)), None);
    }
}
