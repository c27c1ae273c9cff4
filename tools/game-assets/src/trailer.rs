//! A cut of the game for the README's film: one screen of each level, in which the camera,
//! the clouds and the lights hold still, because in a GIF their motion costs ten times the rest.
//!
//! ```text
//! cargo run -p gamma-game-assets -- trailer
//! gamma render target/trailer --inputs tools/game-assets/trailer.tape --size 854x480 -o docs/images/game.gif
//! ```

use std::fs;
use std::path::Path;

use toml::{Table, Value, toml};

use crate::{Files, Outcome};

/// Each level, where the fox starts in it, and the centre of the view.
const SCENES: [(&str, [f64; 2], [f64; 2]); 5] = [
    ("meadow", [8.0, 3.0], [14.0, 7.5]),
    ("wood", [14.5, 3.0], [27.0, 7.5]),
    ("cliffs", [70.0, 12.0], [81.5, 14.0]),
    ("cave", [55.0, 6.0], [65.0, 7.5]),
    ("peak", [12.0, 4.0], [24.5, 7.5]),
];
/// Units from the centre of the view to where the scene ends.
const TO_EXIT: f64 = 9.0;

pub(crate) fn files(game: &Path) -> Outcome<Files> {
    let read = |name: &str| -> Outcome<Table> {
        let text = fs::read_to_string(game.join(name))?;
        let rehomed =
            |text: &str, folder| text.replace(folder, &format!("../../levels/game/{folder}"));
        let mut table = rehomed(&rehomed(&text, "art/"), "sound/").replace(".@", "..").parse()?;
        hold_still(&mut table);
        Ok(table)
    };
    let mut files = vec![("game.toml".into(), read("game.toml")?.to_string().into_bytes())];
    for (number, (level, spawn, centre)) in (0..).zip(SCENES) {
        let name = format!("{level}.toml");
        let (mut level, exit, next) =
            (read(&name)?, centre[0] + TO_EXIT, (number + 1) % SCENES.len() as i64);
        let (spawn, centre) = (spawn.to_vec(), centre.to_vec());
        if let Some(Value::Table(lights)) = level.get_mut("light") {
            let centre = centre.clone();
            lights.extend(
                toml! { in_place_of_tail = { position = centre, color = "#e0a050", radius = 11 } },
            );
        }
        level.extend(toml! {
            spawn = { main = spawn }
            camera = { position = centre, offset = [0, 0] }
        });
        let door = toml! {
            type = "door"
            level = next
            template = "invisible"
            left = exit
            bottom = 0
            width = 1
            height = 18
        };
        let entities = level.entry("entities").or_insert(Value::Array(Vec::new()));
        entities.as_array_mut().ok_or("`entities` is not a list")?.push(door.into());
        files.push((name, level.to_string().into_bytes()));
    }
    Ok(files)
}

/// Removes, at any depth, whatever changes much of the screen at once.
fn hold_still(table: &mut Table) {
    let restless = ["shake", "fade", "message", "velocity", "flicker", "tail", "bats"];
    table.retain(|key, _| !restless.contains(&key));
    for (_, value) in table {
        match value {
            Value::Table(inner) => hold_still(inner),
            Value::Array(items) => {
                items.iter_mut().filter_map(Value::as_table_mut).for_each(hold_still)
            }
            _ => {}
        }
    }
}
