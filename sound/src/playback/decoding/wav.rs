//! WAV files as programs really write them, rewritten in the one form that the decoder is sure of.
//!
//! An encoder that writes to a pipe cannot go back to fill in its lengths, and editors leave chunks
//! of their own and headers of every size. The decoder refuses many of those, and panics on some
//! numbers, so it is given only a checked format and whole blocks of samples.

const PCM: u16 = 1;
const MS_ADPCM: u16 = 2;
const FLOAT: u16 = 3;
const A_LAW: u16 = 6;
const MU_LAW: u16 = 7;
const IMA_ADPCM: u16 = 0x11;
const EXTENSIBLE: u16 = 0xfffe;

/// Encoders state a length of about 2 or 4 GiB for one that they do not know.
const UNKNOWN_LENGTH: usize = 0x7f00_0000;

pub(super) struct Wav<'a> {
    pub rate: u32,
    /// Samples in each channel.
    pub frames: usize,
    format: Format,
    data: &'a [u8],
}

struct Format {
    tag: u16,
    channels: usize,
    bits: usize,
    /// The bytes in a block, which holds one frame unless it is ADPCM.
    block: usize,
}

impl<'a> Wav<'a> {
    pub(super) fn is_one(bytes: &[u8]) -> bool {
        matches!(bytes.get(..4), Some(b"RIFF" | b"RF64")) && bytes.get(8..12) == Some(b"WAVE")
    }

    /// `data` holds little-endian samples, with the channels in turn.
    pub(super) fn of_16_bits(rate: u32, channels: usize, data: &'a [u8]) -> Self {
        let format = Format { tag: PCM, channels, bits: 16, block: 2 * channels };
        Self { rate, frames: data.len() / format.block, format, data }
    }

    pub(super) fn parse(file: &'a [u8]) -> Result<Self, String> {
        let cut_short = || "it is damaged: it is cut short".to_owned();
        let (mut header, mut data, mut stated_frames, mut long_length) = (None, None, None, None);
        let mut at = 12;
        while let Some(mut length) = number(file, at + 4, 4) {
            let (id, body) = (&file[at..at + 4], &file[at + 8..]);
            if id == b"data" {
                // A recording that was never finished has the lengths of an empty one.
                let is_unfinished = length == 0 && number(file, 4, 4) <= Some(at);
                if length >= UNKNOWN_LENGTH || is_unfinished {
                    length = long_length.unwrap_or(body.len());
                }
                data = Some(body.get(..length).ok_or_else(cut_short)?);
            }
            let Some(body) = body.get(..length) else { break };
            match id {
                b"fmt " => header = header.or(Some(body)),
                b"fact" => stated_frames = number(body, 0, 4),
                b"ds64" => {
                    long_length = number(body, 8, 4).filter(|it| (1..UNKNOWN_LENGTH).contains(it))
                }
                _ => {}
            }
            if header.is_some() && data.is_some() {
                break;
            }
            at += 8 + length.next_multiple_of(2);
        }
        let (header, data) = header.filter(|it| it.len() >= 16).zip(data).ok_or_else(cut_short)?;
        let format = Format::parse(header)?;
        if format.tag == MS_ADPCM
            && data.chunks(format.block).any(|it| runs_away(it, format.channels))
        {
            return Err("it is damaged: its samples grow without bound".into());
        }
        // The last block is filled up with silence, which only the stated count tells apart.
        let (blocks, rest) = (data.len() / format.block, data.len() % format.block);
        let most = blocks * format.frames_in(format.block) + format.frames_in(rest);
        let is_in_last = |it: &usize| *it <= most && most - it < format.frames_in(format.block);
        let frames = stated_frames.filter(is_in_last).filter(|&it| it > 0).unwrap_or(most);
        Ok(Self { rate: number(header, 4, 4).unwrap_or(0) as u32, frames, format, data })
    }

