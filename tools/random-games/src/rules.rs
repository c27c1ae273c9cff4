//! Random rules and offers for a random game, each of which may take the character further.

use fastrand::Rng;
use gamma_engine::blocks::Gate;
use gamma_engine::prelude::*;
use gamma_engine::rules::{
    Action, Claim, Condition, Expected, Location, Rule, Step, Subject, Talk, Trigger, WorldField,
};

const GRANTS: [&str; 8] =
    ["air_jump", "air_jump", "dash", "wall_jump", "crouch", "step_up", "ledge_grab", "springy"];
const LOCKS: [&str; 3] = ["red", "green", "blue"];
const ALARM: EventKind = EventKind::Custom("alarm");

/// A game of the [`levels`](crate::levels) of a seed, with a few rules and offers whose triggers lie
/// near their entrances and exits. Each `variant` has others. Some wait for another's event or value.
pub fn ruled_game(seed: u64, variant: u32, mut levels: Vec<Level>) -> Game {
    let (random, mut rules) = (&mut Rng::with_seed(!seed ^ u64::from(variant) << 32), Vec::new());
    let mut plain = World::new(&crate::game(seed));
    let count = levels.len();
    for (number, level) in levels.iter_mut().enumerate() {
        level.define("springy", Spec::new().set("jump_height", 6));
        level.prefab("coin", Spec::new().size(0.5, 0.5).score_collectable());
        plain.load_level(number, "main").expect("every level has a main spawn");
        for (spawn, at) in plain.spawns() {
            if spawn == "main" && random.u32(..3) == 0 {
                // No key fits it, so only a rule can get the character past it.
                level.add(Spec::from(Aabb::at(at + Vector::new(3, 0), (0.5, 12))).with::<Gate>());
            }
            let name = format!("{spawn}_{number}");
            let spot = Spec::from(Aabb::at(at + Vector::new(1.5, 0), (1, 1))).id(&name);
            if random.u32(..8) == 0 {
                level.add(spot.collectable().set("grants", pick(random, &GRANTS)));
            } else if random.u32(..3) > 0 {
                let (spot, event) = match random.u32(..4) {
                    0 => (spot.collectable(), EventKind::Collected),
                    kind => {
                        let kinds = [EventKind::Used, EventKind::Entered, EventKind::Exited];
                        (spot.region(), kinds[kind as usize - 1])
                    }
                };
                level.add(spot);
                let mut rule = Rule::new(&name, Trigger::Event(event), steps(random, count));
                (rule.who, rule.once) = (Some(name.as_str().into()), random.bool());
                rules.push(rule);
            }
        }
    }
    rules.push(Rule::new("heard", Trigger::Event(ALARM), [action(random, count)]));
    let mut known = Rule::new("known", Trigger::Change, [action(random, count)]);
    let (field, wanted) = (WorldField::Value("flag".into(), 0), Expected::Exactly(true.into()));
    let of_world = vec![Condition { field, wanted, place: () }];
    known.conditions.required.push(Claim { of_world, ..Claim::default() });
    rules.push(known);
    // It is here so that `heard` waits for a rule even in a game where no other emits.
    let mut never =
        Rule::new("never", Trigger::Event(EventKind::Used), [Action::Emit(ALARM).into()]);
    never.who = Some("nobody".into());
    rules.push(never);
    let game = Game::new(levels).unwrap_or_else(|problems| panic!("seed {seed}: {problems}"));
    game.with_value("flag", false).with_rules(rules)
}

fn steps(random: &mut Rng, levels: usize) -> Vec<Step> {
    let talk = Talk { pages: vec!["Hello.".into()], ..Talk::default() };
    let first = match random.u32(..6) {
        0 => Action::Wait(random.u32(1..40)),
        1 => Action::Talk(talk.into()),
        2 => Action::Spawn("coin".into(), Location::Entity(Subject::Who)),
        _ => Action::AddScore(0),
    };
    let second = match random.u32(..5) {
        0 => Action::Emit(ALARM).into(),
        1 => Action::Set("flag".into(), true.into()).into(),
        _ => action(random, levels),
    };
    vec![first.into(), second]
}

fn action(random: &mut Rng, levels: usize) -> Step {
    let named = |action, name: &str| Step { action, entity: Subject::Named(name.into()) };
    let action = match random.u32(..16) {
        0 | 1 => return named(Action::Open(true), "gate"),
        2 => return named(Action::Tag(pick(random, &LOCKS).into(), true), "gate"),
        3 => return named(Action::Remove, pick(random, &["gate", "deathtouch", "platform"])),
        4 => return named(Action::Hurt(1), pick(random, &["gate", "deathtouch", "character"])),
        5..=9 => Action::Grant(pick(random, &GRANTS).into()),
        10..=12 => {
            Action::MoveTo(Location::Point(Vector::new(random.i32(0..4), random.i32(9..14))))
        }
        13 | 14 => Action::Go(random.usize(..levels), pick(random, &["main", "back"]).into()),
        _ => Action::Launch(Vector::new(random.i32(-20..20), random.i32(20..40))),
    };
    Step { action, entity: Subject::Character }
}

fn pick<'a>(random: &mut Rng, names: &[&'a str]) -> &'a str {
    names[random.usize(..names.len())]
}
