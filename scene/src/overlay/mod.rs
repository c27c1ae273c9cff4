//! What is drawn over the level: the HUD, messages, dialogue, menus and the error panel.

mod debug;
mod dialogue;
mod glyphs;
mod hud;
mod map;
mod painted;
mod panels;
mod text;
mod widgets;

use gamma_engine::render::Color;
use gamma_look::Drawing;

use self::debug::outline_world;
use self::hud::HudAreas;
pub(crate) use self::text::TextCache;
use self::text::TextStyle;
use crate::bars::ScreenBar;
use crate::canvas::{Canvas, Viewport};
use crate::context::DrawContext;
use crate::font::Face;
use crate::hud_text::HudText;
use crate::level_map::LevelMap;
use crate::prepared::PreparedLook;
use crate::state::SceneState;
use crate::view::{Framing, View};

/// Sizes are given for a screen whose shorter side is this many pixels.
const REFERENCE_SIDE: f64 = 720.0;
/// The fewest pixels that a game's text, and a developer's, is drawn at by default.
const SMALLEST_TEXT: f64 = 9.0;
const SMALLEST_TOOL_TEXT: f64 = 11.0;

/// Draws one frame's text and panels, in its level's font.
pub(crate) struct Overlay<'a> {
    cx: &'a DrawContext<'a>,
    screen: Canvas<'a>,
    /// How the level lies under it.
    viewport: Viewport,
    texts: &'a HudText,
    cache: &'a mut TextCache,
    style: TextStyle<'a>,
    accent: Color,
}

/// What is worked out for a frame's overlay before it is drawn. It keeps its memory.
#[derive(Default)]
pub(crate) struct OverlayInput {
    pub drawing: Drawing,
    pub bars: Vec<ScreenBar>,
    /// The font of the language, if that has its own.
    pub face: Option<Face>,
    /// It is made when it is first shown.
    pub map: Option<LevelMap>,
}

impl<'a> Overlay<'a> {
    pub(crate) fn new(
        cx: &'a DrawContext,
        (screen, viewport): (Canvas<'a>, Viewport),
        (texts, face): (&'a HudText, Option<&'a Face>),
        cache: &'a mut TextCache,
    ) -> Self {
        let font = &cx.look.font;
        let size = font.size.unwrap_or(28.0) * scale_of(&screen);
        let style = TextStyle {
            face: face.or(Some(&cx.prepared.face)),
            size: size.round().max(SMALLEST_TEXT),
            color: font.color.map_or(Color::WHITE, |color| color.0),
            shadow: font.shadow.map_or(Color([0, 0, 0, 170]), |color| color.0),
        };
        let accent = font.accent.map_or(Color::rgb(0xff, 0xd2, 0x3f), |color| color.0);
        cache.shaped.begin(cx.shortcuts);
        Self { cx, screen, viewport, texts, cache, style, accent }
    }

    /// Draws whatever the world and the view call for. Words are put together in `scratch`.
    pub(crate) fn draw(
        &mut self,
        view: &View,
        state: &SceneState,
        input: &OverlayInput,
        looks: &[PreparedLook],
        scratch: &mut String,
    ) {
        let DrawContext { world, moment, .. } = *self.cx;
        self.shapes(&input.drawing, false, scratch);
        if view.framing == Framing::Follow {
            state.effects.draw_fade(&mut self.screen, moment);
        }
        if view.debug {
            outline_world(&mut self.viewport.canvas(self.screen.quads), world, moment.alpha);
        }
        if let Some(map) = input.map.as_ref().filter(|_| view.shows_map(world)) {
            self.map(map, looks, scratch);
        } else if let Some(menu) = view.menu {
            self.menu(menu);
        } else if view.framing == Framing::Follow {
            self.screen_of_world(state, input, scratch);
        }
        if view.debug {
            self.statistics(view.frame_times, scratch);
        }
        if let Some(error) = view.error {
            self.error(error);
        }
    }

    /// A card, or else what is shown in play; then painters' shapes; and then any dialogue.
    fn screen_of_world(&mut self, state: &SceneState, input: &OverlayInput, scratch: &mut String) {
        let world = self.cx.world;
        let dialogue = world.dialogue().filter(|shown| shown.screen() == world.screen());
        let mut hud = HudAreas::default();
        if !self.card(scratch) {
            if dialogue.is_none() {
                self.prompts(scratch);
            }
            hud = self.hud(scratch);
            if dialogue.is_none() {
                self.screen_bars(&input.bars, &hud, scratch);
            }
            self.message(self.texts.fill(world, self.texts.message(world), scratch));
        }
        self.shapes(&input.drawing, true, scratch);
        if let Some(shown) = dialogue {
            let followed = self.viewport.to_screen(state.camera.target().centre());
            self.dialogue(shown, followed, &hud, scratch);
        }
    }

    /// The size of the text on panels for developers, which no game's font changes.
    fn tool_text_size(&self) -> f64 {
        (18.0 * scale_of(&self.screen)).round().max(SMALLEST_TOOL_TEXT)
    }
}

/// How much text is enlarged on a screen.
fn scale_of(screen: &Canvas) -> f64 {
    screen.visible.size().min_element() / REFERENCE_SIDE
}
