//! Finding entities by an id or a tag again and again, as drawing does.

use super::{AreaQuery, EntityInfo, World};
use crate::storage::Flags;
use crate::{Aabb, Name, same_name};

/// The entities of one level that have a name as their id or as a tag, whenever they are asked for.
///
/// It serves any world of the same game at that level, unless that is [generated](World::generate_level) anew.
pub struct NameQuery {
    name: Name,
    with_id: Option<u32>,
    flag: Option<Flags>,
    /// By spec number: whether the spec has the tag. Those made in play come and go, and are left out.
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
        let level = world.blueprint.base();
        let by_spec = level.archetypes.iter().map(|archetype| {
            flag.map_or_else(|| archetype.spec.has_tag(name), |flag| archetype.flags.contains(flag))
        });
        Self {
            name: name.into(),
            with_id: world
                .find(name)
                .filter(|it| name.starts_with('#') || it.home().is_some())
                .map(|it| it.entity.index),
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
        let is_named = |archetype: u32| {
            let known = self.by_spec.get(archetype as usize).copied();
            known.unwrap_or_else(|| level.archetype(archetype).spec.has_tag(&self.name))
        };
        if level.terrain[1..].iter().any(|it| is_named(it.archetype)) {
            world.space().each_cell(&area, false, false, |cell, bounds| {
                let terrain = &level.terrain[usize::from(cell)];
                if is_named(terrain.archetype) {
                    visit(EntityInfo::of_cell(world, terrain, &bounds));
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
        let with_id = self.with_id.filter(|&index| !self.began_with_tag(world, index));
        let listed = tagged.chain(with_id).filter(|&index| (index as usize) < space.level.listed);
        let tagged_in_play = space.state.tag_edits.iter().filter(|(index, tag, _)| {
            same_name(tag, &self.name)
                && self.with_id != Some(*index)
                && !self.began_with_tag(world, *index)
        });
        let statics = listed.chain(tagged_in_play.map(|edit| edit.0));
        let statics = statics.filter(|&index| space.slot(index).is_none());
        let bodies = space.state.bodies.iter().enumerate();
        let bodies = bodies.map(|(slot, body)| EntityInfo::of_body(world, slot, body));
        let all = bodies.chain(statics.map(|index| EntityInfo::of(world, index)));
        all.flatten().filter(|info| self.includes(world, info)).for_each(visit);
    }

    fn began_with_tag(&self, world: &World, index: u32) -> bool {
        let placed = world.blueprint().placed.get(index as usize);
        placed.is_some_and(|placed| self.by_spec[placed.archetype as usize])
    }

    #[inline(always)]
    fn includes(&self, world: &World, info: &EntityInfo) -> bool {
        let index = info.index;
        let is_retagged = || !world.state.tag_edits.of(index).is_empty();
        self.with_id == Some(index)
            || match self.flag {
                Some(flag) => info.flags.contains(flag),
                None => match self.by_spec.get(info.spec_number()) {
                    Some(&has_tag) if !is_retagged() => has_tag,
                    _ => info.entity().identity().is(&self.name),
                },
            }
    }
}
