//! Sources, text decoding and the record of what was read.

use std::path::Path;

use gamma_levels::{Bundle, Diagnostics, Disk, Files, ReadError, limits};

use crate::lines;

#[test]
fn byte_order_marks_are_understood_and_other_encodings_are_named() {
    let bundle = Bundle::default()
        .with("8", b"\xef\xbb\xbf\xc3\xa9")
        .with("16", b"\xff\xfe\xe9\0")
        .with("latin", b"a\nb\xe9");
    let mut files = Files::new(&bundle);
    assert_eq!(files.text(Path::new("8")).unwrap().text(), "é");
    assert_eq!(files.text(Path::new("16")).unwrap().text(), "é");
    let mistakes = Diagnostics::from(files.text(Path::new("latin")).unwrap_err());
    assert_eq!(lines(&mistakes), ["latin:2:2: this is not UTF-8 text; save the file as UTF-8"]);
}

#[test]
fn a_missing_file_is_watched_but_not_counted_as_read() {
    let bundle = Bundle::default().with("art/Hero.png", b"");
    let mut files = Files::new(&bundle);
    files.bytes(Path::new("art/Hero.png")).unwrap();
    let mistakes = Diagnostics::from(files.bytes(Path::new("art/hero.png")).unwrap_err());
    assert!(lines(&mistakes)[0].ends_with("did you mean `Hero.png`?"));
    assert_eq!((files.read().count(), files.watched().count()), (1, 2));
}

#[test]
fn a_file_above_the_limit_is_refused() {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len(limits::FILE_BYTES as u64 + 1).unwrap();
    assert!(matches!(Files::new(&Disk).bytes(file.path()), Err(ReadError::TooLarge(_))));
}
