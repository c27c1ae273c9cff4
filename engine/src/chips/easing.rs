//! Easing curves. They use only IEEE arithmetic and `libm`, so every machine gets the same bits.

use std::f64::consts::{FRAC_PI_2, TAU};

/// How a [`Tween`](super::Tween) paces itself.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Ease {
    /// At a steady rate.
    #[default]
    Linear,
    /// Gently at the start.
    In(Curve),
    /// Gently at the end.
    Out(Curve),
    /// Gently at both.
    InOut(Curve),
}

/// The usual shapes of an [`Ease`]. `Back` and `Elastic` overshoot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "they go by these names everywhere")]
pub enum Curve {
    Sine,
    Quad,
    Cubic,
    Quart,
    Quint,
    Expo,
    Circ,
    Back,
    Elastic,
    Bounce,
}

impl Ease {
    /// How far along it is when this share of its time has passed: exactly 0 at 0, and 1 at 1.
    pub fn at(self, time: f64) -> f64 {
        match self {
            _ if time <= 0.0 => 0.0,
            _ if time >= 1.0 => 1.0,
            Self::Linear => time,
            Self::In(curve) => curve.rise(time),
            Self::Out(curve) => 1.0 - curve.rise(1.0 - time),
            Self::InOut(curve) if time < 0.5 => curve.rise(2.0 * time) / 2.0,
            Self::InOut(curve) => 1.0 - curve.rise(2.0 - 2.0 * time) / 2.0,
        }
    }
}

impl Curve {
    /// The form that eases in.
    fn rise(self, t: f64) -> f64 {
        /// Makes `Back` overshoot by a tenth.
        const PULL: f64 = 1.70158;
        match self {
            Self::Sine => 1.0 - libm::cos(t * FRAC_PI_2),
            Self::Quad => t * t,
            Self::Cubic => t * t * t,
            Self::Quart => t * t * t * t,
            Self::Quint => t * t * t * t * t,
            Self::Expo => libm::exp2(10.0 * (t - 1.0)),
            Self::Circ => 1.0 - libm::sqrt(1.0 - t * t),
            Self::Back => t * t * (t + PULL * (t - 1.0)),
            Self::Elastic => Self::Expo.rise(t) * libm::cos((t - 1.0) * TAU / 0.3),
            Self::Bounce => {
                // Four parabolas, each half as wide as the next, with time in elevenths.
                let arcs = [(0.5, 0.5), (2.0, 1.0), (5.0, 2.0), (11.0, 4.0)];
                let heights = arcs.map(|(middle, reach)| {
                    let away = 11.0 * t - middle;
                    (reach * reach - away * away) / 16.0
                });
                heights.into_iter().fold(0.0, f64::max)
            }
        }
    }
}
