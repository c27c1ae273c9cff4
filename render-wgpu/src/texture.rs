//! Textures: writing to them, drawing on them and reading them back.

use gamma_render::{Color, Image, Premultiplied, RenderError};
use glam::UVec2;
use wgpu::TextureUsages;

use crate::gpu::{FORMAT, Gpu, device_error};
use crate::shaders;

const PIXEL_BYTES: u32 = size_of::<Premultiplied>() as u32;

/// A texture of premultiplied pixels, ready to be drawn on or drawn from.
pub(crate) struct Texture {
    texture: wgpu::Texture,
    pub(crate) view: wgpu::TextureView,
    pub(crate) binding: wgpu::BindGroup,
}

impl Texture {
    pub(crate) fn new(gpu: &Gpu, size: UVec2, format: wgpu::TextureFormat) -> Self {
        let copied = TextureUsages::COPY_SRC | TextureUsages::COPY_DST;
        let texture = create(gpu, size, format, copied);
        let view = texture.create_view(&Default::default());
        let resource = wgpu::BindingResource::TextureView(&view);
        let binding = shaders::bind(&gpu.device, &gpu.shaders.texture_layout, [resource]);
        Self { texture, view, binding }
    }

    /// The texture to draw on in `slot`, made anew unless it has this size.
    pub(crate) fn sized<'a>(slot: &'a mut Option<Self>, gpu: &Gpu, size: UVec2) -> &'a Self {
        slot.take_if(|texture| texture.size() != size);
        slot.get_or_insert_with(|| Self::new(gpu, size, gpu.target_format()))
    }

    pub(crate) fn size(&self) -> UVec2 {
        UVec2::new(self.texture.width(), self.texture.height())
    }

    /// Becomes `size`, which is no smaller, and keeps its pixels.
    pub(crate) fn grow(&mut self, gpu: &Gpu, size: UVec2) {
        let old = std::mem::replace(self, Self::new(gpu, size, FORMAT));
        let (from, to) = (old.texture.as_image_copy(), self.texture.as_image_copy());
        let mut encoder = gpu.encoder();
        encoder.copy_texture_to_texture(from, to, old.texture.size());
        gpu.submit(encoder);
    }

    pub(crate) fn write(&self, gpu: &Gpu, corner: UVec2, image: &Image) {
        let pixels: Vec<Premultiplied> = image.pixels().iter().map(|&color| color.into()).collect();
        let origin = wgpu::Origin3d { x: corner.x, y: corner.y, z: 0 };
        gpu.queue.write_texture(
            wgpu::TexelCopyTextureInfo { origin, ..self.texture.as_image_copy() },
            bytemuck::cast_slice(&pixels),
            rows_of(image.width() * PIXEL_BYTES),
            extent(image.size()),
        );
    }

    pub(crate) fn read(&self, gpu: &Gpu) -> Result<Image, RenderError> {
        let size = self.size();
        let row_bytes = (size.x * PIXEL_BYTES).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let buffer = gpu.buffer((row_bytes * size.y).into(), wgpu::BufferUsages::MAP_READ);
        let mut encoder = gpu.encoder();
        let to = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout: rows_of(row_bytes) };
        encoder.copy_texture_to_buffer(self.texture.as_image_copy(), to, extent(size));
        gpu.submit(encoder);
        // If mapping fails, so does `get_mapped_range`.
        buffer.map_async(wgpu::MapMode::Read, .., drop);
        gpu.wait()?;

        let bytes = buffer.get_mapped_range(..).map_err(device_error)?;
        let padded: &[Premultiplied] = bytemuck::cast_slice(&bytes);
        let is_bgra = self.texture.format() == wgpu::TextureFormat::Bgra8Unorm;
        Ok(Image::from_fn(size.x, size.y, |x, y| {
            let Color([r, g, b, a]) = padded[(y * (row_bytes / PIXEL_BYTES) + x) as usize].into();
            Color(if is_bgra { [b, g, r, a] } else { [r, g, b, a] })
        }))
    }
}

/// A texture to draw on and to read in a shader, and to use as `usage`.
pub(crate) fn create(
    gpu: &Gpu,
    size: UVec2,
    format: wgpu::TextureFormat,
    usage: TextureUsages,
) -> wgpu::Texture {
    gpu.device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: extent(size),
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: usage | TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
        texture_binding_view_dimension: None,
    })
}

fn extent(size: UVec2) -> wgpu::Extent3d {
    wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 }
}

fn rows_of(bytes: u32) -> wgpu::TexelCopyBufferLayout {
    wgpu::TexelCopyBufferLayout { bytes_per_row: Some(bytes), ..Default::default() }
}

/// Starts drawing on `view`, which is first filled with `clear`.
pub(crate) fn begin_pass<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    view: &wgpu::TextureView,
    clear: Premultiplied,
) -> wgpu::RenderPass<'a> {
    begin(encoder, attachment(view, Some(clear)))
}

/// Starts drawing over what `view` holds.
pub(crate) fn resume_pass<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    view: &wgpu::TextureView,
) -> wgpu::RenderPass<'a> {
    begin(encoder, attachment(view, None))
}

fn begin<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    target: wgpu::RenderPassColorAttachment,
) -> wgpu::RenderPass<'a> {
    let color_attachments = &[Some(target)];
    encoder
        .begin_render_pass(&wgpu::RenderPassDescriptor { color_attachments, ..Default::default() })
}

pub(crate) fn attachment(
    view: &wgpu::TextureView,
    clear: Option<Premultiplied>,
) -> wgpu::RenderPassColorAttachment<'_> {
    let load = clear.map_or(wgpu::LoadOp::Load, |clear| {
        let [r, g, b, a] = clear.0.map(|channel| f64::from(channel) / 255.0);
        wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a })
    });
    let ops = wgpu::Operations { load, store: wgpu::StoreOp::Store };
    wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops }
}
