use gamma_engine::{Entity, EntityRef, EventKind, Survey};

use super::{Outfits, Take};
use crate::bridge::{faces_left, units};
use crate::costume::{Costume, Pose};
use crate::picture::{Picture, Reel};
use crate::region::Region;

/// Which of a costume's animations is playing.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Act {
    Pose(Pose),
    /// An index into [`Costume::by_tag`].
    Tag(usize),
}

impl Act {
    #[inline]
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
    entity: Entity,
    spec_number: usize,
    area: Region,
    facing_left: bool,
    act: Act,
    /// The tick from which its animation counts.
    since: u64,
}

/// The animation clocks of the entities near the camera, and those who are playing their deaths.
#[derive(Default)]
pub(super) struct Troupe {
    /// In the order of their entities: now, and on the tick before.
    actors: Vec<Actor>,
    earlier: Vec<Actor>,
    fallen: Vec<Actor>,
    survey: Survey,
}

/// Finds the actors of entities that are asked for in order.
pub(super) struct Cursor<'a>(&'a [Actor]);

impl<'a> Cursor<'a> {
    #[inline]
    fn seek(&mut self, entity: Entity) -> Option<&'a Actor> {
        while self.0.first()?.entity < entity {
            self.0 = &self.0[1..];
        }
        self.0.first().filter(|actor| actor.entity == entity)
    }

    pub(super) fn picture(&mut self, entity: Entity, costume: &Costume, take: &Take) -> Picture {
        let known = self.seek(entity).map(|actor| (actor.act, actor.since));
        let unknown = || Some((Act::of(take.world.get(entity)?, costume), 0));
        let (act, since) = known.or_else(unknown).unwrap_or((Act::Pose(Pose::Idle), 0));
        act.reel(costume).at(take.moment.milliseconds_since(since))
    }
}

impl Troupe {
    /// Takes in one tick. Entities outside `area` are forgotten.
    pub(super) fn observe(&mut self, take: Take, outfits: &mut Outfits, area: Region) {
        self.mourn(take, outfits);
        std::mem::swap(&mut self.actors, &mut self.earlier);
        self.actors.clear();
        let (mut earlier, tick) = (Cursor(&self.earlier), take.moment.tick);
        self.survey.each_in(take.world, area.into(), |seen| {
            let (entity, spec_number) = (seen.entity.handle(), seen.spec_number);
            let outfit = outfits.of(seen.entity, spec_number, take.wardrobe);
            let costume = &take.wardrobe[outfit.costume];
            if !outfit.is_acted && costume.die.is_none() && seen.entity.home().is_some() {
                return;
            }
            let act = Act::of(seen.entity, costume);
            let holds_on = act == Act::Pose(Pose::Climb) && seen.moved.y == 0;
            let (was, since) = earlier.seek(entity).map_or((act, 0), |it| (it.act, it.since));
            let since = if was == act { tick.min(since + u64::from(holds_on)) } else { tick };
            let (area, facing_left) = (seen.bounds.into(), faces_left(&seen));
            self.actors.push(Actor { entity, spec_number, area, facing_left, act, since });
        });
    }

    fn mourn(&mut self, take: Take, outfits: &Outfits) {
        use EventKind::{Broke, Collected, Crumbled, Died};
        let Take { world, wardrobe, moment } = take;
        let is_playing = |actor: &Actor| {
            let death = wardrobe[outfits.get(actor.spec_number).costume].die.as_ref();
            moment.milliseconds_since(actor.since) < death.map_or(0, Reel::milliseconds)
        };
        self.fallen.retain(|actor| actor.since < moment.tick && is_playing(actor));
        let events = world.events().iter();
        for death in
            events.filter(|event| matches!(event.kind, Died | Collected | Broke | Crumbled))
        {
            let fallen = self.actor(death.entity).map(|actor| Actor {
                since: moment.tick,
                area: Region::around(units(death.at), actor.area.size()),
                ..*actor
            });
            self.fallen.extend(fallen.filter(is_playing));
        }
    }

    fn actor(&self, entity: Entity) -> Option<&Actor> {
        let place = self.actors.binary_search_by_key(&entity, |actor| actor.entity).ok()?;
        Some(&self.actors[place])
    }

    pub(super) fn cursor(&self) -> Cursor<'_> {
        Cursor(&self.actors)
    }

    /// The spec's number, the box, whether it faces left, and the tick of each death that is playing.
    pub(super) fn fallen(&self) -> impl Iterator<Item = (usize, Region, bool, u64)> {
        self.fallen
            .iter()
            .map(|actor| (actor.spec_number, actor.area, actor.facing_left, actor.since))
    }
}
