//! The following camera. It moves once a tick, whatever the size of the screen or the rate of
//! frames, and is fitted to a screen only when a frame is drawn.
//!
//! When it is given something else to follow, or another region to keep to, its state changes at
//! once. The state that it left is kept for a moment, and the view glides from that one to the new.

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
/// How long a glide takes.
const GLIDE_TICKS: u32 = 27;

/// `pixel_perfect` may show at most this many times the height that the camera asks for.
const MAX_WIDENING: f64 = 1.1;

/// Why the camera follows what it does.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Subject {
    /// It is what `[camera]` follows.
    #[default]
    Usual,
    /// A rule, a block or a chip called `look_at`.
    Focus(gamma_engine::Focus),
    /// A painter called `look_at`.
    Painted,
}

/// What the camera follows.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Target {
    /// The box around all of the entities that are followed.
    pub area: Rect,
    pub is_group: bool,
    pub subject: Subject,
    /// The part of the level that the view keeps to, if not all of it.
    pub region: Option<Rect>,
    /// Multiplies the `zoom` of `[camera]`.
    pub zoom: f64,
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
    zoom: f64,
    subject: Subject,
    region: Option<Rect>,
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
    /// The states that the view is gliding away from, oldest first, each with its age in ticks.
    departures: Vec<(CameraState, u32)>,
}

/// The share of a gap that is closed in one tick.
fn catch_up(seconds: f64) -> f64 {
    if seconds > 0.0 { 1.0 - libm::exp(-TICK / seconds) } else { 1.0 }
}

impl CameraRig {
    /// Starts afresh, at rest on `target`.
    pub(crate) fn cut_to(&mut self, target: Target, cx: &DrawContext) {
        self.departures.clear();
        // A warm frame allocates nothing.
        self.departures.reserve(GLIDE_TICKS as usize + 1);
        self.rest_on(target, cx);
    }

    fn rest_on(&mut self, target: Target, cx: &DrawContext) {
        (self.focus, self.lead, self.heading) = (target.area.centre(), 0.0, 0.0);
        self.now = self.goal(target, cx);
        self.last = self.now;
    }

    /// The box that it followed last.
    pub(crate) fn target(&self) -> Rect {
        self.now.target
    }

    /// The region that it keeps to.
    pub(crate) fn region(&self) -> Option<Rect> {
        self.now.region
    }

    /// Moves on by one tick.
    pub(crate) fn follow(&mut self, target: Target, cx: &DrawContext) {
        let camera = &cx.look.camera;
        self.departures.retain(|(_, age)| *age < GLIDE_TICKS);
        self.departures.iter_mut().for_each(|(_, age)| *age += 1);
        let step = target.area.centre() - self.now.target.centre();
        let regrouped = (target.area.size() - self.now.target.size()).abs().max_element() > CUT;
        let has_leapt = step.abs().max_element() > CUT && !regrouped;
        if target.subject != self.now.subject || has_leapt && target.subject != Subject::Usual {
            self.departures.push((self.now, 1));
            return self.rest_on(target, cx);
        } else if has_leapt {
            return self.cut_to(target, cx);
        } else if target.region != self.now.region {
            self.departures.push((self.now, 1));
            self.now.zoom = target.zoom;
        }
        let is_usual = target.subject == Subject::Usual;
        let dead_zone = camera.dead_zone.map_or(DVec2::new(1.0, 3.0), Into::into);
        let slack = if is_usual { dead_zone.max(DVec2::ZERO) / 2.0 } else { DVec2::ZERO };
        let centre = target.area.centre();
        let focus = self.focus.max(centre - slack).min(centre + slack);
        if focus.x != self.focus.x {
            self.heading = (focus.x - self.focus.x).signum();
        }
        self.focus = focus;
        let leads = is_usual && !target.is_group;
        let lead = if leads { self.heading * camera.look_ahead.unwrap_or(2.0) } else { 0.0 };
        self.lead += (lead - self.lead) * catch_up(LEAD_SECONDS);

        let (goal, share) = (self.goal(target, cx), catch_up(camera.smoothing.unwrap_or(0.15)));
        self.last = self.now;
        self.now = CameraState { target: goal.target, ..self.now.towards(goal, share) };
    }

    fn goal(&self, target: Target, cx: &DrawContext) -> CameraState {
        let Target { area, is_group, subject, region, zoom } = target;
        let above = area.max.y - cx.level.max.y;
        CameraState {
            centre: self.focus + DVec2::new(self.lead, 0.0) + subject.offset(cx),
            target: area,
            spread: if is_group { area.size() + 2.0 * ROOM } else { DVec2::ZERO },
            headroom: if above > 0.0 { above + ROOM } else { 0.0 },
            zoom,
            subject,
            region,
        }
    }

