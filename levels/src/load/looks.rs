//! How each level looks, and the images and fonts that it needs.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use gamma_look::{Assets, Look};

use super::sources::{Content, LevelSource, Sources};
use super::{Loaded, keys};
use crate::{Diagnostics, Files, Kind, Node, Place, resolve};

impl Loaded {
    /// Decodes every image, and reports those that are damaged. Loading reads only their headers.
    pub fn check_images(&self) -> Result<(), Diagnostics> {
        let mut diagnostics = Diagnostics::default();
        report_damage(&self.looks.assets, self.image_places.iter(), &mut diagnostics);
        diagnostics.into_result(())
    }
}

fn report_damage<'a>(
    assets: &Assets,
    images: impl Iterator<Item = (&'a String, &'a Place)>,
    diagnostics: &mut Diagnostics,
) {
    for (path, place) in images {
        if let Some(Err(error)) = assets.image_file(path).map(|file| file.pixels()) {
            diagnostics.report(place.clone(), format!("`{path}` {error}"));
        }
    }
}

pub(super) struct LookReader<'a, 'source> {
    files: &'a mut Files<'source>,
    assets: &'a mut Assets,
    /// Where each image is first named.
    places: &'a mut BTreeMap<String, Place>,
    diagnostics: &'a mut Diagnostics,
    /// The files that have been refused, each of which is reported once.
    damaged: HashSet<String>,
    /// The places and messages of the notes so far, since levels share much of their text.
    noted: HashSet<String>,
    /// The events that the game's own blocks declare.
    events: &'a [&'static str],
}

impl<'a, 'source> LookReader<'a, 'source> {
    pub(super) fn new(
        files: &'a mut Files<'source>,
        assets: &'a mut Assets,
        places: &'a mut BTreeMap<String, Place>,
        events: &'a [&'static str],
        diagnostics: &'a mut Diagnostics,
    ) -> Self {
        Self {
            files,
            assets,
            places,
            diagnostics,
            damaged: HashSet::new(),
            noted: HashSet::new(),
            events,
        }
    }

    /// Each level's look, over the game's.
    pub(super) fn read_all(mut self, game: Option<Node>, sources: &mut Sources) -> Vec<Look> {
        // A map's reader decodes a tileset to measure its spikes and coins, so play depends on it.
        let is_decoded =
            |path: &str| self.assets.image_file(path).is_some_and(|it| it.is_decoded());
        report_damage(
            self.assets,
            self.places.iter().filter(|it| is_decoded(it.0)),
            self.diagnostics,
        );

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
        sources.levels_mut().iter_mut().map(look_of).collect()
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

    /// Reads each file that the assets lack.
    fn add_files(&mut self, look: &mut Look, place_of: impl Fn(&[String]) -> Place) {
        for file in look.files_mut() {
            if self.assets.contains(file.kind, file.path)
                || self.damaged.contains(file.path)
                || self.diagnostics.is_full()
                || self.assets.is_full()
            {
                continue;
            }
            match self
                .files
                .bytes(Path::new(file.path))
                .map(|bytes| self.assets.add(file.kind, file.path, &bytes))
            {
                Ok(Ok(())) => _ = self.places.insert(file.path.clone(), place_of(&file.key)),
                Ok(Err(error)) => {
                    self.diagnostics
                        .report(place_of(&file.key), format!("`{}` {error}", file.path));
                    self.damaged.insert(file.path.clone());
                }
                Err(error) => self.diagnostics.push(error.wanted_at(place_of(&file.key))),
            }
        }
        for image in &look.art.images {
            if let Some(key) = image.color_key.filter(|_| !self.assets.is_full())
                && let Err(error) = self.assets.add_color_key(&image.path, key)
            {
                self.diagnostics.report(place_of(&[]), format!("`{}` {error}", image.path));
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
        for found in look.mistakes(self.assets, self.events) {
            if self.diagnostics.is_full() {
                return;
            }
            self.diagnostics.report(place_of(&found.key), found.message);
        }
        for found in look.text_notes(self.assets, &level.name) {
            self.note(place_of(&found.key), found.message);
        }
        let flow = game.or(level.root()).and_then(|table| table.get("flow"));
        for screen in ["title", "ending"] {
            let is_replaced = look.screens.get(screen).is_some_and(|it| it.text.is_some());
            if let Some(words) = flow.and_then(|flow| flow.get(screen)).filter(|_| !is_replaced)
                && let Kind::Text(text) = words.kind()
                && let Some(message) = look.text_note(self.assets, text)
            {
                self.note(words.place(), message);
            }
        }
    }

    fn note(&mut self, place: Place, message: String) {
        if self.noted.insert(format!("{:?}{:?}{message}", place.path(), place.bytes())) {
            self.diagnostics.note(place, message);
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
