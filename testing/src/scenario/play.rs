//! Playing a scenario, and gathering the mismatches between what it expects and what happens.

use std::panic::{AssertUnwindSafe, catch_unwind};

use gamma_engine::{Game, Input, World};
use gamma_levels::Save;

use super::claim::ClaimChecker;
use super::golden::GoldenChecker;
use super::mismatch::Mismatch;
use super::names::NameChecker;
use super::variant::{Transform, Variant};
use super::view::View;
use super::{Run, Scenario};
use crate::TestError;
use crate::inspect::{SyncTest, panic_text};

impl Scenario {
    /// The mismatches of the scenario as it is written, or else of the first variant that has any.
    pub(super) fn mismatches(&self) -> Result<Vec<Mismatch>, TestError> {
        let variants = self.variants.iter().copied().map(Some);
        for variant in [None].into_iter().chain(variants) {
            let mut mismatches: Vec<_> =
                self.sweeps.iter().filter_map(|sweep| sweep.mismatch(variant)).collect();
            if let Some(run) = &self.run {
                mismatches.extend(run.mismatches(variant)?);
            }
            if !mismatches.is_empty() {
                mismatches.sort_by_key(|mismatch| mismatch.tick);
                return Ok(mismatches
                    .into_iter()
                    .map(|mismatch| variant.into_iter().fold(mismatch, in_variant))
                    .collect());
            }
        }
        Ok(Vec::new())
    }
}

fn in_variant(mut mismatch: Mismatch, variant: Variant) -> Mismatch {
    mismatch.diagnostic.message = format!("{variant}, {}", mismatch.diagnostic.message);
    Mismatch { variant: Some(variant), fix: None, ..mismatch }
}

impl Run {
    /// The game in a variant, and the transform that shows it as the original.
    pub(super) fn game_in(&self, variant: Option<Variant>) -> Result<(Game, Transform), TestError> {
        variant.map_or_else(
            || Ok((self.game.clone(), Transform::default())),
            |variant| variant.of(&self.game),
        )
    }

    /// Readies the world for its next step, and puts that step's inputs into `inputs`. Says whether
    /// it changed the world.
    pub(super) fn prepare_step(
        &self,
        world: &mut World,
        transform: Transform,
        inputs: &mut Vec<Input>,
    ) -> Result<bool, TestError> {
        inputs.clear();
        inputs.extend(self.tape.after(world.tick()).iter().map(|&input| transform.input(input)));
        let quits = self.quit_at.contains(&world.tick());
        if quits {
            let save = Save::from_text(&Save::of(world).to_text(), world.game());
            world.resume(&save?.progress);
        }
        Ok(transform.mirror_ties(world) || quits)
    }

    fn mismatches(&self, variant: Option<Variant>) -> Result<Vec<Mismatch>, TestError> {
        let (game, transform) = self.game_in(variant)?;
        let (mut world, mut mismatches) = (World::new(&game), Vec::new());
        match catch_unwind(AssertUnwindSafe(|| self.play(&mut world, transform, &mut mismatches))) {
            Ok(result) => result?,
            Err(panic) => mismatches.push(Mismatch::at(
                world.tick(),
                &self.place,
                format!("the game panicked: {}", panic_text(&*panic)),
            )),
        }
        let errors = world.chip_errors().iter();
        mismatches.extend(errors.map(|error| Mismatch::at(error.tick, &self.place, &error.fault)));
        for solvable in self.solvables.iter().filter(|_| variant.is_none()) {
            mismatches.extend(solvable.mismatch(&game)?);
        }
        Ok(mismatches)
    }

    fn play(
        &self,
        world: &mut World,
        transform: Transform,
        mismatches: &mut Vec<Mismatch>,
    ) -> Result<(), TestError> {
        let is_variant = transform.variant.is_some();
        let mut checker = ClaimChecker::new(&self.claims, self.ticks, is_variant);
        let mut name_checker = NameChecker::new(&self.unconfirmed);
        let mut trackers: Vec<_> = self.trajectories.iter().map(|it| it.tracker()).collect();
        let mut goldens =
            GoldenChecker::new(if is_variant { &[] } else { &self.goldens }, &self.level.loaded);
        let mut sync_test = self.sync_test.as_ref().map(|place| (SyncTest::new(world), place));
        let (mut before, mut inputs) =
            (checker.follows_events().then(|| world.clone()), Vec::new());
        let reads_states = checker.reads_states_at_events();
        loop {
            let view = View {
                world,
                before: before.as_ref(),
                transform,
                is_last: world.tick() >= self.ticks,
            };
            checker.observe(&view, mismatches);
            name_checker.observe(world);
            mismatches.extend(trackers.iter_mut().filter_map(|tracker| tracker.observe(&view)));
            if let Some(goldens) = &mut goldens {
                goldens.observe(&view, mismatches)?;
            }
            if view.is_last {
                if mismatches.is_empty() {
                    mismatches.extend(name_checker.mismatches(world.tick()));
                }
                return Ok(());
            }
            if let Some(before) =
                before.as_mut().filter(|it| reads_states || it.level() != world.level())
            {
                before.clone_from(world);
            }
            if self.prepare_step(world, transform, &mut inputs)? {
                sync_test.iter_mut().for_each(|(test, _)| *test = SyncTest::new(world));
            }
            match &mut sync_test {
                None => world.step(&inputs),
                Some((test, place)) => {
                    if let Err(difference) = test.step(world, &inputs) {
                        mismatches.push(
                            Mismatch::new(world.tick(), place, difference).help(SyncTest::ADVICE),
                        );
                        return Ok(());
                    }
                }
            }
        }
    }
}
