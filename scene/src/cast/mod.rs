//! Draws the world's entities and terrain.

mod acting;
mod outfits;
mod terrain;

use gamma_engine::render::Quad;
use gamma_engine::{Aabb, Entity, EntityRef, Layers, Vector, World};

pub(crate) use self::acting::Troupe;
use self::outfits::Outfit;
pub(crate) use self::outfits::Outfits;

use crate::bridge::{faces_left, interpolated, is_shown};
use crate::canvas::Canvas;
use crate::costume::Wardrobe;
use crate::math::snap;

use crate::time::Moment;

/// How far, in units, the fastest ordinary body is drawn from where it is now.
const STRIDE: f64 = 2.0;
/// With more than one in this many entities on screen, walking them all beats searching and sorting.
const CROWDED: usize = 16;

/// What is known about one level's entities, and this frame's quads for them.
#[derive(Default)]
pub(crate) struct Cast {
    pub outfits: Outfits,
    pub troupe: Troupe,

    /// The quads at each depth, by [`Outfit::depth`].
    depths: Vec<Vec<Quad>>,
    found: Vec<Entity>,
    /// How many entities the last frame showed.
    on_screen: usize,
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

    /// As [`draw_terrain`](Self::draw_terrain). Either way of finding them gives the level's order.
    pub(crate) fn draw_entities(&mut self, canvas: &Canvas, take: Take) {
        let seen = Aabb::from(canvas.visible_world().grown(self.outfits.overhang + STRIDE));
        let all = take.world.entities();
        let crowded =
            all.size_hint().1.is_some_and(|count| count <= CROWDED * (self.on_screen + 4));
        self.on_screen = 0;
        if crowded {
            all.for_each(|entity| self.draw_entity(canvas, take, entity, seen));
        } else {
            let mut found = std::mem::take(&mut self.found);
            take.world.each_overlapping(seen, Layers::ALL, |entity, _| {
                found.extend((!entity.is_terrain()).then(|| entity.handle()));
            });
            found.sort_unstable();
            let entities = found.drain(..).filter_map(|entity| take.world.get(entity));
            entities.for_each(|entity| self.draw_entity(canvas, take, entity, seen));
            self.found = found;
        }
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
    fn draw_entity(&mut self, canvas: &Canvas, take: Take, entity: EntityRef, seen: Aabb) {
        let bounds = entity.bounds();
        if !bounds.overlaps(&seen) || !is_shown(entity) {
            return;
        }
        self.on_screen += 1;
        let outfit = self.outfits.of(entity, take.wardrobe);
        if outfit.costume == Wardrobe::INVISIBLE {
            return;
        }
        let costume = &take.wardrobe[outfit.costume];
        let picture = if outfit.is_acted {
            self.troupe.picture(entity, costume, take.moment)
        } else {
            costume.idle.at(take.moment.milliseconds_since(0))
        };
        let mut area = canvas.project(interpolated(entity, bounds, take.moment.alpha));
        if entity.is_body() && entity.moved() != Vector::ZERO {
            // Rounding both sides would make it swell and shrink by a pixel as it goes.
            let size = snap(area.size());
            (area.max.x, area.min.y) = (area.min.x + size.x, area.max.y - size.y);
        }
        let canvas = &mut at_depth(canvas, &mut self.depths, outfit);
        costume.draw(
            canvas,
            picture.tinted(outfit.tint),
            area,
            costume.is_mirrored(faces_left(entity)),
        );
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
#[inline]
fn at_depth<'a>(canvas: &Canvas, depths: &'a mut Vec<Vec<Quad>>, outfit: &Outfit) -> Canvas<'a> {
    if outfit.depth >= depths.len() {
        depths.resize_with(outfit.depth + 1, Vec::new);
    }

    Canvas { quads: &mut depths[outfit.depth], visible: canvas.visible, unit: canvas.unit }
}
