// Meshes, by the rules of `gamma_render::draw_list`. The structures are those of `inputs.rs`.

struct Beam {
    position: vec3f,
    falloff: f32,
    axis: vec3f,
    sideways: f32,
    color: vec3f,
    radius: f32,
}

struct Uniforms {
    camera: mat4x4f,
    sun: mat4x4f,
    eye: vec3f,
    bias: f32,
    ambient: vec3f,
    beam_count: u32,
    fog_color: vec4f,
    fog_ramp: vec4f,
    beams: array<Beam, 32>,
}

@group(0) @binding(0) var page: texture_2d<f32>;
@group(1) @binding(0) var<uniform> frame: Uniforms;
@group(2) @binding(0) var shadow_map: texture_depth_2d;
@group(2) @binding(1) var shadow_sampler: sampler_comparison;

// `Instance::TEXEL_MARGIN`.
const TEXEL_MARGIN = 1.0 / 256.0;
// Added to squared lengths, so that a vector of no length can be normalised.
const TINY = 1e-30;

struct Instance {
    @location(0) row_x: vec4f,
    @location(1) row_y: vec4f,
    @location(2) row_z: vec4f,
    @location(3) uv_matrix: vec4f,
    @location(4) uv_offset: vec2f,
    @location(5) source: vec4u,
    @location(6) slot: vec4u,
    @location(7) tint: vec4f,
    @location(8) flags: vec4f,
}

struct Vertex {
    @location(9) position: vec3f,
    @location(10) normal: vec3f,
    @location(11) uv: vec2f,
    @location(12) color: vec4f,
    @location(13) source: vec4u,
    @location(14) uv_range: vec4f,
}

struct Surface {
    @builtin(position) projected: vec4f,
    // From the eye, and then depth.
    @location(0) position: vec4f,
    // On the side from which the triangle is anticlockwise.
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) color: vec4f,
    // The corner on the page, and the size.
    @location(4) @interpolate(flat, either) source: vec4f,
    @location(5) @interpolate(flat, either) uv_range: vec4f,
    // Whether it is unlit, evenly lit, and fogged.
    @location(6) @interpolate(flat, either) flags: vec3f,
}

fn place(it: Instance, vertex: Vertex, projection: mat4x4f) -> Surface {
    let position = vec4(vertex.position, 1.0) * mat3x4(it.row_x, it.row_y, it.row_z) - frame.eye;
    let projected = projection * vec4(position, 1.0);
    let cofactors = mat3x3(
        cross(it.row_y.xyz, it.row_z.xyz),
        cross(it.row_z.xyz, it.row_x.xyz),
        cross(it.row_x.xyz, it.row_y.xyz),
    );

    let source = select(it.source, vertex.source, vertex.source.z > 0u);
    let corner = min(source.xy, it.slot.zw - 1u);
    let size = vec2f(max(min(source.zw, it.slot.zw - corner), vec2(1u)));
    let margin = TEXEL_MARGIN / size;
    let uv_matrix = mat2x2(it.uv_matrix.xy, it.uv_matrix.zw);
    let middle = uv_matrix * (vertex.uv_range.xy + vertex.uv_range.zw) * 0.5 + it.uv_offset;
    let half_range = (vertex.uv_range.zw - vertex.uv_range.xy) * 0.5;
    let reach = mat2x2(abs(it.uv_matrix.xy), abs(it.uv_matrix.zw)) * half_range - margin;
    return Surface(
        projected,
        vec4(position, projected.w),
        vertex.normal * cofactors,
        uv_matrix * vertex.uv + it.uv_offset + margin,
        vertex.color * it.tint,
        vec4(vec2f(it.slot.xy + corner), size),
        vec4(middle - reach, middle + reach),
        it.flags.xyz,
    );
}

@vertex
fn seen_corner(it: Instance, vertex: Vertex) -> Surface {
    return place(it, vertex, frame.camera);
}

@vertex
fn shadow_corner(it: Instance, vertex: Vertex) -> Surface {
    return place(it, vertex, frame.sun);
}

// Texel times vertex colour times tint, not premultiplied.
fn own_color(surface: Surface) -> vec4f {
    let uv = max(min(surface.uv, surface.uv_range.zw), surface.uv_range.xy);
    let within = clamp(fract(uv) * surface.source.zw, vec2(0.0), surface.source.zw - 1.0);
    let texel = textureLoad(page, vec2i(surface.source.xy) + vec2i(within), 0);
    return vec4(texel.rgb / max(texel.a, 1.0 / 255.0), texel.a) * surface.color;
}

// How much of the sun a point sees.
fn unshadowed(position: vec3f) -> f32 {
    let point = frame.sun * vec4(position, 1.0);
    let uv = point.xy * vec2(0.5, -0.5) + 0.5;
    let seen = textureSampleCompareLevel(shadow_map, shadow_sampler, uv, max(point.z, 0.0));
    return select(1.0, seen, all(abs(point.xy) < vec2(1.0)));
}

fn light_on(surface: Surface, is_anticlockwise: bool) -> vec3f {
    let position = surface.position.xyz;
    let side = select(-1.0, 1.0, is_anticlockwise);
    let normal = surface.normal * (side * inverseSqrt(dot(surface.normal, surface.normal) + TINY));
    var sum = frame.ambient;
    for (var number = 0u; number < frame.beam_count; number++) {
        let beam = frame.beams[number];
        let offset = beam.position - select(position, vec3(0.0), beam.falloff == 0.0);
        let squared = dot(offset, offset);
        let toward = offset * inverseSqrt(squared + TINY);
        let near = max(1.0 - squared * beam.falloff, 0.0);
        let cosine = dot(normal, toward);
        var share = near * near * saturate(beam.sideways - dot(toward, beam.axis));
        share *= max(cosine, surface.flags.y);
        if number == 0u && frame.bias > 0.0 && share > 0.0 {
            share *= unshadowed(position + (select(normal, -normal, cosine < 0.0) + toward) * frame.bias);
        }
        sum += beam.color * share;
    }
    return sum;
}

// A colour under the lamps and in the fog.
fn shade(color: vec3f, surface: Surface, is_anticlockwise: bool) -> vec3f {
    var lit = color;
    if surface.flags.x == 0.0 {
        lit *= light_on(surface, is_anticlockwise);
    }
    let thickness = saturate((surface.position.w - frame.fog_ramp.x) * frame.fog_ramp.y);
    return mix(saturate(lit), frame.fog_color.rgb, thickness * frame.fog_ramp.z * surface.flags.z);
}

@fragment
fn opaque_pixel(surface: Surface, @builtin(front_facing) is_anticlockwise: bool) -> @location(0) vec4f {
    return vec4(shade(own_color(surface).rgb, surface, is_anticlockwise), 1.0);
}

@fragment
fn cutout_pixel(surface: Surface, @builtin(front_facing) is_anticlockwise: bool) -> @location(0) vec4f {
    let color = own_color(surface);
    if color.a < 0.5 {
        discard;
    }
    return vec4(shade(color.rgb, surface, is_anticlockwise), 1.0);
}

@fragment
fn blended_pixel(surface: Surface, @builtin(front_facing) is_anticlockwise: bool) -> @location(0) vec4f {
    let color = own_color(surface);
    return vec4(shade(color.rgb, surface, is_anticlockwise), 1.0) * saturate(color.a);
}

@fragment
fn shadow_pixel(surface: Surface) {
    if own_color(surface).a < 0.5 {
        discard;
    }
}
