use gamma_engine::prelude::*;

use crate::random_inputs;
use crate::workload::Crowd;

#[test]
fn a_warm_step_and_a_warm_restore_allocate_nothing() {
    let mut level = crate::rooms::random_room(7);
    level.add(
        Spec::at(0, 9)
            .size(0.5, 0.5)
            .set("shot_interval", 0.2)
            .with::<gamma_engine::blocks::Shooter>(),
    );
    let mut world = crate::world_of(level);
    let play =
        |world: &mut World| random_inputs(7).take(1000).for_each(|input| world.step(&[input]));
    assert!(
        allocation_counter::measure(|| play(&mut world)).count_total > 0,
        "a cold step does allocate"
    );
    let start = world.snapshot();
    let mut replay = || {
        world.restore(&start);
        play(&mut world);
    };
    replay();
    assert_eq!(allocation_counter::measure(replay).count_total, 0);
}

#[test]
fn a_warm_step_of_a_crowd_allocates_nothing() {
    for seed in 0..20 {
        let start = crate::warrens::warren(seed);
        let mut world = start.clone();
        let mut replay = || {
            world.restore(&start);
            random_inputs(seed).take(300).for_each(|input| world.step(&[input]));
        };
        replay();
        assert_eq!(allocation_counter::measure(replay).count_total, 0, "seed {seed}");
    }
}

/// All that the game and the world hold for them, apart from the terrain.
#[test]
fn a_hundred_thousand_walkers_take_under_200_bytes_each() {
    let crowd = Crowd::new(100_000, 1);
    let held = |make: &dyn Fn() -> World| {
        let mut kept = None;
        let made = allocation_counter::measure(|| {
            let world = kept.insert(make());
            (0..60).for_each(|_| world.step(&[]));
        });
        made.bytes_current
    };
    let walkers = held(&|| crowd.world(true)) - held(&|| crate::world_of(crowd.empty_level()));
    assert!((100..200).contains(&(walkers / 100_000)), "{} bytes each", walkers / 100_000);
}
