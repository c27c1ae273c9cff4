//! Presentation that follows a list by key, and so repairs itself after a rewind.

use std::collections::hash_map::Entry;
use std::hash::Hash;

use rustc_hash::FxHashMap;

/// Says what to keep for each item of a list. See [`Binder`].
#[expect(unused_variables, reason = "the names document the hooks")]
pub trait Driver<Item> {
    /// What tells an item from the others, from one update to the next.
    type Key;
    /// What is kept for an item: a sprite, a sound, an animation's clock.
    type Component;

    /// The item's key.
    fn key(&self, item: &Item) -> Self::Key;

    /// Whether the item counts. One that stops counting exits, and enters again if it starts.
    fn filter(&self, item: &Item) -> bool {
        true
    }

    /// Makes a newcomer's component. With none, the item gets neither `update` nor `exit`.
    fn enter(&mut self, item: &Item) -> Option<Self::Component>;

    /// Brings a component up to date, on every update, the one in which it entered included.
    fn update(&mut self, item: &Item, component: &mut Self::Component) {}

    /// Disposes of the component of an item that has gone.
    fn exit(&mut self, key: &Self::Key, component: Self::Component) {}
}

/// What one of a binder's several drivers keeps for an item.
///
/// Two to four drivers with one type of key are a [`Driver`] as a tuple, whose component is a tuple
/// of these. The first gives the keys. Each has its own filter, and they take turns at each item. An
/// item that starts or stops counting for only some of them enters or exits there among the updates.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Driven<Component> {
    /// Whether the item passes this driver's filter.
    counts: bool,
    component: Option<Component>,
}

impl<Component> Driven<Component> {
    /// The component, if this driver has made one.
    pub fn get(&self) -> Option<&Component> {
        self.component.as_ref()
    }

    /// As [`get`](Self::get), to change it.
    pub fn get_mut(&mut self) -> Option<&mut Component> {
        self.component.as_mut()
    }

    fn enter<Item>(driver: &mut impl Driver<Item, Component = Component>, item: &Item) -> Self {
        let counts = driver.filter(item);
        Self { counts, component: if counts { driver.enter(item) } else { None } }
    }

    fn update<Item>(&mut self, driver: &mut impl Driver<Item, Component = Component>, item: &Item) {
        if driver.filter(item) != self.counts {
            let (key, old) = (driver.key(item), std::mem::replace(self, Self::enter(driver, item)));
            old.component.into_iter().for_each(|component| driver.exit(&key, component));
        }
        self.component.iter_mut().for_each(|component| driver.update(item, component));
    }
}

macro_rules! several_drivers {
    ($($driver:ident $place:tt),*) => {
        impl<Item, Key, $($driver: Driver<Item, Key = Key>),*> Driver<Item> for ($($driver),*) {
            type Key = Key;
            type Component = ($(Driven<$driver::Component>),*);

            fn key(&self, item: &Item) -> Key {
                self.0.key(item)
            }

            fn filter(&self, item: &Item) -> bool {
                $(self.$place.filter(item))||*
            }

            fn enter(&mut self, item: &Item) -> Option<Self::Component> {
                Some(($(Driven::enter(&mut self.$place, item)),*))
            }

            fn update(&mut self, item: &Item, all: &mut Self::Component) {
                $(all.$place.update(&mut self.$place, item);)*
            }

            fn exit(&mut self, key: &Key, all: Self::Component) {
                $(all.$place.component.into_iter().for_each(|it| self.$place.exit(key, it));)*
            }
        }
    };
}

several_drivers!(A 0, B 1);
several_drivers!(A 0, B 1, C 2);
several_drivers!(A 0, B 1, C 2, D 3);

