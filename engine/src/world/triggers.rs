//! Triggers, by which an entity acts on others that may be in another level.

use std::borrow::Borrow;

use super::game_state::Trigger;
use super::{EntityMut, EntityView, World};

impl World {
    /// The triggers that have not run out.
    pub(super) fn triggers(&self) -> impl Iterator<Item = &Trigger> {
        let is_on = |it: &&Trigger| it.until.is_none_or(|until| self.ticks_in_play() < until);
        self.game_state.triggers.iter().filter(is_on)
    }

    /// Wakes the entities of this level that were triggered while another was being played.
    pub(super) fn wake_triggered(&mut self) {
        for target in self.triggers().map(|it| it.target.clone()).collect::<Vec<_>>() {
            self.each_named(&target, |it| it.world.wake(it.entity.index));
        }
    }
}

impl<W: Borrow<World>> EntityView<W> {
    /// Whether an entity of another level has [triggered](EntityMut::trigger) its id or one of its tags.
    pub fn is_triggered(&self) -> bool {
        let mut triggers = self.world_ref().triggers();
        triggers.any(|it| it.source.level != self.entity.level && self.identity().is(&it.target))
    }
}

impl EntityMut<'_> {
    /// Makes the entities of other levels that have `target` as their id or a tag
    /// [triggered](EntityView::is_triggered), for so many ticks of play in any level, or with `None`
    /// for good. This replaces its earlier trigger, so zero ticks ends that. Saves keep it.
    pub fn trigger(&mut self, target: &str, ticks: Option<u32>) {
        let (source, game) = (self.entity, &mut self.world.game_state);
        game.triggers.retain(|it| it.source != source);
        if ticks != Some(0) {
            let until = ticks.map(|ticks| game.ticks_in_play + u64::from(ticks));
            let at = game.triggers.partition_point(|it| it.source < source);
            game.triggers.insert(at, Trigger { source, target: target.into(), until });
        }
    }
}
