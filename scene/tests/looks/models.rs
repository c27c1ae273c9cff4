//! glTF models: reading them, fitting them to boxes, and animating them.

use std::io::Write;
use std::path::Path;

use gamma_engine::prelude::*;
use gamma_engine::render::{Color, Image};
use gamma_render_headless::HeadlessRenderer;
use gamma_scene::look::model::Pose;
use gamma_scene::{AssetError, Assets};
use glam::{DVec3, Vec3};

use crate::perspective::{CAMERA, NO_SUN, SIZE, deep, instances, outline, scene};
use crate::play::{Play, look, meadow, view};

const FOX: &[u8] = include_bytes!("../../../levels/windfall/art/fox.glb");

/// A red triangle, 1 wide and 2 high, which `idle` holds at y = 0 and `Rig|Run` at y = 10.
const TRIANGLE: &str = r#"{
    "asset": { "version": "2.0" },
    "nodes": [{ "mesh": 0 }],
    "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 }, "material": 0 }] }],
    "materials": [{ "pbrMetallicRoughness": { "baseColorFactor": [1, 0, 0, 1] }, "doubleSided": true }],
    "buffers": [{ "uri": "a%20b.bin", "byteLength": 140 }],
    "bufferViews": [{ "buffer": 0, "byteLength": 140 }],
    "accessors": [
        { "bufferView": 0, "count": 3, "type": "VEC3", "componentType": 5126 },
        { "bufferView": 0, "byteOffset": 36, "count": 2, "type": "SCALAR", "componentType": 5126 },
        { "count": 2, "type": "VEC3", "componentType": 5126 },
        { "bufferView": 0, "byteOffset": 44, "count": 2, "type": "VEC3", "componentType": 5126 }
    ],
    "animations": [
        { "name": "idle", "samplers": [{ "input": 1, "output": 2 }],
          "channels": [{ "sampler": 0, "target": { "node": 0, "path": "translation" } }] },
        { "name": "Rig|Run", "samplers": [{ "input": 1, "output": 3, "interpolation": "LINEAR" }],
          "channels": [{ "sampler": 0, "target": { "node": 0, "path": "translation" } }] }
    ]
}"#;
const NUMBERS: [f32; 35] = [
    0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 2.0, 0.0, // Corners.
    0.0, 2.0, // Times.
    0.0, 10.0, 0.0, 0.0, 10.0, 4.0, // Places.
    0.0, 0.0, 0.0, 0.0, 10.0, 0.0, 0.0, 0.0,
    4.0, // A spline's first key, between its tangents.
    0.0, 0.0, 0.0, 0.0, 10.0, 0.0, 0.0, 0.0, 0.0, // Its second.
];

fn read(file: impl AsRef<[u8]>) -> Result<Assets, AssetError> {
    let (mut assets, buffer) = (Assets::default(), NUMBERS.map(f32::to_le_bytes).concat());
    assets.add_model("m", file.as_ref(), &mut |name| match name {
        "a b.bin" => Ok((name.into(), buffer.clone().into())),
        _ => Err(format!("cannot find `{name}`")),
    })?;
    Ok(assets)
}

fn wearing(assets: Assets, settings: &str, level: Level) -> Play {
    let look = deep(&format!("{NO_SUN}\ntemplates.m.model = 'm'\n{settings}"));
    assert_eq!(look.mistakes(&assets, &[]), []);
    Play::with_assets(vec![look], assets, Game::new([level]).unwrap())
}

/// A model on the box from (-2, -2) to (2, 2), seen from straight ahead and far away.
fn portrait(assets: Assets, template: &str) -> Image {
    let keys: String = template.lines().map(|line| format!("templates.m.{line}\n")).collect();
    let level = scene([Spec::at(-2, -2).size(4, 4).set("template", "m")]);
    wearing(assets, &format!("{CAMERA}\ncamera.fov = 1\ncamera.tilt = 0\n{keys}"), level)
        .picture(&view(SIZE[0], SIZE[1]))
}

/// Sharp corners may miss a pixel or two.
fn is_near(outline: [u32; 4], expected: [u32; 4]) -> bool {
    outline.iter().zip(expected).all(|(edge, other)| edge.abs_diff(other) <= 2)
}

