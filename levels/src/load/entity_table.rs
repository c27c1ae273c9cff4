//! One table of an entity's fields, and the rule by which a spec inherits them.

use std::rc::Rc;

use gamma_engine::{Field, FieldType, Spec, Value, did_you_mean};

use super::hints::{self, hint};
use super::vocabulary::{Key, Vocabulary};
use crate::{Diagnostic, Diagnostics, Entry, Kind, Node, limits};

/// The fields of a box along each axis, in the order in which they are worth inheriting.
const AXES: [[&str; 4]; 2] = [["width", "left", "right", "x"], ["height", "bottom", "top", "y"]];

/// The table that another was replicated from or overrides, if there is one.
pub(super) type Outer<'a> = Option<Rc<EntityTable<'a>>>;

pub(super) struct EntityTable<'a> {
    pub(super) node: Node<'a>,
    pub(super) outer: Outer<'a>,
    /// The names under `type`, if it has that key.
    pub(super) types: Option<Vec<Node<'a>>>,
    pub(super) replicate_with: Option<Entry<'a>>,
    pub(super) fields: Vec<Given<'a>>,
    pub(super) tags: Vec<(&'a str, Node<'a>)>,
    /// A reported mistake may have hidden its box or its type, so their lack is not reported too.
    pub(super) has_errors: bool,
}

/// A field, and where it was written.
pub(super) struct Given<'a> {
    pub(super) key: Key<'a>,
    pub(super) entry: Entry<'a>,
    pub(super) value: Value,
}

impl<'a> EntityTable<'a> {
    pub(super) fn given(&self, field: &str) -> Option<&Given<'a>> {
        self.fields.iter().find(|given| given.key.name() == field)
    }

    fn report(&mut self, diagnostic: Diagnostic, diagnostics: &mut Diagnostics) {
        self.has_errors = true;
        diagnostics.push(diagnostic);
    }
}

