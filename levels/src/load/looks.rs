//! How each level looks, and the images and fonts that it needs.

use std::collections::HashSet;
use std::path::Path;

use gamma_look::{Assets, Look};

use super::keys;
use super::shelf::{Chapter, Content, Shelf};
use crate::{Diagnostics, Files, Node, Place, resolve};

pub(super) struct LookReader<'a, 'source> {
    files: &'a mut Files<'source>,
    assets: &'a mut Assets,
    diagnostics: &'a mut Diagnostics,
    /// The files that have been found not to decode, each of which is reported once.
    damaged: HashSet<String>,
    /// The events that the game's own blocks declare.
    events: &'a [&'static str],
}

impl<'a, 'source> LookReader<'a, 'source> {
    pub(super) fn new(
        files: &'a mut Files<'source>,
        assets: &'a mut Assets,
        events: &'a [&'static str],
        diagnostics: &'a mut Diagnostics,
    ) -> Self {
        Self { files, assets, diagnostics, damaged: HashSet::new(), events }
    }

    /// Each level's look, over the game's.
    pub(super) fn read_all(mut self, game: Option<Node>, shelf: &mut Shelf) -> Vec<Look> {
        let shared = game.map(|game| self.read(game)).unwrap_or_default();
        let look_of = |chapter: &mut Chapter| {
            let look = if let Content::Drafted(draft) = &mut chapter.content {
                // What a reader made of the map is weaker than what the game says.
                let art = std::mem::take(&mut draft.look.art);
                let mut look = Look { art, ..shared.clone().or(&std::mem::take(&mut draft.look)) };
                self.add_files(&mut look, |_| draft.place.clone());
                look
            } else {
                chapter.root().map(|root| self.read(root)).unwrap_or_default().or(&shared)
            };
            self.check(&look, game.into_iter().chain(chapter.root()), &Place::file(&chapter.path));
            look
        };
        shelf.chapters_mut().iter_mut().map(look_of).collect()
    }

    /// The look in a file's table. Being the one reader that sees every key, it checks those too.
    fn read(&mut self, root: Node) -> Look {
        super::hints::check_top(root, self.diagnostics);
        let mut look: Look = root.read_beside(&keys::all(), self.diagnostics).unwrap_or_default();
        for file in look.files_mut() {
            *file.path = resolve(root.file().path(), file.path).to_string_lossy().into_owned();
        }
        self.add_files(&mut look, |key| follow(root, key).0.place());
        look
    }

    /// Reads and decodes each file that the assets lack.
    fn add_files(&mut self, look: &mut Look, place_of: impl Fn(&[String]) -> Place) {
        for file in look.files_mut() {
            if self.assets.contains(file.kind, file.path)
                || self.damaged.contains(file.path)
                || self.diagnostics.is_full()
            {
                continue;
            }
            match self
                .files
                .bytes(Path::new(file.path))
                .map(|bytes| self.assets.add(file.kind, file.path, &bytes))
            {
                Ok(Ok(())) => {}
                Ok(Err(error)) => {
                    self.diagnostics
                        .report(place_of(&file.key), format!("`{}` {error}", file.path));
                    self.damaged.insert(file.path.clone());
                }
                Err(error) => self.diagnostics.push(error.wanted_at(place_of(&file.key))),
            }
        }
    }

    /// Reports what cannot be drawn in a look that was merged from `roots`, of which the last wins.
    fn check<'n>(
        &mut self,
        look: &Look,
        roots: impl Iterator<Item = Node<'n>> + Clone,
        level: &Place,
    ) {
        for diagnostic in look.mistakes(self.assets, self.events) {
            if self.diagnostics.is_full() {
                return;
            }
            let nearest = roots
                .clone()
                .map(|root| follow(root, &diagnostic.key))
                .max_by_key(|&(_, depth)| depth);
            let place = nearest
                .filter(|&(_, depth)| depth > 0)
                .map_or_else(|| level.clone(), |(node, _)| node.place());
            self.diagnostics.report(place, diagnostic.message);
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
