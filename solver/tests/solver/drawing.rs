//! Levels as text, and the questions that tests ask of them.

use std::time::Duration;

use gamma_engine::blocks::*;
use gamma_engine::prelude::*;
use gamma_levels::{Bundle, Files, load};
use gamma_solver::{Answer, Goal, Solution, Solver};

fn legend(letter: char) -> Spec {
    let spec = Spec::new();
    match letter {
        '#' => spec.platform(),
        '^' => spec.death_platform(),
        '-' => spec.size(1, 0.25).one_way(),
        'H' => spec.ladder(),
        '>' => spec.conveyor(),
        '~' => spec.slippery(),
        'D' => spec.door(),
        'o' => spec.size(0.5, 0.5).score_collectable(),
        'c' => spec.pushable(),
        'e' => spec.platform_enemy(),
        'j' => spec.jumping_enemy(),
        'w' => spec.patrol_enemy(),
        'S' => spec.size(1, 0.5).with::<Spring>(),
        'C' => spec.with::<Checkpoint>(),
        '%' => spec.with::<Crumbling>(),
        'B' => spec.with::<Breakable>(),
        'G' => spec.with::<Gate>().tagged(["green"]),
        'R' => spec.with::<Gate>().tagged(["red"]),
        'g' => spec.set("opens", "green").with::<Key>(),
        'r' => spec.set("opens", "red").with::<Switch>(),
        't' => spec.set("opens", "red").set("open_time", 3).with::<Switch>(),
        'p' => spec.set("opens", "red").set("latches", false).size(1, 0.25).with::<Switch>(),
        _ => panic!("`{letter}` is not in the legend"),
    }
}

/// A level of one cell for each letter, with the character at `@`.
pub(crate) fn drawn(text: &str) -> Level {
    let rows: Vec<_> = text.split_whitespace().rev().collect();
    let mut level = Level::new("Drawn");
    let columns = rows.iter().map(|row| row.len()).max().unwrap();
    let mut tiles = Tiles::new((0, 0), columns, rows.len()).unwrap();
    let mut defined = std::collections::HashMap::new();
    for (row, line) in rows.into_iter().enumerate() {
        for (column, letter) in line.chars().enumerate().filter(|&(_, letter)| letter != '.') {
            if letter == '@' {
                level.spawn("main", (column as i32, row as i32));
            } else {
                let tile = defined.entry(letter).or_insert_with(|| tiles.define(legend(letter)));
                tiles.set(column, row, tile.unwrap());
            }
        }
    }
    level.tiles(tiles).keep_unknown_fields();
    level
}

pub(crate) fn game(level: Level) -> Game {
    Game::new([level]).unwrap()
}

pub(crate) fn game_with(text: &str, change: impl FnOnce(&mut Level) -> &mut Level) -> Game {
    let mut level = drawn(text);
    change(&mut level);
    game(level)
}

/// A level file with these rows, after the `rest` of its text. `v` is a `villager`, and `h` a `hermit`. A rule may go to
/// `beyond.toml`, which has an easy door.
#[track_caller]
pub(crate) fn written(rows: &str, rest: &str) -> Game {
    let rows: Vec<_> = rows.split_whitespace().collect();
    let start = rows.iter().rev().enumerate().find_map(|(y, row)| Some([row.find('@')?, y]));
    let (start, rows) = (start.unwrap(), rows.join("\n").replace('@', "."));
    let level = format!(
        r##"spawn.main = {start:?}
        {rest}
        [tiles]
        rows = {rows:?}
        [tiles.legend]
        "#" = "platform"
        "^" = "death_platform"
        D = "door"
        G = "gate"
        o = "score_collectable"
        h = {{ type = "region", tags = ["hermit"] }}
        v = {{ type = "region", tags = ["villager"] }}"##
    );
    let beyond = "entities = [{ left = -2, right = 6, top = 0, height = 1 },
        { type = 'door', left = 4, bottom = 0, width = 1, height = 1 }]";
    let files = Bundle::default().with("a.toml", level.into_bytes());
    let files = files.with("beyond.toml", beyond.as_bytes());
    let loaded = load(&mut Files::new(&files), "a.toml".as_ref(), &Blocks::new());
    loaded.unwrap_or_else(|mistakes| panic!("{mistakes}")).game
}

/// The time is only there to end a test that fails.
pub(crate) fn ask(game: &Game, goal: &Goal) -> Answer {
    Solver::new(game).time(Duration::from_secs(120)).solve(goal).unwrap()
}

#[track_caller]
pub(crate) fn solution(game: &Game, goal: &Goal) -> Solution {
    match ask(game, goal) {
        Answer::Solved(solution) => solution,
        Answer::Unreachable(_) => panic!("called unreachable"),
        Answer::Undecided(it, doubt) => panic!("{doubt}: {:?}", it.nearest.character()),
    }
}

/// Solves a game, and checks by playing it that the tape ends it, on its last tick, with no death.
#[track_caller]
pub(crate) fn assert_finishes(game: &Game) {
    let (mut world, solution) = (World::new(game), solution(game, &Goal::End));
    for &input in &solution.inputs {
        assert!(!world.is_finished() && world.character().is_alive());
        world.step(&[input]);
    }
    assert!(world.is_finished());
    assert_eq!(solution.deaths, 0);
}
