//! Pictures of a game: screenshots, animations, and diagrams that explain a run.

mod animation;
mod diagram;
mod exploration;
mod roles;
mod trail;

use gamma_engine::render::{Image, RenderError, RenderHelper};
use gamma_engine::{Aabb, World};
use gamma_levels::Loaded;
use gamma_levels::keymap::Keymap;
use gamma_scene::look::Language;
use gamma_scene::{Framing, Presenter, View};
use glam::{DVec2, UVec2};

pub use self::animation::GifEncoder;
pub(crate) use self::diagram::Diagram;
pub use self::exploration::draw_exploration;
pub(crate) use self::exploration::draw_soft_lock;
pub(crate) use self::trail::Trail;

/// Follows a world as it is played, and takes pictures of it.
pub struct Screenshotter {
    /// Whether its pictures are of the map of the levels visited.
    pub shows_map: bool,
    presenter: Presenter,
    renderer: Box<dyn RenderHelper>,
}

impl Screenshotter {
    /// Hints in its pictures name the game's default keys.
    pub fn new(loaded: &Loaded, renderer: Box<dyn RenderHelper>) -> Self {
        let mut presenter = Presenter::new(&loaded.looks).with_painters(&loaded.painters);
        presenter.name_keys(Keymap::new(&loaded.game, &loaded.settings.keys).hints(false));
        Self { shows_map: false, presenter, renderer }
    }

    /// Shows every text in this language from now on.
    pub fn set_language(&mut self, language: &Language) {
        self.presenter.set_language(language);
    }

    /// Call this at the start and after every step.
    pub fn observe(&mut self, world: &World) {
        self.presenter.observe(world);
    }

    /// A picture, by default of the size that suits the framing.
    pub fn take(
        &mut self,
        world: &World,
        framing: Framing,
        size: Option<UVec2>,
    ) -> Result<Image, RenderError> {
        let size = size.unwrap_or_else(|| self.presenter.natural_size(world, framing));
        RenderError::check_size(size, Image::MAX_SIDE)?;
        let view = View { framing, map: self.shows_map, ..View::new(size) };
        self.presenter.draw(&mut *self.renderer, world, &view)?;
        self.renderer.read_pixels()
    }

    /// A picture of a whole level, of no more than about so many pixels, and the area that it shows.
    pub(crate) fn take_level(
        &mut self,
        world: &World,
        most_pixels: u32,
    ) -> Result<(Image, Aabb), RenderError> {
        let natural = self.presenter.natural_size(world, Framing::Whole).as_dvec2();
        let scale = (f64::from(most_pixels) / natural.element_product()).sqrt().min(1.0);
        let size = (natural * scale).ceil();
        let image = self.take(world, Framing::Whole, Some(size.as_uvec2()))?;
        let [start, end] = [DVec2::ZERO, size].map(|it| self.presenter.point_at(it).unwrap_or(it));
        Ok((image, Aabb::new(start.x, end.y, end.x, start.y)))
    }
}

/// The framing that the two switches of `render` and of scenarios ask for.
pub fn framing(whole: bool, tiles_only: bool) -> Framing {
    match (whole, tiles_only) {
        (_, true) => Framing::TilesOnly,
        (true, _) => Framing::Whole,
        _ => Framing::Follow,
    }
}

/// The size of what a player sees, in animations and golden pictures. A whole level has its own.
pub fn small_size(framing: Framing) -> Option<UVec2> {
    (framing == Framing::Follow).then_some(UVec2::new(640, 360))
}

/// Reads `WIDTHxHEIGHT`.
pub fn parse_size(text: &str) -> Result<UVec2, String> {
    let side = |text: &str| text.trim().parse::<u64>().ok().filter(|&side| side > 0);
    let sides =
        text.split_once(['x', 'X', '×']).and_then(|(width, height)| side(width).zip(side(height)));
    match sides.ok_or("a size is a width and a height in pixels, such as 640x360")? {
        (width, height) if width.max(height) > Image::MAX_SIDE.into() => {
            Err(format!("a picture's limit is {} pixels a side", Image::MAX_SIDE))
        }
        (width, height) => Ok(UVec2::new(width as u32, height as u32)),
    }
}
