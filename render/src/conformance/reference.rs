use std::collections::BTreeMap;

use glam::UVec2;

use crate::{
    Area, Color, Frame, Image, Placement, Premultiplied, Quad, RenderError, RenderHelper, TextureId,
};

/// The plainest backend there can be: it applies the rules for quads one pixel at a time.
#[derive(Clone, Debug)]
pub struct Reference {
    textures: BTreeMap<TextureId, Image>,
    size: UVec2,
    pixels: Vec<Premultiplied>,
}

impl Default for Reference {
    fn default() -> Self {
        let textures = [(TextureId::WHITE, Image::white())].into();
        Self { textures, size: UVec2::ZERO, pixels: Vec::new() }
    }
}

impl Reference {
    fn paint(&mut self, quad: &Quad) -> Result<(), RenderError> {
        let texture = self.textures.get(&quad.texture);
        let texture = texture.ok_or(RenderError::UnknownTexture(quad.texture))?;
        let Some(placement) = Placement::new(quad, texture.size(), self.size) else {
            return Ok(());
        };
        for (x, y, index) in places(placement.area, self.size) {
            if let Some(texel) = placement.texel(x, y) {
                let texel = Premultiplied::from(texture.pixel(texel.x, texel.y));
                self.pixels[index] = texel.times(placement.tint).over(self.pixels[index]);
            }
        }
        Ok(())
    }

    fn shine(&mut self, frame: &Frame) {
        let mut light = vec![frame.lighting.base(); self.pixels.len()];
        for glow in frame.glows() {
            for (x, y, index) in places(glow.area, self.size) {
                light[index] = light[index].plus(glow.at(x, y));
            }
        }
        for (pixel, light) in self.pixels.iter_mut().zip(light) {
            *pixel = pixel.times(light);
        }
    }
}

/// The column, row and index of each pixel of `area`.
fn places(area: Area, frame: UVec2) -> impl Iterator<Item = (u16, u16, usize)> {
    let place = move |x, y| (x, y, usize::from(y) * frame.x as usize + usize::from(x));
    (area.top..area.bottom).flat_map(move |y| (area.left..area.right).map(move |x| place(x, y)))
}

impl RenderHelper for Reference {
    fn name(&self) -> &str {
        "reference"
    }

    fn set_texture(&mut self, id: TextureId, image: &Image) -> Result<(), RenderError> {
        RenderError::check_size(image.size(), Image::MAX_SIDE)?;
        self.textures.insert(id, image.clone());
        Ok(())
    }

    fn draw(&mut self, frame: &Frame) -> Result<(), RenderError> {
        if !frame.has_area() {
            return Ok(());
        }
        RenderError::check_size(frame.size, Image::MAX_SIDE)?;
        if frame.perspective.is_some() {
            return Err(RenderError::OnlyQuads(self.name().into()));
        }
        self.size = frame.size;
        self.pixels = vec![frame.clear.into(); frame.size.element_product() as usize];
        let (lit, unlit) = frame.lit_and_unlit();
        lit.iter().try_for_each(|quad| self.paint(quad))?;
        if frame.lighting.is_visible() {
            self.shine(frame);
        }
        unlit.iter().try_for_each(|quad| self.paint(quad))
    }

    fn read_pixels(&mut self) -> Result<Image, RenderError> {
        let color_at = |x, y| Color::from(self.pixels[(y * self.size.x + x) as usize]);
        Ok(Image::from_fn(self.size.x, self.size.y, color_at))
    }
}
