//! A window, and whichever renderer fills it.

use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use gamma_engine::render::{RenderError, RendererFactory};
use gamma_levels::AppError;
use glam::UVec2;
use winit::dpi::LogicalSize;
use winit::event_loop::ActiveEventLoop;
use winit::window::{Fullscreen, Window};

use super::backends::{self, Renderer};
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

pub(super) struct Screen {
    /// `None` only during a change: a window takes one renderer at a time.
    renderer: Option<Renderer>,
    /// The program's own renderer, which takes the place of wgpu.
    own: Option<RendererFactory>,
    uses_cpu: bool,
    /// With `auto`, the CPU draws from the first frame while a thread looks for a GPU.
    search: Option<JoinHandle<bool>>,
    title: String,
    /// The time between the display's refreshes.
    pub(super) period: Duration,
    pub(super) window: Arc<Window>,
}

impl Screen {
    pub(super) fn open(
        events: &ActiveEventLoop,
        choice: &RendererChoice,
    ) -> Result<Self, AppError> {
        let attributes = Window::default_attributes().with_title("").with_inner_size(SIZE);
        let window = events.create_window(attributes).map(Arc::new);
        let window = window.map_err(|error| format!("cannot open a window: {error}"))?;
        let uses_cpu = matches!(choice, RendererChoice::Auto | RendererChoice::Headless);
        let own = if let RendererChoice::Own(open) = choice { Some(open.clone()) } else { None };
        Ok(Self {
            renderer: Some(backends::open(&window, uses_cpu, &own)?),
            own,
            uses_cpu,
            search: matches!(choice, RendererChoice::Auto)
                .then(|| thread::spawn(backends::has_gpu)),
            title: String::new(),
            period: refresh_period(&window),
            window,
        })
    }

    /// Catches up with a move to another display.
    pub(super) fn moved(&mut self) {
        self.period = refresh_period(&self.window);
    }

    pub(super) fn toggle_fullscreen(&self) {
        let is_windowed = self.window.fullscreen().is_none();
        self.window.set_fullscreen(is_windowed.then_some(Fullscreen::Borderless(None)));
    }

    /// Draws a frame. If another renderer fails, the CPU takes over.
    pub(super) fn draw(&mut self, session: &mut Session) -> Result<(), RenderError> {
        if self.search.as_ref().is_some_and(JoinHandle::is_finished) && self.end_search() {
            self.swap(session)?;
        }
        let Some(renderer) = &mut self.renderer else { return Ok(()) };
        let title = session.caption(renderer.name());
        let size = self.window.inner_size();
        if let Err(error) = session.draw(&mut **renderer, UVec2::new(size.width, size.height)) {
            return if self.uses_cpu { Err(error) } else { self.fall_back(session, &error) };
        }
        if title != self.title {
            self.window.set_title(&title);
            self.title = title;
        }
        Ok(())
    }

    /// Changes to the other renderer, if it can be had.
    pub(super) fn swap(&mut self, session: &mut Session) -> Result<(), RenderError> {
        self.end_search();
        self.change(session, !self.uses_cpu).or_else(|error| self.fall_back(session, &error))
    }

    fn fall_back(&mut self, session: &mut Session, cause: &RenderError) -> Result<(), RenderError> {
        session.notify(&format!("Drawing on the CPU: {cause}"));
        self.change(session, true)
    }

    fn change(&mut self, session: &mut Session, to_cpu: bool) -> Result<(), RenderError> {
        (self.renderer, self.uses_cpu) = (None, to_cpu);
        session.renderer_changed();
        self.renderer = Some(backends::open(&self.window, to_cpu, &self.own)?);
        Ok(())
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

fn refresh_period(window: &Window) -> Duration {
    let millihertz = window.current_monitor().and_then(|it| it.refresh_rate_millihertz());
    let believable = millihertz.filter(|rate| (24_000..=500_000).contains(rate));
    Duration::from_secs(1000) / believable.unwrap_or(60_000)
}
