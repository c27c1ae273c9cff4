//! Tests of presentation, from worlds and looks to pixels.

mod art;
mod camera;
mod extremes;
mod files;
mod finding;
mod golden;
mod motion;
mod pictures;
mod play;
mod shortcuts;
