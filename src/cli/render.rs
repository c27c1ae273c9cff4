//! `gamma render`.

use std::path::PathBuf;

use gamma_engine::World;
use gamma_scene::Framing;
use glam::UVec2;

use super::Status;
use super::session::{self, Session};
use crate::picture::{self, Backend, Film, Photographer};
use crate::{App, Failure, output};

/// A film shows every second tick, since viewers slow down a GIF with over 50 frames a second.
const TICKS_PER_FRAME: u64 = 2;
/// Ten minutes.
const LONGEST_FILM: u64 = 36_000;

/// Draws a picture or a film, with no window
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
    /// In pixels [default: 1280x720; 640x360 for a film; to fit for a whole level]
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
    pub(super) fn execute(self, app: &App) -> Result<Status, Failure> {
        let extension = self.output.extension().unwrap_or_default().to_ascii_lowercase();
        let shoot = match extension.to_str() {
            Some("png") => Self::still,
            Some("gif") => Self::film,
            _ => return Err(format!("`{}` must end in .png or .gif", self.output.display()).into()),
        };
        let session = self.session.open(app)?;
        let photographer = Photographer::new(&session.loaded.looks, self.renderer)?;
        output::write_file(&self.output, shoot(&self, session, photographer)?)?;
        Ok(Status::Success)
    }

    fn still(
        &self,
        mut session: Session,
        mut photographer: Photographer,
    ) -> Result<Vec<u8>, Failure> {
        let mut world = World::new(&session.loaded.game);
        while let Some(inputs) = session.next_inputs(&world) {
            photographer.observe(&world);
            world.step(inputs);
        }
        Ok(picture::png(&photographer.take(&world, self.framing(), self.size)?))
    }

    fn film(
        &self,
        mut session: Session,
        mut photographer: Photographer,
    ) -> Result<Vec<u8>, Failure> {
        if session.ticks > LONGEST_FILM {
            return Err(
                format!("a film's limit is {LONGEST_FILM} ticks; cut it with --ticks").into()
            );
        }
        let (mut world, mut film) = (World::new(&session.loaded.game), Film::default());
        let mut size = self.size.or(picture::small_size(self.framing()));
        loop {
            photographer.observe(&world);
            // Counted from the end, so that the last frame is the last tick.
            if (session.ticks - world.tick()).is_multiple_of(TICKS_PER_FRAME) {
                let picture = photographer.take(&world, self.framing(), size)?;
                size = Some(picture.size());
                film.add(world.tick(), picture);
            }
            let Some(inputs) = session.next_inputs(&world) else { break };
            world.step(inputs);
        }
        film.finish(session.ticks + TICKS_PER_FRAME).map_err(|error| error.to_string().into())
    }

    fn framing(&self) -> Framing {
        picture::framing(self.whole, self.tiles_only)
    }
}
