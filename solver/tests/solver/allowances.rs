//! What the bound assumes of rules, offers and chips. Each allowance is needed, and costs no more
//! proofs than it must.

use std::time::Duration;

use gamma_engine::chips::*;
use gamma_engine::prelude::*;
use gamma_solver::{Answer, Goal, Solver};

use crate::bound::{assert_allowed, is_proven};
use crate::drawing::written;
use crate::seams::played;

/// The door is on a cliff 5 high. A villager is at hand, and a hermit is sealed in.
const CLIFF: &str =
    "#.........D#### #.......####### #.......####h.# #.......####..# #.......#######
    #v..@...####### ###############";
/// The same, with the door behind a gate, or behind the [`wall`] of a level that has it.
const GATE: &str = "############### #.......G..#h.# #v..@...G.D#..# ###############";
const WALL: &str = "############### #..........#h.# #v..@.....D#..# ###############";

/// A wall that is an entity, so that a rule can remove it.
fn wall(rows: &str) -> &'static str {
    let wall = "{ tags = ['wall'], left = 8, bottom = 1, width = 1, height = 2 }";
    if rows == WALL { wall } else { "" }
}

/// A level with one rule that `who` sets off by being used.
fn using(rows: &str, who: &str, steps: &str) -> Game {
    let types =
        "types = { wings = { type = 'air_jump', air_jump_height = 4 }, boots = { jump_height = 6 },
        coin = { type = 'score_collectable', width = 1, height = 1 },
        step = { type = 'platform', width = 1, height = 3 } }";
    let rule = format!("rules.it = {{ on = 'used', who = '{who}', do = [{steps}] }}");
    written(rows, &format!("entities = [{}]\nvalues.flag = false\n{types}\n{rule}", wall(rows)))
}

/// What keeps the bound from proving that a game cannot be finished.
fn reason(game: &Game) -> Option<String> {
    match Solver::new(game).time(Duration::ZERO).solve(&Goal::End).unwrap() {
        Answer::Undecided(_, doubt) => doubt.unknown_rule,
        _ => None,
    }
}

#[test]
fn rules_that_cannot_affect_motion_cost_no_proof() {
    let steps = "{ say = 'Hello.' }, { set = { flag = true } }, { add = { score = 1 } }, { wait = 1 },
        { look_at = 'door' }, { emit = 'ahoy' }, { heal = 1, entity = 'character' }, { tag = 'met' },
        { hurt = 1, entity = 'character' }, { spawn = 'coin' }, { ask = 'Well?', choices = [{ text = 'No' }] }";
    assert!(is_proven(&using(CLIFF, "villager", steps), &Goal::End));
}

#[test]
fn an_action_is_allowed_for_only_where_its_who_can_be_reached() {
    for (rows, step) in [
        (GATE, "{ open = 'gate' }"),
        (
            GATE,
            "{ ask = 'Well?', choices = [{ text = 'No' }, { text = 'Yes', do = { open = 'gate' } }] }",
        ),
        (WALL, "{ remove = 'wall' }"),
        (WALL, "{ hurt = 1, entity = 'wall' }"),
        (WALL, "{ move_to = [9, 1], entity = 'character' }"),
        (WALL, "{ move_to = 'door', entity = 'other' }"),
        (WALL, "{ go = 'beyond.toml' }"),
        (WALL, "{ wait = 1 }, { finish = true }"),
        (CLIFF, "{ grant = 'air_jump', entity = 'character' }"),
        (CLIFF, "{ grant = 'wings', entity = 'other' }"),
        (CLIFF, "{ grant = 'boots', entity = 'character' }"),
        (CLIFF, "{ launch = [0, 30], entity = 'character' }"),
    ] {
        println!("{step}");
        let game = using(rows, "villager", step);
        assert_allowed(&game);
        assert_eq!(reason(&game), None);
        assert!(is_proven(&using(rows, "hermit", step), &Goal::End));
    }
}

#[test]
fn an_allowance_is_no_greater_than_its_action() {
    let higher = CLIFF.replace("#v", &("#.......####### ".repeat(6) + "#v"));
    for (rows, step) in [
        (&*higher, "{ grant = 'wings', entity = 'character' }"),
        (CLIFF, "{ grant = 'crouch', entity = 'character' }"),
        (CLIFF, "{ remove = true }"),
        (WALL, "{ move_to = [6, 1], entity = 'character' }"),
        (
            WALL,
            "{ launch = [90, 30], entity = 'character' }, { grant = 'boots', entity = 'character' }",
        ),
        (GATE, "{ close = 'gate' }"),
    ] {
        assert!(is_proven(&using(rows, "villager", step), &Goal::End), "{step}");
    }
}

