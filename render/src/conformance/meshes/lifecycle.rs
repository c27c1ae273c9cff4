//! The meshes that a backend keeps, and what it refuses or leaves out.

use super::*;
use crate::{Camera, Lamp};

pub(super) const CASES: &[Case] = &[
    ("replacing a mesh", replacing),
    ("refusals of meshes", refusals),
    ("instances that make no sense", nonsense),
];

fn replacing(backend: Backend) -> Outcome {
    let instance = Instance::new(SHAPE, Affine3::IDENTITY);
    for (side, triangles) in [(4.0, 2), (12.0, 2), (12.0, 0), (8.0, 2)] {
        let mut card = Mesh::card();
        card.vertices.iter_mut().for_each(|vertex| vertex.position *= side);
        card.triangles.truncate(triangles);
        backend.set_mesh(SHAPE, &card)?;
        expect_view(backend, perspective(&[instance]), |ray| {
            Vec3::splat((triangles > 0 && hits(ray, &square([0.0; 3], side, RED))).into())
        })?;
    }
    Ok(())
}

/// After each refusal, the backend still draws, with the mesh that it had.
fn refusals(backend: Backend) -> Outcome {
    let (seen, unseen) = (square([0.0; 3], 8.0, RED), square([0.0, 0.0, 99.0], 1.0, RED));
    backend.set_mesh(CARD, &Mesh::card())?;
    let results = [
        backend.draw(&frame_of(perspective(&[Instance { mesh: MeshId(4321), ..unseen }]))),
        backend.draw(&frame_of(perspective(&[Instance { texture: TextureId(4321), ..unseen }]))),
        backend.set_mesh(CARD, &Mesh { triangles: vec![[0, 1, 4]], ..Mesh::card() }),
    ];
    use RenderError::{BadMesh, UnknownMesh, UnknownTexture};
    if !matches!(results, [Err(UnknownMesh(_)), Err(UnknownTexture(_)), Err(BadMesh(_))]) {
        let asked = "an unknown mesh, an unknown texture and an index with no vertex";
        return Err(ConformanceError::new(format!("{asked} gave {results:?}"), None));
    }
    let expected = traced(|ray| rgb(RED) * f32::from(hits(ray, &seen)));
    expect(backend, &frame_of(perspective(&[seen])), &expected, Tolerance::MESHES)
}

/// An instance or a lamp with a number that is not finite is left out. Such a camera sees nothing.
fn nonsense(backend: Backend) -> Outcome {
    let good = square([0.0; 3], 8.0, RED);
    for number in [f32::NAN, f32::INFINITY] {
        let mut bad = [square([0.0, 0.0, 1.0], 90.0, GREEN); 3];
        bad[0].transform.translation.x = number;
        bad[1].transform.matrix3.z_axis.z = number;
        bad[2].uv_transform.translation.y = number;
        let mut view = perspective(&[good, bad[0], bad[1], bad[2]]);
        view.lamps.push(Lamp::Directional { direction: Vec3::NEG_Z, color: Vec3::splat(number) });
        view.lamps.push(Lamp::Point { position: Vec3::Z, radius: number, color: Vec3::NEG_ONE });
        expect_view(backend, view.clone(), |ray| rgb(RED) * f32::from(hits(ray, &good)))?;
        view.camera = Camera { fov: number, ..view.camera };
        expect_view(backend, view, |_| Vec3::ZERO)?;
    }
    Ok(())
}
