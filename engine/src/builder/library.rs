//! Making archetypes during play, from the names of a game's types and blocks.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, LazyLock, OnceLock};

use super::checks::check_variant;
use super::compile::STOCK_FIELDS;
use super::implied::{IMPLIED, implied_blocks};
use super::{LevelError, MAX_PROBLEMS, Problems, Subject};
use crate::level::{Archetype, Blueprint, Compiled, Origin, SavedSpec, Step, VariantKey, read_id};
use crate::spec::{Attachment, FieldError, Outline, Reference, Target};
use crate::world::Compiler;
use crate::{
    Blocks, Character, Fields, Game, GameError, Json, Name, Platform, Spec, Value, Vector, folded,
    same_name,
};

/// The fields that an entity keeps when it is turned into a type that lacks them.
const KEPT_FIELDS: [&str; 5] = ["health", "invulnerability", "limit_left", "limit_right", "player"];

static STOCK: LazyLock<Blocks> = LazyLock::new(Blocks::new);

/// The blocks that a game can name in play.
#[derive(Default)]
pub(super) struct Library {
    /// `None` for the stock ones.
    blocks: Option<Blocks>,
    /// By folded name: each block that `blocks` or a level uses. Made when first wanted.
    attachments: OnceLock<BTreeMap<Name, Attachment>>,
    /// All that those read.
    fields: OnceLock<BTreeSet<&'static str>>,
}

impl Game {
    /// Sets the blocks that can be [applied](crate::EntityMut::apply) by name, and that a spec may
    /// have when it is [spawned](crate::World::spawn_spec). Without this, they are the stock blocks
    /// and any that the levels use.
    pub fn with_blocks(mut self, blocks: Blocks) -> Self {
        self.compiler = Arc::new(Library { blocks: Some(blocks), ..Library::default() });
        self
    }

    /// The blocks that it was [given](Self::with_blocks), or else the stock ones.
    pub fn blocks(&self) -> &Blocks {
        self.compiler.blocks()
    }

    /// Reports each name in a field such as `grants` that is neither a type of its level nor one of
    /// the game's blocks. [`new`](Self::new) cannot, since [`with_blocks`](Self::with_blocks) comes later.
    pub fn check_types(&self) -> Result<(), Problems> {
        let mut problems = Vec::new();
        for (number, level) in self.levels.iter().enumerate() {
            let references = level.archetypes.iter().flat_map(|it| &it.references);
            let unknown = references.filter(|Reference { name, target, .. }| {
                *target == Target::Type
                    && !level.has_type(name)
                    && !self.compiler.has_block(self, name)
            });
            for Reference { field, name, .. } in unknown.take(MAX_PROBLEMS) {
                let types = level.types.keys().chain(level.prefabs.iter().map(|it| &it.name));
                let known = STOCK.iter().map(|it| it.name).chain(types.map(Name::as_str));
                let error =
                    FieldError::new(field, format!("`{field}` names an unknown type, `{name}`"));
                problems.push(LevelError::new(
                    number,
                    Subject::Level,
                    error.suggesting(name, known),
                ));
            }
        }
        problems.dedup();
        if problems.is_empty() { Ok(()) } else { Err(Problems(problems)) }
    }
}

impl Library {
    fn attachments(&self, game: &Game) -> &BTreeMap<Name, Attachment> {
        self.attachments.get_or_init(|| {
            let placed = game.levels.iter().flat_map(|level| &level.archetypes).map(|it| &it.spec);
            let types = game.levels.iter().flat_map(|level| level.types.values());
            let used = placed.chain(types).flat_map(|spec| spec.attachments.iter().cloned());
            let named = self.blocks().iter().flat_map(|it| it.apply(Spec::new()).attachments);
            let implied = IMPLIED.map(|it| (it.attachment)());
            let all = implied.into_iter().chain(used).chain(named);
            all.filter_map(|it| Some((folded(it.name?), it))).collect()
        })
    }

    /// Passes a spec through the block of this name, if there is one.
    fn block(&self, game: &Game, name: &str, spec: &Spec) -> Option<Spec> {
        match self.blocks().get(name) {
            Some(block) => Some(block.apply(spec.clone())),
            None => Some(self.attachments(game).get(&folded(name))?.apply?(spec.clone())),
        }
    }

