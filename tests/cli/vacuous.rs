//! Claims that could never apply are mistakes, and claims that could are not.

use gamma::prelude::*;

use crate::alone::alone;
use crate::folder::Folder;

/// Walking right collects the coin, and then ends on the spikes.
const LEVEL: &str = r##"
[tiles]
rows = """
@.o......D..e.L.k.G.S
#####^###############
"""
[tiles.legend]
"#" = "platform"
"^" = { type = "death_platform", tags = "spikes" }
"@" = "spawn"
D = { type = "door", id = "exit" }
o = { type = "score_collectable", id = "coin" }
e = { type = "platform_enemy", id = "guard", speed = 0 }
L = { type = "spring", id = "lifter" }
k = { type = "key", opens = "vault" }
G = { type = "gate", id = "vault" }
S = { type = "switch", id = "lever", opens = "vault" }
"##;

/// Runs a scenario for each body, all in one process, and gives what was said of each.
fn run_all(folder: &Folder, start: &str, bodies: &[&str]) -> Vec<String> {
    for (number, body) in bodies.iter().enumerate() {
        folder.write(&format!("{number:03}.test.toml"), format!("{start}\n{body}"));
    }
    folder.gamma("test --junit out.xml");
    let report = folder.read("out.xml");
    let cases: Vec<_> = report.split("<testcase").skip(1).map(str::to_owned).collect();
    assert_eq!(cases.len(), bodies.len());
    cases
}

fn with_level(level: &str) -> Folder {
    let folder = Folder::new();
    folder.write("l.toml", level);
    folder
}

#[test]
fn a_claim_that_could_never_apply_is_a_mistake_that_says_what_to_write() {
    let cases = [
        ("never.health.max = 0", "claim `alive = false`"),
        ("always = { entity = 'guard', health = 1 }", "give it `health`"),
        ("never.event = 'hurt'", "without `health` a hit kills"),
        ("never = { event = 'collected', other = 'coin' }", "name `coin` in `entity`"),
        ("never = { event = 'collected', entity = 'character' }", "name `character` in `other`"),
        ("never = { event = 'stomped', entity = 'character', other = 'guard' }", "exchange"),
        ("never = { event = 'door', entity = 'exit' }", "name `exit` in `other`"),
        ("expect = { event = 'sprang', other = 'lifter', count = 0 }", "name `lifter` in `entity`"),
        ("never = { event = 'died', entity = 'coin' }", "`coin` is not one"),
        ("never = { event = 'died', tagged = 'spikes' }", "in `other`"),
        ("never = { event = 'died', other = 'coin' }", "something deadly"),
        ("never = { event = 'jumped', entity = 'guard' }", "only to a character"),
        ("never = { event = 'jumped', other = 'guard' }", "leave out `other`"),
        ("never = { event = 'opened', other = 'lever' }", "has no `other`"),
        ("never = { event = 'landed', other = 'coin' }", "a solid or a ladder"),
        ("never = { event = 'touched', other = 'character' }", "is both"),
        (
            "never = { event = 'touched', entity = 'guard', other = 'tiles' }",
            "never have a contact",
        ),
        ("never.event = 'entered'", "this game has none"),
        ("never.custom_event = 'Broke'", "this game has none"),
        ("expect = { custom_event = 'waved', count = 0 }", "unknown event"),
        ("never = { event = 'died', tick = 0 }", "name a later tick"),
        ("ticks = 60\nnever = { event = 'died', from = 61 }", "raise `ticks`"),
        ("never.left = { above = 2, below = 2 }", "lower end first"),
        ("never.score.below = 0", "write `score = 0`"),
        ("never.score = { above = 0, below = 1 }", "a whole number"),
        ("always.score.min = 0", "is always at least 0"),
        ("expect = { event = 'died', count.min = 0 }", "is always at least 0"),
        ("never = { entity = 'coin', score.min = 1 }", "leave out `entity`"),
        ("never = { entity = 'coin', grounded = true }", "a body that falls"),
        ("never.ground = 'coin'", "`touched`"),
        ("never = { ground = 'tiles', grounded = false }", "leave out one"),
        ("never = { left.min = 5, right.max = 4 }", "a claim of its own"),
        ("never.height.max = 0", "above 0"),
        ("never.tags = 'poisoned'", "never has the tag"),
        ("never.tags = 'dashing'", "never has the tag"),
        ("never.tags = 'spikes'", "never has the tag"),
        ("never.tags = 'key:cellar'", "never has the tag"),
        ("never.without_tags = 'character'", "always has the tag"),
        ("always.without_tags = 'poisoned'", "never has the tag"),
        ("never = { tags = 'climbing', without_tags = 'climbing' }", "in both"),
        ("never = { tagged = 'ladder', event = 'touched' }", "can have the tag"),
        ("never.hash = 'abc'", "16 hexadecimal"),
        ("never.screen = 'paused'", "did you mean `pause`"),
    ];
    let said =
        run_all(&with_level(LEVEL), "level = 'l.toml'\ninputs = '60 right'", &cases.map(|it| it.0));
    for ((body, advice), said) in cases.iter().zip(said) {
        assert!(said.contains("<error") && said.contains(advice), "{body}\n{said}");
    }
}

