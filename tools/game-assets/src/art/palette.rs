//! The game's colours, each known by one character. Any other colour is a mix of two of these.

pub(super) type Color = [u8; 4];

pub(super) const CLEAR: Color = [0; 4];

pub(super) fn color(symbol: char) -> Color {
    let rgb: u32 = match symbol {
        '.' => return CLEAR,
        // A shade, for `shade` to look up in a ramp.
        '0'..='5' => return [symbol as u8 - b'0', 0, 0, 255],
        'k' => 0x1d1a33, // ink
        'n' => 0x2f2b52, // navy
        'N' => 0x454179, // indigo
        'v' => 0x6a5f9e, // violet
        'V' => 0x9a8cc4, // lavender
        'l' => 0xcfcbe8, // lilac
        'w' => 0xfff8ec, // white
        'c' => 0xffdfb0, // cream
        'y' => 0xffd95a, // yellow
        'Y' => 0xf9a83e, // amber
        'o' => 0xf27b32, // orange
        'O' => 0xc44e2f, // rust
        'p' => 0xff9d9d, // pink
        'r' => 0xe2455a, // red
        'R' => 0x9c2b55, // wine
        'b' => 0x472a3f, // umber
        'B' => 0x74423f, // brown
        't' => 0xa5664a, // tan
        'T' => 0xd39a62, // sand
        'd' => 0x1c4450, // pine
        'g' => 0x2a7358, // moss
        'G' => 0x4fa84f, // green
        'L' => 0xa3d655, // lime
        'a' => 0x2f6fa8, // blue
        'A' => 0x4fb4dc, // sky
        'i' => 0xb0eef0, // ice
        's' => 0x56607f, // slate
        'S' => 0x8793ad, // stone
        _ => panic!("`{symbol}` is not in the palette"),
    };
    (rgb << 8 | 0xff).to_be_bytes()
}

/// So many hundredths of the way from one colour to another.
pub(super) fn mix(from: Color, to: Color, percent: i32) -> Color {
    std::array::from_fn(|channel| {
        let (from, to) = (i32::from(from[channel]), i32::from(to[channel]));
        (from + (to - from) * percent / 100) as u8
    })
}

pub(super) fn translucent([red, green, blue, _]: Color, alpha: u8) -> Color {
    [red, green, blue, alpha]
}

/// Colours from dark to light.
#[derive(Clone)]
pub(super) struct Ramp(Vec<Color>);

impl Ramp {
    /// A pair such as `"bB"` is halfway between its two colours: `Ramp::new("k b bB B")`.
    pub(super) fn new(steps: &str) -> Self {
        let step = |symbols: &str| symbols.chars().map(color).reduce(|a, b| mix(a, b, 50));
        Self(steps.split(' ').filter_map(step).collect())
    }

    /// As seen through so many hundredths of a haze.
    pub(super) fn hazed(self, haze: &str, percent: i32) -> Self {
        let haze = Self::new(haze).at(0);
        Self(self.0.into_iter().map(|color| mix(color, haze, percent)).collect())
    }

    /// A step beyond either end is that end.
    pub(super) fn at(&self, step: i32) -> Color {
        self.0[(step.max(0) as usize).min(self.0.len() - 1)]
    }

    /// The colour for a pixel of a grid that is written in digits.
    pub(super) fn shade(&self, digit: Color) -> Color {
        if digit == CLEAR { CLEAR } else { self.at(digit[0].into()) }
    }
}
