//! Aseprite's blend modes, by their numbers in a file.
//!
//! The formulas are those of the W3C's "Compositing and Blending", with addition, subtraction and
//! division. They are rounded as Aseprite rounds them, and alpha is not premultiplied.

use std::array::from_fn;
use std::ops::RangeInclusive;

use gamma_engine::render::Color;
use glam::DVec3;

/// Hue, saturation, colour and luminosity, which do not treat the channels one by one.
pub(super) const OF_WHOLE_COLORS: RangeInclusive<u16> = 12..=15;

/// Red, green, blue and alpha, from 0 to 255.
type Channels = [i32; 4];

#[inline]
pub(super) fn blend(under: Color, over: Color, mode: u16, opacity: u8) -> Color {
    let alpha = product(over.0[3], opacity);
    let [red, green, blue, _] = over.0;
    if alpha == 0 {
        return under;
    } else if under.0[3] == 0 || mode == 0 && alpha == u8::MAX {
        return Color([red, green, blue, alpha]);
    }
    let [under, over] = [under.0, [red, green, blue, alpha]].map(|it| it.map(i32::from));
    let mut result = cover(under, over);
    if mode != 0 {
        // The more opaque the two are, the more the mode counts against plain covering.
        let [red, green, blue] = mix(under, over, mode);
        let mixed = cover(under, [red, green, blue, over[3]]);
        for share in [under[3], times(under[3], over[3])] {
            result = from_fn(|at| result[at] + times(mixed[at] - result[at], share));
        }
    }
    Color(result.map(|channel| channel as u8))
}

/// Two opacities as one.
pub(super) fn product(one: u8, other: u8) -> u8 {
    times(one.into(), other.into()) as u8
}

/// Multiplies as if 255 were 1.
fn times(one: i32, other: i32) -> i32 {
    let rounded = one * other + 128;
    (rounded + (rounded >> 8)) >> 8
}

/// Divides as if 255 were 1, and gives at most that. Zero over zero is zero.
fn ratio(above: i32, below: i32) -> i32 {
    match above {
        0 => 0,
        _ if above >= below => 255,
        _ => (above * 255 + below / 2) / below,
    }
}

/// The normal mode. At least one of the two must not be transparent.
fn cover(under: Channels, over: Channels) -> Channels {
    let alpha = over[3] + under[3] - times(under[3], over[3]);
    from_fn(|at| if at == 3 { alpha } else { under[at] + (over[at] - under[at]) * over[3] / alpha })
}

/// The colour that a mode makes of two opaque ones.
fn mix(under: Channels, over: Channels, mode: u16) -> [i32; 3] {
    if !OF_WHOLE_COLORS.contains(&mode) {
        return from_fn(|at| mix_channel(under[at], over[at], mode));
    }
    let [under, over] =
        [under, over].map(|it| DVec3::from_array(from_fn(|at| it[at].into())) / 255.0);
    let mixed = match mode {
        12 => with_luminosity(with_saturation(over, under), under),
        13 => with_luminosity(with_saturation(under, over), under),
        14 => with_luminosity(over, under),
        _ => with_luminosity(under, over),
    };
    (mixed * 255.0).as_ivec3().to_array()
}

fn mix_channel(under: i32, over: i32, mode: u16) -> i32 {
    let screen = |one, other| one + other - times(one, other);
    let hard_light = |base, light| match light {
        ..128 => times(base, 2 * light),
        _ => screen(base, 2 * light - 255),
    };
    match mode {
        1 => times(under, over),
        2 => screen(under, over),
        3 => hard_light(over, under),
        4 => under.min(over),
        5 => under.max(over),
        6 => ratio(under, 255 - over),
        7 => 255 - ratio(255 - under, over),
        8 => hard_light(under, over),
        9 => (soft_light(f64::from(under) / 255.0, f64::from(over) / 255.0) * 255.0 + 0.5) as i32,
        10 => (under - over).abs(),
        11 => under + over - 2 * times(under, over),
        16 => (under + over).min(255),
        17 => (under - over).max(0),
        18 => ratio(under, over),
        _ => over,
    }
}

fn soft_light(base: f64, light: f64) -> f64 {
    let brightest = match base {
        ..=0.25 => ((16.0 * base - 12.0) * base + 4.0) * base,
        _ => base.sqrt(),
    };
    let room = if light <= 0.5 { base * (1.0 - base) } else { brightest - base };
    base + (2.0 * light - 1.0) * room
}

fn with_saturation(color: DVec3, of: DVec3) -> DVec3 {
    let saturation = |color: DVec3| color.max_element() - color.min_element();
    match saturation(color) {
        0.0 => DVec3::ZERO,
        own => (color - color.min_element()) * saturation(of) / own,
    }
}

/// A colour that would leave the range is drawn towards the grey of the same luminosity.
fn with_luminosity(color: DVec3, of: DVec3) -> DVec3 {
    let luminosity = |color: DVec3| color.dot(DVec3::new(0.3, 0.59, 0.11));
    let color = color + (luminosity(of) - luminosity(color));
    let (grey, low, high) = (luminosity(color), color.min_element(), color.max_element());
    if low < 0.0 {
        grey + (color - grey) * grey / (grey - low)
    } else if high > 1.0 {
        grey + (color - grey) * (1.0 - grey) / (high - grey)
    } else {
        color
    }
}
