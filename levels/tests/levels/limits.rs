//! Input above a limit is refused, and input at it is not.

use gamma_levels::limits;

use crate::{assert_start, lines, mistakes_in, open, world};

#[test]
fn the_entities_of_all_the_levels_count_together_before_any_is_checked() {
    let copies = "0,".repeat(limits::ENTITIES / 2);
    let level = format!(r#"{{"entities": [{{"replicate_with": [{copies}0]}}]}}"#);
    let mistakes = open(&[("a.json", &level), ("b.json", &level)], "").unwrap_err();
    assert_eq!(lines(&mistakes), ["b.json:1:14: 2000002 entities are over the limit of 2000000"]);
}

#[test]
fn a_ragged_map_counts_every_cell_of_its_rectangle() {
    let level = format!("tiles.rows = '''{}{}'''", ".".repeat(8001), "\n.".repeat(7999));
    assert_eq!(
        mistakes_in(&level),
        ["a.toml:1:14: 64008000 tile cells are over the limit of 64000000"]
    );
}

#[test]
fn types_nest_up_to_the_limit_in_either_order() {
    for reversed in [false, true] {
        let chain = |length: usize| {
            let mut lines: Vec<_> =
                (1..length).map(|n| format!("types.t{n}.type = 't{}'", n - 1)).collect();
            lines.insert(0, "types.t0.type = 'door'".into());
            if reversed {
                lines.reverse();
            }
            lines.join("\n")
        };
        world(&chain(limits::NESTING));
        for length in [limits::NESTING + 1, 5000] {
            assert!(
                mistakes_in(&chain(length))[0]
                    .ends_with("types are nested deeper than the limit of 32")
            );
        }
    }
}

#[test]
fn replicate_with_nests_up_to_the_limit() {
    let nested = |depth| {
        let (open, close) = ("replicate_with = [{ ".repeat(depth), " }]".repeat(depth));
        format!("entities = [{{ {open}points = [[5, 5], [6, 6]]{close} }}]")
    };
    assert_eq!(world(&nested(limits::NESTING)).entities().count(), 2);
    assert!(mistakes_in(&nested(limits::NESTING + 1))[0].ends_with("deeper than the limit of 32"));
}

#[test]
fn positions_outside_the_world_are_refused() {
    let level = "spawn.main = [1e9, 0]\nentities = [{ left = 60000, bottom = 0, width = 1, height = 1 }]\n\
                 tiles = { origin = [49999, 0], rows = '...' }";
    let expected = [
        "a.toml:1:14: the spawn `main` is outside the world",
        "a.toml:2:22: this box lies outside the world",
        "a.toml:3:39: these tiles reach outside the world",
    ];
    assert_start(&mistakes_in(level), &expected);
}

#[test]
fn a_file_that_would_take_too_much_memory_is_refused_before_it_is_parsed() {
    let refusal = |file, text: String| lines(&open(&[(file, &text)], file).unwrap_err());
    let found = refusal("a.toml", "{}".repeat(limits::INLINE_TABLES + 1));
    assert_eq!(found, ["a.toml: this file has more inline tables than the limit of 10000000"]);
    let found = refusal("a.toml", "[[entities]]\n".repeat(limits::ENTITIES) + " [[ 'Entities' ]]");
    assert_eq!(found, ["a.toml: this file has more entities than the limit of 2000000"]);
    let copies = "{},".repeat(limits::ENTITIES);
    let found = refusal("a.toml", format!("entities = [{{}}, {{ replicate_with = [{copies}] }}]"));
    assert_eq!(found, ["a.toml: this file has more entities than the limit of 2000000"]);
}

#[test]
fn a_level_of_a_hundred_megabytes_opens() {
    let level = format!("name = 'long'\n# {}", "x".repeat(100_000_000));
    assert!(open(&[("a.toml", &level)], "a.toml").is_ok());
}

#[test]
fn entities_that_tiles_make_count_with_those_of_other_levels() {
    let rows = ("o".repeat(2000) + "\n").repeat(limits::ENTITIES / 2000);
    let coins = format!("tiles.legend.o = 'collectable'\ntiles.rows = '''{rows}'''");
    let mistakes =
        open(&[("a.toml", "entities.points = [[5, 5], [6, 6]]"), ("b.toml", &coins)], "");
    assert_eq!(
        lines(&mistakes.unwrap_err()),
        ["b.toml: this level takes the game over the limit of 2,000,000 entities"]
    );
}

#[test]
fn what_copies_inherit_counts_as_if_it_were_written_out() {
    let (long, copies) = ("a".repeat(1_000_000), "{},".repeat(1001));
    let level = format!(
        "[[entities]]\npoints = [[5, 5], [6, 6]]\nid = '{long}'\nreplicate_with = [{copies}]"
    );
    let found = mistakes_in(&level);
    assert_start(&found, &["a.toml:4:"]);
    assert!(found[0].ends_with("inherited written out, are over the limit of 1000000000"));
}

#[test]
fn a_type_builds_on_a_limited_number_of_others() {
    let names = |from| (from..from + 200).map(|n| format!("'t{n}',")).collect::<String>();
    let bases: String = (0..400).map(|n| format!("t{n} = {{}}\n")).collect();
    let types = format!("[types]\na = [{}]\nb = [{}]\n{bases}", names(0), names(200));
    world(&types);
    let found = mistakes_in(&(types + "c = ['a', 'b']"));
    assert_eq!(found, ["a.toml:404:11: this builds on more types than the limit of 256"]);
}

#[test]
fn spawns_have_a_limit() {
    let level = |count| (0..count).map(|n| format!("spawn.s{n} = [0, 0]\n")).collect::<String>();
    assert_eq!(world(&level(limits::SPAWNS)).spawns().count(), limits::SPAWNS + 1);
    let found = mistakes_in(&level(limits::SPAWNS + 1));
    assert_eq!(found, ["a.toml: this level has more spawns than the limit of 10000"]);
}

#[test]
fn numbers_that_are_not_finite_are_refused() {
    let level = "spawn.main = [nan, 0]\ncharacter.speed = inf\ncamera.zoom = -inf";
    let expected = [
        "a.toml:1:15: expected a finite",
        "a.toml:2:19: `speed` must be a finite",
        "a.toml:3:15: expected a finite",
    ];
    assert_start(&mistakes_in(level), &expected);
    let mistakes = open(&[("a.json", r#"{"character": {"speed": 1e999}}"#)], "a.json").unwrap_err();
    assert_start(&lines(&mistakes), &["a.json:1:25: `speed` must be a finite"]);
}

#[test]
fn many_tags_in_many_spellings_are_each_kept_once() {
    let tags: String = (0..100).map(|n| format!("'tag_{}', 'TAG{n}',", n / 2)).collect();
    let world = world(&format!("character.tags = [{tags}]"));
    assert_eq!(
        world.character().tags().filter(|tag| tag.to_lowercase().starts_with("tag")).count(),
        100
    );
}

#[test]
fn a_list_of_names_has_a_limit() {
    let level = |count| format!("character.tags = [{}]", "'a',".repeat(count));
    world(&level(limits::NAMES));
    assert_eq!(
        mistakes_in(&level(limits::NAMES + 1)),
        ["a.toml:1:18: this list is longer than the limit of 256"]
    );
}

#[test]
fn a_level_has_31_collision_layers_of_its_own() {
    let level = |count| {
        let entity = |n| format!("{{ layers = 'own{n}', points = [[{n}, 5], [99, 6]] }},");
        format!("entities = [{}]", (0..count).map(entity).collect::<String>())
    };
    assert_eq!(world(&level(31)).entities().count(), 32);
    let found = mistakes_in(&level(32));
    assert!(found.len() == 1 && found[0].contains("limited to 31 layers"), "{found:?}");
}
