//! Reading a spec's fields, which also declares them.

use super::{Spec, Value};
use crate::names::intern;
use crate::render::Color;
use crate::{
    Fixed, GameError, LARGEST_NUMBER, Name, Vector, WORLD_REACH, did_you_mean, offering, same_name,
};

/// A field that some block reads: a known key in level files.
#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    /// Its key, in snake_case. It is interned, so any text can be one.
    pub name: &'static str,
    /// What it may hold.
    pub holds: FieldType,
    /// What it is taken to be when it is left out.
    pub default: Option<Value>,
    /// What it means, with its unit.
    pub doc: &'static str,
}

/// What a [`Field`] may hold.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FieldType {
    /// Any number.
    Number,
    /// A number that is not negative.
    Amount,
    /// A whole number that is not negative.
    Count,
    /// True or false.
    Flag,
    /// Any text.
    Text,
    /// A name or a whole number.
    NameOrNumber,
    /// `"#rrggbb"` or `"#rrggbbaa"`.
    Color,
    /// One of these words.
    Choice(Vec<&'static str>),
    /// A name, or a list of names.
    Names,
    /// The name of a block or a type, or a list of those.
    Types,
    /// The name of one of the game's actions.
    Action,
    /// Numbers under the names of `score` and of the game's values: a table in files, and a list of
    /// pairs in a spec. A number alone is of `score`.
    Amounts,
    /// `[x, y]`.
    Vector,
    /// A list of `[x, y]`.
    Points,
}

/// Something wrong with a spec.
#[derive(Clone, Debug)]
pub(crate) struct FieldError {
    pub(crate) field: Option<&'static str>,
    pub(crate) message: String,
    pub(crate) suggestion: Option<Name>,
}

impl FieldError {
    pub(crate) fn new(field: &str, message: impl Into<String>) -> Self {
        Self { field: Some(intern(field)), ..Self::general(message) }
    }

    /// Suggests the one of `known` that `name` may be a slip for.
    pub(crate) fn suggesting<'a>(self, name: &str, known: impl Iterator<Item = &'a str>) -> Self {
        Self { suggestion: did_you_mean(name, known).map(Name::from), ..self }
    }

    /// A mistake that is not in any one field.
    pub(crate) fn general(message: impl Into<String>) -> Self {
        Self { field: None, message: message.into(), suggestion: None }
    }
}

impl From<FieldError> for GameError {
    fn from(FieldError { message, suggestion, .. }: FieldError) -> Self {
        Self::BadSpec(message + &offering(suggestion.as_deref()))
    }
}

/// A name in a field that must stand for something else in the game.
#[derive(Clone, Debug)]
pub(crate) struct Reference {
    pub(crate) field: &'static str,
    pub(crate) name: Name,
    pub(crate) target: Target,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Target {
    IdOrTag,
    Prefab,
    /// A type or a block. A game may be given more blocks after it is built.
    Type,
}

/// Reads a spec's fields for a [`Block`](crate::Block), checking each.
///
/// Reading a field also declares it: level files accept it, and the schema and the manual describe
/// it with its default and `doc`. So read every field, whatever the others hold.
pub struct Fields<'a> {
    spec: &'a Spec,
    /// Present only while a block's fields are being listed.
    declared: Option<Vec<Field>>,
    pub(crate) errors: Vec<FieldError>,
    pub(crate) references: Vec<Reference>,
}

impl<'a> Fields<'a> {
    pub(crate) fn of(spec: &'a Spec) -> Self {
        Self { spec, declared: None, errors: Vec::new(), references: Vec::new() }
    }

    /// The fields that `read` asks for, each as it was first declared.
    pub(crate) fn declared_by(read: impl FnOnce(&mut Fields)) -> Vec<Field> {
        let empty = Spec::new();
        let mut fields = Fields { declared: Some(Vec::new()), ..Fields::of(&empty) };
        read(&mut fields);
        fields.declared.unwrap_or_default()
    }

    /// Any number.
    pub fn number(&mut self, name: &str, default: impl Into<f64>, doc: &'static str) -> Fixed {
        let default = default.into();
        self.read(name, FieldType::Number, Some(default.into()), doc, number)
            .unwrap_or(default.into())
    }

    /// A number that has no default.
    pub fn optional_number(&mut self, name: &str, doc: &'static str) -> Option<Fixed> {
        self.read(name, FieldType::Number, None, doc, number)
    }

