//! The check of pictures fails on a painter that does other work.

use super::*;

#[test]
fn one_disc_missing_or_a_pixel_astray_is_caught_at_the_widest_tolerance() {
    let style = Style::Moving;
    let sprites = style.sprites_at(&style.discs(100), 1);
    let (expected, last) = (exact_picture(&sprites), sprites.len() - 1);
    let mut astray = sprites.clone();
    astray[last].corner.x += 1;
    for (drawn, passes) in [(&sprites[..], true), (&sprites[..last], false), (&astray, false)] {
        let mut painter = sdl::Sdl::new(false).unwrap();
        painter.draw(drawn).unwrap();
        assert_eq!(check_picture(&mut painter, style, &expected).is_ok(), passes);
    }
}

#[test]
fn sprites_that_should_be_rotated_and_are_not_are_caught() {
    let discs = Style::Rotated.discs(10_000);
    let expected = exact_picture(&Style::Rotated.sprites_at(&discs, 1));
    for (drawn, passes) in [(Style::Rotated, true), (Style::Moving, false)] {
        let mut painter = sdl_renderer::SdlRenderer::new().unwrap();
        painter.draw(&drawn.sprites_at(&discs, 1)).unwrap();
        assert_eq!(check_picture(&mut painter, Style::Rotated, &expected).is_ok(), passes);
    }
}

#[test]
fn a_stale_frame_is_caught() {
    let (style, discs) = (Style::Moving, Style::Moving.discs(100));
    let mut painter = Gamma::new(HeadlessRenderer::new(), style, &discs).unwrap();
    painter.go_to(1);
    painter.draw(&[]).unwrap();
    check_picture(&mut painter, style, &exact_picture(&style.sprites_at(&discs, 1))).unwrap();
    check_picture(&mut painter, style, &exact_picture(&style.sprites_at(&discs, 2))).unwrap_err();
}
