//! Random changes to entities, tiles and levels, of the kinds that a game's own code can make.

use fastrand::Rng;
use gamma_engine::GameError;
use gamma_engine::blocks::Spring;
use gamma_engine::prelude::*;

const ABILITIES: [&str; 8] =
    ["air_jump", "dash", "crouch", "wall_jump", "step_up", "jump", "mario", "shooter"];
const BLOCKS: [&str; 13] = [
    "platform",
    "one_way",
    "conveyor",
    "ladder",
    "slope",
    "pushable",
    "platform_enemy",
    "jumping_enemy",
    "spring",
    "crumbling",
    "breakable",
    "score_collectable",
    "health",
];
const TERRAIN: [Option<&str>; 8] = [
    None,
    None,
    None,
    Some("platform"),
    Some("one_way"),
    Some("conveyor"),
    Some("ladder"),
    Some("slope"),
];

/// The [`game`](crate::game) of this seed, with a generator for each level. A generated level is
/// the level as it was, with as many more coins as its own seed says.
pub fn endless_game(seed: u64) -> Game {
    let game = crate::game(seed);
    let names: Vec<_> = game.level_names().map(str::to_owned).collect();
    names.iter().enumerate().fold(game, |game, (number, name)| {
        let generate = move |coins: u8| {
            let mut level = crate::levels(seed).swap_remove(number);
            (0..coins).for_each(|x| _ = level.add(Spec::at(x, 12).size(1, 1).score_collectable()));
            level
        };
        game.with_generator(name, generate).expect("the game has this level")
    })
}

/// Changes an entity's form, spawns one from a spec, sets a tile, or goes to a generated level.
pub fn alter(world: &mut World, random: &mut Rng) {
    let all: Vec<_> = world.entities().map(|it| (it.handle(), it.bounds())).collect();
    let (Some(&(victim, _)), Some(&(_, near))) = (random.choice(&all), random.choice(&all)) else {
        return;
    };
    let character = world.characters().next().map(|it| it.handle());
    let victim = character.filter(|_| random.u8(..4) == 0).unwrap_or(victim);
    let names: &[&str] = if Some(victim) == character { &ABILITIES } else { &BLOCKS };
    let (name, speed) = (names[random.usize(..names.len())], random.u32(1..200));
    let mut it = world.get_mut(victim).expect("it was listed");
    let done = match random.u8(..24) {
        0..4 => it.apply(name),
        4..7 => it.take_off(name),
        7..10 => it.turn_into(name),
        10 => it.apply_spec(Spec::new().set("health", random.u32(1..5)).set("gravity", speed)),
        11 => return it.suspend_steering(speed),
        12 => return it.knock_back(near.center(), (6, 4), random.u32(..30)),
        13 if Some(victim) != character => return it.move_to((near.left, near.top + 2)),
        14..17 if Aabb::WORLD.contains(&near.grown(1)) => {
            let spec = Spec::at(near.left, near.top).size(0.5, 0.75).speed(f64::from(speed) / 50.0);
            let specs =
                [spec.clone().platform_enemy(), spec.clone().with::<Spring>(), spec.pushable()];
            world.spawn_spec(specs[random.usize(..3)].clone()).map(drop)
        }
        17 if world.game().has_generators() => {
            let levels: Vec<_> = world.game().level_names().map(str::to_owned).collect();
            world.generate_level(&levels[random.usize(..levels.len())], random.u8(..4), "main")
        }
        _ => {
            let (origin, columns, rows) = world.tile_grid();
            let cell = |count: usize, random: &mut Rng| random.i32(0..count.max(1) as i32);
            let anywhere = origin + Vector::new(cell(columns, random), cell(rows, random));
            let underfoot = Vector::new(near.left, near.bottom - Fixed::STEP);
            let tile = TERRAIN[random.usize(..TERRAIN.len())];
            world.set_tile(if random.bool() { anywhere } else { underfoot }, tile)
        }
    };
    let moves_a_slope = matches!(&done, Err(GameError::BadSpec(why)) if why.contains("slope"));
    assert!(
        moves_a_slope || matches!(done, Ok(()) | Err(GameError::OutsideGrid)),
        "`{name}`: {done:?}"
    );
}
