use std::collections::{BTreeMap, BTreeSet};

use gamma_engine::World;
use gamma_engine::render::{Color, Frame, Image, RenderError, RenderHelper};
use glam::UVec2;

use crate::atlas::{Atlas, image_key};
use crate::canvas::Canvas;
use crate::costume::stock_images;
use crate::director::Director;
use crate::overlay::{Overlay, Scribe};
use crate::shot::Shot;
use crate::stage::Stage;
use crate::time::Moment;
use crate::view::{Framing, View};
use gamma_look::{Look, Looks};

/// How many times text is drawn again after its glyphs have outgrown their texture.
const RELETTERINGS: usize = 3;

/// Turns a [`World`] into frames. It only ever reads the world.
///
/// Call [`observe`](Self::observe) after each step, and [`draw`](Self::draw) as often or as seldom
/// as you like: the same steps always lead to the same picture.
pub struct Presenter {
    production: Production,
    director: Director,
    scribe: Scribe,
    frame: Frame,
    /// Whether the backend has the glyphs.
    uploaded: bool,
}

/// A game's looks, made ready to draw.
struct Production {
    atlas: Atlas,
    /// By level, and then the default for any further level.
    levels: Vec<(Look, Stage)>,
}

impl Production {
    fn new(looks: &Looks) -> Self {
        let (mut assets, mut keys) = (looks.assets.clone(), BTreeSet::new());
        for (name, image) in stock_images() {
            assets.add_image(name, image);
            keys.insert(image_key(name, None));
        }
        let mut levels: Vec<_> = looks.levels.iter().cloned().chain([Look::default()]).collect();
        for look in &mut levels {
            keys.extend(look.art.images.iter().map(|it| image_key(&it.path, it.color_key)));
            let named = look.files_mut().into_iter().filter(|file| !file.key.is_empty());
            keys.extend(named.map(|file| image_key(file.path, None)));
        }
        let atlas = Atlas::new(assets.clone(), keys);
        let staged = levels.into_iter().map(|look| (Stage::new(&look, &assets, &atlas), look));
        Self { levels: staged.map(|(stage, look)| (look, stage)).collect(), atlas }
    }

    fn of(&self, world: &World) -> &(Look, Stage) {
        &self.levels[world.level().min(self.levels.len() - 1)]
    }
}

impl Presenter {
    /// Packs the looks' images. `Looks::default()` draws any world with the built-in art.
    pub fn new(looks: &Looks) -> Self {
        Self {
            production: Production::new(looks),
            director: Director::new(),
            scribe: Scribe::new(),
            frame: Frame::default(),
            uploaded: false,
        }
    }

    /// Swaps the looks, and keeps the camera where it is.
    pub fn set_looks(&mut self, looks: &Looks) {
        self.production = Production::new(looks);
        // The fonts are new too, so none of the glyphs would be used again.
        self.scribe = Scribe::new();
        self.director.looks_changed();
        self.uploaded = false;
    }

    /// Says that the next [`draw`](Self::draw) goes to a backend that has none of the textures.
    pub fn backend_changed(&mut self) {
        self.production.atlas.backend_changed();
        self.uploaded = false;
    }

    /// Moves the camera, the animations and the effects on to the world's tick. It copes with a
    /// rewind, a jump or another world, and seeing one tick twice changes nothing.
    pub fn observe(&mut self, world: &World) {
        let (look, stage) = self.production.of(world);
        self.director.observe(world, look, stage);
    }

    /// The size of picture that suits a framing: a window's, or the level's at its art's own scale.
    pub fn natural_size(&self, world: &World, framing: Framing) -> UVec2 {
        framing.natural_size(&self.production.of(world).0, world)
    }

    /// Shows `text` from the tick last observed, as an effect's message. A game's own words go
    /// through [`World::show_caption`] instead, so that snapshots hold them.
    pub fn show_message(&mut self, text: &str, seconds: f64) {
        self.director.readout.say(text, self.director.tick(), seconds);
    }

    /// Says which key each action has, for texts such as `"Press {key.jump}"`.
    pub fn name_keys(&mut self, by_action: BTreeMap<String, String>) {
        self.director.readout.keys = by_action;
    }

    /// Makes a frame, and has `renderer` draw it, after sending the textures that it lacks.
    /// An image is decoded when it is first drawn, and a damaged one is an error.
    pub fn draw(
        &mut self,
        renderer: &mut dyn RenderHelper,
        world: &World,
        view: &View,
    ) -> Result<(), RenderError> {
        RenderError::check_size(view.size, Image::MAX_SIDE)?;
        self.frame(world, view);
        self.production.atlas.upload(renderer, &self.frame.quads)?;
        self.scribe.upload(renderer, !self.uploaded)?;
        self.uploaded = true;
        renderer.draw(&self.frame)
    }

    /// Makes a frame, without drawing it. Its textures are those that [`draw`](Self::draw) sends.
    pub fn frame(&mut self, world: &World, view: &View) -> &Frame {
        self.observe(world);
        self.frame.size = view.size;
        self.director.cast.reclaim(&mut self.frame.quads);
        self.frame.lighting.lights.clear();
        (self.frame.lighting.ambient, self.frame.lighting.lit_quads) = (Color::WHITE, 0);
        if view.size.min_element() > 0 {
            self.compose(world, view);
        }
        &self.frame
    }

    fn compose(&mut self, world: &World, view: &View) {
        let Self { production, director, scribe, frame, .. } = self;
        let (look, stage) = production.of(world);
        // A world that stands still remembers its last movements.
        let is_still = world.is_finished() || world.is_frozen();
        let alpha =
            if is_still || view.alpha.is_nan() { 1.0 } else { view.alpha.clamp(0.0, 1.0).into() };
        let moment = if view.framing == Framing::TilesOnly {
            Moment::START
        } else {
            Moment { tick: world.tick(), alpha }
        };
        let shot = Shot {
            world,
            look,
            stage,
            framing: view.framing,
            moment,
            level: view.framing.area(look, world),
        };
        let (unit, visible) = shot.aim(director, view.size.as_dvec2());
        shot.draw(director, frame, (unit, visible));
        if view.framing == Framing::Follow {
            director.show.draw_fade(&mut Canvas::screen(&mut frame.quads, view.size), moment);
        }
        if view.debug {
            crate::overlay::outline_world(
                &mut Canvas::new(&mut frame.quads, visible, unit),
                world,
                alpha,
            );
        }
        let below_text = frame.quads.len();
        for _ in 0..=RELETTERINGS {
            frame.quads.truncate(below_text);
            scribe.begin();
            let overlay = &mut Overlay::new(
                Canvas::screen(&mut frame.quads, view.size),
                scribe,
                &look.font,
                &stage.face,
            );
            overlay.letter(&shot, view, &mut director.readout);
            if !scribe.make_room() {
                return;
            }
        }
        frame.quads.truncate(below_text);
    }
}
