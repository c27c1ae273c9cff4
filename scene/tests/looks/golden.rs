//! Compares a picture with the one in `tests/golden`. `GAMMA_BLESS=1` replaces those that differ.

use std::io::Write;
use std::path::Path;
use std::sync::{LazyLock, Mutex, PoisonError};

use gamma_engine::render::{Color, Difference, Image, RenderHelper, Tolerance};
use gamma_render_wgpu::WgpuRenderer;
use gamma_scene::View;

use crate::play::Play;

static WGPU: LazyLock<Option<Mutex<WgpuRenderer>>> =
    LazyLock::new(|| match WgpuRenderer::offscreen() {
        Ok(renderer) => Some(Mutex::new(renderer)),
        Err(error) => {
            assert!(std::env::var_os("CI").is_none(), "CI must have a wgpu adapter: {error}");
            writeln!(std::io::stderr(), "skipped the comparisons with wgpu: {error}").unwrap();
            None
        }
    });

/// The CPU's picture must match exactly, and wgpu's within the bounds that the backends keep.
pub(crate) fn assert_golden(name: &str, play: &mut Play, view: &View) {
    let picture = play.picture(view);
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/golden/{name}.png"));
    if load(&path).as_ref() != Some(&picture) {
        let blessed = std::env::var_os("GAMMA_BLESS").is_some();
        let kept = if blessed { path } else { path.with_extension("new.png") };
        let bytes: Vec<u8> = picture.pixels().iter().flat_map(|pixel| pixel.0).collect();
        image::save_buffer(
            &kept,
            &bytes,
            picture.width(),
            picture.height(),
            image::ColorType::Rgba8,
        )
        .unwrap();
        assert!(blessed, "{} is not the golden picture", kept.display());
    }
    if let Some(wgpu) = &*WGPU {
        let mut wgpu = wgpu.lock().unwrap_or_else(PoisonError::into_inner);
        play.presenter.backend_changed();
        play.presenter.draw(&mut *wgpu, &play.world, view).unwrap();
        let difference = Difference::between(&picture, &wgpu.read_pixels().unwrap()).unwrap();
        let frame = play.presenter.frame(&play.world, view);
        let tolerance = match frame.quads.iter().any(|quad| quad.rotation != 0.0) {
            _ if frame.perspective.is_some() => Tolerance::MESHES,
            true => Tolerance::ROTATED,
            false => Tolerance::BLENDED,
        };
        assert!(
            difference.is_within(tolerance),
            "wgpu is off by {} in {name}",
            difference.largest()
        );
    }
}

fn load(path: &Path) -> Option<Image> {
    let image = image::open(path).ok()?.into_rgba8();
    Image::new(image.width(), image.height(), image.pixels().map(|pixel| Color(pixel.0)).collect())
}
