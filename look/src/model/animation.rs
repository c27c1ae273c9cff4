//! Key frames, and what lies between them.

use glam::{DQuat, DVec3, DVec4, Vec4};

use super::Transform;

/// One of a model's animations.
#[derive(Debug, PartialEq)]
pub(crate) struct Animation {
    pub name: String,
    pub channels: Vec<Channel>,
}

/// How one property of one node changes.
#[derive(Debug, PartialEq)]
pub(crate) struct Channel {
    pub node: usize,
    pub property: Property,
    pub interpolation: Interpolation,
    /// Seconds, in order. There is at least one.
    pub times: Vec<f32>,
    /// One for each time. A spline has three: the tangent in, the value, and the tangent out.
    pub values: Vec<[f32; 4]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Property {
    Translation,
    Rotation,
    Scale,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Interpolation {
    Step,
    Linear,
    Spline,
}

impl Animation {
    pub(super) fn seconds(&self) -> f64 {
        self.channels.iter().flat_map(|it| it.times.last()).fold(0.0, |end, &it| end.max(it.into()))
    }

    pub(super) fn bytes(&self) -> usize {
        self.channels
            .iter()
            .map(|it| size_of_val(&it.times[..]) + size_of_val(&it.values[..]))
            .sum()
    }

    /// Each node that it scales, with the largest of its keys.
    pub(super) fn largest_scales(&self) -> impl Iterator<Item = (usize, DVec3)> {
        let channels = self.channels.iter().filter(|it| it.property == Property::Scale);
        channels.filter_map(|channel| {
            let keys = channel.times.iter().map(|&time| channel.at(time.into()).truncate());
            let largest = keys.max_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
            Some((channel.node, largest?))
        })
    }

    /// Sets what it moves of `nodes` to how that is after so many `seconds`.
    pub(super) fn apply(&self, seconds: f64, nodes: &mut [Transform]) {
        for channel in &self.channels {
            let (value, node) = (channel.at(seconds), &mut nodes[channel.node]);
            match channel.property {
                Property::Translation => node.translation = value.truncate(),
                Property::Rotation => node.rotation = unit_quaternion(value),
                Property::Scale => node.scale = value.truncate(),
            }
        }
    }
}

impl Channel {
    /// The formulas are those of the glTF specification's appendix on interpolation.
    fn at(&self, seconds: f64) -> DVec4 {
        let value = |index: usize| Vec4::from(self.values[index]).as_dvec4();
        let is_spline = self.interpolation == Interpolation::Spline;
        let key = |number: usize| value(if is_spline { 3 * number + 1 } else { number });
        let next = self.times.partition_point(|&time| f64::from(time) <= seconds);
        if next == 0 || next == self.times.len() {
            return key(next.saturating_sub(1));
        }
        let (from, to, start) = (key(next - 1), key(next), f64::from(self.times[next - 1]));
        let length = f64::from(self.times[next]) - start;
        let t = (seconds - start) / length;
        match self.interpolation {
            Interpolation::Step => from,
            Interpolation::Linear if self.property == Property::Rotation => slerp(from, to, t),
            Interpolation::Linear => from + (to - from) * t,
            Interpolation::Spline => {
                let tangents = value(3 * next - 1) * (1.0 - t) - value(3 * next) * t;
                from + (to - from) * (t * t * (3.0 - 2.0 * t)) + tangents * (length * t * (1.0 - t))
            }
        }
    }
}

pub(crate) fn unit_quaternion(numbers: DVec4) -> DQuat {
    DQuat::from_vec4(numbers.normalize_or(DVec4::W))
}

/// Turns steadily from one quaternion to another, the shorter way. The result is not of length 1.
pub(super) fn slerp(from: DVec4, to: DVec4, share: f64) -> DVec4 {
    let cosine = from.dot(to);
    let angle = libm::acos(cosine.abs().min(0.999_999));
    from * libm::sin(angle * (1.0 - share)) + to * libm::sin(angle * share).copysign(cosine)
}