fn walker(file: impl AsRef<[u8]>, settings: &str) -> Play {
    let mut level = meadow(60, 30.0);
    level.character(Spec::new().size(1, 2).set("template", "m").character());
    wearing(read(file).unwrap(), settings, level)
}

#[test]
fn a_model_is_fitted_to_its_box() {
    for (template, expected) in [
        ("fit = 'stretch'", [72, 36, 120, 84]),
        ("fit = 'natural'", [84, 36, 108, 84]),
        ("size = [9, 2]", [90, 60, 102, 84]),
        ("scale = [2, 0.5, 1]\noffset = [1, 2]", [84, 36, 132, 60]),
        ("rotation = 90\nanchor = [0, 1]", [72, 36, 168, 84]),
        ("rotation = [0, 60, 0]", [90, 36, 102, 84]),
    ] {
        let found =
            outline(&portrait(read(TRIANGLE).unwrap(), template), |it| it == Color::rgb(255, 0, 0));
        assert!(is_near(found, expected), "{template}: {found:?}");
    }
}

#[test]
fn a_background_can_be_a_model() {
    for (z, expected) in [("z = -5", [96, 36, 108, 60]), ("", [96, 20, 116, 60])] {
        let background =
            format!("template = 'm', left = 0, bottom = 0, width = 2, height = 4, {z}");
        let settings = format!(
            "{CAMERA}\ncamera.fov = 90\ncamera.tilt = 0\nbackground = [{{ {background} }}]"
        );
        let image =
            wearing(read(TRIANGLE).unwrap(), &settings, scene([])).picture(&view(SIZE[0], SIZE[1]));
        let found = outline(&image, |it| it == Color::rgb(255, 0, 0));
        assert!(is_near(found, expected), "{found:?}");
    }
}

#[test]
fn its_animation_is_chosen_by_state_and_blended_and_it_turns_to_face_its_way() {
    let mut play = walker(TRIANGLE, "");
    let mut after = |input, ticks| {
        let is_model = |it: &&gamma_engine::render::Instance| it.is_two_sided;
        let transform = instances(play.hold(input, ticks)).iter().find(is_model).unwrap().transform;
        (transform.translation.y, transform.transform_vector3(Vec3::Z).normalize())
    };
    let (standing, front) = after(Input::NONE, 5);
    assert!(standing == 1.0 && front.x > 0.9, "{standing} {front}");
    let (starting, front) = after(Input::LEFT, 4);
    assert!(starting > 2.0 && starting < 10.0 && front.z > 0.9, "{starting} {front}");
    let (running, front) = after(Input::LEFT, 20);
    assert!(running == 11.0 && front.x < -0.9, "{running} {front}");
}

