//! Rules, which say "when this, do that" as plain data, and the claims that they share with scenarios.

mod claim;

pub use claim::{
    Claim, Condition, EntityField, EntityState, Expected, FieldType, FieldValue, Needs, Scope,
    Subject, WorldField,
};
