//! Checking that a scenario's claims are about ticks on which the game is in play.

use gamma_engine::World;
use gamma_levels::{Diagnostic, Diagnostics, Node};

use super::Run;

impl Run {
    /// Nothing happens behind a title screen, so a claim about play could not fail there.
    pub(super) fn check_play_begins(&self, root: Node, diagnostics: &mut Diagnostics) {
        match self.first_tick_in_play() {
            None if self.needs_play() => {
                let place =
                    root.get("inputs").or(root.get("tape")).map_or(self.place.clone(), Node::place);
                let help = "begin them with `1 jump`; or, to test the title itself, claim `screen = \"title\"`";
                diagnostics.push(
                    Diagnostic::new(place, "the inputs never leave the title screen").help(help),
                );
            }
            Some(first) if self.level.inventory.is_predictable() => {
                let early =
                    self.claims.iter().filter_map(|it| it.event_before_play(first, self.ticks));
                early.for_each(|diagnostic| diagnostics.push(diagnostic));
            }
            _ => {}
        }
    }

    /// `None` if the whole run is spent on the title screen.
    fn first_tick_in_play(&self) -> Option<u64> {
        if !self.game.has_flow() || self.ticks == 0 {
            return Some(1);
        }
        let mut world = World::new(&self.game);
        while world.ticks_in_play() == 0 && world.tick() < self.ticks {
            world.step(self.tape.after(world.tick()));
        }
        let is_waiting = world.ticks_in_play() == 0 && world.screen() == "title";
        (!is_waiting).then_some(world.tick())
    }

    /// A scenario is about the title itself if it says so, or if it only looks at it.
    fn needs_play(&self) -> bool {
        let is_idle = self.tape.stretches().flat_map(|(_, inputs)| inputs).all(|it| it.bits() == 0);
        let is_about_title = self.claims.iter().any(|claim| claim.expects_title())
            || (is_idle && !self.goldens.is_empty());
        let claims_play = self.claims.iter().any(|claim| claim.is_about_play())
            || !self.trajectories.is_empty()
            || (self.sync_test.is_some() && !is_idle);
        claims_play && !is_about_title
    }
}
