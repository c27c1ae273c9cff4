//! What is in the sky, and the sea beneath it.

use fastrand::Rng;

use super::canvas::{Canvas, within};
use super::land::{WIDTH, spread, wave};
use super::palette::{CLEAR, Ramp, color, translucent};

/// Heaps with flat bases, each about `tall` pixels. The ramp has three steps, from the base up.
pub(super) fn clouds(count: i32, tall: i32, ramp: &Ramp, seed: u64) -> Canvas {
    let mut layer = Canvas::new(WIDTH, 84);
    for (left, mut random) in spread(count, seed) {
        let (length, tall) = (random.i32(36..96), random.i32(tall * 2 / 3..=tall));
        let mut shape = Canvas::new(length + 2 * tall, tall + 6);
        let mut along = 0;
        while along < length {
            let rise = tall * 4 * along * (length - along) / (length * length);
            let radius = 4 + rise * random.i32(25..55) / 100;
            let y = tall + 4 - rise * random.i32(10..45) / 100;
            shape.disc(tall + along, y, radius, |_, _| color('w'));
            shape.disc(tall + along, tall + 4, radius, |_, _| color('w'));
            along += radius + random.i32(1..4);
        }
        let cloud = Canvas::from_fn(shape.width, shape.height, |x, y| {
            let is_under = |right, down| !shape.is_inked(x + right, y - down);
            let step = i32::from(y < tall + 4) + i32::from(is_under(-3, tall / 2) && y < tall + 2);
            if shape.is_inked(x, y) { ramp.at(step) } else { CLEAR }
        });
        layer.paste(&cloud, left, random.i32(0..layer.height - cloud.height));
    }
    layer
}

/// Bands of colour with streaked edges, for a sky that needs more than two.
pub(super) fn bands(height: i32, ramp: &Ramp, steps: i32) -> Canvas {
    Canvas::from_fn(WIDTH, height, |x, y| {
        let streak = (wave(x + 90 * (y / 2), 2, 3) * 4.0) as i32;
        ramp.at((y / 2 * 2 + streak) * steps / height)
    })
}

/// A sun or a moon in rings of its own light. `spots` are each a centre and a radius.
pub(super) fn orb(radius: i32, ramp: &Ramp, spots: &[(i32, i32, i32)]) -> Canvas {
    let centre = radius * 2;
    let mut orb = Canvas::new(2 * centre + 1, 2 * centre + 1);
    for (tenths, alpha) in [(20, 20), (16, 44), (13, 80)] {
        orb.disc(centre, centre, radius * tenths / 10, |_, _| translucent(ramp.at(0), alpha));
    }
    orb.disc(centre, centre, radius, |x, y| ramp.at(within(x + 2, y + 2, radius).into()));
    for &(x, y, radius) in spots {
        orb.disc(centre + x, centre + y, radius, |_, _| ramp.at(0));
    }
    orb
}

/// Stars, and a curtain of northern lights.
pub(super) fn night() -> Canvas {
    let glow = Ramp::new("iL iG AG A aA v");
    let mut layer = Canvas::from_fn(WIDTH, 200, |x, y| {
        let hem = 104 + (wave(x, 2, 9) * 20.0) as i32;
        let length = 34.0 + wave(x / 2 * 2, 23, 4) * 9.0 + wave(x, 3, 5) * 26.0;
        match ((hem - y) as f32 / length * 6.0).floor() as i32 {
            step @ 0..6 => translucent(glow.at(step), 170 - 29 * step as u8),
            _ => CLEAR,
        }
    });
    for (x, mut random) in spread(150, 1) {
        let y = random.i32(0..layer.height);
        if random.u8(..12) == 0 {
            layer.disc(x, y, 1, |_, _| color('V'));
            layer.put(x, y, color('w'));
        } else {
            layer.put(x, y, color(if random.bool() { 'v' } else { 'l' }));
        }
    }
    layer
}

/// Water to the horizon, which glitters under `sun_x`. The last step of the ramp is the glitter.
pub(super) fn sea(height: i32, ramp: &Ramp, sun_x: i32) -> Canvas {
    let band = |y: i32| 3 - ((y as f32).sqrt() / 2.3) as i32;
    let mut layer = Canvas::from_fn(WIDTH, height, |x, y| {
        ramp.at(band((y + (wave(x + 37 * y, 9, 1) * y as f32 / 7.0) as i32).max(0)))
    });
    let mut random = Rng::with_seed(6);
    for y in (0..height).step_by(2) {
        let mut streak = |x: i32, length: i32, step| {
            (x - length..x + length).for_each(|x| layer.put(x, y, ramp.at(step)));
        };
        streak(random.i32(0..WIDTH), 3 + y / 8, band(y) + 1);
        streak(random.i32(0..WIDTH), 2 + y / 12, band(y) + 1);
        streak(sun_x + random.i32(-4 - y / 2..=4 + y / 2), random.i32(4..20) - y / 6, 5);
    }
    layer
}

/// Slanting shafts of sunlight.
pub(super) fn sunbeams() -> Canvas {
    let mut layer = Canvas::new(WIDTH, 300);
    for (left, mut random) in spread(5, 12) {
        let width = random.i32(10..34);
        for y in 0..layer.height {
            let light = translucent(color('c'), (60 - y / 30 * 6) as u8);
            (0..width).for_each(|x| layer.put(left + x + y / 2, y, light));
        }
    }
    layer
}
