//! What a picture's texels say about the box that wears it.

use std::collections::{BTreeMap, HashMap};

use gamma_engine::render::{AlphaMode, Color, Flip, TexelRect, TextureId};
use glam::{BVec2, DVec2, UVec2};

use super::Builder;
use super::faces::Face;
use crate::graphic::Graphic;
use crate::rect::Rect;

/// Room for this many pictures is made at once, so that a warm frame allocates nothing.
const USUAL_COUNT: usize = 1024;
/// A texel with less alpha than this is no part of a body.
const FAINT: u8 = 64;
/// The most columns that vote on the colour of a surface.
const VOTERS: u32 = 16;

#[derive(Default)]
pub(super) struct StatsCache(HashMap<(TextureId, TexelRect), TexelStats>);

#[derive(Clone, Copy)]
pub(super) struct TexelStats {
    /// The quickest way to draw it right.
    pub alpha: AlphaMode,
    /// The first corner of its body and the one past its last, in texels. The body is the rows, and
    /// of those the columns, that are at least half filled: a plank, less the air below it.
    body: [UVec2; 2],
    /// The commonest colour just under its upper edge, such as that of grass.
    pub surface: Color,
}

impl Builder<'_> {
    pub(super) fn stats_of(&mut self, graphic: Graphic) -> TexelStats {
        let (known, size) = (&mut self.composer.stats.0, graphic.texels());
        known.reserve(USUAL_COUNT.saturating_sub(known.len()));
        let stats = *known.entry((graphic.texture, graphic.source)).or_insert_with(|| {
            let plain = TexelStats {
                alpha: AlphaMode::Opaque,
                body: [UVec2::ZERO, size],
                surface: Color::WHITE,
            };
            self.atlas.texels_of(graphic).map_or(plain, |texel| TexelStats::new(size, texel))
        });
        if graphic.tint.0[3] < 255 {
            TexelStats { alpha: AlphaMode::Blend, ..stats }
        } else {
            stats
        }
    }
}

impl TexelStats {
    fn new(size: UVec2, texel: impl Fn(u32, u32) -> Color) -> Self {
        let opacity = |x, y| texel(x, y).0[3];
        let all = || (0..size.y).flat_map(|y| (0..size.x).map(move |x| opacity(x, y)));
        // Smooth edges alone do not make a picture translucent.
        let count =
            |range: std::ops::RangeInclusive<u8>| all().filter(|it| range.contains(it)).count();
        let alpha = match count(0..=254) {
            0 => AlphaMode::Opaque,
            _ if count(1..=254) > count(255..=255) => AlphaMode::Blend,
            _ => AlphaMode::Cutout,
        };

        let is_filled = |line: &mut dyn ExactSizeIterator<Item = u8>| {
            line.len() <= 2 * line.filter(|&it| it >= FAINT).count()
        };
        let ends = |mut lines: std::ops::Range<u32>, is_body: &dyn Fn(&u32) -> bool| {
            lines
                .find(is_body)
                .map_or(0..0, |first| first..lines.rfind(is_body).unwrap_or(first) + 1)
        };
        let rows = ends(0..size.y, &|&y| is_filled(&mut (0..size.x).map(|x| opacity(x, y))));
        let columns = ends(0..size.x, &|&x| is_filled(&mut rows.clone().map(|y| opacity(x, y))));
        let body = [UVec2::new(columns.start, rows.start), UVec2::new(columns.end, rows.end)];

        let mut votes = BTreeMap::<[u8; 4], u32>::new();
        for x in (0..size.x).step_by(size.x.div_ceil(VOTERS).max(1) as usize) {
            let column = (0..size.y).map(|y| texel(x, y)).filter(|color| color.0[3] >= FAINT);
            for color in column.take(size.y.div_ceil(4) as usize) {
                *votes.entry(color.0).or_default() += 1;
            }
        }
        // An outline may be as common as the surface, but it is darker.
        let weight = |&([red, green, blue, _], count): &([u8; 4], u32)| {
            count * (96 + u32::from(red) + u32::from(green) + u32::from(blue))
        };
        let surface = votes.into_iter().max_by_key(weight).map_or(Color::WHITE, |it| Color(it.0));
        Self { alpha, body, surface }
    }

    /// The body of the `graphic` that these are of.
    pub(super) fn crop(self, graphic: Graphic) -> Graphic {
        graphic.part(self.body[0], self.body[1] - self.body[0])
    }

    /// Where the body lies in the level, if the graphic is on an upright `face`.
    pub(super) fn body_on(self, face: Face) -> Rect {
        let graphic = face.graphic;
        let [start, end] = self
            .body
            .map(|it| graphic.turned(it.as_dvec2() / graphic.texels().max(UVec2::ONE).as_dvec2()));
        // The level's y points up, and a picture's down.
        let is_reversed =
            BVec2::new(graphic.flip.has(Flip::HORIZONTAL), !graphic.flip.has(Flip::VERTICAL));
        let (min, max) = (
            DVec2::select(is_reversed, 1.0 - end, start),
            DVec2::select(is_reversed, 1.0 - start, end),
        );
        Rect { min, max }.scaled(face.area().size()).moved(face.area().min)
    }
}
