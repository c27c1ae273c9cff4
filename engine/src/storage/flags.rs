use serde::{Deserialize, Serialize};

use crate::collision::Solidity;
use crate::{Side, same_name};

/// The tags that drive behaviour, and the yes-or-no parts of an entity's state, in one word.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Flags(u64);

bitflags::bitflags! {
    impl Flags: u64 {
        /// The bits that are set aside for [`TAGS`].
        const ANY_TAG = (1 << 24) - 1;

        // Those that every move tests come first, where an instruction can name them.
        const ALIVE = 1 << 24;
        const SOLID = 1 << 25;
        const GROUNDED = 1 << 26;
        const ON_BELT = 1 << 27;
        /// One of its blocks wants its contacts.
        const HAS_CONTACT_HOOK = 1 << 28;
        /// It has moved, or is moving, in this tick.
        const HAD_TURN = 1 << 29;
        /// It is a walker that was launched sideways. It does not steer until it lands or hits a wall.
        const THROWN = 1 << 30;

        /// Two bits: a one-way platform's solid side, as an index into `Side::ALL`.
        const SOLID_SIDE = 3 << 34;
        /// It has a `belt_speed`.
        const BELT = 1 << 37;
        /// It follows a path, so it neither falls nor stops at solids.
        const ON_PATH = 1 << 38;
        /// A movement rule steers it in place of its tags.
        const HAS_MOVEMENT_RULE = 1 << 39;

        /// It may be inside a solid.
        const MAY_OVERLAP = 1 << 42;
        /// It is inside a solid, with no short way out.
        const EMBEDDED = 1 << 43;
        /// Something else set its velocity since it last moved.
        const LAUNCHED = 1 << 44;
        /// It falls through one-way platforms until it has moved.
        const DROPPING = 1 << 45;
        /// Its slot waits for the next entity to be spawned.
        const VACANT = 1 << 47;
        /// It has been pushed along this axis in this tick, rather than carried.
        const PUSHED_X = 1 << 48;
        const PUSHED_Y = 1 << 49;
        /// Its next move is at the speed in its velocity, rather than at its `speed`.
        const HAS_SPEED_OVERRIDE = 1 << 50;
        /// It is alive but not there, as an open gate is: its contacts come to nothing.
        const ABSENT = 1 << 51;
        /// Its next move has another gravity than its usual one.
        const HAS_SCALED_GRAVITY = 1 << 52;
        /// It is inside other bodies and waits for a place of its own. Until then it is in nobody's way.
        const PILED = 1 << 53;
        /// Its steering is suspended.
        const SUSPENDED = 1 << 56;
        /// Its place lasts, even if it is not a dynamic body.
        const RELOCATED = 1 << 57;
        /// Its velocity lasts, even if it is not a dynamic body.
        const KEEPS_VELOCITY = 1 << 58;
        /// It is a ramp that is high on this side. With both, it is one flat box of a slope.
        const RISES_LEFT = 1 << 59;
        const RISES_RIGHT = 1 << 60;
        /// It has gone up or down a step of a slope in this tick.
        const STEPPED = 1 << 61;
    }
}

/// A tag that drives behaviour.
pub(crate) struct Tag {
    flag: Flags,
    pub(crate) name: &'static str,
    pub(crate) doc: &'static str,
}

/// Declares each tag's flag, with its bit, and its entry in [`TAGS`].
macro_rules! tags {
    ($($flag:ident = $bit:literal, $name:literal, $doc:literal;)*) => {
        impl Flags {
            $(pub(crate) const $flag: Self = Self(1 << $bit);)*
        }

        pub(crate) const TAGS: &[Tag] = &[$(Tag { flag: Flags::$flag, name: $name, doc: $doc }),*];
    };
}

tags! {
    CHARACTER = 0, "character", "Collects, opens doors, stomps, and is harmed by `deathtouch`.";
    MOVEABLE = 1, "moveable", "Falls, and is stopped by solids.";
    DEATHTOUCH = 2, "deathtouch", "Deals its `damage` to a character that touches it.";
    WEAKHEAD = 3, "weakhead", "Is harmed, and does no harm, when a character meets its top.";
    REBOUND = 4, "rebound", "Heads away from a contact at its side.";
    JUMPING = 5, "jumping", "Jumps when it is on the ground.";
    PATROLLING = 6, "patrolling", "Turns when its centre reaches `limit_left` or `limit_right`. Starts leftwards.";
    PLATFORMER = 7, "platformer", "Turns when its centre reaches a real edge. Starts towards the centre of its ground, or leftwards if it is there, as on a tile.";
    COLLECTABLE = 8, "collectable", "Vanishes when a character touches it.";
    SCORE_COLLECTABLE = 9, "score_collectable", "Is collected, and adds its `score` to the character's.";
    DOOR = 10, "door", "A character's touch loads its `level` and `spawn`, or ends the game.";
    REINCARNATE = 11, "reincarnate", "Revives, where it died, when its level next loads.";
    ONE_WAY = 12, "one_way", "Is solid only on its `solid_side`.";
    LADDER = 13, "ladder", "Can be climbed. Its top is a one-way platform.";
    PUSHABLE = 14, "pushable", "Falls, and is pushed along by characters.";
    REGION = 15, "region", "Gives `entered` and `exited` events.";
    HIDDEN = 16, "hidden", "Is not drawn.";
    CLIMBING = 17, "climbing", "Set on a character while it holds a ladder.";
    DASHING = 18, "dashing", "Set on a character while it dashes.";
    CROUCHING = 19, "crouching", "Set on a character while it crouches.";
    SLIDING = 20, "sliding", "Set on a character while it slides down a wall.";
    INVULNERABLE = 21, "invulnerable", "Takes no harm. Set for a while after a hit costs `health`.";
}

