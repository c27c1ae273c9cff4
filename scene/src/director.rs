//! Everything in presentation that changes from tick to tick.

use gamma_engine::{Aabb, EntityRef, Event, EventKind, Game, TICKS_PER_SECOND, World, same_name};
use glam::DVec2;

use crate::bridge::{Directory, seed_of, units};
use crate::camera::{Rig, Target};
use crate::cast::{Cast, Take};
use crate::effects::{Burst, Show};
use crate::layers::Search;
use crate::overlay::Readout;
use crate::region::Region;
use crate::stage::Stage;
use crate::time::Moment;
use crate::view::Framing;
use gamma_look::Look;

/// Follows a world, and keeps the camera, the animation clocks, the effects and the HUD.
pub(crate) struct Director {
    pub rig: Rig,
    pub cast: Cast,
    pub directory: Directory,
    pub search: Search,
    pub show: Show,
    pub readout: Readout,
    /// The level, the tick and the number of events that it saw last.
    seen: Option<(usize, u64, usize)>,
    /// The game whose specs the cast was dressed from. `None` once the looks have changed.
    game: Option<Game>,
}

impl Director {
    pub(crate) fn new() -> Self {
        Self {
            rig: Rig::default(),
            cast: Cast::default(),
            directory: Directory::default(),
            search: Search::default(),
            show: Show::new(),
            readout: Readout::default(),
            seen: None,
            game: None,
        }
    }

    pub(crate) fn looks_changed(&mut self) {
        self.game = None;
    }

    pub(crate) fn tick(&self) -> u64 {
        self.seen.map_or(0, |seen| seen.1)
    }

    pub(crate) fn observe(&mut self, world: &World, look: &Look, stage: &Stage) {
        let now = (world.level(), world.tick(), world.events().len());
        let same_level = self.seen.is_some_and(|seen| seen.0 == now.0);
        let same_cast = same_level && self.game.as_ref().is_some_and(|game| game.is(world.game()));
        if same_cast && self.seen == Some(now) {
            return;
        }
        if self.game.is_none() && world.tick() < self.tick() {
            // A reloaded game counts its ticks anew, and would run into the old one's effects.
            self.show = Show::new();
            self.readout.forget_message();
        }
        if !same_cast {
            self.cast = Cast::new(world, &stage.wardrobe);
            (self.directory, self.game) = (Directory::default(), Some(world.game().clone()));
            self.show.clear_particles();
        }
        let (target, level) = (self.target(world, look), Framing::Follow.area(look, world));
        if !same_level {
            self.rig = Rig::cut_to(
                target.unwrap_or(Target {
                    area: Region::at(level.centre(), DVec2::ZERO),
                    is_group: false,
                }),
                &look.camera,
                level,
            );
        } else if self.seen != Some(now) {
            self.rig.follow(target, &look.camera, level);
        }

        self.seen = Some(now);

        let near = self.rig.surroundings(&look.camera);
        self.start_effects(world, stage, near);
        if stage.needs_actors {
            let take = Take {
                world,
                wardrobe: &stage.wardrobe,
                moment: Moment { tick: world.tick(), alpha: 1.0 },
            };
            self.cast.observe(take, near);
        }
    }

    fn start_effects(&mut self, world: &World, stage: &Stage, near: Region) {
        let tick = world.tick();
        self.show.advance(&stage.effects, tick);
        // The world reports arrivals by door. The game's first tick is one too.
        let opens = world.ticks_in_play() == 1 && !world.is_frozen();
        let opening = world.characters().next().filter(|_| opens).map(|first| Event {
            kind: EventKind::Arrived,
            entity: first.handle(),
            other: None,
            at: first.bounds().center(),
        });
        for (number, (on, effect)) in stage.effects.iter().enumerate() {
            let burst = |centre, seed: u64| Burst {
                effect: number,
                tick,
                centre,
                seed: seed ^ (tick << 8 | number as u64).rotate_left(17),
            };
            if let Some(seconds) = effect.every {
                let period = ((seconds * f64::from(TICKS_PER_SECOND)).round() as u64).max(1);
                if tick > 0 && tick.is_multiple_of(period) {
                    let who = effect.who.as_deref().unwrap_or("character");
                    self.directory.each_shown(world, who, near, |seen| {
                        let burst = burst(units(seen.bounds.center()), seed_of(seen));
                        self.show.start(effect, burst, &mut self.readout);
                    });
                }
                continue;
            }
            for (index, event) in (0..).zip(world.events().iter().chain(&opening)) {
                if event.matches(world, on, effect.who.as_deref()) {
                    self.show.start(effect, burst(units(event.at), index), &mut self.readout);
                }
            }
        }
    }

    /// The living among those that the camera follows.
    fn target(&mut self, world: &World, look: &Look) -> Option<Target> {
        let mut target: Option<Target> = None;
        let mut enclose = |bounds: Aabb| {
            let area = target.map_or(bounds.into(), |target| target.area.union(bounds.into()));
            target = Some(Target { area, is_group: target.is_some() });
        };
        let name = look.camera.attached.as_deref().filter(|name| !same_name(name, "character"));
        let mut if_alive =
            |entity: EntityRef| _ = entity.is_alive().then(|| enclose(entity.bounds()));
        match name.map(|name| (name, world.find(name))) {
            None => world.characters().for_each(if_alive),
            Some((_, Some(with_id))) => if_alive(with_id),
            Some((tag, None)) => {
                self.directory.namesakes(world, tag).each(world, |seen| enclose(seen.bounds));
            }
        }
        target
    }
}
