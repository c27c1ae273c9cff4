//! Gates, shots, springs and walls, where they meet each other.

use gamma_engine::blocks::{
    AirJump, Breakable, Crumbling, Gate, Projectile, Shooter, Spring, Switch, WallJump,
};
use gamma_engine::prelude::*;

use crate::progress::{is_open, position, resumed, small, with_character, world};
use crate::{count, level_with, play, world_of, world_with};

#[test]
fn a_lift_that_another_block_moves_goes_on_from_there() {
    struct Warp;
    impl Block for Warp {
        const NAME: &str = "warp";
        type State = ();
        fn read(_: &mut Fields) -> Self {
            Self
        }
        fn update(&self, _: &mut (), me: &mut EntityMut) {
            if me.world_ref().tick() == 10 {
                me.move_to((20, 0));
            }
        }
    }
    let mut level = Level::new("");
    let lift = Spec::at(0, 0).size(1, 1).id("lift").set("travel", [[0, 9]]);
    level.players(0).add(lift.platform().with::<Warp>());
    let mut world = crate::world_of(level);
    (0..70).for_each(|_| world.step(&[]));
    assert_eq!(world.find("lift").unwrap().bounds().position(), Vector::new(20, 3));
}

#[test]
fn a_switch_opens_other_levels_gates_only_if_its_own_has_none() {
    let switch = |seconds| {
        small(1, "switch").set("opens", "bars").set("open_time", seconds).with::<Switch>()
    };
    let gate = || small(9, "bars").with::<Gate>();
    let open_after = |first: Vec<Spec>, ticks| {
        let mut world = world([level_with(first), level_with([gate()])]);
        play(&mut world, 30, Input::RIGHT);
        world.load_level(1, "main").unwrap();
        [resumed(&world), world].map(|mut world| {
            play(&mut world, ticks, Input::NONE);
            is_open(&world, "bars")
        })
    };
    assert_eq!(open_after(vec![switch(0)], 600), [true; 2]);
    assert_eq!(open_after(vec![switch(0), gate()], 1), [false; 2]);
    assert_eq!(open_after(vec![switch(2)], 60), [true; 2]);
    assert_eq!(open_after(vec![switch(2)], 130), [false; 2]);
    let weight = Spec::at(-3, 0).size(1, 1).pushable();
    assert_eq!(open_after(vec![switch(1).set("left", -3), weight.clone()], 600), [true; 2]);
    let under_both = switch(1).set("left", -3).set("width", 20);
    assert_eq!(open_after(vec![under_both, weight], 600), [true; 2]);
}

#[test]
fn what_is_open_or_has_crumbled_is_not_there() {
    let open = |x| small(x, &format!("gate{x}")).set("starts_open", true);
    let mut world = world_with([
        open(2).door().with::<Gate>(),
        open(4).with::<Spring>().with::<Gate>(),
        open(6).collectable().with::<Gate>(),
        open(8).ladder().with::<Gate>(),
    ]);
    play(&mut world, 90, Input::RIGHT | Input::UP);
    assert!(!world.is_finished() && position(&world).y == 0 && position(&world).x > 10);
    assert!(world.find("gate6").unwrap().is_alive());
    assert_eq!(world.overlapping(Aabb::new(2, 0, 9, 1), Layers::ALL), []);

    let ledge = Spec::at(-1, 0).size(3, 1).id("ledge").set("regrow_time", 9).with::<Crumbling>();
    let mut level = level_with([ledge]);
    level.spawn("main", (0, 1));
    let mut world = world_of(level);
    play(&mut world, 60, Input::NONE);
    assert!(is_open(&world, "ledge") && is_open(&resumed(&world), "ledge"));
    assert!(world.contacts().iter().all(|it| it.solid));
}

#[test]
fn a_shot_never_starts_beyond_a_wall() {
    for gap in [0.0, 0.05, 0.2] {
        let turret = small(5, "turret").with::<Shooter>();
        let thin = Spec::at(6.0 + gap, -0.5).size(0.02, 3).id("thin").with::<Breakable>();
        let mut world = world_with([turret, thin, small(8, "far").with::<Breakable>()]);
        let events = play(&mut world, 40, Input::NONE);
        assert_eq!(["thin", "far"].map(|id| world.find(id).unwrap().is_alive()), [false, true]);
        assert_eq!(count(&events, EventKind::Embedded), 0);
    }
}

#[test]
fn no_jump_at_any_moment_lowers_a_throw() {
    let peak = |jump_at: u32, held_for: u32| {
        let props = [small(0, "spring").with::<Spring>(), Spec::at(0.8, 0).size(1, 30).platform()];
        let mut world =
            world_of(with_character(Spec::new().with::<AirJump>().with::<WallJump>(), props));
        let heights = (0..60).map(|tick| {
            let is_held = (jump_at..jump_at + held_for).contains(&tick);
            play(&mut world, 1, if is_held { Input::JUMP } else { Input::NONE });
            position(&world).y
        });
        heights.max().unwrap()
    };
    let unaided = peak(0, 0);
    assert!(unaided >= 6);
    for (jump_at, held_for) in (1..30).flat_map(|tick| [(tick, 1), (tick, 40)]) {
        assert!(peak(jump_at, held_for) >= unaided, "at {jump_at} for {held_for}");
    }
}

#[test]
fn spikes_in_front_of_a_wall_spoil_it_for_jumping() {
    let wall = || Spec::at(0.95, 0).size(1, 9).platform();
    let spikes = Spec::at(0.85, 0).size(0.1, 9).set("solid", false).death_platform();
    assert!(world_with([wall()]).character().has_foothold(Side::Right, 0.25));
    assert!(!world_with([wall(), spikes]).character().has_foothold(Side::Right, 0.25));
}

#[test]
fn a_shot_skims_a_floor_and_stops_at_a_crate() {
    let breaks = |height: f64, obstacle: Option<Spec>| {
        let far = small(8, "far").with::<Breakable>();
        let mut level =
            with_character(Spec::new().with::<Shooter>(), obstacle.into_iter().chain([far]));
        level.prefab("bullet", Spec::new().size(1, height).with::<Projectile>());
        let mut world = world_of(level);
        play(&mut world, 50, Input::FIRE);
        !world.find("far").unwrap().is_alive()
    };
    assert!(breaks(1.0, None) && breaks(1.2, None));
    assert!(!breaks(0.5, Some(Spec::at(0.75, 0).size(0.2, 1).pushable())));
}

#[test]
fn continuing_does_not_reload_a_shooter() {
    let mut world = world_with([small(5, "turret").set("shot_interval", 9).with::<Shooter>()]);
    assert_eq!(count(&play(&mut world, 60, Input::NONE), EventKind::Shot), 1);
    assert_eq!(count(&play(&mut resumed(&world), 60, Input::NONE), EventKind::Shot), 0);
}