#[test]
fn a_claim_about_what_the_level_lacks_is_a_mistake() {
    let folder = with_level(&LEVEL.replace("\"door\"", "\"region\""));
    let claims = ["never.finished = true", "never.event = 'finished'"];
    for said in run_all(&folder, "level = 'l.toml'\nticks = 9", &claims) {
        assert!(said.contains("<error") && said.contains("has no door"), "{said}");
    }
}

#[test]
fn a_claim_that_could_apply_is_not_refused() {
    let bodies = [
        "never = { event = 'collected', entity = 'coin', other = 'character', to = 2 }",
        "expect = { event = 'died', other = 'tiles' }",
        "never = { event = 'died', entity = 'guard' }",
        "never = { event = 'touched', entity = 'guard', other = 'character' }",
        "never = { event = 'sprang', other = 'guard' }",
        "never = { event = 'landed', other = 'vault' }",
        "never = { event = 'opened', entity = 'vault' }",
        "never = { event = 'finished' }",
        "never.tags = 'key:vault'",
        "never = { entity = 'vault', tags = 'hidden' }",
        "expect = { tagged = 'active', count = 0 }",
        "expect = { entity = 'coin', score = 0, grounded = false }",
        "always = { entity = 'lever', without_tags = 'active' }",
        "never = { event = 'died', from = 300 , to = 301, level = 'l.toml', left.above = 50 }",
    ];
    let said = run_all(&with_level(LEVEL), "level = 'l.toml'\ninputs = '60 right'", &bodies);
    for (body, said) in bodies.iter().zip(said) {
        assert!(!said.contains("<error") && !said.contains("<failure"), "{body}\n{said}");
    }
}

/// Whatever really happens in random play can be claimed.
#[test]
fn every_event_of_the_playground_can_be_claimed() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/levels/playground/playground.toml");
    let game = App::new().open(Some(path.as_ref())).unwrap().game;
    let (mut random, mut claims) = (fastrand::Rng::with_seed(1), std::collections::BTreeSet::new());
    let start = World::new(&game);
    for place in start.entities().map(|it| it.bounds()) {
        let mut world = start.clone();
        world.character_mut().set_position((place.left, place.top));
        for tick in 0..120 {
            world.step(&[Input(random.u32(..128) & if tick < 30 { 0 } else { !0 })]);
            let id = |entity| match world.get(entity) {
                Some(entity) if entity.is_terrain() => "tiles".into(),
                _ => world.identity(entity).unwrap().id(),
            };
            for event in world.events().iter().filter(|it| id(it.entity) != "tiles") {
                let other = event.other.map_or(String::new(), |it| format!("other = '{}'", id(it)));
                let (name, entity) = (event.kind.name(), id(event.entity));
                claims
                    .insert(format!("[[never]]\nevent = '{name}'\nentity = '{entity}'\n{other}\n"));
            }
        }
    }
    assert!(claims.len() > 20, "{claims:?}");
    let claims = String::from_iter(claims);
    let folder = Folder::new();
    folder.write("a.test.toml", format!("level = '{path}'\nticks = 9\n{claims}"));
    folder.gamma("check a.test.toml").exits(0);
}

