//! What the fox meets in Windfall. These move by their joints, with no skin.

use glam::{Vec3, vec3};

use super::rig::{Rig, wave};
use super::shape::{Shape, ball, block, cone, lathe};
use super::{CREAM, RED, WOOD};

pub(super) fn apple() -> Rig {
    let outline = [
        (0.0, 0.05),
        (0.2, 0.0),
        (0.4, 0.17),
        (0.5, 0.47),
        (0.42, 0.72),
        (0.22, 0.83),
        (0.0, 0.74),
    ];
    let fruit = lathe(9, 0xff4a3d, &outline).shaded(0xd0203a, 0.6, 0.0);
    let stalk = block(WOOD).sized(0.07, 0.28, 0.07).turned(0.0, 0.0, 10.0).at(0.0, 0.74, 0.0);
    let leaf = ball(5, 0x7fdc4a).sized(0.22, 0.06, 0.13).turned(0.0, 0.0, 28.0).at(0.2, 0.96, 0.0);
    let mut rig = Rig::from(Shape::default());
    let apple = rig.joint(0, [0.0, 0.45, 0.0], fruit + stalk + leaf);
    rig.animate("idle", 2.4, |time, pose| {
        pose[apple].turn = vec3(0.0, 360.0 * time, 10.0);
        pose[apple].shift.y = 0.08 * wave(2.0 * time);
    });
    rig.animate("die", 0.3, |time, pose| {
        pose[apple].shift.y = 1.6 * time;
        pose[apple].scale = Vec3::splat((1.0 + 1.5 * time) * (1.0 - time * time));
    });
    rig
}

/// It faces the camera, and scuttles sideways.
pub(super) fn crab() -> Rig {
    const SHELL: u32 = 0xf0503c;
    let shell =
        ball(10, SHELL).sized(0.42, 0.24, 0.32).at(0.0, 0.33, 0.0).shaded(0xffd9b0, 0.3, 0.1);
    let stalk = block(SHELL).sized(0.05, 0.16, 0.05).at(0.13, 0.48, 0.16);
    let eye = ball(8, 0xffffff).scaled(0.085).at(0.13, 0.67, 0.17)
        + ball(6, 0x241828).scaled(0.045).at(0.125, 0.68, 0.23);
    let finger =
        |lean| ball(6, SHELL).sized(0.075, 0.17, 0.09).at(0.0, 0.13, 0.0).turned(0.0, 0.0, lean);
    let arm = block(SHELL).sized(0.07, 0.24, 0.07).turned(0.0, 0.0, -50.0).at(0.33, 0.33, 0.14);
    let claw = arm + (finger(18.0) + finger(-26.0)).at(0.5, 0.45, 0.14);
    let leg =
        |z| cone(5, 0xd03a34).sized(0.06, 0.33, 0.06).turned(0.0, 0.0, -148.0).at(0.3, 0.28, z);
    let legs = leg(-0.14) + leg(0.0).at(0.06, 0.0, 0.0) + leg(0.15);

    let mut rig = Rig::from(Shape::default());
    let body = rig.joint(0, [0.0, 0.3, 0.0], shell + (stalk + eye).paired());
    let limbs = [(claw, 0.33), (legs, 0.28)].map(|(shape, y)| {
        [
            rig.joint(body, [0.3, y, 0.0], shape.clone()),
            rig.joint(body, [-0.3, y, 0.0], shape.mirrored()),
        ]
    });
    rig.animate("idle", 0.7, |time, pose| {
        pose[body].turn.z = 5.0 * wave(time);
        for side in 0..2 {
            pose[limbs[0][side]].turn.z = 14.0 * wave(time + 0.2);
            pose[limbs[1][side]].turn.z = 18.0 * wave(2.0 * time + 0.3 * side as f32);
        }
    });
    rig.animate("die", 0.45, |time, pose| {
        pose[0].scale = vec3(1.3, 0.35, 1.3) * (1.0 - time.powi(6));
    });
    rig
}

/// A toadstool to bounce on.
pub(super) fn toadstool() -> Rig {
    let stem = lathe(10, CREAM, &[(0.24, 0.0), (0.18, 0.2), (0.2, 0.42)]);
    let dome = lathe(
        14,
        RED,
        &[(0.0, 0.36), (0.58, 0.34), (0.64, 0.43), (0.52, 0.62), (0.28, 0.75), (0.0, 0.79)],
    );
    let spot = |number: u8| {
        let (lean, turn) =
            (if number.is_multiple_of(2) { 26.0 } else { 46.0 }, f32::from(number) * 45.0);
        ball(6, CREAM).sized(0.1, 0.035, 0.1).at(0.0, 0.79, 0.0).turned(lean, turn, 0.0)
    };
    let mut rig = Rig::from(stem);
    let cap = rig.joint(0, [0.0, 0.36, 0.0], dome + (0..8).map(spot).sum());
    rig.animate("idle", 1.2, |time, pose| {
        pose[cap].scale = Vec3::ONE + vec3(0.04, -0.08, 0.04) * wave(time)
    });
    rig
}

