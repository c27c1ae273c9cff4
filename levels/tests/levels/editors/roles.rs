//! The conventions, and how `game.toml` overrides them.

use gamma_engine::Value;

use super::*;
use crate::bounds;

#[test]
fn each_convention_for_solid_ground_is_recognised() {
    let shape = r#"<objectgroup><object x="0.3" y="0" width="15.5" height="16"/></objectgroup>"#;
    let cells = |name| layer(name, &["...2", "111111"]);
    for (tiles, layers) in [
        (tile(0, &property("collides", "bool", "true")), cells("Ground")),
        (tile(0, &property("Solid", "string", "")), cells("World")),
        (
            tile(0, &property("collision", "int", "1"))
                + &tile(1, &property("collision", "int", "0")),
            cells("Foreground"),
        ),
        (r#"<tile id="0" class="WALL"/>"#.into(), cells("a")),
        (tile(0, shape), cells("Terrain")),
        (
            String::new(),
            format!(
                "<group name='Foreground'>{}</group>",
                layer("Platforms", &["111111"]) + &layer("a", &["2222222", ""])
            ),
        ),
        (String::new(), layer("terrain", &["111111"]) + &layer("Trees", &["...2", ""])),
        (String::new(), layer("Tile Layer 1", &["111111"]) + &layer("Tile Layer 2", &["...2", ""])),
        (
            String::new(),
            cells("Ground")
                + &objects("Collisions", r#"<object x="0" y="80" width="96" height="16"/>"#),
        ),
    ] {
        let loaded = map(&tmx(&tiles, &(layers.clone() + &start())));
        assert_eq!(
            solids(&loaded, Aabb::new(0, 0, 12, 6)),
            Some(Aabb::new(0, 0, 6, 1)),
            "{tiles} {layers}"
        );
    }
}

#[test]
fn scenery_is_not_solid_whatever_its_tiles_say() {
    let far = layer("Hills", &["......1", ""]).replace("<layer ", r#"<layer parallaxx="0.5" "#);
    let loaded = map(&tmx(
        &tile(0, &property("collides", "bool", "true")),
        &(layer("Background", &["....1", ""]) + &far + &floor()),
    ));
    assert!(
        is_solid(&loaded, 4.5, 0.5) && !is_solid(&loaded, 4.5, 1.5) && !is_solid(&loaded, 6.5, 1.5)
    );
    assert_notes(&loaded, "layer `Background`: 1 tile left as decoration (the layer's name)");
}

#[test]
fn a_collision_layer_of_a_few_extras_leaves_the_ground_solid() {
    let extra = objects("Collision", r#"<object x="96" y="64" width="16" height="16"/>"#);
    let loaded = map(&tmx("", &(floor() + &extra)));
    assert!(is_solid(&loaded, 1.5, 0.5) && is_solid(&loaded, 6.5, 1.5));
}

#[test]
fn one_way_platforms_are_jumped_through_and_stood_on() {
    let line = r#"<object type="platform" x="0" y="48"><polyline points="0,0 64,0"/></object>"#;
    for (tiles, above) in [
        (String::new(), layer("One-way platforms", &["222", "", ""])),
        (tile(1, &property("jumpThrough", "bool", "true")), layer("Ground", &["222", "", ""])),
        (String::new(), objects("a", line)),
    ] {
        let world = play(&map(&tmx(&tiles, &(floor() + &above))), "30 jump\n30");
        assert_eq!(world.character().bounds().bottom, 3, "{above}");
    }
}

#[test]
fn hazards_kill_and_only_as_far_as_they_are_drawn() {
    for (tiles, hazard) in [
        (tile(6, &property("isSpike", "bool", "true")), layer("a", &["....7", ""])),
        (String::new(), layer("LAVA", &["....7", ""])),
        (String::new(), on_floor(r#"name="Kill zone""#, "")),
    ] {
        let loaded = map(&tmx(&tiles, &(floor() + &hazard)));
        assert!(!play(&loaded, "30 right").character().is_alive(), "{hazard}");
        assert_eq!(is_solid(&loaded, 4.5, 1.75), hazard.contains("object"));
    }
}

#[test]
fn a_ladder_is_climbed_through_a_one_way_platform_in_the_same_cell() {
    let layers =
        floor() + &layer("OneWay", &["222", "", ""]) + &layer("Ladders", &[".6", ".6", ""]);
    assert_eq!(play(&map(&tmx("", &layers)), "60 up\n10").character().bounds().bottom, 3);
}

#[test]
fn a_ladder_that_is_painted_through_a_floor_goes_through_it() {
    let ladder = layer("Ladders", &[".6", ".6", ".6", ".6", ".6"]);
    let loaded = map(&tmx("", &(ladder + &floor() + &layer("Walls", &["11111", "11111", "", ""]))));
    let bottom = |tape| play(&loaded, tape).character().bounds().bottom;
    assert_eq!(bottom("40 up\n15 right\n30\n30 left\n30"), 4);
    assert_eq!(bottom("60 up\n90 down"), 1);
    assert_notes(&loaded, "2 solid cells of `a` are opened");
}

#[test]
fn coins_in_a_tile_layer_are_entities_that_wear_their_tile() {
    let loaded = map(&tmx("", &(floor() + &layer("Coins", &["...99", ""]))));
    assert_eq!(play(&loaded, "40 right").character().score(), 2);
    let look = &loaded.looks.levels[0];
    assert_eq!(look.art.palette.iter().filter(|tile| tile.lifted).count(), 1);
    assert!(look.templates.values().any(|template| template.tile.is_some()));
}

#[test]
fn a_slope_is_walked_up_and_down_without_a_pause_or_a_hop() {
    let hill = r#"<object x="48" y="80"><polygon points="0,0 32,-32 48,-32 112,0"/></object>"#;
    let loaded = map(&tmx("", &(floor() + &objects("Slopes", hill))));
    let mut highest = 0.into();
    let end = watch(&loaded, "70 right", |world| {
        let me = world.character();
        assert!(
            me.is_grounded() && (world.tick() < 6 || me.velocity().x == 8),
            "tick {}",
            world.tick()
        );
        highest = me.bounds().bottom.max(highest);
    });
    assert_eq!((highest, end.character().bounds().bottom), (3.into(), 1.into()));
    assert_notes(&loaded, "1 object with a slope or a polygon, made a staircase");
}

#[test]
fn tiles_that_rise_are_ramps_and_a_flipped_one_rises_the_other_way() {
    let tile =
        format!(r#"<tile id="1" type="Slope">{}</tile>"#, property("rises", "string", "right"));
    let mut cells = gids(&["...2222.....", "111111111111"]);
    cells[4 * 12 + 6] |= 1 << 31;
    let ground =
        format!(r#"<layer name="Ground"><data encoding="csv">{}</data></layer>"#, csv(&cells));
    let loaded = map(&tmx(&tile, &(ground + &start())));
    let top_at = |x: f64| solids(&loaded, Aabb::new(x, 0, x + 0.01, 5)).unwrap().top.to_f64();
    assert_eq!([3.2, 4.2, 6.2].map(top_at), [1.25, 1.25, 1.8125]);
}

#[test]
fn a_box_of_the_class_slope_that_does_not_say_how_it_rises_is_whole() {
    let block = r#"<object type="Slope" x="48" y="64" width="32" height="16"/>"#;
    let loaded = map(&tmx("", &(floor() + &objects("Things", block))));
    assert_eq!(solids(&loaded, Aabb::new(3, 1, 3.1, 5)), Some(Aabb::new(3, 1, 5, 2)));
}

#[test]
fn a_class_names_a_type_and_properties_are_its_fields() {
    let properties = r##"<properties>
        <property name="Speed" value="1.5"/><property name="limitLeft" type="float" value="3"/>
        <property name="color" type="color" value="#80102030"/><property name="tags" value="boss, red"/>
        <property name="heading" value="north"/><property name="note">one &amp; two</property>
        </properties>"##;
    let text = tmx("", &(floor() + &on_floor(r#"name="it" type="Guard""#, properties)));
    let loaded = in_game(
        "types.guard = { type = 'patrol_enemy', speed = 9, limit_right = 6, width = 3 }",
        &text,
    )
    .unwrap();
    let world = World::new(&loaded.game);
    let guard = world.find("it").unwrap();
    let fields = ["speed", "limit_left", "limit_right", "color", "note"]
        .map(|name| guard.spec().get(name).cloned());
    assert_eq!(
        fields,
        [Value::from(1.5), 3.into(), 6.into(), "#10203080".into(), "one & two".into()].map(Some)
    );
    assert!(["patrolling", "boss", "red", "guard"].iter().all(|tag| guard.has_tag(tag)));
    assert_eq!(guard.bounds(), Aabb::new(4, 1, 5, 2));
    assert_notes(&loaded, "does not fit the field of its name, and is left out (`heading`)");
}

#[test]
fn other_games_classes_and_properties_never_keep_a_map_from_loading() {
    let theirs = r#"<properties><property name="color" value="red"/><property name="target" value="gate 1"/>
        <property name="key" value="gold"/><property name="health" type="float" value="-0.5"/>
        <property name="path" value="long"/><property name="layer" type="int" value="2"/></properties>"#;
    for block in Blocks::new().iter() {
        let twins = format!(
            r#"<object type="{}" x="96" y="64" width="16" height="16">{theirs}</object>"#,
            block.name
        )
        .repeat(2);
        let loaded =
            map(&tmx("", &(floor() + &objects("a", &(twins + r#"<object name="named"/>"#)))));
        assert!(play(&loaded, "5").character().is_alive(), "{}", block.name);
    }
    let dash = map(&tmx("", &(floor() + &on_floor(r#"type="Dash""#, ""))));
    assert_notes(&dash, "1 object left as decoration (`Dash`)");
}

#[test]
fn a_folder_of_maps_may_hold_their_json_tilesets() {
    let tileset = r#"{"tilewidth": 16, "tileheight": 16, "image": "tiles.png"}"#;
    let loaded = open(&[("", ""), ("a.json", tileset), ("b.tmx", &tmx("", &floor()))]).unwrap();
    assert_eq!(play(&loaded, "1").level_name(), "b");
}

#[test]
fn another_engine_s_speed_is_taken_for_pixels() {
    let loaded =
        map(&tmx("", &(floor() + &on_floor(r#"name="Slime""#, &property("speed", "int", "48")))));
    assert_eq!(
        World::new(&loaded.game).find("Slime").unwrap().spec().get("speed"),
        Some(&3.into())
    );
    assert_notes(&loaded, "taken to be in pixels (`speed`)");
}

#[test]
fn a_platform_follows_the_line_that_it_links_to() {
    let line =
        objects("b", r#"<object id="2" x="0" y="0"><polyline points="0,0 0,-32"/></object>"#);
    let lift = on_floor(r#"name="Lift""#, &property("path", "object", "2"));
    let world = play(&map(&tmx("", &(floor() + &lift + &line))), "40");
    assert_eq!(bounds(&world, "Lift"), Aabb::new(4, 3, 5, 4));
}

#[test]
fn a_moving_platform_that_has_nowhere_to_go_is_noted() {
    for (inside, is_noted) in
        [(String::new(), true), (property("velocity", "string", "1, 0"), false)]
    {
        let loaded = map(&tmx("", &(floor() + &on_floor(r#"name="Lift""#, &inside))));
        let found = loaded.notes.iter().any(|it| it.message.contains("1 object with no route"));
        assert_eq!(found, is_noted, "{inside}");
    }
}

#[test]
fn exits_lead_to_files_and_to_objects_or_else_end_the_game() {
    let far = objects("b", r#"<object id="2" x="160" y="80"><point/></object>"#);
    let through = |properties: String| {
        let text = tmx("", &(floor() + &far + &on_floor(r#"type="Exit""#, &properties)));
        let loaded = open(&[("a.tmx", &text), ("b.tmx", &tmx("", &floor()))]).unwrap();
        let world = play(&loaded, "22 right");
        (world.level_name().to_owned(), world.character().bounds().left > 9, world.is_finished())
    };
    assert_eq!(through(String::new()), ("a".into(), false, true));
    assert_eq!(through(property("map", "string", "exported/B.json")), ("b".into(), false, false));
    assert_eq!(through(property("next", "file", "b.tmx")), ("b".into(), false, false));
    assert_eq!(through(property("to", "string", "missing")), ("a".into(), false, true));
    assert_eq!(through(property("target", "object", "2")), ("a".into(), true, false));
}

#[test]
fn a_door_with_a_lock_is_no_way_out_unless_it_is_called_one() {
    for (class, ends) in [("Door", false), ("Exit", true)] {
        let door = on_floor(&format!(r#"type="{class}""#), &property("locked", "bool", "false"));
        assert_eq!(play(&map(&tmx("", &(floor() + &door))), "22 right").is_finished(), ends);
    }
}

#[test]
fn a_door_that_the_character_starts_in_is_the_way_in() {
    let door = objects("a", r#"<object type="door" x="16" y="48" width="16" height="32"/>"#);
    assert!(!play(&map(&tmx("", &(floor() + &door))), "10").is_finished());
}

#[test]
fn a_map_with_no_start_gets_one_on_safe_ground() {
    let layers = layer("Walls", &["111111111111", "1", "1", "1", "1", "111111111111"])
        + &layer("Spikes", &[".777", ""]);
    let loaded = map(&tmx("", &layers));
    let world = play(&loaded, "30");
    assert!(world.character().is_alive() && world.character().is_grounded());
    assert_notes(&loaded, "has no start marked, so it starts at [5.125, 1]");
}

#[test]
fn a_start_that_is_sunk_into_the_ground_is_lifted_out() {
    let sunk = objects("a", r#"<object name="Player" x="48" y="90"><point/></object>"#);
    let loaded = map(&tmx("", &(layer("Ground", &["111111111111"]) + &sunk)));
    assert_eq!(World::new(&loaded.game).character().bounds(), Aabb::new(2.625, 1, 3.375, 2));
}

#[test]
fn the_character_is_as_tall_as_the_player_is_drawn_unless_the_game_says() {
    let player = objects("a", r#"<object type="Hero" x="16" y="32" width="48" height="48"/>"#);
    let text = tmx("", &(layer("Ground", &["111111111111"]) + &player));
    let measure = |game| {
        let (loaded, mut peak) = (in_game(game, &text).unwrap(), 0.into());
        let world =
            watch(&loaded, "60 jump", |world| peak = world.character().bounds().bottom.max(peak));
        (f64::from(world.character().bounds().size().y), (f64::from(peak) - 1.0).round())
    };
    assert_eq!(measure("character.jump_height = 2"), (3.0, 2.0));
    assert_eq!(measure("character.height = 1.25"), (1.25, 4.0));
    assert!(measure("").1 >= 8.0);
}

#[test]
fn the_sides_are_walled_unless_the_game_says() {
    let text = tmx("", &floor());
    assert_eq!(play(&map(&text), "60 left jump").character().bounds().left, 0);
    assert!(
        play(&in_game("editors.walls = false", &text).unwrap(), "40 left")
            .character()
            .bounds()
            .left
            < 0
    );
}

#[test]
fn the_game_overrides_layers_tiles_and_objects() {
    let layers = floor()
        + &layer("Platforms", &["222", "", ""])
        + &layer("Trees", &["........34", ""])
        + &on_floor(r#"name="Spikes""#, "");
    let game = r#"[editors]
        layers = { platforms = "one_way", Nowhere = "solid" }
        tiles = { "set:2" = "solid" }
        objects = { spikes = "score_collectable" }"#;
    let loaded = in_game(game, &tmx("", &layers)).unwrap();
    assert_eq!(play(&loaded, "30 jump\n30").character().bounds().bottom, 3);
    let world = play(&loaded, "90 right");
    assert_eq!((world.character().score(), world.character().bounds().right), (1, 8.into()));
    assert!(!is_solid(&loaded, 9.5, 1.5));
    assert_notes(&loaded, "taken for `one_way` (`platforms` in game.toml)");
    assert_notes(&loaded, "nothing here is the `Nowhere` of game.toml");

    let wrong = in_game("editors.layers.Ground = 'soild'", &tmx("", &layers)).unwrap_err();
    crate::assert_start(
        &crate::lines(&wrong),
        &["game.toml:1:25: unknown role or type `soild`; did you mean `solid`?"],
    );
}

#[test]
fn an_idle_field_is_noted_only_on_an_object_that_was_written_for_this_engine() {
    for (class, is_noted) in [("collectable", true), ("Gem", false)] {
        let health = property("health", "int", "3");
        let object =
            format!("<object type='{class}' x='64' y='16' width='8' height='8'>{health}</object>");
        let loaded = map(&tmx("", &(floor() + &objects("a", &object))));
        let found =
            loaded.notes.iter().any(|note| note.message.starts_with("`health` has no effect"));
        assert_eq!(found, is_noted, "{class}");
    }
}
