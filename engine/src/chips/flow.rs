//! The screens around a game's levels.

use super::{
    Chip, Compose, Context, GAME, Message, Part, Race, Run, Sequence, Signal, StateMachine, Until,
    Wait,
};
use crate::world::chips::configure;
use crate::{Input, Name};

/// How long an ending ignores the player, who may still be pressing jump.
const ENDING_DELAY_SECONDS: i32 = 1;

/// The stock flow, for [`Game::with_flow`](crate::Game::with_flow): a [`StateMachine`] named `flow`.
///
/// | State | Ends when |
/// |---|---|
/// | `title` | jump, fire or pause is pressed. The game's own chips start then. |
/// | `play` | pause is pressed, every character is dead, or the game is finished |
/// | `pause` | pause is pressed. Meanwhile the world and the game's own chips stand still. |
/// | `death` | a character is back or, if none respawns, jump is pressed to start again |
/// | `ending` | jump is pressed, if there is a title to go back to |
///
/// To replace a state, [add](Compose::with) a child of its name. A `title` or a `pause` ends with
/// `done`; any other names the next state, which may be `restart`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Flow {
    /// The words on the title screen. With none, play begins at once.
    pub title: Option<String>,
    /// The words on the last screen. Default: "The end".
    pub ending: Option<String>,
}

impl From<Flow> for Part {
    fn from(Flow { title, ending }: Flow) -> Self {
        let pause_key = || Until::pressed(Input::PAUSE);
        let game_over = Sequence::new().with(Until::new(|cx| cx.world.is_lost())).with(again());
        let in_game =
            |state| Race.with(While(state)).with(pause_key().signal("pause")).named(state);
        let pause = Screen::new("pause", "Paused").with(Pausing::new(GAME)).with(pause_key());
        let start = Screen::new("title", title.as_deref().unwrap_or_default())
            .with(Until::pressed(Input::JUMP | Input::FIRE | Input::PAUSE));
        let last = Screen::new("ending", ending.as_deref().unwrap_or("The end"));
        let last = last.with(While("ending")).named("ending");
        let restart = Sequence::new()
            .with(Run::new(|cx| cx.remove(GAME)))
            .with(Run::new(|cx| cx.restart_world()));
        let machine = StateMachine::new("launch")
            .on("launch", "done", if title.is_some() { "title" } else { "begin" })
            .on("title", "done", "begin")
            .on("begin", "done", "play")
            .on("pause", "done", "play")
            .on("restart", "done", "launch")
            .with(Run::new(|cx| cx.remove(GAME)).named("launch"))
            .with(start.freezing().named("title"))
            .with(Run::new(|cx| cx.add(GAME, ())).named("begin"))
            .with(in_game("play"))
            .with(pause.freezing().named("pause"))
            .with(in_game("death").with(game_over))
            .with(if title.is_some() { last.with(again()) } else { last })
            .with(restart.named("restart"))
            .named("flow");
        configure(machine, |options| options.is_stock = true)
    }
}

fn again() -> Part {
    let wait = Sequence::new().with(Wait::seconds(ENDING_DELAY_SECONDS));
    wait.with(Until::pressed(Input::JUMP)).signal("restart")
}

/// Ends, naming the new one, when the world's own condition is no longer this one.
struct While(&'static str);

impl Chip for While {
    type State = ();

    fn activate(&self, (): &mut (), cx: &mut Context, _: &Signal) {
        self.tick(&mut (), cx);
    }

    fn tick(&self, (): &mut (), cx: &mut Context) {
        if cx.world.condition() != self.0 {
            cx.terminate(cx.world.condition());
        }
    }

    fn receive(&self, (): &mut (), cx: &mut Context, _: &Message) {
        self.tick(&mut (), cx);
    }
}

/// Sets [`World::screen`](crate::World::screen) while it runs. As a [`Race`], it ends with its first
/// child to end.
pub struct Screen {
    name: Name,
    words: Name,
}

impl Screen {
    /// A screen of this name, with words to show on it.
    pub fn new(name: &str, words: &str) -> Self {
        Self { name: name.into(), words: words.into() }
    }
}

impl Chip for Screen {
    const AFFECTS_MOTION: bool = false;
    type State = ();

    fn activate(&self, (): &mut (), cx: &mut Context, _: &Signal) {
        cx.world.raise_screen(&self.name, &self.words);
    }

    fn child_ended(&self, (): &mut (), cx: &mut Context, _: usize, signal: &Signal) {
        cx.terminate(signal);
    }

    fn terminate(&self, (): &mut (), cx: &mut Context, _: &Signal) {
        cx.world.lower_screen(&self.name, &self.words);
    }
}

/// Keeps the chips of some name paused for as long as it runs.
pub struct Pausing(Name);

impl Pausing {
    /// Pauses those of this name, such as [`GAME`].
    pub fn new(name: &str) -> Self {
        Self(name.into())
    }
}

impl Chip for Pausing {
    const AFFECTS_MOTION: bool = false;
    type State = ();

    fn activate(&self, (): &mut (), cx: &mut Context, _: &Signal) {
        cx.pause(&self.0);
    }

    fn terminate(&self, (): &mut (), cx: &mut Context, _: &Signal) {
        cx.resume(&self.0);
    }
}
