//! What is drawn over the level: the HUD, messages, menus and the error panel.

mod debug;
mod glyphs;
mod hud;
mod lines;
mod panels;
mod readout;
mod text;

use gamma_engine::render::Color;
use gamma_engine::same_name;

pub(crate) use self::debug::outline_world;
pub(crate) use self::glyphs::Face;
use self::panels::Card;
pub use self::panels::Menu;
pub(crate) use self::readout::Readout;
pub(crate) use self::text::{Scribe, Style};
use crate::canvas::Canvas;
use crate::shot::Shot;
use crate::view::{Framing, View};
use gamma_look::{Font, Screen};

/// The height of the screen for which sizes are given.
const REFERENCE_HEIGHT: f64 = 720.0;
const SMALLEST_PRINT: f64 = 11.0;

/// Letters the screen in one level's font.
pub(crate) struct Overlay<'a> {
    screen: Canvas<'a>,
    scribe: &'a mut Scribe,
    style: Style<'a>,
    accent: Color,
}

impl<'a> Overlay<'a> {
    pub(crate) fn new(
        screen: Canvas<'a>,
        scribe: &'a mut Scribe,
        font: &Font,
        face: &'a Face,
    ) -> Self {
        let style = Style {
            face: Some(face),
            size: (font.size.unwrap_or(28.0) * screen.visible.size().y / REFERENCE_HEIGHT)
                .round()
                .max(9.0),
            color: font.color.map_or(Color::WHITE, |color| color.0),
            shadow: font.shadow.map_or(Color([0, 0, 0, 170]), |color| color.0),
        };
        let accent = font.accent.map_or(Color::rgb(0xff, 0xd2, 0x3f), |color| color.0);
        Self { screen, scribe, style, accent }
    }

    /// Draws whatever words the world and the view call for.
    pub(crate) fn letter(&mut self, shot: &Shot, view: &View, readout: &mut Readout) {
        if let Some(menu) = view.menu {
            self.menu(menu);
        } else if view.framing == Framing::Follow && !self.screen_card(shot, readout) {
            if let Some(hud) = &shot.look.hud {
                self.hud(hud, shot, readout);
            }
            self.message(readout.message(shot.world));
        }
        if view.debug {
            self.statistics(shot.world, view.frame_times);
        }
        if let Some(error) = view.error {
            self.error(error);
        }
    }

    /// Draws the card of the world's screen, if the game or the look gives it one, and says so.
    fn screen_card(&mut self, shot: &Shot, readout: &mut Readout) -> bool {
        let (name, words) = (shot.world.screen(), shot.world.screen_words());
        let own = shot.stage.screens.iter().find(|(known, ..)| same_name(known, name));
        let (screen, logo) = match (own, words) {
            (Some((_, screen, logo)), _) => (screen, *logo),
            (None, Some(_)) => (&Screen::default(), None),
            (None, None) => return false,
        };
        let words = match (words.unwrap_or_default(), logo) {
            // A logo stands for the first line of the flow's words.
            (words, Some(_)) => words.split_once('\n').unwrap_or_default().1,
            (words, None) => words,
        };
        let prompt =
            screen.prompt.as_deref().unwrap_or(if name == "title" { "Press jump" } else { "" });
        let [text, prompt] =
            readout.filled(shot.world, screen.text.as_deref().unwrap_or(words), prompt);
        let card = Card { logo, text, prompt, shade: screen.shade.map(|shade| shade.0) };
        self.card(&card, shot.moment.seconds_since(0));
        true
    }

    /// The size of the text on panels for developers, which no game's font changes.
    fn small_print(&self) -> f64 {
        (18.0 * self.screen.visible.size().y / REFERENCE_HEIGHT).round().max(SMALLEST_PRINT)
    }
}
