//! Holds a browser's pictures against this machine's.

use std::path::Path;
use std::process::ExitCode;

use gamma::engine::render::{Color, Difference, Image, Tolerance};
use gamma::levels::{Disk, Source};

/// Prints how each picture in `folder` differs from the one in `other`, if that is by too much.
pub(crate) fn compare(folder: &Path, other: &Path, how: &str) -> ExitCode {
    let tolerance = match how {
        "flat" => Tolerance::ROTATED,
        "meshes" => Tolerance::MESHES,
        _ => Tolerance::EXACT,
    };
    let names = Disk.list(folder).unwrap().into_iter().filter(|name| name.ends_with(".png"));
    let verdicts = Vec::from_iter(names.map(|name| {
        let difference = Difference::between(&read(&folder.join(&name)), &read(&other.join(&name)));
        let difference = difference.unwrap_or_else(|| panic!("{name} is of another size"));
        let is_close = difference.is_within(tolerance);
        if !is_close {
            eprintln!("{}: {difference}", other.join(name).display());
        }
        is_close
    }));
    if verdicts.is_empty() || verdicts.contains(&false) {
        ExitCode::FAILURE
    } else {
        ExitCode::SUCCESS
    }
}

fn read(path: &Path) -> Image {
    let picture = image::open(path).unwrap().into_rgba8();
    Image::from_fn(picture.width(), picture.height(), |x, y| Color(picture.get_pixel(x, y).0))
}
