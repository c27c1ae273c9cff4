#![expect(dead_code, reason = "each example has a `main`")]

use gamma::engine::render::{Color, Frame, RenderHelper, conformance};
use gamma::prelude::*;
use gamma::render_headless::HeadlessRenderer;

use crate::folder::Folder;

#[path = "../../examples/custom_block.rs"]
mod custom_block;
#[path = "../../examples/terminal_backend.rs"]
mod terminal_backend;

#[test]
fn the_custom_block_is_in_sync_and_leads_to_the_door() {
    assert_eq!(
        gamma::main_with(custom_block::game(), ["run", "--random=1", "--sync-test"]),
        ExitCode::SUCCESS
    );
    let folder = Folder::new();
    folder.write("a.test.toml", "inputs = '400 right'\nsync_test = true\nexpect.finished = true");
    assert_eq!(
        gamma::main_with(custom_block::game(), ["test".into(), folder.path("")]),
        ExitCode::SUCCESS
    );
}

#[test]
fn the_terminal_backend_conforms_and_shows_its_pixels() {
    let mut terminal =
        terminal_backend::Terminal { screen: std::io::sink(), rasteriser: HeadlessRenderer::new() };
    conformance::run(&mut terminal).unwrap();
    let mut terminal =
        terminal_backend::Terminal { screen: Vec::new(), rasteriser: terminal.rasteriser };
    terminal
        .draw(&Frame { size: [3, 4].into(), clear: Color::rgb(1, 2, 3), ..Frame::default() })
        .unwrap();
    assert_eq!(
        String::from_utf8(terminal.screen).unwrap().matches("38;2;1;2;3m\x1b[48;2;1;2;3m▀").count(),
        6
    );
}
