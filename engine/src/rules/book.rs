//! A game's rules, in order and indexed by what sets them off, so that one that is waiting costs nothing.

use rustc_hash::FxHashMap;
use smol_str::format_smolstr;

use super::{Claim, EntityField, Rule, Subject, Trigger};
use crate::{EventKind, Name, folded};

/// A rule is known by its number, which is its place in `rules`.
pub(super) struct Book {
    /// In the order of their names.
    pub(super) rules: Vec<Rule>,
    /// By rule.
    pub(super) facts: Vec<Facts>,
    of_game: Index,
    /// As far as the last level that has rules of its own.
    of_levels: Vec<Option<Box<Index>>>,
    /// After so many ticks, the rules that fire at intervals all begin again.
    pub(super) cycle: u64,
}

/// What follows from a rule.
pub(super) struct Facts {
    /// The name of the recipe for the part of its list that takes time.
    pub(super) recipe: Name,
    /// Whether its conditions ask if `who` is alive, so that it runs for the dead too.
    pub(super) includes_dead: bool,
    /// The levels in which a rule of their own takes its place, in order.
    replaced_in: Vec<usize>,
}

/// The numbers of some rules, by their triggers.
#[derive(Default)]
pub(super) struct Index {
    pub(super) by_event: FxHashMap<EventKind, Vec<u32>>,
    /// Those of `by_event` that wait for something to be used, by the key of their `who`.
    pub(super) usable: FxHashMap<u64, Vec<u32>>,
    /// By their number of ticks.
    pub(super) by_interval: Vec<(u64, Vec<u32>)>,
    pub(super) watching: Vec<u32>,
}

impl Book {
    pub(super) fn new(mut rules: Vec<Rule>) -> Self {
        rules.sort_by(|one, other| (&one.name, one.level).cmp(&(&other.name, other.level)));
        let mut levels_of_name = FxHashMap::<Name, Vec<usize>>::default();
        let (mut of_game, mut of_levels, mut cycle) = (Index::default(), Vec::new(), 1);
        for (number, rule) in (0..).zip(&rules) {
            let index = rule.level.map_or(&mut of_game, |level| {
                levels_of_name.entry(folded(&rule.name)).or_default().push(level);
                of_levels.resize_with(of_levels.len().max(level + 1), || None::<Box<Index>>);
                of_levels[level].get_or_insert_default()
            });
            index.add(number, rule);
            if let Trigger::Every(ticks) = rule.trigger {
                cycle = least_common_multiple(cycle, ticks.max(1).into());
            }
        }
        levels_of_name.values_mut().for_each(|levels| levels.sort_unstable());
        let facts = |rule: &Rule| Facts {
            recipe: match rule.level {
                Some(level) => format_smolstr!("rule {} of level {level}", rule.name),
                None => format_smolstr!("rule {}", rule.name),
            },
            includes_dead: rule.conditions.claims().any(asks_if_who_is_alive),
            replaced_in: match rule.level {
                Some(_) => Vec::new(),
                None => levels_of_name.get(&folded(&rule.name)).cloned().unwrap_or_default(),
            },
        };
        Self { facts: rules.iter().map(facts).collect(), rules, of_game, of_levels, cycle }
    }

    /// The indexes of the rules that may [apply](Self::applies) in a level.
    #[inline]
    pub(super) fn indexes(&self, level: usize) -> impl Iterator<Item = &Index> {
        [&self.of_game].into_iter().chain(self.of_levels.get(level).and_then(Option::as_deref))
    }

    /// Whether a rule from one of a level's indexes applies there.
    #[inline]
    pub(super) fn applies(&self, rule: u32, level: usize) -> bool {
        self.facts[rule as usize].replaced_in.binary_search(&level).is_err()
    }
}

impl Index {
    fn add(&mut self, number: u32, rule: &Rule) {
        match rule.trigger {
            Trigger::Change => self.watching.push(number),
            Trigger::Event(kind) => {
                self.by_event.entry(kind).or_default().push(number);
                if let Some(who) = rule.who.as_ref().filter(|_| kind == EventKind::Used) {
                    self.usable.entry(who.key()).or_default().push(number);
                }
            }
            Trigger::Every(ticks) => {
                let ticks = u64::from(ticks.max(1));
                match self.by_interval.binary_search_by_key(&ticks, |it| it.0) {
                    Ok(at) => self.by_interval[at].1.push(number),
                    Err(at) => self.by_interval.insert(at, (ticks, vec![number])),
                }
            }
        }
    }
}

fn asks_if_who_is_alive(claim: &Claim) -> bool {
    claim.subject == Some(Subject::Who)
        && claim.of_entity.iter().any(|it| it.field == EntityField::Alive)
}

/// One that is too large for the type is as good as endless.
fn least_common_multiple(one: u64, other: u64) -> u64 {
    let (mut divisor, mut rest) = (one, other);
    while rest > 0 {
        (divisor, rest) = (rest, divisor % rest);
    }
    if one == u64::MAX { one } else { (one / divisor).saturating_mul(other) }
}
