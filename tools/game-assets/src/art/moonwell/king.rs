//! The Toad King, who is painted from ellipses so that he can squat, leap and swell.

use crate::art::canvas::Canvas;
use crate::art::grids::Grids;
use crate::art::palette::{CLEAR, Ramp, color};

/// Of a frame, before its outline.
const SIZE: i32 = 54;
const MIDDLE: i32 = SIZE / 2;

/// Half the body's width and height, and how far it is off the ground, in pixels.
struct Pose(i32, i32, i32);

/// Two frames at rest, then squatting, leaping, two frames swollen, and hurt in each shape.
pub(super) fn sheet(parts: &Grids, skin: &str) -> Canvas {
    let frame = |pose, eye: usize, skin| draw(pose, parts, &parts["eye"][eye], &Ramp::new(skin));
    let flash = "p pw pw w w";
    Canvas::strip(&[
        frame(Pose(21, 15, 1), 0, skin),
        frame(Pose(22, 14, 1), 0, skin),
        frame(Pose(25, 11, 0), 1, skin),
        frame(Pose(18, 17, 6), 0, skin),
        frame(Pose(22, 20, 1), 0, skin),
        frame(Pose(21, 21, 1), 0, skin),
        frame(Pose(22, 14, 1), 1, flash),
        frame(Pose(22, 20, 1), 1, flash),
    ])
}

/// He faces the front, so the left half is painted and then mirrored.
fn draw(Pose(wide, tall, lift): Pose, parts: &Grids, eye: &Canvas, skin: &Ramp) -> Canvas {
    let (mut half, top) = (Canvas::new(MIDDLE, SIZE), SIZE - lift - 2 * tall);
    let (eye_x, mouth) = (MIDDLE - wide * 3 / 5, top + tall * 3 / 4);
    ellipse(&mut half, (MIDDLE - wide + 5, SIZE - lift - 6), (7, 6 + lift / 2), skin);
    ellipse(&mut half, (MIDDLE, top + tall), (wide, tall), skin);
    // The moon that he swallowed shines through his belly.
    let (belly, glow) = ((wide * 3 / 5, tall / 2), Ramp::new("T Tc c wy w"));
    ellipse(&mut half, (MIDDLE, top + tall * 3 / 2 - 1), belly, &glow);
    ellipse(&mut half, (MIDDLE - wide + 5, SIZE - 2), (7, 2), skin);
    ellipse(&mut half, (eye_x, top + 3), (6, 6), skin);
    half.paste(eye, eye_x - 4, top - 1);
    for x in MIDDLE - wide * 3 / 4..MIDDLE {
        half.put(x, mouth + (MIDDLE - x).pow(2) / 90, color('k'));
        half.put(x, mouth + (MIDDLE - x).pow(2) / 90 + 1, skin.at(4));
    }
    for (x, y) in [(MIDDLE - 3, mouth - 3), (MIDDLE - wide + 4, mouth + 5), (eye_x - 5, mouth - 1)]
    {
        half.put(x, y, skin.at(0));
    }
    let (mut whole, crown) = (half.mirrored(), &parts["crown"][0]);
    whole.paste(crown, MIDDLE - crown.width / 2, top - crown.height + 1);
    whole.outlined()
}

/// Lit from above, and darkest at its rim.
fn ellipse(canvas: &mut Canvas, centre: (i32, i32), (wide, tall): (i32, i32), ramp: &Ramp) {
    let shape = Canvas::from_fn(canvas.width, canvas.height, |x, y| {
        let part = |at: i32, of: i32, radius: i32| ((at - of) as f32 + 0.5) / radius as f32;
        let (across, down) = (part(x, centre.0, wide), part(y, centre.1, tall));
        let light = 4.6 - 2.6 * across.hypot(down + 0.45) + ((x + y) % 2) as f32 * 0.2;
        if across.hypot(down) > 1.0 { CLEAR } else { ramp.at(light as i32) }
    });
    canvas.paste(&shape, 0, 0);
}
