//! Drawing on a page.

use gamma_render::RenderError;
use wgpu::Backends;
use wgpu::web_sys::HtmlCanvasElement;

use crate::WgpuRenderer;

/// A browser's ways to a GPU.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WebApi {
    /// The quicker, where there is one.
    WebGpu,
    /// Nearly every browser has it.
    WebGl2,
}

impl WgpuRenderer {
    /// A renderer that shows each frame on `canvas`, and sizes that to fit. It cannot read pixels.
    ///
    /// A canvas keeps the first API that it is given, even if this fails, so try another on a new one.
    /// Only the canvas's event `webglcontextlost` tells of a lost WebGL context.
    pub async fn for_canvas(canvas: HtmlCanvasElement, api: WebApi) -> Result<Self, RenderError> {
        let backend = match api {
            WebApi::WebGpu => Backends::BROWSER_WEBGPU,
            WebApi::WebGl2 => Backends::GL,
        };
        Self::connect(backend, Some(canvas)).await
    }
}
