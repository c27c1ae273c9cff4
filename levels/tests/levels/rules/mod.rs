//! Rules as files give them. `tests/scenarios/rules` has a scenario for each action.

mod mistakes;
mod saves;

use gamma_engine::{EventKind, Focus, Input, World};
use serde_json::Value;

use crate::{mistakes_in, open, world};

/// A floor, with an elder where the character starts and a gate further on.
const YARD: &str = "
entities = [
  { left = -50, right = 50, top = 0, height = 1 },
  { id = 'elder', type = 'region', left = 0, bottom = 0, width = 1, height = 2 },
  { id = 'exit', type = 'gate', left = 9, bottom = 0, width = 1, height = 4 },
]
values = { count = 0, is_on = false, mood = 'calm' }
types = { bat = { type = 'region', width = 1, height = 1 }, stone = 'platform' }
";

fn yard(rules: &str) -> World {
    world(&format!("{YARD}{rules}"))
}

fn play(world: &mut World, input: Input, ticks: usize) {
    (0..ticks).for_each(|_| world.step(&[input]));
}

fn count(world: &World) -> f64 {
    world.value("count").and_then(|it| it.as_number()).unwrap().to_f64()
}

fn errors(world: &World) -> Vec<String> {
    world.chip_errors().iter().map(|error| error.kind.to_string()).collect()
}

#[test]
fn a_prompt_shows_only_while_using_would_work() {
    let mut world = yard(
        "[rules.talk]\non = 'used'\nwho = 'elder'\nprompt = 'Talk'
        if = { values = { count = { below = 2 } } }\ndo = [{ wait = 0.5 }, { add = { count = 1 } }]",
    );
    let elder = world.find("elder").unwrap().handle();
    play(&mut world, Input::NONE, 1);
    assert_eq!(world.prompts(), [(elder, "Talk".into())]);
    // Pressing again while the list runs does nothing.
    for _ in 0..10 {
        play(&mut world, Input::UP, 1);
        play(&mut world, Input::NONE, 1);
        assert_eq!(world.prompts(), []);
    }
    play(&mut world, Input::NONE, 20);
    assert_eq!((count(&world), world.prompts().len()), (1.0, 1));
    let mut walker = world.clone();
    play(&mut walker, Input::LEFT, 20);
    assert_eq!(walker.prompts(), []);
    play(&mut world, Input::UP, 90);
    assert_eq!((count(&world), world.prompts().len()), (2.0, 0));
}

const TALK: &str = "rules.talk = { on = 'used', who = 'elder', do = { add = { count = 1 } } }";

#[test]
fn one_press_buys_and_only_the_next_talks() {
    let potion = "{ type = 'collectable', left = 0, bottom = 0, width = 1, height = 1, prompt = 'Buy', adds = { count = 10 } },";
    let mut world = world(&(YARD.replacen("[\n", &format!("[{potion}"), 1) + TALK));
    for expected in [10.0, 11.0] {
        play(&mut world, Input::NONE, 2);
        assert_eq!(world.prompts().len(), 1);
        play(&mut world, Input::UP, 1);
        assert_eq!(count(&world), expected);
    }
}

#[test]
fn the_press_that_goes_through_a_door_uses_nothing_beyond_it() {
    let porch = "entities = [{ left = -5, right = 5, top = 0, height = 1 },
        { type = 'door', level = 'b', left = 0, bottom = 0, width = 1, height = 2, prompt = '' }]";
    let files = [("game.toml", TALK), ("a.toml", porch), ("b.toml", YARD)];
    let mut world = World::new(&open(&files, "game.toml").unwrap().game);
    for expected in [0.0, 1.0] {
        play(&mut world, Input::NONE, 2);
        play(&mut world, Input::UP, 1);
        assert_eq!((world.level(), count(&world)), (1, expected));
    }
}

#[test]
fn two_players_who_press_together_use_a_thing_once() {
    let mut world = yard(&format!("players = 2\n{TALK}"));
    world.step(&[Input::UP, Input::UP]);
    assert_eq!(count(&world), 1.0);
}

#[test]
fn a_type_that_is_only_a_size_makes_no_character_a_platform() {
    let level = YARD.replace("stone = 'platform'", "big = { width = 1, height = 2 }");
    for verb in ["grant", "become"] {
        let mut world =
            world(&format!("{level}rules.a = {{ on = 'arrived', do = {{ {verb} = 'big' }} }}"));
        play(&mut world, Input::NONE, 2);
        assert!(
            world.character().has_tag("big") && !world.character().has_tag("platform"),
            "{verb}"
        );
    }
}

#[test]
fn the_camera_looks_and_comes_back() {
    let mut world =
        yard("rules.show = { on = 'arrived', do = { look_at = 'exit', seconds = 0.5 } }");
    play(&mut world, Input::NONE, 30);
    assert_eq!(world.focus(), Some(Focus::Entity(world.find("exit").unwrap().handle())));
    play(&mut world, Input::NONE, 1);
    assert_eq!(world.focus(), None);
}

