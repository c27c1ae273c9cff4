//! A wgpu renderer for the Gamma platformer engine.
//!
//! Each quad is one instance, and textures share an atlas, so that a frame is a handful of draw
//! calls. `WGPU_BACKEND=vulkan` (or `metal`, `dx12`, `gl`) picks the graphics API.
//!
//! ```no_run
//! use gamma_render::{Frame, RenderHelper};
//! use gamma_render_wgpu::WgpuRenderer;
//!
//! let mut renderer = WgpuRenderer::offscreen()?;
//! renderer.draw(&Frame { size: [320, 180].into(), ..Frame::default() })?;
//! let picture = renderer.read_pixels()?;
//! # Ok::<(), gamma_render::RenderError>(())
//! ```

mod batch;
#[cfg(target_family = "wasm")]
mod browser;
mod frame_renderer;
mod gpu;
mod instances;
#[cfg(feature = "perspective")]
mod meshes;
mod pages;
mod pipelines;
mod screen;
mod shaders;
mod shortcuts;
#[cfg(test)]
mod tests;
mod texture;

use gamma_render::{Frame, Image, RenderError, RenderHelper, TextureId};
use wgpu::Backends;

#[cfg(target_family = "wasm")]
pub use crate::browser::WebApi;
use crate::frame_renderer::FrameRenderer;
pub use crate::gpu::Window;
use crate::gpu::{Gpu, Target};
use crate::screen::Screen;

/// Draws frames on a GPU, into a window or into memory.
pub struct WgpuRenderer {
    screen: Option<Screen>,
    frame_renderer: FrameRenderer,
    gpu: Gpu,
}

impl WgpuRenderer {
    /// A renderer with no window. Where there is no adapter, the error says so.
    #[cfg(not(target_family = "wasm"))]
    pub fn offscreen() -> Result<Self, RenderError> {
        Self::new(chosen_backends(), None)
    }

    /// A renderer that also shows each frame in `window`, such as an `Arc<winit::window::Window>`.
    ///
    /// Give each frame the window's size in pixels; nothing else is needed when that changes.
    /// Dropping the renderer frees the window for another.
    #[cfg(not(target_family = "wasm"))]
    pub fn for_window(window: impl Window) -> Result<Self, RenderError> {
        Self::new(chosen_backends(), Some(std::sync::Arc::new(window)))
    }

    #[cfg(not(target_family = "wasm"))]
    fn new(backends: Backends, window: Option<Target>) -> Result<Self, RenderError> {
        // GL is slow to load, so it comes second. But outside a desktop session, Mesa's Vulkan
        // prints an error about this variable, which no caller could silence.
        let mut order = [Backends::PRIMARY, Backends::GL];
        if cfg!(target_os = "linux") && std::env::var_os("XDG_RUNTIME_DIR").is_none() {
            order.reverse();
        }
        let mut failure = String::from("no graphics adapter was found");
        let mut groups = order.into_iter().filter(|group| group.intersects(backends));
        let connected = groups.find_map(|group| {
            let connected = pollster::block_on(Self::connect(backends & group, window.clone()));
            connected.inspect_err(|cause| failure += &format!("\n  wgpu said: {cause}")).ok()
        });
        connected.ok_or(RenderError::Device(failure))
    }

    async fn connect(backends: Backends, window: Option<Target>) -> Result<Self, RenderError> {
        let (gpu, surface) = Gpu::connect(backends, window.as_ref()).await?;
        let screen = window.zip(surface).map(|(window, surface)| Screen::new(window, surface));
        let mut renderer = Self { screen, frame_renderer: FrameRenderer::new(&gpu), gpu };
        renderer.set_texture(TextureId::WHITE, &Image::white())?;
        Ok(renderer)
    }

    /// Calls `notify` just before each frame goes to the window, and not for one that is skipped.
    ///
    /// With winit, call `pre_present_notify` there. Otherwise on Wayland `draw` blocks for as long
    /// as the window is hidden.
    pub fn before_presenting(&mut self, notify: impl Fn() + Send + Sync + 'static) {
        if let Some(screen) = &mut self.screen {
            screen.before_presenting = Box::new(notify);
        }
    }

    /// The adapter and its graphics API, for a message.
    pub fn adapter(&self) -> String {
        let info = self.gpu.adapter.get_info();
        format!("{} on {}", info.name, info.backend)
    }

    /// Whether the adapter only imitates a GPU. The headless renderer is much quicker than those.
    pub fn is_software(&self) -> bool {
        self.gpu.adapter.get_info().device_type == wgpu::DeviceType::Cpu
    }

    /// Waits until the GPU has drawn everything. `draw` returns as soon as the work is queued.
    pub fn finish(&self) -> Result<(), RenderError> {
        self.gpu.wait()
    }
}

#[cfg(not(target_family = "wasm"))]
fn chosen_backends() -> Backends {
    Backends::from_env().unwrap_or(Backends::all())
}

impl RenderHelper for WgpuRenderer {
    fn name(&self) -> &str {
        "wgpu"
    }

    fn set_texture(&mut self, id: TextureId, image: &Image) -> Result<(), RenderError> {
        RenderError::check_size(image.size(), self.gpu.max_side)?;
        self.frame_renderer.pages.insert(&self.gpu, id, image);
        self.gpu.check()
    }

    #[cfg(feature = "perspective")]
    fn set_mesh(
        &mut self,
        id: gamma_render::MeshId,
        mesh: &gamma_render::Mesh,
    ) -> Result<(), RenderError> {
        self.frame_renderer.meshes.buffers.insert(&self.gpu, id, mesh)
    }

    fn draw(&mut self, frame: &Frame) -> Result<(), RenderError> {
        if !frame.has_area() {
            // Each upload of a texture or a mesh holds memory until something is submitted.
            self.gpu.queue.submit([]);
            return self.gpu.wait();
        }
        RenderError::check_size(frame.size, self.gpu.max_side)?;
        let picture = self.frame_renderer.draw(&self.gpu, frame)?;
        if let Some(screen) = &mut self.screen {
            screen.show(&self.gpu, picture)?;
        }
        self.gpu.check()
    }

    fn read_pixels(&mut self) -> Result<Image, RenderError> {
        if cfg!(target_family = "wasm") {
            return Err(RenderError::Device("a page cannot wait for a GPU's pixels".into()));
        }
        let picture = self.frame_renderer.picture.as_ref();
        picture.map_or(Ok(Image::default()), |picture| picture.read(&self.gpu))
    }
}
