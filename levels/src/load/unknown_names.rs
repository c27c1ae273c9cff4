//! Notes on looks and sounds that wait for a name which nothing in the game has.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};

use gamma_engine::rules::Gifts;
use gamma_engine::{Blocks, Game, Name, Spec, did_you_mean, folded, offering, same_name};
use gamma_look::placeholders;

use crate::settings::GameTables;
use crate::{Diagnostics, Node, Place};

/// Where an id or a tag is written. `*` is every entry of a table, or every item of a list.
const ENTITY_KEYS: [&str; 6] = [
    "camera.attached",
    "camera.region_tag",
    "health_bars.*.who",
    "light.*.attached",
    "background.*.attached",
    "effects.*.who",
];
/// Where a text is written in which each `{value}` is filled in.
pub(super) const TEXT_KEYS: [&str; 7] = [
    "effects.*.message.text",
    "screens.*.text",
    "screens.*.prompt",
    "health_bars.*.label",
    "flow.title",
    "flow.ending",
    "hud.*.*.label",
];

const VALUES: [&str; 8] =
    ["score", "health", "time", "timer", "level_timer", "best", "level_best", "level"];
const POSES: [&str; 7] = ["idle", "run", "walk", "jump", "fall", "climb", "die"];
pub(super) const SCREENS: [&str; 5] = ["title", "play", "pause", "death", "ending"];

/// Looks over the tables of a game's files, and the `texts` that its entities and rules show.
pub(super) fn review(
    game: &Game,
    tables: GameTables,
    blocks: &Blocks,
    gifts: &Gifts,
    texts: &[(String, Place)],
    diagnostics: &mut Diagnostics,
) {
    let types = tables.all().flat_map(|root| at(root, "types")).flat_map(Node::entries);
    let types = types.map(|entry| folded(entry.key())).collect();
    let mut review = Review {
        game,
        blocks,
        gifts,
        names: OnceCell::new(),
        types,
        diagnostics,
        left: MOST_NOTES,
    };
    tables.all().for_each(|root| review.file(root));
    texts.iter().for_each(|(text, place)| review.text(text, place));
}

/// Each note costs a search among all the game's names.
const MOST_NOTES: usize = 20;

struct Review<'a> {
    game: &'a Game,
    blocks: &'a Blocks,
    gifts: &'a Gifts,
    /// Ids and tags by their folded form, gathered when one is first asked for.
    names: OnceCell<HashMap<Name, &'a str>>,
    /// The folded names of the game's types.
    types: HashSet<Name>,
    diagnostics: &'a mut Diagnostics,
    /// How many more notes it may make.
    left: usize,
}

impl<'a> Review<'a> {
    fn file(&mut self, root: Node) {
        let texts = |path| at(root, path).into_iter().filter_map(|it| Some((it.text()?, it)));
        let entries = |path| at(root, path).into_iter().flat_map(Node::entries);
        for (name, node) in ENTITY_KEYS.into_iter().flat_map(texts) {
            self.entity(name, node.place());
        }
        for bar in entries("health_bars").filter(|bar| bar.value().get("who").is_none()) {
            self.entity(bar.key(), bar.place());
        }
        for sound in entries("sounds") {
            if let Some((_, who)) = sound.key().split_once(':') {
                self.entity(who.trim(), sound.place());
            }
        }
        for (name, node) in texts("hud.*.*.value") {
            self.value(name, node.place());
        }
        for (text, node) in TEXT_KEYS.into_iter().flat_map(texts) {
            self.text(text, &node.place());
        }
        for screen in entries("screens") {
            self.one_of(&SCREENS, "screen", screen.key(), screen.place());
        }
        for animation in entries("templates.*.animations") {
            if !self.knows(animation.key()) {
                self.one_of(&POSES, "pose or tag", animation.key(), animation.place());
            }
        }
    }

    fn text(&mut self, text: &str, place: &Place) {
        for name in placeholders(text).filter_map(|(_, name)| name) {
            match name.split_once('.').filter(|(first, _)| same_name(first, "key")) {
                Some((_, action)) => self.action(action, place.clone()),
                None => self.value(name, place.clone()),
            }
        }
    }

    /// The name may begin with a player's, as in `p2.jump`.
    fn action(&mut self, name: &str, place: Place) {
        let (game, bare) = (self.game, name.split_once('.').map_or(name, |it| it.1));
        if game.action(bare).is_none() && self.has_room() {
            let help = offering(did_you_mean(bare, game.actions().map(|it| it.0)));
            self.diagnostics.note_of_stock(place, format!("there is no action `{bare}`{help}"));
        }
    }

    fn names(&self) -> &HashMap<Name, &'a str> {
        self.names.get_or_init(|| {
            let stock = Blocks::tags()
                .map(|(tag, _)| -> &str { tag })
                .chain(Blocks::tags_of_play().map(|(tag, _)| -> &str { tag }));
            stock
                .chain(self.game.tags_and_ids())
                .chain(self.gifts.tags())
                .map(|name| (folded(name), name))
                .collect()
        })
    }

    fn knows(&self, name: &str) -> bool {
        ["#", "key:"].iter().any(|start| name.starts_with(start))
            || self.names().contains_key(&folded(name))
    }

    fn has_room(&mut self) -> bool {
        self.left.checked_sub(1).map(|left| self.left = left).is_some()
    }

    fn entity(&mut self, name: &str, place: Place) {
        if self.knows(name) || !self.has_room() {
            return;
        }
        let message = format!("nothing has the id or tag `{name}`");
        if self.types.contains(&folded(name)) {
            if !self.game.rules().is_empty() {
                return;
            }
            let help = format!("a type's name is no tag, so give that type `tags = \"{name}\"`");
            return self.diagnostics.note(place, format!("{message}: {help}"));
        }
        let is_no_tag =
            self.blocks.get(name).is_some_and(|it| !it.apply(Spec::new()).has_tag(name));
        if is_no_tag && self.game.rules().is_empty() {
            let help =
                format!("this block's name is no tag, so give its entities `tags = \"{name}\"`");
            return self.diagnostics.note_of_stock(place, format!("{message}: {help}"));
        }
        let help = offering(did_you_mean(name, self.names().values().copied()));
        self.diagnostics.note_of_stock(place, message + &help);
    }

    fn value(&mut self, name: &str, place: Place) {
        let own = || self.game.values().map(|(name, _)| name);
        match did_you_mean(name, own()) {
            _ if own().chain(VALUES).any(|known| same_name(known, name)) => {}
            meant @ Some(_) if self.has_room() => {
                let message = format!("there is no value `{name}`{}", offering(meant));
                self.diagnostics.note_of_stock(place, message);
            }
            _ => self.one_of(&VALUES, "value", name, place),
        }
    }

    fn one_of(&mut self, known: &[&str], what: &str, name: &str, place: Place) {
        if !known.iter().any(|known| same_name(known, name)) && self.has_room() {
            let known = known.join("`, `");
            let message = format!("there is no {what} `{name}`; the stock ones are `{known}`");
            self.diagnostics.note_of_stock(place, message);
        }
    }
}

/// The values at a dotted path.
pub(super) fn at<'a>(root: Node<'a>, path: &str) -> Vec<Node<'a>> {
    path.split('.').fold(vec![root], |nodes, step| match step {
        "*" => {
            let inside = |node: Node<'a>| node.entries().map(|it| it.value()).chain(node.items());
            nodes.into_iter().flat_map(inside).collect()
        }
        key => nodes.into_iter().filter_map(|node| node.get(key)).collect(),
    })
}