#[test]
fn rules_of_a_games_own_may_give_anything_any_event_or_tag() {
    alone(|| {
        let status = |claim: &str| {
            let mut level = Level::new("Odd");
            level.spawn("main", (1, 1)).add(Spec::at(0, 0).size(9, 1).platform());
            level.add(Spec::at(5, 1).size(1, 1).id("bird").moves_by(|me| {
                me.set_tag("gliding", true);
                let character = me.world().character().handle();
                me.emit(EventKind::Jumped, Some(character));
            }));
            let folder = Folder::new();
            folder.write("a.test.toml", format!("ticks = 3\n{claim}"));
            gamma::main_with(level, ["test".into(), folder.path("")])
        };
        for (claim, expected) in [
            ("never = { event = 'jumped', entity = 'bird', other = 'character' }", 1),
            ("never = { entity = 'bird', tags = 'gliding' }", 1),
            ("expect = { tagged = 'gliding', count = 1 }", 0),
            ("never = { event = 'collected', other = 'bird' }", 0),
            ("never.health.max = 0", 2),
        ] {
            assert_eq!(status(claim), ExitCode::from(expected), "{claim}");
        }
    });
}

#[test]
fn a_tape_must_leave_the_title_unless_that_is_what_is_tested() {
    let folder = with_level(LEVEL);
    folder.write("game.toml", "levels = ['l.toml']\nflow.title = 'Hi'");
    let said = run_all(
        &folder,
        "",
        &[
            "inputs = '60 right'\nnever.event = 'died'",
            "ticks = 60\nalways.alive = true",
            "inputs = '60 right'\nsync_test = true",
            "inputs = \"60 right\\n1 jump\\n9\"\nnever = { event = 'died', to = 60 }",
            "inputs = \"1 jump\\n60 right\"\nnever.event = 'died'",
            "ticks = 9\npicture.size = '16x9'",
            "inputs = '60 right'\nalways = { screen = 'title', left.max = 1 }",
            "expect.alive = true",
        ],
    );
    assert!(
        said[..3].iter().all(|it| it.contains("<error") && it.contains("`1 jump`")),
        "{said:?}"
    );
    assert!(said[3].contains("<error") && said[3].contains("play begins at tick 6"), "{}", said[3]);
    assert!(said[4..6].iter().all(|it| it.contains("<failure")), "{said:?}");
    assert!(said[6..].iter().all(|it| !it.contains("message")), "{said:?}");
    folder.gamma("check 000.test.toml").exits(2).complains("never leave the title");
}

#[test]
fn what_must_never_happen_covers_every_player() {
    let folder = with_level(&format!("players = 2\n{LEVEL}"));
    let claims =
        ["never.event = 'died'", "never.alive = false", "expect = { event = 'died', count = 0 }"];
    for said in run_all(&folder, "level = 'l.toml'\ninputs = '60 p2.right'", &claims) {
        assert!(said.contains("<failure"), "{said}");
    }
}

#[test]
fn an_event_is_known_by_its_entity_after_that_has_gone() {
    let folder = with_level(
        r#"
        spawn.main = [3, 1]
        types.gem = { type = ["projectile", "score_collectable"], width = 0.5, height = 0.5, tags = "gem", damage = 0 }
        entities = [
          { left = 0, right = 9, top = 1, height = 1 },
          { type = "shooter", shoots = "gem", left = 2, bottom = 1, width = 1, height = 1 },
        ]"#,
    );
    let claims = [
        "never = { event = 'collected', tagged = 'gem' }",
        "never = { event = 'collected', tags = 'gem' }",
    ];
    for said in run_all(&folder, "level = 'l.toml'\nticks = 5", &claims) {
        assert!(said.contains("<failure") && said.contains("of `#"), "{said}");
    }
}

#[test]
fn a_game_with_no_flow_has_no_screen_to_forbid() {
    Folder::meadow().scenario("never.screen = 'death'").exits(2).complains("has no screens");
}

