//! What is different in a game that other machines share.
//!
//! The world never stands still for one player, and only inputs change it. So a menu does not pause
//! it, the designer's tools and changed levels leave it alone, and no progress is read or saved.

use gamma_engine::Input;
use gamma_levels::Tape;

use super::Session;
use crate::phrases::translate_lines;

impl Session {
    pub(super) fn is_shared(&self) -> bool {
        self.host.network.is_some()
    }

    /// Lets the network play a tick, if it can.
    pub(super) fn step_shared(&mut self) {
        let keeps_tape = self.needs_whole_tape();
        let Self { host, timeline, options, controls, presenter, menu, revision, .. } = self;
        let Some(network) = &mut host.network else { return };
        let mut input = |player, tick| match &options.tape {
            Some(tape) => own_input(tape, player, tick),
            None if menu.is_some() => Input::NONE,
            None => {
                let mut inputs = controls.take(&revision.loaded.game, |it| presenter.point_at(it));
                inputs.next().unwrap_or_default()
            }
        };
        let (world, tape) = timeline.lend();
        let outcome = network.step(world, keeps_tape.then_some(&mut *tape), &mut input);
        options.tape.iter().for_each(|given| tape.truncate(given.ticks()));
        self.is_held_up = !matches!(outcome, Ok(true));
        match outcome {
            Ok(true) => {
                presenter.follow_player(network.player());
                host.audio.follow_player(network.player());
                self.after_tick();
            }
            Ok(false) if world.tick() == 0 => controls.forget_taps(),
            Ok(false) => {}
            Err(error) => self.failure = Some(error),
        }
        while let Some(news) = self.host.network.as_mut().and_then(|network| network.poll()) {
            match news {
                Ok(notice) => self.notify(&translate_lines(self.language(), &notice)),
                Err(error) => self.show_error(&error),
            }
        }
    }

    /// What is shown while the game waits for another machine.
    pub(super) fn waiting_screen(&self) -> Option<gamma_scene::Menu> {
        let title = self.host.network.as_ref()?.waiting()?;
        let title = translate_lines(self.language(), &title);
        Some(gamma_scene::Menu { title, items: Vec::new(), selected: 0 })
    }
}

/// A tape for one player plays whichever this is. Of a tape for several, each plays their own part.
fn own_input(tape: &Tape, player: usize, tick: u64) -> Input {
    let is_for_several = || tape.stretches().any(|(_, inputs)| inputs.len() > 1);
    let part = if player > 0 && is_for_several() { player } else { 0 };
    tape.after(tick).get(part).copied().unwrap_or_default()
}
