//! A game in play.

mod area_query;
mod block;
pub(crate) mod chips;
mod contacts;
mod dialogue;
mod doors;
mod entity;
mod entity_info;
mod entity_mut;
mod forms;
mod game;
mod game_state;
mod generation;
mod hooks;
mod identity;
mod json_text;
mod name_query;
mod overlay;
mod places;
mod progress;
mod queries;
mod respawn;
mod script;
mod selector;
mod shots;
mod sight;
mod slopes;
mod snapshot;
mod spawning;
mod steering;
mod tags;
mod terrain;
mod triggers;
mod type_lookup;
mod variants;
mod visits;

use std::sync::Arc;

pub use area_query::AreaQuery;
pub use block::Block;
pub use dialogue::{DialogueBox, ShownChoice};
pub use doors::Destination;
use doors::Transition;
pub use entity::{EntityMut, EntityRef, EntityView};
pub use entity_info::EntityInfo;
pub use game::Game;
use game_state::{GameState, IdleLevel, IdleLevels, Visit};
pub use identity::Identity;
use identity::Tombstones;
pub use name_query::NameQuery;
pub use overlay::Focus;
use overlay::Overlay;
pub(crate) use places::Places;
pub use progress::{
    Change, EntityProgress, LevelProgress, Motion, PlayerProgress, Progress, RespawnProgress,
};
pub use queries::{Hit, Layers};
pub use selector::Selector;
pub(crate) use variants::Compiler;
pub use variants::SpecNumbering;

use crate::events::Pair;
use crate::level::Blueprint;
use crate::physics::{LevelState, Physics, Scratch, Space};
use crate::{Aabb, Contact, Event, Input, Phase, Vector};
use chips::{ChipRuntime, Message};

/// A game at one tick: a plain value, which the same inputs always step to the same next value.
///
/// A clone is a snapshot, and [`clone_from`](Clone::clone_from) restores one without allocating.
/// What never changes is shared between clones.
pub struct World {
    game: Game,
    tick: u64,
    game_state: GameState,
    /// The level being played: the game's own, or a generated one, with any variants.
    blueprint: Arc<Blueprint>,
    state: LevelState,
    visit: Visit,
    idle: IdleLevels,
    /// How many running chips hold the world still.
    pub(crate) freezers: usize,
    /// `None` in a game with no chips, and while they run.
    chips: Option<Box<ChipRuntime>>,
    /// `None` until something is shown.
    overlay: Option<Box<Overlay>>,
    scratch: Scratch,
    tombstones: Tombstones,
    pending: Pending,
}

/// What waits until no block is running, and buffers for it. Between ticks there is nothing in it.
#[derive(Default)]
struct Pending {
    /// A second handle on the level as it was built, lent out while blocks run so that they can have
    /// the whole world. It lacks the variants, since a block may add to those.
    level: Option<Arc<Blueprint>>,
    is_busy: bool,
    /// The entity index whose block is running, and the block's column.
    running: Option<(u32, u32)>,
    harms: Vec<hooks::Harm>,
    /// The cause of the harm that is being dealt.
    hurt_by: Option<u32>,
    /// The contacts of shots that began against a wall.
    hits: Vec<Contact>,
    forms: Vec<forms::FormChange>,
    transition: Option<Transition>,
    /// How many of the blocks being updated have asked to rest.
    rests: usize,
    pairs: Vec<(Pair, u32)>,
    ended: Vec<Pair>,
    lasting: Vec<Pair>,
    /// Entity indexes that may have some id or tag.
    candidates: Vec<u32>,
    /// What blocks have sent to the chips, each with how many events came before it.
    mail: std::collections::VecDeque<(usize, Message)>,
}

/// Work that only leads to more is dropped after so many rounds, so that a tick always ends.
const MOST_ROUNDS: usize = 16;

impl Pending {
    #[inline]
    fn has_work(&self) -> bool {
        !(self.hits.is_empty() && self.harms.is_empty() && self.forms.is_empty())
    }

    fn drop_work(&mut self) {
        self.hits.clear();
        self.harms.clear();
        self.forms.clear();
    }
}

impl World {
    /// The start of a game, with every character on the first level's `main` spawn and its
    /// chips activated.
    pub fn new(game: &Game) -> Self {
        Self::starting(game, None)
    }

    /// As [`new`](Self::new), with what lasted of the chips if the game is being resumed.
    fn starting(game: &Game, chips: Option<&[chips::ChipProgress]>) -> Self {
        let mut world = Self::without_chips(game);
        // Starting at a later level counts as arriving there, perhaps in the door that leads back.
        if game.first_level() > 0 {
            (0..game.players()).for_each(|slot| world.ignore_doors_at(slot));
        }
        world.activate_chips(chips);
        world
    }

    fn without_chips(game: &Game) -> Self {
        let level = &game.levels[game.first_level()];
        let IdleLevel { blueprint, state, visit } = IdleLevel::new(level.clone());
        Self {
            game: game.clone(),
            tick: 0,
            game_state: GameState::new(level),
            blueprint,
            state,
            visit: Visit { arrival: 1, ..visit },
            idle: IdleLevels::default(),
            freezers: 0,
            chips: None,
            overlay: Overlay::at_start(game),
            scratch: Scratch::default(),
            tombstones: Tombstones::default(),
            pending: Pending::default(),
        }
    }

    /// Plays one tick, with what each player holds. A player left out holds nothing.
    ///
    /// Chips tick; blocks update; platforms move; bodies move, characters last; contacts take effect
    /// in the order in which they happened; doors are gone through; then chips hear the events. In a
    /// finished or [frozen](Self::is_frozen) game, only chips run.
    #[inline]
    pub fn step(&mut self, inputs: &[Input]) {
        self.step_with_mail(inputs, &[]);
    }

