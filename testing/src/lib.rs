//! Testing for games of the Gamma platformer engine.
//!
//! Everything here looks at a game from outside, through `World`'s `step`, `clone` and `save`, so it
//! works on any game, with any blocks and chips.
//!
//! | Module | Job |
//! |---|---|
//! | [`scenario`] | Reads, runs, blesses and records `*.test.toml` files |
//! | [`fuzz`] | Plays at random in search of what should never happen |
//! | [`inspect`] | Reads a world's state by name or as JSON, and tests that snapshots hold all of it |
//! | [`page`] | Shows what the solver has found as a web page |
//! | [`picture`] | Takes screenshots, makes animations, and draws diagrams of a level |

pub mod fuzz;
pub mod inspect;
mod markup;
pub mod page;
pub mod picture;
mod random_input;
pub mod scenario;

pub use random_input::RandomInput;
