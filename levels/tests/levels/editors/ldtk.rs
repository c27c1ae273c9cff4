//! LDtk projects with no more in them than version 1.1 had.

use gamma_scene::art::Content;
use serde_json::{Value as Json, json};

use super::*;
use crate::bounds;

pub(super) const FLOOR: [&str; 1] = ["111111111111"];

pub(super) fn level(name: &str, position: [i32; 3], rows: &[&str], entities: Json) -> Json {
    let layer = |name, uid| json!({"__identifier": name, "layerDefUid": uid, "__cWid": 12, "__cHei": 6, "__gridSize": 16});
    let (mut front, mut back) = (layer("Entities", 2), layer("Grid", 1));
    (front["entityInstances"], back["intGridCsv"]) = (entities, gids(rows).into());
    let [x, y, depth] = position;
    json!({"identifier": name, "worldX": x, "worldY": y, "worldDepth": depth, "pxWid": 192, "pxHei": 96, "layerInstances": [front, back]})
}

/// A unit box whose feet are on the floor.
pub(super) fn entity(name: &str, x: f64, fields: Json) -> Json {
    json!({"__identifier": name, "iid": format!("{name}{x}"), "px": [x * 16.0, 80], "__pivot": [0.5, 1], "width": 16, "height": 16, "fieldInstances": fields})
}

pub(super) fn player() -> Json {
    entity("Player", 1.5, json!([]))
}

pub(super) fn project(layout: &str, levels: &[Json]) -> Json {
    let values = json!([{"value": 3, "identifier": "platform"}, {"value": 1, "identifier": "Wall"}, {"value": 2, "identifier": "water"}]);
    let tags = json!([{"enumValueId": "Spikes", "tileIds": [6]}]);
    json!({"worldLayout": layout, "levels": levels, "defs": {
        "layers": [{"uid": 1, "__type": "IntGrid", "gridSize": 16, "intGridValues": values}],
        "tilesets": [{"uid": 7, "identifier": "Set", "relPath": "tiles.png", "tileGridSize": 16, "enumTags": tags}],
    }})
}

pub(super) fn opened(project: &Json) -> Loaded {
    open(&[("a.ldtk", &project.to_string())]).unwrap()
}

#[test]
fn values_are_taken_by_their_names() {
    let loaded = opened(&project(
        "Free",
        &[level("A", [0; 3], &["333", "....22", FLOOR[0]], json!([player()]))],
    ));
    assert_eq!(play(&loaded, "30 jump\n30").character().bounds().bottom, 3);
    assert_eq!(play(&loaded, "120 right").character().bounds().right, 12);
    assert_notes(&loaded, "layer `Grid`: 2 cells left as decoration (`water`)");
}

#[test]
fn a_value_with_no_name_is_solid_if_it_is_most_of_the_grid() {
    for (rows, is_ground) in [(["333", "444444444444"], true), (["1111", "444"], false)] {
        let loaded = opened(&project("Free", &[level("A", [0; 3], &rows, json!([player()]))]));
        assert_eq!(is_solid(&loaded, 1.5, 0.5), is_ground);
    }
}

#[test]
fn a_value_called_foreground_is_ground() {
    let mut project = project("Free", &[level("A", [0; 3], &FLOOR, json!([player()]))]);
    project["defs"]["layers"][0]["intGridValues"] = json!([{"value": 1, "identifier": "fg"}]);
    assert!(is_solid(&opened(&project), 6.5, 0.5));
}

#[test]
fn a_line_for_a_value_does_not_match_a_tile_of_a_tileset_of_the_same_name() {
    let mut level = level("A", [0; 3], &FLOOR, json!([player()]));
    level["layerInstances"][1]["__tilesetDefUid"] = 7.into();
    level["layerInstances"][1]["autoLayerTiles"] =
        json!([{"px": [64, 64], "src": [16, 0], "t": 1}]);
    let mut project = project("Free", &[level]);
    project["defs"]["layers"][0]["identifier"] = "Grid".into();
    project["defs"]["tilesets"][0]["identifier"] = "Grid".into();
    for (key, is_tile) in [("Grid:1", false), ("Grid:tile 1", true)] {
        let game = format!("editors.tiles.'{key}' = 'solid'");
        let loaded = open(&[("game.toml", &game), ("a.ldtk", &project.to_string())]).unwrap();
        assert_eq!(is_solid(&loaded, 4.5, 1.5), is_tile, "{key}");
    }
}

