//! Games that several windows share, on loopback.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use super::desk::{Desk, Process, Window, skip, wait_for};
use super::{POST, YARD, walk, yard};

const PLAY: &str = "play yard.toml --renderer headless";

/// Waits until a line of a file has `start` in it, and gives the rest of that line.
fn said(desk: &Desk, file: &str, start: &str) -> String {
    wait_for(start, || {
        let text = fs::read_to_string(desk.path(file)).ok()?;
        Some(text.split_once(start)?.1.split_once('\n')?.0.to_owned())
    })
}

/// Sends all that a program prints to a file.
fn logged<'a>(desk: &Desk, command: &'a mut Command, file: &str) -> &'a mut Command {
    let log = fs::File::create(desk.path(file)).unwrap();
    command.stdout(log.try_clone().unwrap()).stderr(log)
}

/// A recording so far, as a line for each tick.
fn ticks(desk: &Desk, file: &str) -> Vec<String> {
    let text = fs::read_to_string(desk.path(file)).unwrap_or_default();
    let stretches = text.lines().filter(|line| !line.starts_with('#')).flat_map(|line| {
        let (count, actions) = line.split_once(' ').unwrap_or((line, ""));
        std::iter::repeat_n(actions.to_owned(), count.parse().unwrap())
    });
    stretches.collect()
}

/// Holds a key until each of the recordings has this action.
fn hold(desk: &Desk, key: &str, action: &str, recordings: &[(&Desk, &str)]) {
    desk.xdotool(&format!("keydown {key}"));
    for (desk, file) in recordings {
        let has_it = |tick: &String| tick.split(' ').any(|it| it == action);
        wait_for(action, || ticks(desk, file).iter().any(has_it).then_some(()));
    }
    desk.xdotool(&format!("keyup {key}"));
}

/// A small window is quick to draw.
fn open<'a>(desk: &'a Desk, arguments: &str) -> Window<'a> {
    let window = desk.open(logged(desk, &mut desk.gamma(&format!("{PLAY} {arguments}")), "log"));
    desk.xdotool(&format!("windowsize --sync {} 320 180", window.id));
    window
}

#[test]
fn two_windows_on_a_bad_connection_record_one_tape_and_either_outlives_the_other() {
    let options = "--delay 100 --loss 10 --record run.tape";
    for victim in [0, 1] {
        let (Some(first), Some(second)) = (yard(), yard()) else { return };
        let host = open(&first, &format!("{options} --host 127.0.0.1:0"));
        let guest = open(&second, &format!("{options} --join {}", said(&first, "log", "--join ")));
        let both = [(&first, "run.tape"), (&second, "run.tape")];
        hold(&first, "Right", "right", &both);
        hold(&second, "space", "p2.jump", &both);
        hold(&second, "Right", "p2.right", &both);

        let mut windows = vec![(&first, host), (&second, guest)];
        let ((killed_desk, killed), (desk, window)) = (windows.remove(victim), windows.remove(0));
        killed.signal("KILL");
        assert!(!killed.ends_well());
        said(desk, "log", &format!("Player {} has left", victim + 1));
        hold(desk, "Left", ["p2.left", "left"][victim], &[(desk, "run.tape")]);
        window.close();
        assert!(window.ends_well());

        let (shorter, longer) = (ticks(killed_desk, "run.tape"), ticks(desk, "run.tape"));
        assert!(longer.len() > shorter.len() && longer.starts_with(&shorter));
        let replay = desk
            .gamma("run yard.toml --players 2 --inputs run.tape")
            .stdout(Stdio::null())
            .status();
        assert!(replay.unwrap().success());
    }
}

#[test]
fn a_guest_with_other_files_or_no_code_is_told_so_and_the_host_waits_on() {
    const CODE: &str = "--code 7k3m-9qx2-0d4t-wb8h-5rnc";
    let (Some(first), Some(second)) = (yard(), yard()) else { return };
    let host = open(&first, &format!("--host 0 {CODE}"));
    let directions = said(&first, "log", "--join ");
    let address = directions.strip_suffix(" --code 7K3M-9QX2-0D4T-WB8H-5RNC").unwrap();
    assert!(address.starts_with("127.0.0.1:"));
    fs::write(second.path("yard.toml"), YARD.replace("left = 3", "left = 4")).unwrap();
    for (code, why) in [("", "the code is wrong or missing"), (CODE, "different files")] {
        let output = second.gamma(&format!("{PLAY} --join {address} {code}")).output().unwrap();
        let error = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.code() == Some(2) && error.contains(why), "{error}");
    }
    said(&first, "log", "different files");
    host.close();
    assert!(host.ends_well());
}

#[test]
fn a_servers_clients_have_windows_and_see_each_other() {
    const GHOST: u32 = 0xffffff;
    let (Some(first), Some(second)) = (yard(), yard()) else { return };
    let program = Path::new(env!("CARGO_BIN_EXE_gamma")).with_file_name("examples/ghosts");
    if !program.exists() {
        return skip(
            "`cargo build --example ghosts`, which `cargo test` does unless it is given `--test`",
        );
    }
    let example = |desk: &Desk, arguments: &str| {
        let mut command = desk.program(&program);
        command.args(arguments.split(' '));
        command
    };
    let level = format!(
        "{YARD}\ntypes.ghost = {{ width = 1, height = 2, solid = false, color = '#ffffff' }}"
    );
    [&first, &second].iter().for_each(|desk| fs::write(desk.path("yard.toml"), &level).unwrap());
    let server =
        logged(&first, &mut example(&first, "serve yard.toml --listen 0"), "server").spawn();
    let (server, address) = (Process(server.unwrap()), said(&first, "server", "--connect "));
    let [one, other] = [&first, &second].map(|desk| {
        desk.open(logged(desk, &mut example(desk, &format!("{PLAY} --connect {address}")), "log"))
    });
    let ghost = |window: &Window| {
        let [ghost, post] = window.columns_of([GHOST, POST]);
        Some(ghost? - post?)
    };
    walk(&first, &one, "Right", |distance| distance > 250);
    wait_for("the ghost", || ghost(&other).filter(|&distance| distance > 250));
    drop(server);
    said(&second, "log", "The server has gone");
    walk(&second, &other, "Right", |distance| distance > 250);
}
