//! The map of the levels that have been visited.

use gamma_engine::EntityRef;
use gamma_engine::render::Color;
use glam::DVec2;

use super::panels::SHADE;
use super::{Overlay, TextStyle};
use crate::canvas::Viewport;
use crate::graphic::faded;
use crate::level_map::{LevelMap, Room};
use crate::prepared::{PreparedLook, look_of};
use crate::rect::Rect;

const BACKGROUND: Color = Color::rgb(0x1c, 0x1e, 0x30);
const ROOM: Color = Color::rgb(0x6f, 0x93, 0xd6);
/// The fewest and the most pixels to a unit, as shares of the screen's height. A map that does not
/// fit at the fewest shows the part around the level being played.
const SCALES: [f64; 2] = [0.001, 0.014];

impl Overlay<'_> {
    pub(super) fn map(&mut self, map: &LevelMap, looks: &[PreparedLook], scratch: &mut String) {
        let (world, screen, em) = (self.cx.world, self.screen.visible, self.style.size);
        let visited = || map.rooms.iter().enumerate().filter(|it| world.has_visited(it.0));
        let here = map.rooms.get(world.level());
        let all = visited().filter_map(|it| it.1.area()).reduce(Rect::union).unwrap_or_default();
        let frame =
            Rect { min: DVec2::new(1.5, 4.0) * em, max: screen.max - DVec2::new(1.5, 3.0) * em };
        let [least, most] = SCALES.map(|share| share * screen.size().y);
        let unit = (frame.size() / all.size().max(DVec2::ONE)).min_element().clamp(least, most);
        let slack = ((all.size() - frame.size() / unit) / 2.0).max(DVec2::ZERO);
        let centre = here.and_then(Room::area).unwrap_or(all).centre();
        let centre = centre.max(all.centre() - slack).min(all.centre() + slack);
        let corner = (DVec2::new(centre.x, -centre.y) * unit - frame.centre()).round();
        let space = Viewport { unit: DVec2::splat(unit), visible: screen.moved(corner) };

        self.screen.fill(BACKGROUND, screen);
        let line = self.hairline();
        let mut canvas = space.canvas(self.screen.quads);
        let rooms = || visited().filter_map(|(level, room)| Some((level, room, room.shift?)));
        for (level, room, shift) in rooms() {
            let color = look_of(looks, level).look.on_map.color.map_or(ROOM, |it| it.0);
            let area = canvas.project(room.bounds.moved(shift));
            let is_here = level == world.level();
            canvas.fill(faded(color, if is_here { 0.35 } else { 0.18 }), area);
            for solid in room.solids.iter().flatten() {
                let solid = canvas.project(solid.moved(shift));
                canvas.fill(faded(color, if is_here { 0.9 } else { 0.55 }), solid);
            }
            canvas.outline(if is_here { Color::WHITE } else { color }, area, line);
        }
        // A door to somewhere new stands out. The others show only where rooms are joined.
        for (_, room, shift) in rooms() {
            for (door, to) in &room.doors {
                let color = if world.has_visited(to.level) {
                    faded(Color::WHITE, 0.8)
                } else {
                    self.accent
                };
                let door = Rect {
                    min: door.min.max(room.bounds.min).min(room.bounds.max),
                    max: door.max.max(room.bounds.min).min(room.bounds.max),
                };
                let area = canvas.project(door.moved(shift));
                let size = area.size().max(DVec2::splat(2.0 * line));
                canvas.fill(color, Rect::around(area.centre(), size));
            }
        }
        let characters = world.characters().filter(EntityRef::is_alive);
        for (character, shift) in characters.zip(here.and_then(|it| it.shift).into_iter().cycle()) {
            let at = space.to_screen(Rect::from(character.bounds()).centre() + shift).round();
            let dot = Rect::around(at, DVec2::splat(2.0 * (em / 4.0).round()));
            self.rounded_box(SHADE, dot.grown(line));
            self.rounded_box(Color::rgb(0xff, 0x5a, 0x5a), dot);
        }
        self.map_labels(frame, scratch);
    }

    /// The level's name above the `frame`, and the way back below it.
    fn map_labels(&mut self, frame: Rect, scratch: &mut String) {
        let (screen, em) = (self.screen.visible, self.style.size);
        let above = Rect { max: screen.max.with_y(frame.min.y - em / 2.0), ..screen };
        let below = Rect { min: screen.min.with_y(frame.max.y + em / 2.0), ..screen };
        [above, below].into_iter().for_each(|band| self.screen.fill(SHADE, band));

        let title = TextStyle { color: self.accent, ..self.style.scaled(1.4) };
        let name = self.texts.fill(self.cx.world, "{level}", scratch);
        let height = self.text_block(&title, name, screen.max.x, 0.5, None).y;
        let top = DVec2::Y * ((above.max.y - height) / 2.0).max(0.0);
        self.text_block(&title, name, screen.max.x, 0.5, Some(top));

        let small = self.style.scaled(0.7);
        let width = self.key_hint(&small, "{key.jump}", "Back", None, scratch);
        let corner = below.centre() - DVec2::new(width, small.line_height()) / 2.0;
        self.key_hint(&small, "{key.jump}", "Back", Some(corner.round()), scratch);
    }
}
