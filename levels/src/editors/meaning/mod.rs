//! What a map means: which of it is solid, deadly or alive, where play starts, and how it looks.
//!
//! Each layer, tile and object is given a role, by the words that its author used. Roles become
//! terrain and entities; then the levels get their character, spawns, doors and edges.

mod casting;
mod doors;
mod edges;
mod fields;
mod hero;
mod motion;
mod report;
mod role;
mod room;
mod ruler;
mod start;
mod terrain;
mod things;
mod tiles;
mod words;

use std::collections::{HashMap, HashSet};

use gamma_engine::{Name, Spec};
use gamma_look::Look;
use gamma_look::art::{Content, TileArt};
use gamma_look::{Camera, Hex, Sky, Template};
use glam::{DVec2, dvec2};

use self::casting::{Part, says};
use self::doors::Door;
use self::hero::Hero;
use self::report::{DECORATION, Report};
pub(crate) use self::role::Overrides;
use self::role::{Judge, Role};
use self::ruler::{Ruler, vector};
use self::start::Marker;
use self::terrain::{STAIRS, Stuff, Terrain};
use self::things::{Making, template_name};
use super::map::{Layer, LayerKind, Map, Object};
use super::shape::{Area, Shape};
use crate::Diagnostic;
use crate::draft::{Context, Draft, Piece};

/// Units in view around the stock character. A larger one sees farther.
const VIEW_HEIGHT: f64 = 15.0;

/// A map on its way to being a level.
struct Plot {
    map: Map,
    /// By layer.
    parts: Vec<Vec<Part>>,
    terrain: Terrain,
    things: Vec<Thing>,
    doors: Vec<Door>,
    /// The likeliest first.
    starts: Vec<Marker>,
    spawns: Vec<(String, Area)>,
    /// Folded.
    spawn_names: HashSet<Name>,
    templates: Vec<Template>,
    /// By an object's key: its id, and its layer and index.
    ids: HashMap<String, String>,
    keys: HashMap<String, (usize, usize)>,
    /// Tiles show the level, so bare shapes need no look of their own.
    has_art: bool,
    arcade_scale: f64,
}

/// An entity with a box of its own.
struct Thing {
    piece: Piece,
    area: Area,
    stuff: Stuff,
}

/// The levels, with the one where play starts first: `first` if given, else one that has a start.
pub(super) fn drafts(
    maps: Vec<Map>,
    first: Option<usize>,
    context: &mut Context,
) -> Result<Vec<Draft>, Diagnostic> {
    let making = &mut Making {
        judge: Judge::new(context.types, context.overrides),
        report: Report::default(),
        assets: context.assets,
        budget: context.budget,
    };
    let plots = maps.into_iter().map(|map| Plot::new(map, making));
    let mut plots = plots.collect::<Result<Vec<_>, _>>()?;
    let with_start = plots.iter().position(|plot| !plot.starts.is_empty());
    let hero = Hero::fitting(&plots[with_start.unwrap_or(0)], &context.character, making);
    let undressed =
        ["template", "color"].iter().all(|field| context.character.get(field).is_none());
    let mut characters = hero.characters(&mut plots, with_start.filter(|_| undressed));
    let first = first.or(with_start).unwrap_or(0);
    plots[..=first].rotate_right(1);
    characters[..=first].rotate_right(1);

    std::mem::take(&mut making.report).publish(context.diagnostics);
    if let Some(table) = context.overrides_table {
        making.judge.check_overrides(table, &plots[0].map.place, context.diagnostics);
    }
    let walls = context.overrides.walls.unwrap_or(true);
    let edges = edges::things(&plots, &hero, walls, &mut context.budget.entities)?;
    plots.iter_mut().zip(edges).for_each(|(plot, edges)| plot.things.extend(edges));
    let linked = doors::linked_levels(&plots);
    find_spawns(&mut plots, &hero, |key| linked.contains_key(key), context);
    doors::connect(&mut plots, &linked, context);
    let levels = plots.into_iter().zip(characters);
    Ok(levels.map(|(plot, character)| plot.finish(character, &hero)).collect())
}

