//! What one field must be: a value, or a range.

use std::fmt;
use std::ops::Bound::{self, Excluded, Included, Unbounded};
use std::ops::RangeBounds;

use gamma_engine::Fixed;
use gamma_levels::{Diagnostic, Diagnostics, Kind, Node, Place};
use serde::Deserialize;

use crate::inspect::{Field, FieldType, FieldValue};

/// Beyond any number that a file can hold.
pub(super) const ENDLESS: f64 = 1e13;

/// A field, and what is wanted of it.
pub(super) struct Condition<Read> {
    pub(super) field: Field<Read>,
    pub(super) wanted: Expected,
    pub(super) place: Place,
}

impl<Read> Condition<Read> {
    pub(super) fn read(field: Field<Read>, node: Node, found: &mut Diagnostics) -> Option<Self> {
        Some(Self { wanted: Expected::read(field.holds, node, found)?, field, place: node.place() })
    }
}

pub(super) enum Expected {
    Exactly(FieldValue),
    Between(Bound<Fixed>, Bound<Fixed>),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenRange {
    min: Option<Fixed>,
    max: Option<Fixed>,
    above: Option<Fixed>,
    below: Option<Fixed>,
    near: Option<Fixed>,
    within: Option<Fixed>,
}

impl Expected {
    pub(super) fn read(
        holds: FieldType,
        node: Node,
        diagnostics: &mut Diagnostics,
    ) -> Option<Self> {
        Some(Self::Exactly(match holds {
            FieldType::Number if node.kind() == Kind::Table => {
                return Self::read_range(node, diagnostics);
            }
            FieldType::Number => FieldValue::Number(node.read(diagnostics)?),
            FieldType::Flag => FieldValue::Flag(node.read(diagnostics)?),
            FieldType::Text => FieldValue::Text(node.read::<&str>(diagnostics)?.into()),
        }))
    }

    fn read_range(node: Node, diagnostics: &mut Diagnostics) -> Option<Self> {
        let before = diagnostics.len();
        let WrittenRange { min, max, above, below, near, within } = node.read(diagnostics)?;
        let bound = |inclusive, exclusive: Option<Fixed>| match (inclusive, exclusive) {
            (Some(_), Some(_)) => None,
            (Some(limit), _) => Some(Included(limit)),
            (_, limit) => Some(limit.map_or(Unbounded, Excluded)),
        };
        let range = match (near, within, node.entries().len()) {
            (Some(near), Some(by), 2) => Some((Included(near - by), Included(near + by))),
            (None, None, 1..) => bound(min, above).zip(bound(max, below)),
            _ => None,
        };
        let least = min.or(above.map(|above| above + Fixed::STEP)).or(near);
        let message = match range {
            None => "a range has `min` or `above`, `max` or `below`; or else `near` and `within`",
            Some(range) if least.is_some_and(|least| !range.contains(&least)) => {
                "no number is in this range"
            }
            Some((low, high)) => return Some(Self::Between(low, high)),
        };
        if diagnostics.len() == before {
            let help = "write the lower end first, as in `{ min = 1, max = 2 }`";
            diagnostics.push(Diagnostic::new(node.place(), message).help(help));
        }
        None
    }

    pub(super) fn accepts(&self, value: &FieldValue) -> bool {
        match (self, value) {
            (Self::Exactly(wanted), _) => wanted == value,
            (Self::Between(low, high), FieldValue::Number(number)) => {
                (*low, *high).contains(number)
            }
            _ => false,
        }
    }

    /// The least and the greatest number that it accepts. A missing end is [`ENDLESS`] away.
    pub(super) fn limits(&self) -> (Fixed, Fixed) {
        let limit = |bound, inwards: Fixed, endless: f64| match bound {
            Included(limit) => limit,
            Excluded(limit) => limit + inwards,
            Unbounded => endless.into(),
        };
        match *self {
            Self::Exactly(FieldValue::Number(number)) => (number, number),
            Self::Exactly(_) => ((-ENDLESS).into(), ENDLESS.into()),
            Self::Between(low, high) => {
                (limit(low, Fixed::STEP, -ENDLESS), limit(high, -Fixed::STEP, ENDLESS))
            }
        }
    }

    /// The text that it wants, if it wants text.
    pub(super) fn text(&self) -> Option<&str> {
        if let Self::Exactly(FieldValue::Text(text)) = self { Some(text) } else { None }
    }
}

impl fmt::Display for Expected {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let words = |bound: &Bound<Fixed>, inclusive, exclusive| match *bound {
            Included(limit) => Some(format!("{inclusive} {}", FieldValue::Number(limit))),
            Excluded(limit) => Some(format!("{exclusive} {}", FieldValue::Number(limit))),
            Unbounded => None,
        };
        match self {
            Self::Exactly(value) => value.fmt(f),
            Self::Between(low, high) => {
                let parts = [words(low, "at least", "above"), words(high, "at most", "below")];
                f.write_str(&parts.into_iter().flatten().collect::<Vec<_>>().join(" and "))
            }
        }
    }
}
