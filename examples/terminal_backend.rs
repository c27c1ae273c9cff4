//! A third backend, which draws in a terminal as well as in the window or the picture.
//!
//!     cargo run --example terminal_backend -- play --backend terminal
//!     cargo run --example terminal_backend -- render --backend terminal --whole -o level.png
//!
//! It borrows the CPU rasteriser, and shows two pixels in each character cell. To rasterise for
//! yourself, start from `gamma::engine::render::conformance::Reference`.

use std::io::{self, Write};

use gamma::engine::render::{
    Color, Frame, Image, Mesh, MeshId, RenderError, RenderHelper, TextureId,
};
use gamma::prelude::*;
use gamma::render_headless::HeadlessRenderer;

/// A wider picture is shrunk to this many characters.
const COLUMNS: u32 = 80;

pub(crate) struct Terminal<W> {
    pub(crate) screen: W,
    pub(crate) rasteriser: HeadlessRenderer,
}

impl<W: Write> Terminal<W> {
    fn show(&mut self, picture: &Image) -> io::Result<()> {
        let mut text = b"\x1b[H".to_vec();
        let step = picture.width().div_ceil(COLUMNS).max(1);
        for y in (0..picture.height()).step_by(2 * step as usize) {
            for x in (0..picture.width()).step_by(step as usize) {
                // The upper pixel is the ink of a half block, and the lower one its paper.
                for (layer, y) in [(38, y), (48, (y + step).min(picture.height() - 1))] {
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

    fn set_mesh(&mut self, id: MeshId, mesh: &Mesh) -> Result<(), RenderError> {
        self.rasteriser.set_mesh(id, mesh)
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

fn main() -> ExitCode {
    let mut level = Level::new("In a terminal");
    level.spawn("main", (0.5, 1));
    level.add(Spec::at(0, 0).size(5, 1).platform());
    level.add(Spec::at(8, 0).size(5, 2).platform());
    level.add(Spec::at(6, 5).size(1, 1).score_collectable());
    level.add(Spec::at(12, 2).size(1, 2).door());

    let open = || Ok(Terminal { screen: io::stdout(), rasteriser: HeadlessRenderer::new() });
    gamma::main(App::from(level).backend("terminal", open))
}
