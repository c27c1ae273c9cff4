//! Finds all that an id or a tag in a rule could ever mean. Play gives tags, and adds entities.

use std::collections::HashSet;

use gamma_engine::blocks::{Drops, Offer, Shooter};
use gamma_engine::rules::{Action, Rule, Subject, Trigger};
use gamma_engine::{EntityRef, EventKind, Name, Selector, Spec, Value, folded, same_name};

use crate::info::{GameInfo, LevelInfo, Object};
use crate::stock;

pub(super) struct Names<'a> {
    pub(super) game_info: &'a GameInfo,
    /// Folded: the tags that rules may give to anything, and those that a character may have.
    given: HashSet<Name>,
    of_characters: HashSet<Name>,
    /// What may be spawned, each with its prefab's name.
    pub(super) spawnable: Vec<(&'a str, &'a Spec)>,
}

/// The entities that a name or a subject may mean.
pub(super) struct Meant<'a> {
    pub(super) may_be_character: bool,
    pub(super) may_be_spawned: bool,
    /// Terrain is among them.
    pub(super) objects: Vec<(&'a LevelInfo, &'a Object)>,
}

impl Meant<'_> {
    pub(super) fn is_only_character(&self) -> bool {
        self.objects.is_empty() && !self.may_be_spawned
    }
}

impl<'a> Names<'a> {
    pub(super) fn new(game_info: &'a GameInfo) -> Self {
        let rules = game_info.start().game().rules();
        let (given, of_characters, spawnable) = Default::default();
        let mut names = Self { game_info, given, of_characters, spawnable };
        if rules.is_empty() {
            return names;
        }
        let (mut grants, mut prefabs) = (HashSet::new(), HashSet::new());
        for step in rules.iter().flat_map(Rule::all_steps) {
            match &step.action {
                Action::Tag(tag, true) => _ = names.given.insert(folded(tag)),
                Action::Grant(name) => _ = grants.insert(name.clone()),
                Action::Spawn(prefab, _) => _ = prefabs.insert(folded(prefab)),
                _ => {}
            }
        }
        for entity in game_info.entities() {
            grants.extend(entity.block::<Offer>().into_iter().flat_map(|it| it.grants.clone()));
            let drops = entity.block::<Drops>().into_iter().flat_map(|it| &it.prefabs);
            prefabs.extend(drops.map(|it| folded(it)).chain(shots_of(entity)));
        }
        for info in &game_info.levels {
            let mut world = info.world.clone();
            for grant in [None].into_iter().chain(grants.iter().map(Some)) {
                // What cannot be applied in a level gives nothing there.
                let _ = grant.map(|name| world.character_mut().apply(name));
                let character = world.character();
                names.of_characters.extend(character.tags().map(folded));
                names.of_characters.insert(folded(&character.id()));
                prefabs.extend(shots_of(character));
            }
        }
        let all = game_info.levels.iter().flat_map(|it| it.world.prefabs());
        names
            .spawnable
            .extend(all.filter(|it| prefabs.contains(&folded(it.0))).map(|it| (it.0, it.1)));
        names
    }

    /// What a name may mean in some levels.
    pub(super) fn named<'l>(&self, name: &Selector, levels: &[&'l LevelInfo]) -> Meant<'l> {
        let key = folded(name.name());
        if self.given.contains(&key) || stock::is_given_in_play(name.name()) {
            return everything(levels);
        }
        let is_it = |&(prefab, spec): &(&str, &Spec)| {
            let id = spec.get("id").and_then(Value::as_text);
            spec.has_tag(name.name())
                || id.into_iter().chain([prefab]).any(|it| same_name(it, name.name()))
        };
        let mut objects = everything(levels).objects;
        objects.retain(|(info, object)| info.view(object).identity().is(name.name()));
        let may_be_character = self.of_characters.contains(&key);
        Meant { may_be_character, may_be_spawned: self.spawnable.iter().any(is_it), objects }
    }

    /// What the subject of one of a rule's actions may mean in some levels. That is never terrain.
    pub(super) fn meant<'l>(
        &self,
        subject: &Subject,
        rule: &Rule,
        levels: &[&'l LevelInfo],
    ) -> Meant<'l> {
        use EventKind::*;
        let character = || Meant { may_be_character: true, may_be_spawned: false, objects: vec![] };
        let event = if let Trigger::Event(kind) = rule.trigger { Some(kind) } else { None };
        let is_never_character = |name| !self.named(name, levels).may_be_character;
        let mut meant = match (subject, &rule.who, &rule.other) {
            (Subject::Character, ..) => character(),
            (Subject::Named(name) | Subject::Tagged(name), ..)
            | (Subject::Who, Some(name), _)
            | (Subject::Other, _, Some(name)) => self.named(name, levels),
            (Subject::Who, None, _)
                if matches!(event, None | Some(Jumped | Landed | Dashed | Door)) =>
            {
                character()
            }
            (Subject::Other, Some(who), None)
                if matches!(event, Some(Used | Collected | Checkpoint))
                    && is_never_character(who) =>
            {
                character()
            }
            _ => everything(levels),
        };
        meant.objects.retain(|(info, object)| !info.view(object).is_terrain());
        meant
    }
}

fn everything<'l>(levels: &[&'l LevelInfo]) -> Meant<'l> {
    let objects = levels.iter().flat_map(|&info| info.objects.iter().map(move |it| (info, it)));
    Meant { may_be_character: true, may_be_spawned: true, objects: objects.collect() }
}

/// The folded name of the prefab that it fires, if it does.
fn shots_of(entity: EntityRef) -> Option<Name> {
    entity.block::<Shooter>().map(|_| folded(&stock::prefab_of(entity)))
}
