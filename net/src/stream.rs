//! A reliable stream of bytes each way, by selective repeat.
//!
//! The sender cuts its bytes into numbered chunks, and sends each again until it is acknowledged. At
//! most `WINDOW` are under way, so the receiver never holds more than that out of order.

use std::collections::VecDeque;
use std::time::Duration;

use crate::packet::Segment;

/// A chunk, with its headers, fits in the least MTU of IPv6.
const CHUNK_BYTES: usize = 1100;
/// One for each bit of [`Segment::received_early`].
const WINDOW: usize = u64::BITS as usize;
const RESEND_AFTER: Duration = Duration::from_millis(150);
/// An end with nothing to say still sends a segment this often.
const KEEP_ALIVE: Duration = Duration::from_millis(100);

#[derive(Default)]
pub(crate) struct Stream {
    /// What is yet to be cut into chunks.
    pub(crate) outgoing: VecDeque<u8>,
    /// What has arrived, in order.
    pub(crate) incoming: VecDeque<u8>,
    /// When the other end's newest segment arrived.
    pub(crate) heard_at: Duration,
    pub(crate) is_closed: bool,
    /// From the first chunk that is not acknowledged: each with when it is due, until it is.
    under_way: VecDeque<Option<(Duration, Vec<u8>)>>,
    acknowledged: u64,
    /// From the first chunk that has not arrived.
    early: VecDeque<Option<Vec<u8>>>,
    received: u64,
    serial: u64,
    their_serial: u64,
    /// When a segment must go even with no chunk in it.
    next_segment: Duration,
}

impl Stream {
    /// The bytes that the other end may not have yet.
    pub(crate) fn unsent_bytes(&self) -> usize {
        self.outgoing.len() + self.under_way.iter().flatten().map(|it| it.1.len()).sum::<usize>()
    }

    pub(crate) fn take(&mut self, segment: Segment, now: Duration) {
        if segment.serial > self.their_serial {
            (self.their_serial, self.heard_at) = (segment.serial, now);
        }
        self.is_closed |= segment.is_closing;
        for (number, chunk) in (self.acknowledged..).zip(&mut self.under_way) {
            let place = number.checked_sub(segment.received);
            if place.is_none_or(|it| it < WINDOW as u64 && segment.received_early >> it & 1 == 1) {
                *chunk = None;
            }
        }
        while self.under_way.pop_front_if(|chunk| chunk.is_none()).is_some() {
            self.acknowledged += 1;
        }
        if let Some((number, bytes)) = segment.chunk {
            self.take_chunk(number, bytes);
        }
    }

    fn take_chunk(&mut self, number: u64, bytes: Vec<u8>) {
        self.next_segment = Duration::ZERO;
        let place = number.checked_sub(self.received).filter(|&place| place < WINDOW as u64);
        let Some(place) = place.map(|place| place as usize) else { return };
        self.early.resize(self.early.len().max(place + 1), None);
        self.early[place] = Some(bytes);
        while let Some(bytes) = self.early.pop_front_if(|chunk| chunk.is_some()).flatten() {
            self.incoming.extend(bytes);
            self.received += 1;
        }
    }

    /// What is due to be sent.
    pub(crate) fn segments(&mut self, now: Duration) -> Vec<Segment> {
        while !self.outgoing.is_empty() && self.under_way.len() < WINDOW {
            let bytes = self.outgoing.drain(..CHUNK_BYTES.min(self.outgoing.len())).collect();
            self.under_way.push_back(Some((now, bytes)));
        }
        let mut chunks = Vec::new();
        for (number, chunk) in (self.acknowledged..).zip(&mut self.under_way) {
            if let Some((due, bytes)) = chunk.as_mut().filter(|chunk| chunk.0 <= now) {
                *due = now + RESEND_AFTER;
                chunks.push(Some((number, bytes.clone())));
            }
        }
        if chunks.is_empty() && now >= self.next_segment {
            chunks.push(None);
        }
        if !chunks.is_empty() {
            self.next_segment = now + KEEP_ALIVE;
        }
        chunks.into_iter().map(|chunk| self.segment(chunk)).collect()
    }

    /// A last try at everything that is under way, and then the goodbye.
    pub(crate) fn last_segments(&mut self, now: Duration) -> Vec<Segment> {
        self.under_way.iter_mut().flatten().for_each(|chunk| chunk.0 = now);
        let mut segments = self.segments(now);
        let goodbye = Segment { is_closing: true, ..self.segment(None) };
        segments.extend(std::iter::repeat_n(goodbye, crate::socket::GOODBYES));
        segments
    }

    fn segment(&mut self, chunk: Option<(u64, Vec<u8>)>) -> Segment {
        self.serial += 1;
        let bits = self.early.iter().rev().map(|chunk| u64::from(chunk.is_some()));
        let received_early = bits.fold(0, |mask, bit| mask << 1 | bit);
        let Self { serial, received, .. } = *self;
        Segment { serial, received, received_early, chunk, is_closing: false }
    }
}
