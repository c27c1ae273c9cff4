//! Follows docs/tutorial.md and docs/adventure.md, block by block.

use std::process::Command;

use crate::folder::{Folder, Ran};

struct Reader {
    folder: Folder,
    /// The current folder, ending in `/` unless it is empty.
    here: String,
}

impl Reader {
    fn follow(page: &str) -> Self {
        let mut reader = Self { folder: Folder::new(), here: String::new() };
        for block in page.replace('\r', "").split("```").skip(1).step_by(2) {
            match block.split_once('\n').unwrap() {
                ("toml", text) => reader.write(text),
                ("diff", text) => reader.edit(text),
                ("console", text) => reader.run(text),
                (other, _) => panic!("a block of `{other}` would go untested"),
            }
        }
        reader
    }

    /// The first line is `# FILE` or `# add to FILE`.
    fn write(&self, block: &str) {
        let heading = block.lines().next().unwrap().strip_prefix("# ").unwrap();
        let added_to = heading.strip_prefix("add to ");
        let path = format!("{}{}", self.here, added_to.unwrap_or(heading));
        let before = added_to.map(|_| self.folder.read(&path)).unwrap_or_default();
        self.folder.write(&path, before + block);
    }

    /// Each change has the lines `# FILE` and `-OLD`, and then one or more of `+NEW`.
    fn edit(&self, block: &str) {
        for change in format!("\n{}", block.trim_end()).split("\n# ").skip(1) {
            let (name, change) = change.split_once("\n-").unwrap();
            let (old, new) = change.split_once("\n+").unwrap();
            self.folder.edit(&format!("{}{name}", self.here), old, &new.replace("\n+", "\n"));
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
    let reader = Reader::follow(include_str!("../../docs/tutorial.md"));
    assert!(reader.folder.path("my-game/dist").is_dir(), "it ends with a packed game");
}

#[test]
fn the_adventure_tutorial_does_what_it_says() {
    let reader = Reader::follow(include_str!("../../docs/adventure.md"));
    assert!(reader.folder.read("quest/tests/quest.tape").contains("fire"), "it ends with a fight");
}
