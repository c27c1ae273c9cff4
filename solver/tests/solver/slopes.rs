//! Slopes are searched like any ground, and the bound allows for all that they add.

use std::time::Duration;

use gamma_engine::blocks::Spring;
use gamma_engine::prelude::*;
use gamma_solver::{Answer, Goal, Solver};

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
fn a_ramp_on_a_coarse_map_leads_to_its_top_and_no_higher() {
    for (width, rises) in [(600.0, "right"), (600.0, "left"), (150.0, "right")] {
        let is_proven_at = |height| {
            let (foot, top) = if rises == "right" { (0.0, width) } else { (width, 0.0) };
            let mut level = Level::new("Mountain");
            level.spawn("main", (foot, 5)).add(Spec::at(-700, -1).size(1400, 1).platform());
            level.add(ramp(0.0, width, 600.0).set("rises", rises));
            level.add(Spec::at(top, height).size(1, 1).door());
            let game = game(level);
            let solver = Solver::new(&game).time(Duration::ZERO).megabytes(64);
            matches!(solver.solve(&Goal::End), Ok(Answer::Unreachable(_)))
        };
        assert_eq!([604, 640].map(is_proven_at), [false, true], "{width} wide, rising {rises}");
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
