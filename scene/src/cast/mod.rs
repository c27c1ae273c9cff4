//! Draws the world's entities and terrain.

mod acting;
mod outfits;
mod piles;
mod terrain;

use gamma_engine::render::Quad;
use gamma_engine::{Entity, Sighting, Survey, Vector, World, same_name};
use glam::DVec2;

use self::acting::{Cursor, Troupe};
use self::outfits::{Outfit, Outfits};
use self::piles::{Pile, Piles};
use self::terrain::{Column, Ground};
use crate::bridge::{STEP, faces_left, steps};
use crate::canvas::Canvas;
use crate::costume::Wardrobe;
use crate::math::snap;
use crate::region::Region;
use crate::time::Moment;

/// How far, in units, the fastest ordinary body is drawn from where it is now.
const STRIDE: f64 = 2.0;

/// What is known about one level's entities, and this frame's quads for them.
#[derive(Default)]
pub(crate) struct Cast {
    outfits: Outfits,
    troupe: Troupe,
    /// By the value of a cell of the tile map.
    grounds: Vec<Ground>,
    piles: Piles,
    /// The columns of the tile map that are in view.
    columns: Vec<Column>,
    survey: Survey,
}

/// One frame's drawing of the cast.
#[derive(Clone, Copy)]
pub(crate) struct Take<'a> {
    pub world: &'a World,
    pub wardrobe: &'a Wardrobe,
    pub moment: Moment,
}

impl Cast {
    pub(crate) fn new(world: &World, wardrobe: &Wardrobe) -> Self {
        let mut outfits = Outfits::new(world, wardrobe);
        Self { grounds: Ground::all(world, wardrobe, &mut outfits), outfits, ..Self::default() }
    }

    /// Takes in one tick, for the entities in `area`.
    pub(crate) fn observe(&mut self, take: Take, area: Region) {
        self.troupe.observe(take, &mut self.outfits, area);
    }

    /// Whether an entity that is gone had `tag` on the tick before, by its spec.
    pub(crate) fn had_tag(&self, entity: Entity, tag: &str) -> bool {
        let outfit = self.troupe.spec_number(entity).map(|number| self.outfits.get(number));
        outfit.is_some_and(|outfit| outfit.tags.iter().any(|own| same_name(own, tag)))
    }

    /// As [`draw_terrain`](Self::draw_terrain).
    #[inline(never)]
    pub(crate) fn draw_entities(&mut self, canvas: &Canvas, take: Take) {
        let Self { outfits, troupe, piles, survey, .. } = self;
        let canvas = &Canvas { quads: &mut Vec::new(), ..*canvas };
        let area = canvas.visible_world().grown(outfits.overhang + STRIDE);
        let projection = Projection::new(canvas, take.moment);
        let mut dresser =
            Dresser { visible: canvas.visible, unit: canvas.unit, take, actors: troupe.cursor() };
        survey.each_in(
            take.world,
            area.into(),
            #[inline(always)]
            |seen| {
                if seen.is_hidden() {
                    return;
                }
                let left = faces_left(&seen);
                if let Some((depth, still)) = outfits.still(seen.spec_number, left) {
                    return piles.canvas(canvas, depth).put(still, projection.area(&seen));
                }
                let outfit = outfits.of(seen.entity, seen.spec_number, take.wardrobe);
                if outfit.costume != Wardrobe::INVISIBLE {
                    let (pile, area) = (piles.at(outfit.depth), projection.area(&seen));
                    dresser.draw(pile, seen.entity.handle(), outfit, area, left);
                }
            },
        );
        for (spec_number, area, facing_left, since) in troupe.fallen() {
            let outfit = outfits.get(spec_number);
            let costume = &take.wardrobe[outfit.costume];
            let Some(reel) = &costume.die else { continue };
            let picture = reel.at(take.moment.milliseconds_since(since)).tinted(outfit.tint);
            let canvas = &mut piles.canvas(canvas, outfit.depth);
            costume.draw(canvas, picture, canvas.project(area), costume.is_mirrored(facing_left));
        }
    }

    /// Moves what has been drawn onto `canvas`, from back to front. Before each depth, `behind` is
    /// given its `z`.
    pub(crate) fn by_depth(&mut self, canvas: &mut Canvas, behind: impl FnMut(&mut Canvas, f64)) {
        self.piles.gather(canvas, self.outfits.depths(), behind);
    }

    /// Takes back the memory that the last frame's `quads` were left in, and empties them.
    pub(crate) fn reclaim(&mut self, quads: &mut Vec<Quad>) {
        self.piles.reclaim(quads);
    }
}

/// From the engine's steps to a canvas.
#[derive(Clone, Copy)]
struct Projection {
    /// The pixels to a step, with y turned over.
    scale: DVec2,
    /// How far things are drawn from where they are, for each step that they have just moved.
    lag: DVec2,
}

impl Projection {
    fn new(canvas: &Canvas, moment: Moment) -> Self {
        let scale = canvas.point(DVec2::splat(STEP));
        Self { scale, lag: scale * (moment.alpha - 1.0) }
    }

    #[inline(always)]
    fn area(self, seen: &Sighting) -> Region {
        let mut feet = steps(seen.bounds.position()) * self.scale;
        let mut size = steps(seen.bounds.size()) * self.scale.abs();
        if seen.moved != Vector::ZERO {
            feet += steps(seen.moved) * self.lag;
            // Rounding both sides of a body would make it swell and shrink by a pixel as it goes.
            size = if seen.is_body() { snap(size) } else { size };
        }
        Region { min: feet - size * DVec2::Y, max: feet + size * DVec2::X }
    }
}

/// Draws, in the level's order, the entities whose outfit is not just one still picture.
struct Dresser<'a> {
    /// Those of the canvas.
    visible: Region,
    unit: DVec2,
    take: Take<'a>,
    actors: Cursor<'a>,
}

impl Dresser<'_> {
    #[inline(never)]
    fn draw(
        &mut self,
        pile: &mut Pile,
        entity: Entity,
        outfit: &Outfit,
        area: Region,
        faces_left: bool,
    ) {
        let costume = &self.take.wardrobe[outfit.costume];
        let picture = if outfit.is_acted {
            self.actors.picture(entity, costume, &self.take)
        } else {
            costume.idle.at(self.take.moment.milliseconds_since(0))
        };
        let canvas = &mut pile.canvas(self.visible, self.unit);
        costume.draw(canvas, picture.tinted(outfit.tint), area, costume.is_mirrored(faces_left));
    }
}
