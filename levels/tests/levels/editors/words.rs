//! What names are taken for.

use super::*;

/// The role that an object with these attributes and properties gets, or nothing for decoration.
fn role_of(attributes: &str, inside: &str) -> String {
    let loaded = map(&tmx("", &(floor() + &on_floor(attributes, inside))));
    let taken = |it: &gamma_levels::Note| {
        Some(it.message.strip_prefix("layer `a`: 1 object taken for `")?.split('`').next()?.into())
    };
    loaded.notes.iter().find_map(taken).unwrap_or_default()
}

#[test]
fn names_are_taken_in_any_style_inflection_or_compound() {
    for (role, names) in [
        ("solid", "Ground,WALLS,collisionlayer,Collisions_2,Platforms,CoinBlock,coinBricks"),
        ("one_way", "oneway,OneWayPlatforms,ONE_WAY,jump-through"),
        ("deadly", "Player Death Zones,killzone,isSpike,Don't Touch,Spikeball,sawblade,Mine"),
        ("deadly", "spiky,spikewheel,Killing floor,big mine,Dead zone,water hazard"),
        ("start", "mainPlayer,Spawn Point,playerstart,PLAYER_1,hero,Player one,PlayerSpawner"),
        ("enemy", "Enemy n°1,SlimeEntity,enemy spawn,Flies,Snail,Boss"),
        ("coin", "CoinEntity,ItemSpawn,Gems,goldcoin,Cherries,red_potion"),
        ("exit", "Win,flag,Flagpole,LevelEnd,endpoint,Victory,BossDoor"),
        ("moving_platform", "MovingPlatform,Flying platform"),
        ("spring", "Trampoline,jump_pad,Launchpad"),
        ("spring", "tramboline"),
        ("solid", "plateform,colisión,hit-box,Barriers,PlayerBarrier"),
        ("", "EnemyBarrier,SpiritBarrier"),
        ("", "noncollide,no collision,NotSolid,non_colliding,enemy_turn,sprint"),
        ("crumbling", "Fragile,FragilePlatform"),
        ("checkpoint", "checkpoint flag,SavePoint"),
        ("", "Background_Gems,BGWalls,bg spikes,Decorative ladder,fake door,Wall_shadows"),
        (
            "",
            "no collision,Enemy walls,player_configs,ui_heart,exit sign,Back Layer 1,DirtAmbience",
        ),
        ("", "Tile Layer 1,Objects,wallpaper,player name,Spawner,mine cart,dead tree,window"),
    ] {
        for name in names.split(',') {
            assert_eq!(role_of(&format!(r#"name="{name}""#), ""), role, "{name}");
        }
    }
}

#[test]
fn a_property_must_be_the_word_itself_and_be_about_its_owner() {
    for (name, kind, value, role) in [
        ("isSpike", "bool", "true", "deadly"),
        ("has_collision", "bool", "true", "solid"),
        ("estSolide", "bool", "true", "solid"),
        ("next_map", "string", "cave", "exit"),
        ("level", "int", "3", ""),
        ("spike_delay", "int", "1", ""),
        ("ground friction", "float", "1", ""),
        ("bounce", "float", "0.2", ""),
        ("end", "int", "300", ""),
        ("trigger", "string", "next_level", "exit"),
        ("trigger", "string", "cutscene", ""),
        ("hp", "int", "3", "enemy"),
    ] {
        assert_eq!(role_of("", &property(name, kind, value)), role, "{name}");
    }
}

#[test]
fn a_spawn_is_the_start_only_if_it_spawns_nothing_else() {
    assert_eq!(role_of(r#"type="spawn" name="red_potion""#, ""), "coin");
    assert_eq!(role_of(r#"type="spawn""#, &property("kind", "string", "slime")), "enemy");
    let left = |others: &str| {
        let spawner = r#"<object id="1" type="spawn" name="acorn" x="160" y="80"/>"#.to_owned();
        let layers = layer("Ground", &["111111111111"]) + &objects("a", &(spawner + others));
        World::new(&map(&tmx("", &layers)).game).character().bounds().left
    };
    assert_eq!(left(""), 9.625);
    assert_eq!(left(r#"<object id="2" type="spawn" x="96" y="80"/>"#), 5.625);
    assert_eq!(left(r#"<object id="2" type="door" name="main" x="96" y="80"/>"#), 5.625);
}
