//! Each kind of expectation, both met and missed.

use crate::folder::Folder;

/// A table's name, what passes, what fails, and what the failure says.
const CASES: &[(&str, &str, &str, &str)] = &[
    (
        "expect",
        "tick = 0, left = 1",
        "tick = 0, left = 1.001",
        "tick 0: `left` of `character` is 1, but 1.001 was expected",
    ),
    (
        "expect",
        "tick = 30, velocity = [8, 0]",
        "tick = 30, velocity = [8, { above = 0 }]",
        "`velocity_y` of `character` is 0, but above 0",
    ),
    (
        "expect",
        "tick = 0, entity = 'coin', distance = 2.125, sees = true",
        "tick = 0, entity = 'exit', sees = true",
        "`sees` of `exit` is false",
    ),
    ("expect", "tick = 45, grounded = false", "tick = 45, grounded = true", "in the air"),
    (
        "expect",
        "bottom = { near = 3.7, within = 0.05 }",
        "bottom = { min = 1, max = 3.7 }",
        "at least 1 and at most 3.7",
    ),
    (
        "expect",
        "finished = true, level = 'meadow'",
        "tick = 5, finished = true",
        "`finished` is false",
    ),
    (
        "expect",
        "entity = 'coin', alive = false",
        "entity = 'coin', tick = 1, alive = false",
        "`alive` of `coin` is true",
    ),
    (
        "expect",
        "ground = 'ledge', facing = 'right'",
        "ground = 'floor'",
        "is \"ledge\", but \"floor\"",
    ),
    (
        "expect",
        "tags = ['character'], without_tags = 'enemy'",
        "tags = ['character', 'enemy']",
        "lacks the tag `enemy`",
    ),
    (
        "expect",
        "from = 30, to = 60, bottom = { above = 4 }",
        "to = 30, bottom = { above = 4 }",
        "nor did this hold at any tick from 0",
    ),
    (
        "expect",
        "tagged = 'platform', count = 2",
        "tagged = 'platform', top = 1, count = 2",
        "count of such entities is 1",
    ),
    (
        "expect",
        "tagged = 'platform', right = 24",
        "tagged = 'platform', top = 1",
        "`top` of `ledge`",
    ),
    ("expect", "event = 'jumped', tick = 31", "event = 'jumped', tick = 32", "at the ticks [31]"),
    ("expect", "event = 'jumped'", "event = 'died', entity = 'character'", "`jumped` at 31"),
    (
        "expect",
        "event = 'landed', other = 'ledge'",
        "event = 'landed', other = 'floor', from = 2",
        "did not happen",
    ),
    (
        "expect",
        "event = 'collected', count = 1",
        "event = 'collected', count = { min = 2 }",
        "has a count of 1",
    ),
    (
        "expect",
        "event = 'touched', entity = 'coin', other = 'character'",
        "custom_event = 'waved'",
        "`waved` of anything did not happen",
    ),
    (
        "always",
        "alive = true",
        "grounded = true, from = 1",
        "tick 31: `grounded` of `character` is false",
    ),
    (
        "always",
        "grounded = true, from = 1, to = 30",
        "entity = '#99', alive = true",
        "does not have `#99`",
    ),
    (
        "never",
        "grounded = true, bottom = 2",
        "grounded = true, bottom = 3.75",
        "`bottom` of `character` is 3.75, which must never be",
    ),
    (
        "never",
        "entity = '*', bottom = { below = 0 }",
        "entity = '*', alive = false",
        "`alive` of `coin` is false",
    ),
    (
        "never",
        "event = 'jumped', from = 32",
        "event = 'door'",
        "the event `door` of `character` with `exit` happened",
    ),
];

#[test]
fn each_claim_can_pass_and_can_fail() {
    let folder = Folder::meadow();
    for (table, passing, failing, message) in CASES {
        folder.scenario(&format!("{table} = [{{ {passing} }}]")).exits(0).prints("1 passed");
        folder
            .scenario(&format!("{table} = [{{ {failing} }}]"))
            .exits(1)
            .prints(message)
            .prints("a.test.toml:3:");
    }
}