    /// The spec of a type, with its size if it has one, or else what a block makes of an empty spec.
    fn named(&self, game: &Game, level: &Blueprint, name: &str) -> Option<Spec> {
        game.type_in(level, name).or_else(|| self.block(game, name, &Spec::new()))
    }

    /// A block that the game no longer has is left out.
    fn restore(&self, game: &Game, saved: &SavedSpec) -> Spec {
        let fields = saved.fields.read::<BTreeMap<Name, Value>>().unwrap_or_default();
        let mut spec = fields.into_iter().fold(Spec::new(), |spec, it| spec.set(&it.0, it.1));
        spec.add_tags(&saved.tags);
        let blocks = saved.blocks.iter().filter_map(|it| self.attachments(game).get(&folded(it)));
        blocks.cloned().fold(spec, Spec::attach)
    }

    fn turn(&self, game: &Game, level: &Blueprint, before: Spec, name: &str) -> Spec {
        let Some(mut spec) = self.named(game, level, name) else { return before };
        let mut size = spec.take_placing();
        size.remove("id");
        let has_size = size.fields().next().is_some();
        for (field, value) in before.fields() {
            let is_size = !has_size && ["width", "height"].contains(&field);
            if is_size || field == "id" || KEPT_FIELDS.contains(&field) {
                spec = spec.or(field, value.clone());
            }
        }
        // As in level files, a type with no block is a platform.
        let is_bare = !spec.has_tag("shape") && spec.behaviours().next().is_none();
        let spec = spec.overlaid(size);
        match before.has_tag("character") {
            true => without_platform(spec).character(),
            false if is_bare => spec.platform(),
            false => spec,
        }
    }

    fn step(&self, game: &Game, level: &Blueprint, spec: Spec, step: &Step) -> Spec {
        let overlay = |spec: Spec, mut other: Spec| {
            other.take_placing();
            spec.overlaid(other)
        };
        match step {
            Step::ApplySpec(saved) => overlay(spec, self.restore(game, saved)),
            Step::Apply(name) => match game.type_in(level, name) {
                Some(other) if spec.has_tag("character") => overlay(spec, without_platform(other)),
                Some(other) => overlay(spec, other),
                None => self.block(game, name, &spec).unwrap_or(spec),
            },
            Step::TakeOff(name) => self.take_off(game, level, spec, name),
        }
    }

    /// A [`Block`](crate::Block) takes only its behaviour, its tag and any fields that imply it. Anything else takes
    /// all that it would give, but for what makes the entity a body or a character, and what its other
    /// types give too.
    fn take_off(&self, game: &Game, level: &Blueprint, mut spec: Spec, name: &str) -> Spec {
        let is_it = |it: &Attachment| it.name.is_some_and(|it| same_name(it, name));
        if let Some(implied) = IMPLIED.iter().find(|it| same_name(it.name, name)) {
            spec.take_fields(|field| implied.fields.contains(&field));
        }
        if self.attachments(game).contains_key(&folded(name)) {
            spec.attachments.retain(|it| !is_it(it));
            spec.tags.retain(|tag| !same_name(tag, name));
            return spec;
        }
        let mut given = self.named(game, level, name).unwrap_or_default();
        // What it has in common with a type that it is not of is its own.
        if game.level_with_type(level, name).is_some() && given.has_tag(name) && !spec.has_tag(name)
        {
            return spec;
        }
        given.take_placing();
        let others = spec.tags.iter().filter(|tag| !given.has_tag(tag));
        let others =
            others.filter_map(|tag| game.type_in(level, tag)).filter(|it| !it.has_tag(name));
        let others = others.fold(Spec::new(), Spec::overlaid);
        let needed = others.clone();
        let needed = if spec.has_tag("character") { needed.character() } else { needed };
        let is_needed = |tag: &str| {
            needed.has_tag(tag) || ["shape", "moveable"].contains(&tag) && !same_name(tag, name)
        };
        spec.attachments
            .retain(|it| !given.attachments.contains(it) || needed.attachments.contains(it));
        spec.tags.retain(|tag| !given.has_tag(tag) || is_needed(tag));
        for (field, value) in given.fields() {
            if spec.get(field) == Some(value) {
                spec.remove(field);
                spec = others
                    .get(field)
                    .into_iter()
                    .fold(spec, |spec, it| spec.set(field, it.clone()));
            }
        }
        spec
    }
}

