//! The fields of maps that the engine has refused.
//!
//! A map's properties may have been meant for another engine, so they never keep it from opening.
//! Each one that the engine refuses is left out, with a warning, and the game is built again.

use std::collections::{HashMap, HashSet};

use gamma_engine::{Spec, Value};

use crate::{Diagnostic, Diagnostics};

/// How many times a game is built at most. Each time finds up to a thousand refusals in a level.
pub(super) const ATTEMPTS: usize = 8;

/// The refused values of each field in one level. The engine reports only the first of several
/// entities that are alike, so a value is left out wherever the level has it.
#[derive(Clone, Default)]
pub(super) struct LeftOut {
    values: HashMap<&'static str, HashSet<Value>>,
    reasons: Vec<(&'static str, Diagnostic)>,
}

impl LeftOut {
    pub(super) fn add(&mut self, field: &'static str, value: &Value, reason: Diagnostic) {
        if self.values.entry(field).or_default().insert(value.clone()) {
            self.reasons.push((field, reason));
        }
    }

    pub(super) fn count(&self) -> usize {
        self.reasons.len()
    }

    /// A copy of a spec from the map, without what has been refused.
    pub(super) fn remove_from(&self, spec: &Spec) -> Spec {
        let mut spec = spec.clone();
        for (field, refused) in &self.values {
            if spec.get(field).is_some_and(|value| refused.contains(value)) {
                spec.remove(field);
            }
        }
        spec
    }

    pub(super) fn warn(&self, diagnostics: &mut Diagnostics) {
        self.reasons.iter().for_each(|(field, reason)| warn(field, reason, diagnostics));
    }
}

/// Says that a map's property is left out, and why.
pub(super) fn warn(field: &str, reason: &Diagnostic, diagnostics: &mut Diagnostics) {
    let help = reason.help.as_ref().map_or(String::new(), |help| format!("; {help}"));
    let message = format!("the property `{field}` is left out: {}{help}", reason.message);
    diagnostics.warn(reason.place.clone(), message);
}
