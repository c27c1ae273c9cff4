//! The renderers that `--renderer` chooses between.

use gamma_engine::render::{RenderError, RenderHelper};
use gamma_render_headless::HeadlessRenderer;

/// A choice of renderer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Backend {
    /// wgpu if there is a GPU, and otherwise headless
    Auto,
    /// Vulkan, Metal, DirectX or GL
    Wgpu,
    /// The CPU, with the same result on every machine
    Headless,
}

impl Backend {
    /// A renderer with no window.
    pub(crate) fn offscreen(self) -> Result<Box<dyn RenderHelper>, RenderError> {
        #[cfg(feature = "wgpu")]
        if self != Self::Headless {
            match gamma_render_wgpu::WgpuRenderer::offscreen() {
                Ok(gpu) if self == Self::Wgpu || !gpu.is_software() => return Ok(Box::new(gpu)),
                Err(error) if self == Self::Wgpu => return Err(error),
                _ => {}
            }
        }
        match self {
            Self::Wgpu => Err(RenderError::Device("this program was built without wgpu".into())),
            _ => Ok(Box::new(HeadlessRenderer::new())),
        }
    }
}
