//! Any glTF file is a model that can be posed and handed to a renderer, or is refused with a reason.

#![no_main]

use gamma_engine::render::Mesh;
use gamma_fuzz::files;
use gamma_look::Assets;
use gamma_look::model::Pose;

/// Parts the JSON of an input from its buffer, so that either can change its length.
const BUFFER: &[u8] = b"\n--- buffer\n";

/// A `.glb`, as a `.gltf` and the buffer that it names.
fn unpacked(glb: &[u8]) -> Vec<u8> {
    let length = u32::from_le_bytes(glb[12..16].try_into().unwrap()) as usize;
    let json = String::from_utf8_lossy(&glb[20..][..length]);
    let json = json.replace(r#""buffers":[{"#, r#""buffers":[{"uri":"buffer","#);
    [json.as_bytes(), BUFFER, &glb[28 + length..]].concat()
}

fn load_and_pose(input: &[u8]) {
    let end = input.windows(BUFFER.len()).position(|it| it == BUFFER);
    let (file, buffer) =
        end.map_or((input, input), |at| (&input[..at], &input[at + BUFFER.len()..]));
    let mut assets = Assets::default();
    if let Err(error) = assets.add_model("a", file, &mut |name| Ok((name.into(), buffer.into()))) {
        return assert!(!error.to_string().is_empty());
    }
    let (model, mut pose, mut skinned) =
        (assets.model("a").unwrap(), Pose::default(), Mesh::default());
    model.primitives.iter().for_each(|primitive| primitive.mesh.check().unwrap());
    for name in model.animation_names().take(8) {
        let (number, seconds) = model.find_animation(name).unwrap();
        pose.set(model, [Some((number, seconds * 0.37)), Some((number, seconds))], 0.5);
        for &part in model.parts.iter().take(8) {
            if pose.place_of(part).is_none() {
                pose.skin(model, part, &mut skinned);
                skinned.check().unwrap();
            }
        }
    }
}

gamma_fuzz::fuzz_games!(
    "model",
    files(|it| it.ends_with(".glb")).flat_map(|glb| [unpacked(&glb), glb]),
    load_and_pose
);
