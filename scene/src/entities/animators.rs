//! Which animation each entity near the camera is playing, and since when.
//!
//! Animators are kept in the order of their entities, which is also the order in which entities are
//! visited. So one forward pass with a [`Cursor`] pairs them up.

use gamma_engine::{AreaQuery, Entity, EntityInfo, EntityRef, EventKind};

use super::appearances::{Appearance, Appearances};
use crate::context::DrawContext;
use crate::depth::DepthBuckets;
use crate::graphic::{Clip, Graphic};
use crate::rect::Rect;
use crate::sprite::{Pose, Sprite};
use crate::time::Moment;
use crate::world::units;

/// Which of a sprite's animations is playing: a [`Pose`], or after those one of [`Sprite::by_tag`].
#[derive(Clone, Copy, PartialEq, Eq)]
struct AnimationState(u32);

impl AnimationState {
    const CLIMB: Self = Self(Pose::Climb as u32);

    #[inline(always)]
    fn of(info: &EntityInfo, sprite: &Sprite) -> Self {
        if !sprite.by_tag.is_empty()
            && let Some(by_tag) = Self::by_tag(info.entity(), sprite)
        {
            return by_tag;
        }
        Self(sprite.pose_table.of(info) as u32)
    }

    #[inline(never)]
    fn by_tag(entity: EntityRef, sprite: &Sprite) -> Option<Self> {
        let index = sprite.by_tag.iter().position(|(tag, _)| entity.has_tag(tag))?;
        Some(Self((sprite.poses.len() + index) as u32))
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
    /// What it shows during this tick.
    graphic: Graphic,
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
    /// Those of this tick, and of the tick before.
    current: Vec<Animator>,
    earlier: Vec<Animator>,
    /// One for each entity that has a `die` animation, in order, in case it goes on the next tick.
    may_die: Vec<Death>,
    /// The `die` animations that are playing.
    pub dying: Vec<Death>,
    pub query: AreaQuery,
}

/// Finds the animators of entities that are asked for in order.
#[derive(Clone, Copy)]
pub(super) struct Cursor<'a>(&'a [Animator]);

impl<'a> Cursor<'a> {
    /// Moves past `entity`, which therefore can be found only once.
    #[inline(always)]
    fn seek(&mut self, entity: Entity) -> Option<&'a Animator> {
        while let [first, rest @ ..] = self.0 {
            // This is the usual case, and equality is quicker to test than order.
            if first.entity == entity {
                self.0 = rest;
                return Some(first);
            }
            if first.entity > entity {
                break;
            }
            self.0 = rest;
        }
        None
    }

    /// The animator of an entity, unless it has changed to another sprite since it was observed.
    #[inline(always)]
    fn of(&mut self, info: &EntityInfo, sprite: usize) -> Option<&'a Animator> {
        self.seek(info.entity().handle()).filter(|it| it.sprite as usize == sprite)
    }

    /// What an entity now shows of the sprite with this `number`.
    #[inline(always)]
    pub(super) fn graphic(&mut self, cx: &DrawContext, info: EntityInfo, number: usize) -> Graphic {
        match self.of(&info, number) {
            Some(animator) => animator.graphic,
            None => clip_of(info, &cx.sprites[number]).at(cx.moment.milliseconds_since(0)),
        }
    }

    /// The animation that an entity is playing of the sprite with this `number`, and since which tick.
    pub(super) fn playing<'c>(
        &mut self,
        cx: &DrawContext<'c>,
        info: &EntityInfo,
        number: usize,
    ) -> (&'c Clip, u64) {
        let sprite = &cx.sprites[number];
        match self.of(info, number) {
            Some(animator) => (animator.state.clip(sprite), animator.since),
            None => (clip_of(*info, sprite), 0),
        }
    }
}

/// The animation of an entity that has no animator. It counts from the first tick.
#[inline(never)]
fn clip_of<'s>(info: EntityInfo, sprite: &'s Sprite) -> &'s Clip {
    AnimationState::of(&info, sprite).clip(sprite)
}

impl Animators {
    /// Takes in one tick. Entities outside `area` are forgotten.
    pub(super) fn observe(
        &mut self,
        cx: &DrawContext,
        area: Rect,
        appearances: &mut Appearances,
        buckets: &mut DepthBuckets,
    ) {
        self.start_deaths(cx);
        std::mem::swap(&mut self.current, &mut self.earlier);
        self.current.clear();
        self.may_die.clear();
        let (mut earlier, moment @ Moment { tick, .. }) = (Cursor(&self.earlier), cx.moment);
        self.query.each_in(
            cx.world,
            area.into(),
            #[inline(always)]
            |info| {
                let (entity, (appearance, _)) =
                    (info.entity().handle(), appearances.of_info(cx.sprites, buckets, info));
                let sprite = &cx.sprites[appearance.sprite];
                if sprite.has_states {
                    let state = AnimationState::of(&info, sprite);
                    let is_paused = state == AnimationState::CLIMB && info.moved().y == 0;
                    let (was, since) =
                        earlier.seek(entity).map_or((state, 0), |it| (it.state, it.since));
                    let since =
                        if was == state { tick.min(since + u64::from(is_paused)) } else { tick };
                    self.current.push(Animator {
                        entity,
                        sprite: appearance.sprite as u32,
                        state,
                        since,
                        graphic: state.clip(sprite).at(moment.milliseconds_since(since)),
                    });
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

    pub(super) fn cursor(&self) -> Cursor<'_> {
        Cursor(&self.current)
    }
}
