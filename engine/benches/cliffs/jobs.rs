//! The jobs. Each is given its size, sets itself up, and gives the time of the work that it is named for.

use std::hint::black_box;
use std::ops::Bound::{Included, Unbounded};
use std::time::Duration;

use gamma_engine::chips::*;
use gamma_engine::prelude::*;
use gamma_engine::rules::*;

use crate::timing::timed;
use crate::workload::Crowd;

type Job = fn(usize) -> Duration;

/// Each with its name and its usual size.
pub(crate) const ALL: [(&str, usize, Job); 19] = [
    ("crates that start on one spot", 100, |count| on_one_spot(count, Spec::pushable, 9000)),
    ("walkers that start on one spot", 100, |count| on_one_spot(count, walker, 9000)),
    ("walkers on one spot, in a small room", 100, |count| on_one_spot(count, walker, 2)),
    ("crates that are spawned on one spot", 100, spawned_on_one_spot),
    ("walkers on slopes", 1000, |count| on_slopes(count, |it| walker(it).set("solid", false))),
    ("solid walkers on slopes that mind the edges", 1000, |count| {
        on_slopes(count, Spec::platform_enemy)
    }),
    ("tiles that are set among as many walkers", 1000, setting_tiles),
    ("walkers on tiles that were set", 1000, on_set_tiles),
    ("specs that are made in play", 300, |count| timed(|| _ = with_specs(count))),
    ("ticks and snapshots among such specs", 300, |count| rolling_back(with_specs(count))),
    ("specs that are made and removed, among as many", 300, replacing_specs),
    ("entities that die together", 1000, dying_together),
    ("a rule that tags each entity", 100, |count| with_rules(count, 1, changing)),
    ("a rule that waits, for each entity", 150, |count| with_rules(count, 1, waiting)),
    ("a rule about each entity's id", 100, |count| with_rules(count, count, of_one_id)),
    ("chips that are made and wait", 1000, making_chips),
    ("saving and resuming a large level", 1000, |count| saving(played_out(1, count))),
    ("saving and resuming many levels", 20, |count| saving(played_out(count, 50))),
    ("saving and resuming specs made in play", 300, |count| saving(with_specs(count))),
];

const TICKS: u32 = 120;

fn play(world: &mut World, ticks: u32) {
    (0..ticks).for_each(|_| world.step(&[]));
}

fn level_of(specs: impl IntoIterator<Item = Spec>) -> Level {
    let mut level = Level::new("");
    level.players(0);
    specs.into_iter().for_each(|spec| _ = level.add(spec));
    level
}

fn game_of(level: Level) -> Game {
    Game::new([level]).expect("the level is sound")
}

fn walker(spec: Spec) -> Spec {
    spec.set("heading", "left").enemy().tagged(["rebound"])
}

/// A closed room, 50 high, that reaches so far each way from the origin.
fn room(reach: i32) -> [Spec; 4] {
    let [floor, roof] = [-1, 50].map(|y| Spec::at(-reach, y).size(2 * reach, 1));
    let [left, right] = [-reach - 1, reach].map(|x| Spec::at(x, 0).size(1, 50));
    [floor, roof, left, right].map(Spec::platform)
}

/// The place of one of many things that stand in a row, in the widest [`room`].
fn in_row(number: usize) -> Spec {
    Spec::at(number as f64 * 0.75, 0).size(0.5, 0.5)
}

fn warm_ticks(mut world: World) -> Duration {
    play(&mut world, 60);
    timed(|| play(&mut world, TICKS))
}

pub(crate) fn on_tiles(count: usize) -> Duration {
    warm_ticks(Crowd::new(count, 2).world(false))
}

pub(crate) fn on_boxes(count: usize) -> Duration {
    let crowd = Crowd::new(count, 2);
    let boxes = crowd.solids().map(|(x, y)| Spec::at(x as f64, y as f64).size(1, 1).platform());
    warm_ticks(World::new(&game_of(level_of(boxes.chain(crowd.specs(false))))))
}

fn on_one_spot(count: usize, block: fn(Spec) -> Spec, reach: i32) -> Duration {
    let bodies = (0..count).map(|_| block(Spec::at(0, 0).size(1, 1)));
    let game = game_of(level_of(bodies.chain(room(reach))));
    timed(|| play(&mut World::new(&game), TICKS))
}

fn spawned_on_one_spot(count: usize) -> Duration {
    let mut level = level_of(room(9000));
    level.prefab("crate", Spec::new().size(1, 1).pushable());
    let mut world = World::new(&game_of(level));
    timed(|| {
        (0..count).for_each(|_| _ = world.spawn("crate", (0, 0)).expect("it is a prefab"));
        play(&mut world, TICKS);
    })
}

/// Each has a hill of its own to start on.
fn on_slopes(count: usize, block: fn(Spec) -> Spec) -> Duration {
    let hills = (0..count).flat_map(|at| {
        let (x, y) = ((at % 100 * 8) as f64, (at / 100 * 8) as f64);
        let ramp = |x, side| Spec::at(x, y).size(2, 1).set("rises", side).slope();
        let body = block(Spec::at(x + 2.0, y + 1.0).size(0.8, 0.9));
        [
            Spec::at(x - 8.0, y - 1.0).size(16, 1).platform(),
            ramp(x, "right"),
            ramp(x + 2.0, "left"),
            body,
        ]
    });
    warm_ticks(World::new(&game_of(level_of(hills))))
}

