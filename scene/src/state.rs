//! Everything in presentation that changes from tick to tick.

use gamma_engine::SpecNumbering;
use gamma_look::{Feedback, Painter};
use glam::DVec2;

use crate::camera::CameraRig;
use crate::camera_target::TargetFinder;
use crate::context::DrawContext;
use crate::effects::Effects;
use crate::entities::EntityRenderer;
use crate::ground_art::GroundLayers;
use crate::hud_text::HudText;
use crate::rect::Rect;
use crate::rect_index::Search;
use crate::shortcuts::Loan;
use crate::world::NameQueries;

/// Follows a world, and keeps the camera, the animation clocks, the effects and the HUD.
#[derive(Default)]
pub(crate) struct SceneState {
    pub camera: CameraRig,
    pub entities: EntityRenderer,
    pub ground: GroundLayers,
    pub names: NameQueries,
    pub effects: Effects,
    pub hud_text: HudText,
    pub painters: Vec<Box<dyn Painter>>,
    /// What the painters asked for on the tick last observed.
    pub feedback: Feedback,
    pub search: Search,
    pub loan: Option<Loan>,
    /// What `entities` knows specs by. `None` once the looks have changed.
    pub specs: Option<SpecNumbering>,
    /// The level, the tick and the number of events that it saw last.
    seen: Option<(u32, u64, usize)>,
}

impl SceneState {
    /// The tick that it saw last.
    pub(crate) fn tick(&self) -> u64 {
        self.seen.map_or(0, |seen| seen.1)
    }

    /// Moves on to the world's tick, unless it is there already.
    pub(crate) fn observe(&mut self, cx: &DrawContext) {
        let DrawContext { world, look, .. } = *cx;
        let now = (world.level_id(), world.tick(), world.events().len());
        let same_level = self.seen.is_some_and(|seen| seen.0 == now.0);
        let same_specs = self.specs.as_ref().is_some_and(|specs| specs.holds(world));
        if same_specs && self.seen == Some(now) {
            return;
        }
        if self.specs.is_none() && world.tick() < self.tick() {
            // A reloaded game counts its ticks anew, and would run into the old one's effects.
            self.effects = Effects::default();
            self.hud_text.say("", 0, 0.0);
        }
        if !same_specs {
            let before = self.specs.replace(SpecNumbering::of(world));
            if let Some(lasting) = before.and_then(|specs| specs.lasting(world)) {
                self.entities.renew(cx, lasting);
                if self.seen == Some(now) {
                    return;
                }
            } else {
                (self.entities, self.names) = (EntityRenderer::new(cx), NameQueries::default());
                self.ground = GroundLayers::default();
                self.names.shortcuts = cx.shortcuts;
                self.effects.clear_particles();
            }
        }
        self.feedback.clear();
        self.painters.iter_mut().for_each(|painter| painter.observe(world, &mut self.feedback));
        self.hud_text.observe(world, same_level);

        let before = match same_level {
            true => (self.camera.target(), self.camera.region()),
            false => (Rect::at(cx.level.centre(), DVec2::ZERO), None),
        };
        let mut finder = TargetFinder { cx, names: &mut self.names, player: self.hud_text.player };
        let target = finder.target(&self.feedback, before);
        if !same_level {
            self.camera.cut_to(target, cx);
        } else if self.seen != Some(now) {
            self.camera.follow(target, cx);
        }
        self.seen = Some(now);

        let near = self.camera.surroundings(&look.camera);
        self.effects.observe(cx, near, &mut self.names, &mut self.hud_text);
        if let Some(shake) = self.feedback.shake {
            self.effects.start_shake(shake, world.tick());
        }
        if cx.prepared.needs_animators {
            self.entities.observe(cx, near);
        }
    }
}
