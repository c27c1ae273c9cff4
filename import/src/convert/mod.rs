//! Turns maps into levels.
//!
//! Each map becomes a [`Draft`], in which tiles and objects have been made terrain and entities
//! according to their roles. What needs all the maps of a file is then added in this order: the
//! player's size, the edges between neighbours, the spawns, and where the doors lead. A draft
//! measures in the map's pixels, with y pointing down, until `finish` converts it to units.

mod art;
mod doors;
mod edges;
mod entities;
mod fields;
mod free_space;
mod motion;
mod player;
mod report;
mod spawns;
mod terrain;
mod tiles;
mod units;

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use gamma_engine::{Name, Spec, same_name};
use gamma_files::{Budget, Diagnostics};
use gamma_look::art::{Content, TileArt};
use gamma_look::{Camera, Hex, Look, Sky, Template};
use glam::DVec2;
use itertools::{Itertools, izip};

use self::art::Art;
use self::doors::LinkedLevels;
use self::entities::template_name;
pub(crate) use self::player::Player;
use self::report::Report;
use self::spawns::Start;
use self::terrain::{Material, Terrain};
use self::units::{Units, vector};
use crate::level::{Archetype, Level};
use crate::map::{Layer, LayerKind, Map, Object};
use crate::roles::assign::Item;
use crate::roles::classify::Classifier;
use crate::roles::words::has_word;
use crate::roles::{Role, assign_roles};
use crate::shape::Rect;
use crate::{Context, Guesses, Result};

/// Units in view around the stock character. A larger one sees farther.
const VIEW_HEIGHT: f64 = 15.0;

/// What the conversions of all the maps in one file share.
struct Converter<'a> {
    classifier: Classifier<'a>,
    report: Report,
    budget: &'a mut Budget,
    diagnostics: &'a mut Diagnostics,
}

/// A map that is being converted into a level.
#[derive(Default)]
struct Draft {
    map: Map,
    /// The items of each layer.
    items: Vec<Vec<Item>>,
    terrain: Terrain,
    entities: Vec<Entity>,
    /// The exits that have yet to be told where they lead, each with its index in `entities`.
    doors: Vec<(usize, Object)>,
    /// The marked starts, with the likeliest `main` first.
    starts: Vec<Start>,
    spawns: Vec<(String, Rect)>,
    /// The folded names of `spawns`.
    spawn_names: HashSet<Name>,
    templates: Vec<Template>,
    /// Each object's id, by its key.
    ids: HashMap<String, String>,
    /// Each object's layer and index, by its key.
    keys: HashMap<String, (usize, usize)>,
    art: Art,
    /// The size at which an Arcade game would draw the map.
    arcade_scale: f64,
}

/// An entity with a box of its own.
struct Entity {
    archetype: Archetype,
    area: Rect,
    material: Material,
}

/// The levels, with the one where play starts first: `first` if given, else one that has a start.
pub(crate) fn levels(
    maps: Vec<Map>,
    first: Option<usize>,
    context: &mut Context,
) -> Result<Vec<Level>> {
    let Context { types, entries, assets, budget, guesses, diagnostics, .. } = context;
    let classifier = Classifier { types: *types, entries, assets, known: Default::default() };
    let converter = &mut Converter { classifier, report: Report::default(), budget, diagnostics };
    let drafts = maps.into_iter().map(|map| Draft::new(map, converter, guesses));
    let mut drafts = drafts.collect::<Result<Vec<_>, _>>()?;
    let with_start = drafts.iter().position(|draft| !draft.starts.is_empty()).unwrap_or(0);
    let model = Some(&drafts[with_start]).filter(|_| !context.is_mixed);
    let fit = || Rc::new(Player::fitting(model, &context.character, converter));
    let player = context.cache.player.get_or_insert_with(fit).clone();
    guesses.iter_mut().for_each(|guesses| guesses.character = player.summary());
    std::mem::take(&mut converter.report).publish(converter.diagnostics);
    let (mut successors, first) = (doors::successors(&drafts), first.unwrap_or(with_start));
    drafts[..=first].rotate_right(1);
    successors[..=first].rotate_right(1);

    let characters = player.characters(&mut drafts);
    let edges = edges::entities(&drafts, &player, context.walls, &mut context.budget.entities)?;
    drafts.iter_mut().zip(edges).for_each(|(draft, edges)| draft.entities.extend(edges));
    let linked = doors::linked_levels(&drafts);
    find_spawns(&mut drafts, &player, &linked, context);
    doors::connect(&mut drafts, &linked, context);
    let door = context.types.complete("door", Spec::new());
    let finish = |(draft, character, next): (Draft, _, Option<String>)| {
        let mut level = draft.finish(character, &player, &door);
        next.iter().for_each(|next| level.lead_goals_to(next));
        level
    };
    Ok(izip!(drafts, characters, successors).map(finish).collect())
}

fn find_spawns(
    drafts: &mut [Draft],
    player: &Player,
    linked: &LinkedLevels,
    context: &mut Context,
) {
    let may_be_ground = |role: &Role| role.is_ground() || matches!(role, Role::Type(_));
    if !drafts[0].items().any(|(_, item)| may_be_ground(&item.guess.role)) {
        let Map { bounds, unit, ref place, .. } = drafts[0].map;
        let message = "nothing here is solid, so the bottom edge is given a floor";
        context.diagnostics.warn(place.clone(), message);
        let area = Rect::at(bounds.min.with_y(bounds.max.y), bounds.size().with_y(unit));
        let floor = drafts[0].invisible_entity("platform", Spec::new(), area, Material::Solid);
        drafts[0].entities.push(floor);
    }
    let guessed: Vec<bool> =
        drafts.iter_mut().map(|draft| draft.find_spawns(player, linked)).collect();

    let (first, size) = (&drafts[0], player.size);
    let corner = first.terrain.units.corner(first.spawns[0].1);
    let [x, y] = ((corner * 1000.0).round() / 1000.0).to_array();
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
    let tell = if guessed[0] { Diagnostics::warn } else { Diagnostics::note };
    tell(context.diagnostics, first.map.place.clone(), message);
}

