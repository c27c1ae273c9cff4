//! Sets of numbers for a character. Like any block, each leaves what the spec already has.

use super::{Crouch, Dash, WallJump, WallSlide};
use crate::prelude::*;

fn tuned(spec: Spec, numbers: &[(&str, f64)]) -> Spec {
    numbers.iter().fold(spec, |spec, &(field, number)| spec.or(field, number)).character()
}

/// A character in Celeste's manner: quick, with a dash, wall slides and wall jumps, and a crouch.
///
/// The numbers are Celeste's, at eight pixels to a unit. Its size is left as it is.
pub fn celeste(spec: Spec) -> Spec {
    let running = [
        ("speed", 11.25),
        ("acceleration", 125.0),
        ("deceleration", 125.0),
        ("air_control", 0.65),
        ("crouch_height", 0.545),
    ];
    let falling =
        [("gravity", 112.5), ("max_fall", 20.0), ("hang_speed", 5.0), ("wall_slide_speed", 5.0)];
    let jumping = [
        ("jump_height", 3.375),
        ("jump_cut", 0.4),
        ("jump_buffer", 0.067),
        ("corner_correction", 0.5),
        ("stomp_height", 3.0),
    ];
    let walls = [
        ("wall_jump_height", 3.375),
        ("wall_jump_speed", 16.25),
        ("wall_jump_reach", 0.375),
        ("wall_jump_push", 0.16),
    ];
    let dashing = [("dash_speed", 30.0), ("dash_end_speed", 20.0), ("climb_speed", 5.625)];
    let spec = tuned(spec, &[&running[..], &falling, &jumping, &walls, &dashing].concat());
    spec.with::<WallSlide>().with::<WallJump>().with::<Dash>().with::<Crouch>()
}

/// A character in Mario's manner: slow to start and to stop, with a high jump and a faster fall.
pub fn mario(spec: Spec) -> Spec {
    let running =
        [("speed", 9.5), ("acceleration", 16.0), ("deceleration", 26.0), ("air_control", 0.85)];
    let jumping = [
        ("jump_height", 4.25),
        ("jump_cut", 0.5),
        ("gravity", 34.0),
        ("fall_gravity", 2.5),
        ("max_fall", 17.0),
    ];
    tuned(
        spec,
        &[&running[..], &jumping, &[("coyote_time", 0.05), ("stomp_height", 1.25)]].concat(),
    )
    .with::<Crouch>()
}

/// A character with GammaJS's numbers: no inertia, no assists, and one jump of 16 units.
pub fn gamma(spec: Spec) -> Spec {
    let unlimited = f64::from(crate::LARGEST_NUMBER);
    let running = [
        ("speed", 10.0),
        ("acceleration", unlimited),
        ("deceleration", unlimited),
        ("air_control", 1.0),
    ];
    let jumping =
        [("jump_height", 16.0), ("jump_cut", 1.0), ("gravity", 50.0), ("max_fall", unlimited)];
    let assists = [
        ("coyote_time", 0.0),
        ("jump_buffer", 0.0),
        ("corner_correction", 0.0),
        ("stomp_height", 0.0),
    ];
    tuned(spec, &[running, jumping, assists].concat())
}
