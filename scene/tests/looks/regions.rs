//! A camera that scrolls from room to room within a level.

use gamma_engine::prelude::*;

use crate::painters::seen;
use crate::play::{Play, look, meadow};

/// The left edge of a view 16 units wide, to a tenth of a unit, on each tick of a run to the right.
fn left_edges(camera: &str, level: Level, ticks: u32) -> Vec<(f64, f64)> {
    let mut play = Play::new(look(&format!("[camera]\nheight = 9\n{camera}")), level);
    let edge = |_| {
        let left = seen(play.hold(Input::RIGHT, 1))[0].x;
        (play.world.character().bounds().center().x.to_f64(), (left * 10.0).round() / 10.0)
    };
    (0..ticks).map(edge).collect()
}

#[test]
fn the_view_holds_still_in_a_room_and_glides_to_the_next() {
    let mut tagged = meadow(48, 8.0);
    for left in [0, 16] {
        tagged.add(Spec::at(left, 0).size(16, 9).set("solid", false).rectangle().tagged(["room"]));
    }
    let listed = "regions = [
        { left = 0, bottom = 0, width = 48, height = 10 },
        { left = 0, bottom = 0, width = 16, height = 9 },
        { left = 16, bottom = 0, width = 16, height = 9 },
    ]";
    let edges = left_edges("region_size = [16, 9]", meadow(48, 8.0), 130);
    assert_eq!(edges, left_edges(listed, meadow(48, 8.0), 130));
    assert_eq!(edges, left_edges("region_tag = 'room'", tagged, 130));

    let crossing = edges.iter().position(|&(x, _)| x >= 16.0).unwrap();
    assert!(edges[..crossing].iter().all(|it| it.1 == 0.0));
    assert!(edges[crossing + 27..].iter().all(|it| it.1 == 16.0));
    assert!(edges.windows(2).all(|pair| (0.0..1.0).contains(&(pair[1].1 - pair[0].1))));
}

#[test]
fn a_small_room_is_centred_and_a_doorway_between_rooms_belongs_to_the_last() {
    let rooms = "regions = [
        { left = 6, bottom = 0, width = 8, height = 9 },
        { left = 15, bottom = 0, width = 30, height = 9, zoom = 2 },
    ]";
    let edges = left_edges(rooms, meadow(48, 8.0), 180);
    assert!(edges.iter().filter(|it| it.0 < 15.0).all(|it| it.1 == 2.0));
    let (x, left) = edges[179];
    assert!(left > 15.0 && x - left < 4.0, "it follows from close up in a long room: {x} {left}");
}
