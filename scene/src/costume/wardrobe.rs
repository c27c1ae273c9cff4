use std::collections::BTreeMap;
use std::ops::Index;

use gamma_engine::render::Color;

use super::stock::stock_templates;
use super::{Costume, Role};
use crate::atlas::Atlas;
use crate::layers::Palette;
use crate::picture::{Picture, Reel};
use gamma_look::{Frames, Look, Template};

/// What stands in for an image that was never loaded.
const MISSING: Color = Color::rgb(255, 0, 255);

/// A level's costumes, by number. Number 0 is invisible.
pub(crate) struct Wardrobe {
    costumes: Vec<Costume>,
    numbers: BTreeMap<String, usize>,
    /// The size of a texel of art that does not give its own.
    pixels_per_unit: f64,
}

impl Wardrobe {
    pub(crate) const INVISIBLE: usize = 0;

    pub(crate) fn new(look: &Look, palette: &Palette, atlas: &Atlas) -> Self {
        let mut wardrobe = Self {
            costumes: vec![Costume::flat(Color::TRANSPARENT)],
            numbers: [("invisible".to_owned(), Self::INVISIBLE)].into(),
            pixels_per_unit: look.pixels_per_unit(),
        };
        let stock = stock_templates();
        let templates = || stock.iter().chain(&look.templates);
        for (name, template) in templates() {
            let number = wardrobe.add(template, palette, atlas);
            wardrobe.numbers.insert(name.clone(), number);
        }
        for (number, (_, template)) in (1..).zip(templates()) {
            let names = template.edges.iter().flat_map(|edges| &edges.joins);
            let joins = names.filter_map(|name| wardrobe.find(name)).chain([number]).collect();
            if let Some(edging) = &mut wardrobe.costumes[number].edging {
                edging.joins = joins;
            }
        }
        wardrobe
    }

    /// Makes a costume, and gives its number.
    pub(crate) fn add(&mut self, template: &Template, palette: &Palette, atlas: &Atlas) -> usize {
        let whole = |reel| Costume::new(template, reel, self.pixels_per_unit);
        let flat = |color| whole(Reel::still(Picture::flat(color)));
        let costume = match (template.tile, &template.image) {
            (Some(cell), _) => whole(palette.reel(cell)),
            (None, Some(path)) => atlas.find(path, None).map_or_else(
                || flat(MISSING),
                |(image, sheet)| {
                    Costume::cut(
                        template,
                        image,
                        &Frames::new(template, sheet),
                        self.pixels_per_unit,
                    )
                },
            ),
            (None, None) => flat(Color::WHITE),
        };
        let dyes = [template.color, template.tint].into_iter().flatten();
        self.costumes.push(dyes.fold(costume, |costume, dye| costume.tinted(dye.0)));
        self.costumes.len() - 1
    }

    pub(crate) fn find(&self, name: &str) -> Option<usize> {
        self.numbers.get(name).copied()
    }

    /// The costume and the tint of something with these fields. A colour alone is drawn flat; with
    /// a template's picture it is a tint, and it replaces a template's own flat colour.
    pub(crate) fn choose(
        &self,
        template: Option<&str>,
        color: Option<Color>,
        role: &str,
    ) -> (usize, Color) {
        let plain = || self.find(Role::FLAT).unwrap_or_default();
        match (template.and_then(|name| self.find(name)), color) {
            (Some(Self::INVISIBLE), _) => (Self::INVISIBLE, Color::WHITE),
            (Some(number), Some(color))
                if self[number].plain && self[number].idle.at(0).is_flat() =>
            {
                (plain(), color)
            }
            (Some(number), color) => (number, color.unwrap_or(Color::WHITE)),
            (None, Some(color)) => (plain(), color),
            (None, None) => (self.find(role).unwrap_or_default(), Color::WHITE),
        }
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &Costume> {
        self.costumes.iter()
    }
}

impl Index<usize> for Wardrobe {
    type Output = Costume;

    #[inline]
    fn index(&self, number: usize) -> &Costume {
        &self.costumes[number]
    }
}
