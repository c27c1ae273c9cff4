//! Follows docs/tutorial.md, block by block.

use std::process::Command;

use crate::folder::{Folder, Ran};

struct Reader {
    folder: Folder,
    /// The current folder, ending in `/` unless it is empty.
    here: String,
}

impl Reader {
    /// The first line is a comment with the file's name.
    fn write(&self, block: &str) {
        let name = block.lines().next().unwrap().strip_prefix("# ").unwrap();
        self.folder.write(&format!("{}{name}", self.here), block);
    }

    /// For each change, three lines: `# FILE`, `-OLD` and `+NEW`.
    fn edit(&self, block: &str) {
        for change in block.lines().collect::<Vec<_>>().chunks(3) {
            self.folder.edit(
                &format!("{}{}", self.here, &change[0][2..]),
                &change[1][1..],
                &change[2][1..],
            );
        }
    }

    /// Each line below a command must be in its output, with anything in place of `…`.
    fn run(&mut self, block: &str) {
        for exchange in format!("\n{block}").split("\n$ ").skip(1) {
            let (command, shown) = exchange.split_once('\n').unwrap_or((exchange, ""));
            if let Some(folder) = command.strip_prefix("cd ") {
                self.here += &format!("{folder}/");
                continue;
            }
            let ran = Ran::from(self.command(command).current_dir(self.folder.path(&self.here)));
            let fails = ["error", "unreachable", "FAILED"].iter().any(|it| shown.starts_with(it));
            assert_eq!(ran.status != 0, fails, "{command}: {ran:?}");
            let output = format!("{}{}", ran.out, ran.err).replace('\\', "/");
            for part in shown.split(['\n', '…']) {
                assert!(output.contains(part), "`{command}` does not print {part:?}:\n{output}");
            }
        }
    }

    fn command(&self, line: &str) -> Command {
        match line.split_once(' ').unwrap() {
            // There is no window here, so the same game is played without one.
            ("gamma", arguments) => self.folder.command(&arguments.replacen("play", "run", 1)),
            (program, arguments) => {
                let mut command = Command::new(self.folder.path(&self.here).join(program));
                command.args(arguments.split(' '));
                command
            }
        }
    }
}

#[test]
fn the_tutorial_does_what_it_says() {
    let tutorial = include_str!("../../docs/tutorial.md").replace('\r', "");
    let mut reader = Reader { folder: Folder::new(), here: String::new() };
    for block in tutorial.split("```").skip(1).step_by(2) {
        match block.split_once('\n').unwrap() {
            ("toml", text) => reader.write(text),
            ("diff", text) => reader.edit(text),
            ("console", text) => reader.run(text),
            (other, _) => panic!("a block of `{other}` would go untested"),
        }
    }
    assert!(reader.folder.path("my-game/dist").is_dir(), "it ends with a packed game");
}
