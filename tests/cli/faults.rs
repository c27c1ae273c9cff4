//! Faults that were planted, and must be caught with a message that leads to them.

use std::sync::atomic::{AtomicI32, Ordering};

use gamma::levels::{Tape, TextFile};
use gamma::prelude::*;
use gamma::scenario::Recording;
use serde::{Deserialize, Serialize};

use crate::alone::alone;
use crate::folder::{Folder, TO_THE_DOOR};

fn recorded() -> Folder {
    let folder = Folder::meadow();
    let level = folder.path("meadow.toml");
    let game = &App::new().open(Some(&level)).unwrap().game;
    let tape = &Tape::parse(&TextFile::new("", TO_THE_DOOR), game).unwrap();
    Recording { level: Some(&level), game, tape, expectations: None }
        .save(&folder.path("tests/a.test.toml"))
        .unwrap();
    assert!(folder.read("tests/a.test.toml").contains("level = \"../meadow.toml\""));
    folder.gamma("test").exits(0);
    folder
}

#[test]
fn a_weaker_jump_is_caught_on_the_tick_that_it_begins() {
    let folder = recorded();
    let ran = folder.edit("meadow.toml", "jump_height = 3.25", "jump_height = 3.2").gamma("test");
    ran.exits(1)
        .prints("tick 31: `bottom` of `character`")
        .prints("jumped at tick 31")
        .prints("tests/a.test.toml:");
    let sketch = image::open(folder.path("tests/a.paths.failed.png")).unwrap().into_rgb8();
    assert!(
        [[80, 220, 130], [255, 120, 70]]
            .iter()
            .all(|color| sketch.pixels().any(|pixel| pixel.0 == *color))
    );
}

#[test]
fn a_moved_platform_is_named() {
    let folder = recorded();
    folder
        .edit("meadow.toml", "top = 3.75", "top = 3.875")
        .gamma("test")
        .exits(1)
        .prints("landed `ledge`");
}

/// Runs a scenario of 60 idle ticks on a floor with a crate on it, and gives the report.
fn report(block: impl Fn(Spec) -> Spec, expectations: &str) -> String {
    let folder = Folder::new();
    folder.write("a.test.toml", format!("ticks = 60\n{expectations}"));
    let [scenario, junit] = ["a.test.toml", "junit.xml"].map(|name| folder.path(name));
    let status = gamma::main_with(level(block), ["test".into(), scenario, "--junit".into(), junit]);
    assert_eq!(status, ExitCode::from(1));
    folder.read("junit.xml")
}

fn level(block: impl Fn(Spec) -> Spec) -> Level {
    let mut level = Level::new("Faulty");
    level.spawn("main", (1, 1)).add(Spec::at(0, 0).size(99, 1).platform());
    level.add(block(Spec::at(9, 1).size(1, 1).id("crate").moveable()));
    level
}

/// Counts its ticks in itself, rather than in its state.
struct Leaky(AtomicI32);

impl Block for Leaky {
    const NAME: &str = "leaky";
    type State = ();

    fn read(_: &mut Fields) -> Self {
        Self(AtomicI32::new(0))
    }

    fn update(&self, (): &mut (), me: &mut EntityMut) {
        me.set_velocity_x(self.0.fetch_add(1, Ordering::Relaxed) / 9);
    }
}

#[test]
fn state_outside_the_snapshot_is_caught() {
    alone(|| {
        let message = "tick 5 plays differently from a snapshot: `velocity_x` of `crate` is 0, but 1 when replayed";
        assert!(report(Spec::with::<Leaky>, "sync_test = true").contains(message));
        assert_eq!(
            gamma::main_with(level(Spec::with::<Leaky>), ["run", "--ticks=9", "--sync-test"]),
            ExitCode::from(1)
        );
    });
}

/// Forgets to save `ticks`, which shows only in `mood` until it is time to move.
struct Forgetful;

#[derive(Clone, Default, Serialize, Deserialize)]
struct Memory {
    #[serde(skip)]
    ticks: u32,
    mood: u32,
}

impl Block for Forgetful {
    const NAME: &str = "forgetful";
    type State = Memory;

    fn read(_: &mut Fields) -> Self {
        Self
    }

    fn update(&self, memory: &mut Memory, me: &mut EntityMut) {
        memory.ticks += 1;
        memory.mood = memory.ticks / 10;
        me.set_tag("restless", memory.mood > 2);
    }
}

#[test]
fn a_hidden_difference_is_followed_until_it_shows() {
    alone(|| {
        let report = report(Spec::with::<Forgetful>, "sync_test = true");
        assert!(
            report.contains("tick 10 plays differently")
                && report.contains("by tick 30 `tags` of `crate`"),
            "{report}"
        );
    });
}

#[test]
fn a_panic_is_a_failure_at_its_tick() {
    alone(|| {
        let fragile =
            |spec: Spec| spec.moves_by(|me| assert!(me.world().tick() < 7, "out of crates"));
        assert!(
            report(fragile, "expect.alive = true")
                .contains("tick 7: the game panicked: out of crates")
        );
    });
}

#[test]
fn each_variant_catches_a_rule_that_depends_on_it() {
    alone(|| {
        let check = |variant: &str, rule: fn(&mut EntityMut) -> bool| {
            let block = move |spec: Spec| spec.moves_by(move |me| _ = rule(me).then(|| me.die()));
            let report = report(
                block,
                &format!("variants = '{variant}'\nalways = {{ entity = 'crate', alive = true }}"),
            );
            assert!(report.contains(&format!("{variant}, tick 1: `alive` of `crate`")), "{report}");
        };
        check("mirrored", |me| me.bounds().left < me.world().character().bounds().left);
        check("shifted", |me| me.bounds().bottom < -30_000);
        check("reordered", |me| me.world().entities().last().unwrap().id() != "crate");
    });
}

#[test]
fn an_error_in_a_chip_fails_a_run_and_a_scenario() {
    alone(|| {
        let chip = || {
            gamma::chips::Until::new(|cx| {
                cx.fail("the cue was missed");
                true
            })
        };
        let folder = Folder::new();
        folder.write("a.test.toml", "ticks = 5\nexpect.alive = true");
        for arguments in [["run", "--ticks=5"], ["test", folder.path("").to_str().unwrap()]] {
            let app = || App::from(level(|spec| spec));
            assert_eq!(gamma::main_with(app(), arguments), ExitCode::SUCCESS);
            assert_eq!(gamma::main_with(app().chip(chip()), arguments), ExitCode::from(1));
        }
    });
}

#[test]
fn a_slip_in_the_name_of_a_games_own_event_does_not_hide_it() {
    alone(|| {
        let rattles = |spec: Spec| spec.moves_by(|me| me.emit(EventKind::Custom("rattled"), None));
        let report = report(rattles, "never.custom_event = 'ratled'");
        assert!(report.contains("the event `rattled` happened; is `ratled` a slip"), "{report}");

        let folder = Folder::new();
        folder.write("a.test.toml", "ticks = 9\nnever.custom_event = 'exploded'");
        let status = gamma::main_with(level(rattles), ["test".into(), folder.path("")]);
        assert_eq!(status, ExitCode::SUCCESS);
    });
}
