//! The session. It is told the time and the buttons, and draws when asked.

mod buttons;
mod menus;
mod network;
mod records;
mod reload;
mod saving;
mod touch;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use gamma_engine::render::{RenderError, RenderHelper};
use gamma_engine::{Input, World};
use gamma_levels::{AppError, Tape};
use gamma_scene::{Painters, Presenter, View};
use glam::UVec2;

use self::buttons::Device;
pub use self::buttons::Request;
use self::saving::SaveState;
use crate::clock::Clock;
use crate::controls::{Controls, Keymap};
use crate::menu::{Item, Menu};
use crate::timeline::{Timeline, is_on_title};
use crate::{GameRevision, Host, Preferences};

/// How long a notice stays on the screen, in seconds.
const NOTICE: f64 = 4.0;
/// The ticks between the end of a game and the menu, so that a last jump does not choose from it.
const ENDING_TICKS: u32 = 90;
/// How many frames the debug overlay charts.
const FRAMES_CHARTED: usize = 120;

/// How a game is to be played.
#[derive(Default)]
pub struct Options {
    /// A tape that plays in the players' place.
    pub tape: Option<Tape>,
    /// Whether the whole run is [stored](crate::Stored::Recording).
    pub is_recording: bool,
    /// Whether the designer's keys work. A game that was packed for players has none.
    pub has_tools: bool,
    /// Adds the painter that shows what can be reached, for as long as F4 has set its flag.
    pub add_reach_painter: Option<fn(&mut Painters, Arc<AtomicBool>)>,
}

/// One run of a game, from opening it to quitting.
pub struct Session {
    revision: GameRevision,
    host: Host,
    options: Options,
    /// What is wrong with the files now, while the last good revision plays on.
    error_text: Option<String>,
    /// Why a shared game could not begin.
    failure: Option<AppError>,
    timeline: Timeline,
    clock: Clock,
    controls: Controls,
    /// The one that was used last.
    device: Device,
    /// The touch controls that have a finger on them.
    touches: Input,
    /// The inputs of the latest tick, by player.
    inputs: Vec<Input>,
    /// While one is open, the world stands still, unless it is shared.
    menu: Option<Menu>,
    /// Whether a shared game had to wait when its last tick was due.
    is_held_up: bool,
    ticks_finished: u32,
    tools: Tools,
    presenter: Presenter,
    preferences: Preferences,
    saves: SaveState,
}

/// What a level's designer has switched on.
#[derive(Default)]
struct Tools {
    debug: bool,
    shows_reach: Arc<AtomicBool>,
    frozen: bool,
    rewinding: bool,
    /// Whether this game has been frozen or rewound, so that it sets no best time.
    have_helped: bool,
    /// In milliseconds, oldest first.
    frame_times: Vec<f32>,
}

impl Session {
    /// Reads the saves, and offers to continue if there is any progress.
    pub fn new(revision: GameRevision, host: Host, options: Options) -> Self {
        let loaded = &revision.loaded;
        let mut painters = loaded.painters.clone();
        host.network.iter().for_each(|network| network.add_painters(&mut painters));
        let tools = Tools::default();
        options
            .add_reach_painter
            .iter()
            .for_each(|add| add(&mut painters, tools.shows_reach.clone()));
        let mut session = Self {
            error_text: None,
            failure: None,
            timeline: Timeline::new(&loaded.game),
            clock: Clock::default(),
            controls: Controls::new(Keymap::new(&loaded.game, &loaded.settings.keys)),
            device: Device::Keyboard,
            touches: Input::NONE,
            inputs: Vec::new(),
            menu: None,
            is_held_up: false,
            ticks_finished: 0,
            tools,
            presenter: Presenter::new(&loaded.looks).with_painters(&painters),
            preferences: Preferences::default(),
            saves: SaveState::default(),
            revision,
            host,
            options,
        };
        session.host.audio.play_music_of(session.timeline.world().level());
        session.read_saves();
        session
    }

    /// The world in play.
    pub fn world(&self) -> &World {
        self.timeline.world()
    }

    /// Plays the ticks that fall due up to `now`, which counts from the start of the session.
    ///
    /// Call it before telling of a button too. Then the tick that sees the button depends on when it
    /// was pressed, and not on when frames are drawn.
    pub fn advance(&mut self, now: Duration) {
        self.tools.have_helped |= self.tools.frozen || self.tools.rewinding;
        for _ in 0..self.clock.advance(now) {
            if self.tools.rewinding {
                self.timeline.step_back();
                self.controls.forget_taps();
                self.presenter.observe(self.timeline.world());
            } else if self.is_running() {
                self.step();
            }
        }
        self.store_when_due();
    }

    fn is_running(&self) -> bool {
        self.is_shared() || self.menu.is_none() && !self.tools.frozen && !self.tools.rewinding
    }

