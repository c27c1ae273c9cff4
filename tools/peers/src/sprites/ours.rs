//! The screen in Gamma, from a `World` to pixels, as a game's loop does it.

use gamma_engine::render::{Image, RenderError, RenderHelper};
use gamma_engine::{Game, World};
use gamma_render_headless::HeadlessRenderer;
use gamma_render_wgpu::WgpuRenderer;
use gamma_scene::{Presenter, View};

use super::workload::{Disc, SCREEN};
use super::{Painter, Sprite, Style};
use crate::race::Outcome;

pub(super) trait Backend: RenderHelper {
    const TOLERANCE: u8;

    fn finish(&self) -> Result<(), RenderError>;
}

impl Backend for HeadlessRenderer {
    const TOLERANCE: u8 = 0;

    fn finish(&self) -> Result<(), RenderError> {
        Ok(())
    }
}

impl Backend for WgpuRenderer {
    const TOLERANCE: u8 = 2;

    fn finish(&self) -> Result<(), RenderError> {
        WgpuRenderer::finish(self)
    }
}

pub(super) struct Gamma<B> {
    start: World,
    world: World,
    presenter: Presenter,
    backend: B,
}

impl<B> Gamma<B> {
    pub(super) fn new(backend: B, style: Style, discs: &[Disc]) -> Outcome<Self> {
        let (level, looks) = style.level_and_looks(discs);
        let (start, presenter) = (World::new(&Game::new([level])?), Presenter::new(&looks));
        Ok(Self { world: start.clone(), start, presenter, backend })
    }
}

impl<B: Backend> Painter for Gamma<B> {
    fn name(&self) -> &'static str {
        "Gamma"
    }

    fn tolerance(&self) -> u8 {
        B::TOLERANCE
    }

    fn go_to(&mut self, tick: i32) {
        if tick == 1 {
            self.world.restore(&self.start);
        }
        self.world.step(&[]);
    }

    fn draw(&mut self, _: &[Sprite]) -> Outcome<()> {
        self.presenter.observe(&self.world);
        Ok(self.presenter.draw(&mut self.backend, &self.world, &View::new(SCREEN))?)
    }

    fn finish(&mut self) -> Outcome<()> {
        Ok(self.backend.finish()?)
    }

    fn picture(&mut self) -> Outcome<Image> {
        Ok(self.backend.read_pixels()?)
    }
}
