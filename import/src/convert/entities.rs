//! From objects to entities: their types, boxes, ids and looks.

use std::collections::HashMap;

use gamma_engine::render::Flip;
use gamma_engine::{Blocks, Spec, Tagged, folded, same_name};
use gamma_files::Place;
use gamma_look::art::{Content, PlacedTile};
use gamma_look::{Faces, Hex, Pair, Rotation, Template};
use glam::{DVec2, dvec2};
use itertools::Itertools;

use super::fields::FieldMapper;
use super::terrain::Material;
use super::{Converter, Draft, Entity};
use crate::Result;
use crate::level::Archetype;
use crate::map::{Layer, LayerKind, Map, Object, link_name, outside_the_world};
use crate::metadata::{Metadata, Value};
use crate::roles::Role;
use crate::roles::assign::Item;
use crate::roles::words::has_word;
use crate::shape::{Rect, Shape};

/// The tags of entities that neither harm nor block.
const PASSABLE: [&str; 5] = ["collectable", "door", "region", "ladder", "checkpoint"];

impl Draft {
    /// The archetype of an object or a tile, and its spec as the blocks complete it.
    pub(super) fn archetype(
        &self,
        role: &Role,
        metadata: &Metadata,
        layer: usize,
        place: &Place,
        converter: &mut Converter,
    ) -> (Archetype, Spec) {
        let (types, layer) = (converter.classifier.types, &self.map.layers[layer]);
        let names_block = |of: &Metadata| same_name(&of.class, role.block());
        let typed =
            matches!(role, Role::Type(_)) || names_block(metadata) || names_block(&layer.metadata);
        let id_of = &|key: &str| self.ids.get(key).cloned().unwrap_or_else(|| link_name(key));
        let report = &mut converter.report;
        let mut mapper =
            FieldMapper { types, units: self.terrain.units, typed, id_of, layer, report };
        let mut spec = mapper.spec(&metadata.properties);
        if names_block(&layer.metadata) {
            spec = mapper.add_missing(spec, &layer.metadata.properties);
        }
        if !typed {
            // `solid = false` on a spike or a coin says that it is no wall, which the role knows.
            spec.remove("solid");
        }
        if same_name(role.block(), "switch")
            && let Ok(key) = metadata.links().exactly_one()
            && self.object(key).is_some_and(|it| has_word(&it.metadata, "door"))
        {
            spec = spec.or("opens", id_of(key));
        }
        // Where an object's door leads is worked out once all the levels are known.
        let is_object = layer.kind == LayerKind::Objects;
        let names = ["template", "level", "spawn"].into_iter();
        for name in names.filter(|&name| typed && (name == "template" || !is_object)) {
            let text = metadata.property(name).and_then(Value::text).filter(|it| !it.is_empty());
            spec = text.into_iter().fold(spec, |spec, text| spec.set(name, text));
        }
        // A class is a tag too, so that tests and switches can find it, unless that would change it.
        let class = Some(metadata.class.as_str()).filter(|class| {
            !class.is_empty() && !Blocks::tags().any(|(tag, _)| same_name(tag, class))
        });
        let tags =
            metadata.tags.iter().map(String::as_str).filter(|tag| !same_name(tag, "character"));
        spec = spec.tagged(class.into_iter().chain(tags).map(str::to_lowercase));

        let complete = types.complete(role.block(), spec.clone());
        let written = spec.fields().filter(|_| typed).map(|(name, _)| name.into()).collect();
        // A ramp must be known for one here, since it is neither merged nor cut into stairs like a box.
        spec =
            complete.get("rises").into_iter().fold(spec, |spec, it| spec.or("rises", it.clone()));
        (Archetype { written, ..Archetype::new(role.block(), spec, place) }, complete)
    }

