//! Tile maps: a legend and rows of text, or an editor's grid.

use std::collections::BTreeMap;

use gamma_engine::{Spec, Tile, Tiles, Vector, same_name};
use gamma_import::{Grid, Level as Imported, Types as _};

use super::rows::Rows;
use super::{Builder, read_position};
use crate::load::source_map::Origin;
use crate::{Diagnostic, Diagnostics, Entry, Node, Place};

/// More rows than the world has room for.
const TOO_MANY_ROWS: usize = 1 << 17;

/// What a character of a text map stands for.
#[derive(Clone, Copy)]
enum Symbol<'a> {
    /// `None` is an empty one.
    Cell(Option<Tile>),
    Spawn(&'a str),
}

/// The symbols that have been read, indexed by character.
#[derive(Default)]
struct Symbols<'a>(Vec<Option<Symbol<'a>>>);

impl<'a> Symbols<'a> {
    fn get(&self, symbol: char) -> Option<Symbol<'a>> {
        *self.0.get(symbol as usize)?
    }

    fn set(&mut self, symbol: char, found: Symbol<'a>) -> Symbol<'a> {
        self.0.resize(self.0.len().max(symbol as usize + 1), None);
        *self.0[symbol as usize].insert(found)
    }
}

type Legend<'a> = BTreeMap<char, Entry<'a>>;

impl<'a> Builder<'a, '_> {
    pub(super) fn add_text_map(&mut self, table: Node<'a>) {
        table.check_keys(&["origin", "legend", "rows"], self.diagnostics);
        let of_game = self.shared.game.and_then(|game| game.get_as_meant("tiles"));
        let mut legend = legend_of(of_game, self.diagnostics);
        let own = legend_of(Some(table), self.diagnostics);
        legend.extend(&own);
        let origin = table.get("origin").and_then(|origin| read_position(origin, self.diagnostics));
        let (origin, Some(node)) = (origin.unwrap_or_default(), table.get("rows")) else { return };
        let spaces_count = legend.get(&' ').is_some_and(|entry| !is_empty(entry.value()));
        let rows = Rows::read(node, spaces_count, TOO_MANY_ROWS, self.diagnostics);
        let (columns, height) = (rows.columns, rows.lines.len());
        let claim = self.budget.cells.spend(columns.saturating_mul(height), &node.place());
        let tiles = self.diagnostics.ok(claim).and_then(|()| Tiles::new(origin, columns, height));
        let Some(mut tiles) = tiles else { return };
        self.source_map.tiles = node.place();

        // The game's legend is only read where it is used, since a door in it may not suit every level.
        let (mut symbols, mut cells) = (Symbols::default(), Vec::new());
        for (&symbol, entry) in &own {
            symbols.set(symbol, self.read_symbol(entry.value(), &mut tiles));
        }
        for (line, row) in rows.lines.iter().zip((0..height).rev()) {
            for (byte, symbol) in line.text.char_indices() {
                let place = || line.place(byte..byte + symbol.len_utf8());
                let found = symbols.get(symbol).unwrap_or_else(|| {
                    symbols.set(symbol, self.look_up(symbol, &legend, place, &mut tiles))
                });
                let cell = match found {
                    Symbol::Cell(cell) => cell,
                    Symbol::Spawn(_) if self.diagnostics.is_full() => return,
                    Symbol::Spawn(name) => {
                        let corner = origin + Vector::new(cells.len() as i32, row as i32);
                        self.add_spawn(name, corner, place());
                        None
                    }
                };
                cells.push(cell);
            }
            tiles.set_row(row, cells.drain(..));
        }
        self.level.tiles(tiles);
    }

    /// Its cells were counted against the limit when the map was imported.
    pub(super) fn add_grid(&mut self, imported: &'a Imported, grid: &Grid) {
        let rows = grid.cells.len().checked_div(grid.columns).unwrap_or(0);
        let Some(mut tiles) = Tiles::new(grid.origin, grid.columns, rows) else { return };
        self.source_map.tiles = imported.place.clone();
        let mut legend = vec![None];
        for placement in &grid.legend {
            let (spec, origin) = self.spec_of_placement(imported, placement);
            legend.push(self.define(&mut tiles, spec, origin));
        }
        for (row, cells) in grid.cells.chunks_exact(grid.columns.max(1)).enumerate() {
            tiles.set_row(row, cells.iter().map(|&cell| legend[usize::from(cell)]));
        }
        self.level.tiles(tiles);
    }

    /// Reads a character that is met for the first time.
    #[cold]
    fn look_up(
        &mut self,
        symbol: char,
        legend: &Legend<'a>,
        place: impl FnOnce() -> Place,
        tiles: &mut Tiles,
    ) -> Symbol<'a> {
        match legend.get(&symbol) {
            Some(entry) => return self.read_symbol(entry.value(), tiles),
            None if matches!(symbol, '.' | ' ') || self.diagnostics.is_full() => {}
            None => self.diagnostics.push(unknown_symbol(symbol, place(), legend)),
        }
        Symbol::Cell(None)
    }

    fn define(&mut self, tiles: &mut Tiles, spec: Spec, origin: Origin<'a>) -> Option<Tile> {
        self.source_map.legend.push(origin);
        let tile = tiles.define(spec);
        if tile.is_none() {
            let message = "there are more kinds of tile than the limit of 65,535";
            self.diagnostics.report(self.source_map.tiles.clone(), message);
        }
        tile
    }

    fn read_symbol(&mut self, node: Node<'a>, tiles: &mut Tiles) -> Symbol<'a> {
        let is_word = |word| node.text().is_some_and(|text| same_name(text, word));
        let is_type = node.text().is_some_and(|name| self.types.knows(name));
        // In a table that has other keys, `spawn` is where a door leads.
        let spawn = node.get("spawn").filter(|_| node.entries().len() == 1).and_then(Node::text);
        let is_main = is_word("character") || is_word("spawn") && !is_type;
        if let Some(name) = spawn.or(is_main.then_some("main")) {
            return Symbol::Spawn(name);
        }
        if is_empty(node) && !is_type {
            return Symbol::Cell(None);
        }
        let table = self.types.vocabulary.single(node, self.diagnostics);
        let spec = self.spec_of(table);
        Symbol::Cell(self.define(tiles, spec, Origin::Written(node, None)))
    }
}

