//! Each level's layers, from the farthest to the nearest. Distance is haze in the sky's colour.

use fastrand::Rng;

use super::canvas::Canvas;
use super::land::{cavern, forest, hills, mountains, stacks};
use super::palette::Ramp;
use super::plants::{crown, fir, tree};
use super::sky::{bands, clouds, night, orb, sea, sunbeams};

type Layers = Vec<(&'static str, Canvas)>;

pub(super) fn all() -> Layers {
    [meadow(), wood(), cliffs(), cave(), peak()].concat()
}

fn meadow() -> Layers {
    let hazy = |steps, percent| Ramp::new(steps).hazed("iAi", percent);
    let copse = |random: &mut Rng| {
        crown(random.i32(16..30), random.i32(14..20), &hazy("g g gG gG G G", 62), random.u64(..))
    };
    let orchard = |random: &mut Rng| {
        let (size, leaves) = (random.i32(30..42), hazy("dg g g gG G GL", 38));
        tree(size, size + 2, &leaves, &hazy("d d dg", 38), random.u64(..999))
    };
    vec![
        ("meadow_clouds", clouds(4, 24, &Ramp::new("iAl iww w"), 2)),
        ("meadow_mountains", mountains(176, 6, &hazy("av aV l w iw", 52), 3)),
        ("meadow_far", hills(140, &hazy("gG G GL", 60), (26, copse), 5)),
        ("meadow_near", hills(126, &hazy("g gG GL", 36), (7, orchard), 12)),
    ]
}

fn wood() -> Layers {
    let hazy = |percent| Ramp::new("d dg dg g g gG").hazed("Lii", percent);
    vec![
        ("wood_far", forest(13, 4, 128, &hazy(74), 1)),
        ("wood_middle", forest(8, 7, 106, &hazy(48), 2)),
        ("wood_beams", sunbeams()),
        ("wood_near", forest(4, 12, 82, &hazy(24), 7)),
    ]
}

fn cliffs() -> Layers {
    vec![
        ("cliffs_sky", bands(150, &Ramp::new("vV vVVp Vp Vpp p ppY pY pYy yp yc"), 10)),
        ("cliffs_sun", orb(26, &Ramp::new("yc wc"), &[])),
        ("cliffs_clouds", clouds(5, 11, &Ramp::new("wy pc cpp"), 7)),
        ("cliffs_sea", sea(104, &Ramp::new("v vV Vp p pc wy"), 272)),
        ("cliffs_far", stacks(40, 7, &Ramp::new("v vr Y").hazed("p", 55), 21)),
        ("cliffs_near", stacks(124, 3, &Ramp::new("N vR Y").hazed("Vp", 38), 4)),
    ]
}

fn cave() -> Layers {
    vec![
        ("cave_far", cavern(17, 74, &Ramp::new("Nv v A i"), 1)),
        ("cave_near", cavern(12, 44, &Ramp::new("nN Nv r p"), 6)),
    ]
}

fn peak() -> Layers {
    let hazy = |steps, percent| Ramp::new(steps).hazed("Nav", percent);
    let firs = |tallest, percent| {
        move |random: &mut Rng| {
            fir(random.i32(tallest * 3 / 5..tallest), &hazy("kn kn n N v V", percent))
        }
    };
    vec![
        ("peak_stars", night()),
        ("peak_moon", orb(15, &Ramp::new("l w"), &[(-5, -4, 3), (4, 5, 4), (5, -6, 1)])),
        ("peak_mountains", mountains(180, 5, &hazy("Nv v V l vV", 22), 9)),
        ("peak_far", hills(132, &hazy("N v V", 50), (48, firs(30, 55)), 4)),
        ("peak_near", hills(116, &hazy("n N v", 15), (17, firs(46, 20)), 7)),
    ]
}
