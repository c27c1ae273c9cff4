// The rules of `Placement::texel` and `Glow::at`. Every shape is a box of whole pixels, and texels
// are chosen in integers unless floats are sure to agree, so that no GPU's rasteriser or sampler
// has a say in the picture.

@group(0) @binding(0) var source_texture: texture_2d<f32>;
@group(1) @binding(0) var<uniform> frame_size: vec4f;

// One of the four corners of a triangle strip, from (0, 0) to (1, 1).
fn unit_corner(index: u32) -> vec2f {
    return vec2f(vec2(index & 1u, index >> 1u));
}

fn on_target(pixel: vec2f) -> vec4f {
    return vec4((pixel / frame_size.xy - 0.5) * vec2(2.0, -2.0), 0.0, 1.0);
}

fn area_corner(area: vec4u, index: u32) -> vec4f {
    return on_target(mix(vec2f(area.xy), vec2f(area.zw), unit_corner(index)));
}

// Rounds to 8 bits before blending, as the CPU does.
fn rounded(color: vec4f) -> vec4f {
    return round(color * 255.0) * (1.0 / 255.0);
}

struct Placement {
    @location(0) area: vec4u,
    @location(1) source: vec4u,
    @location(2) origin_across: vec4i,
    @location(3) down_bits: vec3i,
    @location(4) tint: vec4f,
}

struct Quad {
    @builtin(position) pixel: vec4f,
    // The steps across and down.
    @location(0) @interpolate(flat, either) steps: vec4i,
    // The texel coordinates of the frame's first pixel, the bits of fraction, and nothing.
    @location(1) @interpolate(flat, either) origin: vec4i,
    @location(2) @interpolate(flat, either) source: vec4u,
    @location(3) @interpolate(flat, either) tint: vec4f,
}

@vertex
fn quad_corner(@builtin(vertex_index) index: u32, it: Placement) -> Quad {
    let steps = vec4(it.origin_across.zw, it.down_bits.xy);
    // This may wrap around, and then wraps back for every pixel of the area.
    let origin = it.origin_across.xy - steps.xy * i32(it.area.x) - steps.zw * i32(it.area.y);
    return Quad(area_corner(it.area, index), steps, vec4(origin, it.down_bits.z, 0), it.source, it.tint);
}

@fragment
fn quad_pixel(quad: Quad) -> @location(0) vec4f {
    let pixel = vec2i(quad.pixel.xy);
    let place = quad.origin.xy + quad.steps.xy * pixel.x + quad.steps.zw * pixel.y;
    let texel = vec2u(place >> vec2(u32(quad.origin.z)));
    let color = textureLoad(source_texture, quad.source.xy + texel, 0);
    return select(vec4(0.0), rounded(color * quad.tint), all(texel < quad.source.zw));
}

// Nothing here is flat: that would keep Mesa's software driver from its quick way with rectangles.
struct Sprite {
    @builtin(position) pixel: vec4f,
    @location(0) texel: vec2f,
    @location(1) tint: vec4f,
}

@vertex
fn sprite_corner(
    @builtin(vertex_index) index: u32,
    @location(0) pixels: vec4i,
    @location(1) texels: vec4u,
    @location(2) tint: vec4f,
) -> Sprite {
    let span = vec2f(texels.zw) - vec2f(texels.xy);
    // One texel may be stretched without limit, so it is sampled only at its centre.
    let texel = vec2f(texels.xy) + span * select(unit_corner(index), vec2(0.5), abs(span) == vec2(1.0));
    let pixel = vec2f(pixels.xy) + unit_corner(index) * vec2f(pixels.zw);
    return Sprite(on_target(pixel), texel, rounded(vec4(tint.rgb * tint.a, tint.a)));
}

@fragment
fn sprite_pixel(sprite: Sprite) -> @location(0) vec4f {
    return rounded(textureLoad(source_texture, vec2i(sprite.texel), 0) * sprite.tint);
}

struct Glow {
    @builtin(position) pixel: vec4f,
    @location(0) @interpolate(flat, either) position_axis: vec4f,
    @location(1) @interpolate(flat, either) sideways_falloff: vec2f,
    @location(2) @interpolate(flat, either) color: vec4f,
}

@vertex
fn glow_corner(
    @builtin(vertex_index) index: u32,
    @location(0) area: vec4u,
    @location(1) position_axis: vec4f,
    @location(2) sideways_falloff: vec2f,
    @location(3) color: vec4f,
) -> Glow {
    return Glow(area_corner(area, index), position_axis, sideways_falloff, color);
}

// `Glow::NEAREST`.
const NEAREST = 1e-6;

@fragment
fn glow_pixel(glow: Glow) -> @location(0) vec4f {
    let offset = glow.pixel.xy - glow.position_axis.xy;
    let squared = dot(offset, offset);
    let near = max(1.0 - squared * glow.sideways_falloff.y, 0.0);
    let aimed = dot(offset, glow.position_axis.zw) / sqrt(squared + NEAREST) + glow.sideways_falloff.x;
    return rounded(glow.color * rounded(vec4(near * near * saturate(aimed))));
}

@vertex
fn target_corner(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4(unit_corner(index) * 2.0 - 1.0, 0.0, 1.0);
}

@fragment
fn stored_pixel(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    return textureLoad(source_texture, vec2u(pixel.xy), 0);
}

// For an sRGB target, which encodes whatever it is given: this undoes that beforehand.
@fragment
fn decoded_pixel(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let stored = textureLoad(source_texture, vec2u(pixel.xy), 0);
    let curved = pow((stored.rgb + 0.055) / 1.055, vec3(2.4));
    return vec4(select(curved, stored.rgb / 12.92, stored.rgb <= vec3(0.04045)), stored.a);
}
