//! Input above a limit is refused, and input at it is not.

use gamma_levels::limits;

use crate::{assert_start, lines, mistakes_in, open, world};

#[test]
fn too_many_entities_are_refused_before_any_is_checked() {
    let copies = "{},".repeat(limits::ENTITIES / 2);
    let level = format!(
        r#"{{"entities": [{{"replicate_with": [{copies}{{"replicateWith": [{copies}{{}}]}}]}}]}}"#
    );
    let mistakes = open(&[("a.json", &level)], "a.json").unwrap_err();
    assert_eq!(lines(&mistakes), ["a.json:1:14: 2000001 entities are over the limit of 2000000"]);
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
fn too_many_tables_of_entities_are_refused_before_they_are_parsed() {
    let level = "[[entities]]\n".repeat(limits::ENTITIES + 1) + "not TOML";
    assert_eq!(mistakes_in(&level), ["a.toml: 2000001 entities are over the limit of 2000000"]);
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