    fn step(&mut self) {
        if self.is_over() {
            return;
        }
        if self.is_shared() {
            return self.step_shared();
        }
        self.inputs.clear();
        match &self.options.tape {
            Some(tape) => self.inputs.extend(tape.after(self.timeline.world().tick())),
            None => {
                let (game, presenter) = (self.timeline.world().game(), &self.presenter);
                self.inputs.extend(self.controls.take(game, |pixel| presenter.point_at(pixel)));
            }
        }
        let entry = self.timeline.shared_entry();
        self.timeline.step(&self.inputs);
        self.note_records(&entry);
        if !self.needs_whole_tape() {
            self.timeline.forget_old_inputs();
        }
        self.after_tick();
    }

    /// Shows and plays what the latest tick brought.
    fn after_tick(&mut self) {
        self.presenter.observe(self.timeline.world());
        self.host.audio.observe(self.timeline.world());
        self.presenter.sounds().iter().for_each(|name| self.host.audio.play(name));
        self.note_progress();
        for error in self.timeline.take_chip_errors() {
            self.show_error(&AppError::other(error));
        }
        self.ticks_finished = if self.world().is_finished() { self.ticks_finished + 1 } else { 0 };
        if self.ticks_finished == ENDING_TICKS && self.options.tape.is_none() {
            self.offer_another_game();
        }
    }

    fn needs_whole_tape(&self) -> bool {
        self.options.tape.is_some() || self.options.is_recording
    }

    /// A game with a title goes back to it by itself.
    fn offer_another_game(&mut self) {
        if !is_on_title(&World::new(self.world().game())) {
            // Another game would take the place of the one that is recorded or shared.
            let must_stay = self.options.is_recording || self.is_shared();
            let first = if must_stay { Item::Resume } else { Item::NewGame };
            self.open_menu(Menu::new(self.world().screen_words().unwrap_or("The end"), [first]));
        }
    }

    /// Shows an error until the game is next loaded.
    fn show_error(&mut self, error: &AppError) {
        let text = error.to_string();
        if self.error_text.replace(text.clone()) != Some(text) {
            (self.host.log)(&error.report());
        }
    }

    /// Whether the [tape](Options::tape) has been played to its end, or a shared game cannot begin.
    pub fn is_over(&self) -> bool {
        let has_ended = |tape: &Tape| self.timeline.tape().ticks() >= tape.ticks();
        self.failure.is_some() || self.options.tape.as_ref().is_some_and(has_ended)
    }

    /// Draws a frame of `size` pixels.
    pub fn draw(
        &mut self,
        renderer: &mut dyn RenderHelper,
        size: UVec2,
    ) -> Result<(), RenderError> {
        let menu = self.menu();
        self.presenter.set_times(self.times());
        let view = View {
            alpha: if self.is_running() && !self.is_held_up { self.clock.fraction() } else { 1.0 },
            menu: menu.as_ref(),
            map: self.menu.as_ref().is_some_and(Menu::is_map),
            error: self.error_text.as_deref(),
            debug: self.tools.debug,
            frame_times: &self.tools.frame_times,
            ..View::new(size)
        };
        self.presenter.draw(renderer, self.timeline.world(), &view)
    }

    /// The open menu as it is shown, or else a shared game's waiting screen, which has no items.
    pub fn menu(&self) -> Option<gamma_scene::Menu> {
        let (keymap, language) = (&self.controls.keymap, self.language());
        let open = self.menu.as_ref().map(|it| it.show(keymap, &self.preferences, language));
        open.or_else(|| self.waiting_screen())
    }

    /// Tells the debug overlay how long a frame took.
    pub fn chart_frame(&mut self, took: Duration) {
        let times = &mut self.tools.frame_times;
        times.drain(..(times.len() + 1).saturating_sub(FRAMES_CHARTED));
        times.push(took.as_secs_f32() * 1000.0);
    }

    /// Says that the next frame goes to another renderer.
    pub fn renderer_changed(&mut self) {
        self.presenter.backend_changed();
    }

    /// For the title bar: the game's name, and anything unusual about how it is being played.
    pub fn caption(&self, renderer: &str) -> String {
        let player = self.host.network.as_ref().and_then(|network| network.player());
        let player = player.map(|player| format!(", player {}", player + 1)).unwrap_or_default();
        let name = format!("{}{player}", self.revision.loaded.settings.name);
        let recording = if self.options.is_recording { ", recording" } else { "" };
        let tick = self.world().tick();
        match self.tools.frozen {
            _ if !self.options.has_tools => format!("{name}{recording}"),
            true => format!("{name}{recording}, frozen at tick {tick} ({renderer})"),
            false => format!("{name}{recording} ({renderer})"),
        }
    }

    /// Tells the player something, on the screen and in the terminal.
    pub fn notify(&mut self, text: &str) {
        (self.host.log)(text);
        self.presenter.show_message(text, NOTICE);
    }
}

/// A recording of the way to a panic is the most useful kind.
impl Drop for Session {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.flush().inspect_err(|error| (self.host.log)(&error.report())).ok();
        }
    }
}
