//! The event loop: it passes the time and the buttons to a [`Session`], and has it draw.

mod backends;
mod screen;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::Receiver;
use std::time::Instant;

use gamma_levels::{AppError, Key};
use glam::DVec2;
use signal_hook::{consts, flag};
use winit::application::ApplicationHandler;
use winit::event::{KeyEvent, MouseButton, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::keyboard::{KeyCode, PhysicalKey};
use winit::window::WindowId;

pub use self::screen::RendererChoice;
use self::screen::Screen;
use crate::pads::Pads;
use crate::{Button, GameRevision, Pacer, Request, Session};

const NO_DISPLAY: &str = "cannot open a window, as there is no display that it can use
These commands need none:
  run      steps a game, and prints its state
  render   draws it to a picture or a film
  test     runs its scenario files";

/// Plays until the window is closed, the session is over or the process is told to stop, and then
/// [flushes](Session::flush) the session.
pub(super) fn run(
    session: &mut Session,
    revisions: &Receiver<Result<GameRevision, AppError>>,
    choice: RendererChoice,
    log: fn(&str),
) -> Result<(), AppError> {
    #[cfg(target_os = "linux")]
    require_x11_libraries()?;
    let events = EventLoop::new().map_err(|error| {
        // winit puts the place in its own source before the cause.
        let cause = error.to_string();
        let cause = cause.split_once(": ").map_or(&*cause, |(_, cause)| cause);
        format!("{NO_DISPLAY}\nThe system said: {cause}")
    })?;
    let mut handler = Handler {
        session,
        revisions,
        choice,
        screen: None,
        pads: Pads::new(log),
        start: Instant::now(),
        pacer: Pacer::default(),
        stop: catch_signals().map_err(|error| format!("cannot catch signals: {error}"))?,
        outcome: Ok(()),
    };
    events.run_app(&mut handler).map_err(|error| format!("the window failed: {error}"))?;
    handler.outcome
}

/// winit panics if it chooses X11 and cannot load this library, which not every desktop has.
#[cfg(target_os = "linux")]
fn require_x11_libraries() -> Result<(), String> {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    let is_x11 = is_set("DISPLAY") && !is_set("WAYLAND_DISPLAY") && !is_set("WAYLAND_SOCKET");
    if is_x11 && xkbcommon_dl::x11::xkbcommon_x11_option().is_none() {
        return Err(format!(
            "{NO_DISPLAY}\nX11 needs libxkbcommon-x11, which is not installed. On Debian or Ubuntu:\n  \
             apt install libxkbcommon-x11-0 libx11-xcb1 libxcursor1 libxi6"
        ));
    }
    Ok(())
}

/// A flag that SIGINT, SIGTERM and SIGHUP raise. A second signal ends the process at once.
fn catch_signals() -> std::io::Result<Arc<AtomicBool>> {
    let stop = Arc::new(AtomicBool::new(false));
    for signal in [
        consts::SIGINT,
        consts::SIGTERM,
        #[cfg(unix)]
        consts::SIGHUP,
    ] {
        flag::register_conditional_default(signal, stop.clone())?;
        flag::register(signal, stop.clone())?;
    }
    Ok(stop)
}

struct Handler<'a> {
    session: &'a mut Session,
    revisions: &'a Receiver<Result<GameRevision, AppError>>,
    choice: RendererChoice,
    screen: Option<Screen>,
    pads: Pads,
    /// When the window opened.
    start: Instant,
    pacer: Pacer,
    stop: Arc<AtomicBool>,
    outcome: Result<(), AppError>,
}

