//! How a Gamma world looks: templates, camera, lights and HUD, turned into frames.
//!
//! This crate knows no file, clock or window. A loader fills in [`Looks`], and a [`Presenter`] draws
//! a world with them on any backend:
//!
//! ```
//! use gamma_engine::prelude::*;
//! use gamma_engine::render::{Color, RenderHelper};
//! use gamma_render_headless::HeadlessRenderer;
//! use gamma_scene::{Looks, Presenter, View};
//!
//! let mut level = Level::new("Red carpet");
//! level.spawn("main", (1, 1)).add(Spec::at(0, 0).size(40, 1).platform().color("#ff0000"));
//! let mut world = World::new(&Game::new([level])?);
//!
//! let mut presenter = Presenter::new(&Looks::default());
//! for _ in 0..60 {
//!     world.step(&[Input::RIGHT]);
//!     presenter.observe(&world);
//! }
//! let mut renderer = HeadlessRenderer::new();
//! presenter.draw(&mut renderer, &world, &View::new([320, 180].into()))?;
//! assert_eq!(renderer.read_pixels()?.pixel(160, 179), Color::rgb(255, 0, 0));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// Without the feature, what only perspective uses is left for the linker to drop.
#![cfg_attr(not(feature = "perspective"), allow(dead_code, unused_imports))]

mod atlas;
mod backdrop;
mod bars;
mod camera;
mod camera_target;
mod canvas;
mod compose;
mod context;
mod depth;
mod effects;
mod entities;
mod font;
mod graphic;
mod grid;
mod ground_art;
mod hud_text;
mod layers;
mod level_map;
mod lights;
mod math;
mod overlay;
mod palette;
#[cfg(feature = "perspective")]
mod perspective;
mod prepared;
mod presenter;
mod rect;
mod rect_index;
mod shapes;
mod shortcuts;
mod sprite;
mod state;
mod time;
mod view;
mod world;

pub use gamma_engine::render::Color;
pub use gamma_look as look;
pub use gamma_look::{AssetError, Assets, Drawing, Feedback, Look, Looks, Painter, Painters, art};
pub use hud_text::Times;
pub use presenter::Presenter;
pub use view::{Framing, Menu, View};
