//! From objects to entities: their types, boxes, ids and looks.

use std::collections::HashMap;

use gamma_engine::render::Flip;
use gamma_engine::{Blocks, Spec, Tagged, folded, same_name};
use gamma_look::Assets;
use gamma_look::art::{Content, Sprite};
use gamma_look::{Faces, Hex, Template};
use glam::{DVec2, dvec2};

use super::casting::{Part, says};
use super::doors::Door;
use super::fields::Converter;
use super::report::Report;
use super::role::{Judge, Role};
use super::terrain::Stuff;
use super::{Plot, Thing};
use crate::budget::Budget;
use crate::draft::Piece;
use crate::editors::map::{Layer, LayerKind, Map, Object, outside_the_world};
use crate::editors::marks::{Marks, Value};
use crate::editors::shape::{Area, Shape};
use crate::{Diagnostic, Place};

/// What all the levels of a file are made with.
pub(super) struct Making<'a> {
    pub judge: Judge<'a>,
    pub report: Report,
    pub assets: &'a Assets,
    pub budget: &'a mut Budget,
}

impl Piece {
    /// For what the map's own art shows already.
    pub(super) fn unseen(self) -> Self {
        Self { spec: self.spec.set("template", "invisible"), ..self }
    }
}

impl Plot {
    /// A thing of this role with these properties, and with no box yet.
    pub(super) fn piece(
        &self,
        role: &Role,
        marks: &Marks,
        layer: usize,
        place: &Place,
        making: &mut Making,
    ) -> (Piece, Stuff) {
        let (types, layer) = (making.judge.types, &self.map.layers[layer]);
        let typed = matches!(role, Role::Type(_))
            || [&marks.class, &layer.marks.class]
                .iter()
                .any(|class| same_name(class, role.block()));
        let id_of = &|key: &str| self.ids.get(key).cloned().unwrap_or_else(|| link_name(key));
        let mut converter =
            Converter { types, ruler: self.terrain.ruler, typed, id_of, remarks: Vec::new() };
        let mut spec = converter.spec(&marks.properties);
        if same_name(&layer.marks.class, role.block()) {
            let shared = converter.spec(&layer.marks.properties);
            spec = shared.fields().fold(spec, |spec, (name, value)| spec.or(name, value.clone()));
        }
        for (outcome, why) in converter.remarks {
            making.report.remark(layer, 1, outcome.to_owned(), &why);
        }
        if !typed {
            // `solid = false` on a spike or a coin says that it is no wall, which the role knows.
            spec.remove("solid");
        }
        // Where an object's door leads is worked out once all the levels are known.
        let names: &[&str] = if layer.kind == LayerKind::Objects {
            &["template"]
        } else {
            &["template", "level", "spawn"]
        };
        for name in names.iter().filter(|_| typed) {
            if let Some(text) =
                marks.property(name).and_then(Value::text).filter(|text| !text.is_empty())
            {
                spec = spec.set(name, text);
            }
        }
        // A class is a tag too, so that tests and switches can find it, unless that would change it.
        let class = Some(marks.class.as_str()).filter(|class| {
            !class.is_empty() && !Blocks::tags().any(|(tag, _)| same_name(tag, class))
        });
        let tags = marks.tags.iter().map(String::as_str).filter(|tag| !same_name(tag, "character"));
        spec = spec.tagged(class.into_iter().chain(tags).map(str::to_lowercase));

        let stuff = Stuff::of(&types.complete(role.block(), spec.clone()));
        let written = spec.fields().filter(|_| typed).map(|(name, _)| name.into()).collect();
        (Piece { written, ..Piece::new(role.block(), spec, place) }, stuff)
    }

    pub(super) fn add_object(
        &mut self,
        layer: usize,
        part: &Part,
        making: &mut Making,
    ) -> Result<(), Diagnostic> {
        let object = &self.map.layers[layer].objects[part.index].clone();
        let role = &part.verdict.role;
        making.budget.bytes.spend(self.map.layers[layer].marks.bytes(), &object.place)?;
        if !part.matters() {
            self.leave_sprite(layer, object, role);
            return Ok(());
        }
        let (mut piece, stuff) = self.piece(role, &object.marks, layer, &object.place, making);
        let bounds = object.solid_bounds();
        let moves = *role == Role::MovingPlatform || !self.route(object, role, bounds).is_empty();
        if stuff == Stuff::Thing || moves || bounds.size() == DVec2::ZERO {
            self.add_actor(layer, object, role, piece, making);
            return Ok(());
        }

        self.leave_sprite(layer, object, role);
        let traces_art = object.sprite.is_some() || self.has_art && !is_meant_to_show(role, object);
        if traces_art || !self.shows(layer, object) {
            piece = piece.unseen();
        }
        match (self.ids.get(&object.key), object.solid_shapes()) {
            (Some(id), &[Shape::Box(area)]) if area.size().min_element() > 0.0 => {
                self.things.push(Thing {
                    piece: Piece { spec: piece.spec.id(id), ..piece },
                    area,
                    stuff,
                });
            }
            (_, shapes) => {
                let kind = self.terrain.kind(piece, stuff);
                for shape in shapes {
                    // The engine would say so too, but only once a million stairs had been made.
                    if shape.is_sloped() && !self.terrain.ruler.is_near_world(shape.bounds()) {
                        return Err(outside_the_world(&object.place));
                    }
                    let boxes = self.terrain.boxes_of(shape, &object.place)?;
                    boxes.into_iter().try_for_each(|area| self.terrain.add(kind, area))?;
                }
            }
        }
        Ok(())
    }

