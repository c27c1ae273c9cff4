//! The health bars that a look asks for.

use gamma_engine::EntityRef;
use gamma_look::{BarPlace, Drawing, HealthBar};

use crate::context::DrawContext;
use crate::world::NameQueries;

/// An entity's health, and the most that it can have. One that has no `health` has 1 while it lives.
pub(crate) fn health_of(entity: EntityRef) -> (u32, u32) {
    (entity.health().unwrap_or(entity.is_alive().into()), entity.max_health().unwrap_or(1))
}

/// A bar at an edge of the screen, for one frame.
#[derive(Clone, Copy)]
pub(crate) struct ScreenBar {
    /// Its number among the look's.
    pub number: usize,
    /// How full it is, from 0 to 1.
    pub share: f64,
}

/// Adds the bars that are over entities to `drawing`, and puts the others in `on_screen`.
pub(crate) fn gather_bars(
    cx: &DrawContext,
    names: &mut NameQueries,
    drawing: &mut Drawing,
    on_screen: &mut Vec<ScreenBar>,
) {
    on_screen.clear();
    for (number, (name, bar)) in cx.look.health_bars.iter().enumerate() {
        let HealthBar { who, place, always, color, .. } = bar;
        let (who, visible) = (who.as_ref().unwrap_or(name), drawing.visible());
        if *place == BarPlace::Over {
            names.each_shown(cx.world, who, visible.grown(1).into(), |it| {
                let (health, most) = health_of(it.entity());
                if !it.entity().is_terrain() && (*always || health < most) {
                    drawing.health_bar(it.entity(), health, most).color = color.map(|it| it.0);
                }
            });
            continue;
        }
        // Several entities share one bar, which is there while any of them is in view.
        let (mut health, mut most, mut is_seen) = (0.0, 0.0, false);
        names.query(cx.world, who).each(cx.world, |it| {
            let own = health_of(it.entity());
            (health, most) = (health + f64::from(own.0), most + f64::from(own.1));
            is_seen |= *always || !it.is_hidden() && it.bounds().overlaps(&visible);
        });
        on_screen.extend(is_seen.then_some(ScreenBar { number, share: health / most }));
    }
}
