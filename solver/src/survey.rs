//! What each level holds, sorted by what it means to a character.

use std::collections::HashMap;

use gamma_engine::blocks::{Checkpoint, Gate, Health, Key, Route, Spring, Switch};
use gamma_engine::collision::Solidity;
use gamma_engine::{Aabb, Block, Entity, EntityRef, Fixed, Game, Vector, World};

use crate::stock::{self, number};

/// Memory for each level, and for each thing in one, with what the search and the bound keep of them.
const LEVEL_BYTES: usize = 8192;
const THING_BYTES: usize = 256;

/// Every level of a game.
pub(crate) struct Atlas {
    pub(crate) levels: Vec<Survey>,
    pub(crate) first_level: usize,
    /// The first of the game's own rules, in words.
    pub(crate) unknown_rule: Option<String>,
    /// About how much memory it holds.
    pub(crate) bytes: usize,
}

/// One level, as it starts.
pub(crate) struct Survey {
    pub(crate) world: World,
    /// Everything but the characters. Terrain comes as runs of cells.
    pub(crate) things: Vec<Thing>,
}

pub(crate) struct Thing {
    pub(crate) entity: Entity,
    pub(crate) bounds: Aabb,
    pub(crate) traits: Traits,
}

#[derive(Clone, Copy)]
pub(crate) struct Traits {
    pub(crate) motion: Motion,
    pub(crate) solidity: Solidity,
    /// No stock rule moves or removes it, but for opening it if it is a gate, and everything meets it.
    pub(crate) is_lasting: bool,
    /// Any touch kills the character.
    pub(crate) is_deadly: bool,
    pub(crate) has_weak_head: bool,
    pub(crate) is_ladder: bool,
    pub(crate) is_door: bool,
    pub(crate) is_gate: bool,
    /// A key or a switch.
    pub(crate) is_opener: bool,
    pub(crate) is_checkpoint: bool,
    pub(crate) is_crate: bool,
    /// How high it throws, in units.
    pub(crate) spring_height: Option<f64>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Motion {
    Still,
    /// Along a `path`.
    Routed,
    /// At a constant velocity, through anything.
    Endless,
    /// It falls, and is stopped by solids.
    Free,
}

impl Atlas {
    /// Gives `None` as soon as it needs more than `memory` bytes.
    pub(crate) fn new(game: &Game, memory: usize) -> Option<Self> {
        let (start, mut levels, mut bytes) = (World::new(game), Vec::new(), 0);
        for level in 0..game.level_names().len() {
            let mut world = start.clone();
            if level != start.level() {
                world.load_level(level, "main").expect("every level has a main spawn");
            }
            let survey = Survey::new(world, (memory - bytes) / THING_BYTES);
            bytes += LEVEL_BYTES + survey.things.len() * THING_BYTES;
            levels.push((bytes <= memory).then_some(survey)?);
        }
        let chips = game.has_own_chips().then(|| "chips of its own".into());
        let unknown_rule = levels.iter().find_map(Survey::unknown_rule).or(chips);
        Some(Self { levels, first_level: start.level(), unknown_rule, bytes })
    }

    /// Everything in the game but the characters; terrain comes once for each run.
    pub(crate) fn entities(&self) -> impl Iterator<Item = EntityRef<'_>> {
        self.levels.iter().flat_map(|level| level.things.iter().map(|thing| level.view(thing)))
    }
}

impl Survey {
    fn new(world: World, most_things: usize) -> Self {
        let character = world.character();
        let is_mortal = character.block::<Health>().is_none() && !character.has_tag("invulnerable");
        let listed = world.entities().skip(world.characters().len());
        let mut by_spec = HashMap::new();
        let things = listed
            .map(|entity| (entity, entity.bounds()))
            .chain(terrain_runs(&world))
            .take(most_things)
            .map(|(entity, bounds)| {
                let traits = by_spec.entry(entity.spec_number());
                let traits = *traits.or_insert_with(|| Traits::of(entity, is_mortal));
                Thing { entity: entity.handle(), bounds, traits }
            })
            .collect();
        Self { world, things }
    }

