//! Draws the world's entities and terrain.

mod acting;
mod outfits;
mod piles;
mod projection;
mod terrain;

use fearless_simd::{Level, Simd, dispatch};
use gamma_engine::render::Quad;
use gamma_engine::{Entity, Sighting, Sightings, Survey, World};
use glam::DVec2;

use self::acting::{Cursor, Troupe};
use self::outfits::{Outfit, Outfits, Still};
use self::piles::{Pile, Piles};
use self::projection::Projection;
use self::terrain::{Column, Ground};
use crate::bridge::faces_left;
use crate::canvas::Canvas;
use crate::costume::Wardrobe;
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

    /// As [`draw_terrain`](Self::draw_terrain).
    pub(crate) fn draw_entities(&mut self, canvas: &Canvas, take: Take) {
        dispatch!(Level::new(), simd => self.draw_living(simd, canvas, take));
        self.draw_fallen(canvas, take);
    }

    #[inline(always)]
    fn draw_living<S: Simd>(&mut self, simd: S, canvas: &Canvas, take: Take) {
        let Self { outfits, troupe, piles, survey, .. } = self;
        let area = canvas.visible_world().grown(outfits.overhang + STRIDE);
        let mut sightings = survey.within(take.world, area.into());
        let projection = Projection::new(simd, canvas, take.moment);
        let mut dresser =
            Dresser { visible: canvas.visible, unit: canvas.unit, take, actors: troupe.cursor() };
        while let Some(seen) =
            draw_stills(&mut sightings, projection, outfits.stills(), piles.all())
        {
            let outfit = outfits.of(seen.entity, seen.spec_number, take.wardrobe);
            if outfit.costume != Wardrobe::INVISIBLE {
                let (pile, area) = (piles.at(outfit.depth), projection.area(&seen));
                dresser.draw(pile, seen.entity.handle(), outfit, area, faces_left(&seen));
            }
        }
    }

    fn draw_fallen(&mut self, canvas: &Canvas, take: Take) {
        let Self { outfits, troupe, piles, .. } = self;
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

/// Draws entities for as long as each is a known still whose pile has room, and gives the first
/// that is not. Since its loop calls nothing, what it needs stays in registers.
#[inline(always)]
fn draw_stills<'a, S: Simd>(
    sightings: &mut Sightings<'_, 'a>,
    projection: Projection<S>,
    stills: &[Option<Still>],
    piles: &mut [Pile],
) -> Option<Sighting<'a>> {
    sightings.find(
        #[inline(always)]
        |seen| {
            if seen.is_hidden() {
                return false;
            }
            let Some(Some(still)) = stills.get(seen.spec_number) else { return true };
            let Some((position, size)) = projection.on_screen(seen) else { return false };
            let Some(quads) = piles.get_mut(still.depth).and_then(Pile::with_room) else {
                return true;
            };
            quads.push(still.pictures[usize::from(faces_left(seen))].quad(position, size));
            false
        },
    )
}

/// Draws, in the level's order, the entities that [`draw_stills`] leaves.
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
