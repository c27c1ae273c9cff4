//! `[rules.NAME]`, in `game.toml` and in levels.
//!
//! Rules are read once the game is built, so that every name in them can be checked against it. What
//! the rest of the load needs of them, such as the events that they emit, is [`gather`]ed beforehand.

mod conditions;
mod dialogue;
mod names;
mod needs;
mod steps;

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};

use gamma_engine::rules::{
    Claim, Condition, EntityField, Gifts, Rule, Subject, Trigger, WorldField,
};
use gamma_engine::{Blocks, EventKind, Game, Name, TICKS_PER_SECOND, World, folded, same_name};
use gamma_look::Look;

use self::names::Names;
use self::needs::Need;
use super::sources::Sources;
use crate::settings::GameTables;
use crate::{ClaimReader, Diagnostic, Diagnostics, Entry, Node, Place, Settings, limits};

const KEYS: [&str; 9] = ["on", "every", "who", "other", "if", "unless", "once", "prompt", "do"];
/// The longest wait or interval, which is over eleven days.
const MOST_SECONDS: f64 = 1e6;

/// What a game's rules are read against.
pub(super) struct Surroundings<'a> {
    pub(super) tables: GameTables<'a>,
    pub(super) sources: &'a Sources<'a>,
    pub(super) blocks: &'a Blocks,
    /// By level.
    pub(super) looks: &'a [Look],
}

struct RuleReader<'a> {
    game: &'a Game,
    around: &'a Surroundings<'a>,
    names: Names<'a>,
    /// What can be checked only once all the rules are known, since any may give it.
    needs: Vec<(Need, Place)>,
    /// Each level as it starts, made when it is first asked about.
    starts: Vec<OnceCell<World>>,
    settings: &'a mut Settings,
    diagnostics: &'a mut Diagnostics,
    /// The rule that is being read, as far as its conditions and steps depend on it.
    rule: Rule,
    /// How many actions it has had so far.
    actions: usize,
    /// Whether one of them was `go`.
    has_gone: bool,
    /// What the rules so far ask of the world. Any later rule may be the one that sets a value.
    asked: Vec<Condition<WorldField, Place>>,
}

/// The texts that each `key` holds in the actions of a file's rules, however deep among choices.
pub(super) fn gather<'a>(file: Node<'a>, key: &str) -> Vec<&'a str> {
    let rules = file.get("rules").into_iter().flat_map(Node::entries);
    let (mut owners, mut found) = (Vec::from_iter(rules.map(Entry::value)), Vec::new());
    while let Some(owner) = owners.pop() {
        for action in many(owner, "do") {
            found.extend(many(action, key).filter_map(Node::text));
            owners.extend(many(action, "choices"));
        }
    }
    found
}

/// The events of a game's own: those that its blocks declare, and then those that its rules emit.
pub(super) fn own_events<'a>(
    files: impl Iterator<Item = Node<'a>>,
    blocks: &Blocks,
) -> Vec<&'static str> {
    let mut events = blocks.events().to_vec();
    let stock = EventKind::STOCK.iter().map(|kind| kind.name());
    let mut known: HashSet<_> = stock.chain(events.clone()).map(folded).collect();
    let emitted =
        files.flat_map(|file| gather(file, "emit")).filter(|name| known.insert(folded(name)));
    events.extend(emitted.take(limits::RULES).map(|name| EventKind::from(name).name()));
    events
}

