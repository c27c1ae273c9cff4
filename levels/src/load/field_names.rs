//! The names in entities' fields that the engine cannot check: of types, values and actions.

use std::collections::BTreeMap;
use std::ffi::OsString;

use gamma_engine::chips::Data;
use gamma_engine::{FieldType, Game, Name, Spec, Value, same_name};
use gamma_import::Types as _;

use super::description::Description;
use super::left_out;
use super::types::Types;
use crate::{Diagnostic, Diagnostics, Place};

/// What has to wait until the game has its values and actions.
#[derive(Default)]
pub(super) struct FieldNames {
    /// By file, byte and name, so that a type's field is here once however many entities have it.
    /// The flag says that the name is only a map's, so that a mistake in it is a warning.
    waiting: BTreeMap<(OsString, usize, Name), (FieldType, Place, bool)>,
    /// Each `prompt`, by file, byte and text. It may name values.
    prompts: BTreeMap<(OsString, usize, Name), Place>,
}

impl FieldNames {
    /// Checks the types that one entity or type names, and notes its other names.
    pub(super) fn review(
        &mut self,
        spec: &mut Spec,
        entity: &Description,
        types: &Types,
        diagnostics: &mut Diagnostics,
    ) {
        if let Some(text) = spec.get("prompt").and_then(Value::as_text)
            && let Some(place) = entity.place_of("prompt")
        {
            self.prompts.insert(key(&place, text), place);
        }
        for field in &types.vocabulary.reviewed {
            let Some(value) = spec.get(field.name) else { continue };
            let Some(place) = entity.place_of(field.name) else { continue };
            let (is_guess, mistakes) = (entity.is_guess(field.name), &mut Diagnostics::default());
            let names = value.items().iter().filter_map(|it| it.items().first());
            for name in names.filter_map(Value::as_text) {
                if field.holds == FieldType::Types {
                    check_type(name, &place, types, if is_guess { mistakes } else { diagnostics });
                } else {
                    self.waiting
                        .insert(key(&place, name), (field.holds.clone(), place.clone(), is_guess));
                }
            }
            if let Some(mistake) = mistakes.iter().next() {
                left_out::warn(field.name, mistake, diagnostics);
                spec.remove(field.name);
            }
        }
    }

    /// The texts that entities show.
    pub(super) fn texts(&self) -> impl Iterator<Item = (String, Place)> {
        self.prompts.iter().map(|((.., text), place)| (text.to_string(), place.clone()))
    }

    /// Checks the values and the actions.
    pub(super) fn finish(self, game: &Game, diagnostics: &mut Diagnostics) {
        let numbers = game.values().filter(|(_, value)| matches!(value, Data::Number(_)));
        let numbers: Vec<_> = numbers.map(|(name, _)| name).chain(["score"]).collect();
        let of_maps = &mut Diagnostics::default();
        for ((.., name), (holds, place, is_guess)) in self.waiting {
            let diagnostics = if is_guess { &mut *of_maps } else { &mut *diagnostics };
            match holds {
                _ if diagnostics.is_full() => {}
                FieldType::Action if game.action(&name).is_none() => {
                    diagnostics.unknown(place, "action", &name, game.actions().map(|it| it.0));
                }
                FieldType::Amounts if numbers.iter().any(|it| same_name(it, &name)) => {}
                FieldType::Amounts if game.values().any(|it| same_name(it.0, &name)) => {
                    diagnostics.report(place, format!("the value `{name}` is not a number"));
                }
                FieldType::Amounts => diagnostics.unknown(place, "value", &name, numbers.clone()),
                _ => {}
            }
        }
        of_maps.iter().for_each(|it| diagnostics.warn(it.place.clone(), &it.message));
    }
}

fn key(place: &Place, name: &str) -> (OsString, usize, Name) {
    (place.path().into(), place.bytes().map_or(0, |bytes| bytes.start), name.into())
}

fn check_type(name: &str, place: &Place, types: &Types, diagnostics: &mut Diagnostics) {
    if !types.knows(name) {
        let mistake = place.diagnostic(format!("unknown type `{name}`"));
        return diagnostics.push_with(mistake, |it| it.choose_from(name, types.names()));
    }
    let given = types.complete(name, Spec::new());
    check_gift(name, |tag| given.has_tag(tag), place, diagnostics);
}

/// Refuses to grant the character a pickup itself, or the like. `gives_tag` tells what `name` would give.
pub(super) fn check_gift(
    name: &str,
    gives_tag: impl Fn(&str) -> bool,
    place: &Place,
    diagnostics: &mut Diagnostics,
) {
    if let Some(kind) = ["collectable", "door", "gate"].into_iter().find(|it| gives_tag(it)) {
        let message = format!("this would make the character a {kind}, since `{name}` is one");
        let help = "a type hides the block of its name, so name a pickup apart from what it grants";
        diagnostics.push(Diagnostic::new(place.clone(), message).help(help));
    }
}
