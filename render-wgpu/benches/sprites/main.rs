//! Milliseconds of CPU time to draw a 1280x720 frame, on both backends.
//!
//! `cargo bench -p gamma-render-wgpu --bench sprites [-- WORD...]` runs the rows that hold every word.

mod scenes;

use std::time::{Duration, Instant};

use cpu_time::{ProcessTime, ThreadTime};
use gamma_engine::render::{Difference, Frame, RenderError, RenderHelper, Tolerance};
use gamma_render_headless::HeadlessRenderer;
use gamma_render_wgpu::WgpuRenderer;

fn main() -> Result<(), RenderError> {
    let words: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let mut headless = HeadlessRenderer::new();
    scenes::set_textures(&mut headless)?;
    let mut wgpu = WgpuRenderer::offscreen().inspect_err(|error| eprintln!("{error}")).ok();
    if let Some(wgpu) = &mut wgpu {
        scenes::set_textures(wgpu)?;
        println!("wgpu: {}", wgpu.adapter());
    }

    println!("{:16}{:>10}{:>14}{:>14}", "ms a frame", "headless", "wgpu, queued", "wgpu, whole");
    for (name, frame) in scenes::all() {
        if !words.iter().all(|word| name.split(' ').any(|part| part == word)) {
            continue;
        }
        let [drawn] = least(|| time_headless(&mut headless, &frame))?;
        print!("{name:16}{drawn:10.3}");
        if let Some(wgpu) = &mut wgpu {
            let [queued, whole] = least(|| time_wgpu(wgpu, &frame))?;
            print!("{queued:14.3}{whole:14.1}");
            let difference = Difference::between(&headless.read_pixels()?, &wgpu.read_pixels()?);
            assert!(difference.is_some_and(|difference| difference.is_within(Tolerance::BLENDED)));
        }
        println!();
    }
    Ok(())
}

fn time_headless(
    renderer: &mut HeadlessRenderer,
    frame: &Frame,
) -> Result<[Duration; 1], RenderError> {
    let start = ThreadTime::now();
    renderer.draw(frame)?;
    Ok([start.elapsed()])
}

/// The time in `draw`, and the time on every thread until the picture is finished.
fn time_wgpu(renderer: &mut WgpuRenderer, frame: &Frame) -> Result<[Duration; 2], RenderError> {
    let (ours, everyones) = (ThreadTime::now(), ProcessTime::now());
    renderer.draw(frame)?;
    let queued = ours.elapsed();
    renderer.finish()?;
    Ok([queued, everyones.elapsed()])
}

/// The least of each time in milliseconds, over a few passes or a third of a second.
fn least<const N: usize>(
    mut pass: impl FnMut() -> Result<[Duration; N], RenderError>,
) -> Result<[f64; N], RenderError> {
    let (start, mut passes, mut best) = (Instant::now(), 0, [f64::MAX; N]);
    while passes < 4 || start.elapsed() < Duration::from_millis(300) {
        for (best, time) in best.iter_mut().zip(pass()?) {
            *best = best.min(time.as_secs_f64() * 1e3);
        }
        passes += 1;
    }
    Ok(best)
}
