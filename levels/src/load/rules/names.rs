//! The names that rules use, and checking each against the game.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::Range;

use gamma_engine::rules::{Subject, Trigger};
use gamma_engine::{
    Blocks, EventKind, Game, GameError, Name, Selector, Spec, Vector, folded, same_name,
};
use gamma_look::STOCK_TEMPLATES;

use super::needs::{Need, types_in};
use super::{RuleReader, Surroundings, is_word};
use crate::load::field_names::check_gift;
use crate::load::types::is_stock_tag;
use crate::{Entry, Kind, Node, Place, Settings};

/// Spellings, by their folded form.
pub(super) type Spellings<'a> = BTreeMap<Name, &'a str>;

pub(super) struct Names<'a> {
    /// Every id, every tag that anything has or that a stock block sets, and every type.
    of_entities: Spellings<'a>,
    /// The folded names that actions with mistakes would have given.
    pub(super) excused: HashSet<Name>,
    /// The types of `game.toml`, and those of each level.
    types: (Spellings<'a>, Vec<Spellings<'a>>),
    /// The folded names of the types that build on no block or type.
    bare_types: HashSet<Name>,
    events: HashMap<Name, EventKind>,
    /// The folded names that have been tried as gifts to the character.
    gifts: HashSet<Name>,
    /// The folded names that have been tried as terrain, each in some levels.
    terrains: HashSet<(Name, Range<usize>)>,
}

impl<'a> Names<'a> {
    pub(super) fn new(game: &'a Game, around: &Surroundings<'a>, settings: &Settings) -> Self {
        let tables = around.tables;
        let spelt = |name: &'a str| (folded(name), name);
        let types = |file: Option<Node<'a>>| -> Spellings {
            let entries =
                file.and_then(|file| file.get("types")).into_iter().flat_map(Node::entries);
            entries.map(|entry| spelt(entry.key())).collect()
        };
        let types = (types(tables.game), Vec::from_iter(tables.levels.iter().copied().map(types)));
        let of_play = Blocks::tags_of_play().map(|(tag, _)| -> &str { tag });
        let stock = Blocks::tags().map(|(tag, _)| -> &str { tag }).chain(of_play);
        let of_types = types.1.iter().chain([&types.0]).flat_map(|types| types.values().copied());
        let of_entities = stock.chain(game.tags_and_ids()).chain(of_types);
        let own_events = settings.own_events.iter().map(|&name| EventKind::Custom(name));
        let events = own_events.chain(EventKind::STOCK.iter().copied());
        let written = || tables.all().filter_map(|file| file.get("types")).flat_map(Node::entries);
        let is_bare =
            |it: &Entry| it.value().kind() == Kind::Table && it.value().get("type").is_none();
        let mut bare_types: HashSet<_> = written().map(|it| folded(it.key())).collect();
        for entry in written().filter(|it| !is_bare(it) || around.blocks.get(it.key()).is_some()) {
            bare_types.remove(&folded(entry.key()));
        }
        Self {
            bare_types,
            excused: HashSet::new(),
            gifts: HashSet::new(),
            of_entities: of_entities.map(spelt).collect(),
            types,
            events: events.map(|kind| (folded(kind.name()), kind)).collect(),
            terrains: HashSet::new(),
        }
    }

    pub(super) fn event(&self, name: &str) -> Option<EventKind> {
        self.events.get(&folded(name)).copied()
    }
}

