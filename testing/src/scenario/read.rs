//! From a scenario's document to a [`Scenario`], or to all its mistakes.

use std::path::Path;
use std::sync::Arc;

use gamma_engine::Game;
use gamma_levels::{
    AppError, Diagnostic, Diagnostics, Disk, Document, Files, Kind, Node, Place, Tape,
    check_version, game_above, resolve,
};

use super::claim::{Claim, Quantifier};
use super::games::GameCache;
use super::golden::Golden;
use super::reader::{Reader, each};
use super::soft_locks::NoSoftLocks;
use super::solvable::Solvable;
use super::sweep::Sweep;
use super::trajectory::Trajectory;
use super::{LoadedGame, MAX_TICKS, Run, Scenario};

const KEYS: &str = "$schema version name description variants sweep";
/// The keys that need a game to be played.
const RUN_KEYS: &str = "level start inputs tape ticks expect always never trajectory picture solvable soft_locks sync_test quit_at";

impl Scenario {
    pub(super) fn read(path: &Path, games: &GameCache) -> Result<Self, AppError> {
        let document = Document::open(&mut Files::new(&Disk), path)?;
        let (root, mut diagnostics) = (document.root(), Diagnostics::default());
        check_version(root)?;
        root.check_keys(
            &Vec::from_iter(KEYS.split(' ').chain(RUN_KEYS.split(' '))),
            &mut diagnostics,
        );
        let sweeps: Vec<_> =
            each(root, "sweep").filter_map(|it| Sweep::read(it, &mut diagnostics)).collect();
        let variants = each(root, "variants").filter_map(|it| it.read(&mut diagnostics)).collect();
        let mut run = None;
        if RUN_KEYS.split(' ').any(|key| root.get(key).is_some()) {
            let mut questions = each(root, "solvable").chain(root.get("soft_locks"));
            let tagging =
                questions.any(|it| it.get("without").is_some()).then(|| games.tagging_types());
            match open_level(root, tagging.as_ref().unwrap_or(games)) {
                Ok(level) => run = Some(Run::read(root, level, &mut diagnostics)),
                Err(AppError::Diagnostics(found)) => diagnostics.append(found),
                Err(other) => return Err(other),
            }
        }
        if !diagnostics.is_empty() {
            return Err(diagnostics.into());
        }
        run.iter().for_each(|run| run.check_play_begins(root, &mut diagnostics));
        if sweeps.is_empty() && run.as_ref().is_none_or(Run::expects_nothing) {
            let help = "add an `[[expect]]` table with a field, such as `finished = true`";
            diagnostics.push(
                Diagnostic::new(Place::file(path), "this scenario expects nothing").help(help),
            );
        }
        let notes = diagnostics.notes().to_vec();
        Ok(diagnostics.into_result(Self { document, run, sweeps, variants, notes })?)
    }
}

fn open_level(root: Node, games: &GameCache) -> Result<Arc<LoadedGame>, AppError> {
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
        let start = root.get("start").and_then(|start| reader.claims().level(start));
        let game = start.and_then(|start| whole.clone().starting_at(start).ok());
        let game = game.unwrap_or_else(|| whole.clone());
        let mut claims = Vec::new();
        for (key, quantifier) in Quantifier::KEYS {
            claims.extend(each(root, key).map(|node| Claim::read(quantifier, node, &mut reader)));
        }
        let trajectories = reader.each(root, "trajectory", Trajectory::read);
        let goldens: Vec<_> = reader.each(root, "picture", Golden::read);
        let solvables = reader.each(root, "solvable", Solvable::read);
        let soft_locks = root.get("soft_locks").and_then(|it| NoSoftLocks::read(it, &mut reader));
        let quit_at = reader.each(root, "quit_at", |node, reader| reader.quit_tick(node));
        let Reader { latest_tick, unconfirmed, .. } = reader;
        Golden::check_files(&goldens, &level.files, diagnostics);
        let sync_test = root.get("sync_test").filter(|it| it.read(diagnostics) == Some(true));
        let tape = read_tape(root, &game).map_err(|it| diagnostics.append(it)).unwrap_or_default();
        let ticks = ticks.unwrap_or(latest_tick.max(tape.ticks()));
        if ticks > MAX_TICKS {
            let culprit = ["ticks", "inputs", "tape"].into_iter().find_map(|key| root.get(key));
            let message = format!("{ticks} ticks are over the limit of {MAX_TICKS}");
            diagnostics.report(culprit.unwrap_or(root).place(), message);
        }
        Self {
            place: Place::file(root.file().path()),
            level,
            game,
            tape,
            ticks,
            latest_tick,
            claims,
            unconfirmed,
            trajectories,
            goldens,
            quit_at,
            solvables,
            soft_locks,
            sync_test: sync_test.map(Node::place),
        }
    }

    fn expects_nothing(&self) -> bool {
        self.claims.is_empty()
            && self.trajectories.is_empty()
            && self.goldens.is_empty()
            && self.solvables.is_empty()
            && self.soft_locks.is_none()
            && self.sync_test.is_none()
    }
}

fn read_tape(root: Node, game: &Game) -> Result<Tape, Diagnostics> {
    match (root.get("inputs"), root.get("tape")) {
        (None, None) => Ok(Tape::default()),
        (Some(inputs), None) => Tape::from_node(inputs, game),
        (None, Some(tape)) => {
            let written = tape.text().ok_or_else(|| tape.is_not("the path of a tape"))?;
            let file = Files::new(&Disk).text(&resolve(root.file().path(), written));
            Tape::parse(&file.map_err(|error| error.wanted_at(tape.place()))?, game)
        }
        (_, Some(tape)) => {
            Err(Diagnostic::new(tape.place(), "give `inputs` or `tape`, not both").into())
        }
    }
}
