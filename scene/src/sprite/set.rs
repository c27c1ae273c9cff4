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
        let pixels_per_unit = look.pixels_per_unit();
        let mut sprites = Self { sprites: Vec::new(), numbers: BTreeMap::new(), pixels_per_unit };
        let stock = stock_templates();
        let own = look.templates.iter().map(|(name, template)| (name.as_str(), template));
        let templates = stock.iter().map(|(name, template)| (*name, template)).chain(own);
        for (name, template) in templates.clone() {
            let number = sprites.add(template, palette, atlas);
            let is_model_alone = template.model.is_some() && template.image.is_none();
            if let Some(model) = look.model_of(template, &atlas.assets) {
                sprites.sprites[number] =
                    Sprite::of_model(template, model, sprites[number].idle.at(0));
            } else if is_model_alone && template.color.is_none() {
                // In a flat level its wearers get the built-in art.
                continue;
            }
            sprites.numbers.insert(name.into(), number);
        }
        for (number, (_, template)) in templates.enumerate() {
            sprites.sprites[number].top = template.top.as_ref().and_then(|name| sprites.find(name));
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
        let tints = [template.color, template.tint].into_iter().flatten();
        let tinted = |graphic: Graphic| tints.clone().fold(graphic, |it, tint| it.tinted(tint.0));
        let whole = |clip: Clip| Sprite::new(template, clip.map(tinted), self.pixels_per_unit);
        let image = template.image.as_ref().map(|path| atlas.find(path, None));
        let sprite = match (template.tile, image) {
            (Some(cell), _) => whole(palette.clip(cell)),
            (None, Some(Some((image, file)))) => {
                let frames = Frames::new(template, file);
                Sprite::cut(template, tinted(image), &frames, self.pixels_per_unit)
            }
            (None, Some(None)) => whole(Clip::still(Graphic::flat(MISSING))),
            (None, None) => whole(Clip::still(Graphic::flat(Color::WHITE))),
        };
        self.sprites.push(sprite);
        self.sprites.len() - 1
    }

    pub(crate) fn find(&self, name: &str) -> Option<usize> {
        self.numbers.get(name).copied()
    }

    /// The sprite and the tint of something with these fields. A colour alone is drawn flat; with
    /// a template's picture it is a tint, and it replaces a template's own flat colour. With neither
    /// field, the template named `art` is drawn.
    pub(crate) fn choose(
        &self,
        template: Option<&str>,
        color: Option<Color>,
        art: &str,
    ) -> (usize, Color) {
        let is_flat = |&number: &usize| self[number].is_flat();
        let number = match template.and_then(|name| self.find(name)) {
            Some(Self::INVISIBLE) => return (Self::INVISIBLE, Color::WHITE),
            own if color.is_some() => own.filter(|it| !is_flat(it)).or(self.find(StockArt::FLAT)),
            own => own.or(self.find(art)),
        };
        (number.unwrap_or_default(), color.unwrap_or(Color::WHITE))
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
