//! Shows how a search is going.

use std::io::{IsTerminal, Write};
use std::sync::atomic::{AtomicU64, Ordering};

use gamma_engine::Game;
use gamma_solver::Progress;

use super::point;

/// One line of progress on standard error, if that is a terminal.
#[derive(Default)]
pub(super) struct ProgressLine {
    /// The tenth of a second in which it was last due; zero if it never was.
    shown: AtomicU64,
}

impl ProgressLine {
    pub(super) fn show(&self, game: &Game, Progress { elapsed, ticks, level, nearest }: Progress) {
        let tenth = elapsed.as_millis() as u64 / 100;
        if self.shown.swap(tenth, Ordering::Relaxed) != tenth {
            let level = game.level_names().nth(level).unwrap_or_default().escape_debug();
            let spent = format!("{:.1} s, {:.1}M ticks", elapsed.as_secs_f64(), ticks as f64 / 1e6);
            Self::write(&format!("{spent}, nearest {} in `{level}`", point(nearest)));
        }
    }

    pub(super) fn clear(&self) {
        if self.shown.load(Ordering::Relaxed) > 0 {
            Self::write("");
        }
    }

    /// Covers the line before, and leaves the cursor at the start for whatever comes next.
    fn write(line: &str) {
        if std::io::stderr().is_terminal() {
            // Progress that cannot be shown is no loss.
            let _ = write!(std::io::stderr(), "{line:<79.79}\r");
        }
    }
}
