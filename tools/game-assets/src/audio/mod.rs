//! The sounds: notes, played by a small synthesiser.

mod effects;
mod score;
mod synth;
mod tunes;

use std::io::Cursor;
use std::num::NonZero;

use vorbis_rs::{VorbisBitrateManagementStrategy, VorbisEncoderBuilder};

use self::synth::{RATE, normalise};
use crate::{Files, Outcome};

type Samples = Vec<f32>;
type Stereo = [Samples; 2];

pub(crate) fn foxfire() -> Outcome<Files> {
    encoded(effects::foxfire(), &tunes::foxfire())
}

/// What Moonwell does not share with Foxfire.
pub(crate) fn moonwell() -> Outcome<Files> {
    encoded(effects::moonwell(), &tunes::moonwell())
}

fn encoded(effects: Vec<(&str, Samples)>, tunes: &[(&str, Stereo)]) -> Outcome<Files> {
    let effects = effects.into_iter().map(|(name, mut sound)| {
        normalise(std::slice::from_mut(&mut sound), 0.8);
        Ok((format!("{name}.wav"), wav(&sound)?))
    });
    let tunes = tunes.iter().map(|(name, it)| Ok((format!("{name}.ogg"), ogg(it)?)));
    effects.chain(tunes).collect()
}

fn wav(samples: &[f32]) -> Outcome<Vec<u8>> {
    let sample_format = hound::SampleFormat::Int;
    let spec =
        hound::WavSpec { channels: 1, sample_rate: RATE, bits_per_sample: 16, sample_format };
    let mut file = Cursor::new(Vec::new());
    let mut writer = hound::WavWriter::new(&mut file, spec)?;
    samples.iter().try_for_each(|sample| writer.write_sample((sample * 32767.0) as i16))?;
    writer.finalize()?;
    Ok(file.into_inner())
}

fn ogg([left, right]: &Stereo) -> Outcome<Vec<u8>> {
    let (rate, channels) = (NonZero::try_from(RATE)?, NonZero::try_from(2)?);
    let quality = VorbisBitrateManagementStrategy::QualityVbr { target_quality: 0.25 };
    let mut encoder = VorbisEncoderBuilder::new_with_serial(rate, channels, Vec::new(), 1)
        .bitrate_management_strategy(quality)
        .build()?;
    for (left, right) in left.chunks(1024).zip(right.chunks(1024)) {
        encoder.encode_audio_block([left, right])?;
    }
    Ok(encoder.finish()?)
}
