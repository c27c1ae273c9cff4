//! The description of an entity, before it is in a world.

mod behaviour;
mod fields;
mod rectangle;
mod value;

pub use behaviour::Phase;
pub(crate) use behaviour::{Attachment, Behaviour};
pub use fields::{Field, FieldType, Fields};
pub(crate) use fields::{FieldError, Reference, Target};
use rectangle::BOX_FIELDS;
pub(crate) use rectangle::Outline;
pub use value::Value;

use std::collections::HashSet;

use crate::storage::Flags;
use crate::{Aabb, Name, Vector, folded, same_name};

/// Up to this many fields or tags, looking at each is quicker than any search.
const FEW: usize = 16;

/// Named fields, tags and behaviour: an entity as a level file or a program describes it.
///
/// Blocks such as [`Enemy::patrol_enemy`](crate::Enemy::patrol_enemy) fill what a spec lacks and
/// leave what it has.
///
/// ```
/// use gamma_engine::prelude::*;
///
/// let turtle = Spec::at(3, 1).size(1, 0.5).speed(2).patrol_enemy().tagged(["reincarnate"]);
/// assert_eq!(turtle.get("speed"), Some(&2.into()));
/// assert!(turtle.has_tag("deathtouch"));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Spec {
    /// Sorted by name, so that the order in which they were set never matters.
    fields: Vec<(Name, Value)>,
    pub(crate) tags: Vec<Name>,
    pub(crate) attachments: Vec<Attachment>,
    pub(crate) movement_rule: Option<Attachment>,
    pub(crate) death_rule: Option<Attachment>,
}

impl Spec {
    /// A spec with nothing in it.
    pub fn new() -> Self {
        Self::default()
    }

    /// A spec whose bottom-left corner is at `left`, `bottom`.
    pub fn at(left: impl Into<f64>, bottom: impl Into<f64>) -> Self {
        Self::new().set("left", left.into()).set("bottom", bottom.into())
    }

    /// Sets `width` and `height`.
    pub fn size(self, width: impl Into<f64>, height: impl Into<f64>) -> Self {
        self.set("width", width.into()).set("height", height.into())
    }

    /// Sets `id`, the name by which the entity is found.
    pub fn id(self, id: &str) -> Self {
        self.set("id", id)
    }

    /// Sets `speed`, in units a second.
    pub fn speed(self, speed: impl Into<f64>) -> Self {
        self.set("speed", speed.into())
    }

    /// Sets `velocity`, in units a second.
    pub fn velocity(self, x: impl Into<f64>, y: impl Into<f64>) -> Self {
        self.set("velocity", [x.into(), y.into()])
    }

    /// Sets `path`, the points through which the bottom-left corner travels.
    pub fn path<P: Into<Vector>>(self, points: impl IntoIterator<Item = P>) -> Self {
        self.set("path", points.into_iter().map(Into::into).collect::<Vec<Vector>>())
    }

    /// Sets `color`: `"#rrggbb"` or `"#rrggbbaa"`.
    pub fn color(self, color: &str) -> Self {
        self.set("color", color)
    }

    /// Sets any field, by its snake_case name, in place of what it held. [`Game::new`](crate::Game::new)
    /// reports a name that no block reads.
    pub fn set(mut self, field: &str, value: impl Into<Value>) -> Self {
        match self.find(field) {
            Ok(at) => self.fields[at].1 = value.into(),
            Err(at) => self.fields.insert(at, (field.into(), value.into())),
        }
        self
    }

    /// Sets a field unless it is set already. This is how a block gives a default.
    pub fn or(self, field: &str, value: impl Into<Value>) -> Self {
        if self.get(field).is_some() { self } else { self.set(field, value) }
    }

    /// The value of a field.
    pub fn get(&self, field: &str) -> Option<&Value> {
        match self.fields.len() <= FEW {
            true => self.fields.iter().find(|(name, _)| name == field).map(|(_, value)| value),
            false => self.find(field).ok().map(|at| &self.fields[at].1),
        }
    }

