//! The fox's sheets. The order of their frames is the one that each `game.toml` counts on.

use super::canvas::{Canvas, within};
use super::grids::Grids;
use super::palette::{CLEAR, color};

/// Of a frame, before its outline.
const WIDTH: i32 = 30;
const HEIGHT: i32 = 22;

/// A part, and the place of its top-left corner.
type Placed<'a> = (&'a Canvas, i32, i32);

const PARTS: &str = include_str!("../../grids/fox.txt");

pub(super) fn sheet() -> Canvas {
    Canvas::sheet(&frames(&Grids::parse(PARTS)), 6)
}

/// With five more frames: a swing ahead, up and down, and two of swimming.
pub(super) fn armed_sheet() -> Canvas {
    let parts = Grids::parse(PARTS);
    let (head, air, tail) = (&parts["head"][2], &parts["airborne"], &parts["tail_up"][1]);
    let (streaming, sword) = (&parts["tail_streaming"], |way| &parts[way][0]);
    let lunge = &parts["running"][0];
    let swim = |step: usize| {
        pose([(&streaming[step], 0, 14), (&parts["running"][3 * step], 9, 16), (head, 11, 7)])
    };
    let mut frames = frames(&parts);
    frames.extend([
        pose([
            (&streaming[0], 0, 13),
            (lunge, 9, 16),
            (head, 9, 7),
            (sword("sword_ahead"), 20, 16),
        ]),
        pose([(tail, 2, 10), (&air[1], 9, 16), (head, 6, 7), (sword("sword_up"), 19, 3)]),
        pose([(tail, 2, 2), (&air[1], 9, 10), (head, 8, 1), (sword("sword_down"), 13, 14)]),
        swim(0),
        swim(1),
    ]);
    Canvas::sheet(&frames, 6)
}

fn frames(parts: &Grids) -> Vec<Canvas> {
    let (heads, air, tails) = (&parts["head"], &parts["airborne"], &parts["tail_up"]);
    let (standing, streaming) = (&parts["standing"][0], &parts["tail_streaming"]);
    let idle = |tail: usize, head: usize, nod: i32| {
        pose([(&tails[tail], 2, 10), (standing, 9, 16), (&heads[head], 8, 6 + nod)])
    };
    let run = |step: usize| {
        let lift = [1, 0, 0][step % 3];
        let (tail, body) = (&streaming[step % 3], &parts["running"][step]);
        pose([(tail, 0, 14), (body, 9, 16 - lift), (&heads[0], 9, 6 - lift)])
    };
    let climb = |step: usize| {
        let (head, tail) = (&parts["head_from_behind"][0], &parts["tail_down"][step]);
        pose([(&parts["climbing"][step], 9, 14), (head, 8, 4), (tail, 12, 16)])
    };

    let mut frames = Vec::new();
    frames.extend([0, 1].into_iter().flat_map(|nod| [0, 1, 2].map(|tail| idle(tail, 0, nod))));
    frames.extend((0..6).map(run));
    frames.extend([
        idle(0, 1, 0),
        pose([(&streaming[2], 0, 16), (&air[0], 9, 15), (&heads[2], 9, 5)]),
        pose([(&tails[0], 2, 8), (&air[1], 9, 16), (&heads[0], 8, 6)]),
        pose([(&tails[2], 2, 8), (&air[1], 9, 16), (&heads[0], 8, 6)]),
        climb(0),
        climb(1),
        pose([(&streaming[1], 0, 14), (&air[2], 10, 17), (&heads[2], 12, 8)]),
        pose([(&tails[1], 4, 9), (&air[3], 10, 16), (&heads[2], 7, 6)]),
        pose([(&tails[2], 2, 8), (&air[1], 9, 15), (&heads[3], 8, 5)]),
    ]);
    frames.extend([(9, 0), (10, 5), (11, 9)].map(|(radius, hole)| smoke(radius, hole)));
    frames
}

/// Parts from the back to the front.
fn pose<const N: usize>(parts: [Placed; N]) -> Canvas {
    let mut frame = Canvas::new(WIDTH, HEIGHT);
    parts.into_iter().for_each(|(part, left, top)| frame.paste(part, left, top));
    frame.outlined()
}

/// A ring that is left where the fox was.
fn smoke(radius: i32, hole: i32) -> Canvas {
    Canvas::from_fn(WIDTH + 2, HEIGHT + 2, |x, y| match (x - WIDTH / 2 - 1, y - HEIGHT / 2 - 1) {
        (x, y) if !within(x, y, radius) || hole > 0 && within(x, y, hole) => CLEAR,
        (x, y) if within(x, y, radius - 2) => color('w'),
        _ => color('y'),
    })
}
