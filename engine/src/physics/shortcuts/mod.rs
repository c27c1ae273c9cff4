//! Ways to skip work whose outcome is known.
//!
//! None of them may change play: a world with [all of them off](super::LevelState::disable_shortcuts)
//! has the same state, contacts and events on every tick, and `tests/simulation/shortcuts.rs` checks
//! that. What they remember is not saved or hashed. A `try_` function either does all that the rule
//! would have done, or moves nothing and leaves the work to the rule.
//!
//! | File | What it skips | The benchmark that needs it |
//! |---|---|---|
//! | `free_space`, `survey` | Looking at terrain and static entities | Both crowds |
//! | `fast_move` | The sweep, for a move that meets nothing but a floor | Both crowds |
//! | `blocked_move` | The sweep, for a level move into a wall or a body | Both crowds |
//! | `simple_turns` | Calls and tests, for a run of plain walkers | Both crowds |
//! | `fast_carry` | The push group, for a rider that meets nothing | Crowd B |
//! | `isolated_platform` | The push group, for a platform that meets only its riders | Lifts |
//! | `stride` | Finding each step, for a lone walker on or near a slope | Slopes |
//! | `sleep` | The whole turn of a body at rest | Heaps of crates |
//!
//! After changing the rule, read what each of them assumes. To keep a new kind of body out of them all,
//! add its flag to `fast_move::EXCLUDED`, `is_free_to_carry` and `sleep::RESTLESS`.

mod blocked_move;
mod fast_carry;
mod fast_move;
mod free_space;
mod isolated_platform;
mod simple_turns;
mod sleep;
mod stride;
mod survey;

pub(super) use free_space::FreeSpaces;
pub(super) use simple_turns::Unfinished;
pub(super) use sleep::Sleep;
