//! From objects to terrain and entities, and their ids.

use gamma_engine::render::Flip;
use gamma_engine::{Spec, folded, same_name};
use glam::{DVec2, dvec2};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::look::template;
use super::{Draft, Material};
use crate::Result;
use crate::level::Archetype;
use crate::map::{Map, Object, link_name, outside_the_world};
use crate::roles::words::has_word;
use crate::roles::{Item, Role};
use crate::shape::{Rect, Shape};

/// The tags of entities that neither harm nor block.
const PASSABLE: [&str; 5] = ["collectable", "door", "region", "ladder", "checkpoint"];

impl<'m> Draft<'m> {
    pub(super) fn add_object(&mut self, item: &Item<'m>, object: &'m Object) -> Result<()> {
        let (role, is_shown) = (&item.guess.role, object.visible && item.layer.shows());
        let (mut archetype, complete) = self.archetype(item, role, item.metadata);
        archetype = archetype.flipped(object.sprite.map_or(Flip::NONE, |it| it.cell.flip()));
        let (bounds, material) = (object.solid_bounds(), archetype.material);
        let is_actor = material == Material::Entity || !self.route(item, bounds).is_empty();
        if *role == Role::MovingPlatform && !is_actor {
            self.remark(item.layer, 1, "with no route, and so standing still".into(), "");
        }
        if is_actor || *role == Role::MovingPlatform || bounds.size() == DVec2::ZERO {
            self.add_entity(item, object, archetype, &complete);
            return Ok(());
        }

        // Shapes that are drawn by hand stray over their neighbours, so only a box's middle counts.
        let is_box = matches!(object.outline, Shape::Box(_));
        let middle = bounds.grown(if is_box { bounds.size() / -4.0 } else { DVec2::ONE });
        let is_traced = || self.art.shows(middle, material == Material::Deadly);
        // An object whose class is a type stands by itself, while a bare shape traces the map's art.
        let is_block = is_box && same_name(&item.metadata.class, role.block());
        archetype = archetype.hidden_if(match is_shown {
            true => !item.is_bare() || !is_block && !matches!(role, Role::Type(_)) && is_traced(),
            false => material == Material::Open || is_traced(),
        });
        if let (Some(id), &[Shape::Box(area)]) = (self.id(&object.key), object.solid_shapes())
            && area.size().min_element() > 0.0
        {
            self.entities.push((Archetype { spec: archetype.spec.id(id), ..archetype }, area));
            return Ok(());
        }
        let kind = self.terrain.kind(archetype);
        for shape in object.solid_shapes() {
            // The engine would say so too, but only once a million stairs had been made.
            if shape.is_sloped() && !self.map.is_near_world(shape.bounds()) {
                return Err(outside_the_world(&object.place));
            }
            let boxes = self.terrain.cut(shape, kind, &object.place)?;
            boxes.into_iter().try_for_each(|it| self.terrain.add(it))?;
        }
        Ok(())
    }

    /// Adds an entity that may move or vanish. It is one box, drawn with the object's picture.
    fn add_entity(&mut self, item: &Item, object: &'m Object, mut it: Archetype, complete: &Spec) {
        let area = self.body(object.solid_bounds(), &item.guess.role, complete);
        let area = self.add_motion(&mut it, item, area);
        it.spec = self.id(&object.key).into_iter().fold(it.spec, Spec::id);
        let is_trigger = complete.has_tag("door") && has_word(item.metadata, "unseen");
        let open = PASSABLE.iter().any(|tag| complete.has_tag(tag));
        // What the editor hides stays hidden, unless it harms or blocks.
        if open && !(object.visible && item.layer.shows()) || is_trigger && item.is_bare() {
            it = it.hidden_if(true);
        } else if let Some(sprite) = item.layer.sprite_of(object) {
            self.skins.wear(&mut it, template(item, sprite, area, complete.has_tag("enemy")));
        }
        self.skins.lift(item);
        self.doors.extend(complete.has_tag("door").then_some((self.entities.len(), object)));
        self.gates.note(self.entities.len(), object, complete);
        let is_wall = complete.get("solid") == Some(&true.into());
        let material = if open && !is_wall { Material::Open } else { it.material };
        self.entities.push((Archetype { material, ..it }, area));
    }

    /// An object's box. A point gets its type's size, or else a fitting one.
    fn body(&self, bounds: Rect, role: &Role, complete: &Spec) -> Rect {
        let floats = complete.has_tag("collectable");
        let usual = match role {
            _ if bounds.size().min_element() > 0.0 => return bounds,
            _ if floats => 0.5,
            Role::Enemy => 0.875,
            _ => 1.0,
        };
        let stated = |field| complete.get(field).and_then(|size| size.as_number()).unwrap_or(usual);
        let size = bounds.size().max(dvec2(stated("width"), stated("height")) * self.map.unit);
        let feet = if floats { bounds.center() + size.with_x(0.0) / 2.0 } else { bounds.feet() };
        Rect::standing(feet, size)
    }

    pub(super) fn object(&self, key: &str) -> Option<&'m Object> {
        self.objects.get(key).map(|it| it.0)
    }

    pub(super) fn id(&self, key: &str) -> Option<&str> {
        self.objects.get(key)?.1.as_deref()
    }
}

/// Each object by its key. It has an id if it has a name of its own, or if another links to it.
pub(super) fn by_key(map: &Map) -> FxHashMap<&str, (&Object, Option<String>)> {
    let name = |object: &Object| {
        let stated = ["id", "name"].iter().find_map(|name| object.metadata.property(name)?.text());
        stated.unwrap_or(&object.metadata.name).to_owned()
    };
    let names = map.objects().map(name).chain(["", "character"].map(String::from));
    let uses = names.map(|name| folded(&name)).counts();
    let linked: FxHashSet<_> = map.objects().flat_map(|object| object.metadata.links()).collect();
    let id = |object: &Object| {
        let own = Some(name(object)).filter(|name| uses[&folded(name)] == 1);
        own.or_else(|| linked.contains(&*object.key).then(|| link_name(&object.key)))
    };
    map.objects().map(|object| (&*object.key, (object, id(object)))).collect()
}

/// Gives a key to each object that has none of its own.
pub(super) fn complete_keys(map: &mut Map) {
    let mut keys = FxHashSet::from_iter([String::new()]);
    for (number, layer) in map.layers.iter_mut().enumerate() {
        let objects = layer.objects.iter_mut().enumerate();
        let repeats = objects.filter(|(_, object)| !keys.insert(object.key.clone()));
        repeats.for_each(|(index, object)| object.key = format!("{number}.{index}"));
    }
}
