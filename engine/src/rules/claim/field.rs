//! The fields of a world and of its entities, by the names that files and messages use.

use std::fmt;

use smol_str::format_smolstr;

use super::{Observed, ValuePart};
use crate::chips::Data;
use crate::{EntityRef, Fixed, Heading, Name, World, same_name};

/// The value of a field.
#[derive(Clone, Debug)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum FieldValue {
    Number(Fixed),
    Flag(bool),
    Text(Name),
    /// The `health` of something that has none, the `ground` of something in the air, and the like.
    Nothing,
}

convert!(FieldValue: Fixed => Number, i32 => Number, bool => Flag, Name => Text, &str => Text);

/// A list or a table is nothing: only its [parts](ValuePart) can be claimed.
impl From<&Data> for FieldValue {
    #[inline]
    fn from(data: &Data) -> Self {
        match data {
            Data::Bool(truth) => Self::Flag(*truth),
            Data::Number(number) => Self::Number(*number),
            Data::Text(text) => Self::Text(text.clone()),
            _ => Self::Nothing,
        }
    }
}

/// Text is equal in any spelling, as names are everywhere.
impl PartialEq for FieldValue {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Number(one), Self::Number(other)) => one == other,
            (Self::Flag(one), Self::Flag(other)) => one == other,
            (Self::Text(one), Self::Text(other)) => same_name(one, other),
            (one, other) => matches!((one, other), (Self::Nothing, Self::Nothing)),
        }
    }
}

/// As it is written in a file.
impl fmt::Display for FieldValue {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            // Steps are 0.00004 apart, so five decimals tell any two numbers apart.
            Self::Number(number) => write!(f, "{}", (number.to_f64() * 1e5).round() / 1e5),
            Self::Flag(flag) => write!(f, "{flag}"),
            Self::Text(text) => write!(f, "{:?}", text.as_str()),
            Self::Nothing => f.write_str("nothing"),
        }
    }
}

/// What kind of value a field holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum FieldType {
    Number,
    Flag,
    Text,
}

impl FieldValue {
    /// Its kind, unless it is nothing.
    pub fn kind(&self) -> Option<FieldType> {
        match self {
            Self::Number(_) => Some(FieldType::Number),
            Self::Flag(_) => Some(FieldType::Flag),
            Self::Text(_) => Some(FieldType::Text),
            Self::Nothing => None,
        }
    }
}

macro_rules! entity_fields {
    (|$it:ident| $($variant:ident = $name:literal, $holds:ident, $doc:literal, $value:expr;)*) => {
        /// Something that can be claimed of an entity.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum EntityField {
            $(#[doc = $doc] $variant,)*
        }

        impl EntityField {
            /// Causes come before their effects, and what is quick to read before what is slow.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// Its key in files.
            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }

            /// What it means, in a sentence.
            pub fn doc(self) -> &'static str {
                match self { $(Self::$variant => $doc,)* }
            }

            /// What kind of value it holds.
            pub fn holds(self) -> FieldType {
                match self { $(Self::$variant => FieldType::$holds,)* }
            }

            /// Its value.
            #[inline]
            pub fn read(self, $it: &impl Observed) -> FieldValue {
                match self { $(Self::$variant => $value.into(),)* }
            }
        }
    };
}

