//! Which layers are ground, and which are only called so.

use glam::{DVec2, dvec2};
use itertools::Itertools;

use super::{SAMPLE, is_ground, items, most, points};
use crate::map::{LayerKind, Map};
use crate::roles::assign::{Item, LayerRoles};
use crate::roles::words::has_word;
use crate::roles::{Basis, Guess, Role};
use crate::shape::Rect;

/// Where some of the things are that are seldom put inside the ground.
fn in_the_open(layers: &[LayerRoles]) -> Vec<DVec2> {
    let roles = [Role::Start, Role::Coin, Role::Enemy, Role::Exit];
    points(items(layers).filter(|it| roles.contains(&it.guess.role)))
}

impl LayerRoles<'_> {
    /// Whether it is a layer of tiles that has its role only by a name such as `Ground`.
    fn is_named_tiles(&self) -> bool {
        let by_name = matches!(self.guess.basis, Basis::Name | Basis::Ambiguous);
        by_name && self.layer.kind == LayerKind::Tiles && !self.is_collision()
    }

    /// How much of the map's width it could account for, in pixels, if its items lay in a row.
    fn width(&self, test: impl Fn(&Item) -> bool) -> f64 {
        if let Some(grid) = self.layer.grid() {
            return self.count(test).min(grid.columns) as f64 * grid.cell_size.x;
        }
        let places = self.items.iter().filter(|it| test(it)).flat_map(|it| it.places());
        places.map(|area| area.size().x).sum()
    }

    /// The tile that most of its cells show, if there is one.
    fn commonest(&self) -> Option<usize> {
        let all = self.count(|_| true);
        self.items.iter().find(|it| 2 * it.count > all).map(|it| it.index)
    }

    fn buries(&self, places: &[DVec2], test: fn(&Item) -> bool) -> bool {
        most(places, |&at| self.covers(at, at, test))
    }

    /// Whether an item that passes a test is no more than `depth` pixels under the start.
    fn holds(&self, start: Option<DVec2>, depth: f64, test: fn(&Item) -> bool) -> bool {
        start.is_some_and(|at| self.covers(at, at + dvec2(0.0, depth), test))
    }
}

/// Drops the layers' names that mean something else in this map.
pub(super) fn drop_misleading_names(layers: &mut [LayerRoles], map: &Map) {
    let has_named_ground =
        layers.iter().any(|it| it.guess.role == Role::Solid && !it.items.is_empty());
    let has_start = items(layers).any(|it| it.own.role == Role::Start);
    for roles in layers {
        let Guess { role, basis, .. } = &roles.guess;
        let is_foreground = *role == Role::Decoration && *basis == Basis::Ambiguous;
        let is_named = roles.is_named_tiles() && *role != Role::Decoration;
        let is_bare = |it: &Item| it.own.is_blank() && it.metadata.class.is_empty();
        let is_mostly_bare = || roles.count(is_bare) > roles.count(|it| it.own.role == Role::Solid);
        if roles.guess.is_blank() && roles.is_collision() && is_mostly_bare() {
            roles.guess = Guess::because(Role::Solid, "most of the IntGrid has no name");
        } else if is_named && map.is_filled_by(roles.layer, roles.count(|_| true))
            || is_foreground && !has_named_ground
            || has_start && roles.guess.role == Role::Start && !roles.guess.is_forced()
        {
            roles.guess = Guess::default();
        }
    }
}

/// Makes art of a layer such as `Walls`, if another says what is solid or play goes on in front of it.
pub(super) fn find_art(layers: &mut [LayerRoles], map: &Map, start: Option<DVec2>) {
    let places = in_the_open(layers);
    let is_behind =
        |it: &LayerRoles| it.holds(start, 0.0, is_ground) && it.buries(&places, is_ground);
    let has_floor =
        layers.iter().any(|it| it.holds(start, 2.0 * map.unit, is_ground) && !is_behind(it));
    let (collision, others): (Vec<_>, Vec<_>) = layers.iter().partition(|it| it.is_collision());
    let collision: f64 = collision.iter().map(|it| it.width(|_| true)).sum();
    let shapes = others.iter().filter(|it| !it.layer.objects.is_empty()).take(SAMPLE);
    let ground = |of: &LayerRoles| points(of.items.iter().filter(|it| is_ground(it)));
    let shapes = shapes.map(|it| (ground(it), it.width(is_ground))).collect_vec();
    for roles in layers.iter_mut().filter(|it| it.is_named_tiles() && it.guess.role == Role::Solid)
    {
        // Solid shapes that are drawn over a layer's tiles are its collision layer, by any name.
        let traced = shapes.iter().filter(|it| roles.buries(&it.0, |_| true)).map(|it| it.1);
        let why = match collision + traced.sum::<f64>() >= roles.width(|_| true) / 2.0 {
            true => "a collision layer says what is solid",
            false if has_floor && is_behind(roles) => "the start is inside it",
            false => continue,
        };
        roles.settle(Guess::because(Role::Decoration, why));
    }
}

