use crate::atlas::Atlas;
use crate::backdrop::{Heavens, Scenery};
use crate::costume::Wardrobe;
use crate::layers::{Palette, Scatter};
use crate::overlay::Face;
use crate::picture::Picture;
use gamma_look::Assets;
use gamma_look::{Effect, Look, Screen};

/// Something that is drawn whole, at one depth among the entities.
#[derive(Clone, Copy)]
pub(crate) enum Flat {
    /// An index into [`Stage::scenery`].
    Scenery(usize),
    /// An index into the art's layers.
    Layer(usize),
}

/// A level's [`Look`], made ready to draw.
pub(crate) struct Stage {
    pub palette: Palette,
    /// By layer of the art.
    pub scatters: Vec<Scatter>,
    pub wardrobe: Wardrobe,
    pub heavens: Heavens,
    pub scenery: Vec<Scenery>,
    /// Each with its `z`, from back to front.
    pub flats: Vec<(f64, Flat)>,
    /// Each with the name of its event.
    pub effects: Vec<(String, Effect)>,
    /// Each with its name, and its picture if it has one.
    pub screens: Vec<(String, Screen, Option<Picture>)>,
    pub face: Face,
    /// Whether anything depends on what entities did on earlier ticks.
    pub needs_actors: bool,
}

impl Stage {
    pub(crate) fn new(look: &Look, assets: &Assets, atlas: &Atlas) -> Self {
        let mut palette = Palette::new(&look.art, atlas);
        let mut wardrobe = Wardrobe::new(look, &palette, atlas);
        palette.dress(&look.art, &wardrobe);
        let backgrounds = look.background.as_deref().unwrap_or_default();
        let scenery = backgrounds
            .iter()
            .map(|one| Scenery::new(one, &mut wardrobe, &palette, atlas))
            .collect();

        let backgrounds = backgrounds.iter().enumerate();
        let behind =
            backgrounds.map(|(index, one)| (one.z.unwrap_or(f64::MIN), Flat::Scenery(index)));
        let layers = look.art.layers.iter().enumerate().filter(|(_, layer)| layer.visible);
        let mut flats: Vec<_> =
            behind.chain(layers.map(|(index, layer)| (layer.z, Flat::Layer(index)))).collect();
        // Adding zero makes -0 and 0 the same depth.
        flats.sort_by(|one, other| (one.0 + 0.0).total_cmp(&(other.0 + 0.0)));

        let effects = look
            .effects
            .iter()
            .map(|(name, effect)| (effect.on.as_ref().unwrap_or(name).clone(), effect.clone()));
        let screens = look.screens.iter().map(|(name, screen)| {
            let logo = screen.image.as_ref().and_then(|path| Some(atlas.find(path, None)?.0));
            (name.clone(), screen.clone(), logo)
        });
        // The built-in art has no animation that needs a clock.
        let own = look.templates.keys().filter_map(|name| wardrobe.find(name));
        let acts = own
            .map(|number| &wardrobe[number])
            .any(|costume| costume.is_acted() || costume.die.is_some());
        Self {
            needs_actors: acts,
            scatters: look.art.layers.iter().map(|layer| Scatter::new(layer, &palette)).collect(),
            palette,
            wardrobe,
            heavens: Heavens::new(&look.sky.clone().unwrap_or_default(), atlas),
            scenery,
            flats,
            effects: effects.collect(),
            screens: screens.collect(),
            face: Face::new(look.font.file.as_ref().and_then(|path| assets.font(path))),
        }
    }
}
