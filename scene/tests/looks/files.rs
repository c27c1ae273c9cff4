//! Decoding, and the mistakes that a look can hold.

use std::io::Cursor;

use gamma_engine::render::Color;
use gamma_scene::look::FileKind;
use gamma_scene::{AssetError, Assets, Look};
use image::{ImageFormat, RgbImage};

use crate::art::{self, FRAMES};

fn encoded(width: u32, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    RgbImage::from_pixel(width, 2, [200, 100, 50].into()).write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

fn decode(bytes: &[u8]) -> Result<Color, AssetError> {
    let mut assets = Assets::default();
    assets.add(FileKind::Image, "image", bytes)?;
    Ok(assets.image("image").unwrap().pixel(0, 0))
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
    let manual = include_str!("../../../docs/looks.md");
    let examples: Vec<_> =
        manual.split("```toml").skip(1).filter_map(|rest| rest.split("```").next()).collect();
    assert!(examples.len() > 5);
    for example in examples {
        assert_eq!(look(example).mistakes(&Assets::default(), &[]), [], "{example}");
    }
}
