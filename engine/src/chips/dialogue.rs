//! Dialogue boxes and menus.
//!
//! A [`Dialogue`] becomes a `Conversation`, whose first child is the `Pages` and whose others are
//! what the choices lead to. Only the `Pages` freeze the world, so a choice may start a cutscene.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Chip, Compose, Context, Part, Run, Signal};
use crate::{DialogueBox, Input, Name, ShownChoice};

/// The event of moving the highlight in a dialogue or a menu.
pub const MENU_MOVED: &str = "menu_moved";
/// The event of turning a page, choosing or cancelling.
pub const MENU_CHOSEN: &str = "menu_chosen";

/// The signal with which the pages end when a choice is made.
const CHOSEN: &str = "chosen";
const CANCELLED: &str = "cancelled";

type Condition = Arc<dyn Fn(&Context) -> bool + Send + Sync>;

/// Pages of text, with any choices under the last. The world stands still while they show.
///
/// `jump` turns a page or chooses, and `up` and `down` move the highlight. It ends with `done`, with
/// the signal of what was [chosen](Choice::then), or with `cancelled`. One that starts while another
/// is open waits for that to close.
///
/// ```
/// use gamma_engine::chips::*;
/// use gamma_engine::prelude::*;
///
/// let offer = Dialogue::new(["It is dark in there.", "Take my lamp?"])
///     .speaker("Elder")
///     .choice(Choice::new("Yes").then(Run::new(|cx| cx.world.set_value("lamp", true))))
///     .choice(Choice::new("No"));
///
/// let mut world = World::new(&Game::new([Level::new("Village")])?.with_chip(offer));
/// assert_eq!(world.screen(), "dialogue");
/// for input in [Input::JUMP, Input::NONE, Input::JUMP] {
///     world.step(&[input]);
/// }
/// assert_eq!(world.value("lamp"), Some(&true.into()));
/// # Ok::<(), gamma_engine::Problems>(())
/// ```
#[derive(Clone, Default)]
pub struct Dialogue {
    /// What every page has in common.
    frame: DialogueBox,
    pages: Vec<Name>,
    choices: Vec<Choice>,
}

/// One answer of a [`Dialogue`], or one line of a menu.
#[derive(Clone, Default)]
pub struct Choice {
    line: ShownChoice,
    shown_if: Option<Condition>,
    enabled_if: Option<Condition>,
    then: Option<Part>,
    stays: bool,
}

impl Dialogue {
    /// A box at the edge of the screen. Each page is wrapped to fit.
    pub fn new(pages: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        Self { pages: pages.into_iter().map(Name::new).collect(), ..Self::default() }
    }

    /// A list in the middle of the screen, under a title. Further lines of `title` are smaller.
    pub fn menu(title: &str) -> Self {
        Self { frame: DialogueBox { is_menu: true, ..Default::default() }, ..Self::new([title]) }
    }

    /// Names who speaks.
    pub fn speaker(mut self, name: &str) -> Self {
        self.frame.speaker = name.into();
        self
    }

    /// Shows a template's picture beside the text.
    pub fn portrait(mut self, template: &str) -> Self {
        self.frame.portrait = template.into();
        self
    }

    /// Adds a choice, under any others.
    pub fn choice(mut self, choice: Choice) -> Self {
        self.choices.push(choice);
        self
    }

    /// Lets `dash` close it, with the signal `cancelled`. So does `jump`, in any dialogue whose
    /// choices are all disabled.
    pub fn cancellable(mut self) -> Self {
        self.frame.is_cancellable = true;
        self
    }
}

impl Choice {
    /// One that ends the dialogue, with `text` as the signal.
    pub fn new(text: &str) -> Self {
        Self { line: ShownChoice { text: text.into(), ..Default::default() }, ..Self::default() }
    }

    /// Adds words at the end of its line, such as a price.
    pub fn detail(mut self, text: &str) -> Self {
        self.line.detail = text.into();
        self
    }

    /// Shows a template's picture before it.
    pub fn icon(mut self, template: &str) -> Self {
        self.line.icon = template.into();
        self
    }

    /// Leaves it out while `test` fails.
    pub fn shown_if(self, test: impl Fn(&Context) -> bool + Send + Sync + 'static) -> Self {
        Self { shown_if: Some(Arc::new(test)), ..self }
    }

    /// Greys it out while `test` fails.
    pub fn enabled_if(self, test: impl Fn(&Context) -> bool + Send + Sync + 'static) -> Self {
        Self { enabled_if: Some(Arc::new(test)), ..self }
    }

    /// Closes the box and runs `chip` when it is chosen. The dialogue ends when that does.
    pub fn then(self, chip: impl Into<Part>) -> Self {
        Self { then: Some(chip.into()), ..self }
    }

    /// Comes back to the choices afterwards, as a shop does.
    pub fn stays(self) -> Self {
        Self { stays: true, ..self }
    }
}

impl From<Dialogue> for Part {
    fn from(mut dialogue: Dialogue) -> Self {
        let outcome = |choice: &mut Choice| {
            let signal = Signal::from(&*choice.line.text);
            choice.then.take().unwrap_or_else(|| Run::new(move |_| signal.clone()).motionless())
        };
        let outcomes: Vec<_> = dialogue.choices.iter_mut().map(outcome).collect();
        let stays = dialogue.choices.iter().map(|choice| choice.stays).collect();
        let conversation = Conversation { stays }.with(Pages(dialogue).freezing());
        outcomes.into_iter().fold(conversation, Compose::with)
    }
}

struct Conversation {
    /// By choice.
    stays: Vec<bool>,
}

