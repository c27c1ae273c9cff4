//! What lasts of a world, made coarse enough to list.
//!
//! Continue is a respawn, and the player may choose it at any moment. So whether the goal is lost
//! depends only on what lasts, and never on where the character is or how it moves.

use std::collections::BTreeSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use gamma_engine::blocks::{Crumbling, Key, Offer};
use gamma_engine::collision::Solidity;
use gamma_engine::{Change, Entity, EntityRef, Fixed, Layers, Name, Value, Vector, World, folded};

use super::waiting::drifted_away;
use crate::info::GameInfo;
use crate::search::Digester;
use crate::stock;

/// An open edge can be crossed anywhere, so ways in are told apart only by squares of this side.
const ENTRANCE_UNITS: i64 = 4;

/// A level, and where the character respawns in it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Base {
    pub(super) level: usize,
    pub(super) checkpoint: Option<Entity>,
    square: [i64; 2],
}

impl Base {
    pub(super) fn of(world: &World) -> Self {
        let Vector { x, y } = world.character().respawn_point().unwrap_or_default();
        let square = [x, y].map(|it| unit(it).div_euclid(ENTRANCE_UNITS));
        Self { level: world.level(), checkpoint: world.character().checkpoint(), square }
    }
}

/// A change to a level that opens no gate, and may take a step or a weight away.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Wear {
    Gone(Entity),
    Moved(Entity, Place),
    Cell(usize, usize),
    /// A platform that has kept its velocity for a long time.
    Adrift(Entity),
}

/// Where a crate lies.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Place {
    /// Of its centre. It has no row while it falls.
    column: i64,
    row: Option<i64>,
    is_against_wall: bool,
}

impl Place {
    pub(super) fn of(entity: EntityRef) -> Self {
        let centre = entity.bounds().center();
        let (around, mut is_against_wall) = (entity.bounds().moved((-Fixed::STEP, 0)), false);
        let around = around.swept((Fixed::STEP * 2, 0));
        entity.world_ref().each_overlapping(around, Layers::ALL, |other, _| {
            is_against_wall |= other.solidity() == Solidity::Solid && !other.is_body();
        });
        Self {
            column: unit(centre.x),
            row: entity.is_grounded().then(|| unit(centre.y)),
            is_against_wall,
        }
    }
}

#[derive(Clone, PartialEq)]
pub(super) struct Situation {
    pub(super) base: Base,
    /// A digest of the base and of all that opens a way: gates, keys, abilities, flags and bosses.
    pub(super) stage: u64,
    /// Of the level being played.
    pub(super) wear: BTreeSet<Wear>,
    /// More is better.
    pub(super) wealth: i32,
    /// How much of what pickups have given is no longer held.
    pub(super) spent: Fixed,
}

impl Situation {
    /// Whether it can buy, now and later, all that `other` can.
    pub(super) fn is_as_rich_as(&self, other: &Self) -> bool {
        self.wealth >= other.wealth && self.spent <= other.spent
    }

    /// Whether all that has been moved in `other` is in the same place here.
    pub(super) fn has_crates_of(&self, other: &Self) -> bool {
        !other.wear.difference(&self.wear).any(|it| matches!(it, Wear::Moved(..)))
    }

    /// How many pieces of wear are the player's doing.
    pub(super) fn damage(&self) -> usize {
        self.wear.iter().filter(|it| !matches!(it, Wear::Adrift(_))).count()
    }

    /// Whether it must be safe if `other` is.
    pub(super) fn is_no_worse_than(&self, other: &Self) -> bool {
        self.stage == other.stage
            && self.is_as_rich_as(other)
            && self.wear.is_subset(&other.wear)
            && self.has_crates_of(other)
    }
}

/// Reads the situations of one game.
pub(super) struct Reader<'a> {
    digester: Digester<'a>,
    /// What prices are paid in, folded.
    currencies: BTreeSet<Name>,
    start: &'a World,
}

impl<'a> Reader<'a> {
    pub(super) fn new(game_info: &'a GameInfo) -> Self {
        let mut currencies = BTreeSet::from([Name::from("score")]);
        for entity in game_info.entities() {
            let added = entity.block::<Offer>().into_iter().flat_map(|it| &it.adds);
            currencies.extend(added.map(|(name, _)| folded(name)));
        }
        Self { digester: Digester::new(game_info), currencies, start: game_info.start() }
    }

    pub(super) fn read(&self, world: &World) -> Situation {
        let (base, digests) = (Base::of(world), self.digester.of(world));
        let (mut changes, mut earned) = (digests.changes, earnings(world));
        let levels = 0..world.game().level_names().len();
        for level in levels.filter(|&it| it != world.level() && world.has_visited(it)) {
            let mut there = world.clone();
            there.load_level(level, "main").expect("every level has a main spawn");
            changes = changes.wrapping_add(self.digester.of(&there).changes);
            earned += earnings(&there);
        }
        let hasher = BuildHasherDefault::<DefaultHasher>::default();
        let cells = world.changed_cells().map(|(column, row, _)| Wear::Cell(column, row));
        let worn = world.changes().into_iter().filter_map(|(it, how)| wear(world.get(it)?, &how));
        let worn = worn.chain(drifted_away(world).map(Wear::Adrift));
        Situation {
            base,
            stage: hasher.hash_one((base, changes, digests.circumstances)),
            wear: worn.chain(cells).collect(),
            wealth: digests.wealth,
            spent: (self.holdings(self.start) + earned - self.holdings(world)).max(Fixed::ZERO),
        }
    }

    fn holdings(&self, world: &World) -> Fixed {
        self.currencies.iter().fold(Fixed::ZERO, |sum, it| sum + crate::search::amount(it, world))
    }
}

/// The sum of what the pickups that are gone from the level being played have given.
fn earnings(world: &World) -> Fixed {
    let gone = world.entities().filter(|&it| !it.is_alive() && stock::is_pickup(it));
    gone.fold(Fixed::ZERO, |sum, pickup| {
        let worth = pickup.spec().get("score").and_then(Value::as_number).unwrap_or(1.0);
        let score = if pickup.has_tag("score_collectable") { worth } else { 0.0 };
        let added = pickup.block::<Offer>().into_iter().flat_map(|it| &it.adds);
        added.fold(sum + score, |sum, (_, amount)| sum + *amount)
    })
}

fn wear(entity: EntityRef, change: &Change) -> Option<Wear> {
    let handle = entity.handle();
    let is_counted_elsewhere = stock::is_pickup(entity) || entity.block::<Key>().is_some();
    if entity.home().is_none() || entity.has_tag("character") || is_counted_elsewhere {
        None
    } else if entity.block::<Crumbling>().is_some() {
        crumbles_for_good(entity).then_some(Wear::Gone(handle))
    } else if change.alive == Some(false) {
        Some(Wear::Gone(handle))
    } else {
        change.at.map(|_| Wear::Moved(handle, Place::of(entity)))
    }
}

pub(super) fn crumbles_for_good(entity: EntityRef) -> bool {
    entity.block::<Crumbling>().is_some()
        && stock::number(entity.spec(), "crumbling", "regrow_time") == 0.0
}

fn unit(length: Fixed) -> i64 {
    length.steps().div_euclid(Fixed::STEPS_PER_UNIT)
}
