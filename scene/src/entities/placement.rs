//! Where things lie along z, in perspective.
//!
//! In a flat level `z` is only an order, and may be 100 or -100. So it is a distance only where a
//! game must mean one. Elsewhere it is compressed, which keeps the order and keeps play on its plane.

use gamma_engine::collision::Solidity;
use gamma_engine::{EntityRef, Value};
use gamma_look::Form;

use crate::depth::Depth;
use crate::graphic::Graphic;
use crate::sprite::{Sprite, StockArt};

/// The least step along z that every backend tells apart.
pub(crate) const HAIR: f64 = 1.0 / 512.0;
/// Scenery is at its z up to this many units behind the plane of play, and ground reaches back to it.
pub(crate) const SCENERY_REACH: f64 = 4.0;
/// The z of the front of a box of the usual depth.
const FRONT: f64 = 0.5;
/// The units into which every z past a limit is compressed.
const SPREAD: f64 = 0.25;
/// A z that is in front of all whose z is an order.
pub(crate) const FOREMOST: f64 = FRONT + SPREAD + 16.0 * HAIR;

/// Where something lies whose `z` is an order, if it may be `reach` units behind the plane of play.
fn compressed(z: f64, reach: f64) -> f64 {
    let limited = z.clamp(-reach, 0.0);
    let excess = z - limited;
    limited + SPREAD * excess / (excess.abs() + 4.0)
}

/// As [`compressed`], for a card. It covers the front of each box that it would cover if flat.
fn card_z(z: f64, reach: f64) -> f64 {
    compressed(z, reach) + if z > 0.0 { FRONT + HAIR } else { 0.0 }
}

/// Where a card of scenery lies, given its order.
pub(crate) fn scenery_z(z: f64) -> f64 {
    card_z(z, SCENERY_REACH)
}

/// What the entities of one spec are in perspective.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Placement {
    /// Its middle.
    pub z: f32,
    /// Its size along z.
    pub depth: f32,
    /// As in its [`Depth`].
    pub rank: u8,
    /// A model counts as a card.
    pub form: Form,
    /// As [`StockArt::is_creature`].
    pub is_creature: bool,
    /// Whether it is solid ground that gives no `depth`, and so reaches back to the scenery.
    is_ground: bool,
}

/// How far back a level's things are.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Extent {
    /// The z of the back of the furthest.
    pub furthest: f64,
    /// The z of the furthest scenery that stands on the ground.
    pub scenery: f64,
}

impl Placement {
    pub(crate) fn of(entity: EntityRef, sprite: &Sprite, Depth { z, rank }: Depth) -> Self {
        let (kind, solidity) = (StockArt::of(entity.spec()), entity.solidity());
        let is_color = sprite.idle.at(0).is_flat() && sprite.idle.at(0) != Graphic::NOTHING;
        let is_solid = solidity != Solidity::Open;
        let is_box = is_color || kind.is_box(is_solid);
        let form = sprite.form.unwrap_or(if is_box { Form::Box } else { Form::Card });
        let depth = entity.spec().get("depth").and_then(Value::as_number);
        let is_ground = solidity == Solidity::Solid
            && (entity.is_terrain() || entity.is_slope() || sprite.auto_tile.is_some());
        let (z, has_model) = (z.to_f64(), sprite.model.is_some());
        let is_scenery = !is_solid && kind.is_plain();
        // What is in play is at most just behind the character, who must be able to stand on a solid.
        let reach = if is_scenery { SCENERY_REACH } else { FRONT };
        let z = match form {
            _ if depth.is_some() || has_model && is_scenery => z,
            Form::Card if !has_model => card_z(z, reach),
            _ => compressed(z, if is_solid { 0.0 } else { reach }),
        };
        Self {
            z: (z + sprite.offset_z) as f32,
            depth: depth.unwrap_or(1.0) as f32,
            rank,
            form: if has_model { Form::Card } else { form },
            is_creature: kind.is_creature(),
            is_ground: is_ground && depth.is_none(),
        }
    }

    /// That of scenery at `z`.
    pub(crate) fn at(z: f64) -> Self {
        Self { z: z as f32, depth: 1.0, ..Self::default() }
    }

    /// The z of its back and of its front.
    pub(crate) fn span(self, extent: Extent) -> [f64; 2] {
        let (z, half) = (f64::from(self.z), f64::from(self.depth) / 2.0);
        [z - half + if self.is_ground { extent.scenery } else { 0.0 }, z + half]
    }
}

impl Extent {
    pub(super) fn include(&mut self, placement: Placement) {
        let z = f64::from(placement.z);
        self.furthest = self.furthest.min(z - f64::from(placement.depth) / 2.0);
        if placement.form == Form::Card && z >= -SCENERY_REACH - SPREAD {
            self.scenery = self.scenery.min(z);
        }
    }
}
