//! Decides when a rule may first fire in a level. It is as soon as the character is there, unless the
//! rule certainly waits for the character's touch, for a value to change, or for another rule's event.

use std::collections::HashSet;

use gamma_engine::blocks::Offer;
use gamma_engine::chips::{MENU_CHOSEN, MENU_MOVED};
use gamma_engine::rules::{Action, Rule, Trigger, WorldField};
use gamma_engine::{Entity, EventKind, Fixed, Name, folded};

use super::names::{Meant, Names};
use super::purse::Purse;
use crate::info::{GameInfo, LevelInfo, Motion, Object};
use crate::rules;
use crate::stock::BLOCKS;

pub(super) struct Triggers<'a> {
    game_info: &'a GameInfo,
    rules: &'a [Rule],
    /// By level: the rules that have yet to fire there, until it is entered.
    by_level: Vec<Vec<Waiting>>,
    waiting: Vec<Waiting>,
    watched: HashSet<Entity>,
    touched: HashSet<Entity>,
    /// The folded names of the values that may have changed, and the events that rules may have emitted.
    written: HashSet<Name>,
    emitted: HashSet<EventKind>,
}

struct Waiting {
    rule: usize,
    level: usize,
    /// The character must touch one of these first. With `None` it need not.
    touches: Option<Vec<Entity>>,
}

impl<'a> Triggers<'a> {
    pub(super) fn new(game_info: &'a GameInfo, names: &Names) -> Self {
        let rules = game_info.start().game().rules();
        let spent: HashSet<_> = game_info.start().spent_rules().collect();
        let waiting_in = |info: &LevelInfo| {
            let level = info.world.level();
            let here = rules.iter().enumerate().filter(|(_, rule)| rules::applies_in(rule, level));
            let here = here.filter(|(number, _)| !spent.contains(number));
            here.map(|(rule, it)| Waiting { rule, level, touches: touches(it, info, names) })
                .collect()
        };
        let by_level: Vec<Vec<_>> = game_info.levels.iter().map(waiting_in).collect();
        let watched = by_level.iter().flatten().flat_map(|it| it.touches.iter().flatten()).copied();
        let mut written = HashSet::new();
        for entity in game_info.entities().filter(|_| !rules.is_empty()) {
            let amounts = entity.block::<Offer>().into_iter().flat_map(|it| [&it.costs, &it.adds]);
            written.extend(amounts.flatten().map(|(name, _)| folded(name)));
        }
        let (watched, (waiting, touched, emitted)) = (watched.collect(), Default::default());
        Self { game_info, rules, by_level, waiting, watched, touched, written, emitted }
    }

    /// Whether a rule waits for the character to touch it.
    pub(super) fn watches(&self, entity: Entity) -> bool {
        self.watched.contains(&entity)
    }

    pub(super) fn touch(&mut self, entity: Entity) {
        self.touched.insert(entity);
    }

    pub(super) fn enter(&mut self, level: usize) {
        self.waiting.append(&mut self.by_level[level]);
    }

    /// The index of a rule that may now fire, and of a level in which it may not have before.
    pub(super) fn next_to_fire(&mut self, purse: &Purse) -> Option<(usize, usize)> {
        let is_due =
            |it: &Waiting| self.may_fire(it) && purse.may_meet(&self.rules[it.rule].conditions);
        let at = self.waiting.iter().rposition(is_due)?;
        let Waiting { rule, level, .. } = self.waiting.swap_remove(at);
        self.written.extend(self.rules[rule].writes().map(folded));
        self.emitted.extend(emitted_by(&self.rules[rule]));
        Some((rule, level))
    }

    fn may_fire(&self, Waiting { rule, touches, .. }: &Waiting) -> bool {
        let (rule, start) = (&self.rules[*rule], self.game_info.start());
        let is_touched = |all: &Vec<Entity>| all.iter().any(|it| self.touched.contains(it));
        let may_be_so = || {
            rule.conditions.required.iter().flat_map(|claim| &claim.of_world).all(|it| {
                !matches!(it.field, WorldField::Value(..))
                    || self.written.contains(&folded(it.field.name()))
                    || it.wanted.accepts(&it.field.read(start))
            })
        };
        let may_happen = || match rule.trigger {
            Trigger::Event(kind) => self.emitted.contains(&kind) || !self.is_only_emitted(kind),
            _ => true,
        };
        // A chip that does not affect motion may still set any value, and emit any event of its own.
        touches.as_ref().is_none_or(is_touched)
            && (start.game().has_own_chips() || (may_be_so() && may_happen()))
    }

    /// Whether an event comes from rules, and from nothing else.
    fn is_only_emitted(&self, kind: EventKind) -> bool {
        let mut stock = BLOCKS.events().iter().chain(&[MENU_CHOSEN, MENU_MOVED]);
        matches!(kind, EventKind::Custom(_))
            && stock.all(|&name| name != kind.name())
            && self.rules.iter().flat_map(emitted_by).any(|it| it == kind)
    }
}

fn emitted_by(rule: &Rule) -> impl Iterator<Item = EventKind> {
    rule.all_steps()
        .filter_map(|it| if let Action::Emit(kind) = it.action { Some(kind) } else { None })
}

/// The entities of which the character must touch one for a rule to fire in a level, if that is so.
/// There are none if the level has nothing that the rule is about.
fn touches(rule: &Rule, info: &LevelInfo, names: &Names) -> Option<Vec<Entity>> {
    use EventKind::*;
    let other = rule.other.as_ref().filter(|_| matches!(rule.trigger, Trigger::Event(_)));
    let [who, other] = [rule.who.as_ref(), other].map(|it| Some(names.named(it?, &[info])));
    let is_placed = |it: &&Meant| !it.may_be_character && !it.may_be_spawned;
    let placed = who.iter().chain(&other).find(is_placed)?;
    let is_with_character =
        who.iter().chain(&other).any(|it| it.may_be_character && it.is_only_character());
    let needs_touch = match rule.trigger {
        // These happen to whatever comes first in a level.
        Trigger::Event(Arrived | Finished) => false,
        Trigger::Event(Used | Collected | Checkpoint | Door) => true,
        Trigger::Event(Touched | Entered | Exited) if is_with_character => true,
        Trigger::Event(kind @ (Touched | Entered | Exited)) if other.is_none() => {
            placed.objects.iter().all(|it| is_left_alone(it.1, kind == Touched, info, names))
        }
        _ => placed.objects.is_empty(),
    };
    needs_touch.then(|| placed.objects.iter().map(|it| it.1.entity).collect())
}

/// Whether nothing but the character can meet an object: nothing at all, or else no region.
fn is_left_alone(object: &Object, by_anything: bool, info: &LevelInfo, names: &Names) -> bool {
    let may_meet = |other: &Object| {
        let margin = if other.role.motion == Motion::Static { Fixed::ZERO } else { Fixed::STEP };
        other.entity != object.entity
            && (by_anything || info.view(other).has_tag("region"))
            && info.zones(other).iter().any(|it| it.grown(margin).overlaps(&object.bounds))
    };
    object.role.motion == Motion::Static
        && names.spawnable.iter().all(|(_, spec)| !by_anything && !spec.has_tag("region"))
        && !info.objects.iter().any(may_meet)
}
