//! Scenarios that call on the solver.

use crate::folder::{Folder, TO_THE_DOOR};

#[test]
fn each_answer_of_the_solver_has_its_status() {
    let folder = Folder::meadow();
    folder.scenario("solvable = [true, 'coin', { whole = true }]").exits(0);
    folder.scenario("solvable = false").exits(1).prints("must be unreachable");
    folder
        .scenario("solvable = 'cion'")
        .exits(2)
        .complains("did you mean `coin`")
        .complains("a.test.toml:3");
    folder.scenario("solvable.seconds = 0").exits(3).prints("1 undecided");

    folder.edit("meadow.toml", "bottom = 3.75", "bottom = 30");
    folder.scenario("solvable = true").exits(1).prints("unreachable").prints("nearest approach");
    assert!(folder.path("a.paths.failed.png").exists());
    folder.scenario("solvable = { to = 'exit', reachable = false }").exits(0);
}

#[test]
fn blessing_solves_a_tape_again_after_retuning() {
    let folder = Folder::meadow();
    let expectations =
        "# The way out.\n[[expect]]\ntick = 120\nfinished = true\n[[trajectory]]\npath = []\n";
    folder.write(
        "b.test.toml",
        format!(
            "level = 'meadow.toml'\nticks = 120\ninputs = '''\n{TO_THE_DOOR}'''\n{expectations}"
        ),
    );
    folder.scenario(expectations);
    folder.gamma("test --bless").exits(0);

    folder
        .edit("meadow.toml", "[character]", "[character]\nspeed = 4")
        .gamma("test")
        .exits(1)
        .prints("2 failed");
    folder.gamma("test --bless").exits(0).prints("2 blessed");
    assert_ne!(folder.read("door.tape"), TO_THE_DOOR);
    for blessed in ["a.test.toml", "b.test.toml"].map(|name| folder.read(name)) {
        assert!(blessed.contains("# The way out.") && blessed.contains("finished = true"));
    }
    folder.gamma("test").exits(0);
}

#[test]
fn a_level_that_cannot_be_finished_is_not_blessed() {
    let folder = Folder::meadow();
    folder
        .edit("meadow.toml", "bottom = 3.75", "bottom = 30")
        .scenario("expect.finished = true")
        .exits(1);
    folder.gamma("test --bless").exits(1).prints("not blessed: the solver found no way");
    assert!(
        folder.read("a.test.toml").ends_with("finished = true")
            && folder.read("door.tape") == TO_THE_DOOR
    );
}
