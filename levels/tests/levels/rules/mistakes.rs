//! Every name in a rule is checked, at its line and with a suggestion.

use super::YARD;
use crate::{mistakes_in, open};

/// The inside of a rule, and what its one mistake says.
const CASES: &[(&str, &str)] = &[
    ("on = 'jumpd', do = []", "unknown event `jumpd`; did you mean `jumped`?"),
    ("on = 'alarn', do = { emit = 'alarm' }", "did you mean `alarm`?"),
    ("on = 'used', who = 'eldr', do = []", "unknown id, tag or type `eldr`; did you mean `elder`?"),
    ("on = 'touched', other = 'batt', do = []", "did you mean `bat`?"),
    ("on = 'used', do = []", "`used` needs a `who`"),
    ("on = 'jumped', every = 1, do = []", "give `on` or `every`, not both"),
    ("every = 0.001, do = []", "at least one tick"),
    ("every = 1, prompt = 'Hi', do = []", "only what can be used has a prompt"),
    ("every = 1, other = 'bat', do = []", "`other` needs an event"),
    ("who = 'bat', do = []", "this rule never fires"),
    ("every = 1", "this rule does nothing"),
    ("every = 1, onse = true, do = []", "unknown key `onse`; did you mean `once`?"),
    ("if = { values = { cuont = 1 } }, do = []", "unknown value `cuont`; did you mean `count`?"),
    ("if = { values = { is_on = 1 } }, do = []", "found the number 1"),
    ("if = { is_on = true }, do = []", "write `values = { is_on = ... }`"),
    ("on = 'used', who = 'Statue', do = []", "has as its `id`"),
    ("on = 'splashed', other = 'water', do = []", "nothing in this game has the type `water`"),
    ("on = 'used', who = 'elder', do = { open = ['exit'] }", "a name, or `true`"),
    ("if = { tags = 'dashin' }, do = []", "did you mean `dashing`?"),
    ("if = { entity = 'exti', alive = true }, do = []", "did you mean `exit`?"),
    ("if = { tagged = 'bats', count = 0 }, do = []", "did you mean `bat`?"),
    ("if = { level = 'nowhere' }, do = []", "unknown level `nowhere`"),
    ("if = { screen = 'paws' }, do = []", "unknown screen `paws`"),
    ("if = { tick = 3 }, do = []", "unknown key `tick`"),
    ("if = { hash = 'abc' }, do = []", "cannot depend on the `hash`"),
    ("if = {}, do = []", "this says nothing"),
    ("if = { count = 1 }, do = []", "`count` needs entities to count"),
    ("if = { sees = true }, do = []", "does not say from what"),
];

/// An action, and what its one mistake says.
const ACTIONS: &[(&str, &str)] = &[
    ("wiat = 1", "unknown action `wiat`; did you mean `wait`?"),
    ("entity = 'elder'", "this has no action"),
    ("wait = 1, finish = true", "this has two actions, `wait` and `finish`"),
    ("wait = -1", "a number of seconds"),
    ("wait = 1, at = 'elder'", "unknown key `at`"),
    ("set = { is_onn = true }", "did you mean `is_on`?"),
    ("set = { mood = 3 }", "found the number 3"),
    ("set = { health = 3 }", "write `heal` or `hurt`"),
    ("add = { is_on = 1 }", "`is_on` is not a number"),
    ("grant = 'air_jmp'", "unknown type `air_jmp`; did you mean `air_jump`?"),
    ("grant = 'key'", "would make the character a collectable"),
    ("wait = 1, if = { score = 1 }", "an action has no condition"),
    ("ask = 'Well?', choices = [{ text = 'Buy', stays = true }]", "could never leave"),
    ("become = 'stome'", "did you mean `stone`?"),
    ("untag = 'hiden'", "did you mean `hidden`?"),
    ("hurt = 1, entity = 'other'", "only an event has an `other`"),
    ("launch = [1]", "two numbers"),
    ("remove = false", "a name, or `true`"),
    ("remove = 'bat', entity = 'elder'", "has named its entity already"),
    ("open = 'elder'", "`elder` is not a gate"),
    ("move_to = [0, 99999]", "outside the world"),
    ("spawn = 'stone'", "`stone` cannot be spawned"),
    ("spawn = 'bat', at = 'eldre'", "did you mean `elder`?"),
    ("set_tile = 'stone'", "there is no tile map"),
    ("say = []", "some text"),
    ("say = 'Hi', portrait = 'nobody'", "unknown template `nobody`"),
    ("ask = 'Well?'", "this `ask` has no choices"),
    ("ask = 'Well?', choices = [{ text = 'Yes', do = { opne = 'exit' } }]", "did you mean `open`?"),
    ("emit = 'died'", "is a stock event"),
    ("go = 'nowhere'", "unknown level `nowhere`"),
    ("go = 'a', spawn = 'mian'", "unknown spawn `mian`; did you mean `main`?"),
];