entity_fields! { |it|
    Alive = "alive", Flag, "Whether it is in play.", it.is_alive();
    VelocityX = "velocity_x", Number, "Units a second, rightwards.", it.velocity().x;
    VelocityY = "velocity_y", Number, "Units a second, upwards.", it.velocity().y;
    Left = "left", Number, "Its left edge.", it.bounds().left;
    Bottom = "bottom", Number, "Its bottom edge.", it.bounds().bottom;
    Right = "right", Number, "Its right edge.", it.bounds().right;
    Top = "top", Number, "Its top edge.", it.bounds().top;
    X = "x", Number, "Its centre, across.", (it.bounds().left + it.bounds().right) / 2;
    Y = "y", Number, "Its centre, upwards.", (it.bounds().bottom + it.bounds().top) / 2;
    Width = "width", Number, "Its width.", it.bounds().size().x;
    Height = "height", Number, "Its height.", it.bounds().size().y;
    Grounded = "grounded", Flag, "Whether it stands on something.", it.entity().is_grounded();
    Score = "score", Number, "A character's score.", count(Some(it.entity().score()));
    Id = "id", Text, "Its id.", it.entity().id();
    Facing = "facing", Text, "`left` or `right`.", facing(it.facing());
    Ground = "ground", Text, "The id of what it stands on, or `tiles`.", ground(it.entity());
    Health = "health", Number, "The health that it has left.", count(it.entity().health());
    Distance = "distance", Number, "Units from its centre to the nearest living character's.",
        distance(it.entity());
    Sees = "sees", Flag, "Whether no wall is between its centre and a living character's.",
        it.entity().other_characters().any(|character| it.entity().sees(character));
}

fn count(count: Option<u32>) -> FieldValue {
    let number = |count| Fixed::from_steps(i64::from(count) * Fixed::STEPS_PER_UNIT).into();
    count.map_or(FieldValue::Nothing, number)
}

fn facing(heading: Heading) -> Name {
    Name::new_static(if heading == Heading::Left { "left" } else { "right" })
}

fn ground(entity: EntityRef) -> FieldValue {
    entity.ground().map_or(FieldValue::Nothing, |ground| ground.label().into())
}

fn distance(entity: EntityRef) -> FieldValue {
    let to = |other: EntityRef| (other.bounds().center() - entity.bounds().center()).length();
    entity.other_characters().map(to).min().map_or(FieldValue::Nothing, FieldValue::Number)
}

/// Something that can be claimed of a whole world.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum WorldField {
    /// Whether the game has ended.
    Finished,
    /// The name of the level being played.
    Level,
    /// Its path, which unlike its name is unique.
    LevelPath,
    /// The [screen](World::screen) that is showing.
    Screen,
    /// The [hash](World::hash), as 16 hexadecimal digits.
    Hash,
    /// The game's [value](World::value) of this name. The number is its place among the
    /// [starting values](crate::Game::values), which saves a search; a wrong one is only slower.
    Value(Name, usize),
    /// Something within a value that is a list or a table.
    Part(ValuePart),
}

impl WorldField {
    /// Those that have a key of their own, each with what kind of value it holds.
    pub const ALL: [(Self, FieldType); 4] = [
        (Self::Finished, FieldType::Flag),
        (Self::Level, FieldType::Text),
        (Self::Screen, FieldType::Text),
        (Self::Hash, FieldType::Text),
    ];

    /// Its key in files.
    pub fn name(&self) -> &str {
        match self {
            Self::Finished => "finished",
            Self::Level | Self::LevelPath => "level",
            Self::Screen => "screen",
            Self::Hash => "hash",
            Self::Value(name, _) => name,
            Self::Part(part) => part.path(),
        }
    }

    /// Its value.
    #[inline]
    pub fn read(&self, world: &World) -> FieldValue {
        match self {
            Self::Value(name, place) => {
                world.value_at(*place, name).map_or(FieldValue::Nothing, FieldValue::from)
            }
            Self::Part(part) => part.read(world),
            Self::Finished => world.is_finished().into(),
            Self::Level => world.blueprint().name.clone().into(),
            Self::LevelPath => world.blueprint().path.clone().into(),
            Self::Screen => world.screen().into(),
            Self::Hash => format_smolstr!("{:016x}", world.hash()).into(),
        }
    }
}

impl EntityRef<'_> {
    /// Its name in claims and messages: its [`id`](Self::id), or `tiles` for terrain.
    pub fn label(&self) -> Name {
        if self.is_terrain() { Name::new_static("tiles") } else { self.id() }
    }
}
