//! What every world of one game shares.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use super::Compiler;
use super::chips::{Chip, ChipRuntime, Data, Part, Tree};
use super::generation::Generator;
use super::type_lookup::TypeIndex;
use crate::level::{Blueprint, digest, meanings, tags_and_ids};
use crate::{Analog, GameError, Input, Name, same_name};

/// Checked levels, ready to be played in any number of [`World`](crate::World)s. Cheap to clone.
#[derive(Clone)]
pub struct Game {
    pub(crate) levels: Arc<[Arc<Blueprint>]>,
    pub(crate) compiler: Arc<dyn Compiler>,
    /// Of `levels`, and replaced along with them.
    pub(crate) type_index: Arc<TypeIndex>,
    /// By level.
    pub(crate) generators: Option<Arc<BTreeMap<u16, Generator>>>,
    actions: Arc<[Name]>,
    /// Whether it reads each of [`Analog::ALL`].
    analog: [bool; Analog::ALL.len()],
    first_level: usize,
    chips: Option<Arc<Tree>>,
    /// As they start, in the order of their names.
    pub(super) values: Arc<Vec<(Name, Data)>>,
}

impl Game {
    pub(crate) fn of(levels: Arc<[Arc<Blueprint>]>, compiler: Arc<dyn Compiler>) -> Self {
        let actions = Input::NAMES.map(Name::new_static).into();
        Self {
            levels,
            compiler,
            type_index: Arc::default(),
            generators: None,
            actions,
            analog: Default::default(),
            first_level: 0,
            chips: None,
            values: Arc::default(),
        }
    }

    /// Adds the game's own actions to the stock ones. There may be 32 in all.
    pub fn with_actions<T: AsRef<str>>(
        mut self,
        names: impl IntoIterator<Item = T>,
    ) -> Result<Self, GameError> {
        for name in names {
            if self.action(name.as_ref()).is_none() {
                self.actions = self.actions.iter().cloned().chain([name.as_ref().into()]).collect();
            }
            if self.actions.len() > u32::BITS as usize {
                return Err(GameError::TooManyActions);
            }
        }
        Ok(self)
    }

    /// Says that the game reads these sticks, or the pointer. The window fills in no others.
    pub fn with_analog(mut self, read: impl IntoIterator<Item = Analog>) -> Self {
        read.into_iter().for_each(|which| self.analog[which as usize] = true);
        self
    }

    /// Gives one of the game's [values](crate::World::value) what it starts with.
    pub fn with_value(mut self, name: &str, value: impl Into<Data>) -> Self {
        let values = Arc::make_mut(&mut self.values);
        values.retain(|(known, _)| !same_name(known, name));
        let place = values.partition_point(|(known, _)| known.as_str() < name);
        values.insert(place, (name.into(), value.into()));
        self
    }

    /// The values that it [starts with](Self::with_value), in the order of their names.
    pub fn values(&self) -> impl Iterator<Item = (&str, &Data)> {
        self.values.iter().map(|(name, value)| (name.as_str(), value))
    }

    /// Adds a chip, after any others, to every world of this game. See [`chips`](crate::chips).
    pub fn with_chip(self, chip: impl Into<Part>) -> Self {
        Self { chips: Some(Tree::with_chip(self.chips.as_deref(), chip.into()).into()), ..self }
    }

    /// Sets the chip that runs the screens, such as the stock [`Flow`](crate::chips::Flow). It comes
    /// before the game's other chips, and goes on ticking when they are paused.
    pub fn with_flow(self, flow: impl Into<Part>) -> Self {
        Self { chips: Some(Tree::with_flow(self.chips.as_deref(), flow.into()).into()), ..self }
    }

    /// The first of the chips that it was given that is a `C`.
    pub(crate) fn chip<C: Chip>(&self) -> Option<&C> {
        self.chips.as_ref()?.chip()
    }

    /// The same game, with another chip in place of that one.
    pub(crate) fn replacing_chip<C: Chip>(self, chip: Part) -> Self {
        Self { chips: self.chips.as_ref().map(|tree| tree.replacing::<C>(&chip).into()), ..self }
    }

