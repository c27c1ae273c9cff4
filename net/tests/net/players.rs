//! Giving a built game more characters.

use gamma_engine::prelude::*;

use crate::table::script;

#[test]
fn added_characters_play_as_those_of_the_levels_own_would() {
    for seed in 0..6 {
        let mut levels = gamma_random_games::levels(seed);
        levels.iter_mut().for_each(|level| _ = level.players(3));
        let games = [Game::new(levels).unwrap(), gamma_random_games::game(seed).with_players(3)];
        let [mut built, mut grown] = games.each_ref().map(World::new);
        for tick in 0..400 {
            let inputs = [0, 1, 2].map(|player| script(player, tick) | Input::RIGHT);
            built.step(&inputs);
            grown.step(&inputs);
            assert_eq!(built.events(), grown.events(), "seed {seed}");
        }
        let state =
            |world: &World| Vec::from_iter(world.entities().map(|it| (it.id(), it.bounds())));
        assert_eq!(state(&built), state(&grown), "seed {seed}");
        assert_eq!(
            grown.find("character3").map(|it| it.handle()),
            grown.characters().last().map(|it| it.handle())
        );
    }
}
