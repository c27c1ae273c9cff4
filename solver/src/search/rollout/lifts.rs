//! How the aimed policy takes a lift: it waits for one, jumps on, and jumps off where that is a gain.

use gamma_engine::blocks::Route;
use gamma_engine::collision::Solidity;
use gamma_engine::{Entity, Fixed, Input, Layers};

use super::Rollout;
use crate::search::heuristic::Hop;

/// The longest that it waits for a lift or rides one, in ticks.
const LONGEST_WAIT: u32 = 1200;
/// A jump on or off a lift goes at most this share of the character's range.
const SHARE_FOR_LIFTS: f64 = 0.55;

impl Rollout<'_> {
    /// Whether a lift passes near `cell` on its way to somewhere nearer the goal.
    pub(super) fn expects_lift(&self, cell: usize) -> bool {
        let guide = self.heuristic;
        let mut near = guide.grid.touching(guide.grid.square(cell).grown(self.reach_for_lifts()));
        near.any(|it| guide.ground.cell(it).has_lift && guide.distance(it) < guide.distance(cell))
    }

    /// Waits for a lift, jumps onto it, and rides to a floor that is nearer the goal than `to_beat`.
    pub(super) fn board(&mut self, to_beat: u32) {
        self.hold(Input::NONE, LONGEST_WAIT, |it| {
            !it.is_supported() || (it.ticks().is_multiple_of(4) && it.lift_in_reach().is_some())
        });
        let Some(lift) = self.lift_in_reach().filter(|_| self.is_supported()) else { return };
        self.jump_to(|it| {
            let centre = it.world.get(lift).map(|lift| lift.bounds().center().x);
            centre.map_or(it.x(), |x| x - it.character().bounds().size().x / 2)
        });
        self.ride(to_beat);
    }

    /// Stands on a lift until there is an easy jump to a floor that is nearer the goal than `to_beat`.
    pub(super) fn ride(&mut self, to_beat: u32) {
        let (guide, until) = (self.heuristic, self.ticks() + LONGEST_WAIT as usize);
        let furthest = (self.reach_for_lifts().to_f64() / guide.grid.side.to_f64()) as u32 + 1;
        while !self.is_over && self.is_supported() && self.ticks() < until {
            let cell = self.cell();
            let is_easy = |hop: &Hop| {
                let is_low =
                    f64::from(hop.up + 1) * guide.grid.side.to_f64() <= self.moves.jump.height;
                guide.distance(hop.to) < to_beat.min(guide.distance(cell))
                    && hop.across <= furthest
                    && is_low
            };
            let mut landing = None;
            guide.ground.each_hop(cell, self.moves, |hop| {
                landing = landing
                    .into_iter()
                    .chain(is_easy(&hop).then_some(hop.to))
                    .min_by_key(|&it| guide.distance(it));
            });
            if let Some(landing) = landing {
                return self.jump_to(|_| guide.x_of(landing));
            }
            let left = (until - self.ticks()) as u32;
            self.hold(Input::NONE, left, |it| it.cell() != cell || !it.is_supported());
        }
    }

    fn lift_in_reach(&self) -> Option<Entity> {
        let (own, reach) = (self.character().bounds(), self.reach_for_lifts());
        let highest = own.bottom + self.moves.jump.height * SHARE_FOR_LIFTS;
        let mut lift = None;
        self.world.each_overlapping(own.grown(reach), Layers::ALL, |other, area| {
            let is_lift = area.top <= highest && other.block::<Route>().is_some();
            if is_lift && other.solidity() != Solidity::Open {
                lift = Some(other.handle());
            }
        });
        lift
    }

    fn reach_for_lifts(&self) -> Fixed {
        (self.moves.jump.range(0.0) * SHARE_FOR_LIFTS).into()
    }
}
