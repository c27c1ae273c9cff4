//! Tests of presentation, from worlds and looks to pixels.

mod art;
mod camera;
mod files;
mod golden;
mod motion;
mod pictures;
mod play;
