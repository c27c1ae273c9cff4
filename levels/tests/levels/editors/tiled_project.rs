//! What a Tiled project's classes and enums mean, and how the maps of a world find each other.

use gamma_engine::Value;
use serde_json::{Value as Json, json};

use super::*;

fn member(name: &str, kind: &str, custom: &str, value: Json) -> Json {
    json!({"name": name, "type": kind, "propertyType": custom, "value": value})
}

fn project() -> Json {
    let number = |name, value: u32| member(name, "int", "", value.into());
    let class =
        |name: &str, members: &[Json]| json!({"name": name, "type": "class", "members": members});
    let values = ["solid", "ladder", "deadly"];
    json!({"propertyTypes": [
        class("Outer", &[member("inner", "class", "Inner", json!({"b": 2}))]),
        class("Inner", &[number("a", 1), number("b", 1), number("c", 1)]),
        class("Slow", &[number("a", 1), number("b", 1)]),
        {"name": "Fast", "useAs": ["layer"], "members": [number("a", 9)]},
        {"name": "Fast", "useAs": ["object"], "members": [number("a", 6)]},
        class("Refers", &[member("a", "object", "", 0.into()), member("b", "int", "Kind", 1.into()), member("c", "file", "", "art/c.png".into())]),
        class("Loop", &[number("a", 3), member("again", "class", "Loop", json!({}))]),
        {"name": "Kind", "type": "enum", "storageType": "int", "values": values},
        {"name": "Flags", "type": "enum", "storageType": "int", "values": values, "valuesAsFlags": true},
    ]})
}

/// The fields `a`, `b` and `c` of the entity `it`, in the first of some files.
fn fields(files: &[(&str, &str)]) -> [Option<Value>; 3] {
    let world = World::new(&open(files).unwrap().game);
    ["a", "b", "c"].map(|name| world.find("it").unwrap().spec().get(name).cloned())
}

