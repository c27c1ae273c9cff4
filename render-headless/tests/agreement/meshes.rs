//! The rasteriser against the cases for meshes, and those cases against mistakes.

use fearless_simd::Level;
use gamma_render::conformance::{self, Features, Reference};
use gamma_render::*;
use gamma_render_headless::HeadlessRenderer;
use glam::{Affine2, Affine3, UVec2, Vec2, Vec3};

#[test]
fn conforms() {
    conformance::run_meshes(&mut HeadlessRenderer::new()).unwrap();
}

/// Of the pictures of some random frames.
fn digest(level: Level) -> u32 {
    let [mut renderer, mut twin] = [(); 2].map(|()| HeadlessRenderer::for_tests(level, true));
    let mut digest = 0u32;
    for (features, seeds) in [(Features::Meshes, 0..10), (Features::Extreme, 0..30)] {
        for seed in seeds {
            let pair: [&mut dyn RenderHelper; 2] = [&mut renderer, &mut twin];
            conformance::agree(pair, features, seed..seed + 1, Tolerance::EXACT).unwrap();
            let mix = |digest: u32, &pixel| digest.wrapping_mul(31).wrapping_add(pixel);
            digest = renderer.pixels().iter().fold(digest, mix);
        }
    }
    digest
}

/// The number is the same on every architecture. It changes when a rule or the random frames do.
#[test]
fn every_level_gives_the_same_bytes() {
    for level in super::levels() {
        assert_eq!(digest(level), 3_685_713_666, "{level:?}");
    }
}

/// A card for each pixel, in a colour that tells its number.
fn mosaic(size: UVec2) -> (Frame, Image) {
    let color = |x, y| Color::rgb(x as u8, y as u8, 9);
    let card = |number| {
        let (x, y) = (number % size.x, number / size.x);
        let center =
            (UVec2::new(x, y).as_vec2() + 0.5 - size.as_vec2() / 2.0) * Vec2::new(1.0, -1.0);
        let transform = Affine3::from_translation(center.extend(0.0));
        Instance { tint: color(x, y), ..Instance::new(MeshId(0), transform) }
    };
    let camera = Camera { position: Vec3::Z * size.y as f32 / 2.0, near: 0.1, ..Camera::default() };
    let instances = (0..size.x * size.y).map(card).collect();
    let perspective = Some(Perspective { camera, instances, ..Perspective::default() });
    (Frame { size, perspective, ..Frame::default() }, Image::from_fn(size.x, size.y, color))
}

/// The last has more faces than can wait to be shaded.
#[test]
fn frames_of_any_size_show_every_triangle() {
    let mut renderer = HeadlessRenderer::new();
    renderer.set_mesh(MeshId(0), &Mesh::card()).unwrap();
    for size in [[1, 1], [2, 7], [5, 3], [8, 8], [3, 1], [259, 257]] {
        let (frame, expected) = mosaic(size.into());
        renderer.draw(&frame).unwrap();
        assert!(renderer.read_pixels().unwrap() == expected, "{size:?}");
    }
}

#[test]
fn a_warm_frame_allocates_nothing_though_its_mesh_is_set_again() {
    let (mut renderer, card) = (HeadlessRenderer::new(), Mesh::card());
    let (mut frame, _) = mosaic(UVec2::new(20, 10));
    let view = frame.perspective.as_mut().unwrap();
    view.lamps.push(Lamp::Directional { direction: Vec3::NEG_ONE, color: Vec3::ONE });
    view.shadows = Some(Bounds { center: Vec3::ZERO, half_size: Vec3::splat(10.0) });
    let [cold, warm] = [(); 2].map(|()| {
        let draw = || renderer.set_mesh(MeshId(0), &card).and(renderer.draw(&frame)).unwrap();
        allocation_counter::measure(draw).count_total
    });
    assert!(cold > 0);
    assert_eq!(warm, 0);
}

