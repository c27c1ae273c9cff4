use super::*;

/// A world with one spy, which `tie` has tied to something.
fn tied(log: &Log, tie: fn(&mut Context, ChipId)) -> World {
    let for_recipe = log.clone();
    let start = Run::new(move |cx| {
        let spy = cx.make("spy", ());
        tie(cx, spy);
    });
    let restart = On::new("restart", |cx, _| cx.restart_world());
    let tree = restart.with(start).makes("spy", move |()| for_recipe.spy("spy"));
    let world = World::new(&two_levels().with_chip(tree));
    assert_eq!(log.take(), "spy on");
    world
}

fn go(world: &mut World, level: usize) {
    world.load_level(level, "main").unwrap();
    idle(world, 1);
}

#[test]
fn a_chip_sleeps_while_its_entity_is_elsewhere_and_ends_with_it() {
    let log = Log::default();
    let mut world = tied(&log, |cx, spy| cx.tie(spy, cx.world.find("crate").unwrap().handle()));
    go(&mut world, 1);
    world.find_mut("crate").unwrap().die();
    idle(&mut world, 2);
    assert_eq!(log.take(), "spy tick, spy pause");
    go(&mut world, 0);
    assert_eq!(log.take(), "spy resume");
    world.find_mut("crate").unwrap().die();
    idle(&mut world, 2);
    assert_eq!(log.take(), "spy tick, spy off removed");
}

#[test]
fn a_chip_follows_a_character_through_doors() {
    let log = Log::default();
    let mut world = tied(&log, |cx, spy| cx.tie(spy, cx.world.character().handle()));
    go(&mut world, 1);
    let spy = world.chips::<Spy>().next().unwrap().0;
    assert_eq!(world.chip_entity(spy), Some(world.character().handle()));
    world.character_mut().die();
    idle(&mut world, 1);
    assert!(!world.is_running(spy));
}

#[test]
fn a_chip_ends_when_its_level_is_left_or_the_game_starts_again() {
    let log = Log::default();
    go(&mut tied(&log, |cx, spy| cx.tie_to_level(spy)), 1);
    assert_eq!(log.take(), "spy tick, spy off removed");
    post(&mut tied(&log, |cx, spy| cx.tie_to_level(spy)), "restart");
    assert_eq!(log.take(), "spy off removed");
}

#[test]
fn a_tie_to_a_character_is_dropped_before_a_new_game_can_feel_it() {
    struct Curse;
    impl Chip for Curse {
        type State = ();

        fn activate(&self, (): &mut (), cx: &mut Context, _: &Signal) {
            cx.tie(cx.id(), cx.world.character().handle());
        }

        fn terminate(&self, (): &mut (), cx: &mut Context, _: &Signal) {
            cx.world.set_value("cursed", cx.entity().is_some());
        }
    }
    let mut world = world(On::new("restart", |cx, _| cx.restart_world()).with(Curse));
    post(&mut world, "restart");
    assert_eq!(world.value("cursed"), Some(&false.into()));
}