fn is_empty(found: Node) -> bool {
    found.text().is_some_and(|text| text.is_empty() || same_name(text, "empty"))
}

/// The legend of a `[tiles]` table, by character.
fn legend_of<'a>(tiles: Option<Node<'a>>, diagnostics: &mut Diagnostics) -> Legend<'a> {
    let (table, mut legend) = (tiles.and_then(|it| it.get_as_meant("legend")), Legend::new());
    for entry in table.map(|table| table.table(diagnostics)).into_iter().flatten() {
        let wrong = |key| format!("a key of the legend is one character, not `{key}`");
        match entry.key().parse() {
            Ok(symbol) => _ = legend.insert(symbol, entry),
            Err(_) => diagnostics.report(entry.place(), wrong(entry.key())),
        }
    }
    legend
}

fn unknown_symbol(symbol: char, place: Place, legend: &Legend) -> Diagnostic {
    let message = format!("unknown tile `{}`: it is not in the legend", symbol.escape_debug());
    let (diagnostic, known) = (Diagnostic::new(place, message), legend.keys());
    match known.clone().find(|known| known.to_lowercase().eq(symbol.to_lowercase())) {
        None if legend.is_empty() => {
            diagnostic.help(format!("add `legend = {{ {:?} = \"platform\" }}`", symbol.to_string()))
        }
        None if symbol == '#' => diagnostic
            .help("add `\"#\" = \"platform\"` to the legend; without quotes, `#` begins a comment"),
        None => diagnostic.help(format!("the legend has `{}`", known.take(60).collect::<String>())),
        other_case => diagnostic.suggest(other_case),
    }
}
