use crate::folder::{Folder, LEVEL};

#[test]
fn every_mistake_in_every_path_is_reported() {
    let folder = Folder::meadow();
    folder.write(
        "bad.toml",
        "[[entities]]\ntype = 'platfrom'\nleft = 0\nbottom = 0\nwidth = 1\nheight = 1\n",
    );
    folder
        .write("bad.tape", "3 rigth")
        .write("bad.test.toml", "level = 'meadow.toml'\n[[expect]]\ngronded = true");
    let ran = folder.gamma("check bad.toml meadow.toml bad.tape door.tape bad.test.toml gone.toml");
    ran.exits(2)
        .complains("bad.toml:2:8")
        .complains("bad.tape:1:3")
        .complains("bad.test.toml:3:1")
        .complains("gone.toml");
    assert_eq!(ran.out, "ok meadow.toml\nok door.tape\n");
}

#[test]
fn a_folder_is_searched_and_a_tape_has_its_games_actions() {
    let folder = Folder::new();
    folder.write("games/one/game.toml", "actions = ['wave']").write("games/one/meadow.toml", LEVEL);
    folder.write("games/one/tests/a.tape", "3 wave");
    folder.write("games/one/tests/a.test.toml", "tape = 'a.tape'\n[[expect]]\nlevel = 'Meadow'");
    assert_eq!(folder.gamma("check games").exits(0).out.lines().count(), 3);
    assert_eq!(folder.gamma("check games/one/tests").exits(0).out.lines().count(), 2);
    folder.edit("games/one/meadow.toml", "left = 3", "lfet = 3");
    assert_eq!(folder.gamma("check .").exits(2).err.matches("unknown key `lfet`").count(), 1);
}

#[test]
fn an_empty_folder_is_a_mistake() {
    Folder::new().gamma("check .").exits(2).complains("no levels");
}

#[test]
fn notes_are_shown() {
    let folder = Folder::meadow();
    folder.write("game.toml", "levels = ['other.toml']").write("other.toml", "");
    folder.gamma("check meadow.toml").exits(0).complains("stands alone");
}

#[test]
fn with_no_path_a_games_folder_means_that_game() {
    let folder = Folder::meadow();
    folder.gamma("run").exits(0).prints("Clover Meadow, tick 0");
    folder.write("game.toml", "").gamma("run").exits(0).out.strip_prefix("Meadow, tick 0").unwrap();
    folder.write("game.toml", "nmae = 'Mine'").gamma("check").exits(2).complains("game.toml:1:1");
}

#[test]
fn only_a_command_that_draws_or_checks_an_image_decodes_it() {
    let folder = Folder::meadow();
    folder.gamma("render meadow.toml --size 64x64 -o sky.png").exits(0);
    let sky = std::fs::read(folder.path("sky.png")).unwrap();
    folder.write("sky.png", &sky[..sky.len() / 2]);
    folder.write("meadow.toml", format!("sky.image = 'sky.png'\n{LEVEL}"));
    folder.gamma("run meadow.toml --inputs door.tape").exits(0);
    folder.gamma("solve meadow.toml").exits(0);
    folder.scenario("expect.finished = true").exits(0);
    folder.scenario("picture.size = '16x9'").exits(2).complains("sky.png");
    for command in ["check meadow.toml", "render meadow.toml -o out.png", "pack meadow.toml"] {
        folder.gamma(command).exits(2).complains("sky.png");
    }
}
