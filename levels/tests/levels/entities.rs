//! Boxes, types, replication and the character.

use gamma_engine::prelude::*;
use gamma_levels::{Files, load};

use crate::{FIRST_STEPS, assert_start, bounds, bundle, lines, open, world};

fn hash_after_a_run(mut world: World) -> impl Eq + std::fmt::Debug {
    for _ in 0..120 {
        world.step(&[Input::RIGHT | Input::JUMP]);
    }
    world.hash()
}

#[test]
fn the_frozen_sample_plays_alike_however_it_is_saved() {
    let expected = hash_after_a_run(world(FIRST_STEPS));
    let json = open(&[("a.json", include_str!("version_1/first.json"))], "a.json").unwrap();
    assert_eq!(hash_after_a_run(World::new(&json.game)), expected);
    for variant in [
        format!("\u{feff}{}", FIRST_STEPS.replace('\n', "\r\n")),
        FIRST_STEPS.replace('\n', "\n\t  "),
        FIRST_STEPS.replace("patrol_enemy", "PatrolEnemy").replace("[[entities]]", "[[ENTITIES]]"),
    ] {
        assert_eq!(hash_after_a_run(world(&variant)), expected, "{variant}");
    }
    assert_ne!(hash_after_a_run(world(&FIRST_STEPS.replace("speed = 8", "speed = 7"))), expected);
}

#[test]
fn every_form_of_a_box_gives_the_same_box() {
    for form in [
        "left = 1, right = 5, bottom = 2, top = 4",
        "x = 3, y = 3, width = 4, height = 2",
        "right = 5, width = 4, top = 4, height = 2",
        "left = 1, x = 3, y = 3, top = 4",
        "points = [[5, 2], [2, 3], [1, 4]]",
        "left = 1, right = 5, width = 4, x = 3, bottom = 2, height = 2",
    ] {
        assert_eq!(
            bounds(&world(&format!("entities = [{{ id = 'a', {form} }}]")), "a"),
            Aabb::new(1, 2, 5, 4)
        );
    }
}

#[test]
fn types_chain_in_any_order_and_tags_add_up() {
    let world = world(
        "entities = [{ id = 'a', type = ['spiky', 'wide'], left = 5, bottom = 0, height = 3, tags = 'own' }]
         [types]
         spiky = { type = 'base', tags = ['deathtouch'] }
         wide = { width = 9, tags = ['big'] }
         base = { type = 'moveable', width = 2, height = 1 }",
    );
    assert_eq!(bounds(&world, "a"), Aabb::new(5, 0, 7, 3));
    for tag in ["own", "deathtouch", "big", "moveable"] {
        assert!(world.find("a").unwrap().has_tag(tag), "{tag}");
    }
    assert!(!world.find("a").unwrap().has_tag("platform"));
}

#[test]
fn an_entitys_own_edges_win_over_an_inherited_size() {
    let world = world(
        "types.slab = { width = 1, height = 1, left = 40 }
         entities = [{ id = 'a', type = 'slab', left = 2, right = 6, top = 3 },
                     { id = 'b', type = 'slab', x = 9, bottom = 0 }]",
    );
    assert_eq!(bounds(&world, "a"), Aabb::new(2, 2, 6, 3));
    assert_eq!(bounds(&world, "b"), Aabb::new(8.5, 0, 9.5, 1));
}

#[test]
fn a_type_can_adjust_the_block_of_its_name() {
    let world = world(
        "types.door = { width = 1, height = 2 }\nentities = [{ id = 'a', type = 'door', left = 5, bottom = 0 }]",
    );
    assert!(world.find("a").unwrap().has_tag("door"));
}

#[test]
fn replication_nests_and_the_innermost_wins() {
    let world = world(
        "[[entities]]
         width = 5
         height = 1
         bottom = 4
         replicate_with = [
             { left = 1, replicate_with = [{ id = 'a' }] },
             { left = 10, type = 'ladder', replicate_with = [{ id = 'b', bottom = 7 }, { id = 'c', width = 1 }] },
             { replicate_with = [] },
         ]",
    );
    let expected = [Aabb::new(1, 4, 6, 5), Aabb::new(10, 7, 15, 8), Aabb::new(10, 4, 11, 5)];
    assert_eq!(["a", "b", "c"].map(|id| bounds(&world, id)), expected);
    assert!(world.find("c").unwrap().has_tag("ladder"));
}

#[test]
fn a_type_with_a_size_can_be_spawned() {
    let mut world = world(
        "types = { rock = { type = 'moveable', width = 2, height = 1 }, vague = { width = 1 } }",
    );
    assert!(world.spawn("rock", (5, 5)).is_ok());
    assert!(world.spawn("vague", (5, 5)).is_err());
}

#[test]
fn missing_coordinates_of_a_spawn_are_zero() {
    assert_eq!(world("spawn.main = [3]").character().bounds().position(), Vector::new(3, 0));
    assert_eq!(world("spawn = [3, 4]").character().bounds().position(), Vector::new(3, 4));
}

#[test]
fn each_player_can_have_a_character_of_their_own() {
    let world = world("players = 3\n[[character]]\nwidth = 2\n[[character]]\nwidth = 3");
    let widths = ["character", "character2", "character3"].map(|id| bounds(&world, id).size().x);
    assert_eq!(widths, [2, 3, 3]);
}

struct Hum;

impl Block for Hum {
    const NAME: &'static str = "hum";
    type State = ();

    fn read(fields: &mut Fields) -> Self {
        fields.amount("hum_pitch", 440, "Hertz.");
        Self
    }
}

#[test]
fn a_users_block_brings_its_fields() {
    let load_with = |fields: &str| {
        let level = format!("entities = [{{ points = [[5, 5], [6, 6]],\n{fields} }}]");
        load(
            &mut Files::new(&bundle(&[("a.toml", &level)])),
            "a.toml".as_ref(),
            &Blocks::new().with::<Hum>(),
        )
    };
    load_with("humPitch = 220, type = ['platform', 'hum']").unwrap();
    for (fields, expected) in [
        ("hum_pitch = -1, type = 'hum'", "a.toml:2:13: `hum_pitch` must be zero or more"),
        (
            "hum_pich = 1, type = 'hum'",
            "a.toml:2:1: unknown key `hum_pich`; did you mean `hum_pitch`?",
        ),
        (
            "hum_pitch = 1",
            "a.toml:2:1: `hum_pitch` means nothing to this entity's blocks; it is a field of `hum`",
        ),
    ] {
        assert_start(&lines(&load_with(fields).unwrap_err()), &[expected]);
    }
}
