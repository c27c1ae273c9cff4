//! A branch of chips laid out flat, parents first. It never changes, so worlds share it.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::part::{ChipType, Options};
use super::{Data, Part, Recipe, Script};
use crate::Name;

#[derive(Default)]
pub(super) struct Plan {
    /// The top of the branch is the first.
    pub(super) nodes: Vec<Node>,
    /// The nodes of each name, in order.
    pub(super) names: FxHashMap<Name, Vec<usize>>,
    /// The recipes of each name, with the nodes that have them, in order.
    pub(super) recipes: FxHashMap<Name, Vec<(usize, Arc<Recipe>)>>,
    /// The nodes that overhear each kind of message.
    pub(super) overhearing: Vec<(Name, usize)>,
    /// The nodes that have a late tick.
    pub(super) late: Vec<usize>,
    /// The nodes that last, each with how many of those before it have its label.
    pub(super) lasting: Vec<(usize, u32)>,
}

pub(super) struct Node {
    pub(super) script: Arc<dyn Script>,
    pub(super) chip_type: ChipType,
    pub(super) options: Options,
    /// Its name or, failing that, its type's.
    pub(super) label: Name,
    pub(super) parent: Option<usize>,
    /// Its place among its parent's children.
    pub(super) number: usize,
    pub(super) children: Vec<usize>,
}

impl Plan {
    pub(super) fn new(top: Part) -> Self {
        let mut plan = Self::default();
        plan.place(top, None, 0);
        let mut counts = FxHashMap::<&Name, u32>::default();
        for (node, rank) in &mut plan.lasting {
            let count = counts.entry(&plan.nodes[*node].label).or_default();
            *rank = std::mem::replace(count, *count + 1);
        }
        plan
    }

    pub(super) fn named(&self, name: &str) -> &[usize] {
        self.names.get(name).map_or(&[], Vec::as_slice)
    }

    pub(super) fn recipes_named(&self, name: &str) -> &[(usize, Arc<Recipe>)] {
        self.recipes.get(name).map_or(&[], Vec::as_slice)
    }

    fn place(&mut self, part: Part, parent: Option<usize>, number: usize) -> usize {
        let label = part.label();
        let Part { script, chip_type, options, children, recipes } = part;
        let me = self.nodes.len();
        if let Some(name) = &options.name {
            self.names.entry(name.clone()).or_default().push(me);
        }
        for recipe in recipes {
            self.recipes.entry(recipe.name.clone()).or_default().push((me, recipe));
        }
        self.overhearing.extend(options.overhears.iter().map(|kind| (kind.clone(), me)));
        self.late.extend(chip_type.ticks_late.then_some(me));
        self.lasting.extend(options.lasts.then_some((me, 0)));
        let node = Node { script, chip_type, options, label, parent, number, children: Vec::new() };
        self.nodes.push(node);
        let place = |(child, number)| self.place(child, Some(me), number);
        self.nodes[me].children = children.into_iter().zip(0..).map(place).collect();
        me
    }
}

impl Recipe {
    /// What it builds from these settings, unless they are not of its type.
    pub(super) fn plan(&self, settings: &Data) -> Option<Arc<Plan>> {
        let build = || {
            let mut part = (self.build)(settings)?;
            part.options.name.get_or_insert_with(|| self.name.clone());
            Some(Arc::new(Plan::new(part)))
        };
        self.built.as_ref().map_or_else(build, |built| built.get_or_init(build).clone())
    }
}