#[test]
fn shadows_stay_still_while_their_bounds_move() {
    let mut renderer = HeadlessRenderer::new();
    renderer.set_mesh(MeshId(0), &Mesh::card()).unwrap();
    let transforms =
        [Affine3::from_scale(Vec3::splat(30.0)), Affine3::from_translation(Vec3::Z * 3.0)];
    let mut picture = |shadows| {
        let perspective = Some(Perspective {
            camera: Camera { fov: 0.5, ..Camera::default() },
            instances: transforms.map(|it| Instance::new(MeshId(0), it)).into(),
            ambient: Vec3::ZERO,
            lamps: vec![Lamp::Directional {
                direction: Vec3::new(0.3, -0.3, -1.0),
                color: Vec3::ONE,
            }],
            shadows,
            fog: None,
        });
        renderer.draw(&Frame { size: UVec2::splat(64), perspective, ..Frame::default() }).unwrap();
        renderer.read_pixels().unwrap()
    };
    let around = |center, half_size| Some(Bounds { center, half_size: Vec3::splat(half_size) });
    let first = picture(around(Vec3::ZERO, 40.0));
    let mut change = |shadows| Difference::between(&first, &picture(shadows)).unwrap().largest();
    assert!(change(around(Vec3::new(1.234, -0.567, 0.89), 40.0)) <= 1);
    assert!(change(around(Vec3::ZERO, 43.0)) > 20, "texels of another size must show");
}

#[test]
fn too_large_a_mesh_is_refused() {
    let mesh = Mesh { triangles: vec![[0; 3]; Mesh::MAX_LEN + 1], ..Mesh::card() };
    let error = HeadlessRenderer::new().set_mesh(MeshId(0), &mesh).unwrap_err();
    let message = "a mesh of 4 vertices and 2097153 triangles is over the limit of 2097152";
    assert_eq!(error.to_string(), message);
}

#[test]
fn a_backend_that_knows_only_quads_says_so() {
    let error = Reference::default().set_mesh(MeshId(0), &Mesh::card()).unwrap_err();
    let message =
        "the `reference` backend draws only flat quads, and cannot draw meshes in perspective";
    assert_eq!(error.to_string(), message);
    assert_eq!(Reference::default().draw(&mosaic(UVec2::ONE).0), Err(error));
}

/// A mistake on the way in.
#[derive(Clone, Copy)]
enum Mistake {
    Mesh(fn(&mut Mesh)),
    Frame(fn(&mut Frame)),
    View(fn(&mut Perspective)),
    Instance(fn(&mut Instance)),
    Lamp(fn(&mut Lamp)),
}

struct Broken<'a>(&'a mut HeadlessRenderer, Mistake);

impl RenderHelper for Broken<'_> {
    fn name(&self) -> &str {
        "broken"
    }

    fn set_texture(&mut self, id: TextureId, image: &Image) -> Result<(), RenderError> {
        self.0.set_texture(id, image)
    }

    fn set_mesh(&mut self, id: MeshId, mesh: &Mesh) -> Result<(), RenderError> {
        let mut mesh = mesh.clone();
        if let Mistake::Mesh(spoil) = self.1 {
            spoil(&mut mesh);
        }
        self.0.set_mesh(id, &mesh)
    }

    fn draw(&mut self, frame: &Frame) -> Result<(), RenderError> {
        let mut frame = frame.clone();
        let view = frame.perspective.as_mut().expect("every case has meshes");
        match self.1 {
            Mistake::Mesh(_) => {}
            Mistake::View(spoil) => spoil(view),
            Mistake::Instance(spoil) => view.instances.iter_mut().for_each(spoil),
            Mistake::Lamp(spoil) => view.lamps.iter_mut().for_each(spoil),
            Mistake::Frame(spoil) => spoil(&mut frame),
        }
        self.0.draw(&frame)
    }

    fn read_pixels(&mut self) -> Result<Image, RenderError> {
        self.0.read_pixels()
    }
}

