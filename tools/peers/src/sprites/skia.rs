//! The screen in tiny-skia. The tiles cover it, so it is never cleared.

use gamma_engine::render::{Image, Premultiplied};
use tiny_skia::{BlendMode, IntSize, Pixmap, PixmapPaint, Transform};

use super::workload::{self, SCREEN, SIDE, TILE};
use super::{Painter, Sprite, screenshot};
use crate::race::Outcome;

pub(super) struct Skia {
    screen: Pixmap,
    images: Vec<Pixmap>,
}

impl Skia {
    pub(super) fn new() -> Outcome<Self> {
        let pixmap = |image: &Image| {
            let bytes = image.pixels().iter().flat_map(|&color| Premultiplied::from(color).0);
            Pixmap::from_vec(bytes.collect(), IntSize::from_wh(SIDE, SIDE)?)
        };
        let images = workload::images().iter().map(pixmap).collect::<Option<_>>();
        let both = Pixmap::new(SCREEN.x, SCREEN.y).zip(images);
        let (screen, images) = both.ok_or("tiny-skia refused a size")?;
        Ok(Self { screen, images })
    }
}

impl Painter for Skia {
    fn name(&self) -> &'static str {
        "tiny-skia"
    }

    fn tolerance(&self) -> u8 {
        3
    }

    fn draw(&mut self, sprites: &[Sprite]) -> Outcome<()> {
        for &Sprite { image, corner, side, degrees } in sprites {
            let blend_mode = if image == TILE { BlendMode::Source } else { BlendMode::SourceOver };
            let paint = PixmapPaint { blend_mode, ..PixmapPaint::default() };
            let image = self.images[image].as_ref();
            if (side, degrees) == (SIDE, 0.0) {
                self.screen.draw_pixmap(
                    corner.x,
                    corner.y,
                    image,
                    &paint,
                    Transform::identity(),
                    None,
                );
                continue;
            }
            let (zoom, half) = (side as f32 / SIDE as f32, side as f32 / 2.0);
            let transform = Transform::from_scale(zoom, zoom)
                .post_rotate_at(degrees, half, half)
                .post_translate(corner.x as f32, corner.y as f32);
            self.screen.draw_pixmap(0, 0, image, &paint, transform, None);
        }
        Ok(())
    }

    fn picture(&mut self) -> Outcome<Image> {
        let pixels = self.screen.pixels();
        Ok(screenshot(|at| [pixels[at].red(), pixels[at].green(), pixels[at].blue()]))
    }
}
