//! The `game.toml` that `gamma import` writes.

use gamma_engine::Layers;
use gamma_levels::game_file_for;

use super::*;

fn written(files: &[(&str, &str)]) -> Result<String, Diagnostics> {
    let source = crate::bundle(files).with("tiles.png", TILES);
    Ok(game_file_for(&mut Files::new(&source), files[0].0.as_ref(), &Blocks::new())?.1)
}

/// Every box in every level with its fields and tags, in no particular order, and the spawns.
pub(super) fn contents(loaded: &Loaded) -> Vec<String> {
    let mut contents = Vec::new();
    for level in 0..loaded.game.level_names().len() {
        let world = World::new(&loaded.game.clone().starting_at(level).unwrap());
        contents.push(format!("{level} {:?}", world.spawns().collect::<Vec<_>>()));
        world.each_overlapping(Aabb::WORLD, Layers::ALL, |entity, bounds| {
            let fields: std::collections::BTreeMap<_, _> = entity.spec().fields().collect();
            let tags: Vec<_> = entity.tags().collect();
            contents.push(format!("{level} {bounds:?} {fields:?} {tags:?}"));
        });
    }
    contents.sort();
    contents
}

/// A map in which the same few names are used for all sorts of things.
fn random_map(random: &mut fastrand::Rng) -> String {
    const NAMES: [&str; 20] = [
        "",
        "",
        "Ground",
        "Collision",
        "Background",
        "Gems",
        "spike",
        "platform",
        "Door",
        "flag",
        "Goal",
        "Player",
        "spawn",
        "Enemies",
        "Gizmo 2",
        "Ladder",
        "crate",
        "a/b",
        "a",
        "é &quot;",
    ];
    let name = |random: &mut fastrand::Rng| NAMES[random.usize(..NAMES.len())];
    let marks = [property("collides", "bool", "true"), property("locked", "bool", "false")];
    let inside =
        |random: &mut fastrand::Rng| marks.get(random.usize(..8)).cloned().unwrap_or_default();
    let tile =
        |id| format!(r#"<tile id="{id}" class="{}">{}</tile>"#, name(random), inside(random));
    let (tiles, mut layers) = ((0..3).map(tile).collect::<String>(), String::new());
    for _ in 0..5 {
        if random.bool() {
            let mut row =
                || (0..12).map(|_| b"....12345"[random.usize(..9)] as char).collect::<String>();
            let rows = [row(), row()];
            layers += &layer(name(random), &[&rows[0], &rows[1]]);
            continue;
        }
        let object = |_| {
            let (x, y, side) = (random.u8(..176), random.u8(..80), 16 * random.u8(..3));
            let (class, name, gid) = (name(random), name(random), random.u8(..8).saturating_sub(4));
            let inside = inside(random);
            format!(
                r#"<object type="{class}" name="{name}" gid="{gid}" x="{x}" y="{y}" width="{side}" height="{side}">{inside}</object>"#
            )
        };
        let all: String = (0..4).map(object).collect();
        layers += &objects(name(random), &all);
    }
    tmx(&tiles, &layers)
}

#[test]
fn random_maps_are_the_same_with_the_file_as_without() {
    for seed in 0..60 {
        let random = &mut fastrand::Rng::with_seed(seed);
        let (a, b) = (random_map(random), random_map(random));
        let world = r#"{"maps": [{"fileName": "a.tmx"}, {"fileName": "b.tmx", "x": 192}]}"#;
        let mut files = vec![("w.world", world), ("a.tmx", &a), ("b.tmx", &b)];
        let (before, game) = (open(&files).unwrap(), written(&files).unwrap());
        files.push(("game.toml", &game));
        let after = open(&files).unwrap();
        assert!(contents(&before) == contents(&after), "seed {seed}\n{game}\n{a}\n{b}");
        assert!(after.notes.iter().all(|it| !it.message.starts_with("nothing here is the")));
    }
}

#[test]
fn one_edited_line_mends_a_guess() {
    let text = tmx("", &(floor() + &on_floor(r#"type="Gizmo""#, "")));
    let game = written(&[("a.tmx", &text)]).unwrap();
    let lives =
        |game: &str| play(&in_game(game, &text).unwrap(), "30 right").character().is_alive();
    assert!(game.contains("\nGround = \"solid\"") && lives(&game), "{game}");
    assert!(!lives(&game.replace(r#"Gizmo = "decoration""#, r#"Gizmo = "deadly""#)));
}

#[test]
fn a_solid_object_has_a_line_under_its_own_name() {
    let text = tmx("", &(floor() + &on_floor(r#"type="ShinyRock""#, "")));
    let game = written(&[("a.tmx", &text)]).unwrap();
    assert!(game.contains("\nShinyRock = \"solid\"") && !game.contains("\na = "), "{game}");
}

#[test]
fn a_key_may_name_one_layer_or_one_object() {
    let text = tmx("", &(floor() + &on_floor(r#"name="Gizmo 12""#, "")));
    for (key, lives) in
        [("Gizmo", false), ("a/Gizmo", false), ("a/a/#1", false), ("#1", false), ("b/Gizmo", true)]
    {
        let loaded = in_game(&format!("editors.objects.'{key}' = 'deadly'"), &text).unwrap();
        assert_eq!(play(&loaded, "30 right").character().is_alive(), lives, "{key}");
    }
}

#[test]
fn there_is_none_for_a_game_that_has_one_or_for_our_own_levels() {
    let text = tmx("", &floor());
    for (files, message) in [
        (vec![("a.tmx", &*text), ("game.toml", "levels = ['b.tmx']")], "is there already"),
        (
            vec![("maps/a.tmx", &*text), ("game.toml", "levels = ['maps/a.tmx']")],
            "is there already",
        ),
        (vec![("a.toml", "")], "no Tiled or LDtk file"),
    ] {
        assert!(written(&files).unwrap_err().to_string().contains(message), "{message}");
    }
}

/// Which of the tiles 1 to 5, which stand in a row in a layer of art, a game makes solid.
fn solid_tiles(editors: &str) -> String {
    let text = tmx("", &(floor() + &layer("Trees", &["...23456", ""])));
    let loaded = in_game(&format!("[editors]\n{editors}"), &text).unwrap();
    (1..6)
        .filter(|&id| is_solid(&loaded, f64::from(id) + 2.5, 1.5))
        .map(|id| id.to_string())
        .collect()
}

#[test]
fn one_key_may_name_a_range_or_a_list_of_tiles() {
    for (editors, solid) in [
        ("tiles.'set:2-4' = 'solid'", "234"),
        ("tiles.'set:5, 2 - 1' = 'solid'", "125"),
        ("tiles.'Trees/set:0-3' = 'solid'", "123"),
        ("tiles.'Ground/set:0-3' = 'solid'", ""),
        ("tiles = { 'set:1-5' = 'solid', 'set:3' = 'decoration' }", "1245"),
        ("tiles = { 'set:0-9' = 'solid', 'set:2-3' = 'decoration' }", "145"),
        // Names ignore a hyphen, but this is no spelling of `set:12`.
        ("tiles = { 'set:1-2' = 'solid', 'set:12' = 'decoration' }", "12"),
    ] {
        assert_eq!(solid_tiles(editors), solid, "{editors}");
    }
}

#[test]
fn a_list_gives_one_role_to_layers_tiles_and_objects_and_wins_over_their_lines() {
    assert_eq!(solid_tiles("roles.solid = ['Trees']\nlayers.Trees = 'decoration'"), "12345");
    assert_eq!(solid_tiles("roles.solid = ['set:1', 'set:4-5']\ntiles.'set:4' = 'coin'"), "145");

    let things =
        objects("b", &(evidence::thing("Timer", 64, 64) + &evidence::thing("Gizmo", 96, 64)));
    let text = tmx("", &(floor() + &things + &layer("Trees", &["........2", ""])));
    let game = written(&[("a.tmx", &text)]).unwrap();
    let list = "[editors]\nroles.coin = ['Timer', 'Gizmo', 'set:1', 'Urchin']\n";
    let loaded = in_game(&game.replace("[editors]\n", list), &text).unwrap();
    assert_eq!(play(&loaded, "90 right").character().score(), 3);
    let warnings = evidence::warnings(&loaded);
    let unmatched: Vec<_> = warnings.lines().filter(|it| it.starts_with("nothing here")).collect();
    assert_eq!(unmatched, ["nothing here is the `Urchin` of game.toml"]);
}

#[test]
fn a_list_under_an_unknown_role_and_a_vast_range_are_mistakes() {
    for (game, expected) in [
        ("editors.roles.soild = ['a', 'b']", "game.toml:1:23: unknown role or type `soild`"),
        ("editors.tiles.'set:0-4294967295' = 'solid'", "game.toml:1:36: with `set:0-4294967295`"),
    ] {
        let wrong = in_game(game, &tmx("", &floor())).unwrap_err();
        crate::assert_start(&crate::lines(&wrong), &[expected]);
    }
}
