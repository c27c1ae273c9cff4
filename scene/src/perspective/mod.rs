//! One frame of a level in perspective.
//!
//! Everything is first drawn as it is in a flat level, on a canvas that lies at its own z. The quads
//! then become [`Face`]s: those of a card as they are, and those of a box with sides added. So
//! sprites, animations, edges and layers have one implementation. Nothing about the level is kept
//! between frames, which therefore follow every change to it, and cost what is in view.

mod boxes;
mod faces;
mod lamps;
mod lens;
mod models;
mod scenery;
mod terrain;
mod texel_stats;

use gamma_engine::EntityInfo;
use gamma_engine::render::{AlphaMode, Frame, Quad, RenderError, RenderHelper, Shading};
use gamma_look::{Drawing, Form};

use self::faces::{Face, Faces, Order, Style};
use self::lens::Lens;
use self::models::Meshes;
use self::terrain::Kind;
use self::texel_stats::StatsCache;
use crate::atlas::Atlas;
use crate::backdrop::draw_sky;
use crate::canvas::{Canvas, Viewport};
use crate::context::DrawContext;
use crate::entities::placement::{FOREMOST, HAIR, scenery_z};
use crate::entities::{Drawable, Extent, swings};
use crate::lights::light;
use crate::shapes::{depth_of, draw_shape};
use crate::state::SceneState;

/// What lasts from one frame to the next: meshes, what is known of pictures, and memory.
#[derive(Default)]
pub(crate) struct Composer {
    meshes: Meshes,
    stats: StatsCache,
    faces: Faces,
    quads: Vec<Quad>,
    /// What was painted last.
    pictures: Vec<Face>,
    /// By the value of a cell of the tile map.
    kinds: Vec<Kind>,
}

/// Adds things to one frame.
struct Builder<'a> {
    cx: &'a DrawContext<'a>,
    composer: &'a mut Composer,
    atlas: &'a mut Atlas,
    lens: Lens,
    extent: Extent,
}

impl Composer {
    /// Forgets what it knows of the looks.
    pub(crate) fn forget(&mut self) {
        *self = Self::default();
    }

    /// Says that the next backend has none of the meshes.
    pub(crate) fn backend_changed(&mut self) {
        self.meshes.backend_changed();
    }

    /// Fills `frame` with the level, if that is seen in perspective. If not, it is left with no meshes.
    pub(crate) fn compose(
        &mut self,
        cx: &DrawContext,
        atlas: &mut Atlas,
        state: &mut SceneState,
        viewport: Viewport,
        drawing: &Drawing,
        frame: &mut Frame,
    ) {
        let Some(lens) = Lens::new(cx, viewport) else { return frame.perspective = None };
        let extent = state.entities.extent;
        self.meshes.begin();
        self.faces.begin(lens.origin);
        let mut builder = Builder { cx, composer: self, atlas, lens, extent };
        builder.sort_kinds(&state.entities.terrain);

        frame.quads.clear();
        frame.clear = draw_sky(cx, &mut Canvas::screen(&mut frame.quads, frame.size));
        let backdrop = &mut viewport.canvas(&mut frame.quads);
        builder.scenery(state, backdrop);
        light(cx, backdrop, &mut frame.lighting, &mut state.names);

        builder.terrain();
        let near = lens.near(extent.furthest);
        state
            .entities
            .each_drawable(cx, near, drawing, |drawable, info| builder.entity(drawable, info));
        for (shape, z) in drawing.shapes().iter().filter_map(|it| Some((it, depth_of(it)?))) {
            let order = Order::behind(scenery_z(z));
            builder.cards(order, false, |canvas| draw_shape(cx, canvas, drawing, shape));
        }
        let order = Order::behind(FOREMOST);
        builder.cards(order, false, |canvas| state.effects.draw_particles(cx, canvas));

        let perspective = frame.perspective.get_or_insert_default();
        perspective.camera = lens.camera();
        lamps::light(cx, lens, state, perspective);
        self.faces.finish(&mut perspective.instances);
    }