/// Gives a game the rules of all its files, and adds the words that they show to `settings`.
/// With the game comes what play can give in it.
pub(super) fn read(
    game: Game,
    around: &Surroundings,
    settings: &mut Settings,
    diagnostics: &mut Diagnostics,
) -> (Game, Gifts) {
    let GameTables { game: of_game, levels } = around.tables;
    let of_levels =
        levels.iter().enumerate().filter_map(|(level, file)| Some((Some(level), (*file)?)));
    let files = of_game.map(|file| (None, file)).into_iter().chain(of_levels);
    let mut tables = files.filter_map(|(level, file)| Some((level, file.get("rules")?))).peekable();
    if tables.peek().is_none() {
        let gifts = game.gifts();
        return (game, gifts);
    }
    let (names, rule) = (Names::new(&game, around, settings), Rule::new("", Trigger::Change, []));
    let mut reader = RuleReader {
        game: &game,
        around,
        names,
        needs: Vec::new(),
        starts: game.level_names().map(|_| OnceCell::new()).collect(),
        settings,
        diagnostics,
        rule,
        actions: 0,
        has_gone: false,
        asked: Vec::new(),
    };
    let mut rules = Vec::new();
    for (level, table) in tables {
        let mut seen = HashMap::<Name, &str>::new();
        for entry in table.table(reader.diagnostics) {
            if rules.len() == limits::RULES {
                let message =
                    format!("this game has more rules than the limit of {}", limits::RULES);
                reader.diagnostics.report(entry.place(), message);
                return (game.clone(), Gifts::default());
            } else if let Some(earlier) = seen.insert(folded(entry.key()), entry.key()) {
                reader.diagnostics.push(entry.repeats(earlier));
            } else if !reader.diagnostics.is_full() {
                rules.push(reader.read_rule(entry, level));
            }
        }
    }
    let (game, asked) = (game.clone().with_rules(rules), std::mem::take(&mut reader.asked));
    let gifts = game.gifts();
    reader.check_needs(&gifts);
    ClaimReader { game: &game, has_own_values: false, diagnostics }.note_unset_texts(&asked);
    (game, gifts)
}

