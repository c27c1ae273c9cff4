//! The camera in perspective.
//!
//! It always looks straight along z, and the plane z = 0 fills the screen just as in a flat level.
//! So following, bounds, prompts, bars and the mouse need know nothing of it. It tilts as an
//! architect's camera does: the eye rises and the lens shifts, and what is upright stays so.

use gamma_engine::render::Camera;
use glam::{DVec2, DVec3, Vec2, Vec3};

use crate::canvas::Viewport;
use crate::context::DrawContext;
use crate::math::{direction, snap};
use crate::rect::Rect;
use crate::view::Framing;

const DEFAULT_FOV: f64 = 35.0;
const DEFAULT_TILT: f64 = 12.0;
/// A view of more square units than this is drawn flat, which leaves out what is finer than a pixel.
const MAX_AREA: f64 = 250_000.0;
/// Things are drawn this share of its height outside the view, for their shadows and their sides.
const MARGIN: f64 = 0.3;
/// What is in view is sought up to this many times as far off as the plane z = 0.
const MAX_DISTANCE: f64 = 12.0;

#[derive(Clone, Copy)]
pub(super) struct Lens {
    /// What is seen of the plane z = 0.
    pub view: Rect,
    pub eye: DVec3,
    /// The point of the level that is the frame's origin. Far from it, `f32` is too coarse.
    pub origin: DVec3,
    /// The screen's pixels to a unit of the plane z = 0.
    unit: f64,
}

impl Lens {
    /// `None` if the frame is to be flat.
    pub(super) fn new(cx: &DrawContext, viewport: Viewport) -> Option<Self> {
        let camera = &cx.look.camera;
        if !camera.is_perspective() || cx.framing == Framing::TilesOnly {
            return None;
        }
        let view = viewport.to_world(Rect::at(DVec2::ZERO, viewport.visible.size()));
        let tangent = |degrees: f64| direction(degrees).y / direction(degrees).x;
        // A whole level may be long, and its ends must not be seen from the side.
        let across =
            if cx.framing == Framing::Whole { view.size().max_element() } else { view.size().y };
        let distance = across / 2.0 / tangent(camera.fov.unwrap_or(DEFAULT_FOV) / 2.0);
        let rise = distance * tangent(camera.tilt.unwrap_or(DEFAULT_TILT));
        (view.size().element_product() <= MAX_AREA).then(|| Self {
            view,
            eye: (view.centre() + DVec2::Y * rise).extend(distance),
            origin: (snap(view.centre() / 256.0) * 256.0).extend(0.0),
            unit: viewport.unit.y,
        })
    }

    pub(super) fn camera(self) -> Camera {
        let (position, half) = (self.place(self.eye), self.view.size().y / 2.0);
        Camera {
            position,
            target: position * Vec3::new(1.0, 1.0, 0.0),
            fov: (2.0 * libm::atan2(half, self.eye.z)) as f32,
            near: (self.eye.z / 4.0) as f32,
            shift: Vec2::Y * ((self.eye.y - self.view.centre().y) / half) as f32,
        }
    }

    /// Where a point of the level is in the frame.
    pub(super) fn place(self, point: DVec3) -> Vec3 {
        (point - self.origin).as_vec3()
    }

    /// How many times as far off the plane at `z` is as the plane of play.
    fn scale_at(self, z: f64) -> f64 {
        (1.0 - z / self.eye.z).clamp(0.0, MAX_DISTANCE)
    }

    /// What is seen of the plane at `z`.
    pub(super) fn view_at(self, z: f64) -> Rect {
        let (eye, scale) = (self.eye.truncate(), self.scale_at(z));
        self.view.moved(-eye).scaled(DVec2::splat(scale)).moved(eye)
    }

    /// Where something that reaches as far as `back` must be to show, or to cast a shadow that does.
    pub(super) fn near(self, back: f64) -> Rect {
        self.view_at(back).union(self.view).grown(MARGIN * self.view.size().y)
    }

    /// A canvas for all that is [`near`](Self::near). It is finer than the screen, and has a power
    /// of two pixels to a unit, so that tiles meet exactly.
    pub(super) fn viewport(self, back: f64) -> Viewport {
        let pixels = (2.0 * self.unit / self.scale_at(back).max(1.0)).min(4096.0) as u32;
        let unit = DVec2::splat(pixels.next_power_of_two().into());
        let Rect { min, max } = self.near(back).inverted().scaled(unit);
        Viewport { unit, visible: Rect { min: snap(min), max: snap(max) } }
    }
}
