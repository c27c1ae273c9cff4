//! A game's rules in a variant: their points, directions and conditions are turned to match.

use std::ops::Bound;

use gamma_engine::rules::{
    Action, Condition, Conditions, EntityField, Expected, FieldValue, Location, Rule, Step,
};
use gamma_engine::{Fixed, Vector, same_name};

use super::Transform;

impl Transform {
    pub(super) fn rule(self, original: &Rule) -> Rule {
        let mut rule = original.clone();
        self.turn_conditions(&mut rule.conditions);
        rule.steps.iter_mut().for_each(|step| self.turn_step(step));
        rule
    }

    fn turn_step(self, step: &mut Step) {
        match &mut step.action {
            Action::Launch(velocity) => *velocity = self.vector(*velocity),
            Action::MoveTo(at)
            | Action::Spawn(_, at)
            | Action::SetTile(_, at)
            | Action::LookAt(at, _) => {
                if let Location::Point(point) | Location::RightCorner(point) = *at {
                    let is_left = matches!(at, Location::Point(_)) != self.mirrors();
                    let point = self.corner(point, Vector::ZERO);
                    *at =
                        if is_left { Location::Point(point) } else { Location::RightCorner(point) };
                }
            }
            Action::Talk(talk) => {
                for answer in &mut talk.answers {
                    self.turn_conditions(&mut answer.offered);
                    self.turn_conditions(&mut answer.enabled);
                    answer.steps.iter_mut().for_each(|step| self.turn_step(step));
                }
            }
            _ => {}
        }
    }

    fn turn_conditions(self, Conditions { required, forbidden }: &mut Conditions) {
        use EntityField::*;
        for Condition { field, wanted, .. } in
            required.iter_mut().chain(forbidden).flat_map(|it| &mut it.of_entity)
        {
            match *field {
                Left | Right | X | VelocityX if self.mirrors() => {
                    *field = match *field {
                        Left => Right,
                        Right => Left,
                        same => same,
                    };
                    *wanted = mapped(wanted, |number| -number);
                    if let Expected::Between(low, high) = wanted {
                        std::mem::swap(low, high);
                    }
                }
                Facing if self.mirrors() => {
                    let is_left = wanted.text().is_some_and(|way| same_name(way, "left"));
                    *wanted = Expected::Exactly(if is_left { "right" } else { "left" }.into());
                }
                Left | Right | X => *wanted = mapped(wanted, |number| number + self.shift.x),
                Bottom | Top | Y => *wanted = mapped(wanted, |number| number + self.shift.y),
                _ => {}
            }
        }
    }
}

fn mapped(wanted: &Expected, change: impl Fn(Fixed) -> Fixed + Copy) -> Expected {
    match *wanted {
        Expected::Exactly(FieldValue::Number(number)) => Expected::Exactly(change(number).into()),
        Expected::Between(low, high) => {
            Expected::Between(Bound::map(low, change), high.map(change))
        }
        _ => wanted.clone(),
    }
}
