use bytemuck::{Pod, Zeroable};
use glam::{DVec2, IVec2, UVec2};

use super::{Flip, Image, Premultiplied, Quad, TexelRect};

/// Edges are rounded to 2⁻⁸ of a pixel, so that a float's last bit cannot move them.
const SUBPIXEL_BITS: u32 = 8;
const PIXEL: i64 = 1 << SUBPIXEL_BITS;
/// Edges are held within this many pixels of the frame.
const FAR: f64 = (1u64 << 40) as f64;
/// Texel coordinates stay under 2³⁰, so that their differences fit in an `i32`.
const COORDINATE_BITS: u32 = 30;

/// Whole pixels of a frame, from its top-left corner.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Area {
    /// The first column.
    pub left: u16,
    /// The first row.
    pub top: u16,
    /// The column after the last.
    pub right: u16,
    /// The row after the last.
    pub bottom: u16,
}

impl Area {
    /// The pixels of a frame whose centres lie within `reach` of `centre` on both axes.
    #[inline]
    pub(super) fn around(centre: DVec2, reach: DVec2, frame: UVec2) -> Option<Self> {
        // Rounding the edges must not cut anything off.
        let reach = reach + 1.0 / PIXEL as f64;
        let (start, end) = (centre - reach, centre + reach);
        Some(Self::of(Span::new(start.x, end.x, frame.x)?, Span::new(start.y, end.y, frame.y)?))
    }

    #[inline]
    fn of(x: Span, y: Span) -> Self {
        Self { left: x.first, top: y.first, right: x.end, bottom: y.end }
    }

    /// Width and height.
    #[inline]
    pub fn size(self) -> UVec2 {
        UVec2::new((self.right - self.left).into(), (self.bottom - self.top).into())
    }
}

/// A [`Quad`] in integers: which pixels it covers, and which texel each of them shows.
///
/// Backends that draw from this agree with each other to the pixel. [`Placement::texel`] is the rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Placement {
    /// The pixels it may cover: never none, and all inside the frame.
    pub area: Area,
    /// The texels it may show: never none, and all inside the texture.
    pub source: TexelRect,
    /// Where the area's first pixel lies, from the corner of `source`.
    pub origin: IVec2,
    /// The step from one pixel to the next on its right.
    pub across: IVec2,
    /// The step from one pixel to the next below it.
    pub down: IVec2,
    /// `origin`, `across` and `down` count texels in fixed point, with this many bits of fraction.
    pub fraction_bits: u32,
    /// Multiplies each texel.
    pub tint: Premultiplied,
}

impl Placement {
    /// Places `quad`, given the sizes of its texture and of the frame. `None` if it draws nothing.
    #[inline(always)]
    pub fn new(quad: &Quad, texture: UVec2, frame: UVec2) -> Option<Self> {
        let source = cut_to(quad.source, texture)?;
        if quad.rotation != 0.0 {
            return Self::rotated(quad, source, frame);
        }
        let start = quad.position.as_dvec2();
        let end = start + quad.size.as_dvec2();
        let (x, y) = (Span::new(start.x, end.x, frame.x)?, Span::new(start.y, end.y, frame.y)?);
        let texels = texels_along_sides(source, quad.flip);
        let fraction_bits = fraction_bits_for(texels.max_element().into())?;
        let (u, across) = x.walk(texels.x, fraction_bits, quad.flip.has(Flip::HORIZONTAL));
        let (v, down) = y.walk(texels.y, fraction_bits, quad.flip.has(Flip::VERTICAL));
        let walk = [IVec2::new(u, v), IVec2::new(across, 0), IVec2::new(0, down)];
        Some(Self::assemble(quad, Area::of(x, y), source, walk, fraction_bits))
    }

