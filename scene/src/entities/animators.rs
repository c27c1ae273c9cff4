//! Which animation each entity near the camera is playing, and since when.
//!
//! Animators are kept in the order of their entities, which is also the order in which entities are
//! visited. So one forward pass with a [`Cursor`] pairs them up.

use gamma_engine::{AreaQuery, Entity, EntityInfo, EntityRef, EventKind};

use super::Appearance;
use crate::context::DrawContext;
use crate::graphic::{Clip, Graphic};
use crate::rect::Rect;
use crate::sprite::{Pose, Sprite};
use crate::world::{faces_left, units};

/// Which of a sprite's animations is playing.
#[derive(Clone, Copy, PartialEq, Eq)]
enum AnimationState {
    Pose(Pose),
    /// An index into [`Sprite::by_tag`].
    Tag(usize),
}

impl AnimationState {
    #[inline]
    fn of(entity: EntityRef, sprite: &Sprite) -> Self {
        if let Some(index) = sprite.by_tag.iter().position(|(tag, _)| entity.has_tag(tag)) {
            return Self::Tag(index);
        }
        let velocity = entity.velocity();
        let airborne = entity.is_body() && !entity.is_grounded();
        let pose = match (entity.has_tag("climbing"), airborne) {
            (true, _) => Pose::Climb,
            (_, true) if velocity.y > 0 => Pose::Jump,
            (_, true) if velocity.y < 0 => Pose::Fall,
            _ if velocity.x != 0 => Pose::Run,
            _ => Pose::Idle,
        };
        // Something that hops without art for it runs on through the air.
        let fallback = if velocity.x != 0 { Pose::Run } else { Pose::Idle };
        let has_art = |pose: &Pose| sprite.poses[*pose as usize].is_some();
        Self::Pose([pose, fallback].into_iter().find(has_art).unwrap_or(Pose::Idle))
    }

    fn clip(self, sprite: &Sprite) -> &Clip {
        match self {
            Self::Pose(pose) => sprite.poses[pose as usize].as_ref().unwrap_or(&sprite.idle),
            Self::Tag(index) => &sprite.by_tag[index].1,
        }
    }
}

/// What is remembered of an entity near the camera.
#[derive(Clone, Copy)]
pub(super) struct Animator {
    entity: Entity,
    state: AnimationState,
    pub appearance: Appearance,
    /// Its box, in units.
    pub area: Rect,
    pub facing_left: bool,
    /// The tick from which its animation counts.
    pub since: u64,
}

#[derive(Default)]
pub(super) struct Animators {
    /// Those of this tick, and of the tick before.
    current: Vec<Animator>,
    earlier: Vec<Animator>,
    /// Those whose entities have gone, and that are playing their `die` animations.
    pub dying: Vec<Animator>,
    pub query: AreaQuery,
}

/// Finds the animators of entities that are asked for in order.
pub(super) struct Cursor<'a>(&'a [Animator]);

impl<'a> Cursor<'a> {
    #[inline]
    fn seek(&mut self, entity: Entity) -> Option<&'a Animator> {
        while self.0.first()?.entity < entity {
            self.0 = &self.0[1..];
        }
        self.0.first().filter(|animator| animator.entity == entity)
    }

    /// The graphic that an entity shows now. One with no animator counts from the first tick.
    #[inline]
    pub(super) fn graphic(
        &mut self,
        cx: &DrawContext,
        entity: EntityRef,
        look: Appearance,
    ) -> Graphic {
        let sprite = &cx.sprites[look.sprite];
        if !look.has_states {
            return sprite.idle.at(cx.moment.milliseconds_since(0));
        }
        // The entity may have changed type since it was observed.
        let known = self.seek(entity.handle()).filter(|it| it.appearance.sprite == look.sprite);
        let known = known.map(|it| (it.state, it.since));
        let (state, since) = known.unwrap_or_else(|| (AnimationState::of(entity, sprite), 0));
        state.clip(sprite).at(cx.moment.milliseconds_since(since))
    }
}

impl Animators {
    /// Takes in one tick. Entities outside `area` are forgotten.
    pub(super) fn observe(
        &mut self,
        cx: &DrawContext,
        area: Rect,
        mut appearance_of: impl FnMut(&EntityInfo) -> Appearance,
    ) {
        self.start_deaths(cx);
        std::mem::swap(&mut self.current, &mut self.earlier);
        self.current.clear();
        let (mut earlier, tick) = (Cursor(&self.earlier), cx.moment.tick);
        self.query.each_in(cx.world, area.into(), |info| {
            let (entity, appearance) = (info.entity.handle(), appearance_of(&info));
            let sprite = &cx.sprites[appearance.sprite];
            if appearance.has_states || sprite.die.is_some() {
                let state = AnimationState::of(info.entity, sprite);
                let is_paused = state == AnimationState::Pose(Pose::Climb) && info.moved.y == 0;
                let (was, since) =
                    earlier.seek(entity).map_or((state, 0), |it| (it.state, it.since));
                let since =
                    if was == state { tick.min(since + u64::from(is_paused)) } else { tick };
                let (area, facing_left) = (info.bounds.into(), faces_left(&info));
                self.current.push(Animator { entity, state, appearance, area, facing_left, since });
            }
        });
    }

    fn start_deaths(&mut self, cx: &DrawContext) {
        use EventKind::{Broke, Collected, Crumbled, Died};
        let is_playing = |animator: &Animator| {
            let death = cx.sprites[animator.appearance.sprite].die.as_ref();
            cx.moment.milliseconds_since(animator.since) < death.map_or(0, Clip::milliseconds)
        };
        self.dying.retain(|animator| animator.since < cx.moment.tick && is_playing(animator));
        for event in cx.world.events() {
            if matches!(event.kind, Died | Collected | Broke | Crumbled)
                && let Ok(at) = self.current.binary_search_by_key(&event.entity, |it| it.entity)
            {
                let area = Rect::around(units(event.at), self.current[at].area.size());
                let dying = Animator { since: cx.moment.tick, area, ..self.current[at] };
                self.dying.extend(Some(dying).filter(is_playing));
            }
        }
    }

    pub(super) fn cursor(&self) -> Cursor<'_> {
        Cursor(&self.current)
    }
}
