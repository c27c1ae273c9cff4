//! The size, speed and picture of the player's character, chosen to fit a map.

use gamma_engine::Spec;
use gamma_engine::render::Flip;
use gamma_look::Template;
use glam::{DVec2, dvec2};

use super::Draft;
use super::look::template;
use super::spawns::Start;
use crate::level::Archetype;
use crate::map::{Map, Palette};
use crate::roles::Role;
use crate::roles::words::has_word;
use crate::shape::Rect;

/// The stock character's size, in units.
const USUAL_SIZE: DVec2 = dvec2(0.75, 1.0);
/// Fields that grow with the character, and their values at the usual size. It jumps a tile higher
/// than the stock one, since maps made for other games mostly count on four.
const GROWING: [(&str, f64); 8] = [
    ("speed", 8.0),
    ("jump_height", 4.25),
    ("gravity", 50.0),
    ("max_fall", 30.0),
    ("acceleration", 96.0),
    ("deceleration", 120.0),
    ("climb_speed", 5.0),
    ("stomp_height", 1.5),
];
/// The highest step that it walks up, in units at the usual size: less than half a tile.
const STEP: f64 = 0.375;

/// The character of all the maps in a game.
pub(crate) struct Player {
    pub spec: Spec,
    /// In units.
    pub size: DVec2,
    /// Where its feet are in a map that has no start, in units, if the game gives one.
    pub feet: Option<DVec2>,
    /// The factor on its speed, jump and view. It is 1 for the stock character.
    pub scale: f64,
    /// Its look, and a palette of the one tile that the look shows.
    pub picture: Option<(Template, Flip, Palette)>,
}

impl Player {
    /// As large as the start of `model` shows it, unless the game describes its own.
    pub(super) fn fitting(model: Option<&mut Draft>, of_game: &Spec) -> Self {
        let stated = |field| of_game.get(field).and_then(|value| value.as_number());
        let (mut spec, mut height, is_fitted) = (Spec::new(), USUAL_SIZE.y, model.is_some());
        let start = model.as_ref().and_then(|draft| draft.start);
        if let Some((draft, Start { item, area, sprite, .. })) = model.zip(start) {
            let is_described = item.object.is_some() && item.guess.role == Role::Start;
            if is_described {
                spec = draft.archetype(item, &Role::Start, item.metadata).0.spec;
            }
            // A large bare box is more likely a zone to start in than the character's own outline.
            let is_picture = sprite.is_some() || is_described && has_word(item.metadata, "player");
            let drawn = area.size().y / draft.map.unit;
            height = if is_picture && drawn >= 0.5 { drawn } else { height };
        }
        // It is narrow, to fit the shafts of ladders, however wide its picture is.
        let fitted = (dvec2((0.4 * height).max(USUAL_SIZE.x), height) * 16.0).floor() / 16.0;
        let size = dvec2(stated("width").unwrap_or(fitted.x), stated("height").unwrap_or(fitted.y));
        let scale = if size.y == fitted.y { 1.0_f64.midpoint(size.y).max(1.0) } else { 1.0 };
        if is_fitted {
            let grow = |spec: Spec, &(field, usual)| spec.or(field, scale * usual);
            spec = GROWING.iter().fold(spec.size(size.x, size.y), grow);
        }
        of_game.fields().for_each(|(field, _)| drop(spec.remove(field)));

        let has_no_look = of_game.get("template").or(of_game.get("color")).is_none();
        let picture =
            start.filter(|_| has_no_look).and_then(|Start { item, area, sprite, .. }| {
                let (sprite, area) = (sprite?, Rect::standing(area.feet(), size * item.map.unit));
                let template = template(item, sprite, area, true);
                let mut palette = Palette::default();
                palette.copy_tile(&item.map.palette, sprite.cell.tile()?);
                Some((Template { tint: None, ..template }, sprite.cell.flip(), palette))
            });
        let feet = stated("left").zip(stated("bottom")).map(|(x, y)| dvec2(x + size.x / 2.0, y));
        Self { spec, size, feet, scale, picture }
    }

    /// The character of one level, without its picture.
    pub(super) fn character(&self, map: &Map, is_uneven: bool) -> Archetype {
        let (mut spec, mut types) = (self.spec.clone(), Vec::new());
        if is_uneven {
            types = vec!["step_up".into(), "snap_down".into()];
            spec = spec.or("step_height", STEP * self.scale).or("snap_depth", STEP * self.scale);
        }
        Archetype { types, ..Archetype::new("character", spec, &map.place) }
    }
}