#[test]
fn walking_off_a_level_enters_its_neighbour_without_a_jolt() {
    let beside = |layout, [x, y]: [i32; 2], rows| {
        let first = level("A", [-1, -1, 0], &FLOOR, json!([player()]));
        opened(&project(layout, &[first, level("B", [x - 1, y - 1, 0], rows, json!([]))]))
    };
    for (loaded, floor) in [
        (beside("Free", [192, 16], &[FLOOR[0], FLOOR[0]]), 2),
        (beside("GridVania", [192, 0], &FLOOR), 1),
        (beside("LinearHorizontal", [0, 0], &FLOOR), 1),
    ] {
        let there = watch(&loaded, "100 right", |world| {
            let me = world.character();
            assert!(
                me.is_grounded() && (world.tick() < 6 || me.velocity().x == 8),
                "tick {}",
                world.tick()
            );
        });
        assert_eq!((there.level_name(), there.character().bounds().bottom), ("B", floor.into()));
        assert_eq!(play(&loaded, "100 right\n60 left").level_name(), "A");
    }
}

#[test]
fn a_neighbour_s_wall_and_another_depth_are_not_entered() {
    let first = level("A", [0; 3], &FLOOR, json!([player()]));
    for next in [
        level("B", [192, 0, 0], &["1", FLOOR[0]], json!([])),
        level("B", [192, 0, 1], &FLOOR, json!([])),
    ] {
        let world = play(&opened(&project("Free", &[first.clone(), next])), "120 right");
        assert_eq!((world.level_name(), world.character().bounds().right), ("A", 12.into()));
    }
}

#[test]
fn a_listed_level_with_a_start_is_entered_there() {
    let second = |entities| level("B", [-1, -1, 0], &FLOOR, entities);
    let fall = |entities| {
        let first = level("A", [-1, -1, 0], &["111"], json!([player()]));
        play(&opened(&project("LinearVertical", &[first, second(entities)])), "20 right\n90")
    };
    let (continued, restarted) =
        (fall(json!([])), fall(json!([entity("PlayerStart", 9.5, json!([]))])));
    assert_eq!([continued.level_name(), restarted.level_name()], ["B"; 2]);
    assert!(continued.character().bounds().left < 5 && restarted.character().bounds().left > 8);
}

#[test]
fn a_reference_leads_to_a_level_in_a_file_of_its_own_in_another_world() {
    let link = json!([{"__identifier": "to", "__type": "EntityRef", "__value": {"entityIid": "Portal8.5"}}]);
    let first = level("A", [0; 3], &FLOOR, json!([player(), entity("Portal", 4.5, link)]));
    let second = level("B", [0; 3], &FLOOR, json!([entity("Portal", 8.5, json!([]))]));
    let stub = json!({"identifier": "B", "pxWid": 192, "pxHei": 96, "layerInstances": null, "externalRelPath": "a/B.ldtkl"});
    let mut project = project("Free", &[]);
    project["worlds"] = json!([{"levels": [first]}, {"levels": [stub]}]);
    let files = [("a.ldtk", &*project.to_string()), ("a/B.ldtkl", &second.to_string())];
    let world = play(&open(&files).unwrap(), "20 right\n10");
    assert_eq!((world.level_name(), world.is_finished()), ("B", false));
    assert!(world.character().bounds().left > 8);
    assert_eq!(play(&open(&[files[1], files[0]]).unwrap(), "1").level_name(), "B");
}

#[test]
fn an_exit_leads_to_the_next_level_if_the_world_is_a_list_or_that_has_a_start() {
    let first = level("A", [0; 3], &FLOOR, json!([player(), entity("Goal", 4.5, json!([]))]));
    for (layout, entities, reached) in [
        ("LinearVertical", json!([]), "B"),
        ("Free", json!([player()]), "B"),
        ("Free", json!([]), "A"),
    ] {
        let levels = [first.clone(), level("B", [999, 0, 0], &FLOOR, entities)];
        let world = play(&opened(&project(layout, &levels)), "25 right");
        assert_eq!((world.level_name(), world.is_finished()), (reached, reached == "A"));
    }
}

