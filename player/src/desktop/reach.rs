//! Shows the designer where the character can get to from where it stands.

use std::cell::RefCell;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use gamma_engine::render::Color;
use gamma_engine::{Aabb, Vector, World};
use gamma_scene::{Drawing, Painter, Painters};
use gamma_solver::Solver;

/// The longest that one survey goes on.
const SURVEY_TIME: Duration = Duration::from_secs(10);
const DOT: Color = Color::rgb(80, 255, 150);
const RIM: Color = Color::rgb(10, 60, 35);

/// Adds the painter, which draws for as long as `is_shown` is set.
pub(super) fn add_painter(painters: &mut Painters, is_shown: Arc<AtomicBool>) {
    painters.add(move || ReachPainter { is_shown: is_shown.clone(), survey: RefCell::default() });
}

struct ReachPainter {
    is_shown: Arc<AtomicBool>,
    /// It is renewed while drawing, because a world that is frozen has no ticks to observe.
    survey: RefCell<Option<Survey>>,
}

/// A search from one state, on a thread of its own. Dropping it ends the search.
struct Survey {
    start: World,
    /// The squares that have been reached so far.
    squares: Arc<Mutex<Vec<Aabb>>>,
    worker: thread::JoinHandle<()>,
}

impl Survey {
    fn begin(world: &World) -> Self {
        let (start, squares) = (world.clone(), Arc::<Mutex<_>>::default());
        let shared = Arc::downgrade(&squares);
        let worker = thread::spawn(move || {
            let show = |reached| {
                let Some(squares) = shared.upgrade() else { return false };
                *squares.lock().unwrap_or_else(PoisonError::into_inner) = reached;
                true
            };
            // A game that is too large for the solver shows no squares.
            _ = Solver::new(start.game()).time(SURVEY_TIME).reach(&start, show);
        });
        Self { start: world.clone(), squares, worker }
    }

    /// Whether the files or the level have changed, or the character has come to rest somewhere else.
    fn is_stale(&self, world: &World) -> bool {
        let (then, now) = (self.start.character(), world.character());
        let has_moved = !then.bounds().overlaps(&now.bounds());
        !self.start.game().is(world.game())
            || self.start.level_id() != world.level_id()
            || (has_moved && now.is_grounded() && now.velocity() == Vector::ZERO)
    }
}

impl Painter for ReachPainter {
    fn draw(&self, world: &World, drawing: &mut Drawing) {
        let mut survey = self.survey.borrow_mut();
        if !self.is_shown.load(Ordering::Relaxed) || world.game().players() == 0 {
            *survey = None;
            return;
        }
        survey.take_if(|it| it.is_stale(world));
        let Survey { squares, worker, .. } = survey.get_or_insert_with(|| Survey::begin(world));
        let visible = drawing.visible();
        let squares = squares.lock().unwrap_or_else(PoisonError::into_inner);
        for square in squares.iter().filter(|it| it.overlaps(&visible)) {
            drawing.rect(square.grown(square.size().x * -0.34)).color(RIM);
            drawing.rect(square.grown(square.size().x * -0.39)).color(DOT);
        }
        let state = if worker.is_finished() { "" } else { " (searching)" };
        let caption = format_args!("What can be reached{state}");
        drawing.text(caption, (20, 30)).on_screen().align(0.0).color(DOT);
    }
}
