//! Plays the tapes of Foxfire and Moonwell, and prints a line for each tick:
//!
//! | Tick | Level | State's hash | Digest of its saved bytes | Digest of its picture, or 0 |
//! |---|---|---|---|---|
//!
//! The script `compare` holds one machine's lines against another's.

use gamma_engine::render::RenderHelper;
use gamma_engine::{Blocks, World};
use gamma_levels::{Bundle, Files, Tape, built_in_game, load};
use gamma_render_headless::HeadlessRenderer;
use gamma_scene::{Framing, Presenter, View};
use include_dir::{Dir, include_dir};
use xxhash_rust::xxh3::xxh3_64;

static MOONWELL: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../levels/moonwell");

fn main() {
    let files = MOONWELL.files().chain(MOONWELL.dirs().flat_map(Dir::files));
    replay(&built_in_game(), 29);
    replay(&files.map(|file| (file.path(), file.contents())).collect(), 59);
}

/// `ticks_per_picture` is a prime, so that the pictures keep step with no animation.
fn replay(bundle: &Bundle, ticks_per_picture: u64) {
    let files = &mut Files::new(bundle);
    let loaded = load(files, "".as_ref(), &Blocks::new()).unwrap();
    let tape = Tape::open(files, "tests/playthrough.tape".as_ref(), &loaded.game).unwrap();
    let mut world = World::new(&loaded.game);
    let mut spare = world.clone();
    let (mut presenter, mut renderer) = (Presenter::new(&loaded.looks), HeadlessRenderer::new());
    presenter.observe(&world);

    for inputs in tape.iter() {
        let level = world.level();
        world.step(inputs);
        presenter.observe(&world);
        let picture = view(&world, world.level() != level, ticks_per_picture).map_or(0, |view| {
            presenter.draw(&mut renderer, &world, &view).unwrap();
            xxh3_64(bytemuck::cast_slice(renderer.read_pixels().unwrap().pixels()))
        });
        let saved = world.save();
        let [hash, bytes, picture] = [world.hash(), xxh3_64(&saved), picture].map(u64::cast_signed);
        log(world.tick() as i64, world.level() as i64, hash, bytes, picture);
        spare.load(&saved).unwrap();
    }
    assert!(world.is_finished(), "the tape must reach the ending");
}

/// How this tick is drawn, if it is: at whole and broken scales, and at and between ticks.
fn view(world: &World, has_arrived: bool, ticks_per_picture: u64) -> Option<View<'static>> {
    let sized = |width, height| View::new([width, height].into());
    if has_arrived {
        return Some(View { framing: Framing::Whole, ..sized(1600, 400) });
    }
    world.tick().is_multiple_of(ticks_per_picture).then(|| match world.tick() % 8 {
        0 => sized(1280, 720),
        1 => View { alpha: 0.3, ..sized(701, 397) },
        2 => View { debug: true, ..sized(640, 360) },
        _ => sized(427, 240),
    })
}

#[cfg(not(target_family = "wasm"))]
fn log(tick: i64, level: i64, hash: i64, bytes: i64, picture: i64) {
    println!("{tick} {level} {hash} {bytes} {picture}");
}

// Node links a module's imports as it does JavaScript's, so this is `console.log` itself.
#[cfg(target_family = "wasm")]
#[expect(unsafe_code, reason = "it takes any numbers, and touches no memory")]
#[link(wasm_import_module = "node:console")]
unsafe extern "C" {
    safe fn log(tick: i64, level: i64, hash: i64, bytes: i64, picture: i64);
}
