//! Tile maps: a legend and rows of text, or an editor's grid.

use std::collections::BTreeMap;

use gamma_engine::{Spec, Tile, Tiles, Vector, same_name};

use super::builder::{Builder, read_position};
use super::layer::Layer;
use super::ledger::Origin;
use super::rows::Rows;
use crate::draft::Grid;
use crate::{Entry, Mistake, Mistakes, Node, Place, limits};

/// More rows than the world has room for.
const TOO_MANY_ROWS: usize = 1 << 17;

/// What a character of a text map stands for.
#[derive(Clone, Copy)]
enum Meaning<'a> {
    Empty,
    Tile(Tile),
    Spawn(&'a str),
}

impl<'a> Builder<'a, '_> {
    pub(super) fn add_text_map(&mut self, table: Node<'a>) {
        table.check_keys(&["origin", "legend", "rows"], self.mistakes);
        let shared =
            legend_of(self.shared.game.and_then(|game| game.get_as_meant("tiles")), self.mistakes);
        let own = legend_of(Some(table), self.mistakes);
        let origin = table
            .get("origin")
            .and_then(|origin| read_position(origin, self.mistakes))
            .unwrap_or_default();
        let Some(node) = table.get("rows") else { return };
        let entry_for = |symbol| own.get(&symbol).or(shared.get(&symbol)).copied();
        let spaces_count = entry_for(' ').is_some_and(|entry| !is_empty(entry.value()));
        let rows = Rows::read(node, spaces_count, TOO_MANY_ROWS, self.mistakes);
        let Some(mut tiles) = self.new_tiles(origin, rows.columns, rows.lines.len(), node.place())
        else {
            return;
        };

        // The game's legend is only read where it is used, since a door in it may not suit every level.
        let mut meanings = vec![None; 128];
        let slot = |meanings: &mut Vec<_>, symbol: char| {
            meanings.resize(meanings.len().max(symbol as usize + 1), None);
            symbol as usize
        };
        for (&symbol, entry) in &own {
            let slot = slot(&mut meanings, symbol);
            meanings[slot] = Some(self.meaning_of(entry.value(), &mut tiles));
        }
        for (line, row) in rows.lines.iter().zip((0..rows.lines.len()).rev()) {
            for (column, (byte, symbol)) in line.text.char_indices().enumerate() {
                let place = || line.place(byte..byte + symbol.len_utf8());
                let meaning =
                    meanings.get(symbol as usize).copied().flatten().unwrap_or_else(|| {
                        let meaning = entry_for(symbol)
                            .map(|entry| self.meaning_of(entry.value(), &mut tiles));
                        if meaning.is_none()
                            && !matches!(symbol, '.' | ' ')
                            && !self.mistakes.is_full()
                        {
                            self.mistakes.push(unknown_symbol(
                                symbol,
                                place(),
                                own.keys().chain(shared.keys()),
                            ));
                        }
                        let slot = slot(&mut meanings, symbol);
                        *meanings[slot].insert(meaning.unwrap_or(Meaning::Empty))
                    });
                match meaning {
                    Meaning::Tile(tile) => tiles.set(column, row, tile),
                    Meaning::Spawn(name) if !self.mistakes.is_full() => {
                        self.add_spawn(
                            name,
                            origin + Vector::new(column as i32, row as i32),
                            place(),
                        );
                    }
                    _ => {}
                }
            }
        }
        self.level.tiles(tiles);
    }

    pub(super) fn add_grid(&mut self, grid: &'a Grid, place: &Place) {
        let rows = grid.cells.len().checked_div(grid.columns).unwrap_or(0);
        let Some(mut tiles) = self.new_tiles(grid.origin, grid.columns, rows, place.clone()) else {
            return;
        };
        let mut legend = vec![None];
        for piece in &grid.legend {
            let spec = self.spec_of_piece(piece);
            legend.push(self.define(&mut tiles, spec, Origin::Drafted(&piece.place)));
        }
        for (row, cells) in grid.cells.chunks_exact(grid.columns.max(1)).enumerate() {
            for (column, &cell) in cells.iter().enumerate() {
                legend[usize::from(cell)].into_iter().for_each(|tile| tiles.set(column, row, tile));
            }
        }
        self.level.tiles(tiles);
    }

    fn new_tiles(
        &mut self,
        origin: Vector,
        columns: usize,
        rows: usize,
        place: Place,
    ) -> Option<Tiles> {
        *self.cells = self.cells.saturating_add(columns.saturating_mul(rows));
        let tiles = (*self.cells <= limits::TILE_CELLS)
            .then(|| Tiles::new(origin, columns, rows))
            .flatten();
        if tiles.is_none() {
            let message =
                format!("{} tile cells are over the limit of {}", self.cells, limits::TILE_CELLS);
            self.mistakes.report(place.clone(), message);
        }
        self.ledger.tiles = place;
        tiles
    }

    fn define(&mut self, tiles: &mut Tiles, spec: Spec, origin: Origin<'a>) -> Option<Tile> {
        self.ledger.legend.push(origin);
        let tile = tiles.define(spec);
        if tile.is_none() {
            self.mistakes.report(
                self.ledger.tiles.clone(),
                "there are more kinds of tile than the limit of 65,535",
            );
        }
        tile
    }

    fn meaning_of(&mut self, node: Node<'a>, tiles: &mut Tiles) -> Meaning<'a> {
        let is_word = |word| node.text().is_some_and(|text| same_name(text, word));
        let is_type = node.text().is_some_and(|name| self.ledger.types.knows(name));
        // Beside a `type`, `spawn` is where a door leads.
        let spawn = node.get("spawn").filter(|_| node.entries().len() == 1).and_then(Node::text);
        if let Some(name) =
            spawn.or((is_word("character") || is_word("spawn") && !is_type).then_some("main"))
        {
            return Meaning::Spawn(name);
        }
        if is_empty(node) && !is_type {
            return Meaning::Empty;
        }
        let layer = Layer::read_single(node, self.ledger.types.vocabulary, self.mistakes);
        let spec = self.spec_of(&[layer]);
        self.define(tiles, spec, Origin::Written { node, outer: None })
            .map_or(Meaning::Empty, Meaning::Tile)
    }
}

