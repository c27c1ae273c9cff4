//! What lasts of rules: through saves, and through edits of the game.

use gamma_engine::{Blocks, Input, World};
use gamma_levels::Save;

use super::{YARD, count, play, yard};
use crate::world;

const RULES: &str = "
rules.first = { on = 'jumped', once = true, do = { add = { count = 1 } } }
rules.near = { who = 'elder', if = { distance = { max = 20 } }, do = { add = { count = 10 } } }
rules.bats = { every = 0.4, do = { spawn = 'bat', at = [4, 1] } }
rules.fade = { on = 'spawned', who = 'bat', do = [{ wait = 0.6 }, { remove = true }, { add = { count = 100 } }] }
rules.gate = { every = 0.7, who = 'exit', do = [{ open = true }, { wait = 0.3 }, { close = true }] }
";

fn continued(text: &str, mut world: World) -> World {
    world.resume(&Save::from_text(text, world.game()).unwrap().progress);
    world
}

#[test]
fn quitting_changes_nothing_that_rules_do() {
    let outcome = |quits_at| {
        let mut world = yard(RULES);
        for tick in 0..160 {
            if tick == quits_at {
                world = continued(&Save::of(&world).to_text(), world);
            }
            world.step(&[if tick % 70 == 5 { Input::JUMP } else { Input::NONE }]);
        }
        (count(&world), world.entities().count(), world.find("exit").unwrap().is_present())
    };
    assert_eq!(outcome(-1), (511.0, 5, true));
    (0..159).step_by(3).for_each(|tick| assert_eq!(outcome(tick), outcome(-1), "{tick}"));
}

#[test]
fn a_save_that_is_not_played_is_saved_again_as_it_was() {
    let mut world = yard(RULES);
    play(&mut world, Input::JUMP, 50);
    let text = Save::of(&world).to_text();
    assert_eq!(continued(&text, yard(RULES)).progress().chips, world.progress().chips);
}

/// The sample was written after 50 ticks, with `first` spent, `near` holding and three lists running.
#[test]
fn a_frozen_save_goes_on_in_a_game_that_has_gained_a_rule() {
    let added =
        "rules.a_new = { if = { values = { count = 111 } }, do = { add = { count = 1000 } } }";
    let mut world = continued(include_str!("version_3.txt"), yard(&format!("{RULES}{added}")));
    assert!(!world.find("exit").unwrap().is_present());
    play(&mut world, Input::NONE, 2);
    play(&mut world, Input::JUMP, 10);
    assert_eq!(count(&world), 1111.0);
    assert!(world.find("exit").unwrap().is_present() && world.chip_errors().is_empty());
}

/// The yard with one more entity, whose id is `it`.
fn yard_with(fields: &str, rules: &str) -> World {
    let it = format!("[{{ id = 'it', bottom = 3, width = 1, height = 1, {fields} }},");
    world(&(YARD.replacen('[', &it, 1) + rules))
}

#[test]
fn a_launched_platform_sets_off_again_in_a_level_that_has_been_edited() {
    let rule = "rules.a = { on = 'arrived', do = { launch = [0, 1], entity = 'it' } }";
    let mut world = yard_with("left = 3", rule);
    play(&mut world, Input::NONE, 30);
    let mut world = continued(&Save::of(&world).to_text(), yard_with("left = 4", rule));
    play(&mut world, Input::NONE, 60);
    assert_eq!(world.find("it").unwrap().bounds().position(), (4, 4).into());
}

#[test]
fn every_built_in_tag_stays_as_a_rule_left_it() {
    for (tag, _) in Blocks::tags().filter(|it| it.0 != "character") {
        for (verb, tags) in [("tag", String::new()), ("untag", format!("'{tag}'"))] {
            let mut world = yard_with(
                &format!("left = 4, tags = [{tags}], limit_left = 2, limit_right = 7"),
                &format!(
                    "rules.a = {{ every = 0.1, once = true, do = {{ {verb} = '{tag}', entity = 'it' }} }}"
                ),
            );
            play(&mut world, Input::NONE, 10);
            let quit = continued(&Save::of(&world).to_text(), world.clone());
            let [played, quit] = [world, quit].map(|mut world| {
                play(&mut world, Input::NONE, 6);
                let it = world.find("it").unwrap();
                // A save leaves out what a body has yet to move of one step.
                let place =
                    [it.bounds().left, it.bounds().bottom].map(|it| (it.to_f64() * 100.0).round());
                (it.has_tag(tag), place, it.velocity())
            });
            assert_eq!((played.0, played), (verb == "tag", quit), "{verb} {tag}");
        }
    }
}

