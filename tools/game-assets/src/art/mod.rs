//! The pictures: small ones from the text grids in `grids/`, large ones painted by rule.

mod backdrops;
mod canvas;
mod font;
mod fox;
mod grids;
mod ground;
mod land;
mod logo;
pub(crate) mod moonwell;
mod palette;
mod plants;
mod sky;

pub(crate) use self::canvas::Canvas;
use self::grids::Grids;
use self::palette::{Ramp, color};
use crate::{Files, Outcome};

pub(crate) fn files() -> Outcome<Files> {
    let props = Grids::parse(include_str!("../../grids/props.txt"));
    let creatures = Grids::parse(include_str!("../../grids/creatures.txt"));
    let decor = Grids::parse(include_str!("../../grids/decor.txt"));
    let letters = Grids::parse(include_str!("../../grids/font.txt"));

    let drawn = [&props, &creatures, &decor].into_iter().flat_map(Grids::sections);
    let drawn = drawn.filter(|(name, _)| !["beacon", "flame", "planks"].contains(name));
    let mut pictures: Vec<_> = drawn.map(|(name, frames)| (name, Canvas::strip(frames))).collect();
    pictures.extend([
        ("fox", fox::sheet()),
        ("logo", logo::draw("Foxfire", &Ramp::new("wy y yY Y Yo o"), color('R'), &letters)),
        ("beacon", beacon(&props["beacon"][0], &props["flame"])),
        ("planks", ground::ledge(&props["planks"])),
    ]);
    pictures.extend(ground::all().into_iter().chain(plants::all()).chain(backdrops::all()));
    encoded(pictures, &letters)
}

fn encoded(pictures: Vec<(&str, Canvas)>, letters: &Grids) -> Outcome<Files> {
    let mut files = vec![("font.ttf".into(), font::true_type(letters))];
    for (name, picture) in pictures {
        files.push((format!("{name}.png"), picture.png()?));
    }
    Ok(files)
}

/// Cold, and then with each frame of the flame.
fn beacon(tower: &Canvas, flames: &[Canvas]) -> Canvas {
    let frame = |flame: Option<&Canvas>| {
        let mut frame = Canvas::new(tower.width, tower.height + 14);
        if let Some(flame) = flame {
            frame.paste(flame, (tower.width - flame.width) / 2, 0);
        }
        frame.paste(tower, 0, 14);
        frame
    };
    Canvas::strip(&[None].into_iter().chain(flames.iter().map(Some)).map(frame).collect::<Vec<_>>())
}