#[test]
fn each_mistake_is_reported_once_at_its_line() {
    let of_actions =
        ACTIONS.iter().map(|(action, says)| (format!("every = 1, do = [{{ {action} }}]"), says));
    let line = format!("a.toml:{}:", YARD.lines().count() + 1);
    let wrong =
        CASES.iter().map(|(rule, says)| ((*rule).into(), says)).chain(of_actions).filter_map(
            |(rule, says)| {
                let found = mistakes_in(&format!("{YARD}rules.a = {{ {rule} }}"));
                let is_right =
                    matches!(&found[..], [only] if only.starts_with(&line) && only.contains(says));
                (!is_right).then_some((rule, found))
            },
        );
    assert_eq!(Vec::from_iter(wrong), []);
}

#[test]
fn values_are_plain_and_are_declared_once() {
    assert!(mistakes_in("values.bag = [1]")[0].contains("true or false, a number, or text"));
    assert!(mistakes_in("values.score = 1")[0].contains("`[character]`"));
    let game = |start| open(&[("game.toml", "values.keys = 0"), ("a.toml", start)], "game.toml");
    assert!(game("values.Keys = 0").is_ok());
    assert!(game("values.Keys = 1").unwrap_err().to_string().contains("two starting values"));
}

#[test]
fn a_gift_to_a_pickup_and_an_unknown_value_in_a_page_are_noted() {
    let rules = "rules.a = { on = 'used', who = 'elder', do = [{ grant = 'dash' }, { say = '{cuont} of {count}' }] }";
    let notes = open(&[("a.toml", &format!("{YARD}{rules}"))], "a.toml").unwrap().notes;
    let notes = Vec::from_iter(notes.iter().map(|note| &note.message));
    assert!(
        matches!(notes[..], [gift, page] if gift.contains("`entity = \"character\"`") && page.contains("did you mean `count`?")),
        "{notes:?}"
    );
}

#[test]
fn a_rule_that_would_quietly_do_something_else_is_noted() {
    let level = YARD.replace("stone = 'platform'", "stone = 'platform', fast = { speed = 9 }");
    for (rule, says) in [
        ("every = 1, do = { say = '{key.jmp} {key.p2.jump}' }", Some("did you mean `jump`?")),
        ("every = 1, who = 'elder', do = { become = 'fast' }", Some("is a platform")),
        ("every = 1, who = 'elder', do = { become = 'stone' }", None),
        ("every = 1, do = { become = 'fast' }", None),
        ("on = 'hurt', who = 'elder', do = []", Some("`elder` starts with none")),
        ("who = 'exit', if = { health = 1 }, do = []", Some("`exit` starts with none")),
        ("on = 'hurt', who = 'character', do = []", None),
        ("if.values.mood = 'clam', do = []", Some("sets `mood` to `clam`; did you mean `calm`?")),
        ("unless.values.mood = 'cross', do = []", Some("nothing sets `mood` to `cross`")),
        ("if.values.mood = 'Calm', do = []", None),
        (
            "if.values.mood = 'cross', do = { ask = '?', choices.text = 'a', choices.do.set.mood = 'cross' }",
            None,
        ),
    ] {
        let text = format!("{level}character.health = 3\nrules.a = {{ {rule} }}");
        let notes = open(&[("a.toml", &text)], "a.toml").unwrap().notes;
        assert_eq!(notes.len(), says.iter().len(), "{rule}: {notes:?}");
        assert!(says.is_none_or(|says| notes[0].message.contains(says)), "{rule}: {notes:?}");
    }
}

#[test]
fn too_many_actions_choices_or_rules_are_refused() {
    let rule = |action: String| format!("rules.a = {{ every = 1, do = [{action}] }}");
    let rules = (0..10_001).map(|number| format!("rules.r{number} = {{ every = 1, do = [] }}\n"));
    for (text, limit) in [
        (rule("{ wait = 1 },".repeat(1001)), "limit of 1000"),
        (rule(format!("{{ ask = '?', choices = [{}] }}", "'a',".repeat(65))), "limit of 64"),
        (rules.collect(), "limit of 10000"),
    ] {
        assert!(matches!(&mistakes_in(&text)[..], [only] if only.contains(limit)), "{limit}");
    }
}
