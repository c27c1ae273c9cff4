//! From a scenario's document to a [`Scenario`], or to all its mistakes.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use gamma_engine::{Blocks, Game, Name, World, did_you_mean, same_name};
use gamma_levels::{
    Disk, Document, Files, Kind, Mistake, Mistakes, Node, Place, Tape, check_version, load_inline,
    resolve,
};

use super::claim::{Claim, Mood};
use super::golden::Golden;
use super::solvable::Solvable;
use super::sweep::Sweep;
use super::trajectory::Trajectory;
use super::{MAX_TICKS, Opened, Run, Runner, Scenario, TapeHome, game_above};
use crate::Failure;

const KEYS: [&str; 6] = ["$schema", "version", "name", "description", "variants", "sweep"];
/// The keys that need a game to be played.
const RUN_KEYS: [&str; 12] = [
    "level",
    "start",
    "inputs",
    "tape",
    "ticks",
    "expect",
    "always",
    "never",
    "trajectory",
    "picture",
    "solvable",
    "sync_test",
];

impl Scenario {
    pub(crate) fn read(path: &Path, runner: &Runner) -> Result<Self, Failure> {
        let document = Document::open(&mut Files::new(&Disk), path)?;
        let (root, mut mistakes) = (document.root(), Mistakes::default());
        check_version(root)?;
        root.check_keys(&[&KEYS[..], &RUN_KEYS].concat(), &mut mistakes);
        let sweeps =
            each(root, "sweep").filter_map(|node| Sweep::read(node, &mut mistakes)).collect();
        let variants = each(root, "variants").filter_map(|node| node.read(&mut mistakes)).collect();
        let mut run = None;
        if RUN_KEYS.iter().any(|key| root.get(key).is_some()) {
            match open_level(root, runner) {
                Ok(level) => run = Some(Run::read(root, level, &mut mistakes)),
                Err(Failure::Mistakes(found)) => mistakes.append(found),
                Err(other) => return Err(other),
            }
        }
        let scenario = Self { file: root.file().clone(), run, sweeps, variants };
        if mistakes.is_empty()
            && scenario.sweeps.is_empty()
            && scenario.run.as_ref().is_none_or(Run::expects_nothing)
        {
            let mistake = Mistake::new(Place::file(path), "this scenario expects nothing");
            mistakes.push(
                mistake.help("add an `[[expect]]` table with a field, such as `finished = true`"),
            );
        }
        Ok(mistakes.into_result(scenario)?)
    }
}

/// The tables of `[[key]]`, or the one of `[key]`.
fn each<'a>(root: Node<'a>, key: &str) -> impl Iterator<Item = Node<'a>> + use<'a> {
    root.get(key).into_iter().flat_map(Node::one_or_many)
}

fn open_level(root: Node, runner: &Runner) -> Result<Arc<Opened>, Failure> {
    let Some(node) = root.get("level") else {
        return runner.open(game_above(root.file().path()).as_deref());
    };
    match node.kind() {
        Kind::Text(written) => {
            let path = resolve(root.file().path(), written);
            if !Path::new(".").join(&path).exists() {
                Files::new(&Disk).bytes(&path).map_err(|error| error.wanted_at(node.place()))?;
            }
            runner.open(Some(&path))
        }
        Kind::Table => {
            let mut files = Files::new(&Disk);
            let loaded = runner.app.set_up(load_inline(&mut files, node, &runner.app.blocks)?);
            Ok(Arc::new(Opened { loaded, files: files.read().map(Path::to_owned).collect() }))
        }
        _ => Err(node.is_not("the path of a level, or a level as a table").into()),
    }
}

