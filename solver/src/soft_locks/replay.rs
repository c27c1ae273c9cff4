//! Short ways of playing on from a world.

use std::collections::HashSet;

use gamma_engine::{Entity, EntityRef, Event, EventKind, Input, Layers, Selector, Side, World};

use super::situation::{Place, crumbles_for_good};

/// The longest that an input is held, in ticks.
const LONGEST_HOLD: usize = 600;
/// How far ahead a [`barge`] looks, in units, and for how many ticks it must have stood still to be over.
const REACH_OF_A_BARGE: i32 = 3;
const STOPPED: u32 = 10;

/// The world after quitting and Continue.
pub(super) fn resumed(world: &World) -> World {
    let mut resumed = world.clone();
    resumed.resume(&world.progress());
    resumed
}

/// Holds `input` until the character respawns or, if that is no input at all, until it stands and
/// nothing is about to crumble.
pub(super) fn ending(world: &World, input: Input) -> Vec<Input> {
    let (mut world, mut inputs) = (world.clone(), Vec::new());
    let shaking = Selector::from("shaking");
    let is_over = |world: &World| {
        let character = world.character();
        let mut shakes = false;
        shaking.each_tagged(world, |it| shakes |= it.is_present());
        let is_back =
            |it: &Event| it.kind == EventKind::Respawned && it.entity == character.handle();
        (input == Input::NONE && character.is_alive() && character.is_grounded() && !shakes)
            || world.events().iter().any(is_back)
    };
    while !is_over(&world) && inputs.len() < LONGEST_HOLD {
        world.step(&[input]);
        inputs.push(input);
    }
    inputs
}

/// Walks on for as long as there is something ahead to spoil, unless that walk is among those `done`. So
/// it pushes a crate as far as it goes, or treads on every plank of a bridge. Returns the world after
/// that, and the inputs.
pub(super) fn barge(
    world: &World,
    done: &mut HashSet<(Entity, Place, Input)>,
) -> Option<(World, Vec<Input>)> {
    let ways = [(Side::Left, Input::LEFT), (Side::Right, Input::RIGHT)];
    let (side, input) = ways.into_iter().find(|&(side, input)| {
        let ahead = spoilable(world, side).filter(|_| world.character().is_grounded());
        ahead.is_some_and(|it| done.insert((it.handle(), Place::of(it), input)))
    })?;
    let (mut world, mut inputs, mut still) = (world.clone(), Vec::new(), 0);
    while spoilable(&world, side).is_some() && still < STOPPED && inputs.len() < LONGEST_HOLD {
        world.step(&[input]);
        inputs.push(input);
        still = if world.character().moved().x == 0 { still + 1 } else { 0 };
    }
    let is_in_play = world.character().is_alive() && !world.is_finished();
    is_in_play.then_some((world, inputs))
}

/// A crate, or ground that crumbles for good, that the character would soon come to on that side.
fn spoilable(world: &World, side: Side) -> Option<EntityRef<'_>> {
    let character = world.character();
    let ahead = character.bounds().beyond(side, character.room(side, REACH_OF_A_BARGE) + 0.5);
    let mut found = None;
    world.each_overlapping(ahead.swept((0, -0.25)), Layers::ALL, |other, _| {
        let is_spoilable = other.has_tag("pushable") || crumbles_for_good(other);
        found = found.or(is_spoilable.then_some(other));
    });
    found
}

pub(super) fn played(start: &World, inputs: &[Input]) -> World {
    let mut world = start.clone();
    inputs.iter().for_each(|&input| world.step(&[input]));
    world
}
