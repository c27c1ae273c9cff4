use std::io::Cursor;

use gamma_levels::Sound;
use kira::sound::static_sound::StaticSoundData;
use kira::sound::streaming::StreamingSoundData;
use kira::{Frame, sound::FromFileError};

/// 256 MB of samples: about eleven minutes at 48 kHz.
const MOST_FRAMES: usize = 256_000_000 / size_of::<Frame>();
/// Samples a second. The mixer's work grows with the rate.
const RATES: std::ops::RangeInclusive<u32> = 1000..=384_000;

/// All of a file's samples, or why there are none.
pub(crate) fn decode(sound: &Sound) -> Result<StaticSoundData, String> {
    // The decoder divides by numbers in the header, and so panics on some damaged files.
    std::panic::catch_unwind(|| decode_whole(sound.bytes.clone()))
        .unwrap_or_else(|_| Err("it is damaged".into()))
}

fn decode_whole(bytes: std::sync::Arc<[u8]>) -> Result<StaticSoundData, String> {
    let stated = StreamingSoundData::from_cursor(Cursor::new(bytes.clone()))
        .map_or(0, |header| header.num_frames());
    if stated > MOST_FRAMES {
        return Err(format!("its header states {stated} samples, over the limit of {MOST_FRAMES}"));
    }
    let data = StaticSoundData::from_cursor(Cursor::new(bytes)).map_err(|error| match error {
        FromFileError::UnsupportedChannelConfiguration => "it has more than two channels".into(),
        error => format!("it is damaged, or of another format ({error})"),
    })?;
    if data.frames.is_empty() {
        Err("it holds no sound".into())
    } else if !RATES.contains(&data.sample_rate) {
        Err(format!("it has {} samples a second, outside {RATES:?}", data.sample_rate))
    } else if !data.frames.iter().all(|frame| (frame.left + frame.right).is_finite()) {
        Err("it holds samples that are not numbers".into())
    } else {
        Ok(data)
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn vorbis_has_no_padding_to_spoil_a_loop() {
        let one_second =
            super::decode_whole(include_bytes!("../../tests/sound/330.ogg")[..].into());
        assert_eq!(one_second.map(|it| (it.frames.len(), it.sample_rate)), Ok((22_000, 22_000)));
    }
}
