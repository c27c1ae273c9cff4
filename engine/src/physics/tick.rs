//! The order in which things move in a tick.

use super::shortcuts::Unfinished;
use super::{LevelState, Physics};
use crate::Vector;
use crate::storage::Flags;

impl Physics<'_> {
    /// Moves everything by one tick: kinematic bodies first, then dynamic ones in the order of their
    /// slots, and characters last.
    pub(crate) fn advance(&mut self) {
        self.state.free_spaces.catch_up();
        self.begin_tick();
        self.move_platforms();
        self.take_turns();
        self.state.sleep.set_next_turn(usize::MAX);
        (0..self.level.players).for_each(|slot| self.take_turn(slot, 0));
    }

    /// Gives each dynamic body that is awake its turn, characters apart. The loop is compiled for AVX2 too,
    /// which makes it shorter.
    fn take_turns(&mut self) {
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        if let Some(avx2) = fearless_simd::Level::new().as_avx2() {
            return fearless_simd::Simd::vectorize(
                avx2,
                #[inline(always)]
                || self.take_turns_in_order(),
            );
        }
        self.take_turns_in_order();
    }

    #[inline(always)]
    fn take_turns_in_order(&mut self) {
        let mut next = self.level.players;
        while let Some(mut slots) = self.state.sleep.next_awake(next) {
            next = slots.end;
            while let Some((slot, unfinished)) = self.take_simple_turns(slots.clone()) {
                slots.start = slot + 1;
                self.state.sleep.set_next_turn(slot + 1);
                match unfinished {
                    Unfinished::Turn => self.take_turn(slot, 0),
                    Unfinished::Move(movement) => self.finish_turn(slot, movement, 0),
                    Unfinished::Slide(movement) => self.finish_blocked_turn(slot, movement, 0),
                    Unfinished::Carry(movement) => self.carry(slot, movement),
                }
            }
        }
    }

    /// Readies each body that is awake, and lists the kinematic ones that move.
    #[inline(never)]
    fn begin_tick(&mut self) {
        let LevelState { bodies, sleep, shortcuts_are_off, .. } = self.state;
        self.scratch.platforms.clear();
        sleep.set_next_turn(0);
        let mut next = 0;
        while let Some(slots) = sleep.next_awake(next) {
            next = slots.end;
            // Most runs hold only living dynamic bodies, and their combined flags show that quickly.
            let (mut in_all, mut in_any) = (Flags::all(), Flags::empty());
            for body in &mut bodies[slots.clone()] {
                body.begin_tick();
                (in_all, in_any) = (in_all & body.flags, in_any | body.flags);
            }
            if in_all.contains(Flags::ALIVE) && (in_all | (in_any & Flags::ON_PATH)).is_dynamic() {
                continue;
            }
            for (slot, body) in (slots.start..).zip(&mut bodies[slots]) {
                if body.awaits_turn() {
                    continue;
                }
                let can_move = body.flags & (Flags::ALIVE | Flags::SLOPE) == Flags::ALIVE;
                if can_move && body.velocity != Vector::ZERO {
                    self.scratch.platforms.push((slot, body.coast()));
                } else if !*shortcuts_are_off {
                    sleep.put_to_sleep(slot, body);
                }
            }
        }
    }
}
