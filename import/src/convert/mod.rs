//! Turns maps into levels.
//!
//! Each map becomes a [`Draft`], in which tiles and objects have been made terrain and entities
//! according to their roles. What needs all the maps of a file is then added in this order: the
//! player's size, the edges between neighbours, the spawns, where the doors lead, and what opens each gate. A draft never
//! changes its map. It measures in the map's pixels, with y pointing down, until `finish`.

mod art;
mod doors;
mod edges;
mod entities;
mod fields;
mod free_space;
mod gates;
mod look;
mod motion;
mod player;
mod report;
mod spawns;
mod terrain;
mod tiles;
mod units;

use std::rc::Rc;

use gamma_engine::{Name, Spec, same_name};
use gamma_files::{Budget, Diagnostics};
use gamma_look::Look;
use indexmap::IndexMap;
use itertools::{Itertools, izip};
use rustc_hash::FxHashMap;

use self::art::Art;
use self::gates::Gates;
use self::look::Skins;
pub(crate) use self::player::Player;
use self::report::Remark;
use self::spawns::Start;
pub(crate) use self::terrain::Material;
use self::terrain::Terrain;
use crate::level::{Archetype, Level};
use crate::map::{Layer, Map, Object};
use crate::roles::{Classifier, Item, Role, assign_roles};
use crate::shape::Rect;
use crate::{Context, Result};

/// A map that is being converted into a level.
struct Draft<'m> {
    map: &'m Map,
    /// Layer by layer.
    items: &'m [Item<'m>],
    classifier: &'m Classifier<'m>,
    /// Each object by its key, with its id if it has one.
    objects: FxHashMap<&'m str, (&'m Object, Option<String>)>,
    start: Option<Start<'m>>,
    art: Art<'m>,
    /// The size at which an Arcade game would draw the map.
    arcade_scale: f64,
    terrain: Terrain,
    entities: Vec<Entity>,
    /// The exits that have yet to be told where they lead, each with its index in `entities`.
    doors: Vec<(usize, &'m Object)>,
    gates: Gates<'m>,
    /// By their folded names, with `main` first.
    spawns: IndexMap<Name, (Name, Rect)>,
    /// The level to which its goals lead.
    next: Option<&'m str>,
    skins: Skins,
    remarks: Vec<Remark<'m>>,
}

/// An entity with a box of its own.
type Entity = (Archetype, Rect);

/// The levels, with the one where play starts first: `first` if given, else one that has a start.
pub(crate) fn levels(
    mut maps: Vec<Map>,
    first: Option<usize>,
    context: &mut Context,
) -> Result<Vec<Level>> {
    let Context { types, entries, assets, budget, guesses, diagnostics, cache, .. } = context;
    let classifier = &Classifier { types: *types, assets, entries, known: Default::default() };
    maps.iter_mut().for_each(entities::complete_keys);
    maps.iter().try_for_each(Map::check_reach)?;
    let items = maps.iter().map(|map| assign_roles(map, classifier)).collect_vec();
    let mut drafts = Vec::new();
    for (map, items) in maps.iter().zip(&items) {
        guesses.iter_mut().for_each(|guesses| guesses.add(map, items));
        drafts.push(Draft::new(map, items, classifier, budget, diagnostics)?);
    }
    let with_start = drafts.iter().position(|draft| draft.start.is_some()).unwrap_or(0);
    let model = Some(&mut drafts[with_start]).filter(|_| !context.is_mixed);
    let fit = || Rc::new(Player::fitting(model, &context.character));
    let player = &*cache.player.get_or_insert_with(fit).clone();
    guesses.iter_mut().for_each(|guesses| guesses.character = player.spec.clone());
    report::publish(&drafts, diagnostics);
    doors::find_successors(&mut drafts);
    let first = first.unwrap_or(with_start);
    drafts[..=first].rotate_right(1);

    let is_uneven = drafts.iter().any(Draft::is_uneven);
    edges::add(&mut drafts, player, context.walls, budget)?;
    drafts[0].ensure_floor(diagnostics);
    let linked = doors::linked_levels(&drafts);
    for (at, draft) in drafts.iter_mut().enumerate() {
        let is_marked = draft.find_spawns(player, &linked);
        (at == 0).then(|| draft.report_start(is_marked, player.size, diagnostics));
    }
    let has_file = &mut |path: &_| cache.folders.has_file(context.files.source(), path);
    doors::connect(&mut drafts, &linked, has_file, diagnostics);
    gates::connect(&mut drafts);
    let levels = drafts.into_iter().map(|draft| draft.finish(player, is_uneven)).collect_vec();
    maps[..=first].rotate_right(1);
    Ok(izip!(levels, maps).map(|((level, skins), map)| skins.dress(level, map, player)).collect())
}

