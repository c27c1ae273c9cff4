//! A look's lights, shadows and fog in perspective.

use gamma_engine::render::{Bounds, Fog, Lamp, Perspective};
use glam::Vec3;

use super::lens::Lens;
use crate::backdrop::DEFAULT_SKY;
use crate::context::DrawContext;
use crate::entities::Extent;
use crate::lights::{PlacedLight, ambient, each_light, strength, suns};
use crate::rect::Rect;
use crate::state::SceneState;

/// A level with no directional light is given one, from above and in front. This share of its
/// ambient light goes to that sun, so that a card in the sun is exactly as bright as the backdrop.
const SUN_SHARE: f32 = 0.38;
const SUN_DIRECTION: Vec3 = Vec3::new(0.3, -0.66, -0.69);
/// Shadows fall between these two values of z.
const SHADOWED: [f64; 2] = [-8.0, 2.0];
/// The units that fog takes to thicken, unless it says.
const FOG_LENGTH: f64 = 50.0;

/// Sets all the light and the fog of `frame`.
pub(super) fn light(
    cx: &DrawContext,
    lens: Lens,
    SceneState { entities, names, .. }: &mut SceneState,
    frame: &mut Perspective,
) {
    let (lamps, extent) = (&mut frame.lamps, entities.extent);
    lamps.clear();
    // A warm frame allocates nothing.
    lamps.reserve(Perspective::MAX_LAMPS);
    frame.ambient = strength(ambient(cx));
    let mut has_shadows = false;
    for (light, direction, color) in suns(cx) {
        // The first is the one that casts shadows.
        let casts = light.shadows == Some(true);
        let lamp = Lamp::Directional { direction: direction.as_vec3(), color };
        lamps.insert(if casts { 0 } else { lamps.len() }, lamp);
        has_shadows |= casts;
    }
    if lamps.is_empty() {
        lamps
            .push(Lamp::Directional { direction: SUN_DIRECTION, color: frame.ambient * SUN_SHARE });
        (frame.ambient, has_shadows) = (frame.ambient * (1.0 - SUN_SHARE), true);
    }
    let (seen, middle) = (lens.near(extent.furthest), lens.place(lens.view.centre().extend(0.0)));
    each_light(cx, seen, names, |it| {
        let carrier = it.carrier.map_or(0.0, |info| entities.placement_of(cx, info).z);
        let centre = it.centre.extend(z_of(&it, carrier.into(), extent));
        let reach = Rect::around(it.centre, [2.0 * it.radius; 2].into());
        if reach.overlaps(lens.view_at(centre.z - it.radius).union(lens.view)) {
            keep_nearest(lamps, lamp(&it, lens.place(centre)), middle);
        }
    });

    let back = (extent.furthest - 1.0).max(SHADOWED[0]);
    let area = lens.view_at(back).union(lens.view_at(SHADOWED[1]));
    frame.shadows = has_shadows.then(|| Bounds {
        center: lens.place(area.centre().extend(back.midpoint(SHADOWED[1]))),
        // Rounding keeps the size the same from frame to frame.
        half_size: (area.size().extend(SHADOWED[1] - back) / 2.0 + 0.01).ceil().as_vec3(),
    });
    frame.fog = cx.look.fog.map(|fog| {
        let sky = cx.look.sky.as_ref().and_then(|sky| sky.horizon.or(sky.color));
        let start = fog.start.unwrap_or(0.0);
        Fog {
            color: fog.color.or(sky).map_or(DEFAULT_SKY, |color| color.0),
            start: (lens.eye.z + start) as f32,
            end: (lens.eye.z + fog.end.unwrap_or(start + FOG_LENGTH)) as f32,
        }
    });
}

/// The z of a light whose `carrier` is at that z. One that is given none hangs in front of the ground,
/// so that it shines on that too.
fn z_of(placed: &PlacedLight, carrier: f64, extent: Extent) -> f64 {
    let given = [placed.light.position, placed.light.offset].map(|it| it?.z());
    match given.into_iter().flatten().reduce(|one, other| one + other) {
        Some(z) => carrier + z,
        None => {
            let base = if (extent.scenery..0.0).contains(&carrier) { 0.0 } else { carrier };
            // A spot shines along the plane, and must stay close to it.
            let gap = if placed.spread.is_some() {
                0.5
            } else {
                placed.light.radius.unwrap_or(6.0) / 5.0
            };
            base + 0.5 + gap
        }
    }
}

fn lamp(placed: &PlacedLight, position: Vec3) -> Lamp {
    let (radius, color) = (placed.radius as f32, strength(placed.color));
    let direction = placed.heading.as_vec3();
    match placed.spread {
        Some(spread) => Lamp::Spot { position, radius, color, direction, spread: spread as f32 },
        None => Lamp::Point { position, radius, color },
    }
}

/// Adds `lamp`. If there are too many, it takes the place of one whose light is further from `middle`.
fn keep_nearest(lamps: &mut Vec<Lamp>, lamp: Lamp, middle: Vec3) {
    let gap = |lamp: &Lamp| match *lamp {
        Lamp::Directional { .. } => f32::NEG_INFINITY,
        Lamp::Point { position, radius, .. } | Lamp::Spot { position, radius, .. } => {
            position.distance(middle) - radius
        }
    };
    if lamps.len() < Perspective::MAX_LAMPS {
        lamps.push(lamp);
    } else if let Some(furthest) =
        lamps.iter_mut().max_by(|one, other| gap(one).total_cmp(&gap(other)))
        && gap(&lamp) < gap(furthest)
    {
        *furthest = lamp;
    }
}
