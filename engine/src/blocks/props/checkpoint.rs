use crate::prelude::*;

/// Becomes the place where the character that touches it respawns.
#[derive(Clone, Copy, Debug)]
pub struct Checkpoint;

impl Block for Checkpoint {
    const NAME: &str = "checkpoint";
    const DOC: &str = "A character that touches it respawns there. It is then tagged `active`.";
    type State = ();

    fn fill(spec: Spec) -> Spec {
        spec.or("solid", false).rectangle()
    }

    fn read(_: &mut Fields) -> Self {
        Self
    }

    fn collided(&self, _: &mut (), me: &mut EntityMut, contact: &Contact) {
        let bounds = me.bounds();
        let Some(mut other) = me.other_mut(contact.other).filter(|_| contact.began) else { return };
        let point = Vector::new(
            bounds.left + (bounds.size().x - other.bounds().size().x) / 2,
            bounds.bottom,
        );
        if other.respawn_point().is_some_and(|current| current != point) {
            other.set_respawn_point(point);
            me.set_tag("active", true);
            me.emit(EventKind::Checkpoint, Some(contact.other));
        }
    }
}
