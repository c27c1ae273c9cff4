//! What is wrong with the input, and where: gathered, so that one run shows all of it.

mod place;
mod show;

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;

pub use place::Place;

/// Mistakes beyond this many are dropped: nobody reads them.
const KEPT: usize = 1000;
/// Those beyond this many, few of which are shown, get no hint that costs a search.
pub(crate) const HINTED: usize = 200;
/// How many known names are searched for a hint.
const CANDIDATES: usize = 1000;

/// One thing to mend. Prints on one line; [`Diagnostics`] prints with the source text.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    /// Where it is.
    pub place: Place,
    /// What is wrong.
    pub message: String,
    /// How it might be mended.
    pub help: Option<String>,
}

impl Diagnostic {
    /// A mistake with no help yet.
    pub fn new(place: Place, message: impl Into<String>) -> Self {
        Self { place, message: show::shorten(message.into()), help: None }
    }

    /// Says how to mend it.
    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(show::shorten(help.into())), ..self }
    }

    /// Adds a "did you mean", if there is a name to offer.
    pub fn suggest(self, name: Option<impl fmt::Display>) -> Self {
        match name {
            Some(name) => self.help(format!("did you mean `{name}`?")),
            None => self,
        }
    }

    /// Offers the known name closest to `name`, or else all of them if they are few.
    pub fn choose_from<'a>(self, name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        let known: Vec<&str> = known.into_iter().take(CANDIDATES).collect();
        // `entity` is far from `entities` in edit distance, but begins alike.
        let begins_alike =
            |known: &&str| known.get(..4).is_some_and(|start| name.starts_with(start));
        let closest = gamma_engine::did_you_mean(name, known.iter().copied());
        match closest.or_else(|| known.iter().copied().find(begins_alike)) {
            None if (1..=20).contains(&known.len()) => {
                self.help(format!("the choices are `{}`", known.join("`, `")))
            }
            closest => self.suggest(closest),
        }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}: {}", self.place, self.message)?;
        self.help.iter().try_for_each(|help| write!(f, "; {help}"))
    }
}

/// Something that is no mistake, but that the author should know: how a file was understood.
#[derive(Clone, Debug)]
pub struct Note {
    /// What it is about.
    pub place: Place,
    /// What there is to know.
    pub message: String,
    /// It holds only if the game has no blocks or chips of its own, which may make any name good.
    pub assumes_stock: bool,
    /// It is about something that looks wrong.
    pub is_warning: bool,
}

impl Note {
    /// A routine note, which holds for any game.
    pub fn new(place: Place, message: impl Into<String>) -> Self {
        let message = show::printable(message.into());
        Self { place, message, assumes_stock: false, is_warning: false }
    }

    /// A note on something that looks wrong.
    pub fn warning(place: Place, message: impl Into<String>) -> Self {
        Self { is_warning: true, ..Self::new(place, message) }
    }
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let kind = if self.is_warning { "warning" } else { "note" };
        write!(f, "{}: {kind}: {}", self.place, self.message)
    }
}

/// Every mistake found, each once, in file order; and the notes made on the way.
///
/// `Display` shows them as a compiler would, with the source text; `{:#}` adds terminal colours.
#[derive(Clone, Default)]
pub struct Diagnostics {
    /// Keyed by the file's position in `paths`, the byte, and the message.
    found: BTreeMap<(usize, usize, String), Diagnostic>,
    paths: Vec<PathBuf>,
    notes: Vec<Note>,
}

impl Diagnostics {
    /// Adds a mistake, unless the same one is already here.
    pub fn push(&mut self, diagnostic: Diagnostic) {
        self.push_with(diagnostic, |diagnostic| diagnostic);
    }

    /// Adds a mistake that has no help.
    pub fn report(&mut self, place: Place, message: impl Into<String>) {
        self.push(Diagnostic::new(place, message));
    }

    /// The value of a result, or `None` once its mistake has been added.
    pub fn ok<T>(&mut self, result: Result<T, Diagnostic>) -> Option<T> {
        result.map_err(|diagnostic| self.push(diagnostic)).ok()
    }

    /// Adds "unknown `what` `name`", with the closest of the known names.
    pub fn unknown<'a>(
        &mut self,
        place: Place,
        what: &str,
        name: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) {
        let diagnostic = Diagnostic::new(place, format!("unknown {what} `{name}`"));
        self.push_with(diagnostic, |diagnostic| diagnostic.choose_from(name, known));
    }

    /// Adds a mistake whose help is costly, and so only worked out if the mistake is kept.
    pub fn push_with(&mut self, mistake: Diagnostic, help: impl FnOnce(Diagnostic) -> Diagnostic) {
        if self.is_full() {
            return;
        }
        let path = mistake.place.path();
        let file = self.paths.iter().position(|known| known == path).unwrap_or_else(|| {
            self.paths.push(path.to_owned());
            self.paths.len() - 1
        });
        let byte = mistake.place.span.as_ref().map_or(0, |span| span.start);
        let (key, hinted) = ((file, byte, mistake.message.clone()), self.len() < HINTED);
        self.found.entry(key).or_insert_with(|| if hinted { help(mistake) } else { mistake });
    }

    /// Gives this help to each mistake that has none, and whose message begins with `start`.
    pub fn help_all(&mut self, start: &str, help: &str) {
        for diagnostic in self.found.values_mut().filter(|it| it.message.starts_with(start)) {
            diagnostic.help.get_or_insert_with(|| help.to_owned());
        }
    }

    /// Adds a note.
    pub fn note(&mut self, place: Place, message: impl Into<String>) {
        self.notes.push(Note::new(place, message));
    }

    /// Adds a note on something that looks wrong.
    pub fn warn(&mut self, place: Place, message: impl Into<String>) {
        self.notes.push(Note::warning(place, message));
    }

    /// Adds a note that [assumes stock](Note::assumes_stock) blocks and chips.
    pub fn note_of_stock(&mut self, place: Place, message: String) {
        self.notes.push(Note { assumes_stock: true, ..Note::new(place, message) });
    }

    /// Takes in another list's mistakes and notes.
    pub fn append(&mut self, other: Diagnostics) {
        other.found.into_values().for_each(|diagnostic| self.push(diagnostic));
        self.notes.extend(other.notes);
    }

    /// The mistakes: files in the order in which they went wrong, then from top to bottom.
    pub fn iter(&self) -> impl Iterator<Item = &Diagnostic> {
        self.found.values()
    }

    /// The notes, in the order in which they were made.
    pub fn notes(&self) -> &[Note] {
        &self.notes
    }

    /// How many mistakes there are. Notes do not count.
    pub fn len(&self) -> usize {
        self.found.len()
    }

    /// Whether all is well.
    pub fn is_empty(&self) -> bool {
        self.found.is_empty()
    }

    /// Whether there are so many mistakes that a reader may as well stop.
    pub fn is_full(&self) -> bool {
        self.len() >= KEPT
    }

    /// `value` if there are no mistakes.
    pub fn into_result<T>(self, value: T) -> Result<T, Self> {
        if self.is_empty() { Ok(value) } else { Err(self) }
    }
}

impl From<Diagnostic> for Diagnostics {
    fn from(diagnostic: Diagnostic) -> Self {
        let mut diagnostics = Self::default();
        diagnostics.push(diagnostic);
        diagnostics
    }
}

/// The same as `Display`, so that `unwrap` and a `main` that returns an error are readable.
impl fmt::Debug for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "\n{self}")
    }
}

impl std::error::Error for Diagnostics {}
