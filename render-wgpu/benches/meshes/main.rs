//! Milliseconds of CPU time, on all threads, that each backend takes over 1280x720 frames of meshes.
//!
//! `cargo bench -p gamma-render-wgpu --features perspective --bench meshes`

mod workload;

use cpu_time::ProcessTime;
use gamma_render::{Difference, RenderError, RenderHelper, Tolerance};
use gamma_render_headless::HeadlessRenderer;
use gamma_render_wgpu::WgpuRenderer;

use self::workload::Workload;

fn main() -> Result<(), RenderError> {
    let (mut headless, mut wgpu) = (HeadlessRenderer::new(), WgpuRenderer::offscreen()?);
    println!("wgpu: {}", wgpu.adapter());
    println!("{:20}{:>10}{:>10}{:>10}{:>16}", "ms", "headless", "wgpu", "ratio", "pixels apart");
    for (look, is_rich) in [("plain", false), ("rich", true)] {
        for (name, solid) in [("cubes", workload::cube()), ("balls", workload::ball())] {
            for triangles in [1_000, 100_000] {
                let workload = Workload::new(solid.clone(), triangles, is_rich);
                workload.prepare(&mut headless).and(workload.prepare(&mut wgpu))?;
                let on_cpu = least(|| headless.draw(&workload.frame))?;
                let on_gpu = least(|| wgpu.draw(&workload.frame).and_then(|()| wgpu.finish()))?;
                let difference =
                    Difference::between(&headless.read_pixels()?, &wgpu.read_pixels()?);
                let difference = difference.expect("the pictures are of one size");
                let apart = difference.pixels_beyond(Tolerance::MESHES.channel);
                let (row, ratio) = (format!("{look} {name} {triangles}"), on_cpu / on_gpu);
                println!("{row:20}{on_cpu:10.2}{on_gpu:10.2}{ratio:10.2}{apart:16}");
                assert!(difference.is_within(Tolerance::MESHES));
            }
        }
    }
    Ok(())
}

/// The least time of several, in milliseconds.
fn least(mut draw: impl FnMut() -> Result<(), RenderError>) -> Result<f64, RenderError> {
    (0..8).try_fold(f64::MAX, |least, _| {
        let start = ProcessTime::now();
        draw().map(|()| least.min(start.elapsed().as_secs_f64() * 1e3))
    })
}
