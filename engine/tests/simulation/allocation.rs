use gamma_engine::prelude::*;

use crate::random_inputs;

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
