use std::collections::{BTreeMap, BTreeSet};

use gamma_engine::render::{Color, Frame, Image, RenderError, RenderHelper};
use gamma_engine::{Name, World};
use gamma_look::{Language, Look, Looks, Painters};
use glam::{DVec2, UVec2};

use crate::atlas::{Atlas, image_key};
use crate::bars::gather_bars;
use crate::canvas::{Canvas, Viewport};
use crate::compose::{compose, viewport};
use crate::context::DrawContext;
use crate::font::Face;
use crate::hud_text::Times;
use crate::level_map::LevelMap;
use crate::overlay::{Overlay, OverlayInput, TextCache};
#[cfg(feature = "perspective")]
use crate::perspective::Composer;
use crate::prepared::{PreparedLook, look_of};
use crate::rect::Rect;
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
    overlay: OverlayInput,
    /// That of the latest frame.
    viewport: Option<Viewport>,
    frame: Frame,
    #[cfg(feature = "perspective")]
    composer: Composer,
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
            let models = look.templates.values().filter_map(|it| look.model_of(it, &assets));
            keys.extend(models.flat_map(|it| it.images()).map(|path| image_key(path, None)));
            let named = look.files_mut().into_iter().filter(|file| !file.key.is_empty());
            keys.extend(named.map(|file| image_key(file.path, None)));
        }
        let atlas = Atlas::new(assets, keys);
        let looks = levels.into_iter().map(|look| PreparedLook::new(look, &atlas)).collect();
        let (state, text, scratch, overlay, frame) = Default::default();
        Self {
            atlas,
            looks,
            state,
            text,
            scratch,
            overlay,
            viewport: None,
            frame,
            #[cfg(feature = "perspective")]
            composer: Composer::default(),
            shortcuts: true,
        }
    }

    /// Runs a game's own [`Painter`](crate::Painter)s, in place of any that it had.
    #[must_use]
    pub fn with_painters(mut self, painters: &Painters) -> Self {
        self.state.painters = painters.make();
        self
    }

    /// For tests: a presenter that takes no shortcut, and must make the same frames.
    #[doc(hidden)]
    pub fn without_shortcuts(looks: &Looks) -> Self {
        Self { shortcuts: false, ..Self::new(looks) }
    }

    /// Swaps the looks, and keeps the camera where it is.
    pub fn set_looks(&mut self, looks: &Looks) {
        Self { atlas: self.atlas, looks: self.looks, text: self.text, .. } = Self::new(looks);
        (self.state.specs, self.overlay.map) = (None, None);
        #[cfg(feature = "perspective")]
        self.composer.forget();
    }

    /// Says that the next [`draw`](Self::draw) goes to a backend that has none of the textures.
    pub fn backend_changed(&mut self) {
        self.atlas.backend_changed();
        self.text.glyphs.is_uploaded = false;
        #[cfg(feature = "perspective")]
        self.composer.backend_changed();
    }

    /// Moves the camera, the animations and the effects on to the world's tick. It copes with a
    /// rewind, a jump or another world, and seeing one tick twice changes nothing.
    pub fn observe(&mut self, world: &World) {
        let look = look_of(&self.looks, world.level());
        self.state.observe(&DrawContext::new(world, look, Framing::Follow, 1.0, self.shortcuts));
    }

    /// The size of picture that suits a framing: a window's, or the level's at its art's own scale.
    pub fn natural_size(&self, world: &World, framing: Framing) -> UVec2 {
        framing.natural_size(&look_of(&self.looks, world.level()).look, world)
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

    /// Shows every text but a [`Menu`](crate::Menu)'s in this language from now on.
    pub fn set_language(&mut self, language: &Language) {
        let font = language.font.as_ref().and_then(|path| self.atlas.assets.font(path));
        self.overlay.face = font.map(|bytes| Face::new(Some(bytes)));
        self.state.hud_text.language.clone_from(language);
    }

    /// Gives the HUD's timers what the world does not know.
    pub fn set_times(&mut self, times: Times) {
        self.state.hud_text.times = times;
    }

    /// Has the camera follow one player's character, counting from 0, and the HUD show that one's
    /// values. With `None`, as at first, it follows them all and shows the first one's.
    pub fn follow_player(&mut self, player: Option<usize>) {
        self.state.hud_text.player = player;
    }

    /// The sounds that painters asked for on the tick last observed, by their names in `[sounds]`.
    pub fn sounds(&self) -> &[Name] {
        &self.state.feedback.sounds
    }

    /// The point of the level that the latest frame showed at a `pixel`, counted from its top-left
    /// corner. `None` before the first frame.
    pub fn point_at(&self, pixel: DVec2) -> Option<DVec2> {
        Some(self.viewport?.to_world(Rect::at(pixel, DVec2::ZERO)).min)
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
        #[cfg(feature = "perspective")]
        self.composer.upload(renderer, &mut self.atlas, &self.frame)?;
        self.atlas.upload(renderer, &self.frame.quads)?;
        self.text.glyphs.upload(renderer)?;
        renderer.draw(&self.frame)
    }

    /// Makes a frame, without drawing it. Its textures are those that [`draw`](Self::draw) sends.
    pub fn frame(&mut self, world: &World, view: &View) -> &Frame {
        self.observe(world);
        let Self { looks, state, text, scratch, overlay, frame, shortcuts, .. } = self;
        frame.size = view.size;
        frame.lighting.lights.clear();
        (frame.lighting.ambient, frame.lighting.lit_quads) = (Color::WHITE, 0);
        if !frame.has_area() {
            frame.quads.clear();
            frame.perspective = None;
            return frame;
        }
        // A world that stands still remembers its last movements.
        let is_still =
            world.is_finished() || world.is_frozen() || view.framing == Framing::TilesOnly;
        let alpha = if is_still || view.alpha.is_nan() { 1.0 } else { view.alpha.clamp(0.0, 1.0) };
        let cx = &DrawContext::new(
            world,
            look_of(looks, world.level()),
            view.framing,
            alpha.into(),
            *shortcuts,
        );
        let size = view.size.as_dvec2();
        let viewport = *self.viewport.insert(viewport(cx, state, size));
        let visible = viewport.to_world(Rect::at(DVec2::ZERO, size));
        overlay.drawing.begin(visible.into(), size.x / size.y, alpha.into());
        if view.framing != Framing::TilesOnly {
            state.painters.iter().for_each(|painter| painter.draw(world, &mut overlay.drawing));
            gather_bars(cx, &mut state.names, &mut overlay.drawing, &mut overlay.bars);
        }
        if view.shows_map(world) {
            overlay.map = Some(LevelMap::update(overlay.map.take(), world, looks));
        }
        #[cfg(feature = "perspective")]
        self.composer.compose(cx, &mut self.atlas, state, viewport, &overlay.drawing, frame);
        if frame.perspective.is_none() {
            compose(cx, state, viewport, &overlay.drawing, frame);
        }
        let below_text = frame.quads.len();
        // The last try is kept, even if some of its glyphs found no room.
        for retries_left in (0..=TEXT_RETRIES).rev() {
            frame.quads.truncate(below_text);
            let screen = Canvas::screen(&mut frame.quads, view.size);
            let words = (&state.hud_text, overlay.face.as_ref());
            Overlay::new(cx, (screen, viewport), words, text)
                .draw(view, state, overlay, looks, scratch);
            if retries_left == 0 || !text.glyphs.grow_if_overflowed() {
                break;
            }
        }
        frame
    }
}