#[test]
fn what_a_granted_type_gives_can_be_claimed() {
    let folder = with_level(
        "spawn.main = [1, 1]
        types.armour = { tags = ['shiny', 'mail'], health = 3 }
        entities = [
          { left = 0, right = 30, top = 1, height = 1 },
          { id = 'mail', type = 'collectable', grants = 'armour', points = [[3, 1], [4, 2]] },
        ]",
    );
    let claims = [
        "never = { tags = 'shiny', to = 2 }",
        "never = { tags = 'mail', to = 2 }",
        "expect = { tagged = 'shiny', count = 1 }",
        "expect.health = 3",
    ];
    for said in run_all(&folder, "level = 'l.toml'\ninputs = '40 right'", &claims) {
        assert!(!said.contains("<error") && !said.contains("<failure"), "{said}");
    }
}

/// Each event of a stock block, with an entity that reports it and what would give that in play.
const SOURCES: [(&str, &str, &str); 7] = [
    ("paid", "type = 'collectable', costs.score = 1", "thing"),
    ("refused", "type = 'gate', costs.score = 1", "thing"),
    ("attacked", "type = ['enemy', 'melee']", "melee"),
    ("struck", "type = ['enemy', 'melee']", "melee"),
    ("noticed", "type = 'chaser'", "flying_chaser"),
    ("splashed", "type = 'water'", "water"),
    ("grabbed", "type = ['enemy', 'ledge_grab']", "ledge_grab"),
];

#[test]
fn an_event_of_a_block_is_a_mistake_just_if_nothing_can_report_it() {
    let (folder, mut bodies, mut expected) = (Folder::new(), Vec::new(), Vec::new());
    let rule = |action: &str| format!("rules.a = {{ on = 'died', do = {{ {action} }} }}");
    for (event, entity, gift) in SOURCES {
        let own = if gift == "thing" { format!("types.thing = {{ {entity} }}") } else { "".into() };
        for (level, is_mistake) in [
            (String::new(), true),
            (rule("grant = 'dash'"), true),
            (format!("entities = [{{ {entity}, points = [[50, 5], [51, 6]] }}]"), false),
            (format!("types.spawned = {{ {entity}, width = 1, height = 1 }}"), false),
            (format!("{own}\n{}", rule(&format!("become = '{gift}'"))), false),
            (rule(&format!("emit = '{event}'")), false),
        ] {
            bodies.push(format!("never.event = '{event}'\n[level]\n{level}"));
            expected.push(is_mistake);
        }
    }
    let said = run_all(&folder, "ticks = 2", &Vec::from_iter(bodies.iter().map(String::as_str)));
    for ((body, is_mistake), said) in bodies.iter().zip(expected).zip(said) {
        let is_refused = said.contains("<error");
        assert!(is_refused == is_mistake && !said.contains("<failure"), "{body}\n{said}");
        assert_eq!(said.contains("this game has none"), is_mistake, "{body}\n{said}");
    }
}

#[test]
fn a_dash_that_nothing_has_is_noted_and_still_passes() {
    let pickup =
        "entities = [{ type = 'collectable', grants = 'dash', points = [[5, 5], [6, 6]] }]";
    for (level, is_noted) in [("", true), ("character.type = 'celeste'", false), (pickup, false)] {
        let folder = with_level(level);
        folder.write("a.test.toml", "level = 'l.toml'\nticks = 2\nnever.event = 'dashed'");
        folder.gamma("test").exits(0);
        let ran = folder.gamma("check a.test.toml");
        assert_eq!(ran.exits(0).err.contains("note: `dashed` needs"), is_noted, "{level}");
    }
}

#[test]
fn a_text_that_nothing_sets_is_noted() {
    let folder =
        with_level("values.rank = 'none'\nrules.a = { on = 'died', do.set.rank = 'ghost' }");
    let claims = "never = [{ values.rank = 'nome' }, { values.rank = 'Ghost' }]";
    folder.write("a.test.toml", format!("level = 'l.toml'\nticks = 2\n{claims}"));
    let ran = folder.gamma("check a.test.toml");
    ran.exits(0).complains("nothing sets `rank` to `nome`; did you mean `none`?");
    assert_eq!(ran.err.lines().count(), 1);
}
