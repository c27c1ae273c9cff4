/// How loud things are. Each multiplies the amplitude, from 0 for silence to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Volumes {
    /// Of everything.
    pub master: f32,
    /// Of the music.
    pub music: f32,
    /// Of the effects.
    pub effects: f32,
}

impl Default for Volumes {
    fn default() -> Self {
        Self { master: 1.0, music: 1.0, effects: 1.0 }
    }
}
