//! Entities and their fields.

use gamma_engine::render::{Color, Flip, TexelRect};
use gamma_files::resolve;
use gamma_look::art::{Cell, Paint, PlacedTile};
use glam::{DVec2, dvec2};
use serde_json::Value as Json;

use super::Reader;
use super::schema::{Entity, Field, LayerInstance};
use crate::Result;
use crate::map::Object;
use crate::metadata::{Metadata, Value};
use crate::shape::{Rect, Shape};

impl Reader<'_, '_, '_> {
    pub(super) fn entity(&mut self, entity: &Entity, layer: &LayerInstance) -> Result<Object> {
        let size = dvec2(entity.width, entity.height);
        let area = Rect::at(DVec2::from(entity.px) - DVec2::from(entity.pivot) * size, size);
        let field = |field: &Field| {
            Some((field.identifier.clone(), self.value(&field.kind, &field.value, layer)?))
        };
        let metadata = Metadata {
            name: String::new(),
            class: entity.identifier.clone(),
            tags: entity.tags.clone(),
            properties: entity.field_instances.iter().filter_map(field).collect(),
        };
        let sprite = self.sprite(entity, area)?;
        Ok(Object {
            key: entity.iid.clone(),
            metadata,
            place: self.place.clone(),
            outline: Shape::Box(area.moved(dvec2(layer.offset_x, layer.offset_y))),
            shapes: Vec::new(),
            sprite,
            placeholder: if sprite.is_none() { self.placeholder(entity, area) } else { None },
            visible: true,
            is_text: false,
        })
    }

    /// The modes that repeat or slice a tile stretch it here.
    fn sprite(&mut self, entity: &Entity, area: Rect) -> Result<Option<PlacedTile>> {
        let Some(tile) = entity.tile.as_ref().filter(|tile| tile.w > 0 && tile.h > 0) else {
            return Ok(None);
        };
        let texels = TexelRect { x: tile.x, y: tile.y, width: tile.w, height: tile.h };
        let Some(index) = self.tile(tile.tileset_uid, texels, None)? else { return Ok(None) };
        let natural = dvec2(tile.w.into(), tile.h.into());
        let definition = self.definitions.entities.get(&entity.def_uid);
        let size = match definition.and_then(|definition| definition.tile_render_mode.as_deref()) {
            Some("FitInside") => natural * (area.size() / natural).min_element(),
            Some("FullSizeUncropped" | "FullSizeCropped") => natural,
            _ => area.size(),
        };
        let corner = area.min + DVec2::from(entity.pivot) * (area.size() - size);
        let sprite = PlacedTile::new(Cell::new(index, Flip::NONE), corner);
        Ok(Some(PlacedTile { size: Some(size), ..sprite }))
    }

    fn placeholder(&mut self, entity: &Entity, area: Rect) -> Option<PlacedTile> {
        let Color([red, green, blue, _]) = entity.tile.as_ref().and(entity.color.parse().ok())?;
        let faint = Paint::Color(Color([red, green, blue, 96]));
        Some(self.palette.place(faint, area.min, Some(area.size())))
    }

    /// A point counts cells, and stands for the middle of one.
    fn value(&self, kind: &str, json: &Json, layer: &LayerInstance) -> Option<Value> {
        let value = |item| self.value(kind, item, layer);
        Some(match json {
            Json::Array(items) => Value::List(items.iter().filter_map(value).collect()),
            Json::String(file) if kind.contains("FilePath") => {
                Value::File(resolve(self.project, file))
            }
            _ if let Some(iid) = json.get("entityIid") => Value::Link(iid.as_str()?.to_owned()),
            _ if let Some(column) = json.get("cx") => {
                let cell = dvec2(column.as_f64()?, json["cy"].as_f64()?) + 0.5;
                Value::Point(
                    cell * f64::from(layer.grid_size) + dvec2(layer.offset_x, layer.offset_y),
                )
            }
            plain => Value::from_json(plain)?,
        })
    }
}
