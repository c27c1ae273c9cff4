//! The same scenario in a rearranged world, where it must come out the same.
//!
//! The game is built again from its specs, and the inputs are turned to match. What happens is then
//! seen through a [`Transform`] that undoes the change, so expectations stay as they are written.

mod rules;
mod without;

use std::collections::HashMap;
use std::fmt;

use gamma_engine::rules::Gifts;
use gamma_engine::{
    Aabb, Analog, Blocks, EntityRef, Fixed, Game, Heading, Input, Layers, Level, Side, Spec, Tiles,
    Value, Vector, World, same_name,
};
use gamma_levels::AppError;
use serde::Deserialize;

pub use self::without::without;
use super::inventory::each_level;
use crate::inspect::EntityState;

/// Where the bottom-left corner of a shifted game goes, on both axes.
const FAR_CORNER: i32 = -40_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Variant {
    /// Left and right are exchanged.
    Mirrored,
    /// The entities are listed backwards.
    Reordered,
    /// Everything is moved to far negative coordinates.
    Shifted,
}

impl fmt::Display for Variant {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

impl Variant {
    pub(super) fn of(self, game: &Game) -> Result<(Game, Transform), AppError> {
        let extent = Aabb::around(each_level(game).map(|world| world.level_bounds()));
        let transform = Transform::new(Some(self), extent.unwrap_or_default());
        let gifts = if transform.mirrors() { game.gifts() } else { Gifts::default() };
        let remade = game.remade(|world| transform.level(world, &gifts, |_| true));
        let remade = remade.map_err(|why| format!("the game cannot be {self}: {why}"))?;
        let remade = remade.with_blocks(transform.blocks(game.blocks()));
        Ok((remade.with_rules(game.rules().iter().map(|rule| transform.rule(rule))), transform))
    }
}

/// Maps positions, directions and inputs between a game and one of its variants.
#[derive(Clone, Copy, Default)]
pub(super) struct Transform {
    pub(super) variant: Option<Variant>,
    shift: Vector,
}

impl Transform {
    /// `extent` is the box around all of the original.
    pub(super) fn new(variant: Option<Variant>, extent: Aabb) -> Self {
        let to_corner = |edge: Fixed| FAR_CORNER - edge.to_f64() as i32;
        let shift = Vector::new(to_corner(extent.left), to_corner(extent.bottom));
        let shift = if variant == Some(Variant::Shifted) { shift } else { Vector::ZERO };
        Self { variant, shift }
    }

    fn mirrors(self) -> bool {
        self.variant == Some(Variant::Mirrored)
    }

    /// An entity of the variant, as it would be in the original.
    pub(super) fn state(self, entity: EntityRef) -> EntityState {
        let state = EntityState::from(entity);
        EntityState {
            bounds: Self { shift: -self.shift, ..self }.bounds(state.bounds),
            velocity: self.vector(state.velocity),
            facing: if self.mirrors() { state.facing.reversed() } else { state.facing },
            ..state
        }
    }

    pub(super) fn input(self, input: Input) -> Input {
        let is_one_way = self.mirrors() && input.heading() != Heading::Still;
        let turn = if is_one_way { Input::LEFT | Input::RIGHT } else { Input::NONE };
        let positions = Analog::ALL.into_iter().filter_map(|it| Some((it, input.analog(it)?)));
        positions.fold(Input(input.bits() ^ turn.bits()), |turned, (which, [x, y])| {
            let shift = if which == Analog::Pointer { self.shift } else { Vector::ZERO };
            let moved = self.vector(Vector::new(x, y)) + shift * Analog::SCALE;
            turned.with_analog(which, [moved.x, moved.y].map(|it| it.to_f64() as i32))
        })
    }

    /// Mirrors a choice that the engine makes the same way in both worlds. A `platformer` with no
    /// heading sets off towards the centre of its ground, and leftwards if it is at that centre, as
    /// one on tiles usually is. Call this before each step; it says whether it changed anything.
    pub(super) fn mirror_ties(self, world: &mut World) -> bool {
        if !self.mirrors() {
            return false;
        }
        let tied = world.entities().filter(|&it| is_tied(world, it));
        let tied = Vec::from_iter(tied.map(|it| it.handle()));
        for &walker in &tied {
            world.get_mut(walker).into_iter().for_each(|mut it| it.set_heading(Heading::Right));
        }
        !tied.is_empty()
    }