    pub(super) fn add_object(
        &mut self,
        layer: usize,
        item: &Item,
        converter: &mut Converter,
    ) -> Result<()> {
        let object = &self.map.layers[layer].objects[item.index].clone();
        let role = &item.guess.role;
        converter.budget.bytes.spend(self.map.layers[layer].metadata.bytes(), &object.place)?;
        if !item.affects_play() {
            self.leave_sprite(layer, object, role);
            return Ok(());
        }
        let (archetype, complete) =
            self.archetype(role, &object.metadata, layer, &object.place, converter);
        let mut archetype =
            archetype.flipped(object.sprite.map_or(Flip::NONE, |it| it.cell.flip()));
        let (bounds, material) = (object.solid_bounds(), Material::of(&complete));
        let moves = *role == Role::MovingPlatform || !self.route(object, role, bounds).is_empty();
        if material == Material::Entity || moves || bounds.size() == DVec2::ZERO {
            self.add_entity(layer, object, role, archetype, &complete);
            return Ok(());
        }

        self.leave_sprite(layer, object, role);
        // Shapes that are drawn by hand stray over their neighbours, so only a box's middle counts.
        let is_box = matches!(object.outline, Shape::Box(_));
        let middle = bounds.grown(if is_box { bounds.size() / -4.0 } else { DVec2::ONE });
        let is_traced = || self.art.shows(&self.map, middle, material == Material::Deadly);
        let is_hidden = match self.shows(layer, object) {
            true => object.sprite.is_some() || !is_meant_to_show(role, object) && is_traced(),
            false => material == Material::Open || is_traced(),
        };
        if is_hidden {
            archetype = archetype.invisible();
        }
        match (self.ids.get(&object.key), object.solid_shapes()) {
            (Some(id), &[Shape::Box(area)]) if area.size().min_element() > 0.0 => {
                archetype.spec = archetype.spec.id(id);
                self.entities.push(Entity { archetype, area, material });
            }
            (_, shapes) => {
                let kind = self.terrain.kind(archetype, material);
                for shape in shapes {
                    // The engine would say so too, but only once a million stairs had been made.
                    if shape.is_sloped() && !self.terrain.units.is_near_world(shape.bounds()) {
                        return Err(outside_the_world(&object.place));
                    }
                    let (kind, boxes) = self.terrain.boxes_of(shape, kind, &object.place)?;
                    boxes.into_iter().try_for_each(|area| self.terrain.add(kind, area))?;
                }
            }
        }
        Ok(())
    }

    /// Adds an entity that may move or vanish. It is one box, drawn with the object's picture.
    fn add_entity(
        &mut self,
        layer: usize,
        object: &Object,
        role: &Role,
        mut archetype: Archetype,
        complete: &Spec,
    ) {
        let area = self.body(object.solid_bounds(), role, complete);
        let area = self.add_motion(&mut archetype, object, role, area);
        if let Some(id) = self.ids.get(&object.key) {
            archetype.spec = archetype.spec.id(id);
        }
        let is_trigger = complete.has_tag("door")
            && ["trigger", "zone"].iter().any(|row| has_word(&object.metadata, row));
        let open = PASSABLE.iter().any(|tag| complete.has_tag(tag));
        // What the editor hides stays hidden, unless it harms or blocks.
        let sprite = self.map.layers[layer].sprite_of(object);
        if open && !self.shows(layer, object) || is_trigger && sprite.is_none() {
            archetype = archetype.invisible();
        } else if let Some(sprite) = sprite {
            archetype.spec = self.add_sprite(archetype.spec, layer, &sprite, area, complete);
        }
        if complete.has_tag("door") {
            self.doors.push((self.entities.len(), object.clone()));
        }
        let is_wall = complete.get("solid") == Some(&true.into());
        let material = if open && !is_wall { Material::Open } else { Material::of(complete) };
        self.entities.push(Entity { archetype, area, material });
    }

    fn shows(&self, layer: usize, object: &Object) -> bool {
        object.visible && self.map.layers[layer].shows()
    }

    /// An object's box. A point gets its type's size, or else a fitting one.
    fn body(&self, bounds: Rect, role: &Role, complete: &Spec) -> Rect {
        let unit = self.map.unit;
        if bounds.size().min_element() > 0.0 {
            return bounds;
        }
        let floats = complete.has_tag("collectable");
        let usual = match role {
            _ if floats => 0.5,
            Role::Enemy => 0.875,
            _ => 1.0,
        };
        let stated = |field| complete.get(field).and_then(|size| size.as_number()).unwrap_or(usual);
        let size = bounds.size().max(dvec2(stated("width"), stated("height")) * unit);
        if floats {
            Rect::at(bounds.center() - size / 2.0, size)
        } else {
            Rect::standing(bounds.feet(), size)
        }
    }

