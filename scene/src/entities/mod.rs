//! From the world's entities and terrain to quads in [`DepthBuckets`].
//!
//! Each entity near the view is drawn in the level's order. Its spec gives its [`Appearance`], its
//! animator picks a graphic, and its sprite fits that graphic to its box on the canvas.

mod animators;
mod appearances;
mod drawable;
pub(crate) mod placement;
pub(crate) mod swings;
mod terrain;
mod transitions;

use fearless_simd::{Level, dispatch};
use gamma_engine::{AreaQuery, EntityInfo, Vector};
use gamma_look::Drawing;
use glam::DVec2;

use self::animators::Animators;
pub(crate) use self::appearances::Appearance;
use self::appearances::{Appearances, Known};
pub(crate) use self::drawable::Drawable;
pub(crate) use self::placement::{Extent, Placement};
use self::transitions::Transitions;
use crate::canvas::Canvas;
use crate::context::DrawContext;
use crate::depth::DepthBuckets;
use crate::math::snap;
use crate::rect::Rect;
use crate::shortcuts::{Projection, TileRuns};
use crate::sprite::SpriteSet;
use crate::world::{STEP, steps, units};

/// How far, in units, the fastest ordinary body is drawn from where it is now.
const MAX_LAG: f64 = 2.0;

/// What is known about one level's entities, and this frame's quads for them.
#[derive(Default)]
pub(crate) struct EntityRenderer {
    pub buckets: DepthBuckets,
    appearances: Appearances,
    animators: Animators,
    transitions: Transitions,
    query: AreaQuery,
    /// The furthest, in units, that any sprite sticks out of its entity's box.
    overhang: f64,
    /// How far back things are, in a level that is in perspective.
    pub extent: Extent,
    /// By the value of a cell of the tile map.
    pub terrain: Vec<Appearance>,
    /// The number and the edges on the canvas of each column of the tile map that is in view.
    columns: Vec<(i64, [f64; 2])>,
    /// Those cells of one row, if play has changed the tile map.
    row: Vec<u16>,
    tile_runs: TileRuns,
    /// The cells in view that are ramps, which are drawn after the rest of the tile map.
    ramps: Vec<(Appearance, Rect)>,
}

impl EntityRenderer {
    pub(crate) fn new(cx: &DrawContext) -> Self {
        let mut this = Self { query: AreaQuery::with_scanning(cx.shortcuts), ..Self::default() };
        this.animators.query = AreaQuery::with_scanning(cx.shortcuts);
        this.renew(cx, 0);
        this
    }

    /// Forgets what it knew of all but the first `lasting` specs, and looks at the level again.
    pub(crate) fn renew(&mut self, cx: &DrawContext, lasting: usize) {
        self.appearances.truncate(lasting);
        let mut appearance_of = |entity| self.appearances.of(cx.sprites, &mut self.buckets, entity);
        let terrain = cx.world.terrains().map(|kind| {
            let is_shown = kind.is_alive() && !kind.has_tag("hidden");
            if is_shown { appearance_of(kind) } else { Appearance::default() }
        });
        self.terrain = [Appearance::default()].into_iter().chain(terrain).collect();

        let of_cells = cx.sprites.iter().map(|it| it.overhang(DVec2::ONE)).fold(0.0, f64::max);
        let of_entities = cx.world.entities().take_while(|_| of_cells > 0.0).map(|entity| {
            cx.sprites[appearance_of(entity).sprite].overhang(units(entity.bounds().size()))
        });
        self.overhang = of_entities.fold(of_cells, f64::max);

        if cx.is_perspective() {
            let all = cx.world.entities().map(appearance_of).chain(self.terrain.iter().copied());
            all.for_each(|appearance| self.extent.include(appearance.placement));
        }
    }

    /// Moves the animations of the entities in `area` on by one tick.
    pub(crate) fn observe(&mut self, cx: &DrawContext, area: Rect) {
        let Self { animators, appearances, buckets, .. } = self;
        animators.observe(cx, area, appearances, buckets);
        if cx.is_perspective() {
            self.observe_models(cx, area);
        }
    }

    /// Draws the entities, living and dying, into the buckets. `canvas` only gives the view.
    pub(crate) fn draw(&mut self, cx: &DrawContext, canvas: &Canvas, drawing: &Drawing) {
        let Self { buckets, appearances, animators, query, overhang, .. } = self;
        let near = canvas.visible_world().grown(*overhang + MAX_LAG);
        let takes_shortcut = cx.shortcuts && !drawing.has_tints();
        dispatch!(Level::new(), simd => {
            let projection = Projection::new(simd, canvas, cx.moment.alpha);
            query.each_in(cx.world, near.into(), #[inline(always)] |entity| {
                if entity.is_hidden() {
                    return;
                }
                let Known { appearance, single_quad, .. } = appearances.of_info(cx.sprites, buckets, entity);
                let bucket = &mut buckets.all[appearance.bucket];
                if takes_shortcut && let Some(single_quad) = single_quad {
                    single_quad.draw(&entity, &projection, &mut bucket.quads, #[inline(always)] || {
                        animators.graphic(cx, entity, appearance.sprite)
                    });
                } else if appearance.sprite != SpriteSet::INVISIBLE {
                    draw_entity(cx, &mut bucket.canvas(canvas), drawing, entity, appearance, animators);
                }
            });
        });
        for dying in &animators.dying {
            let appearance = dying.appearance;
            let Some(clip) = &cx.sprites[appearance.sprite].die else { continue };
            let graphic = clip.at(cx.moment.milliseconds_since(dying.since));
            let canvas = &mut buckets.all[appearance.bucket].canvas(canvas);
            appearance.draw(cx, canvas, graphic, canvas.project(dying.area), dying.facing_left);
        }
    }
}

/// Draws any living entity. It is marked as cold so that the shortcut's loop keeps its registers.
#[cold]
#[inline(never)]
fn draw_entity(
    cx: &DrawContext,
    canvas: &mut Canvas,
    drawing: &Drawing,
    entity: EntityInfo,
    appearance: &Appearance,
    animators: &Animators,
) {
    let graphic = animators.graphic(cx, entity, appearance.sprite);
    let graphic = graphic.tinted(drawing.tint_of(entity.entity().handle()));
    let area = area_on_canvas(&entity, canvas, cx.moment.alpha);
    appearance.draw(cx, canvas, graphic, area, entity.faces_left());
    if appearance.swings {
        swings::draw(cx, canvas, &entity, *appearance);
    }
}

/// Where an entity's box lies on the canvas, `alpha` of the way through the latest tick.
#[inline]
fn area_on_canvas(entity: &EntityInfo, canvas: &Canvas, alpha: f64) -> Rect {
    let scale = canvas.point(DVec2::splat(STEP));
    let feet =
        steps(entity.bounds().position()) * scale + steps(entity.moved()) * (scale * (alpha - 1.0));
    let size = steps(entity.bounds().size()) * scale.abs();
    // Rounding both sides of a moving body would make it swell and shrink by a pixel as it goes.
    let size = if entity.is_body() && entity.moved() != Vector::ZERO { snap(size) } else { size };
    Rect { min: feet - DVec2::new(0.0, size.y), max: feet + DVec2::new(size.x, 0.0) }
}
