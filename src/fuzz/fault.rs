//! What should never happen, whatever is pressed.

use gamma_engine::collision::Solidity;
use gamma_engine::{Aabb, EntityRef, Fixed, Layers, Side, World};

use crate::inspect::{Reading, SyncTest, name_of, pair_text};

/// A living character that is so many units from everything in its level is not coming back.
const FAR_AWAY: i32 = 100;
/// Makes a scenario play all its ticks, and compare each with a snapshot.
const SYNC_TEST: &str = "sync_test = true";

pub(crate) struct Fault {
    pub(crate) kind: Kind,
    /// Who or what it is about, to tell it from others of its kind.
    subject: String,
    pub(crate) message: String,
    pub(crate) advice: &'static str,
    /// The part of a scenario that fails for as long as the fault is there.
    pub(crate) claim: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    InSolid,
    Escape,
    Panic,
    Mismatch,
}

impl Kind {
    /// For the names of files.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::InSolid => "in-solid",
            Self::Escape => "escape",
            Self::Panic => "panic",
            Self::Mismatch => "mismatch",
        }
    }
}

impl Fault {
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
            kind: Kind::Panic,
            subject: message.chars().filter(|letter| !letter.is_ascii_digit()).collect(),
            message: format!("tick {tick}: the game panicked: {message}"),
            advice: "running the scenario shows where",
            claim: SYNC_TEST.into(),
        }
    }

    pub(super) fn mismatch(difference: &str) -> Self {
        let (subject, claim) = (String::new(), SYNC_TEST.into());
        Self {
            kind: Kind::Mismatch,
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
        let mut fault = Self::of(Kind::InSolid, world, body, &what, advice, &place);
        if body.is_embedded() {
            fault.claim = "[[never]]\nentity = \"*\"\nevent = \"embedded\"".into();
        }
        Some(fault)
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
        Some(Self::of(Kind::Escape, world, character, "is outside the level", advice, &place))
    }

    /// `place` is the fields of a claim that say where it must not be.
    fn of(
        kind: Kind,
        world: &World,
        entity: EntityRef,
        what: &str,
        advice: &'static str,
        place: &str,
    ) -> Self {
        let (name, level) = (name_of(entity), world.level_name());
        let quoted = |text: &str| Reading::Text(text.into());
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