#[test]
fn an_action_with_no_allowance_is_named_if_it_can_happen() {
    for (key, step) in [
        ("set_tile", "{ set_tile = 'platform', at = [7, 2] }"),
        ("spawn", "{ spawn = 'step', at = [7, 1] }"),
        ("become", "{ become = 'spring' }"),
        ("tag", "{ tag = 'ladder' }"),
        ("grant", "{ grant = 'spring' }"),
        ("revoke", "{ revoke = 'dash', entity = 'character' }"),
        ("launch", "{ launch = [0, 1] }"),
        ("move_to", "{ move_to = [7, 2] }"),
        ("move_to", "{ move_to = [9, 2], entity = 'character' }"),
    ] {
        let named = format!("`{key}` in the rule `it`");
        assert_eq!(reason(&using(CLIFF, "villager", step)), Some(named));
        assert!(is_proven(&using(CLIFF, "hermit", step), &Goal::End), "{step}");
    }
}

#[test]
fn a_rule_waits_for_the_value_or_the_event_that_another_makes() {
    for (step, trigger) in [
        ("{ set = { flag = true } }", "if = { values = { flag = true } }"),
        ("{ emit = 'ahoy' }", "on = 'ahoy', who = 'character'"),
    ] {
        let game = |who| {
            let step = step.replace("'ahoy'", "'ahoy', entity = 'character'");
            let first = format!("rules.a = {{ on = 'used', who = '{who}', do = {step} }}");
            let second = format!("rules.b = {{ {trigger}, do = {{ open = 'gate' }} }}");
            written(GATE, &format!("values.flag = false\n{first}\n{second}"))
        };
        assert_allowed(&game("villager"));
        assert!(is_proven(&game("hermit"), &Goal::End));
    }
}

#[test]
fn a_rule_may_fire_with_no_touch_of_the_character() {
    let rule = |rule| written(GATE, &format!("{rule}\nrules.it.do = {{ open = 'gate' }}"));
    assert_allowed(&rule("rules.it.every = 1\nrules.it.who = 'hermit'"));
    let entered = "rules.it.on = 'entered'\nrules.it.who = 'hermit'";
    assert!(is_proven(&rule(entered), &Goal::End));
    // An enemy walks into the hermit's region.
    let walker = "entities = [{ type = 'enemy', heading = 'left', left = 13, bottom = 1, width = 0.5, height = 1.5 }]
        rules.it.on = 'entered'\nrules.it.who = 'enemy'";
    assert_allowed(&rule(walker));
    // The villager is given the name that the rule is about.
    assert_allowed(&rule(
        "rules.a = { every = 1, do = { tag = 'hermit', entity = 'villager' } }
        rules.it.on = 'used'\nrules.it.who = 'hermit'",
    ));
}

#[test]
fn a_tag_may_bring_a_gate_under_a_switch() {
    let game = |who| {
        let switch = "entities = [{ type = 'switch', opens = 'red', left = 6, bottom = 1, width = 1, height = 1, latches = false, open_time = 3 },
            { type = 'gate', tags = ['red'], left = 13, bottom = 2, width = 1, height = 1 }]";
        let rule = format!(
            "rules.it = {{ on = 'used', who = '{who}', do = {{ tag = 'red', entity = 'gate' }} }}"
        );
        written(GATE, &format!("{switch}\n{rule}"))
    };
    assert_allowed(&game("villager"));
    assert!(is_proven(&game("hermit"), &Goal::End));
}

#[test]
fn offers_are_allowed_for_where_they_can_be_reached() {
    let pickup = |left, bottom| {
        let place = format!("left = {left}, bottom = {bottom}, width = 1, height = 1");
        written(
            CLIFF,
            &format!("entities = [{{ type = 'collectable', grants = 'air_jump', {place} }}]"),
        )
    };
    assert_allowed(&pickup(6, 1));
    assert!(is_proven(&pickup(13, 3), &Goal::End));
    let toll = "entities = [{ type = 'gate', costs = { score = 1 }, left = 8, bottom = 1, width = 1, height = 2 }]";
    let rows = GATE.replace('G', ".").replace('v', "o");
    assert_allowed(&written(&rows, toll));
    assert!(is_proven(
        &written(&rows.replace("@..", "@.#").replace("#.......", "#.....#."), toll),
        &Goal::End
    ));
}