    /// More of the world than any usual screen shows, in units.
    pub(crate) fn surroundings(&self, camera: &Camera) -> Rect {
        let centre = self.now.fixed_position(camera).unwrap_or(self.now.centre);
        let height = (camera.view_height() / self.now.zoom).max(self.now.spread.max_element());
        Rect::around(centre, DVec2::new(5.0, 3.0) * height)
    }

    /// The pixels to a unit, and the part of the canvas that is on a screen of that `size`.
    pub(crate) fn view(&self, cx: &DrawContext, size: DVec2) -> (f64, Rect) {
        let state = self.last.towards(self.now, cx.moment.alpha);
        let to_canvas = |point: DVec2, unit: f64| DVec2::new(point.x, -point.y) * unit;
        let screen = |centre: DVec2| Rect::at(snap(centre - size / 2.0), size);
        if let Some((first, _)) = self.departures.first() {
            let later = self.departures.iter().skip(1).map(|it| it.0).chain([state]);
            let mut view = first.fitted(cx, size);
            for ((_, age), next) in self.departures.iter().zip(later) {
                let time = (f64::from(*age) + cx.moment.alpha - 1.0) / f64::from(GLIDE_TICKS);
                let (share, next) = (time * time * (3.0 - 2.0 * time), next.fitted(cx, size));
                view = (view.0 + (next.0 - view.0) * share, view.1 + (next.1 - view.1) * share);
            }
            return (view.0, screen(to_canvas(view.1, view.0)));
        }
        let (unit, centre) = state.fitted(cx, size);

        // While it keeps pace with its target, it is rounded as the target is, which then holds still.
        let pace = self.now.target.min - self.last.target.min;
        let slip = self.now.centre - self.last.centre - pace;
        let locked: BVec2 = (slip.abs() * 4.0).cmplt(pace.abs()) & centre.cmpeq(state.centre);
        let feet = to_canvas(state.target.min, unit);
        let rounding = DVec2::select(locked, snap(feet) - feet, DVec2::ZERO);
        (unit, screen(to_canvas(centre, unit) + rounding))
    }
}

impl Subject {
    fn offset(self, cx: &DrawContext) -> DVec2 {
        or_zero(cx.look.camera.offset.filter(|_| self == Self::Usual))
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
            zoom: self.zoom + (goal.zoom - self.zoom) * share,
            ..goal
        }
    }

    fn fixed_position(self, camera: &Camera) -> Option<DVec2> {
        camera.position.filter(|_| self.subject == Subject::Usual).map(Into::into)
    }

    /// The pixels to a unit, and the centre of the view in units, on a `screen` of that size.
    fn fitted(self, cx: &DrawContext, screen: DVec2) -> (f64, DVec2) {
        if let Some(position) = self.fixed_position(&cx.look.camera) {
            let unit = pixels_per_unit(cx, screen, DVec2::ZERO, self.zoom);
            return (unit, position + self.subject.offset(cx));
        }
        let unit = pixels_per_unit(cx, screen, self.spread, self.zoom);
        (unit, self.confined(cx, screen / unit))
    }

    /// The nearest centre that keeps the target in a view of `size`, and the view in the level.
    fn confined(self, cx: &DrawContext, size: DVec2) -> DVec2 {
        let half = size / 2.0;
        let slack = (half - self.target.size() / 2.0 - 1.0).max(DVec2::ZERO);
        let middle = self.target.centre() + self.subject.offset(cx);
        let centre = self.centre.max(middle - slack).min(middle + slack);
        if let Some(region) = self.region {
            let inside = centre.min(region.max - half).max(region.min + half);
            return DVec2::select(region.size().cmplt(size), region.centre(), inside);
        }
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
fn pixels_per_unit(cx: &DrawContext, screen: DVec2, spread: DVec2, zoom: f64) -> f64 {
    let unit = screen.y / cx.look.camera.view_height() * zoom;
    let unit = unit.min((screen / spread).min_element());
    let art = cx.look.pixels_per_unit();
    let whole = (unit / art + 1e-9).floor() * art;
    // Showing every player the same part of the world matters more than whole pixels.
    let rounds = cx.look.camera.pixel_perfect == Some(true)
        && unit <= whole * MAX_WIDENING
        && !runs_out(cx, screen / unit, screen / whole);
    if rounds { whole } else { unit }
}
