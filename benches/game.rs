//! The playthroughs of Foxfire, Moonwell and Windfall, level by level: the CPU time of a whole frame at 1280x720 on
//! the headless renderer (a step, the scene and the pixels), and ticks a second with no picture.

use std::error::Error;
use std::hint::black_box;
use std::path::Path;

use cpu_time::ThreadTime;
use gamma::levels::{Disk, Files, Tape};
use gamma::prelude::*;
use gamma::render_headless::HeadlessRenderer;
use gamma::scene::{Presenter, View};

const REPEATS: usize = 20;

fn main() -> Result<(), Box<dyn Error>> {
    ["levels/game", "levels/moonwell", "levels/windfall"].into_iter().try_for_each(measure)
}

fn measure(game: &str) -> Result<(), Box<dyn Error>> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join(game);
    let loaded = App::new().open(Some(&folder))?;
    let path = folder.join("tests/playthrough.tape");
    let tape = Tape::open(&mut Files::new(&Disk), &path, &loaded.game)?;
    let (mut world, mut inputs) = (World::new(&loaded.game), tape.iter().peekable());
    let (mut presenter, mut renderer) = (Presenter::new(&loaded.looks), HeadlessRenderer::new());
    let view = View::new((1280, 720).into());

    println!("{game:16}{:>12}{:>12}{:>12}", "median ms", "99% ms", "ticks/s");
    while inputs.peek().is_some() {
        let (start, mut played, mut frames) = (world.clone(), Vec::new(), Vec::new());
        while let Some(input) = inputs.next_if(|_| world.level() == start.level()) {
            let clock = ThreadTime::now();
            world.step(input);
            presenter.observe(&world);
            presenter.draw(&mut renderer, &world, &view)?;
            frames.push(clock.elapsed().as_secs_f64() * 1000.0);
            played.push(input);
        }
        frames.sort_by(f64::total_cmp);
        let [median, slow] = [50, 99].map(|percent| frames[frames.len() * percent / 100]);
        let rate = best_rate(&start, &played);
        println!("{:16}{median:12.2}{slow:12.2}{rate:12.0}", start.level_name());
    }
    let inputs = Vec::from_iter(tape.iter());
    let rate = best_rate(&World::new(&loaded.game), &inputs);
    println!("{:40}{rate:12.0}\n", "The whole game");
    Ok(())
}

fn best_rate(start: &World, inputs: &[&[Input]]) -> f64 {
    (0..REPEATS).map(|_| ticks_a_second(start.clone(), inputs)).fold(0.0, f64::max)
}

fn ticks_a_second(mut world: World, inputs: &[&[Input]]) -> f64 {
    let clock = ThreadTime::now();
    inputs.iter().for_each(|input| black_box(&mut world).step(input));
    inputs.len() as f64 / clock.elapsed().as_secs_f64()
}
