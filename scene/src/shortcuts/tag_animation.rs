//! Skips looking through an entity's tags, on every tick, for one that its sprite has an animation for.
//!
//! It assumes that the answer depends only on the entity's spec, until play changes its tags.

use std::cell::OnceCell;

use gamma_engine::EntityInfo;

use crate::sprite::Sprite;

/// The answer for one spec.
#[derive(Clone, Default)]
pub(crate) struct TagAnimation(OnceCell<Option<usize>>);

impl TagAnimation {
    /// As [`Sprite::tag_animation`], for an entity of that spec.
    #[inline(always)]
    pub(crate) fn of(&self, info: &EntityInfo, sprite: &Sprite) -> Option<usize> {
        let look = || sprite.tag_animation(info.entity());
        if info.has_original_tags() { *self.0.get_or_init(look) } else { look() }
    }
}
