//! Allows for a game's rules and offers, by assuming that each has had its effect once it could have.
//!
//! A rule is taken to fire in a level as soon as `triggers` cannot rule that out. Each of its steps is
//! then harmless, or adds an [`Allowance`], or ends the proof. A price can be paid once the `purse`
//! may hold it. The invariant is that of the whole bound: what is assumed only grows.

mod effects;
mod grants;
mod names;
mod purse;
mod triggers;

use std::collections::{BTreeMap, BTreeSet, HashSet};

use gamma_engine::blocks::Offer;
use gamma_engine::rules::{Action, Answer, Rule, Step};
use gamma_engine::{Aabb, Entity, Name};

use self::effects::Allowance;
pub(super) use self::effects::is_scenery;
use self::names::Names;
use self::purse::Purse;
use self::triggers::Triggers;
use super::breakables;
use crate::info::{GameInfo, LevelInfo, Object};
use crate::{Leeway, stock};

pub(super) struct Assumptions<'a> {
    game_info: &'a GameInfo,
    names: Names<'a>,
    triggers: Triggers<'a>,
    purse: Purse<'a>,
    /// The answers that have yet to be allowed for, each with its rule and the level in which that fired.
    answers: Vec<(&'a Answer, &'a Rule, usize)>,
    /// The indexes of the rules that may have fired.
    pub(super) fired: BTreeSet<usize>,
    /// What may have been opened, broken or taken out of play.
    pub(super) gone: HashSet<Entity>,
    /// What the character may have been granted, each with what grants it, in words.
    grants: BTreeMap<Name, String>,
    /// Whether a rule may have launched a body.
    has_launched: bool,
    /// Whether one may have killed something, or spawned something deadly.
    pub(super) may_kill: bool,
    /// Where rules may put the character, in flight: a level, and its bottom-left corner's area there.
    pub(super) landings: Vec<(usize, Aabb)>,
    /// Whether anything more has been assumed since the levels were flooded.
    has_grown: bool,
}

/// A level as rules and offers may have changed it.
pub(super) struct Amended {
    /// `None` if it is as it starts.
    pub(super) info: Option<LevelInfo>,
    /// Why the character's motion has no known limits there other than walls, if that is so.
    pub(super) flies: Option<Leeway>,
}

impl<'a> Assumptions<'a> {
    pub(super) fn new(game_info: &'a GameInfo) -> Self {
        let names = Names::new(game_info);
        Self {
            game_info,
            triggers: Triggers::new(game_info, &names),
            names,
            purse: Purse::new(game_info),
            answers: Vec::new(),
            fired: BTreeSet::new(),
            gone: HashSet::new(),
            grants: BTreeMap::new(),
            has_launched: false,
            may_kill: false,
            landings: Vec::new(),
            has_grown: false,
        }
    }

    /// Whether anything follows from the character being beside an object.
    pub(super) fn watches(&self, info: &LevelInfo, object: &Object) -> bool {
        let entity = info.view(object);
        self.triggers.watches(object.entity)
            || entity.block::<Offer>().is_some()
            || self.purse.watches(entity)
    }

    /// Allows for the character having touched an object, and taken any offer of it. Returns whether it
    /// can pay for that.
    pub(super) fn touch(&mut self, info: &LevelInfo, object: &Object) -> bool {
        let entity = info.view(object);
        self.triggers.touch(object.entity);
        if !(entity.is_alive() || entity.has_tag("reincarnate")) || !self.purse.take(entity) {
            return false;
        }
        let Some(offer) = entity.block::<Offer>().cloned() else { return true };
        self.has_grown |= object.role.is_gate && self.gone.insert(object.entity);
        for name in offer.grants {
            self.grant(&name, format!("`grants = {:?}`", name.as_str()));
        }
        true
    }

    /// As [`touch`](Self::touch), at no cost.
    pub(super) fn give(&mut self, info: &LevelInfo, object: &Object) {
        self.purse.gift = Some(object.entity);
        self.touch(info, object);
    }

