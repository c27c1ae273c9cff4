use gamma_engine::prelude::*;
use gamma_engine::render::{Color, Image, Quad, RenderHelper};
use gamma_render_headless::HeadlessRenderer;
use gamma_scene::{Assets, Look, Looks, Presenter, View};

use crate::art;

/// A world and its presenter.
pub(crate) struct Play {
    pub world: World,
    pub presenter: Presenter,
}

/// A look, in which a unit is 8 pixels of art unless it says otherwise.
pub(crate) fn look(text: &str) -> Look {
    let look: Look = toml::from_str(text).unwrap();
    assert_eq!(look.mistakes(&art::assets(), &[]), []);
    look.or(&toml::from_str("camera.pixels_per_unit = 8").unwrap())
}

/// A level with its tile map at the origin, and the character at `spawn`.
pub(crate) fn level(spawn: (f64, f64), rows: &[&str], legend: &[(char, Spec)]) -> Level {
    let mut tiles = Tiles::new((0, 0), rows[0].len(), rows.len()).unwrap();
    for (letter, spec) in legend {
        let tile = tiles.define(spec.clone()).unwrap();
        for (row, text) in rows.iter().rev().enumerate() {
            text.match_indices(*letter).for_each(|(column, _)| tiles.set(column, row, tile));
        }
    }
    let mut level = Level::new("Test");
    level.spawn("main", spawn).tiles(tiles);
    level
}

/// A floor `width` wide under ten empty rows, with the character on it at `left`.
pub(crate) fn meadow(width: usize, left: f64) -> Level {
    let (air, floor) = (".".repeat(width), "#".repeat(width));
    let mut rows = vec![air.as_str(); 9];
    rows.push(&floor);
    level((left, 1.0), &rows, &[('#', Spec::new().platform())])
}

pub(crate) fn view(width: u32, height: u32) -> View<'static> {
    View::new([width, height].into())
}

impl Play {
    pub(crate) fn new(look: Look, level: Level) -> Self {
        Self::of_game(vec![look], Game::new([level]).unwrap())
    }

    pub(crate) fn of_game(looks: Vec<Look>, game: Game) -> Self {
        Self::with_assets(looks, art::assets(), game)
    }

    pub(crate) fn with_assets(looks: Vec<Look>, assets: Assets, game: Game) -> Self {
        let world = World::new(&game);
        let mut presenter = Presenter::new(&Looks { levels: looks, assets });
        presenter.observe(&world);
        Self { world, presenter }
    }

    pub(crate) fn hold(&mut self, input: Input, ticks: u32) -> &mut Self {
        for _ in 0..ticks {
            self.world.step(&[input]);
            self.presenter.observe(&self.world);
        }
        self
    }

    pub(crate) fn picture(&mut self, view: &View) -> Image {
        let mut renderer = HeadlessRenderer::new();
        self.presenter.backend_changed();
        self.presenter.draw(&mut renderer, &self.world, view).unwrap();
        renderer.read_pixels().unwrap()
    }

    pub(crate) fn quads(&mut self, view: &View) -> Vec<Quad> {
        self.presenter.frame(&self.world, view).quads.clone()
    }

    /// The first quad with that tint.
    pub(crate) fn quad(&mut self, view: &View, tint: Color) -> Option<Quad> {
        self.quads(view).into_iter().find(|quad| quad.tint == tint)
    }

    /// How many pixels have exactly that colour.
    pub(crate) fn count(&mut self, view: &View, color: Color) -> usize {
        self.picture(view).pixels().iter().filter(|&&pixel| pixel == color).count()
    }
}
