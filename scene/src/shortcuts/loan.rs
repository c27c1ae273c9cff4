//! Skips copying the largest bucket of quads into the frame.
//!
//! The bucket lends the frame its memory, and the quads that lie behind it are copied to its start.
//! Before the next frame it takes the memory back, and reserves as much room at its start again.
//!
//! It assumes that the frame's quads are still in that memory then. That the next frame has as many
//! quads behind the bucket is only a guess: if it is wrong, the bucket's own quads are moved.

use gamma_engine::render::Quad;

use crate::depth::{Bucket, DepthBuckets};

/// The number of the bucket whose memory the frame has, and how many quads lie behind its own.
pub(crate) struct Loan(usize, usize);

impl Loan {
    /// The number of the bucket with the most quads.
    pub(crate) fn best_lender(buckets: &DepthBuckets) -> Option<usize> {
        (0..buckets.all.len()).max_by_key(|&number| buckets.all[number].drawn().len())
    }

    /// Has the effect of appending the quads of `bucket`, which has this `number`, to `frame`.
    pub(crate) fn new(number: usize, bucket: &mut Bucket, frame: &mut Vec<Quad>) -> Self {
        bucket.quads.splice(..bucket.reserved, frame.iter().copied());
        std::mem::swap(&mut bucket.quads, frame);
        Self(number, bucket.quads.len())
    }

    /// Gives the bucket its memory back. `frame` is left with anything.
    pub(crate) fn repay(self, buckets: &mut DepthBuckets, frame: &mut Vec<Quad>) {
        // A change of level may have replaced the buckets.
        if let Some(bucket) = buckets.all.get_mut(self.0) {
            std::mem::swap(&mut bucket.quads, frame);
            bucket.quads.truncate(self.1);
            bucket.reserved = bucket.quads.len();
        }
    }
}
