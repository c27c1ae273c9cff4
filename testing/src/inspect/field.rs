//! The fields of a world and of its entities, by the names that scenarios and messages use.

use std::fmt;

use gamma_engine::blocks::Health;
use gamma_engine::{Aabb, EntityRef, Fixed, Heading, Name, Vector, World, same_name};

/// The value of a field.
#[derive(Clone, Debug)]
pub(crate) enum FieldValue {
    Number(Fixed),
    Flag(bool),
    Text(Name),
    /// The `health` of something that has none, or the `ground` of something in the air.
    Nothing,
}

/// Text is equal in any spelling, as names are everywhere.
impl PartialEq for FieldValue {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Number(one), Self::Number(other)) => one == other,
            (Self::Flag(one), Self::Flag(other)) => one == other,
            (Self::Text(one), Self::Text(other)) => same_name(one, other),
            (one, other) => matches!((one, other), (Self::Nothing, Self::Nothing)),
        }
    }
}

/// As it is written in a scenario.
impl fmt::Display for FieldValue {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            // Steps are 0.00004 apart, so five decimals tell any two numbers apart.
            Self::Number(number) => write!(f, "{}", (number.to_f64() * 1e5).round() / 1e5),
            Self::Flag(flag) => write!(f, "{flag}"),
            Self::Text(text) => f.write_str(&quoted(text)),
            Self::Nothing => f.write_str("nothing"),
        }
    }
}

/// An entity, with those of its fields that depend on where the level is and which way it faces.
#[derive(Clone, Copy)]
pub struct EntityState<'a> {
    pub(crate) entity: EntityRef<'a>,
    pub(crate) bounds: Aabb,
    pub(crate) velocity: Vector,
    pub(crate) facing: Heading,
    pub(crate) is_alive: bool,
}

impl<'a> From<EntityRef<'a>> for EntityState<'a> {
    fn from(entity: EntityRef<'a>) -> Self {
        let (bounds, velocity, facing) = (entity.bounds(), entity.velocity(), entity.facing());
        Self { entity, bounds, velocity, facing, is_alive: entity.is_alive() }
    }
}

/// What kind of value a field holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FieldType {
    Number,
    Flag,
    Text,
}

/// A named field, which `read` finds the value of.
#[derive(Clone, Copy)]
pub(crate) struct Field<Read> {
    pub(crate) name: &'static str,
    pub(crate) holds: FieldType,
    pub(crate) read: Read,
}

pub(crate) type ReadEntity = fn(&EntityState) -> FieldValue;
pub(crate) type ReadWorld = fn(&World) -> FieldValue;
pub(crate) type EntityField = Field<ReadEntity>;
pub(crate) type WorldField = Field<ReadWorld>;

macro_rules! field {
    ($name:literal, $holds:ident, |$it:ident| $value:expr) => {
        Field { name: $name, holds: FieldType::$holds, read: |$it| FieldValue::$holds($value) }
    };
}

impl EntityField {
    /// Causes come before their effects, so that the first to differ is the one to name.
    pub(crate) const ALL: &[Self] = &[
        field!("alive", Flag, |it| it.is_alive),
        field!("velocity_x", Number, |it| it.velocity.x),
        field!("velocity_y", Number, |it| it.velocity.y),
        field!("left", Number, |it| it.bounds.left),
        field!("bottom", Number, |it| it.bounds.bottom),
        field!("right", Number, |it| it.bounds.right),
        field!("top", Number, |it| it.bounds.top),
        field!("x", Number, |it| (it.bounds.left + it.bounds.right) / 2),
        field!("y", Number, |it| (it.bounds.bottom + it.bounds.top) / 2),
        field!("width", Number, |it| it.bounds.size().x),
        field!("height", Number, |it| it.bounds.size().y),
        field!("grounded", Flag, |it| it.entity.is_grounded()),
        field!("score", Number, |it| f64::from(it.entity.score()).into()),
        field!("id", Text, |it| it.entity.id()),
        field!("facing", Text, |it| match it.facing {
            Heading::Left => "left".into(),
            _ => "right".into(),
        }),
        Field { name: "ground", holds: FieldType::Text, read: |it| ground(it.entity) },
        Field { name: "health", holds: FieldType::Number, read: |it| health(it.entity) },
    ];
}

impl WorldField {
    /// `level`, where it is given as a path. Unlike its name, a level's path is unique.
    pub(crate) const LEVEL_PATH: Self = field!("level", Text, |world| {
        world.game().level_paths().nth(world.level()).unwrap_or_default().into()
    });

    pub(crate) const ALL: &[Self] = &[
        field!("finished", Flag, |world| world.is_finished()),
        field!("level", Text, |world| world.level_name().into()),
        field!("screen", Text, |world| world.screen().into()),
        field!("hash", Text, |world| hash_text(world).into()),
    ];
}

/// The name of an entity in messages. All the cells of a tile map are `tiles`.
pub(crate) fn name_of(entity: EntityRef) -> Name {
    if entity.is_terrain() { "tiles".into() } else { entity.id() }
}

/// A world's hash, as 16 hexadecimal digits.
pub fn hash_text(world: &World) -> String {
    format!("{:016x}", world.hash())
}

fn ground(entity: EntityRef) -> FieldValue {
    entity.ground().map_or(FieldValue::Nothing, |ground| FieldValue::Text(name_of(ground)))
}

fn health(entity: EntityRef) -> FieldValue {
    Health::of(&entity)
        .map_or(FieldValue::Nothing, |health| FieldValue::Number(f64::from(health).into()))
}

/// Where an entity is and what it is doing, in a few words.
pub fn describe(EntityState { entity, bounds, velocity, .. }: EntityState) -> String {
    let doing = match entity.ground() {
        _ if !entity.is_alive() => ", dead".into(),
        Some(ground) => format!(", standing on `{}`", name_of(ground)),
        None if entity.is_body() => ", in the air".into(),
        None => String::new(),
    };
    let (id, position, velocity) = (entity.id(), pair_text(bounds.position()), pair_text(velocity));
    format!("`{}` is at {position}{doing}, with velocity {velocity}", id.escape_debug())
}

/// Why nothing has happened, if the inputs never left the title screen.
pub fn title_advice(world: &World) -> Option<&'static str> {
    let is_waiting = world.screen() == "title" && world.tick() > 0 && world.ticks_in_play() == 0;
    is_waiting.then_some("the title screen is still up: begin the inputs with `1 jump`")
}

/// Text in quotes, as it is written in a scenario.
pub(crate) fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// A vector as it is written in a scenario.
pub(crate) fn pair_text(Vector { x, y }: Vector) -> String {
    format!("[{}, {}]", FieldValue::Number(x), FieldValue::Number(y))
}
