//! Notes on fields that do nothing, and on respawn points that kill.

use gamma_engine::prelude::*;
use gamma_levels::{Files, Loaded, built_in_game, load};

use crate::{bundle, mistakes_in, open};

fn notes(level: &str) -> Vec<String> {
    let loaded = open(&[("a.toml", level)], "a.toml").unwrap();
    loaded.notes.iter().map(ToString::to_string).collect()
}

#[test]
fn a_field_is_noted_just_where_it_does_nothing() {
    // A field, what it does nothing on, and what it works on.
    for (field, idle, working) in [
        ("health = 3", "type = 'collectable'", "type = 'breakable'"),
        ("health = 3", "type = 'pushable'", "type = 'enemy'"),
        ("invulnerability = 2", "type = 'enemy'", "type = 'enemy', health = 2"),
        ("speed = 2", "type = 'platform'", "travel = [[1, 0]]"),
        ("speed = 2", "type = 'jumping_enemy'", "type = 'jumping_enemy', heading = 'left'"),
        ("speed = 2", "type = 'projectile'", "type = 'pushable'"),
        ("level = 0", "type = 'region'", "type = 'door'"),
        ("spawn = 'main'", "type = 'checkpoint'", "tags = 'door'"),
        ("offset = [1, 0]", "type = 'platform'", "type = 'door'"),
        ("damage = 2", "type = 'enemy'", "type = 'death_platform'"),
        ("limit_left = 2", "type = 'platform_enemy'", "type = 'patrol_enemy'"),
        ("gravity = 2", "type = 'collectable'", "type = 'moveable'"),
        ("heading = 'left'", "type = 'platform'", "type = 'shooter'"),
        ("jump_height = 2", "type = 'patrol_enemy'", "type = 'jumping_enemy'"),
        ("jump_chance = 0.5", "type = 'enemy'", "type = 'jumping_enemy'"),
        ("score = 5", "type = 'collectable'", "type = 'score_collectable'"),
        ("wait = 1", "velocity = [1, 0]", "path = [[9, 9]]"),
        ("loop = true", "type = 'platform'", "travel = [[1, 0]]"),
        ("velocity = [1, 0]", "travel = [[1, 0]]", "type = 'platform'"),
        ("friction = 0.5", "type = 'region'", "type = 'ladder'"),
        ("belt_speed = 1", "solid = false", "type = 'platform'"),
        ("solid_side = 'left'", "type = 'door'", "type = 'one_way'"),
        ("respawn_delay = 2", "type = 'enemy'", "tags = 'character'"),
        ("player = 1", "type = 'enemy'", "tags = 'character'"),
        ("latches = false", "type = 'switch', open_time = 2", "type = 'switch'"),
    ] {
        let level = |rest| format!("entities = [{{ {field}, {rest}, points = [[5, 5], [6, 6]] }}]");
        let (found, name) = (notes(&level(idle)), field.split(' ').next().unwrap());
        let expected = format!("a.toml:1:15: note: `{name}` has no effect here, since this entity");
        assert!(found.len() == 1 && found[0].starts_with(&expected), "{field}, {idle}: {found:?}");
        assert_eq!(notes(&level(working)), [""; 0], "{field}, {working}");
    }
    assert_eq!(notes("character = { health = 3, damage = 2, speed = 9, score = 1 }"), [""; 0]);
    assert_eq!(notes("character = { respawns = false, respawn_delay = 2, wait = 1 }").len(), 2);
}

#[test]
fn a_field_of_a_type_is_noted_only_if_none_of_its_entities_uses_it() {
    let still = "types.lift = { speed = 2, width = 1, height = 1, bottom = 5 }\n\
                 [[entities]]\ntype = 'lift'\nleft = 1\n[[entities]]\ntype = 'lift'\nleft = 3\n";
    assert_eq!(notes(still).len(), 1);
    assert_eq!(notes(&format!("{still}travel = [[0, 2]]")), [""; 0]);
}

