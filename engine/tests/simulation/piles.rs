//! Solid bodies that are put on one spot.

use gamma_engine::prelude::*;

use crate::{count, level_with, play, world_of, world_with};

fn crate_at(x: impl Into<Fixed>) -> Spec {
    Spec::at(x.into(), 0).size(1, 1).pushable()
}

/// The boxes of the bodies that are not embedded, having checked that no solid overlaps any.
fn free_bodies(world: &World) -> Vec<Aabb> {
    let bodies = world.entities().filter(|it| it.is_body() && !it.is_embedded());
    let checked = bodies.inspect(|it| assert_eq!(it.solids_in(it.bounds()), None, "{it:?}"));
    checked.map(|it| it.bounds()).collect()
}

#[test]
fn bodies_that_start_on_one_spot_are_apart_after_a_tick() {
    let walker = Spec::at(20, 0).size(0.8, 1.5).set("heading", "left").enemy();
    for size in [2, 5, 7, 8, 100] {
        let specs = [crate_at(20), walker.clone()].into_iter().cycle().take(size);
        let mut world = world_with(specs);
        let events = play(&mut world, 1, Input::NONE);
        assert_eq!(free_bodies(&world).len(), size + 1);
        assert_eq!(count(&events, EventKind::Embedded), 0);
    }
}

#[test]
fn bodies_that_are_spawned_on_one_spot_come_apart_and_survive_a_save() {
    let mut level = level_with([]);
    level.prefab("crate", Spec::new().size(1, 1).pushable());
    let mut world = world_of(level);
    (0..60).for_each(|_| _ = world.spawn("crate", (20, 0)).unwrap());
    let mut loaded = world.clone();
    loaded.load(&world.save()).unwrap();
    [&mut world, &mut loaded].into_iter().for_each(|world| world.step(&[]));
    assert_eq!(free_bodies(&world).len(), 61);
    assert_eq!(loaded.hash(), world.hash());
}

#[test]
fn a_pile_stays_in_its_room_and_what_does_not_fit_waits_for_a_place() {
    let room = Aabb::new(20, 0, 23, 2);
    let walls = [Side::Left, Side::Right, Side::Top].map(|side| room.beyond(side, 0.1).platform());
    let mut world = world_with(walls.into_iter().chain((0..10).map(|_| crate_at(21))));
    let events = play(&mut world, 5, Input::NONE);
    assert_eq!(count(&events, EventKind::Embedded), 4);
    assert_eq!(free_bodies(&world).iter().filter(|it| room.contains(it)).count(), 6);

    let above =
        world.entities().find(|it| it.bounds() == Aabb::new(21, 1, 22, 2)).unwrap().handle();
    world.get_mut(above).unwrap().remove();
    assert_eq!(count(&play(&mut world, 1, Input::NONE), EventKind::Embedded), 0);
    assert_eq!(world.entities().filter(|it| it.is_embedded()).count(), 3);
}