impl RuleReader<'_> {
    /// Reads an id, a tag or a type's name.
    pub(super) fn selector(&mut self, node: Node) -> Option<Selector> {
        let name: &str = node.read(self.diagnostics)?;
        self.check_is_known(name, node);
        if is_stock_tag(name) && self.has_untagged_type(name) {
            let message = format!(
                "`{name}` means the stock tag here, which the type `{name}` does not give; \
                 to name that type's entities, rename it, or give it `tags = \"my_{name}\"` and write that"
            );
            self.diagnostics.note(node.place(), message);
        }
        Some(name.into())
    }

    /// Whether some type has this name, and does not give it as a tag.
    fn has_untagged_type(&self, name: &str) -> bool {
        let ((of_game, of_levels), key) = (&self.names.types, folded(name));
        let has_it =
            |&level: &usize| of_game.contains_key(&key) || of_levels[level].contains_key(&key);
        self.levels().find(has_it).is_some_and(|level| {
            let mut types = types_in(self.start(level));
            types.any(|(own, spec)| same_name(own, name) && !spec.has_tag(name))
        })
    }

    fn check_is_known(&mut self, name: &str, node: Node) {
        if !name.starts_with("key:") && !self.names.of_entities.contains_key(&folded(name)) {
            self.needs.push((Need::Given(name.into()), node.place()));
        }
    }

    /// Reports a name that nothing starts with, and that is not among the tags that are `given`.
    pub(super) fn report_unknown(&mut self, name: &str, given: &Spellings, place: Place) {
        if !self.around.blocks.is_stock() {
            // The game's own blocks may give any tag.
            let message = format!("nothing starts with the id or tag `{name}`");
            self.diagnostics.note(place, message);
        } else if self.around.blocks.get(name).is_some() {
            let message = format!("nothing in this game has the type `{name}`");
            self.refuse(place, message, "give something that `type`, or name another");
        } else {
            let help = match self.around.sources.first_map() {
                Some(_) => "if it is a class in Tiled or LDtk, add it to `[types]`",
                None => "write what some entity has as its `id`, in its `tags` or as its `type`",
            };
            let mistake = place.diagnostic(format!("unknown id, tag or type `{name}`")).help(help);
            let known = self.names.of_entities.values().copied().chain(given.values().copied());
            self.diagnostics.push_with(mistake, |it| it.choose_from(name, known));
        }
    }

    /// Checks a tag of a claim. Any block's name is one, since an ability can be gained.
    pub(super) fn check_tag(&mut self, node: Node) {
        if let Some(tag) = node.text().filter(|tag| self.around.blocks.get(tag).is_none()) {
            self.check_is_known(tag, node);
        }
    }

    /// Reads the `entity` of an action or of a claim.
    pub(super) fn subject(&mut self, node: Node) -> Option<Subject> {
        if is_word(node, "character") {
            return Some(Subject::Character);
        } else if !is_word(node, "other") || self.names.of_entities.contains_key("other") {
            return self.selector(node).map(Subject::Named);
        } else if !matches!(self.rule.trigger, Trigger::Event(_)) {
            self.refuse(node.place(), "only an event has an `other`", "give the rule `on`");
        }
        Some(Subject::Other)
    }

    /// The levels in which the rule may act. After `go`, that is any.
    pub(super) fn levels(&self) -> Range<usize> {
        match self.rule.level.filter(|_| !self.has_gone) {
            Some(level) => level..level + 1,
            None => 0..self.starts.len(),
        }
    }

    /// Reads the name of a type or of a block.
    pub(super) fn type_name(&mut self, node: Node) -> Option<Name> {
        let name: &str = node.read(self.diagnostics)?;
        let (of_game, of_levels) = &self.names.types;
        let (key, tables) = (folded(name), || of_levels[self.levels()].iter().chain([of_game]));
        if self.around.blocks.get(name).is_some() || tables().any(|types| types.contains_key(&key))
        {
            return Some(name.into());
        }
        let blocks = self.around.blocks.iter().map(|block| block.name);
        let known: Vec<_> =
            tables().flat_map(|types| types.values().copied()).chain(blocks).take(1000).collect();
        self.diagnostics.unknown(node.place(), "type", name, known);
        None
    }

    /// Reads the name of a type that can be spawned.
    pub(super) fn prefab(&mut self, node: Node) -> Option<Name> {
        let name = self.type_name(node)?;
        let has_it = |level| self.start(level).prefab_size(&name).is_some();
        if !self.levels().any(has_it) {
            let help = "only one of `[types]` with both a `width` and a `height` can be";
            self.refuse(node.place(), format!("`{name}` cannot be spawned"), help);
        }
        Some(name)
    }

    /// Reads the name of a type that can fill a cell of the tile grid.
    pub(super) fn terrain(&mut self, node: Node) -> Option<Name> {
        let (name, levels) = (self.type_name(node)?, self.levels());
        if self.names.terrains.insert((folded(&name), levels.clone())) {
            let try_in = |level| {
                let mut world = self.start(level).clone();
                world.set_tile(world.tile_grid().0, Some(&name))
            };
            let mut refusals = levels.map(try_in).map(Result::err);
            let is_telling = |it: &GameError| matches!(it, GameError::NotTerrain(_));
            let worst = refusals.try_fold(None, |worst: Option<GameError>, it| {
                Some(worst.filter(is_telling).or(Some(it?)))
            });
            match worst.flatten() {
                Some(GameError::OutsideGrid) => self.refuse(
                    node.place(),
                    "there is no tile map to set this in",
                    "give the level `[tiles]`",
                ),
                Some(refusal) => self.diagnostics.report(node.place(), refusal.to_string()),
                None => {}
            }
        }
        Some(name)
    }

    /// Notes a point that is outside the tile grid of every level in which the rule may act.
    pub(super) fn check_is_in_grid(&mut self, point: Vector, node: Node) {
        let grid = |level| {
            let (origin, columns, rows) = self.start(level).tile_grid();
            (origin, origin + Vector::new(columns as i32, rows as i32))
        };
        let holds = |(low, high): (Vector, Vector)| {
            (low.x..high.x).contains(&point.x) && (low.y..high.y).contains(&point.y)
        };
        if self.levels().map(grid).any(holds) {
            return;
        }
        let message = match (self.levels().len(), grid(self.levels().start)) {
            (1, (low, high)) => format!(
                "this is outside the level's tile grid, which reaches from [{}, {}] to [{}, {}]",
                low.x, low.y, high.x, high.y
            ),
            _ => "this is outside the tile grid of every level".into(),
        };
        self.diagnostics.note_of_stock(node.place(), message);
    }

    /// Reads the name of what `grant` gives to an `entity`.
    pub(super) fn gift(&mut self, node: Node, entity: &Subject) -> Option<Name> {
        let name = self.type_name(node)?;
        if self.is_character(entity) && self.names.gifts.insert(folded(&name)) {
            let granted = self.levels().find_map(|level| {
                let mut world = self.start(level).clone();
                world.characters().next()?;
                world.character_mut().apply(&name).ok().map(|()| world)
            });
            let gives_tag =
                |tag: &str| granted.as_ref().is_some_and(|it| it.character().has_tag(tag));
            check_gift(&name, gives_tag, &node.place(), self.diagnostics);
        }
        Some(name)
    }

    /// Reads the name of what an `entity` is to `become`.
    pub(super) fn new_type(&mut self, node: Node, entity: &Subject) -> Option<Name> {
        let name = self.type_name(node)?;
        if !self.is_character(entity) && self.names.bare_types.contains(&folded(&name)) {
            let message = format!(
                "`{name}` has no `type`, so what becomes one is a platform; to change only its fields, write `grant`"
            );
            self.diagnostics.note(node.place(), message);
        }
        let has_half_a_size = |(own, spec): (&str, &Spec)| {
            same_name(own, &name) && spec.get("width").is_some() != spec.get("height").is_some()
        };
        if self.levels().any(|level| self.start(level).types().any(has_half_a_size)) {
            let message = format!(
                "`{name}` has only one of `width` and `height`, so `become` fails in play; give it both"
            );
            self.diagnostics.warn(node.place(), message);
        }
        Some(name)
    }

    fn is_character(&self, entity: &Subject) -> bool {
        match (entity, &self.rule.who) {
            (Subject::Who, Some(who)) => *who == "character".into(),
            (Subject::Who, None) => !matches!(self.rule.trigger, Trigger::Event(_)),
            _ => *entity == Subject::Character,
        }
    }

    /// Reads a level, as a door names one, and the name of a spawn there.
    pub(super) fn destination(&mut self, node: Node, spawn: Option<Node>) -> Option<(usize, Name)> {
        let (name, sources) = (node.read(self.diagnostics)?, self.around.sources);
        let Some(&level) = sources.named(name, self.rule.level.unwrap_or(0)).first() else {
            self.diagnostics.unknown(node.place(), "level", name, sources.names());
            return None;
        };
        let Some(spawn) = spawn else { return Some((level, "main".into())) };
        let name: &str = spawn.read(self.diagnostics)?;
        let known = Vec::from_iter(self.start(level).spawns().map(|(name, _)| name.to_owned()));
        let known = || known.iter().map(String::as_str);
        if !known().any(|known| is_word(spawn, known)) {
            self.diagnostics.unknown(spawn.place(), "spawn", name, known());
        }
        Some((level, name.into()))
    }

    /// Reads the name of a template, if the table has this key.
    pub(super) fn template(&mut self, table: Node, key: &str) -> Name {
        let Some(node) = table.get(key) else { return Name::default() };
        let Some(name) = node.read::<&str>(self.diagnostics) else { return Name::default() };
        let own = self.around.looks[self.levels()].iter().flat_map(|look| look.templates.keys());
        let known = own.map(String::as_str).chain(STOCK_TEMPLATES);
        let spelling = known.clone().find(|&known| is_word(node, known));
        if spelling.is_none() {
            self.diagnostics.unknown(node.place(), "template", name, known);
        }
        spelling.unwrap_or_default().into()
    }
}
