//! Playing a scenario, and gathering its misses.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};

use gamma_engine::{Entity, Game, Input, Name, World};
use gamma_levels::Save;

use super::claim::Judge;
use super::doubt::Doubter;
use super::golden::Studio;
use super::miss::Miss;
use super::variant::{Lens, Variant};
use super::{Run, Scenario};
use crate::AppError;
use crate::inspect::{EntityState, SyncTest};

/// A world just after a tick, as the scenario's expectations see it.
pub(super) struct Sight<'a> {
    pub(super) world: &'a World,
    /// An earlier world in the level of the latest events, for the states of entities that have gone.
    before: Option<&'a World>,
    pub(super) lens: Lens,
    pub(super) is_last: bool,
}

impl Sight<'_> {
    pub(super) fn tick(&self) -> u64 {
        self.world.tick()
    }

    pub(super) fn find(&self, id: &str) -> Option<EntityState<'_>> {
        self.world.find(id).map(|entity| self.lens.state(entity))
    }

    /// The state of an event's entity. One that has gone is seen as it was a tick before.
    pub(super) fn get(&self, entity: Entity) -> Option<EntityState<'_>> {
        let earlier = || {
            let before = self.before?;
            let state = self.lens.state(before.get(entity)?);
            let has_only_been_left =
                before.level() != self.world.level() && state.entity.home().is_some();
            Some(EntityState { is_alive: state.is_alive && has_only_been_left, ..state })
        };
        self.world.get(entity).map(|entity| self.lens.state(entity)).or_else(earlier)
    }

    /// The id of an event's entity, even if it has gone; `tiles` for terrain.
    pub(super) fn name(&self, entity: Entity) -> Option<Name> {
        let is_terrain = self.get(entity).is_some_and(|state| state.entity.is_terrain());
        if is_terrain { Some("tiles".into()) } else { Some(self.world.identity(entity)?.id()) }
    }
}

impl Scenario {
    /// The misses of the scenario as it is written, or else of the first variant that has any.
    pub(super) fn misses(&self) -> Result<Vec<Miss>, AppError> {
        let variants = self.variants.iter().copied().map(Some);
        for variant in [None].into_iter().chain(variants) {
            let mut misses: Vec<_> =
                self.sweeps.iter().filter_map(|sweep| sweep.miss(variant)).collect();
            if let Some(run) = &self.run {
                misses.extend(run.misses(variant)?);
            }
            if !misses.is_empty() {
                misses.sort_by_key(|miss| miss.tick);
                return Ok(misses
                    .into_iter()
                    .map(|miss| variant.into_iter().fold(miss, in_variant))
                    .collect());
            }
        }
        Ok(Vec::new())
    }
}

fn in_variant(mut miss: Miss, variant: Variant) -> Miss {
    miss.mistake.message = format!("{variant}, {}", miss.mistake.message);
    Miss { variant: Some(variant), mend: None, ..miss }
}

impl Run {
    /// The game in a variant, and the lens that shows it as the original.
    pub(super) fn stage(&self, variant: Option<Variant>) -> Result<(Game, Lens), AppError> {
        variant.map_or_else(
            || Ok((self.game.clone(), Lens::default())),
            |variant| variant.of(&self.game),
        )
    }

    /// Readies the world for its next step, and puts that step's inputs into `inputs`. Says whether
    /// it changed the world.
    pub(super) fn prepare_step(
        &self,
        world: &mut World,
        lens: Lens,
        inputs: &mut Vec<Input>,
    ) -> Result<bool, AppError> {
        inputs.clear();
        inputs.extend(self.tape.after(world.tick()).iter().map(|&input| lens.input(input)));
        let quits = self.quit_at.contains(&world.tick());
        if quits {
            let save = Save::from_text(&Save::of(world).to_text(), world.game());
            world.resume(
                &save.map_err(|error| format!("the save does not open: {error}"))?.progress,
            );
        }
        Ok(lens.mirror_ties(world) || quits)
    }

    fn misses(&self, variant: Option<Variant>) -> Result<Vec<Miss>, AppError> {
        let (game, lens) = self.stage(variant)?;
        let (mut world, mut misses) = (World::new(&game), Vec::new());
        match catch_unwind(AssertUnwindSafe(|| self.play(&mut world, lens, &mut misses))) {
            Ok(result) => result?,
            Err(panic) => misses.push(Miss::at(
                world.tick(),
                &self.place,
                format!("the game panicked: {}", panic_text(&*panic)),
            )),
        }
        let errors = world.chip_errors().iter();
        misses.extend(errors.map(|error| Miss::at(error.tick, &self.place, &error.fault)));
        for solvable in self.solvables.iter().filter(|_| variant.is_none()) {
            misses.extend(solvable.miss(&game)?);
        }
        Ok(misses)
    }

    fn play(&self, world: &mut World, lens: Lens, misses: &mut Vec<Miss>) -> Result<(), AppError> {
        let is_variant = lens.variant.is_some();
        let mut judge = Judge::new(&self.claims, self.ticks, is_variant);
        let mut doubter = Doubter::new(&self.doubts);
        let mut trackers: Vec<_> = self.trajectories.iter().map(|it| it.tracker()).collect();
        let mut studio =
            Studio::new(if is_variant { &[] } else { &self.goldens }, &self.level.loaded)?;
        let mut sync_test = self.sync_test.as_ref().map(|place| (SyncTest::new(world), place));
        let (mut before, mut inputs) = (judge.follows_events().then(|| world.clone()), Vec::new());
        let reads_states = judge.reads_states_at_events();
        loop {
            let sight =
                Sight { world, before: before.as_ref(), lens, is_last: world.tick() >= self.ticks };
            judge.see(&sight, misses);
            doubter.see(world);
            misses.extend(trackers.iter_mut().filter_map(|tracker| tracker.see(&sight)));
            if let Some(studio) = &mut studio {
                studio.see(&sight, misses)?;
            }
            if sight.is_last {
                if misses.is_empty() {
                    misses.extend(doubter.misses(world.tick()));
                }
                return Ok(());
            }
            if let Some(before) =
                before.as_mut().filter(|it| reads_states || it.level() != world.level())
            {
                before.clone_from(world);
            }
            if self.prepare_step(world, lens, &mut inputs)? {
                sync_test.iter_mut().for_each(|(test, _)| *test = SyncTest::new(world));
            }
            match &mut sync_test {
                None => world.step(&inputs),
                Some((test, place)) => {
                    if let Err(difference) = test.step(world, &inputs) {
                        misses.push(
                            Miss::new(world.tick(), place, difference).help(SyncTest::ADVICE),
                        );
                        return Ok(());
                    }
                }
            }
        }
    }
}

pub(crate) fn panic_text(panic: &(dyn Any + Send)) -> &str {
    let owned = panic.downcast_ref::<String>().map(String::as_str);
    owned.or(panic.downcast_ref().copied()).unwrap_or("for no stated reason")
}