    /// A number that is not negative.
    pub fn amount(&mut self, name: &str, default: impl Into<f64>, doc: &'static str) -> Fixed {
        let default = default.into();
        self.read(name, FieldType::Amount, Some(default.into()), doc, amount)
            .unwrap_or(default.into())
    }

    /// A time written in seconds, as the nearest number of ticks.
    pub fn ticks(&mut self, name: &str, default_seconds: impl Into<f64>, doc: &'static str) -> u32 {
        self.amount(name, default_seconds, doc).ticks()
    }

    /// A whole number that is not negative.
    pub fn count(&mut self, name: &str, default: u32, doc: &'static str) -> u32 {
        self.read(name, FieldType::Count, Some(default.into()), doc, count).unwrap_or(default)
    }

    /// True or false.
    pub fn flag(&mut self, name: &str, default: bool, doc: &'static str) -> bool {
        self.read(name, FieldType::Flag, Some(default.into()), doc, flag).unwrap_or(default)
    }

    /// True or false, with no default.
    pub fn optional_flag(&mut self, name: &str, doc: &'static str) -> Option<bool> {
        self.read(name, FieldType::Flag, None, doc, flag)
    }

    /// Any text.
    pub fn text(&mut self, name: &str, doc: &'static str) -> Option<Name> {
        self.read(name, FieldType::Text, None, doc, text)
    }

    /// A name, or a list of names.
    pub fn names(&mut self, name: &str, doc: &'static str) -> Option<Vec<Name>> {
        self.read(name, FieldType::Names, None, doc, names)
    }

    /// Names to [`apply`](crate::EntityMut::apply). An unknown one is a [mistake](crate::Game::check_types).
    pub fn types(&mut self, name: &str, doc: &'static str) -> Vec<Name> {
        let all = self.read(name, FieldType::Types, None, doc, names).unwrap_or_default();
        all.into_iter().map(|it| self.refer(name, it, Target::Type)).collect()
    }

    /// The name of an [action](crate::EntityView::action). In a level file, an unknown one is a mistake.
    pub fn action(&mut self, name: &str, default: &str, doc: &'static str) -> Name {
        self.read(name, FieldType::Action, Some(default.into()), doc, text)
            .unwrap_or(default.into())
    }

    /// [Amounts](FieldType::Amounts), as from `.set("costs", [("score", 10)])`. In a level file, a
    /// name that is not of a number in `[values]` is a mistake.
    pub fn amounts(&mut self, name: &str, doc: &'static str) -> Vec<(Name, Fixed)> {
        self.read(name, FieldType::Amounts, None, doc, amounts).unwrap_or_default()
    }

    /// The id or a tag of some entities. It is a mistake if nothing in the game has it.
    pub fn id_or_tag(&mut self, name: &str, doc: &'static str) -> Option<Name> {
        self.text(name, doc).map(|text| self.refer(name, text, Target::IdOrTag))
    }

    /// The name of something to [`spawn`](crate::World::spawn). It is a mistake if the level lacks it.
    pub fn prefab(&mut self, name: &str, default: &str, doc: &'static str) -> Name {
        let text = self.read(name, FieldType::Text, Some(default.into()), doc, text);
        self.refer(name, text.unwrap_or(default.into()), Target::Prefab)
    }

    /// As [`prefab`](Self::prefab), for any number of names.
    pub fn prefabs(&mut self, name: &str, doc: &'static str) -> Vec<Name> {
        let all = self.names(name, doc).unwrap_or_default();
        all.into_iter().map(|it| self.refer(name, it, Target::Prefab)).collect()
    }

