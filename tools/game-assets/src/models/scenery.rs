//! The plants, rocks, isles and sea of Windfall.

use glam::{Vec3, vec3};

use super::shape::{Corner, Shape, ball, block, cone, lathe, rgb, scatter};
use super::{CREAM, RED, WOOD};

/// The colours of the top and of the underside of a clump of leaves.
pub(super) type Leaves = (u32, u32);
pub(super) const GREEN: Leaves = (0x9be04e, 0x2f9a5c);
pub(super) const PINK: Leaves = (0xffd3de, 0xf078a8);
pub(super) const GOLD: Leaves = (0xffd94f, 0xf0803a);

/// Balls of leaves, each a centre and a radius.
fn clumps(sides: usize, (light, dark): Leaves, balls: &[[f32; 4]]) -> Shape {
    let clump = |(seed, &[x, y, z, radius]): (u64, &[f32; 4])| {
        ball(sides, light)
            .shaded(dark, 0.7, -0.9)
            .rough(0.11, seed)
            .sized(radius, radius * 0.86, radius)
            .at(x, y, z)
    };
    (0..).zip(balls).map(clump).sum()
}

pub(super) fn tree(leaves: Leaves) -> Shape {
    let trunk = lathe(6, WOOD, &[(0.3, 0.0), (0.18, 0.3), (0.14, 1.1), (0.17, 1.9)]).faceted();
    let bough =
        cone(5, WOOD).sized(0.11, 1.1, 0.11).turned(0.0, 0.0, 42.0).at(0.0, 1.0, 0.0).faceted();
    let crown = [[0.05, 2.65, 0.0, 1.0], [-0.8, 2.05, 0.15, 0.68], [0.78, 2.1, 0.2, 0.72]];
    trunk + bough + clumps(8, leaves, &crown)
}

pub(super) fn apple_tree() -> Shape {
    let apples = [
        (-0.9, 1.95, 0.78),
        (-0.3, 2.75, 0.9),
        (0.45, 2.95, 0.8),
        (0.7, 2.0, 0.9),
        (1.25, 2.25, 0.65),
    ];
    tree(GREEN)
        + apples.into_iter().map(|(x, y, z)| ball(5, 0xff4a3d).scaled(0.13).at(x, y, z)).sum()
}

pub(super) fn pine() -> Shape {
    let tier = |number: u8| {
        let (radius, y) = (0.95 - 0.22 * f32::from(number), 0.5 + 0.75 * f32::from(number));
        cone(7, 0x5fcb7a)
            .shaded(0x1f8068, 0.9, 0.0)
            .rough(0.05, number.into())
            .sized(radius, 1.35, radius)
            .at(0.0, y, 0.0)
    };
    block(WOOD).sized(0.26, 0.6, 0.26) + (0..3).map(tier).sum()
}

pub(super) fn bush() -> Shape {
    clumps(6, GREEN, &[[0.0, 0.4, 0.0, 0.55], [-0.52, 0.27, 0.1, 0.38], [0.5, 0.25, 0.15, 0.35]])
}

pub(super) fn rock() -> Shape {
    let stone = |seed| ball(6, 0xd6cfe0).shaded(0x8d86ab, 0.8, -0.6).rough(0.18, seed);
    stone(1).sized(0.5, 0.45, 0.42).at(0.0, 0.3, 0.0) + stone(2).scaled(0.22).at(0.55, 0.1, 0.25)
}

/// Grass, with flowers of that colour among it.
pub(super) fn flowers(petals: u32) -> Shape {
    let blade = |lean: f32| {
        cone(3, 0xa8e85a).shaded(0x3fa048, 0.9, 0.0).sized(0.05, 0.34, 0.05).turned(0.0, 0.0, lean)
    };
    let tuft = || blade(-28.0) + blade(2.0).scaled(1.2) + blade(30.0);
    let flower = |x, height, z| {
        let head = lathe(6, petals, &[(0.0, -0.03), (0.12, 0.02), (0.0, 0.03)])
            + cone(5, 0xffc53a).sized(0.05, 0.07, 0.05).at(0.0, 0.02, 0.0);
        (cone(3, 0x3fa048).sized(0.025, height, 0.025)
            + head.turned(50.0, 0.0, 0.0).at(0.0, height, 0.0))
        .at(x, 0.0, z)
    };
    tuft().at(-0.1, 0.0, 0.1)
        + tuft().at(0.42, 0.0, -0.3)
        + flower(-0.35, 0.34, -0.1)
        + flower(0.05, 0.48, -0.25)
        + flower(0.3, 0.3, 0.15)
}

