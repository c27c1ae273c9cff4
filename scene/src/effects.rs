//! Particles, shakes and fades. Each is a function of the time since it began, so nothing is
//! stepped, and a rewind only has to forget those that have not begun.

use gamma_engine::render::Color;
use glam::DVec2;

use crate::canvas::Canvas;
use crate::costume::{Role, Wardrobe};
use crate::math::{direction, noise, or_zero, wander};
use crate::overlay::Readout;
use crate::picture::{Picture, faded};
use crate::region::Region;
use crate::time::Moment;
use gamma_look::{Effect, Fade, Particles, Shake};

/// More bursts than this at once are not shown.
const MOST_BURSTS: usize = 512;
/// How many times a second a shake changes direction.
const SHAKE_RATE: f64 = 30.0;

/// One occurrence of an effect.
#[derive(Clone, Copy)]
pub(crate) struct Burst {
    /// Its number among the level's effects.
    pub effect: usize,
    pub tick: u64,
    /// In units.
    pub centre: DVec2,
    pub seed: u64,
}

/// The effects that are under way.
pub(crate) struct Show {
    bursts: Vec<Burst>,
    /// Each with the tick on which it began. They carry on through a door.
    shake: Option<(Shake, u64)>,
    fade: Option<(Fade, u64)>,
}

impl Show {
    pub(crate) fn new() -> Self {
        Self { bursts: Vec::with_capacity(MOST_BURSTS), shake: None, fade: None }
    }

    pub(crate) fn start(&mut self, effect: &Effect, burst: Burst, readout: &mut Readout) {
        if let Some(message) = &effect.message {
            readout.say(&message.text, burst.tick, message.seconds.unwrap_or(2.5));
        }
        if effect.particles.is_some() && self.bursts.len() < MOST_BURSTS {
            self.bursts.push(burst);
        }
        self.shake = effect.shake.map(|shake| (shake, burst.tick)).or(self.shake);
        self.fade = effect.fade.map(|fade| (fade, burst.tick)).or(self.fade);
    }

    /// Forgets what is over at `tick`, and what had not begun before it.
    pub(crate) fn advance(&mut self, effects: &[(String, Effect)], tick: u64) {
        let moment = Moment { tick, alpha: 0.0 };
        self.bursts.retain(|burst| {
            let lasts = effects[burst.effect].1.particles.as_ref().map_or(0.0, Particles::lifetime);
            burst.tick < tick && moment.seconds_since(burst.tick) < lasts
        });
        self.shake.take_if(|shake| shake.1 >= tick);
        self.fade.take_if(|fade| fade.1 >= tick);
    }

    /// For a change of level, which renumbers the effects.
    pub(crate) fn clear_particles(&mut self) {
        self.bursts.clear();
    }

    /// How far the view is off its place, in units.
    pub(crate) fn shake(&self, moment: Moment) -> DVec2 {
        let Some((shake, start)) = self.shake else { return DVec2::ZERO };
        let age = moment.seconds_since(start);
        let left = (1.0 - age / shake.seconds.unwrap_or(0.3)).max(0.0);
        let swing = [0, 1].map(|axis| wander(2 * start + axis, age * SHAKE_RATE));
        DVec2::from(swing) * shake.strength.unwrap_or(0.25) * left
    }

    pub(crate) fn draw_fade(&self, screen: &mut Canvas, moment: Moment) {
        let Some((fade, start)) = self.fade else { return };
        let progress = moment.seconds_since(start) / fade.seconds.unwrap_or(0.4);
        if progress < 1.0 {
            let color = fade.color.map_or(Color::BLACK, |color| color.0);
            let cover = if fade.out { progress } else { 1.0 - progress };
            screen.put(Picture::flat(faded(color, cover)), screen.visible);
        }
    }

    pub(crate) fn draw_particles(
        &self,
        canvas: &mut Canvas,
        effects: &[(String, Effect)],
        wardrobe: &Wardrobe,
        moment: Moment,
    ) {
        for burst in &self.bursts {
            if let Some(particles) = &effects[burst.effect].1.particles {
                burst.draw(particles, canvas, wardrobe, moment);
            }
        }
    }
}

impl Burst {
    fn draw(
        &self,
        particles: &Particles,
        canvas: &mut Canvas,
        wardrobe: &Wardrobe,
        moment: Moment,
    ) {
        let (costume, tint) = wardrobe.choose(
            particles.template.as_deref(),
            particles.color.map(|color| color.0),
            Role::FLAT,
        );
        let costume = &wardrobe[costume];
        let shape = costume.own_size.map_or(DVec2::ONE, |size| size / size.x)
            * particles.size.unwrap_or(0.2);
        let age = moment.seconds_since(self.tick);
        let fall = DVec2::NEG_Y * particles.gravity.unwrap_or(0.0) * age * age / 2.0;
        let count = particles.count.unwrap_or(10).min(Particles::MAX_COUNT);
        for index in 0..count {
            let random = |which: u64| noise(self.seed, u64::from(index) * 5 + which);
            let spent = age / (particles.lifetime() * (0.6 + 0.4 * random(0)));
            if spent >= 1.0 {
                continue;
            }
            // Each has its own slice of the fan, so that a few of them still look like a self.
            let across = (f64::from(index) + random(1)) / f64::from(count) - 0.5;
            let heading = direction(
                particles.direction.unwrap_or(90.0) + across * particles.angle.unwrap_or(360.0),
            );
            let travel = heading * particles.speed.unwrap_or(4.0) * (0.4 + 0.6 * random(2)) * age;
            let scatter = or_zero(particles.area) * (DVec2::new(random(3), random(4)) - 0.5);
            let centre = self.centre + or_zero(particles.offset) + scatter + travel + fall;
            let area = canvas.project(Region::around(centre, shape * (1.0 - spent * spent)));
            costume.stamp(canvas, area, moment.milliseconds_since(self.tick), tint);
        }
    }
}
