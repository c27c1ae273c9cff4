//! The solver, on levels drawn for each thing that it has to do.

mod course;
mod drawing;
mod search;
