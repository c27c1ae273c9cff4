//! The renderers that can fill a window.

use std::num::NonZeroU32;
use std::sync::Arc;

use gamma_engine::render::{
    Color, Frame, Image, Mesh, MeshId, RenderError, RenderHelper, RendererFactory, TextureId,
};
use gamma_render_headless::HeadlessRenderer;
use winit::window::Window;

pub(super) type Renderer = Box<dyn RenderHelper>;

/// Which renderer to open.
#[derive(Clone)]
pub(super) enum Backend {
    Cpu,
    /// wgpu, on any adapter.
    Wgpu,
    /// wgpu, unless the only adapter that can draw in the window is software.
    Hardware,
    /// The program's own.
    Own(RendererFactory),
}

impl Backend {
    /// Each renderer tells winit when it presents. On Wayland winit then asks for no frame while the
    /// window is hidden, when presenting would block.
    pub(super) fn open(&self, window: &Arc<Window>) -> Result<Renderer, RenderError> {
        let source = match self {
            Self::Cpu => Source::Cpu(HeadlessRenderer::new().into()),
            Self::Own(open) => Source::Own(open()?),
            Self::Wgpu | Self::Hardware => return self.open_wgpu(window.clone()),
        };
        let context = softbuffer::Context::new(window.clone()).map_err(device_error)?;
        let surface = softbuffer::Surface::new(&context, window.clone()).map_err(device_error)?;
        Ok(Box::new(Copying { source, surface }))
    }

    #[cfg(feature = "wgpu")]
    fn open_wgpu(&self, window: Arc<Window>) -> Result<Renderer, RenderError> {
        let mut renderer = gamma_render_wgpu::WgpuRenderer::for_window(window.clone())?;
        if matches!(self, Self::Hardware) && renderer.is_software() {
            return Err(RenderError::Device("the GPU cannot draw in this window".into()));
        }
        renderer.before_presenting(move || window.pre_present_notify());
        Ok(Box::new(renderer))
    }

    #[cfg(not(feature = "wgpu"))]
    fn open_wgpu(&self, _: Arc<Window>) -> Result<Renderer, RenderError> {
        Err(RenderError::Device("this program was built without `wgpu`".into()))
    }

    /// Whether it presents through a swap chain, which waits for the display.
    pub(super) fn has_swap_chain(&self) -> bool {
        matches!(self, Self::Wgpu | Self::Hardware)
    }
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

/// Copies to the window the pixels of a renderer that knows no window.
struct Copying {
    source: Source,
    surface: softbuffer::Surface<Arc<Window>, Arc<Window>>,
}

enum Source {
    /// Its pixels are read where they lie.
    Cpu(Box<HeadlessRenderer>),
    Own(Renderer),
}

impl Source {
    fn renderer(&mut self) -> &mut dyn RenderHelper {
        match self {
            Self::Cpu(renderer) => &mut **renderer,
            Self::Own(renderer) => &mut **renderer,
        }
    }
}

impl RenderHelper for Copying {
    fn name(&self) -> &str {
        match &self.source {
            Source::Cpu(renderer) => renderer.name(),
            Source::Own(renderer) => renderer.name(),
        }
    }

    fn set_texture(&mut self, id: TextureId, image: &Image) -> Result<(), RenderError> {
        self.source.renderer().set_texture(id, image)
    }

    fn set_mesh(&mut self, id: MeshId, mesh: &Mesh) -> Result<(), RenderError> {
        self.source.renderer().set_mesh(id, mesh)
    }

    fn draw(&mut self, frame: &Frame) -> Result<(), RenderError> {
        let [Some(width), Some(height)] = frame.size.to_array().map(NonZeroU32::new) else {
            return Ok(());
        };
        self.source.renderer().draw(frame)?;
        self.surface.resize(width, height).map_err(device_error)?;
        let window = self.surface.window().clone();
        let mut buffer = self.surface.buffer_mut().map_err(device_error)?;
        match &mut self.source {
            Source::Cpu(renderer) => {
                for (shown, drawn) in buffer.iter_mut().zip(renderer.pixels()) {
                    *shown = drawn & 0xff_ffff;
                }
            }
            Source::Own(renderer) => {
                let picture = renderer.read_pixels()?;
                if picture.size() != frame.size {
                    let (drawn, asked) = (picture.size(), frame.size);
                    let name = renderer.name();
                    return Err(RenderError::Device(format!("{name} drew {drawn}, not {asked}")));
                }
                for (shown, &Color([red, green, blue, _])) in
                    buffer.iter_mut().zip(picture.pixels())
                {
                    *shown = u32::from_be_bytes([0, red, green, blue]);
                }
            }
        }
        window.pre_present_notify();
        buffer.present().map_err(device_error)
    }

    fn read_pixels(&mut self) -> Result<Image, RenderError> {
        self.source.renderer().read_pixels()
    }
}
