use crate::folder::Folder;

/// One of everything that has a place or a direction.
const BUSY: &str = r##"
spawn.main = [2, 1]
character.type = ["shooter", "dash"]
entities = [
  { id = "lift", left = 3, bottom = 5, width = 2, height = 0.5, path = [[3, 5], [6, 7]] },
  { id = "guard", type = "patrol_enemy", left = 30, bottom = 1, width = 1, height = 1, limit_left = 28, limit_right = 33 },
  { id = "walker", type = "enemy", heading = "right", left = 22, bottom = 1, width = 0.5, height = 1 },
  { id = "rock", type = "moveable", velocity = [-2, 9], left = 26, bottom = 4, width = 0.25, height = 1 },
  { type = "spring", spring_push = 4, left = 12, bottom = 1, width = 1, height = 0.25 },
  { solid_side = "right", left = 5, bottom = 1, width = 0.25, height = 2 },
]

[tiles]
origin = [0.5, 0]
legend = { "#" = "platform", ">" = "conveyor", "o" = "score_collectable" }
rows = """
#.......o...........#...............#
######>>>############################
"""
"##;

#[test]
fn a_busy_level_plays_the_same_in_every_variant() {
    let folder = Folder::new();
    folder
        .write("meadow.toml", BUSY)
        .write("door.tape", "1 fire\n5 dash\n70 right\n30 right jump\n90 left\n60 left jump");
    let trajectories = ["character", "lift", "guard", "walker", "rock"]
        .map(|id| format!("[[trajectory]]\nentity = '{id}'\npath = []\n"));
    let claims = "expect = [{ hash = '', left = 0, facing = 'left' }, { entity = '#7', left = 0 }, { event = 'shot' }]";
    folder
        .scenario(&format!(
            "variants = ['mirrored', 'reordered', 'shifted']\n{claims}\n{}",
            trajectories.concat()
        ))
        .exits(1);
    folder.gamma("test --bless").exits(0).prints("1 blessed");
}

#[test]
fn an_enemy_at_the_centre_of_its_ground_sets_off_the_other_way_in_the_mirror() {
    let folder = Folder::new();
    let scenario = r#"
        ticks = 40
        variants = ["mirrored"]
        sync_test = true
        level.tiles.legend = { '#' = "platform", "@" = "spawn", w = { type = "platform_enemy" } }
        level.tiles.rows = [".....w..........", "................", "..w..........@..", '################']
        expect = { tagged = "enemy", velocity_x = { below = 0 } }"#;
    folder.write("a.test.toml", scenario).gamma("test").exits(0);
}

#[test]
fn a_block_that_a_rule_names_is_turned_and_the_entitys_own_fields_only_once() {
    for (place, rule, inputs, claim) in [
        (
            "left = 20, bottom = 1",
            "do = { set_tile = 'slope', at = [3, 1] }",
            "10\n15 right",
            "bottom = { above = 1 }",
        ),
        (
            "left = 0, top = 1.5",
            "do = { become = 'conveyor', entity = 'it' }",
            "40",
            "left = { above = 2 }",
        ),
        (
            "left = 0, top = 1.5, belt_speed = -1",
            "do = { grant = 'conveyor', entity = 'it' }",
            "40",
            "left = { below = 0.75 }",
        ),
        (
            "left = 4, bottom = 1",
            "do = { grant = 'shooter', entity = 'it' }",
            "200",
            "entity = 'it', facing = 'right'",
        ),
    ] {
        let scenario = format!(
            "variants = ['mirrored', 'shifted']
            inputs = '''{inputs}'''
            expect = [{{ {claim} }}]
            [level]
            spawn.main = [1, 1.5]
            tiles = {{ legend = {{ '#' = 'platform' }}, rows = ['......', '######'] }}
            entities = [{{ id = 'it', {place}, width = 5, height = 0.5 }}]
            rules.a = {{ on = 'arrived', {rule} }}"
        );
        Folder::new().write("a.test.toml", &scenario).gamma("test").exits(0).prints("1 passed");
    }
}