/// A map with a coin of these attributes and properties. Tile 1 is of the class `Slow`.
fn coin(attributes: &str, properties: &str) -> String {
    let object = format!(
        r#"<object id="1" name="it" x="64" y="48" {attributes}><properties>{properties}</properties></object>"#
    );
    tmx(r#"<tile id="0" type="Slow"/>"#, &(floor() + &objects("Coins", &object)))
}

fn in_project(map: &str) -> [Option<Value>; 3] {
    fields(&[("a.tmx", map), ("my.tiled-project", &project().to_string())])
}

fn numbers(numbers: [i32; 3]) -> [Option<Value>; 3] {
    numbers.map(|number| (number > 0).then(|| number.into()))
}

#[test]
fn an_object_has_the_defaults_of_its_own_class_and_not_of_its_tile_s_too() {
    assert_eq!(in_project(&coin(r#"gid="1""#, "")), numbers([1, 1, 0]));
    assert_eq!(in_project(&coin(r#"gid="1" type="Fast""#, "")), numbers([6, 0, 0]));
}

#[test]
fn a_property_of_a_class_has_its_defaults_at_every_depth() {
    let of = |class: &str, name: &str, members: &str| {
        format!(
            r#"<property name="{name}" type="class" propertytype="{class}"><properties>{members}</properties></property>"#
        )
    };
    let inner = of("Inner", "inner", r#"<property name="c" type="int" value="3"/>"#);
    assert_eq!(in_project(&coin("", &of("Outer", "stats", ""))), numbers([1, 2, 1]));
    assert_eq!(in_project(&coin("", &of("Outer", "stats", &inner))), numbers([1, 2, 3]));
    assert_eq!(in_project(&coin("", &of("Loop", "stats", ""))), numbers([3, 0, 0]));
}

#[test]
fn an_enum_that_is_stored_as_a_number_has_its_name() {
    let of = |name: &str, custom: &str, value: u32| {
        format!(r#"<property name="{name}" type="int" propertytype="{custom}" value="{value}"/>"#)
    };
    let map = coin("", &[of("a", "Kind", 1), of("b", "Flags", 5), of("c", "Kind", 7)].concat());
    assert_eq!(in_project(&map), ["ladder".into(), "solid,deadly".into(), 7.into()].map(Some));

    let map = coin(r#"width="16" height="32""#, &of("kind", "Kind", 2)).replace("Coins", "Things");
    let loaded = open(&[("a.tmx", &map), ("my.tiled-project", &project().to_string())]).unwrap();
    assert!(!play(&loaded, "30 right").character().is_alive());
}

fn json_map(members: Json) -> String {
    let refers = json!({"name": "r", "type": "class", "propertytype": "Refers", "value": members});
    let objects = json!([{"id": 1, "name": "it", "x": 64, "properties": [refers]}, {"id": 2, "name": "other"}]);
    let layers = json!([{"type": "objectgroup", "name": "Coins", "objects": objects}]);
    json!({"width": 12, "height": 6, "tilewidth": 16, "tileheight": 16, "layers": layers})
        .to_string()
}

#[test]
fn the_members_of_a_class_have_their_types_in_json_too() {
    let with = |members| {
        fields(&[("maps/a.tmj", &json_map(members)), ("my.tiled-project", &project().to_string())])
    };
    let path = |path: &str| {
        Some(
            Path::new(path)
                .components()
                .collect::<std::path::PathBuf>()
                .display()
                .to_string()
                .into(),
        )
    };
    assert_eq!(with(json!({})), [None, Some("ladder".into()), path("art/c.png")]);
    let given = with(json!({"a": 2, "b": 2, "c": "d.png"}));
    assert_eq!(given, [Some("other".into()), Some("deadly".into()), path("maps/d.png")]);
    // What is emptied hides the default, and a deleted object is none.
    assert_eq!(with(json!({"a": 8, "c": ""})), [None, Some("ladder".into()), None]);
}

#[test]
fn a_project_s_file_of_object_types_gives_defaults() {
    let xml = r#"<objecttypes><objecttype name="Old"><property name="a" type="int" default="4"/></objecttype></objecttypes>"#;
    let json = json!([{"name": "Old", "properties": [member("a", "int", "", 4.into())]}]);
    for (name, text, expected) in
        [("types.xml", xml, 4), ("types.json", &json.to_string(), 4), ("gone.xml", "", 0)]
    {
        let project = json!({"objectTypesFile": name}).to_string();
        let types = (if text.is_empty() { "other" } else { name }, text);
        let files = [("a.tmx", &*coin(r#"type="Old""#, "")), ("my.tiled-project", &project), types];
        assert_eq!(fields(&files), numbers([expected, 0, 0]));
    }
}

#[test]
fn classes_that_multiply_within_each_other_are_refused() {
    let holding = |inner: &str| {
        Vec::from_iter((0..2000).map(|at| member(&format!("m{at}"), "class", inner, json!({}))))
    };
    let long = [member("text", "string", "", "a".repeat(600_000).into())];
    let project = json!({"propertyTypes": [{"name": "B", "members": holding("A")}, {"name": "A", "members": long}]});
    let refusal = open(&[("a.tmx", &coin("", "")), ("my.tiled-project", &project.to_string())]);
    assert!(refusal.map(drop).unwrap_err().to_string().contains("over the limit of 1000000000"));
}

fn exit(property: &str) -> String {
    let object = format!(
        r#"<object id="1" type="exit" x="64" y="64" width="16" height="16">{property}</object>"#
    );
    tmx("", &(floor() + &objects("Things", &object)))
}

fn world(maps: &[(&str, i32)]) -> String {
    json!({"maps": Vec::from_iter(maps.iter().map(|(file, x)| json!({"fileName": file, "x": x})))})
        .to_string()
}

#[test]
fn a_link_to_a_deleted_object_finds_none_in_another_map() {
    let other = tmx("", &(floor() + &objects("a", r#"<object id="7" x="160" y="80"/>"#)));
    let (listed, first) =
        (world(&[("a.tmx", 0), ("b.tmx", 900)]), exit(&property("to", "object", "7")));
    let loaded = open(&[("w.world", &listed), ("a.tmx", &first), ("b.tmx", &other)]).unwrap();
    watch(&loaded, "25 right", |world| assert!(world.character().bounds().left < 8));
}

#[test]
fn maps_of_one_name_are_known_by_their_paths() {
    let (plain, listed) = (
        tmx("", &floor()),
        world(&[("wood/1.tmx", 0), ("cave/1.tmx", 192), ("cave/2.tmx", 900), ("wood/2.tmx", 1800)]),
    );
    let arrival = |first: &str, tape| {
        let others =
            ["cave/1.tmx", "cave/2.tmx", "wood/2.tmx", "wood/secret.tmx"].map(|it| (it, &*plain));
        let files = [&[("w.world", &*listed), ("wood/1.tmx", first)][..], &others].concat();
        let source =
            crate::bundle(&files).with("wood/tiles.png", TILES).with("cave/tiles.png", TILES);
        let loaded = load(&mut Files::new(&source), "w.world".as_ref(), &Blocks::new()).unwrap();
        play(&loaded, tape).level_name().to_owned()
    };
    assert_eq!(arrival(&plain, "100 right"), "cave/1");
    for (kind, written, expected) in [
        ("file", "../cave/1.tmx", "cave/1"),
        ("file", "2.tmx", "wood/2"),
        ("string", "2", "wood/2"),
        ("string", "cave/2", "cave/2"),
        ("file", "secret.tmx", "secret"),
    ] {
        assert_eq!(arrival(&exit(&property("map", kind, written)), "25 right"), expected);
    }
}

#[test]
fn no_damage_to_a_project_or_a_json_map_causes_a_panic() {
    let mut map: Json = serde_json::from_str(&json_map(json!({"a": 2, "b": 2}))).unwrap();
    map["tilesets"] =
        json!([{"firstgid": 1, "tilewidth": 16, "tileheight": 16, "image": "tiles.png"}]);
    map["layers"]
        .as_array_mut()
        .unwrap()
        .push(json!({"type": "tilelayer", "x": 0, "data": gids(&["111"])}));
    let texts = [format!("{map:#}"), format!("{:#}", project())];
    bad_input::damage_each(&[("a.tmj", &texts[0]), ("my.tiled-project", &texts[1])], 300);
}
