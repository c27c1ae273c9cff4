use gamma_engine::render::Color;
use glam::DVec2;

use super::{MIN_TEXT_SIZE, Overlay, TextStyle};
use crate::graphic::{Graphic, faded};
use crate::math::direction;
use crate::rect::Rect;
use crate::view::Menu;

const SHADE: Color = Color::rgb(0x14, 0x14, 0x24);
const ALARM: Color = Color::rgb(0xe0, 0x45, 0x3e);
/// The built-in font's letters are this many ems wide.
const LETTER_WIDTH: f64 = 0.625;
/// How many times a second a prompt pulses.
const PULSE_RATE: f64 = 0.8;

/// A screen's picture and words, with their defaults and values filled in.
pub(super) struct Card<'a> {
    pub logo: Option<Graphic>,
    pub text: &'a str,
    pub prompt: &'a str,
    pub shade: Option<Color>,
}

impl Overlay<'_> {
    /// Wraps `text` to most of the screen's width, and gives its size. With a `top`, it also draws
    /// the lines from there, centred. Lines beyond a screenful are left out.
    fn paragraph(&mut self, style: &TextStyle, mut text: &str, top: Option<f64>) -> DVec2 {
        let (screen, mut size) = (self.screen.visible.size(), DVec2::ZERO);
        while !text.is_empty() && size.y < screen.y {
            let (line, rest) = self.text.wrap(style, text, screen.x * 0.85);
            let width = self.text.measure(style, line);
            if let Some(top) = top {
                let corner = DVec2::new((screen.x - width) / 2.0, top + size.y).floor();
                self.text.write(&mut self.screen, style, line, corner);
            }
            (size, text) = (DVec2::new(size.x.max(width), size.y + style.line_height()), rest);
        }
        size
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

    pub(super) fn card(&mut self, card: &Card) {
        let (plain, screen) = (self.style, self.screen.visible);
        let (title, body) = match card.logo {
            Some(_) => ("", card.text),
            None => card.text.split_once('\n').unwrap_or((card.text, "")),
        };
        let logo = card.logo.map_or(DVec2::ZERO, |logo| {
            let texels = logo.texels().as_dvec2();
            let scale = (screen.size() * DVec2::new(0.7, 0.4) / texels).min_element();
            texels * if scale > 1.0 { scale.floor() } else { scale }
        });
        let gap = plain.line_height();
        let words = self.heading(2.5, [title, body], None, 0.0);
        let top = ((screen.size().y - logo.y - words - 3.0 * gap) * 0.45).max(0.0).floor();

        self.screen.fill(card.shade.unwrap_or(faded(SHADE, 0.6)), screen);
        if let Some(graphic) = card.logo {
            self.screen
                .put(graphic, Rect::at(DVec2::new(screen.centre().x - logo.x / 2.0, top), logo));
        }
        let top = top + logo.y;
        let below = top + self.heading(2.5, [title, body], Some(top), (gap / 2.0).round());
        let pulse = 0.75 + 0.25 * direction(self.cx.moment.seconds_since(0) * PULSE_RATE * 360.0).x;
        let pulsing = TextStyle { color: faded(self.accent, pulse), ..plain };
        self.paragraph(&pulsing, card.prompt, Some(below + 1.5 * gap));
    }

    pub(super) fn menu(&mut self, menu: &Menu) {
        let (plain, screen) = (self.style, self.screen.visible);
        let (title, body) = menu.title.split_once('\n').unwrap_or((&menu.title, ""));
        let row = (plain.line_height() * 1.3).round();
        let heading = self.heading(2.0, [title, body], None, 0.0) + row * 0.75;
        let count =
            menu.items.len().min((((screen.size().y - heading) / row - 0.5) as usize).max(1));
        let first = menu.selected.saturating_sub(count / 2).min(menu.items.len() - count);

        self.screen.fill(faded(SHADE, 0.7), screen);
        let top = ((screen.size().y - heading - row * count as f64) * 0.45).max(0.0).floor();
        self.heading(2.0, [title, body], Some(top), 0.0);
        let widest =
            menu.items.iter().map(|item| self.text.measure(&plain, item)).fold(0.0, f64::max);
        for (place, (index, item)) in
            (0..).zip(menu.items.iter().enumerate().skip(first).take(count))
        {
            let centre =
                DVec2::new(screen.centre().x, top + heading + row * (f64::from(place) + 0.5));
            let mut style = plain;
            if index == menu.selected {
                let bar = Rect::around(centre, DVec2::new(widest + 2.0 * plain.size, row));
                self.screen.fill(faded(self.accent, 0.18), bar);
                self.screen.fill(self.accent, Rect::at(bar.min, DVec2::new(plain.size / 6.0, row)));
                style.color = self.accent;
            }
            let size = DVec2::new(self.text.measure(&style, item), style.line_height());
            self.text.write(&mut self.screen, &style, item, (centre - size / 2.0).floor());
        }
    }

    /// Shows as much of `text` as fits along the top of the screen, keeping its columns aligned.
    pub(super) fn error(&mut self, text: &str) {
        let screen = self.screen.visible.size();
        let longest = text.lines().map(|line| line.chars().count()).max().unwrap_or(0) as f64;
        let size = (screen.x / (longest + 4.0) / LETTER_WIDTH)
            .floor()
            .clamp(MIN_TEXT_SIZE, self.tool_text_size());
        let style = TextStyle::monospaced(size, Color::rgb(0xff, 0xee, 0xe8));
        let columns = ((screen.x - 2.0 * size) / self.text.measure(&style, "m")).max(1.0) as usize;
        let room = ((screen.y * 0.8 - 2.0 * size) / style.line_height()).max(1.0) as usize;
        let rows = || text.lines().flat_map(|line| pieces(line, columns));

        let count = rows().take(room + 1).count();
        let panel = DVec2::new(screen.x, count as f64 * style.line_height() + 2.0 * size);
        self.screen.fill(faded(SHADE, 0.92), Rect::at(DVec2::ZERO, panel));
        self.screen.fill(ALARM, Rect::at(DVec2::Y * panel.y, DVec2::new(screen.x, size / 4.0)));
        for (index, row) in rows().take(count).enumerate() {
            let corner = DVec2::new(size, size + index as f64 * style.line_height());
            self.text.write(
                &mut self.screen,
                &style,
                if index == room { "…" } else { row },
                corner,
            );
        }
    }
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