/// It outlasts the `Pages`, so that they reopen where they closed.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Cursor {
    page: usize,
    /// Among all of the choices, shown or not.
    choice: usize,
}

impl Chip for Conversation {
    const AFFECTS_MOTION: bool = false;
    const STARTS_CHILDREN: bool = false;
    type State = Cursor;

    fn activate(&self, _: &mut Cursor, cx: &mut Context, _: &Signal) {
        cx.start_child(0, ());
    }

    fn child_ended(&self, cursor: &mut Cursor, cx: &mut Context, child: usize, signal: &Signal) {
        match child.checked_sub(1) {
            None if signal.name == CHOSEN => cx.start_child(cursor.choice.saturating_add(1), ()),
            Some(choice) if self.stays.get(choice) == Some(&true) => cx.start_child(0, ()),
            _ => cx.terminate(signal),
        }
    }
}

struct Pages(Dialogue);

impl Chip for Pages {
    const AFFECTS_MOTION: bool = false;
    /// Whether the open box is its own.
    type State = bool;

    fn activate(&self, is_open: &mut bool, cx: &mut Context, _: &Signal) {
        if self.0.pages.is_empty() && self.0.choices.is_empty() {
            cx.terminate(());
        } else if cx.world.dialogue().is_none() {
            *is_open = true;
            cx.world.open_dialogue(self.0.frame.clone());
            self.show(cx);
        }
    }

    fn tick(&self, is_open: &mut bool, cx: &mut Context) {
        // The press that closed another box does nothing in this one.
        if !*is_open {
            return self.activate(is_open, cx, &Signal::DONE);
        }
        if cx.is_pressed(Input::JUMP | Input::DASH | Input::UP | Input::DOWN) {
            self.respond(cx);
        }
        self.show(cx);
    }

    fn terminate(&self, is_open: &mut bool, cx: &mut Context, _: &Signal) {
        if *is_open {
            cx.world.close_dialogue();
        }
    }
}

impl Pages {
    /// The choices that are shown under a page, each with its number among them all.
    fn choices<'a>(
        &'a self,
        cx: &'a Context,
        page: usize,
    ) -> impl DoubleEndedIterator<Item = (usize, &'a Choice)> + Clone {
        let is_last = page.saturating_add(1) >= self.0.pages.len();
        self.0.choices.iter().enumerate().filter(move |it| is_last && holds(&it.1.shown_if, cx))
    }

    /// Brings the box up to date with the cursor and the conditions.
    fn show(&self, cx: &mut Context) {
        let Cursor { page, choice } = cx.get().copied().unwrap_or_default();
        let Some(mut shown) = cx.world.dialogue_mut().map(std::mem::take) else { return };
        shown.text = self.0.pages.get(page).cloned().unwrap_or_default();
        shown.has_more = page.saturating_add(1) < self.0.pages.len();
        shown.choices.clear();
        // If the highlighted choice has gone, the next takes its place, or else the last.
        let mut highlighted = None;
        for (number, it) in self.choices(cx, page) {
            if highlighted.is_none_or(|known| known < choice) {
                (highlighted, shown.selected) = (Some(number), shown.choices.len());
            }
            let is_enabled = holds(&it.enabled_if, cx);
            shown.choices.push(ShownChoice { is_enabled, ..it.line.clone() });
        }
        cx.world.dialogue_mut().into_iter().for_each(|home| *home = std::mem::take(&mut shown));
        set_cursor(cx, Cursor { page, choice: highlighted.unwrap_or(choice) });
    }

    /// Acts on the box as the player last saw it.
    fn respond(&self, cx: &mut Context) {
        let Cursor { page, choice } = cx.get().copied().unwrap_or_default();
        let Some(shown) = cx.world.dialogue() else { return };
        let choices = self.choices(cx, page);
        let mut enabled = choices.clone().filter(|it| holds(&it.1.enabled_if, cx)).map(|it| it.0);
        let mut numbers = choices.map(|it| it.0);
        let (mut cursor, mut end) = (Cursor { page, choice }, None);
        if shown.is_cancellable && cx.is_pressed(Input::DASH) {
            end = Some(CANCELLED);
        } else if !cx.is_pressed(Input::JUMP) {
            let next = match [Input::UP, Input::DOWN].map(|it| cx.is_pressed(it)) {
                [true, false] => numbers.clone().rfind(|&it| it < choice).or(numbers.next_back()),
                [false, true] => numbers.clone().find(|&it| it > choice).or(numbers.next()),
                _ => None,
            };
            cursor.choice = next.unwrap_or(choice);
        } else if shown.has_more {
            cursor.page = page.saturating_add(1);
        } else if numbers.next().is_none() {
            end = Some("done");
        } else if enabled.clone().next().is_none() {
            end = Some(CANCELLED);
        } else if enabled.any(|it| it == choice) {
            end = Some(CHOSEN);
        }
        drop((enabled, numbers));
        if cursor.choice != choice {
            cx.world.announce_in_dialogue(MENU_MOVED);
        } else if cursor.page != page || end.is_some() {
            cx.world.announce_in_dialogue(MENU_CHOSEN);
        }
        set_cursor(cx, cursor);
        end.into_iter().for_each(|signal| cx.terminate(signal));
    }
}

fn holds(condition: &Option<Condition>, cx: &Context) -> bool {
    condition.as_ref().is_none_or(|test| test(cx))
}

fn set_cursor(cx: &mut Context, cursor: Cursor) {
    cx.get_mut::<Cursor>().into_iter().for_each(|home| *home = cursor);
}
