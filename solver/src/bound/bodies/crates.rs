//! How far the character can take a crate. It can push one, or carry one on its head, but never lift one.

use gamma_engine::{Aabb, Fixed, Side, Value, Vector};

use crate::bound::abilities::Abilities;
use crate::bound::map::Map;
use crate::bound::mover::{Fall, Mover, Travel};
use crate::bound::walls::Walls;
use crate::info::{Motion, Object};
use crate::stock::number;

/// A step of a slope, or the nudge of a rounded height, is less than this, in units.
const MARGIN: f64 = 0.25;

/// If it is stuck in a corner, how far it can still be pushed into that. It lies on a wall, and so near
/// another that a character of this `width` cannot get behind it, and nothing else that moves bodies is near.
pub(super) fn way_into_corner(walls: &Walls, object: &Object, width: Fixed) -> Option<Vector> {
    let (info, speck) = (walls.info, Vector::new(Fixed::STEP, Fixed::STEP) * 2);
    let is_corner = |side, area: Aabb| {
        let is_covered = |side| {
            let bare = walls.against(area, side, speck, speck);
            bare.is_empty() && !walls.is_clear(area.beyond(side, Fixed::STEP))
        };
        let moves_it = |other: &Object| {
            let role = other.role;
            let is_lift = matches!(role.motion, Motion::OnPath | Motion::Drifting);
            (is_lift || role.is_slope || role.spring_height.is_some() || info.moves_sideways(other))
                && info.zones(other).iter().any(|zone| zone.overlaps(&area.grown(1)))
        };
        is_covered(Side::Bottom) && is_covered(side) && !info.objects.iter().any(moves_it)
    };
    let is_at_rest = info.top_speed(object) == (0.0, 0.0)
        && !info.view(object).has_tag("jumping")
        && info.view(object).heading().side().is_none()
        && walls.is_clear(object.bounds);
    [Side::Left, Side::Right].into_iter().filter(|_| is_at_rest).find_map(|side| {
        let way = side.by(walls.distance(object.bounds, side, width)?);
        is_corner(side, object.bounds.swept(way)).then_some(way)
    })
}

/// The lowest place at which the character can end a fall, other than on a body. It may also leave by a
/// door, and come back while the level has stood still.
pub(super) fn lowest_footing(character_map: &Map, walls: &Walls) -> Fixed {
    let (info, grid) = (walls.info, character_map.grid);
    let ground = character_map.cells.iter().position(|cell| cell.gives_support());
    let doors = info.objects.iter().filter(|it| info.destination(it).is_some());
    let doors = doors.flat_map(|it| info.zones(it)).map(|it| character_map.meeting(it).bottom);
    doors.fold(grid.square(ground.unwrap_or(0)).bottom, Fixed::min) - MARGIN
}

/// A crate that would move as `own` does by itself, as the character may move it. `speed` is the most at
/// which anything takes the character sideways.
///
/// It can be carried anywhere at a height at which the character can stand under it. Lower down, it moves
/// sideways only while both are falling. A character that catches it on its head stops its fall, but
/// has then no way back up: it has nothing to land on, and cannot overtake a crate that falls as fast as
/// itself. So it catches the crate once in each life, and the crate falls freely in between.
pub(super) fn handled(
    own: Mover,
    walls: &Walls,
    object: &Object,
    abilities: &Abilities,
    speed: f64,
) -> Mover {
    let (info, carrier) = (walls.info, abilities.mover);
    let factor = number(info.world.character().spec(), "character", "fall_gravity").max(1.0);
    let fastest = info.view(object).spec().get("max_fall").and_then(Value::as_number);
    let falls_as_fast = own.gravity >= carrier.gravity * factor
        && fastest.is_none_or(|it| it >= carrier.fall.fastest);
    if !carrier.is_ballistic() || !falls_as_fast || own.jump.is_some() {
        return Mover { travel: Travel::CARRIED_ANYWHERE, ..own };
    }
    let between_lives = carrier.fall.early.0 * abilities.respawn_delay / 2.0;
    let fastest = (carrier.fall.fastest / 2.0).min(between_lives);
    Mover {
        speed: own.speed + speed,
        coyote: (own.coyote.0 + carrier.coyote.0, 0.0),
        head_start: abilities.corner_reach.to_f64(),
        fall: Fall { fastest, pieces: 2.0, ..carrier.fall },
        limits: (None, None),
        // The height comes down to that of the lowest footing, as the bodies spread.
        travel: Travel::CarriedAbove(Fixed::from_steps(i64::MAX)),
        ..own
    }
}
