//! `quit_at`: Continue is a respawn, in the game as the player left it.

use crate::folder::Folder;

const LEGEND: &str = r##"
[tiles.legend]
"#" = "platform"
"@" = "spawn"
o = "score_collectable"
k = "key"
C = "checkpoint"
S = "switch"
E = "door"
"##;
const EVERY_WAY: &str = "variants = ['mirrored', 'reordered', 'shifted']\nsync_test = true";

/// Each level is a path, a row that has a floor below it, and what its `D` is.
fn game(levels: &[(&str, &str, &str)]) -> Folder {
    let folder = Folder::new();
    let paths: Vec<_> = levels.iter().map(|level| level.0).collect();
    folder.write("game.toml", format!("levels = {paths:?}\n{LEGEND}"));
    for (path, row, leads_to) in levels {
        let door = format!("D = {{ type = 'door', level = '{leads_to}' }}");
        let legend = format!("{{ {door}, G = {{ type = 'gate', id = 'gate' }} }}");
        let floor = "#".repeat(row.len());
        folder.write(path, format!("tiles.legend = {legend}\ntiles.rows = ['{row}', '{floor}']"));
    }
    folder
}

#[test]
fn a_gate_stays_open_behind_a_checkpoint() {
    let folder = game(&[("a.toml", "E..@.S.G..C....#", "a")]);
    let scenario = format!(
        r#"{EVERY_WAY}
        inputs = "90 right\n1\n120 left"
        quit_at = 90
        expect = [
          {{ tick = 90, left.above = 13 }},
          {{ tick = 91, x = 10.5 }},
          {{ event = 'switched', count = 1 }},
          {{ finished = true }},
        ]"#
    );
    folder.write("a.test.toml", scenario).gamma("test").exits(0);
    folder.edit("a.test.toml", "quit_at = 90", "").gamma("test").exits(1).prints("tick 91: `x`");
}

#[test]
fn a_key_that_was_used_in_another_level_is_not_lost() {
    let folder = game(&[
        ("a.toml", "#@.k..D#", "hub"),
        ("hub.toml", "#D..@..G..........................E#", "bonus"),
        ("bonus.toml", "#o@....D#", "hub"),
    ]);
    let scenario = format!(
        r#"{EVERY_WAY}
        inputs = "84 right\n132 left\n360 right"
        quit_at = [200, 216]
        expect = [{{ tick = 201, level = 'bonus' }}, {{ finished = true, score = 1 }}]"#
    );
    folder.write("a.test.toml", scenario).gamma("test").exits(0);
}

#[test]
fn play_goes_on_in_the_right_one_of_two_levels_with_one_file_name() {
    let folder = game(&[
        ("forest/1.toml", "#@.o.....D#", "../cave/1.toml"),
        ("cave/1.toml", "#o@..o.o.#.E", "1.toml"),
    ]);
    folder.edit("cave/1.toml", ", level = '1.toml'", "");
    let scenario = format!(
        r#"{EVERY_WAY}
        inputs = "130 right\n60 right\n90 left"
        quit_at = [130, 190]
        always = {{ from = 130, level = 'cave/1' }}
        expect = [{{ tick = 131, left.below = 3 }}, {{ score = 4 }}]"#
    );
    folder.write("a.test.toml", scenario).gamma("test").exits(0);
}

#[test]
fn a_run_goes_on_past_its_last_quit() {
    let folder = Folder::meadow();
    let scenario = "level = 'meadow.toml'\ninputs = '30 right'\nquit_at = 30\nexpect = { left = 1, score = 1 }";
    folder.write("a.test.toml", scenario).gamma("test").exits(0);
    folder
        .scenario("ticks = 30\nquit_at = 30\nexpect.score = 1")
        .exits(2)
        .complains("raise `ticks`");
}

#[test]
fn a_rule_that_failed_before_a_quit_fails_the_scenario() {
    let faults = [
        ("{ set_tile = 'platform', at = [50, 1] }", "tick 1: the rule `a` failed"),
        ("{ emit = 'jumped_again' }", "tick 1: the rule `b` fires without end"),
    ];
    for (action, error) in faults {
        let scenario = format!(
            "inputs = \"1 jump\\n60\"
            quit_at = [20, 40]
            expect.alive = true
            [level]
            tiles = {{ legend = {{ '#' = 'platform', '@' = 'spawn' }}, rows = ['.@.', '###'] }}
            rules.a = {{ on = 'jumped', do = {action} }}
            rules.b = {{ on = 'jumped_again', do = {{ emit = 'jumped_again' }} }}"
        );
        Folder::new().write("a.test.toml", scenario).gamma("test").exits(1).prints(error);
    }
}
