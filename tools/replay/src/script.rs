//! Plays a tape as a page will, by pressing keys, and writes down each step.

use std::path::Path;
use std::time::Duration;

use gamma::engine::TICKS_PER_SECOND;
use gamma::engine::render::RenderHelper;
use gamma::levels::keymap::Keymap;
use gamma::levels::{Disk, Files, Key, Loaded, Tape, load};
use gamma::prelude::*;
use gamma::render_headless::HeadlessRenderer;
use gamma_output::{encode_png, write_atomically};
use gamma_player::desktop::Launch;
use gamma_player::{Button, Session};
use serde_json::json;

/// A prime, so that the pictures keep step with no animation.
const TICKS_PER_PICTURE: u64 = 293;
/// At whole and broken scales.
const SIZES: [[u32; 2]; 4] = [[427, 240], [701, 397], [640, 360], [240, 320]];
/// Frames are drawn between ticks.
const ALPHA: f64 = 0.3;

/// Writes `script.json`, which has a step for each tick, and a picture for each step with a `size`.
pub(crate) fn write(game: &Path, tape: &Path, folder: &Path) {
    let open = |files: &mut Files| Ok(load(files, game, &Blocks::new())?);
    let Loaded { game, settings, .. } = open(&mut Files::new(&Disk)).unwrap();
    let tape = Tape::open(&mut Files::new(&Disk), tape, &game).unwrap();
    let keymap = Keymap::new(&game, &settings.keys);
    let (mut session, mut renderer) = (silent_session(open), HeadlessRenderer::new());
    let (mut world, mut held, mut steps) = (World::new(&game), Input::NONE, Vec::new());

    for inputs in tape.iter() {
        let before = std::mem::replace(&mut held, inputs.first().copied().unwrap_or_default());
        let changed = game.actions().filter(|it| held.has(it.1) != before.has(it.1));
        let keys: Vec<_> = changed.map(|(_, it)| (keymap.keys((0, it))[0], held.has(it))).collect();
        for &(key, is_down) in &keys {
            let button = Button { key, pad: 0 };
            if is_down { _ = session.press(button) } else { session.release(button) }
        }
        world.step(inputs);
        let tick = world.tick();
        let milliseconds = (tick as f64 + ALPHA) * 1000.0 / TICKS_PER_SECOND as f64;
        session.advance(Duration::from_secs_f64(milliseconds / 1000.0));
        assert_eq!(session.world().hash(), world.hash(), "the keys must do what the tape does");

        let number = (tick / TICKS_PER_PICTURE) as usize;
        let size = (tick % TICKS_PER_PICTURE == 1).then_some(SIZES[number % SIZES.len()]);
        if let Some(size) = size {
            session.draw(&mut renderer, size.into()).unwrap();
            let png = encode_png(&renderer.read_pixels().unwrap());
            write_atomically(&folder.join(format!("{tick}.png")), png).unwrap();
        }
        let keys = Vec::from_iter(keys.into_iter().map(|(key, is_down)| (Key::name(key), is_down)));
        let digest = crate::digest(&world);
        steps.push(json!({ "keys": keys, "time": milliseconds, "size": size, "digest": digest }));
    }
    write_atomically(&folder.join("script.json"), json!(steps).to_string()).unwrap();
}

/// A session of a packed game that has no saves and makes no sound.
fn silent_session(open: impl Fn(&mut Files) -> Result<Loaded, gamma::AppError> + Sync) -> Session {
    let launch = Launch {
        source: &Disk,
        open: Box::new(|files| {
            let mut loaded = open(files)?;
            (loaded.settings.sounds, loaded.settings.music) = Default::default();
            Ok(loaded)
        }),
        path: None,
        saves: None,
        is_whole_game: true,
        record: None,
        inputs: None,
        connect: None,
        has_tools: false,
        log: |text| eprintln!("{text}"),
    };
    launch.begin().unwrap().0
}
