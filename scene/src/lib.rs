//! How a Gamma world looks: templates, camera, lights and HUD, turned into frames.

pub mod art;
mod assets;
pub mod look;

pub use assets::{AssetError, Assets};
pub use look::Look;

/// Everything that decides how a game looks.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Looks {
    /// One for each level, in the world's order. A level with none gets the default look.
    pub levels: Vec<Look>,
    /// The files that they name.
    pub assets: Assets,
}
