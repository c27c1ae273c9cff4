use super::{Aabb, Fixed};

/// An [`Aabb`] in half the space. It is exact to over 89,000 units each way, well outside the world.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct PackedAabb([i32; 4]);

impl PackedAabb {
    /// Anything further out is squashed against the limit, but keeps some size.
    #[inline]
    pub(crate) fn new(bounds: &Aabb) -> Self {
        let low = |edge: Fixed| edge.0.clamp(i32::MIN.into(), i64::from(i32::MAX) - 1) as i32;
        let high = |edge: Fixed| edge.0.clamp(i64::from(i32::MIN) + 1, i32::MAX.into()) as i32;
        Self([low(bounds.left), low(bounds.bottom), high(bounds.right), high(bounds.top)])
    }

    #[inline(always)]
    pub(crate) fn get(&self) -> Aabb {
        let edge = |at: usize| Fixed(self.0[at].into());
        Aabb::new(edge(0), edge(1), edge(2), edge(3))
    }
}