/// Moves each vertex along its line of sight to one depth, as if `w` were ignored.
fn flatten(mesh: &mut Mesh) {
    for Vertex { position, .. } in &mut mesh.vertices {
        *position = (position.truncate() * 10.0 / (10.0 - position.z)).extend(0.0);
    }
}

/// Each case, and a mistake that it is meant for.
#[rustfmt::skip]
const MISTAKES: &[(&str, Mistake)] = &[
    ("shared edges", Mistake::Mesh(|mesh| _ = mesh.triangles.swap_remove(60))),
    ("shared edges", Mistake::Mesh(|mesh| mesh.triangles.push(mesh.triangles[60]))),
    ("the near plane", Mistake::View(|view| view.camera.near = 2.5)),
    ("depth", Mistake::Instance(|it| it.alpha = AlphaMode::Blend)),
    ("sides", Mistake::Instance(|it| it.is_two_sided = true)),
    ("sides", Mistake::Instance(|it| it.is_two_sided = false)),
    ("the camera", Mistake::View(|view| view.camera.fov *= 1.1)),
    ("the camera", Mistake::View(|view| view.camera.shift = Vec2::ZERO)),
    ("quads behind and on top", Mistake::Frame(|frame| frame.lighting.lit_quads = 2)),
    ("perspective-correct textures", Mistake::Mesh(flatten)),
    ("vertex colours", Mistake::Mesh(flatten)),
    ("sources of meshes", Mistake::Instance(|it| it.source.x = 2)),
    ("sources of meshes", Mistake::Mesh(|mesh| mesh.vertices[0].source.width = 0)),
    ("the edges of a card", Mistake::Instance(|it| it.uv_transform.translation.x += 0.005)),
    ("cut-outs", Mistake::Instance(|it| it.alpha = AlphaMode::Opaque)),
    ("blended instances", Mistake::View(|view| view.instances.reverse())),
    ("blended texels", Mistake::Instance(|it| it.alpha = it.alpha.min(AlphaMode::Cutout))),
    ("directional lamps", Mistake::View(|view| view.lamps.truncate(2))),
    ("point lamps", Mistake::Lamp(|lamp| if let Lamp::Point { radius, .. } = lamp { *radius *= 1.05 })),
    ("spot lamps", Mistake::Lamp(|lamp| if let Lamp::Spot { spread, .. } = lamp { *spread -= 0.02 })),
    ("normals", Mistake::Instance(|it| it.transform.matrix3.z_axis /= 2.0)),
    ("kinds of shading", Mistake::Instance(|it| it.shading = Shading::Even)),
    ("shadows", Mistake::View(|view| view.shadows = None)),
    ("shadows", Mistake::Instance(|it| it.casts_shadow = true)),
    ("shadows", Mistake::View(|view| view.lamps.reverse())),
    ("shadows of blended instances", Mistake::Instance(|it| it.casts_shadow &= it.alpha != AlphaMode::Blend)),
    ("shadows on distant things", Mistake::View(|view| view.shadows = None)),
    ("fog", Mistake::View(|view| view.fog.iter_mut().for_each(|fog| fog.end += 1.0))),
    ("fog", Mistake::Instance(|it| it.is_fogged = true)),
    ("replacing a mesh", Mistake::Mesh(|mesh| mesh.triangles = Mesh::card().triangles)),
    ("refusals of meshes", Mistake::Instance(|it| it.mesh = MeshId(0))),
    ("instances that make no sense", Mistake::Instance(|it| it.uv_transform = Affine2::IDENTITY)),
];

#[test]
fn every_case_catches_its_mistakes() {
    let mut renderer = HeadlessRenderer::new();
    for (name, case) in conformance::mesh_cases() {
        let mut mistakes = MISTAKES.iter().filter(|it| it.0 == name).peekable();
        assert!(mistakes.peek().is_some(), "{name} has no mistake");
        for (number, &(_, mistake)) in mistakes.enumerate() {
            assert!(case(&mut Broken(&mut renderer, mistake)).is_err(), "{name}, mistake {number}");
        }
    }
}
