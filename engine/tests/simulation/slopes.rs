//! What slopes are made of, and what they do to each ability. `hills.rs` has their properties.

use gamma_engine::blocks::{Shooter, WallJump, WallSlide};
use gamma_engine::collision::{detect_collisions, find_ground};
use gamma_engine::prelude::*;

use crate::{count, level_with, play, world_of, world_with};

fn ramp(width: f64, height: f64) -> Spec {
    Spec::at(2, 0).size(width, height).id("ramp").slope()
}

fn world_for(character: Spec, specs: impl IntoIterator<Item = Spec>) -> World {
    let mut level = level_with(specs);
    level.character(character);
    world_of(level)
}

#[test]
fn the_collision_functions_see_the_boxes_of_a_slope() {
    let world = world_with([ramp(4.0, 2.0)]);
    let crate_above = Aabb::new(3, 5, 4, 6);
    assert_eq!(detect_collisions(crate_above, (0, -9), &world), Vector::new(0, -4));
    let ground = find_ground(crate_above.moved((0, -4)), &world);
    assert_eq!(ground.iter().map(|it| it.bounds).collect::<Vec<_>>(), [Aabb::new(3.9375, 0, 4, 1)]);
    assert_eq!(world.cast_ray((5.99, 9), (5.99, -9), Layers::ALL).unwrap().position.y, 2);
}

#[test]
fn a_slope_of_any_gradient_is_climbed_at_full_speed_and_its_back_is_a_wall() {
    for (width, height) in [(0.25, 9.0), (1.0, 1.0), (7.3, 0.011), (3.001, 4.7)] {
        let mut world = world_with([ramp(width, height)]);
        play(&mut world, 6, Input::RIGHT);
        while world.character().bounds().right < 2.0 + width {
            play(&mut world, 1, Input::RIGHT);
            assert!(world.character().is_grounded() && world.character().velocity().x == 8);
        }
        assert_eq!(world.character().bounds().bottom, height);
    }
    let mut world = world_with([ramp(2.0, 1.0).set("rises", "left")]);
    play(&mut world, 60, Input::RIGHT);
    assert_eq!(world.character().bounds().position(), Vector::new(1.25, 0));
}

#[test]
fn a_landing_keeps_its_speed_uphill_and_down_and_does_not_bounce() {
    for (one_way, delay) in
        [false, true].into_iter().flat_map(|it| (0..12).map(move |delay| (it, delay)))
    {
        let down = Spec::at(22, 0).size(20, 15).set("rises", "left").slope();
        let hill = [ramp(20.0, 15.0), down].map(|it| if one_way { it.one_way() } else { it });
        let (mut world, mut events) = (world_with(hill), Vec::new());
        play(&mut world, 12 + delay, Input::RIGHT);
        for tick in 0..280 {
            let jump = if tick % 70 < 3 { Input::JUMP } else { Input::NONE };
            events.extend(play(&mut world, 1, Input::RIGHT | jump));
            let me = world.character();
            assert!(
                me.velocity().x == 8 && me.bounds().bottom > 0 || tick < 3,
                "{delay}, {tick}: {me:?}"
            );
        }
        assert_eq!((count(&events, EventKind::Jumped), count(&events, EventKind::Landed)), (4, 4));
    }
}

#[test]
fn a_step_gives_no_wall_jump_and_no_wall_slide() {
    let character = Spec::new().with::<WallJump>().with::<WallSlide>();
    let mut world = world_for(character, [ramp(20.0, 30.0)]);
    for tick in 0..130 {
        let jump = if tick % 2 == 0 { Input::JUMP } else { Input::NONE };
        play(&mut world, 1, Input::RIGHT | jump);
        assert!(world.character().velocity().x > 0 && !world.character().has_tag("sliding"));
    }
    assert!(world.character().bounds().bottom > 20);
}

#[test]
fn a_one_way_slope_is_walked_under_jumped_through_and_dropped_through() {
    let mut world = world_with([ramp(6.0, 3.0).set("rises", "left").one_way()]);
    for _ in 0..90 {
        play(&mut world, 1, Input::RIGHT);
        assert_eq!(world.character().bounds().bottom, 0);
    }
    world.character_mut().set_position((4, 0));
    play(&mut world, 1, Input::NONE);
    play(&mut world, 60, Input::JUMP);
    assert_eq!(world.character().bounds().bottom, 2);
    play(&mut world, 1, Input::NONE);
    play(&mut world, 40, Input::DOWN | Input::JUMP);
    assert_eq!(world.character().bounds().bottom, 0);
}

