//! Flat, textured pieces of the scene, and the list of instances that they become.
//!
//! A face that carries on from the last one of its kind only lengthens that one. So a run of like
//! tiles is one instance in front, and one on top.

use gamma_engine::render::{AlphaMode, Flip, Instance, Quad, Shading};
use glam::{Affine2, DAffine3, DVec2, DVec3, Mat2, Vec2};

use super::models::Meshes;
use crate::canvas::Viewport;
use crate::entities::Placement;
use crate::graphic::Graphic;
use crate::math::direction;
use crate::rect::Rect;

/// A parallelogram, which is seen from the side on which `across` is to the right of `down`.
#[derive(Clone, Copy)]
pub(super) struct Face {
    pub graphic: Graphic,
    /// Its top-left corner.
    pub corner: DVec3,
    /// Its top edge and its left one.
    pub across: DVec3,
    pub down: DVec3,
    /// Where in the graphic it begins, and how many times that fits along each edge.
    pub start: DVec2,
    pub repeats: DVec2,
}

/// Where something is among the things that are blended, which are drawn from the least.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Order {
    pub z: f64,
    rank: u8,
}

/// How a face is drawn.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Style {
    pub alpha: AlphaMode,
    pub shading: Shading,
    pub casts_shadow: bool,
    pub order: Order,
}

/// One frame's instances.
#[derive(Default)]
pub(super) struct Faces {
    /// The point of the level that is the frame's origin.
    origin: DVec3,
    /// The latest face that looks to the front, up and down, which the next may lengthen.
    open: [Option<(Face, Style)>; 3],
    /// Each with its number in the order of adding.
    instances: Vec<(Order, usize, Instance)>,
}

impl Order {
    /// Behind the entities at `z`.
    pub(super) fn behind(z: f64) -> Self {
        // Adding zero makes -0 and 0 the same depth.
        Self { z: z + 0.0, rank: 0 }
    }

    pub(super) fn of(placement: Placement) -> Self {
        Self { rank: placement.rank + 1, ..Self::behind(placement.z.into()) }
    }
}

impl Face {
    /// A quad of a canvas that lies at `z`.
    pub(super) fn of_quad(quad: &Quad, viewport: Viewport, z: f64) -> Self {
        let Quad { source, tint, texture, flip, .. } = *quad;
        let area = viewport.to_world(Rect::at(quad.position.into(), quad.size.into()));
        let turn = if quad.rotation == 0.0 {
            DVec2::X
        } else {
            direction(-f64::from(quad.rotation).to_degrees())
        };
        let (across, down) = (turn * area.size().x, -turn.perp() * area.size().y);
        Self {
            graphic: Graphic { source, tint, texture, flip },
            corner: (area.centre() - (across + down) / 2.0).extend(z),
            across: across.extend(0.0),
            down: down.extend(0.0),
            start: DVec2::ZERO,
            repeats: DVec2::ONE,
        }
    }

    /// The box of one that is upright.
    pub(super) fn area(self) -> Rect {
        Rect {
            min: (self.corner + self.down).truncate(),
            max: (self.corner + self.across).truncate(),
        }
    }

    /// Takes in `next`, if that begins where it ends and shows more of the same.
    fn lengthen(&mut self, next: Self) -> bool {
        let is_seamless = || {
            let slip = self.start.x + self.repeats.x - next.start.x;
            let stretch = self.repeats.x * next.across.x - next.repeats.x * self.across.x;
            (slip - slip.round()).abs() + stretch.abs() < 1e-6 && self.repeats.y == next.repeats.y
        };
        let joins = (self.graphic, self.down) == (next.graphic, next.down)
            && self.corner + self.across == next.corner
            && [self.across, next.across].iter().all(|it| *it == DVec3::X * it.x)
            && (self.graphic.is_flat() || is_seamless());
        if joins {
            self.across += next.across;
            self.repeats.x += next.repeats.x;
        }
        joins
    }

    /// An instance of [`Mesh::card`](gamma_engine::render::Mesh::card).
    fn instance(self, style: Style, origin: DVec3) -> Instance {
        let Self { graphic, corner, across, down, .. } = self;
        let (normal, centre) =
            (down.cross(across).normalize_or(DVec3::Z), corner + (across + down) / 2.0);
        let transform = DAffine3::from_cols(across, -down, normal, centre - origin).as_affine3();
        // The source repeats, so going backwards from 0 mirrors it.
        let sign = |flip| if graphic.flip.has(flip) { -1.0 } else { 1.0 };
        let sign = DVec2::new(sign(Flip::HORIZONTAL), sign(Flip::VERTICAL));
        let turned = |uv: DVec2| graphic.turned(uv * sign).as_vec2();
        let axes =
            Mat2::from_cols(turned(self.repeats * DVec2::X), turned(self.repeats * DVec2::Y));
        let start: Vec2 = turned(self.start.fract());
        Instance {
            texture: graphic.texture,
            source: graphic.source,
            uv_transform: Affine2::from_mat2_translation(axes, start),
            tint: graphic.tint,
            alpha: style.alpha,
            shading: style.shading,
            casts_shadow: style.casts_shadow,
            ..Instance::new(Meshes::CARD, transform)
        }
    }
}

impl Faces {
    pub(super) fn begin(&mut self, origin: DVec3) {
        self.origin = origin;
        // A warm frame allocates nothing.
        self.instances.reserve(4096);
    }

    pub(super) fn add(&mut self, face: Face, style: Style) {
        let lane = usize::from(face.down.z > 0.0) + 2 * usize::from(face.down.z < 0.0);
        if face.across.z != 0.0 {
            self.close((face, style));
        } else if !self.open[lane].as_mut().is_some_and(|it| it.1 == style && it.0.lengthen(face))
            && let Some(last) = self.open[lane].replace((face, style))
        {
            self.close(last);
        }
    }

    /// Adds the half of a face that lies below the line from its bottom-left corner to its top-right.
    pub(super) fn add_triangle(&mut self, face: Face, style: Style) {
        self.add_instance(
            style.order,
            Instance { mesh: Meshes::TRIANGLE, ..face.instance(style, self.origin) },
        );
    }

    pub(super) fn add_instance(&mut self, order: Order, instance: Instance) {
        self.instances.push((order, self.instances.len(), instance));
    }

    fn close(&mut self, (face, style): (Face, Style)) {
        self.add_instance(style.order, face.instance(style, self.origin));
    }

    /// Replaces `sorted` with the instances: what hides others from the front, and then what is
    /// blended from the back.
    pub(super) fn finish(&mut self, sorted: &mut Vec<Instance>) {
        std::mem::take(&mut self.open).into_iter().flatten().for_each(|last| self.close(last));
        self.instances.sort_unstable_by(|one, other| {
            let key = |(order, number, it): &(Order, usize, Instance)| {
                let is_blended = it.alpha == AlphaMode::Blend;
                (is_blended, if is_blended { order.z } else { -order.z }, (order.rank, *number))
            };
            let (one, other) = (key(one), key(other));
            one.0.cmp(&other.0).then(one.1.total_cmp(&other.1)).then(one.2.cmp(&other.2))
        });
        sorted.clear();
        sorted.reserve(self.instances.capacity());
        sorted.extend(self.instances.drain(..).map(|it| it.2));
    }
}