fn find_spawns(
    plots: &mut [Plot],
    hero: &Hero,
    is_linked: impl Fn(&str) -> bool,
    context: &mut Context,
) {
    if !plots[0]
        .parts
        .iter()
        .flatten()
        .any(|part| part.verdict.role.is_ground() || matches!(part.verdict.role, Role::Type(_)))
    {
        plots[0].add_floor();
        context.diagnostics.note(
            plots[0].map.place.clone(),
            "nothing here is solid, so the bottom edge is given a floor",
        );
    }
    let guessed: Vec<bool> =
        plots.iter_mut().map(|plot| plot.find_spawns(hero, &is_linked)).collect();

    let (first, size) = (&plots[0], hero.size);
    let [x, y] = (first.terrain.ruler.corner(first.spawns[0].1) * 1000.0)
        .round()
        .to_array()
        .map(|n| n / 1000.0);
    let how = match (guessed[0], first.starts.is_empty()) {
        (false, _) => "starts",
        (true, true) => "has no start marked, so it starts",
        (true, false) => "has its start inside a wall, so it starts",
    };
    let name = &first.map.name;
    let message = format!(
        "the character is {} x {} units of {} pixels, and {how} at [{x}, {y}] in `{name}`",
        size.x, size.y, first.map.unit
    );
    context.diagnostics.note(first.map.place.clone(), message);
}

impl Part {
    /// Whether it becomes terrain or an entity.
    fn matters(&self) -> bool {
        !matches!(self.verdict.role, Role::Decoration | Role::Start)
    }
}

impl Plot {
    fn new(mut map: Map, making: &mut Making) -> Result<Self, Diagnostic> {
        map.check_reach()?;
        let keys = things::index_objects(&mut map);
        let parts = casting::cast(&map, &making.judge);
        let active =
            map.layers.iter().zip(&parts).filter(|(_, parts)| parts.iter().any(Part::matters));
        let gridded =
            active.filter_map(|(layer, _)| tiles::gridded_area(layer, &map)).reduce(Area::union);
        let shows = |layer: &Layer| {
            layer.kind != LayerKind::Image
                && (layer.kind != LayerKind::Objects
                    || layer.objects.iter().any(|it| it.sprite.is_some()))
        };

        let (things, doors, starts, spawns, spawn_names, templates, ids) = Default::default();
        let mut plot = Self {
            terrain: Terrain::new(&map, gridded.unwrap_or_default(), &mut making.budget.cells)?,
            has_art: map
                .layers
                .iter()
                .zip(&parts)
                .any(|(layer, parts)| layer.art.visible && !parts.is_empty() && shows(layer)),
            keys,
            parts: Vec::new(),
            arcade_scale: 1.0,
            map,
            things,
            doors,
            starts,
            spawns,
            spawn_names,
            templates,
            ids,
        };
        plot.arcade_scale = plot.guess_arcade_scale();
        plot.name_objects();
        for (layer, parts) in parts.iter().enumerate() {
            plot.report(layer, parts, &mut making.report);
            plot.add_starts(layer, parts);
            match plot.map.layers[layer].kind {
                LayerKind::Objects => {
                    parts.iter().try_for_each(|part| plot.add_object(layer, part, making))?
                }
                _ => plot.add_cells(layer, parts, making)?,
            }
        }
        let (place, opened) = (&plot.map.place, plot.terrain.open_shafts(&plot.map.place)?);
        if opened > 0 {
            making.report.say(
                place,
                format!(
                    "{opened} solid cells of `{}` are opened to the ladders that pass through them",
                    plot.map.name
                ),
            );
        }
        plot.terrain.merge();
        let entities = plot.terrain.boxes().len() + plot.things.len();
        making.budget.entities.spend(entities, &plot.map.place)?;
        plot.starts.sort_by_key(|start| start.rank);
        Ok(Self { parts, ..plot })
    }

    fn object(&self, key: &str) -> Option<&Object> {
        self.keys.get(key).map(|&(layer, index)| &self.map.layers[layer].objects[index])
    }

    fn is_uneven(&self) -> bool {
        let whole = |thing: &Thing| (thing.area.min.y / self.map.unit).fract() == 0.0;
        self.terrain.is_uneven()
            || self.things.iter().any(|thing| thing.stuff == Stuff::Solid && !whole(thing))
    }

