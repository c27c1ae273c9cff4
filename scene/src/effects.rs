//! Particles, shakes and fades. Each is a function of the time since it began, so nothing is
//! stepped, and a rewind only has to forget those that have not begun.

use gamma_engine::render::Color;
use gamma_engine::{Event, EventKind, TICKS_PER_SECOND, Vector};
use gamma_look::{Fade, Particles, Shake};
use glam::DVec2;

use crate::canvas::Canvas;
use crate::context::DrawContext;
use crate::graphic::faded;
use crate::hud_text::HudText;
use crate::math::{direction, noise, or_zero, smooth_noise};
use crate::rect::Rect;
use crate::sprite::StockArt;
use crate::time::Moment;
use crate::world::{NameQueries, seed_of, units};

/// More bursts than this at once are not shown.
const MAX_BURSTS: usize = 512;
/// How many times a second a shake changes direction.
const SHAKE_RATE: f64 = 30.0;

/// One occurrence of an effect's particles.
struct Burst {
    /// The effect's number among those of the level.
    effect: usize,
    tick: u64,
    /// In units.
    centre: DVec2,
    seed: u64,
}

/// The effects that are under way.
#[derive(Default)]
pub(crate) struct Effects {
    bursts: Vec<Burst>,
    /// Each with the tick on which it began. They carry on through a door.
    shake: Option<(Shake, u64)>,
    fade: Option<(Fade, u64)>,
}

impl Effects {
    /// Starts the effects of the world's latest tick. Those with `every` happen only in `near`.
    pub(crate) fn observe(
        &mut self,
        cx: &DrawContext,
        near: Rect,
        names: &mut NameQueries,
        hud: &mut HudText,
    ) {
        let (world, tick) = (cx.world, cx.world.tick());
        self.forget_all_but_running(cx);
        // The world reports arrivals by door. The game's first tick is one too.
        let opens = world.ticks_in_play() == 1 && !world.is_frozen();
        let opening = world.characters().next().filter(|_| opens).map(|first| Event {
            kind: EventKind::Arrived,
            entity: first.handle(),
            other: None,
            at: first.bounds().center(),
        });
        // On one player's screen, what happens to the others makes only particles.
        let viewer = hud.player;
        let is_theirs = |event: &Event| {
            let players = || event.players(world);
            viewer.is_some_and(|own| players().count() > 0 && players().all(|it| it != own))
        };
        for (number, (name, effect)) in cx.look.effects.iter().enumerate() {
            let mut start = |at: Vector, seed: u64, is_theirs: bool| {
                if effect.particles.is_some() && self.bursts.len() < MAX_BURSTS {
                    let seed = seed ^ (tick << 8 | number as u64).rotate_left(17);
                    self.bursts.push(Burst { effect: number, tick, centre: units(at), seed });
                }
                if is_theirs {
                    return;
                }
                if let Some(message) = &effect.message {
                    hud.say(&message.text, tick, message.seconds.unwrap_or(2.5));
                }
                self.shake = effect.shake.map(|shake| (shake, tick)).or(self.shake);
                self.fade = effect.fade.map(|fade| (fade, tick)).or(self.fade);
            };
            let (on, who) = (effect.on.as_ref().unwrap_or(name), effect.who.as_deref());
            let period = |seconds: f64| (seconds * f64::from(TICKS_PER_SECOND)).round() as u64;
            match effect.every.map(period) {
                Some(period) if tick == 0 || !tick.is_multiple_of(period.max(1)) => {}
                Some(_) => names.each_shown(world, who.unwrap_or("character"), near, |entity| {
                    start(entity.bounds().center(), seed_of(entity), false);
                }),
                None => (0..)
                    .zip(world.events().iter().chain(&opening))
                    .filter(|(_, event)| event.matches(world, on, who))
                    .for_each(|(index, event)| start(event.at, index, is_theirs(event))),
            }
        }
    }

    pub(crate) fn start_shake(&mut self, shake: Shake, tick: u64) {
        self.shake = Some((shake, tick));
    }

