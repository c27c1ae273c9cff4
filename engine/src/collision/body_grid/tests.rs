use fastrand::Rng;

use super::*;

/// What the grid was told of a slot.
#[derive(Clone, Copy)]
struct Filed {
    bounds: Aabb,
    is_blurred: bool,
    class: u8,
}

/// Boxes of a few sizes, scattered over a square.
struct Yard {
    random: Rng,
    /// Half its side, in steps.
    reach: i64,
    grid: BodyGrid,
    filed: Vec<Option<Filed>>,
}

impl Yard {
    fn vector(&mut self, reach: i64) -> Vector {
        let mut part = || Fixed(self.random.i64(-reach..=reach));
        Vector::new(part(), part())
    }

    fn any_box(&mut self) -> Aabb {
        let side =
            [600, 20_000, 20_000, 20_000, 20_000, 300_000, 30_000_000][self.random.usize(..7)];
        let size = (Fixed(self.random.i64(side / 2..=side)), Fixed(self.random.i64(1..=side)));
        Aabb::at(self.vector(self.reach), size)
    }

    fn add(&mut self, slot: usize) {
        let (bounds, class) = (self.any_box(), [1, 1, 1, 1, 2, 4][self.random.usize(..6)]);
        let is_blurred = class != 1;
        self.grid.remove(slot);
        self.grid.insert(slot, &bounds, is_blurred, class);
        self.filed.resize(self.filed.len().max(slot + 1), None);
        self.filed[slot] = Some(Filed { bounds, is_blurred, class });
    }

    fn stir(&mut self) {
        let (slot, far) = (self.random.usize(..self.filed.len()), self.random.bool());
        let movement = self.vector(if far { self.reach / 4 } else { 3_000 });
        match (self.random.u8(..10), &mut self.filed[slot]) {
            (0, filed) => {
                *filed = None;
                self.grid.remove(slot);
            }
            (1, _) => self.add(self.filed.len()),
            (_, None) => self.add(slot),
            (_, Some(Filed { bounds, is_blurred, .. })) => {
                let from = bounds.position();
                *bounds = bounds.moved(movement);
                let follow = if *is_blurred { BodyGrid::follow_blurred } else { BodyGrid::follow };
                follow(&mut self.grid, slot, from, bounds);
            }
        }
    }

    /// `found` must hold, once each, all of `classes` in `area`, and otherwise only others of `classes`.
    fn check(&self, mut found: Vec<u32>, area: &Aabb, classes: u8, own: usize) {
        found.sort_unstable();
        assert!(found.is_sorted_by(|one, next| one < next), "one was found twice");
        for (slot, filed) in self.filed.iter().enumerate() {
            let is_found = found.binary_search(&(slot as u32)).is_ok();
            let Some(filed) = filed.filter(|it| it.class & classes != 0 && slot != own) else {
                assert!(!is_found, "slot {slot} was not asked for");
                continue;
            };
            assert!(is_found || !filed.bounds.overlaps(area), "slot {slot} was missed");
        }
    }
}

#[test]
fn searches_find_all_that_a_plain_list_does() {
    for seed in 0..120 {
        let mut random = Rng::with_seed(seed);
        let slots = [3, 25, 200, 1500][random.usize(..4)];
        let reach = [30_000, 1_000_000, 40_000_000, 1_000_000_000][random.usize(..4)];
        let mut yard = Yard { random, reach, grid: BodyGrid::new(slots), filed: Vec::new() };
        (0..slots).for_each(|slot| yard.add(slot));
        for _ in 0..60 {
            (0..5).for_each(|_| yard.stir());
            let (area, classes) = (yard.any_box(), yard.random.u8(1..8));
            let (own, mut found) = (yard.random.usize(..yard.filed.len()), Vec::new());
            yard.grid.each_near(&area, classes, Some(own), |slot| found.push(slot as u32));
            yard.check(std::mem::take(&mut found), &area, classes, own);

            let Some(Filed { bounds, class, .. }) = yard.filed[own] else { continue };
            let (movement, classes) = (yard.vector(12_000), classes | class);
            let area = bounds.swept(movement).grown(Fixed::STEP);
            let has_peers = yard.grid.find_peers(own, &bounds, movement, &mut found);
            yard.grid.find_others(own, &area, classes, has_peers, &mut found);
            yard.check(found, &area, classes, own);
        }
    }
}
