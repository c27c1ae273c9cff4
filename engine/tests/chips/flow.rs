use super::*;

fn titled() -> Flow {
    Flow { title: Some("Yard work".into()), ending: Some("Well done".into()) }
}

/// Holds `input` until the screen changes, and gives the new one.
fn next_screen(world: &mut World, input: Input) -> String {
    let before = world.screen().to_owned();
    for _ in 0..600 {
        world.step(&[input]);
        if world.screen() != before {
            break;
        }
    }
    assert_eq!(world.chip_errors(), []);
    world.screen().to_owned()
}

#[test]
fn inputs_alone_play_from_the_title_to_the_ending_and_back() {
    let mut world = World::new(&game().with_flow(titled()).with_chip(Forever.named("mine")));
    let start = world.hash_without_tick();
    assert_eq!((world.screen(), world.screen_words()), ("title", Some("Yard work")));
    assert_eq!(next_screen(&mut world, Input::RIGHT), "title");
    assert!(!world.is_running("mine"));
    assert_eq!(next_screen(&mut world, Input::JUMP), "play");
    hold(&mut world, 5, Input::JUMP);
    assert_eq!(world.character().bounds().position(), (1, 1).into());
    assert!(world.is_running("mine"));

    assert_eq!(next_screen(&mut world, Input::LEFT), "death");
    assert!(world.is_running("death"));
    assert_eq!(next_screen(&mut world, Input::NONE), "play");
    assert_eq!(next_screen(&mut world, Input::RIGHT), "ending");
    assert_eq!((world.screen_words(), world.character().score()), (Some("Well done"), 1));

    assert_eq!(next_screen(&mut world, Input::JUMP), "ending");
    idle(&mut world, 1);
    assert_eq!(next_screen(&mut world, Input::JUMP), "title");
    assert!(!world.is_finished() && world.find("coin").unwrap().is_alive());
    idle(&mut world, 2);
    assert_eq!(world.hash_without_tick(), start);
}

#[test]
fn with_no_title_the_flow_changes_nothing_in_play() {
    let [mut bare, mut flowing] =
        [game(), game().with_flow(Flow::default())].map(|it| World::new(&it));
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..200 {
        let (ticks, input) = (random.u32(1..20), Input(random.u32(..32)));
        hold(&mut bare, ticks, input);
        hold(&mut flowing, ticks, input);
        assert_eq!(bare.character().bounds(), flowing.character().bounds());
        assert_eq!(bare.screen(), flowing.screen());
    }
    assert_eq!(flowing.ticks_in_play(), bare.ticks_in_play());
}

#[test]
fn a_pause_stops_the_world_the_games_chips_and_the_caption() {
    let timer =
        Wait::ticks(20).named("timer").with(Run::new(|cx| cx.world.show_caption("Go", 0.5)));
    let mut world = World::new(&game().with_flow(Flow::default()).with_chip(timer));
    hold(&mut world, 10, Input::JUMP);
    let in_the_air = world.character().bounds();
    hold(&mut world, 100, Input::PAUSE);
    idle(&mut world, 100);
    assert_eq!((world.screen(), world.character().bounds()), ("pause", in_the_air));
    assert!(world.is_running("timer") && world.caption().is_some());
    assert_eq!(world.ticks_in_play(), 10);
    hold(&mut world, 30, Input::PAUSE);
    assert_eq!((world.screen(), world.caption(), world.is_running("timer")), ("play", None, false));
    assert_ne!(world.character().bounds(), in_the_air);
}

#[test]
fn a_lost_game_starts_again_on_jump() {
    let mut level = level();
    level.character(Spec::new().set("respawns", false));
    let mut world = World::new(&Game::new([level]).unwrap().with_flow(Flow::default()));
    assert_eq!(next_screen(&mut world, Input::LEFT), "death");
    assert_eq!(next_screen(&mut world, Input::NONE), "death");
    assert_eq!(next_screen(&mut world, Input::JUMP), "play");
    assert_eq!(world.character().bounds().position(), (1, 1).into());
}

#[test]
fn one_state_can_be_replaced() {
    let logo = Screen::new("logo", "").with(Wait::seconds(1)).freezing().named("title");
    let mut world = World::new(&game().with_flow(titled().with(logo)));
    assert_eq!((world.screen(), world.screen_words()), ("logo", None));
    assert_eq!((next_screen(&mut world, Input::JUMP), world.tick()), ("play".into(), 60));
}

#[test]
fn the_title_can_be_skipped_without_a_tick() {
    let mut world = World::new(&game().with_flow(titled()));
    world.skip_title();
    hold(&mut world, 1, Input::RIGHT);
    assert!(world.screen() == "play" && world.character().bounds().left > 1);
    let before = world.hash();
    world.skip_title();
    assert_eq!((world.hash(), world.chip_errors()), (before, &[][..]));
}

#[test]
fn a_caption_outlasts_the_timer_of_the_one_that_it_replaced() {
    let mut world = World::new(&game());
    world.show_caption("first", 0.5);
    idle(&mut world, 20);
    world.show_caption("second", 1);
    idle(&mut world, 59);
    assert_eq!(world.caption(), Some("second"));
    idle(&mut world, 1);
    assert_eq!(world.caption(), None);
}

#[test]
fn the_stock_flow_is_told_from_a_games_own_chips() {
    let stock = game().with_flow(titled());
    assert!(!game().has_own_chips() && !stock.has_own_chips());
    let altered = game().with_flow(titled().with(Forever.named("title")));
    assert!([stock.with_chip(Forever), altered].iter().all(Game::has_own_chips));
}