/// Keeps a component for each item of a changing list, by comparing the list with the one before.
///
/// It belongs outside the world and its snapshots. Whatever the world turns into, by a tick or by a
/// rewind, one [`update`](Self::update) matches it. It can have [several drivers](Driven).
///
/// ```
/// use gamma_engine::chips::{Binder, Driver};
///
/// struct Ages;
///
/// impl Driver<char> for Ages {
///     type Key = char;
///     type Component = u32;
///
///     fn key(&self, letter: &char) -> char {
///         *letter
///     }
///
///     fn enter(&mut self, _: &char) -> Option<u32> {
///         Some(0)
///     }
///
///     fn update(&mut self, _: &char, age: &mut u32) {
///         *age += 1;
///     }
/// }
///
/// let mut binder = Binder::new();
/// binder.update(|| "ab".chars(), &mut Ages);
/// binder.update(|| "bc".chars(), &mut Ages);
/// assert_eq!(binder.iter().collect::<Vec<_>>(), [(&'b', &2), (&'c', &1)]);
/// ```
pub struct Binder<Key, Component> {
    /// One for each item of the latest list that passed the filter, in order.
    slots: Vec<Slot<Key, Component>>,
    /// Where in `slots` each key first stands.
    places: FxHashMap<Key, usize>,
    /// Empty between updates; kept for their memory.
    spare_slots: Vec<Slot<Key, Component>>,
    spare_places: FxHashMap<Key, usize>,
}

struct Slot<Key, Component> {
    key: Key,
    component: Option<Component>,
    is_new: bool,
}

impl<Key, Component> Default for Binder<Key, Component> {
    fn default() -> Self {
        Self {
            slots: Vec::new(),
            places: FxHashMap::default(),
            spare_slots: Vec::new(),
            spare_places: FxHashMap::default(),
        }
    }
}

impl<Key: Clone + Eq + Hash, Component> Binder<Key, Component> {
    /// A binder that has seen nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// Runs all exits, then all enters, then all updates, each in the order of its list.
    ///
    /// `items` is called more than once, and must give the same list each time. An item whose key an
    /// earlier one has is skipped. Once warm, this allocates nothing.
    pub fn update<Items: IntoIterator>(
        &mut self,
        items: impl Fn() -> Items,
        driver: &mut impl Driver<Items::Item, Key = Key, Component = Component>,
    ) {
        let keys =
            || items().into_iter().filter(|item| driver.filter(item)).map(|item| driver.key(&item));
        let mut known = self.slots.iter();
        let is_unchanged = keys().all(|key| known.next().is_some_and(|slot| slot.key == key));
        if !is_unchanged || known.next().is_some() {
            self.rearrange(keys());
            for Slot { key, component, .. } in self.spare_slots.drain(..) {
                component.into_iter().for_each(|component| driver.exit(&key, component));
            }
            self.each_slot(items(), driver, |driver, item, slot| {
                if std::mem::take(&mut slot.is_new) {
                    slot.component = driver.enter(item);
                }
            });
        }
        self.each_slot(items(), driver, |driver, item, slot| {
            slot.component.iter_mut().for_each(|component| driver.update(item, component));
        });
    }

    /// The component of the item with this key.
    pub fn get(&self, key: &Key) -> Option<&Component> {
        self.slots[*self.places.get(key)?].component.as_ref()
    }

    /// As [`get`](Self::get), to change it.
    pub fn get_mut(&mut self, key: &Key) -> Option<&mut Component> {
        self.slots[*self.places.get(key)?].component.as_mut()
    }

    /// Every component, in the order of the latest list.
    pub fn iter(&self) -> impl Iterator<Item = (&Key, &Component)> {
        self.slots.iter().filter_map(|slot| Some((&slot.key, slot.component.as_ref()?)))
    }

    /// Lays the slots out for `keys`, and leaves in `spare_slots` the components of what has gone.
    fn rearrange(&mut self, keys: impl Iterator<Item = Key>) {
        std::mem::swap(&mut self.slots, &mut self.spare_slots);
        std::mem::swap(&mut self.places, &mut self.spare_places);
        for key in keys {
            let mut slot = Slot { key: key.clone(), component: None, is_new: false };
            if let Entry::Vacant(place) = self.places.entry(key) {
                place.insert(self.slots.len());
                match self.spare_places.get(&slot.key) {
                    Some(&old) => slot.component = self.spare_slots[old].component.take(),
                    None => slot.is_new = true,
                }
            }
            self.slots.push(slot);
        }
        self.spare_places.clear();
    }

    fn each_slot<Item, D: Driver<Item>>(
        &mut self,
        items: impl IntoIterator<Item = Item>,
        driver: &mut D,
        mut visit: impl FnMut(&mut D, &Item, &mut Slot<Key, Component>),
    ) {
        let mut slots = self.slots.iter_mut();
        for item in items {
            if driver.filter(&item)
                && let Some(slot) = slots.next()
            {
                visit(driver, &item, slot);
            }
        }
    }
}
