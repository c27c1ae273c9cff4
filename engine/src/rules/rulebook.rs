//! The chip that runs a game's rules.
//!
//! At the end of a tick it works in rounds. A round first finds every rule that fires, and then runs
//! them in order. What they do may fire more rules, which is the next round.

use std::sync::Arc;

use super::book::Book;
use super::list::{self, List, report};
use super::memory::{Firing, Memory};
use super::perform::{Fault, perform, settle};
use super::run::Run;
use super::triggers::Search;
use super::{Rule, cascade, saved};
use crate::blocks::Offer;
use crate::chips::{Chip, Compose, Context, Message, Part, Signal};
use crate::level::digest;
use crate::world::chips::configure;
use crate::{Entity, EntityRef, Event, EventKind, Fixed, Game, Input, Json, World};

/// The name of the chip, by which saves know it.
const NAME: &str = "rules";
/// The recipe for a list that starts at any step, as a resumed one does.
const REST: &str = "rest of a rule";
const MOST_LISTS: usize = 2_000;

impl Game {
    /// Gives it [rules](crate::rules), in place of any that it had. They run as a chip named `rules`.
    /// A name in them that means nothing in the game is an [error](World::chip_errors) when it is used.
    pub fn with_rules(self, rules: impl IntoIterator<Item = Rule>) -> Self {
        let book = Arc::new(Book::new(rules.into_iter().collect()));
        match self.chip::<Rulebook>() {
            Some(_) => self.replacing_chip::<Rulebook>(Rulebook::part(book)),
            None if book.rules.is_empty() => self,
            None => self.with_chip(Rulebook::part(book)),
        }
    }

    /// Its rules, in the order in which they run.
    pub fn rules(&self) -> &[Rule] {
        self.chip::<Rulebook>().map_or(&[], |it| &it.0.rules)
    }
}

impl World {
    /// The rules that fired last, each with its tick, oldest first: all those of the latest tick on
    /// which any did, and a few before. A clone keeps them; they are no part of what is saved.
    pub fn fired_rules(&self) -> impl DoubleEndedIterator<Item = (u64, &Rule)> + Clone {
        let (rules, memory) = (self.game().rules(), self.chip_states::<Rulebook>().next());
        let log = memory.map_or(&[][..], |memory| &memory.log);
        log.iter().map(move |firing| (firing.tick, &rules[firing.rule as usize]))
    }

    /// The indexes, among the [game's](Game::rules), of the rules that fire no more. With
    /// [`running_rules`](Self::running_rules), it is a quick view of what [lasts](Self::progress) of them.
    pub fn spent_rules(&self) -> impl Iterator<Item = usize> {
        self.chip_states::<Rulebook>().flat_map(|memory| &memory.spent).map(|&rule| rule as usize)
    }

    /// For each list that is running: the index of its rule, its place among [that rule's
    /// steps](Rule::all_steps), and for how many ticks it has waited there.
    pub fn running_rules(&self) -> impl Iterator<Item = (usize, u32, u32)> {
        self.chip_states::<List>().map(|run| (run.rule as usize, run.step, run.waited))
    }
}

struct Rulebook(Arc<Book>);

impl Chip for Rulebook {
    const LATE_TICK: bool = true;
    type State = Memory;

    fn activate(&self, memory: &mut Memory, cx: &mut Context, _: &Signal) {
        memory.work.began = (cx.world.tick(), cx.world.ticks_in_play());
    }

    fn tick(&self, memory: &mut Memory, cx: &mut Context) {
        memory.work.began = (cx.world.tick(), cx.world.ticks_in_play());
        self.resume(memory, cx);
    }

