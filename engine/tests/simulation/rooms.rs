//! Random rooms of moving platforms, crates and walkers, played at random and watched.

use fastrand::Rng;
use gamma_engine::blocks::*;
use gamma_engine::collision::{Solidity, find_ground};
use gamma_engine::prelude::*;

const ROOM: (i32, i32) = (16, 10);

pub(crate) fn sixteenths(random: &mut Rng, low: f64, high: f64) -> f64 {
    f64::from(random.i32((low * 16.0) as i32..=(high * 16.0) as i32)) / 16.0
}

fn point(random: &mut Rng) -> (f64, f64) {
    (sixteenths(random, 0.0, f64::from(ROOM.0 - 2)), sixteenths(random, 0.0, f64::from(ROOM.1 - 1)))
}

fn random_platform(random: &mut Rng) -> Spec {
    let start = point(random);
    let mut path: Vec<_> = (0..random.usize(1..4)).map(|_| point(random)).collect();
    match random.u32(..3) {
        0 => path.iter_mut().for_each(|point| point.0 = start.0),
        1 => path.iter_mut().for_each(|point| point.1 = start.1),
        _ => {}
    }
    let speed = [0.3, 1.0, 2.5, 4.0, 7.0, 40.0][random.usize(..6)];
    let spec = Spec::at(start.0, start.1)
        .size(sixteenths(random, 0.5, 4.0), sixteenths(random, 0.25, 1.5));
    let spec = spec
        .path(path)
        .speed(speed)
        .set("loop", random.bool())
        .set("wait", f64::from(random.u32(..3)) / 4.0);
    if random.u32(..3) == 0 { spec.one_way() } else { spec.platform() }
}

/// A closed room in which nothing starts inside anything else.
pub(crate) fn random_room(seed: u64) -> Level {
    let random = &mut Rng::with_seed(seed);
    let mut level = Level::new("room");
    let abilities = Spec::new().with::<StepUp>().with::<SnapDown>().with::<AirJump>();
    level.character(
        [Spec::new(), celeste(Spec::new()), mario(Spec::new()), abilities][random.usize(..4)]
            .clone()
            .set("respawn_delay", 0.1),
    );
    let mut taken = vec![Aabb::at((7, 0), (1, 1))];
    level.spawn("main", (7, 0));
    let room = Aabb::at((0, 0), ROOM);
    Side::ALL.into_iter().for_each(|side| _ = level.add(room.beyond(side, 1).platform()));
    for number in 0..24 {
        let ((x, y), side) = (point(random), sixteenths(random, 0.5, 1.0));
        let spec = match number % 6 {
            0 => random_platform(random),
            1 => Spec::at(x, y).size(side * 2.0, side).platform(),
            2 => Spec::at(x, y)
                .size(side * 2.0, 0.25)
                .set("belt_speed", random.i32(-1..2) * 2)
                .one_way(),
            3 => Spec::at(x, y)
                .size(side, side)
                .set("heading", "left")
                .set("solid", random.bool())
                .enemy()
                .tagged(["rebound"]),
            _ => Spec::at(x, y).size(side, side).pushable(),
        };
        let number = |field| spec.get(field).and_then(|value| value.as_number()).unwrap();
        let bounds =
            Aabb::at((number("left"), number("bottom")), (number("width"), number("height")));
        if !taken.iter().any(|other| other.overlaps(&bounds)) {
            taken.push(bounds);
            level.add(spec);
        }
    }
    level
}

fn bodies(world: &World) -> impl Iterator<Item = EntityRef<'_>> {
    world.entities().filter(|entity| entity.is_body() && entity.is_alive())
}

/// A body inside a solid, with no event to say so. A solid body may walk over one that blocks nothing,
/// and a character that `respawned` into a tight spot may share it with a body.
fn body_in_solid(world: &World, respawned: bool) -> Option<String> {
    let is_solid = |entity: &EntityRef| entity.solidity() == Solidity::Solid;
    let mut living: Vec<_> =
        world.entities().filter(|it| it.is_alive()).map(|it| (it.bounds(), it)).collect();
    while let Some((bounds, one)) = living.pop() {
        for (_, other) in living.iter().filter(|(other, _)| other.overlaps(&bounds)) {
            for (body, solid) in [(&one, other), (other, &one)] {
                let is_excused = || {
                    let has_character = body.has_tag("character") || solid.has_tag("character");
                    solid.is_body()
                        && (!is_solid(body) || solid.is_embedded() || (respawned && has_character))
                };
                if body.is_body() && !body.is_embedded() && is_solid(solid) && !is_excused() {
                    return Some(format!("{body:?} is inside {solid:?}"));
                }
            }
        }
    }
    None
}