    /// Forgets what is over, and after a rewind what has not begun.
    fn forget_all_but_running(&mut self, cx: &DrawContext) {
        let now = Moment { alpha: 0.0, ..cx.moment };
        self.bursts.retain(|burst| {
            let lifetime = burst.particles(cx).map_or(0.0, Particles::lifetime);
            burst.tick < now.tick && now.seconds_since(burst.tick) < lifetime
        });
        // A warm frame allocates nothing.
        self.bursts.reserve(MAX_BURSTS - self.bursts.len());
        self.shake.take_if(|shake| shake.1 >= now.tick);
        self.fade.take_if(|fade| fade.1 >= now.tick);
    }

    /// Forgets the bursts. A change of level needs this, because it renumbers the effects.
    pub(crate) fn clear_particles(&mut self) {
        self.bursts.clear();
    }

    /// How far the view is off its place, in units.
    pub(crate) fn shake(&self, moment: Moment) -> DVec2 {
        let Some((shake, start)) = self.shake else { return DVec2::ZERO };
        let age = moment.seconds_since(start);
        let left = (1.0 - age / shake.seconds.unwrap_or(0.3)).max(0.0);
        let swing = [0, 1].map(|axis| smooth_noise(2 * start + axis, age * SHAKE_RATE));
        DVec2::from(swing) * shake.strength.unwrap_or(0.25) * left
    }

    pub(crate) fn draw_fade(&self, screen: &mut Canvas, moment: Moment) {
        let Some((fade, start)) = self.fade else { return };
        let progress = moment.seconds_since(start) / fade.seconds.unwrap_or(0.4);
        if progress < 1.0 {
            let color = fade.color.map_or(Color::BLACK, |color| color.0);
            let cover = if fade.out { progress } else { 1.0 - progress };
            screen.fill(faded(color, cover), screen.visible);
        }
    }

    pub(crate) fn draw_particles(&self, cx: &DrawContext, canvas: &mut Canvas) {
        self.bursts.iter().for_each(|burst| burst.draw(cx, canvas));
    }
}

impl Burst {
    fn particles<'a>(&self, cx: &DrawContext<'a>) -> Option<&'a Particles> {
        cx.look.effects.values().nth(self.effect)?.particles.as_ref()
    }

    fn draw(&self, cx: &DrawContext, canvas: &mut Canvas) {
        let (moment, Some(particles)) = (cx.moment, self.particles(cx)) else { return };
        let (template, color) = (particles.template.as_deref(), particles.color.map(|it| it.0));
        let (sprite, tint) = cx.sprites.choose(template, color, StockArt::FLAT);
        let sprite = &cx.sprites[sprite];
        let shape = sprite.own_size.map_or(DVec2::ONE, |size| size / size.x)
            * particles.size.unwrap_or(0.2);
        let age = moment.seconds_since(self.tick);
        let fall = DVec2::NEG_Y * particles.gravity.unwrap_or(0.0) * age * age / 2.0;
        let graphic = sprite.idle.at(moment.milliseconds_since(self.tick)).tinted(tint);
        let count = particles.count.unwrap_or(10).min(Particles::MAX_COUNT);
        for index in 0..count {
            let random = |which: u64| noise(self.seed, u64::from(index) * 5 + which);
            let spent = age / (particles.lifetime() * (0.6 + 0.4 * random(0)));
            if spent >= 1.0 {
                continue;
            }
            // Each has its own slice of the fan, so that even a few of them spread evenly.
            let across = (f64::from(index) + random(1)) / f64::from(count) - 0.5;
            let degrees =
                particles.direction.unwrap_or(90.0) + across * particles.angle.unwrap_or(360.0);
            let heading = direction(degrees);
            let travel = heading * particles.speed.unwrap_or(4.0) * (0.4 + 0.6 * random(2)) * age;
            let scatter = or_zero(particles.area) * (DVec2::new(random(3), random(4)) - 0.5);
            let centre = self.centre + or_zero(particles.offset) + scatter + travel + fall;
            let area = canvas.project(Rect::around(centre, shape * (1.0 - spent * spent)));
            canvas.put_steady(graphic, area);
        }
    }
}
