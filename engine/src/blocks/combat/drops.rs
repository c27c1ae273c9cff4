use crate::prelude::*;

/// Leaves things behind when harm kills or breaks it. Any entity that has `drops` has this block.
#[derive(Clone, Debug)]
pub struct Drops {
    /// The names of what it leaves.
    pub prefabs: Vec<Name>,
    chance: Fixed,
}

/// How high a drop that falls is tossed, in units.
const TOSS: f64 = 0.75;

impl Drops {
    /// The fields that bring this block with them.
    pub const FIELDS: &[&str] = &["drops"];

    fn is_lucky(&self, world: &mut World) -> bool {
        let draw = |world: &mut World| world.random_below(Fixed::STEPS_PER_UNIT as u32);
        self.chance >= 1 || i64::from(draw(world)) < self.chance.steps()
    }
}

impl Block for Drops {
    const NAME: &str = "drops";
    /// After `health` and `breakable` have had their say.
    const PHASE: Phase = Phase::Late;
    const FEELS_CONTACTS: bool = false;
    type State = ();

    fn read(fields: &mut Fields) -> Self {
        Self {
            prefabs: fields.prefabs(
                "drops",
                "The types, which must have sizes, of what it leaves when harm kills or breaks it.",
            ),
            chance: fields.amount("drop_chance", 1, "The chance of each of its `drops`."),
        }
    }

    fn hurt(&self, _: &mut (), me: &mut EntityMut, damage: &mut u32) {
        if *damage == 0 && me.is_alive() {
            return;
        }
        let (bounds, count) = (me.bounds(), self.prefabs.len() as i32);
        // A solid body would push its own drops aside.
        let was_solid = me.is_alive() && me.solidity() != crate::collision::Solidity::Open;
        if was_solid {
            me.set_solid(false);
        }
        for (prefab, number) in self.prefabs.iter().zip(0..) {
            let world = me.world();
            let Some(size) = world.prefab_size(prefab).filter(|_| self.is_lucky(world)) else {
                continue;
            };
            // They lie in a row across its own box, where there is known to be no wall.
            let aside = bounds.size().x * (2 * number + 1 - count) / (2 * count);
            let corner = bounds.center() - size * 0.5;
            let corner = Vector::new(corner.x + aside, corner.y.max(bounds.bottom));
            let drop = world.spawn(prefab, corner).ok().and_then(|it| world.get_mut(it));
            if let Some(mut drop) = drop.filter(|it| it.is_body() && it.gravity() > 0) {
                drop.set_velocity_y(jump_speed(TOSS, drop.gravity()));
            }
        }
        if was_solid {
            me.set_solid(true);
        }
    }
}
