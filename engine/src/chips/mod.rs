//! The structure of a game around its world.

mod binder;

pub use binder::{Binder, Driver};