    /// A movement or a velocity, in either direction.
    pub(super) fn vector(self, vector: Vector) -> Vector {
        if self.mirrors() { Vector::new(-vector.x, vector.y) } else { vector }
    }

    /// A box of the original, in the variant.
    pub(super) fn bounds(self, bounds: Aabb) -> Aabb {
        let Aabb { left, right, .. } = bounds;
        if self.mirrors() {
            Aabb { left: -right, right: -left, ..bounds }
        } else {
            bounds.moved(self.shift)
        }
    }

    pub(super) fn ordered<T>(self, mut items: Vec<T>) -> Vec<T> {
        if self.variant == Some(Variant::Reordered) {
            items.reverse();
        }
        items
    }

    /// Where the bottom-left corner of something of this size goes.
    fn corner(self, corner: Vector, size: Vector) -> Vector {
        self.bounds(Aabb::at(corner, size)).position()
    }

    /// The level that `world` is at the start of, with the entities and the terrain that it `keeps`.
    fn level(self, world: &World, gifts: &Gifts, keeps: impl Fn(EntityRef) -> bool) -> Level {
        let mut level = Level::new(world.level_name());
        level.path(world.game().level_paths().nth(world.level()).unwrap_or_default());
        let sized = |spec: &Spec, size: Vector| self.spec(spec, size).size(size.x, size.y);
        let character_size =
            world.characters().next().map_or(Vector::ZERO, |it| it.bounds().size());
        for (name, position) in world.spawns() {
            level.spawn(name, self.corner(position, character_size));
        }
        level.players(world.characters().len());
        for character in world.characters() {
            level.character(sized(character.spec(), character.bounds().size()).id(&character.id()));
        }
        // Each keeps its id, even if that was only its number.
        let others = world.entities().skip(world.characters().len()).filter(|&it| keeps(it));
        for entity in self.ordered(others.collect()) {
            let Vector { x, y } = self.bounds(entity.bounds()).position();
            let spec = sized(entity.spec(), entity.bounds().size()).id(&entity.id());
            let spec = turned_if_armed_later(spec, &entity.id(), gifts);
            level.add(spec.set("left", x).set("bottom", y));
        }
        for (name, spec, size) in world.prefabs() {
            level.prefab(name, turned_if_armed_later(sized(spec, size), "", gifts));
        }
        for (name, spec) in world.types() {
            level.define(name, self.spec(spec, Vector::ZERO));
        }
        self.tiles(world, keeps).into_iter().for_each(|tiles| _ = level.tiles(tiles));
        level
    }

    fn tiles(self, world: &World, keeps: impl Fn(EntityRef) -> bool) -> Option<Tiles> {
        let (origin, columns, rows) = world.tile_grid();
        let origin = self.corner(origin, Vector::new(columns as i32, rows as i32));
        let mut tiles = Tiles::new(origin, columns, rows).filter(|_| columns > 0)?;
        let mut legend = HashMap::new();
        for (terrain, cell) in world.terrain().filter(|it| keeps(it.0)) {
            let define = || tiles.define(self.spec(terrain.spec(), cell.size()));
            let tile = (*legend.entry(terrain.handle()).or_insert_with(define))?;
            let Vector { x, y } = self.bounds(cell).position() - origin;
            tiles.set(x.to_f64() as usize, y.to_f64() as usize, tile);
        }
        Some(tiles)
    }

    /// The same blocks, for play to name. Each turns what it fills in, and leaves what a spec had.
    fn blocks(self, blocks: &Blocks) -> Blocks {
        blocks.iter().cloned().fold(blocks.clone(), |all, block| {
            all.define(block.name, block.doc, move |before| {
                let mut spec = block.apply(before.clone());
                let kept = before.fields().filter(|&(name, value)| spec.get(name) == Some(value));
                let kept = Vec::from_iter(kept);
                kept.iter().for_each(|(name, _)| _ = spec.remove(name));
                let set = |spec: Spec, (name, value): (&str, &Value)| spec.set(name, value.clone());
                let spec = kept.into_iter().fold(self.fields(&spec, Vector::ZERO), set);
                match self.unsaid_heading(&spec) {
                    Some(way) if self.unsaid_heading(&before).is_none() => spec.or("heading", way),
                    _ => spec,
                }
            })
        })
    }

