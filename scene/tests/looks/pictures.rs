//! A golden picture of each visual feature.

use gamma_engine::blocks::{Checkpoint, Crumbling, Gate, Key, Spring, Switch, Zone};
use gamma_engine::chips::Flow;
use gamma_engine::prelude::*;
use gamma_engine::render::{Color, Flip, TexelRect};
use gamma_scene::art::{
    ArtImage, Cell, Content, Grid, Layer, Paint, PlacedTile, Tile, TileArt, TileFrame,
};
use gamma_scene::look::Template;
use gamma_scene::{Framing, Look, Menu, View};
use glam::{DVec2, UVec2};

use crate::art::{BLUE, FRAMES, GOLD, GREEN, MAGENTA, RED};
use crate::golden::assert_golden;
use crate::play::{Play, level, look, meadow, view};

/// Ten units of 16 pixels from bottom to top.
fn near(text: &str) -> Look {
    look(&format!("camera.height = 10\n{text}"))
}

fn showing(template: &str, left: f64, bottom: f64, width: f64, height: f64) -> Spec {
    Spec::at(left, bottom)
        .size(width, height)
        .platform()
        .set("solid", false)
        .set("template", template)
}

fn playground() -> Level {
    let rows = [
        "....................",
        "....................",
        "....................",
        "..........o.o.......",
        "......H#######....D.",
        "......H..........###",
        "..---.H.............",
        "......H....e........",
        "##########.####^^###",
        "##########.#########",
    ];
    let legend = [
        ('#', Spec::new().platform()),
        ('^', Spec::new().death_platform()),
        ('o', Spec::new().size(0.75, 0.75).score_collectable()),
        ('H', Spec::new().platform().tagged(["ladder"])),
        ('-', Spec::new().platform().tagged(["one_way"])),
        ('e', Spec::new().size(1, 1).platform_enemy()),
        ('D', Spec::new().size(1, 2).door()),
    ];
    let mut level = level((1.0, 2.0), &rows, &legend);
    level.add(Spec::at(0, 6).size(4.5, 1.5).platform()).add(Spec::at(8, 2).size(1, 1).moveable());
    level
}

#[test]
fn a_level_with_no_looks() {
    let mut play = Play::new(Look::default(), playground());
    assert_golden("plain", &mut play, &View { framing: Framing::Whole, ..view(320, 160) });
}

#[test]
fn slopes_with_no_looks() {
    let rows = [
        "....................",
        "....................",
        "....................",
        "....................",
        "...............=....",
        "...>#<........=.....",
        "..>###<......=...>^.",
        "####################",
    ];
    let slope = |rises| Spec::new().set("rises", rises).slope();
    let legend = [
        ('#', Spec::new().platform()),
        ('>', slope("right")),
        ('<', slope("left")),
        ('=', slope("right").one_way()),
        ('^', slope("left").death_platform()),
    ];
    let mut level = level((2.25, 2.0), &rows, &legend);
    let ramp = |left: i32, bottom: i32, width: f64, height: f64| {
        Spec::at(left, bottom).size(width, height).slope()
    };
    level.add(ramp(8, 1, 3.0, 1.5)).add(Spec::at(11, 1).size(1, 1.5).platform());
    level.add(ramp(1, 5, 1.0, 2.5)).add(ramp(4, 5, 3.0, 1.0).color("#c06030"));
    level.add(ramp(9, 5, 5.0, 2.0).set("rises", "left").one_way());
    let mut play = Play::new(Look::default(), level);
    assert_golden("slopes", &mut play, &View { framing: Framing::Whole, ..view(640, 256) });
}

#[test]
fn props_with_no_looks() {
    let mut level = meadow(20, 0.0);
    let at = |left: i32, height: f64| Spec::at(left, 1).size(1, height);
    let props = [
        at(2, 0.5).with::<Spring>(),
        at(4, 1.5).with::<Checkpoint>(),
        at(0, 1.5).with::<Checkpoint>(),
        at(6, 0.5).with::<Switch>().set("opens", "gate"),
        at(8, 1.0).with::<Key>().set("opens", "gate"),
        at(10, 3.0).with::<Gate>(),
        at(12, 1.0).with::<Crumbling>(),
        at(14, 2.0).tagged(["region"]),
        Spec::at(2, 5).size(5, 1).platform(),
        Spec::at(8, 5).size(3, 0.25).platform(),
        Spec::at(12, 4).size(1, 4).platform(),
        Spec::at(14, 4).size(4.5, 3.5).platform(),
    ];
    props.into_iter().for_each(|spec| _ = level.add(spec));
    assert_golden("props", Play::new(near(""), level).hold(Input::NONE, 3), &view(320, 160));
}

