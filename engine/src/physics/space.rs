use super::{Body, Stage};
use crate::collision::{Obstacle, Solidity};
use crate::level::{Blueprint, Filter, Flags, Kind, NONE, class};
use crate::{Aabb, Entity, Fixed, Side};

/// A level and its state, to ask where things are.
#[derive(Clone, Copy)]
pub(crate) struct Space<'a> {
    pub(crate) level: &'a Blueprint,
    pub(crate) stage: &'a Stage,
}

/// What a search says of each entity that it finds.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Near {
    pub(crate) index: u32,
    /// `NONE` for fixtures and terrain.
    pub(crate) slot: u32,
    pub(crate) flags: Flags,
}

impl<'a> Space<'a> {
    /// An entity's body, if it has one. A spawned entity's index is its slot after all the placed.
    #[inline]
    pub(crate) fn slot(self, index: u32) -> Option<usize> {
        match self.level.placed.get(index as usize) {
            None => Some(index as usize - self.level.placed.len()),
            Some(placed) if placed.slot != NONE => Some(placed.slot as usize),
            Some(_) if !self.stage.gone.contains(index as usize) => None,
            Some(_) => {
                let at =
                    self.stage.lifted.binary_search_by_key(&index, |&(index, _)| index).ok()?;
                Some(self.stage.lifted[at].1 as usize)
            }
        }
    }

