//! Real maps from `../shared/maps`, with Tiled's own pictures of them.

use std::io::Write;
use std::path::PathBuf;

use gamma_engine::render::{Image, RenderHelper};
use gamma_levels::Disk;
use gamma_render_headless::HeadlessRenderer;
use gamma_scene::look::FileKind;
use gamma_scene::{Assets, Framing, Presenter, View};

use super::*;

/// Without the folder a test is skipped, except in CI.
fn shared_maps() -> Option<PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared/maps");
    if !folder.is_dir() {
        let is_set = |name| std::env::var_os(name).is_some();
        assert!(!is_set("CI") || is_set("GAMMA_NO_SHARED"), "CI needs ../shared/maps");
        writeln!(std::io::stderr(), "skipped: there is no ../shared/maps").unwrap();
    }
    folder.is_dir().then_some(folder)
}

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files_in(&path) } else { vec![path] }).collect()
}

fn picture_of(map: &Path) -> PathBuf {
    map.with_extension("expected.png")
}

/// Tilesets are `.json` files too, but have no picture.
fn maps_in(folder: &Path) -> Vec<PathBuf> {
    let is_map = |path: &PathBuf| match path.extension().unwrap_or_default().to_str() {
        Some("tmx" | "tmj" | "world" | "ldtk" | "ldtkl") => true,
        Some("json") => picture_of(path).exists(),
        _ => false,
    };
    files_in(folder).into_iter().filter(is_map).collect()
}

fn open_on_disk(path: &Path) -> Result<Loaded, Diagnostics> {
    load(&mut Files::new(&Disk), path, &Blocks::new())
}

#[test]
fn every_sample_starts_on_the_ground_but_for_the_two_to_refuse() {
    let Some(folder) = shared_maps() else { return };
    let (refused, maps): (Vec<_>, Vec<_>) = maps_in(&folder)
        .into_iter()
        .partition(|path| path.starts_with(folder.join("tiled/must-refuse")));
    assert_eq!((refused.len(), maps.len()), (2, 30));
    for path in refused {
        assert!(
            open_on_disk(&path)
                .unwrap_err()
                .to_string()
                .contains("only orthogonal maps are supported")
        );
    }
    for path in maps {
        let loaded = open_on_disk(&path).unwrap();
        let world = play(&loaded, "40");
        assert!(
            world.character().is_grounded() && world.character().is_alive(),
            "{}",
            path.display()
        );
        let mut places = std::collections::BTreeSet::new();
        watch(&loaded, "30 right jump\n300 left\n300 right jump", |world| {
            places.extend([world.character().bounds().left])
        });
        assert!(places.len() > 5, "{}", path.display());
    }
}

/// The greatest difference in any channel, as it would show: colours count by their alpha.
fn difference(one: &Image, other: &Image) -> u8 {
    let pairs = one.pixels().iter().zip(other.pixels()).filter(|(one, other)| one != other);
    let visible = pairs.filter(|(one, other)| one.0[3] > 0 || other.0[3] > 0);
    visible
        .flat_map(|(one, other)| {
            [0, 1, 2, 3].map(|channel| one.0[channel].abs_diff(other.0[channel]))
        })
        .max()
        .unwrap_or(0)
}

#[test]
fn the_tiles_alone_are_tiled_s_own_picture() {
    let Some(folder) = shared_maps() else { return };
    let maps: Vec<_> =
        maps_in(&folder).into_iter().filter(|path| picture_of(path).exists()).collect();
    assert_eq!(maps.len(), 17);
    let mut wrong = Vec::new();
    for path in maps {
        let loaded = open_on_disk(&path).unwrap();
        let (world, mut presenter) = (World::new(&loaded.game), Presenter::new(&loaded.looks));
        let size = presenter.natural_size(&world, Framing::TilesOnly);
        let mut renderer = HeadlessRenderer::new();
        presenter
            .draw(&mut renderer, &world, &View { framing: Framing::TilesOnly, ..View::new(size) })
            .unwrap();

        let mut pictures = Assets::default();
        pictures.add(FileKind::Image, "", &std::fs::read(picture_of(&path)).unwrap()).unwrap();
        let expected = pictures.image("").unwrap();
        assert_eq!(size.to_array(), [expected.width(), expected.height()], "{}", path.display());
        wrong.push((difference(&renderer.read_pixels().unwrap(), expected), path));
    }
    wrong.retain(|(difference, _)| *difference > 1);
    assert_eq!(wrong, []);
}

