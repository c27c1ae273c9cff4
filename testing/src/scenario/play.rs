//! Playing a scenario, and gathering the mismatches between what it expects and what happens.

use std::panic::{AssertUnwindSafe, catch_unwind};

use super::claim::ClaimChecker;
use super::golden::GoldenChecker;
use super::mismatch::Mismatch;
use super::playback::Playback;
use super::variant::Variant;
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
                if let Some(variant) = variant {
                    for mismatch in &mut mismatches {
                        mismatch.diagnostic.message.insert_str(0, &format!("{variant}, "));
                        (mismatch.variant, mismatch.fix) = (Some(variant), None);
                    }
                }
                return Ok(mismatches);
            }
        }
        Ok(Vec::new())
    }
}

impl Run {
    fn mismatches(&self, variant: Option<Variant>) -> Result<Vec<Mismatch>, TestError> {
        let (mut playback, mut found) = (Playback::new(self, variant)?, Vec::new());
        match catch_unwind(AssertUnwindSafe(|| self.play(&mut playback, &mut found))) {
            Ok(result) => result?,
            Err(panic) => {
                let message = format!("the game panicked: {}", panic_text(&*panic));
                found.push(Mismatch::at(playback.world.tick(), &self.place, message));
            }
        }
        let errors = playback.world.chip_errors().iter();
        found.extend(errors.map(|error| Mismatch::at(error.tick, &self.place, &error.kind)));
        for solvable in self.solvables.iter().filter(|_| variant.is_none()) {
            found.extend(solvable.mismatch(&self.game)?);
        }
        Ok(found)
    }

    fn play(&self, playback: &mut Playback, found: &mut Vec<Mismatch>) -> Result<(), TestError> {
        let (transform, is_variant) = (playback.transform, playback.transform.variant.is_some());
        let mut claims = ClaimChecker::new(&self.claims, self.ticks, is_variant);
        let mut names = self.unconfirmed.clone();
        let mut trackers: Vec<_> = self.trajectories.iter().map(|it| it.tracker()).collect();
        let goldens = if is_variant { &[] } else { &self.goldens[..] };
        let mut goldens = GoldenChecker::new(goldens, &self.level.loaded);
        // Copying the world on every tick is slow, and most claims need only its terrain.
        let needs_every_tick = self.claims.iter().any(|claim| claim.reads_fields_at_events());
        let mut before = playback.world.clone();
        loop {
            let (world, tick) = (&playback.world, playback.world.tick());
            let view = View { world, before: &before, transform, is_last: tick >= self.ticks };
            claims.observe(&view, found);
            names.observe(world);
            found.extend(trackers.iter_mut().filter_map(|tracker| tracker.observe(&view)));
            goldens.iter_mut().try_for_each(|goldens| goldens.observe(&view, found))?;
            if view.is_last {
                if found.is_empty() {
                    found.extend(names.mismatches(tick));
                }
                return Ok(());
            }
            if needs_every_tick || before.level() != world.level() {
                before.clone_from(world);
            }
            if let Some((difference, place)) = playback.step()?.zip(self.sync_test.as_ref()) {
                found.push(Mismatch::new(tick + 1, place, difference).help(SyncTest::ADVICE));
                return Ok(());
            }
        }
    }
}
