//! Crowded random levels, and random meddling with them.

use fastrand::Rng;
use gamma_engine::blocks::{Breakable, Crumbling, Spring};
use gamma_engine::prelude::*;

use crate::rooms::sixteenths;

/// Units from one floor to the next.
const STOREY: usize = 4;

pub(crate) fn pick<T: Clone>(random: &mut Rng, choices: &[T]) -> T {
    choices[random.usize(..choices.len())].clone()
}

struct Plot {
    origin: (f64, f64),
    columns: usize,
    storeys: usize,
    has_slopes: bool,
}

impl Plot {
    /// As often as not, on a floor.
    fn place(&self, random: &mut Rng) -> (f64, f64) {
        let height = if random.bool() {
            sixteenths(random, 0.0, (self.storeys * STOREY) as f64)
        } else {
            (random.usize(..self.storeys) * STOREY) as f64
        };
        let along = sixteenths(random, 1.0, self.columns as f64 - 4.0);
        (self.origin.0 + along, self.origin.1 + 1.0 + height)
    }

    /// Given a list of `boxes`, its plain rock goes there instead.
    fn tiles(&self, random: &mut Rng, mut boxes: Option<&mut Vec<Spec>>) -> Tiles {
        let mut tiles = Tiles::new(self.origin, self.columns, self.storeys * STOREY).unwrap();
        let rock = Spec::new().platform();
        let odd = [
            rock.clone().set("layers", "ghost"),
            rock.clone().one_way(),
            rock.clone().conveyor(),
            rock.clone().set("solid_side", "left"),
            rock.clone().set("friction", 0.5),
            rock.clone().set("solid", false),
            Spec::new().ladder(),
        ];
        let (rock, odd) = (tiles.define(rock).unwrap(), odd.map(|it| tiles.define(it).unwrap()));
        let ramps = self
            .has_slopes
            .then(|| [(); 4].map(|()| tiles.define(slope(random, Spec::new())).unwrap()));
        let oddness = pick(random, &[0, 15, 60]);
        for (column, row) in (0..self.columns * self.storeys * STOREY)
            .map(|at| (at % self.columns, at / self.columns))
        {
            let is_border = row == 0 || column == 0 || column == self.columns - 1;
            if is_border || random.u32(..100) < if row % STOREY == 0 { 75 } else { 5 } {
                let tile = if random.u32(..100) < oddness { pick(random, &odd) } else { rock };
                let (x, y) = (self.origin.0 + column as f64, self.origin.1 + row as f64);
                match &mut boxes {
                    Some(boxes) if tile == rock => boxes.push(Spec::at(x, y).size(1, 1).platform()),
                    _ => tiles.set(column, row, tile),
                }
            } else if let Some(ramps) = ramps.filter(|_| row % STOREY == 1 && random.u32(..6) == 0)
            {
                tiles.set(column, row, pick(random, &ramps));
            }
        }
        tiles
    }

    fn fixture(&self, random: &mut Rng) -> Spec {
        let (x, y) = self.place(random);
        let slab = Spec::at(x, y - f64::from(random.u8(..2))).size(sixteenths(random, 0.5, 6.0), 1);
        if self.has_slopes && random.bool() {
            let slab = slab.set("height", sixteenths(random, 0.125, 3.0));
            let slab = if random.u32(..5) == 0 { slab.with::<Crumbling>() } else { slab };
            return slope(random, slab);
        }
        match random.u32(..16) {
            0 => slab.one_way(),
            1 => slab.ladder(),
            2 => slab.conveyor(),
            3 => slab.with::<Crumbling>(),
            4 => slab.with::<Breakable>(),
            5 => slab.with::<Spring>(),
            6 => slab.region(),
            7 => slab.score_collectable(),
            8 => slab.set("layers", "ghost").platform(),
            _ => slab.platform(),
        }
    }

    fn lift(&self, random: &mut Rng) -> Spec {
        let (from, to) = (self.place(random), self.place(random));
        let width = sixteenths(random, 0.5, 4.0) * pick(random, &[1.0, 1.0, 1.0, 8.0]);
        let lift = Spec::at(from.0, from.1).size(width, 0.5);
        let lift = lift.path([pick(random, &[to, (from.0, to.1), (to.0, from.1)])]);
        let lift = lift.speed(pick(random, &[1, 3, 9])).set("wait", random.u32(..2));
        match random.u32(..6) {
            0 => lift.one_way(),
            1 => lift.ladder(),
            2 => lift.set("solid", false),
            _ => lift.platform(),
        }
    }

