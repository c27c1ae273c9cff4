use std::collections::{BTreeMap, BTreeSet};

use gamma_engine::World;
use gamma_engine::render::{Color, Frame, Image, RenderError, RenderHelper};
use gamma_look::{Look, Looks};
use glam::{DVec2, UVec2};

use crate::atlas::{Atlas, image_key};
use crate::canvas::Canvas;
use crate::compose::compose;
use crate::context::DrawContext;
use crate::overlay::{Overlay, TextCache, outline_world};
use crate::prepared::PreparedLook;
use crate::sprite::stock_images;
use crate::state::SceneState;
use crate::view::{Framing, View};

/// How many times text is drawn again after its glyphs have outgrown their texture.
const TEXT_RETRIES: usize = 3;

/// Turns a [`World`] into frames. It only ever reads the world.
///
/// Call [`observe`](Self::observe) after each step, and [`draw`](Self::draw) as often or as seldom
/// as you like: the same steps always lead to the same picture.
pub struct Presenter {
    atlas: Atlas,
    /// By level, and then the default for any further level.
    looks: Vec<PreparedLook>,
    state: SceneState,
    text: TextCache,
    /// Where the words of the overlay are put together, so that a frame allocates nothing.
    scratch: String,
    frame: Frame,
    /// The canvas of the last frame: its pixel at the top left of the screen, and its pixels to a unit.
    shown: Option<(DVec2, DVec2)>,
    shortcuts: bool,
}

impl Presenter {
    /// Places the looks' images in an atlas. `Looks::default()` draws any world with the built-in art.
    pub fn new(looks: &Looks) -> Self {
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
        let atlas = Atlas::new(assets, keys);
        let looks = levels.into_iter().map(|look| PreparedLook::new(look, &atlas)).collect();
        let (state, text, scratch, frame) = Default::default();
        Self { atlas, looks, state, text, scratch, frame, shown: None, shortcuts: true }
    }

    /// For tests: a presenter that takes no shortcut, and must make the same frames.
    #[doc(hidden)]
    pub fn without_shortcuts(looks: &Looks) -> Self {
        Self { shortcuts: false, ..Self::new(looks) }
    }

    /// Swaps the looks, and keeps the camera where it is.
    pub fn set_looks(&mut self, looks: &Looks) {
        Self { atlas: self.atlas, looks: self.looks, text: self.text, .. } = Self::new(looks);
        self.state.game = None;
    }

    /// Says that the next [`draw`](Self::draw) goes to a backend that has none of the textures.
    pub fn backend_changed(&mut self) {
        self.atlas.backend_changed();
        self.text.glyphs.is_uploaded = false;
    }

    /// Moves the camera, the animations and the effects on to the world's tick. It copes with a
    /// rewind, a jump or another world, and seeing one tick twice changes nothing.
    pub fn observe(&mut self, world: &World) {
        let look = look_of(&self.looks, world);
        self.state.observe(&DrawContext::new(world, look, Framing::Follow, 1.0, self.shortcuts));
    }

    /// The size of picture that suits a framing: a window's, or the level's at its art's own scale.
    pub fn natural_size(&self, world: &World, framing: Framing) -> UVec2 {
        framing.natural_size(&look_of(&self.looks, world).look, world)
    }

    /// The place in the level, in units, that the last frame showed at a pixel. `None` before any frame.
    pub fn point_at(&self, pixel: DVec2) -> Option<DVec2> {
        self.shown.map(|(corner, unit)| (corner + pixel) / unit * DVec2::new(1.0, -1.0))
    }

    /// Shows `text` from the tick last observed, as an effect's message. A game's own words go
    /// through [`World::show_caption`] instead, so that snapshots hold them.
    pub fn show_message(&mut self, text: &str, seconds: f64) {
        self.state.hud_text.say(text, self.state.tick(), seconds);
    }

    /// Says which key each action has, for texts such as `"Press {key.jump}"`.
    pub fn name_keys(&mut self, by_action: BTreeMap<String, String>) {
        self.state.hud_text.keys = by_action;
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
        self.atlas.upload(renderer, &self.frame.quads)?;
        self.text.glyphs.upload(renderer)?;
        renderer.draw(&self.frame)
    }

    /// Makes a frame, without drawing it. Its textures are those that [`draw`](Self::draw) sends.
    pub fn frame(&mut self, world: &World, view: &View) -> &Frame {
        self.observe(world);
        let Self { looks, state, text, scratch, frame, shown, shortcuts, .. } = self;
        frame.size = view.size;
        frame.lighting.lights.clear();
        (frame.lighting.ambient, frame.lighting.lit_quads) = (Color::WHITE, 0);
        if !frame.has_area() {
            frame.quads.clear();
            return frame;
        }
        // A world that stands still remembers its last movements.
        let is_still =
            world.is_finished() || world.is_frozen() || view.framing == Framing::TilesOnly;
        let alpha = if is_still || view.alpha.is_nan() { 1.0 } else { view.alpha.clamp(0.0, 1.0) };
        let cx =
            &DrawContext::new(world, look_of(looks, world), view.framing, alpha.into(), *shortcuts);
        let mut canvas = compose(cx, state, frame);
        *shown = Some((canvas.visible.min, canvas.unit));
        if view.debug {
            outline_world(&mut canvas, world, alpha.into());
        }
        let below_text = frame.quads.len();
        // The last try is kept, even if some of its glyphs found no room.
        for retries_left in (0..=TEXT_RETRIES).rev() {
            frame.quads.truncate(below_text);
            let screen = Canvas::screen(&mut frame.quads, view.size);
            Overlay::new(cx, screen, text).draw(view, &state.hud_text, scratch);
            if retries_left == 0 || !text.glyphs.grow_if_overflowed() {
                break;
            }
        }
        frame
    }
}

fn look_of<'a>(looks: &'a [PreparedLook], world: &World) -> &'a PreparedLook {
    &looks[world.level().min(looks.len() - 1)]
}
