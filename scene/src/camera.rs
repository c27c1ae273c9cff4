//! The following camera. It moves once a tick, whatever the size of the screen or the rate of
//! frames, and is fitted to a screen only when a frame is drawn.

use gamma_look::Camera;
use glam::{BVec2, DVec2};

use crate::backdrop::runs_out;
use crate::context::DrawContext;
use crate::math::{or_zero, snap};
use crate::rect::Rect;
use crate::time::TICK;

/// A target that moves further than this many units in a tick has been put somewhere else.
const CUT: f64 = 4.0;
/// The seconds in which the look-ahead swings round.
const LEAD_SECONDS: f64 = 0.6;
/// The units kept free around a group of targets, and above a target that is over the level's top.
const ROOM: f64 = 4.0;

/// `pixel_perfect` may show at most this many times the height that the camera asks for.
const MAX_WIDENING: f64 = 1.1;

/// What the camera follows.
#[derive(Clone, Copy)]
pub(crate) struct Target {
    /// The box around all of the entities that are followed.
    pub area: Rect,
    pub is_group: bool,
}

/// Where the camera is on one tick.
#[derive(Clone, Copy, Debug, Default)]
struct CameraState {
    centre: DVec2,
    target: Rect,
    /// What must fit on screen for a group to stay in view, in units.
    spread: DVec2,
    /// How far above the level the view may go.
    headroom: f64,
}

/// Follows a target with a dead zone, a look-ahead and exponential smoothing.
#[derive(Clone, Debug, Default)]
pub(crate) struct CameraRig {
    /// The centre of the dead zone.
    focus: DVec2,
    /// How far the view looks ahead, in units.
    lead: f64,
    /// The sign of the last movement of the dead zone along x.
    heading: f64,
    last: CameraState,
    now: CameraState,
}

/// The share of a gap that is closed in one tick.
fn catch_up(seconds: f64) -> f64 {
    if seconds > 0.0 { 1.0 - libm::exp(-TICK / seconds) } else { 1.0 }
}

impl CameraRig {
    /// Starts afresh, at rest on `target`, or else on the centre of the level.
    pub(crate) fn cut_to(target: Option<Target>, cx: &DrawContext) -> Self {
        let area = Rect::at(cx.level.centre(), DVec2::ZERO);
        let target = target.unwrap_or(Target { area, is_group: false });
        let mut rig = Self { focus: target.area.centre(), ..Self::default() };
        rig.now = rig.goal(target, cx);
        rig.last = rig.now;
        rig
    }

    /// Moves on by one tick. With nothing to follow, it stays with where that last was.
    pub(crate) fn follow(&mut self, target: Option<Target>, cx: &DrawContext) {
        let camera = &cx.look.camera;
        let target = target.unwrap_or(Target { area: self.now.target, is_group: false });
        let step = target.area.centre() - self.now.target.centre();
        let regrouped = (target.area.size() - self.now.target.size()).abs().max_element() > CUT;
        if step.abs().max_element() > CUT && !regrouped {
            *self = Self::cut_to(Some(target), cx);
            return;
        }
        let slack =
            camera.dead_zone.map_or(DVec2::new(1.0, 3.0), Into::into).max(DVec2::ZERO) / 2.0;
        let centre = target.area.centre();
        let focus = self.focus.max(centre - slack).min(centre + slack);
        if focus.x != self.focus.x {
            self.heading = (focus.x - self.focus.x).signum();
        }
        self.focus = focus;
        let lead =
            if target.is_group { 0.0 } else { self.heading * camera.look_ahead.unwrap_or(2.0) };
        self.lead += (lead - self.lead) * catch_up(LEAD_SECONDS);

        let (goal, share) = (self.goal(target, cx), catch_up(camera.smoothing.unwrap_or(0.15)));
        self.last = self.now;
        self.now = CameraState { target: goal.target, ..self.now.towards(goal, share) };
    }

