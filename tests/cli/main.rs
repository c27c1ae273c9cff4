//! The command line, from outside.

#[path = "../../src/alone.rs"]
mod alone;
mod bless;
mod check;
mod claims;
#[cfg(unix)]
mod disk;
mod examples;
mod faults;
mod folder;
mod fuzz;
mod game;
mod mutants;
mod new;
mod outputs;
mod pack;
mod quitting;
mod render;
mod run;
mod solvable;
mod solve;
#[cfg(unix)]
mod strangers;
mod suites;
mod tutorial;
mod vacuous;
mod variants;