    /// One of several words, in any spelling, as the value that goes with it.
    pub fn choice<T: Copy>(
        &mut self,
        name: &str,
        options: &[(&'static str, T)],
        doc: &'static str,
    ) -> Option<T> {
        let words = || options.iter().map(|option| option.0);
        let holds =
            FieldType::Choice(if self.declared.is_some() { words().collect() } else { Vec::new() });
        let word = self.read(name, holds, None, doc, text)?;
        let chosen = options.iter().find(|option| same_name(option.0, &word));
        if chosen.is_none() {
            let all = words().collect::<Vec<_>>().join(", ");
            let error =
                FieldError::new(name, format!("`{name}` must be one of {all}, not `{word}`"));
            self.errors.push(error.suggesting(&word, words()));
        }
        chosen.map(|option| option.1)
    }

    /// `[x, y]`.
    pub fn vector(&mut self, name: &str, doc: &'static str) -> Option<Vector> {
        self.read(name, FieldType::Vector, None, doc, vector)
    }

    /// A list of `[x, y]`, each inside the world.
    pub fn points(&mut self, name: &str, doc: &'static str) -> Option<Vec<Vector>> {
        self.read(name, FieldType::Points, None, doc, |value| {
            let points: Result<Vec<_>, _> = value.items().iter().map(vector).collect();
            let points = points.map_err(|_| "a list of points, such as [[0, 1], [4, 1]]")?;
            let inside = points.iter().all(|point| point.within(WORLD_REACH) == *point);
            inside.then_some(points).ok_or("inside the world, which reaches 50,000 units each way")
        })
    }

    /// Reports a mistake in a field, which keeps the level from loading.
    pub fn complain(&mut self, name: &str, message: impl Into<String>) {
        self.errors.push(FieldError::new(name, message));
    }

    pub(crate) fn color(&mut self, name: &str, doc: &'static str) -> Option<Color> {
        self.read(name, FieldType::Color, None, doc, |value| {
            let color = value.as_text().and_then(|text| text.parse().ok());
            color.ok_or("a colour: \"#rrggbb\" or \"#rrggbbaa\"")
        })
    }

    pub(crate) fn name_or_number(&mut self, name: &str, doc: &'static str) -> Option<Value> {
        self.read(name, FieldType::NameOrNumber, None, doc, |value| {
            let fits = text(value).is_ok() || count(value).is_ok();
            fits.then(|| value.clone()).ok_or("a name or a whole number")
        })
    }

    /// Notes that the `name` in a field must stand for something, and gives it back.
    fn refer(&mut self, field: &str, name: Name, target: Target) -> Name {
        self.references.push(Reference { field: intern(field), name: name.clone(), target });
        name
    }

    /// `convert` says what the value should have been.
    fn read<T>(
        &mut self,
        name: &str,
        holds: FieldType,
        default: Option<Value>,
        doc: &'static str,
        convert: impl FnOnce(&Value) -> Result<T, Expected>,
    ) -> Option<T> {
        if let Some(declared) =
            self.declared.as_mut().filter(|all| all.iter().all(|it| it.name != name))
        {
            declared.push(Field { name: intern(name), holds, default, doc });
        }
        let value = self.spec.get(name)?;
        let converted = convert(value);
        if let Err(expected) = &converted
            && !self.errors.iter().any(|error| error.field == Some(name))
        {
            self.complain(name, format!("`{name}` must be {expected}"));
        }
        converted.ok()
    }
}

type Expected = &'static str;

const MOST_AMOUNTS: usize = 64;

fn number(value: &Value) -> Result<Fixed, Expected> {
    match value.as_number().ok_or("a number")? {
        number if !number.is_finite() => Err("a finite number"),
        number if number.abs() > LARGEST_NUMBER.into() => {
            Err("within the limit of 1,000,000 either side of zero")
        }
        number => Ok(number.into()),
    }
}

fn amount(value: &Value) -> Result<Fixed, Expected> {
    Some(number(value)?).filter(|&number| number >= 0).ok_or("zero or more")
}

fn count(value: &Value) -> Result<u32, Expected> {
    let steps = amount(value)?.steps();
    (steps % Fixed::STEPS_PER_UNIT == 0)
        .then_some((steps / Fixed::STEPS_PER_UNIT) as u32)
        .ok_or("a whole number")
}

fn flag(value: &Value) -> Result<bool, Expected> {
    value.as_bool().ok_or("true or false")
}

fn text(value: &Value) -> Result<Name, Expected> {
    value.as_text().map(Name::from).ok_or("text in quotes")
}

fn names(value: &Value) -> Result<Vec<Name>, Expected> {
    value.items().iter().map(text).collect()
}

fn amounts(value: &Value) -> Result<Vec<(Name, Fixed)>, Expected> {
    let mut all = Vec::<(Name, Fixed)>::new();
    for item in value.items() {
        let (name, amount) = match item.items() {
            [Value::Text(name), amount @ Value::Number(_)] => (name.clone(), number(amount)?),
            [Value::Number(_)] => ("score".into(), number(item)?),
            _ => return Err("a table of numbers, such as { score = 10 }"),
        };
        if all.len() == MOST_AMOUNTS || all.iter().any(|it| same_name(&it.0, &name)) {
            return Err("a table of at most 64 different names");
        }
        all.push((name, amount));
    }
    Ok(all)
}

fn vector(value: &Value) -> Result<Vector, Expected> {
    match value.items() {
        [x @ Value::Number(_), y @ Value::Number(_)] => Ok(Vector::new(number(x)?, number(y)?)),
        _ => Err("two numbers: [x, y]"),
    }
}