/// Its flame is hidden in the dark glass until it is `active`.
pub(super) fn lantern() -> Rig {
    const IRON: u32 = 0x3d3a5c;
    let post = lathe(
        6,
        IRON,
        &[(0.17, 0.0), (0.15, 0.14), (0.06, 0.24), (0.05, 1.3), (0.2, 1.42), (0.0, 1.42)],
    );
    let glass = |color| lathe(6, color, &[(0.15, 1.42), (0.22, 1.78)]).faceted();
    let roof = lathe(6, IRON, &[(0.0, 1.78), (0.31, 1.77), (0.06, 1.98), (0.0, 2.1)]);
    let mut rig = Rig::from((post + roof).faceted() + glass(0x8fa6c8));
    let flame = rig.joint(
        0,
        [0.0, 1.6, 0.0],
        glass(0xffe98a).shaded(0xffb040, 1.78, 1.42).sized(0.8, 1.0, 0.8),
    );
    rig.joints[flame].glows = true;
    rig.animate("idle", 1.0, |_, pose| pose[flame].scale = Vec3::splat(0.5));
    rig.animate("active", 0.8, |time, pose| {
        let girth = 1.42 + 0.05 * wave(time);
        pose[flame].scale = vec3(girth, 1.0, girth);
    });
    rig
}

pub(super) fn windmill() -> Rig {
    let base = lathe(8, 0xa89cae, &[(1.25, 0.0), (1.2, 0.5), (0.0, 0.5)]);
    let tower = lathe(8, CREAM, &[(1.15, 0.5), (0.78, 3.3)]).shaded(0xe8cfb0, 2.4, 0.5);
    let roof = lathe(8, RED, &[(0.0, 3.25), (1.02, 3.2), (0.72, 3.95), (0.0, 4.6)]);
    let opening = |color| {
        block(color).sized(1.0, 0.9, 0.4) + ball(8, color).sized(0.5, 0.45, 0.21).at(0.0, 0.9, 0.0)
    };
    let door = opening(WOOD).sized(0.72, 0.95, 1.0).at(0.0, 0.0, 1.0);
    let window = opening(0x4f7fd0).sized(0.32, 0.34, 0.5).at(0.0, 1.85, 0.82);
    let spar = block(WOOD).sized(0.09, 2.3, 0.09);
    let slat = |number: u8| {
        block(if number == 3 { RED } else { 0xffffff }).sized(0.62, 0.4, 0.03).at(
            0.33,
            0.5 + 0.45 * f32::from(number),
            0.0,
        )
    };
    let sail = spar + (0..4).map(slat).sum();
    let sails: Shape = (0..4)
        .map(|number: u8| sail.clone().turned(0.0, 0.0, 45.0 + 90.0 * f32::from(number)))
        .sum();
    let hub = lathe(6, WOOD, &[(0.16, -0.5), (0.18, 0.1), (0.0, 0.22)]).turned(90.0, 0.0, 0.0);

    let mut rig = Rig::from((base + tower + roof).faceted() + door + window);
    let wheel = rig.joint(0, [0.0, 3.45, 1.25], (sails + hub).at(0.0, 3.45, 1.25));
    rig.animate("idle", 9.0, |time, pose| pose[wheel].turn.z = -360.0 * time);
    rig
}

pub(super) fn boat() -> Rig {
    let hull = lathe(8, RED, &[(0.0, 0.0), (0.75, 0.0), (1.0, 0.4), (0.0, 0.36)])
        .sized(1.1, 1.0, 0.45)
        .faceted();
    let mast = block(WOOD).sized(0.06, 2.3, 0.06);
    let sail =
        |x: f32, height| cone(4, 0xffffff).sized(0.7, height, 0.05).at(x, 0.55, 0.0).faceted();
    let mut rig = Rig::from(
        hull.painted(CREAM, |_, normal| normal.y > 0.5) + mast + sail(-0.3, 1.8) + sail(0.5, 1.25),
    );
    rig.animate("idle", 4.0, |time, pose| pose[0].turn.z = 4.0 * wave(time));
    rig
}
