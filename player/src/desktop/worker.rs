//! Does jobs on a thread of its own, so that a slow disk never holds up a frame.

use std::collections::VecDeque;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;

use crate::PlayError;

/// What a job that went well has to tell the player, if anything.
pub(super) type Outcome = Result<Option<String>, PlayError>;
type Job = Box<dyn FnOnce() -> Outcome + Send>;

/// Does jobs one at a time, in order.
pub(super) struct IoWorker {
    jobs: Sender<Job>,
    outcomes: Receiver<Outcome>,
    unanswered: usize,
    /// Notices and errors that the player has yet to be told of.
    pub(super) news: VecDeque<Result<String, PlayError>>,
}

impl IoWorker {
    pub(super) fn new() -> Self {
        let (jobs, queue) = mpsc::channel::<Job>();
        let (answers, outcomes) = mpsc::channel();
        thread::spawn(move || queue.into_iter().try_for_each(|job| answers.send(job()).ok()));
        Self { jobs, outcomes, unanswered: 0, news: VecDeque::new() }
    }

    pub(super) fn submit(&mut self, job: impl FnOnce() -> Outcome + Send + 'static) {
        // If the thread has died, waiting for this job's outcome says so.
        _ = self.jobs.send(Box::new(job));
        self.unanswered += 1;
    }

    pub(super) fn is_idle(&self) -> bool {
        self.unanswered == 0
    }

    /// Moves the outcomes of finished jobs to `news`; with `wait`, those of all jobs.
    pub(super) fn collect(&mut self, wait: bool) {
        let lost = |_| Err(PlayError::other("a file was not written"));
        while self.unanswered > 0 {
            let outcome = match self.outcomes.try_recv() {
                Err(mpsc::TryRecvError::Empty) if !wait => return,
                outcome => outcome.or_else(|_| self.outcomes.recv()).unwrap_or_else(lost),
            };
            self.unanswered -= 1;
            self.news.extend(outcome.transpose());
        }
    }
}
