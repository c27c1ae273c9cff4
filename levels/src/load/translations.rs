//! A game's languages: their files, and the texts that need translating.

use std::collections::BTreeMap;

use gamma_engine::{folded, same_name};
use gamma_import::Context;
use gamma_look::{FileKind, Language};

use super::unknown_names::{TEXT_KEYS, at};
use crate::settings::{GameTables, Translation, WrittenTranslation};
use crate::{Diagnostics, Document, Entry, Kind, Node, Place, resolve};

const MOST_LANGUAGES: usize = 256;

/// The game's own language, and then the others. There are none in a game with no `[translations]`.
pub(super) fn read(tables: GameTables, context: &mut Context) -> Vec<Translation> {
    let own = tables.get("language").and_then(|name| name.read(context.diagnostics));
    let Some(table) = tables.get("translations") else { return Vec::new() };
    let language =
        Language { name: own.unwrap_or(Language::OF_ENGINE).into(), ..Language::default() };
    let mut all = vec![Translation { language, place: table.place(), entries: BTreeMap::new() }];
    let mut names = BTreeMap::new();
    for entry in table.table(context.diagnostics) {
        if let Some(earlier) = names.insert(folded(entry.key()), entry.key()) {
            context.diagnostics.push(entry.repeats(earlier));
        } else if names.len() > MOST_LANGUAGES {
            let message = format!("a game has at most {MOST_LANGUAGES} translations");
            context.diagnostics.report(entry.place(), message);
            break;
        } else if let Some(translation) = read_one(entry, context) {
            match same_name(entry.key(), &all[0].language.name) {
                true => all[0] = translation,
                false => all.push(translation),
            }
        }
    }
    all
}

fn read_one(entry: Entry, context: &mut Context) -> Option<Translation> {
    let node = entry.value();
    let WrittenTranslation { file, font } = match node.kind() {
        Kind::Text(file) => WrittenTranslation { file: file.into(), font: None },
        _ => node.read(context.diagnostics)?,
    };
    let place_of = |key| node.get(key).unwrap_or(node).place();
    let font = font.map(|it| resolve(node.file().path(), &it).to_string_lossy().into_owned());
    if let Some(font) = font.as_ref().filter(|font| context.lacks(FileKind::Font, font)) {
        context.add_asset(FileKind::Font, font, None, &place_of("font"));
    }
    let path = resolve(node.file().path(), &file);
    let document = context.text(&path, &place_of("file")).and_then(Document::parse);
    let document = context.diagnostics.ok(document)?;
    let mut language = Language { name: entry.key().into(), font, ..Language::default() };
    let mut entries = BTreeMap::new();
    for entry in document.root().table(context.diagnostics) {
        let Some(text) = read_text(entry.value(), context.diagnostics) else { continue };
        let original = entry.key().trim().to_owned();
        if entries.insert(original.clone(), entry.place()).is_some() {
            context.diagnostics.report(entry.place(), "this text is translated twice");
        }
        // An empty translation is one that is yet to be written.
        if !text.trim().is_empty() {
            language.texts.insert(original, text.into());
        }
    }
    Some(Translation { language, place: Place::file(path), entries })
}

fn read_text<'a>(node: Node<'a>, diagnostics: &mut Diagnostics) -> Option<&'a str> {
    if node.text().is_none() {
        let help = "each line is the game's text in quotes, `=`, and its translation in quotes";
        diagnostics.push(node.is_not("a translation").help(help));
    }
    node.text()
}

/// The texts that looks and the flow show.
pub(super) fn texts(tables: GameTables) -> Vec<(String, Place)> {
    let nodes =
        tables.all().flat_map(|root| TEXT_KEYS.into_iter().flat_map(move |path| at(root, path)));
    nodes.filter_map(|node| Some((node.text()?.to_owned(), node.place()))).collect()
}
