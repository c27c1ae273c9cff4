//! The sweep rule and the broad phase.

use fastrand::Rng;
use gamma_engine::collision::{
    Obstacle, Solidity, detect_collisions, find_blockers, find_collisions, find_ground,
};
use gamma_engine::prelude::*;

const MOVER: Aabb =
    Aabb { left: Fixed::ZERO, bottom: Fixed::ZERO, right: Fixed::ONE, top: Fixed::ONE };

fn solids(boxes: &[[f64; 4]]) -> Vec<Obstacle<usize>> {
    boxes
        .iter()
        .enumerate()
        .map(|(id, &[left, bottom, right, top])| {
            Obstacle::solid(id, Aabb::new(left, bottom, right, top))
        })
        .collect()
}

fn left_of(movement: (f64, f64), boxes: &[[f64; 4]]) -> Vector {
    detect_collisions(MOVER, movement, &solids(boxes)[..])
}

fn met(movement: (f64, f64), obstacles: &[Obstacle<usize>]) -> Vec<(usize, Side)> {
    find_collisions(MOVER, movement, obstacles)
        .iter()
        .map(|it| (it.obstacle.id, it.own_side))
        .collect()
}

#[test]
fn the_rest_of_a_move_is_swept_too() {
    let boxes = [[1.0, 0.0, 2.0, 1.0], [0.0, 4.0, 1.0, 5.0]];
    assert_eq!(left_of((4.0, 4.0), &boxes), Vector::new(0, 3));
    assert_eq!(met((4.0, 4.0), &solids(&boxes)), [(0, Side::Right), (1, Side::Top)]);
}

#[test]
fn seams_do_not_snag() {
    let floors = [[0.0, -1.0, 1.0, 0.0], [1.0, -1.0, 2.0, 0.0]];
    assert_eq!(left_of((0.5, -0.1), &floors), Vector::new(0.5, 0));
    assert_eq!(met((0.5, -0.1), &solids(&floors)), [(0, Side::Bottom)]);
}

#[test]
fn corner_on_corner_stops_both_axes_and_is_one_contact() {
    assert_eq!(left_of((2.0, 2.0), &[[2.0, 2.0, 3.0, 3.0]]), Vector::new(1, 1));
    assert_eq!(met((2.0, 2.0), &solids(&[[2.0, 2.0, 3.0, 3.0]])), [(0, Side::Top)]);
}

#[test]
fn open_things_are_touched_along_the_path_and_never_through_a_wall() {
    let mut obstacles = solids(&[
        [4.0, 0.0, 5.0, 1.0],
        [2.0, 0.0, 3.0, 1.0],
        [1.25, 0.0, 1.5, 1.0],
        [0.25, 0.25, 0.75, 0.75],
    ]);
    [0, 2, 3].into_iter().for_each(|id| obstacles[id].solidity = Solidity::Open);
    let ids: Vec<_> = met((5.0, 0.0), &obstacles).iter().map(|contact| contact.0).collect();
    assert_eq!(ids, [3, 2, 1]);
}

#[test]
fn an_overlap_neither_deepens_nor_pushes_back() {
    let overlapping = [[0.75, 0.0, 2.0, 1.0]];
    assert_eq!(left_of((1.0, 0.0), &overlapping), Vector::ZERO);
    assert_eq!(left_of((0.1, 0.0), &overlapping), Vector::ZERO);
    assert_eq!(left_of((-1.0, 0.5), &overlapping), Vector::new(-1, 0.5));
}

#[test]
fn nothing_tunnels_at_any_speed() {
    assert_eq!(
        left_of((49_000.0, 0.001), &[[40_000.0, -5.0, 40_000.001, 5.0]]),
        Vector::new(39_999, 0.001)
    );
    assert_eq!(left_of((1e300, -1e300), &[[-50_000.0, -2.0, 50_000.0, -1.0]]).y, -1);
}

/// Quarters of a unit, so that exact touches and corners are common.
fn quarters(random: &mut Rng, range: std::ops::Range<i32>) -> Fixed {
    Fixed::from(random.i32(range)) / 4
}

