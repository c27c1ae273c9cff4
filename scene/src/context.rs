use gamma_engine::World;
use gamma_look::Look;

use crate::prepared::PreparedLook;
use crate::rect::Rect;
use crate::sprite::SpriteSet;
use crate::time::Moment;
use crate::view::Framing;

/// Everything that drawing reads and does not change.
pub(crate) struct DrawContext<'a> {
    pub world: &'a World,
    pub prepared: &'a PreparedLook,
    /// Those of `prepared`.
    pub look: &'a Look,
    pub sprites: &'a SpriteSet,
    pub framing: Framing,
    pub moment: Moment,
    /// The part of the world that the framing keeps to, in units.
    pub level: Rect,
    /// Whether the [`shortcuts`](crate::shortcuts) are taken.
    pub shortcuts: bool,
}

impl<'a> DrawContext<'a> {
    /// `alpha` is how far through the world's latest tick to draw.
    pub(crate) fn new(
        world: &'a World,
        prepared: &'a PreparedLook,
        framing: Framing,
        alpha: f64,
        shortcuts: bool,
    ) -> Self {
        let PreparedLook { look, sprites, .. } = prepared;
        let tick = if framing == Framing::TilesOnly { 0 } else { world.tick() };
        let (moment, level) = (Moment { tick, alpha }, framing.area(look, world));
        Self { world, prepared, look, sprites, framing, moment, level, shortcuts }
    }

    /// Whether the level is seen in perspective.
    pub(crate) fn is_perspective(&self) -> bool {
        cfg!(feature = "perspective") && self.look.camera.is_perspective()
    }
}
