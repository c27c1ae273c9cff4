//! A file's nodes, skins and animations.

use glam::{DAffine3, DMat4, DQuat, DVec3, Vec3, Vec4};
use gltf::json::{self, Root, animation};

use super::{Data, Result, at_most, get, valid};
use crate::assets::AssetError;
use crate::model::animation::{Animation, Channel, Interpolation, Property, unit_quaternion};
use crate::model::{Model, Node, Transform, without_rig};

/// The nodes, and their numbers with each after its parent's.
pub(super) fn nodes(root: &Root) -> Result<(Vec<Node>, Vec<usize>)> {
    at_most(root.nodes.len(), Model::MAX_NODES, "nodes")?;
    let node = |it: &json::Node| {
        let vector = |numbers: [f32; 3]| Vec3::from(numbers).as_dvec3();
        let rest = Transform {
            translation: it.translation.map_or(DVec3::ZERO, vector),
            rotation: it
                .rotation
                .map_or(DQuat::IDENTITY, |it| unit_quaternion(Vec4::from(it.0).as_dvec4())),
            scale: it.scale.map_or(DVec3::ONE, vector),
        };
        Node { parent: None, matrix: it.matrix.map_or(DAffine3::IDENTITY, matrix), rest }
    };
    let mut nodes: Vec<_> = root.nodes.iter().map(node).collect();
    let children = |node: usize| root.nodes[node].children.iter().flatten();
    for parent in 0..nodes.len() {
        for &child in children(parent) {
            get(root, child)?;
            if nodes[child.value()].parent.replace(parent).is_some() {
                return Err(AssetError::damaged(format!("node {child} has two parents")));
            }
        }
    }
    let mut order: Vec<_> = (0..nodes.len()).filter(|&it| nodes[it].parent.is_none()).collect();
    for at in 0..nodes.len() {
        let &parent =
            order.get(at).ok_or_else(|| AssetError::damaged("a node is its own ancestor"))?;
        order.extend(children(parent).map(|it| it.value()));
    }
    Ok((nodes, order))
}

/// The nodes of the file's scene; or of its first, if it names none; or all, if it has none.
pub(super) fn shown_nodes(root: &Root, model: &Model) -> Result<Vec<usize>> {
    let scene = root.scene.map(|it| get(root, it)).transpose()?.or(root.scenes.first());
    let mut is_shown = vec![scene.is_none(); model.nodes.len()];
    for &node in scene.iter().flat_map(|it| &it.nodes) {
        get(root, node)?;
        is_shown[node.value()] = true;
    }
    for &node in &model.order {
        is_shown[node] |= model.nodes[node].parent.is_some_and(|parent| is_shown[parent]);
    }
    Ok((0..is_shown.len()).filter(|&node| is_shown[node]).collect())
}

pub(super) fn skin(data: &mut Data, skin: &json::Skin) -> Result<Vec<(usize, DAffine3)>> {
    at_most(skin.joints.len(), Model::MAX_NODES, "joints in a skin")?;
    let given = skin.inverse_bind_matrices.map(|it| data.items(it, 16)).transpose()?;
    let joint = |(number, &node): (usize, &json::Index<json::Node>)| {
        get(data.root, node)?;
        let inverse_bind = given
            .as_ref()
            .map_or(Some(DAffine3::IDENTITY), |all| all.get(number).copied().map(matrix));
        Ok((
            node.value(),
            inverse_bind.ok_or_else(|| AssetError::damaged("a skin has too few matrices"))?,
        ))
    };
    skin.joints.iter().enumerate().map(joint).collect()
}

/// One with no name is called by its `number`. What it does to morph targets is left out.
pub(super) fn animation(
    data: &mut Data,
    source: &json::Animation,
    number: usize,
) -> Result<Animation> {
    let damaged = |why: &str| AssetError::damaged(format!("animation {number} {why}"));
    let mut channels = Vec::new();
    for channel in &source.channels {
        get(data.root, channel.target.node)?;
        let (property, width) = match valid(channel.target.path, "path")? {
            animation::Property::Translation => (Property::Translation, 3),
            animation::Property::Rotation => (Property::Rotation, 4),
            animation::Property::Scale => (Property::Scale, 3),
            animation::Property::MorphTargetWeights => continue,
        };
        let sampler = source
            .samplers
            .get(channel.sampler.value())
            .ok_or_else(|| damaged("lacks a sampler"))?;
        let (interpolation, per_time) = match valid(sampler.interpolation, "interpolation")? {
            animation::Interpolation::Step => (Interpolation::Step, 1),
            animation::Interpolation::Linear => (Interpolation::Linear, 1),
            animation::Interpolation::CubicSpline => (Interpolation::Spline, 3),
        };
        let times = data.items::<1>(sampler.input, 1)?.into_flattened();
        let values = data.items(sampler.output, width)?;
        if times.is_empty() || !times.is_sorted() || values.len() != per_time * times.len() {
            return Err(damaged("needs times in order, with a value for each"));
        }
        channels.push(Channel {
            node: channel.target.node.value(),
            property,
            interpolation,
            times,
            values,
        });
    }
    let name = source.name.as_deref().map(without_rig).filter(|it| !it.is_empty());
    Ok(Animation { name: name.map_or_else(|| number.to_string(), Into::into), channels })
}

fn matrix(columns: [f32; 16]) -> DAffine3 {
    DAffine3::from_mat4(DMat4::from_cols_array(&columns.map(f64::from)))
}
