//! Each check fails on a crowd that does other work.

use gamma_engine::prelude::*;

use super::*;

const SIZE: usize = 500;

/// The gait, judged in the usual warren, of a crowd B whose walkers `change` has altered.
fn gait(crowd: &Crowd, change: fn(Spec) -> Spec) -> Gait {
    let mut level = crowd.empty_level();
    crowd.specs(true).for_each(|walker| _ = level.add(change(walker)));
    let mut world = World::new(&Game::new([level]).unwrap());
    world.play(WARM_TICKS);
    Gait::watch(&mut world, &Crowd::new(SIZE, SEED))
}

fn fault(outcome: Outcome<()>) -> String {
    outcome.unwrap_err().to_string()
}

#[test]
fn a_crowd_that_does_other_work_is_caught() {
    let crowd = Crowd::new(SIZE, SEED);
    let usual = gait(&crowd, |walker| walker);
    let unlike = |gait: Gait| fault(gait.check_like(&usual));
    usual.check_like(&usual).and(usual.check_clear_of_terrain()).unwrap();
    usual.check_no_overlaps().and(usual.check_few_sunk()).unwrap();

    assert!(unlike(gait(&Crowd::new(SIZE - 1, SEED), |it| it)).contains("number of walkers"));
    assert!(unlike(gait(&crowd, |it| it.speed(4))).contains("walks another"));
    assert!(unlike(gait(&crowd, |it| it.set("jump_chance", 0))).contains("jumps and falls"));
    let mut hovering = usual.clone();
    hovering.grounded = 0.0;
    assert!(unlike(hovering).contains("on the ground"));

    let elsewhere = gait(&Crowd::new(SIZE, SEED + 1), |it| it);
    assert!(fault(elsewhere.check_clear_of_terrain()).contains("in the terrain"));
    assert!(unlike(elsewhere).contains("other terrain"));

    let ghosts = gait(&crowd, |it| it.set("solid", false));
    assert!(fault(ghosts.check_no_overlaps()).contains("overlap"));
    assert!(fault(ghosts.check_few_sunk()).contains("through each other"));
}

/// It keeps no snapshot at all.
impl Rewind for World {
    fn save(&mut self) {}

    fn restore(&mut self) {}
}

#[test]
fn a_restore_that_does_nothing_is_caught() {
    let mut world = Crowd::new(SIZE, SEED).world(true);
    check_rewinds(&mut ours::Rewinding::new(world.clone()), SIZE).unwrap();
    assert!(fault(check_rewinds(&mut world, SIZE)).contains("another way"));
    assert!(fault(check_rewinds(&mut world, SIZE + 1)).contains("no live crowd"));
}
