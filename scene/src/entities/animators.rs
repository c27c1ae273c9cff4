//! Which animation each entity near the camera is playing, and since when.
//!
//! Observing a tick only notes which animation that is. Its frame is chosen when it is drawn.

use gamma_engine::{AreaQuery, Entity, EntityInfo, EventKind};

use super::appearances::{Appearance, Appearances, Known};
use crate::context::DrawContext;
use crate::depth::DepthBuckets;
use crate::graphic::{Clip, Graphic};
use crate::rect::Rect;
use crate::shortcuts::TagAnimation;
use crate::sprite::{Pose, Sprite};
use crate::world::units;

/// Which of a sprite's animations is playing: a [`Pose`], or after those one of [`Sprite::by_tag`].
#[derive(Clone, Copy, PartialEq, Eq)]
struct AnimationState(u32);

impl AnimationState {
    const CLIMB: Self = Self(Pose::Climb as u32);

    /// `known` is the shortcut for the entity's spec, if that is to be taken.
    #[inline(always)]
    fn of(info: &EntityInfo, sprite: &Sprite, known: Option<&TagAnimation>) -> Self {
        let by_tag = match known {
            _ if sprite.by_tag.is_empty() => None,
            Some(known) => known.of(info, sprite),
            None => sprite.tag_animation(info.entity()),
        };
        let pose = || sprite.pose_table.of(info) as usize;
        Self(by_tag.map_or_else(pose, |index| sprite.poses.len() + index) as u32)
    }

    #[inline(always)]
    fn clip(self, sprite: &Sprite) -> &Clip {
        match sprite.poses.get(self.0 as usize) {
            Some(pose) => pose.as_ref().unwrap_or(&sprite.idle),
            None => &sprite.by_tag[self.0 as usize - sprite.poses.len()].1,
        }
    }
}

/// What is remembered of an entity near the camera.
#[derive(Clone, Copy)]
struct Animator {
    entity: Entity,
    /// The number of its sprite.
    sprite: u32,
    state: AnimationState,
    /// The tick from which its animation counts.
    since: u64,
    /// The latest [`Animators::round`] in which it was near the camera.
    round: u32,
}

/// What it takes to play an entity's `die` animation once the entity has gone.
#[derive(Clone, Copy)]
pub(super) struct Death {
    entity: Entity,
    pub appearance: Appearance,
    /// Its box, in units.
    pub area: Rect,
    pub facing_left: bool,
    /// The tick on which it began.
    pub since: u64,
}

#[derive(Default)]
pub(super) struct Animators {
    /// By [`Entity::index`].
    all: Vec<Animator>,
    /// How many ticks have been observed. An animator that missed the latest is stale.
    round: u32,
    /// One for each entity that has a `die` animation, in order, in case it goes on the next tick.
    may_die: Vec<Death>,
    /// The `die` animations that are playing.
    pub dying: Vec<Death>,
    pub query: AreaQuery,
}

/// The animation of an entity that has no animator. It counts from the first tick.
#[inline(never)]
fn clip_of<'s>(info: EntityInfo, sprite: &'s Sprite) -> &'s Clip {
    AnimationState::of(&info, sprite, None).clip(sprite)
}

impl Animators {
    /// The animation that an entity is playing of the sprite with this `number`, and since which tick.
    #[inline(always)]
    pub(super) fn playing<'c>(
        &self,
        cx: &DrawContext<'c>,
        info: EntityInfo,
        number: usize,
    ) -> (&'c Clip, u64) {
        let (sprite, entity) = (&cx.sprites[number], info.entity().handle());
        // It may have been replaced, or have changed its sprite, since it was observed.
        let is_current =
            |it: &Animator| (it.round, it.entity, it.sprite) == (self.round, entity, number as u32);
        match self.all.get(entity.index()) {
            _ if !sprite.has_states => (&sprite.idle, 0),
            Some(animator) if is_current(animator) => (animator.state.clip(sprite), animator.since),
            _ => (clip_of(info, sprite), 0),
        }
    }

    /// What an entity now shows of the sprite with this `number`.
    #[inline(always)]
    pub(super) fn graphic(&self, cx: &DrawContext, info: EntityInfo, number: usize) -> Graphic {
        let (clip, since) = self.playing(cx, info, number);
        clip.at(cx.moment.milliseconds_since(since))
    }

    /// Takes in one tick. Entities outside `area` are forgotten.
    pub(super) fn observe(
        &mut self,
        cx: &DrawContext,
        area: Rect,
        appearances: &mut Appearances,
        buckets: &mut DepthBuckets,
    ) {
        self.start_deaths(cx);
        self.may_die.clear();
        let (last_round, round, tick) = (self.round, self.round.wrapping_add(1), cx.moment.tick);
        self.round = round;
        self.query.each_in(
            cx.world,
            area.into(),
            #[inline(always)]
            |info| {
                let Known { appearance, tag_animation, .. } =
                    appearances.of_info(cx.sprites, buckets, info);
                let entity = info.entity().handle();
                let sprite = &cx.sprites[appearance.sprite];
                if sprite.has_states {
                    let state =
                        AnimationState::of(&info, sprite, cx.shortcuts.then_some(tag_animation));
                    let fresh = Animator {
                        entity,
                        sprite: appearance.sprite as u32,
                        state,
                        since: 0,
                        round,
                    };
                    if self.all.len() <= entity.index() {
                        grow(&mut self.all, fresh);
                    }
                    let animator = &mut self.all[entity.index()];
                    let is_known = (animator.round, animator.entity) == (last_round, entity);
                    let was = if is_known { *animator } else { fresh };
                    let is_paused = state == AnimationState::CLIMB && info.moved().y == 0;
                    let since =
                        if was.state == state { was.since + u64::from(is_paused) } else { tick };
                    *animator = Animator { since: since.min(tick), ..fresh };
                }
                if sprite.die.is_some() {
                    let (area, facing_left) = (info.bounds().into(), info.faces_left());
                    self.may_die.push(Death {
                        entity,
                        appearance: *appearance,
                        area,
                        facing_left,
                        since: tick,
                    });
                }
            },
        );
    }

    fn start_deaths(&mut self, cx: &DrawContext) {
        use EventKind::{Broke, Collected, Crumbled, Died};
        let is_playing = |death: &Death| {
            let clip = cx.sprites[death.appearance.sprite].die.as_ref();
            cx.moment.milliseconds_since(death.since) < clip.map_or(0, Clip::milliseconds)
        };
        self.dying.retain(|death| death.since < cx.moment.tick && is_playing(death));
        for event in cx.world.events() {
            if matches!(event.kind, Died | Collected | Broke | Crumbled)
                && let Ok(at) = self.may_die.binary_search_by_key(&event.entity, |it| it.entity)
            {
                let area = Rect::around(units(event.at), self.may_die[at].area.size());
                let dying = Death { since: cx.moment.tick, area, ..self.may_die[at] };
                self.dying.extend(Some(dying).filter(is_playing));
            }
        }
    }
}

/// Makes room for an animator. The copies of it that fill the gap match no other entity.
#[cold]
fn grow(all: &mut Vec<Animator>, animator: Animator) {
    all.resize(animator.entity.index() + 1, animator);
}
