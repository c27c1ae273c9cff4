//! What should never happen, whatever is pressed.

use gamma_engine::collision::Solidity;
use gamma_engine::{Aabb, EntityRef, Fixed, Layers, Side, World};

use crate::inspect::{SyncTest, pair_text, quoted};

/// A living character that is so many units from everything in its level is not coming back.
const FAR_AWAY: i32 = 100;
/// The sides by which a character may not leave, each with the field and the limit that claim so.
const EXITS: [(Side, &str, &str); 3] =
    [(Side::Left, "right", "max"), (Side::Right, "left", "min"), (Side::Top, "bottom", "min")];
/// Makes a scenario play all its ticks, and compare each with a snapshot.
const SYNC_TEST: &str = "sync_test = true";

/// Something that should never happen, and did.
pub struct Violation {
    /// Which check it broke.
    pub kind: ViolationKind,
    /// Who or what it is about, to tell it from others of its kind.
    subject: String,
    /// What happened, where and when.
    pub message: String,
    /// What is likely to have caused it.
    pub advice: &'static str,
    /// The part of a scenario that fails for as long as the violation is there.
    pub claim: String,
}

/// The checks that the fuzzer makes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ViolationKind {
    /// A body is inside a solid.
    InSolid,
    /// A character is outside its level.
    Escape,
    /// The game panicked.
    Panic,
    /// A tick played differently from a snapshot.
    Desync,
}

impl ViolationKind {
    /// Its name in the names of files.
    pub fn name(self) -> &'static str {
        match self {
            Self::InSolid => "in-solid",
            Self::Escape => "escape",
            Self::Panic => "panic",
            Self::Desync => "mismatch",
        }
    }
}

impl Violation {
    /// What is wrong with a world that has just been stepped.
    pub(super) fn in_world(world: &World) -> Option<Self> {
        if world.ticks_in_play() == 0 {
            return None;
        }
        let mut bodies = world.entities().filter(|it| it.is_body() && it.is_alive());
        let mut characters = world.characters().filter(|it| it.is_alive());
        let stuck = bodies.find_map(|body| Self::in_solid(world, body));
        stuck.or_else(|| characters.find_map(|character| Self::escape(world, character)))
    }

    pub(super) fn panic(tick: u64, what: &str) -> Self {
        let subject = what.replace(|letter: char| letter.is_ascii_digit(), "");
        let (message, advice) =
            (format!("tick {tick}: {what}"), "running the scenario shows where");
        Self { kind: ViolationKind::Panic, subject, message, advice, claim: SYNC_TEST.into() }
    }

    pub(super) fn desync(message: String) -> Self {
        let (subject, advice) = (String::new(), SyncTest::ADVICE);
        Self { kind: ViolationKind::Desync, subject, message, advice, claim: SYNC_TEST.into() }
    }

    pub(super) fn is_like(&self, other: &Self) -> bool {
        (self.kind, &self.subject) == (other.kind, &other.subject)
    }

    fn in_solid(world: &World, body: EntityRef) -> Option<Self> {
        let (bounds, mut culprits) = (body.bounds(), Vec::new());
        let met = body.solids_in(bounds)?;
        world.each_overlapping(bounds, Layers::ALL, |other, area| {
            // A solid body may walk over one that blocks nothing.
            let traps = body.solidity() != Solidity::Open || !other.is_body();
            let is_solid = other.solidity() == Solidity::Solid && other.handle() != body.handle();
            culprits.extend((traps && is_solid && met.contains(&area)).then_some((other, area)));
        });
        let (solid, area) =
            culprits.into_iter().min_by_key(|(it, area)| (it.handle(), area.left, area.bottom))?;
        let advice = match (world.ticks_in_play(), body.is_embedded()) {
            (1, _) if body.home().is_some_and(|home| home.overlaps(&area)) => {
                "it starts there, so this is the level's fault: move it clear"
            }
            (_, true) => {
                "a door, a checkpoint, a spawn or a rule put it there, or put the solid around it, with no short way out"
            }
            _ => {
                "moving should never leave a body there: unless a rule placed it, this is a fault in Gamma"
            }
        };
        let place = format!(
            "left = {{ below = {} }}\nright = {{ above = {} }}\nbottom = {{ below = {} }}\ntop = {{ above = {} }}",
            area.right, area.left, area.top, area.bottom
        );
        let what = format!("is inside `{}`", solid.label());
        let mut violation = Self::of(ViolationKind::InSolid, world, body, &what, advice, &place);
        if body.is_embedded() {
            violation.claim = "[[never]]\nentity = \"*\"\nevent = \"embedded\"".into();
        }
        Some(violation)
    }

    /// Falling off an open end, or into a pit, is play. Getting past a wall that closes the level is not.
    fn escape(world: &World, character: EntityRef) -> Option<Self> {
        let (level, bounds) = (world.level_bounds(), character.bounds());
        let is_far = |side| level.gap(side, &bounds) > FAR_AWAY;
        let is_past_wall = |side| {
            level.gap(side, &bounds) >= 0
                && bounds.top > level.bottom
                && is_walled(level, side, character)
        };
        let (side, edge, limit) =
            EXITS.into_iter().find(|it| is_far(it.0) || is_past_wall(it.0))?;
        let (gap, advice) = match is_far(side) {
            true => {
                (FAR_AWAY, "nothing brings it back, and only falling ends a life outside the level")
            }
            false => (0, "it got through or over the wall at that end"),
        };
        let place = format!("{edge} = {{ {limit} = {} }}", level.grown(gap).edge(side));
        let what = "is outside the level";
        Some(Self::of(ViolationKind::Escape, world, character, what, advice, &place))
    }

    /// `place` is the fields of a claim that say where it must not be.
    fn of(
        kind: ViolationKind,
        world: &World,
        entity: EntityRef,
        what: &str,
        advice: &'static str,
        place: &str,
    ) -> Self {
        let (name, level, tick) = (entity.label(), world.level_name(), world.tick());
        let at = pair_text(entity.bounds().position());
        let message =
            format!("tick {tick}: `{name}`, at {at} in `{}`, {what}", level.escape_debug());
        let who = format!("level = {}\nentity = {}", quoted(level), quoted(&entity.id()));
        let claim = format!("[[never]]\n{who}\nalive = true\n{place}");
        Self { kind, subject: format!("{level} {name}"), message, advice, claim }
    }
}

/// Whether a solid at that end of the level reaches its very top, above where the character starts.
fn is_walled(level: Aabb, side: Side, character: EntityRef) -> bool {
    let corner = level.beyond(Side::Top, Fixed::STEP).moved((0, -Fixed::STEP));
    let corner = corner.beyond(side, Fixed::STEP).moved(side.by(-Fixed::STEP));
    let is_high = character.home().is_some_and(|home| home.top < level.top);
    side != Side::Top && is_high && character.solids_in(corner).is_some()
}
