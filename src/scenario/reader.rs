//! The ticks and names in a scenario.

use std::cell::OnceCell;
use std::collections::BTreeSet;

use gamma_engine::{Blocks, EventKind, Game, Name, World, did_you_mean, same_name};
use gamma_levels::{Diagnostics, Loaded, Node};

use super::MAX_TICKS;
use super::doubt::Doubt;

/// Reads the ticks and names in a scenario, and holds them against its game.
pub(super) struct Reader<'a> {
    pub(super) mistakes: &'a mut Diagnostics,
    game: &'a Game,
    pub(super) own_events: &'a [&'static str],
    start: World,
    /// Every level at its start, made only if a name is not in `start`.
    levels: OnceCell<Vec<World>>,
    /// The scenario's `ticks`.
    last_tick: Option<u64>,
    pub(super) latest_tick: u64,
    /// The names that only play can show to be right or wrong.
    pub(super) doubts: Vec<Doubt>,
}

impl<'a> Reader<'a> {
    pub(super) fn new(
        loaded: &'a Loaded,
        last_tick: Option<u64>,
        mistakes: &'a mut Diagnostics,
    ) -> Self {
        let (game, own_events) = (&loaded.game, &loaded.settings.own_events[..]);
        let (start, levels) = (World::new(game), OnceCell::new());
        Self {
            mistakes,
            game,
            own_events,
            start,
            levels,
            last_tick,
            latest_tick: 0,
            doubts: vec![],
        }
    }

    /// A tick, until which the run is to last.
    pub(super) fn tick(&mut self, node: Node) -> Option<u64> {
        let tick = node.read(self.mistakes)?;
        match self.last_tick {
            Some(last) if tick > last => self
                .mistakes
                .report(node.place(), format!("tick {tick} never comes: `ticks` is {last}")),
            _ if tick > MAX_TICKS => self
                .mistakes
                .report(node.place(), format!("tick {tick} is over the limit of {MAX_TICKS}")),
            _ => self.latest_tick = self.latest_tick.max(tick),
        }
        Some(tick)
    }

    /// The id of the first player's character.
    pub(super) fn character(&self) -> Name {
        self.start.characters().next().map_or("character".into(), |character| character.id())
    }

    /// The id of an entity in some level. A number, such as `#7`, may be of one that is yet to be spawned.
    pub(super) fn id(&mut self, node: Node) -> Option<Name> {
        let id: &str = node.read(self.mistakes)?;
        if let Some(number) = id.strip_prefix('#').and_then(|number| number.parse::<u32>().ok()) {
            return Some(self.numbered(number, node));
        }
        if self.start.find(id).is_none() && self.levels().iter().all(|it| it.find(id).is_none()) {
            let ids = self.levels().iter().flat_map(World::entities).map(|entity| entity.id());
            let ids: BTreeSet<_> = ids.filter(|id| !id.starts_with('#')).collect();
            self.mistakes.unknown(node.place(), "entity", id, ids.iter().map(Name::as_str));
        }
        Some(id.into())
    }

    /// Events and grounds go by an entity's own id if it has one, so that is what its number stands for.
    fn numbered(&mut self, number: u32, node: Node) -> Name {
        let id = Name::from(format!("#{number}"));
        let known: BTreeSet<_> =
            self.levels().iter().filter_map(|it| Some(it.find(&id)?.id())).collect();
        if let (Some(only), 1) = (known.first(), known.len()) {
            return only.clone();
        }
        if known.is_empty() {
            self.doubts.push(Doubt::Entity(id.clone(), node.place()));
        }
        id
    }

    /// Holds the name of an event that must never happen against what is known of the game's own.
    pub(super) fn suspect_event(&mut self, name: &str, node: Node) {
        let stock = EventKind::STOCK.iter().map(|kind| kind.name());
        let own = self.own_events.iter().copied();
        let known = own.clone().chain(stock);
        if known.clone().any(|known| same_name(known, name)) {
            return;
        }
        if did_you_mean(name, own).is_none() && gamma_solver::has_own_rules(self.game) {
            self.doubts.push(Doubt::Event(name.into(), node.place()));
        } else {
            self.mistakes.unknown(node.place(), "event", name, known);
        }
    }

    /// As [`id`](Self::id), where `"tiles"` may stand for the tile map.
    pub(super) fn id_or_tiles(&mut self, node: Node) -> Option<Name> {
        node.text().filter(|id| same_name(id, "tiles")).map(Name::from).or_else(|| self.id(node))
    }

    pub(super) fn level(&mut self, node: Node) -> Option<usize> {
        let name = node.read(self.mistakes)?;
        let level = self.game.level_named(name);
        if level.is_none() {
            self.mistakes.unknown(node.place(), "level", name, self.game.level_names());
        }
        level
    }

    /// A tag that the engine or something in the game has.
    pub(super) fn tag(&mut self, node: Node) -> Option<Name> {
        let tag = node.read(self.mistakes)?;
        if let Some(known) = self.tags_other_than(tag) {
            self.mistakes.unknown(node.place(), "tag", tag, known.iter().map(Name::as_str));
        }
        Some(tag.into())
    }

    /// Reports a tag that looks like a slip for a known one. Any other may be added in play.
    pub(super) fn suspect_tag(&mut self, node: Node) {
        let tag = node.text().unwrap_or_default();
        if self
            .tags_other_than(tag)
            .is_some_and(|known| did_you_mean(tag, known.iter().map(Name::as_str)).is_some())
        {
            self.tag(node);
        }
    }

    /// All the known tags, if `tag` is not among them.
    fn tags_other_than(&self, tag: &str) -> Option<BTreeSet<Name>> {
        if self.start.entities().any(|entity| entity.has_tag(tag)) {
            return None;
        }
        let mut known: BTreeSet<_> = Blocks::tags().map(|(tag, _)| Name::from(tag)).collect();
        for world in self.levels() {
            world.entities().for_each(|entity| known.extend(entity.tags().map(Name::from)));
            if world.prefabs().any(|(_, spec, _)| spec.has_tag(tag)) {
                return None;
            }
        }
        (!known.iter().any(|known| same_name(known, tag))).then_some(known)
    }

    fn levels(&self) -> &[World] {
        self.levels.get_or_init(|| super::variant::each_level(self.game).collect())
    }
}
