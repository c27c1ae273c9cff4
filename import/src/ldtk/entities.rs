//! Entities and their fields.

use gamma_engine::render::{Color, Flip, TexelRect};
use gamma_files::resolve;
use gamma_look::art::{Cell, Paint, PlacedTile};
use glam::{DVec2, UVec2, dvec2, uvec2};
use serde_json::Value as Json;

use super::schema::{Entity, EntityDefinition, Field, LayerInstance};
use super::{FAINT, Picture, Reader};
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

    /// An entity's tile, which shares its pivot with the entity's `area`.
    fn sprite(&mut self, entity: &Entity, area: Rect) -> Result<Option<PlacedTile>> {
        let Some(tile) = entity.tile.as_ref().filter(|tile| tile.w > 0 && tile.h > 0) else {
            return Ok(None);
        };
        let unknown = EntityDefinition::default();
        let definition = self.definitions.entities.get(&entity.def_uid).unwrap_or(&unknown);
        let (natural, room) = (dvec2(tile.w.into(), tile.h.into()), area.size());
        // The texels that show, and the size at which they do.
        let mode = definition.tile_render_mode.as_deref();
        let (shown, size) = match mode {
            Some("FitInside") => (natural, natural * (room / natural).min_element()),
            Some("Cover") => (room / (room / natural).max_element(), room),
            Some("FullSizeCropped") => (natural.min(room), natural.min(room)),
            Some("FullSizeUncropped") => (natural, natural),
            _ => (natural, room),
        };
        let border = match (mode, &*definition.nine_slice_borders) {
            (Some("Repeat"), _) => Some(UVec2::ZERO),
            (Some("NineSlice"), &[top, right, bottom, left]) => {
                Some(uvec2(left.max(right), top.max(bottom)))
            }
            _ => None,
        };
        let (pivot, shown) = (DVec2::from(entity.pivot), shown.round().max(DVec2::ONE));
        let corner = dvec2(tile.x.into(), tile.y.into()) + pivot * (natural - shown);
        let [x, y, width, height] = [corner.x, corner.y, shown.x, shown.y].map(|it| it as u16);
        let texels = TexelRect { x, y, width, height };
        let picture = Picture { tileset: tile.tileset_uid, texels, id: None, offset: [0; 2] };
        let alpha = (definition.tile_opacity.unwrap_or(1.0) * 255.0).round() as u8;
        Ok(self.tile(picture)?.map(|index| PlacedTile {
            size: Some(size),
            tint: Color([255, 255, 255, alpha]),
            border,
            ..PlacedTile::new(Cell::new(index, Flip::NONE), area.min + pivot * (room - size))
        }))
    }

    fn placeholder(&mut self, entity: &Entity, area: Rect) -> Option<PlacedTile> {
        let Color([red, green, blue, _]) = entity.tile.as_ref().and(entity.color.parse().ok())?;
        let faint = Paint::Color(Color([red, green, blue, FAINT]));
        Some(self.palette.place(faint, area.min, Some(area.size())))
    }

    /// A point counts cells, and stands for the middle of one. A tile is no value.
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
            _ if json.get("tilesetUid").is_some() => return None,
            plain => Value::from_json(plain)?,
        })
    }
}
