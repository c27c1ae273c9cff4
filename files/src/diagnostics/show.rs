//! Mistakes as a compiler would print them.

use std::fmt;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use super::{Diagnostic, Diagnostics};

/// Mistakes shown with their source text; as many again get a line each, and the rest are counted.
const SHOWN: usize = 50;
/// Bytes of a long line shown on each side of a mistake.
const CONTEXT: usize = 100;
/// Bytes in a message, which may quote a name of any length.
const MESSAGE: usize = 400;

impl fmt::Display for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        // A web player's game was checked when it was packed, so it does without this much code.
        if cfg!(target_family = "wasm") {
            return self.iter().take(SHOWN).try_for_each(|diagnostic| writeln!(f, "{diagnostic}"));
        }
        let renderer = if f.alternate() { Renderer::styled() } else { Renderer::plain() };
        for diagnostic in self.iter().take(SHOWN) {
            writeln!(f, "{}\n", renderer.render(&[group(diagnostic)]))?;
        }
        for diagnostic in self.iter().skip(SHOWN).take(SHOWN) {
            writeln!(f, "{diagnostic}")?;
        }
        let at_least = if self.is_full() { "at least " } else { "" };
        match self.len() {
            1 => write!(f, "1 mistake"),
            n if n <= 2 * SHOWN => write!(f, "{n} mistakes"),
            n => write!(f, "{at_least}{n} mistakes, of which {} are shown", 2 * SHOWN),
        }
    }
}

impl Diagnostic {
    /// The mistake with its source text, as [`Diagnostics`] shows it.
    pub fn with_source(&self) -> String {
        Renderer::plain().render(&[group(self)])
    }
}

fn group(diagnostic: &Diagnostic) -> Group<'_> {
    let place = &diagnostic.place;
    let group = Group::with_title(Level::ERROR.primary_title(&diagnostic.message));
    let group = match place.span.clone().zip(place.line_and_column()) {
        None => group.element(Origin::path(place.to_string())),
        Some((span, (line, column))) => {
            let (text, span) = excerpt(place.file.text(), span);
            if text[..span.start].chars().count() + 1 == column {
                let snippet = Snippet::source(text).path(place.path().to_string_lossy());
                let marked = AnnotationKind::Primary.span(span);
                group.element(snippet.line_start(line).annotation(marked))
            } else {
                // From the middle of a long line, a snippet would work out the wrong column.
                let text =
                    Level::NOTE.with_name("here").message(shorten(text[span.start..].into()));
                group.element(Origin::path(place.to_string())).element(text)
            }
        }
    };
    group.elements(diagnostic.help.iter().map(|help| Level::HELP.message(help)))
}

/// The line on which `span` starts, or its nearest part, and the span within that.
fn excerpt(text: &str, span: Range<usize>) -> (&str, Range<usize>) {
    let before = &text[text.floor_char_boundary(span.start.saturating_sub(CONTEXT))..span.start];
    let after = &text[span.start..text.floor_char_boundary(span.start + CONTEXT)];
    let before = before.rsplit('\n').next().unwrap_or_default().len();
    let after = after.split(['\r', '\n']).next().unwrap_or_default().len();
    (&text[span.start - before..span.start + after], before..before + span.len().min(after))
}

/// Cuts the middle out of a long message, and makes it [`printable`].
pub(super) fn shorten(mut message: String) -> String {
    if message.len() > MESSAGE {
        let start = message.floor_char_boundary(MESSAGE / 2);
        let end = message.ceil_char_boundary(message.len() - MESSAGE / 4);
        message = format!("{}…{}", &message[..start], &message[end..]);
    }
    printable(message)
}

/// Spells out the characters that would steer a terminal.
pub(super) fn printable(message: String) -> String {
    if !message.contains(char::is_control) {
        return message;
    }
    let spelt = |c: char| if c.is_control() { c.escape_debug().to_string() } else { c.into() };
    message.chars().map(spelt).collect()
}
