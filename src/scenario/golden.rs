//! `[[picture]]`: a golden picture, which the headless renderer must match exactly.

use std::path::{Path, PathBuf};

use gamma_engine::render::{Color, Difference, Image};
use gamma_levels::{Diagnostic, Diagnostics, Disk, Files, Loaded, Node, Place, ReadError, resolve};
use gamma_scene::Framing;
use glam::UVec2;
use serde::Deserialize;

use super::find::{Project, stem};
use super::miss::{Evidence, Mend, Miss};
use super::play::Sight;
use super::reader::Reader;
use crate::AppError;
use crate::picture::{self, Backend, Photographer};

pub(super) struct Golden {
    place: Place,
    file: PathBuf,
    /// `None` is the last.
    tick: Option<u64>,
    framing: Framing,
    size: Option<UVec2>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Written {
    file: Option<String>,
    size: Option<String>,
    whole: bool,
    tiles_only: bool,
}

impl Golden {
    pub(super) fn read(node: Node, reader: &mut Reader) -> Option<Self> {
        let (tick, scenario) =
            (node.get("tick").and_then(|tick| reader.tick(tick)), node.file().path());
        let Written { file, size, whole, tiles_only } =
            node.read_beside(&["tick"], reader.mistakes)?;
        let named = || {
            format!(
                "{}{}.png",
                stem(scenario),
                tick.map_or(String::new(), |tick| format!("-{tick}"))
            )
        };
        let (file, place) = (
            resolve(scenario, &file.unwrap_or_else(named)),
            node.get("file").unwrap_or(node).place(),
        );
        // `--bless` writes this file and reports show it, so a stranger's scenario may not name just any.
        let project = Project::of(scenario);
        if !file.extension().is_some_and(|it| it.eq_ignore_ascii_case("png"))
            || !project.holds(&file)
        {
            reader
                .mistakes
                .report(place.clone(), format!("a golden picture is a .png file in {project}"));
        }
        let size = size.and_then(|size| {
            let place = node.get("size")?.place();
            picture::parse_size(&size)
                .map_err(|message| reader.mistakes.report(place, message))
                .ok()
        });
        let framing = picture::framing(whole, tiles_only);
        Some(Self { place, file, tick, framing, size: size.or(picture::small_size(framing)) })
    }

    pub(super) fn check_distinct(goldens: &[Self], mistakes: &mut Diagnostics) {
        let mut files = std::collections::HashSet::new();
        for Self { place, file, .. } in goldens.iter().filter(|golden| !files.insert(&golden.file))
        {
            let mistake = Diagnostic::new(
                place.clone(),
                format!("another picture is already kept in `{}`", file.display()),
            );
            mistakes.push(mistake.help("give each its own `file`"));
        }
    }

    pub(super) fn file(&self) -> &Path {
        &self.file
    }

    fn compare(&self, tick: u64, actual: Image) -> Option<Miss> {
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
        let miss = Miss::at(tick, &self.place, message)
            .help("if the new picture is right, `gamma test --bless` keeps it");
        let evidence =
            Evidence::Pictures { file: self.file.clone(), expected: expected.ok(), actual };
        Some(Miss { evidence, mend: Some(Mend::Picture), ..miss })
    }
}

fn decode(file: &Path) -> Result<Image, String> {
    let bytes = Files::new(&Disk).bytes(file).map_err(|error: ReadError| error.to_string())?;
    let decoded = image::load_from_memory(&bytes)
        .map_err(|error| format!("`{}` is damaged: {error}", file.display()))?
        .into_rgba8();
    Ok(Image::from_fn(decoded.width(), decoded.height(), |x, y| Color(decoded.get_pixel(x, y).0)))
}

/// Takes the pictures of one run.
pub(super) struct Studio<'a> {
    goldens: &'a [Golden],
    photographer: Photographer,
}

impl<'a> Studio<'a> {
    /// `None` if there is nothing to take.
    pub(super) fn new(goldens: &'a [Golden], loaded: &Loaded) -> Result<Option<Self>, AppError> {
        let photographer =
            (!goldens.is_empty()).then(|| Photographer::new(loaded, Backend::Headless));
        Ok(photographer.transpose()?.map(|photographer| Self { goldens, photographer }))
    }

    pub(super) fn see(&mut self, sight: &Sight, misses: &mut Vec<Miss>) -> Result<(), AppError> {
        self.photographer.observe(sight.world);
        for golden in self
            .goldens
            .iter()
            .filter(|it| it.tick.map_or(sight.is_last, |tick| tick == sight.tick()))
        {
            misses.extend(golden.compare(
                sight.tick(),
                self.photographer.take(sight.world, golden.framing, golden.size)?,
            ));
        }
        Ok(())
    }
}
