//! A game's chips laid out flat, parents first. This is the half of them that never changes.

use std::any::TypeId;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::part::{ChipType, Options};
use super::{Compose, Forever, Part, Script};
use crate::Name;
use crate::storage::Column;

/// The name of the parent of every chip given to [`Game::with_chip`](crate::Game::with_chip). A flow
/// removes, adds and pauses them all through it.
pub const GAME: &str = "game";

pub(crate) struct Tree {
    flow: Option<Part>,
    game: Part,
    /// The root is the first.
    pub(super) nodes: Vec<Node>,
    /// The nodes of each name, in order.
    pub(super) names: FxHashMap<Name, Vec<usize>>,
    /// One for each type of state, with every row in its starting state.
    pub(super) columns: Vec<(TypeId, Box<dyn Column>)>,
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
    /// One past its last descendant.
    pub(super) end: usize,
    pub(super) column: usize,
    pub(super) row: usize,
}

impl Tree {
    pub(crate) fn with_chip(tree: Option<&Self>, chip: Part) -> Self {
        Self::new(tree.and_then(|tree| tree.flow.clone()), Self::game(tree).with(chip))
    }

    pub(crate) fn with_flow(tree: Option<&Self>, flow: Part) -> Self {
        Self::new(Some(flow), Self::game(tree))
    }

    pub(crate) fn has_flow(&self) -> bool {
        self.flow.is_some()
    }

    pub(crate) fn is_stock(&self) -> bool {
        self.game.children.is_empty() && self.flow.iter().all(|flow| flow.options.is_stock)
    }

    /// Its shape and names, to tell a snapshot of some other tree.
    pub(crate) fn outline(&self) -> Vec<(usize, usize, Option<&str>)> {
        self.nodes.iter().map(|it| (it.end, it.column, it.options.name.as_deref())).collect()
    }

    /// The chip whose state lies there, as a message names it.
    pub(super) fn describe(&self, column: usize, row: usize) -> String {
        let node = self.nodes.iter().find(|node| (node.column, node.row) == (column, row));
        format!("the chip `{}`", node.map_or("", |node| &node.label))
    }

    fn game(tree: Option<&Self>) -> Part {
        tree.map_or_else(|| Forever.named(GAME), |tree| tree.game.clone())
    }

    fn new(flow: Option<Part>, game: Part) -> Self {
        let children = flow.iter().chain([&game]).cloned().collect();
        let (nodes, names, columns) = Default::default();
        let mut tree = Self { flow, game, nodes, names, columns };
        tree.place(Part { children, ..Forever.into() }, None, 0);
        tree
    }

    fn place(&mut self, part: Part, parent: Option<usize>, number: usize) -> usize {
        let (Part { script, chip_type, options, children }, me) = (part, self.nodes.len());
        if let Some(name) = &options.name {
            self.names.entry(name.clone()).or_default().push(me);
        }
        let (column, row) = self.allocate_state(chip_type);
        let path = chip_type.path.split('<').next().unwrap_or_default();
        let type_name = path.rsplit("::").next().unwrap_or(path);
        let label = options.name.clone().unwrap_or(Name::new_static(type_name));
        self.nodes.push(Node {
            script,
            chip_type,
            options,
            label,
            parent,
            number,
            children: Vec::new(),
            end: me,
            column,
            row,
        });
        let place = |(child, number)| self.place(child, Some(me), number);
        self.nodes[me].children = children.into_iter().zip(0..).map(place).collect();
        self.nodes[me].end = self.nodes.len();
        me
    }

    /// Makes room for a chip's state, and gives its column and row.
    fn allocate_state(&mut self, chip_type: ChipType) -> (usize, usize) {
        let column = self.columns.iter().take_while(|it| it.0 != chip_type.state).count();
        if column == self.columns.len() {
            self.columns.push((chip_type.state, (chip_type.new_column)()));
        }
        let row = self.columns[column].1.rows();
        self.columns[column].1.reset(row);
        (column, row)
    }
}