    /// Turns the places and directions of a spec, whether it gives them or leaves them unsaid.
    fn spec(self, original: &Spec, size: Vector) -> Spec {
        let spec = self.fields(original, size);
        self.unsaid_heading(&spec).into_iter().fold(spec, |spec, way| spec.or("heading", way))
    }

    /// Turns the stock fields that hold a place or a direction.
    fn fields(self, original: &Spec, size: Vector) -> Spec {
        let mut spec = original.clone();
        spec.remove("limit_left");
        spec.remove("limit_right");
        for (name, value) in original.fields() {
            let number = || Fixed::from(value.as_number().unwrap_or_default());
            spec = match name {
                "path" => {
                    spec.path(value.items().iter().map(|point| self.corner(vector(point), size)))
                }
                "travel" => {
                    let ways = value.items().iter().map(|way| self.vector(vector(way)));
                    spec.set(name, ways.collect::<Vec<_>>())
                }
                "velocity" | "offset" | "wind" => spec.set(name, self.vector(vector(value))),
                "belt_speed" | "spring_push" => {
                    spec.set(name, self.vector(Vector::new(number(), 0)).x)
                }
                "limit_left" | "limit_right" => {
                    let is_left = (name == "limit_left") != self.mirrors();
                    let limit = self.corner(Vector::new(number(), 0), Vector::ZERO).x;
                    spec.set(if is_left { "limit_left" } else { "limit_right" }, limit)
                }
                "heading" | "solid_side" | "rises" if self.mirrors() => {
                    spec.set(name, opposite(value))
                }
                _ => spec,
            };
        }
        spec
    }

    /// What is left unsaid has a direction too: a patrol sets off to the left, and the rest face right.
    /// This gives the `heading` that turns it.
    fn unsaid_heading(self, spec: &Spec) -> Option<&'static str> {
        let is_turret = spec.has_tag("shooter") && !spec.has_tag("moveable");
        match self.mirrors() {
            true if spec.has_tag("patrolling") => Some("right"),
            true if spec.has_tag("character") || is_turret => Some("left"),
            _ => None,
        }
    }
}

/// What play makes a turret fires the way that it has faced from the start, so it is turned from the
/// start. A `heading` would make a body walk. `gifts` is empty in a world that is not mirrored.
fn turned_if_armed_later(spec: Spec, id: &str, gifts: &Gifts) -> Spec {
    let given = gifts.to(&spec, id).specs;
    let may_have = |tag| spec.has_tag(tag) || given.iter().any(|it| it.has_tag(tag));
    if may_have("shooter") && !may_have("moveable") && !given.is_empty() {
        spec.or("heading", "left")
    } else {
        spec
    }
}

/// Whether it is a `platformer` that has yet to choose a way, at the very centre of its ground.
fn is_tied(world: &World, walker: EntityRef) -> bool {
    let has_heading = walker.heading() != Heading::Still || walker.spec().get("heading").is_some();
    let chooses = walker.has_tag("platformer") && !walker.has_tag("patrolling");
    if has_heading || !chooses || !walker.is_grounded() {
        return false;
    }
    let (feet, mut ground) = (walker.bounds(), Vec::new());
    world.each_overlapping(feet.beyond(Side::Bottom, Fixed::STEP), Layers::ALL, |it, area| {
        let bears = it.solidity().stops_at(Side::Top) || it.has_tag("ladder");
        ground.extend((bears && area.top == feet.bottom).then_some(area));
    });
    Aabb::around(ground).is_some_and(|it| it.left + it.right == feet.left + feet.right)
}

fn vector(value: &Value) -> Vector {
    let part =
        |index: usize| value.items().get(index).and_then(Value::as_number).unwrap_or_default();
    Vector::new(part(0), part(1))
}

fn opposite(way: &Value) -> Value {
    match way.as_text() {
        Some(way) if same_name(way, "left") => "right".into(),
        Some(way) if same_name(way, "right") => "left".into(),
        _ => way.clone(),
    }
}
