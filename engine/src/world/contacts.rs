//! What contacts lead to, once everything has moved.

use super::hooks::Harm;
use super::script::Hook;
use super::{Pending, World};
use crate::events::Pair;
use crate::level::Blueprint;
use crate::physics::Space;
use crate::storage::{Flags, class};
use crate::{Contact, Entity, EventKind, Side};

impl World {
    pub(super) fn resolve_contacts(&mut self, level: &Blueprint) {
        self.sift_contacts();
        // A handler that moves something may add contacts, which take effect too, but add no more.
        let mut done = 0;
        for _ in 0..2 {
            let count = self.scratch.contacts.len();
            (done..count).for_each(|at| self.resolve(level, self.scratch.contacts[at]));
            done = count;
        }
        for at in 0..self.pending.ended.len() {
            let Pair(one, other, _) = self.pending.ended[at];
            self.part(level, one, other);
            self.part(level, other, one);
            self.deal_harm(level);
        }
        self.resolve_hits(level);
    }

    /// Keeps the first contact of each pair, marks those that are new, and notes those that have ended.
    fn sift_contacts(&mut self) {
        let space = Space { level: &self.blueprint, state: &self.state };
        let (contacts, Pending { pairs, ended, lasting, .. }) =
            (&mut self.scratch.contacts, &mut self.pending);
        let is_present = |it: Entity| !space.flags(it.index).contains(Flags::ABSENT);
        contacts.retain(|contact| is_present(contact.entity) && is_present(contact.other));
        pairs.clear();
        pairs.extend(contacts.iter().zip(0..).map(|(it, order)| {
            (Pair::new(it.entity, it.other, it.solid.then_some(it.side)), order)
        }));
        pairs.sort_unstable();
        pairs.dedup_by_key(|(pair, _)| *pair);

        // Both lists are in order, so they are walked side by side.
        let mut before = self.state.touching.iter().copied().peekable();
        ended.clear();
        lasting.clear();
        for &(pair, order) in &*pairs {
            let contact = &mut contacts[order as usize];
            contact.began = before.next_if_eq(&pair).is_none() && {
                ended.extend(std::iter::from_fn(|| before.next_if(|old| *old < pair)));
                before.next_if_eq(&pair).is_none()
            };
            let lasts = contact.solid
                || space.bounds(contact.entity.index).overlaps(&space.bounds(contact.other.index));
            if lasts { &mut *lasting } else { &mut *ended }.push(pair);
        }
        ended.extend(before);
        self.state.touching.clone_from(lasting);

        if pairs.len() < contacts.len() {
            pairs.sort_unstable_by_key(|&(_, order)| order);
            for (kept, &(_, order)) in pairs.iter().enumerate() {
                contacts[kept] = contacts[order as usize];
            }
            contacts.truncate(pairs.len());
        }
    }

    pub(super) fn resolve(&mut self, level: &Blueprint, contact: Contact) {
        let space = self.space();
        let flags = [contact.entity, contact.other].map(|entity| space.flags(entity.index));
        let traveller = self.pending.transition.as_ref().and_then(|it| it.traveller);
        let (one, other) = (contact.entity.index, contact.other.index);
        if !(flags[0] & flags[1]).contains(Flags::ALIVE)
            || traveller == Some(one)
            || traveller == Some(other)
        {
            return;
        }
        let other_bounds = space.bounds(contact.entity.index);
        let reversed = Contact {
            entity: contact.other,
            side: contact.side.opposite(),
            other: contact.entity,
            other_bounds,
            ..contact
        };
        if contact.began {
            self.physics().emit(EventKind::Touched, one, Some(other));
        }
        for (view, [own, other]) in [(&contact, flags), (&reversed, [flags[1], flags[0]])] {
            if view.began && other.contains(Flags::REGION) {
                self.physics().emit(EventKind::Entered, view.entity.index, Some(view.other.index));
            }
            if own.contains(Flags::CHARACTER) {
                self.apply_tags(level, view, other);
            }
        }
        for (view, own) in [(&contact, flags[0]), (&reversed, flags[1])] {
            if own.contains(Flags::HAS_CONTACT_HOOK) {
                self.run(level, view.entity.index, &mut Hook::Collided(view));
            }
        }
        self.deal_harm(level);
    }

    /// What the `tags` of something do to a character that touches it, and the character to it.
    fn apply_tags(&mut self, level: &Blueprint, contact: &Contact, tags: Flags) {
        let (character, other) = (contact.entity.index, contact.other.index);
        let harm = |world: &mut Self, victim, cause| {
            let damage = world.space().archetype(cause).damage;
            world.pending.harms.push(Harm { victim, damage, cause: Some(cause) });
        };
        if tags.contains(Flags::WEAKHEAD) && contact.side == Side::Bottom {
            self.physics().emit(EventKind::Stomped, other, Some(character));
            harm(self, other, character);
        } else if tags.contains(Flags::DEATHTOUCH) {
            harm(self, character, other);
        }
        if tags.intersects(Flags::PICKUP)
            && self.offer(level, contact, true)
            && self.physics().remove(other)
        {
            self.physics().emit(EventKind::Collected, other, Some(character));
            if tags.contains(Flags::SCORE_COLLECTABLE) {
                let score = self
                    .view(character)
                    .score()
                    .saturating_add(self.space().archetype(other).score);
                self.view_mut(character).set_score(score);
            }
        }
        if tags.contains(Flags::DOOR) {
            self.try_door(level, contact);
        }
    }

    /// Lets the blocks of a collectable or a door change whether the character that touches it `takes` it.
    pub(super) fn offer(&mut self, level: &Blueprint, contact: &Contact, mut takes: bool) -> bool {
        if self.space().flags(contact.other.index).contains(Flags::HAS_CONTACT_HOOK) {
            self.run(level, contact.other.index, &mut Hook::Offered(contact.entity, &mut takes));
        }
        takes
    }

    fn part(&mut self, level: &Blueprint, entity: Entity, other: Entity) {
        let space = self.space();
        if !space.holds(entity) {
            return;
        }
        let flags = space.flags(entity.index);
        if space.holds(other) && space.flags(other.index).contains(Flags::REGION) {
            self.physics().emit(EventKind::Exited, entity.index, Some(other.index));
        }
        if flags.contains(Flags::ALIVE | Flags::HAS_CONTACT_HOOK) {
            self.run(level, entity.index, &mut Hook::Parted(other));
        }
    }

    /// Counts the doors that a character has been put down in as touched already, so that they wait
    /// until it has left them.
    pub(super) fn ignore_doors_at(&mut self, slot: usize) {
        let (space, body) = (self.space(), &self.state.bodies[slot]);
        let mut doors = Vec::new();
        space.each(&body.bounds(), class::ANY, space.filter(body), |collider, _| {
            if collider.flags.contains(Flags::DOOR) {
                doors.push(Pair::new(space.entity(body.index), space.entity(collider.index), None));
            }
        });
        self.state.touching.extend(doors);
        self.state.touching.sort_unstable();
        self.state.touching.dedup();
    }
}