/// One unit of it.
pub(super) fn fence() -> Shape {
    let picket = |x| {
        (block(CREAM).sized(0.17, 0.66, 0.06)
            + cone(4, CREAM).sized(0.12, 0.14, 0.043).at(0.0, 0.66, 0.0).faceted())
        .at(x, 0.0, 0.0)
    };
    let rail = |y| block(0xe8d5b8).sized(1.0, 0.09, 0.05).at(0.0, y, -0.05);
    picket(-1.0 / 3.0) + picket(0.0) + picket(1.0 / 3.0) + rail(0.16) + rail(0.46)
}

pub(super) fn cloud() -> Shape {
    let balls = [
        [0.0, 0.5, 0.0, 1.0],
        [-1.2, 0.2, 0.1, 0.7],
        [1.15, 0.25, 0.1, 0.75],
        [2.0, 0.05, 0.0, 0.45],
        [-1.95, 0.0, 0.0, 0.4],
    ];
    clumps(8, (0xffffff, 0xffd9d2), &balls)
}

/// A grassy stack of rock, with trees and perhaps a lighthouse. The sea comes up to its foot.
pub(super) fn isle(seed: u64, has_lighthouse: bool) -> Shape {
    let outline =
        [(4.6, -0.3), (3.7, 0.35), (3.1, 0.6), (2.9, 2.0), (3.1, 2.5), (2.0, 2.9), (0.0, 3.0)];
    let land = lathe(9, 0xdd9a68, &outline)
        .rough(0.25, seed)
        .painted(0xffe6ae, |at, _| at.y < 0.55)
        .painted(0x8fd455, |at, _| at.y > 2.15);
    let small =
        |leaves| block(WOOD).sized(0.2, 0.8, 0.2) + clumps(6, leaves, &[[0.0, 1.3, 0.0, 0.8]]);
    let trees = small(if has_lighthouse { GREEN } else { PINK }).at(-1.6, 2.6, 0.9)
        + pine().scaled(0.7).at(1.8, 2.6, 0.2);
    let tower = lathe(
        8,
        CREAM,
        &[(0.75, 0.0), (0.68, 0.9), (0.61, 1.8), (0.54, 2.7), (0.47, 3.6), (0.7, 3.7), (0.0, 3.7)],
    );
    let tower = tower.painted(RED, |at, _| (at.y / 0.9) as u8 % 2 == 1)
        + lathe(8, 0xffe98a, &[(0.36, 3.7), (0.36, 4.3)]);
    let lighthouse = (tower + cone(8, RED).sized(0.6, 0.6, 0.6).at(0.0, 4.3, 0.0)).faceted();
    land + trees
        + if has_lighthouse { lighthouse } else { pine() + small(GOLD).at(0.7, -0.1, 1.4) }
            .at(0.0, 2.8, -0.3)
}

/// A strip that meets its own copies on each side. Its waves grow longer towards the back.
pub(super) fn sea() -> Shape {
    const COLUMNS: i16 = 8;
    const ROWS: i16 = 26;
    let point = |column: i16, row: i16| {
        let place = vec3((column % COLUMNS).into(), 0.0, row.into());
        let inner = if column % COLUMNS == 0 { 0.0 } else { 0.6 };
        let back = f32::from(row) + 0.3 * scatter(place, 1);
        vec3(
            2.0 * f32::from(column) + inner * scatter(place, 2),
            0.1 * scatter(place, 3),
            -back * 1.3 - back.powi(3) / 180.0,
        )
    };
    let triangle = |points: [Vec3; 3]| {
        let shade = 0.5 + 0.5 * scatter(points.iter().sum(), 4);
        let color = rgb(0x25b2d2).lerp(rgb(0x38c2d8), shade);
        points.map(|position| Corner { position, normal: Vec3::Y, color })
    };
    let cells = (0..ROWS).flat_map(|row| (0..COLUMNS).map(move |column| (column, row)));
    let triangles = cells.flat_map(|(x, y)| {
        let [a, b, c, d] = [point(x, y), point(x + 1, y), point(x + 1, y + 1), point(x, y + 1)];
        if (x + y) % 2 == 0 { [[a, b, c], [a, c, d]] } else { [[a, b, d], [b, c, d]] }.map(triangle)
    });
    Shape(triangles.collect()).faceted()
}
