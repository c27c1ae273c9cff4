//! What each action of a rule can do for the character. A new action must be allowed for here.

use gamma_engine::collision::Solidity;
use gamma_engine::rules::{Action, Location, Rule, Step, Subject};
use gamma_engine::{Aabb, Entity, EventKind, Name, Vector, World, same_name};

use super::names::Names;
use crate::bound::arrivals::{may_be_blocked, point};
use crate::info::{LevelInfo, Motion};
use crate::stock;

/// What has to be assumed once a step may have been done.
pub(super) enum Allowance<'a> {
    Nothing,
    /// These may be out of the way, and may come back.
    Gone(Vec<Entity>),
    /// The character may have this block or type.
    Grant(&'a Name),
    /// Bodies may have any velocity.
    Launch,
    /// The character may be put down in these areas of these levels.
    Landings(Vec<(usize, Aabb)>),
}

/// The allowance for a step of a list that may belong to any of `levels`; `None` if there is no sound one.
pub(super) fn of<'a>(
    step: &'a Step,
    rule: &Rule,
    levels: &[&LevelInfo],
    names: &Names,
) -> Option<Allowance<'a>> {
    let meant = || names.meant(&step.entity, rule, levels);
    let gates = |levels: &[&LevelInfo]| {
        let objects = names.meant(&step.entity, rule, levels).objects.into_iter();
        Allowance::Gone(objects.filter(|it| it.1.role.is_gate).map(|it| it.1.entity).collect())
    };
    use Action::*;
    Some(match &step.action {
        // A character with `health` is never taken to die, and one can die anywhere at no cost.
        Set(..) | Add(..) | SetScore(_) | AddScore(_) | Heal(_) => Allowance::Nothing,
        // A gate is ground and no obstacle at once, if it may open at all.
        Talk(_) | Wait(_) | LookAt(..) | Open(false) | Finish => Allowance::Nothing,
        Emit(EventKind::Custom(_)) => Allowance::Nothing,
        Tag(tag, _) if stock::drives_behaviour(tag) => return None,
        // Keys and switches find their gates by tag, both to open them and to close them again.
        Tag(..) => gates(levels),
        Open(true) => gates(&names.game_info.levels.iter().collect::<Vec<_>>()),
        Remove | Hurt(_) => Allowance::Gone(meant().objects.iter().map(|it| it.1.entity).collect()),
        Grant(name) if meant().is_only_character() => Allowance::Grant(name),
        // Anything but a dynamic body would become a lift.
        Launch(_) => {
            let meant = meant();
            let are_bodies = meant.objects.iter().all(|it| it.1.role.motion == Motion::Dynamic);
            (are_bodies && !meant.may_be_spawned).then_some(Allowance::Launch)?
        }
        MoveTo(at) if meant().is_only_character() => landings(at, rule, levels, names)?,
        Spawn(prefab, _) if levels.iter().all(|it| is_scenery(&it.world, prefab)) => {
            Allowance::Nothing
        }
        Go(level, name) => {
            let spawns =
                names.game_info.levels.get(*level).into_iter().flat_map(|it| it.world.spawns());
            let spawns = spawns.filter(|it| same_name(it.0, name));
            Allowance::Landings(spawns.map(|it| (*level, point(it.1))).collect())
        }
        // The solver would take a stock event for the real thing.
        Emit(_) => return None,
        Grant(_) | Revoke(_) | Become(_) | MoveTo(_) | Spawn(..) | SetTile(..) => return None,
    })
}

/// Where `move_to` may put the character, unless that may be just anywhere or inside a solid.
fn landings(
    at: &Location,
    rule: &Rule,
    levels: &[&LevelInfo],
    names: &Names,
) -> Option<Allowance<'static>> {
    let mut all = Vec::new();
    for &info in levels {
        let width = info.world.character().bounds().size().x;
        let corners = match at {
            Location::Point(at) => vec![*at],
            Location::RightCorner(at) => vec![*at - Vector::new(width, 0)],
            // Where an event's entity is terrain, its place is that of the event, which may be anywhere.
            Location::Entity(Subject::Who) => return None,
            Location::Entity(subject) => {
                let meant = names.meant(subject, rule, &[info]);
                let is_fixed = meant
                    .objects
                    .iter()
                    .all(|it| it.1.role.motion == Motion::Static && !it.1.role.is_slope);
                if !is_fixed || meant.may_be_character || meant.may_be_spawned {
                    return None;
                }
                let corner = |it: Aabb| Vector::new(it.left + (it.size().x - width) / 2, it.bottom);
                meant.objects.iter().map(|it| corner(it.1.bounds)).collect()
            }
        };
        for area in corners.into_iter().map(point) {
            if may_be_blocked(info, area) {
                return None;
            }
            all.push((info.world.level(), area));
        }
    }
    Some(Allowance::Landings(all))
}

/// Whether what a prefab makes stays still, stops nothing and gives nothing but score, as a coin does.
pub(in crate::bound) fn is_scenery(world: &World, prefab: &str) -> bool {
    let mut world = world.clone();
    let Some(it) = world.spawn(prefab, Vector::ZERO).ok().and_then(|it| world.get(it)) else {
        return false;
    };
    let harmless = ["collectable", "score_collectable", "deathtouch", "hidden", "rectangle"];
    it.solidity() == Solidity::Open
        && !it.is_body()
        && it.velocity() == Vector::ZERO
        && it.spec().behaviours().next().is_none()
        && it.tags().all(|tag| harmless.contains(&tag) || !stock::drives_behaviour(tag))
}
