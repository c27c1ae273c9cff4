//! What should never happen, whatever is pressed.

use gamma_engine::collision::Solidity;
use gamma_engine::{Aabb, EntityRef, Fixed, Layers, Side, World};

use crate::inspect::{FieldValue, SyncTest, name_of, pair_text};

/// A living character that is so many units from everything in its level is not coming back.
const FAR_AWAY: i32 = 100;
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

    pub(super) fn panic(tick: u64, message: &str) -> Self {
        Self {
            kind: ViolationKind::Panic,
            subject: message.chars().filter(|letter| !letter.is_ascii_digit()).collect(),
            message: format!("tick {tick}: the game panicked: {message}"),
            advice: "running the scenario shows where",
            claim: SYNC_TEST.into(),
        }
    }

    pub(super) fn desync(difference: &str) -> Self {
        let (subject, claim) = (String::new(), SYNC_TEST.into());
        Self {
            kind: ViolationKind::Desync,
            subject,
            message: difference.into(),
            advice: SyncTest::ADVICE,
            claim,
        }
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
            if traps
                && other.solidity() == Solidity::Solid
                && other.handle() != body.handle()
                && met.contains(&area)
            {
                culprits.push((other, area));
            }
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
        let what = format!("is inside `{}`", name_of(solid));
        let mut violation = Self::of(ViolationKind::InSolid, world, body, &what, advice, &place);
        if body.is_embedded() {
            violation.claim = "[[never]]\nentity = \"*\"\nevent = \"embedded\"".into();
        }
        Some(violation)
    }

    /// Falling off an open end, or into a pit, is play. Getting past a wall that closes the level is not.
    fn escape(world: &World, character: EntityRef) -> Option<Self> {
        let (level, bounds) = (world.level_bounds(), character.bounds());
        let (side, edge, field) = [
            (Side::Left, "right", "max"),
            (Side::Right, "left", "min"),
            (Side::Top, "bottom", "min"),
        ]
        .into_iter()
        .find(|&(side, ..)| match level.gap(side, &bounds) {
            gap if gap < 0 => false,
            gap => {
                gap > FAR_AWAY || (bounds.top > level.bottom && is_walled(level, side, character))
            }
        })?;
        let gap = if level.gap(side, &bounds) > FAR_AWAY { FAR_AWAY } else { 0 };
        let place = format!("{edge} = {{ {field} = {} }}", level.grown(gap).edge(side));
        let advice = match gap {
            0 => "it got through or over the wall at that end",
            _ => "nothing brings it back, and only falling ends a life outside the level",
        };
        Some(Self::of(
            ViolationKind::Escape,
            world,
            character,
            "is outside the level",
            advice,
            &place,
        ))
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
        let (name, level) = (name_of(entity), world.level_name());
        let quoted = |text: &str| FieldValue::Text(text.into());
        let at = pair_text(entity.bounds().position());
        Self {
            kind,
            subject: format!("{level} {name}"),
            message: format!(
                "tick {}: `{name}`, at {at} in `{}`, {what}",
                world.tick(),
                level.escape_debug()
            ),
            advice,
            claim: format!(
                "[[never]]\nlevel = {}\nentity = {}\nalive = true\n{place}",
                quoted(level),
                quoted(&entity.id())
            ),
        }
    }
}

/// Whether a solid at that end of the level reaches its very top, above where the character starts.
fn is_walled(level: Aabb, side: Side, character: EntityRef) -> bool {
    let corner = level.beyond(Side::Top, Fixed::STEP).moved((0, -Fixed::STEP));
    let corner = corner.beyond(side, Fixed::STEP).moved(side.by(-Fixed::STEP));
    let is_high = character.home().is_some_and(|home| home.top < level.top);
    side != Side::Top && is_high && character.solids_in(corner).is_some()
}
