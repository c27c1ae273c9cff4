//! The world's dialogue box or menu.
//!
//! Its pages are part of play, so no window and no language may add one. Instead the box grows to
//! fit its text, a long list of choices scrolls, and as a last resort the letters shrink.

use std::ops::Range;

use gamma_engine::render::Color;
use gamma_engine::{DialogueBox, ShownChoice};
use glam::DVec2;

use super::hud::HudAreas;
use super::panels::{SHADE, split_title};
use super::{Overlay, TextStyle};
use crate::graphic::faded;
use crate::math::direction;
use crate::rect::Rect;

/// The widths of a dialogue box and of a menu where there is room, in ems.
const WIDTHS: [f64; 2] = [36.0, 24.0];
/// The share of the screen's height that a box may take.
const MOST_HEIGHT: f64 = 0.76;
/// The fewest choices that a list shows before it scrolls.
const FEWEST_ROWS: usize = 3;
/// The letters shrink no further than this many pixels.
const LAST_RESORT: f64 = 7.0;
/// The box goes to the top when what the camera follows is below this share of the screen.
const LOW_ON_SCREEN: f64 = 0.55;

/// A box that has been measured, in pixels.
struct Layout<'a> {
    style: TextStyle<'a>,
    size: DVec2,
    padding: f64,
    /// The side of the portrait, which is 0 if there is none.
    portrait: f64,
    /// The left edge, within the box, and the width of the text and the choices.
    column: (f64, f64),
    /// The choices that are in view.
    rows: Range<usize>,
}

impl<'a> Overlay<'a> {
    /// `followed` is what the camera follows, on the screen.
    pub(super) fn dialogue(
        &mut self,
        shown: &DialogueBox,
        followed: DVec2,
        hud: &HudAreas,
        scratch: &mut String,
    ) {
        let screen = self.screen.visible;
        let mut layout = self.lay_out(shown, self.style, scratch);
        while layout.size.y > screen.size().y * MOST_HEIGHT && layout.style.size > LAST_RESORT {
            let size = (layout.style.size * 0.88).floor();
            layout = self.lay_out(shown, TextStyle { size, ..layout.style }, scratch);
        }
        let Layout { style, size, padding, portrait, column, .. } = layout;
        let (free, em) = (screen.size() - size, self.style.size);
        let [above, below] = hud.depths(screen, size.x);
        let top = match followed.y > screen.size().y * LOW_ON_SCREEN {
            _ if shown.is_menu => free.y * 0.45,
            // This leaves room for the speaker's name.
            true => (above + 1.7 * em).max(3.6 * em).min(free.y * 0.7),
            false => free.y - (below + 0.6 * em).max(1.2 * em).min(free.y * 0.3),
        };
        let area = Rect::at(DVec2::new(free.x / 2.0, top.max(0.0)).floor(), size);
        if shown.is_menu {
            self.screen.fill(faded(SHADE, 0.35), screen);
        }
        self.panel(area);
        if portrait > 0.0 {
            let frame = Rect::at(area.min + padding, DVec2::splat(portrait));
            self.rounded_box(faded(Color::WHITE, 0.08), frame);
            self.picture(&shown.portrait, frame, Color::WHITE);
        }
        let pen = area.min + DVec2::new(column.0, padding);
        let below = self.contents(shown, &layout, Some(pen), scratch);
        self.edges(shown, &style, area, scratch);
        let middle = pen.x + column.1 / 2.0;
        if layout.rows.end < shown.choices().len() {
            self.arrow(DVec2::new(middle, pen.y + below + 2.0), style.size * 0.5, 1.0);
        }
    }

    /// Measures the box with as many choices in view as fit.
    fn lay_out(
        &mut self,
        shown: &DialogueBox,
        style: TextStyle<'a>,
        text: &mut String,
    ) -> Layout<'a> {
        let (screen, padding) = (self.screen.visible.size(), (style.size * 0.9).round());
        // It keeps its width as its letters shrink.
        let width = self.style.size * WIDTHS[usize::from(shown.is_menu)];
        let width = width.min(screen.x * 0.94).round();
        let has_portrait = self.cx.sprites.find(&shown.portrait).is_some();
        let side = (self.style.size * 4.6).min(width / 5.0).round();
        let (portrait, left) = if has_portrait { (side, side + padding) } else { (0.0, 0.0) };
        let column = (padding + left, (width - left - 2.0 * padding).max(1.0));
        let least = if shown.is_menu { portrait } else { portrait.max(2.0 * style.line_height()) };
        let mut layout = Layout { style, size: DVec2::ZERO, padding, portrait, column, rows: 0..0 };

