//! The solids that are certainly there, and the parts of faces that they leave exposed.

use std::collections::HashSet;

use gamma_engine::collision::Solidity;
use gamma_engine::{Aabb, Entity, Fixed, Layers, Side, Vector};

use crate::info::{LevelInfo, Object};

pub(super) struct Walls<'a> {
    pub(super) info: &'a LevelInfo,
    solids: HashSet<Entity>,
}

impl<'a> Walls<'a> {
    pub(super) fn new(info: &'a LevelInfo, stays_shut: impl Fn(&Object) -> bool) -> Self {
        let is_wall = |object: &&Object| {
            let role = object.role;
            role.solidity == Solidity::Solid
                && role.is_permanent
                && (!role.is_gate || stays_shut(object))
        };
        Self { info, solids: info.objects.iter().filter(is_wall).map(|it| it.entity).collect() }
    }

    pub(super) fn has(&self, object: &Object) -> bool {
        self.solids.contains(&object.entity)
    }

    /// Whether a box there is inside no wall.
    pub(super) fn is_clear(&self, area: Aabb) -> bool {
        self.within(area).is_empty()
    }

    /// How far a box is from the nearest wall on one `side` of it, if that is less than `limit`.
    pub(super) fn distance(&self, area: Aabb, side: Side, limit: Fixed) -> Option<Fixed> {
        let walls = self.within(area.beyond(side, limit));
        walls.iter().map(|wall| (wall.edge(side.opposite()) - area.edge(side)).abs()).min()
    }

    /// Whether a box of `size` is inside some one wall, wherever in `area` its bottom-left corner is.
    pub(super) fn cover(&self, area: Aabb, size: Vector) -> bool {
        let walls = self.within(Aabb::at(area.position(), size));
        walls.iter().any(|wall| wall.swept(-size).grown(-Fixed::STEP).contains(&area))
    }

    /// Where the bottom-left corner of a box is when it lies against one `side` of `solid`, and is
    /// inside no wall: some stretches of a line. Its size is anything from `least` to `most`.
    pub(super) fn against(
        &self,
        solid: Aabb,
        side: Side,
        least: Vector,
        most: Vector,
    ) -> Vec<Aabb> {
        let (along, blocked) = (solid.swept(-most).grown(-Fixed::STEP), solid.swept(-least));
        let (edge, is_level) = (blocked.edge(side), matches!(side, Side::Top | Side::Bottom));
        let stretch = |from, to| match is_level {
            true => Aabb::new(from, edge, to, edge),
            false => Aabb::new(edge, from, edge, to),
        };
        let span = |it: Aabb| if is_level { (it.left, it.right) } else { (it.bottom, it.top) };
        let (mut from, end) = span(along);
        let walls = self.within(stretch(from, end).swept(least));
        let mut covered: Vec<_> = walls.iter().map(|wall| span(wall.swept(-least))).collect();
        covered.sort_unstable();
        let mut bare = Vec::new();
        for (start, stop) in covered.into_iter().chain([(end, end)]) {
            if from <= start.min(end) {
                bare.push(stretch(from, start.min(end)));
            }
            from = from.max(stop);
        }
        bare
    }

    fn within(&self, area: Aabb) -> Vec<Aabb> {
        let mut found = Vec::new();
        self.info.world.each_overlapping(area, Layers::ALL, |entity, bounds| {
            found.extend(self.solids.contains(&entity.handle()).then_some(bounds));
        });
        found
    }
}
