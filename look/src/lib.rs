//! What a level file or `game.toml` says about appearance, and the images and fonts that it names.
//!
//! This crate holds data and checks it. A loader fills in [`Looks`], and `gamma-scene` draws with them.
//! A [`Painter`] is the part of a game's appearance that is written in Rust.

// Without the feature, what only perspective uses is left for the linker to drop.
#![cfg_attr(not(feature = "perspective"), allow(dead_code, unused_imports))]

pub mod art;
mod assets;
mod check;
mod effect;
mod frames;
mod hud;
mod language;
pub mod model;
mod painter;
mod scenery;
mod template;
mod text;
mod value;

use std::collections::BTreeMap;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::FileKind::Image;
use crate::art::TileArt;
pub use crate::assets::{AssetError, Assets, BUILT_IN_FONT, FileKind, ImageFile};
pub use crate::check::LookDiagnostic;
pub use crate::effect::{Effect, Fade, Message, Particles, Shake};
pub use crate::frames::Frames;
pub use crate::hud::{BarPlace, Font, HealthBar, Hud, HudItem, Screen};
pub use crate::language::{Language, STOCK_TEXTS, Timer, placeholders};
use crate::model::Model;
pub use crate::painter::{Drawing, Feedback, Figure, Painter, Painters, Shape};
pub use crate::scenery::{Background, Camera, Fog, Light, MapLook, Projection, Region, Sky};
pub use crate::template::{Animation, Edges, Faces, Fit, Form, Template};
pub use crate::value::{Direction, Hex, Pair, Point, Rotation, Scale};

/// Everything that decides how a game looks.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Looks {
    /// One for each level, in the world's order. A level with none gets the default look.
    pub levels: Vec<Look>,
    /// The files that they name.
    pub assets: Assets,
}

impl Looks {
    /// Whether any level is drawn in perspective, and so needs the feature of that name.
    pub fn need_perspective(&self) -> bool {
        self.levels.iter().any(|look| look.camera.is_perspective())
    }
}

/// The templates that every level has: a blue box, a red box, and nothing at all.
pub const STOCK_TEMPLATES: [&str; 3] = ["cube", "redcube", "invisible"];

/// How one level looks. Each field but `art` is a top-level key of a level file or `game.toml`.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Look {
    /// Named looks for entities and tiles.
    pub templates: BTreeMap<String, Template>,
    /// What part of the level is in view.
    pub camera: Camera,
    /// The light that is everywhere. Default: white, or grey in a level with lights.
    pub ambient: Option<Hex>,
    /// Named point, spot and directional lights.
    pub light: BTreeMap<String, Light>,
    /// What hides distant things in perspective.
    pub fog: Option<Fog>,
    /// What lies behind everything.
    pub sky: Option<Sky>,
    /// Scenery, from the back to the front.
    pub background: Option<Vec<Background>>,
    /// Live values at the edges of the screen.
    pub hud: Option<Hud>,
    /// Bars that show the health of entities, by the id or tag of those entities.
    pub health_bars: BTreeMap<String, HealthBar>,
    /// Cards over the level, by the name of their screen: `title`, `pause`, `death`, `ending` or a game's own.
    pub screens: BTreeMap<String, Screen>,
    /// How the level shows on the map that `[menu]` offers.
    pub on_map: MapLook,
    /// The lettering of the HUD, messages and menus.
    pub font: Font,
    /// Particles, shakes, fades and messages, by the event that sets them off.
    pub effects: BTreeMap<String, Effect>,
    /// Layers of tiles and images from a level editor.
    #[serde(skip)]
    pub art: TileArt,
}

impl Look {
    /// Fills what this level leaves unsaid from what the game shares.
    ///
    /// The camera and the font are filled key by key; templates, lights, health bars, screens and
    /// effects by name; the fog, the sky, the backgrounds and the HUD each as a whole.
    #[must_use]
    pub fn or(self, shared: &Self) -> Self {
        let shared = shared.clone();
        Self {
            templates: shared.templates.into_iter().chain(self.templates).collect(),
            camera: self.camera.or(shared.camera),
            ambient: self.ambient.or(shared.ambient),
            light: shared.light.into_iter().chain(self.light).collect(),
            fog: self.fog.or(shared.fog),
            sky: self.sky.or(shared.sky),
            background: self.background.or(shared.background),
            hud: self.hud.or(shared.hud),
            health_bars: shared.health_bars.into_iter().chain(self.health_bars).collect(),
            screens: shared.screens.into_iter().chain(self.screens).collect(),
            on_map: MapLook { color: self.on_map.color.or(shared.on_map.color), ..self.on_map },
            font: self.font.or(shared.font),
            effects: shared.effects.into_iter().chain(self.effects).collect(),
            art: self.art,
        }
    }

    /// How many pixels of art make one unit.
    pub fn pixels_per_unit(&self) -> f64 {
        let of_art = self.art.pixels_per_unit.map(|pixels| pixels.y);
        self.camera.pixels_per_unit.or(of_art).unwrap_or(16.0)
    }

    /// The model that a template shows in this level. In a flat one it shows none.
    pub fn model_of<'a>(&self, template: &Template, assets: &'a Assets) -> Option<&'a Arc<Model>> {
        let is_shown = cfg!(feature = "perspective") && self.camera.is_perspective();
        assets.model(template.model.as_ref().filter(|_| is_shown)?)
    }

    /// Whether `template = name` means something in this level.
    pub fn has_template(&self, name: &str) -> bool {
        self.templates.contains_key(name) || STOCK_TEMPLATES.contains(&name)
    }

    /// Every image, model and font that this look names, so that a loader can make each path
    /// independent of the file it was written in, and add it to the [`Assets`].
    pub fn files_mut(&mut self) -> Vec<FileUse<'_>> {
        let mut files = Vec::new();
        let mut add = |kind, key: &[&str], path| {
            let key = key.iter().map(ToString::to_string).collect();
            files.extend(Option::map(path, |path| FileUse { kind, key, path }));
        };
        for (name, template) in &mut self.templates {
            add(Image, &["templates", name, "image"], template.image.as_mut());
            let model = template.model.as_mut().filter(|_| cfg!(feature = "perspective"));
            add(FileKind::Model, &["templates", name, "model"], model);
        }
        for (index, background) in self.background.iter_mut().flatten().enumerate() {
            add(Image, &["background", &index.to_string(), "image"], background.image.as_mut());
        }
        for (name, screen) in &mut self.screens {
            add(Image, &["screens", name, "image"], screen.image.as_mut());
        }
        for image in &mut self.art.images {
            add(Image, &[], Some(&mut image.path));
        }
        add(Image, &["sky", "image"], self.sky.as_mut().and_then(|sky| sky.image.as_mut()));
        add(FileKind::Font, &["font", "file"], self.font.file.as_mut());
        files
    }
}

/// One mention of a file in a [`Look`].
#[derive(Debug)]
pub struct FileUse<'a> {
    /// What the file should hold.
    pub kind: FileKind,
    /// The keys that lead to the mention, such as `["background", "0", "image"]`; none for tile art.
    pub key: Vec<String>,
    /// The path, under which the [`Assets`] must hold it.
    pub path: &'a mut String,
}
