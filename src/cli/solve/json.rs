//! What `gamma solve --json` prints.

use gamma_engine::{Game, Vector};
use gamma_levels::Tape;
use gamma_solver::{Answer, Exploration, Moment};
use serde_json::{Value, json};

use super::{Status, TapeOutput};
use crate::AppError;
use crate::output::outln;

pub(super) fn report(game: &Game, answer: &Answer, tape: &TapeOutput) -> Result<Status, AppError> {
    let (object, status) = match answer {
        Answer::Solved(way) => {
            let text = way.inputs.iter().copied().collect::<Tape>().to_text(game);
            if let TapeOutput::File(file) = tape {
                file.write(&text)?;
            }
            let object = json!({
                "answer": "solved",
                "ticks": way.inputs.len(),
                "deaths": way.deaths,
                "tightest": way.tightest.map(|it| moment(game, it)),
                "tape": text,
            });
            (object, Status::Success)
        }
        Answer::Unreachable(it) => {
            (json!({ "answer": "unreachable", "nearest": nearest(it) }), Status::Failed)
        }
        Answer::Undecided(it, doubt) => {
            let reason = doubt.to_string();
            (
                json!({ "answer": "undecided", "reason": reason, "nearest": nearest(it) }),
                Status::Undecided,
            )
        }
    };
    outln!("{object}")?;
    Ok(status)
}

fn moment(game: &Game, moment: Moment) -> Value {
    json!({
        "window": moment.window,
        "tick": moment.tick + 1,
        "level": game.level_names().nth(moment.level),
        "position": pair(moment.position),
        "action": moment.action_name(game),
        "press": moment.is_press,
    })
}

fn nearest(Exploration { nearest: world, .. }: &Exploration) -> Value {
    json!({ "level": world.level_name(), "position": pair(world.character().bounds().position()) })
}

fn pair(Vector { x, y }: Vector) -> [f64; 2] {
    [x.to_f64(), y.to_f64()]
}