#[test]
fn a_colour_covers_exactly_its_box() {
    let mut level = meadow(20, 1.0);
    level.add(Spec::at(3.5, 2).size(2.25, 1.5).score_collectable().color("#dc3c3c"));
    let picture = Play::new(near(""), level).picture(&view(320, 160));
    for (x, y) in (0..160).flat_map(|y| (0..320).map(move |x| (x, y))) {
        assert_eq!(picture.pixel(x, y) == RED, (56..92).contains(&x) && (104..128).contains(&y));
    }
}

#[test]
fn templates() {
    let look = near(
        r##"
        [templates]
        stretched = { image = "letter.png" }
        natural = { image = "letter.png", fit = "natural" }
        repeated = { image = "letter.png", fit = "repeat" }
        sliced = { image = "panel.png", border = 3 }
        moved = { image = "letter.png", offset = [0.5, 0.5], scale = [1, 2], tint = "#ff8080" }
        turned = { image = "letter.png", rotation = 30 }
        turned_panel = { image = "panel.png", border = 3, rotation = 90 }
        framed = { image = "hero.png", frame_size = [8, 8], frame = 2, anchor = [1, 1], z = 1 }
        glass = { color = "#ffffff80", z = 2 }
        "##,
    );
    let mut level = meadow(20, 0.0);
    let specs = [
        showing("glass", 0.0, 6.5, 20.0, 0.5),
        showing("stretched", 1.0, 6.0, 3.0, 2.0),
        showing("framed", 5.0, 6.0, 2.0, 2.0),
        showing("cube", 5.0, 6.0, 2.0, 2.0),
        showing("redcube", 8.0, 6.0, 2.0, 2.0),
        showing("natural", 8.0, 6.0, 2.0, 2.0),
        showing("repeated", 11.0, 6.0, 3.5, 2.5),
        showing("sliced", 15.0, 5.0, 4.5, 3.5),
        showing("moved", 2.0, 2.0, 1.0, 1.0),
        showing("turned", 6.0, 2.0, 2.0, 2.0),
        showing("turned_panel", 9.5, 2.5, 3.0, 1.5),
        showing("sliced", 14.0, 2.0, 0.5, 2.0),
        showing("invisible", 16.0, 2.0, 2.0, 2.0),
    ];
    specs.into_iter().for_each(|spec| _ = level.add(spec));
    assert_golden("templates", &mut Play::new(look, level), &view(320, 160));
}

#[test]
fn automatic_edges() {
    let look = near(
        "templates.ground = { image = 'ground.png', frame_size = [8, 8], edges = { inner_corners = 16, variants = [17], joins = ['cube'] } }",
    );
    let rows = [
        "....................",
        ".#..###..#....#.....",
        ".........#...###....",
        ".#####...#....#.....",
        ".#####..............",
        ".#####....##cc##....",
        "....................",
        "......###.......####",
        "####################",
        "####################",
    ];
    let legend = [
        ('#', Spec::new().platform().set("template", "ground")),
        ('c', Spec::new().platform().set("template", "cube")),
    ];
    assert_golden(
        "edges",
        &mut Play::new(look, level((2.0, 2.0), &rows, &legend)),
        &view(320, 160),
    );
}

#[test]
fn sky_and_parallax() {
    let look = near(
        r##"
        sky = { color = "#2b3a67", horizon = "#f2a65a" }
        background = [
            { image = "hills.png", color = "#7080b0", parallax = 0.25, repeat_x = true, height = 6 },
            { image = "hills.png", color = "#405070", parallax = 0.5, repeat_x = true, bottom = 1 },
            { image = "letter.png", parallax = 0, left = 1, bottom = 8, velocity = [1, 0] },
            { color = "#ffffff60", attached = "character", width = 2, height = 0.5, offset = [0, 1.5], z = 1 },
        ]
        "##,
    );
    assert_golden(
        "backdrop",
        Play::new(look, meadow(60, 20.0)).hold(Input::RIGHT, 60),
        &view(320, 160),
    );
}

#[test]
fn lights() {
    let look = near(
        r##"
        ambient = "#303048"
        hud.top_left = [{ label = "Unlit" }]
        light.lantern = { attached = "character", color = "#ffd9a0", radius = 4, flicker = 0.2 }
        light.coins = { attached = "collectable", color = "#ffff00", radius = 1.5 }
        light.spikes = { attached = "deathtouch", color = "#ff0000", radius = 1.5 }
        light.spot = { position = [16, 9], direction = -70, angle = 40, radius = 9 }
        "##,
    );
    assert_golden("lights", &mut Play::new(look, playground()), &view(320, 160));
}

