//! What a program does in a browser, in place of the command line: it plays the page's game.

use std::ffi::OsString;
use std::process::ExitCode;

use crate::packed::Attachment;
use crate::{App, AppError};

#[cfg(not(feature = "window"))]
compile_error!("a web player needs the feature `window` of gamma-platformer");

/// Plays the game that `gamma pack --web` put beside the page. It returns at once, and play goes on.
pub fn main(game: impl Into<App>) -> ExitCode {
    let app = game.into();
    gamma_player::web::play(move |bytes| {
        let attachment: Attachment = postcard::from_bytes(bytes)
            .map_err(|_| AppError::other("game.bin is damaged; upload it again"))?;
        app.packed_with(attachment.game()).open(None)
    });
    ExitCode::SUCCESS
}

/// As [`main`]. A page has no use for arguments.
pub fn main_with(game: impl Into<App>, _: impl IntoIterator<Item: Into<OsString>>) -> ExitCode {
    main(game)
}
