//! Where a tape takes the character.

use gamma_engine::{Event, EventKind, Game, Input, Vector, World};

/// A tape that has been played.
pub(crate) struct Trail {
    pub(crate) legs: Vec<Leg>,
    pub(crate) deaths: usize,
    pub(crate) end: World,
}

/// An unbroken part of the character's way. A door or a respawn begins another.
pub(crate) struct Leg {
    pub(crate) level: usize,
    /// The character's centre after each tick on which it moved.
    pub(crate) points: Vec<Vector>,
}

impl Trail {
    pub(crate) fn new(game: &Game, inputs: &[Input]) -> Self {
        let centre = |world: &World| world.character().bounds().center();
        let leg = |world: &World| Leg { level: world.level(), points: vec![centre(world)] };
        let mut world = World::new(game);
        let (mut legs, mut current, mut deaths) = (Vec::new(), leg(&world), 0);
        for &input in inputs {
            world.step(&[input]);
            let is_own = |event: &Event| event.entity == world.character().handle();
            let events = || world.events().iter();
            let has_respawned = events().any(|it| it.kind == EventKind::Respawned && is_own(it));
            deaths += usize::from(has_respawned);
            if has_respawned || events().any(|it| it.kind == EventKind::Arrived) {
                legs.push(std::mem::replace(&mut current, leg(&world)));
            } else if current.points.last() != Some(&centre(&world)) {
                current.points.push(centre(&world));
            }
        }
        legs.push(current);
        Self { legs, deaths, end: world }
    }

    pub(crate) fn legs_in(&self, level: usize) -> impl DoubleEndedIterator<Item = &Leg> {
        self.legs.iter().filter(move |leg| leg.level == level)
    }
}
