//! Distant land, in layers that repeat from side to side.

use std::f32::consts::TAU;

use fastrand::Rng;

use super::canvas::Canvas;
use super::palette::{CLEAR, Ramp, color};

/// Of every layer, in pixels: more than a wide screen shows at once.
pub(super) const WIDTH: i32 = 512;

/// A line between about -1 and 1 that repeats with the layer, with some `bumps` and finer ones.
pub(super) fn wave(x: i32, bumps: i32, seed: u64) -> f32 {
    let mut random = Rng::with_seed(seed);
    let harmonic = |(times, weight): (i32, f32)| {
        (TAU * ((x * times) as f32 / WIDTH as f32 + random.f32())).sin() * weight
    };
    [(bumps, 0.6), (2 * bumps + 1, 0.3), (5 * bumps + 2, 0.1)].map(harmonic).iter().sum()
}

/// Places for `count` things, roughly evenly across the layer.
pub(super) fn spread(count: i32, seed: u64) -> impl Iterator<Item = (i32, Rng)> {
    let mut random = Rng::with_seed(seed);
    (0..count).map(move |index| {
        (index * WIDTH / count + random.i32(0..=WIDTH / count * 2 / 3), random.fork())
    })
}

/// Peaks with a lit and a shaded face. The ramp has those two of rock, two of snow, and the mist.
pub(super) fn mountains(height: i32, peaks: i32, ramp: &Ramp, seed: u64) -> Canvas {
    let mut layer = Canvas::new(WIDTH, height);
    let mut summits: Vec<_> = (0..)
        .zip(spread(peaks, seed))
        .map(|(index, (x, mut random))| (index % 2 * height / 5 + random.i32(0..height / 7), x))
        .collect();
    summits.sort_unstable();
    for (top, centre) in summits {
        let crag = |at: i32, bumps, size: f32, which| {
            (wave(at, bumps, seed + centre as u64 + which) * size) as i32
        };
        for down in 0..height - top {
            let rough = (down as f32 / 4.0).min(6.0);
            let half = |side| down * 11 / 10 + crag(down, 13, rough, side);
            let (ridge, y) = (down / 5 + crag(down, 17, rough * 1.4, 2), top + down);
            for across in -half(0)..=half(1) {
                let is_snow = y < height * 3 / 10 + crag(across, 19, 10.0, 3);
                let shade = 2 * i32::from(is_snow) + i32::from(across < ridge);
                layer.put(centre + across, y, ramp.at(shade));
            }
        }
    }
    layer.paste(&bank(height * 2 / 5, 9, ramp, 4, seed), 0, height - height * 2 / 5);
    layer
}

/// A row of round heaps, as of mist or far trees, in one step of a ramp.
pub(super) fn bank(height: i32, size: i32, ramp: &Ramp, step: i32, seed: u64) -> Canvas {
    let top = |x| 2 * size + 6 + (wave(x, 3, seed) * 6.0) as i32;
    let mut layer =
        Canvas::from_fn(WIDTH, height, |x, y| if y > top(x) { ramp.at(step) } else { CLEAR });
    for (x, mut random) in spread(WIDTH * 3 / 4 / size, seed) {
        layer.disc(x, top(x), random.i32(size / 2..=size * 3 / 2), |_, _| ramp.at(step));
    }
    layer
}

/// Rolling ground with a light rim, on which stand `count` of what `plant` draws.
pub(super) fn hills(
    height: i32,
    ramp: &Ramp,
    (count, plant): (i32, impl Fn(&mut Rng) -> Canvas),
    seed: u64,
) -> Canvas {
    let top = |x| 56 + (wave(x, 2, seed) * 15.0) as i32;
    let mut layer = Canvas::new(WIDTH, height);
    for (x, mut random) in spread(count, seed) {
        let plant = plant(&mut random);
        layer.paste(&plant, x - plant.width / 2, top(x) + 3 + random.i32(0..4) - plant.height);
    }
    let ground = Canvas::from_fn(WIDTH, height, |x, y| {
        let fold = 16 + (wave(x, 4, seed + 1) * 11.0) as i32;
        match y - top(x) {
            ..0 => CLEAR,
            0..2 => ramp.at(2),
            depth => ramp.at(i32::from(depth < fold + (x + y) % 2 * 3)),
        }
    });
    layer.paste(&ground, 0, 0);
    layer
}

