//! Writes a [`Rig`] as binary glTF.

use std::collections::BTreeMap;

use glam::{Mat4, Vec3};
use serde_json::{Value, json};

use super::rig::{Animation, Rig, Stance};
use super::shape::{Corner, rotation};

const U8: u32 = 5121;
const U16: u32 = 5123;
const F32: u32 = 5126;

/// A corner, with two joints and the weight of the first.
type Vertex = (Corner, [u8; 2], f32);

#[derive(Default)]
struct Buffer {
    bytes: Vec<u8>,
    views: Vec<Value>,
    accessors: Vec<Value>,
}

pub(super) fn encode(rig: &Rig) -> Vec<u8> {
    let (mut buffer, mut meshes, mut nodes) = (Buffer::default(), Vec::new(), Vec::new());
    let mut skin: Vec<Vertex> = Vec::new();
    for (number, joint) in rig.joints.iter().enumerate() {
        let mut node = json!({ "translation": rest_place(rig, number).to_array() });
        let children: Vec<_> =
            (0..rig.joints.len()).filter(|&it| rig.joints[it].parent == Some(number)).collect();
        if !children.is_empty() {
            node["children"] = json!(children);
        }
        let corners = joint.shape.0.as_flattened().iter();
        if let Some(softness) = rig.softness {
            let joints = [number, joint.parent.unwrap_or(0)].map(|it| it as u8);
            let weight =
                |it: &Corner| (0.5 + it.position.distance(joint.pivot) / softness / 2.0).min(1.0);
            skin.extend(corners.map(|it| (*it, joints, weight(it))));
        } else if corners.len() > 0 {
            let own = corners
                .map(|it| (Corner { position: it.position - joint.pivot, ..*it }, [0; 2], 1.0));
            node["mesh"] = json!(meshes.len());
            meshes.push(buffer.mesh(own, joint.glows, false));
        }
        nodes.push(node);
    }
    let mut root = json!({
        "asset": { "version": "2.0", "generator": "gamma-game-assets" },
        "extensionsUsed": ["KHR_materials_unlit"],
        "materials": [
            { "pbrMetallicRoughness": { "metallicFactor": 0 } },
            { "extensions": { "KHR_materials_unlit": {} } },
        ],
        "scene": 0,
        "scenes": [{ "nodes": [0] }],
    });
    if rig.softness.is_some() {
        let unbind =
            rig.joints.iter().flat_map(|it| Mat4::from_translation(-it.pivot).to_cols_array());
        let (joints, unbind) = (Vec::from_iter(0..nodes.len()), buffer.floats("MAT4", 16, unbind));
        root["skins"] = json!([{ "joints": joints, "inverseBindMatrices": unbind }]);
        root["scenes"][0]["nodes"] = json!([0, nodes.len()]);
        nodes.push(json!({ "mesh": 0, "skin": 0 }));
        meshes.push(buffer.mesh(skin.into_iter(), false, true));
    }
    if !rig.animations.is_empty() {
        root["animations"] = rig.animations.iter().map(|it| buffer.animation(rig, it)).collect();
    }
    root["buffers"] = json!([{ "byteLength": buffer.bytes.len() }]);
    for (key, list) in [
        ("nodes", nodes),
        ("meshes", meshes),
        ("bufferViews", buffer.views),
        ("accessors", buffer.accessors),
    ] {
        root[key] = list.into();
    }

    let mut text = root.to_string().into_bytes();
    text.resize(text.len().next_multiple_of(4), b' ');
    let length = |bytes: usize| (bytes as u32).to_le_bytes();
    let header = [
        *b"glTF",
        length(2),
        length(28 + text.len() + buffer.bytes.len()),
        length(text.len()),
        *b"JSON",
    ];
    [header.as_flattened(), &text, &length(buffer.bytes.len()), b"BIN\0", &buffer.bytes].concat()
}

/// Where a joint is within its parent.
fn rest_place(rig: &Rig, number: usize) -> Vec3 {
    let joint = &rig.joints[number];
    joint.pivot - joint.parent.map_or(Vec3::ZERO, |parent| rig.joints[parent].pivot)
}

impl Buffer {
    /// Adds an accessor to `bytes`, and gives its number.
    fn add(&mut self, mut accessor: Value, bytes: impl Iterator<Item = u8>) -> usize {
        let start = self.bytes.len();
        self.bytes.extend(bytes);
        accessor["bufferView"] = json!(self.views.len());
        self.views.push(
            json!({ "buffer": 0, "byteOffset": start, "byteLength": self.bytes.len() - start }),
        );
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
        self.accessors.push(accessor);
        self.accessors.len() - 1
    }

