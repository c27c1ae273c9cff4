//! The sky and the backgrounds.

use gamma_engine::render::Color;
use glam::{BVec2, DVec2};

use crate::atlas::Atlas;
use crate::canvas::Canvas;
use crate::costume::{Costume, Wardrobe};
use crate::layers::Palette;
use crate::math::or_zero;
use crate::picture::Picture;
use crate::region::Region;
use crate::time::Moment;
use gamma_look::{Background, Hex, Sky, Template};

const DEFAULT_SKY: Color = Color::rgb(0xa8, 0xd8, 0xf0);

/// A [`Sky`] with its picture found.
pub(crate) struct Heavens {
    pub color: Color,
    horizon: Option<Color>,
    picture: Option<Picture>,
}

impl Heavens {
    pub(crate) fn new(sky: &Sky, atlas: &Atlas) -> Self {
        Self {
            color: sky.color.map_or(DEFAULT_SKY, |color| color.0),
            horizon: sky.horizon.map(|color| color.0),
            picture: sky.image.as_ref().and_then(|path| Some(atlas.find(path, None)?.0)),
        }
    }

    /// Draws whatever the frame's clear colour does not show already.
    pub(crate) fn draw(&self, screen: &mut Canvas) {
        let size = screen.visible.size();
        if let Some(horizon) = self.horizon {
            let gap =
                |channel: usize| f64::from(horizon.0[channel]) - f64::from(self.color.0[channel]);
            // One band for each step of the channel that changes most.
            let steps = (0..4).map(|channel| gap(channel).abs()).fold(0.0, f64::max);
            let band = DVec2::new(size.x, size.y / (steps + 1.0));
            for step in (1..=steps as u32).map(f64::from) {
                let mix = |channel: usize| {
                    (f64::from(self.color.0[channel]) + gap(channel) * step / steps + 0.5) as u8
                };
                let area = Region::at(DVec2::new(0.0, band.y * step), band);
                screen.put(Picture::flat(Color(std::array::from_fn(mix))), area);
            }
        }
        if let Some(picture) = self.picture {
            let texels = picture.texels().as_dvec2();
            screen.put(picture, Region::around(size / 2.0, texels * (size / texels).max_element()));
        }
    }
}

/// A [`Background`] with its costume found.
pub(crate) struct Scenery {
    pub background: Background,
    costume: usize,
    tint: Color,
}

impl Scenery {
    pub(crate) fn new(
        background: &Background,
        wardrobe: &mut Wardrobe,
        palette: &Palette,
        atlas: &Atlas,
    ) -> Self {
        let color = background.color.map(|Hex(color)| color);
        let (costume, tint) = if background.image.is_some() {
            let fit = Some(gamma_look::Fit::Stretch);
            let template = Template { image: background.image.clone(), fit, ..Template::default() };
            (wardrobe.add(&template, palette, atlas), color.unwrap_or(Color::WHITE))
        } else {
            wardrobe.choose(background.template.as_deref(), color, "invisible")
        };
        Self { background: background.clone(), costume, tint }
    }

    /// Its box in units, before any drift. One given side keeps the picture's proportions.
    pub(crate) fn area(&self, wardrobe: &Wardrobe, level: Region) -> Region {
        let Background { left, bottom, width, height, offset, .. } = self.background;
        let own = wardrobe[self.costume].own_size;
        let size = match (own, width, height) {
            (Some(own), Some(width), None) => own * width / own.x,
            (Some(own), None, Some(height)) => own * height / own.y,
            _ => own.unwrap_or(level.size()),
        };
        let size = DVec2::new(width.unwrap_or(size.x), height.unwrap_or(size.y));
        let corner = DVec2::new(left.unwrap_or(level.min.x), bottom.unwrap_or(level.min.y));
        Region::at(corner + or_zero(offset), size)
    }

    /// Draws it over `area` of the world, with its drift and its repeats.
    pub(crate) fn draw(
        &self,
        canvas: &mut Canvas,
        wardrobe: &Wardrobe,
        area: Region,
        moment: Moment,
    ) {
        let costume: &Costume = &wardrobe[self.costume];
        let picture = costume.idle.at(moment.milliseconds_since(0)).tinted(self.tint);
        let area =
            canvas.project(area.moved(or_zero(self.background.velocity) * moment.seconds_since(0)));
        let endless = BVec2::new(self.background.repeat_x, self.background.repeat_y);
        canvas.copies(area, endless, |canvas, area| costume.draw(canvas, picture, area, false));
    }
}
