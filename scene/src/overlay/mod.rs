//! What is drawn over the level: the HUD, messages, menus and the error panel.

mod debug;
mod glyphs;
mod hud;
mod panels;
mod text;

use gamma_engine::render::Color;

pub(crate) use self::debug::outline_world;
pub(crate) use self::text::TextCache;
use self::text::TextStyle;
use crate::canvas::Canvas;
use crate::context::DrawContext;
use crate::hud_text::HudText;
use crate::view::{Framing, View};

/// The height of the screen for which sizes are given.
const REFERENCE_HEIGHT: f64 = 720.0;
const MIN_TEXT_SIZE: f64 = 11.0;

/// Draws one frame's text and panels, in its level's font.
pub(crate) struct Overlay<'a> {
    cx: &'a DrawContext<'a>,
    screen: Canvas<'a>,
    cache: &'a mut TextCache,
    style: TextStyle<'a>,
    accent: Color,
}

impl<'a> Overlay<'a> {
    pub(crate) fn new(cx: &'a DrawContext, screen: Canvas<'a>, cache: &'a mut TextCache) -> Self {
        let font = &cx.look.font;
        let size = font.size.unwrap_or(28.0) * screen.visible.size().y / REFERENCE_HEIGHT;
        let style = TextStyle {
            face: Some(&cx.prepared.face),
            size: size.round().max(9.0),
            color: font.color.map_or(Color::WHITE, |color| color.0),
            shadow: font.shadow.map_or(Color([0, 0, 0, 170]), |color| color.0),
        };
        let accent = font.accent.map_or(Color::rgb(0xff, 0xd2, 0x3f), |color| color.0);
        cache.shaped.begin(cx.shortcuts);
        Self { cx, screen, cache, style, accent }
    }

    /// Draws whatever the world and the view call for. Words are put together in `scratch`.
    pub(crate) fn draw(&mut self, view: &View, values: &HudText, scratch: &mut String) {
        let world = self.cx.world;
        if let Some(menu) = view.menu {
            self.menu(menu);
        } else if view.framing == Framing::Follow && !self.card(values, scratch) {
            self.hud(values, scratch);
            self.message(values.fill(world, values.message(world), scratch));
        }
        if view.debug {
            self.statistics(view.frame_times, scratch);
        }
        if let Some(error) = view.error {
            self.error(error);
        }
    }

    /// The size of the text on panels for developers, which no game's font changes.
    fn tool_text_size(&self) -> f64 {
        (18.0 * self.screen.visible.size().y / REFERENCE_HEIGHT).round().max(MIN_TEXT_SIZE)
    }
}
