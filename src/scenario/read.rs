//! From a scenario's document to a [`Scenario`], or to all its mistakes.

use std::path::Path;
use std::sync::Arc;

use gamma_engine::Game;
use gamma_levels::{
    Diagnostic, Diagnostics, Disk, Document, Files, Kind, Node, Place, Tape, check_version,
    load_inline, resolve,
};

use super::claim::{Claim, Mood};
use super::golden::Golden;
use super::reader::Reader;
use super::solvable::Solvable;
use super::sweep::Sweep;
use super::trajectory::Trajectory;
use super::{MAX_TICKS, Opened, Run, Runner, Scenario, TapeHome, game_above};
use crate::AppError;

const KEYS: [&str; 6] = ["$schema", "version", "name", "description", "variants", "sweep"];
/// The keys that need a game to be played.
const RUN_KEYS: [&str; 13] = [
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
    "quit_at",
];

impl Scenario {
    pub(crate) fn read(path: &Path, runner: &Runner) -> Result<Self, AppError> {
        let document = Document::open(&mut Files::new(&Disk), path)?;
        let (root, mut mistakes) = (document.root(), Diagnostics::default());
        check_version(root)?;
        root.check_keys(&[&KEYS[..], &RUN_KEYS].concat(), &mut mistakes);
        let sweeps =
            each(root, "sweep").filter_map(|node| Sweep::read(node, &mut mistakes)).collect();
        let variants = each(root, "variants").filter_map(|node| node.read(&mut mistakes)).collect();
        let mut run = None;
        if RUN_KEYS.iter().any(|key| root.get(key).is_some()) {
            match open_level(root, runner) {
                Ok(level) => run = Some(Run::read(root, level, &mut mistakes)),
                Err(AppError::Diagnostics(found)) => mistakes.append(found),
                Err(other) => return Err(other),
            }
        }
        if let Some(run) = run.as_ref().filter(|_| mistakes.is_empty()) {
            run.check_play_begins(root, &mut mistakes);
        }
        let scenario = Self {
            file: root.file().clone(),
            run,
            sweeps,
            variants,
            notes: mistakes.notes().to_vec(),
        };
        if mistakes.is_empty()
            && scenario.sweeps.is_empty()
            && scenario.run.as_ref().is_none_or(Run::expects_nothing)
        {
            let mistake = Diagnostic::new(Place::file(path), "this scenario expects nothing");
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

fn open_level(root: Node, runner: &Runner) -> Result<Arc<Opened>, AppError> {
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
            Ok(Opened::new(loaded, files.read().map(Path::to_owned).collect(), &runner.app))
        }
        _ => Err(node.is_not("the path of a level, or a level as a table").into()),
    }
}

impl Run {
    fn read(root: Node, level: Arc<Opened>, mistakes: &mut Diagnostics) -> Self {
        let whole = &level.loaded.game;
        let ticks = root.get("ticks").and_then(|ticks| ticks.read(mistakes));
        let mut reader = Reader::new(&level, ticks, mistakes);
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
        let quit_at = each(root, "quit_at").filter_map(|node| reader.quit_tick(node)).collect();
        let Reader { latest_tick, doubts, .. } = reader;
        Golden::check_files(&goldens, &level.files, mistakes);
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
            doubts,
            trajectories,
            goldens,
            quit_at,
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

fn read_tape(root: Node, game: &Game) -> Result<(Tape, TapeHome), Diagnostics> {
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
            Ok((Tape::parse(&file, game)?, TapeHome::File(path, tape.place())))
        }
        (Some(_), Some(tape)) => {
            Err(Diagnostic::new(tape.place(), "give `inputs` or `tape`, not both").into())
        }
    }
}
