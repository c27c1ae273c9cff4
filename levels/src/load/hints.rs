//! Help for words that other engines use, and for keys that are written in the wrong place.

use gamma_engine::same_name;

use crate::{Diagnostic, Diagnostics, Kind, Node};

/// Words, parted by spaces, and what to tell someone who wrote one of them.
type Hints = [(&'static str, &'static str)];

pub(super) const SEE_BLOCKS: &str = "the manual's blocks.md lists the stock types and fields; \
    a Rust game's own are known only to its own program";

pub(super) const TYPES: &Hints = &[
    ("double_jump", "the block for this is `air_jump`"),
    ("coin gem star pickup", "add it to `[types]`, or use the block `score_collectable`"),
    ("spike spikes lava hazard", "add it to `[types]`, or use the block `death_platform`"),
    ("wall ground floor solid", "add it to `[types]`, or use the block `platform`"),
    ("exit goal portal", "add it to `[types]`, or use the block `door`"),
    ("crate box", "add it to `[types]`, or use the block `pushable`"),
    ("trigger area sensor", "add it to `[types]`, or use the block `region`"),
    ("moving_platform lift elevator", "give a `platform` a `travel` or a `path`"),
    ("player hero start", "in a legend, \"spawn\" is where the character starts"),
];

pub(super) const FIELDS: &Hints = &[
    ("size w h", "give `width` and `height`"),
    ("position pos at", "give `left` and `bottom`, or `x` and `y` for the centre"),
    ("lives hp hit_points", "`health` is how much harm it takes to kill it"),
    ("image sprite texture animations", PICTURES),
    ("to target destination next", "a door leads to its `level` and `spawn`"),
    ("text message", "words are shown by an effect, such as one `on` \"entered\" for a `region`"),
    (
        "ambient music actions entities",
        "TOML puts a key in the last `[table]` before it: move this above the first table",
    ),
];

pub(super) const PICTURES: &str = "a picture is a template: write `image` under `[templates.NAME]`, and `template = \"NAME\"` here";

const TOP_KEYS: &Hints = &[
    ("title", "`name` names a game or a level, and `title` under `[flow]` gives a title screen"),
    ("gravity speed jump_height health", "this goes under `[character]`, or in a type"),
    ("player hero", "the player's table is `[character]`"),
    ("legend rows", "this goes under `[tiles]`"),
    ("map", "a text map is `rows`, under `[tiles]`"),
    ("sprites images", "pictures go under `[templates.NAME]`"),
];

/// The top-level tables that hold other tables by name.
const NAMED: [&str; 4] = ["templates", "light", "effects", "screens"];

pub(super) fn hint(hints: &Hints, word: &str) -> Option<&'static str> {
    let is_about = |words: &str| words.split(' ').any(|known| same_name(known, word));
    hints.iter().find(|(words, _)| is_about(words)).map(|&(_, help)| help)
}

/// Reports, with help, the mistakes at the top of a file that its reader would report with less.
pub(super) fn check_top(root: Node, diagnostics: &mut Diagnostics) {
    for entry in root.entries() {
        if let Some(help) = hint(TOP_KEYS, entry.key()) {
            let message = format!("unknown key `{}`", entry.key());
            diagnostics.push(Diagnostic::new(entry.place(), message).help(help));
        }
    }
    for table in NAMED {
        let values = root.get(table).into_iter().flat_map(Node::entries).map(|it| it.value());
        for value in values.filter(|value| value.kind() != Kind::Table) {
            let help = format!("each is a table with a name of its own: `[{table}.NAME]`");
            diagnostics.push(value.is_not("a table").help(help));
        }
    }
    if let Some(color) = root.get("background").filter(|it| it.text().is_some()) {
        let help = "a colour behind everything is `sky.color`; scenery is `[[background]]`";
        diagnostics.push(color.is_not("a list").help(help));
    }
}
