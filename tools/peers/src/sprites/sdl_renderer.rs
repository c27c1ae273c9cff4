//! The screen in SDL2's software renderer, which can magnify and rotate. It is never cleared.

use gamma_engine::render::Image;
use sdl2::rect::Rect;
use sdl2::render::{Canvas, Texture};
use sdl2::surface::Surface;

use super::sdl::{Sdl, picture_of};
use super::{Painter, Sprite};
use crate::race::Outcome;

pub(super) struct SdlRenderer {
    canvas: Canvas<Surface<'static>>,
    images: Vec<Texture<'static>>,
}

impl SdlRenderer {
    pub(super) fn new() -> Outcome<Self> {
        let Sdl { screen, images, .. } = Sdl::new(false)?;
        let canvas = screen.into_canvas()?;
        // The textures borrow it.
        let creator = Box::leak(Box::new(canvas.texture_creator()));
        let images = images.iter().map(|it| it.as_texture(creator)).collect::<Result<_, _>>()?;
        Ok(Self { canvas, images })
    }
}

impl Painter for SdlRenderer {
    fn name(&self) -> &'static str {
        "SDL2's renderer"
    }

    fn tolerance(&self) -> u8 {
        Sdl::TOLERANCE
    }

    fn draw(&mut self, sprites: &[Sprite]) -> Outcome<()> {
        for &Sprite { image, corner, side, degrees } in sprites {
            let (image, place) = (&self.images[image], Rect::new(corner.x, corner.y, side, side));
            if degrees == 0.0 {
                self.canvas.copy(image, None, place)?;
            } else {
                self.canvas.copy_ex(image, None, place, degrees.into(), None, false, false)?;
            }
        }
        self.canvas.present();
        Ok(())
    }

    fn picture(&mut self) -> Outcome<Image> {
        Ok(picture_of(self.canvas.surface()))
    }
}