fn random_box(random: &mut Rng) -> Aabb {
    let position = (quarters(random, -80..80), quarters(random, -80..80));
    let mut side =
        || if random.u32(..20) == 0 { quarters(random, 1..120) } else { quarters(random, 1..10) };
    Aabb::at(position, (side(), side()))
}

/// Tiles, fixed boxes and bodies, which have moved for a while; and all of them as a plain list.
fn random_scene(random: &mut Rng) -> (World, Vec<Obstacle<Entity>>) {
    let mut tiles = Tiles::new((quarters(random, -90..-70), -20), 70, 40).unwrap();
    let legend = [Spec::new().platform(), Spec::new().one_way(), Spec::new().ladder()]
        .map(|spec| tiles.define(spec).unwrap());
    (0..100)
        .for_each(|_| tiles.set(random.usize(..70), random.usize(..40), legend[random.usize(..3)]));
    let mut level = Level::new("");
    level.players(0).tiles(tiles);
    for _ in 0..80 {
        let spec = Spec::from(random_box(random)).set("solid", random.u32(..4) > 0);
        level.add(if random.bool() {
            spec.platform()
        } else {
            spec.velocity(15 * random.i32(-2..3), 0).moveable()
        });
    }
    let heap = random_box(random).position();
    (0..random.i32(0..100)).for_each(|_| {
        _ = level
            .add(Aabb::at(heap + Vector::new(quarters(random, 0..4), 0), (0.25, 0.5)).platform())
    });
    level.add(Aabb::at((-500, 25), (1000, 1000)).platform());
    let mut world = crate::world_of(level);
    crate::play(&mut world, random.u32(..20), Input::NONE);
    let obstacle = |entity: EntityRef, bounds| Obstacle {
        id: entity.handle(),
        bounds,
        solidity: entity.solidity(),
    };
    let (origin, columns, rows) = world.tile_grid();
    let cells = (0..columns * rows).filter_map(|at| {
        let corner = origin + Vector::new((at % columns) as i32, (at / columns) as i32);
        Some(obstacle(world.terrain_at(at % columns, at / columns)?, Aabb::at(corner, (1, 1))))
    });
    let list =
        world.entities().map(|entity| obstacle(entity, entity.bounds())).chain(cells).collect();
    (world, list)
}

#[test]
fn the_index_answers_as_a_plain_list_does() {
    let mut random = Rng::with_seed(1);
    let mut contacts = 0;
    for _ in 0..60 {
        let (world, list) = random_scene(&mut random);
        for _ in 0..100 {
            let (mover, movement) = (
                random_box(&mut random),
                (quarters(&mut random, -120..120), quarters(&mut random, -120..120)),
            );
            assert_eq!(
                find_blockers(mover, movement, &world),
                find_blockers(mover, movement, &list[..])
            );
            assert_eq!(find_ground(mover, &world), find_ground(mover, &list[..]));
            assert_eq!(
                detect_collisions(mover, movement, &world),
                detect_collisions(mover, movement, &list[..])
            );
            let found = find_collisions(mover, movement, &world);
            assert_eq!(found, find_collisions(mover, movement, &list[..]));
            contacts += found.len();
        }
    }
    assert!(contacts > 6000, "only {contacts} contacts were compared");
}