    fn body(&self, random: &mut Rng, solid_percent: u32, idle_percent: u32) -> Spec {
        let ((x, y), mut side) = (self.place(random), || sixteenths(random, 0.0625, 3.0));
        let odd_size = (side(), side());
        let usual = (0.8, 0.9);
        let (width, height) = pick(random, &[usual, usual, usual, odd_size, (0.125, 0.125)]);
        let body =
            Spec::at(x, y).size(width, height).set("solid", random.u32(..100) < solid_percent);
        let body = match random.u32(..30) {
            0 | 1 => body.set("ignores", "ghost"),
            2 => body.one_way(),
            3 => body.set("gravity", random.i32(-1..2) * 10),
            4 => body.collided(|_, _| ()),
            5 => body.conveyor(),
            _ => body,
        };
        if random.u32(..100) < idle_percent {
            return if random.bool() {
                body.pushable()
            } else {
                body.set("heading", "still").enemy()
            };
        }
        let body = body.speed(pick(random, &[0, 3, 6, 6, 6, 20, 700])).set("jump_chance", 0.02);
        match random.u32(..6) {
            0 => body.platform_enemy(),
            1 => body.set("limit_left", x - 1.0).set("limit_right", x + 2.0).patrol_enemy(),
            2 => body.set("velocity", [4, 0]).moveable().tagged(["rebound"]),
            _ => body.set("heading", "left").enemy().tagged(["jumping", "rebound"]),
        }
    }
}

fn slope(random: &mut Rng, spec: Spec) -> Spec {
    let spec = spec.set("rises", pick(random, &["left", "right", "left", "right", "flat"])).slope();
    if random.u32(..4) == 0 { spec.one_way() } else { spec }
}

/// Floors of every kind of terrain, fixture and lift, with a crowd on them.
pub(crate) fn warren(seed: u64) -> World {
    build(seed, false, false)
}

/// As [`warren`], with slopes of every kind too.
pub(crate) fn sloping_warren(seed: u64) -> World {
    build(seed, true, false)
}

/// As either of those, with a box for each tile of plain rock, in no order.
pub(crate) fn warren_of_boxes(seed: u64) -> World {
    build(seed, seed.is_multiple_of(4), true)
}

fn build(seed: u64, has_slopes: bool, has_boxes: bool) -> World {
    let random = &mut Rng::with_seed(seed);
    let origin = pick(random, &[(-3.5, -20.0), (0.0, 0.0), (49_900.0, -49_990.0)]);
    let plot =
        Plot { origin, columns: random.usize(10..60), storeys: random.usize(2..5), has_slopes };
    let mut level = Level::new("warren");
    level.players(random.usize(..2)).spawn("main", (origin.0 + 2.0, origin.1 + 22.0));
    level.prefab("crate", Spec::new().size(0.75, 0.75).pushable());
    if random.u32(..4) > 0 {
        let mut boxes = Vec::new();
        level.tiles(plot.tiles(random, has_boxes.then_some(&mut boxes)));
        random.shuffle(&mut boxes);
        boxes.into_iter().for_each(|spec| _ = level.add(spec));
    } else {
        level.add(Spec::at(origin.0, origin.1).size(plot.columns as f64, 1).platform());
    }
    (0..pick(random, &[0, 5, 40])).for_each(|_| _ = level.add(plot.fixture(random)));
    (0..pick(random, &[0, 0, 2, 8])).for_each(|_| _ = level.add(plot.lift(random)));
    let (solid, idle) = (pick(random, &[0, 50, 100]), pick(random, &[0, 30, 90]));
    for _ in 0..random.usize(1..plot.columns * plot.storeys / 2) {
        level.add(plot.body(random, solid, idle));
    }
    crate::world_of(level)
}

/// Now and then, does something to an entity that a block might.
pub(crate) fn meddle(world: &mut World, random: &mut Rng) {
    if random.u32(..3) > 0 {
        return;
    }
    let all: Vec<_> = world.entities().map(|it| (it.handle(), it.bounds())).collect();
    let ((victim, _), (_, other)) = (pick(random, &all), pick(random, &all));
    let mut it = world.get_mut(victim).unwrap();
    let nudge = (random.i32(-3..4), random.i32(-3..9));
    match random.u32(..14) {
        0 => it.die(),
        1 => it.revive(),
        2 => it.set_position((other.left, other.top)),
        3 => it.set_solid(random.bool()),
        4 => it.set_velocity(nudge),
        5 => it.set_velocity((0, 0)),
        6 => it.launch(nudge),
        7 => _ = it.move_by(nudge),
        8 => it.set_size((sixteenths(random, 0.25, 3.0), sixteenths(random, 0.25, 3.0))),
        9 => _ = it.drop_through(),
        10 => it.set_gravity(nudge.1 * 10),
        11 => it.set_heading(pick(random, &[Heading::Left, Heading::Still, Heading::Right])),
        12 => it.set_tag(pick(random, &["region", "one_way", "ladder", "moveable"]), random.bool()),
        _ => _ = world.spawn("crate", (other.left, other.top)),
    }
}
