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
mod new;
mod pack;
mod render;
mod run;
mod solvable;
mod solve;
mod suites;
mod tutorial;
mod variants;
