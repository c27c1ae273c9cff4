//! Pictures as files: stills, films, and sketches that explain a run.

mod film;
mod sketch;

use gamma_engine::World;
use gamma_engine::render::{Image, RenderError, RenderHelper};
use gamma_levels::Loaded;
use gamma_render_headless::HeadlessRenderer;
use gamma_scene::{Framing, Presenter, View};
use glam::UVec2;

pub(crate) use gamma_output::encode_png as png;

pub(crate) use self::film::Film;
pub(crate) use self::sketch::Sketch;

/// A choice of renderer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Backend {
    /// wgpu if there is a GPU, and otherwise headless
    Auto,
    /// Vulkan, Metal, DirectX or GL
    Wgpu,
    /// The CPU, with the same result on every machine
    Headless,
}

impl Backend {
    /// A renderer with no window.
    fn offscreen(self) -> Result<Box<dyn RenderHelper>, RenderError> {
        #[cfg(feature = "wgpu")]
        if self != Self::Headless {
            match gamma_render_wgpu::WgpuRenderer::offscreen() {
                Ok(gpu) if self == Self::Wgpu || !gpu.is_software() => return Ok(Box::new(gpu)),
                Err(error) if self == Self::Wgpu => return Err(error),
                _ => {}
            }
        }
        match self {
            Self::Wgpu => Err(RenderError::Device("this program was built without wgpu".into())),
            _ => Ok(Box::new(HeadlessRenderer::new())),
        }
    }
}

/// Follows a world as it is played, and takes pictures of it.
pub(crate) struct Photographer {
    presenter: Presenter,
    renderer: Box<dyn RenderHelper>,
}

impl Photographer {
    pub(crate) fn new(loaded: &Loaded, backend: Backend) -> Result<Self, RenderError> {
        let mut presenter = Presenter::new(&loaded.looks);
        presenter.name_keys(crate::play::key_hints(loaded));
        Ok(Self { presenter, renderer: backend.offscreen()? })
    }

    /// Call this at the start and after every step.
    pub(crate) fn observe(&mut self, world: &World) {
        self.presenter.observe(world);
    }

    /// A picture, by default of the size that suits the framing.
    pub(crate) fn take(
        &mut self,
        world: &World,
        framing: Framing,
        size: Option<UVec2>,
    ) -> Result<Image, RenderError> {
        let size = size.unwrap_or_else(|| self.presenter.natural_size(world, framing));
        RenderError::check_size(size, Image::MAX_SIDE)?;
        self.presenter.draw(&mut *self.renderer, world, &View { framing, ..View::new(size) })?;
        self.renderer.read_pixels()
    }
}

/// The framing that the two switches of `render` and of scenarios ask for.
pub(crate) fn framing(whole: bool, tiles_only: bool) -> Framing {
    match (whole, tiles_only) {
        (_, true) => Framing::TilesOnly,
        (true, _) => Framing::Whole,
        _ => Framing::Follow,
    }
}

/// The size of what a player sees, in films and golden pictures. A whole level has its own.
pub(crate) fn small_size(framing: Framing) -> Option<UVec2> {
    (framing == Framing::Follow).then_some(UVec2::new(640, 360))
}

/// Reads `WIDTHxHEIGHT`.
pub(crate) fn parse_size(text: &str) -> Result<UVec2, String> {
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
