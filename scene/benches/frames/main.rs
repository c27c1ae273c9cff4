//! Milliseconds of CPU time from a world to a 1280x720 `Frame`, and on to pixels on both backends.
//!
//! `cargo bench -p gamma-scene --bench frames [-- WORD...]` runs the rows that hold every word.

mod cases;
mod workload;

use std::hint::black_box;
use std::time::{Duration, Instant};

use cpu_time::{ProcessTime, ThreadTime};
use gamma_engine::render::{Difference, RenderError, RenderHelper, Tolerance};
use gamma_engine::{Game, World};
use gamma_render_headless::HeadlessRenderer;
use gamma_render_wgpu::WgpuRenderer;
use gamma_scene::{Presenter, View};

use self::cases::Case;
use self::workload::{SCREEN, TICKS};

const COLUMNS: [&str; 5] = ["observe", "to frame", "headless", "wgpu queued", "wgpu whole"];

fn main() -> Result<(), RenderError> {
    let words: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let mut wgpu = WgpuRenderer::offscreen().inspect_err(|error| eprintln!("{error}")).ok();
    wgpu.iter().for_each(|wgpu| println!("wgpu: {}", wgpu.adapter()));
    println!("{:24}{}", "ms", COLUMNS.map(|name| format!("{name:>13}")).concat());
    for (variant, counts, build) in cases::ALL {
        for &count in counts {
            let name = format!("{variant} {count}");
            if words.iter().all(|word| name.split(' ').any(|part| part == word)) {
                let times = time(build(count), wgpu.as_mut())?;
                let cells: String = times.iter().map(|time| format!("{time:13.3}")).collect();
                println!("{name:24}{cells}");
            }
        }
    }
    Ok(())
}

/// Each of the [`COLUMNS`]. Those after the first count from a world that has been observed.
fn time(case: Case, wgpu: Option<&mut WgpuRenderer>) -> Result<Vec<f64>, RenderError> {
    let start = World::new(&Game::new([case.level]).expect("the level is sound"));
    let view = View { menu: case.menu.as_ref(), ..View::new(SCREEN) };
    let (mut presenter, mut headless) = (Presenter::new(&case.looks), HeadlessRenderer::new());
    let mut times = Vec::from(least(&start, |world| {
        let (observed, ()) = timed(|| presenter.observe(world));
        let (framed, _) = timed(|| black_box(presenter.frame(world, &view)).size);
        let (drawn, result) = timed(|| presenter.draw(&mut headless, world, &view));
        result.map(|()| [observed, framed, drawn])
    })?);
    let Some(wgpu) = wgpu else { return Ok(times) };
    presenter.backend_changed();
    times.extend(least(&start, |world| {
        presenter.observe(world);
        let on_every_thread = ProcessTime::now();
        let (queued, result) = timed(|| presenter.draw(wgpu, world, &view));
        result.and_then(|()| wgpu.finish()).map(|()| [queued, on_every_thread.elapsed()])
    })?);
    let difference = Difference::between(&headless.read_pixels()?, &wgpu.read_pixels()?);
    assert!(difference.is_some_and(|difference| difference.is_within(Tolerance::ROTATED)));
    Ok(times)
}

fn timed<T>(work: impl FnOnce() -> T) -> (Duration, T) {
    let start = ThreadTime::now();
    let result = work();
    (start.elapsed(), result)
}

/// The least of each time in milliseconds, over the first ticks, played for a third of a second.
fn least<const N: usize>(
    start: &World,
    mut frame: impl FnMut(&World) -> Result<[Duration; N], RenderError>,
) -> Result<[f64; N], RenderError> {
    let (began, mut world, mut best) = (Instant::now(), start.clone(), [f64::MAX; N]);
    loop {
        for _ in 0..TICKS {
            world.step(&[]);
            for (best, time) in best.iter_mut().zip(frame(&world)?) {
                *best = best.min(time.as_secs_f64() * 1e3);
            }
        }
        if began.elapsed() > Duration::from_millis(300) {
            return Ok(best);
        }
        world.restore(start);
    }
}