    /// Takes a field out.
    pub fn remove(&mut self, field: &str) -> Option<Value> {
        self.find(field).ok().map(|at| self.fields.remove(at).1)
    }

    /// Every field, in order of name.
    pub fn fields(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.fields.iter().map(|(name, value)| (name.as_str(), value))
    }

    /// Whether it has the tag, in any spelling.
    pub fn has_tag(&self, tag: &str) -> bool {
        self.tags.iter().any(|own| same_name(own, tag))
    }

    /// Whether its tags make it a body: one that falls and can walk, unless it has a `path`.
    pub fn is_body(&self) -> bool {
        let mut flags = self.tags.iter().filter_map(|tag| Flags::of_exact_tag(tag));
        flags.any(|flag| flag.intersects(Flags::FALLS))
    }

    /// The names of the [`Block`](crate::Block)s that it was passed through; `None` for each closure.
    pub fn behaviours(&self) -> impl Iterator<Item = Option<&'static str>> {
        let rules = self.movement_rule.iter().chain(&self.death_rule);
        self.attachments.iter().chain(rules).map(|it| it.name)
    }

    /// Adds those of `tags` that it does not have in any spelling.
    pub(crate) fn add_tags<T: AsRef<str>>(&mut self, tags: impl IntoIterator<Item = T>) {
        let mut known: Option<HashSet<Name>> = None;
        for (count, tag) in tags.into_iter().enumerate() {
            let tag = Flags::usual_spelling(tag.as_ref());
            let is_new = match count < FEW {
                true => !self.has_tag(tag),
                false => known
                    .get_or_insert_with(|| self.tags.iter().map(|own| folded(own)).collect())
                    .insert(folded(tag)),
            };
            if is_new {
                self.tags.push(tag.into());
            }
        }
    }

    pub(crate) fn attach(mut self, attachment: Attachment) -> Self {
        if !self.attachments.contains(&attachment) {
            self.attachments.push(attachment);
        }
        self
    }

    /// Adds another spec's tags and behaviour. That one's fields and rules replace its own.
    pub(crate) fn overlaid(mut self, other: Self) -> Self {
        self.add_tags(other.tags);
        self.movement_rule = other.movement_rule.or(self.movement_rule);
        self.death_rule = other.death_rule.or(self.death_rule);
        let spec =
            other.fields.into_iter().fold(self, |spec, (name, value)| spec.set(&name, value));
        other.attachments.into_iter().fold(spec, Self::attach)
    }

    /// Whether it follows a `path` or a `travel`.
    pub(crate) fn has_path(&self) -> bool {
        self.get("path").is_some() || self.get("travel").is_some()
    }

    /// The first point of its `path`, where it starts unless it says otherwise.
    pub(crate) fn path_start(&self) -> Option<Vector> {
        Fields::of(self).points("path", "")?.first().copied()
    }

    /// Moves its box and its id into a spec of their own.
    pub(crate) fn take_placing(&mut self) -> Self {
        self.take_fields(|name| name == "id" || BOX_FIELDS.contains(&name))
    }

    /// Moves the fields that `wanted` names into a spec of their own.
    pub(crate) fn take_fields(&mut self, wanted: impl Fn(&str) -> bool) -> Self {
        let fields = self.fields.extract_if(.., |(name, _)| wanted(name)).collect();
        Self { fields, ..Self::default() }
    }

    fn find(&self, field: &str) -> Result<usize, usize> {
        self.fields.binary_search_by(|(name, _)| name.as_str().cmp(field))
    }
}

impl From<Aabb> for Spec {
    /// A spec with the box's four edges.
    fn from(Aabb { left, bottom, right, top }: Aabb) -> Self {
        Self::at(left, bottom).set("right", right).set("top", top)
    }
}
