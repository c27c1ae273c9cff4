//! Putting chips together.

use std::any::{TypeId, type_name};
use std::sync::{Arc, OnceLock};

use serde::de::DeserializeOwned;

use super::{Chip, Data, Recipe, Script};
use crate::Name;
use crate::storage::{Column, new_column};

/// A chip with its children and options: a branch of the tree. [`Compose`] makes one of any chip.
#[derive(Clone)]
pub struct Part {
    pub(super) script: Arc<dyn Script>,
    pub(super) chip_type: ChipType,
    pub(super) options: Options,
    pub(super) children: Vec<Part>,
    pub(super) recipes: Vec<Arc<Recipe>>,
}

/// What follows from the type of a chip.
#[derive(Clone, Copy)]
pub(super) struct ChipType {
    pub(super) path: &'static str,
    pub(super) starts_children: bool,
    pub(super) ticks_late: bool,
    affects_motion: bool,
    pub(super) has_state: bool,
    /// The type of the column that holds its state.
    pub(super) column: TypeId,
    pub(super) new_column: fn() -> Box<dyn Column>,
}

#[derive(Clone, Default)]
pub(crate) struct Options {
    pub(super) name: Option<Name>,
    pub(super) signal: Option<Name>,
    pub(super) is_spare: bool,
    pub(super) is_networked: bool,
    pub(super) freezes: bool,
    pub(super) lasts: bool,
    /// Whether it and what it makes have been declared not to affect motion.
    is_motionless: bool,
    pub(super) overhears: Vec<Name>,
    /// Whether it is the stock flow with nothing changed, or a game's rules.
    pub(crate) is_stock: bool,
    /// A digest of settings that came from files, which tells a snapshot of a game whose files differ.
    pub(crate) digest: u64,
}

impl<C: Chip> From<C> for Part {
    fn from(chip: C) -> Self {
        let chip_type = ChipType {
            path: type_name::<C>(),
            starts_children: C::STARTS_CHILDREN,
            ticks_late: C::LATE_TICK,
            affects_motion: C::AFFECTS_MOTION,
            has_state: size_of::<C::State>() > 0,
            column: TypeId::of::<Vec<C::State>>(),
            new_column: new_column::<C::State>,
        };
        Self {
            script: Arc::new(chip),
            chip_type,
            options: Options::default(),
            children: Vec::new(),
            recipes: Vec::new(),
        }
    }
}

impl Part {
    /// The first chip of this branch that may affect motion. What a recipe builds cannot be known beforehand.
    pub(super) fn affecting_motion(&self) -> Option<Name> {
        let may_affect = self.chip_type.affects_motion || !self.recipes.is_empty();
        match self.options {
            Options { is_stock: true, .. } => None,
            Options { is_motionless: false, .. } if may_affect => Some(self.label()),
            _ => self.children.iter().find_map(Self::affecting_motion),
        }
    }

    /// Its name or, failing that, its type's.
    pub(super) fn label(&self) -> Name {
        let path = self.chip_type.path.split('<').next().unwrap_or_default();
        let type_name = path.rsplit("::").next().unwrap_or(path);
        self.options.name.clone().unwrap_or(Name::new_static(type_name))
    }
}

/// Puts chips together. It is implemented for every [`Chip`] and [`Part`].
pub trait Compose: Into<Part> {
    /// Adds a child, after any others.
    fn with(self, child: impl Into<Part>) -> Part {
        let mut part = configure(self, |_| ());
        part.children.push(child.into());
        part
    }

    /// Gives it a recipe, from which any number of children can be [made](super::Context::make)
    /// during play, each with its own settings. They have the recipe's name unless they are given one.
    ///
    /// `build` must depend on the settings alone, since it runs again when a snapshot is loaded. If it
    /// takes `()` it runs only once, and making a chip allocates nothing.
    ///
    /// ```
    /// use gamma_engine::chips::*;
    ///
    /// let fuses = On::new("light", |cx, message| _ = cx.make("fuse", message.data.clone()))
    ///     .makes("fuse", |seconds: f64| {
    ///         let bang = Run::new(|cx| cx.world.show_caption("Bang!", 1));
    ///         Sequence::new().with(Wait::seconds(seconds)).with(bang)
    ///     });
    /// ```
    fn makes<S: DeserializeOwned + 'static, P: Into<Part>>(
        self,
        name: &str,
        build: impl Fn(S) -> P + Send + Sync + 'static,
    ) -> Part {
        let is_constant = TypeId::of::<S>() == TypeId::of::<()>();
        let build = move |settings: &Data| {
            let settings = if is_constant { &Data::None } else { settings };
            Some(build(settings.read()?).into())
        };
        let built = is_constant.then(OnceLock::new);
        let mut part = configure(self, |_| ());
        part.recipes.push(Recipe { name: name.into(), build: Box::new(build), built }.into());
        part
    }

    /// Gives it a name, by which it is addressed, added, removed, paused, or entered as a state.
    fn named(self, name: &str) -> Part {
        configure(self, |options| options.name = Some(name.into()))
    }

    /// Makes it end with a signal of this name, whatever name it gives itself.
    fn signal(self, name: &str) -> Part {
        configure(self, |options| options.signal = Some(name.into()))
    }

    /// Leaves it inactive when its parent starts, until it is [added](super::Context::add).
    fn spare(self) -> Part {
        configure(self, |options| options.is_spare = true)
    }

    /// Lets it also receive the messages of this kind that are addressed to others.
    fn overhearing(self, kind: &str) -> Part {
        configure(self, |options| options.overhears.push(kind.into()))
    }

    /// Lets it receive messages from other machines, which no chip does unless it is asked to.
    fn networked(self) -> Part {
        configure(self, |options| options.is_networked = true)
    }

    /// Makes its state, and whether it has ended, part of what [lasts](crate::World::progress). Saves
    /// know it by its name. One that was made is made again, with its settings and its tie.
    fn lasting(self) -> Part {
        configure(self, |options| options.lasts = true)
    }

    /// Declares that it does not [affect motion](Chip::AFFECTS_MOTION), nor does anything that its
    /// recipes build. This is for a chip that is made of a closure, or has recipes.
    fn motionless(self) -> Part {
        configure(self, |options| options.is_motionless = true)
    }

    /// Holds the world still for as long as it runs. Chips go on ticking.
    fn freezing(self) -> Part {
        configure(self, |options| options.freezes = true)
    }
}

impl<T: Into<Part>> Compose for T {}

pub(crate) fn configure(part: impl Into<Part>, change: impl FnOnce(&mut Options)) -> Part {
    let mut part = part.into();
    part.options.is_stock = false;
    change(&mut part.options);
    part
}
