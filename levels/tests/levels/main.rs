//! Everything that `gamma-levels` reads, as its users would write it.

mod documents;
mod files;

use gamma_levels::Mistakes;

/// Each mistake on one line: `file:line:column: message; help`.
fn lines(mistakes: &Mistakes) -> Vec<String> {
    mistakes
        .iter()
        .map(|mistake| mistake.to_string().replace(std::path::MAIN_SEPARATOR, "/"))
        .collect()
}
