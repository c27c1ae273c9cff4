//! The editors' shapes, and the boxes that approximate them. Lengths are pixels, and y points down.
//!
//! The engine has only axis-aligned boxes. Each sloped side is cut into stairs, and a closed outline
//! is then filled by a sweep from left to right, with the even-odd rule. The boxes of one polygon
//! never overlap.

use std::borrow::Cow;

use gamma_engine::render::Flip;
use glam::{DAffine2, DVec2, dvec2};

/// Corners of the polygon that stands for an ellipse.
const ELLIPSE_CORNERS: usize = 24;

/// A box, from its top-left to its bottom-right corner.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Rect {
    pub min: DVec2,
    pub max: DVec2,
}

impl Rect {
    pub(crate) fn at(corner: DVec2, size: DVec2) -> Self {
        Self::between(corner, corner + size)
    }

    pub(crate) fn between(a: DVec2, b: DVec2) -> Self {
        Self { min: a.min(b), max: a.max(b) }
    }

    /// A box whose bottom edge has its middle at `feet`.
    pub(crate) fn standing(feet: DVec2, size: DVec2) -> Self {
        Self::at(feet - size * dvec2(0.5, 1.0), size)
    }

    pub(crate) fn size(self) -> DVec2 {
        self.max - self.min
    }

    pub(crate) fn center(self) -> DVec2 {
        self.min.midpoint(self.max)
    }

    /// The middle of the bottom edge.
    pub(crate) fn feet(self) -> DVec2 {
        dvec2(self.center().x, self.max.y)
    }

    pub(crate) fn moved(self, by: DVec2) -> Self {
        Self { min: self.min + by, max: self.max + by }
    }

    pub(crate) fn grown(self, by: DVec2) -> Self {
        Self { min: self.min - by, max: self.max + by }
    }

    pub(crate) fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub(crate) fn touches(self, other: Self) -> bool {
        self.min.cmple(other.max).all() && other.min.cmple(self.max).all()
    }

    /// What both cover. Touching is not overlapping.
    pub(crate) fn overlap(self, other: Self) -> Option<Self> {
        let shared = Self { min: self.min.max(other.min), max: self.max.min(other.max) };
        (shared.size().min_element() > 1e-6).then_some(shared)
    }

    /// Takes the points of a tile of `size` to where they lie when it is drawn over this box.
    pub(crate) fn showing(self, size: DVec2, flip: Flip) -> DAffine2 {
        let sign = |mirror| if flip.has(mirror) { -1.0 } else { 1.0 };
        let stretch = self.size() * dvec2(sign(Flip::HORIZONTAL), sign(Flip::VERTICAL));
        let mut axes = [DVec2::X, DVec2::Y];
        if flip.has(Flip::DIAGONAL) {
            axes.reverse();
        }
        let [x, y] = [axes[0] * stretch / size.x, axes[1] * stretch / size.y];
        DAffine2::from_cols(x, y, self.center() - stretch / 2.0)
    }

    fn corners(self) -> [DVec2; 4] {
        [self.min, dvec2(self.max.x, self.min.y), self.max, dvec2(self.min.x, self.max.y)]
    }
}

/// What an object or a tile covers.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Shape {
    /// With no size, a point.
    Box(Rect),
    Polygon(Vec<DVec2>),
    /// An open line through these points.
    Line(Vec<DVec2>),
}

impl Shape {
    /// A box whose corners are quarter ellipses of these radii: an ellipse, or a capsule.
    pub(crate) fn rounded(area: Rect, radii: DVec2) -> Self {
        let reach = area.size() / 2.0 - radii;
        let corner = |index: usize| {
            let towards = direction((index as f64 + 0.5) * 360.0 / ELLIPSE_CORNERS as f64);
            // The middles of the sides lie on the ellipse, so that the polygon fills its box.
            let outward = towards / direction(180.0 / ELLIPSE_CORNERS as f64).x;
            area.center() + reach * towards.signum() + radii * outward
        };
        Self::Polygon((0..ELLIPSE_CORNERS).map(corner).collect())
    }

