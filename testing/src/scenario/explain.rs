//! What a failed scenario leaves behind: pictures, and the events that led up to the mismatch.

use std::collections::VecDeque;

use gamma_engine::render::{Color, Image};
use gamma_engine::{Aabb, Event, Vector, World};
use gamma_levels::AppError;

use super::Run;
use super::mismatch::{ExpectedPath, Figure, Mismatch};
use super::playback::Playback;
use super::variant::Variant;
use crate::picture::Diagram;

const EXPECTED: Color = Color::rgb(80, 220, 130);
const ACTUAL: Color = Color::rgb(255, 120, 70);
/// The ticks before and after a mismatch that its diagram shows.
const LEAD_IN: u64 = 180;
const FOLLOW_ON: u64 = 90;
/// How many of the events before a mismatch are listed.
const EVENTS: usize = 3;
/// Units around the paths.
const MARGIN: (i32, i32) = (5, 3);

/// An entity's path through the ticks around a mismatch, as long as it is in the same level.
#[derive(Default)]
struct Trace {
    /// By tick. Each is `None` while the entity is dead or elsewhere.
    boxes: Vec<(u64, Option<Aabb>)>,
    events: VecDeque<String>,
    /// The world at the mismatch.
    world: Option<World>,
}

impl Run {
    /// Gathers the mismatches' pictures, and draws the path of the first entity that differs.
    pub(super) fn explain(&self, mismatches: &mut [Mismatch]) -> Result<Vec<Figure>, AppError> {
        let mut figures: Vec<_> =
            mismatches.iter_mut().flat_map(|it| it.figures.drain(..)).collect();
        // The solver's diagram has the same file.
        let path = Some(Figure::diagram_path(self.place.path()));
        if figures.iter().all(|figure| figure.path != path)
            && let Some(mismatch) = mismatches.iter_mut().find(|it| it.expected_path.is_some())
            && let Some(diagram) = self.diagram(mismatch)?
        {
            let caption = "the paths: expected in green, actual in orange";
            figures.insert(0, Figure::new(caption, path, &diagram));
        }
        Ok(figures)
    }

    fn diagram(&self, mismatch: &mut Mismatch) -> Result<Option<Image>, AppError> {
        let Some(ExpectedPath { id, bounds, points }) = &mismatch.expected_path else {
            return Ok(None);
        };
        let actual = self.trace(mismatch.variant, id, mismatch.tick)?;
        let original = mismatch.variant.map(|_| self.trace(None, id, mismatch.tick)).transpose()?;
        let world = original.as_ref().unwrap_or(&actual).world.as_ref();
        let (Some(world), Some(there)) = (world, actual.at(mismatch.tick)) else { return Ok(None) };
        if let Some(help) = mismatch.diagnostic.help.as_mut().filter(|_| !actual.events.is_empty())
        {
            *help += &format!("; before that: {}", Vec::from(actual.events.clone()).join(", "));
        }

        let recorded = points.iter().filter(|(tick, _)| actual.at(*tick).is_some());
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
                diagram.path(
                    &Vec::from_iter(stretch.iter().flatten().map(Aabb::center)),
                    width,
                    color,
                );
            }
            bounds.into_iter().for_each(|bounds| diagram.outline(bounds, color));
        }
        Ok(Some(diagram.image))
    }

    /// Plays the run again, for the ticks around `tick`.
    fn trace(&self, variant: Option<Variant>, id: &str, tick: u64) -> Result<Trace, AppError> {
        let (mut playback, mut trace) = (Playback::new(self, variant)?, Trace::default());
        loop {
            let Playback { world, transform, .. } = &playback;
            let (now, entity) = (world.tick(), world.find(id));
            if now + LEAD_IN >= tick {
                let shown = entity.filter(|entity| entity.is_alive() || now == tick);
                trace.boxes.push((now, shown.map(|entity| transform.state(entity).bounds)));
            }
            let own = |event: &&Event| {
                now <= tick && entity.is_some_and(|it| it.handle() == event.entity)
            };
            world.events().iter().filter(own).for_each(|event| trace.add_event(event, world));
            if now == tick {
                trace.world = Some(world.clone());
            }
            if now >= self.ticks.min(tick + FOLLOW_ON) {
                return Ok(trace);
            }
            let level = world.level();
            playback.step()?;
            match playback.world.level() == level {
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

    fn add_event(&mut self, event: &Event, world: &World) {
        let name =
            |it| world.get(it).map(|it| it.label()).or_else(|| Some(world.identity(it)?.id()));
        let other = event.other.and_then(name).map_or(String::new(), |name| format!(" `{name}`"));
        self.events.push_back(format!("{}{other} at tick {}", event.kind.name(), world.tick()));
        self.events.drain(..self.events.len().saturating_sub(EVENTS));
    }
}
