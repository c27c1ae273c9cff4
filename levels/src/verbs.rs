//! The actions that a rule's `do` list may hold, for both the reader and the schema.

/// An action, by the key that names it.
pub(crate) struct Verb {
    pub(crate) name: &'static str,
    /// What that key holds.
    pub(crate) takes: Takes,
    /// The other keys that its table may have.
    pub(crate) options: &'static [&'static str],
    pub(crate) doc: &'static str,
}

#[derive(Clone, Copy)]
pub(crate) enum Takes {
    Values,
    Type,
    Types,
    TypeOrFalse,
    Tags,
    Count,
    CountOrTrue,
    Seconds,
    Pair,
    Place,
    Name,
    NameOrTrue,
    Pages,
    True,
}

const ENTITY: &[&str] = &["entity"];
const PLACED: &[&str] = &["at", "entity"];
const SPOKEN: &[&str] = &["speaker", "portrait"];
const ASKED: &[&str] = &["choices", "speaker", "portrait"];

macro_rules! verbs {
    ($($name:literal, $takes:ident, $options:expr, $doc:literal;)*) => {
        &[$(Verb { name: $name, takes: Takes::$takes, options: $options, doc: $doc }),*]
    };
}

/// `go` comes before `spawn`, which is also one of its options.
pub(crate) const VERBS: &[Verb] = verbs! {
    "set", Values, ENTITY, "Sets values, or the character's `score`.";
    "add", Values, ENTITY, "Adds to values, or to the character's `score`.";
    "grant", Types, ENTITY, "Gives an ability, by a block's or a type's name.";
    "revoke", Types, ENTITY, "Takes an ability away.";
    "become", Type, ENTITY, "Changes its type. It keeps its place, speed, id and health.";
    "tag", Tags, ENTITY, "Gives it tags.";
    "untag", Tags, ENTITY, "Takes tags away.";
    "heal", CountOrTrue, ENTITY, "Gives back so much health, or with `true` all of it.";
    "hurt", Count, ENTITY, "Deals so much damage.";
    "launch", Pair, ENTITY, "Sets its velocity, as a spring does.";
    "remove", NameOrTrue, ENTITY, "Takes what is named, or with `true` the rule's `who`, out of play.";
    "open", NameOrTrue, ENTITY, "Opens the gates that are named, or with `true` the rule's `who`.";
    "close", NameOrTrue, ENTITY, "Closes the gates that are named, or with `true` the rule's `who`.";
    "move_to", Place, ENTITY, "Puts it at an entity or a point, at once.";
    "go", Name, &["spawn"], "Takes the characters to a level.";
    "spawn", Type, PLACED, "Makes one of a type. With `go`, it names where the characters arrive.";
    "set_tile", TypeOrFalse, PLACED, "Fills cells of the tile map with a type, or with `false` empties them.";
    "say", Pages, SPOKEN, "Shows pages of dialogue, while the world stands still.";
    "ask", Pages, ASKED, "Asks a question, which has `choices`.";
    "menu", Pages, ASKED, "Shows a menu of `choices` under this title.";
    "wait", Seconds, &[], "Waits for so many seconds of play.";
    "look_at", Place, &["seconds"], "Moves the camera to an entity or a point, and waits while it is there.";
    "emit", Name, ENTITY, "Makes an event of the game's own happen to it.";
    "finish", True, &[], "Ends the game.";
};
