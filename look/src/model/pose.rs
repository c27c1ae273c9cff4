//! Where a model's nodes and vertices are at one moment.

use gamma_engine::render::{Mesh, Vertex};
use glam::{Affine3, DAffine3, DVec3, Vec3};

use super::animation::{slerp, unit_quaternion};
use super::{Model, Part, Transform};

/// Where each node of a model is. It keeps its memory from one use to the next.
#[derive(Debug, Default)]
pub struct Pose {
    /// Each node within its parent, by the two animations that are blended.
    locals: [Vec<Transform>; 2],
    /// Each node within the model.
    globals: Vec<DAffine3>,
    /// What each joint of one skin does to a vertex.
    joints: Vec<Affine3>,
}

impl Pose {
    /// Poses `model` a `share` of the way from one moment to another. Each is the number of an
    /// animation and the seconds into it, or `None` for the model at rest.
    pub fn set(&mut self, model: &Model, moments: [Option<(usize, f64)>; 2], share: f64) {
        let unused = usize::from(share >= 1.0);
        for (locals, moment) in self.locals.iter_mut().zip(moments).skip(unused) {
            locals.clear();
            locals.extend(model.nodes.iter().map(|node| node.rest));
            if let Some((animation, seconds)) = moment {
                model.animations[animation].apply(seconds, locals);
            }
        }
        self.globals.resize(model.nodes.len(), DAffine3::IDENTITY);
        for &number in &model.order {
            let (node, to) = (&model.nodes[number], self.locals[1][number]);
            let Transform { translation, rotation, scale } =
                if share < 1.0 { self.locals[0][number].towards(to, share) } else { to };
            let local = DAffine3::from_scale_rotation_translation(scale, rotation, translation);
            let parent = node.parent.map_or(node.matrix, |it| self.globals[it] * node.matrix);
            self.globals[number] = parent * local;
        }
    }

    /// What takes a part's mesh to its place in the model. `None` if it must be [skinned](Self::skin).
    pub fn place_of(&self, part: Part) -> Option<DAffine3> {
        part.skin.is_none().then(|| self.globals[part.node])
    }

    /// Fills `mesh` with a part as it lies in the model.
    pub fn skin(&mut self, model: &Model, part: Part, mesh: &mut Mesh) {
        let rest = &model.primitives[part.primitive];
        mesh.triangles.clone_from(&rest.mesh.triangles);
        mesh.vertices.clear();
        self.joints.clear();
        let joints = part.skin.iter().flat_map(|&skin| &model.skins[skin]);
        self.joints.extend(
            joints.map(|&(node, inverse_bind)| (self.globals[node] * inverse_bind).as_affine3()),
        );
        mesh.vertices.extend(rest.mesh.vertices.iter().zip(&rest.influences).map(|(at, pulls)| {
            let (mut position, mut normal) = (Vec3::ZERO, Vec3::ZERO);
            for &(joint, weight) in pulls.iter().filter(|it| it.1 > 0.0) {
                let joint = &self.joints[usize::from(joint)];
                position += joint.transform_point3(at.position) * weight;
                normal += joint.transform_vector3(at.normal) * weight;
            }
            Vertex { position, normal: normal.normalize_or(at.normal), ..*at }
        }));
        // In glTF a transform with a negative determinant reverses the winding, and only its joints
        // transform a skinned mesh. A triangle goes by the joint that pulls its first corner most.
        let mirrors = |joint: &Affine3| joint.matrix3.determinant() < 0.0;
        if self.joints.iter().any(mirrors) {
            for triangle in &mut mesh.triangles {
                let pulls = rest.influences[triangle[0] as usize].iter();
                let strongest = pulls.max_by(|one, other| one.1.total_cmp(&other.1));
                if strongest.and_then(|it| self.joints.get(usize::from(it.0))).is_some_and(mirrors)
                {
                    triangle.swap(1, 2);
                }
            }
        }
    }

    /// The lowest and the highest corner of the box that holds the model. A triangle that is scaled
    /// to a point does not count.
    pub fn bounds(&mut self, model: &Model) -> [DVec3; 2] {
        let (mut bounds, mut skinned) = ([DVec3::INFINITY, DVec3::NEG_INFINITY], Mesh::default());
        let mut is_empty = true;
        for &part in &model.parts {
            let (place, mesh) = match self.place_of(part) {
                Some(place) => (place, &model.primitives[part.primitive].mesh),
                None => {
                    self.skin(model, part, &mut skinned);
                    (DAffine3::IDENTITY, &skinned)
                }
            };
            for triangle in &mesh.triangles {
                let [a, b, c] = triangle
                    .map(|it| place.transform_point3(mesh.vertices[it as usize].position.into()));
                if a != b || a != c || !a.is_finite() {
                    bounds = [bounds[0].min(a).min(b).min(c), bounds[1].max(a).max(b).max(c)];
                    is_empty = false;
                }
            }
        }
        if is_empty { [DVec3::ZERO; 2] } else { bounds }
    }
}

impl Transform {
    fn towards(self, to: Self, share: f64) -> Self {
        Self {
            translation: self.translation + (to.translation - self.translation) * share,
            rotation: unit_quaternion(slerp(self.rotation.into(), to.rotation.into(), share)),
            scale: self.scale + (to.scale - self.scale) * share,
        }
    }
}
