//! What the tools show of a game's rules.

use serde_json::json;

use crate::folder::Folder;

fn meadow_with(rules: &str) -> Folder {
    let folder = Folder::meadow();
    folder.write("meadow.toml", folder.read("meadow.toml") + "[values]\ncoins = 0\n" + rules);
    folder
}

const COUNT: &str = "[rules.count]\non = 'collected'\ndo = { add = { coins = 1 } }\n";

#[test]
fn a_trace_shows_the_values_and_the_rules_that_fired() {
    let states = meadow_with(COUNT).gamma("run meadow.toml --inputs door.tape --trace").json();
    let fired = Vec::from_iter(states.iter().filter(|state| state["rules"] != json!([])));
    assert!(
        matches!(fired[..], [state] if state["rules"] == json!(["count"]) && state["values"] == json!({ "coins": 1 }))
    );
    assert_eq!(states[0]["values"], json!({ "coins": 0 }));
}

#[test]
fn a_failing_scenario_names_the_rules_that_fired_last() {
    let folder = meadow_with(COUNT);
    folder
        .scenario("quit_at = 20\nexpect = [{ tick = 25, values = { coins = 2 } }]")
        .exits(1)
        .prints("by tick 25: `count` at tick ");
    folder
        .scenario("expect = [{ tick = 2, values = { coins = 1 } }]")
        .exits(1)
        .prints("no rule had fired by tick 2");
}

#[test]
fn a_scenarios_names_are_still_checked_in_a_game_with_rules() {
    let folder = meadow_with(COUNT);
    folder
        .scenario("never = [{ values = { coin = 2 } }]")
        .exits(2)
        .complains("did you mean `coins`?");
    folder
        .scenario("expect = [{ tagged = 'dor', count = 0 }]")
        .exits(2)
        .complains("did you mean `door`?");
    folder
        .scenario("never = [{ screen = 'dialog' }]")
        .exits(2)
        .complains("did you mean `dialogue`?");
}

#[test]
fn a_rule_that_runs_away_fails_a_run_and_a_scenario() {
    let folder = meadow_with(
        "[rules.begin]\non = 'jumped'\ndo = { emit = 'echo' }\n[rules.echo]\non = 'echo'\ndo = { emit = 'echo' }",
    );
    folder
        .gamma("run meadow.toml --inputs door.tape")
        .exits(1)
        .complains("the rule `echo` fires without end");
    folder
        .scenario("expect = [{ finished = true }]")
        .exits(1)
        .prints("the rule `echo` fires without end");
}

#[test]
fn the_solver_does_not_rule_out_what_a_rule_allows() {
    let folder = meadow_with(
        "[rules.lift]\non = 'collected'\ndo = { move_to = 'exit', entity = 'character' }",
    );
    folder.edit("meadow.toml", "jump_height = 3.25", "jump_height = 1");
    folder.gamma("solve meadow.toml").exits(0);
}
