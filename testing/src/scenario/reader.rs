//! Reading the ticks and the names in a scenario, and checking them against its game.

use std::collections::BTreeSet;

use gamma_engine::{EventKind, Name, World, did_you_mean, same_name};
use gamma_levels::{ClaimReader, Diagnostic, Diagnostics, Loaded, Node};

use super::inventory::Inventory;
use super::names::UnconfirmedNames;
use super::{LoadedGame, MAX_TICKS};

/// What all the parts of one scenario are read with.
pub(super) struct Reader<'a> {
    pub(super) diagnostics: &'a mut Diagnostics,
    pub(super) inventory: &'a Inventory,
    pub(super) loaded: &'a Loaded,
    /// The scenario's `ticks`.
    last_tick: Option<u64>,
    pub(super) latest_tick: u64,
    /// The names that only play can show to be right or wrong.
    pub(super) unconfirmed: UnconfirmedNames,
}

impl<'a> Reader<'a> {
    pub(super) fn new(
        level: &'a LoadedGame,
        last_tick: Option<u64>,
        found: &'a mut Diagnostics,
    ) -> Self {
        let (LoadedGame { inventory, loaded, .. }, unconfirmed) =
            (level, UnconfirmedNames::default());
        Self { diagnostics: found, inventory, loaded, last_tick, latest_tick: 0, unconfirmed }
    }

    /// Reads each table or value of `key`, leaving out those that have mistakes.
    pub(super) fn each<T, All: FromIterator<T>>(
        &mut self,
        root: Node,
        key: &str,
        read: impl Fn(Node, &mut Self) -> Option<T>,
    ) -> All {
        each(root, key).filter_map(|node| read(node, self)).collect()
    }

    pub(super) fn refuse(&mut self, node: Node, message: String, help: &str) {
        self.diagnostics.push(Diagnostic::new(node.place(), message).help(help));
    }

    /// Reads a tick. The run lasts at least until then.
    pub(super) fn tick(&mut self, node: Node) -> Option<u64> {
        let tick = node.read(self.diagnostics)?;
        if let Some(last) = self.last_tick.filter(|&last| tick > last) {
            let message = format!("tick {tick} never comes: `ticks` is {last}");
            self.refuse(node, message, "raise `ticks`, or name an earlier tick");
        } else if tick > MAX_TICKS {
            let message = format!("tick {tick} is over the limit of {MAX_TICKS}");
            self.diagnostics.report(node.place(), message);
        } else {
            self.latest_tick = self.latest_tick.max(tick);
        }
        Some(tick)
    }

    /// Reads a tick of `quit_at`. The run lasts at least a tick longer, so that quitting shows.
    pub(super) fn quit_tick(&mut self, node: Node) -> Option<u64> {
        let tick = self.tick(node)?;
        if self.last_tick == Some(tick) {
            let message = format!("nothing is played after quitting: `ticks` is {tick}");
            self.refuse(node, message, "raise `ticks`");
        }
        self.latest_tick = self.latest_tick.max(tick.min(MAX_TICKS) + 1);
        Some(tick)
    }

    /// The ids of the characters of the first `players`, in any level.
    pub(super) fn characters(&self, players: usize) -> Vec<Name> {
        let characters = self.inventory.levels.iter().flat_map(|it| it.characters().take(players));
        let ids: BTreeSet<_> = characters.map(|it| it.id()).collect();
        if ids.is_empty() { vec!["character".into()] } else { Vec::from_iter(ids) }
    }

    /// Reads the id of an entity in some level. A number, such as `#7`, may be of one yet to be spawned.
    pub(super) fn id(&mut self, node: Node) -> Option<Name> {
        let id: &str = node.read(self.diagnostics)?;
        if let Some(number) = id.strip_prefix('#').and_then(|number| number.parse::<u32>().ok()) {
            return Some(self.numbered(number, node));
        }
        if self.inventory.find(id).next().is_none() {
            let ids = self.inventory.levels.iter().flat_map(World::entities).map(|it| it.id());
            let ids: BTreeSet<_> = ids.filter(|id| !id.starts_with('#')).collect();
            self.diagnostics.unknown(node.place(), "entity", id, ids.iter().map(Name::as_str));
        }
        Some(id.into())
    }

    /// Events and grounds go by an entity's own id if it has one, so its number stands for that id.
    fn numbered(&mut self, number: u32, node: Node) -> Name {
        let id = Name::from(format!("#{number}"));
        let known: BTreeSet<_> = self.inventory.find(&id).map(|it| it.id()).collect();
        if let (Some(only), 1) = (known.first(), known.len()) {
            return only.clone();
        }
        if known.is_empty() {
            self.unconfirmed.entities.push((id.clone(), node.place()));
        }
        id
    }

    /// As [`id`](Self::id), where `"tiles"` may stand for the tile map.
    pub(super) fn id_or_tiles(&mut self, node: Node) -> Option<Name> {
        node.text().filter(|id| same_name(id, "tiles")).map(Name::from).or_else(|| self.id(node))
    }

    /// The stock events, and those that the game's blocks declare.
    pub(super) fn event_names(&self) -> impl Iterator<Item = &'a str> + Clone + use<'a> {
        let own = self.loaded.settings.own_events.iter().copied();
        EventKind::STOCK.iter().map(|kind| kind.name()).chain(own)
    }

    /// Checks the name of a `custom_event` that the claim would pass without.
    pub(super) fn check_custom_event(&mut self, name: &str, node: Node) {
        let own = self.loaded.settings.own_events.iter().copied();
        let known = self.event_names();
        if known.clone().any(|known| same_name(known, name)) {
            return;
        }
        if did_you_mean(name, own).is_none() && self.inventory.has_own_code {
            self.unconfirmed.events.push((name.into(), node.place()));
        } else {
            self.diagnostics.unknown(node.place(), "event", name, known);
        }
    }

    /// The reader of what a scenario's claims have in common with a rule's.
    pub(super) fn claims(&mut self) -> ClaimReader<'_> {
        let has_own_values = self.inventory.has_own_code;
        ClaimReader { game: &self.loaded.game, has_own_values, diagnostics: self.diagnostics }
    }

    /// Reads a tag that something in the game can have.
    pub(super) fn tag(&mut self, node: Node) -> Option<Name> {
        let tag = node.read(self.diagnostics)?;
        if !self.can_be_had(tag) {
            let known = self.inventory.tags();
            if known.iter().any(|known| same_name(known, tag)) {
                let message = format!("nothing in this game can have the tag `{tag}`");
                self.refuse(node, message, "give something that tag, or name another");
            } else {
                self.diagnostics.unknown(node.place(), "tag", tag, known);
            }
        }
        Some(tag.into())
    }

    /// Reports a tag that nothing can have, if it looks like a misspelling of a known one.
    pub(super) fn check_spelling(&mut self, node: Node) {
        let Some(tag) = node.text().filter(|tag| !self.can_be_had(tag)) else { return };
        let known = self.inventory.tags();
        if did_you_mean(tag, known.iter().copied()).is_some_and(|like| !same_name(like, tag)) {
            self.diagnostics.unknown(node.place(), "tag", tag, known);
        }
    }

    fn can_be_had(&self, tag: &str) -> bool {
        self.inventory.types.iter().any(|it| self.inventory.can_have(it, tag, true))
    }
}

/// The tables of `[[key]]`, or the one of `[key]`.
pub(super) fn each<'a>(root: Node<'a>, key: &str) -> impl Iterator<Item = Node<'a>> + use<'a> {
    root.get(key).into_iter().flat_map(Node::one_or_many)
}