fn is_empty(meaning: Node) -> bool {
    meaning.text().is_some_and(|text| text.is_empty() || same_name(text, "empty"))
}

/// The legend of a `[tiles]` table, by character.
fn legend_of<'a>(tiles: Option<Node<'a>>, mistakes: &mut Mistakes) -> BTreeMap<char, Entry<'a>> {
    let Some(legend) = tiles.and_then(|tiles| tiles.get_as_meant("legend")) else {
        return BTreeMap::new();
    };
    let by_symbol = legend.table(mistakes).filter_map(|entry| {
        let symbol = entry.key().parse().ok();
        if symbol.is_none() {
            mistakes.report(
                entry.place(),
                format!("a key of the legend is one character, not `{}`", entry.key()),
            );
        }
        Some((symbol?, entry))
    });
    by_symbol.collect()
}

fn unknown_symbol<'k>(
    symbol: char,
    place: Place,
    known: impl Iterator<Item = &'k char> + Clone,
) -> Mistake {
    let mistake = Mistake::new(
        place,
        format!("unknown tile `{}`: it is not in the legend", symbol.escape_debug()),
    );
    match known.clone().find(|known| known.to_lowercase().eq(symbol.to_lowercase())) {
        None if known.clone().next().is_none() => {
            mistake.help(format!("add `legend = {{ {:?} = \"platform\" }}`", symbol.to_string()))
        }
        None => mistake.help(format!("the legend has `{}`", known.take(60).collect::<String>())),
        other_case => mistake.suggest(other_case),
    }
}
