//! How far each model near the camera has got in turning round, and in going from one animation to
//! the next.

use gamma_engine::{Entity, EntityInfo};

use super::Drawable;
use crate::context::DrawContext;

/// The ticks in which a model turns round, and in which it changes animation.
const TURN_TICKS: u64 = 9;
const BLEND_TICKS: u64 = 7;

/// The number of a model's animation, and the seconds into it. `None` is the model at rest.
pub(crate) type Motion = Option<(usize, f64)>;

#[derive(Clone, Copy)]
struct Transition {
    entity: Entity,
    sprite: usize,
    facing_left: bool,
    motion: Motion,
    /// Where the animation before this one was left.
    before: Motion,
    /// The ticks that are left of the turn, and of the blend.
    to_turn: u64,
    to_blend: u64,
}

/// Those of this tick and of the tick before, in the order of their entities.
#[derive(Default)]
pub(super) struct Transitions {
    current: Vec<Transition>,
    earlier: Vec<Transition>,
}

impl Transitions {
    /// Begins a tick, whose entities are then [added](Self::add) in order.
    pub(super) fn begin(&mut self) {
        std::mem::swap(&mut self.current, &mut self.earlier);
        self.current.clear();
        // A warm frame allocates nothing.
        self.current.reserve(256);
    }

    pub(super) fn add(&mut self, info: &EntityInfo, sprite: usize, motion: Motion) {
        let (entity, facing_left) = (info.entity().handle(), info.faces_left());
        let mut now = Transition {
            entity,
            sprite,
            facing_left,
            motion,
            before: None,
            to_turn: 0,
            to_blend: 0,
        };
        if let Some(was) = find(&self.earlier, entity, sprite) {
            // One that turns back has only as far to go as it had come.
            let to_turn = was.to_turn.saturating_sub(1);
            now.to_turn =
                if was.facing_left == facing_left { to_turn } else { TURN_TICKS - to_turn };
            (now.before, now.to_blend) = match was.motion.map(|it| it.0) == motion.map(|it| it.0) {
                true => (was.before, was.to_blend.saturating_sub(1)),
                false => (was.motion, BLEND_TICKS),
            };
        }
        self.current.push(now);
    }

    /// Puts the model of `entity` part of the way to what its `drawable` says.
    pub(super) fn apply(&self, cx: &DrawContext, entity: Entity, drawable: &mut Drawable) {
        if let Some(it) = find(&self.current, entity, drawable.appearance.sprite) {
            let left = |ticks: u64, of: u64| (ticks as f64 - cx.moment.alpha).max(0.0) / of as f64;
            drawable.unturned = left(it.to_turn, TURN_TICKS);
            (drawable.motions[0], drawable.blend) =
                (it.before, 1.0 - left(it.to_blend, BLEND_TICKS));
        }
    }
}

fn find(all: &[Transition], entity: Entity, sprite: usize) -> Option<&Transition> {
    let found = &all[all.binary_search_by_key(&entity, |it| it.entity).ok()?];
    (found.sprite == sprite).then_some(found)
}