/// A crowd, and the places of as many of its tiles.
fn quarry(count: usize) -> (World, Vec<(f64, f64)>) {
    let crowd = Crowd::new(count, 3);
    let is_inner =
        |&(x, y): &(usize, usize)| x.min(y) > 0 && x + 1 < crowd.columns && y + 1 < crowd.rows;
    let cells = crowd.solids().filter(is_inner).step_by(3).take(count);
    let mut world = crowd.world(false);
    play(&mut world, 10);
    (world, cells.map(|(x, y)| (x as f64, y as f64)).collect())
}

/// Empties every other place, and fills the cell above each of the rest.
fn dig(world: &mut World, places: &[(f64, f64)]) {
    for (&(x, y), above) in places.iter().zip([0.0, 1.0].into_iter().cycle()) {
        let tile = (above > 0.0).then_some("platform");
        world.set_tile((x, y + above), tile).expect("it is in the grid");
    }
}

fn setting_tiles(count: usize) -> Duration {
    let (mut world, places) = quarry(count);
    timed(|| dig(&mut world, &places))
}

fn on_set_tiles(count: usize) -> Duration {
    let (mut world, places) = quarry(count);
    dig(&mut world, &places);
    warm_ticks(world)
}

/// No two are alike.
fn spawn_odd(world: &mut World, number: usize) -> Entity {
    let spec = in_row(number).id(&format!("crate_{number}")).set("health", number as u32 + 1);
    world.spawn_spec(spec.pushable()).expect("the spec is sound")
}

fn with_specs(count: usize) -> World {
    let mut world = World::new(&game_of(level_of(room(9000))));
    (0..count).for_each(|number| _ = spawn_odd(&mut world, number));
    world
}

fn rolling_back(mut world: World) -> Duration {
    let mut snapshot = world.snapshot();
    timed(|| {
        for _ in 0..TICKS {
            black_box(&mut snapshot).restore(&world);
            world.step(&[]);
        }
    })
}

fn replacing_specs(count: usize) -> Duration {
    let mut world = with_specs(count);
    timed(|| {
        for number in count..2 * count {
            let entity = spawn_odd(&mut world, number);
            world.get_mut(entity).expect("it was just spawned").remove();
        }
    })
}

/// The last to have been spawned goes first.
fn dying_together(count: usize) -> Duration {
    let mut level = level_of([]);
    level.prefab("stone", Spec::new().size(0.5, 0.5).moveable());
    let mut world = World::new(&game_of(level));
    let stones = Vec::from_iter((0..count).flat_map(|at| world.spawn("stone", (at as f64, 0))));
    timed(|| stones.iter().rev().for_each(|&it| world.get_mut(it).expect("it lives").die()))
}

fn about(who: &str, number: usize, rule: Rule) -> Rule {
    Rule { name: format!("rule_{number}").into(), who: Some(who.into()), ..rule }
}

/// It takes a tag away and gives it back.
fn changing(number: usize) -> Rule {
    let tag = |present| Action::Tag("marked".into(), present).into();
    about("enemy", number, Rule::new("", Trigger::Every(10), [tag(false), tag(true)]))
}

fn waiting(number: usize) -> Rule {
    let steps = [Action::Wait(5).into(), Action::Heal(1).into()];
    about("enemy", number, Rule::new("", Trigger::Every(10), steps))
}

fn of_one_id(number: usize) -> Rule {
    let wanted = Expected::Between(Unbounded, Included(9.into()));
    let claim = Claim {
        subject: Some(Subject::Who),
        of_entity: vec![Condition { field: EntityField::Health, wanted, place: () }],
        ..Claim::default()
    };
    let conditions = Conditions { required: vec![claim], ..Conditions::default() };
    let rule = Rule::new("", Trigger::Change, [Action::Heal(1).into()]);
    about(&format!("enemy_{number}"), number, Rule { conditions, ..rule })
}

fn with_rules(enemies: usize, rules: usize, rule: fn(usize) -> Rule) -> Duration {
    let enemy = |at| in_row(at).id(&format!("enemy_{at}")).set("health", 3).enemy();
    let game = game_of(level_of((0..enemies).map(enemy).chain(room(9000))));
    let mut world = World::new(&game.with_rules((0..rules).map(rule)));
    let time = timed(|| play(&mut world, TICKS));
    assert_eq!(world.chip_errors(), []);
    time
}

/// A tenth of them are made in each tick, and each waits for ten.
fn making_chips(count: usize) -> Duration {
    let maker = Until::new(move |cx| {
        (0..count / 10).for_each(|_| _ = cx.make("wait", ()));
        false
    });
    let game = game_of(level_of([])).with_chip(maker.makes("wait", |()| Wait::ticks(10)));
    warm_ticks(World::new(&game))
}

/// In each level, half of so many coins have gone, and as many crates and walkers are about.
fn played_out(levels: usize, count: usize) -> World {
    let level = |number| {
        let blocks = [Spec::score_collectable, Spec::pushable, Spec::score_collectable, walker];
        let specs = (0..count).map(|at| blocks[at % 4](in_row(at)));
        let mut level = Level::new(&format!("Level {number}"));
        level.spawn("main", (-9, 0));
        specs.chain(room(9000)).for_each(|spec| _ = level.add(spec));
        level
    };
    let mut world = World::new(&Game::new((0..levels).map(level)).expect("the levels are sound"));
    for number in 0..levels {
        world.load_level(number, "main").expect("it is one of them");
        play(&mut world, 2);
        let coins = world.entities().filter(|it| it.has_tag("score_collectable")).step_by(2);
        for coin in coins.map(|it| it.handle()).collect::<Vec<_>>() {
            world.get_mut(coin).expect("it is there").remove();
        }
    }
    world
}

fn saving(mut world: World) -> Duration {
    timed(|| world.resume(&world.progress()))
}
