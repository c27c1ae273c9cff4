//! Each kind of mistake is shown once, at its place, and brings no others with it.

use gamma_engine::World;

use crate::{FIRST_STEPS, assert_start, lines, mistakes_in, open};

#[test]
fn all_mistakes_come_at_once_in_file_order() {
    let level = "\
nmae = 'x'
spawn = { main = [0, 0.5], other = [1, 'two'] }
entities = [
{ left = 0, right = 9, bottom = 0, top = 1, id = 'floor' },
{ left = 0, right = 3, width = 2, bottom = 5, top = 6 },
{ left = 0, bottom = 8, top = 9 },
{ type = 'gaurd', left = 0, bottom = 0 },
{ type = 'guard', left = 20, bottom = 0, id = 'floor' },
{ type = 'door', points = [[30, 0], [31, 1]], level = 'nowhere' },
{ type = 'door', points = [[30, 0], [31, 1]], spawnId = 'mian' },
{ points = [[30, 0], [31, 1]], template = 'brik', color = 'red', speed = nan },
]
[types]
guard = { type = 'patrol_enemy', width = 1, height = 1 }
egg = { type = 'hen' }
hen = { type = 'egg' }
[templates.brick]
image = 'brick.png'
[camera]
zoon = 2";
    let expected = [
        "a.toml:1:1: unknown key `nmae`; did you mean `name`?",
        "a.toml:2:18: the spawn `main` is inside a wall",
        "a.toml:2:40: expected a number",
        "a.toml:5:32: `width` is 2, which contradicts `left` and `right`",
        "a.toml:6:1: too little is said of this box",
        "a.toml:7:10: unknown type `gaurd`; did you mean `guard`?",
        "a.toml:8:47: the id `floor` is already in use",
        "a.toml:9:55: unknown level `nowhere`",
        "a.toml:10:57: unknown spawn `mian`; did you mean `main`?",
        "a.toml:11:43: unknown template `brik`; did you mean `brick`?",
        "a.toml:11:59: `color` must be a colour",
        "a.toml:11:74: `speed` must be a finite number",
        "a.toml:16:16: these types form a cycle: `egg` -> `hen` -> `egg`",
        "a.toml:18:9: cannot find `brick.png`",
        "a.toml:20:1: unknown key `zoon`; did you mean `zoom`?",
    ];
    assert_start(&mistakes_in(level), &expected);
}

#[test]
fn one_slip_in_the_sample_is_one_mistake() {
    for (right, wrong) in [
        ("right = 20", "rigth = 20"),
        ("type = \"patrol_enemy\"", "type = \"patrol_enemi\""),
        ("type = \"guard\"", "tpye = \"guard\""),
        ("replicate_with", "replicate_wiht"),
        ("width = 1\nheight = 1", "widht = 1\nheight = 1"),
        ("width = 1\nheight = 1", "width = -1\nheight = 1"),
        ("width = 1\nheight = 1", "width = '1'\nheight = 1"),
        ("width = 1\nheight = 1", "width = {}\nheight = 1"),
        ("[types.guard]", "[tpyes.guard]"),
        ("legend", "legnd"),
        ("[spawn]", "[spwan]"),
        ("main = [1, 1]", "main = 1"),
        ("\"^\" = \"death_platform\"", "\"^\" = \"deth_platform\""),
        ("speed = 8", "speed = 8 9"),
    ] {
        let found = mistakes_in(&FIRST_STEPS.replacen(right, wrong, 1));
        assert_eq!(found.len(), 1, "{wrong}: {found:#?}");
    }
}

#[test]
fn a_key_given_in_two_spellings_is_refused() {
    let level = "[character]\njump_height = 1\njumpHeight = 2";
    assert_start(&mistakes_in(level), &["a.toml:3:1: duplicate key `jumpHeight`"]);
}

#[test]
fn a_newer_version_is_refused_and_nothing_else_is_said() {
    for name in ["a.toml", "game.toml"] {
        let mistakes =
            open(&[(name, "hologram = true\nversion = 2"), ("b.toml", "")], name).unwrap_err();
        assert_start(
            &lines(&mistakes),
            &[&format!("{name}:2:11: this file is of version 2, which is newer")],
        );
    }
}

#[test]
fn a_mistake_in_a_shared_look_is_shown_once_in_the_game_file() {
    let files = [("game.toml", "[camera]\nzoom = -1"), ("a.toml", ""), ("b.toml", "")];
    assert_start(&lines(&open(&files, ".").unwrap_err()), &["game.toml:2:8:"]);
}

#[test]
fn what_is_legal_but_does_nothing_gets_one_note() {
    let level = "[[entities]]\ntags = ['deathtuch', 'lava', 'OneWay']\ngravity = 9\npoints = [[5, 5], [6, 6]]\nreplicate_with = [{}, {}]";
    let notes = open(&[("a.toml", level)], "a.toml").unwrap().notes;
    let expected = [
        "a.toml:2:9: note: the tag `deathtuch` only classifies; did you mean `deathtouch`?",
        "a.toml:3:1: note: `gravity` has no effect here, since this entity is not tagged `moveable`",
    ];
    assert_eq!(notes.iter().map(ToString::to_string).collect::<Vec<_>>(), expected);
    assert!(open(&[("a.toml", FIRST_STEPS)], "a.toml").unwrap().notes.is_empty());
}

#[test]
fn common_mistakes_get_advice() {
    for (level, place, advice) in [
        ("[tiles]\nlegend = { # = 'platform' }\nrows = '#'", "2:10", "`#` begins a comment"),
        ("character.color = #ff0000", "1:19", "`#` begins a comment"),
        (r#"sky.image = "art\sky.png""#, "1:18", "begins an escape"),
        (r#"sky.image = "art\night.png""#, "1:13", "begins an escape"),
        ("tiles.rows = \"\"\"\n###\n", "1:14", "multi-line"),
        ("[[entity]]", "1:3", "did you mean `entities`?"),
    ] {
        let found = mistakes_in(level);
        assert_start(&found, &[&format!("a.toml:{place}:")]);
        assert!(found[0].contains(advice), "{found:?}");
    }
}

/// A failed load always says why, and whatever loads can be played.
#[test]
fn damaged_levels_never_panic() {
    let values = [
        "0", "-1", "1e300", "nan", "[]", "{}", "[[]]", "''", "true", "[1, 2]", "'guard'", "[{}]",
        "49999",
    ];
    let mut random = fastrand::Rng::with_seed(1);
    let mut loaded = 0;
    for _ in 0..1500 {
        let mut lines: Vec<String> = FIRST_STEPS.lines().map(str::to_owned).collect();
        for _ in 0..random.usize(1..4) {
            let (at, other) = (random.usize(..lines.len()), random.usize(..lines.len()));
            match (random.u8(..3), lines[at].split_once('=')) {
                (0, _) => lines.swap(at, other),
                (_, Some((key, _))) => {
                    lines[at] = format!("{key}= {}", values[random.usize(..values.len())])
                }
                _ => lines[at].clear(),
            }
        }
        match open(&[("a.toml", &lines.join("\n"))], "a.toml") {
            Ok(level) => {
                World::new(&level.game).step(&[]);
                loaded += 1;
            }
            Err(mistakes) => {
                assert!(mistakes.to_string().contains("a.toml"), "{}", lines.join("\n"))
            }
        }
    }
    assert!((100..1400).contains(&loaded), "{loaded}");
}