#[test]
fn a_field_that_a_games_own_block_may_use_is_not_noted_for_sure() {
    let blocks = Blocks::new().define("orb", "An orb.", Spec::collectable);
    let level = "entities = [{ type = 'orb', health = 2, points = [[5, 5], [6, 6]] }]";
    let source = bundle(&[("a.toml", level)]);
    let loaded = load(&mut Files::new(&source), "a.toml".as_ref(), &blocks).unwrap();
    assert!(loaded.notes.len() == 1 && loaded.notes[0].assumes_stock);
}

fn deaths(loaded: &Loaded) -> Vec<String> {
    loaded.respawn_notes().iter().map(ToString::to_string).collect()
}

fn deaths_in(rows: &str, more: &str) -> Vec<String> {
    let level = format!(
        "tiles.rows = '''\n{}'''\n{more}\n[tiles.legend]\n'#' = 'platform'\n'^' = 'death_platform'\n\
         '~' = {{ type = 'death_platform', solid = false }}\n'@' = 'spawn'\nb.spawn = 'back'\n\
         '!' = 'checkpoint'\ns = 'spring'\nD = 'door'\nL.travel = [[3, 0]]",
        rows.replace('/', "\n")
    );
    deaths(&open(&[("a.toml", &level)], "a.toml").unwrap())
}

#[test]
fn a_respawn_point_that_kills_is_noted() {
    let (falls, touches) = ("falls to its death", "dies of what it touches");
    for (rows, more, start, end) in [
        ("@../.##", "", "a.toml:2:1: note: the spawn `main` at [0, 1]", falls),
        ("@../^##", "", "a.toml:2:1: note: the spawn `main`", touches),
        ("@../^##", "character.health = 3", "a.toml:2:1: note: the spawn `main`", touches),
        ("@../###", "rules.a = { on = 'arrived', do.hurt = 1 }", "a.toml:2:1", "by the rule `a`"),
        (
            "@../.##",
            "character.health = 2\nrules.a = { on = 'arrived', do.hurt = 1 }",
            "a.toml:2:1",
            falls,
        ),
        ("@.b/#.~/###", "", "a.toml:2:3: note: the spawn `back`", touches),
        ("@.!/#..", "", "a.toml: note: the checkpoint at [2.125, 1]", falls),
        ("@.!/#.^", "flow.title = 'A'", "a.toml: note: the checkpoint", touches),
    ] {
        let found = deaths_in(rows, more);
        let is_right = found.len() == 1 && found[0].starts_with(start) && found[0].ends_with(end);
        assert!(is_right, "{rows}: {found:?}");
    }
}

#[test]
fn a_respawn_point_that_is_safe_is_not() {
    for rows in ["@^!/#^#", "@/././#", "@/L", "@/./s", "@/./D"] {
        assert_eq!(deaths_in(rows, ""), [""; 0], "{rows}");
    }
    let game = built_in_game();
    let loaded = load(&mut Files::new(&game), "".as_ref(), &Blocks::new()).unwrap();
    assert_eq!(deaths(&loaded), [""; 0]);
    assert!(loaded.notes.is_empty(), "{:?}", loaded.notes);
}

#[test]
fn a_main_that_nobody_chose_is_tried_only_if_a_door_leads_there() {
    let door = |to| {
        format!(
            "entities = [{{ points = [[0, -1], [9, 0]] }}, {{ type = 'door', points = [[5, 0], [6, 1]], {to} }}]"
        )
    };
    let second = "spawn.in = [5, 1]\nentities.points = [[4, 0], [9, 1]]";
    let game = |to| deaths(&open(&[("a.toml", &door(to)), ("b.toml", second)], "").unwrap());
    assert_eq!(game("level = 'b', spawn = 'in'"), [""; 0]);
    assert!(game("level = 'b'")[0].starts_with("b.toml: note: the spawn `main` at [0, 0]"));
}

