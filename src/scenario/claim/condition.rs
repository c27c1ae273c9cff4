//! What one field must be: a value, or a range.

use std::fmt;
use std::ops::{Bound, RangeBounds};

use gamma_engine::Fixed;
use gamma_levels::{Diagnostic, Diagnostics, Kind, Node, Place};
use serde::Deserialize;

use crate::inspect::{Field, Holds, Reading};

/// A field, and what is wanted of it.
pub(super) struct Condition<Read> {
    pub(super) field: Field<Read>,
    pub(super) wanted: Wanted,
    pub(super) place: Place,
}

impl<Read> Condition<Read> {
    pub(super) fn read(field: Field<Read>, node: Node, mistakes: &mut Diagnostics) -> Option<Self> {
        Some(Self {
            wanted: Wanted::read(field.holds, node, mistakes)?,
            field,
            place: node.place(),
        })
    }
}

pub(super) enum Wanted {
    Exactly(Reading),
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

impl Wanted {
    pub(super) fn read(holds: Holds, node: Node, mistakes: &mut Diagnostics) -> Option<Self> {
        Some(Self::Exactly(match holds {
            Holds::Number if node.kind() == Kind::Table => return Self::read_range(node, mistakes),
            Holds::Number => Reading::Number(node.read(mistakes)?),
            Holds::Flag => Reading::Flag(node.read(mistakes)?),
            Holds::Text => Reading::Text(node.read::<&str>(mistakes)?.into()),
        }))
    }

    fn read_range(node: Node, mistakes: &mut Diagnostics) -> Option<Self> {
        let before = mistakes.len();
        let WrittenRange { min, max, above, below, near, within } = node.read(mistakes)?;
        let bound =
            |inclusive: Option<Fixed>, exclusive: Option<Fixed>| match (inclusive, exclusive) {
                (Some(_), Some(_)) => None,
                (Some(limit), _) => Some(Bound::Included(limit)),
                (_, limit) => Some(limit.map_or(Bound::Unbounded, Bound::Excluded)),
            };
        let range = match (near, within, node.entries().len()) {
            (Some(near), Some(within), 2) => {
                bound(Some(near - within), None).zip(bound(Some(near + within), None))
            }
            (None, None, 1..) => bound(min, above).zip(bound(max, below)),
            _ => None,
        };
        let least = min.or(above.map(|above| above + Fixed::STEP)).or(near);
        let complaint = match range {
            None => "a range has `min` or `above`, `max` or `below`; or else `near` and `within`",
            Some(range) if least.is_some_and(|least| !range.contains(&least)) => {
                "no number is in this range"
            }
            Some((low, high)) => return Some(Self::Between(low, high)),
        };
        if mistakes.len() == before {
            let help = "write the lower end first, as in `{ min = 1, max = 2 }`";
            mistakes.push(Diagnostic::new(node.place(), complaint).help(help));
        }
        None
    }

    pub(super) fn accepts(&self, reading: &Reading) -> bool {
        match (self, reading) {
            (Self::Exactly(wanted), _) => wanted == reading,
            (Self::Between(low, high), Reading::Number(number)) => (*low, *high).contains(number),
            _ => false,
        }
    }

    /// Stands for a missing end of a range. It is beyond any number that a file can hold.
    pub(super) fn endless() -> Fixed {
        Fixed::from(1e13)
    }

    /// The least and the greatest number that it accepts.
    pub(super) fn limits(&self) -> (Fixed, Fixed) {
        let limit = |bound: &Bound<Fixed>, inwards: Fixed, endless| match *bound {
            Bound::Included(limit) => limit,
            Bound::Excluded(limit) => limit + inwards,
            Bound::Unbounded => endless,
        };
        match self {
            Self::Exactly(Reading::Number(number)) => (*number, *number),
            Self::Exactly(_) => (-Self::endless(), Self::endless()),
            Self::Between(low, high) => (
                limit(low, Fixed::STEP, -Self::endless()),
                limit(high, -Fixed::STEP, Self::endless()),
            ),
        }
    }

    /// The text that it wants, if it wants text.
    pub(super) fn text(&self) -> Option<&str> {
        if let Self::Exactly(Reading::Text(text)) = self { Some(text) } else { None }
    }
}

impl fmt::Display for Wanted {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let words = |bound: &Bound<Fixed>, inclusive, exclusive| match *bound {
            Bound::Included(limit) => Some(format!("{inclusive} {}", Reading::Number(limit))),
            Bound::Excluded(limit) => Some(format!("{exclusive} {}", Reading::Number(limit))),
            Bound::Unbounded => None,
        };
        match self {
            Self::Exactly(reading) => reading.fmt(f),
            Self::Between(low, high) => {
                let parts = [words(low, "at least", "above"), words(high, "at most", "below")];
                f.write_str(&parts.into_iter().flatten().collect::<Vec<_>>().join(" and "))
            }
        }
    }
}
