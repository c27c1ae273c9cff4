//! Finds what a proven dead end is for want of: a key, a switch or an offer that would mend it.

use gamma_engine::blocks::{Key, Switch};
use gamma_engine::{Entity, EntityRef};

use super::Proof;
use super::flood::Budget;
use crate::goal::Targets;
use crate::info::GameInfo;
use crate::{Cause, Obstacle};

/// Each suspect costs a whole proof, so no more than these are tried.
const MOST_SUSPECTS: usize = 8;

/// An object that could change things, and of which a proof found that it does not.
pub(super) struct Suspect {
    pub(super) level: usize,
    pub(super) entity: Entity,
    pub(super) cause: Cause,
}

/// Those of the `suspects` for which the proof fails if the character is simply given what they do.
pub(super) fn find<'a>(
    game_info: &GameInfo,
    targets: &Targets,
    suspects: impl Iterator<Item = &'a Suspect>,
    mut budget: Budget,
) -> Vec<Obstacle> {
    let mut found = Vec::new();
    for &Suspect { level, entity, cause } in suspects.take(MOST_SUSPECTS) {
        let info = &game_info.levels[level];
        let object = info.objects.iter().find(|it| it.entity == entity);
        let object = object.expect("a suspect is in its level");
        let Ok(mut proof) = Proof::new(game_info, targets, budget) else { break };
        proof.assumed.give(info, object);
        if object.role.is_opener {
            proof.gates.give(info.view(object));
        }
        proof.begin();
        let is_mended = proof.run().is_err() || !proof.is_everything_ruled_out();
        budget = proof.budget;
        if is_mended && budget.work > 0 {
            let name = name_of(info.view(object));
            found.push(Obstacle { level, bounds: object.bounds, name, cause });
        }
    }
    found
}

fn name_of(entity: EntityRef) -> String {
    let kind = match () {
        () if !entity.id().starts_with('#') => return format!("`{}`", entity.id().escape_debug()),
        () if entity.block::<Key>().is_some() => "key",
        () if entity.block::<Switch>().is_some() => "switch",
        () => {
            let mut kinds = ["gate", "door", "collectable", "region"].into_iter();
            kinds.find(|it| entity.has_tag(it)).unwrap_or("entity")
        }
    };
    format!("the {kind}")
}
