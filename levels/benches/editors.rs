//! A Tiled map of 1,000 x 1,000 tiles and four layers, loaded to a playable game, against the
//! `tiled` crate's parsing alone: `cargo bench -p gamma-levels --bench editors`.

mod common;

use std::fs;
use std::path::Path;

use common::{TILES, csv, data, in_a_process, job, measure};
use gamma_engine::Blocks;
use gamma_levels::{Disk, Files, load};

const SIDE: usize = 1000;
/// Each layer's name, and how many of its cells in a hundred have a tile.
const LAYERS: [(&str, u8); 4] =
    [("Background", 100), ("Ground", 40), ("Ladders", 5), ("Foreground", 20)];
const FILES: [&str; 4] = ["csv.tmx", "base64.tmx", "zlib.tmx", "csv.tmj"];

fn main() {
    if let Some((reader, path)) = job() {
        return print!("{}", read(&reader, path.as_ref()));
    }
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("tiles.png"), TILES).unwrap();
    let layers = layers();
    println!("{:12} {:>18} {:>18}", "", "gamma loads", "tiled parses");
    for name in FILES {
        let path = folder.path().join(name);
        fs::write(&path, map(name, &layers)).unwrap();
        let [ours, theirs] = ["gamma", "tiled"].map(|reader| in_a_process(reader, &path));
        println!("{name:12} {ours:>18} {theirs:>18}");
    }
}

fn read(reader: &str, path: &Path) -> String {
    let parse = || tiled::Loader::new().load_tmx_map(path).is_ok();
    match reader {
        "gamma" => measure(|| drop(load(&mut Files::new(&Disk), path, &Blocks::new()).unwrap())),
        _ if parse() => measure(|| assert!(parse())),
        _ => "cannot".into(),
    }
}

/// Noise, which neither compresses nor predicts well. One tile in twenty is flipped.
fn layers() -> [Vec<u32>; 4] {
    let mut random = fastrand::Rng::with_seed(1);
    LAYERS.map(|(_, filled)| {
        let mut gid = |_| match random.u8(..100) < filled {
            true => random.u32(1..=24) | u32::from(random.u8(..20) == 0) << 31,
            false => 0,
        };
        (0..SIDE * SIDE).map(&mut gid).collect()
    })
}

fn map(file: &str, layers: &[Vec<u32>; 4]) -> String {
    let named = LAYERS.iter().map(|(name, _)| name).zip(layers);
    if file.ends_with("tmj") {
        let layer = |(name, gids): (_, &Vec<u32>)| {
            format!(r#"{{"type":"tilelayer","name":"{name}","data":[{}]}}"#, csv(gids))
        };
        let layers = named.map(layer).collect::<Vec<_>>().join(",");
        let tileset = r#"{"firstgid":1,"tilewidth":16,"tileheight":16,"image":"tiles.png"}"#;
        return format!(
            r#"{{"layers":[{layers}],"width":{SIDE},"height":{SIDE},"tilewidth":16,"tileheight":16,"tilesets":[{tileset}]}}"#
        );
    }
    let layer = |(name, gids): (_, &Vec<u32>)| {
        format!(
            r#"<layer name="{name}" width="{SIDE}" height="{SIDE}">{}</layer>"#,
            data(file.trim_end_matches(".tmx"), gids)
        )
    };
    let layers: String = named.map(layer).collect();
    format!(
        r#"<map version="1.10" orientation="orthogonal" width="{SIDE}" height="{SIDE}" tilewidth="16" tileheight="16">
<tileset firstgid="1" name="set" tilewidth="16" tileheight="16" tilecount="24" columns="8">
<image source="tiles.png" width="128" height="48"/></tileset>{layers}</map>"#
    )
}
