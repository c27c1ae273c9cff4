//! Lasting chips in the text of a save.

use gamma_engine::chips::*;
use gamma_engine::prelude::*;
use gamma_levels::Save;

/// What TOML itself cannot hold.
type Awkward = (Option<u8>, u64);

/// Lasting chips, each within the one before, as deep as they may lie.
fn doll(depth: usize) -> Part {
    let inner = Run::new(move |cx| {
        if depth < MAX_MADE_DEPTH {
            cx.make("doll", depth as u32 + 1);
        }
    });
    Forever.lasting().with(inner).makes("doll", doll)
}

fn game() -> Game {
    let mut level = Level::new("yard");
    level.add(Spec::at(-9, -1).size(18, 1).id("floor").platform());
    level.prefab("imp", Spec::new().size(1, 1).moveable());
    let call = On::new("call", |cx, _| {
        let imp = cx.world.spawn("imp", (4, 0)).unwrap();
        let floor = cx.world.find("floor").unwrap().handle();
        let pets = [0, 1, 2, 3].map(|number| cx.make("pet", &(None::<u8>, u64::MAX - number)));
        cx.tie(pets[0], cx.world.character().handle());
        cx.tie(pets[1], floor);
        cx.tie(pets[2], imp);
        cx.tie_to_level(pets[3]);
    });
    let pet = |awkward: Awkward| Provide(awkward).with(Forever).lasting();
    let intro = Wait::ticks(0).named("intro").lasting();
    Game::new([level]).unwrap().with_chip(call.with(intro).makes("pet", pet))
}

const FROZEN: &str = r#"
version = 3
ticks = 1
players = [{ score = 0 }]

[[levels]]
path = "yard"
name = "yard"
respawns = [{ spawn = "main" }]
entities = [{ kind = "imp", at = [4, 0] }]

[[chips]]
name = "intro"
stage = "ended"

[[chips]]
name = "pet"
made = true
settings = "[null,18446744073709551615]"
state = "[null,18446744073709551615]"
tie = { player = 0 }

[[chips]]
name = "pet"
made = true
settings = "[null,18446744073709551614]"
state = "[null,18446744073709551614]"
tie = { placed = { level = "yard", id = "floor", home = [-9, -1], rank = 0 } }

[[chips]]
name = "pet"
made = true
settings = "[null,18446744073709551613]"
state = "[null,18446744073709551613]"
tie = { spawned = { level = "yard", prefab = "imp", at = [4, 0] } }

[[chips]]
name = "pet"
made = true
settings = "[null,18446744073709551612]"
state = "[null,18446744073709551612]"
tie = { level = "yard" }
"#;

fn chips_after(text: &str, game: &Game) -> Vec<ChipProgress> {
    let mut world = World::new(game);
    world.resume(&Save::from_text(text, game).unwrap().progress);
    assert_eq!(world.chip_errors(), []);
    world.progress().chips
}

#[test]
fn any_state_and_every_kind_of_tie_is_saved_and_a_frozen_sample_opens() {
    let mut world = World::new(&game());
    world.step_with_mail(&[], &["call".into()]);
    assert_eq!(world.progress().chips.len(), 5);
    for text in [&Save::of(&world).to_text(), FROZEN] {
        assert_eq!(chips_after(text, &game()), world.progress().chips);
    }
}

#[test]
fn the_deepest_chips_are_saved_and_are_not_doubled() {
    let world = World::new(&game().with_chip(doll(0)));
    let text = Save::of(&world).to_text();
    assert_eq!(text.matches("made = true").count(), MAX_MADE_DEPTH);
    assert_eq!(chips_after(&text, world.game()), world.progress().chips);
}
