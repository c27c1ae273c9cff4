//! The fox of Windfall: one skinned mesh, about a unit high.

use glam::{Vec3, vec3};

use super::rig::{Rig, Stance, wave};
use super::shape::{Shape, ball, cone, lathe};

const FUR: u32 = 0xff9432;
const CREAM: u32 = 0xfff4e0;
const DARK: u32 = 0x4a2c33;
const SCARF: u32 = 0x2f7fe8;

/// The numbers of its joints.
#[derive(Clone, Copy)]
struct Joints {
    body: usize,
    head: usize,
    scarf: usize,
    ears: [usize; 2],
    arms: [usize; 2],
    legs: [usize; 2],
    tail: [usize; 2],
}

pub(super) fn fox() -> Rig {
    let mut rig = Rig { softness: Some(0.12), ..Shape::default().into() };
    let body = rig.joint(0, [0.0, 0.24, 0.0], torso());
    let head = rig.joint(body, [0.0, 0.5, 0.0], head());
    let mut pair = |parent, [x, y, z]: [f32; 3], shape: Shape| {
        [
            rig.joint(parent, [x, y, z], shape.clone()),
            rig.joint(parent, [-x, y, z], shape.mirrored()),
        ]
    };
    let ears = pair(head, [0.13, 0.82, 0.0], ear());
    let arms =
        pair(body, [0.13, 0.44, 0.0], limb(0.047, 0.2).turned(0.0, 0.0, 18.0).at(0.13, 0.45, 0.0));
    let foot = ball(8, DARK).sized(0.06, 0.042, 0.09).at(0.0, -0.208, 0.03);
    let legs = pair(body, [0.075, 0.23, 0.0], (limb(0.058, 0.23) + foot).at(0.075, 0.25, 0.0));
    let scarf = ball(6, SCARF).sized(0.06, 0.025, 0.17).at(0.03, 0.49, -0.25);
    let scarf = rig.joint(body, [0.0, 0.49, -0.1], scarf);
    // The tail's two halves meet in a ring, about which the skin bends.
    let brush = |shape: Shape| shape.turned(-68.0, 0.0, 0.0).at(0.0, 0.24, -0.1);
    let root = lathe(
        10,
        FUR,
        &[(0.03, 0.0), (0.08, 0.08), (0.118, 0.17), (0.13, 0.25), (0.112, 0.32), (0.0, 0.33)],
    );
    let tip = lathe(
        10,
        FUR,
        &[(0.0, 0.17), (0.108, 0.18), (0.13, 0.25), (0.122, 0.33), (0.085, 0.43), (0.0, 0.55)],
    );
    let root = rig.joint(body, [0.0, 0.24, -0.1], brush(root));
    let tip = rig.joint(root, [0.0, 0.33, -0.33], brush(tip.painted(CREAM, |at, _| at.y > 0.33)));

    let joints = Joints { body, head, scarf, ears, arms, legs, tail: [root, tip] };
    rig.animate("idle", 2.4, |time, pose| joints.idle(time, pose));
    rig.animate("run", 0.42, |time, pose| joints.run(time, pose));
    rig.animate("jump", 0.3, |time, pose| joints.jump(time, pose));
    rig.animate("fall", 0.4, |time, pose| joints.fall(time, pose));
    rig.animate("die", 0.55, |time, pose| {
        joints.fall(time, pose);
        pose[body].turn = vec3(-40.0 * time, 720.0 * time, 0.0);
        (pose[body].shift.y, pose[body].scale) =
            (wave(time / 2.0) * 0.9, Vec3::splat(1.0 - time.powi(3)));
    });
    rig
}

fn torso() -> Shape {
    let trunk =
        lathe(12, FUR, &[(0.0, 0.16), (0.11, 0.18), (0.155, 0.27), (0.145, 0.38), (0.1, 0.5)]);
    let bib = ball(10, CREAM).sized(0.105, 0.13, 0.08).at(0.0, 0.33, 0.085);
    let collar = lathe(12, SCARF, &[(0.1, 0.43), (0.155, 0.455), (0.16, 0.5), (0.1, 0.53)]);
    trunk + bib + collar
}