    /// The same sound as a plain file, with its last block filled up.
    pub(super) fn to_plain(&self) -> Vec<u8> {
        let Format { tag, channels, bits, block } = self.format;
        // The decoder needs the rest of an ADPCM header to be there, but reads none of it.
        let extra = match tag {
            MS_ADPCM => 32,
            IMA_ADPCM => 2,
            _ => 0,
        };
        let length = self.data.len().next_multiple_of(block);
        let rate = self.rate as usize;
        let bytes_a_second = rate.saturating_mul(block) / self.format.frames_in(block);
        let [short, long] = [2, 4].map(|bytes| move |it: usize| it.to_le_bytes()[..bytes].to_vec());
        let mut file = [
            [b"RIFF".into(), long(38 + extra + length), b"WAVEfmt ".into(), long(18 + extra)]
                .concat(),
            [short(tag.into()), short(channels), long(rate), long(bytes_a_second)].concat(),
            [short(block), short(bits), short(extra), vec![0; extra], b"data".into(), long(length)]
                .concat(),
        ]
        .concat();
        let start = file.len();
        file.extend(self.data);
        file.resize(start + length, 0);
        file
    }
}

impl Format {
    fn parse(header: &[u8]) -> Result<Self, String> {
        let [tag, channels, block, bits, real_tag] =
            [0, 2, 12, 14, 24].map(|at| number(header, at, 2).unwrap_or(0));
        let tag = if tag == usize::from(EXTENSIBLE) { real_tag } else { tag } as u16;
        let format = match (tag, bits) {
            _ if channels > 2 => return Err("it has more than two channels".into()),
            _ if channels == 0 => return Err("it is damaged: it has no channels".into()),
            // A sample of 12 or 20 bits lies in the highest bits of whole bytes.
            (PCM, 1..=32) | (FLOAT, 32 | 64) | (A_LAW | MU_LAW, 8) => Self {
                tag,
                channels,
                bits: bits.next_multiple_of(8),
                block: bits.div_ceil(8) * channels,
            },
            (MS_ADPCM | IMA_ADPCM, 4) => Self { tag, channels, bits, block },
            _ => {
                Err(format!("it is of the WAV format {tag:#x} with {bits} bits: use PCM or ADPCM"))?
            }
        };
        let has_room = format.frames_in(format.block) > 0;
        has_room.then_some(format).ok_or_else(|| "it is damaged: its blocks are too small".into())
    }

    /// The frames in the first so many bytes of a block. ADPCM begins with one or two whole frames.
    fn frames_in(&self, bytes: usize) -> usize {
        let (header, first) = match self.tag {
            MS_ADPCM => (7, 2),
            IMA_ADPCM => (4, 1),
            _ => return bytes / self.block,
        };
        bytes.checked_sub(header * self.channels).map_or(0, |rest| first + rest * 2 / self.channels)
    }
}

/// Whether the step of a block of Microsoft's ADPCM grows until the decoder's sums overflow.
fn runs_away(block: &[u8], channels: usize) -> bool {
    /// In 256ths, by the size of a sample's difference from what was predicted.
    const GROWTH: [usize; 9] = [230, 230, 230, 230, 307, 409, 512, 614, 768];
    let mut steps = [0, 1].map(|channel| number(block, channels + 2 * channel, 2).unwrap_or(0));
    let nibbles = block.iter().skip(7 * channels).flat_map(|byte| [byte >> 4, byte & 15]);
    nibbles.zip((0..channels).cycle()).any(|(nibble, channel)| {
        let growth = GROWTH[usize::from(nibble.min(16 - nibble))];
        steps[channel] = (steps[channel] * growth / 256).max(16);
        steps[channel] > i32::MAX as usize / GROWTH[8]
    })
}

/// The little-endian number in so many bytes at an offset.
fn number(bytes: &[u8], at: usize, length: usize) -> Option<usize> {
    let bytes = bytes.get(at..)?.get(..length)?;
    Some(bytes.iter().rev().fold(0, |high, &byte| high << 8 | usize::from(byte)))
}