    /// Adds items of `width` numbers each.
    fn floats(&mut self, kind: &str, width: usize, numbers: impl Iterator<Item = f32>) -> usize {
        let numbers: Vec<_> = numbers.collect();
        let bound = |pick: fn(f32, f32) -> f32| {
            Vec::from_iter(
                (0..width).map(|at| numbers[at..].iter().step_by(width).copied().reduce(pick)),
            )
        };
        let accessor = json!({
            "type": kind, "componentType": F32, "count": numbers.len() / width,
            "min": bound(f32::min), "max": bound(f32::max),
        });
        self.add(accessor, numbers.iter().flat_map(|it| it.to_le_bytes()))
    }

    fn mesh(
        &mut self,
        corners: impl Iterator<Item = Vertex>,
        glows: bool,
        has_skin: bool,
    ) -> Value {
        let (mut numbers, mut vertices) = (BTreeMap::new(), Vec::new());
        let indices: Vec<u16> = corners
            .map(|vertex @ (it, joints, _)| {
                let key = [it.position, it.normal, it.color]
                    .map(|it| (it * 4096.0).round().as_ivec3().to_array());
                *numbers.entry((key, joints)).or_insert_with(|| {
                    vertices.push(vertex);
                    u16::try_from(vertices.len() - 1).expect("a mesh is small")
                })
            })
            .collect();
        let (count, all) = (vertices.len(), || vertices.iter());
        let linear =
            |it: f32| if it <= 0.04045 { it / 12.92 } else { ((it + 0.055) / 1.055).powf(2.4) };
        let colors = all().flat_map(|it| it.0.color.extend(1.0).to_array());
        let mut attributes = json!({
            "POSITION": self.floats("VEC3", 3, all().flat_map(|it| it.0.position.to_array())),
            "NORMAL": self.floats("VEC3", 3, all().flat_map(|it| it.0.normal.to_array())),
            "COLOR_0": self.add(
                json!({ "type": "VEC4", "componentType": U16, "normalized": true, "count": count }),
                colors.flat_map(|it| ((linear(it) * 65535.0).round() as u16).to_le_bytes()),
            ),
        });
        if has_skin {
            let joints = all().flat_map(|&(_, [own, parent], weight)| {
                [own, if weight < 1.0 { parent } else { 0 }, 0, 0]
            });
            attributes["JOINTS_0"] = json!(
                self.add(json!({ "type": "VEC4", "componentType": U8, "count": count }), joints)
            );
            attributes["WEIGHTS_0"] =
                json!(self.floats("VEC4", 4, all().flat_map(|it| [it.2, 1.0 - it.2, 0.0, 0.0])));
        }
        let accessor = json!({ "type": "SCALAR", "componentType": U16, "count": indices.len() });
        let indices = self.add(accessor, indices.iter().flat_map(|it| it.to_le_bytes()));
        json!({ "primitives": [{ "attributes": attributes, "indices": indices, "material": u8::from(glows) }] })
    }

    /// It has a channel for each property that ever leaves its rest.
    fn animation(&mut self, rig: &Rig, Animation { name, seconds, keys }: &Animation) -> Value {
        let times = (0..keys.len()).map(|key| seconds * key as f32 / (keys.len() - 1) as f32);
        let (times, mut channels, mut samplers) =
            (self.floats("SCALAR", 1, times), Vec::new(), Vec::new());
        for node in 0..rig.joints.len() {
            let properties = |it: Stance| {
                [
                    (rest_place(rig, node) + it.shift).to_array().to_vec(),
                    rotation(it.turn).to_array().to_vec(),
                    it.scale.to_array().to_vec(),
                ]
            };
            for (at, path) in ["translation", "rotation", "scale"].into_iter().enumerate() {
                let rest = &properties(Stance::REST)[at];
                let values = || keys.iter().map(|key| properties(key[node])[at].clone());
                if values().any(|it| it != *rest) {
                    let output =
                        self.floats(&format!("VEC{}", rest.len()), rest.len(), values().flatten());
                    channels.push(json!({ "sampler": samplers.len(), "target": { "node": node, "path": path } }));
                    samplers.push(json!({ "input": times, "output": output }));
                }
            }
        }
        json!({ "name": name, "channels": channels, "samplers": samplers })
    }
}
