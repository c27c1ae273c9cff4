use gamma_engine::SnapshotError;
use gamma_engine::blocks::*;
use gamma_engine::prelude::*;

use crate::{random_inputs, rooms::random_room};

/// Two random rooms joined by doors, with one of everything that keeps state.
pub(crate) fn busy_game(seed: u64) -> Game {
    let levels = [0, 1].map(|number| {
        let mut level = random_room(2 * seed + number);
        let small = |x: i32, y: i32| Spec::at(x, y).size(0.5, 0.5);
        level
            .add(small(12, 1).set("level", 1 - number as u32).door())
            .add(small(9, 0).with::<Checkpoint>());
        level
            .add(small(0, 0).set("shot_interval", 0.3).with::<Shooter>())
            .add(small(3, 0).with::<Spring>());
        level
            .add(small(5, 0).set("open_time", 0.5).with::<Switch>())
            .add(small(10, 0).with::<Gate>());
        level
            .add(small(6, 1).with::<Crumbling>())
            .add(small(8, 2).with::<Breakable>())
            .add(small(6, 3).with::<Key>());
        level
            .add(small(8, 0).score_collectable().tagged(["reincarnate"]))
            .add(Spec::at(4, 0).size(5, 2).region());
        level
            .add(Spec::at(2, 0).size(1, 6).ladder())
            .add(small(14, 8).set("health", 2).set("jump_chance", 0.1).jumping_enemy());
        level
    });
    Game::new(levels).unwrap()
}

#[test]
fn a_copy_and_a_saved_world_play_on_as_the_original_does() {
    for seed in 0..6 {
        let game = busy_game(seed);
        let (mut world, mut copy, mut loaded) =
            (World::new(&game), World::new(&game), World::new(&game));
        for input in random_inputs(seed).take(1000) {
            copy.restore(&world);
            loaded.load(&world.save()).unwrap();
            [&mut world, &mut copy, &mut loaded].into_iter().for_each(|world| world.step(&[input]));
            assert_eq!(
                [copy.hash(), loaded.hash()],
                [world.hash(); 2],
                "seed {seed}, tick {}",
                world.tick()
            );
            assert_eq!(loaded.events(), world.events());
        }
    }
}

#[test]
fn a_replay_from_a_snapshot_ends_on_the_same_hash() {
    let mut world = World::new(&busy_game(20));
    let play = |world: &mut World, seed| {
        random_inputs(seed).take(600).for_each(|input| world.step(&[input]));
        world.hash()
    };
    play(&mut world, 0);
    let snapshot = world.snapshot();
    let hashes = [1, 2, 1].map(|seed| {
        world.restore(&snapshot);
        play(&mut world, seed)
    });
    assert!(hashes[0] == hashes[2] && hashes[0] != hashes[1]);
}

/// Debug and release builds, and every machine, must agree on this. It changes only when play does.
#[test]
fn the_hash_is_pinned() {
    let digest = (0..4).fold(0, |digest, seed| {
        let mut world = World::new(&busy_game(seed));
        random_inputs(seed).take(3000).fold(digest, |digest: u64, input| {
            world.step(&[input]);
            digest.rotate_left(1) ^ world.hash()
        })
    });
    assert_eq!(format!("{digest:016x}"), "bf91fd39add794b2");
}

#[test]
fn a_refused_snapshot_changes_nothing() {
    let mut world = World::new(&busy_game(0));
    let mut bytes = world.save();
    world.step(&[Input::JUMP]);
    let hash = world.hash();
    assert_eq!(world.load(b"hello"), Err(SnapshotError::Foreign));
    assert_eq!(world.load(&bytes[..bytes.len() - 1]), Err(SnapshotError::Damaged));
    assert_eq!(world.load(&crate::world_with([]).save()), Err(SnapshotError::OtherGame));
    bytes[60] ^= 1;
    assert_eq!(world.load(&bytes), Err(SnapshotError::Damaged));
    assert_eq!(world.hash(), hash);
}

#[test]
fn altered_bytes_with_a_good_checksum_are_refused_or_playable() {
    let mut random = fastrand::Rng::with_seed(3);
    let mut world = World::new(&busy_game(1));
    random_inputs(1).take(700).for_each(|input| world.step(&[input]));
    let saved = world.save();
    let accepted = (0..6000).filter(|_| {
        let mut bytes = saved[..saved.len() - 8].to_vec();
        let at = random.usize(..bytes.len());
        bytes[at] = random.u8(..);
        bytes.extend(xxhash_rust::xxh3::xxh3_64(&bytes).to_le_bytes());
        world
            .load(&bytes)
            .map(|()| random_inputs(2).take(20).for_each(|input| world.step(&[input])))
            .is_ok()
    });
    assert!((100..5900).contains(&accepted.count()));
}

/// Loading rebuilds the grid of bodies in another order, which must make no difference.
#[test]
fn a_dense_crowd_plays_the_same_from_bytes() {
    let mut random = fastrand::Rng::with_seed(4);
    let walkers = (1..200).map(|at| {
        let walker = Spec::at(at % 20, at / 20)
            .size(0.5, 0.5)
            .speed(random.u32(1..9))
            .set("jump_chance", 0.1);
        walker
            .set("limit_left", 0)
            .set("limit_right", 20)
            .patrol_enemy()
            .tagged(["jumping"])
            .collided(|_, _| ())
    });
    let mut world = crate::world_with(walkers);
    let mut loaded = world.clone();
    for _ in 0..300 {
        loaded.load(&world.save()).unwrap();
        [&mut world, &mut loaded].into_iter().for_each(|world| world.step(&[]));
        assert!(
            loaded.hash() == world.hash() && loaded.contacts() == world.contacts(),
            "tick {}",
            world.tick()
        );
    }
}

#[test]
fn a_snapshot_of_another_map_or_of_other_fields_is_refused() {
    let world = |x: i32, speed: i32| {
        let far = Spec::at(40, 9).size(1, 1).platform();
        crate::world_with([Spec::at(x, 0).size(2, 2).speed(speed).platform(), far])
    };
    let saved = world(5, 1).save();
    assert_eq!(world(5, 1).load(&saved), Ok(()));
    assert_eq!(world(6, 1).load(&saved), Err(SnapshotError::OtherGame));
    assert_eq!(world(5, 2).load(&saved), Err(SnapshotError::OtherGame));
}

/// Its state cannot be read from a format that does not describe itself.
struct Loose;

impl Block for Loose {
    const NAME: &str = "loose";
    type State = serde_json::Value;

    fn read(_: &mut Fields) -> Self {
        Self
    }
}

#[test]
fn state_that_a_snapshot_cannot_hold_is_named() {
    let mut world = crate::world_with([Spec::at(5, 0).size(1, 1).with::<Loose>()]);
    let error = world.load(&world.save()).unwrap_err().to_string();
    assert!(error.starts_with("the state of the block `loose` cannot be kept"), "{error}");
}
