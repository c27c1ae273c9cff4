use super::*;

const CURVES: [Curve; 10] = {
    use Curve::*;
    [Sine, Quad, Cubic, Quart, Quint, Expo, Circ, Back, Elastic, Bounce]
};

fn counter() -> Tween<Fixed> {
    Tween::number(10, 20, |cx, number| cx.world.set_value("n", number))
}

fn shown(world: &World) -> Fixed {
    world.value("n").and_then(Data::as_number).unwrap()
}

#[test]
fn a_tween_takes_a_second_and_ends_on_its_target() {
    let mut world = world(counter().named("tween"));
    for (ticks, expected) in [(0, 10.0), (15, 12.5), (42, 19.5), (3, 20.0)] {
        assert!(world.is_running("tween"));
        idle(&mut world, ticks);
        assert_eq!(shown(&world), expected);
    }
    assert!(!world.is_running("tween"));
}

#[test]
fn a_skipped_tween_jumps_to_its_target_and_a_beaten_one_stays() {
    let mut skipped = world(Sequence::new().skippable(Input::JUMP).with(Parallel.with(counter())));
    hold(&mut skipped, 1, Input::JUMP);
    let mut beaten = world(Race.with(counter()).with(Wait::ticks(30)));
    idle(&mut beaten, 60);
    assert_eq!([shown(&skipped), shown(&beaten)], [20, 15]);
}

#[test]
fn an_entity_is_taken_from_where_it_is() {
    let mut world = world(Tween::position("coin", (8, 3)).seconds(0.5));
    idle(&mut world, 15);
    assert_eq!(world.find("coin").unwrap().bounds().position(), (6, 2).into());
    assert_eq!(
        errors(&mut super::world(Tween::position("gem", (0, 0)))),
        ["at tick 0, the chip `Tween` failed: this level has no entity with the id `gem`"]
    );
}

#[test]
fn angles_turn_the_short_way_and_arrays_blend_by_item() {
    let angle = |degrees: i32| Angle(degrees.into());
    assert_eq!(angle(350).blend(&angle(10), 0.25), angle(355));
    assert_eq!(angle(10).blend(&angle(350), 0.75), angle(-5));
    assert_eq!([0, 8].map(Fixed::from).blend(&[4, 0].map(Fixed::from), 0.25), [1, 6]);
}

#[test]
fn the_curves_have_their_usual_values() {
    let halfway = CURVES.map(|curve| format!("{:.4}", Ease::Out(curve).at(0.5))).join(" ");
    assert_eq!(halfway, "0.7071 0.7500 0.8750 0.9375 0.9688 0.9688 0.8660 1.0877 1.0156 0.7656");
}

#[test]
fn every_ease_runs_from_0_to_1_without_a_jump() {
    for ease in CURVES.into_iter().flat_map(|it| [Ease::In(it), Ease::Out(it), Ease::InOut(it)]) {
        let values: Vec<_> = (0..=10_000).map(|time| ease.at(f64::from(time) / 1e4)).collect();
        assert_eq!((values[0], values[10_000]), (0.0, 1.0));
        assert!(values.windows(2).all(|pair| (pair[1] - pair[0]).abs() < 0.02), "{ease:?}");
    }
}

/// Another machine that disagrees here would play cutscenes differently.
#[test]
fn the_curves_bits_are_pinned() {
    let values =
        CURVES.into_iter().flat_map(|it| (0..97).map(move |time| (it, f64::from(time) / 97.0)));
    let bits = values.map(|(curve, time)| Ease::InOut(curve).at(time).to_bits());
    assert_eq!(bits.fold(0u64, |all, bits| all.rotate_left(7) ^ bits), 5_559_415_116_017_511_272);
}
