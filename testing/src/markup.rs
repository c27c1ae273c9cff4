//! Putting text and pictures in XML and HTML.

use base64::prelude::{BASE64_STANDARD, Engine};

/// Text for XML or HTML, in an element or an attribute.
pub(crate) fn escape(text: &str) -> String {
    // XML 1.0 has no way to write these, escaped or not.
    let is_illegal = |c: char| {
        (c.is_control() && !matches!(c, '\n' | '\t')) || matches!(c, '\u{fffe}' | '\u{ffff}')
    };
    quick_xml::escape::escape(text.replace(is_illegal, "\u{fffd}")).into_owned()
}

/// A URL that holds a PNG file.
pub(crate) fn data_url(png: &[u8]) -> String {
    format!("data:image/png;base64,{}", BASE64_STANDARD.encode(png))
}
