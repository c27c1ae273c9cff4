//! A file's buffers, and the numbers and images in them.

use std::borrow::Cow;
use std::collections::BTreeMap;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_PAD_INDIFFERENT as BASE64;
use gltf::json::accessor::ComponentType;
use gltf::json::buffer::View;
use gltf::json::{Accessor, Image, Index, Root};
use percent_encoding::percent_decode_str;

use super::{Result, at_most, get, valid};
use crate::assets::{AssetError, Assets, FileKind, ReadBeside};

/// The most bytes in the files that a model names. One that is named twice counts twice.
const MAX_BYTES: usize = 256_000_000;
/// The most numbers that are read from its buffers. One that is read twice counts twice.
const MAX_NUMBERS: usize = 32_000_000;

pub(super) struct Data<'a, 'bytes> {
    pub root: &'a Root,
    buffers: Vec<Cow<'a, [u8]>>,
    beside: ReadBeside<'a, 'bytes>,
    /// The names in the assets of the images that have been added.
    images: BTreeMap<Index<Image>, String>,
    bytes_read: usize,
    numbers_read: usize,
}

impl<'a, 'bytes: 'a> Data<'a, 'bytes> {
    /// Reads every buffer. `binary` is the one that a `.glb` holds.
    pub(super) fn new(
        root: &'a Root,
        mut binary: Option<Cow<'a, [u8]>>,
        beside: ReadBeside<'a, 'bytes>,
    ) -> Result<Self> {
        let (buffers, images) = Default::default();
        let mut this = Self { root, buffers, beside, images, bytes_read: 0, numbers_read: 0 };
        for buffer in &root.buffers {
            let bytes = match &buffer.uri {
                Some(uri) => this.fetch(uri)?.1,
                None => binary.take().unwrap_or_default(),
            };
            this.buffers.push(bytes);
        }
        Ok(this)
    }

    /// What a URI holds, and the path of the file if it names one.
    fn fetch(&mut self, uri: &str) -> Result<(Option<String>, Cow<'bytes, [u8]>)> {
        if uri.starts_with("data:") {
            let text = uri.split_once(";base64,").map_or(uri, |it| it.1);
            let damaged = |error| AssetError::damaged(format!("its data is not base64: {error}"));
            return Ok((None, BASE64.decode(text).map_err(damaged)?.into()));
        }
        let file = match uri.contains("://") {
            true => Err(format!("it names the address `{uri}`; keep that file beside it")),
            false => (self.beside)(&percent_decode_str(uri).decode_utf8_lossy()),
        };
        let (path, bytes) = file.map_err(AssetError::Unsupported)?;
        self.bytes_read += bytes.len();
        at_most(self.bytes_read, MAX_BYTES, "bytes in the files that it names")?;
        Ok((Some(path), bytes))
    }

    /// Adds an image of the model at `path` to `assets`, and gives its name there.
    pub(super) fn image(
        &mut self,
        assets: &mut Assets,
        path: &str,
        index: Index<Image>,
    ) -> Result<String> {
        if let Some(name) = self.images.get(&index) {
            return Ok(name.clone());
        }
        let image = get(self.root, index)?;
        let (file, bytes) = match (&image.uri, image.buffer_view) {
            (Some(uri), _) => self.fetch(uri)?,
            (None, Some(view)) => (None, self.view(view)?.into()),
            (None, None) => return Err(AssetError::damaged(format!("image {index} has no data"))),
        };
        let name = file.unwrap_or_else(|| format!("{path}#image{index}"));
        if !assets.contains(FileKind::Image, &name) {
            let refusal = |error| AssetError::Unsupported(format!("`{name}` {error}"));
            assets.add(FileKind::Image, &name, &bytes).map_err(refusal)?;
        }
        Ok(self.images.entry(index).or_insert(name).clone())
    }

    fn view(&self, index: Index<View>) -> Result<&[u8]> {
        let view = get(self.root, index)?;
        get(self.root, view.buffer)?;
        let (buffer, start) =
            (&self.buffers[view.buffer.value()], view.byte_offset.unwrap_or_default());
        part(buffer, start.0, view.byte_length.0)
            .ok_or_else(|| AssetError::damaged(format!("view {index} runs past its buffer's end")))
    }

    /// An accessor's items. Each must have from `least` to `N` numbers, and is filled up with ones.
    pub(super) fn items<const N: usize>(
        &mut self,
        index: Index<Accessor>,
        least: usize,
    ) -> Result<Vec<[f32; N]>> {
        let accessor = get(self.root, index)?;
        let damaged = |why: &str| AssetError::damaged(format!("accessor {index} {why}"));
        let layout = Layout {
            width: valid(accessor.type_, "type")?.multiplicity(),
            kind: valid(accessor.component_type, "componentType")?.0,
            is_normalized: accessor.normalized,
        };
        if !(least..=N).contains(&layout.width) {
            return Err(damaged("is of the wrong type"));
        }
        let count = usize::try_from(accessor.count.0).unwrap_or(usize::MAX);
        self.numbers_read = self.numbers_read.saturating_add(count.saturating_mul(N));
        at_most(self.numbers_read, MAX_NUMBERS, "numbers")?;

        let outside = || damaged("runs past its view's end");
        let start = accessor.byte_offset.unwrap_or_default().0;
        let mut items = match accessor.buffer_view {
            Some(view) => {
                let stride = get(self.root, view)?.byte_stride.map(|it| it.0);
                layout.read(self.view(view)?, start, stride, count).ok_or_else(outside)?
            }
            None => vec![std::array::from_fn(|at| f32::from(at >= layout.width)); count],
        };
        if let Some(sparse) = &accessor.sparse {
            let (indices, values) = (&sparse.indices, &sparse.values);
            let kind = valid(indices.component_type, "componentType")?.0;
            let count = sparse.count.0.min(count as u64) as usize;
            let places = Layout { width: 1, kind, is_normalized: false }.read(
                self.view(indices.buffer_view)?,
                indices.byte_offset.0,
                None,
                count,
            );
            let values =
                layout.read(self.view(values.buffer_view)?, values.byte_offset.0, None, count);
            for ([place], value) in
                places.ok_or_else(outside)?.into_iter().zip(values.ok_or_else(outside)?)
            {
                *items.get_mut(place as usize).ok_or_else(|| damaged("has too few items"))? = value;
            }
        }
        match items.as_flattened().iter().all(|it| it.is_finite()) {
            true => Ok(items),
            false => Err(damaged("has a number that is not finite")),
        }
    }
}

