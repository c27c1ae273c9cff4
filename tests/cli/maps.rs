//! Seeing and mending what was guessed about a map.

use crate::folder::Folder;

/// A floor, a start, a goal, and between them something whose name means nothing.
const MAP: &str = r#"<map orientation="orthogonal" width="10" height="4" tilewidth="16" tileheight="16">
<objectgroup name="Things">
<object type="ground" x="0" y="48" width="160" height="16"/>
<object type="player" x="16" y="32" width="16" height="16"/>
<object type="Gizmo" x="80" y="32" width="16" height="16"/>
<object type="flag" x="144" y="32" width="16" height="16"/>
</objectgroup></map>"#;

/// Whether the picture of the roles is red where the gizmo is, and in its key.
fn reds(folder: &Folder) -> [bool; 2] {
    folder.gamma("render a.tmx --roles --size 800x356 -o roles.png").exits(0);
    let picture = image::open(folder.path("roles.png")).unwrap().into_rgb8();
    assert_eq!(picture.dimensions(), (800, 356));
    let is_red = |(x, y)| matches!(picture.get_pixel(x, y).0, [160..=255, 0..100, 0..100]);
    [is_red((440, 200)), (0..800).any(|x| is_red((x, 338)))]
}

#[test]
fn a_wrong_guess_is_warned_of_shown_and_mended() {
    let folder = Folder::new();
    folder.write("a.tmx", MAP);
    let notes = folder.gamma("check a.tmx").exits(0).err.clone();
    assert!(
        notes.starts_with("a.tmx: warning:") && notes.lines().next().unwrap().contains("`Gizmo`"),
        "{notes}"
    );
    assert_eq!(reds(&folder), [false; 2]);
    folder.gamma("solve a.tmx").exits(0);

    let play = || folder.gamma("run a.tmx --random 1 --json").json();
    let before = play();
    folder.gamma("import a.tmx").exits(0).prints("wrote game.toml");
    assert_eq!(play(), before);
    folder.edit("game.toml", r#"Gizmo = "decoration""#, r#"Gizmo = "deadly""#);
    assert_eq!(reds(&folder), [true; 2]);
    assert!(!folder.gamma("check a.tmx").exits(0).err.contains("warning"));
}

#[test]
fn import_overwrites_nothing() {
    for game in ["", "name = 'Mine'", "not TOML"] {
        let folder = Folder::new();
        let before = folder.write("a.tmx", MAP).write("game.toml", game).contents();
        folder.gamma("import a.tmx").exits(2);
        assert_eq!(folder.contents(), before);
    }
}