    /// Leaves an object's picture in its layer. A start's picture goes to the character instead.
    fn leave_sprite(&mut self, layer: usize, object: &Object, role: &Role) {
        let content = &mut self.map.layers[layer].art.content;
        if let (Content::Sprites(sprites), true) = (content, object.visible) {
            let placeholder = object.placeholder.filter(|_| *role == Role::Decoration);
            sprites.extend(object.sprite.or(placeholder).filter(|_| *role != Role::Start));
        }
    }

    /// Gives a sprite to an entity whose box is `area`. It stays where the editor shows it.
    pub(super) fn add_sprite(
        &mut self,
        spec: Spec,
        layer: usize,
        sprite: &PlacedTile,
        area: Rect,
        complete: &Spec,
    ) -> Spec {
        let template = template(sprite, &self.map.layers[layer], area, self.map.unit);
        let faces = if complete.has_tag("enemy") { template.faces } else { Some(Faces::Front) };
        self.add_template(spec, Template { faces, ..template })
    }

    pub(super) fn add_template(&mut self, spec: Spec, template: Template) -> Spec {
        let recent = self.templates.iter().rev().take(64).position(|known| *known == template);
        let number = recent.map(|back| self.templates.len() - 1 - back).unwrap_or_else(|| {
            self.templates.push(template);
            self.templates.len() - 1
        });
        spec.or("template", template_name(number))
    }

    /// Gives an id to each object that has a name of its own, or that another links to.
    pub(super) fn name_objects(&mut self) {
        let objects = || self.map.layers.iter().flat_map(|layer| &layer.objects);
        let name = |object: &Object| {
            let stated =
                ["id", "name"].iter().find_map(|name| object.metadata.property(name)?.text());
            stated.unwrap_or(&object.metadata.name).to_owned()
        };
        let mut uses = HashMap::from([(folded(""), 1), (folded("character"), 1)]);
        objects().for_each(|object| *uses.entry(folded(&name(object))).or_default() += 1);
        let links = objects().flat_map(|object| object.metadata.links());
        let links = links.map(|key| (key.to_owned(), link_name(key)));
        let named = objects().filter(|object| uses[&folded(&name(object))] == 1);
        self.ids = links.chain(named.map(|object| (object.key.clone(), name(object)))).collect();
    }
}

/// Each object's layer and index, by its key. One that has no key of its own is given one.
pub(super) fn index_objects(map: &mut Map) -> HashMap<String, (usize, usize)> {
    let mut keys = HashMap::new();
    for (number, layer) in map.layers.iter_mut().enumerate() {
        for (index, object) in layer.objects.iter_mut().enumerate() {
            if object.key.is_empty() || keys.contains_key(&object.key) {
                object.key = format!("{number}.{index}");
            }
            keys.insert(object.key.clone(), (number, index));
        }
    }
    keys
}

pub(super) fn template_name(number: usize) -> String {
    format!("editor tile {number}")
}

/// An object whose class is a type stands by itself, while a bare shape traces the map's art.
fn is_meant_to_show(role: &Role, object: &Object) -> bool {
    matches!(role, Role::Type(_))
        || same_name(&object.metadata.class, role.block())
            && matches!(object.outline, Shape::Box(_))
}

pub(super) fn template(sprite: &PlacedTile, layer: &Layer, area: Rect, unit: f64) -> Template {
    let size = sprite.size.unwrap_or(area.size());
    let offset = (Rect::at(sprite.position, size).feet() - area.feet()) * dvec2(1.0, -1.0);
    let mut tint = layer.art.tint;
    tint.0[3] = (f32::from(tint.0[3]) * layer.art.opacity * f32::from(sprite.tint.0[3]) / 255.0)
        .round() as u8;
    Template {
        tile: Some(sprite.cell),
        size: Some((size / unit).into()),
        // It is rounded, so that entities which look alike share a template.
        offset: Some(((offset * 256.0).round() / 256.0 / unit).into()),
        rotation: Some(Rotation::Flat(-f64::from(sprite.rotation))),
        tint: Some(Hex(tint)),
        border: sprite.border.map(|border| Pair::Each(border.as_dvec2().into())),
        pixels_per_unit: sprite.border.map(|_| unit),
        faces: sprite.cell.flip().has(Flip::HORIZONTAL).then_some(Faces::Left),
        ..Template::default()
    }
}