#[test]
fn a_tag_that_play_gives_can_be_named() {
    let pickup = |gift| {
        format!(
            "entities = [{{ type = 'collectable', grants = '{gift}', points = [[5, 5], [6, 6]] }}]"
        )
    };
    let rule = |action| format!("rules.give = {{ on = 'jumped', do = {{ {action} }} }}");
    for (giver, tag) in [
        (pickup("fire_power"), "fiery"),
        (rule("grant = 'fire_power'"), "fiery"),
        (rule("become = 'fire_power', entity = 'character'"), "fiery"),
        (pickup("dash"), "dash"),
        (rule("grant = 'celeste'"), "wall_jump"),
    ] {
        let looks = format!(
            "{giver}\ntypes.fire_power.tags = 'fiery'\nlight.a.attached = '{tag}'\neffects.jumped.who = '{tag}'"
        );
        assert_eq!(notes(&looks), [""; 0], "{looks}");
        let rules =
            format!("{looks}\nrules.a = {{ who = '{tag}', if.tags = '{tag}', do.finish = true }}");
        assert_eq!(notes(&rules), [""; 0], "{rules}");
    }
    assert!(notes("light.a.attached = 'dash'")[0].contains("nothing has the id or tag `dash`"));
}

#[test]
fn what_becomes_a_gate_can_be_opened() {
    let level = "types = { wall.type = 'platform', loose = { type = ['wall', 'gate'] } }
        entities = [{ type = 'wall', points = [[5, 5], [6, 6]] }]
        rules.a = { on = 'jumped', do = [{ become = 'loose', entity = 'wall' }, { open = 'wall' }] }";
    assert_eq!(notes(level), [""; 0]);
}

#[test]
fn a_type_whose_name_is_no_tag_is_noted_with_what_to_write() {
    let rule = |name| {
        format!(
            "types.{name}.width = 1\nrules.a = {{ on = 'died', who = '{name}', do.tag = '{name}' }}"
        )
    };
    let found = notes(&rule("jumping"));
    assert!(found.len() == 1 && found[0].contains("`tags = \"my_jumping\"`"), "{found:?}");
    assert_eq!(notes(&rule("ladder")), [""; 0]);
    let light =
        "entities = [{ type = 'water', points = [[5, 5], [6, 6]] }]\nlight.a.attached = 'water'";
    assert!(notes(light)[0].ends_with("give its entities `tags = \"water\"`"));
    assert_eq!(notes(&format!("{light}\n{}", rule("bat"))), [""; 0]);
}

#[test]
fn an_unknown_value_in_a_text_is_noted_once() {
    for written in [
        "entities = [{ type = 'door', prompt = TEXT, points = [[5, 5], [6, 6]] }]",
        "hud.top_left = [{ label = TEXT }]",
        "entities = [['door', { prompt = TEXT, points = [[5, 5], [6, 6]] }]]",
        "types.toll = { type = 'door', prompt = TEXT }\ntiles = { rows = '@tt', legend = { t = 'toll', '@' = 'spawn' } }",
    ] {
        let level = |text| format!("values.pearls = 0\n{}", written.replace("TEXT", text));
        let found = notes(&level("'Pay {perls}'"));
        assert!(
            found.len() == 1 && found[0].ends_with("did you mean `pearls`?"),
            "{written}: {found:?}"
        );
        assert_eq!(notes(&level("'Pay {pearls} with {key.up}'")), [""; 0], "{written}");
    }
}

#[test]
fn a_cell_outside_the_tile_grid_is_noted() {
    let tiles =
        |row| format!("spawn.main = [0, 1]\ntiles = {{ legend.x = 'platform', rows = '{row}' }}");
    let rule = |tile, at| {
        format!("rules.a = {{ on = 'jumped', do = {{ set_tile = {tile}, at = {at} }} }}")
    };
    for (at, is_outside) in [
        ("[0, 0]", false),
        ("[2.9, 0.9]", false),
        ("[3, 0]", true),
        ("[1, 1]", true),
        ("[-0.1, 0]", true),
    ] {
        for tile in ["'platform'", "false"] {
            let found = notes(&format!("{}\n{}", tiles("xxx"), rule(tile, at)));
            assert_eq!(found.len(), usize::from(is_outside), "{at}: {found:?}");
            assert!(
                found.iter().all(|it| it.ends_with("reaches from [0, 0] to [3, 1]")),
                "{found:?}"
            );
        }
    }
    for (at, count) in [("[4, 0]", 0), ("[5, 0]", 1)] {
        let (game, narrow, wide) = (rule("'platform'", at), tiles("xxx"), tiles("xxxxx"));
        let files = [("game.toml", &*game), ("a.toml", &narrow), ("b.toml", &wide)];
        assert_eq!(open(&files, "game.toml").unwrap().notes.len(), count, "{at}");
    }
}