    /// As [`step`](Self::step), after giving the chips messages from outside. These are input like
    /// any other: the same messages at the same ticks give the same game.
    pub fn step_with_mail(&mut self, inputs: &[Input], mail: &[Message]) {
        self.tick += 1;
        self.scratch.events.clear();
        self.tombstones.clear();
        self.scratch.contacts.clear();
        for (number, player) in self.game_state.players.iter_mut().enumerate() {
            let input = inputs.get(number).copied().unwrap_or_default();
            player.held_before = std::mem::replace(&mut player.held, input);
        }
        if let Some(overlay) = &mut self.overlay {
            overlay.tick();
        }
        self.play_with_chips(inputs, mail);
    }

    fn play(&mut self) {
        if !self.game_state.finished {
            self.game_state.ticks_in_play += 1;
            self.with_level(Self::play_tick);
        }
    }

    fn play_tick(&mut self, level: &Blueprint) {
        self.note_who_is_airborne();
        self.run_down_suspensions();
        self.update_blocks(level, |phase| phase != Phase::AfterMove);
        self.physics().advance();
        if self.blueprint.updates_after_move {
            self.update_blocks(level, |phase| phase == Phase::AfterMove);
        }
        self.resolve_contacts(level);
        self.tend_characters(level);
    }

    /// Runs `work`, which may run blocks, and then whatever had to wait for them to finish.
    fn with_level<T>(&mut self, work: impl FnOnce(&mut Self, &Blueprint) -> T) -> T {
        let base = self.blueprint.base();
        let lent = self.pending.level.take().filter(|lent| Arc::ptr_eq(lent, base));
        let level = lent.unwrap_or_else(|| base.clone());
        let was_busy = std::mem::replace(&mut self.pending.is_busy, true);
        let result = work(self, &level);
        if !was_busy {
            self.finish_pending(&level);
            self.make_transition();
            self.pending.is_busy = false;
        }
        self.pending.level = Some(level);
        result
    }

    /// Does all that waits for blocks to finish, other than going through a door. Each kind of work
    /// runs hooks that may ask for more, and none may be left, since no snapshot holds it.
    #[inline]
    fn finish_pending(&mut self, level: &Blueprint) {
        let mut rounds = 0;
        while self.pending.has_work() {
            rounds += 1;
            if rounds > MOST_ROUNDS {
                self.pending.drop_work();
            }
            self.resolve_hits(level);
            self.deal_harm(level);
            self.change_forms(level);
        }
        self.free_departed();
    }

    /// The game being played.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// How many ticks have been played.
    pub fn tick(&self) -> u64 {
        self.tick
    }

    /// The player's time: the ticks since the game last began in which it was neither
    /// [frozen](Self::is_frozen) nor finished.
    pub fn ticks_in_play(&self) -> u64 {
        self.game_state.ticks_in_play
    }

    /// Whether the game has ended, by a door that leads nowhere or by [`finish`](Self::finish).
    pub fn is_finished(&self) -> bool {
        self.game_state.finished
    }

    /// The index of the level being played.
    #[inline]
    pub fn level(&self) -> usize {
        self.game_state.level.into()
    }

    /// The name of the level being played.
    pub fn level_name(&self) -> &str {
        &self.blueprint().name
    }

    /// The box around everything that the level began with, its spawns and its paths.
    pub fn level_bounds(&self) -> Aabb {
        self.blueprint().bounds
    }

    /// As [`level_bounds`](Self::level_bounds), without the open edges, which lie beyond what a camera should show.
    pub fn visible_bounds(&self) -> Aabb {
        self.blueprint().inner_bounds
    }

    /// The level's spawns.
    pub fn spawns(&self) -> impl Iterator<Item = (&str, Vector)> {
        self.blueprint().spawns.iter().map(|(name, position)| (name.as_str(), *position))
    }

    /// What has happened since the latest tick began, in order. Snapshots do not hold events.
    pub fn events(&self) -> &[Event] {
        &self.scratch.events
    }

    /// The latest tick's contacts, each once, from the side of whichever moved. Only those of
    /// characters, regions and entities whose blocks feel contacts are gathered.
    pub fn contacts(&self) -> &[Contact] {
        &self.scratch.contacts
    }

    /// A number below `bound`, from a sequence that snapshots hold. Each level has its own.
    pub fn random_below(&mut self, bound: u32) -> u32 {
        self.state.random.below(bound)
    }

    /// For the engine's own tests: plays the current level by the plain rule of motion, with every
    /// shortcut off. This is no part of the API.
    #[doc(hidden)]
    pub fn disable_shortcuts(&mut self) {
        self.state.disable_shortcuts();
    }

    #[inline]
    pub(crate) fn blueprint(&self) -> &Blueprint {
        &self.blueprint
    }

    /// A level as this world has it, whether or not it is being played.
    fn blueprint_of(&self, level: usize) -> &Arc<Blueprint> {
        match self.idle.get(level as u16) {
            _ if level == self.level() => &self.blueprint,
            Some(idle) => &idle.blueprint,
            None => &self.game.levels[level],
        }
    }

    #[inline]
    fn space(&self) -> Space<'_> {
        Space { level: self.blueprint(), state: &self.state }
    }

    #[inline]
    fn physics(&mut self) -> Physics<'_> {
        Physics { level: &self.blueprint, state: &mut self.state, scratch: &mut self.scratch }
    }
}

/// Saves leave out whatever this is true of.
fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl std::fmt::Debug for World {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("World")
            .field("level", &self.level_name())
            .field("tick", &self.tick)
            .finish_non_exhaustive()
    }
}
