//! The following camera. It moves once a tick, whatever the size of the screen or the rate of
//! frames, and is fitted to a screen only when a frame is drawn.

use glam::{BVec2, DVec2};

use crate::math::{or_zero, snap};
use crate::region::Region;
use crate::time::TICK;
use gamma_look::Camera;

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
    pub area: Region,
    pub is_group: bool,
}

#[derive(Clone, Copy, Debug, Default)]
struct Aim {
    centre: DVec2,
    target: Region,
    /// What must fit on screen for a group to stay in view, in units.
    spread: DVec2,
    /// How far above the level the view may go.
    headroom: f64,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Rig {
    /// The centre of the dead zone.
    focus: DVec2,
    lead: f64,
    heading: f64,
    last: Aim,
    now: Aim,
}

/// The share of a gap that is closed in one tick.
fn catch_up(seconds: f64) -> f64 {
    if seconds > 0.0 { 1.0 - libm::exp(-TICK / seconds) } else { 1.0 }
}

impl Rig {
    /// Starts afresh, at rest on `target`.
    pub(crate) fn cut_to(target: Target, camera: &Camera, level: Region) -> Self {
        let mut rig = Self { focus: target.area.centre(), ..Self::default() };
        rig.now = rig.goal(target, camera, level);
        rig.last = rig.now;
        rig
    }

    /// Moves on by one tick. With nothing to follow, it stays with where that last was.
    pub(crate) fn follow(&mut self, target: Option<Target>, camera: &Camera, level: Region) {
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
        self.now = Aim { target: goal.target, ..self.now.towards(goal, share) };
    }

    fn goal(&self, target: Target, camera: &Camera, level: Region) -> Aim {
        let above = target.area.max.y - level.max.y;
        Aim {
            centre: self.focus + DVec2::new(self.lead, 0.0) + or_zero(camera.offset),
            target: target.area,
            spread: if target.is_group { target.area.size() + 2.0 * ROOM } else { DVec2::ZERO },
            headroom: if above > 0.0 { above + ROOM } else { 0.0 },
        }
    }

    /// More of the world than any usual screen shows, in units.
    pub(crate) fn surroundings(&self, camera: &Camera) -> Region {
        let centre = camera.position.map_or(self.now.centre, Into::into);
        let height = camera.view_height().max(self.now.spread.max_element());
        Region::around(centre, DVec2::new(5.0, 3.0) * height)
    }

    /// The pixels to a unit, and the visible part of the canvas, at `alpha` of the way through the tick.
    pub(crate) fn view(&self, lens: &Lens, alpha: f64) -> (f64, Region) {
        let (camera, aim) = (lens.camera, self.last.towards(self.now, alpha));
        let to_canvas = |point: DVec2, unit: f64| DVec2::new(point.x, -point.y) * unit;
        let screen = |centre: DVec2| Region::at(snap(centre - lens.screen / 2.0), lens.screen);
        if let Some(position) = camera.position {
            let unit = lens.unit(DVec2::ZERO);
            return (unit, screen(to_canvas(DVec2::from(position) + or_zero(camera.offset), unit)));
        }
        let unit = lens.unit(aim.spread);
        let centre = lens.confine(aim, lens.screen / unit);

        // While it keeps pace with its target, it is rounded as the target is, which then holds still.
        let pace = self.now.target.min - self.last.target.min;
        let slip = self.now.centre - self.last.centre - pace;
        let locked: BVec2 = (slip.abs() * 4.0).cmplt(pace.abs()) & centre.cmpeq(aim.centre);
        let feet = to_canvas(aim.target.min, unit);
        let rounding = DVec2::select(locked, snap(feet) - feet, DVec2::ZERO);
        (unit, screen(to_canvas(centre, unit) + rounding))
    }
}

impl Aim {
    fn towards(self, goal: Self, share: f64) -> Self {
        let mix = |from: DVec2, to: DVec2| to + (from - to) * (1.0 - share);
        Self {
            centre: mix(self.centre, goal.centre),
            target: Region {
                min: mix(self.target.min, goal.target.min),
                max: mix(self.target.max, goal.target.max),
            },
            spread: mix(self.spread, goal.spread),
            headroom: self.headroom + (goal.headroom - self.headroom) * share,
        }
    }
}

/// What a view must be fitted to.
pub(crate) struct Lens<'a> {
    pub camera: &'a Camera,
    pub pixels_per_unit: f64,
    /// In pixels.
    pub screen: DVec2,
    /// In units.
    pub level: Region,
    /// Whether a view of the second size, in units, shows past a backdrop that fills one of the first.
    pub exposes_backdrop: &'a dyn Fn(DVec2, DVec2) -> bool,
}

impl Lens<'_> {
    /// The pixels to a unit that the camera asks for, or fewer if `spread` units would not fit.
    fn unit(&self, spread: DVec2) -> f64 {
        let wanted = self.screen.y / self.camera.view_height();
        let unit = wanted.min((self.screen / spread).min_element());
        let whole = (unit / self.pixels_per_unit + 1e-9).floor() * self.pixels_per_unit;
        // Showing every player the same part of the world matters more than whole pixels.
        let rounds = self.camera.pixel_perfect == Some(true)
            && unit <= whole * MAX_WIDENING
            && !(self.exposes_backdrop)(self.screen / unit, self.screen / whole);
        if rounds { whole } else { unit }
    }

    /// The nearest centre to the aim's that keeps its target in a view of `size`, and the view in the level.
    fn confine(&self, aim: Aim, size: DVec2) -> DVec2 {
        let (half, target) = (size / 2.0, aim.target);
        let slack = (half - target.size() / 2.0 - 1.0).max(DVec2::ZERO);
        let middle = target.centre() + or_zero(self.camera.offset);
        let centre = aim.centre.max(middle - slack).min(middle + slack);
        if self.camera.bounded == Some(false) {
            return centre;
        }
        // Only a fall takes the target out of sight.
        let mut level = self.level;
        level.max.y += aim.headroom;
        let floor = level.min.y;
        level = level.union(target);
        level.min.y = floor;
        let inside = centre.min(level.max - half).max(level.min + half);
        DVec2::new(if level.size().x < size.x { level.centre().x } else { inside.x }, inside.y)
    }
}