#[test]
fn keys_are_joined_as_their_sampler_says() {
    let spline =
        TRIANGLE.replace(r#"44, "count": 2"#, r#"68, "count": 6"#).replace("LINEAR", "CUBICSPLINE");
    for (file, z) in [
        (TRIANGLE.into(), 1.0),
        (TRIANGLE.replace("LINEAR", "STEP"), 0.0),
        (spline, 2.0 * 4.0 * 0.25 * 0.5625),
    ] {
        let (assets, mut pose) = (read(file).unwrap(), Pose::default());
        let model = assets.model("m").unwrap();
        assert_eq!(model.find_animation("run"), Some((1, 2.0)));
        pose.set(model, [None, Some((1, 0.5))], 1.0);
        assert_eq!(pose.place_of(model.parts[0]).unwrap().translation, DVec3::new(0.0, 10.0, z));
    }
}

#[test]
fn a_warm_frame_allocates_nothing() {
    let mut play = walker(FOX, "light.a.attached = 'character'");
    let (mut renderer, start) = (HeadlessRenderer::new(), play.world.clone());
    let allocations = [0, 1].map(|_| {
        play.world.restore(&start);
        let counts = [Input::RIGHT, Input::LEFT | Input::JUMP].repeat(8).into_iter().map(|input| {
            play.world.step(&[input]);
            let draw = || play.presenter.draw(&mut renderer, &play.world, &view(64, 36)).unwrap();
            allocation_counter::measure(draw).count_total
        });
        counts.sum::<u64>()
    });
    assert!(allocations[0] > 0 && allocations[1] == 0, "{allocations:?}");
}

#[test]
fn past_the_limit_on_skinning_a_crowd_stands_at_rest() {
    let assets = read(FOX).unwrap();
    let skinned = 1_000_000 / assets.model("m").unwrap().primitives[0].size();
    let crowd =
        vec![Spec::at(0, 0).size(1, 1).set("template", "m").set("solid", false); skinned + 9];
    let all = instances(&mut wearing(assets, CAMERA, scene(crowd)));
    let meshes = std::collections::BTreeSet::from_iter(all.iter().map(|it| it.mesh.0));
    assert_eq!([all.len(), meshes.len()], [skinned + 9, skinned + 1]);
}

#[test]
fn in_a_flat_level_a_model_s_wearer_has_the_built_in_art() {
    let pictures = ["templates.m.model = 'm'", ""].map(|text| {
        let level = scene([Spec::at(0, 0).size(3, 2).set("template", "m").platform()]);
        Play::with_assets(vec![look(text)], read(TRIANGLE).unwrap(), Game::new([level]).unwrap())
            .picture(&view(64, 36))
    });
    assert!(pictures[0] == pictures[1]);
}

#[test]
fn a_template_s_mistakes_about_its_model_are_named() {
    for (keys, words) in [
        ("animations.run.tag = 'Sprint'", "no animation `Sprint`; it has `idle`, `Run`"),
        ("animations.run.speed = 0", "greater than 0"),
        ("fit = 'repeat'", "`stretch` or `natural`"),
    ] {
        let look = deep(&format!("templates.m = {{ model = 'm', {keys} }}"));
        let mistakes = look.mistakes(&read(TRIANGLE).unwrap(), &[]);
        assert!(mistakes.len() == 1 && mistakes[0].message.contains(words), "{mistakes:?}");
    }
}

#[test]
fn a_bad_file_is_refused_with_its_reason() {
    let many_nodes = format!(r#""nodes": [{}"#, "{},".repeat(4096));
    for (from, to, words) in [
        (r#""2.0""#, r#""3.0""#, "it is glTF 3.0"),
        (r#""nodes": ["#, r#""extensionsRequired": ["EXT_x"], "nodes": ["#, "needs `EXT_x`"),
        (r#""nodes": ["#, &many_nodes, "limit of 4096 nodes"),
        (r#""mesh": 0"#, r#""mesh": 0, "children": [0]"#, "its own ancestor"),
        (r#""POSITION": 0"#, r#""POSITION": 9"#, "no accessor 9"),
        (r#""POSITION": 0"#, r#""POSITION": 1"#, "wrong type"),
        (r#""POSITION": 0"#, r#""POSITION": 0, "NORMAL": 2"#, "one item for each vertex"),
        (r#""material": 0"#, r#""mode": 1"#, "no triangles"),
        (r#""count": 3"#, r#""count": 30"#, "past its view's end"),
        (r#"{ "count": 2"#, r#"{ "count": 18446744073709551615"#, "limit of 32000000 numbers"),
        (
            r#""buffer": 0,"#,
            r#""buffer": 0, "byteOffset": 18446744073709551615,"#,
            "past its buffer's end",
        ),
        ("a%20b.bin", "other.bin", "cannot find `other.bin`"),
        ("a%20b.bin", "https://example.com/a.bin", "keep that file beside it"),
        ("a%20b.bin", "data:;base64,!", "not base64"),
        ("{", "solid", "is not a glTF model"),
    ] {
        let message = read(TRIANGLE.replacen(from, to, 1)).unwrap_err().to_string();
        assert!(message.contains(words), "{words}: {message}");
    }
    assert!(read(format!("\u{feff}{}", TRIANGLE.replace('\n', "\r\n"))).is_ok());
    for length in [4, 11, 12, 19, 100, FOX.len() - 1] {
        assert!(read(&FOX[..length]).unwrap_err().to_string().contains("cut short"), "{length}");
    }
    assert!(read([b"glTF\x02\0\0\0\0\0\0\0", &FOX[12..]].concat()).is_err());
}

#[test]
fn a_small_file_that_asks_for_much_work_is_refused() {
    let list = |item: &str, count| vec![item; count].join(",");
    // An accessor with no view is all zeros, and takes no room.
    let file = |rest: String| {
        format!(
            r#"{{ "asset": {{ "version": "2.0" }}, {rest}, "accessors": [
                {{ "count": 3, "type": "VEC3", "componentType": 5126 }},
                {{ "count": 3, "type": "VEC4", "componentType": 5126 }},
                {{ "count": 1000003, "type": "SCALAR", "componentType": 5121 }},
                {{ "count": 200000, "type": "SCALAR", "componentType": 5121 }}] }}"#
        )
    };
    let mesh = |primitives: String| {
        format!(
            r#""nodes": [{{ "mesh": 0, "skin": 0 }}], "meshes": [{{ "primitives": [{primitives}] }}]"#
        )
    };
    let strip = |indices| {
        format!(r#"{{ "attributes": {{ "POSITION": 0 }}, "mode": 5, "indices": {indices} }}"#)
    };
    let skinned = r#"{ "attributes": { "POSITION": 0, "JOINTS_0": 1, "WEIGHTS_0": 1 } }"#;
    let skins = format!(r#""skins": [{{ "joints": [{}] }}]"#, list("0", 4096));
    let animations = list(r#"{ "channels": [], "samplers": [] }"#, 4097);
    for (rest, ending) in [
        (mesh(strip(2)), "1000000 triangles"),
        // The third, which names no accessor, is not reached.
        (mesh([3, 3, 9].map(strip).join(",")), "1000000 triangles or vertices"),
        (mesh(list(skinned, 245)), "1000000 joints in all its parts"),
        (format!(r#""nodes": [{{}}], "animations": [{animations}]"#), "4096 animations"),
    ] {
        let message = read(file(format!("{skins}, {rest}"))).unwrap_err().to_string();
        assert!(message.ends_with(ending), "{ending}: {message}");
    }
}

#[test]
fn an_image_that_is_named_again_and_again_counts_each_time() {
    let numbered =
        |item: &str| Vec::from_iter((0..30).map(|at| item.replace('#', &at.to_string()))).join(",");
    let file = format!(
        r#"{{ "asset": {{ "version": "2.0" }}, "nodes": [{{ "mesh": 0 }}],
            "accessors": [{{ "count": 3, "type": "VEC3", "componentType": 5126 }}],
            "meshes": [{{ "primitives": [{}] }}], "materials": [{}], "textures": [{}], "images": [{}] }}"#,
        numbered(r#"{ "attributes": { "POSITION": 0 }, "material": # }"#),
        numbered(r#"{ "pbrMetallicRoughness": { "baseColorTexture": { "index": # } } }"#),
        numbered(r#"{ "source": # }"#),
        numbered(r#"{ "uri": "a.png" }"#),
    );
    let mut image = include_bytes!("../../../levels/windfall/art/lawn.png").to_vec();
    image.resize(10_000_000, 0);
    let mut beside = |name: &str| Ok((name.into(), image[..].into()));
    let error = Assets::default().add_model("m", file.as_bytes(), &mut beside).unwrap_err();
    assert!(error.to_string().contains("256000000 bytes"), "{error}");
}

#[test]
fn no_changed_digit_makes_a_panic() {
    let (mut random, mut loaded) = (fastrand::Rng::with_seed(1), 0);
    let digits: Vec<_> =
        TRIANGLE.match_indices(|it: char| it.is_ascii_digit()).map(|it| it.0).collect();
    for _ in 0..500 {
        let mut file = TRIANGLE.as_bytes().to_vec();
        file[digits[random.usize(..digits.len())]] = random.u8(b'0'..=b'9');
        if let Ok(assets) = read(file) {
            Pose::default().set(assets.model("m").unwrap(), [Some((0, 0.3)), Some((1, 9.0))], 0.5);
            loaded += 1;
        }
    }
    assert!((50..450).contains(&loaded), "{loaded}");
}

#[test]
fn other_people_s_models_load_and_look_right() {
    let folder = Path::new("/usr/share/assimp/models");
    if !folder.exists() {
        assert!(
            std::env::var_os("CI").is_none() || !cfg!(target_os = "linux"),
            "CI needs assimp-testmodels"
        );
        return writeln!(std::io::stderr(), "skipped: assimp-testmodels is not installed").unwrap();
    }
    let open = |name: &str| {
        let (path, mut assets) = (folder.join(name), Assets::default());
        let bytes = |path| std::fs::read(path).map_err(|error| error.to_string());
        let mut beside = |name: &str| Ok((name.into(), bytes(path.with_file_name(name))?.into()));
        assets.add_model("m", &bytes(path.clone()).unwrap(), &mut beside).map(|()| assets)
    };
    let picture = |name: &str| portrait(open(&format!("glTF2/{name}")).unwrap(), "fit = 'stretch'");

    // One box, stored in four ways. Its picture has a blue sky over green hills.
    let cube = picture("BoxTextured-glTF/BoxTextured.gltf");
    let [sky, hills] = [cube.pixel(100, 44).0, cube.pixel(96, 76).0];
    assert!(
        sky[2] > sky[1] && sky[1] > sky[0] && hills[1] > hills[0].max(hills[2]),
        "{sky:?} {hills:?}"
    );
    for name in [
        "Binary/BoxTextured.glb",
        "Embedded/BoxTextured.gltf",
        "pbrSpecularGlossiness/BoxTextured.gltf",
    ] {
        assert!(picture(&format!("BoxTextured-glTF-{name}")) == cube, "{name}");
    }
    // One square, as strips, fans and triangles, with each kind of index.
    let mode = |number: u8| {
        format!("glTF-Asset-Generator/Mesh_PrimitiveMode/Mesh_PrimitiveMode_{number:02}.gltf")
    };
    for number in [4, 5, 6, 11, 12, 13, 14, 15] {
        let white =
            picture(&mode(number)).pixels().iter().filter(|&&it| it == Color::WHITE).count();
        assert_eq!(white, 48 * 48, "{number}");
    }
    for name in [
        "2CylinderEngine-glTF-Binary/2CylinderEngine.glb",
        "BoxBadNormals-glTF-Binary/BoxBadNormals.glb",
        "textureTransform/TextureTransformTest.gltf",
    ] {
        let found = outline(&picture(name), |it| it != Color::BLACK);
        assert!(is_near(found, [72, 36, 120, 84]), "{name}: {found:?}");
    }
    // An upright strip, whose top its skin bends over.
    let (assets, mut pose) = (open("glTF2/simple_skin/simple_skin.gltf").unwrap(), Pose::default());
    let model = assets.model("m").unwrap();
    pose.set(model, [None, Some((0, 1.0))], 1.0);
    let [low, high] = pose.bounds(model);
    assert!(model.bounds[1].y == 2.0 && high.y < 1.6 && low.x < -0.4, "{low} {high}");

    for (name, words) in [
        ("glTF/CesiumMilkTruck/CesiumMilkTruck.gltf", "export it as glTF 2.0"),
        ("glTF/BoxTextured-glTF-Binary/BoxTextured.glb", "export it as glTF 2.0"),
        ("glTF2/draco/2CylinderEngine.gltf", "KHR_draco_mesh_compression"),
        ("glTF2/BoxWithInfinites-glTF-Binary/BoxWithInfinites.glb", "not finite"),
        ("glTF2/IndexOutOfRange/IndexOutOfRange.gltf", "vertex 255 of 24"),
        ("glTF2/RecursiveNodes/RecursiveNodes.gltf", "its own ancestor"),
        ("glTF2/wrongTypes/badUint.gltf", "line 128"),
    ] {
        let message = open(name).unwrap_err().to_string();
        assert!(message.contains(words), "{name}: {message}");
    }
}

/// A file of one-sided red triangles like [`TRIANGLE`], with these `nodes` and the `rest` of its keys.
/// Mesh 1 is bound to one joint, and sampler input 1 with output 2 holds a scale of 1.
fn rigged(nodes: &str, rest: &str) -> Assets {
    let file = format!(
        r#"{{ "asset": {{ "version": "2.0" }}, "nodes": [{nodes}], {rest},
        "meshes": [
            {{ "primitives": [{{ "attributes": {{ "POSITION": 0 }}, "material": 0 }}] }},
            {{ "primitives": [{{ "attributes": {{ "POSITION": 0, "JOINTS_0": 3, "WEIGHTS_0": 4 }}, "material": 0 }}] }}
        ],
        "materials": [{{ "pbrMetallicRoughness": {{ "baseColorFactor": [1, 0, 0, 1] }} }}],
        "buffers": [{{ "uri": "b", "byteLength": 96 }}],
        "bufferViews": [{{ "buffer": 0, "byteLength": 96 }}],
        "accessors": [
            {{ "bufferView": 0, "count": 3, "type": "VEC3", "componentType": 5126 }},
            {{ "bufferView": 0, "count": 1, "type": "SCALAR", "componentType": 5126 }},
            {{ "bufferView": 0, "byteOffset": 36, "count": 1, "type": "VEC3", "componentType": 5126 }},
            {{ "count": 3, "type": "VEC4", "componentType": 5121 }},
            {{ "bufferView": 0, "byteOffset": 48, "count": 3, "type": "VEC4", "componentType": 5126 }}
        ] }}"#
    );
    let numbers = [&NUMBERS[..9], &[1.0; 3], &[1.0, 0.0, 0.0, 0.0].repeat(3)].concat();
    let buffer: Vec<_> = numbers.into_iter().flat_map(f32::to_le_bytes).collect();
    let mut assets = Assets::default();
    let mut beside = |name: &str| Ok((name.into(), buffer.clone().into()));
    assets.add_model("m", file.as_bytes(), &mut beside).unwrap();
    assets
}

#[test]
fn a_skinned_mesh_is_mirrored_by_its_joints_and_not_by_its_own_node() {
    let skin = r#""skins": [{ "joints": [2] }]"#;
    let picture = |root: i32, own: i32, mesh: &str| {
        let nodes = format!(
            r#"{{ "children": [1, 2], "scale": [{root}, 1, 1] }}, {{ {mesh}, "scale": [{own}, 1, 1] }}, {{}}"#
        );
        portrait(rigged(&nodes, skin), "fit = 'natural'")
    };
    for (root, own) in [(-1, 1), (-1, -1), (1, -1)] {
        let skinned = picture(root, own, r#""mesh": 1, "skin": 0"#);
        let found = outline(&skinned, |it| it == Color::rgb(255, 0, 0));
        assert!(is_near(found, [84, 36, 108, 84]), "{root}, {own}: {found:?}");
        assert!(skinned == picture(root, 1, r#""mesh": 0"#), "{root}, {own}");
    }
}

#[test]
fn a_node_that_is_hidden_at_rest_is_measured_as_it_is_usually_seen() {
    let showing_first_node = |names: &[&str]| {
        let keys = r#""samplers": [{ "input": 1, "output": 2 }],
            "channels": [{ "sampler": 0, "target": { "node": 0, "path": "scale" } }]"#;
        let all = Vec::from_iter(names.iter().map(|it| format!(r#"{{ "name": "{it}", {keys} }}"#)));
        format!(r#""animations": [{}]"#, all.join(","))
    };
    let hidden = r#"{ "mesh": 0, "scale": [0, 0, 0] }"#;
    let above_another = &format!(r#"{hidden}, {{ "mesh": 0, "translation": [0, -5, 0] }}"#);
    for (nodes, animations, height) in [
        (hidden, &["idle"][..], 2.0),
        (hidden, &["run", "jump"], 2.0),
        (r#"{ "mesh": 0, "scale": [1, 0.0001, 1] }"#, &["idle"], 2.0),
        (r#"{ "mesh": 0, "scale": [0.5, 0.5, 0.5] }"#, &["idle"], 1.0),
        (above_another, &["run", "idle"], 7.0),
        (above_another, &["run", "jump"], 2.0),
    ] {
        let assets = rigged(nodes, &showing_first_node(animations));
        let [low, high] = assets.model("m").unwrap().bounds;
        assert_eq!(high.y - low.y, height, "{nodes} {animations:?}");
    }
    let image = portrait(rigged(hidden, &showing_first_node(&["idle"])), "fit = 'natural'");
    let found = outline(&image, |it| it == Color::rgb(255, 0, 0));
    assert!(is_near(found, [84, 36, 108, 84]), "{found:?}");
}
