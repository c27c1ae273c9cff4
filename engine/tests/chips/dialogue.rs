use gamma_engine::Focus;

use super::*;

/// Presses each action in turn, and lets go after each.
fn tap(world: &mut World, actions: &[Input]) {
    for &action in actions {
        hold(world, 1, action);
        idle(world, 1);
    }
}

/// The page, and then each choice: `>` marks the highlighted one, and brackets a disabled one.
fn shown(world: &World) -> String {
    let Some(shown) = world.dialogue() else { return "closed".into() };
    let choices = shown.choices().iter().enumerate().map(|(index, it)| {
        let mark = if index == shown.selected { ">" } else { "" };
        if it.is_enabled { format!(" {mark}{}", it.text) } else { format!(" {mark}({})", it.text) }
    });
    format!("{}{}", shown.text, String::from_iter(choices))
}

fn coins(world: &World) -> Fixed {
    world.value("coins").and_then(Data::as_number).unwrap_or_default()
}

fn shop() -> Part {
    let ware = |name: &'static str, price: i32| {
        let buy = Run::new(move |cx| {
            cx.world.set_value("coins", coins(cx.world) - price);
            cx.world.set_value(name, true);
        });
        let choice = Choice::new(name).then(buy).stays();
        let choice = choice.enabled_if(move |cx| coins(cx.world) >= price);
        choice.shown_if(move |cx| cx.world.value(name).is_none())
    };
    let wares = [ware("rope", 2), ware("sword", 9), ware("lamp", 1)];
    let menu = wares.into_iter().fold(Dialogue::menu("Shop"), Dialogue::choice);
    Sequence::new().with(Run::new(|cx| cx.world.set_value("coins", 3))).with(menu.cancellable())
}

#[test]
fn jump_turns_pages_while_the_world_stands_still() {
    let mut world = world(Dialogue::new(["One", "Two"]).speaker("Elder"));
    let start = world.character().bounds();
    hold(&mut world, 20, Input::RIGHT);
    assert_eq!((world.screen(), &*shown(&world)), ("dialogue", "One"));
    hold(&mut world, 20, Input::JUMP);
    assert_eq!(shown(&world), "Two", "holding jump turns one page");
    idle(&mut world, 1);
    hold(&mut world, 20, Input::JUMP);
    assert_eq!((world.screen(), &*shown(&world)), ("play", "closed"));
    assert_eq!(world.character().bounds(), start, "the last press makes nobody jump");
    assert_eq!(world.ticks_in_play(), 19);
}

#[test]
fn a_choice_is_the_signal_and_what_it_starts_runs_in_a_moving_world() {
    let log = Log::default();
    let question = Dialogue::new(["Well?"])
        .choice(Choice::new("Yes"))
        .choice(Choice::new("Never").shown_if(|_| false))
        .choice(Choice::new("Later").then(Wait::ticks(5).signal("late")));
    let start = world(Sequence::new().with(question).with(log.mark("end")));
    let mut world = start.clone();
    tap(&mut world, &[Input::DASH, Input::JUMP]);
    assert_eq!(log.take(), "end@3 Yes");

    world.restore(&start);
    tap(&mut world, &[Input::UP]);
    assert_eq!(shown(&world), "Well? Yes >Later");
    tap(&mut world, &[Input::DOWN, Input::DOWN, Input::JUMP]);
    assert!(!world.is_frozen());
    idle(&mut world, 9);
    assert_eq!(log.take(), "end@12 late");
}

#[test]
fn a_shop_stays_open_and_follows_its_conditions() {
    let mut world = world(shop());
    assert_eq!((world.screen(), &*shown(&world)), ("menu", "Shop >rope (sword) lamp"));
    tap(&mut world, &[Input::JUMP, Input::JUMP]);
    assert_eq!((&*shown(&world), coins(&world)), ("Shop >(sword) lamp", 1.into()));
    let mut other = world.clone();
    tap(&mut other, &[Input::DASH]);
    assert_eq!(shown(&other), "closed");
    tap(&mut world, &[Input::DOWN, Input::JUMP]);
    assert_eq!((&*shown(&world), world.ticks_in_play()), ("Shop >(sword)", 0));
    tap(&mut world, &[Input::JUMP]);
    assert_eq!(shown(&world), "closed", "nobody is stuck with nothing to choose");
}

#[test]
fn dialogues_take_turns_in_either_order_and_one_that_is_removed_closes() {
    let late = Sequence::new().with(Wait::ticks(1)).with(Dialogue::new(["C"]));
    let all = console().with(late).with(Dialogue::new(["A"])).with(Dialogue::new(["B"]));
    let mut world = world(all.with(Dialogue::new(["D"]).named("d").spare()));
    idle(&mut world, 2);
    for expected in ["A", "B", "C", "closed"] {
        assert_eq!(shown(&world), expected);
        tap(&mut world, &[Input::JUMP]);
    }
    command(&mut world, "add", "d");
    assert_eq!(shown(&world), "D");
    command(&mut world, "remove", "d");
    assert_eq!((world.screen(), world.is_frozen()), ("play", false));
}

#[test]
fn a_dialogue_waits_under_the_pause_screen() {
    let game = game().with_flow(Flow::default()).with_chip(Dialogue::new(["One", "Two"]));
    let mut world = World::new(&game);
    tap(&mut world, &[Input::PAUSE, Input::JUMP]);
    assert_eq!(world.screen(), "pause");
    tap(&mut world, &[Input::PAUSE]);
    assert_eq!((world.screen(), &*shown(&world)), ("dialogue", "One"));
}

#[test]
fn a_saved_snapshot_holds_a_menu_at_every_tick_and_browsing_allocates_nothing() {
    let (mut world, mut copy) = (world(shop()), world(shop()));
    for action in [Input::DOWN, Input::DOWN, Input::JUMP, Input::UP, Input::JUMP, Input::DASH] {
        copy.load(&world.save()).unwrap();
        [&mut world, &mut copy].into_iter().for_each(|world| tap(world, &[action]));
        assert_eq!((world.hash(), shown(&world)), (copy.hash(), shown(&copy)));
    }
    let mut world = super::world(shop());
    let mut browse = || tap(&mut world, &[Input::DOWN, Input::UP]);
    browse();
    assert_eq!(allocation_counter::measure(browse).count_total, 0);
}

#[test]
fn a_focus_lasts_its_time_and_a_prompt_one_tick() {
    let mut world = World::new(&game());
    let coin = world.find("coin").unwrap().handle();
    world.look_at(coin, 0.5);
    world.show_prompt(coin, "Take");
    world.show_prompt(coin, "Leave");
    assert_eq!(world.prompts(), [(coin, "Take".into())]);
    idle(&mut world, 29);
    assert_eq!((world.focus(), world.prompts().len()), (Some(Focus::Entity(coin)), 0));
    idle(&mut world, 1);
    assert_eq!(world.focus(), None);
    world.look_at(Vector::ZERO, 0);
    idle(&mut world, 30);
    assert_eq!(world.focus(), Some(Focus::Point(Vector::ZERO)));
    world.look_back();
    assert_eq!(world.focus(), None);
}
