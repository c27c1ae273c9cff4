//! Many scenarios at once.

use crate::folder::Folder;

const PASSING: &str = "level = {}\nexpect.alive = true";

fn suite() -> Folder {
    let folder = Folder::new();
    for name in ["a", "b", "deep/c", "deep/er/d", "e"] {
        folder.write(&format!("{name}.test.toml"), PASSING);
    }
    folder.write(".git/x.test.toml", "?").write("target/x.test.toml", "?").write("Cargo.toml", "");
    folder
}

#[test]
fn scenarios_are_found_once_each() {
    suite().gamma("test").exits(0).prints("5 passed");
    suite().gamma("test deep . a.test.toml --jobs 1").exits(0).prints("5 passed");
    suite().gamma("test --filter deep/ --filter a.test").exits(0).prints("3 passed");
}

#[test]
fn finding_none_is_an_error() {
    Folder::meadow().gamma("test").exits(2).complains("no scenario");
    suite().gamma("test --filter zebra").exits(2).complains("none of the 5");
    suite().gamma("test a.test.toml gone").exits(2).complains("cannot find `gone`");
}

#[test]
fn shards_share_out_every_scenario() {
    let folder = suite();
    let list =
        |arguments: &str| folder.gamma(&format!("test --list {arguments}")).exits(0).out.clone();
    let shares = [1, 2, 3].map(|share| list(&format!("--shard {share}/3")));
    let mut all: Vec<_> = shares.iter().flat_map(|share| share.lines()).collect();
    all.sort_unstable();
    assert_eq!((all, shares[2].lines().count()), (list("").lines().collect(), 1));
    folder.gamma("test --shard 0/3").exits(2);
}

#[test]
fn reports_count_everything_and_keep_text_as_text() {
    let folder = suite();
    folder.write("r&d.test.toml", "level = {}\nexpect.left = 5 # <script>alert(1)</script> ]]>");
    folder.write("broken.test.toml", "level = \u{1}");
    folder
        .gamma("test --junit out/junit.xml --html out/report.html")
        .exits(2)
        .prints("5 passed, 1 failed, 1 invalid");

    let (junit, html) = (folder.read("out/junit.xml"), folder.read("out/report.html"));
    let (mut reader, mut elements) = (quick_xml::Reader::from_str(&junit), Vec::new());
    loop {
        match reader.read_event().unwrap() {
            quick_xml::events::Event::Start(it) | quick_xml::events::Event::Empty(it) => {
                elements.push(it.name().0.to_vec())
            }
            quick_xml::events::Event::Eof => break,
            _ => {}
        }
    }
    let count = |name: &str| elements.iter().filter(|it| *it == name.as_bytes()).count();
    assert_eq!(["testcase", "failure", "error", "script"].map(count), [7, 1, 1, 0]);
    assert!(junit.contains(r#"tests="7" failures="1" errors="1""#) && !junit.contains('\u{1}'));
    assert!(
        html.contains("r&amp;d.test.toml")
            && html.contains("src=\"data:image/png;base64,")
            && !html.contains("<script")
    );
}
