use std::fmt::Write;

use gamma_engine::blocks::{Jump, Running};
use gamma_engine::collision::Solidity;
use gamma_engine::render::Color;
use gamma_engine::{EntityRef, Layers, Vector, World, jump_speed};
use glam::DVec2;

use super::{Overlay, TextStyle};
use crate::canvas::Canvas;
use crate::graphic::faded;
use crate::rect::Rect;
use crate::time::TICK;
use crate::world::{interpolated, units};

const SOLID: Color = Color([255, 255, 255, 150]);
const ONE_WAY: Color = Color::rgb(255, 160, 40);
const OPEN: Color = Color::rgb(40, 220, 255);
const BODY: Color = Color::rgb(80, 255, 80);
const CONTACT: Color = Color::rgb(255, 40, 40);
const ARC: Color = Color::rgb(255, 60, 220);
/// Below this many pixels to a unit, outlines would hide what they surround.
const MIN_UNIT: f64 = 4.0;
const GRAPHED_FRAMES: usize = 120;
const SHOWN_VALUES: usize = 20;
const SHOWN_RULES: usize = 5;
/// How many letters fit across the panel.
const COLUMNS: usize = 24;

/// Draws every box on screen, the tick's contacts, and where each character's jump leads.
pub(crate) fn outline_world(canvas: &mut Canvas, world: &World, alpha: f64) {
    let width = (canvas.unit.y / 32.0).round().max(1.0);
    if canvas.unit.y >= MIN_UNIT {
        world.each_overlapping(canvas.visible_world().into(), Layers::ALL, |entity, bounds| {
            let color = match entity.solidity() {
                _ if entity.is_body() => BODY,
                Solidity::Solid => SOLID,
                Solidity::OneWay(_) => ONE_WAY,
                Solidity::Open => OPEN,
            };
            let area = interpolated(bounds, entity.moved(), alpha);
            canvas.outline(color, canvas.project(area), width);
        });
    }
    for contact in world.contacts() {
        let Some(entity) = world.get(contact.entity) else { continue };
        let face = interpolated(entity.bounds().beyond(contact.side, 0), entity.moved(), alpha);
        canvas.fill(CONTACT, canvas.project(face).grown(1.5 * width));
    }
    for character in world.characters().filter(EntityRef::is_alive) {
        let area = interpolated(character.bounds(), character.moved(), alpha);
        for step in arc(character) {
            let dot = canvas.point(DVec2::new(area.centre().x, area.min.y) + step);
            canvas.fill(ARC, Rect::around(dot, DVec2::splat(2.0 * width)));
        }
    }
}

/// Where free flight would take it: a full running jump from the ground, or else the rest of its fall.
fn arc(character: EntityRef) -> impl Iterator<Item = DVec2> + use<> {
    let run = character.block::<Running>().map(|run| character.facing().times(run.speed));
    let rise = character.block::<Jump>().map(|jump| jump_speed(jump.height, character.gravity()));
    let jump = units(Vector::new(run.unwrap_or_default(), rise.unwrap_or_default()));
    let velocity = if character.is_grounded() { jump } else { units(character.velocity()) };
    let gravity = DVec2::NEG_Y * character.gravity().to_f64();
    let times = (1..=120).map(|ticks| f64::from(ticks) * TICK);
    times
        .map(move |time| velocity * time + gravity * time * time / 2.0)
        .take_while(|step| step.y > -3.0)
}

/// Adds a line for each value, and one for each of the rules that fired last, with its tick.
fn describe_rules(world: &World, text: &mut String) {
    let values = world.values().count();
    for (name, value) in world.values().take(SHOWN_VALUES) {
        let start = text.len();
        _ = write!(text, "{name:<15.15} {value}");
        let end = text[start..].char_indices().take_while(|it| it.1 != '\n').take(COLUMNS).last();
        text.truncate(start + end.map_or(0, |(at, last)| at + last.len_utf8()));
        text.push('\n');
    }
    if values > SHOWN_VALUES {
        _ = writeln!(text, "and {} more values", values - SHOWN_VALUES);
    }
    for (tick, rule) in world.fired_rules().rev().take(SHOWN_RULES) {
        _ = writeln!(text, "> {:<15.15} {tick:>6}", rule.name.as_str());
    }
}

impl Overlay<'_> {
    /// The tick, the first character's state, the values, the rules that fired last, and a graph of frame times with a line at 60 a second.
    pub(super) fn statistics(&mut self, frame_times: &[f32], text: &mut String) {
        let world = self.cx.world;
        let style = TextStyle::monospaced(self.tool_text_size(), Color::WHITE);
        let times = &frame_times[frame_times.len().saturating_sub(GRAPHED_FRAMES)..];
        let mean = times.iter().sum::<f32>() / times.len().max(1) as f32;
        let worst = times.iter().copied().fold(0.0, f32::max);
        let motion = |it: EntityRef| [it.bounds().position(), it.velocity()].map(units);
        let [place, speed] = world.characters().next().map_or([DVec2::ZERO; 2], motion);
        text.clear();
        _ = writeln!(text, "tick {}", world.tick());
        _ = writeln!(text, "at    {:8.3} {:8.3}", place.x, place.y);
        _ = writeln!(text, "speed {:8.3} {:8.3}", speed.x, speed.y);
        _ = writeln!(text, "{mean:.1} ms, worst {worst:.1}");
        describe_rules(world, text);
        let (row, margin) = (style.line_height(), (style.size / 2.0).round());
        let size = DVec2::new(style.size * 15.0, row * (text.lines().count() + 2) as f64);
        let panel = Rect::at(DVec2::new(self.screen.visible.max.x - size.x - margin, margin), size);
        self.screen.fill(faded(Color::BLACK, 0.65), panel.grown(margin));
        for (index, line) in (0..).zip(text.lines()) {
            self.write(&style, line, panel.min + DVec2::Y * row * f64::from(index));
        }
        let bar_width = size.x / GRAPHED_FRAMES as f64;
        for (index, &milliseconds) in (0..).zip(times) {
            let frames = f64::from(milliseconds) / 1000.0 / TICK;
            let bar = DVec2::new(bar_width, row * frames.min(2.0));
            let corner =
                DVec2::new(panel.min.x + bar_width * f64::from(index), panel.max.y - bar.y);
            self.screen.fill(if frames > 1.05 { CONTACT } else { BODY }, Rect::at(corner, bar));
        }
        self.screen.fill(SOLID, Rect::at(panel.min.with_y(panel.max.y - row), size.with_y(1.0)));
    }
}
