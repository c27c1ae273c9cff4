//! Arithmetic that gives the same bits on every machine.

use std::ops::Add;

use glam::DVec2;

/// Next to this number, floats lie 1 apart. Adding it is far quicker than `round`.
pub(crate) const ROUNDER: f64 = (3u64 << 51) as f64;

/// Rounds to whole pixels. Halves, even those that arithmetic left a hair short, go up.
#[inline]
pub(crate) fn snap(pixels: DVec2) -> DVec2 {
    snap_high(pixels) - ROUNDER
}

/// [`snap`] plus [`ROUNDER`], which a difference of two such cancels.
#[inline(always)]
pub(crate) fn snap_high<T: Add<f64, Output = T>>(pixels: T) -> T {
    pixels + 1e-6 + ROUNDER
}

/// The unit vector that lies `degrees` from the x axis towards the y axis.
pub(crate) fn direction(degrees: f64) -> DVec2 {
    let (sin, cos) = libm::sincos(degrees.to_radians());
    DVec2::new(cos, sin)
}

/// The `index`th number, from 0 up to 1, of the random sequence that `seed` names.
pub(crate) fn noise(seed: u64, index: u64) -> f64 {
    let hash = xxhash_rust::xxh3::xxh3_64_with_seed(&index.to_le_bytes(), seed);
    (hash >> 11) as f64 / (1u64 << 53) as f64
}

/// Value noise: it moves steadily between -1 and 1, to a new random value at each whole `time`.
pub(crate) fn smooth_noise(seed: u64, time: f64) -> f64 {
    let (from, to) = (noise(seed, time as u64), noise(seed, time as u64 + 1));
    2.0 * (from + (to - from) * time.fract()) - 1.0
}

/// A pair from a file, or zero.
pub(crate) fn or_zero(pair: Option<impl Into<DVec2>>) -> DVec2 {
    pair.map_or(DVec2::ZERO, Into::into)
}