#[test]
fn effects() {
    let look = near(
        r##"
        effects.jumped.particles = { count = 12, speed = 9, angle = 120, size = 0.4, color = "#dc3c3c", gravity = 20 }
        effects.jumped.fade = { color = "#ffffff", seconds = 0.3 }
        effects.jumped.message.text = "Hop! {score} in {level}"
        effects.sparkle = { every = 0.1, who = "door", particles = { count = 3, template = "cube", speed = 8 } }
        font.size = 56
        "##,
    );
    assert_golden(
        "effects",
        Play::new(look, playground()).hold(Input::NONE, 5).hold(Input::JUMP, 12),
        &view(320, 160),
    );
}

#[test]
fn hud() {
    let look = near(
        r##"
        font.size = 48
        templates.heart = { image = "letter.png" }
        [hud]
        top_left = [{ icon = "heart", value = "score" }, { label = "Été", color = "#ffd23f" }]
        top_center = [{ value = "level" }]
        top_right = [{ value = "time" }]
        bottom_left = [{ icon = "heart", value = "lives", repeat = true }]
        bottom_center = [{ label = "hidden" }]
        bottom_right = [{ label = "Žluťoučký Ж" }]
        hidden = ["bottom"]
        "##,
    );
    let mut play = Play::new(look, meadow(20, 9.0));
    play.world.set_value("lives", 3);
    play.world.set_value("hud.bottom_left", true);
    play.world.set_value("hud.bottom_right", true);
    play.world.show_caption("A message that is too long for one line of the screen is wrapped", 2);
    assert_golden("hud", play.hold(Input::NONE, 90), &view(384, 216));
}

#[test]
fn a_menu_in_the_game_s_own_font() {
    let items = ["Resume", "Réglages", "Cafe\u{301}", "Quit"].map(String::from).into();
    let menu = Menu { title: "Paused\nTake your time".into(), items, selected: 1 };
    let mut play = Play::new(near("font = { file = 'own.ttf', size = 48 }"), playground());
    assert_golden("menu", &mut play, &View { menu: Some(&menu), ..view(384, 216) });
}

#[test]
fn the_title_and_the_ending() {
    let look = near(
        "font.size = 44\nscreens.ending = { image = 'panel.png', text = 'You took {time} and {nothing}', shade = '#402020c0' }",
    );
    let mut level = playground();
    level.add(Spec::at(7, 2).size(1, 2).door());
    let flow = Flow { title: Some("Little Leap\nA game of one level".into()), ending: None };
    let mut play = Play::of_game(vec![look], Game::new([level]).unwrap().with_flow(flow));
    assert_golden("title", play.hold(Input::NONE, 150), &view(384, 216));
    assert_golden("ending", play.hold(Input::FIRE, 40).hold(Input::RIGHT, 300), &view(384, 216));
}

#[test]
fn the_error_panel() {
    let error = "error: unknown key `widht`\n --> first.toml:3:1\n  |\n3 | widht = 2\n  | ^^^^^ did you mean `width`? This line is too long for the screen.";
    assert_golden(
        "error",
        &mut Play::new(near(""), playground()),
        &View { error: Some(error), ..view(384, 216) },
    );
}

#[test]
fn the_debug_overlay() {
    let frame_times: Vec<f32> = (0..60).map(|frame| (frame * 7 % 20) as f32).collect();
    let view = View { debug: true, frame_times: &frame_times, ..view(480, 240) };
    assert_golden("debug", Play::new(near(""), playground()).hold(Input::RIGHT, 10), &view);
}

