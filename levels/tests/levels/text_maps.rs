//! `[tiles]`.

use gamma_engine::{Aabb, Vector, World};

use crate::{assert_start, bounds, lines, mistakes_in, open, world};

const LEGEND: &str = r##"[tiles]
origin = [10, 20]
legend = { "#" = ["platform"], "é" = { id = "e", type = "door" }, "@" = { spawn = "main" } }
"##;

#[test]
fn rows_are_read_as_people_type_them() {
    for rows in [
        "'''\n..é\n...\n.@.\n###\n'''",
        "'''..é\n\n.@\n###'''",
        "'''\r\n\r\n      é  \r\n\r\n     @\r\n    ###\r\n\r\n  '''",
        "'''\n\t..é\n\t.\n\t.@\n\t###\n\t'''",
        "['  é', '', ' @', '###']",
    ] {
        let mut world = world(&format!("{LEGEND}rows = {rows}"));
        world.step(&[]);
        assert_eq!(bounds(&world, "e"), Aabb::new(12, 23, 13, 24), "{rows}");
        assert_eq!(world.character().bounds().position(), Vector::new(11, 21), "{rows}");
    }
}

#[test]
fn the_legend_can_give_a_dot_or_a_space_a_meaning() {
    let world = world(
        "[tiles]\nlegend = { '.' = { id = 'dot' }, ' ' = { id = 'space' }, '-' = 'empty' }\nrows = ' --.'",
    );
    assert_eq!([bounds(&world, "space").left, bounds(&world, "dot").left], [0, 3]);
}

#[test]
fn an_unknown_character_is_shown_once_at_its_column() {
    let found = mistakes_in(&format!("{LEGEND}rows = '''\n  é@X.X\n  #É##\n'''"));
    let expected = [
        "a.toml:5:5: unknown tile `X`: it is not in the legend; the legend has `#@é`",
        "a.toml:6:4: unknown tile `É`: it is not in the legend; did you mean `é`?",
    ];
    assert_eq!(found, expected);
}

#[test]
fn a_spawn_is_marked_only_once() {
    assert_start(
        &mistakes_in(&format!("{LEGEND}rows = '@.@'")),
        &["a.toml:4:11: the spawn `main` is given twice"],
    );
}

#[test]
fn a_game_shares_its_legend() {
    let game =
        "tiles.legend = { P = 'spawn', D = { type = 'door', spawn = 'far' }, x = 'platform' }";
    let level = "tiles = { legend.x = { id = 'own' }, rows = '.Px' }";
    let world =
        World::new(&open(&[("game.toml", game), ("a.toml", level)], "a.toml").unwrap().game);
    assert_eq!([world.character().bounds().left, bounds(&world, "own").left], [1, 2]);
    let mistakes =
        open(&[("game.toml", game), ("a.toml", "tiles.rows = 'PD'")], "a.toml").unwrap_err();
    assert_start(&lines(&mistakes), &["game.toml:1:60: unknown spawn `far`"]);
}
