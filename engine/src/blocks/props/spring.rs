use crate::prelude::*;

/// Throws any body that touches it.
#[derive(Clone, Copy, Debug)]
pub struct Spring {
    height: Fixed,
    sideways: Fixed,
}

impl Block for Spring {
    const NAME: &str = "spring";
    const DOC: &str =
        "Throws any body that touches it. It is not solid; if it is made so, only its top throws.";
    type State = ();

    fn fill(spec: Spec) -> Spec {
        spec.or("solid", false).rectangle()
    }

    fn read(fields: &mut Fields) -> Self {
        Self {
            height: fields.amount("spring_height", 6, "How high it throws, in units."),
            sideways: fields.number(
                "spring_push",
                0,
                "Units/s, rightwards, at which it throws; 0 leaves that as it was.",
            ),
        }
    }

    fn collided(&self, _: &mut (), me: &mut EntityMut, contact: &Contact) {
        let Some(mut other) = me.other_mut(contact.other).filter(|other| other.is_body()) else {
            return;
        };
        let velocity = other.velocity();
        let throws = if contact.solid {
            contact.side == Side::Top
        } else {
            contact.began || velocity.y <= 0
        };
        if throws {
            other.launch((
                if self.sideways == 0 { velocity.x } else { self.sideways },
                jump_speed(self.height, other.gravity()),
            ));
            me.emit(EventKind::Sprang, Some(contact.other));
        }
    }
}
