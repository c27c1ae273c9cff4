//! Tiles and discs on a 1280x720 screen: what a frame costs.
//!
//! Gamma starts from a `World`, and has to find, sort and cull what it draws. The peers are handed
//! a list of images and pixel positions. Moving the discs between frames is timed for nobody.

mod exact;
mod gl;
mod ours;
mod sdl;
mod sdl_renderer;
mod skia;
mod style;
#[cfg(test)]
mod tests;
#[path = "../../../../scene/benches/frames/workload.rs"]
mod workload;

use cpu_time::ProcessTime;
use gamma_engine::render::{Color, Difference, Image, Tolerance};
use gamma_render_headless::HeadlessRenderer;
use gamma_render_wgpu::WgpuRenderer;

use self::exact::exact_picture;
pub(crate) use self::gl::with_window;
use self::ours::Gamma;
use self::style::Sprite;
pub(crate) use self::style::Style;
use self::workload::{Disc, SCREEN, TICKS};
use crate::race::{Outcome, Row, Workload, least, require, take_turns, timed};

/// A workload in which Gamma should be `at_least` so many times as fast, from 10,000 sprites on.
fn workload(name: &'static str, at_least: f64, aim: f64) -> Workload {
    Workload { name, unit: "ms a frame", at_least, from_size: 10_000, aim }
}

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

pub(crate) fn on_the_cpu(size: usize, style: Style) -> Outcome<Vec<Row>> {
    let discs = style.discs(size);
    let mut painters: Vec<Box<dyn Painter>> = vec![
        Box::new(Gamma::new(HeadlessRenderer::new(), style, &discs)?),
        Box::new(skia::Skia::new()?),
        Box::new(sdl_renderer::SdlRenderer::new()?),
    ];
    if matches!(style, Style::Still | Style::Moving) {
        painters.push(Box::new(sdl::Sdl::new(false)?));
        painters.push(Box::new(sdl::Sdl::new(true)?));
    }
    let workload = match style {
        Style::Still => workload("Still sprites, headless", 3.0, 5.0),
        Style::Magnified => workload("Magnified sprites, headless", 3.0, 5.0),
        Style::Rotated => workload("Rotated sprites, headless", 3.0, 5.0),
        _ => workload("Moving sprites, headless", 5.0, 8.0),
    };
    let [drawn, _] = frames(&mut painters, style, &discs)?;
    Ok(vec![Row::new(workload, size, drawn.into_iter())])
}

/// To be called within [`with_window`].
pub(crate) fn on_the_gpu(size: usize, style: Style) -> Outcome<Vec<Row>> {
    let (discs, renderer) = (style.discs(size), WgpuRenderer::offscreen()?);
    eprintln!("  wgpu is on {}", renderer.adapter());
    let mut painters: [Box<dyn Painter>; _] =
        [Box::new(Gamma::new(renderer, style, &discs)?), Box::new(gl::Macroquad::new())];
    let workloads: &[_] = match style {
        Style::Still => &[workload("Still sprites, wgpu, up to the queue", 3.0, 5.0)],
        Style::Animated => &[workload("Animated sprites, wgpu, up to the queue", 3.0, 5.0)],
        _ => &[
            workload("Moving sprites, wgpu, up to the queue", 3.5, 6.0),
            workload("Moving sprites, wgpu, whole frame", 1.0, 2.0),
        ],
    };
    let rows = workloads.iter().zip(frames(&mut painters, style, &discs)?);
    Ok(rows.map(|(&workload, ms)| Row::new(workload, size, ms.into_iter())).collect())
}

/// Each painter's milliseconds in `draw`, and on every thread until the frame is finished.
fn frames(
    painters: &mut [Box<dyn Painter>],
    style: Style,
    discs: &[Disc],
) -> Outcome<[Vec<(&'static str, f64)>; 2]> {
    let times = take_turns(painters, |painter| {
        (1..=TICKS).try_fold([f64::MAX; 2], |best, tick| {
            painter.go_to(tick);
            let (sprites, mut drawn) = (style.sprites_at(discs, tick), Ok(()));
            let start = ProcessTime::now();
            let drawing = timed(|| drawn = painter.draw(&sprites));
            drawn.and_then(|()| painter.finish())?;
            Ok(least(best, [drawing, start.elapsed().as_secs_f64()]))
        })
    })?;
    let expected = exact_picture(&style.sprites_at(discs, TICKS));
    painters.iter_mut().try_for_each(|painter| check_picture(&mut **painter, style, &expected))?;
    let named = || painters.iter().map(|painter| painter.name()).zip(&times);
    Ok([0, 1].map(|which| named().map(|(name, seconds)| (name, seconds[which] * 1e3)).collect()))
}

/// Every pixel of the last timed frame must be within the painter's tolerance. Each library rounds
/// the place of a rotated sprite in its own way, so that such a picture need only be near.
fn check_picture(painter: &mut dyn Painter, style: Style, expected: &Image) -> Outcome<()> {
    let name = painter.name();
    let tolerance = match style {
        Style::Rotated => Tolerance { channel: 40, strays: 0.2 },
        _ => Tolerance { channel: painter.tolerance(), strays: 0.0 },
    };
    let difference = Difference::between(expected, &painter.picture()?);
    let difference = difference.ok_or_else(|| format!("{name} drew another size"))?;
    let (channel, strays) = (tolerance.channel, difference.pixels_beyond(tolerance.channel));
    eprintln!("  {name}: {difference}, and {strays} by more than {channel}");
    require(difference.is_within(tolerance), format!("{name} drew another picture"))
}

/// An opaque picture of the screen, from the red, green and blue of each numbered pixel.
fn screenshot(pixel: impl Fn(usize) -> [u8; 3]) -> Image {
    Image::from_fn(SCREEN.x, SCREEN.y, |x, y| {
        let [red, green, blue] = pixel((y * SCREEN.x + x) as usize);
        Color::rgb(red, green, blue)
    })
}
