//! Opening a game's level files a step at a time, so that a game which is over a limit is refused
//! before much is spent on any of them: all are read, then all parsed, and only then unpacked.

use std::sync::Arc;

use super::census;
use super::locate::Wanted;
use super::shelf::Content;
use crate::draft::Context;
use crate::editors::{self, Format};
use crate::{Diagnostic, Document, Place, TextFile};

/// A level file that has been parsed.
pub(super) enum Parsed {
    Own(Document),
    OfEditor(editors::Parsed),
    /// A limit had been passed by the time it came to this one.
    Skipped,
}

/// One for each file, up to that which passes a limit.
pub(super) fn open_all(
    wanted: &[Wanted],
    context: &mut Context,
) -> Vec<Result<Parsed, Diagnostic>> {
    let fetch = |file| (!context.budget.is_spent()).then(|| fetch(file, context));
    let texts: Vec<_> = wanted.iter().map_while(fetch).collect();
    let parse = |text: Fetched| match text? {
        _ if context.budget.is_spent() => Ok(Parsed::Skipped),
        (file, None) => Document::parse(file).map(Parsed::Own),
        (file, Some(format)) => editors::parse(&file, format, context).map(Parsed::OfEditor),
    };
    texts.into_iter().map(parse).collect()
}

/// A file's text, and its format unless that is our own.
type Fetched = Result<(Arc<TextFile>, Option<Format>), Diagnostic>;

fn fetch((path, wanted_at): &Wanted, context: &mut Context) -> Fetched {
    let file = context.files.text(path).map_err(|error| error.wanted_at(wanted_at.clone()))?;
    context.budget.bytes.spend(file.text().len(), wanted_at)?;
    let format = Format::of(&file);
    if format.is_none() {
        context.budget.entities.spend(census::estimate(file.text()), &Place::file(path))?;
    }
    Ok((file, format))
}

impl Parsed {
    pub(super) fn into_levels<'a>(
        self,
        context: &mut Context,
    ) -> Result<Vec<Content<'a>>, Diagnostic> {
        Ok(match self {
            Self::Own(document) => vec![Content::File(document)],
            Self::OfEditor(parsed) => {
                let drafts = editors::read(parsed, context)?.into_iter();
                drafts.map(|draft| Content::Drafted(Box::new(draft))).collect()
            }
            Self::Skipped => Vec::new(),
        })
    }
}
