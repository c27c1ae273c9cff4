//! The buckets of a spatial hash, and the overflow lists of those that are full.
//!
//! A snapshot copies all this, so it is kept small: what few boxes need is stored only for those.

use super::bucket::{Bucket, OVERFLOW};

const NO_LINK: u32 = u32::MAX;

/// Where a box is stored: eight times its bucket, plus its lane. In an overflow list, its link stands
/// in place of the bucket. The caller keeps one for each slot, and may share them among hashes.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Proxy(u32);

impl Proxy {
    #[inline(always)]
    pub(super) fn parts(self) -> (usize, usize) {
        (self.0 as usize / 8, self.0 as usize % 8)
    }
}

/// A box in an overflow list.
#[derive(Clone, Copy, Debug)]
struct Link {
    slot: u32,
    bucket: u32,
    previous: u32,
    next: u32,
}

#[derive(Debug, Default)]
pub(super) struct Table {
    pub(super) buckets: Vec<Bucket>,
    /// By bucket and lane: the rest of [`Bucket::slots`]. It is empty until a slot needs it.
    high_bits: Vec<[u8; 8]>,
    links: Vec<Link>,
    free_links: Vec<u32>,
}

clone_in_place!(Table { buckets; high_bits, links, free_links });

impl Table {
    /// Forgets every box.
    pub(super) fn reset(&mut self, buckets: usize) {
        self.buckets.clear();
        self.buckets.resize(buckets, Bucket::default());
        self.high_bits.clear();
        self.links.clear();
        self.free_links.clear();
    }

    #[inline(always)]
    pub(super) fn insert(&mut self, bucket: usize, slot: usize, position: [i64; 2]) -> Proxy {
        let overflowed = self.buckets[bucket].overflows();
        let lane = self.buckets[bucket].take_lane();
        if lane == OVERFLOW {
            return self.link(bucket, slot as u32, overflowed);
        }
        self.buckets[bucket].set(lane, position);
        self.set_slot(bucket, lane, slot as u32);
        Proxy((8 * bucket + lane) as u32)
    }

    #[inline(always)]
    pub(super) fn remove(&mut self, proxy: Proxy) {
        match proxy.parts() {
            (link, OVERFLOW) => self.unlink(link),
            (bucket, lane) => self.buckets[bucket].free_lane(lane),
        }
    }

    /// Visits the slot in a lane, or all those of the overflow list.
    #[inline(always)]
    pub(super) fn visit(&self, bucket: usize, lane: usize, visit: &mut impl FnMut(usize)) {
        let mut next = self.slot(bucket, lane);
        if lane != OVERFLOW {
            return visit(next as usize);
        }
        while let Some(link) = self.links.get(next as usize) {
            visit(link.slot as usize);
            next = link.next;
        }
    }

    #[inline(always)]
    fn slot(&self, bucket: usize, lane: usize) -> u32 {
        let high = self.high_bits.get(bucket).map_or(0, |bits| bits[lane]);
        u32::from(high) << u16::BITS | u32::from(self.buckets[bucket].slots[lane])
    }

    #[inline(always)]
    fn set_slot(&mut self, bucket: usize, lane: usize, slot: u32) {
        self.buckets[bucket].slots[lane] = slot as u16;
        if slot > u16::MAX.into() || !self.high_bits.is_empty() {
            self.high_bits.resize(self.buckets.len(), [0; 8]);
            self.high_bits[bucket][lane] = (slot >> u16::BITS) as u8;
        }
    }

    /// Puts a box first in a bucket's overflow list, if it `has_list`, or else starts one.
    #[inline(never)]
    fn link(&mut self, bucket: usize, slot: u32, has_list: bool) -> Proxy {
        let next = if has_list { self.slot(bucket, OVERFLOW) } else { NO_LINK };
        let link = Link { slot, bucket: bucket as u32, previous: NO_LINK, next };
        let number = self.free_links.pop().unwrap_or(self.links.len() as u32);
        self.links.resize(self.links.len().max(number as usize + 1), link);
        self.links[number as usize] = link;
        if let Some(next) = self.links.get_mut(next as usize) {
            next.previous = number;
        }
        self.set_slot(bucket, OVERFLOW, number);
        Proxy(8 * number + OVERFLOW as u32)
    }

    #[inline(never)]
    fn unlink(&mut self, number: usize) {
        let Link { bucket, previous, next, .. } = self.links[number];
        self.free_links.push(number as u32);
        if let Some(next) = self.links.get_mut(next as usize) {
            next.previous = previous;
        }
        match self.links.get_mut(previous as usize) {
            Some(previous) => previous.next = next,
            None if next == NO_LINK => self.buckets[bucket as usize].free_lane(OVERFLOW),
            None => self.set_slot(bucket as usize, OVERFLOW, next),
        }
    }
}