/// Makes the likeliest layer solid, if there is far too little ground or none under the start.
pub(super) fn find_ground(layers: &mut [LayerRoles], map: &Map, start: Option<DVec2>) {
    if layers.iter().any(|it| it.is_collision() && it.items.iter().any(is_ground)) {
        return;
    }
    let (size, places) = (map.bounds.size(), in_the_open(layers));
    let ground: f64 = layers.iter().map(|it| it.width(is_ground)).sum();
    let is_held = start.is_none() || layers.iter().any(|it| it.holds(start, size.y, is_ground));
    let is_wide = |it: &&LayerRoles| it.guess.is_blank() && it.width(|_| true) >= size.x;
    let likelihood = |(at, it): (usize, &LayerRoles)| {
        let (kind, is_full) = (it.layer.kind, map.is_filled_by(it.layer, it.count(|_| true)));
        let is_needed = 4.0 * ground < it.width(|it| it.own.is_blank());
        let has_air = !is_full || it.guess.is_blank() && it.commonest().is_some();
        // With no start to go by, a backdrop is known by the wide layer of tiles in front of it.
        let mut in_front = layers[at + 1..].iter().take(SAMPLE).filter(is_wide);
        let is_behind = |of: &LayerRoles| it.buries(&points(of.items.iter()), |_| true);
        let is_under = it.holds(start, size.y, |it| it.own.is_blank())
            || start.is_none() && is_needed && has_air && !in_front.any(is_behind);
        let fits = is_under && (is_full || !it.buries(&places, |_| true));
        let is_bare = |of: &Item| of.own.is_blank() && of.is_bare();
        let is_last_hope = fits && (ground == 0.0 || it.guess.basis == Basis::Ambiguous);
        let is_possible = match (it.guess.is_blank(), kind) {
            (_, LayerKind::AutoTiles | LayerKind::Image) => false,
            (true, LayerKind::Objects) => fits && it.width(is_bare) >= size.x / 2.0,
            _ if is_full => is_last_hope && it.items.len() > 1 && !it.guess.is_forced(),
            (true, _) => fits || is_needed && ground == 0.0,
            _ => is_last_hope && it.guess.role == Role::Decoration && it.is_named_tiles(),
        };
        let is_unnamed = it.guess.is_blank() && !has_word(&it.layer.metadata, "inert");
        // The most telling comes first.
        let merits =
            [kind == LayerKind::Values, !is_full, fits, is_unnamed, kind == LayerKind::Objects];
        (is_possible && (is_needed || !is_held))
            .then(|| (merits, it.count(|it| it.own.is_blank()), at))
    };
    let best = layers.iter().enumerate().filter_map(likelihood).max();
    let Some(([_, has_room, fits, ..], _, at)) = best else { return };
    let why =
        if fits && start.is_some() { "the start stands on it" } else { "too little else is solid" };
    let best = &mut layers[at];
    best.settle(Guess::because(Role::Solid, why));
    if has_room {
        return;
    }
    // A layer with a tile in every cell has tiles for the air. Things are placed in those.
    let placed = places.iter().flat_map(|&at| best.layer.tiles_in(Rect::between(at, at)));
    let placed = placed.collect_vec();
    let is_shown = best.items.iter().any(|it| it.own.is_blank() && placed.contains(&it.index));
    let air = if is_shown { placed } else { Vec::from_iter(best.commonest()) };
    for item in best.items.iter_mut().filter(|it| it.own.is_blank() && air.contains(&it.index)) {
        item.guess = Guess::because(Role::Decoration, "it is the air");
    }
}