    #[inline(always)]
    fn rotated(quad: &Quad, source: TexelRect, frame: UVec2) -> Option<Self> {
        let size = quad.size.as_dvec2();
        if !size.cmpgt(DVec2::ZERO).all() {
            return None;
        }
        let (sin, cos) = libm::sincosf(quad.rotation);
        let turn = DVec2::new(cos.into(), sin.into());
        let centre = quad.position.as_dvec2() + size / 2.0;
        let reach = (turn.abs() * size.x + turn.perp().abs() * size.y) / 2.0;
        let area = Area::around(centre, reach, frame)?;

        let sign = |flip| if quad.flip.has(flip) { -1.0 } else { 1.0 };
        let texels = texels_along_sides(source, quad.flip).as_dvec2();
        let scale = texels / size * DVec2::new(sign(Flip::HORIZONTAL), sign(Flip::VERTICAL));
        let across = DVec2::new(turn.x, -turn.y) * scale;
        let down = DVec2::new(turn.y, turn.x) * scale;
        let first = DVec2::new(area.left.into(), area.top.into()) + 0.5 - centre;
        let origin = texels / 2.0 + across * first.x + down * first.y;

        let pixels = area.size().as_dvec2();
        let farthest = origin.abs() + across.abs() * pixels.x + down.abs() * pixels.y;
        let fraction_bits = fraction_bits_for(farthest.max(texels).max_element() as u64)?;
        let one = f64::from(1 << fraction_bits);
        let walk = [origin, across, down].map(|texels| (texels * one).as_ivec2());
        Some(Self::assemble(quad, area, source, walk, fraction_bits))
    }

    /// `walk` is the origin and the two steps, along the quad's own sides.
    #[inline]
    fn assemble(quad: &Quad, area: Area, source: TexelRect, walk: [IVec2; 3], bits: u32) -> Self {
        let diagonal = quad.flip.has(Flip::DIAGONAL);
        let stored = |along: IVec2| if diagonal { IVec2::new(along.y, along.x) } else { along };
        Self {
            area,
            source,
            origin: stored(walk[0]),
            across: stored(walk[1]),
            down: stored(walk[2]),
            fraction_bits: bits,
            tint: quad.tint.into(),
        }
    }

    /// The column and row of the texel that the pixel `(x, y)` of `area` shows.
    ///
    /// `None` in the corners that a rotated quad leaves bare.
    #[inline]
    pub fn texel(&self, x: u16, y: u16) -> Option<UVec2> {
        let (x, y) = (i32::from(x - self.area.left), i32::from(y - self.area.top));
        let texel = (self.origin + self.across * x + self.down * y) >> self.fraction_bits;
        let TexelRect { x, y, width, height } = self.source;
        let inside = texel.as_uvec2().cmplt(UVec2::new(width.into(), height.into())).all();
        inside.then(|| texel.as_uvec2() + UVec2::new(x.into(), y.into()))
    }
}

/// The part of `source` that lies inside a texture.
#[inline]
fn cut_to(source: TexelRect, texture: UVec2) -> Option<TexelRect> {
    let width = texture.x.saturating_sub(source.x.into()).min(source.width.into()) as u16;
    let height = texture.y.saturating_sub(source.y.into()).min(source.height.into()) as u16;
    (width > 0 && height > 0).then_some(TexelRect { width, height, ..source })
}

/// How many texels lie along a quad's width and along its height.
#[inline]
fn texels_along_sides(source: TexelRect, flip: Flip) -> UVec2 {
    let (width, height) = (source.width.into(), source.height.into());
    if flip.has(Flip::DIAGONAL) { UVec2::new(height, width) } else { UVec2::new(width, height) }
}

/// The most bits of fraction that leave room for coordinates of up to `texels`.
#[inline]
fn fraction_bits_for(texels: u64) -> Option<u32> {
    COORDINATE_BITS.checked_sub(u64::BITS - texels.leading_zeros())
}

/// One axis of an upright box, cut to the frame.
#[derive(Clone, Copy)]
struct Span {
    /// The first pixel whose centre it holds, and the one after the last.
    first: u16,
    end: u16,
    /// In subpixels: from its start to the centre of `first`, and from its start to its end.
    lead: i64,
    length: i64,
}

impl Span {
    #[inline]
    fn new(start: f64, end: f64, pixels: u32) -> Option<Self> {
        let (start, end) = if start.abs() + end.abs() < FAR {
            (subpixels(start), subpixels(end))
        } else {
            std::hint::cold_path();
            let pulled_in = |edge: f64| edge.is_finite().then(|| subpixels(edge.clamp(-FAR, FAR)));
            (pulled_in(start)?, pulled_in(end)?)
        };
        let next_centre = |edge: i64| (edge + PIXEL / 2 - 1) >> SUBPIXEL_BITS;
        let first = next_centre(start).max(0);
        let after = next_centre(end).min(pixels.min(Image::MAX_SIDE).into());
        (first < after).then_some(Self {
            first: first as u16,
            end: after as u16,
            lead: first * PIXEL + PIXEL / 2 - start,
            length: end - start,
        })
    }

