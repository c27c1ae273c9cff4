//! Draws the world's entities and terrain.

mod acting;
mod outfits;
mod roll;
mod terrain;

use gamma_engine::render::Quad;
use gamma_engine::{Aabb, EntityRef, Vector, World};
use glam::DVec2;

pub(crate) use self::acting::Troupe;
use self::outfits::Outfit;
pub(crate) use self::outfits::Outfits;

use self::roll::Roll;
use crate::bridge::{faces_left, interpolated};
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
    pub outfits: Outfits,
    pub troupe: Troupe,

    /// The quads at each depth, by [`Outfit::depth`].
    depths: Vec<Vec<Quad>>,
    roll: Roll,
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
        Self { outfits: Outfits::new(world, wardrobe), ..Self::default() }
    }

    /// As [`draw_terrain`](Self::draw_terrain).
    pub(crate) fn draw_entities(&mut self, canvas: &Canvas, take: Take) {
        let seen = canvas.visible_world().grown(self.outfits.overhang + STRIDE);
        let mut roll = std::mem::take(&mut self.roll);
        roll.call(take.world, seen.into(), |entity, bounds| {
            self.draw_entity(canvas, take, entity, bounds)
        });
        self.roll = roll;
        for (outfit, area, facing_left, since) in self.troupe.fallen() {
            let (outfit, costume) =
                (self.outfits.get(outfit), &take.wardrobe[self.outfits.get(outfit).costume]);
            let Some(reel) = &costume.die else { continue };
            let picture = reel.at(take.moment.milliseconds_since(since)).tinted(outfit.tint);
            let canvas = &mut at_depth(canvas, &mut self.depths, outfit);
            costume.draw(canvas, picture, canvas.project(area), costume.is_mirrored(facing_left));
        }
    }

    #[inline(always)]
    fn draw_entity(&mut self, canvas: &Canvas, take: Take, entity: EntityRef, bounds: Aabb) {
        let outfit = self.outfits.of(entity, take.wardrobe);
        if outfit.costume == Wardrobe::INVISIBLE || entity.has_tag("hidden") {
            return;
        }
        let area = if entity.moved() == Vector::ZERO {
            canvas.project(bounds.into())
        } else {
            let area = canvas.project(interpolated(entity, bounds, take.moment.alpha));
            // Rounding both sides of a body would make it swell and shrink by a pixel as it goes.
            let size = if entity.is_body() { snap(area.size()) } else { area.size() };
            Region::at(DVec2::new(area.min.x, area.max.y - size.y), size)
        };
        let (facing_left, canvas) =
            (faces_left(entity), &mut at_depth(canvas, &mut self.depths, outfit));
        if let Some(stills) = &outfit.stills {
            return canvas.put(stills[usize::from(facing_left)], area);
        }
        let costume = &take.wardrobe[outfit.costume];
        let picture = if outfit.is_acted {
            self.troupe.picture(entity, costume, take.moment)
        } else {
            costume.idle.at(take.moment.milliseconds_since(0))
        };
        costume.draw(canvas, picture.tinted(outfit.tint), area, costume.is_mirrored(facing_left));
    }

    /// Hands over what has been drawn, from back to front, with each batch's `z`.
    pub(crate) fn by_depth(&mut self, mut take: impl FnMut(f64, &[Quad])) {
        for (z, depth) in self.outfits.depths() {
            if let Some(quads) = self.depths.get_mut(depth).filter(|quads| !quads.is_empty()) {
                take(z, quads);
                quads.clear();
            }
        }
    }
}

/// The same plane as `canvas`, drawing into the quads at an outfit's depth.
#[inline(always)]
fn at_depth<'a>(canvas: &Canvas, depths: &'a mut Vec<Vec<Quad>>, outfit: &Outfit) -> Canvas<'a> {
    if outfit.depth >= depths.len() {
        depths.resize_with(outfit.depth + 1, Vec::new);
    }

    Canvas { quads: &mut depths[outfit.depth], visible: canvas.visible, unit: canvas.unit }
}
