//! Lists what each level holds at its start, with the role of each object in play.

use std::collections::HashMap;

use gamma_engine::blocks::{
    Breakable, Checkpoint, Drops, Gate, Health, Key, Offer, Route, Spring, Switch,
};
use gamma_engine::collision::Solidity;
use gamma_engine::{Aabb, Block, Destination, Entity, EntityRef, Fixed, Game, Vector, World};

use crate::grid::Grid;
use crate::stock::{self, number};

/// The memory for each level and each object, including what the search and the bound keep of them.
const LEVEL_BYTES: usize = 8192;
const OBJECT_BYTES: usize = 256;

/// Every level of a game.
pub(crate) struct GameInfo {
    pub(crate) levels: Vec<LevelInfo>,
    first_level: usize,
    /// The first block, closure or chip that the bound knows nothing of, in words.
    pub(crate) unknown_rule: Option<String>,
    /// Whether it has any block, closure or chip of its own, which the search knows only by its effects.
    pub(crate) has_own_code: bool,
    /// About how much memory it holds.
    pub(crate) bytes: usize,
}

/// One level, as it starts. Its world is never played.
pub(crate) struct LevelInfo {
    pub(crate) world: World,
    pub(crate) objects: Vec<Object>,
}

/// An entity other than a character, a run of like cells in one row of terrain, or a column of a ramp.
#[derive(Clone)]
pub(crate) struct Object {
    pub(crate) entity: Entity,
    pub(crate) bounds: Aabb,
    pub(crate) role: Role,
}

/// What an object does to a character.
#[derive(Clone, Copy)]
pub(crate) struct Role {
    pub(crate) motion: Motion,
    pub(crate) solidity: Solidity,
    /// Everything meets it, and no stock rule moves or removes it, other than by opening a gate.
    pub(crate) is_permanent: bool,
    /// It would be permanent, but that it can be broken.
    pub(crate) is_breakable: bool,
    /// Any touch kills the character.
    pub(crate) is_deadly: bool,
    /// Any touch hurts a character that has `health`.
    pub(crate) is_harmful: bool,
    pub(crate) has_weak_head: bool,
    pub(crate) is_ladder: bool,
    pub(crate) is_slope: bool,
    pub(crate) is_door: bool,
    pub(crate) is_gate: bool,
    /// It is a key or a switch.
    pub(crate) is_opener: bool,
    pub(crate) is_checkpoint: bool,
    pub(crate) is_crate: bool,
    /// How high it throws, in units.
    pub(crate) spring_height: Option<f64>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Motion {
    Static,
    /// It follows a `path`, through anything.
    OnPath,
    /// It keeps a constant velocity, through anything.
    Drifting,
    /// It falls, and is stopped by solids.
    Dynamic,
}

impl Motion {
    pub(crate) fn of(entity: EntityRef) -> Self {
        match () {
            () if entity.is_body() => Self::Dynamic,
            () if Route::is_in(entity.spec()) => Self::OnPath,
            () if entity.velocity() != Vector::ZERO => Self::Drifting,
            () => Self::Static,
        }
    }
}

impl GameInfo {
    /// Gives `None` as soon as it needs more than `memory` bytes.
    pub(crate) fn new(game: &Game, memory: usize) -> Option<Self> {
        let (start, mut levels, mut bytes) = (World::new(game), Vec::new(), 0);
        for level in 0..game.level_names().len() {
            let mut world = start.clone();
            if level != start.level() {
                world.load_level(level, "main").expect("every level has a main spawn");
            }
            let character = world.character();
            let is_mortal =
                character.block::<Health>().is_none() && !character.has_tag("invulnerable");
            let info = LevelInfo::new(world, (memory - bytes) / OBJECT_BYTES, is_mortal);
            bytes += LEVEL_BYTES + info.objects.len() * OBJECT_BYTES;
            levels.push((bytes <= memory).then_some(info)?);
        }
        let chips = game.chip_affecting_motion().map(|chip| format!("the chip `{chip}`"));
        let unknown_rule = levels.iter().find_map(LevelInfo::unknown_rule).or(chips);
        let has_own_code = game.has_own_chips() || levels.iter().any(LevelInfo::has_own_code);
        Some(Self { levels, first_level: start.level(), unknown_rule, has_own_code, bytes })
    }

