//! A window, and whichever renderer fills it.

use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use gamma_engine::render::{RenderError, RendererFactory};
use gamma_levels::AppError;
use glam::UVec2;
use winit::dpi::LogicalSize;
use winit::event_loop::ActiveEventLoop;
use winit::window::{Fullscreen, Window, WindowAttributes};

use super::backends::{self, Backend, Renderer};
use crate::Session;

/// What draws the window.
#[derive(Clone)]
pub enum RendererChoice {
    /// The CPU at first, and wgpu once a real GPU is found.
    Auto,
    /// wgpu, on any adapter.
    Wgpu,
    /// The CPU.
    Headless,
    /// The program's own, whose pixels are copied to the window.
    Own(RendererFactory),
}

const SIZE: LogicalSize<u32> = LogicalSize::new(1280, 720);
/// How often the display's rate is asked for. No event tells of a change, and on Wayland a window
/// has no display until it has been shown.
const RATE_CHECK: Duration = Duration::from_millis(500);

pub(super) struct Screen {
    /// `None` only during a change: a window takes one renderer at a time.
    renderer: Option<Renderer>,
    /// What `renderer` is.
    backend: Backend,
    /// What a swap from the CPU leads to.
    other: Backend,
    /// With `auto`, the CPU draws from the first frame while a thread looks for a GPU.
    search: Option<JoinHandle<bool>>,
    title: String,
    /// The display's rate in millihertz, and when that was asked for.
    rate: (Option<u32>, Instant),
    pub(super) window: Arc<Window>,
}

impl Screen {
    pub(super) fn open(
        events: &ActiveEventLoop,
        choice: &RendererChoice,
    ) -> Result<Self, AppError> {
        let window = open_window(events, Window::default_attributes().with_inner_size(SIZE))?;
        let (backend, other) = match choice {
            RendererChoice::Auto | RendererChoice::Headless => (Backend::Cpu, Backend::Wgpu),
            RendererChoice::Wgpu => (Backend::Wgpu, Backend::Wgpu),
            RendererChoice::Own(open) => (Backend::Own(open.clone()), Backend::Own(open.clone())),
        };
        Ok(Self {
            renderer: Some(backend.open(&window)?),
            backend,
            other,
            search: matches!(choice, RendererChoice::Auto)
                .then(|| thread::spawn(backends::has_gpu)),
            title: String::new(),
            rate: refresh_rate(&window),
            window,
        })
    }

    /// The time to leave between frames.
    pub(super) fn period(&mut self) -> Duration {
        if self.rate.1.elapsed() >= RATE_CHECK {
            self.rate = refresh_rate(&self.window);
        }
        frame_period(self.rate.0, self.backend.has_swap_chain())
    }

    pub(super) fn toggle_fullscreen(&self) {
        let is_windowed = self.window.fullscreen().is_none();
        self.window.set_fullscreen(is_windowed.then_some(Fullscreen::Borderless(None)));
    }

    /// Draws a frame. If another renderer fails, the CPU takes over.
    pub(super) fn draw(
        &mut self,
        events: &ActiveEventLoop,
        session: &mut Session,
    ) -> Result<(), AppError> {
        // A swap chain may present to a minimised window only once a second.
        if self.window.is_minimized() == Some(true) {
            return Ok(());
        }
        if self.search.as_ref().is_some_and(JoinHandle::is_finished) && self.end_search() {
            self.change(events, session, Backend::Hardware)?;
        }
        let Some(renderer) = &mut self.renderer else { return Ok(()) };
        let title = session.caption(renderer.name());
        let size = self.window.inner_size();
        if let Err(error) = session.draw(&mut **renderer, UVec2::new(size.width, size.height)) {
            return self.fall_back(events, session, error);
        }
        if title != self.title {
            self.window.set_title(&title);
            self.title = title;
        }
        Ok(())
    }

