//! Tests of presentation, from worlds and looks to pixels.

mod art;
mod aseprite;
mod camera;
mod dialogue;
mod extremes;
mod files;
mod finding;
mod golden;
mod hud;
mod live;
mod map;
#[cfg(feature = "perspective")]
mod models;
mod motion;
mod painters;
#[cfg(feature = "perspective")]
mod perspective;
mod pictures;
mod play;
mod regions;
mod shortcuts;