    fn late_tick(&self, memory: &mut Memory, cx: &mut Context) {
        self.resume(memory, cx);
        let (tick, clock, work) = (cx.world.tick(), cx.world.ticks_in_play(), &mut memory.work);
        let was_played = work.began.0 == tick && work.began.1 != clock;
        (work.tested, work.events_seen, work.rounds, work.followers) = (Some(tick), 0, 0, 0);
        if !memory.owed.is_empty() {
            settle(&mut memory.owed, cx.world);
        }
        let has_usable = self.0.indexes(cx.world.level()).any(|index| !index.usable.is_empty());
        if was_played {
            memory.phase = clock % self.0.cycle;
            if has_usable && !cx.world.is_frozen() {
                self.offer_uses(memory, cx);
            }
            self.search(memory, cx, |search| {
                search.intervals();
                first_arrival(search.world).inspect(|event| search.event(event, None));
            });
        }
        self.fire(memory, cx);
    }

    /// Other chips may go on making events after the rules have had their turn.
    fn receive(&self, memory: &mut Memory, cx: &mut Context, _: &Message) {
        let work = &memory.work;
        if work.tested == Some(cx.world.tick()) && work.events_seen < cx.world.events().len() {
            self.fire(memory, cx);
        }
    }

    fn save(&self, memory: &Memory, world: &World) -> Json {
        saved::save(&self.0, memory, world.chip_states::<List>(), world)
    }

    fn restore(&self, saved: &Json) -> Option<Memory> {
        Some(Memory { saved: saved.clone(), ..Memory::default() })
    }
}

impl Rulebook {
    fn part(book: Arc<Book>) -> Part {
        let digest = digest(&format!("{:?}", book.rules));
        let mut part = Self(book.clone()).named(NAME).lasting();
        for (number, rule) in (0..).zip(&book.rules) {
            if let Some(from) = first_wait(rule) {
                let (recipe, book) = (&book.facts[number as usize].recipe, book.clone());
                part = part.makes(recipe, move |()| {
                    list::chips(number, &book.rules[number as usize], from)
                });
            }
        }
        let part = part.makes(REST, move |(number, from): (u32, u32)| {
            match book.rules.get(number as usize) {
                Some(rule) => list::chips(number, rule, from),
                None => crate::chips::Sequence::new().into(),
            }
        });
        configure(part, |options| (options.is_stock, options.digest) = (true, digest))
    }

    /// Takes up what a save held, now that the world has been resumed.
    #[inline]
    fn resume(&self, memory: &mut Memory, cx: &mut Context) {
        if !memory.saved.is_null() {
            for run in saved::restore(&self.0, memory, cx.world).into_iter().take(MOST_LISTS) {
                self.start_list(run, memory, cx);
            }
        }
    }

    #[inline]
    fn search<T>(
        &self,
        memory: &mut Memory,
        cx: &Context,
        find: impl FnOnce(&mut Search) -> T,
    ) -> T {
        let is_running = |rule, who| {
            cx.child_states::<List>().any(|(_, run)| (run.rule, run.who) == (rule, who))
        };
        find(&mut Search { book: &self.0, world: cx.world, memory, is_running: &is_running })
    }

    /// Shows a prompt over what each character could use, or uses it if `up` was pressed.
    fn offer_uses(&self, memory: &mut Memory, cx: &mut Context) {
        for player in 0..cx.world.game().players() {
            let Some(character) = cx.world.characters().nth(player).filter(|it| it.is_alive())
            else {
                continue;
            };
            let (other, is_pressed) =
                (Some(character.handle()), character.pressed().has(Input::UP));
            let usable = |search: &mut Search| {
                search.usable(character).map(|it| (it.0, it.1.prompt.clone()))
            };
            match self.search(memory, cx, usable) {
                Some((entity, _)) if is_up_taken(character, entity) => {}
                Some((entity, _)) if is_pressed => {
                    if let Some(mut used) = cx.world.get_mut(entity) {
                        used.emit(EventKind::Used, other);
                    }
                }
                Some((entity, words)) => cx.world.show_prompt(entity, words),
                None => {}
            }
        }
    }

