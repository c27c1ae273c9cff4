//! A canvas, and whichever renderer fills it.

use std::cell::Cell;
use std::rc::Rc;

use gamma_engine::render::{RenderError, RenderHelper};
use gamma_render_headless::HeadlessRenderer;
#[cfg(feature = "wgpu")]
use gamma_render_wgpu::{WebApi, WgpuRenderer};
use glam::{DVec2, UVec2};
use wasm_bindgen::{Clamped, JsCast};
use web_sys::{CanvasRenderingContext2d, Element, Event, HtmlCanvasElement, ImageData, MouseEvent};

use super::page;
use crate::Session;

/// With more pixels than this, the CPU draws at a half or a third of the display's density.
const MOST_CPU_PIXELS: f64 = 1920.0 * 1080.0;

pub(super) struct Screen {
    /// The element that the canvas fills.
    frame: Element,
    canvas: HtmlCanvasElement,
    renderer: Renderer,
    /// Whether the browser has taken back the canvas's WebGL context.
    is_lost: Rc<Cell<bool>>,
}

enum Renderer {
    #[cfg_attr(not(feature = "wgpu"), expect(dead_code, reason = "only the CPU draws"))]
    Gpu(Box<dyn RenderHelper>),
    /// With the bytes that go to the canvas.
    Cpu(Box<HeadlessRenderer>, CanvasRenderingContext2d, Vec<[u8; 4]>),
}

impl Screen {
    /// Opens the renderer that `?renderer=` names. Else it is the first with a real GPU, or the CPU.
    pub(super) async fn open() -> Result<Self, RenderError> {
        let chosen = page::parameter("renderer");
        #[cfg(feature = "wgpu")]
        for (name, api) in [("webgpu", WebApi::WebGpu), ("webgl2", WebApi::WebGl2)] {
            if chosen.as_ref().is_some_and(|chosen| chosen != name) {
                continue;
            }
            let canvas: HtmlCanvasElement = page::new_element("canvas");
            match WgpuRenderer::for_canvas(canvas.clone(), api).await {
                Ok(gpu) if chosen.is_some() || !gpu.is_software() => {
                    return Ok(Self::new(name, canvas, Renderer::Gpu(Box::new(gpu))));
                }
                Err(error) if chosen.is_some() => return Err(error),
                _ => {}
            }
        }
        match chosen.as_deref() {
            None | Some("headless") => Self::on_cpu(),
            Some(other) => Err(RenderError::Device(format!("there is no renderer `{other}`"))),
        }
    }

    fn on_cpu() -> Result<Self, RenderError> {
        let canvas: HtmlCanvasElement = page::new_element("canvas");
        let context = canvas.get_context("2d").ok().flatten().ok_or_else(refusal)?;
        let renderer = Renderer::Cpu(Box::default(), context.unchecked_into(), Vec::new());
        Ok(Self::new("headless", canvas, renderer))
    }

    fn new(name: &str, canvas: HtmlCanvasElement, renderer: Renderer) -> Self {
        _ = canvas.set_attribute("data-renderer", name);
        let is_lost = Rc::new(Cell::new(false));
        let on_loss = is_lost.clone();
        page::on(&canvas, "webglcontextlost", move |_: Event| on_loss.set(true));
        Self { frame: page::element("screen"), canvas, renderer, is_lost }
    }

    /// Draws a frame. If a GPU fails, the CPU takes over.
    pub(super) fn draw(&mut self, session: &mut Session) -> Result<(), RenderError> {
        let size = self.size();
        let drawn = match &mut self.renderer {
            _ if size.min_element() == 0 => return Ok(()),
            _ if self.is_lost.get() => {
                Err(RenderError::Device("the GPU's context was lost".into()))
            }
            Renderer::Gpu(renderer) => session.draw(&mut **renderer, size),
            Renderer::Cpu(renderer, context, bytes) => {
                session.draw(&mut **renderer, size)?;
                if [self.canvas.width(), self.canvas.height()] != size.to_array() {
                    self.canvas.set_width(size.x);
                    self.canvas.set_height(size.y);
                }
                Ok(copy(renderer.pixels(), size.x, bytes, context)?)
            }
        };
        if let Err(cause) = drawn {
            session.notify(&format!("Drawing on the CPU: {cause}"));
            session.renderer_changed();
            *self = Self::on_cpu()?;
            return self.draw(session);
        }
        // It takes the place of the progress bar, or of a canvas that has failed.
        if !self.canvas.is_connected() {
            self.frame.replace_children_with_node_1(&self.canvas);
        }
        Ok(())
    }

    /// The pixel of the frame that the mouse is over.
    pub(super) fn pixel_under(&self, event: &MouseEvent) -> DVec2 {
        let (corner, extent) = self.bounds();
        let point = DVec2::new(event.client_x().into(), event.client_y().into());
        (point - corner) / extent * self.size().as_dvec2()
    }

    /// How many pixels to draw.
    fn size(&self) -> UVec2 {
        let pixels = self.bounds().1 * page::window().device_pixel_ratio();
        let divisor = match self.renderer {
            Renderer::Gpu(_) => 1.0,
            Renderer::Cpu(..) => {
                (pixels.element_product() / MOST_CPU_PIXELS).sqrt().ceil().max(1.0)
            }
        };
        (pixels / divisor).round().as_uvec2()
    }

    /// The corner and the size, in CSS pixels.
    fn bounds(&self) -> (DVec2, DVec2) {
        let bounds = self.frame.get_bounding_client_rect();
        (DVec2::new(bounds.x(), bounds.y()), DVec2::new(bounds.width(), bounds.height()))
    }
}

/// Puts the CPU's `pixels` on a canvas, by way of `bytes`.
fn copy(
    pixels: &[u32],
    width: u32,
    bytes: &mut Vec<[u8; 4]>,
    context: &CanvasRenderingContext2d,
) -> Result<(), RenderError> {
    bytes.clear();
    bytes.extend(pixels.iter().map(|argb| (argb << 8 | 0xff).to_be_bytes()));
    let image = ImageData::new_with_u8_clamped_array(Clamped(bytes.as_flattened()), width);
    image.and_then(|image| context.put_image_data(&image, 0.0, 0.0)).map_err(|_| refusal())
}

fn refusal() -> RenderError {
    RenderError::Device("the browser refuses a canvas of this size".into())
}
