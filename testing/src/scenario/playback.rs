//! Stepping a world through a scenario's tape, in one variant.

use gamma_engine::{Input, World};
use gamma_levels::Save;

use super::Run;
use super::variant::{Transform, Variant};
use crate::TestError;
use crate::inspect::SyncTest;

pub(super) struct Playback<'a> {
    run: &'a Run,
    pub(super) world: World,
    pub(super) transform: Transform,
    sync_test: Option<SyncTest>,
    inputs: Vec<Input>,
}

impl<'a> Playback<'a> {
    pub(super) fn new(run: &'a Run, variant: Option<Variant>) -> Result<Self, TestError> {
        let (game, transform) = match variant {
            Some(variant) => variant.of(&run.game)?,
            None => (run.game.clone(), Transform::default()),
        };
        let world = World::new(&game);
        let sync_test = run.sync_test.as_ref().map(|_| SyncTest::new(&world));
        Ok(Self { run, world, transform, sync_test, inputs: Vec::new() })
    }

    /// Plays a tick, after quitting and continuing if that is due. Gives what the sync test found.
    pub(super) fn step(&mut self) -> Result<Option<String>, TestError> {
        let Self { run, world, transform, sync_test, inputs } = self;
        inputs.clear();
        inputs.extend(run.tape.after(world.tick()).iter().map(|&input| transform.input(input)));
        let quits = run.quit_at.contains(&world.tick());
        if quits {
            let save = Save::from_text(&Save::of(world).to_text(), world.game())?;
            world.resume(&save.progress);
        }
        // A sync test knows only the changes that steps make.
        if transform.mirror_ties(world) || quits {
            sync_test.iter_mut().for_each(|test| *test = SyncTest::new(world));
        }
        Ok(crate::inspect::step(world, inputs, sync_test).err())
    }
}
