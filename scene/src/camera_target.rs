//! What the camera is to follow on one tick, and the region that it is to keep to.

use gamma_engine::{Aabb, EntityRef, Focus, same_name};
use gamma_look::Feedback;
use glam::DVec2;

use crate::camera::{Subject, Target};
use crate::context::DrawContext;
use crate::rect::Rect;
use crate::world::{NameQueries, units};

/// How far, in units, a target may be from its region before the camera lets go of that. It carries
/// the view across a doorway that lies between two regions.
const REGION_REACH: f64 = 1.0;
const ZOOM_RANGE: [f64; 2] = [0.1, 10.0];

/// Finds the camera's target.
pub(crate) struct TargetFinder<'a> {
    pub cx: &'a DrawContext<'a>,
    pub names: &'a mut NameQueries,
    /// The one character to follow, if not all of them.
    pub player: Option<usize>,
}

impl TargetFinder<'_> {
    /// A painter's `look_at` wins over the world's, and that over what `[camera]` follows. With nothing
    /// to follow, the target stays as it was `before`: a box, and its region.
    pub(crate) fn target(&mut self, feedback: &Feedback, before: (Rect, Option<Rect>)) -> Target {
        let world = self.cx.world;
        let point = |point| Rect::at(units(point), DVec2::ZERO);
        let of_world = world.focus().and_then(|focus| match focus {
            Focus::Point(at) => Some((Subject::Focus(focus), point(at))),
            Focus::Entity(it) => Some((Subject::Focus(focus), world.get(it)?.bounds().into())),
        });
        let (subject, (area, is_group)) =
            match feedback.focus.map(|at| (Subject::Painted, point(at))).or(of_world) {
                Some((subject, area)) => (subject, (area, false)),
                None => (Subject::Usual, self.followed().unwrap_or((before.0, false))),
            };
        let (region, zoom) = self.region(area, before.1).unzip();
        let painted = feedback.zoom.filter(|it| !it.is_nan()).unwrap_or(1.0);
        let zoom = painted.clamp(ZOOM_RANGE[0], ZOOM_RANGE[1]) * zoom.unwrap_or(1.0);
        Target { area, is_group, subject, region, zoom }
    }

    /// The box around the living entities that the look follows, and whether there are several.
    fn followed(&mut self) -> Option<(Rect, bool)> {
        let DrawContext { world, look, .. } = *self.cx;
        let mut found: Option<(Rect, bool)> = None;
        let mut enclose = |bounds: Aabb| {
            let area = Rect::from(bounds);
            found = Some(found.map_or((area, false), |(others, _)| (others.union(area), true)));
        };
        let name = look.camera.attached.as_deref().filter(|name| !same_name(name, "character"));
        let mut if_alive = |it: EntityRef| _ = it.is_alive().then(|| enclose(it.bounds()));
        let own = self.player.and_then(|player| world.characters().nth(player));
        match (name.map(|name| (name, world.find(name))), own) {
            (None, None) => world.characters().for_each(if_alive),
            (None, Some(one)) | (Some((_, Some(one))), _) => if_alive(one),
            (Some((tag, None)), _) => {
                self.names.query(world, tag).each(world, |it| enclose(it.bounds()))
            }
        }
        found
    }

    /// The smallest region that holds the centre of `target`, with its zoom. Failing that, it is
    /// the `current` one while that is near, or else the target's cell of the grid.
    fn region(&mut self, target: Rect, current: Option<Rect>) -> Option<(Rect, f64)> {
        let DrawContext { world, look, level, .. } = *self.cx;
        let (camera, centre) = (&look.camera, target.centre());
        let near = target.grown(REGION_REACH);
        let mut best: Option<(f64, Rect, f64)> = None;
        let mut consider = |region: Rect, zoom: f64| {
            let holds = region.min.cmple(centre).all() && centre.cmplt(region.max).all();
            let is_kept = current == Some(region) && region.overlaps(near);
            let rank = if holds { region.size().element_product() } else { f64::MAX };
            if (holds || is_kept && camera.region_size.is_none())
                && best.is_none_or(|best| rank < best.0)
            {
                best = Some((rank, region, zoom));
            }
        };
        for it in camera.regions.iter().flatten() {
            let area = Rect::at(DVec2::new(it.left, it.bottom), DVec2::new(it.width, it.height));
            consider(area, it.zoom.unwrap_or(1.0));
        }
        if let Some(tag) = &camera.region_tag {
            let query = self.names.query(world, tag);
            query.each_in(world, near.into(), |it| consider(it.bounds().into(), 1.0));
        }
        let of_grid = camera.region_size.map(DVec2::from).map(|size| {
            let last = ((level.size() / size - 1e-9).ceil() - 1.0).max(DVec2::ZERO);
            let cell = ((centre - level.min) / size).floor().max(DVec2::ZERO).min(last);
            (Rect::at(level.min + cell * size, size), 1.0)
        });
        best.map(|(_, region, zoom)| (region, zoom)).or(of_grid)
    }
}