/// A crate that stood on a moving platform, touched nothing else, and is not where the platform took it.
fn dropped_rider(before: &World, after: &World) -> Option<String> {
    bodies(before).filter(|body| body.has_tag("pushable")).find_map(|rider| {
        let platform = after.get(rider.ground().filter(|ground| !ground.is_body())?.handle())?;
        let carried = rider.bounds().moved(
            platform.bounds().position() - before.get(platform.handle())?.bounds().position(),
        );
        let path = rider.bounds().union(&carried).grown(Fixed::STEP);
        let is_in_the_way = |other: EntityRef| {
            let its_path = other
                .bounds()
                .union(&before.get(other.handle()).unwrap().bounds())
                .grown(other.moved().length() + 0.5);
            ![rider.handle(), platform.handle()].contains(&other.handle())
                && its_path.overlaps(&path)
        };
        let is_belt = || platform.spec().get("belt_speed").is_some();
        let now = after.get(rider.handle())?;
        let was_dropped = now.bounds() != carried || !now.is_grounded();
        (was_dropped && !is_belt() && !after.entities().any(is_in_the_way))
            .then(|| format!("{now:?} fell off {platform:?}"))
    })
}

/// Whether `body` would have to stop short of `distance` towards `side`, however the bodies ahead gave way.
fn is_cornered(boxes: &[(Aabb, bool, Fixed)], body: Aabb, side: Side, distance: Fixed) -> bool {
    let ahead = boxes.iter().filter(|(other, ..)| {
        body.gap(side, other) >= 0 && body.beyond(side, distance).overlaps(other)
    });
    ahead.clone().any(|&(other, gives_way, retreat)| {
        let rest = distance - body.gap(side, &other);
        if gives_way { is_cornered(boxes, other, side, rest) } else { retreat < rest }
    })
}

/// A crush in which the victim could have got out of its platform's way. It is judged from the state
/// after the tick, with some slack for the little that moved after the crush.
fn needless_crush(before: &World, after: &World) -> Option<String> {
    after.events().iter().filter(|event| event.kind == EventKind::Crushed).find_map(|event| {
        let slack = after.entities().map(|entity| entity.moved().length()).max()? * 2;
        let (victim, press) = (after.get(event.entity)?, after.get(event.other?)?);
        let is_pinned = |side: Side| {
            let others = before.entities().filter(|other| {
                other.is_alive()
                    && other.handle() != victim.handle()
                    && other.handle() != press.handle()
            });
            let blockers = others
                .filter(|other| other.is_body() || other.solidity().stops_at(side.opposite()));
            let widened = |bounds: Aabb| {
                Side::ALL
                    .into_iter()
                    .filter(|it| ![side, side.opposite()].contains(it))
                    .fold(bounds, |all, it| all.swept(it.by(slack)))
            };
            let boxes: Vec<_> = blockers
                .map(|other| (widened(other.bounds()), other.is_body(), Fixed::ZERO))
                .collect();

            side.part_of(press.moved()) > 0
                && is_cornered(&boxes, victim.bounds(), side, side.part_of(press.moved()) + slack)
        };
        (!Side::ALL.into_iter().any(is_pinned))
            .then(|| format!("{victim:?} had room to escape {press:?}"))
    })
}

/// A character whose `grounded` says something other than where it is does.
fn wrong_footing(world: &World) -> Option<String> {
    let character = world.character();
    let has_ground = !find_ground(character.bounds(), world).is_empty();
    (character.is_grounded() && !has_ground).then(|| format!("{character:?} stands on nothing"))
}

#[test]
fn a_million_ticks_leave_no_body_in_a_solid_no_rider_dropped_and_no_needless_crush() {
    let (mut crushes, mut rides) = (0, 0);
    for seed in 0..2000 {
        let mut world = crate::world_of(random_room(seed));
        let (mut before, mut respawned) = (world.snapshot(), false);
        for input in crate::random_inputs(seed).take(500) {
            before.restore(&world);
            world.step(&[input]);
            respawned |= crate::count(world.events(), EventKind::Respawned) > 0;
            let fault = body_in_solid(&world, respawned).or_else(|| dropped_rider(&before, &world));
            let fault =
                fault.or_else(|| needless_crush(&before, &world)).or_else(|| wrong_footing(&world));
            assert_eq!(fault, None, "seed {seed}, tick {}", world.tick());
            respawned = respawned && body_in_solid(&world, false).is_some();
            crushes += crate::count(world.events(), EventKind::Crushed);
        }
        rides += bodies(&world)
            .filter(|body| body.ground().is_some_and(|ground| ground.moved() != Vector::ZERO))
            .count();
    }
    assert!(
        crushes > 1000 && rides > 200,
        "only {crushes} crushes and {rides} last-tick rides were watched"
    );
}

#[test]
fn each_watcher_sees_a_planted_fault() {
    let lift = Spec::at(5, 3).size(3, 1).path([(20, 3)]).id("lift").platform();
    let before = crate::world_with([lift, Spec::at(6, 4).size(1, 1).id("crate").pushable()]);
    let mut after = before.clone();
    after.step(&[]);
    assert_eq!((dropped_rider(&before, &after), body_in_solid(&after, false)), (None, None));

    let lift = after.find("lift").unwrap().handle();
    let mut rider = after.find_mut("crate").unwrap();
    rider.emit(EventKind::Crushed, Some(lift));
    rider.set_position((6, 4));
    assert!(dropped_rider(&before, &after).is_some());
    assert!(needless_crush(&before, &after).is_some());

    // Until its first tick, a body is wherever the level put it.
    assert!(
        body_in_solid(&crate::world_with([Spec::at(5, -0.5).size(1, 1).moveable()]), false)
            .is_some()
    );
}
