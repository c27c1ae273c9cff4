//! The numbers of GammaJS's own collision tests, which are read from beside the repository.

use std::io::Write;
use std::path::Path;

use gamma_engine::collision::{Obstacle, Solidity, detect_collisions, find_blockers, find_ground};
use gamma_engine::prelude::*;
use serde::Deserialize;
use serde::de::DeserializeOwned;

#[derive(Deserialize)]
struct SweepCase {
    name: String,
    mover: Aabb,
    obstacles: Vec<Aabb>,
    movement: Vector,
    expected: Vector,
}

#[derive(Deserialize)]
struct QueryCase {
    name: String,
    query: String,
    mover: Aabb,
    obstacle: Aabb,
    solid: bool,
    movement: Vector,
    expected: bool,
}

fn cases<T: DeserializeOwned>(file: &str) -> Option<Vec<T>> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared/cases").join(file);
    let Ok(text) = std::fs::read_to_string(&path) else {
        let is_set = |name| std::env::var_os(name).is_some();
        assert!(!is_set("CI") || is_set("GAMMA_NO_SHARED"), "{} is missing", path.display());
        writeln!(std::io::stderr(), "skipped: {} is missing", path.display()).unwrap();
        return None;
    };
    Some(serde_json::from_str(&text).unwrap())
}

/// One of the eight turns and mirrorings of the plane.
fn turned(Vector { x, y }: Vector, turn: u8) -> Vector {
    let (x, y) = (if turn & 1 == 0 { x } else { -x }, if turn & 2 == 0 { y } else { -y });
    if turn & 4 == 0 { Vector::new(x, y) } else { Vector::new(y, x) }
}

fn turned_box(bounds: Aabb, turn: u8) -> Aabb {
    let corner = |point| Aabb::at(turned(point, turn), Vector::ZERO);
    corner(bounds.position()).union(&corner(bounds.position() + bounds.size()))
}

fn indexed(obstacles: &[Obstacle<usize>]) -> World {
    let mut level = Level::new("");
    level.players(0);
    for obstacle in obstacles {
        level.add(obstacle.bounds.rectangle().set("solid", obstacle.solidity == Solidity::Solid));
    }
    crate::world_of(level)
}

#[test]
fn all_312_sweeps_pass_in_a_list_and_in_a_world() {
    let Some(cases) = cases::<SweepCase>("sweeps.json") else { return };
    assert_eq!(cases.len() * 8, 312);
    for (case, turn) in cases.iter().flat_map(|case| (0..8).map(move |turn| (case, turn))) {
        let obstacles: Vec<_> = case
            .obstacles
            .iter()
            .enumerate()
            .map(|(id, &bounds)| Obstacle::solid(id, turned_box(bounds, turn)))
            .collect();
        let (mover, movement) = (turned_box(case.mover, turn), turned(case.movement, turn));
        let found = [
            detect_collisions(mover, movement, &obstacles[..]),
            detect_collisions(mover, movement, &indexed(&obstacles)),
        ];
        assert_eq!(found, [turned(case.expected, turn); 2], "{}, turn {turn}", case.name);
    }
}

#[test]
fn all_33_queries_pass() {
    let Some(cases) = cases::<QueryCase>("queries.json") else { return };
    assert_eq!(cases.len(), 33);
    for case in cases {
        let solidity = if case.solid { Solidity::Solid } else { Solidity::Open };
        let world = indexed(&[Obstacle { id: 0, bounds: case.obstacle, solidity }]);
        let found = match case.query.as_str() {
            "findBlockers" => find_blockers(case.mover, case.movement, &world),
            _ => find_ground(case.mover, &world),
        };
        assert_eq!(found.len(), usize::from(case.expected), "{}", case.name);
    }
}
