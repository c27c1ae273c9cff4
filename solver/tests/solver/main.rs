//! The solver, on levels drawn for each thing that it has to do.

mod adventure;
mod allowances;
mod bands;
mod bound;
mod course;
mod drawing;
mod fairness;
mod fastest;
mod honesty;
mod interiors;
mod limits;
mod lost;
mod near_misses;
mod obstacles;
mod planted;
mod puzzles;
mod seams;
mod search;
mod slopes;
mod soft_locks;
mod soundness;
