//! Decoding, and the mistakes that a look can hold.

use std::io::Cursor;

use gamma_engine::prelude::*;
use gamma_engine::render::{Color, RenderHelper};
use gamma_render_headless::HeadlessRenderer;
use gamma_scene::look::FileKind;
use gamma_scene::{AssetError, Assets, Look, Looks, Presenter};
use image::{ImageFormat, RgbImage};

use crate::art::{self, FRAMES};
use crate::play::{meadow, view};

fn encoded(width: u32, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    RgbImage::from_pixel(width, 2, [200, 100, 50].into()).write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

fn decode(bytes: &[u8]) -> Result<Color, AssetError> {
    let mut assets = Assets::default();
    assets.add(FileKind::Image, "image", bytes)?;
    Ok(assets.image_file("image").unwrap().pixels()?.pixel(0, 0))
}

fn look(text: &str) -> Look {
    toml::from_str(text).unwrap()
}

#[test]
fn the_content_decides_the_format() {
    assert_eq!(decode(&encoded(2, ImageFormat::Png)), Ok(Color::rgb(200, 100, 50)));
    let jpeg = decode(&encoded(2, ImageFormat::Jpeg)).unwrap();
    assert!(jpeg.0.iter().zip([200, 100, 50, 255]).all(|(got, wanted)| got.abs_diff(wanted) <= 3));
    assert_eq!(decode(&art::aseprite(8)), Ok(FRAMES[0]));
    assert_eq!(decode(b"GIF89a"), Err(AssetError::NotAnImage));
    assert_eq!(decode(b""), Err(AssetError::NotAnImage));
    assert_eq!(Assets::default().add(FileKind::Font, "font", b"words"), Err(AssetError::NotAFont));
}

#[test]
fn a_font_that_is_cut_short_is_refused() {
    let cut = &epaint_default_fonts::UBUNTU_LIGHT[..3000];
    assert!(matches!(
        Assets::default().add(FileKind::Font, "font", cut),
        Err(AssetError::Damaged(_))
    ));
}

#[test]
fn images_over_the_limits_are_refused() {
    assert_eq!(decode(&encoded(16_385, ImageFormat::Png)), Err(AssetError::TooLarge(16_385, 2)));
    assert!(matches!(decode(&art::aseprite(60_000)), Err(AssetError::TooLarge(..))));
    assert!(matches!(decode(&art::aseprite(8_000)), Err(AssetError::TooLarge(..))));
}

#[test]
fn all_of_a_game_s_files_share_one_limit_and_none_is_decoded_to_find_that() {
    let mut assets = Assets::default();
    let mut add =
        |number: u32| assets.add(FileKind::Image, &number.to_string(), &art::aseprite(4096));
    assert_eq!(Vec::from_iter((0..4).map(&mut add)), vec![Ok(()); 4]);
    assert!(!assets.image_file("0").unwrap().is_decoded());
    let font = epaint_default_fonts::UBUNTU_LIGHT;
    assert_eq!(assets.clone().add(FileKind::Font, "font", font), Err(AssetError::TooMany));
    assert_eq!(assets.clone().add_color_key("0", Color::BLACK), Err(AssetError::TooMany));
    let jpeg = encoded(2, ImageFormat::Jpeg);
    assert_eq!(assets.add(FileKind::Image, "jpeg", &jpeg), Err(AssetError::TooMany));
}

#[test]
fn an_image_is_decoded_when_it_is_first_drawn_and_a_damaged_one_is_an_error() {
    let (mut assets, png) = (Assets::default(), encoded(9, ImageFormat::Png));
    for (path, bytes) in [("near", &png[..]), ("later", &png), ("cut", &png[..png.len() - 20])] {
        assets.add(FileKind::Image, path, bytes).unwrap();
    }
    let mut level = meadow(300, 5.0);
    for (left, name) in [(5, "near"), (100, "later"), (200, "cut")] {
        level.add(Spec::at(left, 4).size(4, 4).set("solid", false).set("template", name));
    }
    let look =
        look("templates = { near.image = 'near', later.image = 'later', cut.image = 'cut' }");
    let mut presenter = Presenter::new(&Looks { levels: vec![look], assets: assets.clone() });
    let (mut world, mut renderer) =
        (World::new(&Game::new([level]).unwrap()), HeadlessRenderer::new());
    let mut shows_image_at = |left: i32| {
        let hero = world.characters().next().unwrap().handle();
        world.get_mut(hero).unwrap().set_position((left, 1));
        world.step(&[]);
        presenter.draw(&mut renderer, &world, &view(64, 36))?;
        renderer.read_pixels().map(|it| it.pixels().contains(&Color::rgb(200, 100, 50)))
    };
    let decoded = || ["near", "later", "cut"].map(|it| assets.image_file(it).unwrap().is_decoded());
    assert_eq!(decoded(), [false; 3]);
    assert_eq!((shows_image_at(5), decoded()), (Ok(true), [true, false, false]));
    assert_eq!((shows_image_at(100), decoded()), (Ok(true), [true, true, false]));
    for _ in 0..2 {
        assert!(
            shows_image_at(200).unwrap_err().to_string().starts_with("`cut` cannot be decoded")
        );
    }
}

#[test]
fn among_many_images_of_odd_sizes_a_frame_decodes_only_the_one_that_it_shows() {
    let (mut random, mut assets, mut text) =
        (fastrand::Rng::with_seed(1), Assets::default(), String::new());
    let (mut level, mut colors) = (meadow(3000, 5.0), Vec::new());
    for number in 0..40 {
        let (name, mut png) = (format!("sheet{number}"), Cursor::new(Vec::new()));
        let (columns, rows) = (random.u32(1..70), random.u32(1..40));
        let image = RgbImage::from_pixel(columns, rows, [200, number, 50].into());
        image.write_to(&mut png, ImageFormat::Png).unwrap();
        assets.add(FileKind::Image, &name, png.get_ref()).unwrap();
        // Its last texel is the nearest to the next image.
        let frame = columns * rows - 1;
        text += &format!(
            "templates.{name} = {{ image = '{name}', frame_size = 1, frame = {frame}, fit = 'stretch' }}\n"
        );
        let spec = Spec::at(5 + 70 * i32::from(number), 4).size(4, 4).set("solid", false);
        level.add(spec.set("template", name.as_str()));
        colors.push(Color::rgb(200, number, 50));
    }
    let mut presenter =
        Presenter::new(&Looks { levels: vec![look(&text)], assets: assets.clone() });
    let (mut world, mut renderer) =
        (World::new(&Game::new([level]).unwrap()), HeadlessRenderer::new());
    for (number, color) in (0..).zip(colors) {
        world.character_mut().set_position((5 + 70 * number, 1));
        world.step(&[]);
        presenter.draw(&mut renderer, &world, &view(64, 36)).unwrap();
        assert!(renderer.read_pixels().unwrap().pixels().contains(&color), "{number}");
        let is_decoded = |it: &i32| assets.image_file(&format!("sheet{it}")).unwrap().is_decoded();
        assert!((0..40).filter(is_decoded).eq(0..=number), "{number}");
    }
}

#[test]
fn damaged_images_are_errors_and_never_panics() {
    let mut random = fastrand::Rng::with_seed(1);
    for whole in [encoded(9, ImageFormat::Png), encoded(9, ImageFormat::Jpeg), art::aseprite(8)] {
        assert!(decode(&whole[..whole.len() / 2]).is_err());
        for _ in 0..400 {
            let mut bytes = whole.clone();
            bytes[random.usize(..whole.len())] ^= 1 << random.u8(..3);
            let _ = decode(&bytes);
        }
    }
}

#[test]
fn a_level_overrides_what_the_game_shares() {
    let shared = look(
        "camera = { zoom = 2, position = [1, 1], height = 9 }\ntemplates = { a = { z = 1 }, b = { z = 2 } }\nbackground = [{}]",
    );
    let own =
        look("camera = { zoom = 3, attached = 'boss' }\ntemplates.b = { z = 3 }\nbackground = []");
    let merged = "camera = { zoom = 3, attached = 'boss', height = 9 }\ntemplates = { a = { z = 1 }, b = { z = 3 } }\nbackground = []";
    assert_eq!(own.or(&shared), look(merged));
}

#[test]
fn every_file_is_listed_with_its_key() {
    let mut look = look(
        "templates.a.image = 'a'\nbackground = [{}, { image = 'b' }]\nsky.image = 'c'\nfont.file = 'd'",
    );
    let listed: Vec<_> = look
        .files_mut()
        .iter()
        .map(|file| format!("{}={}", file.key.join("."), file.path))
        .collect();
    assert_eq!(
        listed,
        ["templates.a.image=a", "background.1.image=b", "sky.image=c", "font.file=d"]
    );
}

#[test]
fn each_mistake_is_named_at_its_key() {
    let hero = "[templates.a]\nimage = 'hero.png'\nframe_size = [8, 8]\n";
    let sun = "{ direction = [0, -1, 0], shadows = true }";
    let cases = [
        (format!("{hero}frame = 8"), "templates.a.frame", "frames 0 to 7"),
        (
            format!("{hero}animations.run.frames = [1, 9]"),
            "templates.a.animations.run.frames",
            "no frame 9",
        ),
        (format!("{hero}animations.run = {{}}"), "templates.a.animations.run", "needs `frames`"),
        (format!("{hero}edges = {{}}"), "templates.a.edges", "has 8 by 1"),
        (format!("{hero}region = [60, 0, 8, 8]"), "templates.a.region", "64x8"),
        (format!("{hero}scale = [1, 0]"), "templates.a.scale", "greater than 0"),
        (format!("{hero}fit = 'nine_slice'"), "templates.a.fit", "`border`"),
        (
            "templates.a = { image = 'hero.png', frame_size = [9, 9] }".into(),
            "templates.a.frame_size",
            "64x8",
        ),
        (
            "templates.a = { image = 'film.aseprite', animations.run.tag = 'rum' }".into(),
            "templates.a.animations.run",
            "`run`?",
        ),
        ("templates.a.frame = 1".into(), "templates.a.frame", "needs an `image`"),
        ("camera.zoom = 0".into(), "camera.zoom", "greater than 0"),
        ("camera.fov = 180".into(), "camera.fov", "from 1 to 120"),
        ("camera.tilt = 90".into(), "camera.tilt", "from -60 to 60"),
        ("fog = { start = 5, end = 5 }".into(), "fog.end", "greater than `start`"),
        ("templates.a.top = 'cub'".into(), "templates.a.top", "`cube`?"),
        ("light.a.direction = [0, 0, 0]".into(), "light.a.direction", "zeros"),
        (
            "light.a = { position = [0, 0], shadows = true }".into(),
            "light.a.shadows",
            "directional",
        ),
        (format!("light = {{ a = {sun}, b = {sun} }}"), "light.b.shadows", "`a` does"),
        ("light.lamp = {}".into(), "light.lamp", "`position` or `attached`"),
        ("background = [{ template = 'cub' }]".into(), "background.0.template", "`cube`?"),
        ("hud.hidden = ['top_lft']".into(), "hud.hidden", "`top_left`?"),
        ("hud.top_left = [{ repeat = true }]".into(), "hud.top_left.0.repeat", "`icon`"),
        (
            "effects.died.particles.count = 1001".into(),
            "effects.died.particles.count",
            "at most 1000",
        ),
        ("effects.dyed = {}".into(), "effects.dyed", "`died`?"),
    ];
    let assets = art::assets();
    assert_eq!(look(hero).mistakes(&assets, &[]), []);
    for (text, key, words) in cases {
        let mistakes = look(&text).mistakes(&assets, &[]);
        assert_eq!(mistakes.len(), 1, "{text}: {mistakes:?}");
        assert_eq!(mistakes[0].key.join("."), key);
        assert!(mistakes[0].message.contains(words), "{text}: {}", mistakes[0].message);
    }
}

#[test]
fn the_manual_s_examples_are_right() {
    let depth =
        if cfg!(feature = "perspective") { include_str!("../../../docs/depth.md") } else { "" };
    let manual = [include_str!("../../../docs/looks.md"), depth].concat();
    let examples: Vec<_> =
        manual.split("```toml").skip(1).filter_map(|rest| rest.split("```").next()).collect();
    assert!(examples.len() > 5);
    for example in examples {
        assert_eq!(look(example).mistakes(&Assets::default(), &[]), [], "{example}");
    }
}
