//! Rules as a program gives them. The reader's tests and the scenarios cover what they do.

use std::ops::Bound::{Included, Unbounded};

use gamma_engine::Selector;
use gamma_engine::prelude::*;
use gamma_engine::rules::*;

fn field() -> Level {
    let mut level = Level::new("Field");
    level.add(Spec::at(-50, -1).size(100, 1).platform());
    level.add(Spec::at(3, 0).size(1, 1).region().id("post").tagged(["mark"]));
    level.add(Spec::at(6, 0).size(1, 1).enemy().tagged(["mark"]));
    level.add(Spec::at(9, 0).size(1, 1).region());
    level.prefab("flag", Spec::new().size(1, 1).region().tagged(["Mark"]));
    level.define("marked", Spec::new().region().tagged(["mark"]));
    level
}

#[test]
fn warm_rules_allocate_nothing() {
    let count = || Step::from(Action::Add("count".into(), 1.into()));
    let wanted = Expected::Between(Unbounded, Included(3.5.into()));
    let near = Condition { field: EntityField::Distance, wanted, place: () };
    let sees =
        Condition { field: EntityField::Sees, wanted: Expected::Exactly(true.into()), place: () };
    let claim =
        Claim { subject: Some(Subject::Who), of_entity: vec![near, sees], ..Claim::default() };
    let conditions = Conditions { required: vec![claim], ..Conditions::default() };
    let who = Some("mark".into());
    let rules = [
        Rule { who, conditions, ..Rule::new("near", Trigger::Change, [count()]) },
        Rule::new("jump", Trigger::Event(EventKind::Jumped), [Action::Wait(9).into(), count()]),
        Rule {
            who: Some("post".into()),
            ..Rule::new("use", Trigger::Event(EventKind::Used), [count()])
        },
        Rule::new("beat", Trigger::Every(7), [Action::Emit("beat".into()).into()]),
    ];
    let mut world =
        World::new(&Game::new([field()]).unwrap().with_value("count", 0).with_rules(rules));
    let (mut copy, mut fired) = (world.clone(), [false; 4]);
    let mut lap = |fired: &mut [bool; 4]| {
        for input in [Input::RIGHT, Input::UP, Input::LEFT, Input::JUMP, Input::NONE] {
            for _ in 0..28 {
                world.step(&[input]);
                copy.restore(&world);
                for (_, rule) in world.fired_rules().filter(|it| it.0 == world.tick()) {
                    fired[world.game().rules().iter().position(|it| it == rule).unwrap()] = true;
                }
            }
        }
    };
    (0..3).for_each(|_| lap(&mut [false; 4]));
    assert_eq!(allocation_counter::measure(|| lap(&mut fired)).count_total, 0);
    assert_eq!((fired, world.chip_errors()), ([true; 4], &[][..]));
}

#[test]
fn a_selector_finds_what_asking_each_entity_would() {
    let (mut world, mut random) =
        (World::new(&Game::new([field()]).unwrap()), fastrand::Rng::with_seed(1));
    let names = ["mark", "MARK", "post", "hidden", "region", "new"];
    for _ in 0..400 {
        let entities = Vec::from_iter(world.entities().map(|it| it.handle()));
        let mut entity = world.get_mut(*random.choice(&entities[1..]).unwrap()).unwrap();
        match random.u8(..12) {
            0 => _ = entity.world().spawn("flag", (0, 5)),
            1 => entity.remove(),
            2 => entity.turn_into(["marked", "region"][random.usize(..2)]).unwrap(),
            _ => entity.set_tag(names[random.usize(..names.len())], random.bool()),
        }
        for name in names {
            let mut found = Vec::new();
            Selector::from(name).each(&world, |it| found.push(it.handle()));
            found.sort();
            let named = world.entities().filter(|it| it.identity().is(name));
            assert_eq!(found, Vec::from_iter(named.map(|it| it.handle())), "{name}");
        }
    }
}

#[test]
fn a_snapshot_of_a_game_with_other_rules_is_refused() {
    let every = |ticks| {
        let rule = Rule::new("end", Trigger::Every(ticks), [Action::Finish.into()]);
        World::new(&Game::new([field()]).unwrap().with_rules([rule]))
    };
    assert_eq!(every(5).load(&every(5).save()), Ok(()));
    assert_eq!(every(5).load(&every(6).save()), Err(gamma_engine::SnapshotError::OtherGame));
}

#[test]
fn what_has_gained_a_tag_can_be_used() {
    for tag in ["friend", "invulnerable"] {
        let rule = Rule::new("use", Trigger::Event(EventKind::Used), [Action::Finish.into()]);
        let mut world = World::new(
            &Game::new([field()]).unwrap().with_rules([Rule { who: Some(tag.into()), ..rule }]),
        );
        let flag = world.spawn("flag", (0, 0)).unwrap();
        for is_tagged in [false, true, false] {
            world.get_mut(flag).unwrap().set_tag(tag, is_tagged);
            world.step(&[]);
            assert_eq!(world.prompts().len(), usize::from(is_tagged), "{tag}");
        }
    }
}

#[test]
fn a_rule_says_what_it_reads_and_writes() {
    let reads = |name: &str| {
        let (field, wanted) = (WorldField::Value(name.into(), 0), Expected::Exactly(true.into()));
        let claim =
            Claim { of_world: vec![Condition { field, wanted, place: () }], ..Claim::default() };
        Conditions { forbidden: vec![claim], ..Conditions::default() }
    };
    let steps = vec![Action::Set("bought".into(), true.into()).into()];
    let answers = vec![Answer { offered: reads("poor"), steps, ..Answer::default() }];
    let ask = Action::Talk(Talk { answers, ..Talk::default() }.into());
    let steps = [ask, Action::Add("visits".into(), 1.into())].map(Step::from);
    let rule = Rule { conditions: reads("shut"), ..Rule::new("shop", Trigger::Change, steps) };
    let game = Game::new([field()]).unwrap().with_rules([rule]);
    assert_eq!(Vec::from_iter(game.rules()[0].reads()), ["shut", "poor"]);
    assert_eq!(Vec::from_iter(game.rules()[0].writes()), ["bought", "visits"]);
}