/// Plays the list `old` for half a second, and goes on from there with `new`. In both, `A1` adds 1 to
/// the count, `S1` adds 1 to the score, and `W` waits for a second. `taps` turn pages before the save.
/// Gives the count and the score at the end.
fn outcome_of_edit(old: &str, taps: usize, new: &str) -> (f64, u32) {
    let game = |list: &str| {
        let step = |word: &str| match word.split_at(1) {
            ("A", amount) => format!("{{ add = {{ count = {amount} }} }},"),
            ("S", amount) => format!("{{ add = {{ score = {amount} }} }},"),
            ("W", _) => "{ wait = 1 },".into(),
            ("!", words) => format!("{{ say = '{words}' }},"),
            ("?", words) => format!("{{ ask = '{words}', choices = ["),
            ("[", text) => format!("{{ text = '{text}', do = ["),
            _ => "] },".into(),
        };
        let steps = String::from_iter(list.split_whitespace().map(step));
        yard(&format!("rules.a = {{ on = 'arrived', do = [{steps}] }}"))
    };
    let tap = |world: &mut World, times| {
        for _ in 0..times {
            play(world, Input::NONE, 20);
            play(world, Input::JUMP, 1);
        }
    };
    let mut world = game(old);
    tap(&mut world, taps);
    play(&mut world, Input::NONE, 30);
    assert_eq!(world.running_rules().count(), 1, "{old}");
    let mut world = continued(&Save::of(&world).to_text(), game(new));
    tap(&mut world, 20);
    assert!(world.running_rules().count() == 0 && world.chip_errors().is_empty(), "{new}");
    (count(&world), world.character().score())
}

#[test]
fn an_edit_to_a_list_neither_repeats_an_action_nor_loses_one() {
    let edits = [
        "!Hi A10 !Gift A1",
        "!Hello !Hi A10 !Gift A1",
        "A10 !Gift A1",
        "!Gift A1",
        "S5 !Hi A20 !Gift A1",
        "!Hi A10 A1",
        "!Hullo A10 !Present A1",
        "A10 !Gift A1 !Hi",
        "!Hi A10 A1 !Gift",
        "A7 !Hi A10 !Gift A1",
    ];
    for new in edits {
        assert_eq!(outcome_of_edit("!Hi A10 !Gift A1", 1, new), (11.0, 0), "{new}");
    }
    assert_eq!(outcome_of_edit("A10 W A1", 0, "W A10 W A1 S5"), (11.0, 5));
    assert_eq!(outcome_of_edit("S5 W A1", 0, "W S5 A1"), (1.0, 5), "a done action has moved on");
    assert_eq!(outcome_of_edit("A1 S5 W", 0, "W S5 A1"), (1.0, 5), "nothing is left");
}

#[test]
fn an_edit_to_a_question_keeps_the_list_in_the_answer_that_was_chosen() {
    let edits = [
        ("?Buy [Yes A10 W A1 ] [No A100 ] ] S5", 11.0),
        ("!Hi ?Buy [No A100 ] [Yes !Good A10 W A1 ] ] S5", 11.0),
        ("?Want [Yes A10 W A1 ] [No A100 ] ] S5", 11.0),
        ("?Buy [Sure A10 W A1 ] [No A100 ] ] S5", 11.0),
        ("?Buy [Yes A10 ] [No A100 ] ] S5", 10.0),
        ("?Buy [No A100 ] ] S5", 10.0),
        ("S5", 10.0),
    ];
    for (new, count) in edits {
        assert_eq!(outcome_of_edit(edits[0].0, 1, new), (count, 5), "{new}");
    }
}

/// The sample was written half way through the wait, before the rule had its two `say`s.
#[test]
fn a_frozen_save_finds_its_place_in_a_list_that_has_been_edited() {
    let rule = "rules.shop = { on = 'arrived', do = [{ say = 'Hi.' }, { ask = 'Buy?', choices = [
        { text = 'Yes', do = [{ say = 'Good.' }, { add = { count = 10 } }, { open = 'exit' }, { wait = 1 }, { add = { count = 1 } }] },
    ] }, { add = { score = 5 } }] }";
    let mut world = continued(include_str!("version_3_outline.txt"), yard(rule));
    play(&mut world, Input::NONE, 29);
    assert_eq!(count(&world), 10.0);
    play(&mut world, Input::NONE, 1);
    assert_eq!((count(&world), world.character().score()), (11.0, 5));
}