    /// Runs rounds until no rule fires.
    fn fire(&self, memory: &mut Memory, cx: &mut Context) {
        let mut lists = None;
        loop {
            self.search(memory, cx, |search| {
                let (world, seen) = (search.world, search.memory.work.events_seen);
                for (number, event) in world.events().iter().enumerate().skip(seen) {
                    // A game that starts again arrives before it plays, and `first_arrival` stands for that.
                    if event.kind != EventKind::Arrived || world.ticks_in_play() > 0 {
                        search.event(event, Some(number));
                    }
                }
                search.changes();
            });
            memory.work.events_seen = cx.world.events().len();
            let count = memory.work.due.len();
            if count == 0 {
                return;
            } else if let Some(rule) = cascade::runaway(&self.0, memory, count, cx.world.tick()) {
                memory.work.due.clear();
                return self.report(&Fault::EndlessCascade, rule, memory, cx);
            }
            let mut due = std::mem::take(&mut memory.work.due);
            due.sort_unstable_by_key(|it| (it.run.rule, it.event, it.run.who));
            for it in due.drain(..) {
                self.run(it.run, it.event, &mut lists, memory, cx);
            }
            memory.work.due = due;
        }
    }

    /// Does a rule's steps as far as the first that has to wait. `lists` counts the running lists, once
    /// that is needed.
    fn run(
        &self,
        mut run: Run,
        event: Option<usize>,
        lists: &mut Option<usize>,
        memory: &mut Memory,
        cx: &mut Context,
    ) {
        let rule = &self.0.rules[run.rule as usize];
        if memory.is_spent(run.rule) {
            return;
        } else if rule.once {
            memory.spend(run.rule);
        }
        let (tick, events_before) = (cx.world.tick(), cx.world.events().len());
        memory.note(Firing { tick, rule: run.rule, event, events_before });
        for step in &rule.steps {
            if step.takes_time() || run.is_away(step, cx.world) {
                let lists = lists.get_or_insert_with(|| cx.child_states::<List>().count());
                *lists += 1;
                return match *lists > MOST_LISTS {
                    true => self.report(&Fault::EndlessLists, run.rule, memory, cx),
                    false => self.start_list(run, memory, cx),
                };
            } else if let Err(fault) = perform(step, &mut run, cx.world, &mut memory.owed) {
                self.report(&fault, run.rule, memory, cx);
            }
            run.step += 1;
        }
    }

    fn start_list(&self, run: Run, memory: &mut Memory, cx: &mut Context) {
        let work = &mut memory.work;
        if work.started >= work.starting.len() {
            work.starting.clear();
            work.started = 0;
        }
        work.starting.push(run);
        match first_wait(&self.0.rules[run.rule as usize]) == Some(run.step) {
            true => cx.make(&self.0.facts[run.rule as usize].recipe, ()),
            false => cx.make(REST, &(run.rule, run.step)),
        };
    }

    fn report(&self, fault: &Fault, rule: u32, memory: &mut Memory, cx: &mut Context) {
        report(fault, rule, &self.0.rules[rule as usize].name, memory, cx);
    }
}

/// Whether `up` has another job in this tick than to use `entity`, since one press does one thing.
/// A pickup, a gate or a door that waits for `up` has had its turn before the rules, and so has each
/// earlier player.
fn is_up_taken(character: EntityRef, entity: Entity) -> bool {
    let (world, reach) = (character.world_ref(), character.bounds().grown(Fixed::STEP));
    let is_rival = |it: EntityRef| {
        it.handle() != entity && it.block::<Offer>().is_some() && it.bounds().overlaps(&reach)
    };
    let has_taken_it = |event: &Event| {
        event.kind == EventKind::Door || (event.kind, event.entity) == (EventKind::Used, entity)
    };
    world.prompts().iter().filter_map(|it| world.get(it.0)).any(is_rival)
        || world.events().iter().any(has_taken_it)
}

/// The number of a rule's first step that takes time.
fn first_wait(rule: &Rule) -> Option<u32> {
    rule.steps.iter().position(|step| step.takes_time()).map(|at| at as u32)
}

/// The world does not announce its first level, so on the first tick of play the rules imagine that it has.
fn first_arrival(world: &World) -> Option<Event> {
    let kind = EventKind::Arrived;
    let is_due = world.ticks_in_play() == 1 && world.events().iter().all(|it| it.kind != kind);
    let first = is_due.then(|| world.entities().next())??;
    Some(Event { kind, entity: first.handle(), other: None, at: first.bounds().center() })
}
