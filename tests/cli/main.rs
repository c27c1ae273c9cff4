//! The command line, from outside.

mod bless;
mod check;
mod claims;
mod examples;
mod faults;
mod folder;
mod render;
mod run;
mod suites;
mod variants;
