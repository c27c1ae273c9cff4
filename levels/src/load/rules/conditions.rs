//! The `if` and the `unless` of a rule or of a choice.

use gamma_engine::rules::{Claim, Conditions, EntityField, Subject, Trigger, WorldField};

use super::{RuleReader, is_word, many};
use crate::load::unknown_names::SCREENS;
use crate::{Node, Place};

impl RuleReader<'_> {
    pub(super) fn conditions(&mut self, table: Node) -> Conditions {
        Conditions {
            required: self.claims_of(table, "if"),
            forbidden: self.claims_of(table, "unless"),
        }
    }

    pub(super) fn claims_of(&mut self, table: Node, key: &str) -> Vec<Claim> {
        many(table, key).map(|node| self.claim(node)).collect()
    }

    fn claim(&mut self, node: Node) -> Claim {
        let before = self.diagnostics.len();
        let mut claim = self.claims().claim(node, &[]);
        let only_scores = claim.of_entity.iter().all(|it| it.field == EntityField::Score);
        claim.subject = match (node.get("entity"), node.get("tagged")) {
            (Some(entity), _) if entity.text() == Some("*") => Some(Subject::Any),
            (Some(entity), _) => self.subject(entity),
            (_, Some(tag)) => self.selector(tag).map(Subject::Tagged),
            _ if !claim.tags.is_empty() || !only_scores => Some(Subject::Who),
            _ => claim.of_entity.first().map(|_| Subject::Character),
        };
        ["tags", "without_tags"]
            .into_iter()
            .flat_map(|key| many(node, key))
            .for_each(|tag| self.check_tag(tag));
        let ids = ["id", "ground"].into_iter().filter_map(|key| node.get(key));
        ids.filter(|id| id.text().is_some() && !is_word(*id, "tiles"))
            .for_each(|id| _ = self.selector(id));
        let screens = || SCREENS.into_iter().chain(["dialogue", "menu"]);
        if let Some((screen, name)) = node.get("screen").and_then(|it| Some((it, it.text()?)))
            && !screens().any(|known| is_word(screen, known))
        {
            self.diagnostics.unknown(screen.place(), "screen", name, screens());
        }
        if self.diagnostics.len() == before {
            self.check_makes_sense(&claim, node);
        }
        self.asked.extend_from_slice(&claim.of_world);
        claim.without_places()
    }

    fn check_makes_sense(&mut self, claim: &Claim<Place>, node: Node) {
        let is_of_first_character = claim.subject == Some(Subject::Who)
            && self.rule.who.is_none()
            && !matches!(self.rule.trigger, Trigger::Event(_));
        let needs_another = |field| matches!(field, EntityField::Distance | EntityField::Sees);
        if let Some(hash) = claim.of_world.iter().find(|it| it.field == WorldField::Hash) {
            self.refuse(
                hash.place.clone(),
                "a rule cannot depend on the `hash`",
                "name a value or a field",
            );
        } else if let Some((_, place)) = &claim.count {
            if node.get("entity").or(node.get("tagged")).is_none() {
                self.refuse(
                    place.clone(),
                    "`count` needs entities to count",
                    "name them in `tagged`",
                );
            }
        } else if claim.conditions() == 0 {
            self.refuse(
                node.place(),
                "this says nothing",
                "give it a field, such as `alive = true`, or `values`",
            );
        } else if let Some(it) =
            claim.of_entity.iter().find(|it| needs_another(it.field) && is_of_first_character)
        {
            let message = format!(
                "`{}` is measured to the character, and this does not say from what",
                it.field.name()
            );
            self.refuse(it.place.clone(), message, "give the rule `who`, or this claim `entity`");
        }
    }
}
