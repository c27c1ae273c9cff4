//! WAV and Ogg Vorbis files to samples.

mod wav;

use std::io::Cursor;
use std::panic::catch_unwind;
use std::sync::Arc;

use gamma_levels::Sound;
use kira::sound::static_sound::StaticSoundData;
use kira::sound::streaming::StreamingSoundData;
use kira::{Frame, sound::FromFileError};

use self::wav::Wav;

/// 256 MB of samples: about eleven minutes at 48 kHz.
const MOST_FRAMES: usize = 256_000_000 / size_of::<Frame>();
/// Samples a second. The mixer's work grows with the rate.
const RATES: std::ops::RangeInclusive<u32> = 1000..=384_000;

/// All of a file's samples, or why there are none.
pub(crate) fn decode(sound: &Sound) -> Result<StaticSoundData, String> {
    decode_bytes(&sound.bytes)
}

/// A sound as a file that every browser decodes: Ogg Vorbis as it is, and any WAV as 16-bit PCM.
pub fn for_browsers(sound: &Sound) -> Result<Vec<u8>, String> {
    if let Some(ogg) = past_tag(&sound.bytes).filter(|file| !Wav::is_one(file)) {
        return Ok(ogg.to_vec());
    }
    let StaticSoundData { frames, sample_rate, .. } = decode(sound)?;
    let channels = if frames.iter().all(|frame| frame.left == frame.right) { 1 } else { 2 };
    let samples = frames.iter().flat_map(|it| [it.left, it.right].into_iter().take(channels));
    let data = Vec::from_iter(samples.flat_map(|it| ((it * 32768.0) as i16).to_le_bytes()));
    Ok(Wav::of_16_bits(sample_rate, channels, &data).to_plain())
}

/// Some programs put a tag of their own before the file.
fn past_tag(bytes: &[u8]) -> Option<&[u8]> {
    let mut starts = (0..bytes.len()).map(|at| &bytes[at..]);
    starts.find(|rest| Wav::is_one(rest) || rest.starts_with(b"OggS"))
}

fn decode_bytes(bytes: &[u8]) -> Result<StaticSoundData, String> {
    let data = match past_tag(bytes) {
        Some(bytes) if Wav::is_one(bytes) => decode_wav(bytes)?,
        // Checksums refuse a damaged page, but the decoder asserts on a codebook that is made to be
        // absurd. Only a second parser of Vorbis could find that first.
        Some(bytes) => {
            catch_unwind(|| decode_ogg(&bytes.into())).map_err(|_| "it is damaged")??
        }
        None => return Err("it is damaged, or of another format than WAV or Ogg Vorbis".into()),
    };
    if data.frames.is_empty() {
        Err("it holds no sound".into())
    } else if !data.frames.iter().all(|frame| (frame.left + frame.right).is_finite()) {
        Err("it holds samples that are not numbers".into())
    } else {
        Ok(data)
    }
}

fn decode_wav(bytes: &[u8]) -> Result<StaticSoundData, String> {
    let wav = Wav::parse(bytes)?;
    check_size(wav.frames, wav.rate)?;
    let mut data = StaticSoundData::from_cursor(Cursor::new(wav.to_plain())).map_err(explain)?;
    if data.frames.len() > wav.frames {
        data.frames = data.frames[..wav.frames].into();
    }
    Ok(data)
}

fn decode_ogg(bytes: &Arc<[u8]>) -> Result<StaticSoundData, String> {
    if let Ok(header) = StreamingSoundData::from_cursor(Cursor::new(bytes.clone())) {
        check_size(header.num_frames(), *RATES.start())?;
    }
    let data = StaticSoundData::from_cursor(Cursor::new(bytes.clone())).map_err(explain)?;
    check_size(data.frames.len(), data.sample_rate).map(|()| data)
}

fn check_size(frames: usize, rate: u32) -> Result<(), String> {
    if frames > MOST_FRAMES {
        Err(format!("it has {frames} samples, over the limit of {MOST_FRAMES}"))
    } else if !RATES.contains(&rate) {
        Err(format!("it has {rate} samples a second, outside {RATES:?}"))
    } else {
        Ok(())
    }
}

fn explain(error: FromFileError) -> String {
    match error {
        FromFileError::UnsupportedChannelConfiguration => "it has more than two channels".into(),
        error => format!("it is damaged, or of another format ({error})"),
    }
}

#[cfg(test)]
mod tests;
