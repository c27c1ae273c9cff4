//! `say`, `ask` and `menu`.

use gamma_engine::rules::{Action, Answer, Conditions, Talk};

use super::{RuleReader, many};
use crate::{Kind, Node, limits};

const CHOICE_KEYS: [&str; 8] = ["text", "if", "unless", "enabled", "detail", "icon", "stays", "do"];

impl RuleReader<'_> {
    /// `words` is the value of the action's own key, which is `verb`.
    pub(super) fn talk(&mut self, verb: &str, words: Node, table: Node) -> Option<Action> {
        let pages: Vec<_> = words.one_or_many().filter_map(|page| self.text(page)).collect();
        if words.kind() == Kind::List && words.items().len() == 0 {
            self.diagnostics.push(words.is_not("some text, or a list of pages"));
        }
        let choices = many(table, "choices").count();
        if verb != "say" && choices == 0 {
            let help = "give it `choices = [{ text = \"Yes\", do = [...] }, { text = \"No\" }]`";
            self.refuse(words.place(), format!("this `{verb}` has no choices"), help);
        } else if choices > limits::CHOICES {
            let message = format!("this has more choices than the limit of {}", limits::CHOICES);
            self.diagnostics.report(words.place(), message);
            return None;
        }
        let answers: Vec<_> = many(table, "choices").map(|choice| self.answer(choice)).collect();
        let is_always_there =
            |it: &Answer| it.offered.claims().chain(it.enabled.claims()).next().is_none();
        if verb == "ask" && answers.iter().all(|it| it.stays) && answers.iter().any(is_always_there)
        {
            let help = "add a choice without `stays`, or write `menu`, which `dash` closes";
            self.refuse(words.place(), "the player could never leave this `ask`", help);
        }
        Some(Action::Talk(Box::new(Talk {
            pages,
            speaker: self.optional_text(table, "speaker"),
            portrait: self.template(table, "portrait"),
            is_menu: verb == "menu",
            answers,
        })))
    }

    /// A choice is a table, or just its text.
    fn answer(&mut self, table: Node) -> Answer {
        if table.text().is_some() {
            return Answer { text: self.text(table).unwrap_or_default(), ..Answer::default() };
        }
        table.check_keys(&CHOICE_KEYS, self.diagnostics);
        if table.kind() == Kind::Table && table.get_as_meant("text").is_none() {
            self.refuse(table.place(), "this choice has no words", "give it `text`");
        }
        Answer {
            text: self.optional_text(table, "text"),
            detail: self.optional_text(table, "detail"),
            icon: self.template(table, "icon"),
            offered: self.conditions(table),
            enabled: Conditions {
                required: self.claims_of(table, "enabled"),
                forbidden: Vec::new(),
            },
            stays: self.flag(table, "stays"),
            steps: self.steps(table),
        }
    }
}
