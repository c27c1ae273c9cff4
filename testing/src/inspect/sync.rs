//! Playing every tick twice, to find state that snapshots do not hold.

use std::fmt::Display;

use gamma_engine::rules::{EntityField, WorldField};
use gamma_engine::{Blocks, EntityRef, Input, Spec, World};

/// How long a difference in hidden state is followed, in case it comes to show in a field.
const FOLLOWED_TICKS: u32 = 600;

/// Steps a world, and beside it a twin that is restored from bytes before every tick.
pub struct SyncTest {
    twin: World,
    /// The world after the latest tick.
    saved: Vec<u8>,
}

impl SyncTest {
    /// What to do about a failure.
    pub const ADVICE: &str = "something is kept outside the snapshot: look for a static, a cell, \
        a clock or a skipped serde field, and move it into the block's `State`";

    /// Starts from the state that `world` is in now.
    pub fn new(world: &World) -> Self {
        Self { twin: world.clone(), saved: world.save() }
    }

    /// Plays one tick of a world that nothing else changes. The error names the tick, and the first entity and field that differ.
    pub fn step(&mut self, world: &mut World, inputs: &[Input]) -> Result<(), String> {
        let tick = world.tick() + 1;
        self.twin.load(&self.saved).map_err(|error| format!("before tick {tick}: {error}"))?;
        world.step(inputs);
        self.twin.step(inputs);
        self.saved = world.save();
        if self.saved == self.twin.save() {
            return Ok(());
        }
        let state =
            world.differing_state(&self.twin).map(|it| format!("the state of {it} differs"));
        let what = match (difference(world, &self.twin), state) {
            (Some(field), Some(state)) => format!("{field}; {state}"),
            (Some(field), None) => format!("{field}{}", suspects(world, &self.twin)),
            (None, state) => {
                state.unwrap_or("some state differs".into()) + &self.follow(world, inputs)
            }
        };
        Err(format!("tick {tick} plays differently from a snapshot: {what}"))
    }

    fn follow(&mut self, world: &World, inputs: &[Input]) -> String {
        let mut world = world.clone();
        let shown = (0..FOLLOWED_TICKS).find_map(|_| {
            world.step(inputs);
            self.twin.step(inputs);
            Some(format!(", and by tick {} {}", world.tick(), difference(&world, &self.twin)?))
        });
        shown.unwrap_or_default()
    }
}

/// Where no block's state differs, names the game's own blocks on the first entity that does.
fn suspects(first: &World, replayed: &World) -> String {
    let stock: Vec<_> = Blocks::new().iter().map(|block| block.apply(Spec::new())).collect();
    let describe = |name| match name {
        _ if stock.iter().flat_map(Spec::behaviours).any(|it| it == name) => String::new(),
        Some("health" | "route") => String::new(),
        Some(block) => format!("; it has the block `{block}`"),
        None => "; it has a closure".into(),
    };
    let differing = differing_entity(first, replayed);
    differing.iter().flat_map(|(entity, _)| entity.spec().behaviours()).map(describe).collect()
}

fn difference(first: &World, replayed: &World) -> Option<String> {
    let stock = WorldField::ALL.map(|it| it.0).into_iter().filter(|it| *it != WorldField::Hash);
    let values =
        first.game().values().zip(0..).map(|((name, _), at)| WorldField::Value(name.into(), at));
    let of_world = stock.chain(values).find_map(|field| {
        let values = [first, replayed].map(|world| field.read(world));
        Some(format!("`{}` is {}", field.name(), contrast(values)?))
    });
    of_world.or_else(|| Some(differing_entity(first, replayed)?.1)).or_else(|| {
        let [one, other] = [first, replayed].map(|world| world.entities().count());
        (one != other).then(|| format!("there are {one} entities, but {other} when replayed"))
    })
}

/// The first entity that differs, and how it does.
fn differing_entity<'a>(first: &'a World, replayed: &World) -> Option<(EntityRef<'a>, String)> {
    first.entities().zip(replayed.entities()).find_map(|(one, other)| {
        let states = [&one, &other];
        let mut fields = EntityField::ALL.iter();
        let of_fields =
            fields.find_map(|it| Some((it.name(), contrast(states.map(|state| it.read(state)))?)));
        let tags = || contrast([one, other].map(|it| format!("{:?}", Vec::from_iter(it.tags()))));
        let (field, values) = of_fields.or_else(|| Some(("tags", tags()?)))?;
        Some((one, format!("`{field}` of `{}` is {values}", one.label())))
    })
}

fn contrast<T: PartialEq + Display>([first, replayed]: [T; 2]) -> Option<String> {
    (first != replayed).then(|| format!("{first}, but {replayed} when replayed"))
}