#[test]
fn a_rule_on_entering_what_is_no_region_is_noted() {
    let (none, still) = ("type = 'ladder'", "type = 'region'");
    for (area, rule, says) in [
        (none, "on = 'entered', who = 'sign'", Some("`sign` does not start as one")),
        (still, "on = 'entered', who = 'sign'", Some("`sign` does not start as one")),
        (still, "on = 'exited', other = 'sign'", Some("`sign` does not start as one")),
        (
            still,
            "on = 'entered', who = 'crate', other = 'sign'",
            Some("`sign` does not start as one"),
        ),
        (none, "on = 'entered'", Some("this game has none")),
        (still, "on = 'entered'", None),
        (still, "on = 'entered', who = 'area'", None),
        (still, "on = 'entered', who = 'crate'", None),
        (still, "on = 'exited', who = 'area', other = 'crate'", None),
        ("type = 'region', travel = [[-3, 0]]", "on = 'entered', who = 'sign'", None),
        (none, "on = 'entered', who = 'sign', do.tag = 'region'", None),
        (none, "on = 'entered', who = 'sign', do.become = 'trap'", None),
    ] {
        let trap = if rule.contains("who") { "types.trap = 'region'" } else { "" };
        let action = if rule.contains("do.") { "" } else { ", do = []" };
        let found = notes(&format!(
            "entities = [
              {{ id = 'sign', solid = false, points = [[5, 5], [6, 6]] }},
              {{ id = 'area', {area}, points = [[7, 5], [8, 6]] }},
              {{ id = 'crate', type = 'pushable', points = [[7, 8], [8, 9]] }},
            ]
            {trap}
            rules.a = {{ {rule}{action} }}"
        ));
        assert_eq!(found.len(), says.iter().len(), "{area}, {rule}: {found:?}");
        assert!(says.is_none_or(|says| found[0].contains(says)), "{rule}: {found:?}");
    }
}

#[test]
fn a_chance_above_one_and_a_layer_that_nothing_is_on_are_noted() {
    for (fields, says) in [
        ("drops = 'gem', drop_chance = 50", Some("`drop_chance` goes from 0 to 1")),
        ("jump_chance = 2", Some("`jump_chance` goes from 0 to 1")),
        ("drops = 'gem', drop_chance = 1, jump_chance = 0.5", None),
        ("ignores = 'gohst'", Some("nothing is on the layer `gohst`; did you mean `ghost`?")),
        ("mask = ['default', 'charcter']", Some("did you mean `character`?")),
        ("mask = ['default', 'character'], ignores = 'Ghost'", None),
    ] {
        let found = notes(&format!(
            "types.frog = {{ type = 'jumping_enemy', width = 1, height = 1, bottom = 5, {fields} }}
            types.gem = {{ type = 'collectable', width = 1, height = 1 }}
            types.cloak.layers = 'ghost'
            entities = [{{ type = 'frog', left = 5 }}, {{ type = 'frog', left = 8 }}]"
        ));
        assert_eq!(found.len(), says.iter().len(), "{fields}: {found:?}");
        assert!(says.is_none_or(|says| found[0].contains(says)), "{fields}: {found:?}");
    }
}

