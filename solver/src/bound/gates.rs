//! Decides which gates the character may find open.
//!
//! A gate that has been opened is still as good as a wall until the character gets to it. So it counts as
//! one while there is no way to it from its key or its switch, or none that is quick enough.

use std::collections::{BTreeSet, HashMap};

use gamma_engine::blocks::{Gate, Key, Switch};
use gamma_engine::{Block, EntityRef, Fixed, Name, Value, folded};

use super::arrivals::Arrivals;
use super::fill::Fill;
use super::mover::TICK;
use super::walls::Walls;
use crate::Cause;
use crate::info::{GameInfo, LevelInfo, Motion, Object};
use crate::stock::{self, number};

/// A gate stays open for at most so many ticks longer than its switch says.
const TICKS_TO_CLOSE: f64 = 4.0;

/// All names are folded.
pub(super) struct Gates {
    /// The names of the gates that may have been opened, in any level.
    opened: BTreeSet<Name>,
    /// Those of them that the character may find open.
    passable: BTreeSet<Name>,
    /// By name: the levels that have a gate with that id or tag.
    levels: HashMap<Name, BTreeSet<usize>>,
}

/// What may help the character to a gate that no flood shows.
#[derive(Clone, Copy)]
pub(super) struct Shortcuts {
    /// It may be sent back to its respawn point at any moment.
    pub(super) may_respawn: bool,
    /// A rule may put it somewhere else.
    pub(super) may_be_sent: bool,
    /// A rule may remove a switch, which then never goes off.
    pub(super) may_jam: bool,
}

impl Gates {
    pub(super) fn new(game_info: &GameInfo) -> Self {
        let characters = game_info.levels.iter().map(|level| level.world.character());
        let prefix = Key::tag("");
        let mut opened = BTreeSet::new();
        for entity in characters.chain(game_info.entities()) {
            opened.extend(entity.tags().filter_map(|it| it.strip_prefix(&*prefix)).map(folded));
        }
        let mut levels = HashMap::<_, BTreeSet<_>>::new();
        for gate in game_info.entities().filter(|it| it.block::<Gate>().is_some()) {
            for name in names_of(gate) {
                levels.entry(name).or_default().insert(gate.world_ref().level());
            }
        }
        Self { passable: opened.clone(), opened, levels }
    }

