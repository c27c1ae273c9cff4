//! A Tiled map of 1,000 x 1,000 tiles and four layers, loaded to a playable game, against the
//! `tiled` crate's parsing alone: `cargo bench -p gamma-levels --bench editors`.
//!
//! Each measurement is a process of its own, so that its peak memory can be read.

use std::io::Write;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};
use std::{env, fs};

use base64::prelude::*;
use flate2::Compression;
use flate2::write::ZlibEncoder;
use gamma_engine::Blocks;
use gamma_levels::{Disk, Files, load};

const SIDE: usize = 1000;
/// Each layer's name, and how many of its cells in a hundred have a tile.
const LAYERS: [(&str, u8); 4] =
    [("Background", 100), ("Ground", 40), ("Ladders", 5), ("Foreground", 20)];
const FILES: [&str; 4] = ["csv.tmx", "base64.tmx", "zlib.tmx", "csv.tmj"];

fn main() {
    if let [_, reader, path] = &env::args().collect::<Vec<_>>()[..]
        && ["gamma", "tiled"].contains(&reader.as_str())
    {
        return measure(reader, Path::new(path));
    }
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("tiles.png"), include_bytes!("../editors/tiles.png")).unwrap();
    let layers = layers();
    println!("{:12} {:>18} {:>18}", "", "gamma loads", "tiled parses");
    for name in FILES {
        let path = folder.path().join(name);
        fs::write(&path, map(name, &layers)).unwrap();
        let [ours, theirs] = ["gamma", "tiled"].map(|reader| {
            let output = Command::new(env::current_exe().unwrap()).arg(reader).arg(&path).output();
            String::from_utf8(output.unwrap().stdout).unwrap()
        });
        println!("{name:12} {ours:>18} {theirs:>18}");
    }
}

fn measure(reader: &str, path: &Path) {
    let (mut best, launch) = (Duration::MAX, Instant::now());
    let clock = || processor_time().unwrap_or_else(|| launch.elapsed());
    for _ in 0..9 {
        let start = clock();
        if reader == "gamma" {
            load(&mut Files::new(&Disk), path, &Blocks::new()).unwrap();
        } else if tiled::Loader::new().load_tmx_map(path).is_err() {
            return print!("cannot");
        }
        best = best.min(clock() - start);
    }
    print!(
        "{:.1} ms {:>4} MB",
        best.as_secs_f64() * 1e3,
        peak_megabytes().map_or("?".into(), |mb| mb.to_string())
    );
}

/// Steadier than the wall clock on a busy machine, but known only on Linux.
fn processor_time() -> Option<Duration> {
    // The kernel brings its count up to date when a thread yields.
    std::thread::yield_now();
    let nanoseconds = fs::read_to_string("/proc/thread-self/schedstat").ok()?;
    Some(Duration::from_nanos(nanoseconds.split(' ').next()?.parse().ok()?))
}

/// Known only on Linux.
fn peak_megabytes() -> Option<u64> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    let kibibytes = status.split("VmHWM:").nth(1)?.split_whitespace().next()?;
    Some(kibibytes.parse::<u64>().ok()? * 1024 / 1_000_000)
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
            r#"<layer name="{name}" width="{SIDE}" height="{SIDE}"><data {}</data></layer>"#,
            data(file, gids)
        )
    };
    let layers: String = named.map(layer).collect();
    format!(
        r#"<map version="1.10" orientation="orthogonal" width="{SIDE}" height="{SIDE}" tilewidth="16" tileheight="16">
<tileset firstgid="1" name="set" tilewidth="16" tileheight="16" tilecount="24" columns="8">
<image source="tiles.png" width="128" height="48"/></tileset>{layers}</map>"#
    )
}

fn data(file: &str, gids: &[u32]) -> String {
    let bytes: Vec<u8> = gids.iter().flat_map(|gid| gid.to_le_bytes()).collect();
    match file {
        "csv.tmx" => format!(r#"encoding="csv">{}"#, csv(gids)),
        "base64.tmx" => format!(r#"encoding="base64">{}"#, BASE64_STANDARD.encode(bytes)),
        _ => {
            let mut packer = ZlibEncoder::new(Vec::new(), Compression::default());
            packer.write_all(&bytes).unwrap();
            let packed = BASE64_STANDARD.encode(packer.finish().unwrap());
            format!(r#"encoding="base64" compression="zlib">{packed}"#)
        }
    }
}

fn csv(gids: &[u32]) -> String {
    let row = |row: &[u32]| row.iter().map(u32::to_string).collect::<Vec<_>>().join(",");
    gids.chunks(SIDE).map(row).collect::<Vec<_>>().join(",\n")
}
