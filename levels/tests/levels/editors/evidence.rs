//! What a map shows where its names do not, and that a guess never does harm.

use gamma_engine::Value;

use super::*;

const FULL: &str = "111111111111";

pub(super) fn thing(class: &str, x: u32, y: u32) -> String {
    format!(r#"<object type="{class}" x="{x}" y="{y}" width="16" height="16"/>"#)
}

pub(super) fn warnings(loaded: &Loaded) -> String {
    let all = loaded.map_warnings().into_iter().chain(loaded.notes.iter().cloned());
    all.filter(|note| note.is_warning).map(|note| note.message + "\n").collect()
}

#[test]
fn the_ground_is_what_the_start_stands_on() {
    let hills = ["2222222222", "2222222222", "2222222222", ""];
    let traced = objects("Object Layer 1", r#"<object x="0" y="80" width="192" height="16"/>"#);
    let sky = ["222222222222"; 5].into_iter().chain([FULL]).collect::<Vec<_>>();
    for layers in [
        layer("background", &[FULL]),
        layer("Ebene 1", &hills) + &layer("Ebene 2", &[FULL]),
        layer("Walls", &hills) + &layer("Ground", &[FULL]),
        layer("Platforms", &["........11", "", ""]) + &layer("Grass", &[FULL]),
        layer("art", &["......2", FULL]) + &traced,
        layer("everything", &sky),
    ] {
        let loaded = map(&tmx("", &(layers.clone() + &start())));
        assert_eq!(
            solids(&loaded, Aabb::new(0, 0, 8, 6)).map(|it| it.top),
            Some(1.into()),
            "{layers}"
        );
    }
}

#[test]
fn with_no_start_the_ground_is_in_front_of_the_backdrop_and_more_than_a_few_blocks() {
    let hills = layer("Ebene 1", &["222222222222"; 4]);
    for extra in [hills, objects("a", &thing("block", 160, 16))] {
        let loaded = map(&tmx("", &(extra.clone() + &layer("Ebene 2", &[FULL]))));
        assert_eq!([0.5, 1.5].map(|y| is_solid(&loaded, 4.5, y)), [true, false], "{extra}");
    }
}

#[test]
fn a_foreground_is_ground_if_nothing_else_is_under_the_start() {
    let sides = objects("Walls", r#"<object x="176" y="0" width="16" height="96"/>"#);
    assert!(is_solid(
        &map(&tmx("", &(layer("Foreground", &[FULL]) + &sides + &start()))),
        4.5,
        0.5
    ));
}

#[test]
fn solid_shapes_make_art_of_the_tiles_that_they_trace_and_of_no_others() {
    for (y, is_post_solid) in [(80, false), (16, true)] {
        let shape = format!(r#"<object x="0" y="{y}" width="192" height="16"/>"#);
        let layers = layer("Ground", &["....2", FULL]) + &objects("Solid", &shape) + &start();
        let loaded = map(&tmx("", &layers));
        assert_eq!([0.5, 1.5].map(|y| is_solid(&loaded, 4.5, y)), [true, is_post_solid]);
    }
}

fn tagged(layers: &str, tag: &str) -> usize {
    World::new(&map(&tmx("", layers)).game).entities().filter(|it| it.has_tag(tag)).count()
}

#[test]
fn unknown_things_are_the_coins_or_the_enemies_that_a_map_lacks() {
    let row = |class, y| [64, 96, 128].map(|x| thing(class, x, y)).concat();
    let walker = |class| {
        let speed = property("speed", "int", "2");
        format!(r#"<object type="{class}" gid="9" x="64" y="80">{speed}</object>"#)
    };
    let link = property("next", "object", "7");
    let linked = format!(r#"<object id="7" type="Dubloon" x="32" y="32">{link}</object>"#);
    for (things, expected) in [
        (objects("a", &row("Dubloon", 32)), [3, 0]),
        (objects("a", &(row("Dubloon", 32) + &linked)), [0, 0]),
        (objects("Dubloons", &row("", 32)), [3, 0]),
        (objects("a", &(row("Dubloon", 32) + &thing("coin", 0, 0))), [1, 0]),
        (objects("Object Layer 1", &row("", 32)), [0, 0]),
        (objects("a", &row("Zorg", 64)), [0, 3]),
        (objects("a", &(row("Zorg", 64) + &thing("slime", 160, 64))), [0, 1]),
        (objects("a", &row("Lever", 64)), [0, 0]),
        (objects("a", &thing("Chicken", 64, 64)), [0, 1]),
        (objects("a", &(thing("jumper", 64, 64) + &thing("slime", 160, 64))), [0, 2]),
        (objects("a", &walker("Zorg")), [0, 1]),
        (objects("a", &thing("Chicken", 9_000_000, 64)), [0, 0]),
    ] {
        let layers = floor() + &things;
        assert_eq!(["collectable", "enemy"].map(|tag| tagged(&layers, tag)), expected, "{things}");
    }
    for (cells, score) in [("...999", 3), ("...989", 0)] {
        let loaded = map(&tmx("", &(floor() + &layer("Dubloons", &[cells, "", ""]))));
        let is_taken = |it: &gamma_levels::Note| it.message.contains("3 tiles taken for `coin`");
        assert_eq!(3 * loaded.notes.iter().filter(|it| is_taken(it)).count(), score);
    }
}

#[test]
fn a_point_in_a_layer_of_hazards_is_a_stray_click_if_the_others_are_boxes() {
    for (others, lives) in [(thing("", 160, 0), true), (String::new(), false)] {
        let spikes = objects("Spikes", &(others + r#"<object x="72" y="80"/>"#));
        let world = play(&map(&tmx("", &(floor() + &spikes))), "30 right");
        assert_eq!(world.character().is_alive(), lives);
    }
}

#[test]
fn boxes_of_coins_in_a_row_of_bricks_are_blocks() {
    let bricks = objects("Bricks", &(thing("", 48, 32) + &thing("", 80, 32)));
    let layers = floor() + &bricks + &objects("Coins", &(thing("", 64, 32) + &thing("", 128, 32)));
    assert_eq!(tagged(&layers, "collectable"), 0);
    assert!(is_solid(&map(&tmx("", &layers)), 8.5, 3.5));
}

#[test]
fn a_single_thing_that_is_named_after_the_player_is_the_start_if_nothing_else_is() {
    for (class, others, left) in [
        ("PlayerBlob", String::new(), 8.125),
        ("start here", String::new(), 8.125),
        ("player_cat", start(), 1.125),
    ] {
        let layers = layer("Ground", &[FULL]) + &objects("a", &thing(class, 128, 64)) + &others;
        assert_eq!(World::new(&map(&tmx("", &layers)).game).character().bounds().left, left);
    }
}

#[test]
fn a_map_with_no_exit_ends_at_a_single_thing_that_is_far_from_the_start() {
    let locked = property("locked", "bool", "true");
    let locked =
        format!(r#"<object type="Door" x="160" y="64" width="16" height="16">{locked}</object>"#);
    for (things, ends) in [
        (objects("a", &thing("Checkpoint", 112, 64)), true),
        (objects("a", &thing("Chest", 160, 64)), true),
        (objects("a", &thing("Rocket", 160, 64)), true),
        (objects("a", &locked), true),
        (layer("Rocket", &["..........2", "..........3", ""]), true),
        (objects("a", &thing("Rocket", 112, 64)), false),
        (objects("a", &thing("Tree", 160, 64)), false),
        (objects("a", &thing("Coin", 160, 64)), false),
        (objects("a", &(thing("Checkpoint", 64, 64) + &thing("Checkpoint", 160, 64))), false),
        (objects("a", &(thing("Rocket", 160, 64) + &thing("Goal", 0, 0))), false),
    ] {
        let world = play(&map(&tmx("", &(floor() + &things))), "90 right");
        assert_eq!(world.is_finished(), ends, "{things}");
    }
}

#[test]
fn scenery_and_bystanders_do_nothing() {
    let pair = |class| [64, 96].map(|x| thing(class, x, 64)).concat();
    let healthy = |class| {
        let health = property("health", "int", "20");
        format!(r#"<object type="{class}" x="64" y="64" width="16" height="16">{health}</object>"#)
    };
    for things in [
        objects("a", &healthy("NPC")),
        objects("Trees", &healthy("Oak")),
        objects("NPCs", &pair("Wizard")),
        objects("Trees", &pair("Oak")),
        objects("a", &pair("Apple tree")),
        objects("a", &pair("Floor lamp")),
        objects("Ambience", &pair("Firefly")),
        layer("Foliage", &["...999", "", ""]),
        layer("Midground", &["...999", "", ""]),
    ] {
        let notes = map(&tmx("", &(floor() + &things))).notes;
        let taken = notes.iter().filter(|it| it.message.contains("taken for"));
        assert_eq!(taken.count(), 2, "only the floor and the start have roles: {notes:?}");
    }
    assert_eq!(tagged(&(floor() + &objects("a", &healthy("Zorg"))), "enemy"), 1);
}

#[test]
fn a_guess_that_rests_only_on_where_things_are_is_a_warning() {
    for (class, warns) in [("Zorg", true), ("Slime", false)] {
        let things = objects("a", &[64, 96].map(|x| thing(class, x, 64)).concat());
        let found = warnings(&map(&tmx("", &(floor() + &things))));
        assert_eq!(found.contains("2 objects taken for `enemy`"), warns, "{found}");
    }
}

#[test]
fn a_name_does_not_count_where_it_leaves_no_room_to_play() {
    let bounds = objects("a", r#"<object name="bounds" x="0" y="0" width="192" height="96"/>"#);
    for extra in [bounds, layer("Lava", &[FULL; 6])] {
        assert!(!is_solid(&map(&tmx("", &(floor() + &extra))), 6.5, 2.5), "{extra}");
    }
}

#[test]
fn gems_in_a_wall_are_art_and_many_small_things_in_the_air_are_coins() {
    let loaded = map(&tmx("", &(floor() + &layer("Gems", &["...8", "...99"]))));
    assert_notes(&loaded, "2 tiles left as decoration (it lies in a wall)");
    assert_notes(&loaded, "1 tile taken for `coin`");
    for (class, count, y, coins) in
        [("Donut", 3, 48, 3), ("Donut", 2, 48, 0), ("Donut", 5, 80, 0), ("Torch", 5, 48, 0)]
    {
        let one = |at| format!(r#"<object type="{class}" gid="9" x="{}" y="{y}"/>"#, 16 * at);
        let things = objects("a", &(4..4 + count).map(one).collect::<String>());
        let world = World::new(&map(&tmx("", &(floor() + &things))).game);
        assert_eq!(world.entities().filter(|it| it.has_tag("collectable")).count(), coins);
    }
}

#[test]
fn a_layer_of_boxes_that_all_lie_in_walls_marks_blocks_and_holds_no_coins() {
    for (second, coins) in [(96, 0), (128, 2)] {
        let boxes = objects("Coins", &(thing("", 64, 32) + &thing("", second, 32)));
        let loaded = map(&tmx("", &(layer("Ground", &["....1.1", "", "", FULL]) + &boxes)));
        let world = World::new(&loaded.game);
        assert_eq!(world.entities().filter(|it| it.has_tag("collectable")).count(), coins);
    }
}

#[test]
fn bare_shapes_in_a_layer_of_an_unknown_name_give_a_warning() {
    for (name, warns) in [("Gizmos", true), ("Object Layer 1", false), ("Torches", false)] {
        let found = warnings(&map(&tmx("", &(floor() + &objects(name, &thing("", 64, 64))))));
        assert_eq!(found.contains(&format!("does not know the name: `{name}`")), warns, "{found}");
    }
}

#[test]
fn a_tile_that_has_a_picture_of_its_own_is_known_by_its_file() {
    let set = r#"<tileset firstgid="30" name="more"><tile id="0"><image source="spikes.png"/></tile></tileset>"#;
    let things = objects("a", r#"<object gid="30" x="64" y="80" width="16" height="16"/>"#);
    let text = tmx("", &format!("{set}{}{things}", floor()));
    let source =
        crate::bundle(&[("a.tmx", &text)]).with("tiles.png", TILES).with("spikes.png", TILES);
    let loaded = load(&mut Files::new(&source), "a.tmx".as_ref(), &Blocks::new()).unwrap();
    assert!(!play(&loaded, "30 right").character().is_alive());
}

#[test]
fn a_sensor_does_not_block_but_keeps_a_role_of_its_own() {
    let sensor = |id, class, on| {
        format!(r#"<tile id="{id}" class="{class}">{}</tile>"#, property("isSensor", "bool", on))
    };
    let tiles = sensor(1, "", "true") + &sensor(2, "", "false") + &sensor(3, "coin", "true");
    let loaded = map(&tmx(&tiles, &(layer("Collision", &["....2.3.4", FULL]) + &start())));
    assert_eq!([4.5, 6.5].map(|x| is_solid(&loaded, x, 1.5)), [false, true]);
    assert_notes(&loaded, "1 tile taken for `coin`");
}

#[test]
fn the_game_ends_at_the_likeliest_goal() {
    for (tiles, things) in [
        (r#"<tile id="4" class="Win"/>"#, layer("a", &["..........5", ""])),
        ("", objects("a", &(thing("door", 48, 64) + &thing("door", 160, 64)))),
        ("", objects("a", &(thing("flag", 48, 64) + &thing("portal", 160, 64)))),
        ("", objects("a", &(thing("flag", 48, 64) + &thing("flag", 160, 64)))),
        (
            "",
            objects(
                "a",
                &(thing("Door", 48, 64) + &thing("Flag", 96, 64) + &thing("Goal", 160, 64)),
            ),
        ),
    ] {
        let world = play(&map(&tmx(tiles, &(floor() + &things))), "90 right");
        assert!(world.is_finished() && world.character().bounds().right >= 10, "{things}");
    }
}

#[test]
fn an_exit_that_names_what_is_not_there_gives_a_warning_and_no_mistake() {
    let through = |game: &str, level: &str, spawn: &str, next: &str| {
        let properties = format!(
            r#"<properties><property name="level" value="{level}"/><property name="spawn" value="{spawn}"/></properties>"#
        );
        let first = tmx("", &(floor() + &on_floor(r#"type="door""#, &properties)));
        let files = [("game.toml", game), ("level1.tmx", &first), ("level2.tmx", next)];
        let loaded = open(&files[usize::from(game.is_empty())..]).unwrap();
        let world = play(&loaded, "22 right");
        format!("{} {} {}", world.level_name(), world.is_finished(), warnings(&loaded))
    };
    let next = &tmx("", &floor());
    for (outcome, expected) in [
        (through("", "level2", "spawn", next), "level2 false "),
        (through("", "2", "", next), "level2 false "),
        (through("", "level2", "west", next), "level2 false `level2` has no spawn `west`"),
        (through("", "", "west", next), "level1 true "),
        (through("", "level3", "", next), "level1 true there is no level `level3`"),
        (through("levels = ['level1.tmx']", "level2", "", next), "level1 true there is no level"),
        (through("", "level2", "", "<map"), "level1 true an exit leads to this file"),
    ] {
        let is_quiet = expected.ends_with(' ');
        assert!(outcome.starts_with(expected) && (outcome == expected) == is_quiet, "{outcome}");
    }
}

#[test]
fn what_harms_or_blocks_gets_stock_art_where_the_map_has_none() {
    let hidden = |layer: String| layer.replace("<layer ", r#"<layer visible="0" "#);
    let sky =
        layer("Background", &["232323232323", "2323232323233", FULL, FULL, "333323333333", FULL]);
    let art = layer("Art", &["....7", ""]);
    for (things, is_drawn) in [
        (on_floor(r#"type="spikes""#, ""), true),
        (sky + &on_floor(r#"type="spikes""#, ""), true),
        (on_floor(r#"type="wall" visible="0""#, ""), true),
        (hidden(layer("Spikes", &["....7", ""])), true),
        (art.clone() + &on_floor(r#"type="spikes""#, ""), false),
        (art + &hidden(layer("Spikes", &["....7", ""])), false),
    ] {
        let world = World::new(&map(&tmx("", &(floor() + &things))).game);
        let mut drawn = Vec::new();
        world.each_overlapping(
            Aabb::new(4.1, 1.1, 4.9, 1.9),
            gamma_engine::Layers::ALL,
            |it, _| {
                drawn.push(it.spec().get("template") != Some(&"invisible".into()));
            },
        );
        assert_eq!(drawn, [is_drawn], "{things}");
    }
}

#[test]
fn one_game_has_one_character() {
    let player = objects("b", r#"<object type="Hero" x="16" y="32" width="48" height="48"/>"#);
    let exit = |to| on_floor(r#"type="exit""#, &property("level", "string", to));
    let (tall, plain) = (tmx("", &(floor() + &player + &exit("b"))), tmx("", &floor()));
    let ours = "spawn.main = [1, 1]\nentities = [{ type = 'door', level = 'a', points = [[4, 1], [5, 2]] }]";
    for (files, height) in [
        (vec![("a.tmx", &*tall), ("b.tmx", &plain)], 3),
        (vec![("a.tmx", &tall), ("b.toml", ours)], 1),
        (vec![("b.toml", ours), ("a.tmx", &tall)], 1),
        (vec![("game.toml", ""), ("a.tmx", &tall), ("b.toml", ours)], 1),
    ] {
        let game = open(&files).unwrap().game;
        let [first, second] = [0, 1].map(|level| {
            let world = World::new(&game.clone().starting_at(level).unwrap());
            let jump: Option<Value> = world.character().spec().get("jump_height").cloned();
            (world.character().bounds().size().y, jump)
        });
        assert_eq!((&first, first.0), (&second, height.into()));
    }
}

#[test]
fn each_thing_that_looks_wrong_gives_its_warning() {
    let with = |ground, things: String| {
        warnings(&map(&tmx("", &(layer("Ground", &[ground]) + &start() + &objects("a", &things)))))
    };
    let goal = || thing("goal", 160, 64);
    assert_eq!(with(FULL, goal() + &thing("coin", 64, 72) + &thing("Tree", 96, 64)), "");
    for (found, expected) in [
        (with(FULL, String::new()), "there is no goal"),
        (with("....11111111", goal()), "no ground under the start, at [1.125, 1]"),
        (with(FULL, goal() + &thing("coin", 64, 80)), "a wall buries the coin at [4, 0]"),
        (with(FULL, goal() + &thing("Gizmo", 64, 64)), "does not know the name: `Gizmo`"),
    ] {
        assert!(found.contains(expected) && found.lines().count() == 1, "{found}");
    }
}

#[test]
fn a_map_may_be_called_game_json() {
    let text = r#"{"width": 4, "height": 2, "tilewidth": 16, "tileheight": 16, "layers": []}"#;
    for first in ["", "game.json", "other.tmx"] {
        let files = [(first, text), ("game.json", text), ("other.tmx", &tmx("", &floor()))];
        assert_eq!(
            open(&files).unwrap().game.level_names().len(),
            1 + usize::from(first.is_empty())
        );
    }
}

#[test]
fn a_door_with_a_lock_is_a_gate_if_something_opens_it_and_never_leads_to_its_key() {
    let door = on_floor(r#"type="Door""#, &property("key", "object", "2"));
    let play_with = |x: u32, inside: String| {
        let key = format!(
            r#"<object id="2" type="Key" x="{x}" y="64" width="8" height="16">{inside}</object>"#
        );
        let loaded = map(&tmx("", &(floor() + &door + &objects("b", &key))));
        play(&loaded, "120 right").character().bounds().right
    };
    assert_eq!(play_with(0, String::new()), 12);
    assert_eq!(play_with(0, property("opens", "object", "1")), 4);
    assert_eq!(play_with(40, property("opens", "object", "1")), 12);
    // The spawn of a solid door's name is beside it.
    map(&tmx(
        "",
        &(floor() + &on_floor(r#"type="door" name="it""#, &property("solid", "bool", "true"))),
    ));
}

#[test]
fn the_commonest_tile_of_a_full_layer_is_the_air_if_nothing_is_placed_in_another() {
    for row in ["222222222222", "223222222222"] {
        let rows = ["222222222222"; 4].into_iter().chain([row, FULL]).collect::<Vec<_>>();
        let start = r#"<tile id="2" type="Player"/>"#;
        let loaded = map(&tmx(start, &layer("Tile Layer 1", &rows)));
        assert_eq!(solids(&loaded, Aabb::new(1, 0, 8, 6)).map(|it| it.top), Some(1.into()));
    }
}

#[test]
fn a_few_unmarked_tiles_among_marked_ones_in_a_collision_layer_are_art() {
    let is_post_solid = |marked: u32| {
        let tiles = tile(marked, &property("collides", "bool", "true"));
        let layers = layer("Collision", &["....2.3", FULL]) + &start();
        let loaded = map(&tmx(&tiles, &layers));
        assert!(is_solid(&loaded, 1.5, 0.5));
        is_solid(&loaded, 4.5, 1.5)
    };
    assert_eq!([0, 2].map(is_post_solid), [false, true]);
}

#[test]
fn a_property_names_a_tile_or_an_object_that_has_no_name() {
    let named = |name| property("name", "string", name);
    let things = r#"<object gid="5" x="64" y="80" width="16" height="16"/>"#;
    let layers = floor()
        + &objects("Things", things)
        + &on_floor("", &named("Spikes"))
        + &on_floor(r#"type="Tree""#, &named("Goal"));
    let loaded = map(&tmx(&tile(4, &named("Coin")), &layers));
    assert_notes(&loaded, "1 object taken for `coin` (`Coin`)");
    assert_notes(&loaded, "1 object taken for `deadly` (`Spikes`)");
    assert_notes(&loaded, "1 object left as decoration (`Tree`)");
}

#[test]
fn the_game_may_place_the_character_in_a_map_that_has_no_start() {
    let game = "levels = ['a.tmx']\ncharacter = { left = 8, bottom = 3 }";
    let ground = layer("Ground", &["........11", "", FULL]);
    let corner = |layers: String| {
        let bounds = play(&in_game(game, &tmx("", &layers)).unwrap(), "30").character().bounds();
        (bounds.left.to_f64(), bounds.bottom.to_f64())
    };
    assert_eq!([ground.clone(), ground + &start()].map(corner), [(8.0, 3.0), (1.125, 1.0)]);
}
