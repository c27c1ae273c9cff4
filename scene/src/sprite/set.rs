use std::collections::BTreeMap;
use std::ops::Index;

use gamma_engine::render::Color;

use super::stock::stock_templates;
use super::{Sprite, StockArt};
use crate::atlas::Atlas;
use crate::graphic::{Clip, Graphic};
use crate::palette::Palette;
use gamma_look::{Frames, Look, Template};

/// What stands in for an image that was never loaded.
const MISSING: Color = Color::rgb(255, 0, 255);

/// A level's sprites, by number. Number 0 is invisible.
pub(crate) struct SpriteSet {
    sprites: Vec<Sprite>,
    numbers: BTreeMap<String, usize>,
    /// The size of a texel of art that does not give its own.
    pixels_per_unit: f64,
}

impl SpriteSet {
    pub(crate) const INVISIBLE: usize = 0;

    pub(crate) fn new(look: &Look, palette: &Palette, atlas: &Atlas) -> Self {
        let mut sprites = Self {
            sprites: vec![Sprite::flat(Color::TRANSPARENT)],
            numbers: [("invisible".to_owned(), Self::INVISIBLE)].into(),
            pixels_per_unit: look.pixels_per_unit(),
        };
        let stock = stock_templates();
        let templates = || stock.iter().chain(&look.templates);
        for (name, template) in templates() {
            let number = sprites.add(template, palette, atlas);
            sprites.numbers.insert(name.clone(), number);
        }
        for (number, (_, template)) in (1..).zip(templates()) {
            let names = template.edges.iter().flat_map(|edges| &edges.joins);
            let joins = names.filter_map(|name| sprites.find(name)).chain([number]).collect();
            if let Some(auto_tile) = &mut sprites.sprites[number].auto_tile {
                auto_tile.joins = joins;
            }
        }
        sprites
    }

    /// Makes a sprite, and gives its number.
    pub(crate) fn add(&mut self, template: &Template, palette: &Palette, atlas: &Atlas) -> usize {
        let whole = |clip| Sprite::new(template, clip, self.pixels_per_unit);
        let flat = |color| whole(Clip::still(Graphic::flat(color)));
        let sprite = match (template.tile, &template.image) {
            (Some(cell), _) => whole(palette.clip(cell)),
            (None, Some(path)) => atlas.find(path, None).map_or_else(
                || flat(MISSING),
                |(image, file)| {
                    Sprite::cut(template, image, &Frames::new(template, file), self.pixels_per_unit)
                },
            ),
            (None, None) => flat(Color::WHITE),
        };
        let tints = [template.color, template.tint].into_iter().flatten();
        self.sprites.push(tints.fold(sprite, |sprite, tint| sprite.tinted(tint.0)));
        self.sprites.len() - 1
    }

    pub(crate) fn find(&self, name: &str) -> Option<usize> {
        self.numbers.get(name).copied()
    }

    /// The sprite and the tint of something with these fields. A colour alone is drawn flat; with
    /// a template's picture it is a tint, and it replaces a template's own flat colour.
    pub(crate) fn choose(
        &self,
        template: Option<&str>,
        color: Option<Color>,
        art: &str,
    ) -> (usize, Color) {
        let plain = || self.find(StockArt::FLAT).unwrap_or_default();
        match (template.and_then(|name| self.find(name)), color) {
            (Some(Self::INVISIBLE), _) => (Self::INVISIBLE, Color::WHITE),
            (Some(number), Some(color))
                if self[number].plain && self[number].idle.at(0).is_flat() =>
            {
                (plain(), color)
            }
            (Some(number), color) => (number, color.unwrap_or(Color::WHITE)),
            (None, Some(color)) => (plain(), color),
            (None, None) => (self.find(art).unwrap_or_default(), Color::WHITE),
        }
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &Sprite> {
        self.sprites.iter()
    }
}

impl Index<usize> for SpriteSet {
    type Output = Sprite;

    #[inline]
    fn index(&self, number: usize) -> &Sprite {
        &self.sprites[number]
    }
}