/// All eight flips, an oversized tile, an animated one, a colour key, and each kind of layer.
fn editor_art() -> TileArt {
    let cut = |image, source: Option<[u16; 4]>| {
        let source = source.map(|[x, y, width, height]| TexelRect { x, y, width, height });
        Tile::from(Paint::Image { image, source })
    };
    let palette = vec![
        cut(0, None),
        Tile { offset: DVec2::new(2.0, -1.0), ..cut(1, None) },
        Tile {
            animation: [3, 4].map(|tile| TileFrame { tile, milliseconds: 100 }).into(),
            ..cut(0, None)
        },
        cut(2, Some([0, 0, 8, 8])),
        cut(2, Some([16, 0, 8, 8])),
        cut(3, Some([8, 8, 16, 16])),
        Tile { lifted: true, ..Paint::Color(FRAMES[5]).into() },
    ];
    let cell = |tile| Cell::new(tile, Flip::NONE);
    let mut cells = vec![Cell::EMPTY; 30];
    cells[..8]
        .copy_from_slice(&std::array::from_fn::<_, 8, _>(|flip| Cell::new(0, Flip(flip as u16))));
    [cells[20], cells[23], cells[25], cells[28]] = [1, 2, 5, 6].map(cell);
    let grid = Grid { cell_size: DVec2::splat(8.0), columns: 10, cells, ..Grid::default() };
    let at = |tile, x, y| PlacedTile::new(cell(tile), DVec2::new(x, y));
    let strip = Content::Image { sprite: at(0, 3.0, 32.0), repeat_x: true, repeat_y: false };
    let layers = vec![
        Layer { opacity: 0.5, parallax: DVec2::new(0.5, 1.0), ..strip.into() },
        Content::Grid(grid).into(),
        Layer {
            offset: DVec2::new(0.0, 24.0),
            tint: GREEN,
            ..Content::Loose(vec![at(0, 20.0, 0.0), at(0, 24.0, 2.0)]).into()
        },
        Layer {
            z: 1.0,
            ..Content::Sprites(vec![PlacedTile {
                rotation: 45.0,
                size: Some(DVec2::splat(12.0)),
                ..at(0, 58.0, 22.0)
            }])
            .into()
        },
        Layer { visible: false, ..Content::Loose(vec![at(1, 0.0, 0.0)]).into() },
    ];
    let images = [
        ("letter.png", None),
        ("panel.png", None),
        ("hero.png", None),
        ("moat.png", Some(MAGENTA)),
    ];
    TileArt {
        origin: DVec2::new(0.0, 5.0),
        pixels_per_unit: Some(DVec2::splat(8.0)),
        extent: Some((DVec2::ZERO, UVec2::new(80, 40))),
        replaces_terrain: true,
        images: images.map(|(path, color_key)| ArtImage { path: path.into(), color_key }).into(),
        palette,
        layers,
        ..TileArt::default()
    }
}

#[test]
fn an_editor_s_layers() {
    let mut look = Look { art: editor_art(), ..look("camera.height = 5") };
    look.templates.insert(
        "worn".into(),
        Template { tile: Some(Cell::new(0, Flip::VERTICAL)), ..Template::default() },
    );
    let mut level =
        level((1.0, 1.0), &["..........", "##########"], &[('#', Spec::new().platform())]);
    level.add(showing("worn", 8.0, 1.0, 2.0, 1.0));
    let mut play = Play::new(look, level);
    assert_golden("layers", play.hold(Input::NONE, 6), &view(320, 160));

    let size = play.presenter.natural_size(&play.world, Framing::TilesOnly);
    let tiles_only = View { framing: Framing::TilesOnly, ..View::new(size) };
    assert_golden("tiles_only", &mut play, &tiles_only);
    let picture = play.picture(&tiles_only);
    assert_eq!(size, UVec2::new(80, 40));
    assert_eq!(
        [(0, 0), (79, 0), (24, 22), (66, 20)].map(|(x, y)| picture.pixel(x, y)),
        [GOLD, Color::TRANSPARENT, RED, FRAMES[5]]
    );
    assert_eq!(
        (play.count(&view(320, 160), FRAMES[5]), play.count(&view(320, 160), MAGENTA)),
        (0, 0)
    );
    assert_eq!(play.picture(&view(320, 160)).pixel(98, 90), BLUE);
}

#[test]
fn the_debug_overlay_with_values_and_rules() {
    use gamma_engine::rules::{Action, Rule, Trigger};
    let count = |name, ticks| {
        Rule::new(name, Trigger::Every(ticks), [Action::Add("arrows".into(), 1.into()).into()])
    };
    let game =
        Game::new([meadow(20, 2.0)]).unwrap().with_value("arrows", 0).with_value("met_elder", true);
    let game = game.with_value("a_name_that_is_too_long", "and so is\nits text");
    let game = game.with_rules([count("often", 4), count("the_second_phase_of_the_king", 9)]);
    let view = View { debug: true, ..view(480, 240) };
    assert_golden("debug_rules", Play::of_game(vec![near("")], game).hold(Input::NONE, 10), &view);
}

#[test]
fn water_that_kills_is_still_drawn_as_water() {
    let water = Spec::at(4, 1).size(3, 2).set("liquid", true).with::<Zone>();
    let [deadly, harmless] = [water.clone().tagged(["deathtouch"]), water].map(|pool| {
        let mut level = meadow(10, 1.0);
        level.add(pool);
        Play::new(Look::default(), level).picture(&view(160, 90))
    });
    assert!(deadly == harmless);
}
