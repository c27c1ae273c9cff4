//! The following camera. It moves once a tick, whatever the size of the screen or the rate of
//! frames, and is fitted to a screen only when a frame is drawn.

use glam::{BVec2, DVec2};

use crate::math::{or_zero, snap};
use crate::rect::Rect;
use crate::time::TICK;
use gamma_look::{Camera, Look};

/// A target that moves further than this many units in a tick has been put somewhere else.
const CUT: f64 = 4.0;
/// The seconds in which the look-ahead swings round.
const LEAD_SECONDS: f64 = 0.6;
/// The units kept free around a group of targets, and above a target that is over the level's top.
const ROOM: f64 = 4.0;

/// `pixel_perfect` may show at most this many times the height that the camera asks for.
const MAX_WIDENING: f64 = 1.1;

/// What the camera follows.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Target {
    /// Encloses all of them.
    pub area: Rect,
    pub is_group: bool,
}

impl From<DVec2> for Target {
    fn from(point: DVec2) -> Self {
        Self { area: Rect::at(point, DVec2::ZERO), is_group: false }
    }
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
    lead: f64,
    heading: f64,
    last: CameraState,
    now: CameraState,
}

/// The share of a gap that is closed in one tick.
fn catch_up(seconds: f64) -> f64 {
    if seconds > 0.0 { 1.0 - libm::exp(-TICK / seconds) } else { 1.0 }
}

impl CameraRig {
    /// Starts afresh, at rest on `target`.
    pub(crate) fn cut_to(target: Target, camera: &Camera, level: Rect) -> Self {
        let mut rig = Self { focus: target.area.centre(), ..Self::default() };
        rig.now = rig.goal(target, camera, level);
        rig.last = rig.now;
        rig
    }

    /// Moves on by one tick. With nothing to follow, it stays with where that last was.
    pub(crate) fn follow(&mut self, target: Option<Target>, camera: &Camera, level: Rect) {
        let target = target.unwrap_or(Target { area: self.now.target, is_group: false });
        let step = target.area.centre() - self.now.target.centre();
        let regrouped = (target.area.size() - self.now.target.size()).abs().max_element() > CUT;
        if step.abs().max_element() > CUT && !regrouped {
            *self = Self::cut_to(target, camera, level);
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

        let (goal, share) =
            (self.goal(target, camera, level), catch_up(camera.smoothing.unwrap_or(0.15)));
        self.last = self.now;
        self.now = CameraState { target: goal.target, ..self.now.towards(goal, share) };
    }

    fn goal(&self, target: Target, camera: &Camera, level: Rect) -> CameraState {
        let above = target.area.max.y - level.max.y;
        CameraState {
            centre: self.focus + DVec2::new(self.lead, 0.0) + or_zero(camera.offset),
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

    /// The pixels to a unit, and the visible part of the canvas, at `alpha` of the way through the tick.
    pub(crate) fn view(&self, viewport: &Viewport, alpha: f64) -> (f64, Rect) {
        let (camera, state) = (&viewport.look.camera, self.last.towards(self.now, alpha));
        let to_canvas = |point: DVec2, unit: f64| DVec2::new(point.x, -point.y) * unit;
        let screen =
            |centre: DVec2| Rect::at(snap(centre - viewport.screen / 2.0), viewport.screen);
        if let Some(position) = camera.position {
            let unit = viewport.unit(DVec2::ZERO);
            return (unit, screen(to_canvas(DVec2::from(position) + or_zero(camera.offset), unit)));
        }
        let unit = viewport.unit(state.spread);
        let centre = viewport.confine(state, viewport.screen / unit);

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
        Self {
            centre: mix(self.centre, goal.centre),
            target: Rect {
                min: mix(self.target.min, goal.target.min),
                max: mix(self.target.max, goal.target.max),
            },
            spread: mix(self.spread, goal.spread),
            headroom: self.headroom + (goal.headroom - self.headroom) * share,
        }
    }
}

/// What a view must be fitted to.
pub(crate) struct Viewport<'a> {
    pub look: &'a Look,
    /// In pixels.
    pub screen: DVec2,
    /// In units.
    pub level: Rect,
    /// Whether a view of the second size, in units, shows past a backdrop that fills one of the first.
    pub exposes_backdrop: &'a dyn Fn(DVec2, DVec2) -> bool,
}

impl Viewport<'_> {
    /// The pixels to a unit that the camera asks for, or fewer if `spread` units would not fit.
    fn unit(&self, spread: DVec2) -> f64 {
        let wanted = self.screen.y / self.look.camera.view_height();
        let unit = wanted.min((self.screen / spread).min_element());
        let art = self.look.pixels_per_unit();
        let whole = (unit / art + 1e-9).floor() * art;
        // Showing every player the same part of the world matters more than whole pixels.
        let rounds = self.look.camera.pixel_perfect == Some(true)
            && unit <= whole * MAX_WIDENING
            && !(self.exposes_backdrop)(self.screen / unit, self.screen / whole);
        if rounds { whole } else { unit }
    }

    /// The nearest centre to that of `state` that keeps its target in a view of `size`, and the view in the level.
    fn confine(&self, state: CameraState, size: DVec2) -> DVec2 {
        let (half, target) = (size / 2.0, state.target);
        let slack = (half - target.size() / 2.0 - 1.0).max(DVec2::ZERO);
        let middle = target.centre() + or_zero(self.look.camera.offset);
        let centre = state.centre.max(middle - slack).min(middle + slack);
        if self.look.camera.bounded == Some(false) {
            return centre;
        }
        // Only a fall takes the target out of sight.
        let mut level = self.level;
        level.max.y += state.headroom;
        let floor = level.min.y;
        level = level.union(target);
        level.min.y = floor;
        let inside = centre.min(level.max - half).max(level.min + half);
        DVec2::new(if level.size().x < size.x { level.centre().x } else { inside.x }, inside.y)
    }
}
