//! What is drawn over the level: the HUD, messages, menus and the error panel.

mod debug;
mod hud;
mod panels;
mod text;

use gamma_engine::render::Color;

pub(crate) use self::debug::outline_world;
pub(crate) use self::hud::{HudState, parts_named};
pub use self::panels::Menu;
pub(crate) use self::text::{Face, Scribe, Style};
use crate::canvas::Canvas;
use crate::look::Font;

/// The height of the screen for which sizes are given.
const REFERENCE_HEIGHT: f64 = 720.0;

/// Letters the screen in one level's font.
pub(crate) struct Overlay<'a> {
    pub screen: Canvas<'a>,
    pub scribe: &'a mut Scribe,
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

    /// The size of the text on panels for developers, which no game's font changes.
    pub(crate) fn small_print(&self) -> f64 {
        (18.0 * self.screen.visible.size().y / REFERENCE_HEIGHT).round().max(11.0)
    }
}
