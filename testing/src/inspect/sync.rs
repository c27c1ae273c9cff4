//! Playing every tick twice, to find state that snapshots do not hold.

use gamma_engine::{Blocks, Input, Spec, World};

use super::{EntityField, EntityState, WorldField, name_of};

/// How long a difference in hidden state is followed, in the hope that it comes to light.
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
    let mut pairs = first.entities().zip(replayed.entities());
    let differing =
        pairs.find(|&(one, other)| entity_difference(one.into(), other.into()).is_some());
    let stock = Blocks::new();
    let is_stock =
        |name| stock.iter().any(|it| it.apply(Spec::new()).behaviours().any(|it| it == name));
    let blocks = differing.iter().flat_map(|(entity, _)| entity.spec().behaviours());
    let own = blocks.filter(|&name| !is_stock(name) && !matches!(name, Some("health" | "route")));
    own.map(|name| {
        name.map_or("; it has a closure".into(), |it| format!("; it has the block `{it}`"))
    })
    .collect()
}

fn difference(first: &World, replayed: &World) -> Option<String> {
    let of_world = WorldField::ALL.iter().filter(|field| field.name != "hash").find_map(|field| {
        let (one, other) = ((field.read)(first), (field.read)(replayed));
        (one != other).then(|| format!("`{}` is {one}, but {other} when replayed", field.name))
    });
    let of_entities = || {
        let mut pairs = first.entities().zip(replayed.entities());
        pairs.find_map(|(one, other)| entity_difference(one.into(), other.into()))
    };
    of_world.or_else(of_entities).or_else(|| {
        let [one, other] = [first, replayed].map(|world| world.entities().count());
        (one != other).then(|| format!("there are {one} entities, but {other} when replayed"))
    })
}

fn entity_difference(first: EntityState, replayed: EntityState) -> Option<String> {
    let of_fields = EntityField::ALL.iter().find_map(|field| {
        let (one, other) = ((field.read)(&first), (field.read)(&replayed));
        (one != other).then(|| (field.name, one.to_string(), other.to_string()))
    });
    let (field, one, other) = of_fields.or_else(|| {
        let tags = |it: EntityState| format!("{:?}", it.entity.tags().collect::<Vec<_>>());
        let differ = first.entity.tags().ne(replayed.entity.tags());
        differ.then(|| ("tags", tags(first), tags(replayed)))
    })?;
    Some(format!("`{field}` of `{}` is {one}, but {other} when replayed", name_of(first.entity)))
}
