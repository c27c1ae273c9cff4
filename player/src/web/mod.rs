//! The host for a browser: a canvas, touch controls, and saves in the browser's storage.
//!
//! It plays on the page that `gamma pack --web` writes, and finds that page's elements by their ids.

mod events;
mod page;
mod screen;
mod storage;
mod touch;

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

use gamma_levels::{AppError, Loaded};
use gamma_sound::Speakers;
use wasm_bindgen::prelude::*;

use self::screen::Screen;
use self::storage::BrowserStorage;
use self::touch::TouchControls;
use crate::pads::Pads;
use crate::{Button, GameRevision, Host, Options, Request, Session};

/// Plays the game that `open` makes of the bytes that the page has fetched. It returns at once, and
/// play goes on for as long as the page does. Errors and panics are shown on the page.
pub fn play(open: impl FnOnce(&[u8]) -> Result<Loaded, AppError> + 'static) {
    std::panic::set_hook(Box::new(|panic| {
        page::fail(&format!("The game has crashed. It {panic}"))
    }));
    wasm_bindgen_futures::spawn_local(async move {
        match async { Player::new(open(&page::game_bytes())?).await }.await {
            Ok(player) => {
                let player = Rc::new(RefCell::new(player));
                events::listen(&player);
                run_frames(player);
            }
            Err(error) => page::fail(&format!("The game cannot start: {error}")),
        }
    });
}

/// A session, and all that connects it to the page.
struct Player {
    session: Session,
    screen: Screen,
    pads: Pads,
    touch_controls: TouchControls,
    /// The page's times, in milliseconds, at which the session began and that it has reached.
    start: f64,
    now: f64,
}

impl Player {
    async fn new(loaded: Loaded) -> Result<Self, AppError> {
        let screen = Screen::open().await?;
        let host = Host {
            storage: Box::new(BrowserStorage::new(&loaded.settings)),
            audio: Box::new(Speakers::new(&loaded.settings)),
            network: None,
            log: page::log,
        };
        // The digests serve only reloading and network play.
        let revision = GameRevision { loaded, rules: 0, contents: 0 };
        let mut session = Session::new(revision, host, Options::default());
        let touch_controls = TouchControls::new(&mut session);
        let (pads, start) = (Pads::new(page::log), page::now());
        Ok(Self { session, screen, pads, touch_controls, start, now: start })
    }

    /// A frame's time is when it began, so it may be before that of an event that has been handled.
    fn advance(&mut self, now: f64) {
        self.now = self.now.max(now);
        self.session.advance(Duration::from_secs_f64((self.now - self.start) / 1000.0));
    }

    fn frame(&mut self, now: f64) -> Result<(), AppError> {
        for (button, is_down) in self.pads.changes(&mut self.session) {
            self.set_button(button, is_down);
        }
        self.advance(now);
        self.touch_controls.show_if_used(&self.session);
        Ok(self.screen.draw(&mut self.session)?)
    }

    fn set_button(&mut self, button: Button, is_down: bool) {
        if is_down {
            let request = self.session.press(button);
            self.grant(request);
        } else {
            self.session.release(button);
        }
    }

    fn grant(&mut self, request: Option<Request>) {
        match request {
            // A page cannot close itself, so it goes back to how it opened, unless that would lose progress.
            Some(Request::Quit) if self.save() => _ = page::window().location().reload(),
            Some(Request::ToggleFullscreen) => page::toggle_fullscreen(),
            _ => {}
        }
    }

    /// Says whether it has saved. If not, the player is told why.
    fn save(&mut self) -> bool {
        let saved = self.session.flush();
        saved.inspect_err(|error| self.session.notify(&format!("error: {error}"))).is_ok()
    }
}

/// Draws a frame at each of the display's refreshes, until one fails.
fn run_frames(player: Rc<RefCell<Player>>) {
    let frame = Closure::once_into_js(move |now: f64| {
        let outcome = player.borrow_mut().frame(now);
        match outcome {
            Ok(()) => run_frames(player),
            Err(error) => page::fail(&format!("The game cannot be drawn: {error}")),
        }
    });
    _ = page::window().request_animation_frame(frame.unchecked_ref());
}
