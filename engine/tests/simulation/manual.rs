//! The reference page is written from what the blocks declare, so that it cannot drift from them.

use std::path::Path;

use gamma_engine::prelude::*;
use gamma_engine::{Field, FieldType};

const INTRODUCTION: &str = "\
# Blocks, tags and fields

A `type` in a level file names one block or a list of them. A block fills in what the entity lacks and leaves what it
has, so fields written on the entity win, and of two blocks the first does. [movement.md](movement.md) and
[combat.md](combat.md) give the rules behind these, and [rust.md](rust.md) shows how to write a block of your own.

Lengths are in units (one tile), times in seconds, and y points up. This page is written from the blocks' own
declarations by `GAMMA_BLESS=1 cargo test -p gamma-engine manual`.
";

fn table<const N: usize>(
    heading: &str,
    columns: [&str; N],
    rows: impl Iterator<Item = [String; N]>,
) -> String {
    let rows: String = rows.map(|cells| format!("| {} |\n", cells.join(" | "))).collect();
    format!("\n{heading}\n\n| {} |\n{}|\n{rows}", columns.join(" | "), "|---".repeat(N))
}

fn field_table<'a>(heading: &str, fields: impl Iterator<Item = &'a Field>) -> String {
    let row = |field: &Field| {
        let choices = if let FieldType::Choice(words) = &field.holds {
            format!(" One of `{}`.", words.join("`, `"))
        } else {
            String::new()
        };
        let default = field.default.as_ref().map(|value| value.to_string()).unwrap_or_default();
        [format!("`{}`", field.name), default, format!("{}{choices}", field.doc)]
    };
    table(heading, ["Field", "Default", "Meaning"], fields.map(row))
}

fn page() -> String {
    let blocks = Blocks::new();
    let presets = ["celeste", "mario", "gamma"].map(|name| blocks.get(name).unwrap());
    let mut page = INTRODUCTION.to_owned();
    page += &table(
        "## Blocks",
        ["Block", "What it is", "Tags it adds"],
        blocks.iter().map(|block| {
            let world = crate::world_with([
                block.apply(Spec::at(5, 0).size(1, 1).id("it").set("opens", "it"))
            ]);
            let tags: Vec<_> = world
                .find("it")
                .unwrap()
                .tags()
                .filter(|&tag| tag != "shape")
                .map(|tag| format!("`{tag}`"))
                .collect();
            [format!("`{}`", block.name), block.doc.into(), tags.join(" ")]
        }),
    );
    let tags = Blocks::tags().map(|(name, doc)| [format!("`{name}`"), doc.into()]);
    page += &table(
        "## Tags\n\nThese work on any entity, and can change in play. Any other tag only classifies.",
        ["Tag", "Effect"],
        tags,
    );
    page += &field_table(
        "## Fields of any entity\n\nOn each axis, any two of the box's four fields are enough. A character is 0.75 by 1 unless it says otherwise.",
        blocks.common_fields().iter(),
    );
    page += "\n## Fields of blocks\n";
    for block in blocks.iter().filter(|block| {
        let is_repeat = ["water", "flying_chaser"].contains(&block.name);
        !block.fields.is_empty()
            && !is_repeat
            && presets.iter().all(|preset| preset.name != block.name)
    }) {
        page += &field_table(&format!("### `{}`", block.name), block.fields.iter());
    }
    let specs = presets.map(|preset| preset.apply(Spec::new()));
    let names: std::collections::BTreeSet<_> =
        specs.iter().flat_map(|spec| spec.fields().map(|(name, _)| name)).collect();
    let rows = names.into_iter().map(|name| {
        let [celeste, mario, gamma] = specs
            .each_ref()
            .map(|spec| spec.get(name).map(|value| value.to_string()).unwrap_or_default());
        [format!("`{name}`"), celeste, mario, gamma]
    });
    page + &table(
        "## Presets\n\nAn empty cell leaves the default.",
        ["Field", "`celeste`", "`mario`", "`gamma`"],
        rows,
    )
}

#[test]
fn the_manual_lists_every_block_tag_and_field() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs/blocks.md");
    if std::env::var_os("GAMMA_BLESS").is_some() {
        std::fs::write(&path, page()).unwrap();
    }
    let written = std::fs::read_to_string(path).unwrap().replace("\r\n", "\n");
    assert!(written == page(), "docs/blocks.md is out of date: run this test with GAMMA_BLESS=1");
}