impl<'m> Draft<'m> {
    fn new(
        map: &'m Map,
        items: &'m [Item],
        classifier: &'m Classifier,
        budget: &mut Budget,
        diagnostics: &mut Diagnostics,
    ) -> Result<Self> {
        let mut draft = Self {
            map,
            items,
            classifier,
            objects: entities::by_key(map),
            start: items.iter().filter_map(Start::of).min_by_key(|it| it.rank),
            art: Art::of(map, items),
            arcade_scale: motion::arcade_scale(map),
            terrain: Terrain::new(map, items, &mut budget.cells)?,
            entities: Vec::new(),
            doors: Vec::new(),
            gates: Gates::default(),
            spawns: IndexMap::new(),
            next: None,
            skins: Skins::default(),
            remarks: Vec::new(),
        };
        for (number, layer) in map.layers.iter().enumerate() {
            let start = |number| items.partition_point(|it| it.number < number);
            let items = &items[start(number)..start(number + 1)];
            draft.remark_on(layer, items);
            draft.add_layer(layer, items, budget)?;
        }
        if let opened @ 1.. = draft.terrain.open_shafts(&map.place)? {
            let cells = format!("{opened} solid cells of `{}` are opened", map.name);
            diagnostics.note(map.place.clone(), cells + " to the ladders that pass through them");
        }
        let boxes = std::mem::take(&mut draft.terrain.boxes);
        draft.terrain.boxes = draft.terrain.merged(boxes);
        budget.entities.spend(draft.terrain.boxes.len() + draft.entities.len(), &map.place)?;
        Ok(draft)
    }

    fn add_layer(&mut self, layer: &Layer, items: &[Item<'m>], budget: &mut Budget) -> Result<()> {
        let mut tiles = Vec::new();
        for item in items {
            // A start's picture goes to the character, and a placeholder is only for decoration.
            let is_player = Start::of(item).is_some_and(|it| it.sprite.is_some());
            if is_player || item.is_bare() && item.guess.role != Role::Decoration {
                self.skins.lift(item);
            }
            let tile = item.cells.first().map_or(0, |_| self.map.palette.tiles[item.index].bytes());
            budget.bytes.spend(layer.metadata.bytes() + tile, item.place())?;
            match item.object {
                _ if !item.affects_play() => {}
                Some(object) => self.add_object(item, object)?,
                None => tiles.push(item),
            }
        }
        self.add_cells(layer, &tiles)
    }

    /// Whether any ground is other than whole cells, so that there may be small steps in it.
    fn is_uneven(&self) -> bool {
        let boxes = self.terrain.boxes.iter().filter(|it| self.terrain.material(it.0).is_ground());
        let entities = self.entities.iter().filter(|it| it.0.material == Material::Solid);
        let mut areas = boxes.map(|it| it.1).chain(entities.map(|it| it.1));
        areas.any(|area| (area.min.y / self.map.unit).fract() != 0.0)
    }

    /// The level, which has yet to get its look.
    fn finish(self, player: &Player, is_uneven: bool) -> (Level, Skins) {
        let (map, unknown) = (self.map, self.unknown());
        let (mut archetypes, tiles, mut placements) = self.terrain.finish(map);
        let (entities, areas): (Vec<_>, Vec<_>) = self.entities.into_iter().unzip();
        placements.splice(..0, (archetypes.len()..).zip(areas).map(|it| map.placement(it)));
        archetypes.extend(entities);
        // The game's own type of this name may lead somewhere.
        let door = self.classifier.types.complete("door", Spec::new());
        let is_goal = |Archetype { types, spec, .. }: &Archetype| {
            same_name(&types[0], "door") && !doors::leads_on(spec) && !doors::leads_on(&door)
        };
        let spawns = self.spawns.into_values().map(|(name, area)| (name, map.corner(area)));
        let mut level = Level {
            name: map.name.clone(),
            path: map.path.clone(),
            goals: archetypes.iter().positions(is_goal).collect(),
            archetypes,
            entities: placements,
            spawns: spawns.map(|(name, at)| (name, (at.x, at.y).into())).collect(),
            tiles,
            character: player.character(map, is_uneven),
            unknown,
            place: map.place.clone(),
            look: Look::default(),
        };
        self.next.iter().for_each(|next| level.lead_goals_to(next));
        (level, self.skins)
    }
}
