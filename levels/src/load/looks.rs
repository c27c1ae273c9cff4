//! How each level looks, and the images and fonts that it needs.

use std::collections::{BTreeMap, HashSet};

use gamma_import::Context;
use gamma_look::{Assets, ImageFile, Look};

use super::sources::{Content, LevelSource, Sources};
use super::{Loaded, keys};
use crate::{Diagnostics, Kind, Node, Place, resolve};

impl Loaded {
    /// Decodes every image, and reports those that are damaged. Loading reads only their headers.
    pub fn check_images(&self) -> Result<(), Diagnostics> {
        damaged_images(&self.looks.assets, &self.image_places, |_| true).into_result(())
    }
}

/// Decodes the images that `is_wanted` picks, and reports those that are damaged.
fn damaged_images(
    assets: &Assets,
    places: &BTreeMap<String, Place>,
    is_wanted: fn(&ImageFile) -> bool,
) -> Diagnostics {
    let mut diagnostics = Diagnostics::default();
    for (path, place) in places {
        let file = assets.image_file(path).filter(|file| is_wanted(file));
        if let Some(Err(error)) = file.map(|file| file.pixels()) {
            diagnostics.report(place.clone(), format!("`{path}` {error}"));
        }
    }
    diagnostics
}

pub(super) struct LookReader<'r, 'a, 'source> {
    pub(super) context: &'r mut Context<'a, 'source>,
    /// The events that the game's own blocks declare.
    pub(super) events: &'r [&'static str],
    /// The places and messages of the notes so far, since levels share much of their text.
    pub(super) noted: HashSet<String>,
}

impl LookReader<'_, '_, '_> {
    /// Each level's look, over the game's.
    pub(super) fn read_all(mut self, game: Option<Node>, sources: &mut Sources) -> Vec<Look> {
        // A map's reader decodes a tileset to measure its spikes and coins, so play depends on it.
        let Context { assets, image_places, diagnostics, .. } = self.context;
        diagnostics.append(damaged_images(assets, image_places, ImageFile::is_decoded));

        let shared = game.map(|game| self.read(game)).unwrap_or_default();
        let look_of = |source: &mut LevelSource| {
            let look = if let Content::Imported(imported) = &mut source.content {
                // What a reader made of the map is weaker than what the game says.
                let art = std::mem::take(&mut imported.look.art);
                let mut look =
                    Look { art, ..shared.clone().or(&std::mem::take(&mut imported.look)) };
                self.add_files(&mut look, |_| imported.place.clone());
                look
            } else {
                source.root().map(|root| self.read(root)).unwrap_or_default().or(&shared)
            };
            self.check(&look, game, source);
            look
        };
        sources.levels.iter_mut().map(look_of).collect()
    }

    /// The look in a file's table. Being the one reader that sees every key, it checks those too.
    fn read(&mut self, root: Node) -> Look {
        super::hints::check_top(root, self.context.diagnostics);
        let mut look: Look =
            root.read_beside(&keys::all(), self.context.diagnostics).unwrap_or_default();
        for file in look.files_mut() {
            *file.path = resolve(root.file().path(), file.path).to_string_lossy().into_owned();
        }
        self.add_files(&mut look, |key| follow(root, key).0.place());
        look
    }

    /// Reads each file that the assets lack.
    fn add_files(&mut self, look: &mut Look, place_of: impl Fn(&[String]) -> Place) {
        for file in look.files_mut() {
            if self.context.lacks(file.kind, file.path) && !self.context.diagnostics.is_full() {
                self.context.add_asset(file.kind, file.path, None, &place_of(&file.key));
            }
        }
        let Context { assets, diagnostics, .. } = self.context;
        for image in &look.art.images {
            if let Some(key) = image.color_key.filter(|_| !assets.is_full())
                && let Err(error) = assets.add_color_key(&image.path, key)
            {
                diagnostics.report(place_of(&[]), format!("`{}` {error}", image.path));
            }
        }
    }

    /// Reports what cannot be drawn in a level's look, and notes the text that its font cannot draw.
    fn check(&mut self, look: &Look, game: Option<Node>, level: &LevelSource) {
        let place_of = |key: &[String]| {
            let roots = game.filter(|_| key != ["name"]).into_iter().chain(level.root());
            let nearest = roots.map(|root| follow(root, key)).max_by_key(|&(_, depth)| depth);
            let nearest = nearest.filter(|&(_, depth)| depth > 0);
            nearest.map_or_else(|| Place::file(&level.path), |(node, _)| node.place())
        };
        for found in look.mistakes(&self.context.assets, self.events) {
            if self.context.diagnostics.is_full() {
                return;
            }
            self.context.diagnostics.report(place_of(&found.key), found.message);
        }
        for found in look.text_notes(&self.context.assets, &level.name) {
            self.note(place_of(&found.key), found.message);
        }
        let flow = game.or(level.root()).and_then(|table| table.get("flow"));
        for screen in ["title", "ending"] {
            let is_replaced = look.screens.get(screen).is_some_and(|it| it.text.is_some());
            if let Some(words) = flow.and_then(|flow| flow.get(screen)).filter(|_| !is_replaced)
                && let Kind::Text(text) = words.kind()
                && let Some(message) = look.text_note(&self.context.assets, text)
            {
                self.note(words.place(), message);
            }
        }
    }

    fn note(&mut self, place: Place, message: String) {
        if self.noted.insert(format!("{:?}{:?}{message}", place.path(), place.bytes())) {
            self.context.diagnostics.note(place, message);
        }
    }
}

/// Goes as far along a path of keys and list positions as there is something, and says how far.
fn follow<'a>(root: Node<'a>, key: &[String]) -> (Node<'a>, usize) {
    let mut reached = (root, 0);
    for step in key {
        let (node, depth) = reached;
        let exact = node.entries().find(|entry| entry.key() == step).map(|entry| entry.value());
        let next =
            exact.or_else(|| node.get(step)).or_else(|| node.items().nth(step.parse().ok()?));
        let Some(next) = next else { break };
        reached = (next, depth + 1);
    }
    reached
}