    /// The walls of a level, to the character and to other bodies.
    pub(super) fn walls<'a>(&self, info: &'a LevelInfo) -> [Walls<'a>; 2] {
        [&self.passable, &self.opened].map(|open| {
            Walls::new(info, |gate| {
                let gate = info.view(gate);
                gate.spec().get("starts_open").and_then(Value::as_bool) != Some(true)
                    && !names_of(gate).iter().any(|name| open.contains(name))
            })
        })
    }

    /// Allows for the character having touched a key or a switch. Gives the levels to flood again.
    pub(super) fn touch(
        &mut self,
        fill: &Fill,
        opener: &Object,
        arrivals: &Arrivals,
        shortcuts: Shortcuts,
        work_left: &mut usize,
    ) -> BTreeSet<usize> {
        let name = opened_by(fill.info.view(opener));
        let is_passable = self.passable.contains(&name)
            || self.is_of_use(fill, opener, arrivals, shortcuts, work_left);
        self.open(name, is_passable)
    }

    /// Allows for a switch being pressed by a crate or a shot, if one may get to it. Gives the levels to
    /// flood again.
    pub(super) fn press_from_afar(&mut self, fill: &Fill, switch: &Object) -> BTreeSet<usize> {
        let (info, area) = (fill.info, fill.range(switch).grown(Fixed::STEP));
        let name = opened_by(info.view(switch));
        let shoots = |it: EntityRef| it.has_tag("projectile") || it.has_tag("shooter");
        let is_pressed = !self.passable.contains(&name)
            && info.view(switch).block::<Switch>().is_some()
            && (info
                .one_per_spec()
                .map(|it| info.view(it))
                .chain(info.world.characters())
                .any(shoots)
                || info
                    .objects
                    .iter()
                    .any(|it| it.role.is_crate && fill.range(it).overlaps(&area)));
        if is_pressed { self.open(name, true) } else { BTreeSet::new() }
    }

    /// Lets the character through the gates of a key or a switch, wherever that is.
    pub(super) fn give(&mut self, opener: EntityRef) {
        self.open(opened_by(opener), true);
    }

    /// Whether the character may find the gates of a key or a switch open.
    pub(super) fn is_passable(&self, opener: EntityRef) -> bool {
        self.passable.contains(&opened_by(opener))
    }

    fn open(&mut self, name: Name, is_passable: bool) -> BTreeSet<usize> {
        let levels = self.levels.get(&name).cloned().unwrap_or_default();
        let is_new = (is_passable && self.passable.insert(name.clone())) | self.opened.insert(name);
        if is_new { levels } else { BTreeSet::new() }
    }

    /// Whether the character may get from a key or a switch to one of its gates while that is open.
    fn is_of_use(
        &self,
        fill: &Fill,
        opener: &Object,
        arrivals: &Arrivals,
        shortcuts: Shortcuts,
        work_left: &mut usize,
    ) -> bool {
        let (info, name) = (fill.info, opened_by(fill.info.view(opener)));
        let Some(onward) = fill.onward_from(opener, work_left) else { return true };
        let gets_to = |object: &Object| fill.touches(&onward, object, Fixed::ZERO);
        let leaves = shortcuts.may_be_sent
            || info.objects.iter().any(|it| info.destination(it).is_some() && gets_to(it));
        let is_put_down = leaves || shortcuts.may_respawn || fill.may_die(&onward);
        let is_its_gate = |it: &&Object| it.role.is_gate && names_of(info.view(it)).contains(&name);
        let mut gates = info.objects.iter().filter(is_its_gate);
        let Some(seconds) = open_time(info.view(opener)).filter(|_| !shortcuts.may_jam) else {
            return is_put_down || gates.any(gets_to);
        };
        let mut levels = self.levels.get(&name).into_iter().flatten();
        // A level stands still while the character is away, and any body keeps a gate from closing.
        let is_away = leaves || arrivals.is_revisited;
        let left = seconds - if is_away { 0.0 } else { fill.abilities.respawn_delay };
        let is_held = |gate: &Object| {
            info.with_motion(Motion::Dynamic).any(|it| fill.range(it).overlaps(&fill.range(gate)))
        };
        let places = || arrivals.areas.iter().flat_map(|it| fill.cells_in(it.0));
        (is_put_down && levels.any(|&level| level != info.world.level()))
            || gates.any(|gate| {
                is_held(gate)
                    || fill.gets_in_time(fill.cells_at(opener), gate, seconds)
                    || (is_put_down && left > 0.0 && fill.gets_in_time(places(), gate, left))
            })
    }
}

/// Why a key or a switch that has been touched may be of no use.
pub(super) fn failure_of(opener: EntityRef) -> Cause {
    match open_time(opener) {
        None => Cause::NoWayOn,
        Some(seconds) if seconds > TICKS_TO_CLOSE * TICK => Cause::TooBrief,
        Some(_) => Cause::NotHeld,
    }
}

/// The name of the gates that a key or a switch opens.
fn opened_by(opener: EntityRef) -> Name {
    folded(opener.spec().get("opens").and_then(Value::as_text).unwrap_or(Gate::NAME))
}

/// For how many seconds after its last touch a switch keeps its gates open, unless that may be for good.
/// One that leaves play while it is on stays on.
fn open_time(opener: EntityRef) -> Option<f64> {
    let is_plain = opener.spec().behaviours().eq([Some(Switch::NAME)]) && !opener.is_body();
    if !is_plain || stock::is_pickup(opener) || stock::is_foe(opener) {
        return None;
    }
    let ticks = Fixed::from(number(opener.spec(), "switch", "open_time")).ticks();
    let latches = opener.spec().get("latches").and_then(Value::as_bool) != Some(false);
    (ticks > 0 || !latches).then(|| (f64::from(ticks) + TICKS_TO_CLOSE) * TICK)
}

/// The id and the tags of a gate.
fn names_of(gate: EntityRef) -> Vec<Name> {
    gate.tags().map(folded).chain([folded(&gate.id())]).collect()
}
