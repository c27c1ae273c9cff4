//! Levels that the crowds leave out, each with so many of the thing it is named for.

use gamma_engine::blocks::{Shooter, Spring};
use gamma_engine::prelude::*;

use crate::workload::Crowd;

type Build = fn(usize) -> Level;

pub(crate) const LEVELS: [(&str, Build); 15] = [
    ("walkers, and one of every stock block", with_everything),
    ("walkers among as many coins, and a character", among_coins),
    ("walkers with a user's block", with_blocks),
    ("walkers of sizes from 0.01 to 4", of_mixed_sizes),
    ("walkers, half of which block", half_solid),
    ("walkers that keep to their ledges", on_ledges),
    ("tiny walkers above a hundred huge platforms", above_giants),
    ("tiny walkers on a hundred huge platforms", on_giants),
    ("bodies at 3,000 units/s", very_fast),
    ("crates at rest in a heap", heap),
    ("crates that fall into a heap", avalanche),
    ("lifts, each with a rider", lifts),
    ("projectiles, spawned and removed", projectiles),
    ("coins that nobody is near, and a character", far_coins),
    ("springs that nobody is near, and a character", far_springs),
];

fn filled(mut level: Level, specs: impl Iterator<Item = Spec>) -> Level {
    specs.for_each(|spec| _ = level.add(spec));
    level
}

fn empty() -> Level {
    let mut level = Level::new("");
    level.players(0);
    level
}

/// Places for `count` things, in rows of 300.
fn places(count: usize, spacing: (f64, f64)) -> impl Iterator<Item = (f64, f64)> {
    (0..count).map(move |at| ((at % 300) as f64 * spacing.0, (at / 300) as f64 * spacing.1))
}

/// What one of each block, in a row on the roof, costs the walkers that have none of them.
fn with_everything(count: usize) -> Level {
    let crowd = Crowd::new(count, 1);
    let blocks = Blocks::new();
    let roof = crowd.rows as f64;
    let props = blocks
        .iter()
        .zip(0..)
        .map(|(block, at)| block.apply(Spec::at(2 * at, roof).size(1, 1).set("opens", "gate")));
    let ground = [
        Spec::at(0, roof - 1.0).size(100, 1).platform(),
        Spec::at(0, roof + 9.0).size(3, 1).path([(9.0, roof + 9.0)]),
    ];
    filled(crowd.empty_level(), crowd.specs(false).chain(props).chain(ground))
}

fn among_coins(count: usize) -> Level {
    let crowd = Crowd::new(count, 3);
    let coin = |&(column, row, _): &_| {
        Spec::at(column as f64, row as f64).size(0.5, 0.5).score_collectable()
    };
    let mut level =
        filled(crowd.empty_level(), crowd.walkers.iter().map(coin).chain(crowd.specs(false)));
    level.players(1).spawn("main", (1, 5));
    level
}

/// Turns round now and then.
struct Restless;

impl Block for Restless {
    const NAME: &str = "restless";
    const FEELS_CONTACTS: bool = false;
    type State = u32;

    fn read(_: &mut Fields) -> Self {
        Self
    }

    fn update(&self, ticks: &mut u32, me: &mut EntityMut) {
        *ticks += 1;
        if ticks.is_multiple_of(50) {
            me.set_heading(me.heading().reversed());
        }
    }
}

fn with_blocks(count: usize) -> Level {
    let crowd = Crowd::new(count, 4);
    filled(crowd.empty_level(), crowd.specs(false).map(Spec::with::<Restless>))
}

fn of_mixed_sizes(count: usize) -> Level {
    let crowd = Crowd::new(count, 5);
    let resized = crowd.specs(true).zip(0..).map(|(walker, number)| {
        let side = if number % 100 == 0 { 4.0 } else { [0.01, 0.1, 0.8][number % 3] };
        walker.size(side, side)
    });
    filled(crowd.empty_level(), resized)
}