#[test]
fn a_rule_may_need_what_play_gives() {
    let level = |rule: &str, action: &str| {
        format!(
            "types = {{ boss = {{ type = 'enemy', health = 4 }}, lift.travel = [[0, 3]] }}
            entities = [
              {{ id = 'egg', points = [[5, 5], [6, 6]] }},
              {{ type = 'region', points = [[5, 7], [6, 8]] }},
            ]
            rules.a = {{ {rule} }}
            rules.b = {{ on = 'jumped', do = {{ {action}, entity = 'egg' }} }}"
        )
    };
    let opens = "on = 'landed', do.open = 'egg'";
    assert_eq!(notes(&level(opens, "grant = 'gate'")), [""; 0]);
    for action in ["become = 'boss'", "tag = 'gate'"] {
        assert!(mistakes_in(&level(opens, action))[0].contains("`egg` is not a gate"), "{action}");
    }
    for (rule, action) in [
        ("who = 'egg', if.health.max = 2, do = []", "become = 'boss'"),
        ("who = 'egg', on = 'entered', do = []", "grant = 'region'"),
        ("who = 'egg', on = 'entered', do = []", "grant = 'lift'"),
        ("who = 'egg', on = 'entered', do = []", "launch = [0, 1]"),
    ] {
        assert_eq!(notes(&level(rule, action)), [""; 0], "{action}");
        assert_eq!(notes(&level(rule, "tag = 'hidden'")).len(), 1, "{rule}");
    }
}

#[test]
fn a_field_that_play_can_make_work_is_not_noted() {
    let types = "types = { rising.travel = [[0, 3]], hardy.health = 3, firm.solid = true }";
    for (fields, actions) in [
        ("damage = 2", "{ tag = 'deathtouch' }"),
        ("health = 3", "{ hurt = 1 }"),
        ("health = 3", "{ become = 'enemy' }"),
        ("speed = 5", "{ grant = 'rising' }"),
        ("jump_height = 4, type = 'enemy'", "{ tag = 'jumping' }"),
        ("jump_height = 4", "{ grant = 'moveable' }, { tag = 'jumping' }"),
        ("friction = 0.5, solid = false", "{ grant = 'firm' }"),
        ("velocity = [1, 0], type = 'rising'", "{ revoke = 'rising' }"),
    ] {
        let level = |actions| {
            format!(
                "{types}\nentities = [{{ id = 'e', {fields}, points = [[5, 5], [6, 6]] }}]
                rules.a = {{ every = 1, who = 'e', do = [{actions}] }}"
            )
        };
        assert_eq!(notes(&level(actions)), [""; 0], "{fields}");
        let found = notes(&level("{ tag = 'hidden' }, { grant = 'dash' }"));
        assert!(found.len() == 1 && found[0].contains("has no effect"), "{fields}: {found:?}");
    }
    let level = format!("{types}\ncharacter.invulnerability = 2\n");
    let pickup =
        "entities = [{ type = 'collectable', grants = 'hardy', points = [[5, 5], [6, 6]] }]";
    assert_eq!(notes(&level).len(), 1);
    assert_eq!(notes(&(level + pickup)), [""; 0]);
}

#[test]
fn a_rule_on_using_terrain_is_noted() {
    for (who, more, count) in [
        ("ladder", "", 1),
        ("sign", "", 1),
        ("region", "", 0),
        ("ladder", "entities = [{ type = 'ladder', points = [[5, 5], [6, 6]] }]", 0),
        ("ladder", "types.rope = { type = 'ladder', width = 1, height = 3 }", 0),
        ("sign", "rules.b = { every = 1, who = 'region', do.grant = 'sign' }", 0),
    ] {
        let found = notes(&format!(
            "tiles = {{ rows = '@Hsr', legend = {{ '@' = 'spawn', H = 'ladder', s = 'sign', r = 'region' }} }}
            rules.a = {{ on = 'used', who = '{who}', do.finish = true }}
            types.sign.solid = false
            {more}"
        ));
        assert_eq!(found.len(), count, "{who}, {more}: {found:?}");
        assert!(found.iter().all(|it| it.starts_with("a.toml:2:") && it.contains("only terrain")));
    }
}

