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
