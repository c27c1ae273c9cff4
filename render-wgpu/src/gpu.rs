//! Finding a device, and turning its failures into errors.

use std::fmt::{Debug, Display};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use gamma_render::{Image, RenderError};
use wgpu::rwh::{HasDisplayHandle, HasWindowHandle};
use wgpu::{Backends, PowerPreference, Surface};

use crate::shaders::Shaders;

/// A driver that takes longer than this over one frame has hung.
const TIMEOUT: Duration = Duration::from_secs(60);

/// The format of textures. Like that of targets, it is not sRGB: the stored values are blended.
pub(crate) const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

/// Anything with raw window and display handles, such as an `Arc<winit::window::Window>`.
pub trait Window: HasWindowHandle + HasDisplayHandle + Debug + Send + Sync + 'static {}

impl<T: HasWindowHandle + HasDisplayHandle + Debug + Send + Sync + 'static> Window for T {}

/// What pictures are shown in.
#[cfg(not(target_family = "wasm"))]
pub(crate) type Target = Arc<dyn Window>;
#[cfg(target_family = "wasm")]
pub(crate) type Target = wgpu::web_sys::HtmlCanvasElement;

pub(crate) struct Gpu {
    pub(crate) shaders: Shaders,
    pub(crate) queue: wgpu::Queue,
    pub(crate) device: wgpu::Device,
    pub(crate) adapter: wgpu::Adapter,
    pub(crate) instance: wgpu::Instance,
    /// The longest side of a texture or a picture.
    pub(crate) max_side: u32,
    /// The first thing that went wrong. Left alone, wgpu would panic over it.
    failure: Arc<OnceLock<String>>,
}

impl Gpu {
    /// Opens an adapter of one of `backends`. With a window, it also gives a surface for it.
    pub(crate) async fn connect(
        backends: Backends,
        window: Option<&Target>,
    ) -> Result<(Self, Option<Surface<'static>>), RenderError> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
            backends,
            flags: wgpu::InstanceFlags::empty().with_env(),
            #[cfg(not(target_family = "wasm"))]
            display: window.map(|window| Box::new(window.clone()) as _),
            ..wgpu::InstanceDescriptor::new_without_display_handle()
        });
        let surface = window.map(|window| surface_for(&instance, window)).transpose();
        let options = wgpu::RequestAdapterOptions {
            compatible_surface: surface.as_ref().ok().and_then(Option::as_ref),
            // With no preference, a software adapter may come before a real one.
            power_preference: PowerPreference::from_env()
                .unwrap_or(PowerPreference::HighPerformance),
            ..Default::default()
        };
        let adapter = instance.request_adapter(&options).await.map_err(device_error)?;
        // With no adapter there is no surface either, but only the adapter's error says why.
        let surface = surface.map_err(device_error)?;
        Ok((Self::open(instance, adapter).await?, surface))
    }

    async fn open(instance: wgpu::Instance, adapter: wgpu::Adapter) -> Result<Self, RenderError> {
        let limits = adapter.limits();
        let max_side = limits.max_texture_dimension_2d.min(Image::MAX_SIDE);
        let options = wgpu::DeviceDescriptor { required_limits: limits, ..Default::default() };
        let (device, queue) = adapter.request_device(&options).await.map_err(device_error)?;

        let failure = Arc::new(OnceLock::new());
        let (on_error, on_loss) = (failure.clone(), failure.clone());
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| {
            on_error.get_or_init(|| error.to_string());
        }));
        device.set_device_lost_callback(move |reason, detail| {
            on_loss.get_or_init(|| format!("the graphics device was lost ({reason:?}) {detail}"));
        });
        let shaders = Shaders::new(&device);
        Ok(Self { shaders, queue, device, adapter, instance, max_side, failure })
    }

    /// The format of what is drawn on. Mesa's software driver fills rectangles twice as fast in
    /// BGRA, but not every GL has that.
    pub(crate) fn target_format(&self) -> wgpu::TextureFormat {
        let is_gl = self.adapter.get_info().backend == wgpu::Backend::Gl;
        if is_gl { FORMAT } else { wgpu::TextureFormat::Bgra8Unorm }
    }

    /// A buffer to copy into, and then to use as `usage`.
    pub(crate) fn buffer(&self, size: u64, usage: wgpu::BufferUsages) -> wgpu::Buffer {
        let usage = usage | wgpu::BufferUsages::COPY_DST;
        let buffer = wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false };
        self.device.create_buffer(&buffer)
    }

    /// Fails once the device has failed, and from then on.
    pub(crate) fn check(&self) -> Result<(), RenderError> {
        self.failure.get().map_or(Ok(()), |failure| Err(device_error(failure.trim_end())))
    }

    /// Waits for all the work that was submitted. A page cannot wait, and its browser paces its frames.
    pub(crate) fn wait(&self) -> Result<(), RenderError> {
        let everything = wgpu::PollType::Wait { submission_index: None, timeout: Some(TIMEOUT) };
        if cfg!(not(target_family = "wasm")) {
            self.device.poll(everything).map_err(device_error)?;
        }
        self.check()
    }

    pub(crate) fn encoder(&self) -> wgpu::CommandEncoder {
        self.device.create_command_encoder(&Default::default())
    }

    pub(crate) fn submit(&self, encoder: wgpu::CommandEncoder) {
        self.queue.submit([encoder.finish()]);
    }
}

pub(crate) fn surface_for(
    instance: &wgpu::Instance,
    window: &Target,
) -> Result<Surface<'static>, wgpu::CreateSurfaceError> {
    instance.create_surface(cfg_select! {
        target_family = "wasm" => wgpu::SurfaceTarget::Canvas(window.clone()),
        _ => window.clone(),
    })
}

pub(crate) fn device_error(cause: impl Display) -> RenderError {
    RenderError::Device(cause.to_string())
}