#[test]
fn fields_are_kept_and_points_count_cells() {
    let fields = json!([
        {"__identifier": "name", "__type": "String", "__value": "it"},
        {"__identifier": "Patrol", "__type": "Array<Point>", "__value": [{"cx": 9, "cy": 4}]},
        {"__identifier": "loot", "__type": "Array<LocalEnum.Item>", "__value": ["Meat"]},
        {"__identifier": "speed", "__type": "Float", "__value": null},
    ]);
    let mut level = level("A", [0; 3], &FLOOR, json!([player(), entity("Mob", 6.5, fields)]));
    level["layerInstances"][0]["__pxTotalOffsetX"] = 8.into();
    let world = World::new(&opened(&project("Free", &[level])).game);
    assert_eq!(bounds(&world, "it"), Aabb::new(6.5, 1, 7.5, 2));
    let fields = ["limit_left", "limit_right", "loot", "speed"]
        .map(|name| world.find("it").unwrap().spec().get(name).cloned());
    assert_eq!(fields, [Some(7.into()), Some(10.into()), Some(["Meat"].into()), None]);
}

#[test]
fn tiles_stack_in_a_cell_and_mean_what_their_enum_tags_say() {
    let mut level = level("A", [0; 3], &FLOOR, json!([player()]));
    level["layerInstances"][1]["__tilesetDefUid"] = 7.into();
    level["layerInstances"][1]["autoLayerTiles"] = json!([
        {"px": [64, 64], "src": [48, 16], "t": 11, "f": 1},
        {"px": [64, 64], "src": [96, 0], "t": 6, "f": 0},
    ]);
    let loaded = opened(&project("Free", &[level]));
    let drawn = loaded.looks.levels[0].art.layers.iter().filter(|layer| layer.visible);
    assert_eq!(drawn.filter(|layer| matches!(layer.content, Content::Grid(_))).count(), 2);
    assert!(!play(&loaded, "30 right").character().is_alive());
}

#[test]
fn a_tile_keeps_its_enum_tags_when_an_entity_behind_it_shows_it_too() {
    let mut statue = entity("Statue", 9.5, json!([]));
    statue["__tile"] = json!({"tilesetUid": 7, "x": 96, "y": 0, "w": 16, "h": 16});
    let mut level = level("A", [0; 3], &FLOOR, json!([player(), statue]));
    let front = json!({
        "__identifier": "Things", "__cWid": 12, "__cHei": 6, "__gridSize": 16, "__tilesetDefUid": 7,
        "gridTiles": [{"px": [64, 64], "src": [96, 0], "t": 6}],
    });
    level["layerInstances"].as_array_mut().unwrap().insert(0, front);
    assert_notes(&opened(&project("Free", &[level])), "layer `Things`: 1 tile taken for `deadly`");
}

#[test]
fn tiles_whose_tileset_was_deleted_keep_the_role_of_their_layer() {
    let mut level = level("A", [0; 3], &[], json!([player()]));
    level["layerInstances"][1] = json!({
        "__identifier": "Walls", "__cWid": 12, "__cHei": 6, "__gridSize": 16, "__tilesetDefUid": null,
        "gridTiles": [{"px": [16, 80], "src": [-1, -1], "t": 1}],
    });
    let world = play(&opened(&project("Free", &[level])), "30");
    assert_eq!(world.character().bounds().bottom, 1);
}

#[test]
fn a_tile_s_custom_data_may_be_json() {
    let mut level = level("A", [0; 3], &FLOOR, json!([player()]));
    level["layerInstances"][1]["__tilesetDefUid"] = 7.into();
    level["layerInstances"][1]["autoLayerTiles"] = json!([{"px": [64, 64], "src": [0, 0], "t": 0}]);
    let mut project = project("Free", &[level]);
    project["defs"]["tilesets"][0]["customData"] =
        json!([{"tileId": 0, "data": r#"{"deadly": true}"#}]);
    assert!(!play(&opened(&project), "30 right").character().is_alive());
}

#[test]
fn a_level_finds_a_project_that_was_saved_as_json() {
    let stub =
        json!({"identifier": "B", "pxWid": 192, "pxHei": 96, "externalRelPath": "a/B.ldtkl"});
    let own = level("B", [0; 3], &FLOOR, json!([player()])).to_string();
    let files = [("a/B.ldtkl", &*own), ("a.json", &project("Free", &[stub]).to_string())];
    assert!(play(&open(&files).unwrap(), "5").character().is_grounded());
}

#[test]
fn two_worlds_may_each_have_a_level_of_one_name() {
    let world = |name, start| {
        let levels =
            [level("A", [0; 3], &FLOOR, start), level("B", [192, 0, 0], &FLOOR, json!([]))];
        json!({"identifier": name, "levels": levels})
    };
    let mut project = project("Free", &[]);
    project["worlds"] = json!([world("Day", json!([])), world("Night", json!([player()]))]);
    assert_eq!(play(&opened(&project), "100 right").level_name(), "Night/B");
}
