//! One sitting at a game. It is told the time and the buttons, and draws when asked.

mod buttons;
mod reload;
mod storage;

use std::path::{Path, PathBuf};
use std::time::Duration;

use gamma_engine::render::{RenderError, RenderHelper};
use gamma_engine::{Input, World};
use gamma_levels::Tape;
use gamma_scene::{Presenter, View};
use gamma_sound::Speakers;
use glam::UVec2;

pub(super) use self::buttons::Request;
use self::storage::Storage;
use super::Options;
use super::clock::Clock;
use super::controls::{Controls, Keymap};
use super::menu::{Item, Menu};
use super::timeline::{Timeline, is_on_title};
use super::watcher::Edition;
use crate::{App, AppError, output};

/// How long a notice stays on the screen, in seconds.
const NOTICE: f64 = 4.0;
/// The ticks between the end of a game and the menu, so that a last jump does not choose from it.
const CURTAIN: u32 = 90;
/// How many frames the debug overlay charts.
const FRAMES_CHARTED: usize = 120;

pub(super) struct Session {
    edition: Edition,
    /// What is wrong with the files now, while the last good edition plays on.
    mistakes: Option<String>,
    timeline: Timeline,
    /// The tape that plays in the players' place.
    script: Option<Tape>,
    clock: Clock,
    controls: Controls,
    /// Whether the last button was a gamepad's.
    uses_pad: bool,
    /// The inputs of the latest tick, by player.
    inputs: Vec<Input>,
    /// While one is open, the world stands still.
    menu: Option<Menu>,
    ticks_finished: u32,
    /// A game that was packed for players has none.
    has_tools: bool,
    tools: Tools,
    presenter: Presenter,
    speakers: Speakers,
    storage: Storage,
    /// Where the game is on the disk.
    home: Option<PathBuf>,
}

/// What a level's maker has switched on.
#[derive(Default)]
struct Tools {
    debug: bool,
    frozen: bool,
    rewinding: bool,
    /// In milliseconds, oldest first.
    frame_times: Vec<f32>,
}

impl Session {
    pub(super) fn new(
        edition: Edition,
        script: Option<Tape>,
        app: &App,
        options: &Options,
    ) -> Self {
        let (loaded, home) = (&edition.loaded, app.on_disk(options.path));
        let mut session = Self {
            mistakes: None,
            timeline: Timeline::new(&loaded.game),
            script,
            clock: Clock::default(),
            controls: Controls::new(Keymap::new(&loaded.game, &loaded.settings.keys)),
            uses_pad: false,
            inputs: Vec::new(),
            menu: None,
            ticks_finished: 0,
            has_tools: !app.is_packed || options.path.is_some(),
            tools: Tools::default(),
            presenter: Presenter::new(&loaded.looks),
            speakers: Speakers::new(&loaded.settings),
            storage: Storage::new(app, options),
            home: home.map(Path::to_owned),
            edition,
        };
        session.speakers.play_music_of(session.world().level());
        session.read_saves();
        session
    }

    pub(super) fn world(&self) -> &World {
        self.timeline.world()
    }

    /// Plays the ticks that fall due up to `now`, which counts from the start of the session.
    ///
    /// Call it before telling of a button too. Then the tick that sees the button depends on when it
    /// was pressed, and not on when frames are drawn.
    pub(super) fn advance(&mut self, now: Duration) {
        for _ in 0..self.clock.advance(now) {
            if self.tools.rewinding {
                self.timeline.step_back();
                self.controls.forget_taps();
                self.presenter.observe(self.timeline.world());
            } else if self.is_running() {
                self.step();
            }
        }
        self.tend_files();
    }

    fn is_running(&self) -> bool {
        self.menu.is_none() && !self.tools.frozen && !self.tools.rewinding
    }

