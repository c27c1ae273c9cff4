//! Objects: shapes, tile objects, and instances of templates.

use std::path::Path;
use std::rc::Rc;

use gamma_engine::render::Color;
use gamma_files::{Place, resolve};
use gamma_look::art::{Cell, PlacedTile};
use glam::{DAffine2, DVec2};
use itertools::Itertools;

use super::element::Element;
use super::shapes::{placement, shape};
use super::{Reader, Template, parse};
use crate::Result;
use crate::map::Object;
use crate::metadata::Metadata;
use crate::shape::{Rect, Shape};

impl Reader<'_, '_, '_> {
    /// Refuses objects that inherit too many properties, before any is copied. What is wrong with
    /// one is left for [`objects`](Self::objects) to find.
    pub(super) fn check_inheritance(&mut self, parent: &Element, bytes: &mut usize) -> Result<()> {
        parent.all("group").try_for_each(|group| self.check_inheritance(group, bytes))?;
        for own in parent.all("objectgroup").flat_map(|layer| layer.all("object")) {
            let template = match self.template(own) {
                Err(diagnostic) if self.context.budget.is_spent() => return Err(diagnostic),
                template => template.unwrap_or_default(),
            };
            let base = template.as_deref();
            let gid = |of: &Element| of.whole("gid").ok().flatten();
            let tile =
                gid(own).map(|gid| (gid, None)).or_else(|| Some((gid(&base?.object)?, base)));
            let tile = tile.and_then(|(gid, template)| self.described(gid, template));
            let sources = || [Some(own), base.map(|base| &base.object), tile].into_iter().flatten();
            let class = sources().find_map(Element::class);
            *bytes += self.project.bytes_in(sources().flat_map(|it| &it.properties))
                + class.map_or(0, |class| self.project.bytes(class, "object"));
            self.context.budget.bytes.check(*bytes, &own.place)?;
        }
        Ok(())
    }

    /// A layer's objects, in drawing order. One that fails is reported, and the rest are read.
    pub(super) fn objects(&mut self, layer: &Element, offset: DVec2) -> Result<Vec<Object>> {
        let mut elements: Vec<&Element> = layer.all("object").collect();
        self.context.budget.objects.spend(elements.len(), &layer.place)?;
        if layer.get("draworder") != Some("index") {
            let y = |object: &Element| object.number("y", 0.0).unwrap_or_default();
            let keyed = elements.into_iter().map(|object| (y(object), object));
            elements = keyed.sorted_by(|a, b| a.0.total_cmp(&b.0)).map(|it| it.1).collect();
        }
        let mut objects = Vec::with_capacity(elements.len());
        for element in elements {
            let object = self.instance(element, offset);
            objects.extend(self.context.diagnostics.ok(object));
            if self.context.is_done() {
                break;
            }
        }
        Ok(objects)
    }

    fn instance(&mut self, own: &Element, offset: DVec2) -> Result<Object> {
        let mut metadata = self.project.metadata(own);
        let Some(template) = self.template(own)? else {
            return self.object(own, metadata, None, offset);
        };
        self.context.budget.bytes.spend(template.object.bytes(), &own.place)?;
        let base = self.project.metadata(&template.object);
        metadata.inherit(&base);
        if metadata.name.is_empty() {
            metadata.name = base.name;
        }

        // The first of two attributes or children wins.
        let mut merged = own.clone();
        merged.attributes.retain(|(_, value)| !value.is_empty());
        merged.attributes.extend_from_slice(&template.object.attributes);
        if own.children.is_empty() {
            merged.children.clone_from(&template.object.children);
        }
        self.object(&merged, metadata, own.get("gid").is_none().then_some(&template), offset)
    }

    fn template(&mut self, instance: &Element) -> Result<Option<Rc<Template>>> {
        let Some(written) = instance.get("template") else { return Ok(None) };
        let path = resolve(instance.place.path(), written);
        if !self.templates.contains_key(&path) {
            let template = self.read_template(&path, &instance.place);
            self.templates.insert(path.clone(), template.map(Rc::new));
        }
        self.templates[&path].clone().map(Some)
    }

    fn read_template(&mut self, path: &Path, wanted_at: &Place) -> Result<Template> {
        let root = parse(&self.context.text(path, wanted_at)?, "template", self.context)?;
        let object = root.child("object").ok_or_else(|| root.diagnostic("this holds no object"))?;
        if object.get("template").is_some() {
            return Err(object.diagnostic("a template cannot be made from a template"));
        }
        Ok(Template { object: object.clone(), ranges: self.tilesets_of(&root)? })
    }

    /// `from` is the template that its gid came from.
    fn object(
        &mut self,
        element: &Element,
        metadata: Metadata,
        from: Option<&Template>,
        offset: DVec2,
    ) -> Result<Object> {
        let mut object = Object {
            key: element.get("id").unwrap_or_default().to_owned(),
            metadata,
            place: element.place.clone(),
            outline: shape(element)?,
            shapes: Vec::new(),
            sprite: None,
            placeholder: None,
            visible: element.flag("visible", true),
            is_text: element.child("text").is_some(),
        };
        let gid = element.whole("gid")?.unwrap_or(0);
        if let Some((tileset, cell)) = self.cell(gid, from, &element.place)? {
            self.apply_tile(&mut object, element, tileset, cell)?;
            // The defaults of the tile's class count only if the object is of that class too.
            if let Some(tile) = self.described(gid, from) {
                object.metadata.inherit(&self.project.metadata(tile));
            }
        }
        for shape in object.shapes.iter_mut().chain([&mut object.outline]) {
            *shape = shape.transformed(DAffine2::from_translation(offset));
        }
        object.metadata = self.project.complete(object.metadata, "object");
        self.context.budget.bytes.spend(object.bytes(), &object.place).map(|()| object)
    }

    /// Gives a tile object its tile's picture and shapes.
    fn apply_tile(
        &self,
        object: &mut Object,
        element: &Element,
        set: usize,
        cell: Cell,
    ) -> Result<()> {
        let (tileset, tile) = (&self.tilesets[set], &self.palette.tiles[cell.tile().unwrap_or(0)]);
        let drawn = tile.art.size.unwrap_or(self.cell_size);
        let natural = tile.texel_size().unwrap_or(drawn);
        let stated = element.pair(["width", "height"], 0.0)?;
        let room = DVec2::select(stated.cmpgt(DVec2::ZERO), stated, natural);
        let (corner, size) = tileset.fit(natural, room);
        let frame = Rect::at(corner - tileset.anchor * room, size);
        let placement = placement(element)?;

        let opacity = element.number("opacity", 1.0)?;
        object.sprite = Some(PlacedTile {
            size: Some(size),
            rotation: element.number("rotation", 0.0)? as f32,
            tint: Color([255, 255, 255, (opacity * 255.0).round() as u8]),
            ..PlacedTile::new(cell, placement.transform_point2(frame.center()) - size / 2.0)
        });
        object.outline = Shape::Box(frame).transformed(placement);
        let into_frame = placement * frame.showing(drawn, cell.flip());
        object.shapes =
            tile.shapes.iter().map(|(_, shape)| shape.transformed(into_frame)).collect();
        Ok(())
    }
}