    /// Changes to the other renderer, if it can be had.
    pub(super) fn swap(
        &mut self,
        events: &ActiveEventLoop,
        session: &mut Session,
    ) -> Result<(), AppError> {
        self.end_search();
        let uses_cpu = matches!(self.backend, Backend::Cpu);
        self.change(events, session, if uses_cpu { self.other.clone() } else { Backend::Cpu })
    }

    /// Changes to `backend`, or else to the CPU.
    fn change(
        &mut self,
        events: &ActiveEventLoop,
        session: &mut Session,
        backend: Backend,
    ) -> Result<(), AppError> {
        // Windows shows nothing else in a window that a DirectX 12 swap chain has presented to.
        if self.renderer.take().is_some() && self.backend.has_swap_chain() && cfg!(windows) {
            self.window = open_window(events, in_place_of(&self.window))?;
            self.title.clear();
        }
        session.renderer_changed();
        self.backend = backend;
        let opened = self.backend.open(&self.window).map(|it| self.renderer = Some(it));
        opened.or_else(|error| self.fall_back(events, session, error))
    }

    /// Has the CPU take over, unless it is what failed.
    fn fall_back(
        &mut self,
        events: &ActiveEventLoop,
        session: &mut Session,
        cause: RenderError,
    ) -> Result<(), AppError> {
        if matches!(self.backend, Backend::Cpu) {
            return Err(cause.into());
        }
        session.notify(&format!("Drawing on the CPU: {cause}"));
        self.change(events, session, Backend::Cpu)
    }

    /// Waits for the search for a GPU, and says whether it found one.
    fn end_search(&mut self) -> bool {
        self.search.take().is_some_and(|search| search.join().unwrap_or(false))
    }
}

/// Drivers crash when a process exits while they are starting.
impl Drop for Screen {
    fn drop(&mut self) {
        self.end_search();
    }
}

fn open_window(
    events: &ActiveEventLoop,
    attributes: WindowAttributes,
) -> Result<Arc<Window>, String> {
    // A desktop finds a window's icon and rules by its program's name, which only X11 has by default.
    #[cfg(target_os = "linux")]
    let attributes = {
        let program = std::env::current_exe().unwrap_or_default();
        let name = program.file_name().unwrap_or_default().to_string_lossy();
        winit::platform::wayland::WindowAttributesExtWayland::with_name(attributes, &*name, &*name)
    };
    let window = events.create_window(attributes.with_title("")).map(Arc::new);
    window.map_err(|error| format!("cannot open a window: {error}"))
}

/// For a new window that looks like the `old` one.
fn in_place_of(old: &Window) -> WindowAttributes {
    let mut attributes = Window::default_attributes()
        .with_inner_size(old.inner_size())
        .with_maximized(old.is_maximized())
        .with_fullscreen(old.fullscreen());
    attributes.position = old.outer_position().ok().map(Into::into);
    attributes
}

fn refresh_rate(window: &Window) -> (Option<u32>, Instant) {
    (window.current_monitor().and_then(|it| it.refresh_rate_millihertz()), Instant::now())
}

/// Windows rounds a display's rate down to whole hertz. So a swap chain is offered one more frame a
/// second, and holds them back to the true rate.
fn frame_period(millihertz: Option<u32>, has_swap_chain: bool) -> Duration {
    let believable = millihertz.filter(|rate| (23_000..=500_000).contains(rate));
    let spare = if has_swap_chain { 1000 } else { 0 };
    Duration::from_secs(1000) / (believable.unwrap_or(60_000) + spare)
}

#[test]
fn a_swap_chain_never_waits_for_a_frame_and_the_cpu_draws_none_to_spare() {
    for (reported, true_hertz) in [(59_000, 59.94), (60_000, 60.05), (143_000, 143.98)] {
        assert!(frame_period(Some(reported), true).as_secs_f64() < 1.0 / true_hertz);
    }
    assert_eq!(frame_period(Some(125_000), false), Duration::from_millis(8));
    assert_eq!(frame_period(Some(0), false), frame_period(Some(60_000), false));
}
