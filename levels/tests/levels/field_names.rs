//! Every name in a stock block's field is checked, at its line and with a suggestion.

use gamma_engine::prelude::*;

use crate::mistakes_in;

const START: &str = "spawn.main = [0, 0]
values = { arrows = 0, met_elder = false }
types.coin = { type = 'collectable', width = 1, height = 1 }
types.it = { width = 1, height = 1 }
[[entities]]
left = 5
bottom = 0
type = ['it', 'collectable', 'melee']
";

#[test]
fn each_mistake_is_reported_once_at_its_line() {
    let cases = [
        ("grants = ['dash', 'air_jmp']", "unknown type `air_jmp`; did you mean `air_jump`?"),
        ("grants = 'coin'", "would make the character a collectable"),
        ("costs = { arows = 1 }", "unknown value `arows`; did you mean `arrows`?"),
        ("adds = { scor = 1 }", "did you mean `score`?"),
        ("costs = { met_elder = 1 }", "`met_elder` is not a number"),
        ("costs = { score = -1 }", "zero or more"),
        ("costs = { score = 0.5 }", "a whole number"),
        ("costs = { score = 'ten' }", "a table of numbers"),
        ("costs = { arrows = 1, Arrows = 2 }", "different names"),
        ("drops = ['coin', 'cion']", "did you mean `coin`?"),
        ("attack_action = 'fier'", "unknown action `fier`; did you mean `fire`?"),
    ];
    for (field, says) in cases {
        let found = mistakes_in(&format!("{START}{field}"));
        let is_right =
            matches!(&found[..], [only] if only.starts_with("a.toml:9:") && only.contains(says));
        assert!(is_right, "{field}: {found:?}");
    }
}

#[test]
fn a_mistake_in_a_type_is_reported_once_however_many_entities_have_it() {
    let level = "types.it = { type = 'collectable', width = 1, height = 1, grants = 'dsh', costs = { x = 1 } }
        entities = [{ type = 'it', left = 3, bottom = 0 }, { type = 'it', left = 5, bottom = 0 }]";
    assert_eq!(mistakes_in(level).len(), 2);
}

/// A game's own block, which had a field of this name before the stock ones did.
struct Potion;

impl Block for Potion {
    const NAME: &str = "potion";
    type State = ();

    fn read(fields: &mut Fields) -> Self {
        fields.count("heals", 1, "");
        Self
    }
}

#[test]
fn a_field_that_a_games_own_block_reads_brings_no_stock_block() {
    let mut level = Level::new("Cellar");
    let pickup = |id| Spec::at(5, 0).size(1, 1).id(id).set("heals", 2).collectable();
    level.add(pickup("stock")).add(pickup("own").with::<Potion>());
    let world = World::new(&Game::new([level]).unwrap());
    let has_offer = |id| world.find(id).unwrap().block::<gamma_engine::blocks::Offer>().is_some();
    assert_eq!(["stock", "own"].map(has_offer), [true, false]);
}
