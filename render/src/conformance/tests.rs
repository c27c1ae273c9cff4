//! Each kind of mistake that a backend can make is caught by the case that is meant for it.

use super::*;
use crate::{Flip, Lighting};

/// The reference, with a mistake on the way in or on the way out.
struct Broken {
    inner: Reference,
    spoil_frame: fn(&mut Frame),
    spoil_quad: fn(&mut Quad),
    spoil_pixel: fn(&mut Color),
    keeps_first_texture: bool,
    textures: Vec<TextureId>,
}

fn unbroken() -> Broken {
    Broken {
        inner: Reference::default(),
        spoil_frame: |_| {},
        spoil_quad: |_| {},
        spoil_pixel: |_| {},
        keeps_first_texture: false,
        textures: Vec::new(),
    }
}

impl RenderHelper for Broken {
    fn name(&self) -> &str {
        "broken"
    }

    fn set_texture(&mut self, id: TextureId, image: &Image) -> Result<(), RenderError> {
        if self.keeps_first_texture && self.textures.contains(&id) {
            return Ok(());
        }
        self.textures.push(id);
        self.inner.set_texture(id, image)
    }

    fn draw(&mut self, frame: &Frame) -> Result<(), RenderError> {
        let mut frame = frame.clone();
        (self.spoil_frame)(&mut frame);
        frame.quads.iter_mut().for_each(self.spoil_quad);
        self.inner.draw(&frame)
    }

    fn read_pixels(&mut self) -> Result<Image, RenderError> {
        let mut image = self.inner.read_pixels()?;
        image.pixels_mut().iter_mut().for_each(self.spoil_pixel);
        Ok(image)
    }
}

#[track_caller]
fn assert_fails(case: &str, mut backend: Broken) {
    let (_, case) = cases().find(|(name, _)| *name == case).expect("there is such a case");
    case(&mut unbroken()).unwrap();
    assert!(case(&mut backend).is_err());
}

#[test]
fn mistakes_with_quads_are_caught() {
    let spoiling = |spoil_quad| Broken { spoil_quad, ..unbroken() };
    assert_fails("coverage", spoiling(|quad| quad.position += 0.25));
    assert_fails("scaling", spoiling(|quad| quad.size = quad.size.min(Vec2::splat(4.0))));
    assert_fails("flips", spoiling(|quad| quad.flip = Flip(quad.flip.0 & 3)));
    assert_fails("rotation", spoiling(|quad| quad.rotation *= -1.0));
    assert_fails("sources outside the texture", spoiling(|quad| quad.source.x %= 3));
    assert_fails("quads that make no sense", spoiling(|quad| quad.size = quad.size.abs()));
    assert_fails("lines between tiles", spoiling(|quad| quad.source.width += 1));
    assert_fails("lines between tiles", spoiling(|quad| quad.size = quad.size.floor()));
    assert_fails("tints", spoiling(|quad| quad.tint.0[3] = 255));
    assert_fails("many textures", spoiling(|quad| quad.texture.0 |= 1));
    assert_fails("refusals", spoiling(|quad| quad.texture = TextureId::WHITE));
    assert_fails("random opaque frames", spoiling(|quad| quad.position = quad.position.round()));
    assert_fails("random rotated frames", spoiling(|quad| quad.rotation *= 1.01));
}

#[test]
fn mistakes_with_frames_are_caught() {
    let spoiling = |spoil_frame| Broken { spoil_frame, ..unbroken() };
    assert_fails("order", spoiling(|frame| frame.quads.sort_by_key(|quad| quad.texture)));
    assert_fails("blending", spoiling(|frame| frame.clear.0[3] = 255));
    assert_fails("ambient light", spoiling(|frame| frame.lighting.lit_quads = usize::MAX));
    assert_fails("point and spot lights", spoiling(|frame| frame.lighting.lights.truncate(1)));
    assert_fails("random lit frames", spoiling(|frame| frame.lighting = Lighting::default()));
    assert_fails("resizing through zero", spoiling(|frame| frame.size.y = frame.size.y.max(1)));
}

#[test]
fn mistakes_with_pixels_and_textures_are_caught() {
    let spoiling = |spoil_pixel| Broken { spoil_pixel, ..unbroken() };
    let encode = |pixel: &mut Color| pixel.0[0] = (u16::from(pixel.0[0]) * 255).isqrt() as u8;
    assert_fails("grey stays grey", spoiling(encode as fn(&mut Color)));
    assert_fails("random blended frames", spoiling(|pixel| pixel.0[1] ^= 4));
    assert_fails("replacing a texture", Broken { keeps_first_texture: true, ..unbroken() });
}

#[test]
fn a_run_names_every_case_that_fails_and_no_other() {
    let mut backend = Broken { spoil_quad: |quad| quad.rotation *= -1.0, ..unbroken() };
    let error = run(&mut backend).unwrap_err();
    let names: Vec<_> = error.failures.iter().filter_map(|it| it.0.split(':').next()).collect();
    assert_eq!(names, ["rotation", "random rotated frames"]);
    assert!(error.failures.iter().all(|(_, difference)| difference.is_some()));
    assert!(error.to_string().starts_with("rotation: YR. CG. MB.: 6 of 9 pixels differ"));
}
