//! The command line, from outside.

mod bless;
mod check;
mod claims;
mod examples;
mod faults;
mod folder;
mod fuzz;
mod game;
mod mutants;
mod render;
mod run;
mod solvable;
mod solve;
mod suites;
mod variants;
