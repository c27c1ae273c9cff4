//! The screen in macroquad: one sheet of images, and draw calls as large as it can make them.
//!
//! Its `draw` only fills vertex arrays, and calls no OpenGL. Gamma's also records and submits.
//!
//! On Mesa, smaller draw calls, a render target with no depth buffer, EGL, and no dithering all
//! leave its whole frame as it is.

use gamma_engine::render::Image;
use macroquad::conf::Conf;
use macroquad::miniquad::{conf, gl};
use macroquad::prelude::{
    BLACK, DrawTextureParams, FilterMode, Rect, Texture2D, WHITE, clear_background,
    draw_texture_ex, get_internal_gl, get_screen_data,
};

use super::workload::{self, SCREEN, SIDE};
use super::{Painter, Sprite, screenshot};
use crate::race::Outcome;

/// Its indices have 16 bits.
const QUADS_IN_A_CALL: usize = 16_000;

/// Runs `work` where macroquad can draw. A process can do this only once.
pub(crate) fn with_window(work: impl FnOnce() + 'static) {
    let window = conf::Conf {
        window_width: SCREEN.x as i32,
        window_height: SCREEN.y as i32,
        sample_count: 0,
        ..Default::default()
    };
    let settings = Conf {
        miniquad_conf: window,
        default_filter_mode: FilterMode::Nearest,
        draw_call_vertex_capacity: 4 * QUADS_IN_A_CALL,
        draw_call_index_capacity: 6 * QUADS_IN_A_CALL,
        ..Conf::default()
    };
    macroquad::Window::from_config(settings, async { work() });
}

pub(super) struct Macroquad {
    /// The images, one below another.
    sheet: Texture2D,
}

impl Macroquad {
    pub(super) fn new() -> Self {
        let images = workload::images();
        let bytes: Vec<_> = images.iter().flat_map(Image::pixels).flat_map(|it| it.0).collect();
        let sheet = Texture2D::from_rgba8(SIDE as u16, SIDE as u16 * images.len() as u16, &bytes);
        sheet.set_filter(FilterMode::Nearest);
        Self { sheet }
    }
}

impl Painter for Macroquad {
    fn name(&self) -> &'static str {
        "macroquad"
    }

    fn tolerance(&self) -> u8 {
        3
    }

    fn go_to(&mut self, _: i32) {
        clear_background(BLACK);
    }

    fn draw(&mut self, sprites: &[Sprite]) -> Outcome<()> {
        let side = SIDE as f32;
        for &Sprite { image, corner, .. } in sprites {
            let source = Some(Rect::new(0.0, image as f32 * side, side, side));
            let params = DrawTextureParams { source, ..Default::default() };
            draw_texture_ex(&self.sheet, corner.x as f32, corner.y as f32, WHITE, params);
        }
        Ok(())
    }

    fn finish(&mut self) -> Outcome<()> {
        // SAFETY: this is macroquad's thread, its context is current, and nothing else borrows it.
        unsafe {
            get_internal_gl().flush();
            gl::glFinish();
        }
        Ok(())
    }

    fn picture(&mut self) -> Outcome<Image> {
        let screen = get_screen_data();
        let upright: Vec<_> = screen.get_image_data().rchunks(screen.width()).flatten().collect();
        Ok(screenshot(|pixel| [0, 1, 2].map(|channel| upright[pixel][channel])))
    }
}
