//! From a scenario's document to a [`Scenario`], or to all its mistakes.

use std::path::Path;
use std::sync::Arc;

use gamma_engine::Game;
use gamma_levels::{
    Diagnostic, Diagnostics, Disk, Document, Files, Kind, Node, Place, Tape, check_version,
    game_above, resolve,
};

use super::claim::{Claim, Quantifier};
use super::games::GameCache;
use super::golden::Golden;
use super::reader::Reader;
use super::solvable::Solvable;
use super::sweep::Sweep;
use super::trajectory::Trajectory;
use super::{LoadedGame, MAX_TICKS, Run, Scenario, TapeSource};
use crate::TestError;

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
    pub(super) fn read(path: &Path, games: &GameCache) -> Result<Self, TestError> {
        let document = Document::open(&mut Files::new(&Disk), path)?;
        let (root, mut diagnostics) = (document.root(), Diagnostics::default());
        check_version(root)?;
        root.check_keys(&[&KEYS[..], &RUN_KEYS].concat(), &mut diagnostics);
        let sweeps =
            each(root, "sweep").filter_map(|node| Sweep::read(node, &mut diagnostics)).collect();
        let variants =
            each(root, "variants").filter_map(|node| node.read(&mut diagnostics)).collect();
        let mut run = None;
        if RUN_KEYS.iter().any(|key| root.get(key).is_some()) {
            match open_level(root, games) {
                Ok(level) => run = Some(Run::read(root, level, &mut diagnostics)),
                Err(TestError::Diagnostics(found)) => diagnostics.append(found),
                Err(other) => return Err(other),
            }
        }
        if let Some(run) = run.as_ref().filter(|_| diagnostics.is_empty()) {
            run.check_play_begins(root, &mut diagnostics);
        }
        let scenario = Self {
            file: root.file().clone(),
            run,
            sweeps,
            variants,
            notes: diagnostics.notes().to_vec(),
        };
        if diagnostics.is_empty()
            && scenario.sweeps.is_empty()
            && scenario.run.as_ref().is_none_or(Run::expects_nothing)
        {
            let diagnostic = Diagnostic::new(Place::file(path), "this scenario expects nothing");
            diagnostics.push(
                diagnostic
                    .help("add an `[[expect]]` table with a field, such as `finished = true`"),
            );
        }
        Ok(diagnostics.into_result(scenario)?)
    }
}

/// The tables of `[[key]]`, or the one of `[key]`.
fn each<'a>(root: Node<'a>, key: &str) -> impl Iterator<Item = Node<'a>> + use<'a> {
    root.get(key).into_iter().flat_map(Node::one_or_many)
}

fn open_level(root: Node, games: &GameCache) -> Result<Arc<LoadedGame>, TestError> {
    let Some(node) = root.get("level") else {
        return games.open(game_above(root.file().path()).as_deref());
    };
    match node.kind() {
        Kind::Text(written) => {
            let path = resolve(root.file().path(), written);
            if !Path::new(".").join(&path).exists() {
                Files::new(&Disk).bytes(&path).map_err(|error| error.wanted_at(node.place()))?;
            }
            games.open(Some(&path))
        }
        Kind::Table => games.open_inline(node),
        _ => Err(node.is_not("the path of a level, or a level as a table").into()),
    }
}

impl Run {
    fn read(root: Node, level: Arc<LoadedGame>, diagnostics: &mut Diagnostics) -> Self {
        let whole = &level.loaded.game;
        let ticks = root.get("ticks").and_then(|ticks| ticks.read(diagnostics));
        let mut reader = Reader::new(&level, ticks, diagnostics);
        let start = root.get("start").and_then(|start| reader.level(start));
        let game = start
            .and_then(|start| whole.clone().starting_at(start).ok())
            .unwrap_or_else(|| whole.clone());
        let mut claims = Vec::new();
        for (key, quantifier) in Quantifier::KEYS {
            claims.extend(each(root, key).map(|node| Claim::read(quantifier, node, &mut reader)));
        }
        let trajectories = each(root, "trajectory")
            .filter_map(|node| Trajectory::read(node, &mut reader))
            .collect();
        let goldens: Vec<_> =
            each(root, "picture").filter_map(|node| Golden::read(node, &mut reader)).collect();
        let quit_at = each(root, "quit_at").filter_map(|node| reader.quit_tick(node)).collect();
        let Reader { latest_tick, unconfirmed, .. } = reader;
        Golden::check_files(&goldens, &level.files, diagnostics);
        let (tape, tape_source) = read_tape(root, &game)
            .map_err(|found| diagnostics.append(found))
            .unwrap_or((Tape::default(), TapeSource::Nowhere));
        let (place, ticks) =
            (Place::file(root.file().path()), ticks.unwrap_or(latest_tick.max(tape.ticks())));
        if ticks > MAX_TICKS {
            let culprit = ["ticks", "inputs", "tape"].into_iter().find_map(|key| root.get(key));
            diagnostics.report(
                culprit.unwrap_or(root).place(),
                format!("{ticks} ticks are over the limit of {MAX_TICKS}"),
            );
        }
        Self {
            place,
            level,
            game,
            tape,
            tape_source,
            ticks,
            stated_ticks: root.get("ticks").map(Node::place),
            latest_tick,
            claims,
            unconfirmed,
            trajectories,
            goldens,
            quit_at,
            solvables: each(root, "solvable")
                .filter_map(|it| Solvable::read(it, diagnostics))
                .collect(),
            sync_test: root
                .get("sync_test")
                .filter(|it| it.read(diagnostics) == Some(true))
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

fn read_tape(root: Node, game: &Game) -> Result<(Tape, TapeSource), Diagnostics> {
    match (root.get("inputs"), root.get("tape")) {
        (None, None) => Ok((Tape::default(), TapeSource::Nowhere)),
        (Some(inputs), None) => {
            Ok((Tape::from_node(inputs, game)?, TapeSource::Inline(inputs.place())))
        }
        (None, Some(tape)) => {
            let written = tape.text().ok_or_else(|| tape.is_not("the path of a tape"))?;
            let path = resolve(root.file().path(), written);
            let file =
                Files::new(&Disk).text(&path).map_err(|error| error.wanted_at(tape.place()))?;
            Ok((Tape::parse(&file, game)?, TapeSource::File(path, tape.place())))
        }
        (Some(_), Some(tape)) => {
            Err(Diagnostic::new(tape.place(), "give `inputs` or `tape`, not both").into())
        }
    }
}
