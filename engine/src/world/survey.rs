//! Reading many entities at once, as drawing does. Nothing here can change a world.

use std::sync::OnceLock;

use super::{Entity, EntityRef, EntityView, World};
use crate::level::{Blueprint, Filter, Flags, NONE, class};
use crate::physics::{Body, Space};
use crate::{Aabb, Heading, Name, Vector, same_name};

/// With more than one in this many entities in the area, walking them all beats searching and sorting.
const CROWDED: usize = 16;

/// A living entity, with what is most often asked of it already looked up.
#[derive(Clone, Copy)]
pub struct Sighting<'a> {
    /// For whatever else there is to know.
    pub entity: EntityRef<'a>,
    /// As [`EntityRef::spec_number`].
    pub spec_number: usize,
    /// As [`EntityRef::bounds`].
    pub bounds: Aabb,
    /// As [`EntityRef::moved`].
    pub moved: Vector,
    /// As [`EntityRef::facing`].
    pub facing: Heading,
    flags: Flags,
}

impl<'a> Sighting<'a> {
    /// As [`EntityRef::is_body`].
    #[inline]
    pub fn is_body(&self) -> bool {
        self.flags.is_free()
    }

    /// Whether it has the tag `hidden`.
    #[inline]
    pub fn is_hidden(&self) -> bool {
        self.flags.contains(Flags::HIDDEN)
    }

    /// `body` is the one in `slot`. `None` for the dead.
    #[inline(always)]
    fn of_body(world: &'a World, level: &Blueprint, slot: usize, body: &Body) -> Option<Self> {
        let Body { index, generation, bounds, facing, flags, .. } = *body;
        let entity = Entity { level: level.number, index, generation };
        flags.contains(Flags::ALIVE).then_some(Self {
            entity: EntityView { world, entity, known_slot: slot },
            spec_number: body.kind as usize,
            bounds,
            moved: body.moved(),
            facing,
            flags,
        })
    }

    /// `None` unless `index` is that of a fixture which play has not changed.
    #[inline(always)]
    fn of_fixture(world: &'a World, space: Space, index: u32) -> Option<Self> {
        let placed = space.level.placed.get(index as usize)?;
        if placed.slot != NONE || space.stage.gone.contains(index as usize) {
            return None;
        }
        let kind = space.level.kind(placed.kind);
        let entity = Entity { level: space.level.number, index, generation: 0 };
        let faces_left = kind.motion.heading == Some(Heading::Left);
        Some(Self {
            entity: EntityView { world, entity, known_slot: usize::MAX },
            spec_number: placed.kind as usize,
            bounds: placed.bounds(),
            moved: Vector::ZERO,
            facing: if faces_left { Heading::Left } else { Heading::Right },
            flags: kind.flags,
        })
    }

    /// `index` is not that of terrain. `None` for the dead.
    #[inline(always)]
    fn of(world: &'a World, space: Space, index: u32) -> Option<Self> {
        if let Some(fixture) = Self::of_fixture(world, space, index) {
            return Some(fixture);
        }
        let slot = space.slot(index)?;
        Self::of_body(world, space.level, slot, &space.stage.bodies[slot])
    }
}

/// Finds the entities in an area, in the level's order, at a cost that depends on how many there
/// are in it. Keep one for each question that is asked again and again: it goes by whichever way
/// suited its last answer, and reuses its memory.
#[derive(Default)]
pub struct Survey {
    found: Vec<u32>,
    last_count: usize,
}

impl Survey {
    /// Visits each living entity that overlaps `area`. Terrain is left out.
    #[inline(always)]
    pub fn each_in<'a>(
        &mut self,
        world: &'a World,
        area: Aabb,
        mut visit: impl FnMut(Sighting<'a>),
    ) {
        let space = world.space();
        let is_crowded =
            space.level.listed + space.stage.bodies.len() <= CROWDED * (self.last_count + 4);
        let walked = if is_crowded { space.level.listed } else { 0 };
        self.search(space, (!is_crowded).then_some(&area));
        // Those that began as bodies lie in the level's order, so a walk need not look them up.
        let (bodies, mut slot, mut count) = (&space.stage.bodies[..], 0, 0);
        for index in 0..walked as u32 {
            if let Some(body) = bodies.get(slot).filter(|body| body.index == index) {
                count +=
                    offer(Sighting::of_body(world, space.level, slot, body), &area, &mut visit);
                slot += 1;
            } else if let fixture @ Some(_) = Sighting::of_fixture(world, space, index) {
                count += offer(fixture, &area, &mut visit);
            } else {
                count += offer(Sighting::of(world, space, index), &area, &mut visit);
            }
        }
        for &index in &self.found {
            count += offer(Sighting::of(world, space, index), &area, &mut visit);
        }
        self.last_count = count;
    }

    /// Lists those in `area` or, without one, those that were spawned.
    fn search(&mut self, space: Space, area: Option<&Aabb>) {
        let (found, Space { level, stage }) = (&mut self.found, space);
        found.clear();
        if let Some(area) = area {
            let all = Filter::query(u32::MAX);
            space.each_fixture(area, class::ANY, all, |near, _| found.push(near.index));
            space.each_body_but(None, area, class::ANY, all, |near, _| found.push(near.index));
            found.sort_unstable();
        } else {
            let began_so = |body: &Body| {
                level.placed.get(body.index as usize).is_some_and(|it| it.slot != NONE)
            };
            let later = stage.bodies[stage.bodies.partition_point(began_so)..].iter();
            found.extend(
                later.map(|body| body.index).filter(|&index| index as usize >= level.listed),
            );
        }
    }
}