/// Bodies of many sizes and classes, which pass through each other, in heaps and far apart.
#[test]
fn the_broad_phase_finds_each_moving_body_once() {
    for seed in 0..32 {
        let random = &mut Rng::with_seed(seed);
        let (count, reach) = ([3, 45, 200, 1500][seed as usize % 4], [1, 40, 1500, 45_000]);
        let reach = reach[seed as usize / 4 % 4];
        let any_box = |random: &mut Rng| {
            let side = [1, 4, 4, 4, 4, 50, 5000][random.usize(..7)];
            let mut place = || quarters(random, -4 * reach..4 * reach) + Fixed::STEP;
            Aabb::at((place(), place()), (Fixed::from(side) / 4, quarters(random, 1..side + 1)))
        };
        let mut level = Level::new("");
        level.players(0).prefab("dot", Spec::new().size(0.1, 0.1).set("solid", false));
        for _ in 0..count {
            let ghost = Spec::from(any_box(random)).set("ignores", "default").set("gravity", 0);
            let speed = [7, 7, 300][random.usize(..3)];
            let ghost = ghost.velocity(speed, -speed).set("solid", random.u32(..3) > 0);
            level.add(if random.u32(..4) > 0 { ghost.moveable() } else { ghost.platform() });
        }
        let mut world = crate::world_of(level);
        for _ in 0..20 {
            world.step(&[]);
            _ = world.spawn("dot", any_box(random).position());
            let victim = world.entities().nth(random.usize(..count)).unwrap().handle();
            world.get_mut(victim).unwrap().die();
            let all: Vec<_> = world.entities().map(|it| (it, it.bounds(), it.is_alive())).collect();
            for area in [any_box(random), all[random.usize(..count)].1, any_box(random).grown(9)] {
                let mut found = Vec::new();
                world.each_overlapping(area, Layers::ALL, |it, _| found.push(it.handle()));
                found.sort_unstable();
                let there =
                    all.iter().filter(|(_, bounds, alive)| *alive && bounds.overlaps(&area));
                assert_eq!(found, there.map(|it| it.0.handle()).collect::<Vec<_>>(), "seed {seed}");
            }
        }
    }
}

/// The sweep rule by crawling, for moves and boxes in whole quarters: each stride ends at the next
/// instant at which any edge could meet another.
fn crawl(mover: Aabb, movement: (i32, i32), boxes: &[Aabb]) -> Vector {
    let strides = i64::from(movement.0.abs().max(1) * movement.1.abs().max(1));
    // Scaled up, so that a stride is a whole number of steps.
    let scale = |number: Fixed| Fixed::from_steps(number.steps() / 6000 * strides);
    let scaled =
        |it: &Aabb| Aabb::new(scale(it.left), scale(it.bottom), scale(it.right), scale(it.top));
    let boxes: Vec<_> = boxes.iter().map(scaled).collect();
    let (mut at, mut stride) = (
        scaled(&mover),
        Vector::new(Fixed::from_steps(movement.0.into()), Fixed::from_steps(movement.1.into())),
    );
    for _ in 0..strides {
        let is_blocked = |x: Fixed, y: Fixed| {
            let nudge = |part: Fixed| Fixed::from_steps(part.sign().into());
            boxes.iter().any(|other| at.moved((nudge(x), nudge(y))).overlaps(other))
        };
        let (x, y) = (is_blocked(stride.x, Fixed::ZERO), is_blocked(Fixed::ZERO, stride.y));
        let corner = !x && !y && is_blocked(stride.x, stride.y);
        stride = Vector::new(
            if x || corner { Fixed::ZERO } else { stride.x },
            if y || corner { Fixed::ZERO } else { stride.y },
        );
        at = at.moved(stride);
    }
    (at.position() - scaled(&mover).position()).fraction(6000, strides)
}

#[test]
fn a_sweep_ends_where_a_crawl_does_and_never_in_a_solid() {
    let mut random = Rng::with_seed(2);
    let mut stopped = 0;
    for _ in 0..3000 {
        let mover = Aabb::at((0, 0), (quarters(&mut random, 1..6), quarters(&mut random, 1..6)));
        let boxes: Vec<_> = (0..60)
            .map(|_| random_box(&mut random))
            .filter(|other| !other.overlaps(&mover))
            .collect();
        let obstacles: Vec<_> = boxes.iter().map(|&bounds| Obstacle::solid(0, bounds)).collect();
        let mut part = || random.i32(-6..7) * [1, 4, 10][random.usize(..3)];
        let in_quarters = (part(), part());
        let movement = Vector::new(in_quarters.0, in_quarters.1) * 0.25;
        let left = detect_collisions(mover, movement, &obstacles[..]);
        assert_eq!(left, crawl(mover, in_quarters, &boxes), "{mover:?} by {movement:?}");
        assert!(!boxes.iter().any(|other| other.overlaps(&mover.moved(left))));
        assert_eq!(left == movement, find_collisions(mover, movement, &obstacles[..]).is_empty());
        stopped += usize::from(left != movement);
    }
    assert!(stopped > 1000, "only {stopped} moves met anything");
}
