//! Notes on what is legal, but does nothing where it is written.
//!
//! A field of a type serves many entities, so it gets a note only if it does nothing on all of them.

use std::collections::{BTreeMap, HashSet};
use std::ffi::OsString;
use std::mem::take;

use gamma_engine::blocks::Route;
use gamma_engine::rules::{Gift, Gifts};
use gamma_engine::{Blocks, Name, Spec, Value, did_you_mean, folded, offering, same_name};

use super::description::Description;
use crate::{Diagnostics, Place};

/// How many different tags are looked over. A game with more has had a program write them.
const TAGS: usize = 1000;
/// How many fields get a note.
const NOTES: usize = 50;

/// Whether a field can do anything on an entity that may get `gift`, and the reason to give if it
/// cannot. `None` is for a field that works anywhere.
fn effect(field: &str, spec: &Spec, gift: &Gift) -> Option<(bool, &'static str)> {
    let either = |test: &dyn Fn(&Spec) -> bool| test(spec) || gift.specs.iter().any(|it| test(it));
    let tagged = |tags: &str| tags.split(' ').any(|tag| either(&|it| it.has_tag(tag)));
    let has = |field| either(&|it| it.get(field).is_some());
    let may_change = |field| gift.revokes || gift.specs.iter().any(|it| it.get(field).is_some());
    let lasting = |field| spec.get(field).filter(|_| !may_change(field));
    let flag = |field| lasting(field).and_then(Value::as_bool);
    let is_solid = || {
        let open = ["collectable", "score_collectable", "door", "ladder", "region"];
        flag("solid").unwrap_or(may_change("solid") || !open.iter().any(|tag| spec.has_tag(tag)))
    };
    let (is_body, has_route) = (|| either(&Spec::is_body), || either(&Route::is_in));
    let walks = || is_body() && (has("heading") || tagged("patrolling platformer rebound"));
    Some(match field {
        // A heading also mirrors a picture.
        "heading" if tagged("shooter") || has("template") => (true, ""),
        "gravity" | "max_fall" | "heading" | "follows_slopes" => {
            (is_body(), "is not tagged `moveable`")
        }
        "jump_height" | "jump_chance" if !is_body() => (false, "is not tagged `moveable`"),
        "jump_height" => (tagged("jumping character"), "is not tagged `jumping`"),
        "jump_chance" => (tagged("jumping"), "is not tagged `jumping`"),
        "speed" => (
            has_route() || tagged("character pushable") || walks(),
            "does not walk, follow a `path` or get pushed",
        ),
        "velocity" => (gift.revokes || !Route::is_in(spec), "follows a route, at its `speed`"),
        "wait" | "loop" => (has_route(), "has no `path` or `travel`"),
        "limit_left" | "limit_right" => (tagged("patrolling"), "is not tagged `patrolling`"),
        "level" | "spawn" | "offset" => (tagged("door"), "is not tagged `door`"),
        "damage" => (tagged("deathtouch character projectile"), "is not tagged `deathtouch`"),
        "invulnerability" if !has("health") => (false, "has no `health`"),
        "health" | "invulnerability" => (
            gift.hurts || tagged("character enemy weakhead breakable"),
            "cannot be harmed by anything",
        ),
        "costs" | "adds" | "grants" | "heals" | "prompt" if lasting("offset").is_some() => {
            (false, "is an open edge")
        }
        "costs" | "adds" | "grants" | "heals" | "prompt" => (
            tagged("collectable score_collectable gate door"),
            "is not a collectable, a gate or a door",
        ),
        "drop_chance" => (has("drops"), "has no `drops`"),
        "knockback" => (is_body(), "is not tagged `moveable`"),
        "knockback_time" => (has("knockback"), "has no `knockback`"),
        "score" => (tagged("character score_collectable"), "is not tagged `score_collectable`"),
        "respawn_delay" if flag("respawns") == Some(false) => (false, "has `respawns = false`"),
        "respawns" | "respawn_delay" => (tagged("character"), "is not a character"),
        "player" => (
            tagged("character wall_slide wall_jump air_jump dash crouch melee swim ledge_grab"),
            "is not a character",
        ),
        "belt_speed" | "friction" => (is_solid() || tagged("ladder"), "cannot be stood on"),
        "solid_side" => (is_solid(), "is not solid"),
        "latches" if spec.has_tag("switch") => (
            lasting("open_time").and_then(Value::as_number).is_none_or(|time| time == 0.0),
            "has an `open_time`",
        ),
        _ => return None,
    })
}

/// A field's file, the byte at which it is written there, and its name.
type WrittenField<'a> = (OsString, usize, &'a str);

fn written_at<'a>(place: &Place, field: &'a str) -> WrittenField<'a> {
    (place.path().into(), place.bytes().map_or(0, |bytes| bytes.start), field)
}

