//! Blocks respect what a spec has, and boxes can be said in many ways.

use gamma_engine::prelude::*;
use gamma_engine::{Subject, Value};

fn spec_of(fields: &[(&str, f64)]) -> Spec {
    fields.iter().fold(Spec::new().id("it"), |spec, &(field, number)| spec.set(field, number))
}

fn problems_of(spec: Spec) -> Vec<(Option<&'static str>, String)> {
    let problems = Game::new([crate::level_with([spec])]).unwrap_err().0;
    assert!(problems.iter().all(|problem| problem.subject == Subject::Entity(1)));
    problems.into_iter().map(|problem| (problem.field, problem.to_string())).collect()
}

#[test]
fn every_sufficient_set_of_fields_gives_the_same_box() {
    let across = [("left", 0.1), ("right", 0.3), ("width", 0.2), ("x", 0.2)];
    let up = [("bottom", 5.0), ("top", 8.0), ("height", 3.0), ("y", 6.5)];
    let subsets = || (0..16u32).filter(|set| set.count_ones() >= 2);
    let chosen = |all: [(&'static str, f64); 4], set: u32| {
        (0..4).filter(move |bit| set >> bit & 1 == 1).map(move |bit| all[bit])
    };
    let by_edges = subsets().flat_map(|x| {
        subsets().map(move |y| spec_of(&chosen(across, x).chain(chosen(up, y)).collect::<Vec<_>>()))
    });
    let by_points = spec_of(&[]).set("points", [[0.3, 5.0], [0.2, 8.0], [0.1, 6.0]]);
    for spec in by_edges.chain([by_points]) {
        assert_eq!(
            crate::world_with([spec]).find("it").unwrap().bounds(),
            Aabb::new(0.1, 5, 0.3, 8)
        );
    }
}

#[test]
fn a_bad_box_is_reported_at_the_field_to_blame() {
    let tall = |fields: &[(&str, f64)]| problems_of(spec_of(fields).set("bottom", 5).set("top", 6));
    assert_eq!(tall(&[("left", 3.0), ("right", 1.0)])[0].0, Some("right"));
    assert_eq!(tall(&[("left", 1.0), ("right", 3.0), ("width", 5.0)])[0].0, Some("width"));
    assert_eq!(tall(&[("left", 1.0), ("width", 0.0)])[0].0, Some("width"));
    assert_eq!(
        tall(&[("left", f64::NAN), ("width", 1.0)]),
        [(Some("left"), "level 0, entity 1: `left` must be a finite number".into())]
    );
    assert!(tall(&[("left", 60_000.0), ("width", 1.0)])[0].1.contains("outside the world"));
    assert!(tall(&[("left", 1.0)])[0].1.contains("too little"));
}

#[test]
fn all_mistakes_come_at_once_with_suggestions() {
    let spec = Spec::at(5, 0)
        .size(1, 1)
        .set("heading", "lfet")
        .set("speed", "fast")
        .set("level", "tset")
        .door();
    let problems = problems_of(spec);
    assert_eq!(
        problems.iter().map(|problem| problem.0.unwrap()).collect::<Vec<_>>(),
        ["heading", "speed", "level"]
    );
    assert!(
        problems[0].1.ends_with("did you mean `left`?")
            && problems[2].1.ends_with("did you mean `test`?")
    );
}

#[test]
fn a_spawn_in_a_wall_is_a_mistake_unless_nobody_chose_it() {
    let mut level = crate::level_with([]);
    level.spawn("cellar", (3, -0.25));
    assert_eq!(Game::new([level]).unwrap_err().0[0].subject, Subject::Spawn("cellar".into()));

    let mut level = Level::new("");
    level.add(Spec::at(-5, -1).size(10, 3).platform());
    assert_eq!(crate::world_of(level).character().bounds().position(), Vector::new(0, 2));
}

#[test]
fn applying_any_block_twice_changes_nothing() {
    for block in Blocks::new().iter() {
        let once = block.apply(Spec::at(1, 2));
        assert_eq!(block.apply(once.clone()), once, "{}", block.name);
    }
}

#[test]
fn no_block_replaces_a_field_even_if_it_is_zero_or_false() {
    let blocks = Blocks::new();
    for block in blocks.iter() {
        for (field, default) in block.apply(Spec::new()).fields() {
            let value: Value = if default.as_bool().is_some() {
                (default.as_bool() == Some(false)).into()
            } else {
                0.into()
            };
            assert_eq!(
                block.apply(Spec::new().set(field, value.clone())).get(field),
                Some(&value),
                "{}",
                block.name
            );
        }
    }
    let world =
        crate::world_with([Spec::at(5, 0).size(1, 1).id("it").set("alive", false).jumping_enemy()]);
    assert!(!world.find("it").unwrap().is_alive());
}

#[test]
fn tags_add_up_in_any_spelling() {
    let world = crate::world_with([Spec::at(5, 0)
        .size(1, 1)
        .id("it")
        .tagged(["Boss", "deathTouch"])
        .death_platform()
        .moveable()]);
    let tags: Vec<_> = world.find("it").unwrap().tags().map(String::from).collect();
    assert_eq!(tags, ["Boss", "deathtouch", "shape", "platform", "moveable"]);
    assert!(world.find("IT").unwrap().has_tag("boss"));
}

#[test]
fn a_misspelt_field_is_reported_unless_the_level_keeps_unknown_ones() {
    let level = || crate::level_with([Spec::at(3, 0).size(1, 1).set("sped", 3).enemy()]);
    let problems = Game::new([level()]).unwrap_err().to_string();
    assert_eq!(problems, "level 0, entity 1: unknown field `sped`; did you mean `speed`?");
    let mut lenient = level();
    lenient.keep_unknown_fields();
    assert!(Game::new([lenient]).is_ok());
}

#[test]
fn names_can_be_made_at_run_time() {
    let name = format!("wave_{}", 2);
    let blocks = Blocks::new().define(&name, "", Spec::platform);
    let mut world =
        crate::world_with([blocks.get("wave2").unwrap().apply(Spec::at(3, 0).size(1, 1))]);
    world.character_mut().emit(name.as_str(), None);
    assert_eq!(world.events()[0].kind, EventKind::Custom("wave_2"));
}
