//! The actions of a `do` list. One that names several values or tags becomes a step for each.

use gamma_engine::chips::Data;
use gamma_engine::rules::{Action, FieldType, FieldValue, Location, Step, Subject, Trigger};
use gamma_engine::{Aabb, EventKind, Fixed, TICKS_PER_SECOND, Vector, folded};

use super::{Need, RuleReader, many};
use crate::verbs::{VERBS, Verb};
use crate::{Entry, Kind, Node, limits};

impl RuleReader<'_> {
    /// Reads the `do` of a rule or of a choice.
    pub(super) fn steps(&mut self, owner: Node) -> Vec<Step> {
        let mut steps = Vec::new();
        for table in many(owner, "do") {
            let mistakes = self.diagnostics.len();
            self.actions += 1;
            if self.actions > limits::ACTIONS {
                let message = format!(
                    "the rule `{}` has more actions than the limit of {}",
                    self.rule.name,
                    limits::ACTIONS
                );
                self.diagnostics.report(owner.place(), message);
                break;
            } else if let Some((verb, value)) = self.verb(table) {
                let entity = self.entity(verb, value, table);
                let actions = self.actions_of(verb, value, table, &entity);
                self.actions += actions.len().saturating_sub(1);
                steps.extend(actions.into_iter().map(|action| {
                    let is_score = matches!(action, Action::SetScore(_) | Action::AddScore(_));
                    let is_characters = is_score && entity == Subject::Who;
                    Step {
                        action,
                        entity: if is_characters { Subject::Character } else { entity.clone() },
                    }
                }));
            }
            if self.diagnostics.len() > mistakes {
                let given = ["tag", "grant", "become"].into_iter().flat_map(|key| many(table, key));
                self.names.excused.extend(given.filter_map(Node::text).map(folded));
            }
        }
        steps
    }

    /// Finds which action a table is, and checks its other keys.
    fn verb<'n>(&mut self, table: Node<'n>) -> Option<(&'static Verb, Node<'n>)> {
        if table.kind() != Kind::Table {
            return self.diagnostics.ok(Err(table.is_not("an action, such as `{ wait = 1 }`")));
        }
        let mut given = VERBS.iter().filter_map(|verb| Some((verb, table.get(verb.name)?)));
        let Some((verb, value)) = given.next() else {
            let is_option =
                |key: &Entry| VERBS.iter().flat_map(|it| it.options).any(|it| key.is(it));
            let names = VERBS.iter().map(|verb| verb.name);
            match table.entries().find(|key| !is_option(key)) {
                Some(key) => self.diagnostics.unknown(key.place(), "action", key.key(), names),
                None => {
                    self.refuse(table.place(), "this has no action", "add one, such as `wait = 1`")
                }
            }
            return None;
        };
        if let Some((second, node)) = given.find(|(other, _)| !verb.options.contains(&other.name)) {
            let message = format!("this has two actions, `{}` and `{}`", verb.name, second.name);
            self.refuse(
                node.place(),
                message,
                "give each a table of its own, in the order in which they happen",
            );
            return None;
        }
        if let Some(condition) = table.get("if").or(table.get("unless")) {
            let help = "put it on the rule or on a choice; or `emit` an event for a second rule";
            self.refuse(condition.place(), "an action has no condition of its own", help);
            return None;
        }
        table.check_keys(&[&[verb.name], verb.options].concat(), self.diagnostics);
        Some((verb, value))
    }

    /// Whom an action is done to.
    fn entity(&mut self, verb: &Verb, value: Node, table: Node) -> Subject {
        let takes_name = matches!(verb.name, "remove" | "open" | "close");
        let named = Some(value).filter(|value| takes_name && value.text().is_some());
        if let Some(extra) = named.and(table.get("entity")) {
            let message = format!("`{}` has named its entity already", verb.name);
            self.refuse(extra.place(), message, "leave `entity` out");
        }
        let written = named.or(table.get("entity"));
        let entity = written.and_then(|it| self.subject(it)).unwrap_or(Subject::Who);
        let name = if let Subject::Named(name) = &entity { Some(name) } else { None };
        let who = self.rule.who.clone().filter(|_| written.is_none());
        if let ("open" | "close", Some(name)) = (verb.name, name.or(who.as_ref()))
            && matches!(value.kind(), Kind::Bool(true) | Kind::Text(_))
        {
            self.needs.push((Need::Gate(name.clone()), written.unwrap_or(value).place()));
        }
        // What a character picks up or talks to is seldom what is meant to gain from that.
        let is_met =
            matches!(self.rule.trigger, Trigger::Event(EventKind::Collected | EventKind::Used));
        let is_gift = matches!(verb.name, "grant" | "revoke" | "heal");
        if let Some(who) = who.filter(|who| is_met && is_gift && *who != "character".into()) {
            let message =
                format!("this acts on `{who}`; for the player, add `entity = \"character\"`");
            self.diagnostics.note(value.place(), message);
        }
        entity
    }

    fn actions_of(
        &mut self,
        verb: &Verb,
        value: Node,
        table: Node,
        entity: &Subject,
    ) -> Vec<Action> {
        let each = value.one_or_many();
        match verb.name {
            "set" | "add" => {
                let entries = value.table(self.diagnostics);
                entries.filter_map(|entry| self.change(entry, verb.name == "add")).collect()
            }
            "grant" => each.filter_map(|name| self.gift(name, entity)).map(Action::Grant).collect(),
            "revoke" => each.filter_map(|name| self.type_name(name)).map(Action::Revoke).collect(),
            "tag" | "untag" => {
                each.clone().for_each(|tag| self.check_tag(tag));
                let tags = each.filter_map(|tag| tag.read::<&str>(self.diagnostics));
                tags.map(|tag| Action::Tag(tag.into(), verb.name == "tag")).collect()
            }
            name => Vec::from_iter(self.action(name, value, table, entity)),
        }
    }

    fn action(&mut self, verb: &str, value: Node, table: Node, entity: &Subject) -> Option<Action> {
        let at = |reader: &mut Self| match table.get("at") {
            Some(at) => reader.location(at),
            None => Some(Location::Entity(entity.clone())),
        };
        Some(match (verb, value.kind()) {
            ("become", _) => Action::Become(self.new_type(value, entity)?),
            ("heal", Kind::Bool(true)) => Action::Heal(u32::MAX),
            ("heal", _) => Action::Heal(value.read(self.diagnostics)?),
            ("hurt", _) => Action::Hurt(value.read(self.diagnostics)?),
            ("launch", _) => Action::Launch(self.pair(value)?),
            ("remove", Kind::Bool(true) | Kind::Text(_)) => Action::Remove,
            ("open" | "close", Kind::Bool(true) | Kind::Text(_)) => Action::Open(verb == "open"),
            ("move_to", _) => Action::MoveTo(self.location(value)?),
            ("spawn", _) => {
                self.prefab(value).zip(at(self)).map(|(kind, at)| Action::Spawn(kind, at))?
            }
            ("set_tile", written) => {
                let empties = matches!(written, Kind::Bool(false) | Kind::Text("" | "."));
                let kind = if empties { Some(None) } else { self.terrain(value).map(Some) };
                let (kind, at) = kind.zip(at(self))?;
                if let (Location::Point(point), Some(node)) = (&at, table.get("at")) {
                    self.check_is_in_grid(*point, node);
                }
                Action::SetTile(kind, at)
            }
            ("say" | "ask" | "menu", _) => self.talk(verb, value, table)?,
            ("wait", _) => Action::Wait(self.ticks(value)?),
            ("look_at", _) => {
                let ticks =
                    table.get("seconds").map_or(Some(TICKS_PER_SECOND), |it| self.ticks(it));
                Action::LookAt(self.location(value)?, ticks?.max(1))
            }
            ("emit", _) => Action::Emit(self.own_event(value)?),
            ("go", _) => {
                self.has_gone = true;
                self.destination(value, table.get("spawn"))
                    .map(|(level, spawn)| Action::Go(level, spawn))?
            }
            ("finish", Kind::Bool(true)) => Action::Finish,
            ("finish", _) => return self.diagnostics.ok(Err(value.is_not("`true`"))),
            _ => {
                return self
                    .diagnostics
                    .ok(Err(value.is_not("a name, or `true` for the rule's `who`")));
            }
        })
    }

    /// Reads one entry of `set` or of `add`.
    fn change(&mut self, entry: Entry, adds: bool) -> Option<Action> {
        let node = entry.value();
        if entry.is("score") {
            return match adds {
                true => node.read(self.diagnostics).map(Action::AddScore),
                false => node.read(self.diagnostics).map(Action::SetScore),
            };
        } else if entry.is("health") && self.game.values().all(|(name, _)| !entry.is(name)) {
            self.refuse(entry.place(), "`health` is not a value", "write `heal` or `hurt`");
            return None;
        }
        let (name, kind) = self.claims().value_name(entry)?;
        if adds && kind != FieldType::Number {
            self.refuse(entry.place(), format!("`{name}` is not a number"), "write `set`");
            return None;
        }
        Some(match self.claims().value(kind, node)? {
            FieldValue::Number(amount) if adds => Action::Add(name, amount),
            FieldValue::Number(number) => Action::Set(name, number.into()),
            FieldValue::Flag(truth) => Action::Set(name, truth.into()),
            FieldValue::Text(text) => Action::Set(name, text.into()),
            FieldValue::Nothing => Action::Set(name, Data::None),
        })
    }

    fn own_event(&mut self, node: Node) -> Option<EventKind> {
        let kind = self.event(node)?;
        if !matches!(kind, EventKind::Custom(_)) {
            let message =
                format!("`{}` is a stock event, which only the engine reports", kind.name());
            self.refuse(node.place(), message, "choose a name of your own");
        }
        Some(kind)
    }

    fn location(&mut self, node: Node) -> Option<Location> {
        match node.kind() {
            Kind::Text(_) => self.subject(node).map(Location::Entity),
            Kind::List => {
                let point = self.pair(node)?;
                if !Aabb::WORLD.contains(&Aabb::at(point, Vector::ZERO)) {
                    let message = "this is outside the world, whose limit is 50,000 units each way";
                    self.diagnostics.report(node.place(), message);
                }
                Some(Location::Point(point))
            }
            _ => self.diagnostics.ok(Err(node.is_not("the name of an entity, or a point: [x, y]"))),
        }
    }

    fn pair(&mut self, node: Node) -> Option<Vector> {
        if node.items().len() != 2 {
            return self.diagnostics.ok(Err(node.is_not("two numbers: [x, y]")));
        }
        let mut parts = node.items().map(|part| part.read::<Fixed>(self.diagnostics));
        Some(Vector::new(parts.next()??, parts.next()??))
    }
}