/// Gathers the notes of a whole game.
#[derive(Default)]
pub(super) struct Lints<'a> {
    /// Each field that may do nothing. Until it is seen to do something, it has its place and
    /// the entities that have it, since what play can give them is known only at the end.
    fields: BTreeMap<WrittenField<'a>, Option<(Place, Vec<Spec>)>>,
    tags: HashSet<&'a str>,
    /// Each chance that is above 1.
    chances: BTreeMap<WrittenField<'a>, Place>,
    /// The layers that something is on, by their folded names.
    layers: BTreeMap<Name, Name>,
    /// Where each layer is first named in a `mask` or in `ignores`.
    named_layers: BTreeMap<Name, Place>,
}

impl<'a> Lints<'a> {
    /// Looks over the tables from which `spec` was made.
    pub(super) fn review(
        &mut self,
        spec: &Spec,
        entity: &Description<'a>,
        notes: &mut Diagnostics,
    ) {
        // What a reported mistake has hidden might have given the fields a use.
        for table in entity.tables.iter().filter(|_| !entity.has_errors) {
            for given in &table.fields {
                self.review_field(given.key.name(), || given.entry.place(), spec, entity);
            }
            let is_new = |(tag, _): &&(&'a str, _)| self.tags.len() < TAGS && self.tags.insert(tag);
            for &(tag, node) in table.tags.iter().filter(is_new) {
                let stock = Blocks::tags().map(|(name, _)| name).chain(["platform"]);
                if let meant @ Some(_) = did_you_mean(tag, stock).filter(|it| !same_name(it, tag)) {
                    let message = format!("the tag `{tag}` only classifies{}", offering(meant));
                    notes.note(node.place(), message);
                }
            }
        }
    }

    /// Records the chances and the layers of an entity or of a type, even one that only play will use.
    pub(super) fn review_values(&mut self, spec: &Spec, entity: &Description) {
        for field in ["drop_chance", "jump_chance"] {
            if spec.get(field).and_then(Value::as_number).is_some_and(|chance| chance > 1.0) {
                self.chances.extend(entity.place_of(field).map(|it| (written_at(&it, field), it)));
            }
        }
        let names =
            |field| spec.get(field).into_iter().flat_map(Value::items).filter_map(Value::as_text);
        self.layers.extend(names("layers").map(|name| (folded(name), name.into())));
        for field in ["mask", "ignores"] {
            for name in names(field) {
                if !self.named_layers.contains_key(name) {
                    self.named_layers.extend(entity.place_of(field).map(|it| (name.into(), it)));
                }
            }
        }
    }

    /// Records whether a field that is written at `place` does anything on one entity.
    pub(super) fn review_field(
        &mut self,
        field: &'a str,
        place: impl FnOnce() -> Place,
        spec: &Spec,
        entity: &Description,
    ) {
        let Some((works, _)) = effect(field, spec, &Gift::default()) else { return };
        // A block that declares a common field again has its own use for it.
        let is_read = field != "latches" && entity.reads(field);
        let place = place();
        let note =
            self.fields.entry(written_at(&place, field)).or_insert(Some((place, Vec::new())));
        if works || is_read {
            *note = None;
        } else if let Some((_, specs)) = note {
            specs.push(spec.clone());
        }
    }

    /// Notes chances above 1, and empty layers.
    pub(super) fn note_values(&mut self, diagnostics: &mut Diagnostics) {
        for ((.., field), place) in take(&mut self.chances).into_iter().take(NOTES) {
            let message =
                format!("`{field}` goes from 0 to 1, so this means always; half the time is 0.5");
            diagnostics.note_of_stock(place, message);
        }
        self.layers.extend(["default", "character"].map(|name| (name.into(), name.into())));
        let empty = take(&mut self.named_layers)
            .into_iter()
            .filter(|it| !self.layers.contains_key(&folded(&it.0)));
        for (name, place) in empty.take(NOTES) {
            let help = offering(did_you_mean(&name, self.layers.values().map(Name::as_str)));
            diagnostics.note_of_stock(place, format!("nothing is on the layer `{name}`{help}"));
        }
    }

    /// Notes the fields that did nothing wherever they were used. A game's own blocks and chips may
    /// move, tag or harm anything, so these notes assume that it has none.
    pub(super) fn note_idle_fields(self, gifts: &Gifts, diagnostics: &mut Diagnostics) {
        let gift_to = |spec: &Spec| {
            gifts.to(spec, spec.get("id").and_then(Value::as_text).unwrap_or_default())
        };
        let idle = self.fields.into_iter().filter_map(|((.., field), note)| {
            let (place, specs) = note?;
            let mut effects = specs.iter().filter_map(|spec| effect(field, spec, &gift_to(spec)));
            let (works, reason) = effects.next()?;
            (!works && effects.all(|(works, _)| !works)).then_some((field, place, reason))
        });
        for (field, place, reason) in idle.take(NOTES) {
            let message = format!("`{field}` has no effect here, since this entity {reason}");
            diagnostics.note_of_stock(place, message);
        }
    }
}
