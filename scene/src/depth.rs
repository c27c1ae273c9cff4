//! How sprites are sorted.
//!
//! This is a bucket sort. Each [`Depth`] in use has a bucket, an entity's quads go into the bucket
//! of its depth, and the buckets are emptied into the frame from back to front. Entities are drawn
//! in the level's order, after the terrain, so that order decides within a bucket.

use std::collections::BTreeMap;

use gamma_engine::render::Quad;
use gamma_engine::{Fixed, Spec, Value};

use crate::canvas::Canvas;
use crate::sprite::StockArt;

/// The key that sprites are sorted by. Greater is nearer, and `z` counts before `rank`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Depth {
    pub z: Fixed,
    /// The table of [`StockArt`] gives it, by the entity's tags.
    pub rank: u8,
}

impl Depth {
    /// The depth of the terrain at `z`.
    pub(crate) fn at(z: f64) -> Self {
        Self { z: z.into(), rank: 0 }
    }

    /// The depth of the entities that were made from `spec`.
    pub(crate) fn of(spec: &Spec, template_z: Option<f64>) -> Self {
        // Blocks fill in a `z` of 0, which must not hide the template's.
        let z = spec.get("z").and_then(Value::as_number).filter(|&z| z != 0.0).or(template_z);
        Self { z: z.unwrap_or(0.0).into(), rank: StockArt::of(spec).rank }
    }
}

/// The quads at one depth.
#[derive(Default)]
pub(crate) struct Bucket {
    pub quads: Vec<Quad>,
    /// As [`Canvas::reserved`].
    pub reserved: usize,
}

impl Bucket {
    /// The same plane as `canvas`, drawing into this bucket.
    #[inline(always)]
    pub(crate) fn canvas(&mut self, canvas: &Canvas) -> Canvas<'_> {
        Canvas { quads: &mut self.quads, reserved: self.reserved, ..*canvas }
    }

    pub(crate) fn drawn(&self) -> &[Quad] {
        &self.quads[self.reserved..]
    }
}

/// A bucket for each depth. They keep their memory from frame to frame.
#[derive(Default)]
pub(crate) struct DepthBuckets {
    numbers: BTreeMap<Depth, usize>,
    /// By number.
    pub all: Vec<Bucket>,
}

impl DepthBuckets {
    /// The number of the bucket for `depth`.
    pub(crate) fn number(&mut self, depth: Depth) -> usize {
        *self.numbers.entry(depth).or_insert_with(|| {
            self.all.push(Bucket::default());
            self.all.len() - 1
        })
    }

    /// Gives `take` each bucket that has quads, from back to front, with its `z` and its number.
    /// It leaves them all empty.
    pub(crate) fn drain(&mut self, mut take: impl FnMut(f64, usize, &mut Bucket)) {
        for (depth, &number) in &self.numbers {
            let bucket = &mut self.all[number];
            if !bucket.drawn().is_empty() {
                take(depth.z.to_f64(), number, bucket);
            }
            bucket.quads.clear();
            bucket.reserved = 0;
        }
    }
}
