//! Tilesets, and the palette of the tiles that a map really uses.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use std::rc::Rc;

use gamma_engine::render::{Color, Flip, TexelRect};
use gamma_files::{Place, resolve};
use gamma_look::FileKind;
use gamma_look::art::{self, ArtImage, Cell, Paint, TileFrame};
use glam::{DAffine2, DVec2, UVec2, dvec2, uvec2};

use super::cells::from_base64;
use super::element::Element;
use super::{Reader, Template, parse, shapes};
use crate::Result;
use crate::map::Tile;

/// Three flips, and a turn that only hexagonal maps use.
const FLAG_BITS: u32 = 0xf000_0000;

/// A file's tilesets: indices into [`Reader::tilesets`] by first gid. `None` could not be read.
pub(super) type GidRanges = BTreeMap<u32, Option<usize>>;

/// A tileset as it is written, whichever map uses it.
pub(super) struct Definition {
    /// Without its tiles.
    element: Element,
    /// The tiles about which something is said.
    tiles: HashMap<u32, Element>,
}

/// A tileset within one map.
pub(super) struct Tileset {
    name: String,
    definition: Rc<Definition>,
    sheet: Option<Sheet>,
    offset: DVec2,
    /// Tiles in a layer are scaled to the map's cells.
    fills_cell: bool,
    /// Scaling keeps a tile's proportions.
    keeps_aspect: bool,
    /// The point of a tile object that its position names, as a fraction of its size.
    pub anchor: DVec2,
    /// Palette indices by tile id.
    used: HashMap<u32, u32>,
}

/// One image, cut into equal tiles.
struct Sheet {
    image: usize,
    tile_size: UVec2,
    margin: u32,
    stride: UVec2,
    /// Columns and rows.
    count: UVec2,
}

impl Definition {
    fn new(mut element: Element) -> Result<Rc<Self>> {
        let mut tiles = HashMap::<u32, Element>::new();
        for mut tile in element.children.extract_if(.., |child| child.name == "tile") {
            // Older JSON speaks of one tile in two places.
            let known =
                tiles.entry(tile.required("id")?).or_insert(Element::new("tile", tile.place));
            // What older versions put on a tile's layer of shapes belongs to the tile.
            let shapes = tile.children.iter_mut().filter(|child| child.name == "objectgroup");
            known.properties.extend(shapes.flat_map(|layer| layer.properties.drain(..)));
            known.attributes.extend(tile.attributes);
            known.children.extend(tile.children);
            known.properties.extend(tile.properties);
        }
        Ok(Rc::new(Self { element, tiles }))
    }
}

impl Tileset {
    /// Where a tile of `size` is drawn when it is given `room`: the corner within it, and the size.
    pub(super) fn fit(&self, size: DVec2, room: DVec2) -> (DVec2, DVec2) {
        let stretch = room / size;
        let scale = if self.keeps_aspect { DVec2::splat(stretch.min_element()) } else { stretch };
        ((room - size * scale) / 2.0 + self.offset * scale, size * scale)
    }
}

