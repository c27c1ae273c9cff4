//! The `rows` of a text tile map, as people type them.

use std::ops::Range;

use crate::{Diagnostic, Diagnostics, Node, Place};

/// The lines of a map from the top, without the blank ones around them or their shared indentation.
pub(super) struct Rows<'a> {
    pub(super) lines: Vec<Line<'a>>,
    /// Characters in the longest line.
    pub(super) columns: usize,
}

/// One row. It may be shorter than the others.
pub(super) struct Line<'a> {
    pub(super) text: &'a str,
    /// The string that `text` is part of.
    node: Node<'a>,
}

impl<'a> Rows<'a> {
    /// Reads one string of many lines, or a list of strings. Gives up at `most` lines.
    ///
    /// Where a space is a tile in its own right, none is taken for indentation.
    pub(super) fn read(
        rows: Node<'a>,
        spaces_count: bool,
        most: usize,
        diagnostics: &mut Diagnostics,
    ) -> Self {
        let is_margin = |c: char| c.is_whitespace() && !(spaces_count && c == ' ');
        let mut lines = Vec::new();
        for node in rows.one_or_many() {
            let mut text: &str = node.read(diagnostics).unwrap_or_default();
            if rows.text().is_some() {
                text = without_blank_ends(text, is_margin);
            }
            let room = most.saturating_sub(lines.len());
            let line = |text: &'a str| Line { text: text.trim_end_matches(is_margin), node };
            lines.extend(text.split('\n').take(room).map(line));
        }
        if rows.text().is_some() {
            diagnostics.ok(unindent(&mut lines, is_margin));
        }
        let columns = lines.iter().map(|line| line.text.chars().count()).max().unwrap_or(0);
        Self { lines, columns }
    }
}

impl Line<'_> {
    /// Where these bytes of `text` are in the file.
    pub(super) fn place(&self, bytes: Range<usize>) -> Place {
        let start =
            self.text.as_ptr().addr() - self.node.text().unwrap_or(self.text).as_ptr().addr();
        self.node.place_in_text(start + bytes.start..start + bytes.end)
    }
}

/// Drops the indentation that all lines share. Nobody can say how wide a tab is beside spaces.
fn unindent(lines: &mut [Line], is_margin: impl Fn(char) -> bool) -> Result<(), Diagnostic> {
    let margin = |line: &Line| line.text.chars().take_while(|&c| is_margin(c)).count();
    let width = lines.iter().filter(|line| !line.text.is_empty()).map(margin).min().unwrap_or(0);
    let (mut first_tabs, mut outcome) = (None, Ok(()));
    for line in lines.iter_mut().filter(|line| !line.text.is_empty()) {
        let end = line.text.char_indices().nth(width).map_or(0, |(at, _)| at);
        let tabs = line.text[..end].matches('\t').count();
        if *first_tabs.get_or_insert(tabs) != tabs && outcome.is_ok() {
            let message =
                "the rows are indented with both tabs and spaces, so they may not line up";
            outcome =
                Err(Diagnostic::new(line.place(0..end), message).help("use one or the other"));
        }
        line.text = &line.text[end..];
    }
    outcome
}

/// Drops the blank lines at both ends, and the indentation of the closing quotes.
fn without_blank_ends(text: &str, is_margin: impl Fn(char) -> bool + Copy) -> &str {
    let closing = text.rsplit_once('\n').filter(|(_, last)| last.trim().is_empty());
    let text = closing.map_or(text, |(rest, _)| rest);
    let text = text.trim_end_matches(is_margin);
    let blank = &text[..text.len() - text.trim_start_matches(is_margin).len()];
    &text[blank.rfind('\n').map_or(0, |at| at + 1)..]
}
