use crate::folder::Folder;

#[test]
fn only_the_values_that_failed_are_rewritten() {
    let folder = Folder::meadow();
    let written = "# Über\r\n[[expect]]\r\ntick = 30\r\nbottom  = 1.00   # stays\r\nvelocity = [ 3, 0.0 ] # moves\r\ngrounded=false\r\n";
    folder.scenario(written).exits(1);
    folder.gamma("test --bless").exits(0).prints("blessed a.test.toml");
    assert!(
        folder
            .read("a.test.toml")
            .ends_with(&written.replace("[ 3,", "[ 8,").replace("=false", "=true"))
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
    folder.gamma("test --bless").exits(0);
    assert!(folder.path("a-40.png").exists() && !folder.path("a-40.new.failed.png").exists());
    folder.gamma("test").exits(0);

    folder.edit("meadow.toml", "id = \"floor\"", "id = 'floor'\ncolor = '#ff0000'");
    folder.gamma("test").exits(1).prints("pixels differ from `a-40.png`");
    assert_eq!(image::open(folder.path("a-40.diff.failed.png")).unwrap().width(), 160);
}

#[test]
fn json_stays_json() {
    let folder = Folder::meadow();
    let scenario = r#"{"level": "meadow.toml", "tape": "door.tape", "expect": [{"score": 9, "tags": ["enemy"]}], "trajectory": [{"path": []}]}"#;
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
    ] {
        folder.scenario(intent).exits(1);
        folder.gamma("test --bless").exits(1).prints("not blessed");
        assert!(folder.read("a.test.toml").ends_with(intent));
    }
}