impl Reader<'_, '_, '_> {
    /// Reads the tilesets of a map or a template. One that fails is reported, and the rest are read.
    pub(super) fn tilesets_of(&mut self, owner: &Element) -> Result<GidRanges> {
        let mut ranges = GidRanges::new();
        for mention in owner.all("tileset") {
            if self.context.is_done() {
                break;
            }
            let tileset = self.tileset(mention);
            let tileset = self.context.diagnostics.ok(tileset);
            ranges.insert(mention.whole("firstgid")?.unwrap_or(1), tileset);
        }
        Ok(ranges)
    }

    fn tileset(&mut self, mention: &Element) -> Result<usize> {
        // A path that starts with a colon is built into Tiled, and holds only its automapping symbols.
        let source = mention.get("source").filter(|source| !source.starts_with(":/"));
        let Some(path) = source.map(|source| resolve(mention.place.path(), source)) else {
            return self.add_tileset(Definition::new(mention.clone())?);
        };
        if let Some(&known) = self.tileset_files.get(&path) {
            return Ok(known);
        }
        let index =
            self.definition_in(&path, &mention.place).and_then(|it| self.add_tileset(it))?;
        self.tileset_files.insert(path, index);
        Ok(index)
    }

    fn definition_in(&mut self, path: &Path, at: &Place) -> Result<Rc<Definition>> {
        if let Some(known) = self.context.cache.tiled.tilesets.get(path) {
            return known.clone();
        }
        let root = self.context.text(path, at).and_then(|it| parse(&it, "tileset", self.context));
        let definition = root.and_then(Definition::new);
        self.context.cache.tiled.tilesets.insert(path.to_owned(), definition.clone());
        definition
    }

    /// Adds a tileset, and gives its index.
    fn add_tileset(&mut self, definition: Rc<Definition>) -> Result<usize> {
        let element = &definition.element;
        let offset = element.child("tileoffset").map(|offset| offset.pair(["x", "y"], 0.0));
        let tileset = Tileset {
            name: element.get("name").unwrap_or_default().to_owned(),
            sheet: self.sheet(element)?,
            offset: offset.transpose()?.unwrap_or_default(),
            fills_cell: element.get("tilerendersize") == Some("grid"),
            keeps_aspect: element.get("fillmode") == Some("preserve-aspect-fit"),
            anchor: anchor(element.get("objectalignment")),
            used: HashMap::new(),
            definition,
        };
        self.tilesets.push(tileset);
        Ok(self.tilesets.len() - 1)
    }

    /// As in Tiled, the image itself says how many tiles there are.
    fn sheet(&mut self, tileset: &Element) -> Result<Option<Sheet>> {
        let Some((image, size)) = self.image(tileset)? else { return Ok(None) };
        let tile_size = super::tile_size(tileset)?;
        let margin = u32::from(tileset.whole::<u16>("margin")?.unwrap_or(0));
        let spacing = u32::from(tileset.whole::<u16>("spacing")?.unwrap_or(0));
        let stride = tile_size + spacing;
        let count = (size + spacing).saturating_sub(UVec2::splat(margin)) / stride;
        Ok(Some(Sheet { image, tile_size, margin, stride, count }))
    }

    /// The index and size of the image of a tileset, a tile or an image layer.
    pub(super) fn image(&mut self, owner: &Element) -> Result<Option<(usize, UVec2)>> {
        let (element, source, color_key) = match owner.child("image") {
            Some(image) => (image, image.get("source"), image.color("trans")?),
            None => (owner, owner.get("image"), owner.color("transparentcolor")?),
        };
        let inline = source.and_then(|url| url.strip_prefix("data:")?.split_once("base64,"));
        let inline = inline.map(|(_, text)| text).or(element.child("data").map(|data| &*data.text));
        let path = match (source, inline) {
            (_, Some(_)) => element.place.to_string(),
            (Some(source), None) => resolve(owner.place.path(), source).display().to_string(),
            (None, None) => return Ok(None),
        };
        let bytes = inline.filter(|_| self.context.lacks(FileKind::Image, &path)).map(from_base64);
        let bytes = bytes.transpose().map_err(|why| element.diagnostic(why))?;
        let image = ArtImage { path, color_key };
        Ok(self.context.image(&mut self.palette, image, bytes.as_deref(), &element.place))
    }

    /// The tileset that a number lies in, unless that could not be read, and the tile's id there.
    /// A number that comes `from` a template counts in that template's tilesets.
    fn find(&self, gid: u32, from: Option<&Template>) -> Option<(Option<usize>, u32)> {
        let (number, ranges) = (gid & !FLAG_BITS, from.map_or(&self.ranges, |it| &it.ranges));
        ranges.range(..=number).next_back().map(|(first, &set)| (set, number - first))
    }

    /// What its tileset says of the tile that a number stands for, if anything.
    pub(super) fn described(&self, gid: u32, from: Option<&Template>) -> Option<&Element> {
        let (set, id) = self.find(gid, from)?;
        self.tilesets[set?].definition.tiles.get(&id)
    }

    /// The tileset and the cell that a number stands for.
    pub(super) fn cell(
        &mut self,
        gid: u32,
        from: Option<&Template>,
        place: &Place,
    ) -> Result<Option<(usize, Cell)>> {
        let (set, id) = match (gid & !FLAG_BITS, self.find(gid, from)) {
            (0, _) | (_, Some((None, _))) => return Ok(None),
            (_, Some((Some(set), id))) => (set, id),
            (number, None) => return Err(place.diagnostic(format!("no tileset has tile {number}"))),
        };
        let index = match self.tilesets[set].used.get(&id) {
            Some(&index) => index,
            None => self.add_tile(set, id, place)?,
        };
        let flips = [(31, Flip::HORIZONTAL), (30, Flip::VERTICAL), (29, Flip::DIAGONAL)];
        let flips = flips.into_iter().filter(|(bit, _)| gid >> bit & 1 == 1);
        Ok(Some((set, Cell::new(index, flips.fold(Flip::NONE, |all, (_, flip)| all | flip)))))
    }

    fn add_tile(&mut self, set: usize, id: u32, place: &Place) -> Result<u32> {
        let (art, scale) = self.art(set, id, place)?;
        let mut tile =
            Tile { key: format!("{}:{id}", self.tilesets[set].name), ..Tile::plain(art) };
        if let Some(element) = self.tilesets[set].definition.clone().tiles.get(&id) {
            tile.metadata = self.metadata(element, "tile")?;
            for object in element.all("objectgroup").flat_map(|group| group.all("object")) {
                let shape = shapes::shape(object)?.transformed(DAffine2::from_scale(scale));
                let metadata = self.metadata(object, "object")?;
                self.context.budget.bytes.spend(metadata.bytes(), &object.place)?;
                tile.shapes.push((metadata, shape));
            }
            for frame in element.child("animation").unwrap_or(element).all("frame") {
                let (art, _) = self.art(set, frame.required("tileid")?, &frame.place)?;
                let (still, milliseconds) = (Tile::plain(art), frame.required("duration")?);
                tile.art.animation.push(TileFrame { tile: self.palette.add(still), milliseconds });
            }
        }
        self.context.budget.bytes.spend(tile.bytes(), place)?;
        let index = self.palette.add(tile);
        self.tilesets[set].used.insert(id, index);
        Ok(index)
    }

    /// How a tile is drawn in a layer, and the scale of that.
    fn art(&mut self, set: usize, id: u32, place: &Place) -> Result<(art::Tile, DVec2)> {
        let (paint, size) = match self.cut(set, id)? {
            Some((image, corner, size)) => {
                let [x, y, width, height] = [corner.x, corner.y, size.x, size.y].map(|n| n as u16);
                let source = Some(TexelRect { x, y, width, height });
                (Paint::Image { image, source }, size.as_dvec2())
            }
            None => {
                self.note_lost_tile(set, id, place)?;
                (Paint::Color(Color::TRANSPARENT), self.cell_size)
            }
        };
        let tileset = &self.tilesets[set];
        let room = if tileset.fills_cell { self.cell_size } else { size };
        let (corner, drawn) = tileset.fit(size, room);
        let offset = corner - dvec2(0.0, room.y - drawn.y);
        Ok((art::Tile { size: Some(drawn), offset, ..paint.into() }, drawn / size))
    }

    /// A tile's image, and its corner and size there.
    fn cut(&mut self, set: usize, id: u32) -> Result<Option<(usize, UVec2, UVec2)>> {
        if let Some(Sheet { image, tile_size, margin, stride, count }) = self.tilesets[set].sheet {
            let corner = || uvec2(id % count.x, id / count.x) * stride + margin;
            return Ok((id < count.element_product()).then(|| (image, corner(), tile_size)));
        }
        let definition = self.tilesets[set].definition.clone();
        let Some(tile) = definition.tiles.get(&id) else { return Ok(None) };
        let Some((image, whole)) = self.image(tile)? else { return Ok(None) };
        let part = |name| tile.whole::<u16>(name).map(|n| n.filter(|&n| n > 0).map(u32::from));
        let corner = uvec2(part("x")?.unwrap_or(0), part("y")?.unwrap_or(0));
        let size = uvec2(part("width")?.unwrap_or(whole.x), part("height")?.unwrap_or(whole.y));
        Ok(Some((image, corner, size)))
    }

    /// Tiled keeps tiles that have gone from their tileset, so a few are no mistake.
    fn note_lost_tile(&mut self, set: usize, id: u32, place: &Place) -> Result<()> {
        const TOO_MANY: usize = 10_000;
        let message = format!("the tileset `{}` has no tile {id}", self.tilesets[set].name);
        self.lost_tiles += 1;
        if self.lost_tiles >= TOO_MANY {
            return Err(place.diagnostic(message));
        } else if self.lost_tiles == 1 && self.context.diagnostics.is_empty() {
            self.context.diagnostics.note(place.clone(), message + "; such tiles are not drawn");
        }
        Ok(())
    }
}

fn anchor(alignment: Option<&str>) -> DVec2 {
    let alignment = alignment.filter(|name| *name != "unspecified").unwrap_or("bottomleft");
    let along = |low, high| match (alignment.contains(low), alignment.contains(high)) {
        (true, _) => 0.0,
        (_, true) => 1.0,
        _ => 0.5,
    };
    dvec2(along("left", "right"), along("top", "bottom"))
}