    fn step(&mut self) {
        if self.is_over() {
            return;
        }
        self.inputs.clear();
        match &self.script {
            Some(script) => self.inputs.extend(script.after(self.timeline.world().tick())),
            None => self.inputs.extend(self.controls.take()),
        }
        self.timeline.step(&self.inputs);
        if !self.needs_whole_tape() {
            self.timeline.forget_old_inputs();
        }
        self.presenter.observe(self.timeline.world());
        self.speakers.observe(self.timeline.world());
        self.note_progress();
        for error in self.timeline.take_chip_errors() {
            self.show_failure(&error.to_string().into());
        }
        self.ticks_finished = if self.world().is_finished() { self.ticks_finished + 1 } else { 0 };
        if self.ticks_finished == CURTAIN && self.script.is_none() {
            self.offer_another_game();
        }
    }

    fn needs_whole_tape(&self) -> bool {
        self.script.is_some() || self.storage.is_recording()
    }

    /// A game with a title goes back to it by itself.
    fn offer_another_game(&mut self) {
        if !is_on_title(&World::new(self.world().game())) {
            // Another game would take the place of the one that was recorded.
            let first = if self.storage.is_recording() { Item::Resume } else { Item::NewGame };
            self.menu = Some(Menu::new(self.world().screen_words().unwrap_or("The end"), [first]));
        }
    }

    /// Shows a failure until the game is next loaded.
    fn show_failure(&mut self, failure: &AppError) {
        let text = failure.to_string();
        if self.mistakes.replace(text.clone()) != Some(text) {
            output::complain(failure);
        }
    }

    /// Whether the tape of `--inputs` has been played to its end.
    pub(super) fn is_over(&self) -> bool {
        self.script.as_ref().is_some_and(|script| self.world().tick() >= script.ticks())
    }

    pub(super) fn draw(
        &mut self,
        renderer: &mut dyn RenderHelper,
        size: UVec2,
    ) -> Result<(), RenderError> {
        let menu = self.menu();
        let view = View {
            alpha: if self.is_running() { self.clock.fraction() } else { 1.0 },
            menu: menu.as_ref(),
            error: self.mistakes.as_deref(),
            debug: self.tools.debug,
            frame_times: &self.tools.frame_times,
            ..View::new(size)
        };
        self.presenter.draw(renderer, self.timeline.world(), &view)
    }

    /// The open menu, as it is shown.
    pub(super) fn menu(&self) -> Option<gamma_scene::Menu> {
        Some(self.menu.as_ref()?.show(self.controls.keymap(), &self.storage.preferences))
    }

    /// Tells the debug overlay how long a frame took.
    pub(super) fn chart_frame(&mut self, took: Duration) {
        let times = &mut self.tools.frame_times;
        times.drain(..(times.len() + 1).saturating_sub(FRAMES_CHARTED));
        times.push(took.as_secs_f32() * 1000.0);
    }

    /// Says that the next frame goes to another renderer.
    pub(super) fn renderer_changed(&mut self) {
        self.presenter.backend_changed();
    }

    /// For the title bar: the game's name, and anything unusual about how it is being played.
    pub(super) fn caption(&self, renderer: &str) -> String {
        let name = &self.edition.loaded.settings.name;
        let recording = if self.storage.is_recording() { ", recording" } else { "" };
        match self.tools.frozen {
            _ if !self.has_tools => format!("{name}{recording}"),
            true => {
                format!("{name}{recording}, frozen at tick {} ({renderer})", self.world().tick())
            }
            false => format!("{name}{recording} ({renderer})"),
        }
    }

    /// Tells the player something, on the screen and in the terminal.
    pub(super) fn notify(&mut self, text: &str) {
        output::remark(text);
        self.presenter.show_message(text, NOTICE);
    }

    /// Writes whatever is not yet on the disk.
    pub(super) fn finish(mut self) -> Result<(), AppError> {
        self.write_last_files()
    }
}

/// A recording of the way to a panic is the most useful kind.
impl Drop for Session {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.write_last_files().inspect_err(output::complain).ok();
        }
    }
}