    /// For a box, two opposite corners.
    pub(crate) fn points(&self) -> Cow<'_, [DVec2]> {
        match self {
            Self::Box(area) => vec![area.min, area.max].into(),
            Self::Polygon(points) | Self::Line(points) => points.into(),
        }
    }

    /// About how much memory a copy takes.
    pub(crate) fn bytes(&self) -> usize {
        size_of::<Self>() + self.sides().count() * size_of::<DVec2>()
    }

    pub(crate) fn bounds(&self) -> Rect {
        match self {
            Self::Box(area) => *area,
            Self::Polygon(points) | Self::Line(points) => {
                let each = points.iter().map(|&point| Rect::between(point, point));
                each.reduce(Rect::union).unwrap_or_default()
            }
        }
    }

    /// The same kind of shape, with each of its [`points`](Self::points) moved.
    pub(crate) fn map(&self, to: impl Fn(&DVec2) -> DVec2) -> Self {
        match self {
            Self::Box(area) => Self::Box(Rect::between(to(&area.min), to(&area.max))),
            Self::Polygon(points) => Self::Polygon(points.iter().map(to).collect()),
            Self::Line(points) => Self::Line(points.iter().map(to).collect()),
        }
    }

    pub(crate) fn transformed(&self, by: DAffine2) -> Self {
        let to = |&point: &DVec2| by.transform_point2(point);
        match self {
            Self::Box(area) if by.matrix2.x_axis.element_product() != 0.0 => {
                Self::Polygon(area.corners().iter().map(to).collect())
            }
            _ => self.map(to),
        }
    }

    /// Whether any side is neither level nor upright.
    pub(crate) fn is_sloped(&self) -> bool {
        self.sides().any(|(from, to)| (to - from).element_product() != 0.0)
    }

    /// Boxes that follow the shape, in stairs that are at most `step` high or else `step` wide.
    /// A line gets a thickness of two steps, beneath it. `None` if they would pass `limit`.
    pub(crate) fn boxes(&self, step: f64, limit: usize) -> Option<Vec<Rect>> {
        if self.stairs(step) > limit {
            return None;
        }
        let stairs = self.sides().flat_map(|(from, to)| {
            let count = stair_count(from, to, step);
            let point = move |index: usize| from.lerp(to, index as f64 / count as f64);
            (0..count).map(move |index| Rect::between(point(index), point(index + 1)))
        });
        Some(match self {
            Self::Box(area) if area.size() == DVec2::ZERO => Vec::new(),
            Self::Box(area) if area.size().min_element() > 0.0 => vec![*area],
            Self::Box(area) => vec![thicken(*area, 2.0 * step)],
            Self::Line(points) if points.len() < 4 || points.first() != points.last() => {
                stairs.map(|stair| thicken(stair, 2.0 * step)).collect()
            }
            _ => fill(stairs.filter(|stair| stair.size().x > 0.0).collect(), limit)?,
        })
    }

    /// How many stairs its outline has. A box has none.
    pub(crate) fn stairs(&self, step: f64) -> usize {
        self.sides().map(|(from, to)| stair_count(from, to, step)).fold(0, usize::saturating_add)
    }

    fn sides(&self) -> impl Iterator<Item = (DVec2, DVec2)> {
        let (points, open) = match self {
            Self::Box(_) => (&[][..], 0),
            Self::Polygon(points) => (&points[..], 0),
            Self::Line(points) => (&points[..], 1),
        };
        let next = points.iter().cycle().skip(1).take(points.len().saturating_sub(open));
        points.iter().copied().zip(next.copied())
    }
}

/// A clockwise turn about the origin. It is the same on every machine, and exact at right angles.
pub(crate) fn rotation(degrees: f64) -> DAffine2 {
    let x_axis = direction(degrees);
    DAffine2::from_cols(x_axis, x_axis.perp(), DVec2::ZERO)
}

fn direction(degrees: f64) -> DVec2 {
    let (sin, cos) = libm::sincos(degrees.to_radians());
    if degrees % 90.0 == 0.0 { dvec2(cos, sin).round() } else { dvec2(cos, sin) }
}

