//! Where exits lead, when the map does not say so in Gamma's own terms.

use gamma_levels::game_file_for;

use super::evidence::{thing, warnings};
use super::*;

fn with_goal() -> String {
    tmx("", &(floor() + &on_floor(r#"type="Goal""#, "")))
}

/// The level in which the character is, once it has run into the first goal.
fn after_the_goal(files: &[(&str, &str)]) -> String {
    let loaded = open(files).unwrap();
    let world = play(&loaded, "22 right");
    format!("{} {} {}", world.level_name(), world.is_finished(), warnings(&loaded))
}

#[test]
fn a_goal_leads_to_the_next_map_of_a_folder_or_of_a_game_that_asks() {
    let map = &*with_goal();
    let game = |text| {
        after_the_goal(&[("game.toml", text), ("a2.tmx", map), ("a10.tmx", map), ("b.tmx", map)])
    };
    assert_eq!(after_the_goal(&[("", ""), ("a10.tmx", map), ("a2.tmx", map)]), "a10 false ");
    assert_eq!(after_the_goal(&[("a2.tmx", map), ("a10.tmx", map)]), "a2 true ");
    assert_eq!(game("levels = ['a2.tmx', 'b.tmx']\neditors.next_map = true"), "b false ");
    assert_eq!(game("editors.next_map = false"), "a2 true ");
    assert!(game("").starts_with("a2 true an exit here ends the game, though `a10` follows"));
    let own_door = "editors.next_map = true\ntypes.door = { type = 'door', level = 'b' }";
    assert_eq!(game(own_door), "b false ");
}

#[test]
fn the_last_goal_ends_a_folder_with_the_written_game_file_as_without() {
    let map = &*with_goal();
    let mut files = vec![("", ""), ("a.tmx", map), ("b.tmx", map)];
    let source = crate::bundle(&files).with("tiles.png", TILES);
    let game = game_file_for(&mut Files::new(&source), "".as_ref(), &Blocks::new()).unwrap().1;
    for _ in ["without", "with"] {
        let world = play(&open(&files).unwrap(), "60 right");
        assert_eq!((world.level_name(), world.is_finished()), ("b", true));
        files.push(("game.toml", &game));
    }
}

#[test]
fn a_door_that_is_named_after_a_key_is_not_the_goal() {
    for (key, door, ends) in [
        ("RedKey", "red_door", false),
        ("keys_yellow", "doors_yellow", false),
        ("RedKey", "blue_door", true),
        ("Key", "Door", true),
    ] {
        let things = objects("a", &(thing(key, 48, 64) + &thing(door, 96, 64)));
        let world = play(&map(&tmx("", &(floor() + &things))), "60 right");
        assert_eq!(world.is_finished(), ends, "{key} {door}");
    }
}

#[test]
fn a_door_leads_to_the_one_that_its_link_names() {
    let door = |x, id, link| {
        format!(
            r#"<object type="Door" x="{x}" y="64" width="16" height="16"><properties><property name="open" value="true"/>
            <property name="id" value="{id}"/><property name="link" value="{link}"/></properties></object>"#
        )
    };
    let doors = objects("a", &(door(64, "near", "far") + &door(160, "far", "near")));
    let loaded = map(&tmx("", &(floor() + &doors)));
    let world = play(&loaded, "22 right\n30");
    assert!(!world.is_finished() && world.character().bounds().left > 9);
    assert!(warnings(&loaded).contains("there is no goal"));
}

#[test]
fn a_switch_opens_the_door_that_it_links_to_and_no_other() {
    let pair = |id: u32, class, switch_x: u32, x: u32| {
        let link = property("Door", "object", &id.to_string());
        format!(
            r#"<object id="{id}" type="{class}" x="{x}" y="48" width="16" height="32"/>
            <object type="Switch" x="{switch_x}" y="64" width="8" height="16">{link}</object>"#
        )
    };
    let run = |last| {
        let things = pair(1, "Vertical_Door", 40, 64) + &pair(2, last, 176, 128);
        let world = play(&map(&tmx("", &(floor() + &objects("a", &things)))), "120 right");
        (world.is_finished(), world.character().bounds().right)
    };
    assert_eq!(run("Vertical_Door"), (false, 8.into()));
    assert!(run("ExitDoor").0);
}
