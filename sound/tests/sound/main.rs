//! Sounds are chosen, checked and heard.

mod checks;
mod cues;
#[cfg(target_os = "linux")]
mod heard;
#[cfg(target_os = "linux")]
mod server;

use std::f32::consts::TAU;
use std::io::Cursor;

use gamma_engine::Blocks;
use gamma_levels::{Bundle, Files, Loaded, load};

/// A second of 330 Hz at an amplitude of 0.5, from the reference encoder.
const OGG: &[u8] = include_bytes!("330.ogg");

/// A sine wave with an amplitude of 0.5.
fn wav(hertz: f32, seconds: f32, channels: u16) -> Vec<u8> {
    let (sample_rate, sample_format) = (22_050, hound::SampleFormat::Int);
    let spec = hound::WavSpec { channels, sample_rate, bits_per_sample: 16, sample_format };
    let mut file = Cursor::new(Vec::new());
    let mut writer = hound::WavWriter::new(&mut file, spec).unwrap();
    for index in 0..(seconds * sample_rate as f32) as u32 {
        let sample = (TAU * (hertz * index as f32 / sample_rate as f32).fract()).sin() * 16384.0;
        (0..channels).for_each(|_| writer.write_sample(sample as i16).unwrap());
    }
    writer.finalize().unwrap();
    file.into_inner()
}

/// Loads a level that has a floor, beside some tones and `more` files.
fn level(text: &str, more: &[(&str, &[u8])]) -> Loaded {
    let floor = "[[entities]]\nleft = -10\nright = 90\ntop = 0\nheight = 1";
    let source = Bundle::default()
        .with("level.toml", format!("spawn.main = [0, 0]\n{text}\n{floor}").into_bytes())
        .with("330.ogg", OGG)
        .with("440.wav", wav(440.0, 0.25, 1))
        .with("880.wav", wav(880.0, 2.0, 2));
    let source = more.iter().fold(source, |all, (name, bytes)| all.with(name, bytes.to_vec()));
    load(&mut Files::new(&source), "level.toml".as_ref(), &Blocks::new())
        .unwrap_or_else(|mistakes| panic!("{mistakes}"))
}
