//! A diagram of a level's boxes, on which to draw what happened there.

use gamma_engine::collision::Solidity;
use gamma_engine::render::{Color, Image};
use gamma_engine::{Aabb, EntityRef, Layers, Vector, World};
use glam::DVec2;

/// The longest sides of a diagram, in pixels.
const LARGEST: DVec2 = DVec2::new(1600.0, 900.0);
const MOST_PIXELS_PER_UNIT: f64 = 48.0;
const PAPER: Color = Color::rgb(24, 27, 36);
const RULING: Color = Color::rgb(34, 38, 50);

/// Part of a level, in flat colours that tell what each box does.
pub(crate) struct Diagram {
    pub(crate) image: Image,
    area: Aabb,
    /// Pixels to a unit.
    scale: f64,
}

impl Diagram {
    /// Draws everything alive in `area`.
    pub(crate) fn new(world: &World, area: Aabb) -> Self {
        let size = DVec2::new(area.size().x.into(), area.size().y.into());
        let scale = (LARGEST / size).min_element().min(MOST_PIXELS_PER_UNIT);
        let pixels = (size * scale).round().max(DVec2::ONE).as_uvec2();
        let mut diagram =
            Self { image: Image::from_fn(pixels.x, pixels.y, |_, _| PAPER), area, scale };
        diagram.rule();
        let mut boxes = Vec::new();
        world.each_overlapping(area, Layers::ALL, |entity, bounds| boxes.push((entity, bounds)));
        boxes.sort_by_key(|(entity, _)| std::cmp::Reverse(entity.handle()));
        // A long ramp has hundreds of columns to a pixel.
        boxes.dedup_by_key(|(entity, it)| {
            let corners = [(it.left, it.top), (it.right, it.bottom)];
            (entity.handle(), corners.map(|corner| diagram.pixel(corner.into()).round()))
        });
        boxes.into_iter().for_each(|(entity, bounds)| diagram.fill(bounds, color_of(entity)));
        diagram
    }

    pub(crate) fn fill(&mut self, bounds: Aabb, color: Color) {
        let start = self.pixel((bounds.left, bounds.top).into());
        let end = self.pixel((bounds.right, bounds.bottom).into());
        self.paint(start, end.max(start + 1.0), color);
    }

    pub(crate) fn outline(&mut self, Aabb { left, bottom, right, top }: Aabb, color: Color) {
        let corners = [(left, bottom), (right, bottom), (right, top), (left, top), (left, bottom)];
        self.path(&corners.map(Vector::from), 2.0, color);
    }

    /// Joins the points with a line `width` pixels wide.
    pub(crate) fn path(&mut self, points: &[Vector], width: f64, color: Color) {
        let points: Vec<_> = points.iter().map(|&point| self.pixel(point)).collect();
        for (from, to) in points.iter().zip(points.iter().skip(1)) {
            let steps = from.distance(*to).clamp(1.0, 4.0 * LARGEST.x) as u32;
            for step in 0..=steps {
                let centre = from.lerp(*to, f64::from(step) / f64::from(steps));
                self.paint(centre - width / 2.0, centre + width / 2.0, color);
            }
        }
    }

    /// A line at each whole unit, if there is room.
    fn rule(&mut self) {
        if self.scale >= 8.0 {
            let Aabb { left, bottom, right, top } = self.area;
            for x in left.to_f64() as i32..=right.to_f64() as i32 {
                self.fill(Aabb::new(x, bottom, x, top), RULING);
            }
            for y in bottom.to_f64() as i32..=top.to_f64() as i32 {
                self.fill(Aabb::new(left, y, right, y), RULING);
            }
        }
    }

    fn pixel(&self, point: Vector) -> DVec2 {
        DVec2::new((point.x - self.area.left).into(), (self.area.top - point.y).into()) * self.scale
    }

    fn paint(&mut self, start: DVec2, end: DVec2, color: Color) {
        let [start, end] = [start, end].map(|it| it.round().as_uvec2().min(self.image.size()));
        let width = self.image.width() as usize;
        for y in start.y as usize..end.y as usize {
            self.image.pixels_mut()[y * width..][start.x as usize..end.x as usize].fill(color);
        }
    }
}

fn color_of(entity: EntityRef) -> Color {
    let by_tag = [
        ("character", Color::rgb(226, 230, 240)),
        ("deathtouch", Color::rgb(150, 60, 66)),
        ("door", Color::rgb(70, 120, 210)),
        ("collectable", Color::rgb(214, 180, 70)),
        ("ladder", Color::rgb(110, 86, 60)),
        ("moveable", Color::rgb(140, 110, 180)),
    ];
    let plain = match entity.solidity() {
        Solidity::Open => Color::rgb(42, 48, 66),
        Solidity::OneWay(_) => Color::rgb(66, 74, 94),
        _ => Color::rgb(92, 100, 120),
    };
    by_tag.into_iter().find(|(tag, _)| entity.has_tag(tag)).map_or(plain, |(_, color)| color)
}