/// A type that has a size and no block is spawned as a platform, but it makes no character one.
fn without_platform(mut spec: Spec) -> Spec {
    if !spec.has_tag("moveable") {
        spec.tags.retain(|tag| tag != "platform");
    }
    spec
}

impl Compiler for Library {
    fn blocks(&self) -> &Blocks {
        self.blocks.as_ref().unwrap_or_else(|| &STOCK)
    }

    fn has_block(&self, game: &Game, name: &str) -> bool {
        self.blocks().get(name).is_some() || self.attachments(game).contains_key(&folded(name))
    }

    fn save(&self, game: &Game, level: &Blueprint, spec: &Spec) -> Result<SavedSpec, GameError> {
        if spec.behaviours().any(|name| name.is_none()) {
            return Err(GameError::Closure);
        }
        let attachments = self.attachments(game);
        let blocks = spec.attachments.iter().map(|block| {
            let name = block.name.unwrap_or_default();
            let is_known = attachments.get(&folded(name)) == Some(block);
            is_known.then(|| name.into()).ok_or_else(|| GameError::UnknownBlock(name.into()))
        });
        let blocks = blocks.collect::<Result<_, _>>()?;
        let own = self.fields.get_or_init(|| {
            let all: Vec<_> = attachments.values().cloned().collect();
            Attachment::fields_of(&all).iter().map(|field| field.name).collect()
        });
        let is_unknown = |name: &str| !STOCK_FIELDS.contains(name) && !own.contains(name);
        let mut names = spec.fields().map(|(name, _)| name);
        if let Some(name) = names.find(|name| !level.keeps_unknown_fields && is_unknown(name)) {
            let known = own.iter().copied().chain(STOCK_FIELDS.iter().map(Name::as_str));
            let error = FieldError::general(format!("unknown field `{name}`"));
            return Err(error.suggesting(name, known).into());
        }
        let fields = Json::of(&spec.fields().collect::<BTreeMap<_, _>>());
        match fields.read::<BTreeMap<Name, Value>>() {
            Some(_) => Ok(SavedSpec { tags: spec.tags.clone(), blocks, fields }),
            None => Err(FieldError::general("every number in a spec must be finite").into()),
        }
    }

    fn spec(&self, game: &Game, level: &Blueprint, key: &VariantKey) -> Spec {
        let mut spec = match &key.origin {
            Origin::Placed(at) => {
                level.archetype(level.placed[*at as usize].archetype).spec.clone()
            }
            Origin::Prefab(number) => level.prefabs[*number as usize].spec(level),
            Origin::Spec(saved) => self.restore(game, saved),
            Origin::Terrain => Spec::new(),
        };
        if let Some(name) = &key.form.turned_into {
            spec = self.turn(game, level, spec, name);
        }
        key.form.steps.iter().fold(spec, |spec, step| self.step(game, level, spec, step))
    }

    fn compile(
        &self,
        game: &Game,
        level: &Blueprint,
        key: VariantKey,
    ) -> Result<Compiled, GameError> {
        let (mut spec, mut layers) = (self.spec(game, level, &key), level.layers.clone());
        let placing = spec.take_placing();
        let mut fields = Fields::of(&placing);
        let (outline, id) = (Outline::read(&mut fields), read_id(&mut fields));
        let needs_size = matches!(key.origin, Origin::Spec(_) | Origin::Prefab(_))
            || placing.fields().any(|(name, _)| name != "id");
        let outline = match key.origin {
            Origin::Terrain => outline.or_size(Vector::new(1, 1)),
            _ => outline,
        };
        let bounds = outline.or_position(|_| Vector::ZERO);
        let size = needs_size.then(|| bounds.bounds(&mut fields)).flatten().map(|it| it.size());
        let implied = implied_blocks(&spec);
        let mut archetype = Archetype::new(spec, &implied, &mut layers);
        if let Some(error) = fields.errors.iter().chain(&archetype.errors).next() {
            return Err(error.clone().into());
        }
        let fills_cell = size.is_none_or(|size| size == Vector::new(1, 1));
        if key.origin == Origin::Terrain && !(fills_cell && archetype.can_be_terrain()) {
            return Err(GameError::NotTerrain(key.form.turned_into.unwrap_or_default()));
        }
        let borrows = key.form.given_names().any(|name| game.is_borrowed(level, name));
        check_variant(game, level, &mut archetype, borrows)?;
        Ok(Compiled { key, size, id, archetype, layers })
    }
}
