//! Turns a lost situation into a tape that shows it, and finds the deed that lost the goal.

use gamma_engine::{Aabb, Entity, Event, EventKind, Input, TICKS_PER_SECOND, World};

use super::replay::{ending, played, resumed};
use super::waiting::{TICKS_BETWEEN_LOOKS, drifted_away};
use super::{Analysis, Certainty, SoftLock};

const DYING: &str = "dying";

/// Something that the player did, and that lasts.
struct Deed {
    /// How many inputs come before it.
    tick: usize,
    entity: Entity,
    level: usize,
    site: Aabb,
    words: String,
}

impl Analysis<'_> {
    /// The soft-lock of a candidate that is lost, or with a `suspicion` seems so, and what caused it.
    pub(super) fn soft_lock(
        &self,
        index: usize,
        suspicion: Option<Certainty>,
    ) -> (SoftLock, Entity) {
        let (world, mut inputs) =
            (&self.candidates.all[index].world, self.candidates.inputs(index));
        let start = self.game_info.start();
        let mut deeds = deeds(start, &inputs);
        if suspicion.is_none() {
            // Just before a deed, the game is as the one before it left it.
            let is_safe =
                |deed: &Deed| !self.is_lost(&resumed(&played(start, &inputs[..deed.tick])));
            deeds.truncate(1 + deeds[1..].partition_point(is_safe));
        }
        deeds.extend(self.wait_to_blame(index, &inputs, &deeds));
        let Deed { entity, level, site, words, .. } = deeds.pop().expect("the start is a deed");
        // The character may still have a way on from where it is, which a death would take from it.
        let holds = [Input::NONE, Input::LEFT, Input::RIGHT, Input::RIGHT | Input::JUMP];
        let mut endings = holds.into_iter().map(|input| {
            let held = ending(world, input);
            [&held[..], &ending(&played(world, &held), Input::NONE)].concat()
        });
        let lost = endings.find(|it| {
            self.targets.ticks_to_meet(world, it).is_none()
                && (suspicion.is_some() || self.is_lost(&played(world, it)))
        });
        let needs_continue = lost.is_none();
        inputs.extend(lost.unwrap_or_default());
        let certainty = suspicion.unwrap_or(Certainty::Proven);
        (SoftLock { inputs, cause: words, level, site, certainty, needs_continue }, entity)
    }

    /// The wait that ends the `inputs` to a candidate, if nothing but deaths happened during it.
    fn wait_to_blame(&self, index: usize, inputs: &[Input], deeds: &[Deed]) -> Option<Deed> {
        let candidate = &self.candidates.all[index];
        let ticks = candidate.idle_ticks().filter(|&it| it >= TICKS_BETWEEN_LOOKS)?;
        let began = inputs.len() - ticks;
        if deeds[1..].iter().any(|it| it.tick >= began && it.words != DYING) {
            return None;
        }
        let before = played(self.game_info.start(), &inputs[..began]);
        let platform = drifted_away(&candidate.world).next().and_then(|it| before.get(it));
        let words = match platform {
            Some(it) if it.has_tag("deathtouch") => "being overtaken by the hazard",
            Some(_) => "missing the platform",
            None => &format!("waiting for {} seconds", ticks / TICKS_PER_SECOND as usize),
        };
        Deed::new(&before, began, words, platform.unwrap_or(before.character()).handle())
    }
}

/// The deeds of a tape, in order. The first is the start of the game.
fn deeds(start: &World, inputs: &[Input]) -> Vec<Deed> {
    let mut world = start.clone();
    let character = start.character().handle();
    let mut deeds = Vec::from_iter(Deed::new(start, 0, "starting the game", character));
    for (tick, &input) in inputs.iter().enumerate() {
        world.step(&[input]);
        let told = world.events().iter().filter_map(|event| words_for(event, &world));
        let crates = world.contacts().iter().flat_map(|it| [it.entity, it.other]);
        let crates = crates.filter_map(|it| world.get(it)).filter(|it| it.has_tag("pushable"));
        let pushed = crates.filter(|it| it.moved().x != 0);
        for (words, entity) in told.chain(pushed.map(|it| ("pushing the crate", it.handle()))) {
            let Some(deed) = Deed::new(&world, tick, words, entity) else { continue };
            match deeds.last_mut() {
                // A long push is one deed, which ends where the crate does.
                Some(last) if last.words == deed.words && last.entity == entity => {
                    last.site = deed.site
                }
                _ => deeds.push(deed),
            }
        }
    }
    deeds
}

/// What an event is called as a deed, if it is one, and what that was done to.
fn words_for(event: &Event, world: &World) -> Option<(&'static str, Entity)> {
    let character = world.character().handle();
    let words = match event.kind {
        EventKind::Arrived => return Some(("coming into the level", character)),
        EventKind::Checkpoint => "reaching the checkpoint",
        EventKind::Opened => "opening the gate",
        EventKind::Closed => "shutting the gate",
        EventKind::Switched => "pressing the switch",
        EventKind::Collected => "taking the pickup",
        EventKind::Died if event.entity == character => DYING,
        EventKind::Died => "killing the enemy",
        EventKind::Crumbled | EventKind::Broke => "breaking the block",
        EventKind::Used => "using the thing",
        _ => return None,
    };
    Some((words, event.entity))
}

impl Deed {
    /// An entity's id, if it was given one, follows the `words`.
    fn new(world: &World, tick: usize, words: &str, entity: Entity) -> Option<Self> {
        let (subject, mut words) = (world.get(entity)?, words.to_owned());
        if !subject.id().starts_with('#') && !subject.has_tag("character") {
            words += &format!(" `{}`", subject.id().escape_debug());
        }
        Some(Self { tick, entity, level: world.level(), site: subject.bounds(), words })
    }
}
