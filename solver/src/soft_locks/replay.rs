//! Short ways of playing on from a world.

use std::collections::HashSet;

use gamma_engine::{Entity, Event, EventKind, Input, Layers, Side, World};

use super::situation::Place;

/// The longest that an input is held, in ticks.
const LONGEST_HOLD: usize = 600;
/// How near a crate must be for a [`shove`], in units.
const REACH_OF_A_SHOVE: i32 = 3;

/// The world after quitting and Continue.
pub(super) fn resumed(world: &World) -> World {
    let mut resumed = world.clone();
    resumed.resume(&world.progress());
    resumed
}

/// Holds `input` until the character respawns or, if that is no input at all, stands.
pub(super) fn ending(world: &World, input: Input) -> Vec<Input> {
    let (mut world, mut inputs) = (world.clone(), Vec::new());
    let is_over = |world: &World| {
        let character = world.character();
        let is_back =
            |it: &Event| it.kind == EventKind::Respawned && it.entity == character.handle();
        (input == Input::NONE && character.is_alive() && character.is_grounded())
            || world.events().iter().any(is_back)
    };
    while !is_over(&world) && inputs.len() < LONGEST_HOLD {
        world.step(&[input]);
        inputs.push(input);
    }
    inputs
}

/// Walks up to a nearby crate and pushes it as far as it goes, unless that push is among those `done`.
/// Returns the world after that, and the inputs.
pub(super) fn shove(
    world: &World,
    done: &mut HashSet<(Entity, Place, Input)>,
) -> Option<(World, Vec<Input>)> {
    let character = Some(world.character()).filter(|it| it.is_grounded())?;
    let mut push = None;
    for (side, input) in [(Side::Left, Input::LEFT), (Side::Right, Input::RIGHT)] {
        let ahead = character.bounds().beyond(side, character.room(side, REACH_OF_A_SHOVE) + 0.5);
        world.each_overlapping(ahead, Layers::ALL, |other, _| {
            let found =
                other.has_tag("pushable").then(|| (other.handle(), Place::of(other), input));
            push = push.or(found.filter(|it| !done.contains(it)));
        });
    }
    let push @ (.., input) = push?;
    done.insert(push);
    let (mut world, mut inputs) = (world.clone(), Vec::new());
    // It takes a few ticks to turn round and get going.
    while inputs.len() < 20 || (world.character().moved().x != 0 && inputs.len() < LONGEST_HOLD) {
        world.step(&[input]);
        inputs.push(input);
    }
    Some((world, inputs))
}

pub(super) fn played(start: &World, inputs: &[Input]) -> World {
    let mut world = start.clone();
    inputs.iter().for_each(|&input| world.step(&[input]));
    world
}