#[test]
fn a_wait_stands_still_during_dialogue() {
    let mut world = yard(
        "rules.a = { on = 'arrived', do = [{ wait = 0.1 }, { add = { count = 1 } }] }
        rules.b = { on = 'arrived', do = { say = 'Hello.' } }",
    );
    play(&mut world, Input::NONE, 60);
    assert_eq!((world.screen(), count(&world)), ("dialogue", 0.0));
    play(&mut world, Input::JUMP, 10);
    assert_eq!((world.screen(), count(&world)), ("play", 1.0));
}

#[test]
fn a_rule_with_no_event_fires_each_time_that_its_conditions_become_true() {
    let mut world = yard(
        "rules.near = { who = 'exit', if = { distance = { max = 8 } }, do = { add = { count = 1 } } }",
    );
    for times in 1..=2 {
        play(&mut world, Input::RIGHT, 40);
        assert_eq!(count(&world), f64::from(times));
        play(&mut world, Input::LEFT, 45);
    }
}

#[test]
fn rules_that_multiply_without_end_are_stopped_and_named() {
    let onlookers = "rules.a_look = { on = 'spawned', do = { emit = 'seen' } }
        rules.z_look = { on = 'seen', do = { add = { count = 1 } } }
        rules.first = { on = 'arrived', do = { spawn = 'bat' } }";
    for (rule, fault) in [
        ("on = 'spawned', who = 'bat', do = { spawn = 'bat' }", "fires without end"),
        (
            "on = 'spawned', do = [{ emit = 'again' }, { emit = 'again' }] }\nrules.breed2 = { on = 'again', do = { spawn = 'bat' }",
            "without end",
        ),
        ("every = 0.02, who = 'bat', do = { spawn = 'bat' }", "spawns without end"),
        (
            "every = 0.02, who = 'bat', do = { wait = 99 } }\nrules.flock = { on = 'seen', if = { tagged = 'bat', count = { below = 200 } }, do = [{ spawn = 'bat' }, { spawn = 'bat' }]",
            "starts its list without end",
        ),
    ] {
        let mut world = yard(&format!("{onlookers}\nrules.breed = {{ {rule} }}"));
        while world.chip_errors().is_empty() && world.tick() < 30 {
            world.step(&[]);
        }
        let entities = world.entities().count();
        play(&mut world, Input::NONE, 2);
        let errors = errors(&world);
        assert!(
            errors.len() == 1
                && errors[0].starts_with("the rule `breed")
                && errors[0].contains(fault),
            "{rule}: {errors:?}"
        );
        assert!(entities <= 2004 && world.entities().count() == entities);
    }
}

#[test]
fn conditions_that_undo_each_other_are_a_cascade() {
    let mut world = yard(
        "rules.a_look = { if = { values = { is_on = true } }, do = { add = { count = 1 } } }
        rules.flip = { if = { values = { is_on = false } }, do = { set = { is_on = true } } }
        rules.flop = { if = { values = { is_on = true } }, do = { set = { is_on = false } } }",
    );
    play(&mut world, Input::NONE, 3);
    assert!(
        matches!(&errors(&world)[..], [only] if only.starts_with("the rule `fl")),
        "{:?}",
        errors(&world)
    );
}

#[test]
fn a_new_game_starts_with_fresh_values_and_rules() {
    let game = "flow.title = 'Title'\nvalues.count = 0\nlevels = 'a.toml'
        rules.hello = { on = 'arrived', once = true, do = { add = { count = 1 } } }
        rules.end = { every = 0.5, do = { finish = true } }";
    let files = [
        ("game.toml", game),
        ("a.toml", "entities = [{ left = -5, right = 5, top = 0, height = 1 }]"),
    ];
    let mut world = World::new(&open(&files, "game.toml").unwrap().game);
    for _ in 0..2 {
        play(&mut world, Input::NONE, 5);
        assert_eq!((world.screen(), count(&world)), ("title", 0.0));
        play(&mut world, Input::JUMP, 1);
        play(&mut world, Input::NONE, 100);
        assert_eq!((world.screen(), count(&world)), ("ending", 1.0));
        play(&mut world, Input::JUMP, 1);
    }
}

