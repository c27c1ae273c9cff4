//! A picture of a level in which everything is coloured by what it does, with a key.
//!
//! The level is drawn as it looks, in grey. Whatever stays grey is decoration. The colours come from
//! the world's own entities, so they show how the level plays, whatever it was made from.

use gamma_engine::collision::Solidity;
use gamma_engine::render::{Color, Image, RenderError};
use gamma_engine::{Aabb, EntityRef, Layers, World};
use gamma_levels::Loaded;
use gamma_scene::Framing;
use glam::{DVec2, UVec2, dvec2};
use swash::FontRef;
use swash::scale::{Render, ScaleContext, Source};

use super::Screenshotter;

/// The rows of the key. Each has the tags that give it, and the first row that fits an entity wins.
const KEY: [(&str, &[&str], Color); 17] = [
    ("start", &["character"], Color::rgb(255, 255, 255)),
    ("enemy", &["enemy", "projectile"], Color::rgb(255, 130, 20)),
    ("deadly", &["deathtouch"], Color::rgb(245, 30, 40)),
    ("exit", &["door"], Color::rgb(255, 70, 235)),
    ("key, switch or gate", &["key", "switch", "gate"], Color::rgb(190, 160, 255)),
    ("coin", &["collectable"], Color::rgb(255, 225, 30)),
    ("checkpoint", &["checkpoint"], Color::rgb(190, 255, 130)),
    ("spring", &["spring"], Color::rgb(255, 170, 190)),
    ("ladder", &["ladder"], Color::rgb(30, 200, 70)),
    ("crate", &["pushable", "moveable"], Color::rgb(170, 110, 50)),
    ("breakable or crumbling", &["breakable", "crumbling"], Color::rgb(215, 190, 140)),
    ("moving_platform", &[], Color::rgb(140, 60, 240)),
    ("one_way", &[], Color::rgb(40, 225, 225)),
    ("solid", &[], Color::rgb(45, 105, 245)),
    ("region", &[], Color::rgb(60, 125, 110)),
    ("unknown", &[], Color::rgb(200, 200, 200)),
    ("decoration", &[], Color::rgb(90, 90, 90)),
];
const PAPER: Color = Color::rgb(16, 18, 24);
/// The height of a line of the key, and the least width that the key needs, in pixels.
const LINE: f64 = 26.0;
const NARROWEST: u32 = 240;

fn row_named(name: &str) -> usize {
    KEY.iter().position(|row| row.0 == name).expect("the key has this row")
}

fn row_of(entity: EntityRef) -> usize {
    let tagged = KEY.iter().position(|(_, tags, _)| tags.iter().any(|tag| entity.has_tag(tag)));
    let moves = ["path", "travel", "velocity"].iter().any(|it| entity.spec().get(it).is_some());
    tagged.unwrap_or_else(|| {
        row_named(match entity.solidity() {
            Solidity::Open => "region",
            _ if moves => "moving_platform",
            Solidity::OneWay(_) => "one_way",
            _ => "solid",
        })
    })
}

