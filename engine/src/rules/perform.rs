//! Doing one step of a rule.

use smallvec::SmallVec;

use super::memory::OwedGate;
use super::run::Run;
use super::{Action, Location, Step, Subject};
use crate::blocks::{Gate, Health};
use crate::chips::Data;
use crate::{
    Aabb, Entity, EntityMut, Event, EventKind, Fixed, Focus, GameError, Selector, TICKS_PER_SECOND,
    Vector, World, same_name,
};

/// A level with so many spawned entities gets no more from rules.
const MOST_SPAWNED: usize = 2_000;
/// How many cells one action may set.
const MOST_CELLS: i64 = 65_536;
/// Values stay this far from zero at most, in steps, as the numbers in files do.
const LARGEST_VALUE: i64 = 1_000_000_000_000_000;

/// Why a step could not be done.
#[derive(Debug, thiserror::Error)]
pub(super) enum Fault {
    #[error("failed: {0}")]
    Refused(#[from] GameError),
    #[error("failed: it sets more than the limit of 65,536 tiles at once")]
    TooManyCells,
    #[error(
        "spawns without end, and was stopped at the limit of 2,000 spawned entities in a level"
    )]
    EndlessSpawning,
    #[error("fires without end within one tick, and was stopped")]
    EndlessCascade,
    #[error("starts its list without end, and was stopped at the limit of 2,000 running lists")]
    EndlessLists,
}

impl Fault {
    /// Whether the rule is to fire no more.
    pub(super) fn is_runaway(&self) -> bool {
        !matches!(self, Self::Refused(_) | Self::TooManyCells)
    }
}

/// Does what a step does at once. Waiting and dialogue are for the caller.
pub(super) fn perform(
    step: &Step,
    run: &mut Run,
    world: &mut World,
    owed: &mut Vec<OwedGate>,
) -> Result<(), Fault> {
    run.follow(world);
    let targets = step.target().map(|it| entities(it, run, world)).unwrap_or_default();
    let boxes = step.location().map(|it| places(it, run, world)).unwrap_or_default();
    match &step.action {
        Action::Set(name, value) => world.set_value(name, value.clone()),
        Action::Add(name, amount) => {
            let sum = world.value(name).and_then(Data::as_number).unwrap_or_default() + *amount;
            world.set_value(name, sum.within(Fixed(LARGEST_VALUE)));
        }
        Action::Spawn(kind, at) => {
            let size = world.prefab_size(kind).unwrap_or_default();
            for place in boxes {
                if world.has_spawned(MOST_SPAWNED) {
                    return Err(Fault::EndlessSpawning);
                }
                world.spawn(kind, corner(at, place, size))?;
            }
        }
        Action::SetTile(kind, at) => {
            boxes.into_iter().try_for_each(|place| set_tiles(kind.as_deref(), at, place, world))?;
        }
        Action::LookAt(at, ticks) => {
            let left = i64::from(ticks.saturating_sub(run.waited).max(1));
            let seconds = Fixed(left * Fixed::STEPS_PER_UNIT / i64::from(TICKS_PER_SECOND));
            let point = boxes.first().map(|place| Focus::Point(place.center()));
            let entity = match at {
                Location::Entity(subject) => entities(subject, run, world).first().copied(),
                _ => None,
            };
            entity
                .map(Focus::Entity)
                .or(point)
                .into_iter()
                .for_each(|it| world.look_at(it, seconds));
        }
        Action::Go(level, spawn) => {
            world.load_level(*level, spawn)?;
            run.level = *level;
        }
        Action::Finish => world.finish(),
        Action::Emit(kind) if targets.is_empty() && step.entity == Subject::Who => {
            emit_for_the_gone(*kind, run, world);
        }
        Action::Open(is_open) if !targets.iter().any(|&it| is_gate(it, world)) => {
            if let Subject::Named(name) = &step.entity {
                owe(name, *is_open, world, owed);
            }
        }
        _ => {
            let who = run.scope(world).who;
            for target in targets {
                if let Some(mut target) = world.get_mut(target) {
                    act_on(&mut target, &step.action, who, boxes.first())?;
                }
            }
        }
    }
    Ok(())
}

/// Does an action to one entity. `place` is the first that the action names.
fn act_on(
    target: &mut EntityMut,
    action: &Action,
    who: Option<Entity>,
    place: Option<&Aabb>,
) -> Result<(), GameError> {
    let cause = who.filter(|&who| who != target.handle());
    match action {
        Action::SetScore(score) => target.set_score(*score),
        Action::AddScore(amount) => target.set_score(target.score().saturating_add_signed(*amount)),
        Action::Grant(name) => target.apply(name)?,
        Action::Revoke(name) => target.take_off(name)?,
        Action::Become(name) => target.turn_into(name)?,
        Action::Tag(tag, is_present) => {
            if same_name(tag, "invulnerable") {
                Health::end_safety(target);
            }
            target.set_tag_by_rule(tag, *is_present);
        }
        Action::Heal(health) => _ = target.heal(*health),
        Action::Hurt(damage) => target.hurt(*damage, cause),
        Action::Launch(velocity) => target.launch(*velocity),
        Action::Remove => target.remove(),
        Action::Open(is_open) => Gate::set_open(target, *is_open),
        Action::Emit(kind) => target.emit(*kind, cause),
        Action::MoveTo(at) => {
            if let Some(&place) = place {
                target.move_to(corner(at, place, target.bounds().size()));
            }
        }
        _ => {}
    }
    Ok(())
}

