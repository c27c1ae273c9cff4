//! A real window under Xvfb, on Vulkan and on GL: what it shows through resizes and handovers.
#![cfg(target_os = "linux")]

use std::io::Write;
use std::num::NonZeroU32;
use std::process::Command;
use std::sync::Arc;
use std::time::{Duration, Instant};

use gamma_render::{Color, Frame, Quad, RenderHelper};
use gamma_render_headless::HeadlessRenderer;
use gamma_render_wgpu::WgpuRenderer;
use glam::{UVec2, Vec2};
use winit::event_loop::EventLoop;
use winit::platform::x11::EventLoopBuilderExtX11;
use winit::window::Window;
use x11rb::protocol::xproto::{ConfigureWindowAux, ConnectionExt, ImageFormat};
use x11rb::rust_connection::RustConnection;

/// Set in the copy of this program that runs under Xvfb.
const INSIDE: &str = "GAMMA_INSIDE_XVFB";

#[test]
fn a_window_survives_resizes_and_handovers() {
    if std::env::var_os(INSIDE).is_some() {
        return exercise(&Desk::open());
    }
    let ready = Command::new("xvfb-run").arg("--help").output().is_ok()
        && WgpuRenderer::offscreen().is_ok();
    if !ready {
        assert!(std::env::var_os("CI").is_none(), "CI needs xvfb-run and an adapter");
        return writeln!(std::io::stderr(), "skipped: needs xvfb-run and an adapter").unwrap();
    }
    for backend in ["vulkan", "gl"] {
        let mut command = Command::new("xvfb-run");
        command.args(["-a", "-s", "-screen 0 1280x720x24"]).arg(std::env::current_exe().unwrap());
        let output = command.env(INSIDE, "1").env("WGPU_BACKEND", backend).output().unwrap();
        let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        assert!(output.status.success(), "on {backend}: {said}");
    }
}

fn exercise(desk: &Desk) {
    for round in 0..2 {
        let mut renderer = WgpuRenderer::for_window(desk.window.clone()).unwrap();
        let mut last = picture(UVec2::new(64, 64), round);
        for size in [[1280, 720], [0, 0], [1280, 0], [1, 1], [333, 77], [1280, 720]] {
            let frame = picture(size.into(), round);
            if !frame.has_area() {
                renderer.draw(&frame).unwrap();
                continue;
            }
            desk.resize(frame.size);
            // A game learns of a resize a frame late.
            renderer.draw(&last).unwrap();
            desk.expect(&frame, || renderer.draw(&frame).unwrap());
            last = frame;
        }
        drop(renderer);
        let frame = picture(last.size, 99);
        desk.expect(&frame, || desk.fill_from_cpu(&frame));
    }
}

/// Mid-grey, which any sRGB mistake would change, with a mark that shows which way is up.
fn picture(size: UVec2, mark: u8) -> Frame {
    let quads = vec![Quad::colored(Vec2::ONE, Vec2::new(20.0, 9.0), Color::rgb(200, 100, mark))];
    Frame { size, clear: Color::rgb(128, 128, 128), quads, ..Frame::default() }
}

/// What a window should show for `frame`.
fn window_pixels(frame: &Frame) -> Vec<u32> {
    let mut headless = HeadlessRenderer::new();
    headless.draw(frame).unwrap();
    headless.pixels().iter().map(|pixel| pixel & 0xff_ffff).collect()
}

/// A window, and a second connection to its server to resize it and look at it.
struct Desk {
    window: Arc<Window>,
    server: RustConnection,
    _events: EventLoop<()>,
}

impl Desk {
    fn open() -> Self {
        let events = EventLoop::builder().with_x11().with_any_thread(true).build().unwrap();
        #[expect(deprecated, reason = "on X11, a window needs no running event loop")]
        let window = Arc::new(events.create_window(Window::default_attributes()).unwrap());
        Self { window, server: x11rb::connect(None).unwrap().0, _events: events }
    }

    fn id(&self) -> u32 {
        u64::from(self.window.id()) as u32
    }

    fn resize(&self, size: UVec2) {
        let place = ConfigureWindowAux::new().x(0).y(0).width(size.x).height(size.y);
        self.server.configure_window(self.id(), &place).unwrap().check().unwrap();
    }

    fn fill_from_cpu(&self, frame: &Frame) {
        let context = softbuffer::Context::new(self.window.clone()).unwrap();
        let mut surface = softbuffer::Surface::new(&context, self.window.clone()).unwrap();
        let [width, height] = frame.size.to_array().map(|side| NonZeroU32::new(side).unwrap());
        surface.resize(width, height).unwrap();
        let mut buffer = surface.buffer_mut().unwrap();
        buffer.copy_from_slice(&window_pixels(frame));
        buffer.present().unwrap();
    }

    /// Calls `draw`, as a game would, until the window shows `frame`.
    fn expect(&self, frame: &Frame, mut draw: impl FnMut()) {
        let (expected, start) = (window_pixels(frame), Instant::now());
        while self.screenshot(frame.size) != expected {
            assert!(
                start.elapsed() < Duration::from_secs(20),
                "the window is wrong at {}",
                frame.size
            );
            draw();
        }
    }

    fn screenshot(&self, size: UVec2) -> Vec<u32> {
        let (width, height) = (size.x as u16, size.y as u16);
        let image =
            self.server.get_image(ImageFormat::Z_PIXMAP, self.id(), 0, 0, width, height, !0);
        let bytes = image.unwrap().reply().unwrap().data;
        bytes.as_chunks().0.iter().map(|&pixel| u32::from_le_bytes(pixel) & 0xff_ffff).collect()
    }
}
