//! The picture that every painter must make, worked out a pixel at a time.

use gamma_engine::render::{Color, Image, Premultiplied};
use glam::{DVec2, IVec2};

use super::Sprite;
use super::workload::{self, SCREEN, SIDE};

/// A pixel shows the texel under its centre, and each product is rounded to the nearest.
pub(super) fn exact_picture(sprites: &[Sprite]) -> Image {
    let images = workload::images();
    let mut picture = Image::from_fn(SCREEN.x, SCREEN.y, |_, _| Color::BLACK);
    for sprite in sprites {
        let (side, half) = (sprite.side as i32, f64::from(sprite.side) / 2.0);
        let turn_back = DVec2::from_angle(-f64::from(sprite.degrees).to_radians());
        let near = -side / 2..side + side / 2;
        for offset in near.clone().flat_map(|y| near.clone().map(move |x| IVec2::new(x, y))) {
            let along = turn_back.rotate(offset.as_dvec2() + 0.5 - half) + half;
            let texel = (along * f64::from(SIDE) / f64::from(side)).floor().as_ivec2().as_uvec2();
            let place = (sprite.corner + offset).as_uvec2();
            if texel.max_element() < SIDE && place.cmplt(SCREEN).all() {
                let color = images[sprite.image].pixel(texel.x, texel.y);
                let pixel = &mut picture.pixels_mut()[(place.y * SCREEN.x + place.x) as usize];
                *pixel = Premultiplied::from(color).over((*pixel).into()).into();
            }
        }
    }
    picture
}