#[test]
fn a_shot_ends_at_a_slope() {
    let mut world = world_for(Spec::new().with::<Shooter>(), [ramp(9.0, 3.0)]);
    play(&mut world, 1, Input::FIRE);
    let shots = |world: &World| {
        world.entities().filter(|it| it.is_alive() && it.has_tag("projectile")).count()
    };
    play(&mut world, 8, Input::NONE);
    assert_eq!(shots(&world), 1);
    play(&mut world, 8, Input::NONE);
    assert_eq!(shots(&world), 0);
}

#[test]
fn a_low_roof_over_a_slope_is_a_wall() {
    let mut world = world_with([ramp(4.0, 4.0), Spec::at(0, 3).size(9, 1).platform()]);
    play(&mut world, 90, Input::RIGHT);
    let me = world.character();
    assert_eq!((me.bounds().right, me.bounds().top, me.is_grounded()), (4.into(), 3.into(), true));
}

#[test]
fn an_enemy_turns_at_the_top_of_a_ramp_that_ends_in_the_air() {
    let mut level =
        level_with([ramp(4.0, 2.0), Spec::at(3, 2).size(1, 1).id("enemy").platform_enemy()]);
    level.spawn("main", (20, 0));
    let (mut world, mut furthest) = (world_of(level), Fixed::ZERO);
    for _ in 0..240 {
        play(&mut world, 1, Input::NONE);
        furthest = furthest.max(world.find("enemy").unwrap().bounds().center().x);
    }
    assert!(
        furthest > 5.9 && furthest < 6.1 && world.find("enemy").unwrap().bounds().right < 2,
        "{furthest}"
    );
}

#[test]
fn a_lift_leaves_its_rider_on_a_slope_that_it_runs_into() {
    let lift = Spec::at(-2, 0.5).size(2, 0.5).velocity(3, 0).platform();
    let rider = Spec::at(-1, 1).size(1, 1).id("rider").pushable();
    let mut level = level_with([ramp(4.0, 4.0), lift, rider]);
    level.spawn("main", (20, 0));
    let mut world = world_of(level);
    play(&mut world, 200, Input::NONE);
    let rider = world.find("rider").unwrap();
    assert_eq!(
        (rider.bounds().bottom, rider.ground().unwrap().id()),
        (1.0625.into(), "ramp".into())
    );
}

#[test]
fn what_is_put_on_a_slope_by_its_middle_comes_out_on_top() {
    let mut level =
        level_with([ramp(9.0, 9.0), Spec::at(7.5, 6).size(1, 0.75).id("crate").pushable()]);
    level.spawn("main", (3.625, 2));
    let mut world = world_of(level);
    play(&mut world, 1, Input::NONE);
    assert_eq!(world.character().bounds().bottom, 2.375);
    assert_eq!(world.find("crate").unwrap().bounds().position(), Vector::new(7.5, 6.5));
}

#[test]
fn a_slope_that_is_spawned_or_set_in_a_level_with_none_is_walked_up() {
    let walker = Spec::at(1, 0).size(1, 1).id("walker").set("heading", "right").enemy();
    let mut level = level_with([walker]);
    level.tiles(Tiles::new((0, 0), 9, 2).unwrap()).define("up", Spec::new().slope());
    let mut world = world_of(level);
    play(&mut world, 10, Input::NONE);
    world.set_tile((3.5, 0.5), Some("up")).unwrap();
    world.spawn_spec(Spec::at(4, 1).size(4, 2).slope()).unwrap();
    play(&mut world, 110, Input::NONE);
    assert_eq!(world.find("walker").unwrap().bounds().position(), Vector::new(7, 3));
}

#[test]
fn a_slope_that_would_move_is_a_mistake() {
    let problems = Game::new([level_with([ramp(1.0, 1.0).velocity(1, 0)])]).err().unwrap();
    assert!(problems.to_string().contains("a slope cannot move"), "{problems}");
}
