//! Stepping a world through a scenario's tape, in one variant, and looking at it after each tick.

use gamma_engine::chips::ChipError;
use gamma_engine::{Entity, Input, Name, World};
use gamma_levels::{AppError, Place, Save};

use super::Run;
use super::mismatch::Mismatch;
use super::variant::{Transform, Variant};
use crate::inspect::{EntityState, SyncTest};

/// How many of the rules that fired last a failure names.
const SHOWN_RULES: usize = 5;

/// A run in progress. In a variant, the states that it gives are transformed back to the original's.
pub(super) struct Playback<'a> {
    run: &'a Run,
    pub(super) world: World,
    /// An earlier world in the level of the latest events, for the states of entities that have gone.
    before: World,
    /// Whether `before` must be the previous tick. Copying is slow, and most claims need only terrain.
    pub(super) keeps_each_tick: bool,
    pub(super) transform: Transform,
    sync_test: Option<SyncTest>,
    /// The latest tick's, by player.
    inputs: Vec<Input>,
    /// The rules that fired last, oldest first, each with its tick. Unlike the world's, they outlast quitting.
    fired: Vec<(u64, Name)>,
    /// The errors of chips and rules from before the last quit. A resumed world has none.
    earlier_errors: Vec<ChipError>,
}

impl<'a> Playback<'a> {
    pub(super) fn new(run: &'a Run, variant: Option<Variant>) -> Result<Self, AppError> {
        let (game, transform) = match variant {
            Some(variant) => variant.of(&run.game)?,
            None => (run.game.clone(), Transform::default()),
        };
        let world = World::new(&game);
        let sync_test = run.sync_test.as_ref().map(|_| SyncTest::new(&world));
        Ok(Self {
            run,
            before: world.clone(),
            world,
            keeps_each_tick: false,
            transform,
            sync_test,
            inputs: Vec::new(),
            fired: Vec::new(),
            earlier_errors: Vec::new(),
        })
    }

    /// Plays a tick, after quitting and continuing if that is due. Gives what the sync test found.
    pub(super) fn step(&mut self) -> Result<Option<String>, AppError> {
        let Self { run, world, before, transform, sync_test, inputs, .. } = self;
        if self.keeps_each_tick || before.level_id() != world.level_id() {
            before.clone_from(world);
        }
        inputs.clear();
        inputs.extend_from_slice(run.tape.after(world.tick()));
        if transform.variant.is_some() {
            inputs.iter_mut().for_each(|input| *input = transform.input(*input));
        }
        let quits = run.quit_at.contains(&world.tick());
        if quits {
            self.earlier_errors.extend(world.take_chip_errors());
            let save = Save::from_text(&Save::of(world).to_text(), world.game());
            world.resume(&save.map_err(|error| format!("the save {error}"))?.progress);
        }
        // A sync test knows only the changes that steps make.
        if transform.mirror_ties(world) || quits {
            sync_test.iter_mut().for_each(|test| *test = SyncTest::new(world));
        }
        let difference = crate::inspect::step(world, inputs, sync_test).err();
        if !world.game().rules().is_empty() {
            let fired = world.fired_rules().filter(|&(tick, _)| tick == world.tick());
            self.fired.extend(fired.map(|(tick, rule)| (tick, rule.name.clone())));
            self.fired.dedup();
            self.fired.drain(..self.fired.len().saturating_sub(SHOWN_RULES));
        }
        Ok(difference)
    }

    /// Each distinct error of the chips and rules in the whole run, as it first happened.
    pub(super) fn chip_errors(&self) -> Vec<&ChipError> {
        let mut errors = Vec::<&ChipError>::new();
        for error in self.earlier_errors.iter().chain(self.world.chip_errors()) {
            if errors.iter().all(|known| known.kind != error.kind) {
                errors.push(error);
            }
        }
        errors
    }

    /// In a game with rules, says which have fired last.
    pub(super) fn latest_rules(&self) -> Option<String> {
        let fired = self.fired.iter().map(|(tick, name)| format!("`{name}` at tick {tick}"));
        let (fired, tick) = (Vec::from_iter(fired).join(", "), self.tick());
        (!self.world.game().rules().is_empty()).then(|| match fired.is_empty() {
            true => format!("no rule had fired by tick {tick}"),
            false => format!("the rules that had fired last by tick {tick}: {fired}"),
        })
    }

    pub(super) fn is_last(&self) -> bool {
        self.tick() >= self.run.ticks
    }

    pub(super) fn tick(&self) -> u64 {
        self.world.tick()
    }

    /// A mismatch on this tick.
    pub(super) fn mismatch(&self, place: &Place, message: String) -> Mismatch {
        Mismatch::at(self.tick(), place, message)
    }

    /// The mismatch of a claim or a trajectory whose entity is not in this level.
    pub(super) fn lacks(&self, place: &Place, what: impl std::fmt::Display) -> Mismatch {
        let level = self.world.level_name();
        self.mismatch(place, format!("the level `{level}` does not have {what}"))
    }

    pub(super) fn find(&self, id: &str) -> Option<EntityState<'_>> {
        self.world.find(id).map(|entity| self.transform.state(entity))
    }

    /// The state of an event's entity. One that has gone is seen as it was a tick before.
    pub(super) fn get(&self, entity: Entity) -> Option<EntityState<'_>> {
        let earlier = || {
            let before = &self.before;
            let state = self.transform.state(before.get(entity)?);
            let has_only_been_left =
                before.level_id() != self.world.level_id() && state.entity.home().is_some();
            Some(EntityState { is_alive: state.is_alive && has_only_been_left, ..state })
        };
        self.world.get(entity).map(|entity| self.transform.state(entity)).or_else(earlier)
    }

    /// The id of an event's entity, even if it has gone; `tiles` for terrain.
    pub(super) fn name(&self, entity: Entity) -> Option<Name> {
        let is_terrain = self.get(entity).is_some_and(|state| state.entity.is_terrain());
        if is_terrain { Some("tiles".into()) } else { Some(self.world.identity(entity)?.id()) }
    }
}
