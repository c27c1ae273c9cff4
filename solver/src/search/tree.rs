//! The tree of the states that the search has kept.
//!
//! A node is the inputs that lead to it from its parent, which takes little memory. Some nodes also
//! have their whole world, in a cache that drops the least recently used. The game is deterministic,
//! so replaying from any ancestor gives the same world.

use std::collections::HashMap;
use std::sync::Arc;

use gamma_engine::{Input, World};

use super::keys::{History, Sample};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct NodeId(u32);

struct Node {
    parent: NodeId,
    /// Shared with the other nodes of the same rollout. Only the first `ticks` lead here.
    inputs: Arc<[Input]>,
    ticks: u32,
    history: History,
}

pub(super) struct Tree {
    start: World,
    nodes: Vec<Node>,
    /// Each has the `clock` at its last use. Any other world is made again by replaying.
    worlds: HashMap<NodeId, (World, u64)>,
    clock: u64,
    input_bytes: usize,
}

impl Tree {
    pub(super) const ROOT: NodeId = NodeId(0);

    pub(super) fn new(start: World, history: History) -> Self {
        let root = Node { parent: Self::ROOT, inputs: Arc::new([]), ticks: 0, history };
        Self { start, nodes: vec![root], worlds: HashMap::new(), clock: 0, input_bytes: 0 }
    }

    /// Adds a state that was sampled in a rollout from `parent`, with these `inputs`.
    pub(super) fn add(&mut self, parent: NodeId, inputs: &Arc<[Input]>, sample: &Sample) -> NodeId {
        if Arc::strong_count(inputs) == 1 {
            self.input_bytes += size_of_val(&**inputs);
        }
        let (ticks, history) = (sample.ticks as u32, sample.history);
        self.nodes.push(Node { parent, inputs: inputs.clone(), ticks, history });
        NodeId(self.nodes.len() as u32 - 1)
    }

    pub(super) fn history(&self, node: NodeId) -> History {
        self.nodes[node.0 as usize].history
    }

    pub(super) fn has_world(&self, node: NodeId) -> bool {
        node == Self::ROOT || self.worlds.contains_key(&node)
    }

    /// The world at a node, replayed from the nearest ancestor that has one.
    pub(super) fn world(&self, node: NodeId) -> World {
        let (mut world, inputs) = self.lead_up(node, 0);
        inputs.into_iter().for_each(|input| world.step(&[input]));
        world
    }

    /// A world from at least so many `ticks` before a node, or else the first, and the inputs from there.
    pub(super) fn lead_up(&self, node: NodeId, ticks: usize) -> (World, Vec<Input>) {
        let (from, inputs) = self.trace(node, ticks);
        (self.worlds.get(&from).map_or(&self.start, |(world, _)| world).clone(), inputs)
    }

    /// The inputs from the start of the game.
    pub(super) fn inputs(&self, node: NodeId) -> Vec<Input> {
        self.trace(node, usize::MAX).1
    }

    /// Notes that a node was used, and keeps its world if given one.
    pub(super) fn remember(&mut self, node: NodeId, world: Option<World>) {
        self.clock += 1;
        self.worlds.extend(world.map(|world| (node, (world, 0))));
        self.worlds.entry(node).and_modify(|(_, used)| *used = self.clock);
    }

    /// Drops the worlds that were least recently used, if it has more than `most`.
    pub(super) fn keep_worlds(&mut self, most: usize) {
        if self.worlds.len() > most {
            let mut uses: Vec<_> = self.worlds.values().map(|&(_, used)| used).collect();
            let median = *uses.select_nth_unstable(self.worlds.len() - most.div_ceil(2) - 1).1;
            self.worlds.retain(|_, (_, used)| *used > median);
        }
    }

    /// The memory that it cannot give back.
    pub(super) fn bytes(&self) -> usize {
        // While a vector doubles, it holds three times its contents.
        3 * size_of_val(&self.nodes[..]) + self.input_bytes
    }

    fn trace(&self, mut node: NodeId, ticks: usize) -> (NodeId, Vec<Input>) {
        let mut inputs = Vec::new();
        while node != Self::ROOT && (inputs.len() < ticks || !self.has_world(node)) {
            let step = &self.nodes[node.0 as usize];
            inputs.extend(step.inputs[..step.ticks as usize].iter().rev());
            node = step.parent;
        }
        inputs.reverse();
        (node, inputs)
    }
}
