//! Slopes are searched like any ground, and the bound allows for all that they add.

use gamma_engine::blocks::Spring;
use gamma_engine::prelude::*;
use gamma_solver::Goal;

use crate::bound::{assert_allowed, is_proven, leap_with};
use crate::drawing::game;

fn ramp(left: f64, width: f64, height: f64) -> Spec {
    Spec::at(left, 0).size(width, height).slope()
}

#[test]
fn a_slope_leads_up_a_cliff_only_if_it_is_high_enough() {
    for one_way in [false, true] {
        let with_ramp = |height| {
            let ramp = ramp(-5.0, 5.0, height);
            leap_with(0.0, 12.0, |it| it.add(if one_way { ramp.one_way() } else { ramp }))
        };
        assert_allowed(&with_ramp(9.0));
        assert!(is_proven(&with_ramp(6.0), &Goal::End));
    }
}

#[test]
fn an_enemy_on_a_distant_slope_does_not_spoil_a_proof() {
    let enemy = Spec::at(-30, 2).size(1, 1).platform_enemy();
    let game = leap_with(0.0, 12.0, |it| it.add(ramp(-32.0, 4.0, 2.0)).add(enemy));
    assert!(is_proven(&game, &Goal::End));
}

/// It is lifted by the steps while it still has most of its throw to come.
#[test]
fn a_throw_that_skims_a_steep_slope_goes_higher_than_either() {
    let spring = Spec::at(-4, 0).size(1, 0.25).set("spring_height", 12).with::<Spring>();
    let mut level = Level::new("Skim");
    level.spawn("main", (-8, 0)).add(Spec::at(-10, -1).size(12, 1).platform());
    level.add(spring).add(Spec::at(-2.5, 0).size(0.5, 14).slope());
    level.add(Spec::at(-4, 20.5).size(6, 1).door());
    assert_allowed(&game(level));
}
