//! `gamma render`.

use std::path::PathBuf;

use gamma_output::{Kind, Output, encode_png};
use gamma_testing::picture::{self, GifEncoder, Screenshotter};
use glam::UVec2;

use super::{Status, session};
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
    /// What to draw with: headless (the CPU), wgpu, auto, or one that the program adds
    #[arg(long, visible_alias = "backend", value_name = "NAME", default_value = "headless")]
    renderer: String,
    /// In pixels [default: 1280x720; 640x360 for an animation; to fit for a whole level]
    #[arg(long, value_name = "WxH", value_parser = picture::parse_size)]
    size: Option<UVec2>,
    /// Frames the whole level
    #[arg(long)]
    whole: bool,
    /// Draws only the tile and image layers: whole, at the art's own size, on a transparent ground
    #[arg(long)]
    tiles_only: bool,
    /// Colours everything in the whole level by what it does, with a key
    #[arg(long, conflicts_with = "tiles_only")]
    roles: bool,
    /// Draws the map of the levels visited
    #[arg(long, conflicts_with_all = ["whole", "tiles_only", "roles"])]
    map: bool,
    /// Shows every text in this one of the game's languages
    #[arg(long, value_name = "NAME")]
    language: Option<String>,
}

impl Arguments {
    pub(super) fn execute(self, app: &App) -> Result<Status, AppError> {
        let extension = self.output.extension().unwrap_or_default().to_ascii_lowercase();
        let (kind, mut gif) = match extension.to_str() {
            Some("png") => (Kind::Picture, None),
            Some("gif") if self.roles => {
                return Err(String::from("--roles draws a .png, not an animation").into());
            }
            Some("gif") => (Kind::Animation, Some(GifEncoder::default())),
            // The name of a pipe, a device or a script's empty file says nothing.
            _ if self.output.metadata().is_ok_and(|it| it.len() == 0) => (Kind::Picture, None),
            _ => return Err(format!("`{}` must end in .png or .gif", self.output.display()).into()),
        };
        let backend = Backend::named(app, &self.renderer)?;
        let mut session = self.session.open(app)?;
        let output = Output::new(&self.output, kind, &session.inputs)?;
        if gif.is_some() && session.ticks > LONGEST_ANIMATION {
            let limit = format!("an animation's limit is {LONGEST_ANIMATION} ticks");
            return Err(format!("{limit}; cut it with --ticks").into());
        }
        let framing = picture::framing(self.whole, self.tiles_only);
        let mut size = self.size.or(picture::small_size(framing).filter(|_| gif.is_some()));
        let mut screenshotter = Screenshotter::new(&session.loaded, backend.offscreen()?);
        screenshotter.shows_map = self.map;
        if let Some(name) = &self.language {
            screenshotter.set_language(session.loaded.language(name)?);
        }
        loop {
            screenshotter.observe(&session.world);
            // Frames are counted from the end, so that the last frame is the last tick.
            let is_frame = (session.ticks - session.world.tick()).is_multiple_of(TICKS_PER_FRAME);
            if let Some(gif) = gif.as_mut().filter(|_| is_frame) {
                let picture = screenshotter.take(&session.world, framing, size)?;
                size = Some(picture.size());
                gif.add(session.world.tick(), picture);
            }
            if !session.step() {
                break;
            }
        }
        output.write(match gif {
            Some(gif) => gif.finish(session.ticks + TICKS_PER_FRAME).map_err(AppError::other)?,
            None if self.roles => {
                encode_png(&screenshotter.take_roles(&session.loaded, &session.world, size)?)
            }
            None => encode_png(&screenshotter.take(&session.world, framing, size)?),
        })?;
        Ok(session.conclude())
    }
}
