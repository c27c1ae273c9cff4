//! The renderers that `--renderer`, or `--backend`, chooses between.

use gamma_engine::render::{RenderError, RenderHelper, RendererFactory};
use gamma_engine::{did_you_mean, offering, same_name};
use gamma_render_headless::HeadlessRenderer;

use crate::{App, AppError};

/// A choice of renderer.
#[derive(Clone)]
pub(crate) enum Backend {
    /// wgpu if there is a GPU, and otherwise headless.
    Auto,
    /// Vulkan, Metal, DirectX or GL.
    Wgpu,
    /// The CPU, with the same result on every machine.
    Headless,
    /// One that the program brings.
    Own(RendererFactory),
}

impl Backend {
    /// The program's own of this name, or else the stock one.
    pub(crate) fn named(app: &App, name: &str) -> Result<Self, AppError> {
        let own = app.backends.iter().map(|(name, open)| (&**name, Self::Own(open.clone())));
        let stock = [("auto", Self::Auto), ("wgpu", Self::Wgpu), ("headless", Self::Headless)];
        let all = own.chain(stock);
        let found = all.clone().find(|(known, _)| same_name(known, name));
        found.map(|(_, backend)| backend).ok_or_else(|| {
            let names: Vec<_> = all.map(|(name, _)| name).collect();
            let hint = match did_you_mean(name, names.iter().copied()) {
                None => format!("; this program has `{}`", names.join("`, `")),
                like => offering(like),
            };
            format!("there is no renderer `{}`{hint}", name.escape_debug()).into()
        })
    }

    /// A renderer with no window.
    pub(crate) fn offscreen(self) -> Result<Box<dyn RenderHelper>, RenderError> {
        #[cfg(feature = "wgpu")]
        if let Self::Auto | Self::Wgpu = self {
            let insists = matches!(self, Self::Wgpu);
            match gamma_render_wgpu::WgpuRenderer::offscreen() {
                Ok(gpu) if insists || !gpu.is_software() => return Ok(Box::new(gpu)),
                Err(error) if insists => return Err(error),
                _ => {}
            }
        }
        match self {
            Self::Own(open) => open(),
            Self::Wgpu => Err(RenderError::Device("this program was built without wgpu".into())),
            Self::Auto | Self::Headless => Ok(Box::new(HeadlessRenderer::new())),
        }
    }
}
