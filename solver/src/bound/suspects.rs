//! Finds what is to blame for a goal being out of reach, by proving it again with each suspect put right.

use std::collections::HashSet;

use gamma_engine::blocks::{Breakable, Key, Switch};
use gamma_engine::{Aabb, Entity, EntityRef, Fixed, Layers};

use super::{Proof, gates};
use crate::info::{LevelInfo, Object};
use crate::{Cause, Obstacle};

/// Each suspect costs a whole proof, so no more than these are tried of either kind.
const MOST_SUSPECTS: usize = 8;

/// A key, a switch or an offer that does nothing for the character; or a barrier, which is a gate or a
/// breakable block that stays in its way.
pub(super) struct Suspect {
    object: Object,
    cause: Cause,
}

impl Suspect {
    pub(super) fn of_barrier(object: &Object) -> Self {
        let cause = if object.role.is_gate { Cause::NotOpened } else { Cause::NotBroken };
        Self { object: object.clone(), cause }
    }

    fn is_barrier(&self) -> bool {
        matches!(self.cause, Cause::NotOpened | Cause::NotBroken)
    }
}

impl Proof<'_> {
    /// An object that could change things, if it has failed to.
    pub(super) fn suspect(
        &self,
        info: &LevelInfo,
        object: &Object,
        is_touched: bool,
        is_taken: bool,
    ) -> Option<Suspect> {
        let view = info.view(object);
        let cause = match () {
            () if object.role.is_opener && self.gates.is_passable(view) => None,
            () if view.has_tag("score_collectable") || !view.is_alive() => None,
            () if !is_touched => Some(Cause::NotReached),
            () if !is_taken => Some(Cause::Price),
            () => object.role.is_opener.then(|| gates::failure_of(view)),
        };
        Some(Suspect { object: object.clone(), cause: cause? })
    }

    /// The suspects on which this proof depends. A barrier is blamed only if nothing else is, since a key
    /// says more than its gate does.
    pub(super) fn obstacles(&mut self) -> Vec<Obstacle> {
        let (suspects, mut found) = (std::mem::take(&mut self.suspects), Vec::new());
        for are_barriers in [false, true] {
            let all =
                suspects.iter().flat_map(|(&level, all)| all.iter().map(move |it| (level, it)));
            let (mut tried, mut tries) = (HashSet::new(), 0);
            for (level, suspect) in all.filter(|it| it.1.is_barrier() == are_barriers) {
                if tries < MOST_SUSPECTS && !tried.contains(&suspect.object.entity) {
                    tries += 1;
                    found.extend(self.blame(level, suspect, &mut tried));
                }
            }
            if !found.is_empty() {
                break;
            }
        }
        found
    }

    /// The obstacle that a suspect is, if the proof fails once the character is given what that withholds.
    /// Adds its entities to those `tried`.
    fn blame(
        &mut self,
        level: usize,
        suspect: &Suspect,
        tried: &mut HashSet<Entity>,
    ) -> Option<Obstacle> {
        let (info, object) = (&self.game_info.levels[level], &suspect.object);
        let (entity, mut bounds) = (info.view(object), object.bounds);
        let mut proof = Proof::new(self.game_info, self.targets, self.budget).ok()?;
        tried.insert(object.entity);
        if suspect.is_barrier() {
            bounds = join_alike(info, object, &mut proof.assumed.gone);
            tried.extend(&proof.assumed.gone);
        } else {
            proof.assumed.give(info, object);
            if object.role.is_opener {
                proof.gates.give(entity);
            }
        }
        proof.begin();
        let has_failed = proof.run().is_err() || !proof.is_everything_ruled_out();
        self.budget = proof.budget;
        let obstacle = Obstacle { level, bounds, name: name_of(entity), cause: suspect.cause };
        (has_failed && self.budget.work > 0).then_some(obstacle)
    }
}

/// Adds to `joined` an object and all like it that are connected to it, as the tiles of one wall are.
/// Gives the box around them.
fn join_alike(info: &LevelInfo, object: &Object, joined: &mut HashSet<Entity>) -> Aabb {
    let spec = info.view(object).spec_number();
    let (mut whole, mut parts) = (object.bounds, vec![object.bounds]);
    while let Some(part) = parts.pop() {
        whole = whole.union(&part);
        info.world.each_overlapping(part.grown(Fixed::STEP), Layers::ALL, |other, bounds| {
            if other.spec_number() == spec && joined.insert(other.handle()) {
                parts.push(bounds);
            }
        });
    }
    whole
}

fn name_of(entity: EntityRef) -> String {
    let kind = match () {
        () if !entity.id().starts_with('#') => return format!("`{}`", entity.id().escape_debug()),
        () if entity.block::<Key>().is_some() => "key",
        () if entity.block::<Switch>().is_some() => "switch",
        () if entity.block::<Breakable>().is_some() => "block",
        () => {
            let mut kinds = ["gate", "door", "collectable", "region"].into_iter();
            kinds.find(|it| entity.has_tag(it)).unwrap_or("entity")
        }
    };
    format!("the {kind}")
}
