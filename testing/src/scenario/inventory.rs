//! What a game has in it, gathered once for all the scenarios that play it.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use gamma_engine::collision::Solidity;
use gamma_engine::rules::Gifts;
use gamma_engine::{Blocks, EntityRef, Game, Name, Spec, World, folded};

/// Every level of a game at its start, and every kind of entity that can be in one.
pub(super) struct Inventory {
    pub(super) levels: Vec<World>,
    pub(super) types: Vec<EntityType>,
    /// What rules or `grants` may give to some entity, or put in a cell.
    pub(super) gifts: Vec<EntityType>,
    given: Gifts,
    /// Blocks, closures and chips of a game's own can give anything any event or any tag, so little
    /// can be ruled out in a game that has them.
    pub(super) has_own_code: bool,
    /// With rules or `grants`, anything may become any type, and so have any event or any of these tags, folded.
    tags_with_rules: Option<HashSet<Name>>,
}

/// What is known of some entities before play begins.
#[derive(Clone)]
pub(super) struct EntityType {
    pub(super) spec: Arc<Spec>,
    pub(super) is_solid: bool,
    pub(super) is_prefab: bool,
    pub(super) is_terrain: bool,
}

impl Inventory {
    pub(super) fn new(game: &Game, has_own_blocks: bool) -> Self {
        let levels: Vec<_> = each_level(game).collect();
        let (mut types, mut seen) = (Vec::new(), HashSet::new());
        for world in &levels {
            let placed = world.entities().chain(world.terrains());
            let distinct =
                placed.filter(|it| seen.insert((&raw const *it.spec(), it.is_terrain())));
            types.extend(distinct.map(EntityType::from));
            types.extend(
                world.prefabs().map(|(_, spec, _)| EntityType::made_in_play(spec.clone().into())),
            );
        }
        let (blocks, given) = (Blocks::new(), game.gifts());
        let grants = types.iter().any(|it| it.spec.get("grants").is_some());
        let can_change = grants || !game.rules().is_empty();
        let specs = given.specs().filter(|_| can_change);
        let gifts = Vec::from_iter(specs.cloned().map(EntityType::made_in_play));
        let stock: Vec<_> = blocks.iter().map(|block| block.apply(Spec::new())).collect();
        let stock: BTreeSet<_> = stock.iter().flat_map(Spec::behaviours).collect();
        let has_own_behaviour = types
            .iter()
            .chain(&gifts)
            .flat_map(|it| it.spec.behaviours())
            .any(|name| !stock.contains(&name));
        let has_own_code = has_own_blocks || has_own_behaviour || game.has_own_chips();
        let mut inventory =
            Self { levels, types, gifts, given, has_own_code, tags_with_rules: None };
        inventory.tags_with_rules = can_change.then(|| {
            let of_blocks = stock.iter().flatten().copied();
            inventory.tags().into_iter().chain(of_blocks).map(folded).collect()
        });
        inventory
    }

    /// Whether only stock blocks act in the game, so that what can happen to each type is known.
    pub(super) fn is_predictable(&self) -> bool {
        !self.has_own_code && self.tags_with_rules.is_none()
    }

    /// Whether play can give something `health`. A game's own code may apply any of its types.
    pub(super) fn can_give_health(&self) -> bool {
        let defined = self.levels.iter().flat_map(World::types).map(|it| it.1);
        let prefabs = self.levels.iter().flat_map(World::prefabs).map(|it| it.1);
        let by_code = defined.chain(prefabs).filter(|_| self.has_own_code);
        self.given.specs().map(|it| &**it).chain(by_code).any(|it| it.get("health").is_some())
    }

    /// The entities with this id, at most one in each level.
    pub(super) fn find(&self, id: &str) -> impl Iterator<Item = EntityRef<'_>> {
        self.levels.iter().filter_map(move |world| world.find(id))
    }

    /// Whether an id can only mean entities that a level starts with. In a level that has fewer
    /// entities, a number such as `#7` may come to mean something spawned.
    pub(super) fn is_placed(&self, id: &str) -> bool {
        !id.starts_with('#') || self.find(id).count() == self.levels.len()
    }

    /// The tags of the engine, and those that anything has at its start or is given.
    pub(super) fn tags(&self) -> BTreeSet<&str> {
        let entities = self.levels.iter().flat_map(World::entities);
        let mut tags: BTreeSet<_> = Blocks::tags().map(|(tag, _)| tag).collect();
        tags.extend(Blocks::tags_of_play().map(|(tag, _)| tag));
        let ids: HashSet<_> = entities.map(|it| it.id()).collect();
        let names = self.levels.iter().take(1).flat_map(|world| world.game().tags_and_ids());
        tags.extend(names.filter(|name| !ids.contains(*name)));
        tags.extend(self.given.tags());
        tags
    }

    /// Whether entities of a type can ever have a tag, or with `present` false ever lack it.
    pub(super) fn can_have(&self, entity: &EntityType, tag: &str, present: bool) -> bool {
        let is_set_by_block = Blocks::tags_of_play().any(|(known, blocks)| {
            gamma_engine::same_name(known, tag) && blocks.iter().any(|it| entity.has_block(it))
        });
        let is_key = |key: &EntityType| {
            let opens = key.spec.get("opens").and_then(|it| it.as_text()).unwrap_or("gate");
            let carried = gamma_engine::blocks::Key::tag(opens);
            key.has_block("key") && gamma_engine::same_name(&carried, tag)
        };
        self.has_own_code
            || self.tags_with_rules.as_ref().is_some_and(|tags| tags.contains(&folded(tag)))
            || entity.spec.has_tag(tag) == present
            || is_set_by_block
            || (entity.is("character") && self.types.iter().chain(&self.gifts).any(is_key))
    }
}

impl From<EntityRef<'_>> for EntityType {
    fn from(entity: EntityRef) -> Self {
        Self {
            spec: entity.spec().clone().into(),
            is_solid: entity.solidity() != Solidity::Open,
            is_prefab: false,
            is_terrain: entity.is_terrain(),
        }
    }
}

impl EntityType {
    fn made_in_play(spec: Arc<Spec>) -> Self {
        Self { spec, is_solid: true, is_prefab: true, is_terrain: false }
    }

    /// Whether it starts with this tag.
    pub(super) fn is(&self, tag: &str) -> bool {
        self.spec.has_tag(tag)
    }

    /// The field `health` brings its block with it.
    pub(super) fn has_block(&self, name: &str) -> bool {
        self.spec.behaviours().any(|block| block == Some(name))
            || (name == "health" && self.spec.get(name).is_some())
    }

    /// Whether it is a dynamic or a kinematic body.
    pub(super) fn moves(&self) -> bool {
        let is_driven = ["path", "travel", "velocity"].iter().any(|it| self.spec.get(it).is_some());
        self.spec.is_body() || is_driven || self.is_prefab
    }
}

/// Each level of a game, at its start.
pub(crate) fn each_level(game: &Game) -> impl Iterator<Item = World> {
    (0..).map_while(|level| game.clone().starting_at(level).ok()).map(|game| World::new(&game))
}
