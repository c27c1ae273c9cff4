//! Adds to a proof the places at which the character may be put down: by a door, a checkpoint or a death.

use gamma_engine::{Aabb, Fixed, Vector, folded};

use super::Proof;
use super::abilities::{Abilities, Momentum};
use super::arrivals::{may_be_blocked, point};
use super::mover::TICK;
use crate::info::{LevelInfo, Object};

impl Proof<'_> {
    /// Puts the character where the game starts.
    pub(super) fn begin(&mut self) {
        let start = self.game_info.start();
        self.enter(start.level(), point(start.character().bounds().position()), false);
    }

    /// Allows for the character being put down in `area`. Returns whether a solid may be in the way.
    pub(super) fn enter(&mut self, level: usize, area: Aabb, is_in_flight: bool) -> bool {
        let info = &self.game_info.levels[level];
        let is_blocked = may_be_blocked(info, area);
        let size = info.world.character().bounds().size();
        let area = if is_blocked { info.after_way_out(area, size) } else { area };
        self.arrivals[level].areas.push((area, is_in_flight));
        self.stale.insert(level);
        if let Some(checkpoint) = self.arrivals[level].checkpoint.take() {
            self.enter(level, point(checkpoint), false);
        }
        if is_blocked {
            self.fall_back(level);
        }
        is_blocked
    }

    /// Allows for the character being put down at `main`.
    fn fall_back(&mut self, level: usize) {
        if std::mem::replace(&mut self.arrivals[level].falls_back, true) {
            return;
        }
        self.take_last_resorts();
        let info = &self.game_info.levels[level];
        let main = info.world.spawns().find(|(name, _)| folded(name) == "main");
        self.enter(level, point(main.expect("every level has a main spawn").1), false);
    }

    /// Allows for the character going back to where it was before its checkpoint.
    pub(super) fn take_last_resorts(&mut self) {
        for (level, place) in std::mem::take(&mut self.last_resorts) {
            self.arrivals[level].is_revisited |= level != self.game_info.start().level();
            self.enter(level, point(place), false);
        }
    }

    /// Allows for the character coming into a level with this momentum.
    pub(super) fn bring(&mut self, level: usize, more: Momentum) {
        let momentum = &mut self.arrivals[level].momentum;
        if std::mem::replace(momentum, momentum.max(more)) != *momentum {
            self.stale.insert(level);
        }
    }

    /// Allows for the character being put down by a checkpoint, or beyond a door.
    pub(super) fn go_on_from(&mut self, info: &LevelInfo, object: &Object, abilities: &Abilities) {
        let (level, size, zones) = (info.world.level(), abilities.most, info.zones(object));
        let destination = info.destination(object);
        if let Some(to) = destination {
            self.bring(to.level, abilities.peak);
        }
        let Momentum { rise, run, boost, .. } = abilities.peak;
        let stride = TICK * (rise + run + boost + abilities.mover.fall.fastest);
        let stride = Fixed::from(if object.role.is_checkpoint { stride } else { 0.0 });
        let is_new = self.used.insert((object.entity, stride));
        for &zone in zones.iter().filter(|_| is_new && object.role.is_checkpoint) {
            let spare = Vector::new(object.bounds.size().x - size.x, 0) * 0.5;
            let corners = point(zone.position()).swept(zone.size() - object.bounds.size());
            // If a wall covers its middle or cuts that off, it takes the place where the tick of the touch ended.
            let spread = zone.size() - info.world.character().bounds().size();
            let inside = point(zone.position())
                .swept((spread.x.max(Fixed::ZERO), spread.y.max(Fixed::ZERO)));
            if self.enter(level, corners.moved(spare), false) || may_be_blocked(info, inside) {
                self.enter(level, zone.swept(-size).grown(stride), false);
            }
        }
        let Some(to) = destination.filter(|_| is_new) else { return };
        self.arrivals[to.level].is_revisited = true;
        let Some(offset) = to.offset else {
            self.enter(to.level, point(to.spawn), true);
            return;
        };
        for zone in zones {
            self.enter(to.level, zone.swept(-size).moved(offset), true);
        }
        self.enter(to.level, point(to.spawn), false);
        // Two deaths beyond an open edge bring it back to where it last stood.
        let here = &mut self.arrivals[level];
        (here.is_revisited, here.is_retreated_to) = (true, true);
        self.stale.insert(level);
        self.fall_back(level);
    }
}
