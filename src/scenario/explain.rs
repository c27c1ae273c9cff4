//! What a failed scenario leaves behind: pictures, and a word on what led up to the miss.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};

use gamma_engine::render::{Color, Difference, Image};
use gamma_engine::{Aabb, Event, Vector, World};

use super::Run;
use super::find::stem;
use super::miss::{Evidence, Miss};
use super::variant::Variant;
use crate::AppError;
use crate::inspect::name_of;
use crate::picture::{self, Sketch};

const EXPECTED: Color = Color::rgb(80, 220, 130);
const ACTUAL: Color = Color::rgb(255, 120, 70);
/// The ticks before and after a miss that its sketch shows.
const LEAD_IN: u64 = 180;
const FOLLOW_ON: u64 = 90;
/// How many of the events before a miss are told.
const EVENTS: usize = 3;
/// Units around the paths.
const MARGIN: (i32, i32) = (5, 3);

/// A picture of a failure.
pub(crate) struct Exhibit {
    pub(crate) caption: &'static str,
    pub(crate) path: PathBuf,
    pub(crate) png: Vec<u8>,
    /// Whether it is to be written; a golden picture is there already.
    pub(crate) is_new: bool,
}

impl Exhibit {
    fn new(caption: &'static str, path: PathBuf, image: &Image) -> Self {
        Self { caption, path, png: picture::png(image), is_new: true }
    }
}

pub(super) fn sketch_path(scenario: &Path) -> PathBuf {
    scenario.with_file_name(format!("{}.paths.failed.png", stem(scenario)))
}

/// Where the actual picture and the difference go.
pub(super) fn golden_paths(golden: &Path) -> [PathBuf; 2] {
    ["new.failed.png", "diff.failed.png"].map(|ending| golden.with_extension(ending))
}

/// An entity's way through the ticks around a miss, as long as it is in the same level.
#[derive(Default)]
struct Trail {
    /// By tick. Each is `None` while the entity is dead or elsewhere.
    boxes: Vec<(u64, Option<Aabb>)>,
    events: VecDeque<String>,
    /// The world at the miss.
    world: Option<World>,
}

impl Run {
    /// Draws each golden picture that was missed, and the first entity that went astray.
    pub(super) fn explain(&self, misses: &mut [Miss]) -> Result<Vec<Exhibit>, AppError> {
        let mut exhibits = Vec::new();
        let search = misses.iter().find_map(|miss| match &miss.evidence {
            Evidence::Search { picture, .. } => Some(picture),
            _ => None,
        });
        if let Some(picture) = search {
            let caption = "what the solver reached in green, and its nearest approach in orange";
            exhibits.push(Exhibit::new(caption, sketch_path(self.place.path()), picture));
        } else if let Some(miss) =
            misses.iter_mut().find(|miss| matches!(miss.evidence, Evidence::Course { .. }))
        {
            exhibits.extend(self.sketch(miss)?);
        }
        for miss in misses {
            let Evidence::Pictures { file, expected, actual } = &miss.evidence else { continue };
            let [new, diff] = golden_paths(file);
            exhibits.extend(
                expected.iter().map(|it| Exhibit {
                    is_new: false,
                    ..Exhibit::new("expected", file.clone(), it)
                }),
            );
            exhibits.push(Exhibit::new("actual", new, actual));
            let difference =
                expected.as_ref().and_then(|expected| Difference::between(expected, actual));
            exhibits
                .extend(difference.map(|it| Exhibit::new("the difference", diff, &it.picture())));
        }
        Ok(exhibits)
    }

    fn sketch(&self, miss: &mut Miss) -> Result<Option<Exhibit>, AppError> {
        let Evidence::Course { id, bounds, path } = &miss.evidence else { return Ok(None) };
        let actual = self.trail(miss.variant, id, miss.tick)?;
        let original = miss.variant.map(|_| self.trail(None, id, miss.tick)).transpose()?;
        let world = original.as_ref().unwrap_or(&actual).world.as_ref();
        let (Some(world), Some(there)) = (world, actual.at(miss.tick)) else { return Ok(None) };
        if let Some(help) = miss.mistake.help.as_mut().filter(|_| !actual.events.is_empty()) {
            *help += &format!("; before that: {}", Vec::from(actual.events.clone()).join(", "));
        }

        let recorded = path.iter().filter(|(tick, _)| actual.at(*tick).is_some());
        let recorded = recorded.map(|&(_, corner)| Some(Aabb::at(corner, there.size()))).collect();
        let (expected, bounds) = match &original {
            Some(original) => (original.path(), original.at(miss.tick)),
            None => (recorded, *bounds),
        };
        let boxes = expected.iter().copied().chain(actual.path()).chain([bounds]).flatten();
        let area = Aabb::around(boxes).unwrap_or(there);
        let mut sketch = Sketch::new(world, area.swept(MARGIN).swept(-Vector::from(MARGIN)));
        for (path, bounds, width, color) in
            [(expected, bounds, 5.0, EXPECTED), (actual.path(), Some(there), 2.0, ACTUAL)]
        {
            for stretch in path.split(Option::is_none) {
                sketch.path(stretch.iter().flatten().map(Aabb::center), width, color);
            }
            bounds.into_iter().for_each(|bounds| sketch.outline(bounds, color));
        }
        let caption = "the paths: expected in green, actual in orange";
        Ok(Some(Exhibit::new(caption, sketch_path(self.place.path()), &sketch.into_image())))
    }

    /// Plays the run again, for the ticks around `tick`.
    fn trail(&self, variant: Option<Variant>, id: &str, tick: u64) -> Result<Trail, AppError> {
        let (game, lens) = self.stage(variant)?;
        let (mut world, mut trail, mut inputs) = (World::new(&game), Trail::default(), Vec::new());
        loop {
            let (now, entity) = (world.tick(), world.find(id));
            if now + LEAD_IN >= tick {
                let shown = entity.filter(|entity| entity.is_alive() || now == tick);
                trail.boxes.push((now, shown.map(|entity| lens.state(entity).bounds)));
            }
            let own = |event: &&Event| {
                now <= tick && entity.is_some_and(|it| it.handle() == event.entity)
            };
            world.events().iter().filter(own).for_each(|event| trail.tell(event, &world));
            if now == tick {
                trail.world = Some(world.clone());
            }
            if now >= self.ticks.min(tick + FOLLOW_ON) {
                return Ok(trail);
            }
            let level = world.level();
            self.prepare_step(&mut world, lens, &mut inputs)?;
            world.step(&inputs);
            match world.level() == level {
                true => {}
                false if now < tick => trail.boxes.clear(),
                false => return Ok(trail),
            }
        }
    }
}

impl Trail {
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
