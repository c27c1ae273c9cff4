//! `[[sweep]]`: one call of `detect_collisions`.

use gamma_engine::collision::{Obstacle, detect_collisions};
use gamma_engine::{Aabb, LARGEST_NUMBER, Vector, WORLD_REACH};
use gamma_levels::{Diagnostics, Node, Place};
use serde::Deserialize;

use super::mismatch::Mismatch;
use super::reader::each;
use super::variant::{Transform, Variant};
use crate::inspect::pair_text;

pub(super) struct Sweep {
    written: Written,
    /// Where `expected` is.
    place: Place,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    #[serde(rename = "name")]
    _name: Option<String>,
    mover: Aabb,
    #[serde(default)]
    obstacles: Vec<Aabb>,
    movement: Vector,
    expected: Vector,
}

impl Sweep {
    pub(super) fn read(node: Node, diagnostics: &mut Diagnostics) -> Option<Self> {
        let written: Written = node.read(diagnostics)?;
        let nodes = node.get("mover").into_iter().chain(each(node, "obstacles"));
        for (bounds, node) in written.boxes().zip(nodes) {
            if bounds.left >= bounds.right || bounds.bottom >= bounds.top {
                let message = "`right` must be more than `left`, and `top` more than `bottom`";
                diagnostics.report(node.place(), message);
            } else if !Aabb::WORLD.contains(bounds) {
                let limit = format!("whose limit is {WORLD_REACH} units each way");
                diagnostics
                    .report(node.place(), format!("this box lies outside the world, {limit}"));
            }
        }
        if written.movement.x.abs().max(written.movement.y.abs()) > LARGEST_NUMBER {
            let message = format!("a movement's limit is {LARGEST_NUMBER} units each way");
            diagnostics.report(node.get("movement")?.place(), message);
        }
        Some(Self { written, place: node.get("expected")?.place() })
    }

    pub(super) fn mismatch(&self, variant: Option<Variant>) -> Option<Mismatch> {
        let Written { mover, obstacles, movement, expected, .. } = &self.written;
        let transform = Transform::new(variant, Aabb::around(self.written.boxes().copied())?);
        let obstacles = transform.ordered(obstacles.clone()).into_iter().enumerate();
        let obstacles: Vec<_> =
            obstacles.map(|(id, bounds)| Obstacle::solid(id, transform.bounds(bounds))).collect();
        let (mover, movement) = (transform.bounds(*mover), transform.vector(*movement));
        let actual = transform.vector(detect_collisions(mover, movement, &obstacles[..]));
        (actual != *expected).then(|| {
            let (actual, expected) = (pair_text(actual), pair_text(*expected));
            let message =
                format!("the sweep leaves a movement of {actual}, but {expected} was expected");
            Mismatch::new(0, &self.place, message).fixed_by("`expected`", actual)
        })
    }
}

impl Written {
    fn boxes(&self) -> impl Iterator<Item = &Aabb> {
        [&self.mover].into_iter().chain(&self.obstacles)
    }
}
