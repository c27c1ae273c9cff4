use gamma_engine::chips::{Binder, Driver};
use gamma_engine::{Entity, EntityRef, EventKind};

use super::{Outfits, Roll, Take};
use crate::bridge::{faces_left, units};
use crate::costume::{Costume, Pose};
use crate::picture::{Picture, Reel};
use crate::region::Region;
use crate::time::Moment;

/// Which of a costume's animations is playing.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Act {
    Pose(Pose),
    /// An index into [`Costume::by_tag`].
    Tag(usize),
}

impl Act {
    fn of(entity: EntityRef, costume: &Costume) -> Self {
        if let Some(index) = costume.by_tag.iter().position(|(tag, _)| entity.has_tag(tag)) {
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
        Self::Pose(
            [pose, fallback]
                .into_iter()
                .find(|&pose| costume.poses[pose as usize].is_some())
                .unwrap_or(Pose::Idle),
        )
    }

    fn reel(self, costume: &Costume) -> &Reel {
        match self {
            Self::Pose(pose) => costume.poses[pose as usize].as_ref().unwrap_or(&costume.idle),
            Self::Tag(index) => &costume.by_tag[index].1,
        }
    }
}

/// What is remembered of an entity near the camera.
#[derive(Clone, Copy)]
struct Actor {
    spec_number: usize,
    area: Region,
    facing_left: bool,
    act: Act,
    /// The tick from which its animation counts.
    since: u64,
}

/// Keeps the [`Actor`] of each entity that needs one.
struct Casting<'a> {
    take: Take<'a>,
    outfits: &'a Outfits,
}

impl Casting<'_> {
    fn costume(&self, spec_number: usize) -> &Costume {
        &self.take.wardrobe[self.outfits.get(spec_number).costume]
    }

    fn actor(&self, entity: EntityRef, since: u64) -> Actor {
        let spec_number = entity.spec_number();
        let act = Act::of(entity, self.costume(spec_number));
        Actor {
            spec_number,
            area: entity.bounds().into(),
            facing_left: faces_left(entity),
            act,
            since,
        }
    }
}

impl<'w> Driver<EntityRef<'w>> for Casting<'_> {
    type Key = Entity;
    type Component = Actor;

    fn key(&self, entity: &EntityRef<'w>) -> Entity {
        entity.handle()
    }

    fn enter(&mut self, entity: &EntityRef<'w>) -> Option<Actor> {
        Some(self.actor(*entity, 0))
    }

    fn update(&mut self, entity: &EntityRef<'w>, actor: &mut Actor) {
        let tick = self.take.moment.tick;
        let now = self.actor(*entity, tick);
        let holds_on = now.act == Act::Pose(Pose::Climb) && entity.moved().y == 0;
        let since = if actor.act == now.act { actor.since + u64::from(holds_on) } else { tick };
        *actor = Actor { since: since.min(tick), ..now };
    }
}

/// The animation clocks of the entities near the camera, and those who are playing their deaths.
#[derive(Default)]
pub(crate) struct Troupe {
    actors: Binder<Entity, Actor>,
    fallen: Vec<Actor>,
    roll: Roll,
    near: Vec<Entity>,
}

impl Troupe {
    /// Takes in one tick. Entities outside `area` are forgotten.
    pub(crate) fn observe(&mut self, take: Take, outfits: &mut Outfits, area: Region) {
        self.near.clear();
        self.roll.call(take.world, area.into(), |entity, _| {
            let costume = &take.wardrobe[outfits.of(entity, take.wardrobe).costume];
            let is_spawned = entity.home().is_none();
            if costume.is_acted() || costume.die.is_some() || is_spawned {
                self.near.push(entity.handle());
            }
        });

        let mut casting = Casting { take, outfits };
        self.mourn(&casting);
        self.actors
            .update(|| self.near.iter().filter_map(|&entity| take.world.get(entity)), &mut casting);
    }

    fn mourn(&mut self, casting: &Casting) {
        use EventKind::{Broke, Collected, Crumbled, Died};
        let Take { world, moment, .. } = casting.take;
        let is_playing = |actor: &Actor| {
            let length =
                casting.costume(actor.spec_number).die.as_ref().map_or(0, Reel::milliseconds);
            moment.milliseconds_since(actor.since) < length
        };
        self.fallen.retain(|actor| actor.since < moment.tick && is_playing(actor));
        let deaths = world
            .events()
            .iter()
            .filter(|event| matches!(event.kind, Died | Collected | Broke | Crumbled));
        let fallen = deaths.filter_map(|event| {
            let actor = *self.actors.get(&event.entity)?;
            Some(Actor {
                since: moment.tick,
                area: Region::around(units(event.at), actor.area.size()),
                ..actor
            })
        });
        self.fallen.extend(fallen.filter(is_playing));
    }

    /// The number of the spec that an entity had on the tick before.
    pub(crate) fn spec_number(&self, entity: Entity) -> Option<usize> {
        self.actors.get(&entity).map(|actor| actor.spec_number)
    }

    pub(super) fn picture(&self, entity: EntityRef, costume: &Costume, moment: Moment) -> Picture {
        let known = self.actors.get(&entity.handle()).map(|actor| (actor.act, actor.since));
        let (act, since) = known.unwrap_or_else(|| (Act::of(entity, costume), 0));
        act.reel(costume).at(moment.milliseconds_since(since))
    }

    /// The spec's number, the box, whether it faces left, and the tick of each death that is playing.
    pub(super) fn fallen(&self) -> impl Iterator<Item = (usize, Region, bool, u64)> {
        self.fallen
            .iter()
            .map(|actor| (actor.spec_number, actor.area, actor.facing_left, actor.since))
    }
}
