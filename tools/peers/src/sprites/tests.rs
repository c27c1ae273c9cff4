//! The check of pictures fails on a painter that does other work.

use super::*;

#[test]
fn one_disc_missing_or_a_pixel_astray_is_caught_at_the_widest_tolerance() {
    let sprites = sprites_at(&workload::discs(100, true), 1);
    let (expected, last) = (exact_picture(&sprites), sprites.len() - 1);
    let mut astray = sprites.clone();
    astray[last].1.x += 1;
    for (drawn, passes) in [(&sprites[..], true), (&sprites[..last], false), (&astray, false)] {
        let mut painter = sdl::Sdl::new(false).unwrap();
        painter.draw(drawn).unwrap();
        assert_eq!(check_picture(&mut painter, &expected).is_ok(), passes);
    }
}

#[test]
fn a_stale_frame_is_caught() {
    let discs = workload::discs(100, true);
    let mut painter = Gamma::new(HeadlessRenderer::new(), &discs).unwrap();
    painter.go_to(1);
    painter.draw(&[]).unwrap();
    check_picture(&mut painter, &exact_picture(&sprites_at(&discs, 1))).unwrap();
    check_picture(&mut painter, &exact_picture(&sprites_at(&discs, 2))).unwrap_err();
}