    fn report(&self, layer: usize, parts: &[Part], report: &mut Report) {
        let layer = &self.map.layers[layer];
        match &layer.art.content {
            Content::Image { .. } => report.remark(layer, 1, DECORATION.into(), ""),
            Content::Loose(tiles) => {
                report.remark(layer, tiles.len(), DECORATION.into(), "they keep to no grid")
            }
            Content::Grid(_) | Content::Sprites(_) => {}
        }
        for part in parts {
            let (marks, sloped) = match layer.objects.get(part.index) {
                Some(object) => (&object.marks, object.solid_shapes().iter().any(Shape::is_sloped)),
                None => {
                    let tile = &self.map.palette.tiles[part.index];
                    (&tile.marks, tile.shapes.iter().any(|(_, shape)| shape.is_sloped()))
                }
            };
            report.add(layer, part.count, &part.verdict, marks);
            if sloped
                && matches!(
                    part.verdict.role,
                    Role::Solid | Role::OneWay | Role::Deadly | Role::Type(_)
                )
            {
                let outcome = format!(
                    "with a slope or a polygon, made a staircase of {STAIRS} steps to a unit"
                );
                report.remark(layer, part.count, outcome, "");
            }
        }
    }

    fn add_floor(&mut self) {
        let bounds = self.map.bounds;
        let area = Area::at(bounds.min.with_y(bounds.max.y), dvec2(bounds.size().x, self.map.unit));
        self.things.push(self.fixture("platform", Spec::new(), area, Stuff::Solid));
    }

    /// Something unseen that the map did not ask for.
    fn fixture(&self, block: &str, spec: Spec, area: Area, stuff: Stuff) -> Thing {
        Thing { piece: Piece::new(block, spec, &self.map.place).unseen(), area, stuff }
    }

    fn finish(self, character: Piece, hero: &Hero) -> Draft {
        let ruler = self.terrain.ruler;
        let (mut pieces, tiles, mut entities) = self.terrain.finish();
        let things = self.things.into_iter().map(|thing| {
            pieces.push(thing.piece);
            ruler.place(pieces.len() - 1, thing.area)
        });
        entities.splice(..0, things);
        let place = self.map.place.clone();
        let spawns = self
            .spawns
            .iter()
            .map(|(name, area)| (name.into(), vector(ruler.corner(*area)), place.clone()));
        Draft {
            name: self.map.name.clone(),
            path: self.map.path.clone(),
            pieces,
            entities,
            spawns: spawns.collect(),
            tiles,
            character,
            look: look(self.map, self.templates, hero),
            place,
        }
    }
}

fn look(map: Map, templates: Vec<Template>, hero: &Hero) -> Look {
    // Entities lie over everything but the foreground layers at the very front.
    let behind = |layer: &Layer| {
        !says(&layer.marks, words::FOREGROUND) && layer.art.content != Content::Sprites(Vec::new())
    };
    let front = map.layers.iter().rposition(behind).map_or(0, |last| last + 1);
    let origin = Ruler::of(&map).point(DVec2::ZERO);
    let layers = map.layers.into_iter().enumerate().map(|(at, layer)| gamma_look::art::Layer {
        z: if at < front { 0.0 } else { 1.0 },
        ..layer.art
    });
    let art = TileArt {
        origin,
        pixels_per_unit: Some(DVec2::splat(map.unit)),
        extent: Some((map.picture.min, map.picture.size().as_uvec2())),
        bounds: Some((map.bounds.min, map.bounds.size())),
        parallax_origin: map.parallax_origin,
        replaces_terrain: true,
        images: map.palette.images,
        palette: map.palette.tiles.into_iter().map(|tile| tile.art).collect(),
        layers: layers.collect(),
    };
    let templates = templates
        .into_iter()
        .enumerate()
        .map(|(number, template)| (template_name(number), template));
    Look {
        templates: templates.collect(),
        sky: map.background.map(|color| Sky { color: Some(Hex(color)), ..Sky::default() }),
        camera: Camera {
            height: (hero.scale > 1.0).then_some(VIEW_HEIGHT * hero.scale),
            ..Camera::default()
        },
        art,
        ..Look::default()
    }
}
