use std::fs::File;

use image::RgbaImage;

use crate::folder::Folder;

fn picture(folder: &Folder, arguments: &str) -> RgbaImage {
    assert_eq!(folder.gamma(&format!("render -o out/a.png {arguments}")).exits(0).out, "");
    image::open(folder.path("out/a.png")).unwrap().into_rgba8()
}

/// What is on screen at the end of a film, and how many centiseconds it lasts.
fn film(folder: &Folder, arguments: &str) -> (RgbaImage, u16) {
    folder.gamma(&format!("render -o a.GIF {arguments}")).exits(0);
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let mut decoder = options.read_info(File::open(folder.path("a.GIF")).unwrap()).unwrap();
    let (mut screen, mut length) =
        (RgbaImage::new(decoder.width().into(), decoder.height().into()), 0);
    while let Some(frame) = decoder.read_next_frame().unwrap() {
        assert!(frame.delay >= 2, "viewers would slow this frame down");
        let part =
            RgbaImage::from_raw(frame.width.into(), frame.height.into(), frame.buffer.to_vec());
        image::imageops::overlay(&mut screen, &part.unwrap(), frame.left.into(), frame.top.into());
        length += frame.delay;
    }
    (screen, length)
}

#[test]
fn a_picture_shows_the_tick_asked_for() {
    let folder = Folder::meadow();
    let at = |ticks| {
        picture(&folder, &format!("meadow.toml --size 321x179 --inputs door.tape --ticks {ticks}"))
    };
    assert_eq!(at(40).dimensions(), (321, 179));
    assert!(at(40) == at(40) && at(40) != at(0));
}

#[test]
fn tiles_alone_have_their_own_size_and_a_clear_ground() {
    let folder = Folder::new();
    folder.write(
        "a.toml",
        "spawn.main = [1, 1]\ntiles = { legend = { '#' = 'platform' }, rows = \"#..\\n###\" }",
    );
    let tiles = picture(&folder, "a.toml --tiles-only");
    assert_eq!(
        (tiles.dimensions(), tiles.get_pixel(24, 8)[3], tiles.get_pixel(24, 24)[3]),
        ((48, 32), 0, 255)
    );
    assert!(picture(&folder, "a.toml --whole --size 48x32").pixels().all(|pixel| pixel[3] == 255));
}

#[test]
fn a_film_runs_at_the_games_speed_and_keeps_few_colours_exactly() {
    let folder = Folder::meadow();
    let arguments = "meadow.toml --size 160x90 --inputs door.tape --ticks 58";
    let (last_frame, centiseconds) = film(&folder, arguments);
    assert_eq!(centiseconds, 100);
    assert!(last_frame == picture(&folder, arguments));
}

#[test]
fn a_film_of_many_colours_comes_close() {
    let folder = Folder::meadow();
    let rainbow = RgbaImage::from_fn(64, 64, |x, y| [x as u8 * 4, y as u8 * 4, 128, 255].into());
    rainbow.save(folder.path("sky.png")).unwrap();
    folder.edit("meadow.toml", "[character]", "sky.image = 'sky.png'\n[character]");
    let arguments = "meadow.toml --size 160x90 --inputs door.tape --ticks 10";
    let (shown, exact) = (film(&folder, arguments).0, picture(&folder, arguments));
    let error: usize =
        shown.iter().zip(exact.iter()).map(|(one, other)| usize::from(one.abs_diff(*other))).sum();
    assert!((1..4 * exact.len()).contains(&error), "{error} in {} channels", exact.len());
}

#[test]
fn a_refusal_leaves_the_old_file() {
    let folder = Folder::meadow();
    folder.gamma("render meadow.toml --size 1x1 -o a.png").exits(0);
    folder.gamma("render meadow.toml --size 1x1 -o a.gif").exits(0);
    let before = folder.contents();
    for (arguments, complaint) in [
        ("-o a.jpg", ".png or .gif"),
        ("-o a.png --size 0x10", "such as 640x360"),
        ("-o a.png --size 16385x10", "limit"),
        ("-o a.gif --ticks 36001", "limit"),
        ("-o a.png/b.png", "cannot write"),
    ] {
        folder.gamma(&format!("render meadow.toml {arguments}")).exits(2).complains(complaint);
    }
    assert!(folder.contents() == before);
}

#[test]
#[cfg(unix)]
fn writing_keeps_links_and_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = Folder::meadow();
    folder.write("real.png", "");
    std::fs::set_permissions(folder.path("real.png"), PermissionsExt::from_mode(0o640)).unwrap();
    symlink("real.png", folder.path("link.png")).unwrap();
    folder.gamma("render meadow.toml -o link.png --size 8x8").exits(0);
    assert!(folder.path("link.png").is_symlink() && image::open(folder.path("real.png")).is_ok());
    assert_eq!(folder.path("real.png").metadata().unwrap().permissions().mode() & 0o777, 0o640);
}