    fn goal(&self, target: Target, cx: &DrawContext) -> CameraState {
        let above = target.area.max.y - cx.level.max.y;
        CameraState {
            centre: self.focus + DVec2::new(self.lead, 0.0) + or_zero(cx.look.camera.offset),
            target: target.area,
            spread: if target.is_group { target.area.size() + 2.0 * ROOM } else { DVec2::ZERO },
            headroom: if above > 0.0 { above + ROOM } else { 0.0 },
        }
    }

    /// More of the world than any usual screen shows, in units.
    pub(crate) fn surroundings(&self, camera: &Camera) -> Rect {
        let centre = camera.position.map_or(self.now.centre, Into::into);
        let height = camera.view_height().max(self.now.spread.max_element());
        Rect::around(centre, DVec2::new(5.0, 3.0) * height)
    }

    /// The pixels to a unit, and the part of the canvas that is on a screen of that `size`.
    pub(crate) fn view(&self, cx: &DrawContext, size: DVec2) -> (f64, Rect) {
        let (camera, state) = (&cx.look.camera, self.last.towards(self.now, cx.moment.alpha));
        let to_canvas = |point: DVec2, unit: f64| DVec2::new(point.x, -point.y) * unit;
        let screen = |centre: DVec2| Rect::at(snap(centre - size / 2.0), size);
        if let Some(position) = camera.position {
            let unit = pixels_per_unit(cx, size, DVec2::ZERO);
            return (unit, screen(to_canvas(DVec2::from(position) + or_zero(camera.offset), unit)));
        }
        let unit = pixels_per_unit(cx, size, state.spread);
        let centre = state.confined(cx, size / unit);

        // While it keeps pace with its target, it is rounded as the target is, which then holds still.
        let pace = self.now.target.min - self.last.target.min;
        let slip = self.now.centre - self.last.centre - pace;
        let locked: BVec2 = (slip.abs() * 4.0).cmplt(pace.abs()) & centre.cmpeq(state.centre);
        let feet = to_canvas(state.target.min, unit);
        let rounding = DVec2::select(locked, snap(feet) - feet, DVec2::ZERO);
        (unit, screen(to_canvas(centre, unit) + rounding))
    }
}

impl CameraState {
    fn towards(self, goal: Self, share: f64) -> Self {
        let mix = |from: DVec2, to: DVec2| to + (from - to) * (1.0 - share);
        let (from, to) = (self.target, goal.target);
        Self {
            centre: mix(self.centre, goal.centre),
            target: Rect { min: mix(from.min, to.min), max: mix(from.max, to.max) },
            spread: mix(self.spread, goal.spread),
            headroom: self.headroom + (goal.headroom - self.headroom) * share,
        }
    }

    /// The nearest centre that keeps the target in a view of `size`, and the view in the level.
    fn confined(self, cx: &DrawContext, size: DVec2) -> DVec2 {
        let half = size / 2.0;
        let slack = (half - self.target.size() / 2.0 - 1.0).max(DVec2::ZERO);
        let middle = self.target.centre() + or_zero(cx.look.camera.offset);
        let centre = self.centre.max(middle - slack).min(middle + slack);
        if cx.look.camera.bounded == Some(false) {
            return centre;
        }
        // The view follows its target out of the level, unless that falls out of the bottom.
        let mut level = Rect { max: cx.level.max + DVec2::Y * self.headroom, ..cx.level };
        level = level.union(self.target);
        level.min.y = cx.level.min.y;
        let inside = centre.min(level.max - half).max(level.min + half);
        if level.size().x < size.x { inside.with_x(level.centre().x) } else { inside }
    }
}

/// The scale that the camera asks for on a `screen`, or less if `spread` units would not fit.
fn pixels_per_unit(cx: &DrawContext, screen: DVec2, spread: DVec2) -> f64 {
    let unit = (screen.y / cx.look.camera.view_height()).min((screen / spread).min_element());
    let art = cx.look.pixels_per_unit();
    let whole = (unit / art + 1e-9).floor() * art;
    // Showing every player the same part of the world matters more than whole pixels.
    let rounds = cx.look.camera.pixel_perfect == Some(true)
        && unit <= whole * MAX_WIDENING
        && !runs_out(cx, screen / unit, screen / whole);
    if rounds { whole } else { unit }
}
