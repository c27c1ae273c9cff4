//! Entities that chips change, outside the world's own part of a tick.

use super::*;

/// Fires at the floor when it is hurt or changed.
struct Spiteful;

impl Block for Spiteful {
    const NAME: &str = "spiteful";
    type State = ();

    fn read(_: &mut Fields) -> Self {
        Self
    }

    fn hurt(&self, (): &mut (), me: &mut EntityMut, damage: &mut u32) {
        *damage = 0;
        me.shoot("dart", (0, -5));
    }

    fn changed(&self, (): &mut (), me: &mut EntityMut, _: &Self) {
        me.shoot("dart", (0, -5));
    }
}

#[test]
fn a_shot_from_any_hook_has_hit_before_a_snapshot_can_miss_it() {
    let mut level = level();
    level.prefab("dart", Spec::new().size(0.2, 0.2).with::<gamma_engine::blocks::Projectile>());
    level.add(Spec::at(6, 1).size(1, 1).id("imp").platform().with::<Spiteful>());
    let game = Game::new([level]).unwrap();
    let provocations: [fn(EntityMut); 2] =
        [|mut imp| imp.hurt(1, None), |mut imp| imp.apply("health").unwrap()];
    for provoke in provocations {
        let watch = On::new("jumped", move |cx, _| provoke(cx.world.find_mut("imp").unwrap()));
        let mut world = World::new(&game.clone().with_chip(watch));
        idle(&mut world, 2);
        hold(&mut world, 1, Input::JUMP);
        assert!(world.events().iter().any(|it| it.kind == EventKind::Spawned));
        assert!(world.entities().all(|it| !it.has_tag("projectile")));
    }
}

#[test]
fn a_door_within_a_level_gives_the_steering_back() {
    let mut world = World::new(&game());
    world.character_mut().suspend_steering(600);
    world.load_level(0, "main").unwrap();
    assert!(!world.character().is_steering_suspended());
}

#[test]
fn a_second_player_keeps_a_form_and_a_chip_in_generated_levels_snapshots_and_saves() {
    let mut first = level();
    first.prefab("giant", Spec::new().size(1, 2));
    let bless = On::new("bless", |cx, _| {
        let second = cx.world.characters().nth(1).unwrap().handle();
        cx.world.get_mut(second).unwrap().turn_into("giant").unwrap();
        let halo = cx.make("halo", ());
        cx.tie(halo, second);
        cx.world.generate_level("Yard", 7, "main").unwrap();
    });
    let game = Game::new([first]).unwrap().with_generator("Yard", |_: u32| level()).unwrap();
    let game = game.with_chip(bless.makes("halo", |()| Forever.lasting())).with_players(2);
    let [mut world, mut loaded, mut resumed] = [(); 3].map(|()| World::new(&game));
    post(&mut world, "bless");
    loaded.load(&world.save()).unwrap();
    resumed.resume(&world.progress());
    for mut world in [world, loaded, resumed] {
        (0..5).for_each(|_| world.step(&[Input::NONE, Input::RIGHT]));
        let seen = world.characters().map(|it| (it.bounds().size().y == 2, it.velocity().x > 0));
        assert_eq!(Vec::from_iter(seen), [(false, false), (true, true)]);
        assert_eq!((world.seed(), world.is_running("halo")), (Some(7), true));
    }
}
