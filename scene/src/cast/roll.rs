use gamma_engine::{Aabb, Entity, EntityRef, Layers, World};

/// With more than one in this many entities in the area, walking them all beats searching and sorting.
const CROWDED: usize = 16;

/// Finds the entities in an area, in the level's order, by whichever way suited the last call.
#[derive(Default)]
pub(super) struct Roll {
    found: Vec<Entity>,
    last_count: usize,
}

impl Roll {
    /// Visits each living entity that overlaps `area`, with its box. Terrain is left out.
    #[inline(always)]
    pub(super) fn call<'w>(
        &mut self,
        world: &'w World,
        area: Aabb,
        mut visit: impl FnMut(EntityRef<'w>, Aabb),
    ) {
        let mut all = world.entities();
        let crowded =
            all.size_hint().1.is_some_and(|count| count <= CROWDED * (self.last_count + 4));
        if !crowded {
            world.each_overlapping(area, Layers::ALL, |entity, _| {
                self.found.extend((!entity.is_terrain()).then(|| entity.handle()));
            });
            self.found.sort_unstable();
        }
        let mut found = self.found.drain(..).filter_map(|entity| world.get(entity));
        let mut count = 0;
        while let Some(entity) = if crowded { all.next() } else { found.next() } {
            let bounds = entity.bounds();
            if bounds.overlaps(&area) && entity.is_alive() {
                count += 1;
                visit(entity, bounds);
            }
        }
        self.last_count = count;
    }
}
