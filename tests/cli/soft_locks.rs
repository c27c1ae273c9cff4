//! `gamma solve` with `--soft-locks`, `--without` and `--html`, and the same questions in scenarios.

use crate::folder::Folder;

const PIT: &str = r##"
[tiles]
legend = { "#" = "platform", "@" = "spawn", D = "door", o = "score_collectable", "!" = "checkpoint" }
rows = """
o............
#...........#
#...........#
#...........#
#...........#
#...........#
#.@.......D.#
#####...#####
#####...#####
#####...#####
#####...#####
#####...#####
#####.o!#####
#############
"""
"##;

/// The wings are needed for the cliff, and the key for the gate. The spring is not needed.
const CLIFF: &str = r##"
[types]
second_jump = { type = "air_jump" }
wings = { type = "collectable", width = 1, height = 1, grants = "second_jump" }

[tiles]
legend = { "#" = "platform", "@" = "spawn", D = "door", w = "wings", k = "key", G = { type = "gate", height = 12 }, S = { type = "spring", id = "toy", spring_height = 1 } }
rows = """
#...........D#
#..........###
#..........###
#..........###
#..........###
#S@.w.k.G..###
##############
"""
"##;

fn with(level: &str) -> Folder {
    let folder = Folder::new();
    folder.write("a.toml", level);
    folder
}

fn scenario(folder: &Folder, body: &str) -> crate::folder::Ran {
    folder
        .write("a.test.toml", format!("level = 'a.toml'\n{body}"))
        .gamma("test --html all&more.html")
}

#[test]
fn a_soft_lock_fails_with_a_tape_and_none_says_how_much_was_tried() {
    let folder = with(PIT);
    folder.gamma("solve a.toml --soft-locks -o lost.tape").exits(1).prints("checkpoint at [7, 1]");
    let printed = folder.gamma("solve a.toml --soft-locks");
    assert_eq!(printed.exits(1).complains("lost for good").out, folder.read("lost.tape"));
    folder.write("b.test.toml", "level = 'a.toml'\ntape = 'lost.tape'\nexpect.bottom = 1");
    folder.gamma("test b.test.toml").exits(0);
    scenario(&folder, "soft_locks = false").exits(1).prints("checkpoint at [7, 1]");
    assert!(folder.path("a.paths.failed.png").exists());

    folder.edit("a.toml", ".o!", ".o.");
    let ran = folder.gamma("solve a.toml --soft-locks -o none.tape");
    ran.exits(0)
        .prints("no soft-lock found: a way on was found from 1 situation")
        .prints("dead end");
    assert!(!folder.path("none.tape").exists());
    scenario(&folder, "soft_locks = false").exits(0);
    scenario(&folder, "soft_locks = true").exits(2).complains("`false`, or a table");
    scenario(&folder, "soft_locks = { to = 'dor' }").exits(2).complains("did you mean `door`");
}

#[test]
fn a_soft_lock_that_cannot_be_proven_is_undecided() {
    let rule = "[rules.odd]\non = 'jumped'\ndo = { revoke = 'dash', entity = 'character' }";
    let folder = with(&format!("{PIT}{rule}"));
    folder
        .gamma("solve a.toml --soft-locks --seconds 300 -o a.tape")
        .exits(3)
        .prints("suspected soft-lock: no way on was found after reaching the checkpoint");
}

#[test]
fn without_leaves_out_an_id_a_tag_a_type_or_an_ability() {
    let folder = with(CLIFF);
    folder.gamma("solve a.toml --without toy --without gate -o a.tape").exits(0);
    let end =
        &folder.gamma("run a.toml --without toy --without gate --inputs a.tape --json").json()[0];
    assert_eq!(end["finished"], true);
    for needed in ["wings", "KEY", "second_jump", "air_jump"] {
        folder.gamma(&format!("solve a.toml --without toy --without {needed}")).exits(1);
    }
    folder.gamma("solve a.toml --without wigns").exits(2).complains("did you mean `wings`");
    folder.gamma("solve a.toml --without character").exits(2);

    let questions =
        "solvable = [{ without = 'toy' }, { without = ['toy', 'wings'], reachable = false }]";
    scenario(&folder, questions).exits(0);
    scenario(&folder, "solvable.without = 'wigns'").exits(2).complains("a.test.toml:2");

    folder.edit("a.toml", "[types]", "character.type = 'air_jump'\n[types]");
    folder.gamma("solve a.toml --without toy --without wings").exits(0);
    folder.gamma("solve a.toml --without toy --without air_jump").exits(1);
}

