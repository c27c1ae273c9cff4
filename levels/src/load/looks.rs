//! How each level looks, and the images and fonts that it needs.

use std::path::Path;

use gamma_scene::{Assets, Look};

use crate::{Files, Mistakes, Node, Place, resolve};

pub(super) struct LookReader<'a, 'source> {
    pub(super) files: &'a mut Files<'source>,
    pub(super) assets: &'a mut Assets,
    pub(super) mistakes: &'a mut Mistakes,
}

impl LookReader<'_, '_> {
    /// The look in a file's table, whose only other keys may be `others`.
    pub(super) fn read(&mut self, root: Node, others: &[&str]) -> Look {
        let mut look: Look = root.read_beside(others, self.mistakes).unwrap_or_default();
        for file in look.files_mut() {
            *file.path = resolve(root.file().path(), file.path).to_string_lossy().into_owned();
        }
        self.add_files(&mut look, |key| follow(root, key).0.place());
        look
    }

    /// Reads and decodes each file that the assets lack.
    pub(super) fn add_files(&mut self, look: &mut Look, place_of: impl Fn(&[String]) -> Place) {
        for file in look.files_mut() {
            if self.assets.contains(file.kind, file.path) || self.mistakes.is_full() {
                continue;
            }
            match self
                .files
                .bytes(Path::new(file.path))
                .map(|bytes| self.assets.add(file.kind, file.path, &bytes))
            {
                Ok(Ok(())) => {}
                Ok(Err(error)) => {
                    self.mistakes.report(place_of(&file.key), format!("`{}` {error}", file.path))
                }
                Err(error) => self.mistakes.push(error.wanted_at(place_of(&file.key))),
            }
        }
    }

    /// Reports what cannot be drawn in a look that was merged from `roots`, of which the last wins.
    pub(super) fn check<'n>(
        &mut self,
        look: &Look,
        roots: impl Iterator<Item = Node<'n>> + Clone,
        level: &Place,
    ) {
        for mistake in look.mistakes(self.assets) {
            let nearest = roots
                .clone()
                .map(|root| follow(root, &mistake.key))
                .max_by_key(|&(_, depth)| depth);
            let place = nearest
                .filter(|&(_, depth)| depth > 0)
                .map_or_else(|| level.clone(), |(node, _)| node.place());
            self.mistakes.report(place, mistake.message);
        }
    }
}

/// Goes as far along a path of keys and list positions as there is something, and says how far.
fn follow<'a>(root: Node<'a>, key: &[String]) -> (Node<'a>, usize) {
    let mut reached = (root, 0);
    for step in key {
        let (node, depth) = reached;
        let exact = node.entries().find(|entry| entry.key() == step).map(|entry| entry.value());
        let Some(next) =
            exact.or_else(|| node.get(step)).or_else(|| node.items().nth(step.parse().ok()?))
        else {
            break;
        };
        reached = (next, depth + 1);
    }
    reached
}
