//! The fields that name something outside their level's entities: a template, or another level.

use std::collections::{HashMap, HashSet};

use gamma_engine::{Name, Spec, Value, folded, same_name};
use gamma_look::{Look, STOCK_TEMPLATES};

use super::description::Description;
use super::left_out;
use super::sources::Sources;
use crate::{Diagnostic, Diagnostics, resolve};

/// What those names mean in one level.
pub(super) struct Links<'a> {
    sources: &'a Sources<'a>,
    /// The level's number.
    from: usize,
    look: &'a Look,
    /// By folded name. Made when a template is first spelt in another way than its own.
    templates: Option<HashMap<Name, &'a str>>,
    /// Those that the map names, and that have been warned of.
    unknown_templates: HashSet<Name>,
    /// What each `level` of a door has turned out to mean.
    destinations: HashMap<Value, Vec<usize>>,
}

impl<'a> Links<'a> {
    pub(super) fn new(sources: &'a Sources<'a>, from: usize, look: &'a Look) -> Self {
        let (templates, unknown_templates, destinations) = Default::default();
        Self { sources, from, look, templates, unknown_templates, destinations }
    }

    /// Gives `template` its own spelling, or reports it.
    pub(super) fn template(
        &mut self,
        mut spec: Spec,
        entity: &Description,
        diagnostics: &mut Diagnostics,
    ) -> Spec {
        let written = spec.get("template").and_then(Value::as_text);
        let Some(name) = written.filter(|name| !self.look.has_template(name)) else { return spec };
        let known = self.look.templates.keys().map(String::as_str).chain(STOCK_TEMPLATES);
        let index = || known.clone().rev().map(|known| (folded(known), known)).collect();
        if let Some(&spelling) = self.templates.get_or_insert_with(index).get(&folded(name)) {
            return spec.set("template", spelling);
        }
        match entity.place_of("template") {
            Some(place) if entity.is_guess("template") => {
                if self.unknown_templates.insert(name.into()) {
                    let reason = place.diagnostic(format!("unknown template `{name}`"));
                    left_out::warn("template", &reason.choose_from(name, known), diagnostics);
                }
                spec.remove("template");
            }
            Some(place) if name.contains('.') => {
                let message = format!("unknown template `{name}`");
                diagnostics.push(Diagnostic::new(place, message).help(super::hints::PICTURES));
            }
            Some(place) => diagnostics.unknown(place, "template", name, known),
            None => {}
        }
        spec
    }

    /// Gives `level` its number, or reports it.
    pub(super) fn level(
        &mut self,
        mut spec: Spec,
        entity: &Description,
        diagnostics: &mut Diagnostics,
    ) -> Spec {
        let Some(written @ (Value::Text(_) | Value::Number(_))) = spec.get("level") else {
            return spec;
        };
        let (sources, is_new) = (self.sources, !self.destinations.contains_key(written));
        let known = self.destinations.entry(written.clone());
        let levels = known.or_insert_with(|| sources.find(written, self.from));
        let name = written.as_text().map_or_else(|| written.to_string(), str::to_owned);
        match (&levels[..], entity.place_of("level")) {
            (&[first, second, ..], Some(place)) if is_new => {
                let folder = resolve(&sources.levels[self.from].path, "");
                let [first, second] =
                    [first, second].map(|at| sources.levels[at].path_within(&folder));
                let message = format!(
                    "`{name}` fits more than one level, and this door leads to `{first}`; \
                    write that path, or another such as `{second}`"
                );
                diagnostics.note(place, message);
            }
            ([], Some(place)) if entity.is_guess("level") => {
                let message = format!("there is no level `{name}`, so this exit ends the game");
                is_new.then(|| diagnostics.warn(place, message));
            }
            ([], Some(place)) if !sources.is_incomplete => {
                let diagnostic = Diagnostic::new(place, format!("unknown level `{name}`"));
                diagnostics.push_with(diagnostic, |it| it.choose_from(&name, sources.names()));
            }
            _ => {}
        }
        if let Some(&level) = levels.first().filter(|&&at| !sources.levels[at].is_unreadable()) {
            if let Some(spawn) =
                spec.get("spawn").and_then(Value::as_text).filter(|_| entity.is_guess("spawn"))
                && let Some((target, place)) =
                    sources.levels[level].imported().zip(entity.imported_at)
                && !target.spawns.iter().any(|(known, _)| same_name(known, spawn))
            {
                let message =
                    format!("`{name}` has no spawn `{spawn}`, so this exit leads to its start");
                diagnostics.warn(place.clone(), message);
                spec.remove("spawn");
            }
            return spec.set("level", level as u32);
        }
        spec.remove("level");
        spec.remove("spawn");
        spec
    }
}
