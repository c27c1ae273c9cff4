//! Tiles and discs on a 1280x720 screen: what a frame costs.
//!
//! Gamma starts from a `World`, and has to find, sort and cull what it draws. The peers are handed
//! a list of pixel positions. Moving the discs between frames is timed for nobody.

mod gl;
mod ours;
mod sdl;
mod skia;
#[cfg(test)]
mod tests;
#[path = "../../../../scene/benches/frames/workload.rs"]
mod workload;

use cpu_time::ProcessTime;
use gamma_engine::render::{Color, Difference, Image, Premultiplied};
use gamma_render_headless::HeadlessRenderer;
use gamma_render_wgpu::WgpuRenderer;
use glam::{IVec2, UVec2};

pub(crate) use self::gl::with_window;
use self::ours::Gamma;
use self::workload::{Disc, GRID, SCREEN, SIDE, TICKS, TILE};
use crate::race::{Outcome, Row, Workload, least, require, take_turns, timed};

/// Each pair is for discs that stand still, and for discs that all move.
const HEADLESS: [Workload; 2] =
    workloads(["Still sprites, headless", "Moving sprites, headless"], 3.0, 5.0);
const QUEUED: [Workload; 2] = workloads(
    ["Still sprites, wgpu, up to the queue", "Moving sprites, wgpu, up to the queue"],
    3.0,
    5.0,
);
const WHOLE: [Workload; 2] =
    workloads(["Still sprites, wgpu, whole frame", "Moving sprites, wgpu, whole frame"], 1.0, 2.0);

const fn workloads([still, moving]: [&'static str; 2], at_least: f64, aim: f64) -> [Workload; 2] {
    let workload = Workload { name: still, unit: "ms a frame", at_least, from_size: 0, aim };
    [workload, Workload { name: moving, ..workload }]
}

/// An image's number, and its top-left corner on the screen.
type Sprite = (usize, IVec2);

/// The screen in one library.
trait Painter {
    fn name(&self) -> &'static str;

    /// How far a channel of its picture may be from the exact one.
    fn tolerance(&self) -> u8;

    /// Moves its own discs, if it has any, to `tick`: the first, or the one after the last.
    fn go_to(&mut self, _tick: i32) {}

    /// Draws a frame, or on a GPU does all that comes before the driver's work.
    fn draw(&mut self, sprites: &[Sprite]) -> Outcome<()>;

    /// Waits for the driver.
    fn finish(&mut self) -> Outcome<()> {
        Ok(())
    }

    fn picture(&mut self) -> Outcome<Image>;
}

pub(crate) fn on_the_cpu(size: usize, moving: bool) -> Outcome<Vec<Row>> {
    let discs = workload::discs(size, moving);
    let mut painters: [Box<dyn Painter>; _] = [
        Box::new(Gamma::new(HeadlessRenderer::new(), &discs)?),
        Box::new(sdl::Sdl::new(false)?),
        Box::new(sdl::Sdl::new(true)?),
        Box::new(skia::Skia::new()?),
    ];
    let [drawn, _] = frames(&mut painters, &discs)?;
    Ok(vec![Row::new(HEADLESS[usize::from(moving)], size, drawn.into_iter())])
}

/// To be called within [`with_window`].
pub(crate) fn on_the_gpu(size: usize, moving: bool) -> Outcome<Vec<Row>> {
    let (discs, renderer) = (workload::discs(size, moving), WgpuRenderer::offscreen()?);
    eprintln!("  wgpu is on {}", renderer.adapter());
    let mut painters: [Box<dyn Painter>; _] =
        [Box::new(Gamma::new(renderer, &discs)?), Box::new(gl::Macroquad::new())];
    let rows = [QUEUED, WHOLE].into_iter().zip(frames(&mut painters, &discs)?);
    Ok(rows.map(|(pair, ms)| Row::new(pair[usize::from(moving)], size, ms.into_iter())).collect())
}

/// Each painter's milliseconds in `draw`, and on every thread until the frame is finished.
fn frames(
    painters: &mut [Box<dyn Painter>],
    discs: &[Disc],
) -> Outcome<[Vec<(&'static str, f64)>; 2]> {
    let times = take_turns(painters, |painter| {
        (1..=TICKS).try_fold([f64::MAX; 2], |best, tick| {
            painter.go_to(tick);
            let (sprites, mut drawn) = (sprites_at(discs, tick), Ok(()));
            let start = ProcessTime::now();
            let drawing = timed(|| drawn = painter.draw(&sprites));
            drawn.and_then(|()| painter.finish())?;
            Ok(least(best, [drawing, start.elapsed().as_secs_f64()]))
        })
    })?;
    let expected = exact_picture(&sprites_at(discs, TICKS));
    painters.iter_mut().try_for_each(|painter| check_picture(&mut **painter, &expected))?;
    let named = || painters.iter().map(|painter| painter.name()).zip(&times);
    Ok([0, 1].map(|which| named().map(|(name, seconds)| (name, seconds[which] * 1e3)).collect()))
}

/// The tiles and then the discs, from back to front.
fn sprites_at(discs: &[Disc], tick: i32) -> Vec<Sprite> {
    let cells = (0..GRID.element_product()).map(|cell| UVec2::new(cell % GRID.x, cell / GRID.x));
    let tiles = cells.map(|cell| (TILE, (cell * SIDE).as_ivec2()));
    tiles.chain(discs.iter().map(|disc| (disc.image, disc.corner + disc.drift * tick))).collect()
}

/// Blends a pixel at a time, rounding each product to the nearest.
fn exact_picture(sprites: &[Sprite]) -> Image {
    let images = workload::images();
    let mut picture = Image::from_fn(SCREEN.x, SCREEN.y, |_, _| Color::BLACK);
    for &(image, corner) in sprites {
        for (texel, &color) in (0..).zip(images[image].pixels()) {
            let place = corner.as_uvec2() + UVec2::new(texel % SIDE, texel / SIDE);
            let pixel = &mut picture.pixels_mut()[(place.y * SCREEN.x + place.x) as usize];
            *pixel = Premultiplied::from(color).over((*pixel).into()).into();
        }
    }
    picture
}

/// Every pixel of the last timed frame must be within the painter's tolerance.
fn check_picture(painter: &mut dyn Painter, expected: &Image) -> Outcome<()> {
    let (name, tolerance) = (painter.name(), painter.tolerance());
    let difference = Difference::between(expected, &painter.picture()?);
    let largest = difference.ok_or_else(|| format!("{name} drew another size"))?.largest();
    eprintln!("  {name}: no channel is off by more than {largest}; {tolerance} is allowed");
    require(largest <= tolerance, format!("{name} drew another picture"))
}

/// An opaque picture of the screen, from the red, green and blue of each numbered pixel.
fn screenshot(pixel: impl Fn(usize) -> [u8; 3]) -> Image {
    Image::from_fn(SCREEN.x, SCREEN.y, |x, y| {
        let [red, green, blue] = pixel((y * SCREEN.x + x) as usize);
        Color::rgb(red, green, blue)
    })
}