/// The entities that a subject means, in order: the living ones, unless all are dead. Terrain is never one.
fn entities(subject: &Subject, run: &Run, world: &World) -> SmallVec<[Entity; 16]> {
    let mut found = SmallVec::<[Entity; 16]>::new();
    subject.each(run.scope(world), |it| found.extend((!it.is_terrain()).then(|| it.handle())));
    let is_alive = |it: &Entity| world.get(*it).is_some_and(|it| it.is_alive());
    if *subject != Subject::Character && found.iter().any(is_alive) {
        found.retain(|it| is_alive(it));
    }
    found.sort_unstable();
    found
}

/// The boxes of the entities at a location, or an empty one at its point.
fn places(location: &Location, run: &Run, world: &World) -> SmallVec<[Aabb; 8]> {
    match location {
        Location::Point(at) | Location::RightCorner(at) => [Aabb::at(*at, Vector::ZERO)][..].into(),
        Location::Entity(Subject::Who) => [run.place][..].into(),
        Location::Entity(subject) => {
            let found = entities(subject, run, world).into_iter();
            found.filter_map(|it| Some(world.get(it)?.bounds())).collect()
        }
    }
}

/// Where the bottom-left corner of something of this size goes, at one of a location's places.
fn corner(location: &Location, place: Aabb, size: Vector) -> Vector {
    let left = match location {
        Location::Point(_) => place.left,
        Location::RightCorner(_) => place.left - size.x,
        Location::Entity(_) => place.left + (place.size().x - size.x) / 2,
    };
    Vector::new(left, place.bottom)
}

/// Sets each cell that a place overlaps. A point stands for the cell that a box there would begin in.
fn set_tiles(
    kind: Option<&str>,
    at: &Location,
    place: Aabb,
    world: &mut World,
) -> Result<(), Fault> {
    let speck = Vector::new(Fixed::STEP, Fixed::STEP);
    let area = if place.size() == Vector::ZERO {
        Aabb::at(corner(at, place, speck), speck)
    } else {
        place
    };
    let origin = world.tile_grid().0;
    let cells = |low: Fixed, high: Fixed, origin: Fixed| {
        let cell = |at: Fixed| (at - origin).0.div_euclid(Fixed::STEPS_PER_UNIT);
        cell(low)..cell(high - Fixed::STEP) + 1
    };
    let (columns, rows) =
        (cells(area.left, area.right, origin.x), cells(area.bottom, area.top, origin.y));
    if (columns.end - columns.start).saturating_mul(rows.end - rows.start) > MOST_CELLS {
        return Err(Fault::TooManyCells);
    }
    for (column, row) in rows.flat_map(|row| columns.clone().map(move |column| (column, row))) {
        let [x, y] = [column, row].map(|cell| Fixed(cell * Fixed::STEPS_PER_UNIT) + Fixed::ONE / 2);
        let center = origin + Vector::new(x, y);
        world.remove_tile_entities(center);
        world.set_tile(center, kind)?;
    }
    Ok(())
}

/// An event must be of something that the world still knows, so after its tick the first character stands in.
fn emit_for_the_gone(kind: EventKind, run: &Run, world: &mut World) {
    let known = run.scope(world).who.filter(|&who| world.identity(who).is_some());
    let first = world.characters().next().map(|it| it.handle());
    if let Some(entity) = known.or(first) {
        world.report(Event { kind, entity, other: None, at: run.place.center() });
    }
}

fn is_gate(entity: Entity, world: &World) -> bool {
    world.get(entity).is_some_and(|it| it.block::<Gate>().is_some())
}

/// Notes the gates of other levels that have a name, in place of any earlier note of them.
fn owe(name: &Selector, is_open: bool, world: &World, owed: &mut Vec<OwedGate>) {
    owed.retain(|it| Selector::from(it.name.as_str()) != *name);
    let levels = name.levels(world.game()).filter(|&level| level != world.level());
    owed.extend(levels.map(|level| OwedGate { level, name: name.name().into(), is_open }));
}

/// Opens and closes the gates of the level being played that are owed that.
pub(super) fn settle(owed: &mut Vec<OwedGate>, world: &mut World) {
    let here = world.level();
    for OwedGate { name, is_open, .. } in owed.extract_if(.., |it| it.level == here) {
        world.each_named(&name, |gate| Gate::set_open(gate, is_open));
    }
}
