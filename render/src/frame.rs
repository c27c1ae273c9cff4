use bytemuck::{Pod, Zeroable};
use glam::{UVec2, Vec2, Vec4};

use super::{Color, Image, Perspective, Premultiplied};

/// One picture, described in pixels from its top-left corner, with y pointing down.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Frame {
    /// Width and height.
    pub size: UVec2,
    /// What lies behind everything.
    pub clear: Color,
    /// Drawn in order, back to front.
    pub quads: Vec<Quad>,
    /// Light on some of the quads.
    pub lighting: Lighting,
    /// Meshes, which lie over the first [`Lighting::lit_quads`] quads and under the rest.
    pub perspective: Option<Perspective>,
}

impl Frame {
    /// Whether it has any pixels. If not, a backend skips it.
    pub fn has_area(&self) -> bool {
        self.size.min_element() > 0
    }

    /// The quads that lie under the light, and those that are drawn after it.
    pub fn lit_and_unlit(&self) -> (&[Quad], &[Quad]) {
        self.quads.split_at(self.lighting.lit_quads.min(self.quads.len()))
    }
}

/// A coloured or textured rectangle. It covers the pixels whose centres it holds.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Quad {
    /// The top-left corner, before rotation.
    pub position: Vec2,
    /// Width and height.
    pub size: Vec2,
    /// Radians clockwise about the centre.
    pub rotation: f32,
    /// The texels that are stretched over it. None outside them is ever sampled.
    pub source: TexelRect,
    /// Multiplies each texel.
    pub tint: Color,
    /// Where the texels come from.
    pub texture: TextureId,
    /// How the texels are mirrored.
    pub flip: Flip,
}

impl Quad {
    /// A rectangle of one colour.
    pub fn colored(position: Vec2, size: Vec2, color: Color) -> Self {
        let source = TexelRect { x: 0, y: 0, width: 1, height: 1 };
        Self { tint: color, ..Self::textured(position, size, TextureId::WHITE, source) }
    }

    /// Part of a texture, upright and untinted.
    pub fn textured(position: Vec2, size: Vec2, texture: TextureId, source: TexelRect) -> Self {
        Self {
            position,
            size,
            rotation: 0.0,
            source,
            tint: Color::WHITE,
            texture,
            flip: Flip::NONE,
        }
    }

    /// Its left, top, width and height, if it is not rotated, if they are whole numbers from -16,384
    /// to 16,384, and if its source lies inside a texture of that size. Most quads are such, and a
    /// backend can draw them with less arithmetic than a [`Placement`](super::Placement) takes.
    #[inline(always)]
    pub fn whole_pixels(&self, texture: UVec2) -> Option<[i32; 4]> {
        // Next to this number, floats lie 1 apart.
        const ROUNDER: f32 = (3 << 22) as f32;
        let numbers = Vec4::from((self.position, self.size));
        let rounded = numbers + ROUNDER;
        let is_near = numbers.abs().cmple(Vec4::splat(Image::MAX_SIDE as f32));
        let TexelRect { x, y, width, height } = self.source;
        let fits = |start: u16, length: u16, side| u32::from(start) + u32::from(length) <= side;
        (((rounded - ROUNDER).cmpeq(numbers) & is_near).all()
            && self.rotation.to_bits() == 0
            && fits(x, width, texture.x)
            && fits(y, height, texture.y))
        .then(|| {
            rounded.to_array().map(|number| number.to_bits() as i32 - ROUNDER.to_bits() as i32)
        })
    }
}

/// The caller's number for a texture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Pod, Zeroable)]
#[repr(transparent)]
pub struct TextureId(pub u16);

impl TextureId {
    /// One white texel, which every backend has from the start.
    pub const WHITE: Self = Self(0);
}

/// Whole texels of a texture, from its top-left corner.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(C)]
pub struct TexelRect {
    /// The first column.
    pub x: u16,
    /// The first row.
    pub y: u16,
    /// The number of columns.
    pub width: u16,
    /// The number of rows.
    pub height: u16,
}

/// Mirrorings of a quad's texels, joined with `|`. As in Tiled, the diagonal one comes first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct Flip(pub u16);

impl Flip {
    /// As stored.
    pub const NONE: Self = Self(0);
    /// Left becomes right.
    pub const HORIZONTAL: Self = Self(1);
    /// Top becomes bottom.
    pub const VERTICAL: Self = Self(2);
    /// Rows become columns.
    pub const DIAGONAL: Self = Self(4);

    /// Whether any of `other`'s mirrorings is among these.
    pub fn has(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

impl std::ops::BitOr for Flip {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// Once the first `lit_quads` quads are drawn, each pixel's colour is multiplied by the light that
/// reaches it: `ambient` plus every one of `lights`, and at most white. Later quads are not lit.
#[derive(Clone, Debug, PartialEq)]
pub struct Lighting {
    /// The light that is everywhere. White, the default, leaves the picture as it is.
    pub ambient: Color,
    /// The point and spot lights.
    pub lights: Vec<Light>,
    /// How many of the frame's quads lie under the light.
    pub lit_quads: usize,
}

impl Lighting {
    /// The light that is everywhere. It is opaque, so multiplying by it leaves alpha alone.
    pub fn base(&self) -> Premultiplied {
        let Color([red, green, blue, _]) = self.ambient;
        Premultiplied([red, green, blue, 255])
    }

    /// Whether it can darken anything. If not, a backend may skip it.
    pub fn is_visible(&self) -> bool {
        self.base() != Color::WHITE.into()
    }
}

impl Default for Lighting {
    fn default() -> Self {
        Self { ambient: Color::WHITE, lights: Vec::new(), lit_quads: 0 }
    }
}

/// A point or spot light, which fades smoothly to nothing at its radius.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Light {
    /// Its centre.
    pub position: Vec2,
    /// How far it reaches, in pixels.
    pub radius: f32,
    /// What it adds at its centre; alpha is its strength.
    pub color: Color,
    /// The unit vector along which a spot light points.
    pub direction: Vec2,
    /// The cosine of the angle from `direction` to a spot's edge; -1 for a point light.
    pub spread: f32,
}
