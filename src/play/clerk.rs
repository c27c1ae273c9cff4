//! Writes files on a thread of its own, so that a slow disk never holds up a frame.

use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;

use crate::AppError;

/// What a job that went well has to tell the player, if anything.
pub(super) type Outcome = Result<Option<String>, AppError>;
type Job = Box<dyn FnOnce() -> Outcome + Send>;

/// Does jobs one at a time, in order.
pub(super) struct Clerk {
    jobs: Sender<Job>,
    outcomes: Receiver<Outcome>,
    unanswered: usize,
}

impl Clerk {
    pub(super) fn new() -> Self {
        let (jobs, queue) = mpsc::channel::<Job>();
        let (answers, outcomes) = mpsc::channel();
        thread::spawn(move || queue.into_iter().try_for_each(|job| answers.send(job()).ok()));
        Self { jobs, outcomes, unanswered: 0 }
    }

    pub(super) fn ask(&mut self, job: impl FnOnce() -> Outcome + Send + 'static) {
        self.unanswered += usize::from(self.jobs.send(Box::new(job)).is_ok());
    }

    pub(super) fn is_idle(&self) -> bool {
        self.unanswered == 0
    }

    /// The outcome of the next job, if it is done.
    pub(super) fn poll(&mut self) -> Option<Outcome> {
        self.outcomes.try_recv().ok().inspect(|_| self.unanswered -= 1)
    }

    /// Waits for the next job, if there is one.
    pub(super) fn wait(&mut self) -> Option<Outcome> {
        self.unanswered = self.unanswered.checked_sub(1)?;
        Some(self.outcomes.recv().unwrap_or_else(|_| Err("a file was not written".into())))
    }
}
