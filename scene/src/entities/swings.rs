//! The arc of a melee swing, which is no entity and so is drawn with its owner.

use gamma_engine::blocks::Melee;
use gamma_engine::render::Color;
use gamma_engine::{EntityInfo, Side};
use glam::DVec2;

use super::Appearance;
use crate::canvas::Canvas;
use crate::context::DrawContext;
use crate::graphic::faded;
use crate::rect::Rect;
use crate::sprite::StockArt;
use crate::world::units;

/// The tint of the arc that warns of a swing, for an owner that has no animation to do that.
const WARNING: Color = Color([255, 80, 60, 110]);

/// Draws the swing that an entity is making, if it is making one.
pub(crate) fn draw(cx: &DrawContext, canvas: &mut Canvas, owner: &EntityInfo, look: Appearance) {
    let Some(swing) = Melee::swing(owner.entity()) else { return };
    let has_pose = |(tag, _): &(gamma_engine::Name, _)| gamma_engine::same_name(tag, "winding_up");
    if swing.progress.is_none() && cx.sprites[look.sprite].by_tag.iter().any(has_pose) {
        return;
    }
    let (upright, degrees) = match swing.side {
        Side::Top => (cx.sprites.find("swing_up"), -90.0),
        Side::Bottom => (cx.sprites.find("swing_down"), 90.0),
        _ => (None, 0.0),
    };
    let own = upright.or_else(|| cx.sprites.find("swing"));
    let sprite = &cx.sprites[own.or(cx.sprites.find(StockArt::SWING)).unwrap_or_default()];
    let progress = swing.progress.unwrap_or_default().to_f64();
    let tint = match swing.progress {
        None => WARNING,
        Some(_) if own.is_some() => Color::WHITE,
        Some(_) => faded(Color::WHITE, 1.0 - progress * progress),
    };
    let graphic =
        sprite.idle.at((sprite.idle.milliseconds() as f64 * progress) as u64).tinted(tint);
    let area = Rect::from(swing.area);
    let lag = units(owner.moved()) * (cx.moment.alpha - 1.0);
    let area = canvas.project(Rect::at(area.min + lag, area.size()));
    if degrees == 0.0 || upright.is_some() {
        let is_left = if upright.is_some() { owner.faces_left() } else { swing.side == Side::Left };
        return sprite.draw(canvas, graphic, area, sprite.is_mirrored(is_left));
    }
    let level = Rect::around(area.centre(), DVec2::new(area.size().y, area.size().x));
    canvas.rotated(degrees, area.centre(), |canvas| {
        sprite.draw(canvas, graphic, level, sprite.is_mirrored(false));
    });
}
