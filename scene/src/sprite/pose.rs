//! What a body is doing, which chooses its animation.

use gamma_engine::EntityInfo;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pose {
    Idle,
    Run,
    Jump,
    Fall,
    Climb,
}

impl Pose {
    /// For each pose, the animations that may show it, best first.
    pub(super) const ANIMATIONS: [&[&str]; 5] =
        [&["idle"], &["run", "walk"], &["jump", "fall"], &["fall", "jump"], &["climb"]];
}

const MOVES_ACROSS: usize = 1;
const RISES: usize = 2;
const FALLS: usize = 4;
const IS_AIRBORNE: usize = 8;
const CLIMBS: usize = 16;

/// The pose that a sprite shows for each set of the facts above. The processor cannot predict
/// them, so looking a pose up is quicker than deciding it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PoseTable([Pose; 2 * CLIMBS]);

impl PoseTable {
    pub(super) fn new(has_art_for: impl Fn(Pose) -> bool) -> Self {
        Self(std::array::from_fn(|facts| {
            let holds = |wanted| facts & wanted == wanted;
            let special = [
                (Pose::Climb, CLIMBS),
                (Pose::Jump, IS_AIRBORNE | RISES),
                (Pose::Fall, IS_AIRBORNE | FALLS),
            ];
            let special = special.into_iter().find(|it| holds(it.1)).map(|it| it.0);
            // Something that hops without art for it runs on through the air.
            let mut poses = special.into_iter().chain(holds(MOVES_ACROSS).then_some(Pose::Run));
            poses.find(|&pose| has_art_for(pose)).unwrap_or(Pose::Idle)
        }))
    }

    #[inline(always)]
    pub(crate) fn of(&self, entity: &EntityInfo) -> Pose {
        let fact = |bit, holds| bit * usize::from(holds);
        self.0[fact(MOVES_ACROSS, entity.velocity().x != 0)
            + fact(RISES, entity.velocity().y > 0)
            + fact(FALLS, entity.velocity().y < 0)
            + fact(IS_AIRBORNE, entity.is_body() & !entity.is_grounded())
            + fact(CLIMBS, entity.is_climbing())]
    }
}
