//! A game's own drawing and renderer under `gamma::main`, and the options that choose what is drawn.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use gamma::engine::render::{Frame, Image, RenderError, RenderHelper, TextureId};
use gamma::prelude::*;
use gamma::render_headless::HeadlessRenderer;
use gamma::scene::Color;

use crate::alone::alone;
use crate::folder::Folder;

#[expect(dead_code, reason = "an example has a `main`")]
#[path = "../../examples/grapple.rs"]
mod grapple;

const ROPE: [u8; 4] = [130, 85, 45, 255];
/// Takes the hook, and stops at the edge of the chasm.
const TO_THE_EDGE: &str = "45 right\n20";
const SWING: &str = "60 fire right pointer=1600,1100\n150 right";

fn status(app: App, folder: &Folder, words: &str) -> ExitCode {
    let word = |it: &str| it.strip_prefix('/').map_or(it.into(), |name| folder.path(name));
    gamma::main_with(app, words.split(' ').map(word))
}

#[test]
fn the_grapple_is_in_sync_crosses_the_chasm_and_is_kept_by_a_save() {
    alone(|| {
        assert!(include_str!("../../examples/grapple.rs").lines().count() < 150);
        let folder = Folder::new();
        folder.write("a.tape", format!("{TO_THE_EDGE}\n{SWING}"));
        for inputs in ["--inputs /a.tape", "--random 1", "--random 2"] {
            let words = format!("run --sync-test --ticks 400 {inputs}");
            assert_eq!(status(grapple::game(), &folder, &words), ExitCode::SUCCESS);
        }
        let passes = |inputs: String, more: &str| {
            let scenario = format!("inputs = '''\n{inputs}'''\nsync_test = true\n{more}");
            folder.write("a.test.toml", scenario + "\nexpect.finished = true");
            status(grapple::game(), &folder, "test /a.test.toml")
        };
        let by_stick = SWING.replace("pointer=1600,1100", "right_stick=77,64");
        assert_eq!(passes(format!("{TO_THE_EDGE}\n{by_stick}"), ""), ExitCode::SUCCESS);
        // The hook has been taken, so after Continue only the save can give the ability.
        let twice = format!("{TO_THE_EDGE}\n{TO_THE_EDGE}\n{SWING}");
        assert_eq!(passes(twice, "quit_at = [65]"), ExitCode::SUCCESS);
        assert_eq!(passes("45 right\n60 right jump\n200 right".into(), ""), ExitCode::from(1));
    });
}

#[test]
fn a_game_s_drawing_is_in_stills_animations_and_golden_pictures() {
    alone(|| {
        let (folder, game) = (Folder::new(), grapple::game);
        let tape = format!("{TO_THE_EDGE}\n10 fire pointer=1600,1100");
        folder.write("a.tape", &tape);
        folder.write("a.test.toml", format!("inputs = '''\n{tape}'''\n[[picture]]"));
        for words in [
            "render --inputs /a.tape --size 320x180 -o /still.png",
            "render --inputs /a.tape --size 160x90 -o /film.gif",
            "test --bless /a.test.toml",
        ] {
            assert_eq!(status(game(), &folder, words), ExitCode::SUCCESS, "{words}");
        }
        for name in ["still.png", "a.png"] {
            let picture = image::open(folder.path(name)).unwrap().into_rgba8();
            assert!(picture.pixels().any(|pixel| pixel.0 == ROPE), "{name}");
        }
        let film = std::fs::read(folder.path("film.gif")).unwrap();
        assert!(film.windows(3).any(|color| color == &ROPE[..3]));

        let more = game().draw(|world, it| it.tint(world.character().handle(), Color::BLACK));
        assert_eq!(status(more, &folder, "test /a.test.toml"), ExitCode::from(1));
    });
}

/// Counts its frames, and shows each as its negative.
struct Negative(HeadlessRenderer, Arc<AtomicU32>);

impl RenderHelper for Negative {
    fn name(&self) -> &str {
        "negative"
    }

    fn set_texture(&mut self, id: TextureId, image: &Image) -> Result<(), RenderError> {
        self.0.set_texture(id, image)
    }

    fn draw(&mut self, frame: &Frame) -> Result<(), RenderError> {
        self.1.fetch_add(1, Ordering::Relaxed);
        self.0.draw(frame)
    }

    fn read_pixels(&mut self) -> Result<Image, RenderError> {
        let mut image = self.0.read_pixels()?;
        image.pixels_mut().iter_mut().flat_map(|it| &mut it.0[..3]).for_each(|it| *it = !*it);
        Ok(image)
    }
}

#[test]
fn a_program_s_own_backend_draws_when_it_is_named() {
    let (folder, frames) = (Folder::new(), Arc::new(AtomicU32::new(0)));
    let counter = frames.clone();
    let open = move || Ok(Negative(HeadlessRenderer::new(), counter.clone()));
    let app = App::from(Level::new("Empty")).backend("negative", open);
    let sky = |options: &str| {
        let words = format!("render --size 16x9 -o /a.png{options}");
        assert_eq!(status(app.clone(), &folder, &words), ExitCode::SUCCESS);
        image::open(folder.path("a.png")).unwrap().into_rgb8().get_pixel(0, 0).0
    };
    assert_eq!(sky(" --backend Negative"), sky("").map(|channel| !channel));
    assert_eq!(frames.load(Ordering::Relaxed), 1);
    let ran = Folder::meadow().gamma("render -o a.png --backend headles");
    ran.exits(2).complains("there is no renderer `headles`; did you mean `headless`?");
}

#[test]
fn check_lists_what_a_translation_lacks_and_render_shows_it() {
    let folder = Folder::new();
    let level = |words: &str| {
        format!(
            "hud.top_left = [{{ label = '{words}' }}]\ntranslations.'Français' = 'words/fr.toml'"
        )
    };
    folder
        .write("a.toml", level("Coins"))
        .write("b.toml", level("Écus"))
        .write("words/fr.toml", "");
    folder.gamma("check a.toml").exits(0).complains("    \"Coins\" = \"\"  # a.toml:1:");
    folder.write("words/fr.toml", "Coins = 'Écus'");
    let picture = |arguments: &str| {
        folder.gamma(&format!("render --size 160x90 -o a.png {arguments}")).exits(0);
        std::fs::read(folder.path("a.png")).unwrap()
    };
    assert_eq!(picture("a.toml --language français"), picture("b.toml"));
    assert_ne!(picture("a.toml"), picture("b.toml"));
    assert_ne!(picture("a.toml --map"), picture("a.toml"));
    folder.gamma("render a.toml -o a.png --language Francais").exits(2).complains("`Français`");
}