impl Draft {
    fn new(mut map: Map, converter: &mut Converter, guesses: &mut Option<Guesses>) -> Result<Self> {
        map.check_reach()?;
        let keys = entities::index_objects(&mut map);
        let items = assign_roles(&map, &converter.classifier);
        guesses.iter_mut().for_each(|guesses| guesses.add(&map, &items));
        let active =
            map.layers.iter().zip(&items).filter(|(_, items)| items.iter().any(Item::affects_play));
        let gridded =
            active.filter_map(|(layer, _)| tiles::gridded_area(layer, &map)).reduce(Rect::union);
        let terrain = Terrain::new(&map, gridded.unwrap_or_default(), &mut converter.budget.cells)?;
        let (art, arcade_scale) = (Art::of(&map, &items), motion::arcade_scale(&map));
        let mut draft = Self { map, terrain, keys, art, arcade_scale, ..Self::default() };
        draft.name_objects();
        for (layer, items) in items.iter().enumerate() {
            converter.report.add_layer(&draft.map.layers[layer], items, &draft.map);
            draft.add_starts(layer, items);
            match draft.map.layers[layer].kind {
                LayerKind::Objects => {
                    items.iter().try_for_each(|item| draft.add_object(layer, item, converter))?
                }
                _ => draft.add_cells(layer, items, converter)?,
            }
        }
        let Map { name, place, .. } = &draft.map;
        if let opened @ 1.. = draft.terrain.open_shafts(place)? {
            let message = format!(
                "{opened} solid cells of `{name}` are opened to the ladders that pass through them"
            );
            converter.diagnostics.note(place.clone(), message);
        }
        let boxes = std::mem::take(&mut draft.terrain.boxes);
        draft.terrain.boxes = draft.terrain.merged(boxes);
        let count = draft.terrain.boxes.len() + draft.entities.len();
        converter.budget.entities.spend(count, &draft.map.place)?;
        draft.starts.sort_by_key(|start| start.rank);
        Ok(Self { items, ..draft })
    }

    /// Every item, with its layer.
    fn items(&self) -> impl Iterator<Item = (&Layer, &Item)> {
        let layers = self.map.layers.iter().zip(&self.items);
        layers.flat_map(|(layer, items)| items.iter().map(move |item| (layer, item)))
    }

    fn object(&self, key: &str) -> Option<&Object> {
        self.keys.get(key).map(|&(layer, index)| &self.map.layers[layer].objects[index])
    }

    /// Whether any ground is other than whole cells, so that there may be small steps in it.
    fn is_uneven(&self) -> bool {
        let terrain =
            self.terrain.boxes.iter().filter(|it| self.terrain.material(it.0).is_ground());
        let entities = self.entities.iter().filter(|entity| entity.material == Material::Solid);
        let mut areas = terrain.map(|it| it.1).chain(entities.map(|entity| entity.area));
        areas.any(|area| (area.min.y / self.map.unit).fract() != 0.0)
    }

    /// An invisible entity that is not in the map: a floor, a wall or an edge's door.
    fn invisible_entity(&self, block: &str, spec: Spec, area: Rect, material: Material) -> Entity {
        let archetype = Archetype::new(block, spec, &self.map.place).invisible();
        Entity { archetype, area, material }
    }

    /// `door` is what the game makes of that type, which may lead somewhere itself.
    fn finish(self, character: Archetype, player: &Player, door: &Spec) -> Level {
        let (units, unknown) = (self.terrain.units, self.unknown());
        let (mut archetypes, tiles, mut placements) = self.terrain.finish();
        let entities = self.entities.into_iter().map(|entity| {
            archetypes.push(entity.archetype);
            units.place(archetypes.len() - 1, entity.area)
        });
        placements.splice(..0, entities);
        let is_goal = |Archetype { types, spec, .. }: &Archetype| {
            same_name(&types[0], "door") && !doors::leads_on(spec) && !doors::leads_on(door)
        };
        let spawns =
            self.spawns.iter().map(|(name, area)| (name.into(), vector(units.corner(*area))));
        Level {
            name: self.map.name.clone(),
            path: self.map.path.clone(),
            goals: archetypes.iter().positions(is_goal).collect(),
            archetypes,
            entities: placements,
            spawns: spawns.collect(),
            tiles,
            character,
            unknown,
            place: self.map.place.clone(),
            look: look(self.map, self.templates, player),
        }
    }
}

fn look(map: Map, templates: Vec<Template>, player: &Player) -> Look {
    // Entities lie over everything but the foreground layers at the very front.
    let behind = |layer: &Layer| {
        !has_word(&layer.metadata, "foreground")
            && layer.art.content != Content::Sprites(Vec::new())
    };
    let front = map.layers.iter().rposition(behind).map_or(0, |last| last + 1);
    let origin = Units::of(&map).point(DVec2::ZERO);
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
        images: map.palette.images.into_iter().collect(),
        palette: map.palette.tiles.into_iter().map(|tile| tile.art).collect(),
        layers: layers.collect(),
    };
    let height = (player.scale > 1.0).then_some(VIEW_HEIGHT * player.scale);
    Look {
        templates: (0..).map(template_name).zip(templates).collect(),
        sky: map.background.map(|color| Sky { color: Some(Hex(color)), ..Sky::default() }),
        camera: Camera { height, ..Camera::default() },
        art,
        ..Look::default()
    }
}