    pub(crate) fn view(&self, thing: &Thing) -> EntityRef<'_> {
        self.world.get(thing.entity).expect("a survey's world is never played")
    }

    /// One entity of each spec.
    pub(crate) fn samples(&self) -> impl Iterator<Item = &Thing> {
        let mut seen = std::collections::HashSet::new();
        self.things.iter().filter(move |thing| seen.insert(self.view(thing).spec_number()))
    }

    /// Boxes that hold all that a thing will ever occupy. For a free body, that could be anywhere.
    pub(crate) fn zones(&self, thing: &Thing) -> Vec<Aabb> {
        let entity = self.view(thing);
        let spec = entity.spec();
        match thing.traits.motion {
            Motion::Still => vec![thing.bounds],
            Motion::Endless | Motion::Free => vec![Aabb::WORLD],
            Motion::Routed => {
                let mut stops = vec![thing.bounds.position()];
                stops.extend(
                    entity
                        .block::<Route>()
                        .iter()
                        .flat_map(|route| route.points(thing.bounds.position())),
                );
                if spec.get("loop").and_then(|it| it.as_bool()) == Some(true) {
                    stops.push(stops[0]);
                }
                // A tick's move cuts a corner, and a slanting one is made one axis at a time.
                let turns = stops.iter().any(|it| it.x != stops[0].x)
                    && stops.iter().any(|it| it.y != stops[0].y);
                let speed = if turns { number(spec, "platform", "speed") } else { 0.0 };
                let legs = stops.windows(2).flat_map(|it| sweep(it[0], it[1], thing.bounds.size()));
                legs.map(|leg| leg.grown(Fixed::from(speed).per_tick())).collect()
            }
        }
    }

    fn unknown_rule(&self) -> Option<String> {
        let players = self.world.characters().map(|it| (it, true));
        let others = self.samples().map(|thing| (self.view(thing), false));
        players.chain(others).find_map(|(it, is_player)| stock::unknown_rule(it, is_player))
    }
}

impl Traits {
    fn of(entity: EntityRef, is_character_mortal: bool) -> Self {
        let spec = entity.spec();
        let motion = match () {
            () if entity.is_body() => Motion::Free,
            () if Route::is_in(spec) => Motion::Routed,
            () if entity.velocity() != Vector::ZERO => Motion::Endless,
            () => Motion::Still,
        };
        let has_weak_head = entity.has_tag("weakhead");
        let can_go = ["collectable", "score_collectable", "enemy", "weakhead"];
        Self {
            motion,
            solidity: entity.solidity(),
            is_lasting: motion == Motion::Still
                && entity.is_alive()
                && spec.behaviours().all(|name| name == Some(Gate::NAME))
                && !can_go.iter().any(|tag| entity.has_tag(tag))
                && !has_layers(entity),
            is_deadly: is_character_mortal
                && entity.has_tag("deathtouch")
                && !has_weak_head
                && number(spec, "rectangle", "damage") > 0.0,
            has_weak_head,
            is_ladder: entity.has_tag("ladder"),
            is_door: entity.has_tag("door"),
            is_gate: entity.block::<Gate>().is_some(),
            is_opener: entity.block::<Key>().is_some() || entity.block::<Switch>().is_some(),
            is_checkpoint: entity.block::<Checkpoint>().is_some(),
            is_crate: entity.has_tag("pushable"),
            spring_height: entity
                .block::<Spring>()
                .map(|_| number(spec, "spring", "spring_height")),
        }
    }

    /// Whether something can stand on it, now or later.
    pub(crate) fn is_ground(&self) -> bool {
        self.solidity != Solidity::Open || self.is_ladder
    }

    /// Whether a character could stand on it, climb it, or be thrown by it.
    pub(crate) fn gives_footing(&self) -> bool {
        let bears = self.is_ground() || self.has_weak_head;
        (bears && !self.is_deadly) || self.spring_height.is_some()
    }
}

/// Whether it may pass through some things that others meet.
pub(crate) fn has_layers(entity: EntityRef) -> bool {
    ["layers", "mask", "ignores"].iter().any(|field| entity.spec().get(field).is_some())
}

/// Each row's runs of like cells.
fn terrain_runs(world: &World) -> impl Iterator<Item = (EntityRef<'_>, Aabb)> {
    let mut cells = world.terrain().peekable();
    std::iter::from_fn(move || {
        let (terrain, mut run) = cells.next()?;
        while let Some((_, cell)) = cells.next_if(|(next, cell)| {
            next.handle() == terrain.handle() && (cell.left, cell.top) == (run.right, run.top)
        }) {
            run.right = cell.right;
        }
        Some((terrain, run))
    })
}

/// Boxes that cover a straight move. A slanting one comes in pieces, so that they hug it.
fn sweep(from: Vector, to: Vector, size: Vector) -> impl Iterator<Item = Aabb> {
    let way = to - from;
    let pieces = (way.x.abs().min(way.y.abs()).to_f64() as i64).clamp(0, 255) + 1;
    let at = move |piece| Aabb::at(from + way.fraction(piece, pieces), size);
    (0..pieces).map(move |piece| at(piece).union(&at(piece + 1)))
}