/// The classes of entity, one bit each. A query names the classes that it wants.
pub(crate) mod class {
    /// It blocks others, or wants its contacts with them.
    pub(crate) const BLOCKER: u8 = 1;
    /// It falls, or can be carried, but matters only to those that want contacts.
    pub(crate) const PASSIVE: u8 = 2;
    /// It is like a passive one, but nothing else can move it: a coin.
    pub(crate) const INERT: u8 = 4;
    /// All that can stop a body, or be pushed or carried by one.
    pub(crate) const PHYSICAL: u8 = BLOCKER | PASSIVE;
    pub(crate) const ANY: u8 = PHYSICAL | INERT;
}

impl Flags {
    pub(crate) const STEERING: Self = Self::JUMPING.union(Self::PATROLLING).union(Self::PLATFORMER);
    pub(crate) const PICKUP: Self = Self::COLLECTABLE.union(Self::SCORE_COLLECTABLE);
    pub(crate) const PUSHED: Self = Self::PUSHED_X.union(Self::PUSHED_Y);
    pub(crate) const SLOPE: Self = Self::RISES_LEFT.union(Self::RISES_RIGHT);
    /// Contacts are gathered only for pairs in which one has one of these.
    pub(crate) const WANTS_CONTACTS: Self =
        Self::CHARACTER.union(Self::HAS_CONTACT_HOOK).union(Self::REGION);
    /// Tags that have no bearing on what meets what.
    pub(crate) const ONLY_SHOWN: Self = Self(0b11_1111 * Self::HIDDEN.0);
    pub(crate) const FALLS: Self =
        Self::MOVEABLE.union(Self::CHARACTER).union(Self::PUSHABLE).union(Self::STEERING);

    /// The flag for a tag in its usual spelling.
    #[inline(always)]
    pub(crate) fn of_exact_tag(name: &str) -> Option<Self> {
        TAGS.iter().find(|tag| tag.name == name).map(|tag| tag.flag)
    }

    /// The flag for a tag in any spelling.
    #[inline(always)]
    pub(crate) fn of_tag(name: &str) -> Option<Self> {
        Self::of_exact_tag(name).or_else(|| Self::of_respelt_tag(name))
    }

    #[inline(never)]
    fn of_respelt_tag(name: &str) -> Option<Self> {
        Self::of_exact_tag(Self::usual_spelling(name))
    }

    /// The usual spelling of a tag that drives behaviour; any other name as it is.
    pub(crate) fn usual_spelling(name: &str) -> &str {
        // Most tags differ from most of these in their first letter, which is quick to see.
        let initial = name.bytes().next().map(|letter| letter.to_ascii_lowercase());
        let found =
            TAGS.iter().find(|tag| tag.name.bytes().next() == initial && same_name(tag.name, name));
        found.map_or(name, |tag| tag.name)
    }

    /// Only those that are tags.
    #[inline]
    pub(crate) fn tags(self) -> Self {
        self & Self::ANY_TAG
    }

    pub(crate) fn tag_names(self) -> impl Iterator<Item = &'static str> {
        TAGS.iter().filter(move |tag| self.contains(tag.flag)).map(|tag| tag.name)
    }

    pub(crate) fn solid_on(side: Side) -> Self {
        Self::ONE_WAY | Self((side as u64) << Self::SOLID_SIDE.0.trailing_zeros())
    }

    #[inline]
    pub(crate) fn only_if(self, condition: bool) -> Self {
        Self(self.0 * u64::from(condition))
    }

    /// Whether it falls and is stopped by solids, unlike a kinematic or a static entity.
    #[inline]
    pub(crate) fn is_dynamic(self) -> bool {
        self.intersects(Self::FALLS) && !self.contains(Self::ON_PATH)
    }

    #[inline]
    pub(crate) fn solidity(self) -> Solidity {
        if !self.contains(Self::SOLID) {
            Solidity::Open
        } else if self.contains(Self::ONE_WAY) {
            Solidity::OneWay(
                Side::ALL[(self.0 >> Self::SOLID_SIDE.0.trailing_zeros() & 3) as usize],
            )
        } else {
            Solidity::Solid
        }
    }

    /// Whether bodies step up and down its boxes.
    #[inline]
    pub(crate) fn is_slope(self) -> bool {
        self.intersects(Self::SLOPE)
    }

    pub(crate) fn is_one_way_slope(self) -> bool {
        self.is_slope() && self.solidity() == Solidity::OneWay(Side::Top)
    }

    /// The high side of a ramp.
    #[inline]
    pub(crate) fn uphill(self) -> Option<Side> {
        (self.is_slope() && !self.contains(Self::SLOPE))
            .then(|| if self.contains(Self::RISES_LEFT) { Side::Left } else { Side::Right })
    }

    /// Its own [`class`].
    #[inline]
    pub(crate) fn class(self) -> u8 {
        if self.contains(Self::PILED) {
            class::INERT
        } else if self.intersects(Self::SOLID | Self::LADDER | Self::WANTS_CONTACTS) {
            class::BLOCKER
        } else if self.is_dynamic() || self.contains(Self::GROUNDED) {
            class::PASSIVE
        } else {
            class::INERT
        }
    }

    /// The [`class`]es that the broad phase must find for its move: its obstacles and its riders.
    #[inline]
    pub(crate) fn candidate_classes(self) -> u8 {
        if self.class() == class::BLOCKER {
            self.obstacle_classes() | class::PASSIVE
        } else {
            class::BLOCKER
        }
    }

    /// The [`class`]es that can stop it, or give it a contact that is wanted.
    #[inline]
    pub(crate) fn obstacle_classes(self) -> u8 {
        if self.intersects(Self::WANTS_CONTACTS) { class::ANY } else { class::BLOCKER }
    }
}
