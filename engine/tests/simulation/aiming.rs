//! Exact maths, sticks and the pointer.

use super::*;

#[test]
fn roots_and_dot_products_are_exact() {
    assert_eq!(Fixed::from(2.25).sqrt(), 1.5);
    assert_eq!(Fixed::from(-4).sqrt(), 0);
    assert_eq!(Fixed::from(2).sqrt().steps(), 33_941);
    assert_eq!(Vector::new(3, -0.5).dot(Vector::new(2, 4)), 4);
    // The product of these in steps is too large for 64 bits.
    let far = Vector::new(300_000, 400_000);
    assert_eq!(far.dot(far).sqrt(), 500_000);
}

#[test]
fn sines_are_the_nearest_step_and_exactly_symmetric() {
    let sines = [0, 30, 90, 180, 210, -90, 450].map(|degrees| Fixed::from(degrees).sin());
    assert_eq!(sines, [0.0, 0.5, 1.0, 0.0, -0.5, -1.0, 1.0]);
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..2_000 {
        let degrees = Fixed::from_steps(random.i64(-30_000_000..30_000_000));
        let radians = degrees.to_f64().to_radians();
        let way = Vector::from_angle(degrees);
        assert_eq!(way, Vector::new(radians.cos(), radians.sin()));
        assert_eq!(Vector::from_angle(-degrees + 180), Vector::new(-way.x, way.y));
        assert!((Vector::from_angle(way.angle()) - way).length().steps() <= 2);
    }
    assert_eq!([(0, 0), (1, 1), (-2, 0)].map(|it| Vector::from(it).angle()), [0, 45, 180]);
}

#[test]
fn a_character_aims_with_the_best_device_in_use() {
    let mut level = level_with([]);
    level.character(Spec::new().size(1, 1));
    let mut world = world_of(level);
    let mut aim = |input: fn(Vector) -> Input| {
        world.step(&[input(world.character().bounds().center())]);
        world.character().aim()
    };
    fn above(center: Vector) -> Input {
        let hundredths = |number: Fixed| (number * Analog::SCALE).to_f64() as i32;
        Input::NONE.with_analog(Analog::Pointer, [center.x, center.y + 3].map(hundredths))
    }
    assert_eq!(aim(|_| Input::NONE), Vector::new(1, 0));
    assert_eq!(aim(|_| Input::DOWN), Vector::new(0, -1));
    assert_eq!(aim(|_| Input::UP.with_analog(Analog::LeftStick, [-30, 40])), (-0.6, 0.8).into());
    assert_eq!(aim(|center| above(center) | Input::DOWN), Vector::new(0, 1));
    let both = |center| above(center).with_analog(Analog::RightStick, [-500, 0]);
    assert_eq!(aim(both), Vector::new(-1, 0));
    assert_eq!(world.character().held().right_stick(), Vector::new(-1, 0));
    assert_eq!(world.character().pressed(), Input::NONE);
}
