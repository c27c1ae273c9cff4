//! Properties that have the names of fields, but were meant for another engine.

use gamma_engine::FieldType;
use serde_json::json;

use super::evidence::warnings;
use super::ldtk::{FLOOR, entity, level, opened, player, project};
use super::*;

fn properties(all: &[(&str, &str)]) -> String {
    let each = all.iter().map(|(name, it)| format!(r#"<property name="{name}" value="{it}"/>"#));
    format!("<properties>{}</properties>", each.collect::<String>())
}

#[test]
fn a_field_that_does_not_build_is_left_out_and_the_others_stay() {
    for (class, field, value) in [
        ("platform_enemy", "template", "goblin.tx"),
        ("turret", "shoots", "fireball"),
        ("switch", "opens", "door 7"),
        ("platform", "path", "4, 1  50001, 1"),
        ("collectable", "grants", "key"),
    ] {
        let inside = properties(&[(field, value), ("speed", "3")]);
        let one = on_floor(&format!(r#"type="{class}" name="it""#), &inside);
        let game = "types.turret.type = ['platform', 'shooter']\n\
            types.bullet = { type = 'projectile', width = 1, height = 1 }";
        let loaded = in_game(game, &tmx("", &(floor() + &one))).unwrap();
        let (world, warnings) = (World::new(&loaded.game), warnings(&loaded));
        let entity = world.find("it").unwrap();
        let spec = entity.spec();
        assert_eq!((spec.get(field), spec.get("speed")), (None, Some(&3.into())), "{class}");
        assert!(warnings.contains(&format!("the property `{field}` is left out")), "{warnings}");
    }
}

#[test]
fn no_value_of_any_field_keeps_a_map_from_opening() {
    let blocks = Blocks::new();
    for value in ["nothing", "nothing = 2", "0", "-7", "60000", "60000, 60000", "0, 0  60000, 0"] {
        let mut layers = floor();
        for block in blocks.iter() {
            let fields = block.fields.iter().filter(|it| it.holds != FieldType::Flag);
            let inside = properties(&fields.map(|it| (it.name, value)).collect::<Vec<_>>());
            layers += &on_floor(&format!(r#"type="{}""#, block.name), &inside).repeat(10);
        }
        let loaded = open(&[("a.tmx", &tmx("", &layers))]);
        play(&loaded.unwrap_or_else(|mistakes| panic!("{value}: {mistakes}")), "5");
    }
}

#[test]
fn the_other_entities_of_an_ldtk_level_keep_their_fields() {
    let opens = |id| json!([{"__identifier": "opens", "__type": "String", "__value": id}]);
    let things = json!([
        player(),
        entity("Switch", 3.5, opens("nothing")),
        entity("Switch", 5.5, opens("gate")),
        entity("Gate", 8.5, json!([])),
    ]);
    let loaded = opened(&project("Free", &[level("A", [0; 3], &FLOOR, things)]));
    let world = World::new(&loaded.game);
    let kept: Vec<_> = world.entities().filter_map(|it| it.spec().get("opens").cloned()).collect();
    assert_eq!(kept, ["gate".into()]);
}

#[test]
fn a_switch_opens_just_the_gates_that_it_links_to_in_any_level() {
    let gates = |xs: [f64; 2]| xs.map(|x| entity("Gate", x, json!([])));
    let link = |x: &f64| json!({ "entityIid": format!("Gate{x}") });
    let cases = [&[6.5][..], &[6.5, 8.5], &[7.5], &[7.5, 9.5]];
    for (name, opened_ones) in
        ["targets", "opens"].into_iter().flat_map(|it| [it; 4]).zip(cases.iter().cycle())
    {
        let links = Vec::from_iter(opened_ones.iter().map(link));
        let field = json!([{"__identifier": name, "__type": "Array<EntityRef>", "__value": links}]);
        let [near, far] = gates([6.5, 8.5]);
        let here = json!([
            player(),
            entity("Switch", 3.5, field),
            near,
            far,
            entity("Gate", 10.5, json!([]))
        ]);
        let [near, far] = gates([7.5, 9.5]);
        let there = json!([near, far, entity("Gate", 11.5, json!([]))]);
        let levels = [level("A", [0; 3], &FLOOR, here), level("B", [900, 0, 0], &FLOOR, there)];
        let loaded = opened(&project("Free", &levels));
        assert!(!warnings(&loaded).contains("left out"), "{name}");
        let (mut world, mut open) = (play(&loaded, "25 right"), Vec::new());
        for number in 0..2 {
            world.load_level(number, "main").unwrap();
            (0..2).for_each(|_| world.step(&[]));
            let gone = world.entities().filter(|it| it.has_tag("gate") && !it.is_present());
            open.extend(gone.map(|it| it.bounds().center().x.to_f64()));
        }
        assert_eq!(open, **opened_ones, "{name}");
    }
}

#[test]
fn a_flyer_follows_a_route_up_and_down() {
    let route =
        json!([{"__identifier": "patrol", "__type": "Point", "__value": {"cx": 6, "cy": 1}}]);
    let things = json!([player(), entity("Bat", 6.5, route)]);
    let world = play(&opened(&project("Free", &[level("A", [0; 3], &FLOOR, things)])), "40");
    let bat = world.entities().find(|it| it.has_tag("bat")).unwrap();
    assert_eq!((bat.bounds().center().x, bat.bounds().bottom), (6.5.into(), 3.into()));
    assert!(bat.has_tag("deathtouch"));
}

#[test]
fn the_same_mistake_in_the_game_s_own_type_is_still_a_mistake() {
    let text = tmx("", &(floor() + &on_floor(r#"type="lever""#, "")));
    for field in ["opens", "template"] {
        let game = format!("types.lever = {{ type = 'switch', {field} = 'nothing' }}");
        assert!(in_game(&game, &text).unwrap_err().to_string().contains("`nothing`"), "{field}");
    }
}
