//! A third backend, which draws in a terminal: `cargo run --example terminal_backend`.
//!
//! It borrows the CPU rasteriser, and shows two pixels in each character cell. To rasterise for
//! yourself, start from `gamma::engine::render::conformance::Reference`.

use std::io::{self, Write};
use std::time::Duration;

use gamma::engine::render::{Color, Frame, Image, RenderError, RenderHelper, TextureId};
use gamma::prelude::*;
use gamma::render_headless::HeadlessRenderer;
use gamma::scene::{Framing, Looks, Presenter, View};

pub(crate) struct Terminal<W> {
    pub(crate) screen: W,
    pub(crate) rasteriser: HeadlessRenderer,
}

impl<W: Write> Terminal<W> {
    fn show(&mut self, picture: &Image) -> io::Result<()> {
        let mut text = b"\x1b[H".to_vec();
        for y in (0..picture.height()).step_by(2) {
            for x in 0..picture.width() {
                // The upper pixel is the ink of a half block, and the lower one its paper.
                for (layer, y) in [(38, y), (48, (y + 1).min(picture.height() - 1))] {
                    let Color([red, green, blue, _]) = picture.pixel(x, y);
                    write!(text, "\x1b[{layer};2;{red};{green};{blue}m")?;
                }
                text.extend("▀".as_bytes());
            }
            text.extend(b"\x1b[0m\n");
        }
        self.screen.write_all(&text)
    }
}

impl<W: Write> RenderHelper for Terminal<W> {
    fn name(&self) -> &str {
        "terminal"
    }

    fn set_texture(&mut self, id: TextureId, image: &Image) -> Result<(), RenderError> {
        self.rasteriser.set_texture(id, image)
    }

    fn draw(&mut self, frame: &Frame) -> Result<(), RenderError> {
        self.rasteriser.draw(frame)?;
        let picture = self.read_pixels()?;
        self.show(&picture).map_err(|error| RenderError::Device(error.to_string()))
    }

    fn read_pixels(&mut self) -> Result<Image, RenderError> {
        self.rasteriser.read_pixels()
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut level = Level::new("In a terminal");
    level.spawn("main", (0.5, 1));
    level.add(Spec::at(0, 0).size(5, 1).platform());
    level.add(Spec::at(8, 0).size(5, 2).platform());
    level.add(Spec::at(6, 5).size(1, 1).score_collectable());
    level.add(Spec::at(12, 2).size(1, 2).door());

    let mut world = World::new(&Game::new([level])?);
    let mut presenter = Presenter::new(&Looks::default());
    let mut terminal = Terminal { screen: io::stdout(), rasteriser: HeadlessRenderer::new() };
    let view = View { framing: Framing::Whole, ..View::new([78, 36].into()) };
    terminal.screen.write_all(b"\x1b[2J")?;
    while !world.is_finished() && world.tick() < 600 {
        let is_at_edge = world.character().bounds().left > 3.5;
        world.step(&[if is_at_edge { Input::RIGHT | Input::JUMP } else { Input::RIGHT }]);
        presenter.draw(&mut terminal, &world, &view)?;
        std::thread::sleep(Duration::from_secs(1) / 60);
    }
    Ok(())
}