/// How one item is stored.
#[derive(Clone, Copy)]
struct Layout {
    /// How many numbers it has.
    width: usize,
    kind: ComponentType,
    /// Whether the largest whole number stands for 1.
    is_normalized: bool,
}

impl Layout {
    /// `None` if `bytes` are too few. Every index within the limits is exact as an `f32`.
    fn read<const N: usize>(
        self,
        bytes: &[u8],
        start: u64,
        stride: Option<usize>,
        count: usize,
    ) -> Option<Vec<[f32; N]>> {
        let size = self.width * self.kind.size();
        let stride = stride.unwrap_or(0).max(size) as u64;
        let item = |number| {
            let item = part(bytes, start.checked_add(stride.checked_mul(number)?)?, size as u64)?;
            let mut numbers = item.chunks(self.kind.size()).map(|it| self.number(it));
            Some(std::array::from_fn(|_| numbers.next().unwrap_or(1.0)))
        };
        (0..count as u64).map(item).collect()
    }

    fn number(self, bytes: &[u8]) -> f32 {
        let bits = bytes.iter().rfold(0, |bits, &byte| bits << 8 | u32::from(byte));
        let (number, largest) = match self.kind {
            ComponentType::I8 => ((bits as i8).into(), i8::MAX.into()),
            ComponentType::U8 => (bits as f32, u8::MAX.into()),
            ComponentType::I16 => ((bits as i16).into(), i16::MAX.into()),
            ComponentType::U16 => (bits as f32, u16::MAX.into()),
            ComponentType::U32 => (bits as f32, u32::MAX as f32),
            ComponentType::F32 => return f32::from_bits(bits),
        };
        if self.is_normalized { (number / largest).max(-1.0) } else { number }
    }
}

fn part(bytes: &[u8], start: u64, length: u64) -> Option<&[u8]> {
    bytes.get(usize::try_from(start).ok()?..)?.get(..usize::try_from(length).ok()?)
}