#[test]
fn becoming_a_type_with_half_a_size_is_warned_of_just_where_it_fails() {
    for size in ["width = 2", "height = 2", "width = 2, height = 2", "health = 1"] {
        for (who, block) in [("e", "enemy"), ("character", "character")] {
            let level = format!(
                "rules.a = {{ on = 'jumped', do = {{ become = 'big', entity = '{who}' }} }}
                types.big = {{ type = '{block}', {size} }}
                entities = [{{ id = 'e', points = [[5, 5], [6, 6]] }}]"
            );
            let mut world = World::new(&open(&[("a.toml", &level)], "a.toml").unwrap().game);
            let mut fails = false;
            world.each_named(who, |it| fails = it.turn_into("big").is_err());
            let found = notes(&level);
            assert_eq!(found.len(), usize::from(fails), "{who}, {size}: {found:?}");
            let is_right = |it: &String| {
                it.starts_with("a.toml:1:44: warning") && it.ends_with("give it both")
            };
            assert!(found.iter().all(is_right), "{found:?}");
        }
    }
}

#[test]
fn a_rule_silences_notes_only_on_what_it_can_reach() {
    let level = |rules: &str| {
        format!(
            "entities = [
              {{ id = 'wall', tags = 'brick', health = 3, points = [[5, 5], [6, 6]] }},
              {{ id = 'pot', type = 'crumbling', points = [[7, 5], [8, 6]] }},
            ]
            types.cracked.color = '#ff0000'
            {rules}"
        )
    };
    let every = |actions: &str| format!("rules.a = {{ every = 1, do = [{actions}] }}");
    for (rules, is_reached) in [
        (every("{ hurt = 1 }"), false),
        (every("{ hurt = 1, entity = 'pot' }"), false),
        (every("{ grant = 'enemy', entity = 'pot' }"), false),
        (every("{ hurt = 1, entity = 'wall' }"), true),
        (every("{ hurt = 1, entity = 'Brick' }"), true),
        (every("{ hurt = 1, entity = 'weak' }, { tag = 'weak', entity = 'pot' }"), false),
        (every("{ hurt = 1, entity = 'weak' }, { tag = 'weak', entity = 'brick' }"), true),
        (every("{ hurt = 1, entity = 'cracked' }, { grant = 'cracked', entity = 'wall' }"), true),
        (every("{ hurt = 1, entity = 'hidden' }"), true),
        ("rules.a = { on = 'arrived', do.hurt = 0 }".into(), false),
        ("rules.a = { on = 'touched', do.hurt = 1 }".into(), true),
        ("rules.a = { on = 'touched', who = 'pot', do.hurt = 1 }".into(), false),
        (
            "rules.a = { on = 'touched', other = 'pot', do = { hurt = 1, entity = 'other' } }"
                .into(),
            false,
        ),
        (
            "rules.a = { on = 'touched', who = 'pot', do = { hurt = 1, entity = 'other' } }".into(),
            true,
        ),
    ] {
        let is_noted = notes(&level(&rules)).iter().any(|it| it.contains("`health` has no effect"));
        assert_eq!(is_noted, !is_reached, "{rules}");
    }
    let opens = |whom| {
        every(format!("{{ open = 'wall' }}, {{ grant = 'gate', entity = '{whom}' }}").as_str())
    };
    assert!(mistakes_in(&level(&opens("pot")))[0].contains("`wall` is not a gate"));
    assert!(open(&[("a.toml", &level(&opens("brick")))], "a.toml").is_ok());
}

#[test]
fn a_pickup_silences_notes_only_on_characters() {
    let level = "types.hardy.health = 3
        character.invulnerability = 2
        entities = [
          { type = 'collectable', grants = 'hardy', points = [[5, 5], [6, 6]] },
          { type = 'enemy', invulnerability = 2, points = [[7, 5], [8, 6]] },
        ]";
    let found = notes(level);
    assert!(found.len() == 1 && found[0].starts_with("a.toml:5:"), "{found:?}");
}

#[test]
fn a_name_that_an_action_with_a_mistake_would_give_is_no_second_mistake() {
    let level = "rules.a = { every = 1, who = 'weak', do.hurt = 1 }
        rules.b = { every = 1, do = { tag = 'weak', wait = 1 } }";
    let found = mistakes_in(level);
    assert!(found.len() == 1 && found[0].contains("two actions"), "{found:?}");
}