#[test]
fn a_goal_that_is_left_out_is_unreachable_and_no_other_takes_its_place() {
    let folder = Folder::new();
    let room = |door: &str| {
        let legend =
            format!("{{ '#' = 'platform', '@' = 'spawn', D = {{ type = 'door', {door} }} }}");
        format!("tiles = {{ rows = ['@..D', '####'], legend = {legend} }}")
    };
    folder.write("game.toml", "levels = ['hall.toml', 'vault.toml']");
    folder.write("hall.toml", room("id = 'secret', level = 'vault'"));
    folder.write("vault.toml", room("id = 'end'"));
    for question in
        ["end --whole", "end --soft-locks", "end --html a.html", "secret", "secret --to vault"]
    {
        folder.gamma(&format!("solve . --without {question}")).exits(1).prints("was left out");
    }
    folder.gamma("solve . --without secret --to valut").exits(2);
    folder.write("a.test.toml", "solvable = { whole = true, without = 'end', reachable = false }");
    folder.gamma("test").exits(0);
    folder.write("a.test.toml", "soft_locks.without = 'end'").gamma("test").exits(1);

    // A rule makes another door, so the lack of this one proves nothing.
    let exit = "types.exit = { type = 'door', width = 1, height = 1 }";
    let rule = "rules.exit = { on = 'arrived', do = { spawn = 'exit', at = [2, 1] } }";
    folder.write("vault.toml", format!("{}\n{exit}\n{rule}", room("id = 'end'")));
    folder.gamma("solve . --without end --whole").exits(2);
}

#[test]
fn check_reports_a_misspelt_name_in_a_question() {
    let folder = with(CLIFF);
    for question in ["solvable = 'tooy'", "solvable.without = 'tooy'", "soft_locks.to = 'tooy'"] {
        folder.write("a.test.toml", format!("level = 'a.toml'\n{question}"));
        folder.gamma("check a.test.toml").exits(2).complains("did you mean `toy`");
        folder.edit("a.test.toml", "tooy", "toy").gamma("check a.test.toml").exits(0);
    }
}

#[test]
fn the_page_shows_what_was_found_and_names_stay_text() {
    let name = "<script>alert(\"&\")</script>";
    let folder = with(&format!("name = '{name}'{PIT}"));
    folder.edit(
        "a.toml",
        "\"!\" = \"checkpoint\"",
        &format!("\"!\" = {{ type = 'checkpoint', id = '{name}' }}"),
    );
    // It replaces a page of its own, and nothing else.
    (0..2).for_each(|_| _ = folder.gamma("solve a.toml --html a.html").exits(0));
    folder.write("mine.html", "<p>Mine").gamma("solve a.toml --html mine.html").exits(2);
    let page = folder.read("a.html");
    for part in ["line route", "1 soft-lock", "1 of 2", "cannot be collected", "&lt;script&gt;"] {
        assert!(page.contains(part), "no {part}");
    }
    assert!(!page.contains("<script") && !page.contains("//www") && !page.contains("=\"http"));
}

#[test]
fn the_graph_of_rooms_says_what_each_needs() {
    let folder = with(&CLIFF.replace("D = \"door\"", "D = { type = 'door', level = 'b' }"));
    let plain = "tiles.legend = { '#' = 'platform', '@' = 'spawn', D = 'door' }\ntiles.rows = ['#@.D#', '#####']";
    folder.write("b.toml", plain).write("c.toml", plain);
    folder.write(
        "game.toml",
        "levels = ['a.toml', 'b.toml', 'c.toml']\ntypes.second_jump.type = 'air_jump'",
    );
    folder.gamma("solve . --html a.html --seconds 2").exits(0);
    let page = folder.read("a.html");
    assert!(page.contains("<b>b</b><span class=\"needs\"><code>air_jump</code>"));
    assert!(page.contains("<b>c</b><span class=\"needs\">not reached"));
    assert_eq!(page.matches("class=\"one-way\"").count(), 1);
}

#[test]
fn a_report_of_scenarios_links_to_the_solvers_pages() {
    let folder = with(PIT);
    scenario(&folder, "solvable = true\nsoft_locks = false").exits(1);
    let report = folder.read("all&more.html");
    assert!(report.contains("href=\"all%26more.1.html\"") && report.contains("all%26more.2.html"));
    assert!(folder.read("all&more.2.html").contains("1 soft-lock"));
}
