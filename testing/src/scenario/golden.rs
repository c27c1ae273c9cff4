//! `[[picture]]`: a golden picture, which the headless renderer must match exactly.

use std::path::{Path, PathBuf};

use gamma_engine::render::{Color, Difference, Image};
use gamma_levels::{Diagnostic, Diagnostics, Disk, Files, Loaded, Node, Place, ReadError, resolve};
use gamma_output::real_path;
use gamma_scene::Framing;
use glam::UVec2;
use serde::Deserialize;

use super::find::{Project, stem};
use super::mismatch::{Evidence, Fix, Mismatch};
use super::reader::Reader;
use super::view::View;
use crate::TestError;
use crate::picture::{self, Screenshotter};
use gamma_render_headless::HeadlessRenderer;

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
        let (tick, scenario) =
            (node.get("tick").and_then(|tick| reader.tick(tick)), node.file().path());
        let Written { size, whole, tiles_only, .. } =
            node.read_beside(&["tick"], reader.diagnostics)?;
        let (file, place) = (Self::path_in(node), node.get("file").unwrap_or(node).place());
        // `--bless` writes this file and reports show it, so a stranger's scenario may not name just any.
        let project = Project::of(scenario);
        if !file.extension().is_some_and(|it| it.eq_ignore_ascii_case("png"))
            || !project.holds(&file)
        {
            reader
                .diagnostics
                .report(place.clone(), format!("a golden picture is a .png file in {project}"));
        }
        let size = size.and_then(|size| {
            let place = node.get("size")?.place();
            picture::parse_size(&size)
                .map_err(|message| reader.diagnostics.report(place, message))
                .ok()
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

    pub(super) fn file(&self) -> &Path {
        &self.file
    }

    fn compare(&self, tick: u64, actual: Image) -> Option<Mismatch> {
        let (expected, name) = (decode(&self.file), self.file.display());
        let message = match &expected {
            Err(reason) => reason.clone(),
            Ok(expected) => match Difference::between(expected, &actual) {
                Some(difference) if difference.pixels() == 0 => return None,
                Some(difference) => format!(
                    "{} pixels differ from `{name}`, by up to {} in a channel",
                    difference.pixels(),
                    difference.largest()
                ),
                None => format!(
                    "the picture is {}x{}, but `{name}` is {}x{}",
                    actual.width(),
                    actual.height(),
                    expected.width(),
                    expected.height()
                ),
            },
        };
        let mismatch = Mismatch::at(tick, &self.place, message)
            .help("if the new picture is right, `gamma test --bless` keeps it");
        let evidence =
            Evidence::Pictures { file: self.file.clone(), expected: expected.ok(), actual };
        Some(Mismatch { evidence, fix: Some(Fix::Picture), ..mismatch })
    }
}

fn decode(file: &Path) -> Result<Image, String> {
    let bytes = Files::new(&Disk).bytes(file).map_err(|error: ReadError| error.to_string())?;
    let decoded = image::load_from_memory(&bytes)
        .map_err(|error| format!("`{}` is damaged: {error}", file.display()))?
        .into_rgba8();
    Ok(Image::from_fn(decoded.width(), decoded.height(), |x, y| Color(decoded.get_pixel(x, y).0)))
}

/// Takes the pictures of one run, and compares them with the golden ones.
pub(super) struct GoldenChecker<'a> {
    goldens: &'a [Golden],
    screenshotter: Screenshotter,
}

impl<'a> GoldenChecker<'a> {
    /// `None` if there is nothing to take.
    pub(super) fn new(goldens: &'a [Golden], loaded: &Loaded) -> Option<Self> {
        let screenshotter = || Screenshotter::new(loaded, Box::new(HeadlessRenderer::new()));
        (!goldens.is_empty()).then(|| Self { goldens, screenshotter: screenshotter() })
    }

    pub(super) fn observe(
        &mut self,
        view: &View,
        mismatches: &mut Vec<Mismatch>,
    ) -> Result<(), TestError> {
        self.screenshotter.observe(view.world);
        for golden in self
            .goldens
            .iter()
            .filter(|it| it.tick.map_or(view.is_last, |tick| tick == view.tick()))
        {
            mismatches.extend(golden.compare(
                view.tick(),
                self.screenshotter.take(view.world, golden.framing, golden.size)?,
            ));
        }
        Ok(())
    }
}