        let all = shown.choices().len();
        let room = screen.y * MOST_HEIGHT - 2.0 * padding;
        let spare = room - self.contents(shown, &layout, None, text);
        let mut count = all.min(((spare / row_height(&style)) as usize).max(FEWEST_ROWS));
        loop {
            let first = shown.selected.saturating_sub(count / 2).min(all - count);
            layout.rows = first..first + count;
            let height = self.contents(shown, &layout, None, text);
            if height <= room || count <= FEWEST_ROWS {
                layout.size = DVec2::new(width, height.max(least) + 2.0 * padding);
                return layout;
            }
            count -= 1;
        }
    }

    /// The text and the choices. It gives their height, and draws them if it is given their `corner`.
    fn contents(
        &mut self,
        shown: &DialogueBox,
        layout: &Layout,
        corner: Option<DVec2>,
        scratch: &mut String,
    ) -> f64 {
        let (style, width) = (&layout.style, layout.column.1);
        let at = |down: f64| corner.map(|corner| corner + DVec2::Y * down);
        let text = self.texts.fill(self.cx.world, &shown.text, scratch);
        let [title, body] = if shown.is_menu { split_title(text) } else { ["", text] };
        let large = TextStyle { color: self.accent, ..style.scaled(1.3) };
        let align = if shown.is_menu && layout.portrait == 0.0 { 0.5 } else { 0.0 };
        let mut down = self.text_block(&large, title, width, align, at(0.0)).y;
        down += self.text_block(style, body, width, align, at(down)).y;
        if down > 0.0 && !shown.choices().is_empty() {
            down += (style.size * 0.6).round();
        }
        if let Some(base) = at(down - 2.0).filter(|_| layout.rows.start > 0) {
            self.arrow(base + DVec2::X * width / 2.0, style.size * 0.5, -1.0);
        }
        let has_icons = shown.choices().iter().any(|it| !it.icon.is_empty());
        for number in layout.rows.clone() {
            let mut row = Row { style: *style, width, has_icons, choice: &shown.choices()[number] };
            let height = self.choice(&row, None, scratch);
            if let Some(corner) = at(down) {
                if number == shown.selected {
                    self.highlight(Rect::at(corner, DVec2::new(width, height)));
                    row.style.color = self.accent;
                }
                self.choice(&row, Some(corner), scratch);
            }
            down += height;
        }
        down
    }

    /// One choice, measured or drawn as [`contents`](Self::contents) are.
    fn choice(&mut self, row: &Row, corner: Option<DVec2>, scratch: &mut String) -> f64 {
        let (world, ShownChoice { text, detail, icon, is_enabled, .. }) =
            (self.cx.world, row.choice);
        let opacity = if *is_enabled { 1.0 } else { 0.4 };
        let style = TextStyle { color: faded(row.style.color, opacity), ..row.style };
        let (gap, line) = ((style.size * 0.6).round(), style.line_height());
        let margin = ((row_height(&style) - line) / 2.0).floor();
        let at = |across: f64| corner.map(|corner| corner + DVec2::new(across, margin));

        let mut left = gap;
        if row.has_icons {
            let side = row_height(&style);
            if let Some(corner) = corner {
                let area = Rect::at(corner + DVec2::X * left, DVec2::splat(side));
                self.picture(icon, area.grown(-1.0), faded(Color::WHITE, opacity));
            }
            left += side + (gap / 2.0).round();
        }
        let detail = self.texts.fill(world, detail, scratch);
        let most = ((row.width - left) / 2.0).floor();
        let right = self.text_block(&style, detail, most, 1.0, at(row.width - gap - most));
        let room = row.width - left - gap - if right.x > 0.0 { right.x + gap } else { 0.0 };
        let text = self.texts.fill(world, text, scratch);
        self.text_block(&style, text, room, 0.0, at(left)).y.max(right.y).max(line) + 2.0 * margin
    }

    /// The speaker's name on the top edge, and the keys along the bottom one.
    fn edges(&mut self, shown: &DialogueBox, style: &TextStyle, area: Rect, scratch: &mut String) {
        let speaker = self.texts.fill(self.cx.world, &shown.speaker, scratch);
        let padding = style.size * 0.9;
        if !speaker.is_empty() {
            let ink = TextStyle { color: Self::PANEL, shadow: Color::TRANSPARENT, ..*style };
            let (ink, gap) = (ink.scaled(0.9), (style.size * 0.5).round());
            let room = area.size().x - 2.0 * (padding + gap);
            let ink = ink.fitted(self.measure(&ink, speaker), room);
            let size = DVec2::new(self.measure(&ink, speaker) + 2.0 * gap, ink.line_height());
            let corner = area.min + DVec2::new(padding, -size.y * 0.55).round();
            self.rounded_box(self.accent, Rect::at(corner, size));
            self.write(&ink, speaker, corner + DVec2::X * gap);
        }
        let small = style.scaled(0.62);
        let mut pen = area.max - DVec2::new(padding, small.line_height() * 0.7).round();
        let back = shown.is_cancellable.then_some(("{key.dash}", "Back"));
        for (key, words) in [("{key.jump}", "")].into_iter().chain(back) {
            let width = self.key_hint(&small, key, words, None, scratch);
            pen.x -= width;
            self.rounded_box(SHADE, Rect::at(pen, DVec2::new(width, small.line_height())));
            self.key_hint(&small, key, words, Some(pen), scratch);
            pen.x -= small.size;
        }
        if shown.has_more {
            let bob = direction(self.cx.moment.milliseconds_since(0) as f64 * 0.5).y;
            let base = area.max - DVec2::new(1.3, 1.2 - 0.08 * bob) * style.size;
            self.arrow(base, style.size * 0.6, 1.0);
        }
    }
}

/// One choice, and what is needed to lay it out.
struct Row<'a> {
    choice: &'a ShownChoice,
    style: TextStyle<'a>,
    width: f64,
    /// Whether room is left for an icon.
    has_icons: bool,
}

/// The height of a choice of one line.
fn row_height(style: &TextStyle) -> f64 {
    style.line_height() + 2.0 * (style.size * 0.14).round()
}