#[test]
fn values_can_be_claimed_and_their_names_are_checked() {
    let folder = Folder::meadow();
    folder.edit(
        "meadow.toml",
        "[character]",
        "values = { arrows = 3, met_elder = false, mood = 'calm' }\n[character]",
    );
    let claim =
        |values: &str| folder.scenario(&format!("expect = [{{ values = {{ {values} }} }}]"));
    claim("arrows = { min = 1, max = 3 }, metElder = false, mood = 'calm'").exits(0);
    claim("arrows = 2").exits(1).prints("`arrows` is 3, but 2 was expected");
    claim("met_elder = true").exits(1).prints("`met_elder` is false, but true was expected");
    claim("arows = 3")
        .exits(2)
        .complains("unknown value `arows`")
        .complains("did you mean `arrows`?");
    claim("arrows = true").exits(2).complains("a.test.toml:3:");
    folder.scenario("quit_at = 5\nnever = [{ values = { arrows = 0 } }]").exits(0);
}

#[test]
fn what_run_prints_can_be_expected() {
    let folder = Folder::meadow();
    let state = &folder.gamma("run meadow.toml --inputs door.tape --ticks 47 --json").json()[0];
    let fields = state["entities"][0].as_object().unwrap().iter();
    let fields: String = fields.map(|(key, value)| format!("{key} = {value}\n")).collect();
    folder.scenario(&format!("[[expect]]\ntick = 47\nhash = {}\n{fields}", state["hash"])).exits(0);
    folder.scenario(&format!("[[expect]]\ntick = 48\nhash = {}", state["hash"])).exits(1);
}

#[test]
fn the_earliest_miss_comes_first() {
    let ran =
        Folder::meadow().scenario("expect = [{ tick = 90, left = 0 }, { tick = 9, top = 0 }]");
    assert!(ran.exits(1).out.find("tick 9:").unwrap() < ran.out.find("tick 90:").unwrap());
}

#[test]
fn events_are_followed_through_a_door() {
    let folder = Folder::meadow();
    folder.edit("meadow.toml", "type = \"door\"", "type = 'door'\nlevel = 'cave'");
    folder.write("cave.toml", "spawn.main = [0, 1]\nentities = [{ id = 'rock', left = 0, right = 99, top = 1, height = 1 }]");
    folder
        .scenario(
            "expect = [{ event = 'door', other = 'exit' }, { level = 'cave', ground = 'rock' }]",
        )
        .exits(0);
    folder.scenario("expect = [{ event = 'door', score = 1, left = { above = 12 } }]").exits(0);
    folder.scenario("start = 'cave'\nalways = [{ level = 'cave' }]").exits(0);
    folder.scenario("always = [{ entity = 'ledge', left = 8 }]").exits(0);
    folder
        .scenario("expect = [{ entity = 'ledge', left = 8 }]")
        .exits(1)
        .prints("does not have `ledge`");
}

#[test]
fn nothing_that_is_misspelt_or_empty_passes() {
    let folder = Folder::meadow();
    for (body, complaint) in [
        ("", "expects nothing"),
        ("expect = []", "expects nothing"),
        ("sync_test = false", "expects nothing"),
        ("[[expect]]\ntick = 3", "says nothing"),
        ("[[expects]]\nalive = true", "did you mean `expect`"),
        ("[[expect]]\ngronded = true", "did you mean `grounded`"),
        ("[[never]]\nentity = 'leg'\nalive = false", "unknown entity `leg`"),
        ("[[never]]\nevent = 'dide'", "did you mean `died`"),
        ("[[never]]\nevent = 'landed'\nother = 'lege'", "did you mean `ledge`"),
        ("[[never]]\nlevel = 'Medow'", "did you mean `Meadow`"),
        ("[[never]]\ntags = ['deathtuoch']", "did you mean `deathtouch`"),
        ("[[expect]]\ntagged = 'zebra'\ncount = 0", "unknown tag"),
        ("[[never]]\nfacing = 'up'", "\"left\" or \"right\""),
        ("[[never]]\nleft = { min = 2, max = 1 }", "no number is in this range"),
        ("[[expect]]\nleft = {}", "a range has"),
        ("[[expect]]\nleft = nan", "finite"),
        ("[[expect]]\nalive = 1", "expected"),
        ("[[expect]]\nvelocity = 8", "[x, y]"),
        ("[[never]]\nfrom = 9\nto = 3\nalive = true", "later than"),
        ("[[always]]\nevent = 'jumped'", "belongs in"),
        ("ticks = 5\n[[expect]]\ntick = 6\nalive = true", "never comes"),
        ("[[expect]]\ntick = 999999999999\nalive = true", "over the limit"),
        ("inputs = '3 right'\nsync_test = true", "not both"),
        ("variants = ['mirored']\nsync_test = true", "did you mean `mirrored`"),
        ("[[picture]]\nfile = '../../outside.png'", "in the scenario's project"),
        ("[[picture]]\nfile = 'meadow.toml'", "a .png file"),
        ("version = 2\nfuture = true", "newer than this Gamma reads"),
    ] {
        folder.scenario(body).exits(2).complains(complaint).complains("a.test.toml");
    }
}