impl<'a> Vocabulary<'a> {
    /// Reads a table, the name of a type, or a list of those, such as `[block, fields]`.
    pub(super) fn read(&self, node: Node<'a>, diagnostics: &mut Diagnostics) -> EntityTable<'a> {
        let fields = Vec::with_capacity(node.entries().len());
        let (outer, types, replicate_with, tags, has_errors) = Default::default();
        let mut table =
            EntityTable { node, outer, types, replicate_with, fields, tags, has_errors };
        if node.items().len() > limits::NAMES {
            table.report(too_long(node), diagnostics);
            return table;
        }
        for part in node.one_or_many() {
            match part.kind() {
                Kind::Table => part.entries().for_each(|it| self.add(&mut table, it, diagnostics)),
                Kind::Text(_) => table.types.get_or_insert_default().push(part),
                _ => table.report(part.is_not("a table, or the name of a type"), diagnostics),
            }
        }
        table
    }

    /// As [`read`](Self::read), where `replicate_with` has no meaning.
    pub(super) fn single(&self, node: Node<'a>, diagnostics: &mut Diagnostics) -> EntityTable<'a> {
        let table = self.read(node, diagnostics);
        if let Some(entry) = table.replicate_with {
            diagnostics.report(entry.place(), "`replicate_with` works only in `entities`");
        }
        table
    }

    fn add(&self, table: &mut EntityTable<'a>, entry: Entry<'a>, diagnostics: &mut Diagnostics) {
        let (key, node) = (self.key(entry.key()), entry.value());
        let Some(key) = key else { return self.add_unknown(table, entry, diagnostics) };
        match key {
            Key::Type | Key::Tags if node.items().len() > limits::NAMES => {
                table.report(too_long(node), diagnostics);
            }
            Key::Type if table.types.is_some() => diagnostics.push(entry.repeats("type")),
            Key::Type => {
                let (names, others) = node.one_or_many().partition(|name| name.text().is_some());
                table.types = Some(names);
                for other in others {
                    table.report(other.is_not("the name of a type"), diagnostics);
                }
            }
            Key::Tags => {
                let read = |tag: Node<'a>| Some((tag.read::<&str>(diagnostics)?, tag));
                table.tags.extend(node.one_or_many().filter_map(read));
            }
            Key::ReplicateWith => {
                if let Some(earlier) = table.replicate_with.replace(entry) {
                    diagnostics.push(entry.repeats(earlier.key()));
                }
            }
            Key::Common(field) | Key::OfBlock(field) => {
                match (table.given(key.name()), field_value(field, node)) {
                    (Some(earlier), _) => diagnostics.push(entry.repeats(earlier.entry.key())),
                    (_, Ok(value)) => table.fields.push(Given { key, entry, value }),
                    (_, Err(diagnostic)) => table.report(diagnostic, diagnostics),
                }
            }
        }
    }

    fn add_unknown(&self, table: &mut EntityTable, entry: Entry, diagnostics: &mut Diagnostics) {
        if diagnostics.is_full() {
            return;
        }
        let diagnostic = Diagnostic::new(entry.place(), format!("unknown key `{}`", entry.key()));
        if let Some(help) = hint(hints::FIELDS, entry.key()) {
            return table.report(diagnostic.help(help), diagnostics);
        }
        let meant = did_you_mean(entry.key(), self.key_names());
        table.has_errors |= meant.is_some_and(|key| {
            AXES.as_flattened().contains(&key)
                || matches!(key, "points" | "type" | "replicate_with")
        });
        diagnostics.push(diagnostic.suggest(meant));
    }
}

/// Gives a spec the fields that it lacks.
///
/// Where the spec has begun a box, only enough is added to complete it. So `left` and `right` win
/// over an inherited `width`, rather than contradict it.
pub(super) fn fill<'v>(
    mut spec: Spec,
    fields: impl Iterator<Item = (&'v str, &'v Value)> + Clone,
) -> Spec {
    if spec.fields().next().is_none() {
        return fields.fold(spec, |spec, (name, value)| spec.set(name, value.clone()));
    }
    let known = AXES.map(|axis| fields_along(&spec, axis));
    for (name, value) in fields.clone() {
        let begun = match AXES.iter().position(|axis| axis.contains(&name)) {
            Some(axis) => known[axis] > 0,
            None => name == "points" && known.iter().all(|&count| count >= 2),
        };
        if !begun && spec.get(name).is_none() {
            spec = spec.set(name, value.clone());
        }
    }
    for (axis, _) in AXES.iter().zip(known).filter(|&(_, count)| count == 1) {
        let offered = |name: &&str| fields.clone().find(|field| field.0 == *name);
        let missing = axis.iter().filter(|name| spec.get(name).is_none()).find_map(offered);
        if let Some((name, value)) = missing {
            spec = spec.set(name, value.clone());
        }
    }
    spec
}

/// How many of the fields of one axis a spec has. Two are enough for its box.
fn fields_along(spec: &Spec, axis: [&str; 4]) -> usize {
    spec.fields()
        .map(|(name, _)| if name == "points" { 2 } else { axis.contains(&name).into() })
        .sum()
}

/// Whether the size of a spec's box is known, wherever it may be.
pub(super) fn has_size(spec: &Spec) -> bool {
    AXES.iter().all(|&axis| spec.get(axis[0]).is_some() || fields_along(spec, axis) >= 2)
}

fn too_long(list: Node) -> Diagnostic {
    list.diagnostic(format!("this list is longer than the limit of {}", limits::NAMES))
}

fn field_value(field: &Field, node: Node) -> Result<Value, Diagnostic> {
    if field.holds != FieldType::Amounts || node.kind() != Kind::Table {
        return value_of(node);
    }
    let pairs = node.entries().map(|entry| Ok((entry.key(), value_of(entry.value())?).into()));
    pairs.collect::<Result<_, _>>().map(Value::List)
}

fn value_of(node: Node) -> Result<Value, Diagnostic> {
    Ok(match node.kind() {
        Kind::Bool(value) => value.into(),
        Kind::Number(number) => number.into(),
        Kind::Text(text) => text.into(),
        Kind::List => Value::List(node.items().map(value_of).collect::<Result<_, _>>()?),
        Kind::Table => return Err(node.is_not("a number, text or a list")),
    })
}

/// A list of tables has one for each player; anything else describes them all.
pub(super) fn one_for_each_player(node: Node<'_>) -> Vec<Node<'_>> {
    let several = node.items().len() > 0 && node.items().all(|item| item.kind() == Kind::Table);
    if several { node.items().collect() } else { vec![node] }
}
