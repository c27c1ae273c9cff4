//! The size, speed and picture of the player's character, chosen to fit a map.

use gamma_engine::Spec;
use gamma_look::Template;
use gamma_look::art::Cell;
use glam::{DVec2, dvec2};

use super::entities::template;
use super::{Converter, Draft};
use crate::level::Archetype;
use crate::map::Palette;
use crate::roles::Role;
use crate::roles::words::{PLAYERS, has_word};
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

/// The character of all the levels in a file.
pub(super) struct Player {
    pub spec: Spec,
    /// In units.
    pub size: DVec2,
    /// The factor on its speed, jump and view. It is 1 for the stock character.
    pub scale: f64,
}

impl Player {
    /// As large as the first level's start shows it, unless the game describes its own.
    pub(super) fn fitting(draft: &Draft, of_game: &Spec, converter: &mut Converter) -> Self {
        let start = draft.starts.first();
        let object = start.and_then(|start| {
            Some((start.layer, &draft.map.layers[start.layer].objects[start.object?]))
        });
        let own = object.map(|(layer, object)| {
            draft.archetype(&Role::Start, &object.metadata, layer, &object.place, converter).0.spec
        });

        // A large bare box is more likely a zone to start in than the character's own outline.
        let drawn = start.map_or(DVec2::ZERO, |start| start.area.size() / draft.map.unit);
        let is_picture = start.is_some_and(|start| start.sprite.is_some())
            || object.is_some_and(|(_, object)| has_word(&object.metadata, PLAYERS));
        let height = if is_picture && drawn.y >= 0.5 { drawn.y } else { USUAL_SIZE.y };
        // It is narrow, to fit the shafts of ladders, however wide its picture is.
        let fitted = (dvec2((0.4 * height).max(USUAL_SIZE.x), height) * 16.0).floor() / 16.0;

        let stated = |field| of_game.get(field).and_then(|value| value.as_number());
        let size = dvec2(stated("width").unwrap_or(fitted.x), stated("height").unwrap_or(fitted.y));
        let scale =
            if stated("height").is_some() { 1.0 } else { 1.0_f64.midpoint(size.y).max(1.0) };
        let mut spec = own.unwrap_or_default().size(size.x, size.y);
        spec = GROWING.iter().fold(spec, |spec, &(field, usual)| spec.or(field, usual * scale));
        of_game.fields().for_each(|(field, _)| drop(spec.remove(field)));
        Self { spec, size, scale }
    }

    /// The character for each level, drawn with the picture of the start of level `model`.
    pub(super) fn characters(&self, drafts: &mut [Draft], model: Option<usize>) -> Vec<Archetype> {
        let uneven = drafts.iter().any(Draft::is_uneven);
        let picture = model.and_then(|model| {
            let draft = &drafts[model];
            let (sprite, start) = (draft.starts.first()?.sprite?, draft.starts[0]);
            let area = Rect::standing(start.area.feet(), self.size * draft.map.unit);
            let template = template(&sprite, &draft.map.layers[start.layer], area, draft.map.unit);
            let mut palette = Palette::default();
            palette.copy_tile(&draft.map.palette, sprite.cell.tile()?);
            Some((Template { tint: None, ..template }, sprite.cell.flip(), palette))
        });
        let with_look = |draft: &mut Draft| {
            let (mut spec, mut types) = (self.spec.clone(), Vec::new());
            if let Some((template, flip, palette)) = &picture {
                let tile = Some(Cell::new(draft.map.palette.copy_tile(palette, 0), *flip));
                spec = draft.add_template(spec, Template { tile, ..template.clone() });
            }
            if uneven {
                types = vec!["step_up".into(), "snap_down".into()];
                spec =
                    spec.or("step_height", STEP * self.scale).or("snap_depth", STEP * self.scale);
            }
            Archetype { types, spec, written: Vec::new(), place: draft.map.place.clone() }
        };
        drafts.iter_mut().map(with_look).collect()
    }
}