/// Plays a tape that must cost no life. Gives the world, the levels in the order of their visits,
/// and the ticks spent on ladders.
fn cross(map: &Path, tape: &str) -> (World, Vec<String>, usize) {
    let (mut levels, mut climbed) = (Vec::new(), 0);
    let world = watch(&open_on_disk(map).unwrap(), tape, |world| {
        let me = world.character();
        assert!(me.is_alive() && !me.is_embedded(), "tick {}", world.tick());
        levels.push(world.level_name().to_owned());
        climbed += usize::from(me.has_tag("climbing"));
    });
    levels.dedup();
    (world, levels, climbed)
}

#[test]
fn the_ldtk_platformer_is_crossed_by_its_ladders_into_each_neighbour() {
    let Some(folder) = shared_maps() else { return };
    let map = folder.join("ldtk/ldtk-samples/Typical_2D_platformer_example.ldtk");
    let (_, levels, climbed) = cross(&map, include_str!("tapes/ldtk_platformer.tape"));
    let hub = "Your_typical_2D_platformer";
    assert_eq!(levels, [hub, "Bottom", hub, "Top", hub, "World_Level_3"]);
    assert!(climbed > 300, "{climbed}");
}

#[test]
fn the_arcade_map_is_climbed_to_its_flag() {
    let Some(folder) = shared_maps() else { return };
    let map = folder.join("tiled/arcade/tiled_maps/map_with_ladders.json");
    let (world, _, climbed) = cross(&map, include_str!("tapes/arcade.tape"));
    let me = world.character();
    assert!(climbed > 60 && me.is_grounded() && me.bounds().right > 17);
    assert_eq!((me.bounds().bottom, me.score()), (15.into(), 5));
}

#[test]
fn the_melonjs_platformer_and_sticker_knight_are_finished() {
    let Some(folder) = shared_maps() else { return };
    let (world, ..) = cross(
        &folder.join("tiled/melonjs-platformer/map/map1.tmx"),
        include_str!("tapes/melonjs.tape"),
    );
    assert!(world.is_finished());
    let (world, levels, _) = cross(
        &folder.join("tiled/sticker-knight/map/sandbox.tmx"),
        include_str!("tapes/sticker_knight.tape"),
    );
    assert!(world.is_finished());
    assert_eq!(levels, ["sandbox", "sandbox2"]);
}

#[test]
fn the_platformers_are_the_same_with_the_game_files_that_are_written_for_them() {
    let Some(folder) = shared_maps() else { return };
    let platformers = [
        "Typical_2D",
        "map_with_ladders",
        "platformer.json",
        "map1.tmx",
        "sandbox.tmx",
        "demo.tmx",
    ];
    let is_chosen = |path: &PathBuf| {
        platformers.iter().any(|it| path.file_name().unwrap().to_string_lossy().starts_with(it))
    };
    for path in maps_in(&folder).into_iter().filter(is_chosen) {
        let mut files = Files::new(&Disk);
        let (game_file, text) =
            gamma_levels::game_file_for(&mut files, &path, &Blocks::new()).unwrap();
        let within =
            |path: &Path| path.strip_prefix(gamma_levels::tidy(&folder)).unwrap().to_owned();
        let copy = tempfile::tempdir().unwrap();
        for file in files.read() {
            let to = copy.path().join(within(file));
            std::fs::create_dir_all(to.parent().unwrap()).unwrap();
            std::fs::copy(file, to).unwrap();
        }
        let game_file = copy.path().join(within(&game_file));
        std::fs::write(&game_file, text).unwrap();
        let [before, after] =
            [&path, &game_file].map(|it| game_file::contents(&open_on_disk(it).unwrap()));
        assert!(before == after, "{}", path.display());
    }
}
