//! Playing a scenario, and gathering the mismatches between what it expects and what happens.

use gamma_levels::AppError;
use gamma_render_headless::HeadlessRenderer;

use super::claim::ClaimChecker;
use super::mismatch::Mismatch;
use super::playback::Playback;
use super::variant::Variant;
use super::{Run, Scenario};
use crate::inspect::{SyncTest, catch_panic};
use crate::picture::Screenshotter;

impl Scenario {
    /// The mismatches of the scenario as it is written, or else of the first variant that has any.
    pub(super) fn mismatches(&self) -> Result<Vec<Mismatch>, AppError> {
        let variants = self.variants.iter().copied().map(Some);
        for variant in [None].into_iter().chain(variants) {
            let mut found =
                Vec::from_iter(self.sweeps.iter().filter_map(|it| it.mismatch(variant)));
            found.extend(self.run.as_ref().map_or(Ok(Vec::new()), |run| run.mismatches(variant))?);
            found.sort_by_key(|mismatch| mismatch.tick);
            if let Some(variant) = variant {
                for mismatch in &mut found {
                    mismatch.diagnostic.message.insert_str(0, &format!("{variant}, "));
                    (mismatch.variant, mismatch.fix) = (Some(variant), None);
                }
            }
            if !found.is_empty() {
                return Ok(found);
            }
        }
        Ok(Vec::new())
    }
}

impl Run {
    fn mismatches(&self, variant: Option<Variant>) -> Result<Vec<Mismatch>, AppError> {
        let (mut playback, mut found) = (Playback::new(self, variant)?, Vec::new());
        match catch_panic(|| self.play(&mut playback, &mut found)) {
            Ok(result) => result?,
            Err(message) => found.push(playback.mismatch(&self.place, message)),
        }
        let errors = playback.chip_errors().into_iter();
        found.extend(errors.map(|error| Mismatch::at(error.tick, &self.place, &error.kind)));
        for solvable in self.solvables.iter().filter(|_| variant.is_none()) {
            found.extend(solvable.mismatch(&self.game)?);
        }
        if let Some(soft_locks) = self.soft_locks.as_ref().filter(|_| variant.is_none()) {
            found.extend(soft_locks.mismatch(self)?);
        }
        Ok(found)
    }

    /// A web page for each answer that the solver has given.
    pub(super) fn pages(&self) -> Result<Vec<String>, AppError> {
        let findings = self.solvables.iter().filter_map(|it| it.findings());
        let findings = findings.chain(self.soft_locks.as_ref().and_then(|it| it.findings()));
        findings.map(|it| Ok(it.to_html(&self.level.loaded)?)).collect()
    }

    fn play(&self, playback: &mut Playback, found: &mut Vec<Mismatch>) -> Result<(), AppError> {
        let is_variant = playback.transform.variant.is_some();
        let mut claims = ClaimChecker::new(&self.claims, self.ticks, is_variant);
        let mut names = self.unconfirmed.clone();
        let mut trackers: Vec<_> = self.trajectories.iter().map(|it| it.tracker()).collect();
        let screenshotter =
            || Screenshotter::new(&self.level.loaded, Box::new(HeadlessRenderer::new()));
        let mut screenshotter = (!is_variant && !self.goldens.is_empty()).then(screenshotter);
        playback.keeps_each_tick = self.claims.iter().any(|claim| claim.reads_fields_at_events());
        loop {
            let known = found.len();
            claims.observe(playback, found);
            names.observe(&playback.world);
            found.extend(trackers.iter_mut().filter_map(|tracker| tracker.observe(playback)));
            if let Some(screenshotter) = &mut screenshotter {
                screenshotter.observe(&playback.world);
                for golden in self.goldens.iter().filter(|it| it.is_due(playback)) {
                    found.extend(golden.mismatch(playback, screenshotter)?);
                }
            }
            found[known..].iter_mut().for_each(|it| it.rules = playback.latest_rules());
            if playback.is_last() {
                if found.is_empty() {
                    found.extend(names.mismatches(playback.tick()));
                }
                return Ok(());
            }
            if let Some((difference, place)) = playback.step()?.zip(self.sync_test.as_ref()) {
                found
                    .push(Mismatch::new(playback.tick(), place, difference).help(SyncTest::ADVICE));
                return Ok(());
            }
        }
    }
}
