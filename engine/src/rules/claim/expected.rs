//! What one field must be: a value, or a range.

use std::fmt;
use std::ops::Bound::{self, Excluded, Included, Unbounded};
use std::ops::RangeBounds;

use super::FieldValue;
use crate::chips::Data;
use crate::{Fixed, same_name};

/// The values that meet a [`Condition`](super::Condition).
#[derive(Clone, Debug, PartialEq)]
pub enum Expected {
    /// This one.
    Exactly(FieldValue),
    /// The numbers from a lower end to an upper one.
    Between(Bound<Fixed>, Bound<Fixed>),
}

impl Expected {
    /// Beyond any number that a file can hold.
    pub const ENDLESS: Fixed = Fixed::from_steps(1_000_000_000_000_000);

    /// Whether a value is one of them.
    #[inline(always)]
    pub fn accepts(&self, value: &FieldValue) -> bool {
        match (self, value) {
            (Self::Exactly(wanted), _) => wanted == value,
            (Self::Between(low, high), FieldValue::Number(number)) => {
                (*low, *high).contains(number)
            }
            _ => false,
        }
    }

    /// As [`accepts`](Self::accepts), for one of a game's values, without copying it.
    #[inline]
    pub(super) fn accepts_data(&self, data: Option<&Data>) -> bool {
        match (self, data) {
            (Self::Exactly(FieldValue::Text(wanted)), Some(Data::Text(text))) => {
                same_name(wanted, text)
            }
            (_, Some(&Data::Number(number))) => self.accepts(&FieldValue::Number(number)),
            (_, Some(&Data::Bool(truth))) => self.accepts(&FieldValue::Flag(truth)),
            _ => self.accepts(&FieldValue::Nothing),
        }
    }

    /// The least and the greatest number that it accepts. A missing end is [`ENDLESS`](Self::ENDLESS) away.
    pub fn limits(&self) -> (Fixed, Fixed) {
        let limit = |bound, inwards: Fixed, endless: Fixed| match bound {
            Included(limit) => limit,
            Excluded(limit) => limit + inwards,
            Unbounded => endless,
        };
        match *self {
            Self::Exactly(FieldValue::Number(number)) => (number, number),
            Self::Exactly(_) => (-Self::ENDLESS, Self::ENDLESS),
            Self::Between(low, high) => {
                (limit(low, Fixed::STEP, -Self::ENDLESS), limit(high, -Fixed::STEP, Self::ENDLESS))
            }
        }
    }

    /// The text that it wants, if it wants text.
    pub fn text(&self) -> Option<&str> {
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