#[test]
fn a_scenario_of_version_1_still_passes_however_it_was_saved() {
    let frozen = include_str!("version-1.toml");
    let utf16 = "\u{feff}".encode_utf16().chain(frozen.encode_utf16()).flat_map(u16::to_le_bytes);
    let folder = Folder::new();
    folder.write("a.test.toml", frozen).write("b.test.toml", utf16.collect::<Vec<_>>());
    folder.write("déjà vu/C.TEST.TOML", format!("\u{feff}{}", frozen.replace('\n', "\r\n")));
    folder.write(
        "d.test.toml",
        frozen
            .replace("grounded", "Grounded")
            .replace("sync_test", "syncTest")
            .replace("10 right", "10 RIGHT"),
    );
    folder.gamma("test").exits(0).prints("4 passed");
}

#[test]
fn a_sweep_needs_no_level() {
    let folder = Folder::new();
    folder.write(
        "a.test.toml",
        "variants = ['mirrored', 'reordered', 'shifted']\n[[sweep]]\nmover = { left = 0, bottom = 0, right = 1, top = 1 }\n\
         obstacles = [{ left = 2, bottom = 0, right = 3, top = 1 }]\nmovement = [4, 0]\nexpected = [1, 0]",
    );
    folder.gamma("test").exits(0);
    folder
        .edit("a.test.toml", "[1, 0]", "[4, 0]")
        .gamma("test")
        .exits(1)
        .prints("movement of [1, 0], but [4, 0]");
    folder
        .edit("a.test.toml", "right = 3", "right = 1e14")
        .gamma("test")
        .exits(2)
        .complains("outside the world");
}

#[test]
fn a_slip_under_never_does_not_pass() {
    let folder = Folder::meadow();
    folder
        .scenario("never.custom_event = 'colected'")
        .exits(2)
        .complains("did you mean `collected`");
    for claim in
        ["entity = '#99', event = 'died'", "event = 'landed', other = '#99'", "ground = '#99'"]
    {
        folder.scenario(&format!("never = {{ {claim} }}")).exits(1).prints("there is no `#99`");
    }
    folder.scenario("never = { event = 'landed', other = '#3' }").exits(1).prints("with `ledge`");

    folder.edit("meadow.toml", "id = \"ledge\"", "type = 'shooter'");
    folder.scenario("ticks = 300\nnever = { entity = '#6', event = 'jumped' }").exits(0);
}

#[test]
fn a_newer_scenario_or_tape_is_refused_and_left_as_it_is() {
    let folder = Folder::meadow();
    let (scenario, tape) = ("version = 2\nexpect.left = 99", "# gamma tape version 2\n1 left");
    folder.write("new.test.toml", scenario).write("door.tape", tape);
    folder.scenario("expect.finished = true").exits(2).complains("version 2, which is newer");
    folder.gamma("test --bless").exits(2).prints("2 invalid").complains("new.test.toml:1");
    assert_eq!([folder.read("new.test.toml"), folder.read("door.tape")], [scenario, tape]);
}

#[test]
fn paths_and_names_are_read_as_people_type_them() {
    let folder = Folder::new();
    folder.write("mes niveaux/pré vert.toml", crate::folder::LEVEL);
    folder.write(
        "tests/à la porte/Run 1.TAPE",
        "\u{feff}30 RIGHT\r\n30 Right, Jump\r\n\r\n60 right\r\n",
    );
    let scenario = r"Level = '..\mes niveaux\pré vert.toml'
        TAPE = 'à la porte\Run 1.TAPE'
        Start = 'MEADOW'
        Variants = ['Mirrored']
        [[Expect]]
        Event = 'Landed'
        Entity = 'Character'
        Other = 'LEDGE'
        [[Expect]]
        Finished = true
        Facing = 'Right'
        Tags = ['Character']
        Left = { Min = 9 }";
    folder.write("tests/a.test.toml", scenario).gamma("test").exits(0).prints("1 passed");
}

#[test]
fn a_trajectory_too_long_to_keep_is_not_blessed() {
    let folder = Folder::new();
    folder.write("a.test.toml", "level.players = 1\nticks = 100_001\ntrajectory.path = []");
    folder.gamma("test --bless").exits(1).prints("raise `every`").prints("not blessed");
}