/// Tall trees under a roof of leaves, rising from undergrowth of height `floor`.
pub(super) fn forest(count: i32, girth: i32, floor: i32, ramp: &Ramp, seed: u64) -> Canvas {
    const HEIGHT: i32 = 320;
    let mut layer = Canvas::new(WIDTH, HEIGHT);
    for (centre, mut random) in spread(count, seed) {
        let (half, lean) = (random.i32(girth * 2 / 3..=girth), random.u64(..));
        let middle = |y| centre + (wave(y, 1, lean) * 5.0) as i32;
        for y in 0..HEIGHT {
            let half = half + (y - HEIGHT + floor + 10).clamp(0, 40).pow(2) * girth / 1200;
            for across in -half..=half {
                let is_lit = across < (wave(y, 14, lean) * 2.0) as i32 - half / 2;
                layer.put(middle(y) + across, y, ramp.at(is_lit.into()));
            }
        }
        for side in [-1, 1] {
            let (fork, length) = (random.i32(115..185), random.i32(24..44));
            for along in 0..length {
                let (x, y) = (middle(fork) + side * along, fork - along / 2 - along * along / 60);
                layer.disc(x, y, 1 + girth * (length - along) / (3 * length), |_, _| ramp.at(0));
            }
            let leaves = super::plants::crown(64, 30, ramp, lean);
            let y = fork - length / 2 - length * length / 60;
            layer.paste(&leaves, middle(fork) + side * length - 32, y - 20);
        }
    }
    let roof = bank(floor + 14, 10, ramp, 0, seed + 1);
    layer.paste(
        &Canvas::from_fn(WIDTH, roof.height, |x, y| roof.get(x, roof.height - 1 - y)),
        0,
        0,
    );
    layer.paste(&bank(floor, 7, ramp, 1, seed + 2), -1, HEIGHT - floor - 2);
    layer.paste(&bank(floor, 7, ramp, 0, seed + 2), 0, HEIGHT - floor);
    layer
}

/// Towers of layered rock, with surf at their feet.
pub(super) fn stacks(height: i32, count: i32, ramp: &Ramp, seed: u64) -> Canvas {
    let mut layer = Canvas::new(WIDTH, height);
    for (centre, mut random) in spread(count, seed) {
        let (top, half) = (random.i32(0..height / 2), random.i32(height / 12..height / 6));
        let (mut left, mut right, mut y) = (-half, half, top);
        while y < height {
            let thickness = random.i32(5..15);
            let shadow = left + (right - left) * random.i32(55..75) / 100;
            for down in 0..thickness {
                let inset = i32::from(down == 0 || down == thickness - 1);
                for x in left + inset..=right - inset {
                    let is_rim = y + down < top + 3 || x > right - 2;
                    let is_lit = x > shadow && down < thickness - 1;
                    layer.put(
                        centre + x,
                        y + down,
                        ramp.at(if is_rim { 2 } else { is_lit.into() }),
                    );
                }
            }
            (left, right, y) = (left - random.i32(-1..4), right + random.i32(-1..4), y + thickness);
        }
        for (inset, y) in [(-1, height - 2), (-5, height - 1)] {
            (left + inset..right - inset).for_each(|x| layer.put(centre + x, y, color('p')));
        }
    }
    layer
}

/// A cave's floor and roof, with teeth of rock that here and there meet.
pub(super) fn cavern(teeth: i32, depth: i32, ramp: &Ramp, seed: u64) -> Canvas {
    const HEIGHT: i32 = 320;
    let mut layer = Canvas::new(WIDTH, HEIGHT);
    for (side, seed) in [(0, seed), (HEIGHT - 1, seed + 1)] {
        for (centre, mut random) in spread(teeth, seed) {
            let length = depth + random.i32(3..12).pow(2);
            for along in 0..length {
                let left = length - along;
                let half = (left / 8 + left * left / 900).min(30) + (along + centre) / 7 % 2;
                for across in -half..=half {
                    let is_lit = across < -half / 2 && along > depth / 2 + across % 3 * 5;
                    layer.put(centre + across, (side - along).abs(), ramp.at(is_lit.into()));
                }
            }
        }
    }
    for (x, mut random) in spread(70, seed) {
        let y = random.i32(0..HEIGHT);
        if layer.is_inked(x, y) {
            layer.disc(x, y, 1, |right, down| ramp.at(2 + i32::from(right == 0 && down == 0)));
        }
    }
    layer
}
