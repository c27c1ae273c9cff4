//! The two renderers that can fill a window.

use std::num::NonZeroU32;
use std::sync::Arc;

use gamma_engine::render::{Frame, Image, RenderError, RenderHelper, TextureId};
use gamma_render_headless::HeadlessRenderer;
use winit::window::Window;

pub(super) type Renderer = Box<dyn RenderHelper>;

/// Opens wgpu, or else the CPU renderer, whose pixels are copied to the window.
pub(super) fn open(window: &Arc<Window>, uses_gpu: bool) -> Result<Renderer, RenderError> {
    if uses_gpu {
        #[cfg(feature = "wgpu")]
        return Ok(Box::new(gamma_render_wgpu::WgpuRenderer::for_window(window.clone())?));
        #[cfg(not(feature = "wgpu"))]
        return Err(RenderError::Device("this program was built without `wgpu`".into()));
    }
    let context = softbuffer::Context::new(window.clone()).map_err(device_error)?;
    let surface = softbuffer::Surface::new(&context, window.clone()).map_err(device_error)?;
    Ok(Box::new(SoftwareRenderer { renderer: HeadlessRenderer::new(), surface }))
}

/// Whether there is a real GPU. The answer takes as long as its driver does to start.
pub(super) fn has_gpu() -> bool {
    #[cfg(feature = "wgpu")]
    return gamma_render_wgpu::WgpuRenderer::offscreen().is_ok_and(|gpu| !gpu.is_software());
    #[cfg(not(feature = "wgpu"))]
    false
}

fn device_error(error: softbuffer::SoftBufferError) -> RenderError {
    RenderError::Device(format!("cannot draw in the window: {error}"))
}

struct SoftwareRenderer {
    renderer: HeadlessRenderer,
    surface: softbuffer::Surface<Arc<Window>, Arc<Window>>,
}

impl RenderHelper for SoftwareRenderer {
    fn name(&self) -> &str {
        self.renderer.name()
    }

    fn set_texture(&mut self, id: TextureId, image: &Image) -> Result<(), RenderError> {
        self.renderer.set_texture(id, image)
    }

    fn draw(&mut self, frame: &Frame) -> Result<(), RenderError> {
        let [Some(width), Some(height)] = frame.size.to_array().map(NonZeroU32::new) else {
            return Ok(());
        };
        self.renderer.draw(frame)?;
        self.surface.resize(width, height).map_err(device_error)?;
        let mut buffer = self.surface.buffer_mut().map_err(device_error)?;
        for (shown, drawn) in buffer.iter_mut().zip(self.renderer.pixels()) {
            *shown = drawn & 0xff_ffff;
        }
        buffer.present().map_err(device_error)
    }

    fn read_pixels(&mut self) -> Result<Image, RenderError> {
        self.renderer.read_pixels()
    }
}
