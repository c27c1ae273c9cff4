//! How things move. Nothing here runs a user's code: it leaves contacts and events for the world.
//!
//! There are three kinds of entity, as in Box2D. A *dynamic* body falls and is stopped by solids. A
//! *kinematic* body, which the manual calls a platform, goes through anything and pushes what it meets.
//! A *static* entity, like terrain, has no body until play changes it.
//!
//! This file has the data that the others share. Each file uses only those that come before it here:
//!
//! | Files | Job |
//! |---|---|
//! | `random` | The level's random numbers |
//! | `body/`, `records`, `variant_uses`, `broad_phase`, `space`, `terrain`, `query`, `ground` | Bodies, and finding what is where |
//! | `shortcuts/` | Skipping work whose outcome is known. Play is the same without them. |
//! | `obstacles`, `steps`, `skirts`, `state`, `events` | What stops a body, and what it steps over; changing one; reporting what happened |
//! | `piles`, `depenetration`, `push_group`, `slopes`, `carry`, `crates` | Bodies that are moved by others, or by the ground |
//! | `steering`, `motion` | A dynamic body's own move. Start reading at `motion`. |
//! | `platforms`, `tick` | Kinematic bodies, and the order of a tick |

mod body;
mod broad_phase;
mod carry;
mod crates;
mod depenetration;
mod events;
mod ground;
mod motion;
mod obstacles;
mod piles;
mod platforms;
mod push_group;
mod query;
mod random;
mod records;
mod shortcuts;
mod skirts;
mod slopes;
mod space;
mod state;
mod steering;
mod steps;
mod terrain;
mod tick;
mod variant_uses;

pub(crate) use body::Body;
pub use body::jump_speed;
use broad_phase::BroadPhase;
use fixedbitset::FixedBitSet;
use piles::Pile;
use push_group::PushGroup;
use query::Collider;
use random::Random;
pub(crate) use records::Record;
use records::Records;
use serde::{Deserialize, Serialize};
use shortcuts::{FreeSpaces, Sleep};
pub(crate) use space::Space;
use variant_uses::VariantUses;

use crate::collision::{Obstacle, TileEdits};
use crate::events::Pair;
use crate::level::Blueprint;
use crate::storage::{Tables, TagTable, bits};
use crate::{Contact, Event, Fixed, Side, Vector};

/// A level in motion.
pub(crate) struct Physics<'a> {
    pub(crate) level: &'a Blueprint,
    pub(crate) state: &'a mut LevelState,
    pub(crate) scratch: &'a mut Scratch,
}

/// All that play has changed in one level.
///
/// A static entity lies in the level's index, and costs one bit here. The first change to it, other
/// than its death, *promotes* it to a body.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct LevelState {
    /// By slot. The characters come first.
    pub(crate) bodies: Vec<Body>,
    pub(crate) records: Records,
    /// By slot, as far as the last that has needed one: the pull on a body that has scaled gravity.
    scaled_pulls: Vec<i32>,
    /// Slots for the next entities to be spawned.
    pub(crate) vacant: Vec<u32>,
    /// By entity index: the static entities that are dead or promoted.
    #[serde(with = "bits")]
    pub(crate) gone: FixedBitSet,
    /// The entity index and the slot of each promoted entity, in order.
    pub(crate) promoted: Vec<(u32, u32)>,
    /// Each tag with no flag that was added (true) or removed in play.
    pub(crate) tag_edits: TagTable<bool>,
    /// The contacts that lasted to the end of the latest tick, in order.
    pub(crate) touching: Vec<Pair>,
    pub(crate) random: Random,
    pub(crate) tile_edits: TileEdits,
    /// Serialised apart, because only the level knows its types.
    #[serde(skip)]
    pub(crate) tables: Tables,
    #[serde(skip)]
    pub(crate) variant_uses: VariantUses,
    #[serde(skip)]
    broad_phase: BroadPhase,
    #[serde(skip)]
    sleep: Sleep,
    #[serde(skip)]
    free_spaces: FreeSpaces,
    /// See [`disable_shortcuts`](Self::disable_shortcuts).
    #[serde(skip)]
    shortcuts_are_off: bool,
}

clone_in_place!(LevelState {
    bodies, records, gone, touching, random, tile_edits, tables, broad_phase, sleep, free_spaces,
    tag_edits, variant_uses, shortcuts_are_off;
    scaled_pulls, vacant, promoted
});

/// What a tick produces, and the buffers that it reuses. None of it is state.
#[derive(Default)]
pub(crate) struct Scratch {
    pub(crate) events: Vec<Event>,
    pub(crate) contacts: Vec<Contact>,
    /// The slots of spawned entities that died in this tick.
    pub(crate) departed: Vec<usize>,
    /// What the broad phase found for the current move, as slots.
    candidates: Vec<u32>,
    /// What lies within a step of the path of the current move.
    obstacles: Vec<Obstacle<Collider>>,
    /// Contacts to be sorted: when, with which of `obstacles`, and with which side.
    meetings: Vec<(i128, usize, Side)>,
    /// The slots that wait to be carried. It is empty between moves.
    riders: Vec<usize>,
    /// The kinematic bodies that move in this tick, and by how much.
    platforms: Vec<(usize, Vector)>,
    /// Those of them that move in push groups.
    pushers: Vec<(usize, Vector)>,
    /// A list for one function's own use.
    slots: Vec<usize>,
    push_group: PushGroup,
    /// The group of a body that goes up or down a step.
    step_group: PushGroup,
    /// The members of `push_group` that have steps to take, and how far each may then be lowered.
    raised: Vec<(usize, Fixed)>,
    pile: Pile,
}

impl Physics<'_> {
    #[inline]
    pub(crate) fn space(&self) -> Space<'_> {
        Space { level: self.level, state: self.state }
    }
}

impl LevelState {
    /// Moves a living body whatever is in the way, and keeps the broad phase and the caches true.
    fn translate(&mut self, slot: usize, movement: Vector) {
        if movement != Vector::ZERO {
            let movement = self.bodies[slot].limit(movement);
            self.wake(slot);
            self.wake_along(slot, movement);
            self.broad_phase.translate(slot, &mut self.bodies[slot], movement);
        }
    }
}
