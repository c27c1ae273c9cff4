//! Trees and bushes, for the levels and for their backdrops.

use fastrand::Rng;

use super::canvas::{Canvas, within};
use super::palette::{CLEAR, Ramp};

pub(super) fn all() -> Vec<(&'static str, Canvas)> {
    let (bark, spring) = (Ramp::new("b B t"), Ramp::new("d g gG G GL L"));
    let (summer, autumn) = (Ramp::new("kd d dg g gG G"), Ramp::new("bR R rO o Y y"));
    let blossom = Ramp::new("Rv rV rp p pw w");
    vec![
        ("oak", tree(72, 84, &spring, &bark, 3)),
        ("cherry", tree(60, 66, &blossom, &bark, 8)),
        ("elm", tree(88, 116, &summer, &Ramp::new("kb b B"), 5)),
        ("maple", tree(62, 70, &autumn, &bark, 11)),
        ("bush", bush(&spring)),
        ("thicket", bush(&summer)),
        ("heather", bush(&autumn)),
        ("fir", fir(66, &Ramp::new("kd d dg V l w"))),
    ]
}

/// Clumps of leaves within an ellipse, lit from the top left. Its ramp has six steps.
pub(super) fn crown(width: i32, height: i32, leaves: &Ramp, seed: u64) -> Canvas {
    let (mut crown, mut random) = (Canvas::new(width, height), Rng::with_seed(seed));
    let size = (height / 7).clamp(3, 8);
    let (reach_x, reach_y) = (width / 2 - size - 2, height / 2 - size - 2);
    let mut clumps = Vec::new();
    while (clumps.len() as i32) < width * height / (size * size) {
        let (across, down) = (random.i32(-100..=100), random.i32(-100..=100));
        clumps.extend(within(across, down, 100).then_some((across, down)));
    }
    // The lightest are painted last.
    clumps.sort_by_key(|&(across, down)| -(across + 2 * down));
    for (across, down) in clumps.into_iter().step_by(2) {
        let (x, y) = (width / 2 + across * reach_x / 100, height / 2 + down * reach_y / 100);
        let (radius, tone) = (size - random.i32(0..2), (290 - across - 2 * down) / 105);
        crown.disc(x, y, radius + 1, |right, down| {
            // Notches in the rim make it leafy.
            let notch = (x + right + (y + down) % 2 * 2) % 4 / 2;
            match (within(right, down, radius + notch), within(right + 1, down + 2 + notch, radius))
            {
                (false, _) => CLEAR,
                (true, true) => leaves.at(tone.min(4) + i32::from(down < notch - radius / 2)),
                (true, false) => leaves.at(tone.min(4) - 1),
            }
        });
    }
    crown
}

pub(super) fn tree(width: i32, height: i32, leaves: &Ramp, bark: &Ramp, seed: u64) -> Canvas {
    let girth = (width / 16).max(1);
    let mut tree = Canvas::from_fn(width, height, |x, y| {
        let up = height - 1 - y;
        let half = girth + (6 - up).max(0).pow(2) * girth / 24;
        let across = x - width / 2 - ((up as f32 / 11.0).sin() * girth as f32 / 2.5) as i32;
        let is_bough = (across.abs() - (up - height / 4)).abs() <= 1 && across.abs() < width / 5;
        let is_furrow = (across + up / 7 * 2).rem_euclid(4) == 0 && up % 7 != 0;
        match across {
            _ if y < height / 3 || across.abs() > half && !is_bough => CLEAR,
            _ if up > height * 3 / 10 || across > half - 2 => bark.at(0),
            _ => bark.at(i32::from(across < 0) + i32::from(!is_furrow)),
        }
    });
    let (side, middle) = (width * 11 / 20, width * 3 / 4);
    tree.paste(&crown(side, height * 2 / 5, leaves, seed), width - side, height * 3 / 10);
    tree.paste(&crown(middle, height * 11 / 20, leaves, seed + 1), (width - middle) / 2, 0);
    tree.paste(&crown(side, height * 2 / 5, leaves, seed + 2), 0, height / 3);
    tree
}

fn bush(leaves: &Ramp) -> Canvas {
    let mut bush = Canvas::new(40, 18);
    bush.paste(&crown(24, 22, leaves, 2), 16, 4);
    bush.paste(&crown(30, 30, leaves, 4), 0, 0);
    bush
}

/// Tiers of boughs. Its ramp has three steps of needles, and three of what lies on them.
pub(super) fn fir(height: i32, ramp: &Ramp) -> Canvas {
    let (width, tier) = (height * 3 / 5, (height / 6).max(4));
    Canvas::from_fn(width, height, |x, y| {
        let across = x - width / 2;
        let along = y - across.abs() / 3 + across.rem_euclid(3) / 2;
        let (number, down) = (along / tier, along % tier);
        let half = (number * tier * 2 / 9 + down * 3 / 5).min(width / 2 - 1);
        let lit = i32::from(across <= half / 4);
        if along >= tier * 5 || along < 0 {
            if along > 0 && across.abs() <= height / 30 { ramp.at(0) } else { CLEAR }
        } else if across.abs() > half {
            CLEAR
        } else if number > 0 && down < tier / 4 {
            ramp.at(lit)
        } else if down < tier * 2 / 3 + (across / 2).rem_euclid(2) {
            ramp.at(3 + lit + i32::from(across < -half / 3))
        } else {
            ramp.at(1 + lit)
        }
    })
}
