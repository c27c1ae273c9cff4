//! Showing pictures in a window.

use gamma_render::{Color, RenderError};
use glam::UVec2;
use wgpu::{CurrentSurfaceTexture as Got, Surface};

use crate::gpu::{Gpu, Target, device_error, surface_for};
use crate::pipelines::{cover, covering};
use crate::texture::{Texture, begin_pass};

pub(crate) struct Screen {
    /// `None` once lost. The old one must go before the window can have a new one.
    surface: Option<Surface<'static>>,
    /// What the surface is configured for; zero when it must be configured again.
    size: UVec2,
    /// The pipeline that copies a picture to the surface, and the format that it was made for.
    copy: Option<(wgpu::TextureFormat, wgpu::RenderPipeline)>,
    pub(crate) before_presenting: Box<dyn Fn() + Send + Sync>,
    window: Target,
}

impl Screen {
    pub(crate) fn new(window: Target, surface: Surface<'static>) -> Self {
        let before_presenting = Box::new(|| {});
        Self { surface: Some(surface), size: UVec2::ZERO, copy: None, before_presenting, window }
    }

    /// Presents `picture`. A surface that is outdated or lost is mended and tried once more,
    /// and one that is suboptimal is mended for the next picture.
    /// While the window is hidden or changing size, the picture may be skipped.
    pub(crate) fn show(&mut self, gpu: &Gpu, picture: &Texture) -> Result<(), RenderError> {
        for _ in 0..2 {
            match self.configured(gpu, picture.size())?.get_current_texture() {
                Got::Success(target) => self.present(gpu, picture, target),
                Got::Suboptimal(target) => {
                    self.present(gpu, picture, target);
                    self.size = UVec2::ZERO;
                    break;
                }
                Got::Timeout | Got::Occluded | Got::Validation => {}
                Got::Outdated => self.size = UVec2::ZERO,
                Got::Lost => (self.surface, self.size) = (None, UVec2::ZERO),
            }
            if self.size != UVec2::ZERO {
                break;
            }
        }
        Ok(())
    }

    fn present(&mut self, gpu: &Gpu, picture: &Texture, target: wgpu::SurfaceTexture) {
        let format = target.texture.format();
        self.copy.take_if(|(known, _)| *known != format);
        let (_, copy) = self.copy.get_or_insert_with(|| (format, covering(gpu, format.into())));
        let (view, mut encoder) = (target.texture.create_view(&Default::default()), gpu.encoder());
        cover(&mut begin_pass(&mut encoder, &view, Color::BLACK.into()), copy, &picture.binding);
        gpu.submit(encoder);
        (self.before_presenting)();
        gpu.queue.present(target);
    }

    fn configured(&mut self, gpu: &Gpu, size: UVec2) -> Result<&Surface<'static>, RenderError> {
        let surface = match self.surface.take() {
            Some(surface) => surface,
            None => surface_for(&gpu.instance, &self.window).map_err(device_error)?,
        };
        if self.size != size {
            let config = surface.get_default_config(&gpu.adapter, size.x, size.y);
            let mut config = config.ok_or_else(|| device_error("the window cannot be drawn on"))?;
            let mut formats = surface.get_capabilities(&gpu.adapter).formats.into_iter();
            let plain = formats.find(|format| format.add_srgb_suffix() != *format);
            config.format = plain.unwrap_or(config.format);
            config.present_mode = wgpu::PresentMode::Fifo;
            surface.configure(&gpu.device, &config);
            gpu.check()?;
            self.size = size;
        }
        Ok(self.surface.insert(surface))
    }
}