    /// Fires the rules that may fire now that a level has been flooded. Returns whether the levels need
    /// to be flooded again, or else the rule that ends the proof, in words.
    pub(super) fn follow(&mut self, level: usize) -> Result<bool, String> {
        self.triggers.enter(level);
        let rules = self.game_info.start().game().rules();
        loop {
            let is_on_offer = |(answer, ..): &(&Answer, _, _)| {
                self.purse.may_meet(&answer.offered) && self.purse.may_meet(&answer.enabled)
            };
            if let Some(at) = self.answers.iter().position(is_on_offer) {
                let (answer, rule, level) = self.answers.swap_remove(at);
                self.allow_for(&answer.steps, rule, level)?;
            } else if let Some((number, level)) = self.triggers.next_to_fire(&self.purse) {
                self.fired.insert(number);
                self.allow_for(&rules[number].steps, &rules[number], level)?;
            } else {
                break;
            }
        }
        Ok(std::mem::take(&mut self.has_grown) | self.purse.has_caught_up())
    }

    /// Allows for some steps of a rule. Those of their answers wait until they can be chosen.
    fn allow_for(&mut self, steps: &'a [Step], rule: &'a Rule, level: usize) -> Result<(), String> {
        // After a `go`, the rest of its list belongs to another level.
        let levels = crate::rules::exits(rule).flatten().chain([level]);
        let levels: Vec<_> = levels.filter_map(|it| self.game_info.levels.get(it)).collect();
        let source = || format!("the rule `{}`", rule.name.escape_debug());
        for step in steps {
            self.answers.extend(step.answers().iter().map(|answer| (answer, rule, level)));
            let Some(allowance) = effects::of(step, rule, &levels, &self.names) else {
                return Err(format!("`{}` in {}", key_of(&step.action), source()));
            };
            self.purse.allow_for(&step.action);
            if matches!(step.action, Action::Hurt(_) | Action::Remove | Action::Spawn(..)) {
                self.has_grown |= !std::mem::replace(&mut self.may_kill, true);
            }
            match allowance {
                Allowance::Nothing => {}
                Allowance::Gone(entities) => {
                    entities.into_iter().for_each(|it| self.has_grown |= self.gone.insert(it));
                }
                Allowance::Grant(name) => self.grant(name, format!("`grant` in {}", source())),
                Allowance::Launch => {
                    self.has_grown |= !std::mem::replace(&mut self.has_launched, true);
                }
                Allowance::Landings(places) => {
                    self.has_grown |= self.landings.is_empty();
                    self.landings.extend(places);
                }
            }
        }
        Ok(())
    }

    fn grant(&mut self, name: &Name, source: String) {
        self.has_grown |= !self.grants.contains_key(name);
        self.grants.entry(name.clone()).or_insert(source);
    }

    /// A level with all that is assumed, or else the grant that ends the proof, in words.
    pub(super) fn amend(&self, info: &LevelInfo) -> Result<Amended, String> {
        let others = info.one_per_spec().map(|object| info.view(object));
        let block = others.chain(info.world.characters()).find_map(stock::defies_gravity);
        let flies = block.map(Leeway::Block).or(self.has_launched.then_some(Leeway::Launch));
        let is_gone = |object: &Object| self.gone.contains(&object.entity);
        let is_amended = |object: &Object| object.role.is_breakable || is_gone(object);
        if self.grants.is_empty() && !info.objects.iter().any(is_amended) {
            return Ok(Amended { info: None, flies });
        }
        let (world, is_bounded) = grants::apply(&info.world, &self.grants)?;
        let flies = flies.or((!is_bounded).then_some(Leeway::Grant));
        let is_smashed = breakables::smashed(info, world.character());
        let mut objects = info.objects.clone();
        for object in objects.iter_mut().filter(|it| is_amended(it)) {
            // Whatever lets it fly may be a sword.
            object.role.is_permanent = !is_gone(object) && flies.is_none() && !is_smashed(object);
        }
        Ok(Amended { info: Some(LevelInfo { world, objects }), flies })
    }
}

/// The key by which files know an action that can end a proof.
fn key_of(action: &Action) -> &'static str {
    match action {
        Action::Grant(_) => "grant",
        Action::Revoke(_) => "revoke",
        Action::Become(_) => "become",
        Action::Tag(_, true) => "tag",
        Action::Tag(_, false) => "untag",
        Action::Launch(_) => "launch",
        Action::MoveTo(_) => "move_to",
        Action::Spawn(..) => "spawn",
        Action::SetTile(..) => "set_tile",
        Action::Emit(_) => "emit",
        _ => "do",
    }
}
