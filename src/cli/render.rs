//! `gamma render`.

use std::path::PathBuf;

use gamma_output::{Kind, Output};
use gamma_scene::Framing;
use gamma_testing::picture::{self, GifEncoder, Screenshotter};
use glam::UVec2;

use super::Status;
use super::session::{self, Session};
use crate::backend::Backend;
use crate::{App, AppError};

/// An animation shows every second tick, since viewers slow down a GIF with over 50 frames a second.
const TICKS_PER_FRAME: u64 = 2;
/// Ten minutes.
const LONGEST_ANIMATION: u64 = 36_000;

/// Draws a picture or an animation, with no window
#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    session: session::Arguments,
    /// A .png of the last tick, or a .gif of them all
    #[arg(short, long, value_name = "OUT.png")]
    output: PathBuf,
    /// What to draw with
    #[arg(long, value_enum, ignore_case = true, default_value = "headless")]
    renderer: Backend,
    /// In pixels [default: 1280x720; 640x360 for an animation; to fit for a whole level]
    #[arg(long, value_name = "WxH", value_parser = picture::parse_size)]
    size: Option<UVec2>,
    /// Frames the whole level
    #[arg(long)]
    whole: bool,
    /// Draws only the tile and image layers: whole, at the art's own size, on a transparent ground
    #[arg(long)]
    tiles_only: bool,
}

impl Arguments {
    pub(super) fn execute(self, app: &App) -> Result<Status, AppError> {
        let extension = self.output.extension().unwrap_or_default().to_ascii_lowercase();
        let (kind, is_still) = match extension.to_str() {
            Some("png") => (Kind::Picture, true),
            Some("gif") => (Kind::Animation, false),
            _ => return Err(format!("`{}` must end in .png or .gif", self.output.display()).into()),
        };
        let mut session = self.session.open(app)?;
        let output = Output::new(&self.output, kind, &session.inputs)?;
        let draw = if is_still { Self::still } else { Self::animation };
        let mut screenshotter = Screenshotter::new(&session.loaded, self.renderer.offscreen()?);
        screenshotter.observe(&session.world);
        output.write(draw(&self, &mut session, &mut screenshotter)?)?;
        Ok(session.conclude())
    }

    fn still(
        &self,
        session: &mut Session,
        screenshotter: &mut Screenshotter,
    ) -> Result<Vec<u8>, AppError> {
        while session.step() {
            screenshotter.observe(&session.world);
        }
        Ok(gamma_output::encode_png(&screenshotter.take(
            &session.world,
            self.framing(),
            self.size,
        )?))
    }

    fn animation(
        &self,
        session: &mut Session,
        screenshotter: &mut Screenshotter,
    ) -> Result<Vec<u8>, AppError> {
        if session.ticks > LONGEST_ANIMATION {
            return Err(format!(
                "an animation's limit is {LONGEST_ANIMATION} ticks; cut it with --ticks"
            )
            .into());
        }
        let (mut gif, mut size) =
            (GifEncoder::default(), self.size.or(picture::small_size(self.framing())));
        loop {
            let tick = session.world.tick();
            // Counted from the end, so that the last frame is the last tick.
            if (session.ticks - tick).is_multiple_of(TICKS_PER_FRAME) {
                let picture = screenshotter.take(&session.world, self.framing(), size)?;
                size = Some(picture.size());
                gif.add(tick, picture);
            }
            if !session.step() {
                return gif
                    .finish(tick + TICKS_PER_FRAME)
                    .map_err(|error| error.to_string().into());
            }
            screenshotter.observe(&session.world);
        }
    }

    fn framing(&self) -> Framing {
        picture::framing(self.whole, self.tiles_only)
    }
}
