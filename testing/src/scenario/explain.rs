//! What a failed scenario leaves behind: pictures, and the events that led up to the mismatch.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};

use gamma_engine::render::{Color, Difference, Image};
use gamma_engine::{Aabb, Event, Vector, World};

use super::Run;
use super::find::stem;
use super::mismatch::{Evidence, Mismatch};
use super::variant::Variant;
use crate::TestError;
use crate::inspect::name_of;
use crate::picture::Diagram;

const EXPECTED: Color = Color::rgb(80, 220, 130);
const ACTUAL: Color = Color::rgb(255, 120, 70);
/// The ticks before and after a mismatch that its diagram shows.
const LEAD_IN: u64 = 180;
const FOLLOW_ON: u64 = 90;
/// How many of the events before a mismatch are told.
const EVENTS: usize = 3;
/// Units around the paths.
const MARGIN: (i32, i32) = (5, 3);

/// A picture of a failure.
pub(super) struct Figure {
    pub(super) caption: &'static str,
    pub(super) path: PathBuf,
    pub(super) png: Vec<u8>,
    /// Whether it is to be written; a golden picture is there already.
    pub(super) is_new: bool,
}

impl Figure {
    fn new(caption: &'static str, path: PathBuf, image: &Image) -> Self {
        Self { caption, path, png: gamma_output::encode_png(image), is_new: true }
    }
}

pub(super) fn diagram_path(scenario: &Path) -> PathBuf {
    scenario.with_file_name(format!("{}.paths.failed.png", stem(scenario)))
}

/// Where the actual picture and the difference go.
pub(super) fn golden_paths(golden: &Path) -> [PathBuf; 2] {
    ["new.failed.png", "diff.failed.png"].map(|ending| golden.with_extension(ending))
}

/// An entity's way through the ticks around a mismatch, as long as it is in the same level.
#[derive(Default)]
struct Trace {
    /// By tick. Each is `None` while the entity is dead or elsewhere.
    boxes: Vec<(u64, Option<Aabb>)>,
    events: VecDeque<String>,
    /// The world at the mismatch.
    world: Option<World>,
}

impl Run {
    /// Draws each golden picture that differs, and the path of the first entity that does.
    pub(super) fn explain(&self, mismatches: &mut [Mismatch]) -> Result<Vec<Figure>, TestError> {
        let mut figures = Vec::new();
        let search = mismatches.iter().find_map(|mismatch| match &mismatch.evidence {
            Evidence::Search { picture, .. } => Some(picture),
            _ => None,
        });
        if let Some(picture) = search {
            let caption = "what the solver reached in green, and its nearest approach in orange";
            figures.push(Figure::new(caption, diagram_path(self.place.path()), picture));
        } else if let Some(mismatch) = mismatches
            .iter_mut()
            .find(|mismatch| matches!(mismatch.evidence, Evidence::Path { .. }))
        {
            figures.extend(self.diagram(mismatch)?);
        }
        for mismatch in mismatches {
            let Evidence::Pictures { file, expected, actual } = &mismatch.evidence else {
                continue;
            };
            let [new, diff] = golden_paths(file);
            figures.extend(
                expected.iter().map(|it| Figure {
                    is_new: false,
                    ..Figure::new("expected", file.clone(), it)
                }),
            );
            figures.push(Figure::new("actual", new, actual));
            let difference =
                expected.as_ref().and_then(|expected| Difference::between(expected, actual));
            figures.extend(difference.map(|it| Figure::new("the difference", diff, &it.picture())));
        }
        Ok(figures)
    }

    fn diagram(&self, mismatch: &mut Mismatch) -> Result<Option<Figure>, TestError> {
        let Evidence::Path { id, bounds, path } = &mismatch.evidence else { return Ok(None) };
        let actual = self.trace(mismatch.variant, id, mismatch.tick)?;
        let original = mismatch.variant.map(|_| self.trace(None, id, mismatch.tick)).transpose()?;
        let world = original.as_ref().unwrap_or(&actual).world.as_ref();
        let (Some(world), Some(there)) = (world, actual.at(mismatch.tick)) else { return Ok(None) };
        if let Some(help) = mismatch.diagnostic.help.as_mut().filter(|_| !actual.events.is_empty())
        {
            *help += &format!("; before that: {}", Vec::from(actual.events.clone()).join(", "));
        }

        let recorded = path.iter().filter(|(tick, _)| actual.at(*tick).is_some());
        let recorded = recorded.map(|&(_, corner)| Some(Aabb::at(corner, there.size()))).collect();
        let (expected, bounds) = match &original {
            Some(original) => (original.path(), original.at(mismatch.tick)),
            None => (recorded, *bounds),
        };
        let boxes = expected.iter().copied().chain(actual.path()).chain([bounds]).flatten();
        let area = Aabb::around(boxes).unwrap_or(there);
        let mut diagram = Diagram::new(world, area.swept(MARGIN).swept(-Vector::from(MARGIN)));
        for (path, bounds, width, color) in
            [(expected, bounds, 5.0, EXPECTED), (actual.path(), Some(there), 2.0, ACTUAL)]
        {
            for stretch in path.split(Option::is_none) {
                diagram.path(stretch.iter().flatten().map(Aabb::center), width, color);
            }
            bounds.into_iter().for_each(|bounds| diagram.outline(bounds, color));
        }
        let caption = "the paths: expected in green, actual in orange";
        Ok(Some(Figure::new(caption, diagram_path(self.place.path()), &diagram.into_image())))
    }

    /// Plays the run again, for the ticks around `tick`.
    fn trace(&self, variant: Option<Variant>, id: &str, tick: u64) -> Result<Trace, TestError> {
        let (game, transform) = self.game_in(variant)?;
        let (mut world, mut trace, mut inputs) = (World::new(&game), Trace::default(), Vec::new());
        loop {
            let (now, entity) = (world.tick(), world.find(id));
            if now + LEAD_IN >= tick {
                let shown = entity.filter(|entity| entity.is_alive() || now == tick);
                trace.boxes.push((now, shown.map(|entity| transform.state(entity).bounds)));
            }
            let own = |event: &&Event| {
                now <= tick && entity.is_some_and(|it| it.handle() == event.entity)
            };
            world.events().iter().filter(own).for_each(|event| trace.tell(event, &world));
            if now == tick {
                trace.world = Some(world.clone());
            }
            if now >= self.ticks.min(tick + FOLLOW_ON) {
                return Ok(trace);
            }
            let level = world.level();
            self.prepare_step(&mut world, transform, &mut inputs)?;
            world.step(&inputs);
            match world.level() == level {
                true => {}
                false if now < tick => trace.boxes.clear(),
                false => return Ok(trace),
            }
        }
    }
}

impl Trace {
    fn at(&self, tick: u64) -> Option<Aabb> {
        self.boxes.get(tick.checked_sub(self.boxes.first()?.0)? as usize)?.1
    }

    fn path(&self) -> Vec<Option<Aabb>> {
        self.boxes.iter().map(|&(_, bounds)| bounds).collect()
    }

    fn tell(&mut self, event: &Event, world: &World) {
        let name = |it| world.get(it).map(name_of).or_else(|| Some(world.identity(it)?.id()));
        let other = event.other.and_then(name).map_or(String::new(), |name| format!(" `{name}`"));
        self.events.push_back(format!("{}{other} at tick {}", event.kind.name(), world.tick()));
        self.events.drain(..self.events.len().saturating_sub(EVENTS));
    }
}
