//! `--bless`: making what happened into what is expected.

use std::path::Path;

use gamma_levels::{Disk, Files};

use super::miss::{Evidence, Mend, Miss};
use crate::{Failure, output, picture};

/// Makes every mend. Only the bytes of the values that failed change, so comments and layout stay.
pub(super) fn bless(path: &Path, misses: &[Miss]) -> Result<(), Failure> {
    let mut edits = Vec::new();
    for miss in misses {
        match (&miss.mend, &miss.evidence) {
            (Some(Mend::Text(place, text)), _) => {
                edits.extend(place.bytes().map(|bytes| (bytes, text)))
            }
            (Some(Mend::Picture), Evidence::Pictures { file, actual, .. }) => {
                output::write_file(file, picture::png(actual))?
            }
            _ => {}
        }
    }
    if edits.is_empty() {
        return Ok(());
    }
    let file = Files::new(&Disk).text(path)?;
    let (old, mut new, mut done) = (file.text(), String::new(), 0);
    let line_end = if old.contains("\r\n") { "\r\n" } else { "\n" };
    edits.sort_by_key(|(bytes, _)| bytes.start);
    for (bytes, text) in edits {
        new += &old[done..bytes.start];
        new += &text.replace('\n', line_end);
        done = bytes.end;
    }
    output::write_file(path, new + &old[done..])
}