    #[inline]
    pub(crate) fn body(self, index: u32) -> Option<&'a Body> {
        self.slot(index).map(|slot| &self.stage.bodies[slot])
    }

    #[inline]
    pub(crate) fn entity(self, index: u32) -> Entity {
        let spawned = (index as usize).checked_sub(self.level.placed.len());
        Entity {
            level: self.level.number,
            index,
            generation: spawned.map_or(0, |slot| self.stage.bodies[slot].generation),
        }
    }

    /// Whether the handle is of something in this level, dead or alive.
    #[inline]
    pub(crate) fn holds(self, entity: Entity) -> bool {
        let is_it = |body: &Body| {
            body.generation == entity.generation
                && body.index == entity.index
                && !body.flags.contains(Flags::VACANT)
        };
        entity.level == self.level.number
            && (entity.index as usize)
                .checked_sub(self.level.placed.len())
                .is_none_or(|slot| self.stage.bodies.get(slot).is_some_and(is_it))
    }

    /// An entity's kind and its row of state.
    #[inline]
    pub(crate) fn kind_and_row(self, index: u32) -> (u32, u32) {
        match self.level.placed.get(index as usize) {
            Some(placed) => (placed.kind, placed.row),
            None => {
                let body = &self.stage.bodies[index as usize - self.level.placed.len()];
                (body.kind, body.row)
            }
        }
    }

    #[inline]
    pub(crate) fn kind(self, index: u32) -> &'a Kind {
        self.level.kind(self.kind_and_row(index).0)
    }

    #[inline(always)]
    pub(crate) fn filter(self, body: &Body) -> Filter {
        self.level.kind(body.kind).filter
    }

    #[inline]
    pub(crate) fn is_terrain(self, index: u32) -> bool {
        (self.level.listed..self.level.placed.len()).contains(&(index as usize))
    }

    #[inline]
    pub(crate) fn bounds(self, index: u32) -> Aabb {
        self.body(index)
            .map_or_else(|| self.level.placed[index as usize].bounds(), |body| body.bounds)
    }

    #[inline]
    pub(crate) fn flags(self, index: u32) -> Flags {
        match self.body(index) {
            Some(body) => body.flags,
            None if self.stage.gone.contains(index as usize) => {
                self.kind(index).flags - Flags::ALIVE
            }
            None => self.kind(index).flags,
        }
    }

    /// Visits each living body that overlaps `area`, is of `classes` and meets `filter`.
    #[inline(always)]
    fn each_body_but(
        self,
        except: Option<usize>,
        area: &Aabb,
        classes: u8,
        filter: Filter,
        mut visit: impl FnMut(Near, &'a Body),
    ) {
        self.stage.traffic.each_near(
            area,
            classes,
            except,
            #[inline(always)]
            |slot| {
                let body = &self.stage.bodies[slot];
                if body.bounds.overlaps(area)
                    & (body.flags.class() & classes != 0)
                    & filter.meets(self.filter(body))
                {
                    visit(Near { index: body.index, slot: slot as u32, flags: body.flags }, body);
                }
            },
        );
    }

    /// Visits each living fixture that overlaps `area`, is of `classes` and meets `filter`.
    #[inline(always)]
    pub(super) fn each_fixture(
        self,
        area: &Aabb,
        classes: u8,
        filter: Filter,
        mut visit: impl FnMut(Near, &Aabb),
    ) {
        self.level.fixtures.each_in(area, classes, |index, bounds| {
            let kind = self.level.kind(self.level.placed[index as usize].kind);
            if !self.stage.gone.contains(index as usize) && filter.meets(kind.filter) {
                visit(Near { index, slot: NONE, flags: kind.flags }, bounds);
            }
        });
    }

    /// As [`each_fixture`](Self::each_fixture), after the cells of terrain.
    #[inline(always)]
    pub(super) fn each_fixed(
        self,
        area: &Aabb,
        classes: u8,
        filter: Filter,
        mut visit: impl FnMut(Near, &Aabb),
    ) {
        self.level.tiles.each_in(area, classes == class::PROMINENT, |cell, bounds| {
            let terrain = &self.level.terrain[usize::from(cell)];
            if filter.meets(terrain.filter) {
                visit(Near { index: terrain.index, slot: NONE, flags: terrain.flags }, &bounds);
            }
        });
        self.each_fixture(area, classes, filter, visit);
    }

    /// As [`each_fixed`](Self::each_fixed), and then the bodies.
    #[inline]
    pub(crate) fn each(
        self,
        area: &Aabb,
        classes: u8,
        filter: Filter,
        mut visit: impl FnMut(Near, &Aabb),
    ) {
        self.each_fixed(area, classes, filter, |near, bounds| visit(near, bounds));
        self.each_body_but(None, area, classes, filter, |near, body| visit(near, &body.bounds));
    }

    /// Visits what the body in `slot` can meet in `area`, as solid as each is to it.
    #[inline]
    pub(crate) fn each_obstacle(
        self,
        slot: usize,
        area: &Aabb,
        classes: u8,
        mut visit: impl FnMut(Obstacle<Near>),
    ) {
        let mover = &self.stage.bodies[slot];
        if classes > mover.flags.interests() || !mover.leeway.room().contains(area) {
            self.each_fixed_obstacle(mover, area, classes, &mut visit);
        }
        self.each_neighbour(
            slot,
            area,
            classes,
            #[inline(always)]
            |near, body| {
                if let Some(obstacle) = self.obstacle_to(mover, near, &body.bounds) {
                    visit(obstacle);
                }
            },
        );
    }

    /// The part of [`each_obstacle`](Self::each_obstacle) that is terrain and fixtures.
    #[inline(always)]
    pub(super) fn each_fixed_obstacle(
        self,
        mover: &Body,
        area: &Aabb,
        classes: u8,
        mut visit: impl FnMut(Obstacle<Near>),
    ) {
        self.each_fixed(
            area,
            classes,
            self.filter(mover),
            #[inline(always)]
            |near, bounds| {
                if let Some(obstacle) = self.obstacle_to(mover, near, bounds) {
                    visit(obstacle);
                }
            },
        );
    }

    /// Visits the other living bodies in `area` that are of `classes` and meet the one in `slot`.
    #[inline(always)]
    pub(super) fn each_neighbour(
        self,
        slot: usize,
        area: &Aabb,
        classes: u8,
        visit: impl FnMut(Near, &'a Body),
    ) {
        self.each_body_but(Some(slot), area, classes, self.filter(&self.stage.bodies[slot]), visit);
    }

    #[inline(always)]
    pub(super) fn obstacle_to(
        self,
        mover: &Body,
        near: Near,
        bounds: &Aabb,
    ) -> Option<Obstacle<Near>> {
        let is_plain = near.flags & (Flags::SOLID | Flags::ONE_WAY) == Flags::SOLID;
        let solidity =
            if is_plain { Solidity::Solid } else { self.solidity_to(mover, near, bounds)? };
        Some(Obstacle { id: near, bounds: *bounds, solidity })
    }

    /// `None` for a one-way platform that `mover` is passing through.
    fn solidity_to(self, mover: &Body, near: Near, bounds: &Aabb) -> Option<Solidity> {
        let ladder_above = || {
            self.hull_of(&bounds.beyond(Side::Top, Fixed::STEP), self.filter(mover), |near| {
                near.flags.contains(Flags::LADDER)
            })
        };
        let face = match near.flags.solidity() {
            Solidity::OneWay(face) => face,
            Solidity::Open if near.flags.contains(Flags::LADDER) && ladder_above().is_none() => {
                Side::Top
            }
            other => return Some(other),
        };
        // A platform moves before the bodies do, and must not get ahead of one that is passing through it.
        let outran = self.stage.bodies.get(near.slot as usize).is_some_and(|platform| {
            let retreat = face.part_of(mover.moved() - platform.moved());
            face.part_of(platform.moved()) < 0 && bounds.gap(face, &mover.bounds) < retreat
        });
        let dropping = face == Side::Top && mover.flags.contains(Flags::DROPPING);
        (!outran && !dropping).then_some(Solidity::OneWay(face))
    }

    /// The box around all the prominent things in `area` that `wanted` accepts.
    pub(crate) fn hull_of(
        self,
        area: &Aabb,
        filter: Filter,
        wanted: impl Fn(Near) -> bool,
    ) -> Option<Aabb> {
        let mut hull = None;
        self.each(area, class::PROMINENT, filter, |near, bounds| {
            if wanted(near) {
                hull = Some(bounds.union(&hull.unwrap_or(*bounds)));
            }
        });
        hull
    }

    /// As [`hull_of`](Self::hull_of), for things that are solid all round.
    pub(crate) fn solids_in(
        self,
        area: &Aabb,
        filter: Filter,
        wanted: impl Fn(Near) -> bool,
    ) -> Option<Aabb> {
        self.hull_of(area, filter, |near| near.flags.solidity() == Solidity::Solid && wanted(near))
    }

    /// The box around all that the body in `slot` would stand on, were it at `feet`.
    pub(super) fn ground_under(self, slot: usize, feet: &Aabb) -> Option<Aabb> {
        let mut hull = None;
        self.each_obstacle(
            slot,
            &feet.beyond(Side::Bottom, Fixed::STEP),
            class::PROMINENT,
            |ground| {
                if ground.supports(feet) {
                    hull = Some(ground.bounds.union(&hull.unwrap_or(ground.bounds)));
                }
            },
        );
        hull
    }

    /// The entity index and the flags of what a body stands on.
    pub(crate) fn ground_of(self, slot: usize) -> Option<(u32, Flags)> {
        let body = &self.stage.bodies[slot];
        let mut footing = Footing::of(body)?;
        let under = body.bounds.beyond(Side::Bottom, Fixed::STEP);
        self.each_obstacle(slot, &under, class::PROMINENT, |obstacle| {
            _ = footing.consider(&obstacle)
        });
        footing.ground()
    }
}

/// Picks, of all that a body stands on, the one that carries it: the widest under it, and of equals one that can move.
pub(super) struct Footing {
    feet: Aabb,
    best: Option<((Fixed, bool, u32), Flags)>,
}

impl Footing {
    /// `None` for a body that is rising, is dead, or is a platform.
    #[inline]
    pub(super) fn of(body: &Body) -> Option<Self> {
        let can_stand =
            body.velocity.y <= 0 && body.flags.is_free() && body.flags.contains(Flags::ALIVE);
        can_stand.then(|| Self::at(body.bounds))
    }

    #[inline]
    pub(super) fn at(feet: Aabb) -> Self {
        Self { feet, best: None }
    }

    /// Returns whether the body stands on `obstacle`.
    #[inline]
    pub(super) fn consider(&mut self, obstacle: &Obstacle<Near>) -> bool {
        let supports = obstacle.supports(&self.feet);
        if supports {
            let width = self.feet.right.min(obstacle.bounds.right)
                - self.feet.left.max(obstacle.bounds.left);
            let rank = (width, obstacle.id.slot != NONE, obstacle.id.index);
            if self.best.is_none_or(|(best, _)| rank > best) {
                self.best = Some((rank, obstacle.id.flags));
            }
        }
        supports
    }

    #[inline]
    pub(super) fn ground(&self) -> Option<(u32, Flags)> {
        self.best.map(|((.., index), flags)| (index, flags))
    }
}
