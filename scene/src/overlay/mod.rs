//! What is drawn over the level: the HUD, messages, menus and the error panel.

mod debug;
mod glyphs;
mod hud;
mod panels;
mod text;

use gamma_engine::render::Color;
use gamma_engine::same_name;
use gamma_look::Screen;

pub(crate) use self::debug::outline_world;
use self::panels::Card;
pub(crate) use self::text::TextRenderer;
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
    text: &'a mut TextRenderer,
    style: TextStyle<'a>,
    accent: Color,
}

impl<'a> Overlay<'a> {
    pub(crate) fn new(cx: &'a DrawContext, screen: Canvas<'a>, text: &'a mut TextRenderer) -> Self {
        let font = &cx.look.font;
        let size = font.size.unwrap_or(28.0) * screen.visible.size().y / REFERENCE_HEIGHT;
        let style = TextStyle {
            face: Some(&cx.prepared.face),
            size: size.round().max(9.0),
            color: font.color.map_or(Color::WHITE, |color| color.0),
            shadow: font.shadow.map_or(Color([0, 0, 0, 170]), |color| color.0),
        };
        let accent = font.accent.map_or(Color::rgb(0xff, 0xd2, 0x3f), |color| color.0);
        text.shaped.begin(cx.shortcuts);
        Self { cx, screen, text, style, accent }
    }

    /// Draws whatever the world and the view call for.
    pub(crate) fn draw(&mut self, view: &View, hud_text: &mut HudText) {
        if let Some(menu) = view.menu {
            self.menu(menu);
        } else if view.framing == Framing::Follow {
            if let Some(card) = card_of(self.cx, hud_text) {
                self.card(&card);
            } else {
                self.hud(hud_text);
                self.message(hud_text.message(self.cx.world));
            }
        }
        if view.debug {
            self.statistics(self.cx.world, view.frame_times);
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

/// The card of the world's screen, if the game's flow or the look gives it one.
fn card_of<'a>(cx: &DrawContext, hud_text: &'a mut HudText) -> Option<Card<'a>> {
    let (name, words, plain) = (cx.world.screen(), cx.world.screen_words(), Screen::default());
    let own = cx.look.screens.iter().find(|(known, _)| same_name(known, name));
    let screen = own.map(|own| own.1).or(words.map(|_| &plain))?;
    let (logo, words) = (cx.prepared.image(&screen.image), words.unwrap_or_default());
    // A logo stands for the first line of the flow's words.
    let words = if logo.is_some() { words.split_once('\n').unwrap_or_default().1 } else { words };
    let prompt =
        screen.prompt.as_deref().unwrap_or(if name == "title" { "Press jump" } else { "" });
    let [text, prompt] = hud_text.filled(cx.world, screen.text.as_deref().unwrap_or(words), prompt);
    Some(Card { logo, text, prompt, shade: screen.shade.map(|shade| shade.0) })
}
