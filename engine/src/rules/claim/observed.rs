//! The two ways in which a claim may see an entity.

use crate::{Aabb, EntityRef, EntityView, Heading, Vector};

/// An entity, with those of its fields that depend on where the level is and which way it faces.
/// A scenario that plays a mirrored or a shifted game turns these back.
#[derive(Clone, Copy)]
#[expect(missing_docs, reason = "each is as the entity's method of that name gives it")]
pub struct EntityState<'a> {
    pub entity: EntityRef<'a>,
    pub bounds: Aabb,
    pub velocity: Vector,
    pub facing: Heading,
    pub is_alive: bool,
}

impl<'a> From<EntityRef<'a>> for EntityState<'a> {
    #[inline]
    fn from(entity: EntityRef<'a>) -> Self {
        let (bounds, velocity, facing) = (entity.bounds(), entity.velocity(), entity.facing());
        Self { entity, bounds, velocity, facing, is_alive: entity.is_alive() }
    }
}

/// An entity as a claim sees it: an [`EntityRef`] as it is, or an [`EntityState`].
#[expect(missing_docs, reason = "each is as the entity's method of that name gives it")]
pub trait Observed {
    fn entity(&self) -> EntityRef<'_>;

    #[inline]
    fn bounds(&self) -> Aabb {
        EntityView::bounds(&self.entity())
    }

    #[inline]
    fn velocity(&self) -> Vector {
        EntityView::velocity(&self.entity())
    }

    #[inline]
    fn facing(&self) -> Heading {
        EntityView::facing(&self.entity())
    }

    #[inline]
    fn is_alive(&self) -> bool {
        EntityView::is_alive(&self.entity())
    }
}

impl Observed for EntityRef<'_> {
    #[inline]
    fn entity(&self) -> EntityRef<'_> {
        *self
    }
}

impl Observed for EntityState<'_> {
    fn entity(&self) -> EntityRef<'_> {
        self.entity
    }

    fn bounds(&self) -> Aabb {
        self.bounds
    }

    fn velocity(&self) -> Vector {
        self.velocity
    }

    fn facing(&self) -> Heading {
        self.facing
    }

    fn is_alive(&self) -> bool {
        self.is_alive
    }
}
