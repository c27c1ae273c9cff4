//! The size, speed and picture of the player's character, chosen to fit a map.

use gamma_engine::Spec;
use gamma_engine::render::Flip;
use gamma_look::Template;
use gamma_look::art::Cell;
use glam::{DVec2, dvec2};

use super::entities::template;
use super::{Converter, Draft};
use crate::level::Archetype;
use crate::map::{Object, Palette};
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
    spec: Spec,
    /// In units.
    pub size: DVec2,
    /// Its bottom-left corner in a map that has no start, in units, if the game gives one.
    pub corner: Option<DVec2>,
    /// The factor on its speed, jump and view. It is 1 for the stock character.
    pub scale: f64,
    /// Its look, and a palette of the one tile that the look shows.
    picture: Option<(Template, Flip, Palette)>,
}

impl Player {
    /// As large as the start of `model` shows it, unless the game describes its own.
    pub(super) fn fitting(
        model: Option<&Draft>,
        of_game: &Spec,
        converter: &mut Converter,
    ) -> Self {
        let stated = |field| of_game.get(field).and_then(|value| value.as_number());
        let (mut spec, mut height) = (Spec::new(), USUAL_SIZE.y);
        let start = model.and_then(|draft| Some((draft, draft.starts.first()?)));
        if let Some((draft, start)) = start {
            let object = start.object.map(|at| &draft.map.layers[start.layer].objects[at]);
            if let Some(Object { metadata, place, .. }) = object {
                spec =
                    draft.archetype(&Role::Start, metadata, start.layer, place, converter).0.spec;
            }
            // A large bare box is more likely a zone to start in than the character's own outline.
            let is_picture =
                start.sprite.is_some() || object.is_some_and(|it| has_word(&it.metadata, "player"));
            height = Some(start.area.size().y / draft.map.unit)
                .filter(|&it| is_picture && it >= 0.5)
                .unwrap_or(height);
        }
        // It is narrow, to fit the shafts of ladders, however wide its picture is.
        let fitted = (dvec2((0.4 * height).max(USUAL_SIZE.x), height) * 16.0).floor() / 16.0;
        let size = dvec2(stated("width").unwrap_or(fitted.x), stated("height").unwrap_or(fitted.y));
        let scale = if size.y == fitted.y { 1.0_f64.midpoint(size.y).max(1.0) } else { 1.0 };
        if model.is_some() {
            let grow = |spec: Spec, &(field, usual)| spec.or(field, scale * usual);
            spec = GROWING.iter().fold(spec.size(size.x, size.y), grow);
        }
        of_game.fields().for_each(|(field, _)| drop(spec.remove(field)));

        let has_no_look = of_game.get("template").or(of_game.get("color")).is_none();
        let picture = start.filter(|_| has_no_look).and_then(|(Draft { map, .. }, start)| {
            let (sprite, area) =
                (start.sprite?, Rect::standing(start.area.feet(), size * map.unit));
            let template = template(&sprite, &map.layers[start.layer], area, map.unit);
            let mut palette = Palette::default();
            palette.copy_tile(&map.palette, sprite.cell.tile()?);
            Some((Template { tint: None, ..template }, sprite.cell.flip(), palette))
        });
        let corner = stated("left").zip(stated("bottom")).map(DVec2::from);
        Self { spec, size, corner, scale, picture }
    }

    /// The fields that people most often want to change.
    pub(super) fn summary(&self) -> Vec<(&'static str, f64)> {
        let fields = ["width", "height", "speed", "jump_height", "gravity"].into_iter();
        fields.filter_map(|field| Some((field, self.spec.get(field)?.as_number()?))).collect()
    }

    /// The character for each level.
    pub(super) fn characters(&self, drafts: &mut [Draft]) -> Vec<Archetype> {
        let uneven = drafts.iter().any(Draft::is_uneven);
        let with_look = |draft: &mut Draft| {
            let (mut spec, mut types) = (self.spec.clone(), Vec::new());
            if let Some((template, flip, palette)) = &self.picture {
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