    /// The coordinate of the first pixel and the step to the next, with `texels` stretched over the
    /// span. No pixel's coordinate falls outside the texels.
    #[inline]
    fn walk(self, texels: u32, fraction_bits: u32, mirrored: bool) -> (i32, i32) {
        let last = (i64::from(texels) << fraction_bits) - 1;
        let (origin, step) = if self.length == i64::from(texels) * PIXEL {
            (self.lead << (fraction_bits - SUBPIXEL_BITS), 1 << fraction_bits)
        } else {
            let per_subpixel = (last + 1) as f64 / self.length as f64;
            let step = ((per_subpixel * PIXEL as f64) as i64).min(last);
            // Each step is short by less than 1. Starting ahead by as much keeps a pixel centre
            // that lies exactly between two texels in the later one.
            let steps = i64::from(self.end - self.first) - 1;
            let origin = (self.lead as f64 * per_subpixel) as i64 + steps + 1;
            (origin.min(last - steps * step), step)
        };
        if mirrored { ((last - origin) as i32, -step as i32) } else { (origin as i32, step as i32) }
    }
}

/// Rounds a number no farther out than [`FAR`] to subpixels.
#[inline]
fn subpixels(pixels: f64) -> i64 {
    // Next to this number, floats lie one subpixel apart. Adding it is far quicker than `round`.
    const ROUNDER: f64 = (3u64 << (51 - SUBPIXEL_BITS)) as f64;
    (pixels + ROUNDER).to_bits() as i64 - ROUNDER.to_bits() as i64
}

#[cfg(test)]
mod tests {
    use glam::Vec2;

    use super::*;
    use crate::TextureId;

    /// The texel under each pixel of a row, for a quad whose `start` and `length` are in subpixels.
    fn row(start: i64, length: i64, texels: u16, pixels: u16) -> Vec<Option<i64>> {
        let [x, width] = [start, length].map(|subpixels| subpixels as f32 / PIXEL as f32);
        let source = TexelRect { x: 0, y: 0, width: texels, height: 1 };
        let quad = Quad::textured(Vec2::X * x, Vec2::new(width, 1.0), TextureId(1), source);
        let placement = Placement::new(&quad, UVec2::MAX, UVec2::new(pixels.into(), 1));
        let covering = |x| placement.filter(|it| (it.area.left..it.area.right).contains(&x));
        (0..pixels)
            .map(|x| Some(covering(x)?.texel(x, 0).expect("it is upright").x.into()))
            .collect()
    }

    /// The same in exact arithmetic.
    fn exact_row(start: i64, length: i64, texels: u16, pixels: u16) -> Vec<Option<i64>> {
        let along = (0..i64::from(pixels)).map(|x| x * PIXEL + PIXEL / 2 - start);
        along.map(|at| (0..length).contains(&at).then(|| at * i64::from(texels) / length)).collect()
    }

    #[test]
    fn sprites_of_any_size_are_sampled_as_in_exact_arithmetic() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..3000 {
            let grid = [1, PIXEL / 2, PIXEL][rng.usize(..3)];
            let [start, length] =
                [-9000..9000, 1..30_000].map(|range| rng.i64(range) / grid * grid);
            let texels = rng.u16(1..200);
            let case = format!("{texels} texels over {length} from {start}");
            assert_eq!(
                row(start, length, texels, 100),
                exact_row(start, length, texels, 100),
                "{case}"
            );
        }
    }

    #[test]
    fn whole_magnifications_do_not_drift_across_the_widest_frame() {
        let pixels = Image::MAX_SIDE as u16;
        for zoom in 1..=12 {
            for start in [0, -PIXEL / 2, -77 * PIXEL] {
                let (texels, length) = (pixels / zoom, i64::from(pixels / zoom * zoom) * PIXEL);
                let same =
                    row(start, length, texels, pixels) == exact_row(start, length, texels, pixels);
                assert!(same, "zoom {zoom} from {start}");
            }
        }
    }
}
