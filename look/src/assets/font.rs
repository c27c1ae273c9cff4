use itertools::Itertools;
use read_fonts::types::Tag;
use read_fonts::{FontRef, TableProvider};

use super::AssetError;

/// The font of a game that names none: Hack, which is monospaced.
pub static BUILT_IN_FONT: &[u8] = epaint_default_fonts::HACK_REGULAR;

/// A font that is cut short would otherwise draw blanks.
pub(super) fn check(bytes: &[u8]) -> Result<(), AssetError> {
    let font = FontRef::from_index(bytes, 0).map_err(|_| AssetError::NotAFont)?;
    let has = |table| font.table_data(Tag::new(table)).is_some();
    if [b"head", b"cmap", b"hmtx"].into_iter().all(has)
        && [b"glyf", b"CFF ", b"CFF2"].into_iter().any(has)
    {
        return Ok(());
    }
    Err(AssetError::Damaged("it is cut short, or has no outlines".into()))
}

/// The letters of `text` for which `font` has no glyph, each once, and at most eight.
pub(crate) fn missing_letters(font: &[u8], text: &str) -> String {
    let cmap = FontRef::from_index(font, 0).and_then(|font| font.cmap()).ok();
    let glyph = |letter| cmap.as_ref()?.map_codepoint(letter).filter(|glyph| glyph.to_u32() != 0);
    // Shaping joins a combining accent to its letter.
    let needs_glyph =
        |letter: &char| !letter.is_whitespace() && !matches!(letter, '\u{300}'..='\u{36f}');
    let missing = text.chars().filter(needs_glyph).filter(|&letter| glyph(letter).is_none());
    missing.unique().take(8).collect()
}