impl Run {
    fn read(root: Node, level: Arc<Opened>, mistakes: &mut Mistakes) -> Self {
        let whole = &level.loaded.game;
        let ticks = root.get("ticks").and_then(|ticks| ticks.read(mistakes));
        let mut reader = Reader {
            mistakes,
            game: whole,
            start: World::new(whole),
            levels: OnceCell::new(),
            last_tick: ticks,
            latest_tick: 0,
        };
        let start = root.get("start").and_then(|start| reader.level(start));
        let game = start
            .and_then(|start| whole.clone().starting_at(start))
            .unwrap_or_else(|| whole.clone());
        let mut claims = Vec::new();
        for (key, mood) in Mood::KEYS {
            claims.extend(each(root, key).map(|node| Claim::read(mood, node, &mut reader)));
        }
        let trajectories = each(root, "trajectory")
            .filter_map(|node| Trajectory::read(node, &mut reader))
            .collect();
        let goldens: Vec<_> =
            each(root, "picture").filter_map(|node| Golden::read(node, &mut reader)).collect();
        let latest_tick = reader.latest_tick;
        Golden::check_distinct(&goldens, mistakes);
        let (tape, tape_home) = read_tape(root, &game)
            .map_err(|found| mistakes.append(found))
            .unwrap_or((Tape::default(), TapeHome::Nowhere));
        let (place, ticks) =
            (Place::file(root.file().path()), ticks.unwrap_or(latest_tick.max(tape.ticks())));
        if ticks > MAX_TICKS {
            let culprit = ["ticks", "inputs", "tape"].into_iter().find_map(|key| root.get(key));
            mistakes.report(
                culprit.unwrap_or(root).place(),
                format!("{ticks} ticks are over the limit of {MAX_TICKS}"),
            );
        }
        Self {
            place,
            level,
            game,
            tape,
            tape_home,
            ticks,
            stated_ticks: root.get("ticks").map(Node::place),
            latest_tick,
            claims,
            trajectories,
            goldens,
            solvables: each(root, "solvable")
                .filter_map(|it| Solvable::read(it, mistakes))
                .collect(),
            sync_test: root
                .get("sync_test")
                .filter(|it| it.read(mistakes) == Some(true))
                .map(Node::place),
        }
    }

    fn expects_nothing(&self) -> bool {
        self.claims.is_empty()
            && self.trajectories.is_empty()
            && self.goldens.is_empty()
            && self.solvables.is_empty()
            && self.sync_test.is_none()
    }
}

fn read_tape(root: Node, game: &Game) -> Result<(Tape, TapeHome), Mistakes> {
    match (root.get("inputs"), root.get("tape")) {
        (None, None) => Ok((Tape::default(), TapeHome::Nowhere)),
        (Some(inputs), None) => {
            Ok((Tape::from_node(inputs, game)?, TapeHome::Inline(inputs.place())))
        }
        (None, Some(tape)) => {
            let written = tape.text().ok_or_else(|| tape.is_not("the path of a tape"))?;
            let path = resolve(root.file().path(), written);
            let file =
                Files::new(&Disk).text(&path).map_err(|error| error.wanted_at(tape.place()))?;
            Ok((Tape::parse(&file, game)?, TapeHome::File(path)))
        }
        (Some(_), Some(tape)) => {
            Err(Mistake::new(tape.place(), "give `inputs` or `tape`, not both").into())
        }
    }
}

/// Reads the ticks and names in a scenario, and holds them against its game.
pub(super) struct Reader<'a> {
    pub(super) mistakes: &'a mut Mistakes,
    game: &'a Game,
    start: World,
    /// Every level at its start, made only if a name is not in `start`.
    levels: OnceCell<Vec<World>>,
    /// The scenario's `ticks`.
    last_tick: Option<u64>,
    latest_tick: u64,
}

impl Reader<'_> {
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
        let is_number = id.strip_prefix('#').is_some_and(|number| number.parse::<u32>().is_ok());
        if !is_number
            && self.start.find(id).is_none()
            && self.levels().iter().all(|world| world.find(id).is_none())
        {
            let ids = self.levels().iter().flat_map(World::entities).map(|entity| entity.id());
            let ids: BTreeSet<_> = ids.filter(|id| !id.starts_with('#')).collect();
            self.mistakes.unknown(node.place(), "entity", id, ids.iter().map(Name::as_str));
        }
        Some(id.into())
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
