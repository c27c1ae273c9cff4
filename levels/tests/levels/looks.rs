//! The limit on images, when they are decoded, and text that a font cannot draw.

use std::path::Path;

use gamma_engine::Blocks;
use gamma_levels::{Diagnostics, Files, Loaded, load};

use crate::{bundle, open};

const FLOOR: &str = "tiles = { legend = { '@' = 'spawn', '#' = 'platform' }, rows = ['@', '#'] }";

/// The header of a grey PNG that is 8,000 pixels square, with no pixels after it.
const HEADER: &[u8] = b"\x89PNG\r\n\x1a\n\0\0\0\x0dIHDR\0\0\x1f\x40\0\0\x1f\x40\x08\0\0\0\0\x23\x9a\xf2\x28\0\0\0\x09IDAT";

fn open_with_images(path: &str, text: &str) -> Result<Loaded, Diagnostics> {
    let files =
        (0..20).fold(bundle(&[(path, text)]), |files, n| files.with(format!("{n}.png"), HEADER));
    load(&mut Files::new(&files), Path::new(path), &Blocks::new())
}

/// A level and a Tiled map, in each of which line `n + 2` names the image `n`.
fn naming_images(count: usize) -> [Result<Loaded, Diagnostics>; 2] {
    let lines = |line: fn(usize) -> String| (0..count).map(line).collect::<String>();
    let level = FLOOR.to_owned() + &lines(|n| format!("\ntemplates.t{n}.image = '{n}.png'"));
    let map = format!(
        "<map orientation='orthogonal' width='1' height='2' tilewidth='8' tileheight='8'>{}</map>",
        lines(|n| format!("\n<imagelayer name='l{n}'><image source='{n}.png'/></imagelayer>"))
    );
    [open_with_images("a.toml", &level), open_with_images("a.tmx", &map)]
}

#[test]
fn twenty_large_images_are_refused_once_from_their_headers() {
    for result in naming_images(20) {
        let errors = result.unwrap_err();
        assert_eq!(errors.len(), 1, "{errors}");
        assert!(errors.to_string().contains("over the limit of 1,024 MiB"), "{errors}");
    }
}

#[test]
fn a_damaged_image_loads_and_is_reported_at_its_place_when_images_are_checked() {
    for result in naming_images(1) {
        let loaded = result.unwrap();
        assert!(!loaded.looks.assets.image_file("0.png").unwrap().is_decoded());
        let errors = loaded.check_images().unwrap_err();
        let error = errors.iter().next().unwrap();
        assert!(error.message.starts_with("`0.png` cannot be decoded"), "{errors}");
        assert_eq!(error.place.line_and_column().unwrap().0, 2);
    }
}

#[test]
fn text_that_the_font_cannot_draw_is_noted_where_it_is_written() {
    let noted_lines = |text: &str| {
        let notes = open(&[("a.toml", &format!("{FLOOR}\n{text}"))], "a.toml").unwrap().notes;
        let notes = notes.iter().filter(|note| note.message.contains("the font cannot draw"));
        Vec::from_iter(notes.map(|note| note.place.line_and_column().unwrap().0))
    };
    for text in [
        "hud.top_left = [{ label = '森' }]",
        "screens.title.text = '森'",
        "screens.ending.prompt = '{score} 森'",
        "effects.died.message.text = '森'",
        "flow.title = '森'",
        "flow.ending = '森'",
        "name = '森'\nhud.top_left = [{ value = 'level' }]",
        "name = '森'\neffects.arrived.message.text = '{level}'",
    ] {
        assert_eq!(noted_lines(text), [2], "{text}");
        assert_eq!(noted_lines(&text.replace('森', "Forêt Лес")), [0; 0], "{text}");
    }
    assert_eq!(noted_lines("name = '森'"), [0; 0]);
}
