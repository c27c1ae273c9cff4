//! One frame of a level, from the sky to the light.

use gamma_engine::render::{Color, Frame, Lighting};
use gamma_engine::{Sighting, World};
use glam::{BVec2, DVec2};

use crate::backdrop::Scenery;
use crate::bridge::{Directory, faces_left, interpolated, seed_of};
use crate::camera::Lens;
use crate::canvas::Canvas;
use crate::cast::Take;
use crate::director::Director;
use crate::layers::{LayerPainter, Search};
use crate::lights::{Carrier, ambient, reach, shine};
use crate::math::{or_zero, snap};
use crate::region::Region;
use crate::stage::{Flat, Stage};
use crate::time::Moment;
use crate::view::Framing;
use gamma_look::{Background, Look};

/// More lights than this on one screen are not shown.
const MOST_LIGHTS: usize = 1024;

/// What one frame is drawn from.
pub(crate) struct Shot<'a> {
    pub world: &'a World,
    pub look: &'a Look,
    pub stage: &'a Stage,
    pub framing: Framing,
    pub moment: Moment,
    /// The part of the world that the framing keeps to.
    pub level: Region,
}

impl Shot<'_> {
    /// The pixels to a unit, and the part of the canvas that is on a screen of that size.
    pub(crate) fn aim(&self, director: &Director, screen: DVec2) -> (DVec2, Region) {
        if self.framing != Framing::Follow {
            return self.framing.fit(self.look, self.world, screen);
        }
        let lens = Lens {
            camera: &self.look.camera,
            pixels_per_unit: self.look.pixels_per_unit(),
            screen,
            level: self.level,
            exposes_backdrop: &|asked, wider| self.exposes_backdrop(asked, wider),
        };
        let (unit, visible) = director.rig.view(&lens, self.moment.alpha);
        (DVec2::splat(unit), visible.moved(snap(director.show.shake(self.moment) * unit)))
    }

    /// Whether a background, or an editor's map, reaches the top or the right edge of a view of the
    /// size that was `asked` for, but not that of a `wider` one.
    fn exposes_backdrop(&self, asked: DVec2, wider: DVec2) -> bool {
        let level = self.level;
        let runs_out = |area: Region, parallax: DVec2, repeats: BVec2| {
            // The view is tried in the level's first corner, and in its last.
            [DVec2::ZERO, parallax].into_iter().any(|share| {
                let edge =
                    |view: DVec2| level.min + view + share * (level.size() - view).max(DVec2::ZERO);
                let fills = |view| edge(view).cmple(area.max + 1e-6);
                (fills(asked) & !fills(wider) & !repeats).any()
            })
        };
        let mut placed = self.stage.scenery.iter().filter(|it| it.background.attached.is_none());
        self.look.art.bounds.is_some() && runs_out(level, DVec2::ONE, BVec2::FALSE)
            || placed.any(|scenery| {
                let Background { parallax, repeat_x, repeat_y, .. } = scenery.background;
                let area = scenery.area(&self.stage.wardrobe, level);
                runs_out(
                    area,
                    parallax.map_or(DVec2::ONE, Into::into),
                    BVec2::new(repeat_x, repeat_y),
                )
            })
    }

    pub(crate) fn draw(
        &self,
        director: &mut Director,
        frame: &mut Frame,
        (unit, visible): (DVec2, Region),
    ) {
        let Stage { wardrobe, heavens, flats, effects, .. } = self.stage;
        let tiles_only = self.framing == Framing::TilesOnly;
        frame.clear = if tiles_only { Color::TRANSPARENT } else { heavens.color };
        if !tiles_only {
            heavens.draw(&mut Canvas::screen(&mut frame.quads, frame.size));
        }
        let canvas = &mut Canvas::new(&mut frame.quads, visible, unit);
        let take = Take { world: self.world, wardrobe, moment: self.moment };
        let Director { cast, directory, search, show, .. } = director;
        if !self.look.art.replaces_terrain {
            cast.draw_terrain(canvas, take);
        }
        if !tiles_only {
            cast.draw_entities(canvas, take);
        }
        let mut draw_flat = |canvas: &mut Canvas, flat: &Flat| match *flat {
            Flat::Scenery(_) if tiles_only => {}
            Flat::Scenery(index) => {
                self.draw_scenery(canvas, &self.stage.scenery[index], directory)
            }
            Flat::Layer(index) => self.draw_layer(canvas, index, search),
        };
        let mut flats = flats.iter().peekable();
        cast.by_depth(canvas, |canvas, z| {
            while let Some((_, flat)) = flats.next_if(|flat| flat.0 <= z) {
                draw_flat(canvas, flat);
            }
        });
        flats.for_each(|(_, flat)| draw_flat(canvas, flat));
        if !tiles_only {
            show.draw_particles(canvas, effects, wardrobe, self.moment);
            self.light(canvas, &mut frame.lighting, directory);
        }
    }

    fn draw_layer(&self, canvas: &mut Canvas, index: usize, search: &mut Search) {
        let Stage { palette, scatters, wardrobe, .. } = self.stage;
        let (art, milliseconds) = (&self.look.art, self.moment.milliseconds_since(0));
        LayerPainter { art, palette, scatters, wardrobe, milliseconds, framing: self.framing }
            .draw(canvas, index, search);
    }

    fn draw_scenery(&self, canvas: &mut Canvas, scenery: &Scenery, directory: &mut Directory) {
        let (wardrobe, background) = (&self.stage.wardrobe, &scenery.background);
        let area = scenery.area(wardrobe, self.level);
        if let Some(name) = &background.attached {
            let offset = or_zero(background.offset);
            let seen = canvas.visible_world().grown(area.size().max_element() + offset.length());
            return directory.each_shown(self.world, name, seen, |carrier| {
                let centre = self.centre_of(carrier) + offset;
                scenery.draw(canvas, wardrobe, Region::around(centre, area.size()), self.moment);
            });
        }
        let parallax = background
            .parallax
            .filter(|_| self.framing == Framing::Follow)
            .map_or(DVec2::ONE, Into::into);
        // Scenery lies where it says when the view rests in the level's bottom-left corner.
        let at_rest = canvas.point(self.level.min + canvas.visible_world().size() / 2.0);
        scenery.draw(&mut canvas.distant(parallax, at_rest), wardrobe, area, self.moment);
    }

    fn light(&self, canvas: &Canvas, lighting: &mut Lighting, directory: &mut Directory) {
        (lighting.ambient, lighting.lit_quads) = (ambient(self.look), canvas.quads.len());
        for (number, light) in (0..).zip(self.look.light.values()) {
            let mut add = |carrier| {
                if lighting.lights.len() < MOST_LIGHTS {
                    lighting.lights.extend(shine(light, canvas, carrier, self.moment));
                }
            };
            match &light.attached {
                None => add(Carrier {
                    centre: or_zero(light.position),
                    facing_left: false,
                    seed: number,
                }),
                Some(name) => {
                    let in_reach = canvas.visible_world().grown(reach(light));
                    directory.each_shown(self.world, name, in_reach, |seen| {
                        let (centre, facing_left) = (self.centre_of(seen), faces_left(seen));
                        add(Carrier { centre, facing_left, seed: seed_of(seen) ^ number });
                    });
                }
            }
        }
    }

    fn centre_of(&self, seen: &Sighting) -> DVec2 {
        interpolated(seen.bounds, seen.moved, self.moment.alpha).centre()
    }
}
