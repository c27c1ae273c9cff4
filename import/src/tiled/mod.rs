//! Tiled's maps, in XML or JSON, from version 1.0 on.

mod cells;
mod element;
mod json;
mod objects;
mod project;
mod properties;
mod shapes;
mod tileset;
mod world;
mod xml;

use std::cell::LazyCell;
use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

use gamma_engine::render::Color;
use gamma_files::{Diagnostic, Place, TextFile, limits};
use gamma_look::art::{self, Cell, Content, Grid, Paint};
use glam::{DVec2, UVec2};

use self::cells::Gids;
use self::element::Element;
use self::project::Project;
use self::tileset::{Definition, GidRanges, Tileset};
use crate::cells::to_cells;
use crate::map::{Layer, LayerKind, Map, Palette, Tile};
use crate::metadata::Metadata;
use crate::shape::Rect;
use crate::{Context, Result};

pub(crate) use self::world::read_world;

/// The files that several maps may name, once they have been read.
#[derive(Default)]
pub(crate) struct Cache {
    projects: HashMap<PathBuf, Rc<Project>>,
    tilesets: HashMap<PathBuf, Result<Rc<Definition>>>,
}

/// The state of reading one map.
struct Reader<'r, 'a, 'f> {
    context: &'r mut Context<'a, 'f>,
    project: Rc<Project>,
    cell_size: DVec2,
    /// Columns and rows; `None` in an infinite map.
    size: Option<UVec2>,
    render_order: String,
    tilesets: Vec<Tileset>,
    /// The map's own. Each template has others.
    ranges: GidRanges,
    /// Indices into `tilesets`, for those that have a file.
    tileset_files: HashMap<PathBuf, usize>,
    templates: HashMap<PathBuf, Result<Rc<Template>>>,
    palette: Palette,
    lost_tiles: usize,
    layers: Vec<Layer>,
    /// What the tile layers cover, without their offsets.
    covered: Option<Rect>,
    /// Encloses the origin and every layer's offset.
    offsets: Rect,
}

/// An object to copy. Its gid counts in its own tilesets.
struct Template {
    object: Element,
    ranges: GidRanges,
}

/// What a group hands down to its layers.
struct Group {
    metadata: Metadata,
    art: art::Layer,
}

pub(crate) fn read_map(file: &Arc<TextFile>, context: &mut Context) -> Result<Map> {
    let root = parse(file, "map", context)?;
    let orientation = root.get("orientation").unwrap_or("orthogonal");
    if !orientation.eq_ignore_ascii_case("orthogonal") {
        let message = format!("this map is {orientation}: only orthogonal maps are supported");
        return Err(root.diagnostic(message));
    }
    let size = (!root.flag("infinite", false)).then(|| cells::stated_size(&root)).transpose()?;
    cells::claim(&root, size, context)?;
    let (path, mut reader) = (root.place.path(), Reader::new(&root, size, context)?);
    reader.ranges = reader.tilesets_of(&root)?;
    reader.check_inheritance(&root, &mut 0)?;
    let top = Group { metadata: Metadata::default(), art: Content::Sprites(Vec::new()).into() };
    reader.add_layers(&root, &top)?;
    reader.drop_dead_links(&root);

    let stated = reader.size.map(|size| Rect::at(DVec2::ZERO, size.as_dvec2() * reader.cell_size));
    let tiles = stated.or(reader.covered).unwrap_or(Rect::at(DVec2::ZERO, reader.cell_size));
    // An infinite map has no edges of its own, so it reaches as far as its objects too.
    let objects = reader.layers.iter().flat_map(|layer| &layer.objects);
    let bounds =
        stated.unwrap_or_else(|| objects.map(|o| o.outline.bounds()).fold(tiles, Rect::union));
    let (before, after) = (reader.offsets.min.floor(), reader.offsets.max.ceil());
    Ok(Map {
        path: path.to_owned(),
        name: path.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
        place: Place::file(path),
        unit: reader.cell_size.y,
        bounds,
        picture: Rect::between(tiles.min + before, tiles.max + after),
        parallax_origin: root.pair(["parallaxoriginx", "parallaxoriginy"], 0.0)?,
        background: root.color("backgroundcolor")?,
        in_world: None,
        palette: reader.palette,
        layers: reader.layers,
    })
}

/// Reads a file that should hold a `map`, a `tileset` or a `template`. The content decides the
/// format, since people save XML as `.xml` and either as anything.
fn parse(file: &Arc<TextFile>, expected: &str, context: &mut Context) -> Result<Element> {
    let root = match file.text().trim_start().chars().next() {
        Some('<') => xml::parse(file, &mut context.budget.objects)?,
        Some('{') => json::parse(file, expected)?,
        _ => return Err(Diagnostic::new(Place::new(file, 0..0), "this is neither XML nor JSON")),
    };
    if root.name != expected {
        return Err(root.diagnostic(format!("expected a Tiled {expected}, found `{}`", root.name)));
    }
    Ok(root)
}

fn tile_size(element: &Element) -> Result<UVec2> {
    let size = [element.required::<u16>("tilewidth")?, element.required("tileheight")?];
    if size.contains(&0) {
        return Err(element.diagnostic("a tile must be at least one pixel wide and high"));
    }
    Ok(size.map(u32::from).into())
}

impl<'r, 'a, 'f> Reader<'r, 'a, 'f> {
    fn new(map: &Element, size: Option<UVec2>, context: &'r mut Context<'a, 'f>) -> Result<Self> {
        Ok(Self {
            project: Project::near(map.place.path(), context)?,
            context,
            cell_size: tile_size(map)?.as_dvec2(),
            size,
            render_order: map.get("renderorder").unwrap_or_default().to_owned(),
            tilesets: Vec::new(),
            ranges: GidRanges::new(),
            tileset_files: HashMap::new(),
            templates: HashMap::new(),
            palette: Palette::default(),
            lost_tiles: 0,
            layers: Vec::new(),
            covered: None,
            offsets: Rect::default(),
        })
    }