#[test]
fn an_editors_objects_are_named_by_their_class() {
    let game = "levels = ['a.tmx', 'b.ldtk']\nvalues.count = 0\ntypes.totem = 'region'
        rules.count = { every = 1, who = 'totem', do = [{ add = { count = 1 } }, { emit = 'hummed' }] }
        effects.hum = { on = 'hummed', who = 'totem', shake = { strength = 0.1 } }";
    let tiled = r#"<map orientation="orthogonal" width="9" height="9" tilewidth="16" tileheight="16"><objectgroup name="things">
        <object id="1" class="platform" x="0" y="128" width="144" height="16"/><object id="2" class="player" x="0" y="112" width="12" height="16"/>
        <object id="3" class="Totem" x="64" y="96" width="16" height="32"/><object id="4" class="Totem" x="96" y="96" width="16" height="32"/>
        </objectgroup></map>"#;
    let entity = |name: &str, x, y, width| serde_json::json!({ "__identifier": name, "iid": name, "px": [x, y], "__pivot": [0, 0], "width": width, "height": 16, "fieldInstances": [] });
    let entities = [
        entity("Platform", 0, 128, 144),
        entity("Player", 0, 112, 12),
        entity("Totem", 64, 112, 16),
    ];
    let layer = serde_json::json!({ "__identifier": "Things", "__type": "Entities", "__gridSize": 16, "__cWid": 9, "__cHei": 9, "entityInstances": entities });
    let level = serde_json::json!({ "identifier": "b", "iid": "b", "worldX": 0, "worldY": 0, "pxWid": 144, "pxHei": 144, "layerInstances": [layer] });
    let ldtk: Value = serde_json::json!({ "jsonVersion": "1.5.3", "defaultGridSize": 16, "defs": {}, "levels": [level] });
    let loaded =
        open(&[("game.toml", game), ("a.tmx", tiled), ("b.ldtk", &ldtk.to_string())], "game.toml")
            .unwrap();
    for (level, totems) in [(0, 2.0), (1, 1.0)] {
        let mut world = World::new(&loaded.game.clone().starting_at(level).unwrap());
        play(&mut world, Input::NONE, 60);
        assert_eq!(count(&world), totems);
        assert!(world.events().iter().any(|it| it.kind == EventKind::from("hummed")
            && it.matches(&world, "hummed", Some("totem"))));
    }
}

#[test]
fn a_lone_level_brings_in_the_one_that_it_goes_to() {
    let files = [("a.toml", "rules.leave = { on = 'arrived', do = { go = 'b' } }"), ("b.toml", "")];
    let mut world = World::new(&open(&files, "a.toml").unwrap().game);
    play(&mut world, Input::NONE, 1);
    assert_eq!(world.level_name(), "b");
}

#[test]
fn the_manual_loads_and_it_and_the_reader_know_every_key_of_the_schema() {
    let manual = include_str!("../../../../docs/rules.md").replace('\r', "");
    for example in manual.split("```toml\n").skip(1).filter_map(|rest| rest.split("```").next()) {
        let mut world = world(example);
        play(&mut world, Input::RIGHT, 120);
        assert!(!world.game().rules().is_empty() && world.chip_errors().is_empty());
    }
    let schema: Value = serde_json::from_str(&gamma_levels::schema(&Default::default())).unwrap();
    for (name, rule) in [
        ("Rule", "{ KEY = 1 }"),
        ("Claim", "{ if = { KEY = 1 } }"),
        ("Choice", "{ do = { ask = '?', choices = { KEY = 1 } } }"),
        ("Action", "{ do = { KEY = 1 } }"),
    ] {
        for key in schema["definitions"][name]["properties"].as_object().unwrap().keys() {
            let found = mistakes_in(&format!("rules.a = {}", rule.replace("KEY", key)));
            assert!(
                !found.iter().any(|it| it.contains("unknown key") || it.contains("unknown action")),
                "{found:?}"
            );
            let forms = [format!("`{key}`"), format!("{key} = ")];
            assert!(name == "Claim" || forms.iter().any(|it| manual.contains(it)), "{key}");
        }
    }
}

#[test]
fn whatever_is_written_as_a_type_names_its_entities() {
    for block in gamma_engine::Blocks::new().iter().map(|block| block.name) {
        let more = match block {
            "shooter" => "shoots = 'shot',",
            "patrol_enemy" => "limit_left = 0, limit_right = 9,",
            _ => "",
        };
        let level = |placed: &str, action: &str| {
            format!(
                "values.count = 0\ntypes.shot = {{ type = 'projectile', width = 1, height = 1 }}
                entities = [{{ id = 'it', type = '{placed}', {} points = [[5, 5], [6, 6]] }}]
                rules.a = {{ every = 0.02, once = true, do = [{action}] }}
                rules.b = {{ who = '{block}', if.id = 'it', do.add.count = 1 }}",
                if placed == block { more } else { "" }
            )
        };
        let became = level("region", &format!("{{ become = '{block}', entity = 'it' }}"));
        for level in [level(block, "")].into_iter().chain(more.is_empty().then_some(became)) {
            let mut world = world(&level);
            play(&mut world, Input::NONE, 3);
            assert_eq!(count(&world), 1.0, "{level}");
        }
    }
}

#[test]
fn a_class_in_a_map_is_mentioned_only_if_there_is_a_map() {
    let map =
        r#"<map orientation="orthogonal" width="4" height="4" tilewidth="8" tileheight="8"/>"#;
    let game = "rules.a = { on = 'used', who = 'Statue', do = [] }";
    for (level, is_map) in [(("a.tmx", map), true), (("a.toml", ""), false)] {
        let said = open(&[("game.toml", game), level], "game.toml").unwrap_err().to_string();
        assert!(said.contains("`Statue`") && said.contains("Tiled") == is_map, "{said}");
    }
}
