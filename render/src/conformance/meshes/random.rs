//! Seeded random meshes, and views of them.

use fastrand::Rng;
use glam::Affine2;

use super::*;
use crate::{AlphaMode, Bounds, Camera, Fog, Lamp, Shading, Vertex};

/// A view shows the meshes that are numbered below this.
pub(crate) const MESHES: u16 = 3;

pub(crate) struct Generator {
    pub(crate) rng: Rng,
    /// Whether some numbers are at the ends of their ranges, or are no numbers at all.
    pub(crate) is_extreme: bool,
}

impl Generator {
    fn number(&mut self, low: f32, high: f32) -> f32 {
        const EXTREMES: [f32; 9] =
            [0.0, f32::MIN_POSITIVE, 1e-9, 7e4, 3e9, 1e19, f32::MAX, f32::INFINITY, f32::NAN];
        if self.is_extreme && self.rng.u8(..30) == 0 {
            return self.pick(&EXTREMES) * self.pick(&[1.0, -1.0]);
        }
        low + (high - low) * self.rng.f32()
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.u32(..choices.len() as u32) as usize]
    }

    fn vector(&mut self, reach: f32) -> Vec3 {
        [(); 3].map(|()| self.number(-reach, reach)).into()
    }

    fn light(&mut self) -> Vec3 {
        self.vector(0.3) + 0.4
    }

    fn color(&mut self) -> Color {
        let [red, green, blue, alpha] = [(); 4].map(|()| self.rng.u8(150..));
        Color([red, green, blue, self.pick(&[alpha, 255, 255, 255])])
    }

    fn source(&mut self) -> TexelRect {
        let sides: &[u16] = if self.is_extreme { &[0, 1, 9, u16::MAX] } else { &[1, 2, 3, 6] };
        let [x, y, width, height] = [(); 4].map(|()| self.pick(sides));
        TexelRect { x, y, width, height }
    }

    /// A strip of triangles that pass through one another.
    pub(crate) fn mesh(&mut self) -> Mesh {
        let source = if self.rng.bool() { self.source() } else { TexelRect::default() };
        let vertices = (0..8).map(|_| Vertex {
            position: self.vector(1.0),
            normal: self.vector(1.0).normalize(),
            uv: self.vector(1.0).truncate(),
            color: self.color(),
            source,
        });
        Mesh {
            vertices: vertices.collect(),
            triangles: (0..6).map(|i| [i, i + 1, i + 2]).collect(),
        }
    }

    /// A view whose instances show the textures that are numbered up to `textures`.
    pub(crate) fn perspective(&mut self, textures: u16) -> Perspective {
        let (position, target) = (EYE + self.vector(3.0), self.vector(2.0));
        let (fov, near) = (self.number(0.5, 1.5), self.number(1.0, 5.0));
        let shadows = Bounds { center: self.vector(1.0), half_size: self.vector(2.0) + 14.0 };
        let (start, end) = (self.number(5.0, 10.0), self.number(10.0, 30.0));
        let fog = Fog { color: self.color(), start, end };
        Perspective {
            camera: Camera { position, target, shift: self.vector(0.3).truncate(), fov, near },
            instances: (0..12).map(|_| self.instance(textures)).collect(),
            ambient: self.light(),
            lamps: (0..self.rng.u8(..6)).map(|_| self.lamp()).collect(),
            shadows: (self.rng.u8(..4) > 0).then_some(shadows),
            fog: self.rng.bool().then_some(fog),
        }
    }

    fn instance(&mut self, textures: u16) -> Instance {
        let [x, y, z, center] = [(); 4].map(|()| self.vector(5.0));
        let [u, v, offset] = [(); 3].map(|()| self.vector(1.0).truncate());
        Instance {
            mesh: MeshId(self.rng.u16(..MESHES)),
            transform: Affine3::from_cols(x, y, z, center),
            texture: TextureId(self.rng.u16(..=textures)),
            source: self.source(),
            uv_transform: Affine2::from_cols(u, v, offset),
            tint: self.color(),
            alpha: self.pick(&[AlphaMode::Opaque, AlphaMode::Cutout, AlphaMode::Blend]),
            shading: self.pick(&[
                Shading::Diffuse,
                Shading::Diffuse,
                Shading::Even,
                Shading::Unlit,
            ]),
            is_two_sided: self.rng.bool(),
            casts_shadow: self.rng.bool(),
            is_fogged: self.rng.bool(),
        }
    }

    fn lamp(&mut self) -> Lamp {
        let (position, direction, color) = (self.vector(6.0), self.vector(1.0), self.light());
        let (radius, spread) = (self.number(2.0, 15.0), self.number(-1.0, 0.9));
        self.pick(&[
            Lamp::Directional { direction, color },
            Lamp::Point { position, radius, color },
            Lamp::Spot { position, radius, color, direction, spread },
        ])
    }
}
