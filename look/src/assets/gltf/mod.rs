//! Reads glTF 2.
//!
//! The `gltf` crate parses the file. Its validation and its readers panic on some damaged files, so
//! each index is checked here as it is followed, and `data.rs` reads the numbers.

mod data;
mod primitives;
mod rig;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use gltf::binary::Error::{ChunkLength, Io, Length};
use gltf::json::root::Get;
use gltf::json::validation::Checked;
use gltf::json::{Index, Root, Value, deserialize};
use serde::Deserialize;

use self::data::Data;
use super::{AssetError, Assets, ReadBeside};
use crate::model::{Model, Part, Primitive};

type Result<T> = std::result::Result<T, AssetError>;

/// The extensions that a file may require. Any that it merely uses is ignored.
const EXTENSIONS: [&str; 4] = [
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_texture_transform",
];
/// The most values in a file's JSON, counted by their commas.
const MAX_JSON_VALUES: usize = 1_000_000;

/// What is read of a file before anything else, since the rest depends on it.
#[derive(Deserialize)]
struct Header {
    asset: Asset,
    #[serde(default, rename = "extensionsRequired")]
    required: Vec<String>,
}

#[derive(Deserialize)]
struct Asset {
    version: Value,
}

/// Reads the model in `bytes`, and adds its images to `assets`.
pub(super) fn read(
    assets: &mut Assets,
    path: &str,
    bytes: &[u8],
    beside: ReadBeside,
) -> Result<Model> {
    let (json, binary) = split(bytes)?;
    let root = &parse(&json)?;
    let mut data = Data::new(root, binary, beside)?;
    let (nodes, order) = rig::nodes(root)?;
    let mut model = Model { nodes, order, ..Model::default() };
    model.skins = root.skins.iter().map(|it| rig::skin(&mut data, it)).collect::<Result<_>>()?;
    at_most(root.animations.len(), Model::MAX_NODES, "animations")?;
    for (number, animation) in root.animations.iter().enumerate() {
        model.animations.push(rig::animation(&mut data, animation, number)?);
    }

    // The primitives of each mesh that has been read. Each is counted before the next is read.
    let (mut meshes, mut size) = (BTreeMap::new(), Size::default());
    for node in rig::shown_nodes(root, &model)? {
        let Some(mesh) = root.nodes[node].mesh else { continue };
        let skin = root.nodes[node].skin.map(|it| get(root, it).map(|_| it.value())).transpose()?;
        match meshes.entry(mesh) {
            Entry::Vacant(unread) => {
                let first = model.primitives.len();
                for source in &get(root, mesh)?.primitives {
                    if let Some(read) = primitives::read(&mut data, assets, path, source)? {
                        let primitive = model.primitives.len();
                        model.primitives.push(read);
                        size.add(&mut model, Part { primitive, node, skin })?;
                    }
                }
                unread.insert(first..model.primitives.len());
            }
            Entry::Occupied(read) => {
                for primitive in read.get().clone() {
                    size.add(&mut model, Part { primitive, node, skin })?;
                }
            }
        }
    }
    if model.parts.is_empty() {
        return Err(AssetError::Unsupported("its scene has no triangles".into()));
    }
    model.measure();
    if !model.bounds.iter().all(|corner| corner.as_vec3().is_finite()) {
        return Err(AssetError::damaged("its size is not finite"));
    }
    Ok(model)
}

/// How much work a model's parts are to draw, together.
#[derive(Default)]
struct Size {
    triangles_or_vertices: usize,
    joints: usize,
}

impl Size {
    /// Checks `part` and adds it to `model`. It keeps its skin only if its vertices name joints.
    fn add(&mut self, model: &mut Model, part: Part) -> Result<()> {
        let primitive @ Primitive { influences, .. } = &model.primitives[part.primitive];
        let skin = part.skin.filter(|_| !influences.is_empty());
        let joints = skin.map(|skin| model.skins[skin].len());
        let mut used = influences.as_flattened().iter().filter(|it| it.1 > 0.0);
        if joints.is_some_and(|count| used.any(|it| usize::from(it.0) >= count)) {
            return Err(AssetError::damaged("a vertex names a joint that its skin lacks"));
        }
        self.triangles_or_vertices += primitive.size();
        self.joints += joints.unwrap_or(0);
        model.parts.push(Part { skin, ..part });
        at_most(self.triangles_or_vertices, Model::MAX_TRIANGLES, "triangles or vertices")?;
        at_most(self.joints, Model::MAX_TRIANGLES, "joints in all its parts")?;
        at_most(model.parts.len(), Model::MAX_NODES, "parts")
    }
}

/// A file's JSON, and the buffer that a `.glb` holds.
type Chunks<'a> = (Cow<'a, [u8]>, Option<Cow<'a, [u8]>>);

fn split(bytes: &[u8]) -> Result<Chunks<'_>> {
    let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    let cut_short = || AssetError::damaged("it is cut short");
    match bytes {
        [b'g', b'l', b'T', b'F', 1, ..] => Err(wrong_version("1")),
        // The crate subtracts the header's 12 bytes from the length that it claims.
        [b'g', b'l', b'T', b'F', _, _, _, _, 0..12, 0, 0, 0, ..] => Err(cut_short()),
        [b'g', b'l', b'T', b'F', ..] => {
            let glb = gltf::Glb::from_slice(bytes).map_err(|error| match error {
                gltf::Error::Binary(Io(_) | Length { .. } | ChunkLength { .. }) => cut_short(),
                other => AssetError::damaged(other),
            })?;
            Ok((glb.json, glb.bin))
        }
        _ if text.trim_ascii_start().starts_with(b"{") => Ok((text.into(), None)),
        _ => Err(AssetError::NotAModel),
    }
}

fn parse(json: &[u8]) -> Result<Root> {
    at_most(json.iter().filter(|&&it| it == b',').count(), MAX_JSON_VALUES, "values in its JSON")?;
    let header: Header = deserialize::from_slice(json).map_err(AssetError::damaged)?;
    let version = header.asset.version.to_string().replace('"', "");
    if !version.starts_with("2.") {
        return Err(wrong_version(&version));
    }
    if let Some(name) = header.required.iter().find(|it| !EXTENSIONS.contains(&it.as_str())) {
        return Err(AssetError::Unsupported(format!(
            "it needs `{name}`; export it without that extension"
        )));
    }
    Root::from_slice(json).map_err(AssetError::damaged)
}

fn wrong_version(version: &str) -> AssetError {
    AssetError::Unsupported(format!("it is glTF {version}; export it as glTF 2.0"))
}

fn at_most(count: usize, limit: usize, what: &str) -> Result<()> {
    let refusal = || AssetError::Unsupported(format!("it is over the limit of {limit} {what}"));
    if count <= limit { Ok(()) } else { Err(refusal()) }
}

/// Follows an index.
fn get<T>(root: &Root, index: Index<T>) -> Result<&T>
where
    Root: Get<T>,
{
    let kind = std::any::type_name::<T>().rsplit("::").next().unwrap_or_default();
    root.get(index)
        .ok_or_else(|| AssetError::damaged(format!("it has no {} {index}", kind.to_lowercase())))
}

/// The value of a field that takes one of a list.
fn valid<T>(value: Checked<T>, field: &str) -> Result<T> {
    match value {
        Checked::Valid(value) => Ok(value),
        Checked::Invalid => Err(AssetError::damaged(format!("it has an unknown `{field}`"))),
    }
}
