//! Lighting, one row of the picture at a time.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16, i32x16};
use gamma_render::{Frame, Glow, Premultiplied};
use glam::{UVec2, Vec2};

use crate::bitmap::{Bitmap, pack};
use crate::lanes::{self, LANES, Pixels};

/// What lighting needs, kept between frames so that it allocates nothing.
#[derive(Default)]
pub(crate) struct LightPass {
    ambient: Premultiplied,
    glows: Vec<Glow>,
    /// The light that reaches each pixel of the current row.
    row: Bitmap,
}

impl LightPass {
    /// Takes the lights of a frame that is about to be drawn.
    pub(crate) fn set_lights(&mut self, frame: &Frame) {
        self.ambient = frame.lighting.base();
        self.glows.clear();
        self.glows.reserve(frame.lighting.lights.len());
        self.glows.extend(frame.glows());
        self.row.resize(UVec2::new(frame.size.x, 1));
    }

    /// Multiplies every pixel in `rows` of `picture` by the light that reaches it.
    pub(crate) fn apply(&mut self, level: Level, picture: &mut Bitmap, rows: &Range<u32>) {
        dispatch!(level, simd => self.apply_with(simd, picture, rows));
    }

    #[inline(always)]
    fn apply_with<S: Simd>(&mut self, simd: S, picture: &mut Bitmap, rows: &Range<u32>) {
        let (width, row) = (picture.stride(), self.row.pixels_mut());
        for y in rows.start as u16..rows.end as u16 {
            row.fill(pack(self.ambient));
            for glow in &self.glows {
                if (glow.area.top..glow.area.bottom).contains(&y) {
                    add_glow(simd, glow, y, row);
                }
            }
            // The last vector runs on into the next row, which white light leaves alone.
            row[width..].fill(u32::MAX);
            let pixels = &mut picture.pixels_mut()[usize::from(y) * width..];
            for x in (0..width).step_by(LANES) {
                let light = lanes::load(simd, row, x);
                let lit = lanes::times(lanes::load(simd, pixels, x), light);
                lanes::store(lit, pixels, x);
            }
        }
    }
}

/// Adds [`Glow::at`] to a row. Every operation on floats is one that IEEE 754 defines exactly.
#[inline(always)]
fn add_glow<S: Simd>(simd: S, glow: &Glow, y: u16, row: &mut [u32]) {
    let color = Pixels::splat(simd, pack(glow.color));
    let dy = f32::from(y) + 0.5 - glow.position.y;
    // Starting on a whole vector lets the CPU hand one light's stores straight to the next.
    let start = usize::from(glow.area.left) / LANES * LANES;
    for x in (start..glow.area.right.into()).step_by(LANES) {
        let dx = (lanes::numbers(simd) + x as i32).to_float::<f32x16<S>>() + 0.5 - glow.position.x;
        let squared = dx * dx + dy * dy;
        let near = (squared * -glow.falloff + 1.0).max(0.0);
        let mut share = near * near;
        if glow.axis != Vec2::ZERO {
            let along = dx * glow.axis.x + dy * glow.axis.y;
            share *= (along / (squared + Glow::NEAREST).sqrt() + glow.sideways).clamp(0.0, 1.0);
        }
        let share = (share * 255.0 + 0.5).to_int::<i32x16<S>>();
        let light = lanes::scale(color, share.bitcast());
        lanes::store(lanes::plus(lanes::load(simd, row, x), light), row, x);
    }
}