    /// The same game, were it to begin in one of these `levels`.
    pub(crate) fn resumed(&self, levels: Vec<LevelInfo>, first_level: usize) -> Self {
        Self { levels, first_level, unknown_rule: self.unknown_rule.clone(), ..*self }
    }

    /// The world in which the game begins.
    pub(crate) fn start(&self) -> &World {
        &self.levels[self.first_level].world
    }

    /// Everything in the game but the characters; terrain comes once for each run.
    pub(crate) fn entities(&self) -> impl Iterator<Item = EntityRef<'_>> {
        self.levels.iter().flat_map(|level| level.objects.iter().map(|object| level.view(object)))
    }
}

impl LevelInfo {
    /// The level being played, as it is now. Whatever harms counts as deadly.
    pub(crate) fn in_play(world: &World) -> Self {
        Self::new(world.clone(), usize::MAX, true)
    }

    fn new(world: World, most_objects: usize, is_mortal: bool) -> Self {
        let listed = world.entities().skip(world.characters().len());
        let mut by_spec = HashMap::new();
        let objects = listed
            .map(|entity| (entity, entity.bounds()))
            .chain(terrain_runs(&world))
            .flat_map(|(entity, bounds)| entity.boxes(bounds).map(move |part| (entity, part)))
            .take(most_objects)
            .map(|(entity, bounds)| {
                let role = by_spec.entry(entity.spec_number());
                let role = *role.or_insert_with(|| Role::of(entity, is_mortal));
                Object { entity: entity.handle(), bounds, role }
            })
            .collect();
        Self { world, objects }
    }

    pub(crate) fn view(&self, object: &Object) -> EntityRef<'_> {
        self.world.get(object.entity).expect("this world is never played")
    }

    /// Where an object leads, if it is a door that does not end the game.
    pub(crate) fn destination(&self, object: &Object) -> Option<Destination> {
        object.role.is_door.then(|| self.view(object).destination())?
    }

    /// The objects that move in this way.
    pub(crate) fn with_motion(&self, motion: Motion) -> impl Iterator<Item = &Object> + Clone {
        self.objects.iter().filter(move |object| object.role.motion == motion)
    }

    /// The objects that move through anything: lifts and other kinematic bodies.
    pub(crate) fn lifts(&self) -> impl Iterator<Item = &Object> {
        self.with_motion(Motion::OnPath).chain(self.with_motion(Motion::Drifting))
    }

    /// One object of each spec, and another if some are dead.
    pub(crate) fn one_per_spec(&self) -> impl Iterator<Item = &Object> {
        let mut seen = std::collections::HashSet::new();
        self.objects.iter().filter(move |object| {
            let entity = self.view(object);
            seen.insert((entity.spec_number(), entity.is_alive()))
        })
    }

    /// Whether anything in it moves, or has a block.
    pub(crate) fn has_activity(&self) -> bool {
        self.one_per_spec().any(|it| {
            it.role.motion != Motion::Static || self.view(it).spec().behaviours().next().is_some()
        })
    }

    /// Boxes that hold all that an object will ever occupy. For a dynamic body, that could be anywhere.
    pub(crate) fn zones(&self, object: &Object) -> Vec<Aabb> {
        let entity = self.view(object);
        let spec = entity.spec();
        match object.role.motion {
            Motion::Static => vec![object.bounds],
            Motion::Drifting | Motion::Dynamic => vec![Aabb::WORLD],
            Motion::OnPath => {
                let home = entity.home().filter(|_| entity.world_ref().tick() > 0);
                let mut stops = vec![home.unwrap_or(object.bounds).position()];
                let route = entity.block::<Route>().expect("what is on a path has a route");
                stops.extend(route.points(stops[0]));
                if spec.get("loop").and_then(|it| it.as_bool()) == Some(true) {
                    stops.push(stops[0]);
                }
                // A tick's move cuts a corner, and a slanting one is made one axis at a time.
                let turns = stops.iter().any(|it| it.x != stops[0].x)
                    && stops.iter().any(|it| it.y != stops[0].y);
                let speed = if turns { number(spec, "platform", "speed") } else { 0.0 };
                let legs =
                    stops.windows(2).flat_map(|it| sweep(it[0], it[1], object.bounds.size()));
                legs.map(|leg| leg.grown(Fixed::from(speed).per_tick())).collect()
            }
        }
    }

    fn has_own_code(&self) -> bool {
        let others = self.one_per_spec().map(|object| self.view(object));
        let is_own = |name: Option<&str>| name.is_none_or(|name| !stock::is_block_name(name));
        self.world.characters().chain(others).any(stock::has_own_code)
            || self.world.types().any(|(_, spec)| spec.behaviours().any(is_own))
    }

    fn unknown_rule(&self) -> Option<String> {
        let players = self.world.characters().map(|it| (it, true));
        let others = self.one_per_spec().map(|object| (self.view(object), false));
        players.chain(others).find_map(|(it, is_player)| stock::unknown_rule(it, is_player))
    }
}

