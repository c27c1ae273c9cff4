//! What `pack --web` writes. `tools/web/run` builds real players, and plays them in a browser.

use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::Command;

use gamma_output::WEB_MARK;
use image::codecs::jpeg::JpegEncoder;
use tempfile::TempDir;

use crate::folder::{Folder, LEVEL, Ran};

/// A release whose players are only words, on a machine with no Rust.
struct Release(Folder, TempDir);

impl Release {
    fn new() -> Self {
        // It is on the disk that the program is on, so that it can link to it.
        let release = Self(Folder::meadow(), TempDir::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap());
        fs::hard_link(env!("CARGO_BIN_EXE_gamma"), release.program()).unwrap();
        fs::create_dir(release.players()).unwrap();
        for name in ["flat", "all-formats", "perspective", "full"]
            .map(|it| [format!("{it}.js"), format!("{it}.wasm")])
            .as_flattened()
        {
            let player = format!("{name} {WEB_MARK} {}", env!("CARGO_PKG_VERSION"));
            fs::write(release.players().join(name), player).unwrap();
        }
        release
    }

    fn program(&self) -> PathBuf {
        self.1.path().join(format!("gamma{EXE_SUFFIX}"))
    }

    fn players(&self) -> PathBuf {
        self.1.path().join("web-players")
    }

    fn gamma(&self, arguments: &str) -> Ran {
        let mut command = Command::new(self.program());
        command.env("PATH", "").env("GAMMA_CACHE", self.0.path("cache"));
        Ran::from(command.args(arguments.split_whitespace()).current_dir(self.0.path("")))
    }
}

#[test]
fn the_zip_has_the_folder_at_its_root_and_the_name_stays_text() {
    let release = Release::new();
    release.0.write("game/own.toml", LEVEL);
    release.0.write("game/game.toml", "name = '</title><b>{{game}}&'\nlevels = ['own.toml']");
    release.gamma("pack game --web").exits(0).prints("game-web.zip");
    let page = release.0.read("dist/game-web/index.html");
    assert!(page.contains("<title>&lt;/title&gt;&lt;b&gt;{{game}}&amp;</title>"), "{page}");

    let zip = fs::File::open(release.0.path("dist/game-web.zip")).unwrap();
    let mut zip = zip::ZipArchive::new(zip).unwrap();
    assert_eq!(zip.len(), 4);
    for name in ["index.html", "player.js", "player.wasm", "game.bin"] {
        let mut bytes = Vec::new();
        zip.by_name(name).unwrap().read_to_end(&mut bytes).unwrap();
        assert_eq!(bytes, fs::read(release.0.path("dist/game-web").join(name)).unwrap());
    }
}

#[test]
fn a_game_gets_the_least_player_that_plays_it() {
    let release = Release::new();
    let map = concat!(env!("CARGO_MANIFEST_DIR"), "/levels/editors");
    for name in ["garden.tmx", "tiles.tsx", "tiles.png"] {
        release.0.write(name, fs::read(Path::new(map).join(name)).unwrap());
    }
    image::RgbImage::new(8, 8).save(release.0.path("sky.jpg")).unwrap();
    release.0.write("photo.toml", format!("background = [{{ image = 'sky.jpg' }}]\n{LEVEL}"));
    release.0.write("deep.toml", format!("camera.projection = 'perspective'\n{LEVEL}"));
    release.0.write(
        "both.toml",
        format!("camera.projection = 'perspective'\n{}", release.0.read("photo.toml")),
    );
    for (level, edition) in [
        ("meadow.toml", "flat"),
        ("garden.tmx", "all-formats"),
        ("photo.toml", "all-formats"),
        ("deep.toml", "perspective"),
        ("both.toml", "full"),
    ] {
        release.gamma(&format!("pack {level} --web -o out")).exits(0);
        assert!(release.0.read("out/player.wasm").starts_with(edition), "{level}");
    }
}

#[test]
fn a_jpeg_inside_a_model_gets_a_player_that_reads_it() {
    let release = Release::new();
    // The image does not begin the file.
    let mut buffer = vec![0; 4];
    JpegEncoder::new(&mut buffer).encode_image(&image::RgbImage::new(8, 8)).unwrap();
    let model = serde_json::json!({
        "asset": { "version": "2.0" },
        "nodes": [{ "mesh": 0 }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 }, "material": 0 }] }],
        "accessors": [{ "count": 3, "type": "VEC3", "componentType": 5126 }],
        "materials": [{ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } } }],
        "textures": [{ "source": 0 }],
        "images": [{ "bufferView": 0, "mimeType": "image/jpeg" }],
        "bufferViews": [{ "buffer": 0, "byteOffset": 4, "byteLength": buffer.len() - 4 }],
        "buffers": [{ "uri": "m.bin", "byteLength": buffer.len() }],
    });
    let look = "camera.projection = 'perspective'\ntemplates.m.model = 'm.gltf'";
    release.0.write("m.bin", buffer).write("m.gltf", model.to_string());
    release.0.write("deep.toml", format!("{look}\n{LEVEL}"));
    release.gamma("pack deep.toml --web -o out").exits(0);
    assert!(release.0.read("out/player.wasm").starts_with("full"));
}

#[test]
fn only_an_earlier_pack_is_replaced() {
    let release = Release::new();
    release.gamma("pack meadow.toml --web -o v1.2/").exits(0);
    release.gamma("pack meadow.toml --web -o v1.2").exits(0).prints("`v1.2.zip`");
    for (name, folder) in [("site/index.html", "site"), ("source.zip", "source")] {
        release.0.write(name, "my own");
        let packing = release.gamma(&format!("pack meadow.toml --web -o {folder}"));
        packing.exits(2).complains("will not replace");
        assert_eq!(release.0.read(name), "my own");
        assert!(!release.0.path(folder).join("game.bin").exists());
    }
}

#[test]
fn without_a_player_it_says_how_to_get_one() {
    let release = Release::new();
    for player in ["cut sho", &format!("older {WEB_MARK} 0.0.1")] {
        fs::write(release.players().join("flat.wasm"), player).unwrap();
        release.gamma("pack meadow.toml --web").exits(2).complains("get a new copy");
    }
    fs::remove_dir_all(release.players()).unwrap();
    let packing = release.gamma("pack meadow.toml --web");
    packing.exits(2).complains("rustup target add wasm32-unknown-unknown");
    assert!(!release.0.path("dist").exists());
}
