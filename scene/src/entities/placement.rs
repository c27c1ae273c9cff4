//! The room that entities take up along z, in perspective.

use gamma_engine::collision::Solidity;
use gamma_engine::{EntityRef, Value};
use gamma_look::Form;

use crate::depth::Depth;
use crate::graphic::Graphic;
use crate::sprite::{Sprite, StockArt};

/// Ground reaches back to scenery that is at most this many units behind the plane of play.
const MAX_REACH: f64 = 4.0;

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
    /// Whether it is solid ground that gives no `depth` or `z`, and so reaches back to the scenery.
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
        let is_box = is_color || kind.is_box(solidity != Solidity::Open);
        let form = sprite.form.unwrap_or(if is_box { Form::Box } else { Form::Card });
        let depth = entity.spec().get("depth").and_then(Value::as_number);
        let is_ground = solidity == Solidity::Solid
            && (entity.is_terrain() || entity.is_slope() || sprite.auto_tile.is_some());
        Self {
            z: (z.to_f64() + sprite.offset_z) as f32,
            depth: depth.unwrap_or(1.0) as f32,
            rank,
            form: if sprite.model.is_some() { Form::Card } else { form },
            is_creature: kind.is_creature(),
            is_ground: is_ground && depth.is_none() && z == 0,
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
        if placement.form == Form::Card && z >= -MAX_REACH {
            self.scenery = self.scenery.min(z);
        }
    }
}
