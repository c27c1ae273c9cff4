//! Which entities can take part in each stock event, when a game has only stock blocks.

use gamma_engine::EventKind;

use crate::scenario::inventory::EntityType;

/// What an event's `entity` or its `other` must be.
#[derive(Clone, Copy)]
pub(super) struct Role {
    /// A noun phrase, for messages.
    pub(super) name: &'static str,
    /// It may say yes when unsure, but never a wrong no.
    pub(super) admits: fn(&EntityType) -> bool,
}

const fn role(name: &'static str, admits: fn(&EntityType) -> bool) -> Role {
    Role { name, admits }
}

const ANYTHING: Role = role("anything", |_| true);
pub(super) const CHARACTER: Role = role("a character", |it| it.is("character"));
pub(super) const BODY: Role = role("a body that falls", |it| it.spec.is_body());
pub(super) const GROUND: Role =
    role("a solid or a ladder", |it| it.is_solid || it.is("ladder") || it.has_block("gate"));
pub(super) const HEALTHY: Role = role("something with `health`", |it| it.has_block("health"));
pub(super) const DOOR: Role = role("a door", |it| it.is("door"));
/// Contacts are gathered only for these.
pub(super) const CONTACT_LISTENER: Role =
    role("a character, a region or a block that acts on contacts", |it| {
        it.is("character") || it.is("region") || it.spec.behaviours().next().is_some()
    });
const SPAWNED: Role = role("something spawned", |it| it.is_prefab);
const PRICED: Role = role("something with `costs`", |it| it.spec.get("costs").is_some());
const ARMED: Role = role("something with `melee`", |it| it.has_block("melee"));
const CHASER: Role = role("a chaser", |it| it.has_block("chaser"));
const LIQUID: Role =
    role("a liquid zone", |it| it.spec.get("liquid").is_some_and(|it| it.as_bool() != Some(false)));
const GRABBER: Role = role("something with `ledge_grab`", |it| it.has_block("ledge_grab"));
const DASHER: Role = role("something with `dash`", |it| it.has_block("dash"));

/// The roles of an event's entity and of its other, if it has one. `None` if they are not known.
pub(super) fn roles(kind: EventKind) -> Option<(Role, Option<Role>)> {
    use EventKind::*;
    let is_collectable = |it: &EntityType| it.is("collectable") || it.is("score_collectable");
    let is_mortal = |it: &EntityType| {
        it.moves() || it.is("weakhead") || it.is("enemy") || it.has_block("health")
    };
    let kills = |it: &EntityType| it.moves() || it.is("deathtouch") || it.has_block("melee");
    let revives = |it: &EntityType| it.is("character") || it.is("reincarnate");
    Some(match kind {
        // A scenario may well press `dash` to show that a character has no such ability.
        Jumped | Dashed => (CHARACTER, None),
        Landed => (CHARACTER, Some(GROUND)),
        Touched => (ANYTHING, Some(ANYTHING)),
        Entered | Exited => (ANYTHING, Some(role("a region", |it| it.is("region")))),
        Collected => (role("a collectable", is_collectable), Some(CHARACTER)),
        Stomped => (role("something tagged `weakhead`", |it| it.is("weakhead")), Some(CHARACTER)),
        Hurt => (role("something with a `health` of 2 or more", survives_a_hit), None),
        Died => (role("an enemy or a body", is_mortal), Some(role("something deadly", kills))),
        Crushed => (BODY, Some(role("a moving platform", EntityType::moves))),
        Embedded => (BODY, None),
        Respawned => (role("a character, or something tagged `reincarnate`", revives), None),
        Spawned => (SPAWNED, None),
        Door => (CHARACTER, Some(DOOR)),
        Arrived | Finished => (CHARACTER, None),
        Sprang => (role("a spring", |it| it.has_block("spring")), Some(BODY)),
        Checkpoint => (role("a checkpoint", |it| it.has_block("checkpoint")), Some(CHARACTER)),
        Switched => (role("a switch", |it| it.has_block("switch")), None),
        Opened | Closed => (role("a gate", |it| it.has_block("gate")), None),
        Crumbled => (role("a crumbling block", |it| it.has_block("crumbling")), None),
        Broke => (role("a breakable block", |it| it.has_block("breakable")), None),
        Shot => (role("a shooter", |it| it.has_block("shooter")), Some(SPAWNED)),
        Used => (role("what a rule with `on = \"used\"` is for", |_| false), Some(CHARACTER)),
        Custom("paid" | "refused") => (PRICED, Some(CHARACTER)),
        Custom("attacked") => (ARMED, None),
        Custom("struck") => (ANYTHING, Some(ARMED)),
        Custom("noticed") => (CHASER, Some(CHARACTER)),
        Custom("splashed") => (role("a body", EntityType::moves), Some(LIQUID)),
        Custom("grabbed") => (GRABBER, None),
        _ => return None,
    })
}

/// For an event that only one stock block reports, what must be in the game, or be given in play.
pub(super) fn source(kind: EventKind) -> Option<Role> {
    use EventKind::*;
    let (of_entity, of_other) = roles(kind)?;
    match kind {
        Dashed => Some(DASHER),
        Custom("struck" | "splashed") => of_other,
        Sprang | Checkpoint | Switched | Opened | Closed | Crumbled | Broke | Shot | Custom(_) => {
            Some(of_entity)
        }
        _ => None,
    }
}

fn survives_a_hit(entity: &EntityType) -> bool {
    entity.spec.get("health").and_then(|it| it.as_number()).is_some_and(|health| health > 1.0)
}
