//! Small seeded games that use every stock block, and a random player, for property tests.
//!
//! A game has two to four levels in a row, joined both ways by doors or open edges. Each level has a
//! character of its own size and abilities. A key or a switch may be in another level than its gate.
//! Nothing ensures that a game can be finished.

mod builder;
mod meddling;
mod player;
mod rules;

use gamma_engine::{Game, Level};

use builder::Builder;
pub use meddling::{alter, endless_game};
pub use player::Player;
pub use rules::ruled_game;

/// The game of this seed.
pub fn game(seed: u64) -> Game {
    Game::new(levels(seed)).unwrap_or_else(|problems| panic!("seed {seed}: {problems}"))
}

/// The levels of [`game`], for a test that adds to them.
pub fn levels(seed: u64) -> Vec<Level> {
    Builder::new(seed).levels()
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use gamma_engine::{Blocks, EventKind, World};

    use super::*;

    #[test]
    fn every_stock_block_is_used() {
        let mut used = BTreeSet::new();
        for seed in 0..40 {
            let mut builder = Builder::new(seed);
            Game::new(builder.levels()).unwrap();
            used.extend(builder.used);
        }
        assert_eq!(used, Blocks::new().iter().map(|block| block.name).collect());
    }

    #[test]
    fn the_player_gets_around() {
        use EventKind::*;
        let kinds = [Door, Died, Collected, Checkpoint, Switched, Opened, Hurt, Sprang, Finished];
        let mut games_with = kinds.map(|_| 0);
        for seed in 0..40 {
            let (mut world, mut player) = (World::new(&game(seed)), Player::new(seed));
            let mut seen = kinds.map(|_| false);
            for _ in 0..1500 {
                world.step(&[player.input(&world)]);
                for (kind, seen) in kinds.iter().zip(&mut seen) {
                    *seen |= world.events().iter().any(|event| event.kind == *kind);
                }
            }
            games_with.iter_mut().zip(seen).for_each(|(games, seen)| *games += u32::from(seen));
        }
        println!("{kinds:?}: {games_with:?}");
        assert!(games_with[0] >= 16 && games_with.iter().all(|&games| games >= 2));
    }
}
