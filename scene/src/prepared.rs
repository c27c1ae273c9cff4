//! A level's look, with its names resolved and its images placed in the atlas.

use std::collections::BTreeMap;

use gamma_engine::render::Color;
use gamma_look::art::Paint;
use gamma_look::{Background, Fit, Look, Template};

use crate::atlas::Atlas;
use crate::font::Face;
use crate::graphic::Graphic;
use crate::palette::Palette;
use crate::rect_index::RectIndex;
use crate::shortcuts::index_tiles;
use crate::sprite::SpriteSet;

/// Something that is drawn whole, at one depth among the entities.
pub(crate) enum Layer {
    /// With the number of its sprite, and its tint.
    Background(Background, (usize, Color)),
    /// The number of one of an editor's layers, and an index of its loose tiles.
    Art(usize, RectIndex),
}

/// A level's [`Look`], made ready to draw.
pub(crate) struct PreparedLook {
    pub look: Look,
    pub palette: Palette,
    pub sprites: SpriteSet,
    /// Each with its `z`, from back to front.
    pub layers: Vec<(f64, Layer)>,
    /// The images of the sky and the screens, by path.
    images: BTreeMap<String, Graphic>,
    pub face: Face,
    /// Whether any sprite's animation depends on what its entity did on earlier ticks.
    pub needs_animators: bool,
}

impl PreparedLook {
    pub(crate) fn new(look: Look, atlas: &Atlas) -> Self {
        let mut palette = Palette::new(&look.art, atlas);
        let mut sprites = SpriteSet::new(&look, &palette, atlas);
        for (entry, tile) in palette.tiles.iter_mut().zip(&look.art.palette) {
            if let Paint::Template(name) = &tile.paint {
                entry.sprite = sprites.find(name);
            }
        }

        let mut layers = Vec::new();
        for background in look.background.iter().flatten() {
            let color = background.color.map(|color| color.0);
            let sprite = if background.image.is_some() {
                let image = background.image.clone();
                let template = Template { image, fit: Some(Fit::Stretch), ..Template::default() };
                (sprites.add(&template, &palette, atlas), color.unwrap_or(Color::WHITE))
            } else {
                sprites.choose(background.template.as_deref(), color, "invisible")
            };
            let z = background.z.unwrap_or(f64::MIN);
            layers.push((z, Layer::Background(background.clone(), sprite)));
        }
        for (number, layer) in look.art.layers.iter().enumerate().filter(|it| it.1.visible) {
            layers.push((layer.z, Layer::Art(number, index_tiles(layer, &palette))));
        }
        // Adding zero makes -0 and 0 the same depth.
        layers.sort_by(|one, other| (one.0 + 0.0).total_cmp(&(other.0 + 0.0)));

        let logos = look.screens.values().map(|screen| &screen.image);
        let paths = logos.chain(look.sky.iter().map(|sky| &sky.image)).flatten();
        let images = paths.filter_map(|it| Some((it.clone(), atlas.find(it, None)?.0))).collect();
        // The built-in art has no animation that needs a clock.
        let mut own = look.templates.keys().filter_map(|name| Some(&sprites[sprites.find(name)?]));
        let needs_animators = own.any(|sprite| sprite.has_states || sprite.die.is_some());
        let face = Face::new(look.font.file.as_ref().and_then(|path| atlas.assets.font(path)));
        Self { look, palette, sprites, layers, images, face, needs_animators }
    }

    /// The image that the sky or a screen names.
    pub(crate) fn image(&self, path: &Option<String>) -> Option<Graphic> {
        self.images.get(path.as_ref()?).copied()
    }
}

/// A level's look. The last of `looks` serves every level beyond the others.
pub(crate) fn look_of(looks: &[PreparedLook], level: usize) -> &PreparedLook {
    &looks[level.min(looks.len() - 1)]
}