impl Handler<'_> {
    fn handle(&mut self, events: &ActiveEventLoop, event: WindowEvent) -> Result<(), AppError> {
        let Some(screen) = &mut self.screen else { return Ok(()) };
        let now = self.start.elapsed();
        self.session.advance(now);
        match event {
            WindowEvent::RedrawRequested => {
                screen.draw(events, self.session)?;
                self.session.chart_frame(self.start.elapsed() - now);
            }
            // A synthetic press is of a key that went down in another window.
            WindowEvent::KeyboardInput {
                event: KeyEvent { physical_key: PhysicalKey::Code(code), state, repeat: false, .. },
                is_synthetic: false,
                ..
            } => {
                if let Some(key) = key_at(code) {
                    self.set_button(events, Button { key, pad: 0 }, state.is_pressed())?;
                }
            }
            WindowEvent::MouseInput { button, state, .. } => {
                if let Some(key) = mouse_key(button) {
                    self.set_button(events, Button { key, pad: 0 }, state.is_pressed())?;
                }
            }
            WindowEvent::CursorMoved { position, .. } => {
                self.session.move_mouse(Some(DVec2::new(position.x, position.y)))
            }
            WindowEvent::CursorLeft { .. } => self.session.move_mouse(None),
            WindowEvent::Focused(false) => self.session.lose_focus(),
            WindowEvent::CloseRequested | WindowEvent::Destroyed => self.quit(),
            _ => {}
        }
        Ok(())
    }

    fn set_button(
        &mut self,
        events: &ActiveEventLoop,
        button: Button,
        is_down: bool,
    ) -> Result<(), AppError> {
        if !is_down {
            self.session.release(button);
            return Ok(());
        }
        match (self.session.press(button), &mut self.screen) {
            (Some(Request::Quit), _) => self.quit(),
            (Some(Request::SwapRenderer), Some(screen)) => screen.swap(events, self.session)?,
            (Some(Request::ToggleFullscreen), Some(screen)) => screen.toggle_fullscreen(),
            _ => {}
        }
        Ok(())
    }

    /// Runs each time that the event loop wakes, whether or not the window is being drawn.
    fn poll(&mut self, events: &ActiveEventLoop) -> Result<(), AppError> {
        for (button, is_down) in self.pads.changes(self.session) {
            self.set_button(events, button, is_down)?;
        }
        if let Some(revision) = self.revisions.try_iter().last() {
            self.session.reload(revision);
        }
        let Some(screen) = &mut self.screen else { return Ok(()) };
        let now = self.start.elapsed();
        self.session.advance(now);
        if self.pacer.take_frame(now, screen.period()) {
            screen.window.request_redraw();
        }
        Ok(())
    }

    fn quit(&self) {
        self.stop.store(true, Ordering::Relaxed);
    }

    fn quit_on_error(&mut self, outcome: Result<(), AppError>) {
        if outcome.is_err() && self.outcome.is_ok() {
            self.outcome = outcome;
            self.quit();
        }
    }
}

impl ApplicationHandler for Handler<'_> {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        if self.screen.is_none() {
            let opened = Screen::open(events, &self.choice).map(|it| self.screen = Some(it));
            self.quit_on_error(opened);
            self.start = Instant::now();
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, id: WindowId, event: WindowEvent) {
        // A window that has been replaced still tells of its end.
        let is_current = self.screen.as_ref().is_some_and(|screen| screen.window.id() == id);
        if is_current && !self.stop.load(Ordering::Relaxed) {
            let outcome = self.handle(events, event);
            self.quit_on_error(outcome);
        }
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        let outcome = self.poll(events);
        self.quit_on_error(outcome);
        if self.stop.load(Ordering::Relaxed) || self.session.is_over() {
            events.exit();
        }
        events.set_control_flow(ControlFlow::WaitUntil(self.start + self.pacer.next()));
    }

    /// After Cmd+Q on macOS, the process ends as soon as this returns.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        let flushed = self.session.flush();
        self.quit_on_error(flushed);
        // A renderer must go before the connection to the display does.
        self.screen = None;
    }
}

/// winit's variants have the web's names for the places on a keyboard, which [`Key`] knows.
fn key_at(code: KeyCode) -> Option<Key> {
    Key::named(&format!("{code:?}")).next()
}

fn mouse_key(button: MouseButton) -> Option<Key> {
    Key::named(&format!("Mouse{button:?}")).next()
}

#[test]
fn places_on_the_keyboard_have_their_names() {
    use KeyCode::{ArrowUp, ControlRight, Digit7, F8, KeyK, MediaStop, Numpad1, ShiftLeft, Space};
    let codes = [KeyK, Digit7, ArrowUp, Space, ShiftLeft, ControlRight, Numpad1, F8, MediaStop];
    let names: Vec<_> = codes.into_iter().filter_map(key_at).map(Key::name).collect();
    assert_eq!(names, ["K", "7", "Up", "Space", "LeftShift", "RightCtrl", "Numpad1", "F8"]);
}
