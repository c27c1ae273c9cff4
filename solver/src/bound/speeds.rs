//! Upper limits on how fast the objects of a level move and throw, in units a second.

use gamma_engine::blocks::Shooter;
use gamma_engine::collision::Solidity;
use gamma_engine::{Aabb, Fixed, Vector};

use crate::info::{LevelInfo, Motion, Object};
use crate::stock::{number, prefab_of};

impl LevelInfo {
    /// The fastest that an object moves by itself, sideways and vertically.
    pub(super) fn top_speed(&self, object: &Object) -> (f64, f64) {
        let entity = self.view(object);
        let speed = || number(entity.spec(), "moveable", "speed");
        let (x, y) = (entity.velocity().x.abs().into(), entity.velocity().y.abs().into());
        match object.role.motion {
            Motion::Static => (0.0, 0.0),
            Motion::OnPath => {
                let extent = Aabb::around(self.zones(object)).unwrap_or(object.bounds);
                let travel = extent.size() - object.bounds.size();
                // Each tick's movement is rounded to a step.
                let along = |travel: Fixed| if travel > 0 { speed() + 0.01 } else { 0.0 };
                (along(travel.x), along(travel.y))
            }
            _ if entity.has_tag("patrolling") || entity.has_tag("platformer") => {
                (speed().max(x), y)
            }
            _ => (x, y),
        }
    }

    /// The fastest that any lift moves vertically.
    pub(super) fn top_lift_speed(&self) -> f64 {
        self.lifts().map(|lift| self.top_speed(lift).1).fold(0.0, f64::max)
    }

    /// Whether an object is a belt, or a lift that goes sideways.
    pub(super) fn moves_sideways(&self, object: &Object) -> bool {
        let is_belt = self.view(object).spec().get("belt_speed").is_some();
        object.role.motion != Motion::Dynamic && (is_belt || self.top_speed(object).0 > 0.0)
    }

    /// The greatest `spring_height`, in units, and the greatest `spring_push` either way.
    pub(super) fn strongest_springs(&self) -> (f64, f64) {
        let springs = self.one_per_spec().filter_map(|it| Some((it, it.role.spring_height?)));
        springs.fold((0.0, 0.0), |(highest, hardest), (spring, height)| {
            let push = number(self.view(spring).spec(), "spring", "spring_push").abs();
            (height.max(highest), push.max(hardest))
        })
    }

    /// How far, in units, a lift's push can reach through shots and other bodies that are not solid.
    pub(super) fn nonsolid_reach(&self) -> Vector {
        let bodies =
            self.with_motion(Motion::Dynamic).filter(|it| it.role.solidity == Solidity::Open);
        let entities = self.objects.iter().map(|it| self.view(it)).chain(self.world.characters());
        let shooters = entities.filter(|it| it.block::<Shooter>().is_some());
        let shots = shooters.filter_map(|it| self.world.prefab_size(&prefab_of(it)));
        // Shots do not push each other, so a row has at most one behind each body and the character.
        let gaps = self.with_motion(Motion::Dynamic).count() + 1;
        let shots = shots.flat_map(|size| std::iter::repeat_n(size, gaps));
        bodies.map(|it| it.bounds.size()).chain(shots).fold(Vector::ZERO, |sum, size| sum + size)
    }
}