    /// Something that may move or vanish: one box, which wears the object's picture.
    fn add_actor(
        &mut self,
        layer: usize,
        object: &Object,
        role: &Role,
        mut piece: Piece,
        making: &Making,
    ) {
        let natural = making.judge.types.complete(role.block(), piece.spec.clone());
        let area = self.body(object.solid_bounds(), role, &natural);
        let area = self.set_in_motion(&mut piece, object, role, area);
        if let Some(id) = self.ids.get(&object.key) {
            piece.spec = piece.spec.id(id);
        }
        let is_trigger = natural.has_tag("door")
            && (!self.shows(layer, object) || says(&object.marks, "trigger zone"));
        if let Some(sprite) = object.sprite {
            let position = sprite.position + self.map.layers[layer].art.offset;
            piece.spec = self.wear(
                piece.spec,
                layer,
                &Sprite { position, ..sprite },
                area,
                natural.has_tag("enemy"),
            );
        } else if is_trigger {
            piece = piece.unseen();
        }
        if natural.has_tag("door") {
            let (marks, leads_on) = (object.marks.clone(), natural.get("level").is_some());
            self.doors.push(Door { thing: self.things.len(), marks, leads_on });
        }
        let open =
            ["collectable", "door", "region", "ladder"].iter().any(|tag| natural.has_tag(tag));
        self.things.push(Thing {
            piece,
            area,
            stuff: if open { Stuff::Open } else { Stuff::of(&natural) },
        });
    }

    fn shows(&self, layer: usize, object: &Object) -> bool {
        object.visible && self.map.layers[layer].art.visible
    }

    /// An object's box. A point gets its type's size, or else a fitting one.
    fn body(&self, bounds: Area, role: &Role, natural: &Spec) -> Area {
        let unit = self.map.unit;
        if bounds.size().min_element() > 0.0 {
            return bounds;
        }
        let floats = natural.has_tag("collectable");
        let usual = if floats {
            0.5
        } else if *role == Role::Enemy {
            0.875
        } else {
            1.0
        };
        let stated = |field| natural.get(field).and_then(|size| size.as_number()).unwrap_or(usual);
        let size = bounds.size().max(dvec2(stated("width"), stated("height")) * unit);
        if floats {
            Area::at(bounds.center() - size / 2.0, size)
        } else {
            Area::standing(bounds.feet(), size)
        }
    }

    /// Leaves an object's picture in its layer. The character wears the start's.
    fn leave_sprite(&mut self, layer: usize, object: &Object, role: &Role) {
        if let (Content::Sprites(sprites), true) =
            (&mut self.map.layers[layer].art.content, object.visible)
        {
            let stand_in = object.stand_in.filter(|_| *role == Role::Decoration);
            sprites.extend(object.sprite.or(stand_in).filter(|_| *role != Role::Start));
        }
    }

    /// Dresses an entity whose box is `area` in a sprite, which stays where the editor shows it.
    pub(super) fn wear(
        &mut self,
        spec: Spec,
        layer: usize,
        sprite: &Sprite,
        area: Area,
        walks: bool,
    ) -> Spec {
        let template = template(sprite, &self.map.layers[layer], area, self.map.unit);
        let faces = if walks { template.faces } else { Some(Faces::Front) };
        self.put_on(spec, Template { faces, ..template })
    }

    pub(super) fn put_on(&mut self, spec: Spec, template: Template) -> Spec {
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
            let stated = ["id", "name"].iter().find_map(|name| object.marks.property(name)?.text());
            stated.unwrap_or(&object.marks.name).to_owned()
        };
        let mut uses = HashMap::from([(folded(""), 1), (folded("character"), 1)]);
        objects().for_each(|object| *uses.entry(folded(&name(object))).or_default() += 1);
        let links = objects()
            .flat_map(|object| object.marks.links())
            .map(|key| (key.to_owned(), link_name(key)));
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

/// The id, and the spawn, of an object that is known only by a link to it.
pub(super) fn link_name(key: &str) -> String {
    format!("object_{key}")
}

pub(super) fn template_name(number: usize) -> String {
    format!("editor tile {number}")
}

/// An object whose class is a type stands by itself, while a bare shape traces the map's art.
fn is_meant_to_show(role: &Role, object: &Object) -> bool {
    matches!(role, Role::Type(_))
        || same_name(&object.marks.class, role.block()) && matches!(object.outline, Shape::Box(_))
}

pub(super) fn template(sprite: &Sprite, layer: &Layer, area: Area, unit: f64) -> Template {
    let size = sprite.size.unwrap_or(area.size());
    let offset = (Area::at(sprite.position, size).feet() - area.feet()) * dvec2(1.0, -1.0);
    let mut tint = layer.art.tint;
    tint.0[3] = (f32::from(tint.0[3]) * layer.art.opacity * f32::from(sprite.tint.0[3]) / 255.0)
        .round() as u8;
    Template {
        tile: Some(sprite.cell),
        size: Some((size / unit).into()),
        // Rounded, so that things which look alike share a template.
        offset: Some(((offset * 256.0).round() / 256.0 / unit).into()),
        rotation: Some(-f64::from(sprite.rotation)),
        tint: Some(Hex(tint)),
        faces: sprite.cell.flip().contains(Flip::HORIZONTAL).then_some(Faces::Left),
        ..Template::default()
    }
}
