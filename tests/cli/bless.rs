use crate::folder::Folder;

#[test]
fn only_the_values_that_failed_are_rewritten() {
    let folder = Folder::meadow();
    let written = "# Über\r\n[[expect]]\r\ntick = 30\r\nbottom  = 1.00   # stays\r\nvelocity = [ 3, 0.0 ] # moves\r\nleft=2\r\n";
    folder.scenario(written).exits(1);
    folder
        .gamma("test --bless")
        .exits(0)
        .prints("blessed a.test.toml")
        .prints("a.test.toml:7:14: `velocity_x` was 3, and is now 8")
        .prints("a.test.toml:8:6: `left` was 2, and is now 4.73333");
    assert!(
        folder
            .read("a.test.toml")
            .ends_with(&written.replace("[ 3,", "[ 8,").replace("=2", "=4.73333"))
    );
    folder.gamma("test --bless").exits(0).prints("1 passed");
}

#[test]
fn empty_expectations_are_filled_in_and_then_catch_a_change() {
    let folder = Folder::meadow();
    folder
        .scenario(
            "expect.hash = ''\n[[trajectory]]\npath = []\n[[picture]]\ntick = 40\nsize = '160x90'",
        )
        .exits(1);
    assert!(folder.path("a-40.new.failed.png").exists());
    let ran = folder.gamma("test --bless");
    ran.exits(0)
        .prints("the path of `character` is recorded again")
        .prints("a-40.png: a new picture");
    assert!(folder.path("a-40.png").exists() && !folder.path("a-40.new.failed.png").exists());
    folder.gamma("test").exits(0);

    folder.edit("meadow.toml", "id = \"floor\"", "id = 'floor'\ncolor = '#ff0000'");
    folder.gamma("test").exits(1).prints("pixels differ from `a-40.png`");
    assert_eq!(image::open(folder.path("a-40.diff.failed.png")).unwrap().width(), 160);
}

#[test]
fn json_stays_json() {
    let folder = Folder::meadow();
    let scenario = r#"{"level": "meadow.toml", "tape": "door.tape", "expect": [{"score": 9}], "trajectory": [{"path": []}]}"#;
    folder.write("a.test.json", scenario).gamma("test --bless").exits(0);
    let blessed: serde_json::Value = serde_json::from_str(&folder.read("a.test.json")).unwrap();
    assert_eq!(blessed["expect"][0]["score"], 1);
    assert_eq!(blessed["trajectory"][0]["path"].as_array().unwrap().len(), 121);
}

#[test]
fn what_an_author_meant_is_never_blessed_away() {
    let folder = Folder::meadow();
    for intent in [
        "expect = [{ score = 9 }, { left = { max = 0 } }]",
        "expect.score = 9\nalways.bottom = 1",
        "expect.score = 9\nnever.event = 'jumped'",
        "expect.alive = false",
        "expect.finished = false",
        "expect.score = 0",
        "expect = { tick = 1, score = 1 }",
        "expect = { event = 'jumped', count = 0 }",
        "expect = { event = 'died', count = 1 }",
        "expect = { tagged = 'door', top = 0, count = 1 }",
        "expect.tags = 'climbing'",
        "expect.facing = 'left'",
        "expect.ground = 'floor'",
        "expect = { tick = 30, velocity_x = -8 }",
        "expect = { tick = 30, velocity = [0, 0] }",
    ] {
        folder.write("a.test.toml", format!("level = 'meadow.toml'\ntape = 'door.tape'\n{intent}"));
        folder.gamma("test --bless").exits(1).prints("not blessed");
        assert!(folder.read("a.test.toml").ends_with(intent));
    }
}

/// The tape dies in the pit, and the solver can jump it.
fn game_with_a_pit() -> Folder {
    let folder = Folder::new();
    let legend = "{ '#' = 'platform', '^' = 'death_platform', '@' = 'spawn', D = 'door' }";
    folder.write(
        "a.toml",
        format!("tiles.legend = {legend}\ntiles.rows = ['@.........D', '#####^#####']"),
    );
    folder.write("game.toml", "").write("run.tape", "# recorded by hand\n90 right");
    folder
}

#[test]
fn a_tape_that_another_scenario_plays_is_spared() {
    let folder = game_with_a_pit();
    folder.write("old/dies.test.toml", "tape = './../run.tape'\nexpect.event = 'died'");
    folder.write("new/wins.test.toml", "tape = '../run.tape'\nexpect.finished = true");
    folder.write("new/wins.tape", "1 left");
    let ran =
        crate::folder::Ran::from(folder.command("test --bless").current_dir(folder.path("new")));
    ran.exits(0)
        .prints("`tape` was '../run.tape', and is now \"wins-2.tape\"")
        .prints("dies.test.toml");
    assert_eq!(folder.read("run.tape"), "# recorded by hand\n90 right");
    assert_eq!(folder.read("new/wins.tape"), "1 left");
    folder.gamma("test").exits(0).prints("2 passed");
}

#[test]
fn a_golden_picture_that_another_scenario_has_is_spared() {
    let folder = game_with_a_pit();
    folder.write("a.test.toml", "picture.size = '16x9'").gamma("test --bless").exits(0);
    folder.write("b.test.toml", "picture = { file = 'a.png', size = '32x18' }");
    folder.gamma("test --bless b.test.toml").exits(1).prints("a.test.toml` uses `a.png` too");
    folder.gamma("test a.test.toml").exits(0);
}

#[test]
fn a_death_is_not_blessed_into_a_scenario_that_forbids_it() {
    let folder = game_with_a_pit();
    let scenario =
        "inputs = '50 right'\nexpect = [{ alive = true }, { event = 'died', count = 0 }]";
    folder.write("a.test.toml", scenario).gamma("test --bless").exits(1).prints("not blessed");
    assert_eq!(folder.read("a.test.toml"), scenario);
}