    /// What a layer, a tile or a tile's shape says of itself, with the defaults of its class.
    fn metadata(&mut self, element: &Element, used_as: &str) -> Result<Metadata> {
        let bytes = self.project.bytes_in(&element.properties);
        self.context.budget.bytes.check(bytes, &element.place)?;
        Ok(self.project.complete(self.project.metadata(element), used_as))
    }

    /// An id means something only within its own map.
    fn drop_dead_links(&mut self, map: &Element) {
        fn ids_in(parent: &Element) -> HashSet<&str> {
            let objects = parent.all("objectgroup").flat_map(|layer| layer.all("object"));
            objects
                .filter_map(|it| it.get("id"))
                .chain(parent.all("group").flat_map(ids_in))
                .collect()
        }
        let ids = LazyCell::new(|| ids_in(map));
        let of_layers = self.layers.iter_mut().flat_map(|Layer { metadata, objects, .. }| {
            objects.iter_mut().map(|object| &mut object.metadata).chain([metadata])
        });
        let of_tiles =
            self.palette.tiles.iter_mut().flat_map(|Tile { metadata, shapes, .. }| {
                shapes.iter_mut().map(|shape| &mut shape.0).chain([metadata])
            });
        for metadata in of_layers.chain(of_tiles) {
            properties::drop_dead_links(&mut metadata.properties, &|id| ids.contains(id));
        }
    }

    fn add_layers(&mut self, parent: &Element, group: &Group) -> Result<()> {
        for element in &parent.children {
            match &*element.name {
                _ if self.context.is_done() => break,
                "layer" | "objectgroup" | "imagelayer" => self.add_layer(element, group)?,
                "group" => {
                    let mut own = self.within(group, element)?;
                    if own.metadata.tags.len() >= limits::NESTING {
                        return Err(element.diagnostic(element::too_deep()));
                    }
                    own.metadata.tags.insert(0, own.metadata.name.clone());
                    self.add_layers(element, &own)?;
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Offsets add up; opacity, tint and parallax multiply; hiding and properties are inherited.
    fn within(&mut self, group: &Group, layer: &Element) -> Result<Group> {
        let mut metadata = self.metadata(layer, "layer")?;
        metadata.tags.clone_from(&group.metadata.tags);
        metadata.inherit(&group.metadata);
        self.context.budget.bytes.spend(metadata.bytes(), &layer.place)?;
        let old_image = layer.name == "imagelayer" && layer.get("offsetx").is_none();
        let mut art = group.art.clone();
        art.offset +=
            layer.pair(if old_image { ["x", "y"] } else { ["offsetx", "offsety"] }, 0.0)?;
        art.opacity *= layer.number("opacity", 1.0)?.clamp(0.0, 1.0) as f32;
        art.parallax *= layer.pair(["parallaxx", "parallaxy"], 1.0)?;
        art.visible &= layer.flag("visible", true);
        let tint = layer.color("tintcolor")?.unwrap_or(Color::WHITE);
        let product =
            |index: usize| (u32::from(art.tint.0[index]) * u32::from(tint.0[index]) + 127) / 255;
        art.tint = Color(std::array::from_fn(|index| product(index) as u8));
        if let Some(mode) = layer.get("mode").filter(|mode| *mode != "normal") {
            let message = format!("the blend mode `{mode}` is drawn as `normal`");
            self.context.diagnostics.note(layer.place.clone(), message);
        }
        Ok(Group { metadata, art })
    }

    fn add_layer(&mut self, element: &Element, group: &Group) -> Result<()> {
        let Group { metadata, mut art } = self.within(group, element)?;
        self.offsets = self.offsets.union(Rect::between(art.offset, art.offset));
        let (kind, objects) = match &*element.name {
            "objectgroup" => (LayerKind::Objects, self.objects(element, art.offset)?),
            "imagelayer" => {
                let Some((image, _)) = self.image(element)? else { return Ok(()) };
                let sprite =
                    self.palette.place(Paint::Image { image, source: None }, DVec2::ZERO, None);
                let [repeat_x, repeat_y] = ["repeatx", "repeaty"].map(|it| element.flag(it, false));
                art.content = Content::Image { sprite, repeat_x, repeat_y };
                (LayerKind::Image, Vec::new())
            }
            _ => self.add_tiles(element, &mut art).map(|()| (LayerKind::Tiles, Vec::new()))?,
        };
        self.layers.push(Layer { kind, metadata, place: element.place.clone(), art, objects });
        Ok(())
    }

    fn add_tiles(&mut self, layer: &Element, art: &mut art::Layer) -> Result<()> {
        let Gids { corner, size, gids } = Gids::read(layer, self.size, self.context)?;
        let corner = corner.as_dvec2() + layer.pair(["x", "y"], 0.0)?.trunc();
        let area = Rect::at(corner * self.cell_size, size.as_dvec2() * self.cell_size);
        if !gids.is_empty() {
            self.covered = Some(self.covered.map_or(area, |covered| covered.union(area)));
        }
        let cells = to_cells(gids, |gid| {
            Ok(self.cell(gid, None, &layer.place)?.map_or(Cell::EMPTY, |(_, cell)| cell))
        })?;
        art.offset += area.min;
        art.content = Content::Grid(Grid {
            cell_size: self.cell_size,
            columns: size.x.max(1) as usize,
            cells,
            leftward: self.render_order.starts_with("left"),
            upward: self.render_order.ends_with("up"),
        });
        Ok(())
    }
}
