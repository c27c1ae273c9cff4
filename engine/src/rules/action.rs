//! What a rule can do, as plain data.

use super::{Conditions, Subject};
use crate::chips::Data;
use crate::{EventKind, Fixed, Name, Vector};

/// One item of a rule's list. An [`Action`] converts to one that acts on the rule's `who`.
#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    /// What is done.
    pub action: Action,
    /// To whom, if the action is one that is done to entities.
    pub entity: Subject,
}

/// Something that a rule does.
#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    /// Sets one of the game's values.
    Set(Name, Data),
    /// Adds to one of the game's values.
    Add(Name, Fixed),
    /// Sets a character's score.
    SetScore(u32),
    /// Adds to a character's score, which stops at zero.
    AddScore(i32),
    /// Applies a block or a type.
    Grant(Name),
    /// Takes a block or a type off.
    Revoke(Name),
    /// Turns it into another type.
    Become(Name),
    /// Gives it a tag, or with `false` takes that away.
    Tag(Name, bool),
    /// Gives back so much health.
    Heal(u32),
    /// Deals so much damage.
    Hurt(u32),
    /// [Launches](crate::EntityMut::launch) it.
    Launch(Vector),
    /// Takes it out of play.
    Remove,
    /// Opens a gate, or with `false` closes it.
    Open(bool),
    /// Puts it somewhere else.
    MoveTo(Location),
    /// Spawns one of a type at each such place.
    Spawn(Name, Location),
    /// Fills the cells at each such place with a type, or empties them.
    SetTile(Option<Name>, Location),
    /// Shows dialogue or a menu.
    Talk(Box<Talk>),
    /// Waits for so many ticks of play.
    Wait(u32),
    /// Moves the camera for so many ticks, and waits for as long.
    LookAt(Location, u32),
    /// Makes an event happen to it.
    Emit(EventKind),
    /// Takes the characters to the level of this index, and the spawn of this name.
    Go(usize, Name),
    /// Ends the game.
    Finish,
}

/// Where an [`Action`] puts something.
#[derive(Clone, Debug, PartialEq)]
pub enum Location {
    /// Its bottom-left corner goes here.
    Point(Vector),
    /// Its bottom-right corner goes here, as in the mirror image of a [`Point`](Self::Point).
    RightCorner(Vector),
    /// The middle of its feet goes on the middle of that entity's.
    Entity(Subject),
}

/// Pages of dialogue, with any answers under the last. It is shown as a [`Dialogue`](crate::chips::Dialogue).
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Talk {
    /// The words of each page, or a menu's title.
    pub pages: Vec<Name>,
    /// Who speaks, if anyone.
    pub speaker: Name,
    /// The template that is shown beside the words, if any.
    pub portrait: Name,
    /// Whether it is a menu, which the player may close without choosing.
    pub is_menu: bool,
    /// What the player may choose from.
    pub answers: Vec<Answer>,
}

/// One choice of a [`Talk`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Answer {
    /// Its words.
    pub text: Name,
    /// Words at the end of its line, if any.
    pub detail: Name,
    /// The template that is shown before it, if any.
    pub icon: Name,
    /// What must be so for it to be shown.
    pub offered: Conditions,
    /// What must be so for it to be chosen.
    pub enabled: Conditions,
    /// Whether the choices come back after its steps.
    pub stays: bool,
    /// What choosing it does.
    pub steps: Vec<Step>,
}

impl From<Action> for Step {
    fn from(action: Action) -> Self {
        Self { action, entity: Subject::Who }
    }
}

impl Step {
    /// Its answers, if it asks anything.
    pub fn answers(&self) -> &[Answer] {
        if let Action::Talk(talk) = &self.action { &talk.answers } else { &[] }
    }

    /// Whether the rest of its list has to wait for it.
    pub fn takes_time(&self) -> bool {
        matches!(self.action, Action::Talk(_)) || self.ticks() > 0
    }

    /// The entities that it is done to; `None` if its action is not done to any.
    pub fn target(&self) -> Option<&Subject> {
        use Action::*;
        match self.action {
            SetScore(_) | AddScore(_) | Grant(_) | Revoke(_) | Become(_) | Tag(..) | Heal(_)
            | Hurt(_) | Launch(_) | Remove | Open(_) | MoveTo(_) | Emit(_) => Some(&self.entity),
            Set(..) | Add(..) | Spawn(..) | SetTile(..) | Talk(_) | Wait(_) | LookAt(..)
            | Go(..) | Finish => None,
        }
    }

    /// The place that its action names, if any.
    pub fn location(&self) -> Option<&Location> {
        use Action::*;
        match &self.action {
            MoveTo(at) | Spawn(_, at) | SetTile(_, at) | LookAt(at, _) => Some(at),
            _ => None,
        }
    }

    pub(super) fn ticks(&self) -> u32 {
        if let Action::Wait(ticks) | Action::LookAt(_, ticks) = self.action { ticks } else { 0 }
    }

    /// How many steps it is, with those of its answers.
    pub(super) fn size(&self) -> u32 {
        1 + self.answers().iter().map(|answer| size_of_all(&answer.steps)).sum::<u32>()
    }
}

pub(super) fn size_of_all(steps: &[Step]) -> u32 {
    steps.iter().map(Step::size).sum()
}
