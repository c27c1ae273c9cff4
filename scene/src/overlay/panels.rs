use gamma_engine::render::Color;
use glam::DVec2;

use super::{Overlay, SMALLEST_PRINT, Style};
use crate::math::direction;
use crate::picture::{Picture, faded};
use crate::region::Region;

const SHADE: Color = Color::rgb(0x14, 0x14, 0x24);
const ALARM: Color = Color::rgb(0xe0, 0x45, 0x3e);
/// The built-in font's letters are this many ems wide.
const LETTER_WIDTH: f64 = 0.625;
/// How many times a second a prompt pulses.
const PULSE_RATE: f64 = 0.8;

/// A title and a list to choose from, drawn over the dimmed level.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Menu {
    /// Its first line is large. Any further lines are ordinary text.
    pub title: String,
    /// From top to bottom. A list too long for the screen scrolls.
    pub items: Vec<String>,
    /// The index of the highlighted item.
    pub selected: usize,
}

/// A screen's picture and words, with their defaults and values filled in.
pub(super) struct Card<'a> {
    pub logo: Option<Picture>,
    pub text: &'a str,
    pub prompt: &'a str,
    pub shade: Option<Color>,
}

impl Overlay<'_> {
    /// Wraps `text` to most of the screen's width, and calls `each` with every line and its width.
    /// Lines beyond a screenful are left out.
    fn wrapped(
        &mut self,
        style: &Style,
        mut text: &str,
        mut each: impl FnMut(&mut Self, &str, f64),
    ) {
        let mut room = self.screen.visible.size().y;
        while !text.is_empty() && room > 0.0 {
            room -= style.line_height();
            let (line, rest) = self.scribe.wrap(style, text, self.screen.visible.size().x * 0.85);
            let width = self.scribe.measure(style, line);
            each(self, line, width);
            text = rest;
        }
    }

    fn paragraph_size(&mut self, style: &Style, text: &str) -> DVec2 {
        let mut size = DVec2::ZERO;
        self.wrapped(style, text, |_, _, width| {
            size = DVec2::new(size.x.max(width), size.y + style.line_height())
        });
        size
    }

    /// Draws centred lines from `top`, and gives where they end.
    fn paragraph(&mut self, style: &Style, text: &str, mut top: f64) -> f64 {
        self.wrapped(style, text, |overlay, line, width| {
            let corner = DVec2::new((overlay.screen.visible.size().x - width) / 2.0, top).floor();
            overlay.scribe.write(&mut overlay.screen, style, line, corner);
            top += style.line_height();
        });
        top
    }

    pub(super) fn message(&mut self, text: &str) {
        let style = self.style;
        let size = self.paragraph_size(&style, text);
        if size.x > 0.0 {
            let screen = self.screen.visible.size();
            let area =
                Region::at(DVec2::new((screen.x - size.x) / 2.0, screen.y * 0.16).floor(), size);
            let padding = DVec2::new(0.7, 0.35) * style.size;
            self.screen.put(
                Picture::flat(faded(SHADE, 0.7)),
                Region::around(area.centre(), size + 2.0 * padding),
            );
            self.paragraph(&style, text, area.min.y);
        }
    }

    pub(super) fn card(&mut self, card: &Card, seconds: f64) {
        let (plain, screen) = (self.style, self.screen.visible);
        let large = Style { size: plain.size * 2.5, color: self.accent, ..plain };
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
        let words = self.paragraph_size(&large, title).y + self.paragraph_size(&plain, body).y;
        let top = ((screen.size().y - logo.y - words - 3.0 * gap) * 0.45).max(0.0).floor();

        self.screen.put(Picture::flat(card.shade.unwrap_or(faded(SHADE, 0.6))), screen);
        if let Some(picture) = card.logo {
            self.screen
                .put(picture, Region::at(DVec2::new(screen.centre().x - logo.x / 2.0, top), logo));
        }
        let below = self.paragraph(&large, title, top + logo.y);
        let below = self.paragraph(&plain, body, below + (gap / 2.0).round());
        let pulse = 0.75 + 0.25 * direction(seconds * PULSE_RATE * 360.0).x;
        self.paragraph(
            &Style { color: faded(self.accent, pulse), ..plain },
            card.prompt,
            below + 1.5 * gap,
        );
    }

    pub(super) fn menu(&mut self, menu: &Menu) {
        let (plain, screen) = (self.style, self.screen.visible);
        let large = Style { size: plain.size * 2.0, color: self.accent, ..plain };
        let (title, body) = menu.title.split_once('\n').unwrap_or((&menu.title, ""));
        let row = (plain.line_height() * 1.3).round();
        let heading =
            self.paragraph_size(&large, title).y + self.paragraph_size(&plain, body).y + row * 0.75;
        let count =
            menu.items.len().min((((screen.size().y - heading) / row - 0.5) as usize).max(1));
        let first = menu.selected.saturating_sub(count / 2).min(menu.items.len() - count);

        self.screen.put(Picture::flat(faded(SHADE, 0.7)), screen);
        let top = ((screen.size().y - heading - row * count as f64) * 0.45).max(0.0).floor();
        let below_title = self.paragraph(&large, title, top);
        self.paragraph(&plain, body, below_title);
        let widest =
            menu.items.iter().map(|item| self.scribe.measure(&plain, item)).fold(0.0, f64::max);
        for (place, (index, item)) in
            (0..).zip(menu.items.iter().enumerate().skip(first).take(count))
        {
            let centre =
                DVec2::new(screen.centre().x, top + heading + row * (f64::from(place) + 0.5));
            let mut style = plain;
            if index == menu.selected {
                let bar = Region::around(centre, DVec2::new(widest + 2.0 * plain.size, row));
                self.screen.put(Picture::flat(faded(self.accent, 0.18)), bar);
                self.screen.put(
                    Picture::flat(self.accent),
                    Region::at(bar.min, DVec2::new(plain.size / 6.0, row)),
                );
                style.color = self.accent;
            }
            let size = DVec2::new(self.scribe.measure(&style, item), style.line_height());
            self.scribe.write(&mut self.screen, &style, item, (centre - size / 2.0).floor());
        }
    }

    /// Shows as much of `text` as fits along the top of the screen, keeping its columns aligned.
    pub(super) fn error(&mut self, text: &str) {
        let screen = self.screen.visible.size();
        let longest = text.lines().map(|line| line.chars().count()).max().unwrap_or(0) as f64;
        let size = (screen.x / (longest + 4.0) / LETTER_WIDTH)
            .floor()
            .clamp(SMALLEST_PRINT, self.small_print());
        let style = Style::monospaced(size, Color::rgb(0xff, 0xee, 0xe8));
        let columns =
            ((screen.x - 2.0 * size) / self.scribe.measure(&style, "m")).max(1.0) as usize;
        let room = ((screen.y * 0.8 - 2.0 * size) / style.line_height()).max(1.0) as usize;
        let rows = || text.lines().flat_map(|line| pieces(line, columns));

        let count = rows().take(room + 1).count();
        let panel = DVec2::new(screen.x, count as f64 * style.line_height() + 2.0 * size);
        self.screen.put(Picture::flat(faded(SHADE, 0.92)), Region::at(DVec2::ZERO, panel));
        self.screen.put(
            Picture::flat(ALARM),
            Region::at(DVec2::Y * panel.y, DVec2::new(screen.x, size / 4.0)),
        );
        for (index, row) in rows().take(count).enumerate() {
            let corner = DVec2::new(size, size + index as f64 * style.line_height());
            self.scribe.write(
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