fn stair_count(from: DVec2, to: DVec2, step: f64) -> usize {
    (((to - from).abs().min_element() / step).ceil() as usize).max(1)
}

fn thicken(area: Rect, thickness: f64) -> Rect {
    let size = area.size().max(DVec2::splat(thickness));
    let left = if size.x > area.size().x { area.center().x - size.x / 2.0 } else { area.min.x };
    Rect::at(dvec2(left, area.min.y), size)
}

/// The inside of an outline of stairs, each of which counts as a level tread through its middle.
fn fill(mut treads: Vec<Rect>, mut limit: usize) -> Option<Vec<Rect>> {
    let mut cuts: Vec<f64> = treads.iter().flat_map(|tread| [tread.min.x, tread.max.x]).collect();
    cuts.sort_by(f64::total_cmp);
    cuts.dedup_by(|next, kept| *next - *kept < 1e-6);
    treads.sort_by(|a, b| b.min.x.total_cmp(&a.min.x));

    let (mut done, mut growing, mut crossed) = (Vec::new(), Vec::<Rect>::new(), Vec::new());
    for &[left, right] in cuts.array_windows() {
        let middle = left.midpoint(right);
        crossed.extend(std::iter::from_fn(|| treads.pop_if(|tread| tread.min.x < middle)));
        crossed.retain(|tread| tread.max.x > middle);
        limit = limit.checked_sub(crossed.len() / 2)?;
        crossed.sort_by(|a, b| a.center().y.total_cmp(&b.center().y));

        let mut before = std::mem::take(&mut growing).into_iter().peekable();
        for [top, bottom] in crossed.as_chunks().0 {
            let slice = Rect::between(dvec2(left, top.center().y), dvec2(right, bottom.center().y));
            done.extend(std::iter::from_fn(|| before.next_if(|area| area.min.y < slice.min.y)));
            let same = |area: &Rect| (area.min.y, area.max.y) == (slice.min.y, slice.max.y);
            growing.push(before.next_if(same).map_or(slice, |area| area.union(slice)));
        }
        done.extend(before);
    }
    done.append(&mut growing);
    done.retain(|area| area.size().y > 1e-6);
    Some(done)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn polygon(points: &[[f64; 2]]) -> Shape {
        Shape::Polygon(points.iter().map(|&point| point.into()).collect())
    }

    fn covered(boxes: &[Rect]) -> f64 {
        boxes.iter().map(|area| area.size().element_product()).sum()
    }

    #[test]
    fn an_upright_outline_is_filled_exactly() {
        let arch = [[0, 0], [9, 0], [9, 7], [6, 7], [6, 2], [3, 2], [3, 7], [0, 7]];
        let arch = polygon(&arch.map(|point| point.map(f64::from)));
        assert!(!arch.is_sloped());
        assert_eq!(
            (arch.boxes(1.0, 999).unwrap().len(), covered(&arch.boxes(1.0, 999).unwrap())),
            (3, 48.0)
        );
    }

    #[test]
    fn stairs_cover_as_much_as_their_triangle_and_never_overlap() {
        let mut random = fastrand::Rng::with_seed(6);
        for _ in 0..200 {
            let [a, b, c] = [(); 3].map(|()| dvec2(random.f64(), random.f64()) * 40.0);
            let boxes = Shape::Polygon(vec![a, b, c]).boxes(1.0, 999).unwrap();
            let exact = (b - a).perp_dot(c - a).abs() / 2.0;
            assert!((covered(&boxes) - exact).abs() < 15.0, "{a} {b} {c}");
            for (index, one) in boxes.iter().enumerate() {
                assert!(boxes[..index].iter().all(|other| one.overlap(*other).is_none()));
            }
        }
    }

    #[test]
    fn a_box_stays_a_box_through_right_angles_only() {
        let plank = Shape::Box(Rect::at(DVec2::ZERO, dvec2(4.0, 1.0)));
        let upright = Rect::between(dvec2(-1.0, 0.0), dvec2(0.0, 4.0));
        assert_eq!(plank.transformed(rotation(-270.0)), Shape::Box(upright));
        assert!(plank.transformed(rotation(30.0)).is_sloped());
    }
}
