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
        for &(image, corner) in sprites {
            let blend_mode = if image == TILE { BlendMode::Source } else { BlendMode::SourceOver };
            let paint = PixmapPaint { blend_mode, ..PixmapPaint::default() };
            let image = self.images[image].as_ref();
            self.screen.draw_pixmap(corner.x, corner.y, image, &paint, Transform::identity(), None);
        }
        Ok(())
    }

    fn picture(&mut self) -> Outcome<Image> {
        let pixels = self.screen.pixels();
        Ok(screenshot(|at| [pixels[at].red(), pixels[at].green(), pixels[at].blue()]))
    }
}
