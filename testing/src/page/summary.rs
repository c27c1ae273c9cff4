//! The top of a page: the question, and a card for each answer.

use gamma_engine::TICKS_PER_SECOND;
use gamma_solver::{Goal, Reach};

use super::marks::Kind;
use super::{Page, ROOMY_WINDOW, Route, code, counted, tape};
use crate::markup::escape;

/// Most people can time a press to within so many ticks.
const FAIR_WINDOW: u32 = 5;

/// The colour of a card.
#[derive(Clone, Copy)]
enum Tone {
    Good,
    Unsure,
    Bad,
}

impl Page<'_> {
    pub(super) fn question(&self) -> String {
        let goal = match self.findings.goal {
            Goal::AnyDoor => "any of its doors".into(),
            Goal::End => "the end of the game".into(),
            Goal::Named(name) => code(name),
        };
        let start = escape(self.levels[self.findings.game.first_level()].level_name());
        let without = Vec::from_iter(self.findings.without.iter().map(|it| code(it))).join(", ");
        let without = if without.is_empty() { without } else { format!(", without {without}") };
        format!("From <b>{start}</b> to {goal}{without}")
    }

    pub(super) fn cards(&self) -> String {
        let cards = [
            Some(self.route_card()),
            self.soft_lock_card(),
            self.fairness_card(),
            self.collectable_card(),
        ];
        format!("<div class=\"cards\">\n{}</div>\n", String::from_iter(cards.into_iter().flatten()))
    }

    fn route_card(&self) -> String {
        let link = self.link_to(Kind::Obstacle);
        match self.findings.route {
            Route::Found(inputs) => {
                let seconds = inputs.len() as f64 / f64::from(TICKS_PER_SECOND);
                let deaths = counted(self.route.deaths, "death");
                let tape = tape(self.findings.game, inputs, "Its tape");
                let detail = format!("The route takes {seconds:.1} seconds, with {deaths}.{tape}");
                card(Tone::Good, "Can it be done?", "Yes", &detail)
            }
            Route::Unreachable(_) => {
                let detail = format!("It is proven that no inputs lead to the goal.{link}");
                card(Tone::Bad, "Can it be done?", "No", &detail)
            }
            Route::Undecided(_, doubt) => {
                let detail = format!("{}{link}", sentence(&doubt.to_string()));
                card(Tone::Unsure, "Can it be done?", "Undecided", &detail)
            }
        }
    }

    fn soft_lock_card(&self) -> Option<String> {
        let effort = sentence(&self.findings.soft_locks?.effort.to_string());
        let mut kinds = [
            (Kind::SoftLock, Tone::Bad, "soft-lock"),
            (Kind::Suspect, Tone::Unsure, "suspected soft-lock"),
            (Kind::DeadEnd, Tone::Unsure, "dead end"),
        ]
        .into_iter();
        let (tone, answer, link) = match kinds.find(|it| self.count(it.0) > 0) {
            Some((kind, tone, noun)) => (tone, counted(self.count(kind), noun), self.link_to(kind)),
            None => (Tone::Good, "No soft-lock found".into(), String::new()),
        };
        Some(card(tone, "Is it safe?", &answer, &(effort + &link)))
    }

    fn fairness_card(&self) -> Option<String> {
        let Route::Found(_) = self.findings.route else { return None };
        let Some(it) = self.tight.first() else {
            let detail =
                format!("Each press on the route has {ROOMY_WINDOW} ticks or more to fall in.");
            return Some(card(Tone::Good, "Is it fair?", "No tight moments", &detail));
        };
        let tone = if it.window < FAIR_WINDOW { Tone::Unsure } else { Tone::Good };
        let detail = format!(
            "That is the route's tightest moment. <code>--window</code> looks for an easier way. \
             <a href=\"#level{}\">Show</a>",
            it.level
        );
        Some(card(
            tone,
            "Is it fair?",
            &format!("A window of {}", counted(it.window as usize, "tick")),
            &detail,
        ))
    }

    fn collectable_card(&self) -> Option<String> {
        let all = self.findings.collectables.filter(|all| !all.is_empty())?;
        let reached = all.iter().filter(|it| it.reach == Reach::Reached).count();
        let (tone, detail) = match (self.count(Kind::Uncollectable), self.count(Kind::Uncollected))
        {
            (0, 0) => (Tone::Good, "Each was picked up, perhaps at the cost of others.".into()),
            (0, open) => {
                (Tone::Unsure, format!("{open} undecided.{}", self.link_to(Kind::Uncollected)))
            }
            (lost, open) => {
                let link = self.link_to(Kind::Uncollectable);
                (Tone::Bad, format!("{lost} proven out of reach, and {open} undecided.{link}"))
            }
        };
        Some(card(tone, "Can all be collected?", &format!("{reached} of {}", all.len()), &detail))
    }

    fn count(&self, kind: Kind) -> usize {
        self.marks.iter().filter(|it| it.kind == kind).count()
    }

    /// A link to the level of the first mark of a kind.
    fn link_to(&self, kind: Kind) -> String {
        let first = self.marks.iter().find(|it| it.kind == kind);
        first.map(|it| format!(" <a href=\"#level{}\">Show</a>", it.level)).unwrap_or_default()
    }
}

fn card(tone: Tone, question: &str, answer: &str, detail: &str) -> String {
    let class = ["good", "unsure", "bad"][tone as usize];
    format!(
        "<section class=\"{class}\"><h2>{question}</h2><b>{answer}</b><div>{detail}</div></section>\n"
    )
}

/// The HTML of one of the solver's messages, with a capital, a full stop, and its names as code.
pub(super) fn sentence(text: &str) -> String {
    let mut letters = text.chars();
    let text = String::from_iter(
        letters.next().map(|it| it.to_ascii_uppercase()).into_iter().chain(letters),
    );
    let parts = text.split('`').enumerate().map(|(number, part)| match number % 2 {
        0 => escape(part),
        _ => code(part),
    });
    parts.chain([".".into()]).collect()
}
