use gamma_engine::render::Color;
use gamma_engine::same_name;
use gamma_look::Screen;
use glam::DVec2;

use super::{Overlay, SMALLEST_TOOL_TEXT, TextStyle};
use crate::graphic::faded;
use crate::math::direction;
use crate::rect::Rect;
use crate::view::Menu;

/// The share of the screen's width that a paragraph may take.
const PARAGRAPH_WIDTH: f64 = 0.85;
pub(super) const SHADE: Color = Color::rgb(0x14, 0x14, 0x24);
const ALARM: Color = Color::rgb(0xe0, 0x45, 0x3e);
/// The built-in font's letters are this many ems wide.
const LETTER_WIDTH: f64 = 0.625;
/// How many times a second a prompt pulses.
const PULSE_RATE: f64 = 0.8;

impl Overlay<'_> {
    /// Wraps `text` to most of the screen's width, and gives its size. With a `top`, it also draws
    /// the lines from there, centred.
    fn paragraph(&mut self, style: &TextStyle, text: &str, top: Option<f64>) -> DVec2 {
        let screen = self.screen.visible.size().x;
        let corner = top.map(|top| DVec2::new(screen * (1.0 - PARAGRAPH_WIDTH) / 2.0, top));
        self.text_block(style, text, screen * PARAGRAPH_WIDTH, 0.5, corner)
    }

    /// A large title over a body of ordinary text. It gives their height, and draws as
    /// [`paragraph`](Self::paragraph) does, with `gap` pixels between them.
    fn heading(&mut self, scale: f64, [title, body]: [&str; 2], top: Option<f64>, gap: f64) -> f64 {
        let plain = self.style;
        let large = TextStyle { size: plain.size * scale, color: self.accent, ..plain };
        let below = self.paragraph(&large, title, top).y + gap;
        below + self.paragraph(&plain, body, top.map(|top| top + below)).y
    }

    pub(super) fn message(&mut self, text: &str) {
        let style = self.style;
        let size = self.paragraph(&style, text, None);
        if size.x > 0.0 {
            let screen = self.screen.visible.size();
            let area =
                Rect::at(DVec2::new((screen.x - size.x) / 2.0, screen.y * 0.16).floor(), size);
            let padding = DVec2::new(0.7, 0.35) * style.size;
            self.screen.fill(faded(SHADE, 0.7), Rect::around(area.centre(), size + 2.0 * padding));
            self.paragraph(&style, text, Some(area.min.y));
        }
    }

    /// Draws the card of the world's screen, and says whether the look or the flow gives it one.
    pub(super) fn card(&mut self, scratch: &mut String) -> bool {
        let (world, values, no_settings) = (self.cx.world, self.texts, Screen::default());
        let own = self.cx.look.screens.iter().find(|(name, _)| same_name(name, world.screen()));
        let words = world.screen_words();
        let Some(card) = own.map(|own| own.1).or(words.map(|_| &no_settings)) else { return false };
        let (image, words) = (self.cx.prepared.image(&card.image), words.unwrap_or_default());
        let text = values.fill(world, card.text.as_deref().unwrap_or(words), scratch);
        let text = match (image, &card.text) {
            (None, _) => split_title(text),
            (Some(_), Some(_)) => ["", text],
            // A logo stands for the first line of the flow's words.
            (Some(_), None) => ["", split_title(text)[1]],
        };

        let (plain, screen) = (self.style, self.screen.visible);
        let logo = image.map_or(DVec2::ZERO, |logo| {
            let texels = logo.texels().as_dvec2();
            let scale = (screen.size() * DVec2::new(0.7, 0.4) / texels).min_element();
            texels * if scale > 1.0 { scale.floor() } else { scale }
        });
        let gap = plain.line_height();
        let height = self.heading(2.5, text, None, 0.0);
        let top = ((screen.size().y - logo.y - height - 3.0 * gap) * 0.45).max(0.0).floor();

        self.screen.fill(card.shade.map_or(faded(SHADE, 0.6), |shade| shade.0), screen);
        if let Some(image) = image {
            let corner = DVec2::new(screen.centre().x - logo.x / 2.0, top);
            self.screen.put(image, Rect::at(corner, logo));
        }
        let top = top + logo.y;
        let below = top + self.heading(2.5, text, Some(top), (gap / 2.0).round());
        let pulse = 0.75 + 0.25 * direction(self.cx.moment.seconds_since(0) * PULSE_RATE * 360.0).x;
        let pulsing = TextStyle { color: faded(self.accent, pulse), ..plain };
        let usual = if world.screen() == "title" { "Press jump" } else { "" };
        let prompt = values.fill(world, card.prompt.as_deref().unwrap_or(usual), scratch);
        self.paragraph(&pulsing, prompt, Some(below + 1.5 * gap));
        true
    }

    pub(super) fn menu(&mut self, menu: &Menu) {
        let (plain, screen) = (self.style, self.screen.visible);
        let row = (plain.line_height() * 1.3).round();
        let heading = self.heading(2.0, split_title(&menu.title), None, 0.0) + row * 0.75;
        let count =
            menu.items.len().min((((screen.size().y - heading) / row - 0.5) as usize).max(1));
        let first = menu.selected.saturating_sub(count / 2).min(menu.items.len() - count);

        self.screen.fill(faded(SHADE, 0.7), screen);
        let top = ((screen.size().y - heading - row * count as f64) * 0.45).max(0.0).floor();
        self.heading(2.0, split_title(&menu.title), Some(top), 0.0);
        let mut widest = |style: &TextStyle| {
            let widths = menu.items.iter().map(|item| match item.split_once('\t') {
                Some(ends) => {
                    self.measure(style, ends.0) + self.measure(style, ends.1) + 2.0 * style.size
                }
                None => self.measure(style, item),
            });
            widths.fold(0.0, f64::max)
        };
        // The letters shrink where the window is too narrow for a line.
        let fitted = plain.fitted(widest(&plain), screen.size().x - 2.0 * plain.size);
        let widest = widest(&fitted);
        for (place, item) in menu.items[first..][..count].iter().enumerate() {
            let centre = screen.centre().with_y(top + heading + row * (place as f64 + 0.5));
            let mut style = fitted;
            if first + place == menu.selected {
                self.highlight(Rect::around(centre, DVec2::new(widest + 2.0 * plain.size, row)));
                style.color = self.accent;
            }
            let parts = item.split_once('\t').map(|(left, right)| [(left, 0.0), (right, 1.0)]);
            for (text, align) in parts.unwrap_or([(item, 0.5), ("", 0.0)]) {
                let indent = (widest - self.measure(&style, text)) * align;
                let corner = centre - DVec2::new(widest, style.line_height()) / 2.0;
                self.write(&style, text, (corner + DVec2::X * indent).floor());
            }
        }
    }

    /// Shows as much of `text` as fits along the top of the screen, keeping its columns aligned.
    pub(super) fn error(&mut self, text: &str) {
        let screen = self.screen.visible.size();
        let longest = text.lines().map(|line| line.chars().count()).max().unwrap_or(0) as f64;
        let fitting = (screen.x / (longest + 4.0) / LETTER_WIDTH).floor();
        let size = fitting.clamp(SMALLEST_TOOL_TEXT, self.tool_text_size());
        let style = TextStyle::monospaced(size, Color::rgb(0xff, 0xee, 0xe8));
        let columns = ((screen.x - 2.0 * size) / self.measure(&style, "m")).max(1.0) as usize;
        let room = ((screen.y * 0.8 - 2.0 * size) / style.line_height()).max(1.0) as usize;
        let rows = || text.lines().flat_map(|line| pieces(line, columns));

        let count = rows().take(room + 1).count();
        let panel = DVec2::new(screen.x, count as f64 * style.line_height() + 2.0 * size);
        self.screen.fill(faded(SHADE, 0.92), Rect::at(DVec2::ZERO, panel));
        self.screen.fill(ALARM, Rect::at(DVec2::Y * panel.y, DVec2::new(screen.x, size / 4.0)));
        for (index, row) in rows().take(count).enumerate() {
            let corner = DVec2::new(size, size + index as f64 * style.line_height());
            self.write(&style, if index == room { "…" } else { row }, corner);
        }
    }
}

/// The first line of `text`, and the rest.
pub(super) fn split_title(text: &str) -> [&str; 2] {
    text.split_once('\n').unwrap_or((text, "")).into()
}

/// `line` in pieces of at most `columns` letters. An empty line is one piece.
fn pieces(line: &str, columns: usize) -> impl Iterator<Item = &str> {
    let mut rest = Some(line);
    std::iter::from_fn(move || {
        let text = rest?;
        let end = text.char_indices().nth(columns).map(|letter| letter.0);
        rest = end.map(|end| &text[end..]);
        Some(&text[..end.unwrap_or(text.len())])
    })
}
