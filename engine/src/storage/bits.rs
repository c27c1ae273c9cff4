//! Sets of bits: stored as a length and the positions of the ones, whatever the machine's word size.

use std::ops::Range;

use fixedbitset::FixedBitSet;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

pub(crate) fn serialize<S: Serializer>(
    bits: &FixedBitSet,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    (bits.len(), bits.ones().collect::<Vec<_>>()).serialize(serializer)
}

pub(crate) fn deserialize<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<FixedBitSet, D::Error> {
    let (length, ones) = <(usize, Vec<usize>)>::deserialize(deserializer)?;
    if length > 4 * super::MAX_ENTITIES || ones.iter().any(|&one| one >= length) {
        return Err(D::Error::custom("a bit is out of range"));
    }
    let mut bits = FixedBitSet::with_capacity(length);
    bits.extend(ones);
    Ok(bits)
}

/// The next run of ones from `at` on, as far as the end of its word. Unlike an iterator, this lets the
/// set change between calls.
#[inline]
pub(crate) fn next_run(bits: &FixedBitSet, at: usize) -> Option<Range<usize>> {
    const BITS: usize = usize::BITS as usize;
    let (word, later) = bits.as_slice().get(at / BITS..)?.split_first()?;
    let (mut at, mut rest) = (at, word >> (at % BITS));
    if rest == 0 {
        let skipped = later.iter().position(|&word| word != 0)?;
        (at, rest) = ((at / BITS + 1 + skipped) * BITS, later[skipped]);
    }
    let start = at + rest.trailing_zeros() as usize;
    Some(start..start + (rest >> rest.trailing_zeros()).trailing_ones() as usize)
}