impl RuleReader<'_> {
    fn read_rule(&mut self, entry: Entry, level: Option<usize>) -> Rule {
        let (table, before) = (entry.value(), self.diagnostics.len());
        table.check_keys(&KEYS, self.diagnostics);
        self.rule = Rule { level, ..Rule::new(entry.key(), Trigger::Change, []) };
        (self.actions, self.has_gone) = (0, false);
        self.rule.trigger = self.trigger(table).unwrap_or(Trigger::Change);
        self.rule.who = table.get("who").and_then(|who| self.selector(who));
        self.rule.other = table.get("other").and_then(|other| self.selector(other));
        self.rule.once = self.flag(table, "once");
        self.rule.prompt = self.optional_text(table, "prompt");
        if self.diagnostics.len() == before {
            self.check_keys_agree(entry);
        }
        if let Some((who, node)) = self.rule.who.clone().zip(table.get("who"))
            && self.rule.trigger == Trigger::Event(EventKind::Used)
        {
            self.needs.push((Need::Usable(who, self.levels()), node.place()));
        }
        let (conditions, steps) = (self.conditions(table), self.steps(table));
        let is_of_health = |claim: &Claim| {
            claim.subject == Some(Subject::Who)
                && claim.of_entity.iter().any(|it| it.field == EntityField::Health)
        };
        if let Some((who, node)) = self.rule.who.clone().zip(table.get("who"))
            && (self.rule.trigger == Trigger::Event(EventKind::Hurt)
                || conditions.required.iter().any(is_of_health))
        {
            self.needs.push((Need::Health(who), node.place()));
        }
        if let (Trigger::Event(EventKind::Entered | EventKind::Exited), Some(on)) =
            (self.rule.trigger, table.get("on"))
        {
            self.needs
                .push((Need::Region(self.rule.who.clone(), self.rule.other.clone()), on.place()));
        }
        Rule { conditions, steps, ..self.rule.clone() }
    }

    fn trigger(&mut self, table: Node) -> Option<Trigger> {
        match (table.get("on"), table.get("every")) {
            (Some(on), None) => self.event(on).map(Trigger::Event),
            (None, Some(every)) => {
                let ticks = self.ticks(every)?;
                if ticks == 0 {
                    self.diagnostics.push(
                        every.is_not("a time of at least one tick, which is 1/60 of a second"),
                    );
                }
                Some(Trigger::Every(ticks))
            }
            (_, every) => {
                self.diagnostics.report(every?.place(), "give `on` or `every`, not both");
                None
            }
        }
    }

    fn check_keys_agree(&mut self, entry: Entry) {
        let (table, Rule { trigger, who, .. }) = (entry.value(), &self.rule);
        let has = |key| table.get(key).is_some();
        let is_used = *trigger == Trigger::Event(EventKind::Used);
        let (key, message, help) = match trigger {
            _ if !has("do") => ("do", "this rule does nothing", "give it `do`, a list of actions"),
            Trigger::Change if !has("if") && !has("unless") => {
                ("on", "this rule never fires", "give it `on`, `every`, `if` or `unless`")
            }
            _ if is_used && who.is_none() => {
                ("on", "`used` needs a `who`", "name what can be used")
            }
            Trigger::Change | Trigger::Every(_) if has("other") => {
                ("other", "`other` needs an event", "give the rule `on`, or leave `other` out")
            }
            _ if !is_used && has("prompt") => {
                ("prompt", "only what can be used has a prompt", "write `on = \"used\"`")
            }
            _ => return,
        };
        self.refuse(table.get(key).map_or(entry.place(), Node::place), message, help);
    }

    fn event(&mut self, node: Node) -> Option<EventKind> {
        let name = node.read(self.diagnostics)?;
        let found = self.names.event(name);
        if found.is_none() {
            let stock = EventKind::STOCK.iter().map(|kind| kind.name());
            let known = stock.chain(self.settings.own_events.iter().copied());
            let mistake = node.diagnostic(format!("unknown event `{name}`"));
            let mistake =
                mistake.help("an event is a stock one, a block's, or one that some rule `emit`s");
            self.diagnostics.push_with(mistake, |mistake| mistake.choose_from(name, known));
        }
        found
    }

    /// Reads a number of seconds.
    fn ticks(&mut self, node: Node) -> Option<u32> {
        let seconds: f64 = node.read(self.diagnostics)?;
        if !(0.0..=MOST_SECONDS).contains(&seconds) {
            return self
                .diagnostics
                .ok(Err(node.is_not("a number of seconds, from 0 to 1,000,000")));
        }
        Some((seconds * f64::from(TICKS_PER_SECOND)).round() as u32)
    }

    fn flag(&mut self, table: Node, key: &str) -> bool {
        table.get(key).and_then(|node| node.read(self.diagnostics)).unwrap_or(false)
    }

    /// Reads words that the player is shown.
    fn text(&mut self, node: Node) -> Option<Name> {
        let text: &str = node.read(self.diagnostics)?;
        self.settings.texts.push((text.into(), node.place()));
        Some(text.into())
    }

    fn optional_text(&mut self, table: Node, key: &str) -> Name {
        table.get(key).and_then(|node| self.text(node)).unwrap_or_default()
    }

    fn start(&self, level: usize) -> &World {
        let game = self.game;
        let starting = || game.clone().starting_at(level).unwrap_or_else(|_| game.clone());
        self.starts[level].get_or_init(|| World::new(&starting()))
    }

    fn claims(&mut self) -> ClaimReader<'_> {
        ClaimReader { game: self.game, has_own_values: false, diagnostics: self.diagnostics }
    }

    fn refuse(&mut self, place: Place, message: impl Into<String>, help: impl Into<String>) {
        self.diagnostics.push(Diagnostic::new(place, message).help(help));
    }
}

/// The items of a table's `key`, which may hold one or a list of them.
fn many<'a>(table: Node<'a>, key: &str) -> impl Iterator<Item = Node<'a>> + use<'a> {
    table.get(key).into_iter().flat_map(Node::one_or_many)
}

fn is_word(node: Node, word: &str) -> bool {
    node.text().is_some_and(|text| same_name(text, word))
}
