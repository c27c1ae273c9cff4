//! Shrinking a tape by delta debugging: a change is kept if the tape gets simpler and still leads to
//! the same violation.

use gamma_engine::{Analog, Game, Input};
use gamma_levels::Tape;

use super::{Finding, ViolationKind, play};

/// Shrinking stops after it has played so many ticks.
const MOST_TICKS: u64 = 3_000_000;
/// A shorter tape is followed by so many idle ticks, in case the violation now comes a little later.
const SLACK: u64 = 120;

type Stretch = (u64, Vec<Input>);

struct Shrinker<'a> {
    game: &'a Game,
    best: Finding,
    ticks_left: u64,
}

/// Cuts out stretches, lets go of actions and shortens what is left, for as long as the violation stays.
pub(super) fn shrink(game: &Game, finding: Finding) -> Finding {
    let mut shrinker = Shrinker { game, best: finding, ticks_left: MOST_TICKS };
    while shrinker.cut_stretches() | shrinker.trim_stretches() {}
    shrinker.best
}

impl Shrinker<'_> {
    fn cut_stretches(&mut self) -> bool {
        let (mut count, mut has_shrunk) = (self.len().next_power_of_two(), false);
        while count > 0 {
            let mut at = 0;
            while at < self.len() {
                let end = self.len().min(at + count);
                // What the first of them holds may do the work of them all.
                let is_cut = self.attempt(|stretches| _ = stretches.drain(at..end))
                    || self.attempt(|stretches| {
                        stretches[at].0 += stretches.drain(at + 1..end).map(|it| it.0).sum::<u64>()
                    });
                has_shrunk |= is_cut;
                at += if is_cut { 0 } else { count };
            }
            count /= 2;
        }
        has_shrunk
    }

    fn trim_stretches(&mut self) -> bool {
        let mut has_shrunk = false;
        for at in (0..self.len()).rev() {
            let mut edit = |change: &dyn Fn(&mut Stretch)| {
                let is_better =
                    self.attempt(|stretches| stretches.get_mut(at).into_iter().for_each(change));
                has_shrunk |= is_better;
                is_better
            };
            for action in (0..u32::BITS).map(|bit| Input(1 << bit)) {
                edit(&|(_, inputs)| inputs.iter_mut().for_each(|it| *it = it.without(action)));
            }
            edit(&|(_, inputs)| inputs.iter_mut().for_each(|it| *it = Input(it.bits())));
            for share in [2, 8, u64::MAX] {
                while edit(&|(ticks, _)| *ticks -= ticks.div_ceil(share)) {}
            }
        }
        has_shrunk
    }

    /// Keeps the change if the same violation still comes, from a simpler tape.
    fn attempt(&mut self, change: impl FnOnce(&mut Vec<Stretch>)) -> bool {
        let stretches = self.best.tape.stretches().map(|(ticks, inputs)| (ticks, inputs.to_vec()));
        let (mut stretches, mut tape) = (stretches.collect(), Tape::default());
        change(&mut stretches);
        stretches.iter().for_each(|(ticks, inputs)| tape.hold(*ticks, inputs));
        if self.ticks_left == 0 || tape == self.best.tape {
            return false;
        }
        tape.hold(SLACK, &[]);
        let checks_sync = self.best.violation.kind == ViolationKind::Desync;
        let violation = play(self.game, checks_sync, &mut tape, |_, _| ());
        self.ticks_left =
            self.ticks_left.saturating_sub(tape.ticks() * if checks_sync { 10 } else { 1 });
        let violation = violation
            .filter(|it| it.is_like(&self.best.violation) && size(&tape) < size(&self.best.tape));
        violation.map(|violation| self.best = Finding { violation, tape }).is_some()
    }

    fn len(&self) -> usize {
        self.best.tape.stretches().count()
    }
}

/// Its lines, the actions named in them, and its ticks, in order of importance.
fn size(tape: &Tape) -> (usize, u32, u64) {
    let actions = tape.stretches().flat_map(|(_, inputs)| inputs).map(|input| {
        let moved = Analog::ALL.into_iter().filter_map(|which| input.analog(which));
        input.bits().count_ones() + moved.count() as u32
    });
    (tape.stretches().count(), actions.sum(), tape.ticks())
}
