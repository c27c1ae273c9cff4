//! What both benchmarks use: a measuring process, and Tiled's encodings.

use std::io::Write;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};
use std::{env, fs};

use base64::prelude::*;
use flate2::Compression;
use flate2::write::{GzEncoder, ZlibEncoder};
use ruzstd::encoding::{CompressionLevel, compress_to_vec};

/// A sheet of 8 by 3 tiles of 16 pixels.
pub(crate) const TILES: &[u8] = include_bytes!("../../editors/tiles.png");

/// What this program prints when it is run again to do `job`. Each measurement is a process of its
/// own, so that its peak memory can be read.
pub(crate) fn in_a_process(job: &str, path: &Path) -> String {
    let output = Command::new(env::current_exe().unwrap()).args(["--job", job]).arg(path).output();
    String::from_utf8(output.unwrap().stdout).unwrap()
}

/// The job and the path, in such a process.
pub(crate) fn job() -> Option<(String, String)> {
    let [_, flag, job, path] = env::args().collect::<Vec<_>>().try_into().ok()?;
    (flag == "--job").then_some((job, path))
}

/// The least time of up to nine runs, fewer if they are slow, and the peak memory.
pub(crate) fn measure(mut run: impl FnMut()) -> String {
    let (mut best, launch) = (Duration::MAX, Instant::now());
    let clock = || processor_time().unwrap_or_else(|| launch.elapsed());
    for _ in (0..9).take_while(|&runs| runs == 0 || clock() < Duration::from_millis(250)) {
        let start = clock();
        run();
        best = best.min(clock() - start);
    }
    let megabytes = peak_megabytes().map_or("?".into(), |it| it.to_string());
    format!("{:.1} ms {megabytes:>4} MB", best.as_secs_f64() * 1e3)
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

/// A layer's `<data>` element. `format` is `csv`, `base64` or a compression.
pub(crate) fn data(format: &str, gids: &[u32]) -> String {
    let bytes: Vec<u8> = gids.iter().flat_map(|gid| gid.to_le_bytes()).collect();
    let mut packed = Vec::new();
    match format {
        "csv" => return format!(r#"<data encoding="csv">{}</data>"#, csv(gids)),
        "zlib" => ZlibEncoder::new(&mut packed, Compression::default()).write_all(&bytes).unwrap(),
        "gzip" => GzEncoder::new(&mut packed, Compression::default()).write_all(&bytes).unwrap(),
        "zstd" => packed = compress_to_vec(&*bytes, CompressionLevel::Fastest),
        _ => packed = bytes,
    }
    let compression =
        if format == "base64" { String::new() } else { format!(r#" compression="{format}""#) };
    format!(r#"<data encoding="base64"{compression}>{}</data>"#, BASE64_STANDARD.encode(packed))
}

pub(crate) fn csv(gids: &[u32]) -> String {
    let row = |row: &[u32]| row.iter().map(u32::to_string).collect::<Vec<_>>().join(",");
    gids.chunks(1000).map(row).collect::<Vec<_>>().join(",\n")
}
