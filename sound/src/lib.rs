//! Sound effects and music for the Gamma platformer engine.
//!
//! A game's files bind sounds to events. [`Speakers`] watch a world and play them; [`check`]
//! reports the sounds that could never be heard. Nothing here changes a world or makes it wait.
//!
//! ```no_run
//! use gamma_engine::{Blocks, Input, World};
//! use gamma_levels::{Disk, Files, load};
//! use gamma_sound::Speakers;
//!
//! let loaded = load(&mut Files::new(&Disk), "my-game".as_ref(), &Blocks::new())?;
//! let mut world = World::new(&loaded.game);
//! let mut speakers = Speakers::new(&loaded.settings);
//! world.step(&[Input::JUMP]);
//! speakers.observe(&world);
//! # Ok::<(), gamma_levels::Diagnostics>(())
//! ```

mod command;
mod cues;
#[cfg_attr(not(feature = "playback"), path = "silence.rs")]
#[cfg_attr(all(feature = "playback", target_family = "wasm"), path = "web_audio.rs")]
mod playback;
mod speakers;

#[cfg(not(target_family = "wasm"))]
use gamma_levels::{Diagnostic, Diagnostics, Settings};

pub use command::Volumes;
pub use cues::Cues;
pub use gamma_engine::chips::{MENU_CHOSEN, MENU_MOVED};
#[cfg(not(target_family = "wasm"))]
pub use playback::for_browsers;
pub use speakers::Speakers;

/// Decodes every sound of a game, and reports the damaged ones and the misspelt events.
#[cfg(not(target_family = "wasm"))]
pub fn check(settings: &Settings) -> Diagnostics {
    let mut diagnostics = Diagnostics::default();
    for (key, sound) in &settings.sounds {
        cues::check_key(key, &settings.own_events, &sound.place, &mut diagnostics);
    }
    let mut seen = std::collections::HashSet::new();
    for sound in settings.every_sound().filter(|sound| seen.insert(&sound.path)) {
        if let Err(reason) = playback::decode(sound) {
            let message = format!("cannot play `{}`: {reason}", sound.path.display());
            let help = "a sound is a WAV or an Ogg Vorbis file, mono or stereo";
            diagnostics.push(Diagnostic::new(sound.place.clone(), message).help(help));
        }
    }
    diagnostics
}