    /// Whether it was given a [flow](Self::with_flow). Without one, the action `pause` does nothing.
    pub fn has_flow(&self) -> bool {
        self.chips.as_ref().is_some_and(|tree| tree.has_flow())
    }

    /// Whether it has any chip but the stock flow, unaltered, and its [rules](Self::rules): any whose
    /// code might change what can be reached.
    pub fn has_own_chips(&self) -> bool {
        self.chips.as_ref().is_some_and(|tree| !tree.is_stock())
    }

    /// The name or the type of the first of those chips that may [affect
    /// motion](crate::chips::Chip::AFFECTS_MOTION).
    pub fn chip_affecting_motion(&self) -> Option<Name> {
        self.chips.as_ref()?.affecting_motion()
    }

    pub(crate) fn blank_chips(&self) -> Option<Box<ChipRuntime>> {
        self.chips.as_ref().map(|tree| Box::new(ChipRuntime::new(tree, self.players())))
    }

    /// Makes new worlds begin at this level.
    pub fn starting_at(self, level: usize) -> Result<Self, GameError> {
        self.levels.get(level).ok_or(GameError::UnknownLevel(level))?;
        Ok(Self { first_level: level, ..self })
    }

    /// The level at which new worlds begin.
    pub fn first_level(&self) -> usize {
        self.first_level
    }

    /// The action of this name, in any spelling.
    pub fn action(&self, name: &str) -> Option<Input> {
        self.actions().find(|(known, _)| same_name(known, name)).map(|(_, action)| action)
    }

    /// Every action, the stock ones first.
    pub fn actions(&self) -> impl Iterator<Item = (&str, Input)> {
        self.actions.iter().zip(0..).map(|(name, bit)| (name.as_str(), Input(1 << bit)))
    }

    /// The sticks and the pointer that it [reads](Self::with_analog).
    pub fn analog(&self) -> impl Iterator<Item = Analog> + use<> {
        let is_read = self.analog;
        Analog::ALL.into_iter().filter(move |&which| is_read[which as usize])
    }

    /// How many characters each level has.
    pub fn players(&self) -> usize {
        self.levels[0].players
    }

    /// The levels' names, in order.
    pub fn level_names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.levels.iter().map(|level| level.name.as_str())
    }

    /// The levels' [paths](crate::Level::path), in order. No two are the same.
    pub fn level_paths(&self) -> impl ExactSizeIterator<Item = &str> {
        self.levels.iter().map(|level| level.path.as_str())
    }

    /// Every tag and id that something has at the start, or can get from a type, some more than once.
    pub fn tags_and_ids(&self) -> impl Iterator<Item = &str> {
        tags_and_ids(&self.levels)
    }

    /// The index of the level of this name, in any spelling; or else of the one at this
    /// [path](crate::Level::path), with or without its extension.
    pub fn level_named(&self, name: &str) -> Option<usize> {
        meanings(name)
            .find_map(|alias| self.levels.iter().position(|it| it.aliases().contains(&alias)))
    }

    /// A digest of the levels, the actions, the values and the tree of chips, to tell a snapshot of some other game.
    pub(crate) fn fingerprint(&self) -> u64 {
        let levels: Vec<_> = self.levels.iter().map(|level| level.fingerprint()).collect();
        digest(&(
            levels,
            &*self.actions,
            &*self.values,
            self.chips.as_ref().map(|tree| tree.outline()),
        ))
    }

    /// For each level, a digest of where its entities and its terrain are.
    pub fn level_layouts(&self) -> impl Iterator<Item = u32> {
        self.levels.iter().map(|level| level.layout())
    }

    /// Whether both are clones of one game.
    pub fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.levels, &other.levels)
            && Arc::ptr_eq(&self.compiler, &other.compiler)
            && self.generators.as_ref().map(Arc::as_ptr)
                == other.generators.as_ref().map(Arc::as_ptr)
            && Arc::ptr_eq(&self.actions, &other.actions)
            && self.analog == other.analog
            && Arc::ptr_eq(&self.values, &other.values)
            && self.first_level == other.first_level
            && self.chips.as_ref().map(Arc::as_ptr) == other.chips.as_ref().map(Arc::as_ptr)
    }
}

impl fmt::Debug for Game {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_list().entries(self.level_names()).finish()
    }
}
