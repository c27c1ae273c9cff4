//! The character that fits a map.

use gamma_engine::Spec;
use gamma_look::Template;
use gamma_look::art::Cell;
use glam::{DVec2, dvec2};

use super::Plot;
use super::casting::says;
use super::role::Role;
use super::things::{Making, template};
use super::words::PLAYERS;
use crate::draft::Piece;
use crate::editors::map::Palette;
use crate::editors::shape::Area;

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
pub(super) struct Hero {
    pub spec: Spec,
    /// In units.
    pub size: DVec2,
    /// How much larger its world feels than the stock character's.
    pub scale: f64,
}

impl Hero {
    /// As large as the first level's start shows it, unless the game describes its own.
    pub(super) fn fitting(plot: &Plot, of_game: &Spec, making: &mut Making) -> Self {
        let marker = plot.starts.first();
        let object = marker.and_then(|marker| {
            Some((marker.layer, &plot.map.layers[marker.layer].objects[marker.object?]))
        });
        let own = object.map(|(layer, object)| {
            plot.piece(&Role::Start, &object.marks, layer, &object.place, making).0.spec
        });

        // A large bare box is more likely a zone to start in than the character's own outline.
        let drawn = marker.map_or(DVec2::ZERO, |marker| marker.area.size() / plot.map.unit);
        let is_portrait = marker.is_some_and(|marker| marker.sprite.is_some())
            || object.is_some_and(|(_, object)| says(&object.marks, PLAYERS));
        let height = if is_portrait && drawn.y >= 0.5 { drawn.y } else { USUAL_SIZE.y };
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

    /// Dresses it, in every level, as the start of level `model` is drawn.
    pub(super) fn characters(&self, plots: &mut [Plot], model: Option<usize>) -> Vec<Piece> {
        let uneven = plots.iter().any(Plot::is_uneven);
        let portrait = model.and_then(|model| {
            let (plot, start) = (&mut plots[model], self.size);
            let (sprite, marker) = (plot.starts.first()?.sprite?, plot.starts[0]);
            let area = Area::standing(marker.area.feet(), start * plot.map.unit);
            let template = template(&sprite, &plot.map.layers[marker.layer], area, plot.map.unit);
            let mut palette = Palette::default();
            palette.borrow_tile(&plot.map.palette, sprite.cell.tile()?);
            Some((Template { tint: None, ..template }, sprite.cell.flip(), palette))
        });
        let dress = |plot: &mut Plot| {
            let (mut spec, mut types) = (self.spec.clone(), Vec::new());
            if let Some((template, flip, palette)) = &portrait {
                let tile = Some(Cell::new(plot.map.palette.borrow_tile(palette, 0), *flip));
                spec = plot.put_on(spec, Template { tile, ..template.clone() });
            }
            if uneven {
                types = vec!["step_up".into(), "snap_down".into()];
                spec =
                    spec.or("step_height", STEP * self.scale).or("snap_depth", STEP * self.scale);
            }
            Piece { types, spec, written: Vec::new(), place: plot.map.place.clone() }
        };
        plots.iter_mut().map(dress).collect()
    }
}
