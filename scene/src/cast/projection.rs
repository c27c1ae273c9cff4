//! From the engine's steps to a canvas, with x and y in one vector.
//!
//! Here `#[inline(always)]` is what compiles a function for its caller's instruction set.

use fearless_simd::prelude::*;
use fearless_simd::{f64x2, i64x2};
use gamma_engine::{Aabb, Fixed, Sighting, Vector};
use glam::{DVec2, Vec2};

use crate::bridge::STEP;
use crate::canvas::Canvas;
use crate::math::{ROUNDER, snap_high};
use crate::region::Region;
use crate::time::Moment;

#[derive(Clone, Copy)]
pub(super) struct Projection<S: Simd> {
    /// The pixels to a step, with y turned over.
    scale: f64x2<S>,
    /// How far things are drawn from where they are, for each step that they have just moved.
    lag: f64x2<S>,
    /// The corners of [`Canvas::visible`].
    visible: [f64x2<S>; 2],
    simd: S,
}

impl<S: Simd> Projection<S> {
    #[inline(always)]
    pub(super) fn new(simd: S, canvas: &Canvas, moment: Moment) -> Self {
        let scale = pair(simd, canvas.point(DVec2::splat(STEP)));
        let visible = [pair(simd, canvas.visible.min), pair(simd, canvas.visible.max)];
        Self { scale, lag: scale * (moment.alpha - 1.0), visible, simd }
    }

    /// What an entity's box takes of the canvas.
    #[inline(always)]
    pub(super) fn area(self, seen: &Sighting) -> Region {
        let [min, max] = self.corners(seen);
        Region { min: min.to_array().into(), max: max.to_array().into() }
    }

    /// Where [`Canvas::put`] would stretch a picture over that area: its position and its size.
    #[inline(always)]
    pub(super) fn on_screen(self, seen: &Sighting) -> Option<(Vec2, Vec2)> {
        let ([min, max], [first, last]) = (self.corners(seen), self.visible);
        if (min.simd_lt(last) & first.simd_lt(max)).any_false() {
            return None;
        }
        let (min, max) = (snap_high(min), snap_high(max));
        let [x, y, width, height] = (min - (first + ROUNDER)).narrow(max - min).to_array();
        Some((Vec2::new(x, y), Vec2::new(width, height)))
    }

    #[inline(always)]
    fn corners(self, seen: &Sighting) -> [f64x2<S>; 2] {
        let Aabb { left, bottom, right, top } = seen.bounds;
        let (low, high) = (self.steps(left, bottom), self.steps(right, top));
        let mut feet = self.scale * low.to_float::<f64x2<S>>();
        let mut size = self.scale.abs() * (high - low).to_float::<f64x2<S>>();
        if seen.moved != Vector::ZERO {
            feet += self.lag * self.steps(seen.moved.x, seen.moved.y).to_float::<f64x2<S>>();
            // Rounding both sides of a body would make it swell and shrink by a pixel as it goes.
            size = if seen.is_body() { snap_high(size) - ROUNDER } else { size };
        }
        [feet - size * pair(self.simd, DVec2::Y), feet + size * pair(self.simd, DVec2::X)]
    }

    #[inline(always)]
    fn steps(self, x: Fixed, y: Fixed) -> i64x2<S> {
        i64x2::load_array(self.simd, [x.steps(), y.steps()])
    }
}

#[inline(always)]
fn pair<S: Simd>(simd: S, pair: DVec2) -> f64x2<S> {
    f64x2::load_array(simd, pair.into())
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};
    use gamma_engine::{Game, Moveable, Spec, Survey, World};

    use super::*;
    use crate::math::snap;
    use crate::picture::Picture;

    /// Fixtures and bodies of many sizes near `centre`, just after a step.
    fn scatter(random: &mut fastrand::Rng, centre: DVec2) -> World {
        let mut level = gamma_engine::Level::new("");
        level.players(0);
        for _ in 0..200 {
            let [x, y, across, up] = [(); 4].map(|()| f64::from(random.i32(-160..160)) / 16.0);
            let [width, height] = [(); 2].map(|()| f64::from(random.i32(1..3000)) / 1000.0);
            let spec = Spec::at(centre.x + x, centre.y + y).size(width, height).set("solid", false);
            level.add(if random.bool() { spec.velocity(across, up).moveable() } else { spec });
        }
        let mut world = World::new(&Game::new([level]).unwrap());
        world.step(&[]);
        world
    }

    fn plain_area(seen: &Sighting, canvas: &Canvas, alpha: f64) -> Region {
        let steps = |vector: Vector| DVec2::new(vector.x.steps() as f64, vector.y.steps() as f64);
        let scale = canvas.point(DVec2::splat(STEP));
        let feet =
            steps(seen.bounds.position()) * scale + steps(seen.moved) * (scale * (alpha - 1.0));
        let size = steps(seen.bounds.size()) * scale.abs();
        let size = if seen.is_body() && seen.moved != Vector::ZERO { snap(size) } else { size };
        Region { min: feet - DVec2::new(0.0, size.y), max: feet + DVec2::new(size.x, 0.0) }
    }

    #[test]
    fn entities_land_where_plain_arithmetic_and_the_canvas_put_them() {
        let (mut random, mut shown) = (fastrand::Rng::with_seed(1), [0; 2]);
        for level in [Level::baseline(), Level::new()].repeat(10) {
            let centre = DVec2::from([(); 2].map(|()| f64::from(random.i32(-49_000..49_000))));
            let world = scatter(&mut random, centre);
            let unit = DVec2::splat([16.0, 48.0, 0.5 + 40.0 * random.f64()][random.usize(..3)]);
            let corner = snap((centre.with_y(-centre.y) - 5.0) * unit);
            let mut quads = Vec::new();
            let mut canvas = Canvas::new(&mut quads, Region::at(corner, snap(unit * 10.0)), unit);
            let moment = Moment { tick: 1, alpha: [1.0, random.f64()][random.usize(..2)] };
            for seen in Survey::default().within(&world, world.level_bounds()) {
                let (area, place) = dispatch!(level, simd => {
                    let projection = Projection::new(simd, &canvas, moment);
                    (projection.area(&seen), projection.on_screen(&seen))
                });
                assert_eq!(area, plain_area(&seen, &canvas, moment.alpha));
                canvas.put(Picture::NOTHING, area);
                assert_eq!(place, canvas.quads.pop().map(|quad| (quad.position, quad.size)));
                shown[usize::from(place.is_some())] += 1;
            }
        }
        assert!(shown[0] > 500 && shown[1] > 500, "{shown:?}");
    }
}
