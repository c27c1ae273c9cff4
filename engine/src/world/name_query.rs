//! Finding entities by an id or a tag again and again, as drawing does.

use super::{AreaQuery, EntityInfo, World};
use crate::storage::Flags;
use crate::{Aabb, Heading, Name, Vector, same_name};

/// The entities of one level that have a name as their id or as a tag, whenever they are asked for.
///
/// It serves any world of the same game at that level.
pub struct NameQuery {
    name: Name,
    with_id: Option<u32>,
    flag: Option<Flags>,
    /// By spec number: whether the spec has the tag.
    by_spec: Vec<bool>,
    area_query: AreaQuery,
}

impl NameQuery {
    /// For tests: as [`AreaQuery::with_scanning`].
    #[doc(hidden)]
    pub fn with_scanning(self, scans: bool) -> Self {
        Self { area_query: AreaQuery::with_scanning(scans), ..self }
    }

    /// Looks through the specs of the level being played.
    pub fn new(world: &World, name: &str) -> Self {
        let flag = Flags::of_tag(name);
        let by_spec = world.blueprint().archetypes.iter().map(|archetype| {
            flag.map_or_else(|| archetype.spec.has_tag(name), |flag| archetype.flags.contains(flag))
        });
        Self {
            name: name.into(),
            with_id: world.find(name).map(|entity| entity.handle().index),
            flag,
            by_spec: by_spec.collect(),
            area_query: AreaQuery::default(),
        }
    }

    /// Visits each living one that overlaps `area`: any cells of terrain, then the rest in order.
    pub fn each_in<'a>(
        &mut self,
        world: &'a World,
        area: Aabb,
        mut visit: impl FnMut(EntityInfo<'a>),
    ) {
        let level = world.blueprint();
        if level.placed[level.listed..].iter().any(|it| self.by_spec[it.archetype as usize]) {
            level.tiles.each_in(&area, false, |cell, bounds| {
                let terrain = &level.terrain[usize::from(cell)];
                let (entity, flags) = (world.view(terrain.index), terrain.flags);
                let (spec_number, moved, facing) =
                    (entity.spec_number(), Vector::ZERO, Heading::Right);
                if self.by_spec[spec_number] {
                    visit(EntityInfo { entity, spec_number, bounds, moved, facing, flags });
                }
            });
        }
        let mut area_query = std::mem::take(&mut self.area_query);
        area_query.each_in(world, area, |info| {
            if self.includes(world, &info) {
                visit(info);
            }
        });
        self.area_query = area_query;
    }

    /// Visits each living one, terrain apart, in no set order. Of the others, only bodies cost anything.
    pub fn each<'a>(&self, world: &'a World, visit: impl FnMut(EntityInfo<'a>)) {
        let space = world.space();
        let archetypes = (0..).zip(&self.by_spec).filter(|(_, has_tag)| **has_tag);
        let tagged = archetypes.flat_map(|(archetype, _)| space.level.of_archetype(archetype));
        let with_id = self.with_id.filter(|&index| !self.by_spec[world.view(index).spec_number()]);
        let listed = tagged.chain(with_id).filter(|&index| (index as usize) < space.level.listed);
        let tagged_in_play = space.state.tag_edits.iter().filter(|(index, tag, _)| {
            same_name(tag, &self.name)
                && !self.began_as_one(*index, world.view(*index).spec_number())
        });
        let statics = listed.chain(tagged_in_play.map(|edit| edit.0));
        let statics = statics.filter(|&index| space.slot(index).is_none());
        let bodies = space.state.bodies.iter().enumerate();
        let bodies = bodies.map(|(slot, body)| EntityInfo::of_body(world, space.level, slot, body));
        let all = bodies.chain(statics.map(|index| EntityInfo::of(world, space, index)));
        all.flatten().filter(|info| self.includes(world, info)).for_each(visit);
    }

    fn began_as_one(&self, index: u32, spec_number: usize) -> bool {
        self.by_spec[spec_number] || self.with_id == Some(index)
    }

    #[inline(always)]
    fn includes(&self, world: &World, info: &EntityInfo) -> bool {
        let index = info.entity.handle().index;
        let is_retagged = || world.state.tag_edits.binary_search_by_key(&index, |it| it.0).is_ok();
        self.with_id == Some(index)
            || match self.flag {
                Some(flag) => info.flags.contains(flag),
                None if is_retagged() => info.entity.has_tag(&self.name),
                None => self.by_spec[info.spec_number],
            }
    }
}