impl Object {
    /// Whether both are columns of one ramp, and stand in the same cell of a grid.
    pub(crate) fn is_in_run_with(&self, other: &Self, grid: Grid) -> bool {
        let foot = |it: &Self| grid.cell_at(Vector::new(it.bounds.center().x, it.bounds.bottom));
        self.role.is_slope && self.entity == other.entity && foot(self) == foot(other)
    }
}

impl Role {
    /// That of something which has left play for good.
    pub(crate) const GONE: Self = Self {
        motion: Motion::Static,
        solidity: Solidity::Open,
        is_permanent: false,
        is_breakable: false,
        is_deadly: false,
        is_harmful: false,
        has_weak_head: false,
        is_ladder: false,
        is_slope: false,
        is_door: false,
        is_gate: false,
        is_opener: false,
        is_checkpoint: false,
        is_crate: false,
        spring_height: None,
    };

    pub(crate) fn of(entity: EntityRef, is_character_mortal: bool) -> Self {
        let spec = entity.spec();
        let motion = Motion::of(entity);
        let has_weak_head = entity.has_tag("weakhead");
        let is_harmful = entity.has_tag("deathtouch")
            && !has_weak_head
            && number(spec, "rectangle", "damage") > 0.0;
        let can_go = ["collectable", "score_collectable", "enemy", "weakhead"];
        let stays_but_for = |blocks: &[&str]| {
            motion == Motion::Static
                && entity.is_alive()
                && spec.behaviours().all(|name| name.is_some_and(|it| blocks.contains(&it)))
                && !can_go.iter().any(|tag| entity.has_tag(tag))
                && !has_layers(entity)
        };
        Self {
            motion,
            solidity: entity.solidity(),
            is_permanent: stays_but_for(&[Gate::NAME, Offer::NAME]),
            is_breakable: entity.block::<Breakable>().is_some()
                && stays_but_for(&[Breakable::NAME, Health::NAME, Drops::NAME]),
            is_deadly: is_character_mortal && is_harmful,
            is_harmful,
            has_weak_head,
            is_ladder: entity.has_tag("ladder"),
            is_slope: entity.is_slope(),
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

    /// Whether a body can stand on it.
    pub(crate) fn is_ground(&self) -> bool {
        self.solidity != Solidity::Open || self.is_ladder
    }

    /// Whether a character could stand on it, climb it, or be thrown by it.
    pub(crate) fn gives_support(&self) -> bool {
        let is_ground = self.is_ground() || self.has_weak_head;
        (is_ground && !self.is_deadly) || self.spring_height.is_some()
    }
}

/// Whether it may pass through some things that others meet.
pub(crate) fn has_layers(entity: EntityRef) -> bool {
    ["layers", "mask", "ignores"].iter().any(|field| entity.spec().get(field).is_some())
}

/// Each row's runs of like cells. A ramp is a run by itself.
fn terrain_runs(world: &World) -> impl Iterator<Item = (EntityRef<'_>, Aabb)> {
    let mut cells = world.terrain().peekable();
    std::iter::from_fn(move || {
        let (terrain, mut run) = cells.next()?;
        while let Some((_, cell)) = cells.next_if(|(next, cell)| {
            next.handle() == terrain.handle()
                && terrain.uphill().is_none()
                && (cell.left, cell.top) == (run.right, run.top)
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
