//! Finding which of many boxes overlap one.

use super::shape::Area;

/// Up to this many boxes are looked through one by one.
const LEAF: usize = 32;

/// A tree of halves: each node splits its boxes across their longer side.
pub(super) struct AreaIndex {
    /// Each with its position as it was given.
    areas: Vec<(usize, Area)>,
    /// Around each node's boxes. The root is 1, and the halves of `n` are `2n` and `2n + 1`.
    hulls: Vec<Area>,
}

impl AreaIndex {
    pub(super) fn new(areas: impl Iterator<Item = Area>) -> Self {
        let mut areas: Vec<_> = areas.enumerate().collect();
        let mut hulls = vec![Area::default(); 2 * areas.len().div_ceil(LEAF).next_power_of_two()];
        split(&mut areas, 1, &mut hulls);
        Self { areas, hulls }
    }

    /// In the order in which they were given.
    pub(super) fn overlapping(&self, area: Area) -> impl Iterator<Item = Area> + use<> {
        let (mut found, mut waiting) = (Vec::new(), vec![(1, &self.areas[..])]);
        while let Some((node, areas)) = waiting.pop() {
            if areas.len() <= LEAF {
                found.extend(areas.iter().filter(|(_, it)| it.overlap(area).is_some()).copied());
            } else if self.hulls[node].overlap(area).is_some() {
                let (low, high) = areas.split_at(areas.len() / 2);
                waiting.extend([(2 * node, low), (2 * node + 1, high)]);
            }
        }
        found.sort_unstable_by_key(|&(position, _)| position);
        found.into_iter().map(|(_, area)| area)
    }
}

fn split(areas: &mut [(usize, Area)], node: usize, hulls: &mut [Area]) {
    if areas.len() <= LEAF {
        return;
    }
    hulls[node] = areas.iter().map(|&(_, area)| area).reduce(Area::union).unwrap_or_default();
    let (axis, half) = (hulls[node].size().max_position(), areas.len() / 2);
    areas.select_nth_unstable_by(half, |a, b| a.1.min[axis].total_cmp(&b.1.min[axis]));
    let (low, high) = areas.split_at_mut(half);
    split(low, 2 * node, hulls);
    split(high, 2 * node + 1, hulls);
}

#[cfg(test)]
mod tests {
    use glam::dvec2;

    use super::*;

    #[test]
    fn it_finds_what_a_plain_list_finds() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut any = || {
            let [corner, size] = [(); 2].map(|()| dvec2(random.f64(), random.f64()));
            Area::at(corner * 100.0, size * 15.0)
        };
        for count in [0, 1, 32, 33, 64, 65, 129, 1000] {
            let areas: Vec<_> = (0..count).map(|_| any()).collect();
            let index = AreaIndex::new(areas.iter().copied());
            for wanted in (0..50).map(|_| any()) {
                let plain = areas.iter().copied().filter(|area| area.overlap(wanted).is_some());
                assert!(index.overlapping(wanted).eq(plain));
            }
        }
    }
}
