//! Levels in TOML and JSON.

use gamma_levels::limits::{ENTITIES, FILE_BYTES};

use crate::{Case, Game, list, many, noise, one, place};

pub(crate) const GROWTH: &[Case] = &[
    ("toml usual level", 100, |n| tables(n, |_| String::new())),
    ("toml entities", 20_000, |n| tables(n, |_| String::new())),
    ("json entities", 20_000, json),
    ("toml copies", 20_000, copies),
    ("toml cells", 1_600_000, |n| map(n, "platform")),
    ("toml ids", 5000, |n| tables(n, |at| format!("id = 'thing {at}'"))),
    ("toml tags", 5000, |n| tables(n, |at| format!("tags = ['group{at}']"))),
    ("toml tags on one entity", 25, |n| {
        let tags = list(n, |at| format!("'tag{at}'"));
        tables(2000, |_| format!("tags = [{tags}]"))
    }),
    ("toml types", 5000, |n| {
        let name = |at| format!("type = 't{at}'\n[types.t{at}]\nwidth = 1\nheight = 1\nz = {at}");
        tables(n, name)
    }),
    ("toml templates", 5000, |n| {
        tables(n, |at| format!("template = 'Look{at}'\n[templates.look{at}]\ncolor = '#123456'"))
    }),
    ("toml spawns and doors", 999, |n| {
        let doors = tables(n, |at| format!("type = 'door'\nspawn = 's{at}'")).remove(0).1;
        one("a.toml", many(n, |at| format!("spawn.s{at} = [{at}, 0]\n")) + &doors)
    }),
    ("toml levels", 500, |n| {
        let door = |at| format!("type = 'door'\nlevel = 'l{}'", (at + 1) % n);
        (0..n).map(|at| (format!("l{at}.toml"), tables(1, |_| door(at)).remove(0).1)).collect()
    }),
    ("toml unknown keys", 5000, |n| tables(n, |_| "widht = 1".into())),
    ("toml unknown ids", 1000, |n| {
        tables(n, |at| format!("type = 'switch'\nid = 'lever{at}'\nopens = 'level{at}'"))
    }),
    ("toml unknown types", 1000, |n| {
        tables(n, |at| format!("type = 'kinf{at}'\n[types.kind{at}]"))
    }),
    ("toml bad templates", 5000, |n| {
        let color = |at| if at + 200 < n { "#123456" } else { "blue?" };
        one("a.toml", many(n, |at| format!("templates.t{at}.color = '{}'\n", color(at))))
    }),
];

pub(crate) const LIMITS: &[Case] = &[
    ("toml entities", ENTITIES + 1, |n| tables(n, |_| String::new())),
    ("json empty entities", ENTITIES + 1, |n| {
        one("a.json", format!(r#"{{"entities": [{}]}}"#, list(n, |_| "{}".into())))
    }),
    ("json entities", ENTITIES + 1, json),
    ("toml copies", ENTITIES + 1, copies),
    ("toml entities in two files", ENTITIES + 2, |n| {
        let game = one("game.toml", "levels = ['a.toml', 'a.toml']".into());
        [game, copies(n / 2)].concat()
    }),
    ("toml coins in a map", 64_000_000, |n| map(n, "collectable")),
    ("toml cells", 8001 * 8001, |n| map(n, "platform")),
    ("json cells", 8001 * 8001, |n| {
        let rows = list(n.isqrt(), |_| format!("\"{}\"", ".".repeat(n.isqrt())));
        one("a.json", format!(r#"{{"tiles": {{"rows": [{rows}]}}}}"#))
    }),
    ("toml cells in a full file", 15_900 * 15_900, |n| map(n, "platform")),
    ("toml nested types", 100_000, |n| {
        one("a.toml", many(n, |at| format!("types.t{at}.type = 't{}'\n", (at + 1) % n)))
    }),
    ("toml nested copies", 1_000_000, |n| {
        one("a.toml", format!("entities = {}", "[{ replicate_with = ".repeat(n)))
    }),
    ("json nested copies", 1_000_000, |n| {
        one("a.json", format!(r#"{{"entities": {}"#, r#"[{"replicate_with": "#.repeat(n)))
    }),
    ("toml inherited path", 100_000, |n| {
        let (path, copies) = (list(n, |at| format!("[{}, 5]", at % 1000)), "{},".repeat(n));
        let fields = format!("width = 1\nheight = 1\npath = [{path}]\nreplicate_with = [{copies}]");
        one("a.toml", format!("[[entities]]\n{fields}"))
    }),
    ("toml file", FILE_BYTES + 1, |n| one("a.toml", "#".repeat(n))),
];

/// `more` gives further lines for each.
fn tables(count: usize, more: impl Fn(usize) -> String) -> Game {
    let entity = |at| {
        let ((x, y), more) = (place(at), more(at));
        format!("[[entities]]\nleft = {x}\nbottom = {y}\nwidth = 2\nheight = 1\n{more}\n")
    };
    one("a.toml", many(count, entity))
}

fn json(count: usize) -> Game {
    let entity = |(x, y)| format!(r#"{{"left": {x}, "bottom": {y}, "width": 2, "height": 1}}"#);
    one("a.json", format!(r#"{{"entities": [{}]}}"#, list(count, |at| entity(place(at)))))
}

fn copies(count: usize) -> Game {
    let item = |(x, y)| format!("{{ left = {x}, bottom = {y} }},\n");
    let (fields, items) =
        ("type = 'patrol_enemy'\nwidth = 1\nheight = 1", many(count, |at| item(place(at))));
    one("a.toml", format!("[[entities]]\n{fields}\nreplicate_with = [{items}]"))
}

fn map(cells: usize, tile: &str) -> Game {
    let symbol = |cell| if cell == 0 { '.' } else { '#' };
    let row =
        |seed| noise(cells.isqrt(), 25, 1, seed).into_iter().map(symbol).chain(['\n']).collect();
    let rows: Vec<String> = (0..100).map(row).collect();
    let rows = many(cells.isqrt(), |at| rows[at % 100].clone());
    let head = format!("[tiles]\nlegend = {{ '#' = '{tile}' }}\norigin = [2, 0]");
    one("a.toml", format!("{head}\nrows = \"\"\"\n{rows}\"\"\""))
}