fn head() -> Shape {
    let skull = ball(14, FUR).sized(0.225, 0.19, 0.205).at(0.0, 0.69, 0.01);
    let jaw = ball(12, CREAM).sized(0.215, 0.115, 0.19).at(0.0, 0.615, 0.035);
    let tuft = cone(6, CREAM).sized(0.07, 0.15, 0.08).turned(0.0, 0.0, -105.0).at(0.16, 0.63, 0.0);
    let snout = |color, y| {
        lathe(10, color, &[(0.1, 0.0), (0.075, 0.09), (0.04, 0.17), (0.0, 0.185)])
            .sized(1.0, 1.0, 0.72)
            .turned(90.0, 0.0, 0.0)
            .at(0.0, y, 0.15)
    };
    let nose = ball(8, DARK).sized(0.036, 0.03, 0.032).at(0.0, 0.655, 0.33);
    let eye = ball(8, 0x241828).sized(0.032, 0.048, 0.032).at(0.122, 0.73, 0.16);
    let glint = ball(5, 0xffffff).scaled(0.014).at(0.138, 0.75, 0.178);
    skull + jaw + snout(FUR, 0.652) + snout(CREAM, 0.628) + nose + (tuft + eye + glint).paired()
}

fn ear() -> Shape {
    let outer = lathe(8, FUR, &[(0.085, 0.0), (0.08, 0.08), (0.045, 0.17), (0.0, 0.25)]);
    let inner = cone(6, CREAM).sized(0.055, 0.16, 0.04).at(0.0, 0.03, 0.04);
    (outer.painted(DARK, |at, _| at.y > 0.17).sized(1.0, 1.0, 0.7) + inner)
        .turned(0.0, 25.0, -16.0)
        .at(0.115, 0.8, -0.01)
}

/// It hangs from the origin, and ends in a dark sock.
fn limb(radius: f32, length: f32) -> Shape {
    let outline = [(0.0, -1.0), (0.85, -0.9), (0.85, -0.6), (1.0, -0.25), (0.9, 0.0), (0.0, 0.1)];
    lathe(8, FUR, &outline).painted(DARK, |at, _| at.y < -0.6).sized(radius, length, radius)
}

impl Joints {
    fn idle(self, time: f32, pose: &mut [Stance]) {
        let breath = wave(2.0 * time);
        pose[self.body].scale.y = 1.0 + 0.02 * breath;
        pose[self.head].turn = vec3(2.0 * breath, 9.0 * wave(time), 3.0 * wave(time));
        pose[self.ears[0]].turn.z = -22.0 * wave(time).max(0.0).powi(20);
        pose[self.scarf].turn.x = -48.0 + 5.0 * breath;
        for (lag, joint) in [0.0, 0.12].into_iter().zip(self.tail) {
            pose[joint].turn = vec3(12.0, 16.0 * wave(2.0 * time - lag), 0.0);
        }
    }

    fn run(self, time: f32, pose: &mut [Stance]) {
        let (stride, bounce) = (wave(time), wave(2.0 * time - 0.2));
        pose[self.body].shift.y = 0.035 + 0.035 * bounce;
        pose[self.body].turn = vec3(16.0, 7.0 * stride, 0.0);
        pose[self.head].turn = vec3(-13.0 + 3.0 * bounce, -7.0 * stride, 0.0);
        pose[self.scarf].turn.x = 14.0 * wave(2.0 * time - 0.45);
        for (side, sign) in [1.0, -1.0].into_iter().enumerate() {
            pose[self.legs[side]].turn.x = 62.0 * sign * stride - 10.0;
            pose[self.arms[side]].turn.x = -70.0 * sign * stride - 10.0;
            pose[self.ears[side]].turn.x = -14.0 - 8.0 * bounce;
            pose[self.tail[side]].turn.x =
                -10.0 + 12.0 * wave(2.0 * time - 0.4 - 0.2 * side as f32);
        }
    }

    fn jump(self, time: f32, pose: &mut [Stance]) {
        let stretch = 0.14 * (1.0 - time);
        pose[self.body].scale = vec3(1.0 - stretch / 2.0, 1.0 + stretch, 1.0 - stretch / 2.0);
        pose[self.body].turn.x = 8.0;
        pose[self.head].turn.x = -16.0;
        pose[self.scarf].turn.x = -35.0 + 25.0 * time;
        for (side, (leg, arm)) in [(-65.0, 55.0), (40.0, -125.0)].into_iter().enumerate() {
            pose[self.legs[side]].turn.x = leg;
            pose[self.arms[side]].turn.x = arm;
            pose[self.ears[side]].turn.x = -24.0;
            pose[self.tail[side]].turn.x = -30.0 + 22.0 * time;
        }
    }

    fn fall(self, time: f32, pose: &mut [Stance]) {
        pose[self.head].turn.x = 9.0;
        pose[self.scarf].turn.x = 38.0 + 10.0 * wave(2.0 * time);
        for (side, sign) in [1.0, -1.0].into_iter().enumerate() {
            pose[self.legs[side]].turn.x = -12.0 + 22.0 * sign * wave(time);
            pose[self.arms[side]].turn.z = sign * (85.0 + 15.0 * wave(time));
            pose[self.tail[side]].turn.x = 22.0;
        }
    }
}
