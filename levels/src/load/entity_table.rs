//! One table of an entity's fields. An entity is a stack of these: its own, those that it was
//! replicated from, and those of its types.

use gamma_engine::{Spec, Tagged, Value, did_you_mean};

use super::hints::{self, hint};
use super::vocabulary::{Key, Vocabulary};
use crate::{Diagnostic, Diagnostics, Entry, Kind, Node, limits};

/// The fields of a box along each axis, in the order in which they are worth inheriting.
const AXES: [[&str; 4]; 2] = [["width", "left", "right", "x"], ["height", "bottom", "top", "y"]];

pub(super) struct EntityTable<'a> {
    pub(super) node: Node<'a>,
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
    value: Value,
}

impl<'a> EntityTable<'a> {
    /// Reads a table, the name of a type, or a list of those: Gamma's `[block, fields]`.
    pub(super) fn read(
        node: Node<'a>,
        vocabulary: &Vocabulary<'a>,
        diagnostics: &mut Diagnostics,
    ) -> Self {
        let fields = Vec::with_capacity(node.entries().len());
        let mut table = Self {
            node,
            types: None,
            replicate_with: None,
            fields,
            tags: Vec::new(),
            has_errors: false,
        };
        if node.items().len() > limits::NAMES {
            table.report(too_long(node), diagnostics);
            return table;
        }
        for part in node.one_or_many() {
            match part.kind() {
                Kind::Table => {
                    part.entries().for_each(|entry| table.add(entry, vocabulary, diagnostics))
                }
                Kind::Text(_) => table.types.get_or_insert_default().push(part),
                _ => table.report(part.is_not("a table, or the name of a type"), diagnostics),
            }
        }
        table
    }

    /// As [`read`](Self::read), where only one thing can be meant.
    pub(super) fn read_single(
        node: Node<'a>,
        vocabulary: &Vocabulary<'a>,
        diagnostics: &mut Diagnostics,
    ) -> Self {
        let table = Self::read(node, vocabulary, diagnostics);
        if let Some(entry) = table.replicate_with {
            diagnostics.report(entry.place(), "`replicate_with` works only in `entities`");
        }
        table
    }

    fn add(
        &mut self,
        entry: Entry<'a>,
        vocabulary: &Vocabulary<'a>,
        diagnostics: &mut Diagnostics,
    ) {
        let Some(key) = vocabulary.key(entry.key()) else {
            return self.add_unknown(entry, vocabulary, diagnostics);
        };
        let node = entry.value();
        match key {
            Key::Type | Key::Tags if node.items().len() > limits::NAMES => {
                self.report(too_long(node), diagnostics);
            }
            Key::Type if self.types.is_some() => diagnostics.push(entry.repeats("type")),
            Key::Type => {
                let (names, others): (Vec<_>, Vec<_>) =
                    node.one_or_many().partition(|name| name.text().is_some());
                others
                    .iter()
                    .for_each(|other| self.report(other.is_not("the name of a type"), diagnostics));
                self.types = Some(names);
            }
            Key::Tags => self.tags.extend(
                node.one_or_many().filter_map(|tag| Some((tag.read::<&str>(diagnostics)?, tag))),
            ),
            Key::ReplicateWith => {
                if let Some(earlier) = self.replicate_with.replace(entry) {
                    diagnostics.push(entry.repeats(earlier.key()));
                }
            }
            Key::Common(_) | Key::OfBlock(_) => match (self.given(key.name()), value_of(node)) {
                (Some(earlier), _) => diagnostics.push(entry.repeats(earlier.entry.key())),
                (_, Ok(value)) => self.fields.push(Given { key, entry, value }),
                (_, Err(diagnostic)) => self.report(diagnostic, diagnostics),
            },
        }
    }

    fn add_unknown(
        &mut self,
        entry: Entry,
        vocabulary: &Vocabulary,
        diagnostics: &mut Diagnostics,
    ) {
        if diagnostics.is_full() {
            return;
        }
        let diagnostic = Diagnostic::new(entry.place(), format!("unknown key `{}`", entry.key()));
        if let Some(help) = hint(hints::FIELDS, entry.key()) {
            return self.report(diagnostic.help(help), diagnostics);
        }
        let meant = did_you_mean(entry.key(), vocabulary.key_names());
        self.has_errors |=
            meant.is_some_and(|key| is_of_box(key) || matches!(key, "type" | "replicate_with"));
        diagnostics.push(diagnostic.suggest(meant));
    }

    fn report(&mut self, diagnostic: Diagnostic, diagnostics: &mut Diagnostics) {
        self.has_errors = true;
        diagnostics.push(diagnostic);
    }

    pub(super) fn given(&self, field: &str) -> Option<&Given<'a>> {
        self.fields.iter().find(|given| given.key.name() == field)
    }

    /// Gives a spec the tags of some tables, and the fields that it lacks. The first table wins.
    pub(super) fn fill_all<'l>(tables: impl Iterator<Item = &'l Self> + Clone, spec: Spec) -> Spec
    where
        'a: 'l,
    {
        let fields = |table: &'l Self| table.fields.iter().map(|it| (it.key.name(), &it.value));
        let spec = tables.clone().fold(spec, |spec, table| fill(spec, fields(table)));
        spec.tagged(tables.flat_map(|table| &table.tags).map(|(tag, _)| tag))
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
    let known = AXES.map(|axis| facts(&spec, axis));
    for (name, value) in fields.clone() {
        let begun = match AXES.iter().position(|axis| axis.contains(&name)) {
            Some(axis) => known[axis] > 0,
            None => name == "points" && known.iter().all(|&facts| facts >= 2),
        };
        if !begun && spec.get(name).is_none() {
            spec = spec.set(name, value.clone());
        }
    }
    for (axis, _) in AXES.iter().zip(known).filter(|&(_, facts)| facts == 1) {
        let offered = |name: &&str| fields.clone().find(|field| field.0 == *name);
        if let Some((name, value)) =
            axis.iter().filter(|name| spec.get(name).is_none()).find_map(offered)
        {
            spec = spec.set(name, value.clone());
        }
    }
    spec
}

/// How many of the fields of one axis a spec has. Two are enough for its box.
fn facts(spec: &Spec, axis: [&str; 4]) -> usize {
    spec.fields()
        .map(|(name, _)| if name == "points" { 2 } else { axis.contains(&name).into() })
        .sum()
}

/// Whether the size of a spec's box is known, wherever it may be.
pub(super) fn has_size(spec: &Spec) -> bool {
    AXES.iter().all(|&axis| spec.get(axis[0]).is_some() || facts(spec, axis) >= 2)
}

fn too_long(list: Node) -> Diagnostic {
    Diagnostic::new(
        list.place(),
        format!("this list is longer than the limit of {}", limits::NAMES),
    )
}

fn is_of_box(field: &str) -> bool {
    field == "points" || AXES.as_flattened().contains(&field)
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
