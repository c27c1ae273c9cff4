//! Walkers that are thrown by a spring or by `launch`.

use gamma_engine::blocks::Spring;
use gamma_engine::prelude::*;

use crate::{play, world_with};

/// One of each kind of walker, at x = 10. Each walks at 3 units/s, or stands still.
fn walkers() -> [Spec; 4] {
    let body = Spec::at(10, 0).size(1, 1).id("walker");
    [
        body.clone().set("heading", "left").enemy(),
        body.clone().set("heading", "still").enemy(),
        body.clone().set("limit_left", 5).set("limit_right", 11).patrol_enemy(),
        body.platform_enemy(),
    ]
}

fn walker(world: &World) -> EntityRef<'_> {
    world.find("walker").unwrap()
}

fn launched(specs: impl IntoIterator<Item = Spec>, velocity: (i32, i32)) -> World {
    let mut world = world_with(specs);
    world.step(&[]);
    world.find_mut("walker").unwrap().launch(velocity);
    world
}

#[test]
fn a_thrown_walker_flies_sideways_until_it_lands() {
    for spec in walkers() {
        let mut world = launched([spec], (12, 10));
        let start = walker(&world).bounds().left;
        // At 10 units/s under a gravity of 50, the flight takes 24 ticks.
        for _ in 0..20 {
            world.find_mut("walker").unwrap().walk_at(1);
            world.step(&[]);
        }
        assert_eq!(walker(&world).bounds().left - start, 4);
        play(&mut world, 7, Input::NONE);
        assert!(walker(&world).is_grounded() && walker(&world).velocity().x.abs() <= 3);
    }
}

#[test]
fn a_wall_ends_a_throw() {
    let [spec, ..] = walkers();
    let mut world = launched([spec, Spec::at(12, 0).size(1, 9).platform()], (12, 20));
    play(&mut world, 10, Input::NONE);
    assert!(!walker(&world).is_grounded() && walker(&world).bounds().right > 11.5);
    assert_eq!(walker(&world).velocity().x, -3);
}

#[test]
fn a_walker_that_is_launched_straight_up_walks_on() {
    let [spec, ..] = walkers();
    let mut world = launched([spec], (0, 10));
    play(&mut world, 5, Input::NONE);
    assert_eq!(walker(&world).velocity().x, -3);
}

#[test]
fn a_spring_throws_a_walker_by_its_push() {
    for (push, speed) in [(9, 9), (0, -3)] {
        let [spec, ..] = walkers();
        let spring = Spec::at(8, 0).size(1, 0.5).set("spring_push", push).with::<Spring>();
        let mut world = world_with([spec, spring]);
        play(&mut world, 40, Input::NONE);
        assert!(walker(&world).bounds().bottom > 3);
        assert_eq!(walker(&world).velocity().x, speed);
    }
}
