//! Games in perspective, and Windfall, the one in `levels/windfall`.

use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::folder::{Folder, LEVEL, Ran};

const ONE_LINE: &str = "[camera]\nprojection = 'perspective'\n";

fn shipped(game: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("levels").join(game)
}

#[test]
fn windfall_has_no_mistakes_and_passes_its_own_scenario() {
    let (folder, game) = (Folder::new(), shipped("windfall"));
    assert_eq!(Ran::from(folder.command("check").arg(&game)).exits(0).err, "");
    Ran::from(folder.command("test").arg(&game)).exits(0);
}

#[cfg(feature = "wgpu")]
#[test]
fn windfall_looks_the_same_on_both_backends() {
    use std::io::Write;

    use gamma::engine::render::{Color, Difference, Image, Tolerance};

    if let Err(error) = gamma::render_wgpu::WgpuRenderer::offscreen() {
        assert!(std::env::var_os("CI").is_none(), "CI must have a wgpu adapter: {error}");
        return writeln!(std::io::stderr(), "skipped the comparison with wgpu: {error}").unwrap();
    }
    let (folder, game) = (Folder::new(), shipped("windfall"));
    let [cpu, gpu] = ["headless", "wgpu"].map(|name| {
        let mut command = folder
            .command(&format!("render --renderer {name} --ticks 150 --size 427x240 -o a.png"));
        Ran::from(command.arg(&game).arg("--inputs").arg(game.join("tests/playthrough.tape")))
            .exits(0);
        let picture = image::open(folder.path("a.png")).unwrap().into_rgba8();
        Image::from_fn(427, 240, |x, y| Color(picture.get_pixel(x, y).0))
    });
    assert!(Difference::between(&cpu, &gpu).unwrap().is_within(Tolerance::MESHES));
}

#[test]
fn one_line_changes_foxfire_s_pictures_and_not_one_tick_of_its_play() {
    let folder = Folder::new();
    let game = shipped("game");
    for file in walkdir::WalkDir::new(&game).into_iter().flatten().filter(|it| it.path().is_file())
    {
        let name = file.path().strip_prefix(&game).unwrap().to_str().unwrap();
        folder.write(name, fs::read(file.path()).unwrap());
    }
    let play = || {
        let inputs = ". --inputs tests/playthrough.tape --ticks 600";
        folder.gamma(&format!("render {inputs} --size 96x54 -o a.png")).exits(0);
        (
            folder.gamma(&format!("run {inputs} --trace")).json(),
            fs::read(folder.path("a.png")).unwrap(),
        )
    };
    let flat = play();
    folder.edit("game.toml", "[camera]\n", ONE_LINE);
    let deep = play();
    assert!(flat.0.len() >= 600 && flat.0[599].get("hash").is_some());
    assert!(flat.0 == deep.0 && flat.1 != deep.1);
}

/// A game whose character is a triangle, with its corners in the file that `uri` names.
fn game_with_model(uri: &str) -> Folder {
    let folder = Folder::new();
    let model = serde_json::json!({
        "asset": { "version": "2.0" },
        "nodes": [{ "mesh": 0 }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
        "buffers": [{ "uri": uri, "byteLength": 36 }],
        "bufferViews": [{ "buffer": 0, "byteLength": 36 }],
        "accessors": [{ "bufferView": 0, "count": 3, "type": "VEC3", "componentType": 5126 }],
    });
    let corners = [0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0].map(f32::to_le_bytes).concat();
    let game = format!(
        "levels = ['a.toml']\ncharacter.template = 'm'\ntemplates.m.model = 'art/m.gltf'\n{ONE_LINE}"
    );
    folder.write("game/game.toml", game).write("game/a.toml", LEVEL);
    folder.write("game/art/m.gltf", model.to_string());
    folder.write("game/data/the corners.bin", &corners).write("outside.bin", &corners);
    folder
}

#[test]
fn the_files_that_a_model_names_are_packed_under_the_usual_rules() {
    let folder = game_with_model("../data/the%20corners.bin");
    folder.gamma("pack game").exits(0).prints("m.gltf").prints("the corners.bin");
    fs::remove_dir_all(folder.path("game")).unwrap();
    let mut packed = Command::new(folder.path(&format!("dist/game{EXE_SUFFIX}")));
    Ran::from(packed.args(["render", "--size", "32x18", "-o"]).arg(folder.path("a.png"))).exits(0);

    game_with_model("../../outside.bin")
        .gamma("pack game")
        .exits(2)
        .complains("leaves the game's folder");
    let checked = game_with_model("gone.bin").gamma("check game");
    checked.exits(2).complains("m.gltf` cannot be used: cannot find").complains("game.toml:3");
}
