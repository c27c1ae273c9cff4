use super::{decode_bytes, decode_ogg};

const OGG: &[u8] = include_bytes!("../../../tests/sound/330.ogg");

fn chunk(id: &[u8; 4], body: &[u8]) -> Vec<u8> {
    [id, &(body.len() as u32).to_le_bytes()[..], body, &[0][..body.len() % 2]].concat()
}

/// At 8,000 samples a second. `more` follows the 16 bytes that every header has.
fn format(tag: u16, channels: u16, block: u16, bits: u16, more: &[u16]) -> Vec<u8> {
    let words = [&[tag, channels, 8000, 0, 0, 0, block, bits], more].concat();
    chunk(b"fmt ", &Vec::from_iter(words.iter().flat_map(|word| word.to_le_bytes())))
}

fn riff(chunks: &[&[u8]]) -> Vec<u8> {
    chunk(b"RIFF", &[b"WAVE", &*chunks.concat()].concat())
}

/// The right channel, in 16 bits.
fn samples(file: &[u8]) -> Result<Vec<i32>, String> {
    Ok(decode_bytes(file)?.frames.iter().map(|it| (it.right * 32768.0).round() as i32).collect())
}

/// Files of each encoding, with the samples that they hold.
fn encodings() -> Vec<(Vec<u8>, Vec<i32>)> {
    let file = |format: Vec<u8>, data: &[u8]| riff(&[&format, &chunk(b"data", data)]);
    let extensible = [22, 24, 4, 0, 1, 0, 0, 0x10, 0x80, 0xaa00, 0x3800, 0x719b];
    let (ima, ima_block) = (format(0x11, 1, 8, 4, &[2, 9]), [100, 0, 0, 0, 0x44, 0, 0, 0]);
    let fact = chunk(b"fact", &3_u32.to_le_bytes());
    vec![
        (file(format(1, 1, 1, 8, &[]), &[128, 192, 0]), vec![0, 16384, -32768]),
        (file(format(1, 2, 4, 16, &[2, 0]), &[0, 0, 1, 2, 9]), vec![513]),
        (file(format(1, 1, 2, 12, &[]), &[0x10, 0x40]), vec![16400]),
        (file(format(0xfffe, 1, 3, 24, &extensible), &[0, 1, 2]), vec![513]),
        (file(format(3, 1, 4, 32, &[]), &0.5_f32.to_le_bytes()), vec![16384]),
        (file(format(3, 1, 8, 64, &[0]), &0.25_f64.to_le_bytes()), vec![8192]),
        (file(format(6, 1, 1, 8, &[]), &[0xd5]), vec![8]),
        (file(format(7, 1, 1, 8, &[]), &[0x80]), vec![32124]),
        // The last block is short, or else is filled up beyond the stated count.
        (file(ima.clone(), &ima_block[..5]), vec![100, 107, 117]),
        (riff(&[&ima, &fact, &chunk(b"data", &ima_block)]), vec![100, 107, 117]),
        (file(format(2, 1, 9, 4, &[]), &[0, 16, 0, 20, 0, 10, 0, 0x1f]), vec![10, 20, 36, 20]),
        (file(format(0x11, 2, 16, 4, &[]), &[&[0; 4][..], &[5], &[0; 11]].concat()), vec![5; 9]),
    ]
}

#[test]
fn vorbis_has_no_padding_to_spoil_a_loop() {
    let one_second = decode_bytes(OGG);
    assert_eq!(one_second.map(|it| (it.frames.len(), it.sample_rate)), Ok((22_000, 22_000)));
}

#[test]
fn every_encoding_of_wav_has_its_samples() {
    for (number, (file, expected)) in encodings().into_iter().enumerate() {
        assert_eq!(samples(&file), Ok(expected), "case {number}");
    }
}

