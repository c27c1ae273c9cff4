//! Shapes on a tree of joints, and animations that move the joints.

use glam::Vec3;

use super::shape::Shape;

pub(super) struct Joint {
    pub parent: Option<usize>,
    /// The point that it turns about. Like its shape, that is placed within the whole model.
    pub pivot: Vec3,
    pub shape: Shape,
    /// Whether light has no effect on its shape.
    pub glows: bool,
}

/// How far a joint is from rest.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Stance {
    pub shift: Vec3,
    /// Degrees about x, y and z.
    pub turn: Vec3,
    pub scale: Vec3,
}

pub(super) struct Animation {
    pub name: &'static str,
    pub seconds: f32,
    /// Evenly spaced from its start to its end, with a stance for each joint.
    pub keys: Vec<Vec<Stance>>,
}

/// A model. Joint 0 is its root.
pub(super) struct Rig {
    pub joints: Vec<Joint>,
    pub animations: Vec<Animation>,
    /// If it has a skin, the distance from a pivot within which the joint's parent pulls on that.
    pub softness: Option<f32>,
}

impl Stance {
    pub(super) const REST: Self = Self { shift: Vec3::ZERO, turn: Vec3::ZERO, scale: Vec3::ONE };
}

impl From<Shape> for Rig {
    fn from(shape: Shape) -> Self {
        let root = Joint { parent: None, pivot: Vec3::ZERO, shape, glows: false };
        Self { joints: vec![root], animations: Vec::new(), softness: None }
    }
}

impl Rig {
    /// Adds a joint, and gives its number.
    pub(super) fn joint(&mut self, parent: usize, pivot: [f32; 3], shape: Shape) -> usize {
        self.joints.push(Joint { parent: Some(parent), pivot: pivot.into(), shape, glows: false });
        self.joints.len() - 1
    }

    /// Adds an animation. `pose` is given a time from 0 to 1, and the joints at rest.
    pub(super) fn animate(
        &mut self,
        name: &'static str,
        seconds: f32,
        pose: impl Fn(f32, &mut [Stance]),
    ) {
        const STEPS: u8 = 24;
        let key = |step| {
            let mut stances = vec![Stance::REST; self.joints.len()];
            pose(f32::from(step) / f32::from(STEPS), &mut stances);
            stances
        };
        self.animations.push(Animation { name, seconds, keys: (0..=STEPS).map(key).collect() });
    }
}

/// A sine that goes through one cycle as `time` goes from 0 to 1.
pub(super) fn wave(time: f32) -> f32 {
    (time * std::f32::consts::TAU).sin()
}