    /// Sends the meshes of `frame` that the backend lacks, and has `atlas` decode their images.
    pub(crate) fn upload(
        &mut self,
        renderer: &mut dyn RenderHelper,
        atlas: &mut Atlas,
        frame: &Frame,
    ) -> Result<(), RenderError> {
        let Some(perspective) = &frame.perspective else { return Ok(()) };
        self.meshes.upload(renderer)?;
        perspective.instances.iter().try_for_each(|it| atlas.show(it.texture, it.source))
    }
}

impl Builder<'_> {
    /// Replaces [`Composer::pictures`] with what `draw` puts on a canvas at `z`, which is large enough
    /// for things that reach as far as `back`.
    fn paint(&mut self, [back, z]: [f64; 2], draw: impl FnOnce(&mut Canvas)) {
        let (viewport, Composer { quads, pictures, .. }) =
            (self.lens.viewport(back), &mut *self.composer);
        quads.clear();
        draw(&mut viewport.canvas(quads));
        pictures.clear();
        let visible = quads.iter().filter(|it| it.size.min_element() > 0.0 && it.tint.0[3] > 0);
        pictures.extend(visible.map(|quad| Face::of_quad(quad, viewport, z)));
    }

    /// Adds what `draw` draws, as cards.
    fn cards(&mut self, order: Order, casts_shadow: bool, draw: impl FnOnce(&mut Canvas)) {
        self.paint([order.z; 2], draw);
        let Composer { faces, pictures, .. } = self.composer;
        pictures.iter().for_each(|&face| faces.add(face, Style::card(order, casts_shadow)));
    }

    fn entity(&mut self, drawable: Drawable, info: Option<&EntityInfo>) {
        let (cx, Drawable { appearance, graphic, area, facing_left, .. }) = (self.cx, drawable);
        let [back, front] = appearance.placement.span(self.extent);
        let overhang = cx.sprites[appearance.sprite].overhang(area.size());
        if !area.grown(overhang).overlaps(self.lens.near(back)) {
            return;
        }
        // Boxes that overlap would fight over the plane of their fronts.
        let lead = HAIR * (2 + info.map_or(0, |it| it.spec_number() % 8)) as f64;
        self.wear(drawable, [back, front + lead], [false; 4], |canvas| {
            appearance.draw(cx, canvas, graphic, canvas.project(area), facing_left);
        });
        if let Some(info) = info.filter(|_| appearance.swings) {
            let order = Order::of(appearance.placement);
            self.cards(order, false, |canvas| swings::draw(cx, canvas, info, appearance));
        }
    }

    /// Adds something as a model, a card, a ramp or a box. `draw` draws it flat, `span` is the z of
    /// its back and front, and `hidden` is as [`boxes::Solid::hidden`].
    fn wear(
        &mut self,
        drawable: Drawable,
        span: [f64; 2],
        hidden: [bool; 4],
        draw: impl FnOnce(&mut Canvas),
    ) {
        let Drawable { appearance, area, graphic, .. } = drawable;
        let (sprite, graphic) =
            (&self.cx.sprites[appearance.sprite], graphic.tinted(appearance.tint));
        let solid = boxes::Solid { span, hidden };
        match (&sprite.model, appearance.placement.form, appearance.ramp) {
            _ if graphic.tint.0[3] == 0 => {}
            (Some(model), ..) => self.model(model, drawable),
            (None, Form::Card, _) => self.cards(Order::of(appearance.placement), true, draw),
            (None, Form::Box, Some(ramp)) => self.ramp(ramp, sprite, graphic, area, solid),
            (None, Form::Box, None) => {
                self.paint(span, draw);
                self.painted_box(sprite, graphic, solid, appearance.wedge.map(|it| (it, area)));
            }
        }
    }
}

impl Style {
    /// Cards may overlap in one plane, so they are blended in order.
    fn card(order: Order, casts_shadow: bool) -> Self {
        Self { alpha: AlphaMode::Blend, shading: Shading::Even, casts_shadow, order }
    }
}
