//! `[[picture]]`: a golden picture, which the headless renderer must match exactly.

use std::path::{Path, PathBuf};

use gamma_engine::render::{Color, Difference, Image};
use gamma_levels::{
    AppError, Diagnostic, Diagnostics, Disk, Files, Node, Place, has_extension, resolve,
};
use gamma_output::real_path;
use gamma_scene::Framing;
use glam::UVec2;
use serde::Deserialize;

use super::find::{Project, stem};
use super::mismatch::{Figure, Fix, Mismatch};
use super::playback::Playback;
use super::reader::Reader;
use crate::picture::{self, Screenshotter};

pub(super) struct Golden {
    place: Place,
    file: PathBuf,
    /// `None` is the last tick.
    tick: Option<u64>,
    framing: Framing,
    size: Option<UVec2>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Written {
    #[serde(rename = "file")]
    _file: Option<String>,
    size: Option<String>,
    whole: bool,
    tiles_only: bool,
}

impl Golden {
    pub(super) fn read(node: Node, reader: &mut Reader) -> Option<Self> {
        let tick = node.get("tick").and_then(|tick| reader.tick(tick));
        let Written { size, whole, tiles_only, .. } =
            node.read_beside(&["tick"], reader.diagnostics)?;
        let (file, place) = (Self::path_in(node), node.get("file").unwrap_or(node).place());
        // `--bless` writes this file and reports show it, so a stranger's scenario may not name just any.
        let project = Project::of(node.file().path());
        if !has_extension(&file, "png") || !project.holds(&file) {
            let message = format!("a golden picture is a .png file in {project}");
            reader.diagnostics.report(place.clone(), message);
        }
        let size = size.as_deref().map(picture::parse_size).zip(node.get("size"));
        let size = size.and_then(|(size, node)| {
            size.map_err(|why| reader.diagnostics.report(node.place(), why)).ok()
        });
        let framing = picture::framing(whole, tiles_only);
        Some(Self { place, file, tick, framing, size: size.or(picture::small_size(framing)) })
    }

    /// The file that a `[[picture]]` table names, or else the one named after its scenario and tick.
    pub(super) fn path_in(node: Node) -> PathBuf {
        let (scenario, ignored) = (node.file().path(), &mut Diagnostics::default());
        let tick = node.get("tick").and_then(|tick| tick.read::<u64>(ignored));
        let usual =
            format!("{}{}.png", stem(scenario), tick.map_or(String::new(), |it| format!("-{it}")));
        resolve(scenario, node.get("file").and_then(Node::text).unwrap_or(&usual))
    }

    /// Each golden picture needs a file to itself, which is none of the game's `inputs`.
    pub(super) fn check_files(goldens: &[Self], inputs: &[PathBuf], diagnostics: &mut Diagnostics) {
        let mut files = std::collections::HashSet::new();
        for Self { place, file, .. } in goldens {
            let name = file.display();
            let message = if !files.insert(real_path(file)) {
                format!("another picture is already kept in `{name}`")
            } else if gamma_output::is_among(file, inputs) {
                format!("`{name}` is one of the game's files, and cannot be a golden picture")
            } else if name.to_string().to_lowercase().ends_with(".failed.png") {
                format!("`{name}` would be removed as a picture of an earlier failure")
            } else {
                continue;
            };
            diagnostics
                .push(Diagnostic::new(place.clone(), message).help("give it a `file` of its own"));
        }
    }

    /// Where the actual picture and the difference go when they are not the same.
    pub(super) fn failure_paths(&self) -> [PathBuf; 2] {
        ["new.failed.png", "diff.failed.png"].map(|ending| self.file.with_extension(ending))
    }

    pub(super) fn is_due(&self, playback: &Playback) -> bool {
        self.tick.map_or(playback.is_last(), |tick| tick == playback.tick())
    }

    /// Takes the picture, and compares it with the golden one.
    pub(super) fn mismatch(
        &self,
        playback: &Playback,
        screenshotter: &mut Screenshotter,
    ) -> Result<Option<Mismatch>, AppError> {
        let actual = screenshotter.take(&playback.world, self.framing, self.size)?;
        let (expected, name) = (decode(&self.file), self.file.display());
        let difference = expected.as_ref().ok().and_then(|it| Difference::between(it, &actual));
        let size = |image: &Image| format!("{}x{}", image.width(), image.height());
        let message = match (&expected, &difference) {
            (Err(reason), _) => reason.clone(),
            (Ok(old), None) => {
                format!("the picture is {}, but `{name}` is {}", size(&actual), size(old))
            }
            (_, Some(difference)) if difference.pixels() == 0 => return Ok(None),
            (_, Some(difference)) => {
                let (pixels, largest) = (difference.pixels(), difference.largest());
                format!("{pixels} pixels differ from `{name}`, by up to {largest} in a channel")
            }
        };
        let [new, diff] = self.failure_paths().map(Some);
        let mut figures = Vec::from_iter(expected.map(|it| Figure::new("expected", None, &it)));
        figures.push(Figure::new("actual", new, &actual));
        figures.extend(difference.map(|it| Figure::new("the difference", diff, &it.picture())));
        let fix = Some(Fix::Picture(self.file.clone(), actual));
        let help = "if the new picture is right, `gamma test --bless` keeps it";
        Ok(Some(Mismatch { figures, fix, ..playback.mismatch(&self.place, message).help(help) }))
    }
}

fn decode(file: &Path) -> Result<Image, String> {
    let bytes = Files::new(&Disk).bytes(file).map_err(|error| error.to_string())?;
    let damaged = |error| format!("`{}` is damaged: {error}", file.display());
    let decoded = image::load_from_memory(&bytes).map_err(damaged)?.into_rgba8();
    Ok(Image::from_fn(decoded.width(), decoded.height(), |x, y| Color(decoded.get_pixel(x, y).0)))
}