impl Screenshotter {
    /// The whole level coloured by role, over a key. `size` includes the key.
    pub fn take_roles(
        &mut self,
        loaded: &Loaded,
        world: &World,
        size: Option<UVec2>,
    ) -> Result<Image, RenderError> {
        let natural = self.presenter.natural_size(world, Framing::Whole);
        let width = size.map_or(natural.x.max(NARROWEST), |size| size.x);
        let mut boxes = Vec::new();
        world.each_overlapping(Aabb::WORLD, Layers::ALL, |entity, bounds| {
            // An open edge lies outside the picture, and is no exit.
            if entity.destination().is_none_or(|to| to.offset.is_none()) {
                boxes.push((row_of(entity), bounds));
            }
        });
        boxes.sort_by_key(|&(row, bounds)| (std::cmp::Reverse(row), bounds.left, bounds.bottom));
        let unknown = loaded.settings.places.get(world.level()).map_or(&[][..], |it| &it.unknown);

        let (mut pen, mut key, mut at) = (Pen::new(), Vec::new(), dvec2(10.0, 5.0));
        for (row, &(name, _, color)) in KEY.iter().enumerate() {
            let is_used =
                boxes.iter().any(|it| it.0 == row) || name == "unknown" && !unknown.is_empty();
            if is_used || name == "decoration" {
                let room = pen.width(name) + 44.0;
                if at.x > 10.0 && at.x + room > f64::from(width) {
                    at = dvec2(10.0, at.y + LINE);
                }
                key.push((at, name, color));
                at.x += room;
            }
        }
        let below = (at.y + LINE + 5.0) as u32;
        let height = size.map_or(natural.y, |size| size.y.saturating_sub(below).max(1));
        let art = self.take(world, Framing::Whole, Some(UVec2::new(width, height)))?;
        let total = size.map_or(height + below, |size| size.y);
        let mut image =
            Image::from_fn(
                width,
                total,
                |x, y| if y < height { grey(art.pixel(x, y)) } else { PAPER },
            );

        let corners = [DVec2::ZERO, art.size().as_dvec2()]
            .map(|it| self.presenter.point_at(it).unwrap_or(it));
        let pixel = |x: f64, y: f64| {
            (dvec2(x, y) - corners[0]) / (corners[1] - corners[0]) * art.size().as_dvec2()
        };
        let frame = |it: Aabb| {
            let corners =
                [pixel(it.left.into(), it.top.into()), pixel(it.right.into(), it.bottom.into())];
            corners.map(|it| it.round().clamp(DVec2::NEG_ONE, art.size().as_dvec2()))
        };
        for &(row, bounds) in &boxes {
            let ([start, end], (name, _, color)) = (frame(bounds), KEY[row]);
            // What is thinner than a pixel still shows, unless it is out of the picture.
            let end = end.max(start + 1.0).min(art.size().as_dvec2());
            blend(&mut image, start, end, color, if name == "region" { 100 } else { 185 });
        }
        for (name, bounds) in unknown {
            let ([start, end], color) = (frame(bounds.grown(0.0625)), KEY[row_named("unknown")].2);
            for (from, to) in [
                (start, end.with_y(start.y + 1.0)),
                (start, end.with_x(start.x + 1.0)),
                (start.with_y(end.y - 1.0), end),
                (start.with_x(end.x - 1.0), end),
            ] {
                blend(&mut image, from, to, color, 255);
            }
            pen.write(
                &mut image,
                name,
                dvec2((start.x + end.x - pen.width(name)) / 2.0, start.y - 4.0),
            );
        }
        for (at, name, color) in key {
            let at = at + dvec2(0.0, height.into());
            blend(&mut image, at + dvec2(0.0, 4.0), at + dvec2(18.0, 22.0), color, 255);
            pen.write(&mut image, name, at + dvec2(24.0, 19.0));
        }
        Ok(image)
    }
}

fn grey(Color([red, green, blue, _]): Color) -> Color {
    let light = 16 + (2 * u32::from(red) + 5 * u32::from(green) + u32::from(blue)) / 16;
    Color::rgb(light as u8, light as u8, light as u8)
}

/// Lays a colour over the pixels from `start` to `end`, with an opacity of up to 255.
fn blend(image: &mut Image, start: DVec2, end: DVec2, color: Color, opacity: u8) {
    let [start, end] = [start, end].map(|it| it.as_uvec2().min(image.size()));
    let (width, opacity) = (image.width(), u32::from(opacity));
    for (x, y) in (start.y..end.y).flat_map(|y| (start.x..end.x).map(move |x| (x, y))) {
        let pixel = &mut image.pixels_mut()[(y * width + x) as usize];
        for (old, new) in pixel.0.iter_mut().zip(color.0) {
            *old = ((u32::from(*old) * (255 - opacity) + u32::from(new) * opacity) / 255) as u8;
        }
    }
}

/// Writes short labels in the built-in font.
struct Pen(FontRef<'static>, ScaleContext);

impl Pen {
    /// The height of the em, in pixels.
    const SIZE: f32 = 16.0;
    /// Letters beyond this many are left out.
    const LONGEST: usize = 32;

    fn new() -> Self {
        let font = FontRef::from_index(gamma_scene::look::BUILT_IN_FONT, 0);
        Self(font.expect("the built-in font is a font"), ScaleContext::new())
    }

    /// Each letter's glyph, and its width in pixels.
    fn glyphs<'a>(&self, text: &'a str) -> impl Iterator<Item = (u16, f64)> + use<'a> {
        let (charmap, metrics) = (self.0.charmap(), self.0.glyph_metrics(&[]).scale(Self::SIZE));
        let glyphs = text.chars().take(Self::LONGEST).map(move |letter| charmap.map(letter));
        glyphs.map(move |glyph| (glyph, metrics.advance_width(glyph).round().into()))
    }

    fn width(&self, text: &str) -> f64 {
        self.glyphs(text).map(|(_, width)| width).sum()
    }

    /// `at` is the start of the baseline.
    fn write(&mut self, image: &mut Image, text: &str, mut at: DVec2) {
        let glyphs = self.glyphs(text);
        let mut scaler = self.1.builder(self.0).size(Self::SIZE).build();
        for (glyph, width) in glyphs {
            let mask =
                Render::new(&[Source::Outline]).render(&mut scaler, glyph).unwrap_or_default();
            let corner =
                at.round() + dvec2(mask.placement.left.into(), (-mask.placement.top).into());
            for (index, &opacity) in (0..).zip(&mask.data) {
                let offset = UVec2::new(index % mask.placement.width, index / mask.placement.width);
                let pixel = corner + offset.as_dvec2();
                blend(image, pixel, pixel + 1.0, Color::WHITE, opacity);
            }
            at.x += width;
        }
    }
}