fn half_solid(count: usize) -> Level {
    let crowd = Crowd::new(count, 7);
    let walkers = crowd.specs(true).zip(0..).map(|(walker, at)| walker.set("solid", at % 2 == 0));
    filled(crowd.empty_level(), walkers)
}

fn on_ledges(count: usize) -> Level {
    let crowd = Crowd::new(count, 8);
    let walker =
        |&(column, row, _): &_| Spec::at(column as f64, row as f64).size(0.8, 0.9).platform_enemy();
    filled(crowd.empty_level(), crowd.walkers.iter().map(walker))
}

/// The platforms, from 10 to 1,000 units a side, drift about below the warren.
fn above_giants(count: usize) -> Level {
    let crowd = Crowd::new(count, 9);
    let giants = (1..=100).map(|at| {
        let side = 10 * at;
        Spec::at(7 * at - 500, -1 - side).size(side, side).set("velocity", [1, 0]).platform()
    });
    let walkers = crowd.specs(true).map(|walker| walker.size(0.05, 0.05));
    filled(crowd.empty_level(), walkers.chain(giants))
}

/// The platforms, 200 by 50, travel in a block of ten by ten, each with its share of riders.
fn on_giants(count: usize) -> Level {
    let corner = |at: usize| ((at % 10) as f64 * 210.0, (at % 100 / 10) as f64 * 60.0);
    let giants =
        (0..100).map(corner).map(|(x, y)| Spec::at(x, y).size(200, 50).velocity(1, 0).platform());
    let walkers = (0..count).map(|at| {
        let ((x, y), along) = (corner(at), 50.0 + 100.0 * at as f64 / count as f64);
        Spec::at(x + along, y + 50.0).size(0.05, 0.05).set("heading", "left").enemy()
    });
    filled(empty(), giants.chain(walkers))
}

fn very_fast(count: usize) -> Level {
    let crowd = Crowd::new(count, 6);
    filled(crowd.empty_level(), crowd.specs(false).map(|walker| walker.speed(3000)))
}

fn heap(count: usize) -> Level {
    let crates = places(count, (1.0, 1.0)).map(|(x, y)| Spec::at(x, y).size(1, 1).pushable());
    filled(empty(), crates.chain([Spec::at(0, -1).size(300, 1).platform()]))
}

/// In staggered rows, which land one after another through the timed ticks.
fn avalanche(count: usize) -> Level {
    let rows = count.div_ceil(300) as f64;
    let crates = places(count, (1.25, 1.0)).map(|(x, row)| {
        Spec::at(x + row % 2.0 * 0.5, 25.0 + row + 150.0 * row / rows).size(1, 1).pushable()
    });
    filled(empty(), crates.chain([Spec::at(0, -1).size(400, 1).platform()]))
}

fn far_from_a_character(count: usize, block: fn(Spec) -> Spec) -> Level {
    let idle = places(count, (2.0, 2.0)).map(|(x, y)| block(Spec::at(x, y + 10.0).size(1, 1)));
    filled(Level::new(""), idle.chain([Spec::at(-9, -1).size(20, 1).platform()]))
}

fn far_coins(count: usize) -> Level {
    far_from_a_character(count, Spec::score_collectable)
}

fn far_springs(count: usize) -> Level {
    far_from_a_character(count, Spec::with::<Spring>)
}

fn lifts(count: usize) -> Level {
    let pairs = places(count, (10.0, 10.0)).flat_map(|(x, y)| {
        [
            Spec::at(x, y).size(3, 1).path([(x + 5.0, y + 5.0)]).platform(),
            Spec::at(x + 1.0, y + 1.0).size(1, 1).moveable(),
        ]
    });
    filled(empty(), pairs)
}

/// Each cannon keeps ten in the air.
fn projectiles(count: usize) -> Level {
    let cannon = |(x, y)| Spec::at(x, y).size(1, 1).set("shot_interval", 0.1).with::<Shooter>();
    filled(empty(), places(count / 10, (13.0, 2.0)).map(cannon))
}
