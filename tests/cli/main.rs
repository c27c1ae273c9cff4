//! The command line, from outside.

// The starter's program and tests call `game::app`.
extern crate self as game;

mod alone;
mod bless;
mod built_in;
mod check;
mod claims;
#[cfg(unix)]
mod disk;
mod examples;
mod faults;
mod folder;
mod fuzz;
mod maps;
mod moonwell;
mod mutants;
mod new;
mod outputs;
mod pack;
mod perspective;
mod presentation;
mod quitting;
mod render;
mod rules;
mod run;
mod soft_locks;
mod solvable;
mod solve;
#[cfg(unix)]
mod strangers;
mod suites;
mod tutorial;
mod vacuous;
mod variants;
mod web;

use new::rust_starter::app;
