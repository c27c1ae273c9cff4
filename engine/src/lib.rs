//! The simulation of the Gamma platformer engine: geometry, collision, blocks and worlds.

pub mod render;
