use crate::collision::Solidity;
use crate::prelude::*;

/// Becomes the place where the character that touches it respawns.
#[derive(Clone, Copy, Debug)]
pub struct Checkpoint;

impl Checkpoint {
    fn is_in_use(me: &EntityMut) -> bool {
        me.world_ref().characters().any(|character| character.checkpoint() == Some(me.handle()))
    }

    /// The middle of the flag's foot; or where the character is, if a wall covers that or cuts it off.
    fn point(flag: Aabb, character: &EntityMut) -> Vector {
        let (bounds, size) = (character.bounds(), character.bounds().size());
        let middle = Vector::new(flag.left + (flag.size().x - size.x) / 2, flag.bottom);
        let [from, to] = [bounds, Aabb::at(middle, size)].map(|it| it.intersection(&flag).center());
        let mut is_cut_off = false;
        // A fast character may have passed through already. Only what is within the flag counts.
        let between =
            Aabb::at(from, (Fixed::STEP, Fixed::STEP)).swept(to - from).intersection(&flag);
        character.world_ref().each_overlapping(between, Layers::ALL, |it, _| {
            is_cut_off |=
                it.solidity() == Solidity::Solid && !it.is_body() && it.home() != Some(flag);
        });
        if is_cut_off || character.fit_at(middle).is_none() { bounds.position() } else { middle }
    }

    fn light(is_lit: &mut bool, me: &mut EntityMut, lit: bool) {
        *is_lit = lit;
        me.set_tag("active", lit);
    }
}

impl Block for Checkpoint {
    const NAME: &str = "checkpoint";
    const DOC: &str = "A character that touches it respawns there. It is tagged `active` for as long as that holds.";
    /// Whether it is tagged `active`.
    type State = bool;

    fn fill(spec: Spec) -> Spec {
        spec.or("solid", false).rectangle()
    }

    fn read(_: &mut Fields) -> Self {
        Self
    }

    fn update(&self, is_lit: &mut bool, me: &mut EntityMut) {
        if !*is_lit {
            me.rest();
        } else if !Self::is_in_use(me) {
            Self::light(is_lit, me, false);
        }
    }

    fn collided(&self, is_lit: &mut bool, me: &mut EntityMut, contact: &Contact) {
        let (own, bounds) = (me.handle(), me.bounds());
        let Some(mut other) = me.other_mut(contact.other).filter(|_| contact.began) else { return };
        let (previous, was_at) = (other.checkpoint(), other.respawn_point());
        if previous == Some(own) || was_at.is_none() {
            return;
        }
        let point = Self::point(bounds, &other);
        other.set_respawn_point(point);
        Self::light(is_lit, me, true);
        if was_at != Some(point) {
            me.emit(EventKind::Checkpoint, Some(contact.other));
        }
        // The one before goes out in this same tick, so that two are never lit for one character.
        if let Some(mut previous) = previous.and_then(|previous| me.other_mut(previous))
            && !Self::is_in_use(&previous)
            && previous.state_mut::<Self>().is_some_and(std::mem::take)
        {
            previous.set_tag("active", false);
        }
    }

    fn changed(&self, is_lit: &mut bool, me: &mut EntityMut, _: &Self) {
        me.set_tag("active", *is_lit);
    }

    fn save(&self, &is_lit: &bool) -> Option<Value> {
        is_lit.then_some(true.into())
    }

    fn restore(&self, is_lit: &mut bool, me: &mut EntityMut, _: &Value) {
        Self::light(is_lit, me, true);
    }
}
