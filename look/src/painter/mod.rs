//! The hook with which a game's own code adds to the picture and the sound.

mod drawing;

use std::fmt;
use std::sync::Arc;

use gamma_engine::{Name, Vector, World};

pub use self::drawing::{Drawing, Figure, Shape};
use crate::Shake;

/// A game's own presentation. It only reads the world and is in no snapshot, so it may keep what it
/// likes, such as a [`Binder`](gamma_engine::chips::Binder), and it can never change play.
///
/// A closure that takes a `&World` and a `&mut Drawing` is one.
#[expect(unused_variables, reason = "the names document the hooks")]
pub trait Painter: Send + 'static {
    /// Runs at the start and after each tick. A rewind, a reload or Continue may have put any other
    /// world in the place of the last.
    fn observe(&mut self, world: &World, feedback: &mut Feedback) {}

    /// Runs for each frame, of which a tick may have none or several.
    fn draw(&self, world: &World, drawing: &mut Drawing) {}
}

impl<F: Fn(&World, &mut Drawing) + Send + 'static> Painter for F {
    fn draw(&self, world: &World, drawing: &mut Drawing) {
        self(world, drawing);
    }
}

/// Makes a game's [`Painter`]s afresh for each window and each run of pictures.
#[derive(Clone, Default)]
pub struct Painters(Vec<Arc<dyn Fn() -> Box<dyn Painter> + Send + Sync>>);

impl Painters {
    /// Adds one, which runs after the others.
    pub fn add<P: Painter>(&mut self, make: impl Fn() -> P + Send + Sync + 'static) {
        self.0.push(Arc::new(move || Box::new(make())));
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// A new one of each.
    pub fn make(&self) -> Vec<Box<dyn Painter>> {
        self.0.iter().map(|make| make()).collect()
    }
}

impl fmt::Debug for Painters {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} painters", self.0.len())
    }
}

/// What painters ask of the speakers and the camera in one tick.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Feedback {
    /// See [`play`](Self::play).
    pub sounds: Vec<Name>,
    /// See [`look_at`](Self::look_at).
    pub focus: Option<Vector>,
    /// See [`zoom`](Self::zoom).
    pub zoom: Option<f64>,
    /// See [`shake`](Self::shake).
    pub shake: Option<Shake>,
}

impl Feedback {
    /// Plays the sound that `[sounds]` has under this name. A rewind is silent.
    pub fn play(&mut self, sound: &str) {
        self.sounds.push(sound.into());
    }

    /// Has the camera follow this point. It glides back on the first tick that names none.
    pub fn look_at(&mut self, point: impl Into<Vector>) {
        self.focus = Some(point.into());
    }

    /// Magnifies the view, from 0.1 to 10 times. It eases back on the first tick that does not.
    pub fn zoom(&mut self, factor: f64) {
        self.zoom = Some(factor);
    }

    /// Starts a shake of at most so many units, which dies away.
    pub fn shake(&mut self, strength: f64, seconds: f64) {
        self.shake = Some(Shake { strength: Some(strength), seconds: Some(seconds) });
    }

    /// Takes everything back, and keeps the memory.
    pub fn clear(&mut self) {
        self.sounds.clear();
        (self.focus, self.zoom, self.shake) = (None, None, None);
    }
}