#[test]
fn with_water_ledges_or_a_sword_only_walls_are_proven() {
    let water = "character.type = 'swim'\nentities = [{ type = 'water', left = 6, bottom = 1, width = 2, height = 5 }]";
    assert_allowed(&written(CLIFF, water));
    let wind = "entities = [{ type = 'zone', wind = [0, 9], left = 6, bottom = 1, width = 2, height = 5 }]";
    assert_allowed(&written(CLIFF, wind));
    assert_allowed(&written(CLIFF, "character = { type = 'ledge_grab', height = 1.9 }"));
    for text in [
        water,
        wind,
        "character = { type = ['melee', 'ledge_grab'], health = 2, knockback = [9, 9] }",
    ] {
        assert!(is_proven(&written(GATE, text), &Goal::End), "{text}");
    }
}

#[test]
fn a_chip_costs_the_proofs_unless_it_cannot_affect_motion() {
    let with = |chip: Part| written(CLIFF, "").with_chip(chip);
    let caption = || Run::new(|cx| cx.world.show_caption("Go!", 1));
    let talk = || Dialogue::new(["Ready?"]).choice(Choice::new("Yes"));
    let intro = Sequence::new().with(Wait::seconds(1).freezing()).with(talk());
    assert!(is_proven(&with(Race.with(intro).with(caption().motionless())), &Goal::End));
    for (chip, name) in [
        (Sequence::new().with(Wait::seconds(1)).with(caption()), "Run"),
        (talk().choice(Choice::new("No").then(caption().named("sulk"))).into(), "sulk"),
        (Forever.makes("anything", |()| Forever), "Forever"),
    ] {
        assert_eq!(reason(&with(chip)), Some(format!("the chip `{name}`")));
    }
}

#[test]
fn a_rule_may_keep_a_plate_from_closing_its_gate() {
    let game = |step| {
        let plate = "{ type = 'switch', opens = 'red', latches = false, left = 2, bottom = 1, width = 1, height = 1 }";
        let gate = "{ type = 'gate', tags = ['red'], left = 8, bottom = 1, width = 1, height = 2 }";
        let rule = format!("rules.it = {{ on = 'opened', who = 'gate', do = {step} }}");
        written(WALL, &format!("entities = [{plate}, {gate}]\n{rule}"))
    };
    assert!(is_proven(&game("{ wait = 1 }"), &Goal::End));
    for step in ["{ remove = 'switch' }", "{ untag = 'red' }"] {
        let game = game(step);
        assert!(played(&game, &[(20, Input::LEFT), (120, Input::RIGHT)]).is_finished(), "{step}");
        assert!(!is_proven(&game, &Goal::End), "{step}");
    }
}

#[test]
fn a_rule_may_bring_a_key_out_of_a_pit() {
    let game = |step| {
        let rows = format!("####### #@..GD# {} #######", "##.#### ".repeat(5));
        let key = "{ type = 'key', left = 2, bottom = 1, width = 1, height = 1 }";
        let thorn = "types.thorn = { tags = ['deathtouch'], solid = false, width = 1, height = 1 }";
        let rule = format!("rules.it = {{ on = 'collected', who = 'key', do = {step} }}");
        written(&rows, &format!("entities = [{key}]\n{thorn}\n{rule}"))
    };
    assert!(is_proven(&game("{ wait = 1 }"), &Goal::End));
    for step in [
        "{ hurt = 1, entity = 'character' }",
        "{ move_to = [3, 6], entity = 'character' }",
        "{ spawn = 'thorn' }",
    ] {
        assert!(!is_proven(&game(step), &Goal::End), "{step}");
    }
}

#[test]
fn a_rule_or_a_choice_waits_for_the_score_that_it_asks_for() {
    let (rich, open) =
        ("if = { entity = 'character', score = { min = 2 } }", "do = { open = 'gate' }");
    let alms = "{ text = 'Alms', do = { add = { score = -1 } } }";
    let shop =
        format!("do = {{ ask = 'Well?', choices = [{alms}, {{ text = 'Buy', {rich}, {open} }}] }}");
    for rule in [format!("{rich}, {open}"), shop] {
        let rule = format!("rules.it = {{ on = 'used', who = 'villager', {rule} }}");
        let game = |coins| written(&GATE.replace("v..@", coins), &rule);
        assert!(is_proven(&game("v.o@"), &Goal::End));
        assert_allowed(&game("voo@"));
    }
}