#[test]
fn lengths_may_be_unknown_and_chunks_in_any_order() {
    let (header, data) = (format(1, 1, 2, 16, &[]), chunk(b"data", &[1, 0, 2, 0]));
    let (odd, list) = (chunk(b"junk", b"odd"), chunk(b"LIST", b"INFOdamaged"));
    let stating = |whole: u32, length: u32| {
        let [whole, length] = [whole, length].map(u32::to_le_bytes);
        [b"RIFF", &whole[..], b"WAVE", &header, b"data", &length, &[1, 0, 2, 0]].concat()
    };
    let long_lengths = chunk(b"ds64", &[[0; 8], 4_u64.to_le_bytes()].concat());
    for file in [
        stating(u32::MAX, u32::MAX),
        stating(0x7fff_f024, 0x7fff_f000),
        stating(0x8000_0024, 0x8000_0000),
        stating(36, 0),
        stating(0, 4),
        riff(&[&odd, &list, &header, &data, &list]),
        riff(&[&data, &header]),
        [b"RF64\xff\xff\xff\xffWAVE", &long_lengths[..], &stating(0, u32::MAX)[12..], &list]
            .concat(),
        [b"ID3 and a title", &*riff(&[&header, &data])].concat(),
    ] {
        assert_eq!(samples(&file), Ok(vec![1, 2]), "{file:?}");
    }
}

#[test]
fn adpcm_whose_steps_would_overflow_is_refused() {
    let block = [&[0, 16, 0, 0, 0, 0, 0][..], &[0x88; 25]].concat();
    let file = riff(&[&format(2, 1, 32, 4, &[]), &chunk(b"data", &block)]);
    assert!(samples(&file).unwrap_err().contains("grow without bound"));
}

fn damage(bytes: &mut [u8], random: &mut fastrand::Rng) {
    for _ in 0..random.u8(1..4) {
        let values = [0, 1, 2, 4, 0x11, 127, 255, random.u8(..)];
        bytes[random.usize(..bytes.len())] = values[random.usize(..values.len())];
    }
}

#[test]
fn no_damage_to_a_wav_file_causes_a_panic() {
    let (mut random, mut refused) = (fastrand::Rng::with_seed(1), 0);
    for (mut file, _) in encodings().into_iter().cycle().take(3000) {
        damage(&mut file, &mut random);
        refused += usize::from(decode_bytes(&file).is_err());
    }
    assert!((500..2500).contains(&refused), "{refused} were refused");
}

/// Each page's checksum is mended, or else the damage would never reach the decoder.
#[test]
fn no_damage_to_an_ogg_file_causes_a_panic() {
    let starts = (0..OGG.len()).filter(|&at| OGG[at..].starts_with(b"OggS"));
    let starts: Vec<_> = starts.chain([OGG.len()]).collect();
    let (mut random, mut refused) = (fastrand::Rng::with_seed(1), 0);
    for page in starts.windows(2).cycle().take(90) {
        let mut file = OGG.to_vec();
        let page = &mut file[page[0]..page[1]];
        damage(page, &mut random);
        page[22..26].fill(0);
        let step = |sum: u32, _| (sum << 1) ^ ((sum >> 31) * 0x04c1_1db7);
        let sum = page.iter().fold(0, |sum, &byte| (0..8).fold(sum ^ u32::from(byte) << 24, step));
        page[22..26].copy_from_slice(&sum.to_le_bytes());
        refused += usize::from(decode_ogg(&file.into()).is_err());
    }
    assert!((10..85).contains(&refused), "{refused} were refused");
}

#[test]
fn browsers_get_the_same_samples_in_16_bits_and_vorbis_without_its_tag() {
    let converted = |file: &[u8]| {
        let (path, place) = Default::default();
        super::for_browsers(&gamma_levels::Sound { path, bytes: file.into(), volume: 1.0, place })
    };
    for (file, expected) in encodings() {
        let plain = converted(&file).unwrap();
        assert_eq!((plain[20], plain[34], samples(&plain)), (1, 16, Ok(expected)));
        assert_eq!(decode_bytes(&plain).unwrap().frames, decode_bytes(&file).unwrap().frames);
    }
    assert!(converted(&[b"ID3", OGG].concat()).unwrap() == OGG);
}
