//! Everything in presentation that changes from tick to tick.

use gamma_engine::{Aabb, EntityRef, Game, same_name};

use crate::camera::{CameraRig, Target};
use crate::context::DrawContext;
use crate::effects::Effects;
use crate::entities::EntityRenderer;
use crate::hud_text::HudText;
use crate::rect_index::Search;
use crate::shortcuts::Loan;
use crate::world::NameQueries;

/// Follows a world, and keeps the camera, the animation clocks, the effects and the HUD.
#[derive(Default)]
pub(crate) struct SceneState {
    pub camera: CameraRig,
    pub entities: EntityRenderer,
    pub names: NameQueries,
    pub effects: Effects,
    pub hud_text: HudText,
    pub search: Search,
    pub loan: Option<Loan>,
    /// The game whose specs `entities` knows. `None` once the looks have changed.
    pub game: Option<Game>,
    /// The level, the tick and the number of events that it saw last.
    seen: Option<(usize, u64, usize)>,
}

impl SceneState {
    /// The tick that it saw last.
    pub(crate) fn tick(&self) -> u64 {
        self.seen.map_or(0, |seen| seen.1)
    }

    /// Moves on to the world's tick, unless it is there already.
    pub(crate) fn observe(&mut self, cx: &DrawContext) {
        let DrawContext { world, look, .. } = *cx;
        let now = (world.level(), world.tick(), world.events().len());
        let same_level = self.seen.is_some_and(|seen| seen.0 == now.0);
        let same_specs = same_level && self.game.as_ref().is_some_and(|game| game.is(world.game()));
        if same_specs && self.seen == Some(now) {
            return;
        }
        if self.game.is_none() && world.tick() < self.tick() {
            // A reloaded game counts its ticks anew, and would run into the old one's effects.
            self.effects = Effects::default();
            self.hud_text.say("", 0, 0.0);
        }
        if !same_specs {
            (self.entities, self.names) = (EntityRenderer::new(cx), NameQueries::default());
            self.names.shortcuts = cx.shortcuts;
            self.game = Some(world.game().clone());
            self.effects.clear_particles();
        }
        let target = self.camera_target(cx);
        if !same_level {
            self.camera = CameraRig::cut_to(target, cx);
        } else if self.seen != Some(now) {
            self.camera.follow(target, cx);
        }
        self.seen = Some(now);

        let near = self.camera.surroundings(&look.camera);
        self.effects.observe(cx, near, &mut self.names, &mut self.hud_text);
        if cx.prepared.needs_animators {
            self.entities.observe(cx, near);
        }
    }

    /// The box around the living entities that the camera follows.
    fn camera_target(&mut self, cx: &DrawContext) -> Option<Target> {
        let DrawContext { world, look, .. } = *cx;
        let mut target: Option<Target> = None;
        let mut enclose = |bounds: Aabb| {
            let area = target.map_or(bounds.into(), |target| target.area.union(bounds.into()));
            target = Some(Target { area, is_group: target.is_some() });
        };
        let name = look.camera.attached.as_deref().filter(|name| !same_name(name, "character"));
        let mut if_alive = |it: EntityRef| _ = it.is_alive().then(|| enclose(it.bounds()));
        match name.map(|name| (name, world.find(name))) {
            None => world.characters().for_each(if_alive),
            Some((_, Some(with_id))) => if_alive(with_id),
            Some((tag, None)) => self.names.query(world, tag).each(world, |it| enclose(it.bounds)),
        }
        target
    }
}