/// Visits an entity that is alive and overlaps `area`, and then counts it as 1.
///
/// Each caller gets its own copy of `visit`, compiled for what it knows of the entity.
#[inline(always)]
fn offer<'a>(
    seen: Option<Sighting<'a>>,
    area: &Aabb,
    visit: &mut impl FnMut(Sighting<'a>),
) -> usize {
    match seen {
        Some(seen) if seen.bounds.overlaps(area) => {
            visit(seen);
            1
        }
        _ => 0,
    }
}

/// The entities of one level that have a name as their id or as a tag, whenever they are asked for.
///
/// It serves any world of the same game at that level.
pub struct Namesakes {
    name: Name,
    with_id: Option<u32>,
    flag: Option<Flags>,
    /// By spec number: whether the spec has the tag.
    by_spec: Vec<bool>,
    /// The entities that are namesakes until play changes them, bodies apart.
    fixtures: OnceLock<Vec<u32>>,
    survey: Survey,
}

impl Namesakes {
    /// Looks through the specs of the level being played.
    pub fn new(world: &World, name: &str) -> Self {
        let flag = Flags::of_tag(name);
        let by_spec = world.blueprint().kinds.iter().map(|kind| {
            flag.map_or_else(|| kind.spec.has_tag(name), |flag| kind.flags.contains(flag))
        });
        Self {
            name: name.into(),
            with_id: world.find(name).map(|entity| entity.handle().index),
            flag,
            by_spec: by_spec.collect(),
            fixtures: OnceLock::new(),
            survey: Survey::default(),
        }
    }

    /// Visits each living one that overlaps `area`: any cells of terrain, then the rest in order.
    pub fn each_in<'a>(
        &mut self,
        world: &'a World,
        area: Aabb,
        mut visit: impl FnMut(Sighting<'a>),
    ) {
        let level = world.blueprint();
        if level.placed[level.listed..].iter().any(|terrain| self.by_spec[terrain.kind as usize]) {
            level.tiles.each_in(&area, false, |cell, bounds| {
                let terrain = &level.terrain[usize::from(cell)];
                let (entity, flags) = (world.view(terrain.index), terrain.flags);
                let (spec_number, facing) = (entity.spec_number(), Heading::Right);
                if self.by_spec[spec_number] {
                    visit(Sighting {
                        entity,
                        spec_number,
                        bounds,
                        moved: Vector::ZERO,
                        facing,
                        flags,
                    });
                }
            });
        }
        let mut survey = std::mem::take(&mut self.survey);
        survey.each_in(world, area, |seen| {
            if self.includes(world, &seen) {
                visit(seen);
            }
        });
        self.survey = survey;
    }

    /// Visits each living one, terrain apart, in no set order. Of the others, only bodies cost anything.
    pub fn each<'a>(&self, world: &'a World, visit: impl FnMut(Sighting<'a>)) {
        let space = world.space();
        let listed = self.fixtures.get_or_init(|| {
            let is_one = |index: u32| {
                let placed = &space.level.placed[index as usize];
                placed.slot == NONE && self.began_as_one(index, placed.kind as usize)
            };
            (0..space.level.listed as u32).filter(|&index| is_one(index)).collect()
        });
        let tagged_in_play = space.stage.tag_edits.iter().filter(|(index, tag, _)| {
            same_name(tag, &self.name)
                && !self.began_as_one(*index, world.view(*index).spec_number())
        });
        let fixtures = listed.iter().copied().chain(tagged_in_play.map(|edit| edit.0));
        let fixtures = fixtures.filter(|&index| space.slot(index).is_none());
        let bodies = space
            .stage
            .bodies
            .iter()
            .enumerate()
            .map(|(slot, body)| Sighting::of_body(world, space.level, slot, body));
        let all = bodies.chain(fixtures.map(|index| Sighting::of(world, space, index)));
        all.flatten().filter(|seen| self.includes(world, seen)).for_each(visit);
    }

    fn began_as_one(&self, index: u32, spec_number: usize) -> bool {
        self.by_spec[spec_number] || self.with_id == Some(index)
    }

    #[inline(always)]
    fn includes(&self, world: &World, seen: &Sighting) -> bool {
        let index = seen.entity.handle().index;
        let is_retagged = || world.stage.tag_edits.binary_search_by_key(&index, |it| it.0).is_ok();
        self.with_id == Some(index)
            || match self.flag {
                Some(flag) => seen.flags.contains(flag),
                None if is_retagged() => seen.entity.has_tag(&self.name),
                None => self.by_spec[seen.spec_number],
            }
    }
}

impl World {
    /// One entity for each kind of terrain in the level. See [`terrain_row`](Self::terrain_row).
    pub fn terrains(&self) -> impl ExactSizeIterator<Item = EntityRef<'_>> {
        self.blueprint().terrain[1..].iter().map(|terrain| self.view(terrain.index))
    }

    /// A row of the tile grid, counted from the bottom; nothing outside the grid. A cell is 0 if it is
    /// empty, and otherwise counts the [`terrains`](Self::terrains) from 1.
    #[inline]
    pub fn terrain_row(&self, row: usize) -> &[u16] {
        self.blueprint().tiles.row(row)
    }
}
